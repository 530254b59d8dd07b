//! The invariants of the economy.

use core::fmt;

use super::{
    Economy, Key, Outcome, Plan, PlanId, Trade, job::Worker, plan::PlannedShelf,
    workplace::WorkplaceState,
};
use crate::{
    ItemId, Phase, Rate, Thing, Violation,
    errand::Errand,
    id::IndexSet,
    state::{Shelf, Site},
    wire::{Blank, plain_data},
};

plain_data! {
    /// What is true of every world with an economy. It prints how it is broken.
    #[non_exhaustive]
    #[doc(hidden)]
    pub enum Invariant {
        /// Every recipe, plan and job is one that the builder would take.
        Tables,
        /// A workshop can hold what its recipes use and make, and a building site just what its plan needs.
        Workplace,
        /// An agent's jobs exist, and its ticket fits the stores that it names.
        Worker,
        /// No more units are held and fetched than there are, and no more work at a store than it takes.
        Overbooking,
        /// There is room for each node that a building site will become.
        NodesSetAside,
        /// The sums and the index say what the state does.
        Index,
    }
}

impl fmt::Display for Invariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tables => "a recipe, a plan or a job is unsound",
            Self::Workplace => "a workshop or a building site does not fit its recipes or its plan",
            Self::Worker => "an agent's jobs or its ticket do not fit the economy",
            Self::Overbooking => {
                "more is fetched from a store than it has, or more work there than it takes"
            }
            Self::NodesSetAside => "there is no room for the nodes that are being built",
            Self::Index => "the economy's sums or its index do not agree with the state",
        })
    }
}

impl Invariant {
    fn holds_if(self, is_true: bool, thing: Option<Thing>) -> Result<(), Violation> {
        if is_true { Ok(()) } else { Err(Violation::in_extension(self, thing)) }
    }
}

fn is_within(set: &IndexSet, count: usize) -> bool {
    set.iter().all(|index| index < count)
}

impl Economy<'_> {
    /// The checks that need nothing derived, and that make it safe to derive it.
    pub(super) fn check_references(&self) -> Result<(), Violation> {
        Invariant::Tables.holds_if(self.are_tables_sound(), None)?;
        self.each_store(Invariant::Workplace, |store| self.is_workplace_sound(store))?;
        self.each_agent(Invariant::Worker, |agent| self.is_worker_sound(agent))
    }

    pub(super) fn check(&self) -> Result<(), Violation> {
        self.check_references()?;
        let (state, own) = (&self.state, &self.own);
        Invariant::Index.holds_if(self.are_tallies_true() && self.are_postings_true(), None)?;
        self.each_store(Invariant::Index, |store| {
            own.is_due[store]
                || !(own.workplace[store].keeps_crew
                    || self.is_done(store)
                    || self.is_cleared(store))
        })?;
        self.each_store(Invariant::Workplace, |store| {
            own.plan_of(store).is_none_or(|plan| self.area(plan, state.stores[store].at).is_ok())
        })?;
        self.each_store(Invariant::Overbooking, |store| {
            let is_there =
                |item| self.tally(store, item).outgoing <= self.shelf(store, item).unheld();
            own.store_tally[store].crew <= u32::from(own.workers(store))
                && state.item_ids().all(is_there)
        })?;
        Invariant::NodesSetAside.holds_if(state.has_room_for_nodes(own.nodes_set_aside[0]), None)
    }

    fn each_store(
        &self,
        invariant: Invariant,
        holds: impl Fn(usize) -> bool,
    ) -> Result<(), Violation> {
        let broken = (0..self.state.store_slots()).find(|&store| !holds(store));
        invariant.holds_if(broken.is_none(), broken.map(|store| self.state.store_id(store).into()))
    }

    fn each_agent(
        &self,
        invariant: Invariant,
        holds: impl Fn(usize) -> bool,
    ) -> Result<(), Violation> {
        let broken = (0..self.state.agent_slots()).find(|&agent| !holds(agent));
        invariant.holds_if(broken.is_none(), broken.map(|agent| self.state.agent_id(agent).into()))
    }

    fn are_tables_sound(&self) -> bool {
        let (own, items) = (&self.own, self.state.items.len());
        let is_duty_sound = |(duty, job): (&super::job::Duty, &crate::Job)| {
            let count = match duty.trade {
                Trade::Gathering => 0,
                Trade::Crafting => own.recipes.len(),
                Trade::Hauling => items,
                Trade::Building => own.plans.len(),
            };
            is_within(&duty.covers, count)
                && (duty.trade == Trade::Gathering || job.items.is_empty())
        };
        Key::WorkRadius.domain().check(self.work_radius().into()).is_ok()
            && own.recipes.iter().all(|recipe| recipe.check(items).is_ok())
            && PlanId::first(own.plans.len())
                .zip(own.plans)
                .all(|(id, plan)| self.is_plan_sound(id, plan))
            && own.duties.iter().zip(self.state.jobs).all(is_duty_sound)
    }

    fn is_plan_sound(&self, id: PlanId, plan: &Plan) -> bool {
        let is_store = plan.outcome == Outcome::Store;
        let is_shelf_sound = |item| match *self.planned_shelf(id, item) {
            shelf if is_store => {
                shelf.stock <= shelf.capacity && Shelf::UPKEEP.check(shelf.upkeep.into()).is_ok()
            }
            shelf => shelf == PlannedShelf::BLANK,
        };
        plan.check(self.state.items.len()).is_ok()
            && plan.settings.is_sound()
            && self.state.item_ids().all(is_shelf_sound)
            && self.can_hold(&plan.recipes, |item| self.planned_shelf(id, item).capacity)
            && (plan.footprint.is_none() || !self.state.are_ways_straight())
    }

    fn can_hold(&self, recipes: &IndexSet, capacity: impl Fn(ItemId) -> u32) -> bool {
        is_within(recipes, self.own.recipes.len())
            && recipes
                .iter()
                .all(|recipe| self.own.recipes[recipe].item_beyond(&capacity).is_none())
    }

    fn is_workplace_sound(&self, store: usize) -> bool {
        let (state, place) = (&self.state, &self.own.workplace[store]);
        let has_no_wants = || self.own.want[state.shelf_cells(store)].iter().all(Option::is_none);
        if !state.stores[store].is_present {
            return *place == WorkplaceState::BLANK && has_no_wants();
        }
        let is_own = |recipe: super::RecipeId| place.recipes.contains(recipe.index());
        let fits_plan = |plan: &Plan| {
            let fits = |item| {
                let shelf = self.shelf(store, item);
                (shelf.capacity, shelf.held, shelf.upkeep) == (plan.needs.of(item), 0, Rate::ZERO)
            };
            !place.is_workshop() && has_no_wants() && state.item_ids().all(fits)
        };
        self.can_hold(&place.recipes, |item| self.shelf(store, item).capacity)
            && place.settings.is_sound()
            && place.batch.into_iter().chain(place.last_batch).all(is_own)
            && (place.progress == 0 || place.batch.is_some() || place.site.is_some())
            && place.site.is_none_or(|site| {
                site.number <= self.own.sites_placed[0]
                    && self.plan(site.plan).is_some_and(fits_plan)
            })
    }

    fn is_worker_sound(&self, agent: usize) -> bool {
        let (state, worker) = (&self.state, &self.own.worker[agent]);
        if !state.status[agent].is_present() {
            return *worker == Worker::BLANK;
        }
        let has_footprint = |site: Site| state.footprint(site).is_some();
        worker
            .other_jobs
            .iter()
            .chain([&worker.ticket_job])
            .all(|&job| state.known_job(job).is_ok())
            && (!worker.is_porter || state.work[agent].load > 0)
            && (worker.approach.is_none() || state.errand[agent].site().is_some_and(has_footprint))
            && self.is_ticket_sound(agent)
    }

    fn is_ticket_sound(&self, agent: usize) -> bool {
        let (errand, phase, work) =
            (self.state.errand[agent], self.state.status[agent].phase, &self.state.work[agent]);
        let room = self.own.room[agent];
        if let Some(store) = errand.workplace() {
            let place = &self.own.workplace[store];
            room.is_none()
                && match phase {
                    Phase::Assigned => place.is_workshop() || place.construction().is_some(),
                    Phase::Crafting => place.batch.is_some(),
                    Phase::Building => place.construction().is_some(),
                    _ => false,
                }
        } else if let Some(store) = errand.source() {
            (phase, work.load) == (Phase::Assigned, 0)
                && room.is_some_and(|room| room.item == work.item)
                && self.own.workplace[store].construction().is_none()
        } else {
            !matches!(errand, Errand::Extension(_))
        }
    }
}
