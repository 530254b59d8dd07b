//! What a report needs from the course of a run: the use of time, reasons for idling, and trends.

use std::collections::HashMap;

use thorp_core::{Activity, Reason, View, random};

use super::census::Census;

/// In a larger world, so many agents are drawn in each tick to stand for all.
const MOST_WATCHED: u32 = 64;

/// Asking for a reason visits every node, or every shelf. A tick may spend so many visits on it.
const NODE_VISITS_PER_TICK: u64 = 512;

/// When there are this many points of trend, every second one is let go.
const MOST_POINTS: usize = 64;

/// Watches a run. Watching changes nothing in it.
pub struct Tally {
    pub(super) ticks: u64,
    /// Agent-ticks, by [`Activity`].
    pub(super) time: [u64; Activity::ALL.len()],
    pub(super) reasons: HashMap<Reason, u64>,
    pub(super) is_sampled: bool,
    /// Evenly spaced, from the start.
    pub(super) trend: Vec<Census>,
    trend_spacing: u64,
    /// A reason is asked of one idle agent in so many.
    reason_spacing: u64,
}

impl Tally {
    /// Starts watching a world at the tick that it stands at.
    pub fn new(world: &View<'_>) -> Self {
        let mut tally = Self {
            ticks: 0,
            time: Default::default(),
            reasons: HashMap::new(),
            is_sampled: false,
            trend: Vec::new(),
            trend_spacing: 1,
            reason_spacing: 1,
        };
        tally.add_trend_point(world);
        tally
    }

    /// Takes note of the tick that has just run.
    pub fn observe(&mut self, world: &View<'_>) {
        self.ticks += 1;
        let slots = world.agent_slots();
        self.is_sampled |= slots > MOST_WATCHED;
        for draw in 0..slots.min(MOST_WATCHED) {
            // Dice, since a fixed stride could fall in step with the agents' own rhythms.
            let dice = || random(0, draw.into(), self.ticks);
            let slot = if slots > MOST_WATCHED { (dice() % u64::from(slots)) as u32 } else { draw };
            let Some((agent, activity)) =
                world.agent_in(slot).and_then(|agent| Some((agent, agent.activity()?)))
            else {
                continue;
            };
            self.time[activity as usize] += 1;
            if activity == Activity::Idling && (dice() >> 32).is_multiple_of(self.reason_spacing) {
                *self.reasons.entry(agent.reason()).or_default() += self.reason_spacing;
            }
        }
        if self.ticks.is_multiple_of(self.trend_spacing) {
            self.add_trend_point(world);
        }
    }

    fn add_trend_point(&mut self, world: &View<'_>) {
        if self.trend.len() == MOST_POINTS {
            self.trend = std::mem::take(&mut self.trend).into_iter().step_by(2).collect();
            self.trend_spacing *= 2;
        }
        self.trend.push(Census::take(world));
        let watched = u64::from(world.agent_slots().min(MOST_WATCHED));
        let shelves = world.economy().map_or(0, |_| world.stores().count() * world.items().len());
        self.reason_spacing =
            1 + (world.nodes().count() + shelves) as u64 * watched / NODE_VISITS_PER_TICK;
    }
}
