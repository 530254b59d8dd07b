//! A village with round numbers: a worker walks 1 a tick, gathers 1 a tick and carries 10.
#![allow(dead_code, reason = "several test programs share it, and each uses a part")]

use thorp_core::*;
use thorp_tests::fixture::{Fixture, TIME, setup};

pub(crate) const WOOD: ItemId = ItemId::from_index(0).unwrap();
pub(crate) const STONE: ItemId = ItemId::from_index(1).unwrap();
/// Gives 50 energy and 50 satiation.
pub(crate) const BERRY: ItemId = ItemId::from_index(2).unwrap();
/// Equipment that gives [`HASTE`].
pub(crate) const BOOTS: ItemId = ItemId::from_index(3).unwrap();
/// Doubles speed.
pub(crate) const HASTE: BuffId = BuffId::from_index(0).unwrap();

pub(crate) const CUTTER: JobId = JobId::from_index(0).unwrap();
pub(crate) const MINER: JobId = JobId::from_index(1).unwrap();
pub(crate) const PICKER: JobId = JobId::from_index(2).unwrap();
/// Gathers wood and stone.
pub(crate) const HAULER: JobId = JobId::from_index(3).unwrap();

/// It has no meters.
pub(crate) const WORKER: KindId = KindId::from_index(0).unwrap();
/// A worker with meters of 100, of which only stamina changes by itself: by 1 a tick of gathering.
pub(crate) const MORTAL: KindId = KindId::from_index(1).unwrap();
/// A worker that cannot move.
pub(crate) const ROOTED: KindId = KindId::from_index(2).unwrap();
/// A worker that is not autonomous.
pub(crate) const PUPPET: KindId = KindId::from_index(3).unwrap();
/// It only moves.
pub(crate) const IDLER: KindId = KindId::from_index(4).unwrap();

pub(crate) const ONE_A_TICK: Rate = Rate::ratio(1, 1);

/// The builder of a village. Its things stand on one line, so that distances are plain to see.
pub(crate) struct Plan<'a, 'w> {
    pub(crate) build: &'a mut Builder<'w, Heap>,
}

pub(crate) fn at(x: i16) -> Point {
    Point::new(x, 0)
}

pub(crate) fn units(amount: u32) -> NodeSpec {
    NodeSpec::new(TIME, amount).gather(ONE_A_TICK)
}

pub(crate) fn cutter() -> AgentSpec<'static> {
    AgentSpec::new(WORKER).job(CUTTER)
}

impl Plan<'_, '_> {
    pub(crate) fn rules(&mut self, change: impl FnOnce(Rules) -> Rules) {
        self.build.rules(change(Rules::new(TIME))).unwrap();
    }

    pub(crate) fn agent(&mut self, x: i16, spec: AgentSpec<'_>) -> AgentId {
        self.build.agent(at(x), spec).unwrap()
    }

    pub(crate) fn cutter(&mut self, x: i16) -> AgentId {
        self.agent(x, cutter())
    }

    pub(crate) fn node(&mut self, x: i16, item: ItemId, spec: NodeSpec) -> NodeId {
        self.build.node(at(x), item, spec).unwrap()
    }

    pub(crate) fn tree(&mut self, x: i16, amount: u32) -> NodeId {
        self.node(x, WOOD, units(amount))
    }

    pub(crate) fn store(&mut self, x: i16, faction: Option<Faction>, stock: StockSpec) -> StoreId {
        self.build.store(at(x), faction, &[stock]).unwrap()
    }

    /// A store for wood, open to all.
    pub(crate) fn barn(&mut self, x: i16, capacity: u32) -> StoreId {
        self.store(x, None, StockSpec::new(WOOD, capacity))
    }
}

pub(crate) fn village<T>(fill: impl FnOnce(&mut Plan<'_, '_>) -> T) -> (Fixture, T) {
    village_with(setup(), fill)
}

pub(crate) fn village_with<P: Policy, T>(
    setup: Setup,
    fill: impl FnOnce(&mut Plan<'_, '_>) -> T,
) -> (Fixture<P>, T) {
    Fixture::with_setup(setup, |build| fill(&mut Plan::new(build)))
}

impl<'a, 'w> Plan<'a, 'w> {
    /// Adds the village's buff, items, jobs and kinds.
    pub(crate) fn new(build: &'a mut Builder<'w, Heap>) -> Self {
        build.buff(Buff::new().percent(Stat::Speed, 100)).unwrap();
        let berry = Food::new().energy(50).satiation(50).into();
        for item in [Item::new(), Item::new(), berry, Item::new().equipped_for(HASTE)] {
            build.item(item).unwrap();
        }
        for items in [&[WOOD][..], &[STONE], &[BERRY], &[WOOD, STONE]] {
            build.job(Job::gathering(items.iter().copied())).unwrap();
        }
        let (rooted, idler) = (Kind::new(TIME).carry(10), Kind::new(TIME).walk(ONE_A_TICK));
        let worker = rooted.walk(ONE_A_TICK);
        let mortal = worker
            .idle_cost(Rate::ZERO)
            .walking_cost(Rate::ZERO)
            .passive_health(Rate::ZERO)
            .passive_stamina(Rate::ZERO)
            .gathering_stamina(ONE_A_TICK)
            .satiation_rate(Rate::ZERO);
        for kind in [worker, mortal, rooted, worker.autonomous(false), idler] {
            build.kind(kind).unwrap();
        }
        Self { build }
    }
}

/// One agent, one node and one store.
#[derive(Clone, Copy)]
pub(crate) struct Trio {
    pub(crate) agent: AgentId,
    pub(crate) node: NodeId,
    pub(crate) store: StoreId,
}

/// A mortal cutter at 0, a tree of 100 at 10, and a barn for 100 at 30. The cutter walks in ticks
/// 1 to 7, gathers in 8 to 17, walks in 17 to 34, and deposits in 35.
pub(crate) fn trio<P: Policy>() -> (Fixture<P>, Trio) {
    village_with(setup(), |plan| Trio {
        agent: plan.agent(0, AgentSpec::new(MORTAL).job(CUTTER)),
        node: plan.tree(10, 100),
        store: plan.barn(30, 100),
    })
}

pub(crate) fn ticket<P: Policy>(world: &Fixture<P>, agent: AgentId) -> Ticket {
    world.agent(agent).ticket().expect("a ticket")
}

/// The tick and the agent of each ticket issued.
pub(crate) fn assignments<P: Policy>(world: &Fixture<P>) -> Vec<(u64, AgentId)> {
    let assignment = |event: &Event| match event.kind {
        EventKind::JobAssigned { agent, .. } => Some((event.tick.0, agent)),
        _ => None,
    };
    world.events.iter().filter_map(assignment).collect()
}

/// The tick, the agent, the load and the cause of each interrupt.
pub(crate) fn interrupts<P: Policy>(world: &Fixture<P>) -> Vec<(u64, AgentId, u32, Interrupt)> {
    let interrupt = |event: &Event| match event.kind {
        EventKind::JobInterrupted { agent, amount, cause, .. } => {
            Some((event.tick.0, agent, amount, cause))
        }
        _ => None,
    };
    world.events.iter().filter_map(interrupt).collect()
}

/// The tick, the store and the units of each deposit.
pub(crate) fn deposits<P: Policy>(world: &Fixture<P>) -> Vec<(u64, StoreId, u32)> {
    let deposit = |event: &Event| match event.kind {
        EventKind::JobDelivered { store, amount, .. } => Some((event.tick.0, store, amount)),
        _ => None,
    };
    world.events.iter().filter_map(deposit).collect()
}

pub(crate) fn losses<P: Policy>(world: &Fixture<P>) -> Vec<(Thing, ItemId, u32)> {
    let loss = |event: &Event| match event.kind {
        EventKind::GoodsLost { thing, item, amount, .. } => Some((thing, item, amount)),
        _ => None,
    };
    world.events.iter().filter_map(loss).collect()
}

pub(crate) fn ledger<P: Policy>(world: &Fixture<P>, item: ItemId) -> Ledger {
    world.world.view().ledger(item).expect("the item")
}

pub(crate) fn spend(agent: AgentId, meter: Meter, amount: i16) -> Command {
    Command::Spend { agent, meter, amount: amount.into(), quiet: false }
}

pub(crate) fn set_stat(agent: AgentId, stat: Stat, value: Num) -> Command {
    Command::SetStat { agent, stat, value: value.into() }
}
