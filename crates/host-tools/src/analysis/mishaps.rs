//! What goes wrong for lack of foresight: deaths beside food, and errands that are given up over and over.

use std::collections::{HashMap, HashSet};

use thorp_core::{
    Agent, AgentId, Death, Event, EventKind, Interrupt, ItemId, Meter, Num, Point, View, WorldKey,
};

use crate::living::{gains_by_resting, is_autonomous, size};

/// An errand is given up over and over once an agent has turned round so often, no nearer than before.
const MOST_TURNS: u32 = 3;

/// What an agent has tried since it last got anything done.
#[derive(Clone, Debug, Default)]
struct Attempts {
    /// Where its ticket first led.
    goal: Option<Point>,
    /// For each goal: the nearest that it has come, and how often it has turned round no nearer.
    turns: HashMap<Point, (Num, u32)>,
}

/// Watches the events of a run.
#[derive(Clone, Debug, Default)]
pub struct Mishaps {
    /// The autonomous agents who starved, were poisoned or were exhausted while they had a way to food, to where
    /// it grew, or to rest.
    pub deaths_beside_food: u32,
    /// The agents who have given up an errand over and over.
    pub turning_round: HashSet<AgentId>,
    attempts: HashMap<AgentId, Attempts>,
}

fn has_food_for(agent: &Agent<'_>, meter: Meter) -> bool {
    let world = agent.world();
    let suits =
        |item: ItemId| world.items()[item.index()].food().is_some_and(|it| it.is_sought_for(meter));
    let has_way = |site| {
        world.terrain().is_none_or(|terrain| {
            terrain.entrance(site).is_some_and(|it| terrain.can_reach(agent.position(), it))
        })
    };
    let mut nodes = world.nodes().filter(|node| has_way(node.position()));
    let mut stores = world.stores().filter(|store| {
        store.faction().is_none_or(|it| it == agent.faction()) && has_way(store.position())
    });
    nodes.any(|node| (node.amount() > 0 || node.next_unit_in().is_some()) && suits(node.item()))
        || stores.any(|store| store.stocks().any(|(item, stock)| stock.amount > 0 && suits(item)))
}

impl Mishaps {
    /// Takes note of the tick that has just run.
    pub fn observe(&mut self, world: &View<'_>, events: &[Event]) {
        for event in events {
            match event.kind {
                EventKind::Died { agent, cause, .. } => self.note_death(world, agent, cause),
                EventKind::JobAssigned { agent, .. } => {
                    self.attempts.entry(agent).or_default().goal =
                        world.agent(agent).and_then(|it| it.destination());
                }
                EventKind::JobProgress { agent, .. }
                | EventKind::JobDelivered { agent, .. }
                | EventKind::JobCompleted { agent, .. } => _ = self.attempts.remove(&agent),
                EventKind::JobInterrupted { agent, cause: Interrupt::Need, .. } => {
                    world.agent(agent).into_iter().for_each(|it| self.note_turn(&it));
                }
                _ => {}
            }
        }
    }

    fn note_death(&mut self, world: &View<'_>, agent: AgentId, cause: Death) {
        let meter = match cause {
            Death::Starvation | Death::Poison => Meter::Satiation,
            Death::Exhaustion => Meter::Energy,
            _ => return,
        };
        let was_needless = |agent: Agent<'_>| {
            let kind = &world.kinds()[agent.kind().index()];
            let could_rest = meter == Meter::Energy && gains_by_resting(kind);
            is_autonomous(kind) && (could_rest || has_food_for(&agent, meter))
        };
        self.deaths_beside_food += u32::from(world.agent(agent).is_some_and(was_needless));
    }

    /// One who is at its work, or nearer than ever, is getting somewhere.
    fn note_turn(&mut self, agent: &Agent<'_>) {
        let Some(Attempts { goal: Some(goal), turns }) = self.attempts.get_mut(&agent.id()) else {
            return;
        };
        let left = agent.position().distance(*goal);
        let (nearest, turns) = turns.entry(*goal).or_insert((Num::MAX, 0));
        let is_there = left.to_f64() <= size(agent.world().rules().get(WorldKey::WorkRange)) + 1.0;
        *turns += u32::from(!is_there && left + Num::ONE > *nearest);
        *nearest = left.min(*nearest);
        if *turns >= MOST_TURNS {
            self.turning_round.insert(agent.id());
        }
    }
}
