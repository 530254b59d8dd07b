//! Every haul that the rules allow a porter, from a look at each pair of stores.

use thorp_core::{
    Agent, ItemId, JobId, KindKey, Store, Value, View,
    economy::{Haul, Workplace},
};

use super::{
    economy_of, may_use, places,
    stock::{free, is_being_built, is_plain, makes, most_input, recipes, room},
    work::{can_start, has_inputs, room_lacking},
};

/// A haul, with what decides its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    /// As many units as a ticket takes.
    pub haul: Haul,
    /// Its source is a workshop that is stopped for lack of room for the item.
    pub(super) unblocks: bool,
    /// The priority of the store that wants it. `None` if it only clears outputs away.
    pub(super) priority: Option<i16>,
    pub(super) urgency: Urgency,
}

/// Among wants of one priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    Usual,
    StarvedWorkshop,
    Site,
}

/// Those of the job, between the stores that the agent may use and that `is_in_reach` picks.
pub fn offers(
    agent: &Agent<'_>,
    job: JobId,
    is_in_reach: impl Fn(&Store<'_>) -> bool,
) -> Vec<Offer> {
    let view = agent.world();
    let Value::Count(carry) = view.kinds()[agent.kind().index()].get(KindKey::Carry) else {
        panic!("a load is a count");
    };
    let items = Vec::from_iter(economy_of(view).job_hauls(job));
    let is_usable = |it: &Workplace<'_>| may_use(agent, &it.store()) && is_in_reach(&it.store());
    let usable = Vec::from_iter(places(view).take_while(|_| !items.is_empty()).filter(is_usable));

    let mut offers = Vec::new();
    for item in items {
        let wants = Vec::from_iter(usable.iter().map(|to| want(view, to, item, carry)));
        for from in usable.iter().filter(|it| !is_being_built(it) && free(it, item) > 0) {
            let surplus = free(from, item).saturating_sub(from.want(item));
            let has_outputs = surplus > 0 && (from.is_cancelled() || makes(view, from, item));
            let unblocks = has_outputs && is_blocked(view, from, item);
            for (to, want) in usable.iter().zip(&wants) {
                let units = match want {
                    Some((lack, _)) if from.priority() < to.priority() => {
                        free(from, item).min(*lack)
                    }
                    Some((lack, _)) => surplus.min(*lack),
                    None if has_outputs && is_plain(to) => surplus.min(room(to, item)),
                    None => 0,
                };
                offers.extend((units > 0).then(|| Offer {
                    haul: Haul::new(item, units.min(carry), from.id(), to.id()),
                    unblocks,
                    priority: want.map(|_| to.priority()),
                    urgency: want.map_or(Urgency::Usual, |(_, urgency)| urgency),
                }));
            }
        }
    }
    offers
}

/// What a store lacks, if that is enough for a porter who can `carry` so much to come.
fn want(view: View<'_>, place: &Workplace<'_>, item: ItemId, carry: u32) -> Option<(u32, Urgency)> {
    let (stock, want) = (place.store().stock(item), place.want(item));
    let has = stock.amount + stock.reserved;
    let lack = want.checked_sub(has).filter(|&lack| lack > 0)?;
    if place.plan().is_some() {
        Some((lack, Urgency::Site))
    } else if has < most_input(view, place, item) {
        Some((lack, Urgency::StarvedWorkshop))
    } else {
        (lack >= carry || lack >= want - lack).then_some((lack, Urgency::Usual))
    }
}

/// Whether it is stopped for lack of room for the item, and will be when the porters have been.
fn is_blocked(view: View<'_>, place: &Workplace<'_>, item: ItemId) -> bool {
    let is_stopped = place.batch().is_none()
        && place.most_workers() > 0
        && !recipes(view, place).any(|recipe| can_start(place, recipe));
    is_stopped
        && recipes(view, place).any(|recipe| {
            has_inputs(place, recipe)
                && room_lacking(place, recipe).any(|it| it.0 == item && it.1 > place.outgoing(item))
        })
}
