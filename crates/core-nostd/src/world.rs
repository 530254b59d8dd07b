//! The world: a storage and a policy, with commands in and events and views out.

use core::{fmt, marker::PhantomData};

#[cfg(feature = "extensions")]
use crate::extension::Extension;
#[cfg(feature = "game")]
use crate::game::{Deed, Stage};
use crate::{
    Agent, AgentId, AnyPolicy, BuildError, Builder, Command, Heapless, Issuer, LoadError, Node,
    NodeId, Policy, Refusal, Setup, Sink, Snapshot, Standard, StateHash, Storage, Store, StoreId,
    Thing, Tick, View,
    state::{Header, Sim},
};

/// A village: its rules, its state, and nothing else. See the [crate's tour](crate).
pub struct World<S: Storage, P: Policy = Standard> {
    pub(crate) storage: S,
    policy: PhantomData<fn() -> P>,
}

/// A world with room for so many agents, nodes and stores, and the default size for the other
/// tables. For other sizes, name [`Heapless`] itself.
pub type StaticWorld<const AGENTS: usize, const NODES: usize, const STORES: usize, P = Standard> =
    World<Heapless<AGENTS, NODES, STORES>, P>;

/// A world that is sized at run time.
#[cfg(feature = "alloc")]
pub type HeapWorld<P = Standard> = World<crate::Heap, P>;

impl<
    const AGENTS: usize,
    const NODES: usize,
    const STORES: usize,
    const ITEMS: usize,
    const BUFFS: usize,
    const KINDS: usize,
    const JOBS: usize,
    const ZONES: usize,
    const POCKETS: usize,
    const TIMED_BUFFS: usize,
    const OWN_STATS: usize,
    P: Policy,
>
    World<
        Heapless<
            AGENTS,
            NODES,
            STORES,
            ITEMS,
            BUFFS,
            KINDS,
            JOBS,
            ZONES,
            POCKETS,
            TIMED_BUFFS,
            OWN_STATS,
        >,
        P,
    >
{
    /// An empty world, which stands still until it is built or loaded. It is all zeros, so a
    /// `static` of it takes no flash.
    pub const fn new() -> Self {
        Self::in_storage(Heapless::new())
    }
}

#[cfg(feature = "alloc")]
impl<P: Policy> HeapWorld<P> {
    /// An empty world with this much room. This is its only allocation.
    pub fn with_capacity(capacity: crate::Capacity) -> Result<Self, crate::OutOfMemory> {
        crate::Heap::new(capacity, None).map(Self::in_storage)
    }
}

#[cfg(feature = "alloc")]
impl HeapWorld {
    /// [`Self::with_capacity`], under a policy that is chosen at run time. It plays just as a
    /// `HeapWorld<P>` does, and so do its clones.
    pub fn with_policy(
        capacity: crate::Capacity,
        policy: AnyPolicy,
    ) -> Result<Self, crate::OutOfMemory> {
        crate::Heap::new(capacity, Some(policy)).map(Self::in_storage)
    }
}

impl<S: Storage, P: Policy> World<S, P> {
    pub(crate) const fn in_storage(storage: S) -> Self {
        Self { storage, policy: PhantomData }
    }

    /// The policy that it runs under: its type's, unless one was chosen at run time.
    pub fn policy(&self) -> AnyPolicy {
        self.storage.policy().unwrap_or_else(AnyPolicy::of::<P>)
    }

    fn sim<'a>(&'a mut self, events: &'a mut dyn Sink) -> Sim<'a> {
        self.storage.sim(self.policy().hooks, events)
    }

    /// What its storage has room for.
    pub fn capacity(&self) -> crate::Capacity {
        self.storage.capacity()
    }

    /// Starts afresh, with the default rules and nothing in it. On an error it stays as it was.
    pub fn build(&mut self, setup: Setup) -> Result<Builder<'_, S>, BuildError> {
        let policy = self.policy().id();
        Builder::start(&mut self.storage, setup, policy)
    }

    /// Carries out a command at the tick that the world stands at. A spawn gives the new id.
    ///
    /// A refused command changes nothing, and is also reported as an event.
    pub fn apply(
        &mut self,
        issuer: Issuer,
        command: Command,
        events: &mut impl Sink,
    ) -> Result<Option<Thing>, Refusal> {
        #[cfg(feature = "game")]
        if let Some(outcome) = self.play(Deed::Command(issuer, command), events) {
            return outcome;
        }
        self.obey(issuer, command, events)
    }

    /// Runs one tick.
    pub fn step(&mut self, events: &mut impl Sink) {
        #[cfg(feature = "game")]
        if self.play(Deed::Step, events).is_some() {
            return;
        }
        self.step_after(|sim| sim.build_index(), events);
    }

    /// Runs one tick the slow way, to test [`Self::step`] against: every search scans the whole
    /// world, and every stage visits every agent.
    #[cfg(feature = "plain-scan")]
    pub fn step_by_plain_scan(&mut self, events: &mut impl Sink) {
        #[cfg(feature = "game")]
        if self.play(Deed::StepByPlainScan, events).is_some() {
            return;
        }
        self.step_after(prepare_plain_scan, events);
    }

    /// Has the logic of the world's game see to the deed, if there is one.
    #[cfg(feature = "game")]
    fn play(
        &mut self,
        deed: Deed,
        events: &mut dyn Sink,
    ) -> Option<Result<Option<Thing>, Refusal>> {
        let state = self.storage.rows().has(Extension::Game).then(|| self.storage.state(None))?;
        let logic = state.extensions.game().filter(|_| state.has_game())?.logic();
        Some(logic(self, deed, events))
    }

    fn obey(
        &mut self,
        issuer: Issuer,
        command: Command,
        events: &mut dyn Sink,
    ) -> Result<Option<Thing>, Refusal> {
        #[cfg(feature = "alloc")]
        if self.is_read_only() {
            return Err(Refusal::ReadOnly);
        }
        let outcome = self.sim(events).apply(issuer, command);
        self.storage.make_room();
        outcome
    }

    #[inline(always)]
    fn step_after(&mut self, prepare: impl FnOnce(&mut Sim<'_>), events: &mut dyn Sink) {
        let is_read_only = self.is_read_only();
        let mut sim = self.sim(events);
        if sim.header.is_empty() || is_read_only {
            return;
        }
        prepare(&mut sim);
        sim.step();
        // A building site may have become a node.
        if self.storage.rows().has_economy() {
            self.storage.make_room();
        }
    }

    fn is_read_only(&self) -> bool {
        cfg_select! {
            feature = "alloc" => self.storage.policy().is_some_and(AnyPolicy::is_absent),
            _ => false,
        }
    }

    /// For a world that is part of the game with this name.
    #[cfg(feature = "extensions")]
    fn check_game(&self, name: Option<&str>) -> Result<(), LoadError> {
        let own = cfg_select! {
            feature = "game" => self.storage.state(None).extensions.game().map(|it| it.name()),
            _ => None,
        };
        let is_known = name.is_none() || name == own || self.is_read_only();
        is_known.then_some(()).ok_or(LoadError::OtherGame)
    }

    /// Becomes the world in a snapshot, in place.
    ///
    /// After [`LoadError::Malformed`] or [`LoadError::Impossible`] it may be empty, since a chip
    /// has no room for a second world. After any other error it is as it was.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        self.load_snapshot(&Snapshot::open(bytes)?)
    }

    /// [`Self::load`], for a snapshot that is open already.
    pub fn load_snapshot(&mut self, snapshot: &Snapshot<'_>) -> Result<(), LoadError> {
        #[cfg(feature = "extensions")]
        if snapshot.header.extensions.has(Extension::Game) {
            self.check_game(snapshot.game_name())?;
        }
        self.check_fit(&snapshot.header)?;
        self.storage.clear();
        self.storage.set_header(snapshot.header);
        let outcome = snapshot.fill(&mut self.storage.sim(None, &mut ()));
        outcome.inspect_err(|_| self.storage.clear())
    }

    /// Becomes a copy of another world, in place and with no decoding: the way to roll back. It
    /// fails, and changes nothing, only if that needs more room or is of another policy or game.
    pub fn copy_from<T: Storage>(&mut self, other: &World<T, P>) -> Result<(), LoadError> {
        let other = other.storage.state(None);
        #[cfg(feature = "extensions")]
        self.check_game(other.game_name())?;
        self.check_fit(other.header)?;
        self.storage.copy_from(&other);
        Ok(())
    }

    fn check_fit(&self, header: &Header) -> Result<(), LoadError> {
        if !header.is_empty() && header.policy != self.policy().id() {
            return Err(LoadError::OtherPolicy(header.policy));
        }
        let (room, needed) = (self.storage.capacity(), header.shape());
        if let Some(lack) = room.extensions.lack_of_room(&needed.extensions) {
            return Err(LoadError::Extension(lack));
        }
        let shortfall = room.shortfall(&needed);
        shortfall.map_or(Ok(()), |table| Err(LoadError::TooBig { table, needed: needed.of(table) }))
    }

    /// All that can be read of it. The methods below are short for the most used.
    pub fn view(&self) -> View<'_> {
        View { state: self.storage.state(self.policy().hooks) }
    }

    /// The tick that it stands at.
    pub fn tick(&self) -> Tick {
        self.view().tick()
    }

    /// See [`View::hash`].
    pub fn hash(&self) -> StateHash {
        self.view().hash()
    }

    /// An agent, dead or alive, unless it was removed.
    pub fn agent(&self, id: AgentId) -> Option<Agent<'_>> {
        self.view().agent(id)
    }

    /// A node, unless it was removed.
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        self.view().node(id)
    }

    /// A store, unless it was removed.
    pub fn store(&self, id: StoreId) -> Option<Store<'_>> {
        self.view().store(id)
    }
}

#[cfg(feature = "plain-scan")]
fn prepare_plain_scan(sim: &mut Sim<'_>) {
    sim.drop_index();
    sim.wake_everything();
}

#[cfg(feature = "game")]
impl<S: Storage, P: Policy> Stage for World<S, P> {
    fn view(&self) -> View<'_> {
        self.view()
    }

    fn perform(&mut self, deed: Deed, events: &mut dyn Sink) -> Result<Option<Thing>, Refusal> {
        match deed {
            Deed::Command(issuer, command) => return self.obey(issuer, command, events),
            Deed::Step => self.step_after(|sim| sim.build_index(), events),
            #[cfg(feature = "plain-scan")]
            Deed::StepByPlainScan => self.step_after(prepare_plain_scan, events),
        }
        Ok(None)
    }

    fn edit(&mut self, edit: &mut dyn FnMut(&mut Sim<'_>)) {
        edit(&mut self.storage.sim(None, &mut ()));
    }
}

impl<S: Storage + Default, P: Policy> Default for World<S, P> {
    fn default() -> Self {
        Self::in_storage(S::default())
    }
}

impl<S: Storage + Clone, P: Policy> Clone for World<S, P> {
    fn clone(&self) -> Self {
        Self::in_storage(self.storage.clone())
    }
}

impl<S: Storage, P: Policy> fmt::Debug for World<S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut world = f.debug_struct("World");
        world
            .field("tick", &self.tick().0)
            .field("hash", &format_args!("{}", self.hash()))
            .finish_non_exhaustive()
    }
}
