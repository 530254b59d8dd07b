//! A short way to lay out agents and food.

use thorp_core::*;
use thorp_tests::fixture::{Fixture, TIME, setup};
pub(crate) use thorp_tests::fixture::{east, per_tick, rules};

/// Gives 15 energy, unless the scene says otherwise.
pub(crate) const BERRY: ItemId = ItemId::from_index(0).unwrap();
/// Gives 25 satiation.
pub(crate) const BREAD: ItemId = ItemId::from_index(1).unwrap();
pub(crate) const WOOD: ItemId = ItemId::from_index(2).unwrap();
pub(crate) const PICKER: JobId = JobId::from_index(0).unwrap();
pub(crate) const LOGGER: JobId = JobId::from_index(1).unwrap();

/// 1, in the 65536ths that meters count in.
pub(crate) const ONE: i32 = 1 << 16;

/// Walks 1 a tick and pays nothing, so that a test sees only the costs that it sets.
pub(crate) fn forager() -> Kind {
    Kind::new(TIME)
        .idle_cost(Rate::ZERO)
        .walking_cost(Rate::ZERO)
        .running_cost(Rate::ZERO)
        .walk(per_tick(1))
        .run(per_tick(2))
}

/// A forager that does only as it is told.
pub(crate) fn puppet() -> Kind {
    forager().autonomous(false)
}

/// A forager with a satiation that does not fall by itself.
pub(crate) fn diner() -> Kind {
    forager().satiation_rate(Rate::ZERO)
}

/// A diner that gathers 10 at a time, at full pace however tired.
pub(crate) fn worker() -> Kind {
    diner().carry(10).tired_below(1)
}

struct Role {
    kind: Kind,
    at: Point,
    meters: Vec<(Meter, Num)>,
    pockets: Vec<(ItemId, u32)>,
    job: Option<JobId>,
}

/// Each agent has a kind of its own. `energy`, `satiation`, `pocket` and `job` describe the last.
pub(crate) struct Scene {
    setup: Setup,
    rules: Rules,
    berry: Food,
    roles: Vec<Role>,
    nodes: Vec<(Point, ItemId, NodeSpec)>,
    stores: Vec<(Point, Option<Faction>, StockSpec)>,
}

impl Scene {
    /// A scene with its first agent.
    pub(crate) fn of(kind: Kind, at: Point) -> Self {
        let berry = Food::new().energy(15);
        let (roles, nodes, stores) = Default::default();
        Self { setup: setup(), rules: rules(), berry, roles, nodes, stores }.agent(kind, at)
    }

    pub(crate) fn setup(self, setup: Setup) -> Self {
        Self { setup, ..self }
    }

    pub(crate) fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    pub(crate) fn berry(self, berry: Food) -> Self {
        Self { berry, ..self }
    }

    pub(crate) fn agent(mut self, kind: Kind, at: Point) -> Self {
        self.roles.push(Role { kind, at, meters: Vec::new(), pockets: Vec::new(), job: None });
        self
    }

    pub(crate) fn energy(mut self, level: impl Into<Num>) -> Self {
        self.last().meters.push((Meter::Energy, level.into()));
        self
    }

    pub(crate) fn satiation(mut self, level: impl Into<Num>) -> Self {
        self.last().meters.push((Meter::Satiation, level.into()));
        self
    }

    pub(crate) fn pocket(mut self, item: ItemId, units: u32) -> Self {
        self.last().pockets.push((item, units));
        self
    }

    pub(crate) fn job(mut self, job: JobId) -> Self {
        self.last().job = Some(job);
        self
    }

    pub(crate) fn bush(self, at: Point, units: u32) -> Self {
        self.node(at, BERRY, units)
    }

    pub(crate) fn node(self, at: Point, item: ItemId, units: u32) -> Self {
        self.node_with(at, item, NodeSpec::new(TIME, units))
    }

    pub(crate) fn node_with(mut self, at: Point, item: ItemId, spec: NodeSpec) -> Self {
        self.nodes.push((at, item, spec));
        self
    }

    pub(crate) fn store(mut self, at: Point, faction: Option<Faction>, stock: StockSpec) -> Self {
        self.stores.push((at, faction, stock));
        self
    }

    /// Also gives the first `A` agents and the first `N` nodes.
    pub(crate) fn build<const A: usize, const N: usize>(
        self,
    ) -> (Fixture, [AgentId; A], [NodeId; N]) {
        let (f, (agents, nodes)) = Fixture::with_setup(self.setup, |build| {
            build.rules(self.rules).unwrap();
            for item in [self.berry.into(), Food::new().satiation(25).into(), Item::new()] {
                build.item(item).unwrap();
            }
            for item in [BERRY, WOOD] {
                build.job(Job::gathering([item])).unwrap();
            }
            let agents: Vec<_> = self.roles.iter().map(|role| role.place(build)).collect();
            let place = |&(at, item, spec)| build.node(at, item, spec).unwrap();
            let nodes: Vec<_> = self.nodes.iter().map(place).collect();
            for &(at, faction, stock) in &self.stores {
                build.store(at, faction, &[stock]).unwrap();
            }
            (agents, nodes)
        });
        (f, std::array::from_fn(|n| agents[n]), std::array::from_fn(|n| nodes[n]))
    }

    fn last(&mut self) -> &mut Role {
        self.roles.last_mut().unwrap()
    }
}

impl Role {
    fn place(&self, build: &mut Builder<'_, Heap>) -> AgentId {
        let spec = AgentSpec::new(build.kind(self.kind).unwrap()).pockets(&self.pockets);
        let spec = self.meters.iter().fold(spec, |spec, &(meter, level)| spec.meter(meter, level));
        build.agent(self.at, self.job.map_or(spec, |job| spec.job(job))).unwrap()
    }
}

/// What these tests ask of a world again and again.
pub(crate) trait Probe {
    fn energy(&self, agent: AgentId) -> Num;
    /// The ticks at which it ate.
    fn meals(&self, agent: AgentId) -> Vec<u64>;
    /// What it ate, and from where.
    fn menu(&self, agent: AgentId) -> Vec<(ItemId, Option<Thing>)>;
    fn store_ids(&self) -> Vec<StoreId>;
    /// Lowers a meter to `level`.
    fn drain(&mut self, agent: AgentId, meter: Meter, level: i16);
    fn set_stat(&mut self, agent: AgentId, stat: Stat, value: impl Into<Value>);
    fn set_amount(&mut self, node: NodeId, units: u32);
    /// Fails if that takes more than 2000 ticks.
    fn run_until(&mut self, is_done: impl Fn(&Fixture) -> bool);
}

impl Probe for Fixture {
    fn energy(&self, agent: AgentId) -> Num {
        self.meter(agent, Meter::Energy)
    }

    fn meals(&self, eater: AgentId) -> Vec<u64> {
        self.ticks_of(|kind| matches!(kind, EventKind::Ate { agent, .. } if agent == eater))
    }

    fn menu(&self, eater: AgentId) -> Vec<(ItemId, Option<Thing>)> {
        let dish = |event: &Event| match event.kind {
            EventKind::Ate { agent, item, from, .. } if agent == eater => Some((item, from)),
            _ => None,
        };
        self.events.iter().filter_map(dish).collect()
    }

    fn store_ids(&self) -> Vec<StoreId> {
        self.world.view().stores().map(|store| store.id()).collect()
    }

    fn drain(&mut self, agent: AgentId, meter: Meter, level: i16) {
        let amount = self.meter(agent, meter) - Num::whole(level);
        self.command(Command::Spend { agent, meter, amount, quiet: false });
    }

    fn set_stat(&mut self, agent: AgentId, stat: Stat, value: impl Into<Value>) {
        self.command(Command::SetStat { agent, stat, value: value.into() });
    }

    fn set_amount(&mut self, node: NodeId, units: u32) {
        self.command(Command::SetNode { node, key: NodeKey::Amount, value: units.into() });
    }

    #[track_caller]
    fn run_until(&mut self, is_done: impl Fn(&Fixture) -> bool) {
        for _ in 0..2000 {
            if is_done(self) {
                return;
            }
            self.run(1);
        }
        panic!("it never came to that");
    }
}
