//! Random crowds of workers with no needs, and players who meddle with them.

use proptest::{collection::vec, prelude::*, sample::select};
use thorp_core::*;
use thorp_tests::fixture::Fixture;

use crate::village::*;

#[derive(Clone, Debug)]
pub(crate) struct Crowd {
    pub(crate) assignment: Assignment,
    /// The place, job, faction and priority of each.
    pub(crate) agents: Vec<(Point, JobId, u8, i16)>,
    /// The place, item, amount, slots and priority of each.
    pub(crate) nodes: Vec<(Point, ItemId, u32, u16, i16)>,
    /// The place, faction, and room for wood and for stone of each.
    pub(crate) stores: Vec<(Point, Option<u8>, [u32; 2])>,
    /// What the admin tries before each tick.
    pub(crate) script: Vec<Option<Command>>,
}

/// On a coarse grid, so that distances tie.
fn place() -> impl Strategy<Value = Point> {
    (0..5i16, 0..5i16).prop_map(|(x, y)| Point::new(3 * x, 4 * y))
}

fn job() -> impl Strategy<Value = JobId> {
    select(&[CUTTER, MINER, HAULER, HAULER][..])
}

fn meddling() -> impl Strategy<Value = Command> {
    (0..12, 0..10u32, job(), -2..3i16).prop_map(|(sort, slot, job, priority)| {
        let (agent, store) = (AgentId::new(slot, 0), StoreId::new(slot % 3, 0));
        let site = if slot < 6 { NodeId::new(slot, 0).into() } else { store.into() };
        match sort {
            0 | 1 => Command::Claim { site },
            2..5 => Command::Release { site },
            5 => Command::SetJob { agent, job: Some(job) },
            6 => Command::Drop { agent },
            7 => Command::Withdraw { store, item: WOOD, amount: 4 },
            8 => Command::SetAvailable { agent, available: priority > -2 },
            _ => Command::SetPriority { agent, priority },
        }
    })
}

/// Up to 10 agents, 4 stores and `most_nodes` nodes, for 60 ticks.
pub(crate) fn crowd(most_nodes: usize) -> impl Strategy<Value = Crowd> {
    let node = (place(), select(&[WOOD, STONE][..]), 0..40u32, 1..3u16, 0..2i16);
    let store = (place(), proptest::option::weighted(0.4, 0..2u8), [0..50u32, 0..50u32]);
    (
        select(Assignment::ALL),
        vec((place(), job(), 0..2u8, -2..3i16), 1..=10),
        vec(node, 1..=most_nodes),
        vec(store, 1..=4),
        vec(proptest::option::weighted(0.25, meddling()), 60),
    )
        .prop_map(|(assignment, agents, nodes, stores, script)| Crowd {
            assignment,
            agents,
            nodes,
            stores,
            script,
        })
}

impl Crowd {
    /// Its world, in which a search in vain is repeated in every tick.
    pub(crate) fn world(&self) -> Fixture {
        let (world, ()) = village(|plan| {
            plan.rules(|rules| rules.assignment(self.assignment).retry_interval(Ticks(1)));
            for &(at, job, faction, priority) in &self.agents {
                let spec = AgentSpec::new(WORKER).job(job).faction(Faction(faction));
                plan.build.agent(at, spec.priority(priority)).unwrap();
            }
            for &(at, item, amount, slots, priority) in &self.nodes {
                let spec = units(amount).gather(Rate::ratio(3, 2)).workers(slots);
                plan.build.node(at, item, spec.priority(priority)).unwrap();
            }
            for &(at, faction, [wood, stone]) in &self.stores {
                let stocks = [StockSpec::new(WOOD, wood), StockSpec::new(STONE, stone)];
                plan.build.store(at, faction.map(Faction), &stocks).unwrap();
            }
        });
        world
    }

    /// Plays the script. `watch` sees the world before and after each step, and the step's events.
    pub(crate) fn play(&self, mut watch: impl FnMut(View<'_>, View<'_>, &[Event])) -> Fixture {
        let mut world = self.world();
        let mut before = world.world.clone();
        for command in &self.script {
            if let Some(command) = *command {
                // It may name something that this crowd lacks.
                let _ = world.try_as(Issuer::Admin, command);
            }
            before.copy_from(&world.world).unwrap();
            let seen = world.events.len();
            world.run(1);
            watch(before.view(), world.world.view(), &world.events[seen..]);
        }
        world
    }
}
