//! Whether food ran out.

use thorp_core::{AgentId, ItemId, Meter, View};

use super::{MOSTLY, share};
use crate::living::{food_needed, minute};

/// What a unit of an item gives for a meter, if agents seek it for that.
pub(super) fn nourishment(world: &View<'_>, item: ItemId, meter: Meter) -> Option<f64> {
    let food = world.items()[item.index()].food().filter(|food| food.is_sought_for(meter));
    food.map(|food| food.effect(meter).to_f64())
}

/// The need for one meter.
#[derive(Clone, Debug)]
pub(super) struct Hunger {
    pub(super) meter: Meter,
    /// What the living used in a minute, when there were most of them.
    pub(super) demand: f64,
    /// The samples in which some were hungry and food for less than a minute was left, and all since
    /// the first of those.
    short: u64,
    since_first: u64,
    /// The samples in which someone was starving, and all samples.
    starving: u64,
    samples: u64,
    pub(super) has_anyone_died: bool,
    /// The one who died of it, or else the last who was seen starving.
    pub(super) victim: Option<AgentId>,
}

impl Hunger {
    pub(super) fn new(meter: Meter) -> Self {
        Self {
            meter,
            demand: 0.0,
            short: 0,
            since_first: 0,
            starving: 0,
            samples: 0,
            has_anyone_died: false,
            victim: None,
        }
    }

    pub(super) fn sample(&mut self, world: &View<'_>) {
        let minute = minute(world.tick_rate());
        let needs =
            Vec::from_iter(world.kinds().iter().map(|kind| food_needed(kind, self.meter) * minute));
        if needs.iter().all(|&need| need == 0.0) {
            return;
        }
        let (mut demand, mut is_anyone_hungry, mut is_anyone_starving) = (0.0, false, false);
        for agent in world.agents().filter(|agent| agent.is_alive() && agent.is_active()) {
            demand += needs[agent.kind().index()];
            is_anyone_hungry |=
                if self.meter == Meter::Energy { agent.is_recovering() } else { agent.is_hungry() };
            if self.meter == Meter::Satiation && agent.is_starving() {
                (is_anyone_starving, self.victim) = (true, Some(agent.id()));
            }
        }
        let at_nodes = world.nodes().map(|node| (node.item(), node.free()));
        let in_stores =
            world.stores().flat_map(|it| it.stocks()).map(|(item, it)| (item, it.amount - it.held));
        let worth = |(item, units): (_, u32)| {
            Some(nourishment(world, item, self.meter)? * f64::from(units))
        };
        let is_short =
            is_anyone_hungry && at_nodes.chain(in_stores).filter_map(worth).sum::<f64>() < demand;
        self.demand = self.demand.max(demand);
        self.samples += 1;
        self.starving += u64::from(is_anyone_starving);
        self.short += u64::from(is_short);
        self.since_first += u64::from(self.short > 0);
    }

    pub(super) fn have_agents_starved(&self) -> bool {
        self.has_anyone_died || share(self.starving, self.samples) >= MOSTLY
    }

    /// Whether food has run out, and has mostly stayed so.
    pub(super) fn has_food_run_out(&self) -> bool {
        share(self.short, self.since_first) >= MOSTLY
    }
}
