//! A world around one agent, and short ways to act on it.

use std::ops::{Deref, DerefMut};

use thorp_core::*;
use thorp_tests::fixture::{Fixture, TIME, setup};
pub(crate) use thorp_tests::fixture::{east, per_tick, rules};

/// Buffs and items are numbered in the order in which a plan adds them.
pub(crate) const fn buff(index: usize) -> BuffId {
    BuffId::from_index(index).unwrap()
}

pub(crate) const fn item(index: usize) -> ItemId {
    ItemId::from_index(index).unwrap()
}

/// Has every meter, and none changes by itself. It walks 1 a tick and runs 2, when told to.
pub(crate) fn inert() -> Kind {
    Kind::new(TIME)
        .autonomous(false)
        .idle_cost(Rate::ZERO)
        .walking_cost(Rate::ZERO)
        .running_cost(Rate::ZERO)
        .passive_health(Rate::ZERO)
        .passive_stamina(Rate::ZERO)
        .satiation_rate(Rate::ZERO)
        .with(Part::Teleport)
        .walk(per_tick(1))
        .run(per_tick(2))
}

/// A buff that adds to the maximum of health.
pub(crate) fn hardy(points: i16) -> Buff {
    Buff::new().flat(Stat::MaxHealth, Num::whole(points)).unwrap()
}

pub(crate) struct Plan {
    kind: Kind,
    setup: Setup,
    rules: Rules,
    buffs: Vec<Buff>,
    items: Vec<Item>,
    zones: Vec<Zone>,
    meters: Vec<(Meter, Num)>,
    pockets: Vec<(ItemId, u32)>,
}

impl Plan {
    pub(crate) fn of(kind: Kind) -> Self {
        let (buffs, items, zones, meters, pockets) = Default::default();
        Self { kind, setup: setup(), rules: rules(), buffs, items, zones, meters, pockets }
    }

    pub(crate) fn setup(self, setup: Setup) -> Self {
        Self { setup, ..self }
    }

    pub(crate) fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    pub(crate) fn buffs(mut self, buffs: impl IntoIterator<Item = Buff>) -> Self {
        self.buffs.extend(buffs);
        self
    }

    /// Adds an item, and puts so many in the agent's pockets.
    pub(crate) fn carrying(mut self, units: u32, thing: impl Into<Item>) -> Self {
        self.pockets.extend((units > 0).then_some((item(self.items.len()), units)));
        self.items.push(thing.into());
        self
    }

    pub(crate) fn zone(mut self, at: Point, radius: i16, buff: BuffId) -> Self {
        self.zones.push(Zone::new(at, radius, buff));
        self
    }

    pub(crate) fn meter(mut self, meter: Meter, level: impl Into<Num>) -> Self {
        self.meters.push((meter, level.into()));
        self
    }

    /// An agent that can work gets the job of gathering any item.
    pub(crate) fn build(self) -> (Lab, AgentId) {
        let (fixture, agent) = Fixture::with_setup(self.setup, |build| {
            for &buff in &self.buffs {
                build.buff(buff).unwrap();
            }
            let items: Vec<_> = self.items.iter().map(|&item| build.item(item).unwrap()).collect();
            build.rules(self.rules).unwrap();
            for &zone in &self.zones {
                build.zone(zone).unwrap();
            }
            let mut spec = AgentSpec::new(build.kind(self.kind).unwrap()).pockets(&self.pockets);
            if self.kind.has(Part::Work) {
                spec = spec.job(build.job(Job::gathering(items)).unwrap());
            }
            let spec =
                self.meters.iter().fold(spec, |spec, &(meter, level)| spec.meter(meter, level));
            build.agent(east(0), spec).unwrap()
        });
        (Lab { fixture, agent }, agent)
    }
}

/// A fixture that knows which agent is under test.
pub(crate) struct Lab {
    fixture: Fixture,
    agent: AgentId,
}

impl Lab {
    pub(crate) fn subject(&self) -> Agent<'_> {
        self.agent(self.agent)
    }

    pub(crate) fn level(&self, meter: Meter) -> Num {
        self.meter(self.agent, meter)
    }

    pub(crate) fn health(&self) -> Num {
        self.level(Meter::Health)
    }

    pub(crate) fn max_health(&self) -> Num {
        self.subject().max(Meter::Health).unwrap()
    }

    pub(crate) fn buffs(&self) -> Vec<BuffId> {
        self.subject().buffs().collect()
    }

    /// The ticks at which a buff began, and those at which it ended.
    pub(crate) fn spans(&self, id: BuffId) -> (Vec<u64>, Vec<u64>) {
        (
            self.ticks_of(|kind| matches!(kind, EventKind::BuffBegan { buff, .. } if buff == id)),
            self.ticks_of(|kind| matches!(kind, EventKind::BuffEnded { buff, .. } if buff == id)),
        )
    }

    pub(crate) fn deaths(&self) -> Vec<(u64, Death)> {
        let death = |event: &Event| match event.kind {
            EventKind::Died { agent, cause, .. } if agent == self.agent => {
                Some((event.tick.0, cause))
            }
            _ => None,
        };
        self.events.iter().filter_map(death).collect()
    }

    #[track_caller]
    pub(crate) fn spend(&mut self, meter: Meter, amount: impl Into<Num>) {
        let (agent, amount) = (self.agent, amount.into());
        self.command(Command::Spend { agent, meter, amount, quiet: false });
    }

    #[track_caller]
    pub(crate) fn eat(&mut self, index: usize) {
        self.fixture.command(Command::Eat { agent: self.agent, item: item(index) });
    }

    #[track_caller]
    pub(crate) fn start(&mut self, index: usize) {
        self.fixture.command(Command::Buff { agent: self.agent, buff: buff(index) });
    }

    #[track_caller]
    pub(crate) fn set_rule(&mut self, key: RuleKey, value: impl Into<Value>) {
        self.command(Command::SetRule { key, value: value.into() });
    }

    /// Spawns a node of the first item.
    pub(crate) fn spawn_node(&mut self, at: Point, amount: u32) -> NodeId {
        match self.command(Command::SpawnNode { item: item(0), at, amount }) {
            Some(Thing::Node(node)) => node,
            other => panic!("{other:?} is no node"),
        }
    }

    /// Spawns a store with room for 100 of the first item.
    pub(crate) fn spawn_store(&mut self, at: Point) -> StoreId {
        let Some(Thing::Store(store)) = self.command(Command::SpawnStore { at, faction: None })
        else {
            panic!("no store was spawned");
        };
        self.command(Command::SetCapacity { store, item: item(0), amount: 100 });
        store
    }
}

impl Deref for Lab {
    type Target = Fixture;

    fn deref(&self) -> &Fixture {
        &self.fixture
    }
}

impl DerefMut for Lab {
    fn deref_mut(&mut self) -> &mut Fixture {
        &mut self.fixture
    }
}
