//! What the core asks of an economy, and tells it. Without one, every store is a plain store.

use core::ops::Range;

use crate::{
    Capacity, ItemId, JobId, Point,
    extension::{Extension, Seams},
    movement::out_of_line,
    state::{Access, Sim, State},
};

/// The questions that searches ask for each store. They need nothing but the economy's own columns.
pub(crate) trait Workplaces {
    /// Whether agents may put goods on the shelf in this cell.
    fn takes(&self, store: usize, cell: usize) -> bool;
    fn is_building_site(&self, store: usize) -> bool;
    /// The room that its batch has reserved.
    fn batch_room(&self, store: usize, item: ItemId) -> u32;
    /// The columns and rows of a site that is reached from any side.
    fn footprint(&self, store: usize) -> Option<[u16; 2]>;
    /// The place beside a footprint where the agent's errand leads.
    fn approach(&self, agent: usize) -> Option<Point>;
    /// How many nodes the building sites will become.
    fn nodes_set_aside(&self) -> u32;
    /// The agent's jobs after its first.
    fn other_jobs(&self, agent: usize) -> &[Option<JobId>];
    fn ticket_job(&self, agent: usize) -> Option<JobId>;
}

/// What has just changed.
pub(crate) enum Change {
    /// An agent has a new errand, which has reserved nothing yet.
    Errand(usize),
    /// The sum of an agent's load and its reservation.
    Load(usize),
    Shelf(usize, ItemId),
    /// Anything about a store, which may be gone.
    Store(usize),
    /// These places of the stores' tree are a new tier.
    Tier(Range<usize>),
}

/// The extension that has [`Workplaces`].
const WITH_WORKPLACES: Option<Extension> = cfg_select! {
    feature = "extensions" => Some(Extension::Economy),
    _ => None,
};

impl Capacity {
    #[inline(always)]
    pub(crate) fn has_economy(&self) -> bool {
        WITH_WORKPLACES.is_some_and(|economy| self.has(economy))
    }
}

impl<A: Access> State<A> {
    #[inline(always)]
    pub(crate) fn has_economy(&self) -> bool {
        WITH_WORKPLACES.is_some_and(|economy| self.header.extensions.has(economy))
    }

    /// The answer `without` an economy, or else the economy's.
    #[inline(always)]
    pub(crate) fn ask_workplaces<T>(
        &self,
        without: T,
        ask: impl FnOnce(&dyn Workplaces) -> T,
    ) -> T {
        let workplaces = move || self.extensions.holder(WITH_WORKPLACES?)?.workplaces();
        match self.has_economy() {
            true => out_of_line(move || workplaces().map_or(without, ask)),
            false => without,
        }
    }

    /// Whether agents may put `item` in the store, given room.
    #[inline(always)]
    pub(crate) fn takes(&self, store: usize, item: ItemId) -> bool {
        self.ask_workplaces(true, move |it| it.takes(store, self.shelf_cell(store, item)))
    }

    #[inline(always)]
    pub(crate) fn is_building_site(&self, store: usize) -> bool {
        self.ask_workplaces(false, move |it| it.is_building_site(store))
    }

    /// Whether the agent's faction has all that it aims for of `item`.
    #[inline(always)]
    pub(crate) fn is_target_met(&self, agent: usize, item: ItemId) -> bool {
        self.has_economy()
            && out_of_line(move || {
                let seams = self.economy_seams();
                seams.is_some_and(|it| (it.is_target_met)(&it.reader(self), agent, item))
            })
    }

    /// The store that comes before the nearest, for the agent's load.
    #[inline(always)]
    pub(crate) fn store_that_wants_load(&self, agent: usize) -> Option<usize> {
        self.has_economy().then(|| {
            out_of_line(move || {
                self.economy_seams().and_then(|it| (it.store_for_load)(&it.reader(self), agent))
            })
        })?
    }

    fn economy_seams(&self) -> Option<&'static Seams> {
        self.seams(WITH_WORKPLACES?).ok()
    }
}

impl Sim<'_> {
    #[inline(always)]
    pub(crate) fn tell_economy(&mut self, change: Change) {
        if self.has_economy() {
            out_of_line(move || self.economy_seams().map(|seams| (seams.changed)(self, change)));
        }
    }
}
