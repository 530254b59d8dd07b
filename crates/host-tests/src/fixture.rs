//! Small worlds built in code, with short ways to command and read them.

use thorp_core::{
    Agent, AgentId, Builder, Capacity, Command, Event, EventKind, Heap, HeapWorld, Issuer, Limits,
    Meter, Node, NodeId, Num, Point, Policy, Rate, Refusal, Rules, Setup, Standard, Store, StoreId,
    Table, Thing, TickRate,
};

/// The tick rate of every fixture.
pub const TIME: TickRate = TickRate::new(10);

/// A world under test, and the events that it has given. Its invariants are checked after every
/// command and every tick.
#[derive(Clone, Debug)]
pub struct Fixture<P: Policy = Standard> {
    /// The world.
    pub world: HeapWorld<P>,
    /// Every event so far.
    pub events: Vec<Event>,
}

/// A world of 256 by 256, with room for 32 agents, 32 nodes and 8 stores.
pub fn setup() -> Setup {
    Setup::new(TIME, Limits::new(32, 32, 8).own_stats(64)).size(Point::new(256, 256))
}

/// Room for 64 in every table.
pub fn capacity() -> Capacity {
    Table::ALL.iter().fold(Capacity::new(), |room, &table| room.with(table, 64))
}

/// The number that decimal `text` stands for.
pub fn num(text: &str) -> Num {
    text.parse().expect("a number")
}

/// A place on the line where most tests play.
pub fn east(x: impl Into<Num>) -> Point {
    Point::new(x, 50)
}

/// `amount` in each tick.
pub fn per_tick(amount: impl Into<Num>) -> Rate {
    Rate::per_tick(amount.into())
}

/// The default rules.
pub fn rules() -> Rules {
    Rules::new(TIME)
}

impl Fixture {
    /// Builds a world from [`setup`], and also gives what `fill` returns.
    pub fn new<T>(fill: impl FnOnce(&mut Builder<'_, Heap>) -> T) -> (Self, T) {
        Self::with_setup(setup(), fill)
    }
}

impl<P: Policy> Fixture<P> {
    /// [`Fixture::new`], for another setup or policy.
    pub fn with_setup<T>(
        setup: Setup,
        fill: impl FnOnce(&mut Builder<'_, Heap>) -> T,
    ) -> (Self, T) {
        Self::with_capacity(capacity(), setup, fill)
    }

    /// [`Fixture::with_setup`], for a world that needs more than [`capacity`].
    pub fn with_capacity<T>(
        capacity: Capacity,
        setup: Setup,
        fill: impl FnOnce(&mut Builder<'_, Heap>) -> T,
    ) -> (Self, T) {
        let mut world = HeapWorld::with_capacity(capacity).expect("memory");
        let filled = fill(&mut world.build(setup).expect("a valid setup"));
        world.view().check().expect("a sound world once built");
        (Self { world, events: Vec::new() }, filled)
    }

    /// Runs so many ticks.
    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.world.step(&mut self.events);
            self.check();
        }
    }

    /// Gives a command. If it is refused, the world must be as it was.
    pub fn try_as(&mut self, issuer: Issuer, command: Command) -> Result<Option<Thing>, Refusal> {
        let before = self.world.hash();
        let outcome = self.world.apply(issuer, command, &mut self.events);
        assert!(
            outcome.is_ok() || self.world.hash() == before,
            "refused, yet applied: {command:?}"
        );
        self.check();
        outcome
    }

    /// Gives a command as the admin, which must be accepted.
    #[track_caller]
    pub fn command(&mut self, command: Command) -> Option<Thing> {
        match self.try_as(Issuer::Admin, command) {
            Ok(spawned) => spawned,
            Err(refusal) => panic!("{command:?} was refused: {refusal}"),
        }
    }

    /// Gives a command as the admin, which must be refused.
    #[track_caller]
    pub fn refusal(&mut self, command: Command) -> Refusal {
        self.try_as(Issuer::Admin, command).expect_err("a refusal")
    }

    /// An agent that must exist.
    pub fn agent(&self, id: AgentId) -> Agent<'_> {
        self.world.agent(id).expect("the agent")
    }

    /// A node that must exist.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.world.node(id).expect("the node")
    }

    /// A store that must exist.
    pub fn store(&self, id: StoreId) -> Store<'_> {
        self.world.store(id).expect("the store")
    }

    /// A meter that the agent must have.
    pub fn meter(&self, id: AgentId, meter: Meter) -> Num {
        self.agent(id).meter(meter).expect("the meter")
    }

    /// The ticks of the events that `is_meant` picks.
    pub fn ticks_of(&self, is_meant: impl Fn(EventKind) -> bool) -> Vec<u64> {
        self.events.iter().filter(|event| is_meant(event.kind)).map(|event| event.tick.0).collect()
    }

    #[track_caller]
    fn check(&self) {
        if let Err(violation) = self.world.view().check() {
            panic!("at tick {}: {violation}", self.world.tick());
        }
    }
}
