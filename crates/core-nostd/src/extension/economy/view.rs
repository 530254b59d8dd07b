//! What a host can read of the economy.

use core::fmt;

use super::{
    Columns, Haul, Jobs, Plan, PlanId, Recipe, RecipeId, StoreSettings, Trade,
    plan::PlannedShelf,
    workplace::{WorkplaceState, full_progress},
};
use crate::{
    Agent, ItemId, JobId, Num, Rate, Store, StoreId, View,
    extension::{AnyColumns, Extension},
    id::IndexSet,
    state::{Shared, Site, State},
    terrain::Area,
    wire::{Blank, plain_data},
};

/// The economy of a world, for reading.
#[derive(Clone, Copy)]
pub struct Economy<'a> {
    pub(super) state: State<Shared<'a>>,
    pub(super) own: Columns<Shared<'a>>,
}

impl Clone for Columns<Shared<'_>> {
    fn clone(&self) -> Self {
        *self
    }
}

impl Copy for Columns<Shared<'_>> {}

impl<'a> View<'a> {
    /// `None` for a world that was built without one.
    pub fn economy(&self) -> Option<Economy<'a>> {
        Economy::of(&self.state)
    }

    /// [`Economy::workplace`], or `None` for a world that was built without an economy.
    pub fn workplace(&self, store: StoreId) -> Option<Workplace<'a>> {
        self.economy()?.workplace(store)
    }
}

plain_data! {
    /// What the store that a plan gives has of one item.
    #[non_exhaustive]
    pub struct PlannedStock {
        /// The units that it has room for.
        pub capacity: u32,
        /// The units that it starts with.
        pub amount: u32,
        /// How fast it uses them up.
        pub upkeep: Rate,
        /// Its want, unless that is the default.
        pub want: Option<u32>,
    }
}

impl<'a> Economy<'a> {
    pub(super) fn of(state: &State<Shared<'a>>) -> Option<Self> {
        let holder = state
            .extensions
            .holder(Extension::Economy)
            .filter(|_| state.header.extensions.has(Extension::Economy))?;
        let AnyColumns::Economy(own) = holder.columns() else { return None };
        Some(Self { state: *state, own })
    }

    /// See [`Key::WorkRadius`](super::Key::WorkRadius).
    pub fn work_radius(&self) -> Option<Num> {
        self.own.work_radius[0]
    }

    /// The recipes, by [`RecipeId::index`].
    pub fn recipes(&self) -> &'a [Recipe] {
        self.own.recipes
    }

    /// One recipe, if there is such a one.
    pub fn recipe(&self, id: RecipeId) -> Option<&'a Recipe> {
        self.own.recipes.get(id.index())
    }

    /// The plans, by [`PlanId::index`].
    pub fn plans(&self) -> &'a [Plan] {
        self.own.plans
    }

    /// One plan, if there is such a one.
    pub fn plan(&self, id: PlanId) -> Option<&'a Plan> {
        self.own.plans.get(id.index())
    }

    pub(super) fn planned_shelf(&self, plan: PlanId, item: ItemId) -> &'a PlannedShelf {
        &self.own.planned_shelves[plan.index() * self.state.items.len() + item.index()]
    }

    /// What the store that a plan gives has of each item that it takes.
    pub fn planned_stocks(
        &self,
        plan: PlanId,
    ) -> impl Iterator<Item = (ItemId, PlannedStock)> + use<'a> {
        let count = self.state.items.len();
        let shelves = self.own.planned_shelves.iter().skip(plan.index() * count);
        self.state.item_ids().zip(shelves).filter(|(_, shelf)| shelf.capacity > 0).map(
            |(item, shelf)| {
                (
                    item,
                    PlannedStock {
                        capacity: shelf.capacity,
                        amount: shelf.stock,
                        upkeep: shelf.upkeep,
                        want: shelf.want,
                    },
                )
            },
        )
    }

    /// What sort of work a job is.
    pub fn trade(&self, job: JobId) -> Trade {
        self.own.duties.get(job.index()).map_or(Trade::Gathering, |duty| duty.trade)
    }

    fn covered(&self, job: JobId, trade: Trade) -> IndexSet {
        if self.trade(job) == trade { self.own.duties[job.index()].covers } else { IndexSet::BLANK }
    }

    /// The recipes that a job makes. A job of another trade has none.
    pub fn job_recipes(&self, job: JobId) -> impl Iterator<Item = RecipeId> + Clone + use<> {
        self.covered(job, Trade::Crafting).recipes()
    }

    /// The items that a job hauls.
    pub fn job_hauls(&self, job: JobId) -> impl Iterator<Item = ItemId> + Clone + use<> {
        self.covered(job, Trade::Hauling).items()
    }

    /// The plans that a job builds.
    pub fn job_plans(&self, job: JobId) -> impl Iterator<Item = PlanId> + Clone + use<> {
        self.covered(job, Trade::Building).plans()
    }

    /// The units that batches have made. They are part of [`Ledger::added`](crate::Ledger::added).
    pub fn made(&self, item: ItemId) -> u64 {
        self.own.made.get(item.index()).copied().unwrap_or(0)
    }

    /// The units that batches and building sites have used. They are part of
    /// [`Ledger::withdrawn`](crate::Ledger::withdrawn).
    pub fn used(&self, item: ItemId) -> u64 {
        self.own.used.get(item.index()).copied().unwrap_or(0)
    }

    /// What any store is to the economy, unless it was removed.
    pub fn workplace(&self, id: StoreId) -> Option<Workplace<'a>> {
        self.state.store_slot(id).ok().map(|slot| Workplace { economy: *self, slot })
    }

    /// The workshops and the building sites, in order of id.
    pub fn workplaces(&self) -> impl Iterator<Item = Workplace<'a>> + use<'a> {
        let (economy, places) = (*self, self.own.workplace);
        (0..self.state.store_slots())
            .filter(move |&slot| !places[slot].is_plain())
            .map(move |slot| Workplace { economy, slot })
    }
}

/// What one store is to the economy: a workshop, a building site, or a plain store that may want things.
#[derive(Clone, Copy)]
pub struct Workplace<'a> {
    pub(super) economy: Economy<'a>,
    pub(super) slot: usize,
}

impl<'a> Workplace<'a> {
    pub(super) fn state(&self) -> &'a WorkplaceState {
        &self.economy.own.workplace[self.slot]
    }

    /// Its id.
    pub fn id(&self) -> StoreId {
        self.economy.state.store_id(self.slot)
    }

    /// Its place, faction and stock.
    pub fn store(&self) -> Store<'a> {
        Store::in_slot(&self.economy.state, self.slot)
    }

    /// Whether it is neither a workshop nor a building site.
    pub fn is_plain(&self) -> bool {
        self.state().is_plain()
    }

    /// Whether it has recipes.
    pub fn is_workshop(&self) -> bool {
        self.state().is_workshop()
    }

    /// Its recipes, in order of id.
    pub fn recipes(&self) -> impl Iterator<Item = RecipeId> + Clone + use<> {
        self.state().recipes.recipes()
    }

    /// Its plan, while it is a building site.
    pub fn plan(&self) -> Option<PlanId> {
        self.state().site.map(|site| site.plan)
    }

    /// Whether it is a building site that has been given up.
    pub fn is_cancelled(&self) -> bool {
        self.state().is_cancelled()
    }

    /// The tiles that it paints when it is built.
    pub fn footprint(&self) -> Option<Area> {
        self.economy.area(self.economy.own.plan_of(self.slot)?, self.store().position()).ok()?
    }

    /// The recipe of the batch that is under way.
    pub fn batch(&self) -> Option<RecipeId> {
        self.state().batch
    }

    /// How much of its batch or its site is done, from 0 to 1. With neither it is 0.
    pub fn progress(&self) -> Num {
        self.economy.own.time_of(self.slot).map_or(Num::ZERO, |time| {
            let done = self.state().progress.min(full_progress(time)) / u64::from(time.0);
            Num::from_bits((done >> 16) as i32)
        })
    }

    /// What is set for it, apart from the defaults.
    #[doc(hidden)]
    pub fn settings(&self) -> StoreSettings {
        self.state().settings
    }

    /// Its rank among the stores that want goods or workers.
    pub fn priority(&self) -> i16 {
        self.state().priority()
    }

    /// How many may work at it at once. With none it is paused.
    pub fn most_workers(&self) -> u16 {
        self.economy.own.workers(self.slot)
    }

    /// The agents that have a ticket to work at it, those on their way included.
    pub fn crew(&self) -> u32 {
        self.economy.own.store_tally[self.slot].crew
    }

    /// The agents that work at it now.
    pub fn at_work(&self) -> u32 {
        let (state, mut count) = (&self.economy.state, 0);
        if self.crew() > 0 {
            state.each_visitor(Site::Store(self.slot), |agent| {
                count += u32::from(state.status[agent].phase.is_at_work())
            });
        }
        count
    }

    /// The units of an item that porters fill it up to.
    pub fn want(&self, item: ItemId) -> u32 {
        self.economy.state.known_item(item).map_or(0, |_| self.economy.want(self.slot, item))
    }

    /// The units of an item that porters are coming for.
    pub fn outgoing(&self, item: ItemId) -> u32 {
        self.economy
            .state
            .known_item(item)
            .map_or(0, |_| self.economy.tally(self.slot, item).outgoing)
    }

    /// Whether agents may put an item in it, given room.
    pub fn takes(&self, item: ItemId) -> bool {
        self.store().stock(item).capacity > 0 && self.economy.state.takes(self.slot, item)
    }
}

impl Agent<'_> {
    /// Its jobs, best first. Without an economy it has at most one.
    pub fn jobs(&self) -> Jobs {
        let (state, agent) = self.parts();
        Economy::of(state).map_or(self.job().into(), |economy| economy.jobs_of(agent))
    }

    /// The haul whose goods it is on its way to. Once it has loaded, its ticket is a delivery.
    pub fn haul(&self) -> Option<Haul> {
        let (state, agent) = self.parts();
        let (from, room) = (state.errand[agent].source()?, state.reservations(agent)[1]?);
        let Site::Store(to) = room.site else { return None };
        Some(Haul::new(
            room.item?,
            room.share.units.into(),
            state.store_id(from),
            state.store_id(to),
        ))
    }

    /// Whether a workshop or a building site has work of `job` for it now.
    pub fn can_work_at(&self, job: JobId, store: StoreId) -> bool {
        let (state, agent) = self.parts();
        Economy::of(state)
            .zip(state.store_slot(store).ok())
            .is_some_and(|(economy, store)| economy.can_work_at(agent, job, store))
    }

    /// As much of a haul as it could take on for `job` now: goods that nobody has reserved and that are
    /// not a site's materials, between two stores that it may use, up to its load and the room there.
    pub fn feasible_haul(&self, job: JobId, haul: Haul) -> Option<Haul> {
        let (state, agent) = self.parts();
        Economy::of(state)?.allowed_haul(agent, job, haul)
    }
}

impl fmt::Debug for Economy<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Economy").finish_non_exhaustive()
    }
}

impl fmt::Debug for Workplace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workplace")
            .field("store", &self.store())
            .field("plan", &self.plan())
            .field("batch", &self.batch())
            .field("progress", &self.progress())
            .finish_non_exhaustive()
    }
}
