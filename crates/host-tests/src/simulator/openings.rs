//! The work that an economy had for an agent through a whole step.

use thorp_core::{EventKind, ItemId, Store, StoreId, WorldKey};

use super::{outlook::Outlook, stalls::Turn};
use crate::{
    economy::{offers, workplaces_with_work},
    terrain::reach::can_get_to,
};

impl Turn<'_> {
    /// Whether no goods moved and no ticket changed, so that no chance came and went within the step.
    fn is_economy_still(&self) -> bool {
        let (before, after) = (self.step.before, self.step.after);
        let stocks = |store: Store<'_>| Vec::from_iter(store.stocks());
        after.economy().is_some()
            && self
                .step
                .events
                .iter()
                .all(|event| matches!(event.kind, EventKind::JobProgress { .. }))
            && before.stores().map(stocks).eq(after.stores().map(stocks))
    }

    pub(super) fn may_have_met_its_target(&self, item: ItemId) -> bool {
        let target =
            self.step.after.economy().and_then(|it| it.target(item, self.new.agent.faction()));
        target.is_some() && !self.is_economy_still()
    }

    pub(super) fn has_open_workplace(&self) -> bool {
        // Just after a batch a workshop takes only those who stand there, and shows no standstill.
        let is_open = |it: &Outlook<'_>| {
            let mut places =
                it.agent.jobs().iter().flat_map(|job| workplaces_with_work(&it.agent, job));
            places.any(|place| {
                can_get_to(&it.agent, WorldKey::WorkRange, &place.store()) == Some(true)
                    && (place.at_work() > 0 || place.own_standstill().is_some())
            })
        };
        self.is_economy_still() && self.always(is_open)
    }

    pub(super) fn has_open_haul(&self) -> bool {
        let is_open = |it: &Outlook<'_>| {
            let is_in_reach = |store: &Store<'_>| {
                can_get_to(&it.agent, WorldKey::DepositRange, store) == Some(true)
            };
            it.agent.jobs().iter().any(|job| !offers(&it.agent, job, is_in_reach).is_empty())
        };
        self.is_economy_still() && self.always(is_open)
    }

    pub(super) fn has_its_workplace_got_on(&self) -> bool {
        let progress =
            |it: &Outlook<'_>, store: StoreId| Some(it.view.workplace(store)?.progress());
        self.new.agent.store().is_some_and(|store| {
            self.step.has_work_at(store) || progress(&self.new, store) > progress(&self.old, store)
        })
    }
}
