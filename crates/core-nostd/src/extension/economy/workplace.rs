//! What any store is to the economy: its priority and workers, and what it wants, takes and can spare.

use super::{Columns, Economy, Plan, PlanId, Recipe, RecipeId};
use crate::{
    Faction, Interrupt, ItemId, Phase, Rate, Ticks,
    errand::Errand,
    id::IndexSet,
    rules::parameters,
    state::{Shared, Shelf, Sim, Site},
    wire::record,
};

parameters! {
    /// What is set for one store. A key with no value has the default for what the store is.
    #[doc(hidden)]
    pub struct StoreSettings {}

    /// A key of a store.
    pub enum StoreKey {
        /// A store of higher priority is served first, and may take all that one of lower priority has.
        Priority "priority" priority: Option<i16> as i16, Any;
        /// How many may work at it at once. With none it is paused, and wants nothing.
        Workers "workers" workers: Option<u16> as u16, Zero;
    }
}

impl StoreSettings {
    pub(super) fn is_sound(&self) -> bool {
        self.check_domains().is_ok()
    }
}

record! {
    /// What makes a store a building site.
    pub(super) struct Construction {
        pub(super) plan: PlanId,
        /// Sites are numbered as they are placed.
        pub(super) number: u32,
        pub(super) is_cancelled: bool,
    }
}

record! {
    /// What the economy adds to a store. It is blank for a plain one.
    pub(super) struct WorkplaceState {
        pub(super) recipes: IndexSet,
        pub(super) settings: StoreSettings,
        pub(super) site: Option<Construction>,
        pub(super) batch: Option<RecipeId>,
        /// Recipes take turns from this one on.
        pub(super) last_batch: Option<RecipeId>,
        /// The ticks of work that its batch or its site has had, in 2^-32.
        pub(super) progress: u64,
        /// That of its last worker, whose targets explain a workshop that is open to all.
        pub(super) worked_by: Faction,
        /// A batch has just ended. For one tick it takes only workers who stand there, so that its
        /// crew does not lose it to one who is far away.
        pub(super) keeps_crew: bool,
    }
}

impl WorkplaceState {
    pub(super) fn is_workshop(&self) -> bool {
        !self.recipes.is_empty()
    }

    pub(super) fn is_plain(&self) -> bool {
        self.site.is_none() && !self.is_workshop()
    }

    /// The site, unless it is cancelled.
    pub(super) fn construction(&self) -> Option<Construction> {
        self.site.filter(|site| !site.is_cancelled)
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.site.is_some_and(|site| site.is_cancelled)
    }

    pub(super) fn priority(&self) -> i16 {
        self.settings.priority.unwrap_or(if self.site.is_some() {
            2
        } else {
            self.is_workshop().into()
        })
    }
}

/// [`WorkplaceState::progress`] for so much work.
pub(super) fn full_progress(time: Ticks) -> u64 {
    u64::from(time.0) << 32
}

impl<'a> Columns<Shared<'a>> {
    pub(super) fn plan_of(&self, store: usize) -> Option<&'a Plan> {
        self.workplace[store].site.map(|site| &self.plans[site.plan.index()])
    }

    pub(super) fn batch_of(&self, store: usize) -> Option<&'a Recipe> {
        self.workplace[store].batch.map(|recipe| &self.recipes[recipe.index()])
    }

    pub(super) fn workers(&self, store: usize) -> u16 {
        let by_default = || self.plan_of(store).map_or(1, |plan| plan.workers);
        self.workplace[store].settings.workers.unwrap_or_else(by_default)
    }

    /// Whether it is paused or cancelled.
    fn is_shut(&self, store: usize) -> bool {
        self.workers(store) == 0 || self.workplace[store].is_cancelled()
    }

    pub(super) fn has_worker_slot(&self, store: usize) -> bool {
        self.store_tally[store].crew < u32::from(self.workers(store))
    }

    /// Whether agents may put goods on the shelf in this cell, given room.
    pub(super) fn takes(&self, store: usize, cell: usize) -> bool {
        let place = &self.workplace[store];
        let is_needed = || {
            place.site.is_some() || self.shelf_tally[cell].input > 0 || self.want[cell] > Some(0)
        };
        place.is_plain() || (!self.is_shut(store) && is_needed())
    }

    /// The work that its batch or its site takes in all.
    pub(super) fn time_of(&self, store: usize) -> Option<Ticks> {
        self.batch_of(store).map(|recipe| recipe.time).or_else(|| Some(self.plan_of(store)?.time))
    }

    pub(super) fn has_had_its_work(&self, store: usize) -> bool {
        self.time_of(store)
            .is_some_and(|time| self.workplace[store].progress >= full_progress(time))
    }
}

impl<'a> Economy<'a> {
    pub(super) fn shelf(&self, store: usize, item: ItemId) -> &'a Shelf {
        &self.state.shelves[self.state.shelf_cell(store, item)]
    }

    /// The units that neither an eater holds nor a porter is coming for.
    pub(super) fn free(&self, store: usize, item: ItemId) -> u32 {
        self.shelf(store, item).unheld().saturating_sub(self.tally(store, item).outgoing)
    }

    pub(super) fn want(&self, store: usize, item: ItemId) -> u32 {
        let (capacity, tally) = (self.shelf(store, item).capacity, self.tally(store, item));
        let by_default = match tally.input {
            _ if self.own.workplace[store].site.is_some() => capacity,
            1.. if !tally.is_output => capacity,
            input => input,
        };
        let want = self.own.want[self.state.shelf_cell(store, item)].unwrap_or(by_default);
        if self.own.is_shut(store) { 0 } else { want.min(capacity) }
    }

    /// What is wanted, and neither there nor on its way.
    pub(super) fn lack(&self, store: usize, item: ItemId) -> u32 {
        let shelf = self.shelf(store, item);
        self.want(store, item).saturating_sub(shelf.stock).saturating_sub(shelf.reserved)
    }

    /// What it has above its own want.
    pub(super) fn surplus(&self, store: usize, item: ItemId) -> u32 {
        self.free(store, item).saturating_sub(self.want(store, item))
    }
}

impl Sim<'_> {
    /// The workshop or the building site whose crew the agent is in.
    pub(super) fn workplace_of(&self, agent: usize) -> Option<usize> {
        self.errand[agent].workplace()
    }

    /// A tick of work, for which the agent spends stamina as in gathering.
    pub(super) fn add_progress(&mut self, agent: usize, store: usize, phase: Phase) {
        if self.status[agent].phase != phase {
            self.set_phase(agent, phase);
        }
        self.spend_stamina(agent, self.kind(agent).gathering_stamina);
        self.work[agent].progressed = self.now();
        let effort = self.own_share_of(agent, Rate::ratio(1, 1)).to_bits().max(0) as u64;
        let own = self.own_mut();
        own.workplace[store].progress = own.workplace[store].progress.saturating_add(effort);
        own.is_due[store] |= own.share().has_had_its_work(store);
    }

    /// Completes the tickets of those who are at work there.
    pub(super) fn release_crew(&mut self, store: usize) {
        let is_at_work = |sim: &Self, agent: usize| sim.status[agent].phase.is_at_work();
        self.change_in_order(Site::Store(store), is_at_work, Self::complete_ticket);
    }

    /// Sends away those whom it no longer takes: workers, highest id first, and goods on their way.
    pub(super) fn send_away_unwanted(&mut self, store: usize, cause: Interrupt) {
        let site = Site::Store(store);
        while let own = self.own()
            && own.store_tally[store].crew
                > if own.is_shut(store) { 0 } else { own.workers(store).into() }
            && let Some(agent) =
                self.last_visitor(site, 0, &|agent| self.workplace_of(agent) == Some(store))
        {
            self.abandon(agent, cause);
        }
        self.turn_away(site, cause, |sim, agent| {
            let is_refused = |item| !sim.takes(store, item);
            match sim.errand[agent] {
                Errand::Deliver { item, .. } => is_refused(item),
                _ => sim.reservations(agent)[1]
                    .is_some_and(|room| room.site == site && room.item.is_some_and(is_refused)),
            }
        });
    }
}

impl Errand {
    /// The store that it works at, if it is to craft or to build.
    pub(super) fn workplace(self) -> Option<usize> {
        self.store_of_economy(true)
    }

    /// The store that it fetches from, if it is the first half of a haul.
    pub(super) fn source(self) -> Option<usize> {
        self.store_of_economy(false)
    }

    fn store_of_economy(self, is_work: bool) -> Option<usize> {
        match (self, self.site()) {
            (Self::Extension(errand), Some(Site::Store(store))) if errand.is_work == is_work => {
                Some(store)
            }
            _ => None,
        }
    }
}
