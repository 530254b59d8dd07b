//! The decisions in which prudent conduct differs from simple. The rules ask here, and go on as they
//! are in a world without it.

use core::panic::RefUnwindSafe;

use crate::{
    Goal, ItemId, NoMeal, Order, Point, Ticks, TurnedDown, View,
    errand::Errand,
    extension::{Extension, Reader},
    id::IndexSet,
    movement::out_of_line,
    needs::Need,
    state::{Access, Sim, State},
    wire::named_enum,
};

named_enum! {
    /// How a world's agents decide. It is fixed when the world is built.
    pub enum Conduct {
        /// They take the nearest food and turn round at a threshold, whatever follows.
        Simple = "simple",
        /// They look ahead. It is the extension `prudence`.
        Prudent = "prudent",
    }
}

/// What a worker may set out on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trip {
    /// To a node, and with its units to a store.
    Gather(usize),
    /// To a store, for so much work there.
    Work(usize, Ticks),
    /// To a store, to load or unload.
    Call(usize),
    /// From one store to another.
    Haul(usize, usize),
}

/// Picks the trips that a search may end at.
pub(crate) type Allows<'a> = &'a dyn Fn(Trip) -> bool;

/// Finds the best trip among those that are allowed.
pub(crate) type TripSearch<'a> = &'a mut dyn FnMut(Allows<'_>) -> Option<Trip>;

/// No trip is taken: there is none, or the best is declined for this reason.
pub(crate) type NoTrip = Option<TurnedDown>;

/// What the core asks of prudent conduct. A program links the answers only if a storage has room for it.
pub(crate) trait Prudence: Sync + RefUnwindSafe {
    /// Something has happened to the agent that it must think about in the next tick.
    fn notice(&self, sim: &mut Sim<'_>, agent: usize);
    /// [`Self::notice`], for a change after which nothing that it has worked out holds.
    fn upset(&self, sim: &mut Sim<'_>, agent: usize);
    /// The needs stage visits the agent. It thinks if it is time, or if a need `has_changed`.
    fn watch(&self, sim: &mut Sim<'_>, agent: usize, has_changed: bool);
    /// The `old` errand has freed what it owned, and the `new` one has taken nothing yet.
    fn change_errand(&self, sim: &mut Sim<'_>, agent: usize, old: Errand, new: Errand);

    fn goal(&self, sim: &Sim<'_>, agent: usize) -> Goal;
    fn may_stroll(&self, sim: &Sim<'_>, agent: usize, to: Point) -> bool;
    fn suspended_order(&self, state: &Reader<'_>, agent: usize) -> Option<Order>;

    /// How long it can go without the food that it searches for.
    fn time_left(&self, sim: &Sim<'_>, agent: usize, is_repeat: bool) -> Ticks;
    fn search_for_food(&self, sim: &mut Sim<'_>, agent: usize, need: Need);
    fn why_no_meal(&self, state: &Reader<'_>, agent: usize) -> Option<NoMeal>;

    /// Comes before a search for work, and says whether that has been answered.
    fn before_work_search(&self, sim: &mut Sim<'_>, agent: usize) -> bool;
    fn node(&self, state: &Reader<'_>, agent: usize, deliverable: IndexSet) -> Option<usize>;
    fn store(&self, state: &Reader<'_>, agent: usize) -> Result<usize, NoTrip>;
    /// The trip that it takes is the last that the `search` has found.
    fn choose(
        &self,
        state: &Reader<'_>,
        agent: usize,
        search: TripSearch<'_>,
    ) -> Result<Trip, NoTrip>;
    /// Why it would not take the trip at all.
    fn refusal(&self, state: &Reader<'_>, agent: usize, trip: Trip) -> Option<TurnedDown>;
    /// Why it would rather take another.
    fn misgiving(&self, state: &Reader<'_>, agent: usize, trip: Trip) -> Option<TurnedDown>;
    /// Says whether it sets out now. If not, it has declined the trip, or sees to a need first.
    fn sets_out(&self, sim: &mut Sim<'_>, agent: usize, trip: Trip) -> bool;
    /// Sends a worker whose load is not full to another node, or else says no.
    fn fill_load(&self, sim: &mut Sim<'_>, agent: usize) -> bool;

    /// Keeps room for up to so many `units` more from a node, and gives how many.
    fn keep_room(&self, sim: &mut Sim<'_>, agent: usize, units: u16) -> u16;
    /// What is kept on a shelf for one agent, or for all.
    fn kept_room(
        &self,
        state: &Reader<'_>,
        agent: Option<usize>,
        store: usize,
        item: ItemId,
    ) -> u32;
    /// Takes up to so many `units` of the room that is kept on a shelf, highest id first.
    fn cut_room(&self, sim: &mut Sim<'_>, store: usize, item: ItemId, units: u32);
}

/// The extension that has [`Prudence`].
const WITH_PRUDENCE: Option<Extension> = cfg_select! {
    feature = "extensions" => Some(Extension::Prudence),
    _ => None,
};

impl<A: Access> State<A> {
    #[inline(always)]
    pub(crate) fn is_prudent(&self) -> bool {
        WITH_PRUDENCE.is_some_and(|prudence| self.header.extensions.has(prudence))
    }

    /// `None` under simple conduct.
    #[inline(always)]
    pub(crate) fn prudence(&self) -> Option<&'static dyn Prudence> {
        self.is_prudent().then(|| out_of_line(|| self.seams(WITH_PRUDENCE?).ok()?.prudence))?
    }

    /// `None` under simple conduct.
    #[inline(always)]
    pub(crate) fn ask_prudence<T>(
        &self,
        ask: impl FnOnce(&dyn Prudence, &Reader<'_>) -> T,
    ) -> Option<T> {
        self.is_prudent().then(|| {
            out_of_line(move || {
                let seams = self.seams(WITH_PRUDENCE?).ok()?;
                Some(ask(seams.prudence?, &seams.reader(self)))
            })
        })?
    }

    /// The trip that the agent takes, of those that a `search` can find.
    #[inline]
    pub(crate) fn choose_trip(
        &self,
        agent: usize,
        mut search: impl FnMut(Allows<'_>) -> Option<Trip>,
    ) -> Result<Trip, NoTrip> {
        self.ask_prudence(|it, state| it.choose(state, agent, &mut search))
            .unwrap_or_else(|| search(&|_| true).ok_or(None))
    }

    #[inline(always)]
    pub(crate) fn kept_room(&self, agent: Option<usize>, store: usize, item: ItemId) -> u32 {
        self.ask_prudence(move |it, state| it.kept_room(state, agent, store, item)).unwrap_or(0)
    }
}

impl Sim<'_> {
    /// See [`Prudence::notice`].
    #[inline(always)]
    pub(crate) fn notice(&mut self, agent: usize) {
        if let Some(prudence) = self.prudence() {
            prudence.notice(self, agent);
        }
    }

    /// See [`Prudence::upset`].
    #[inline(always)]
    pub(crate) fn upset(&mut self, agent: usize) {
        if let Some(prudence) = self.prudence() {
            prudence.upset(self, agent);
        }
    }

    /// See [`Prudence::sets_out`].
    #[inline(always)]
    pub(crate) fn sets_out(&mut self, agent: usize, trip: Trip) -> bool {
        self.prudence().is_none_or(|it| it.sets_out(self, agent, trip))
    }
}

impl View<'_> {
    /// How its agents decide.
    pub fn conduct(&self) -> Conduct {
        if self.state.is_prudent() { Conduct::Prudent } else { Conduct::Simple }
    }
}
