//! How long an agent may stall once the commands have stopped.
//!
//! | Stall | Ticks |
//! |---|---|
//! | Idle beside work, store room, or food for its need | A search: `retry_interval` |
//! | Starving with food in range | A search and `harvest_cooldown` |
//! | At its meal | `harvest_cooldown` |
//! | At its node, workshop or site | Until its effort adds up to the least progress that shows |
//! | Any other | 1 |
//!
//! Under `searches_per_tick` a search may take `(2 * agents + first searches earned meanwhile) / cap` ticks
//! more. What only looks like a stall passes, such as tiring on the way to a far node, eating on and on of
//! a food that barely helps, or a cap that first searches use up.

use std::collections::BTreeMap;

use thorp_core::{AgentId, Event, EventKind, Interrupt, Value, View, WorldKey, economy};

use super::{
    Stall, Tally,
    churn::Churn,
    circles::Circles,
    outlook::{ONE_UNIT, ticks},
    stalls::Turn,
    step::Step,
    trips::Trips,
};
use crate::economy::own_events;

/// Watches a world under the standard policy that gets no commands, to see that work flows.
#[derive(Debug, Default)]
pub struct LivenessCheck {
    waits: BTreeMap<(AgentId, Stall), Wait>,
    churn: Churn,
    trips: Trips,
    circles: Circles,
}

/// How work has failed to flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The agent has been in a stall for longer than the rules allow.
    Stuck(AgentId, Stall),
    /// The agent dropped a ticket, for a cause that nothing in the step bears out.
    Dropped(AgentId, Interrupt),
    /// The agent has come back to where it was on the same errand.
    Circling(AgentId),
    /// The agent has taken a haul that leaves the stores as they were to be before.
    HaulingInCircles(AgentId),
}

impl Fault {
    /// Who it is about.
    pub fn agent(self) -> AgentId {
        let (Self::Stuck(agent, _)
        | Self::Dropped(agent, _)
        | Self::Circling(agent)
        | Self::HaulingInCircles(agent)) = self;
        agent
    }
}

/// An unbroken run of steps in one stall.
#[derive(Clone, Copy, Debug, Default)]
struct Wait {
    steps: u64,
    /// The most agents that lived in that time. One who dies may have had its turn by then.
    agents: u64,
    /// The first searches that anyone has earned in that time, which may go before its own.
    first_searches: u64,
    /// The work that it has done at its node.
    effort: i64,
}

impl LivenessCheck {
    /// Takes the world before and after a step, and the step's events, and counts what it sees.
    #[must_use]
    pub fn after_step<'a>(
        &mut self,
        before: View<'a>,
        after: View<'a>,
        events: &'a [Event],
        tally: &mut Tally,
    ) -> Vec<Fault> {
        let step = Step { before, after, events };
        let turns: Vec<_> = step.agents().map(|(old, new)| Turn { step, old, new }).collect();
        let first_searches = first_searches(&turns, events);
        let cap = cap(after);

        let mut faults = [self.churn.watch(step), self.circles.watch(step)].concat();
        let earlier = std::mem::take(&mut self.waits);
        for turn in &turns {
            let agent = &turn.new.agent;
            faults.extend(self.trips.watch(turn));
            for stall in Stall::ALL.into_iter().filter(|&stall| turn.is_spent(stall)) {
                let mut wait = earlier.get(&(agent.id(), stall)).copied().unwrap_or_default();
                wait.steps += 1;
                wait.agents = wait.agents.max(turns.len() as u64);
                wait.first_searches += first_searches;
                if matches!(stall, Stall::AtItsNode | Stall::AtItsWorkplace) {
                    wait.effort += turn.old.effort().min(turn.new.effort());
                }
                if wait.is_too_long(stall, after) {
                    faults.push(Fault::Stuck(agent.id(), stall));
                }
                self.waits.insert((agent.id(), stall), wait);
                tally.stalls.insert(stall);
                let is_queued = wait.steps > ticks(after, WorldKey::RetryInterval) + 1;
                tally.waits_under_a_cap +=
                    u64::from(stall == Stall::IdleBesideWork && cap.is_some() && is_queued);
            }
        }
        for event in events {
            match event.kind {
                EventKind::JobCompleted { .. } => tally.tickets_completed += 1,
                EventKind::Ate { .. } => tally.meals += 1,
                EventKind::JobInterrupted { .. } => tally.tickets_dropped += 1,
                _ => {}
            }
        }
        for event in own_events(events) {
            match event {
                economy::Event::BatchMade { .. } => tally.batches_and_hauls[0] += 1,
                economy::Event::PickedUp { .. } => tally.batches_and_hauls[1] += 1,

                _ => {}
            }
        }
        faults
    }
}

impl Wait {
    fn is_too_long(self, stall: Stall, view: View<'_>) -> bool {
        // Each agent may have a search for food and one for work ahead of it. Later repeats
        // queue behind it, so only new first searches can still get in front.
        let queue =
            cap(view).map_or(0, |cap| (2 * self.agents + self.first_searches).div_ceil(cap));
        let search = ticks(view, WorldKey::RetryInterval) + queue;
        let cooldown = ticks(view, WorldKey::HarvestCooldown);
        let patience = match stall {
            Stall::IdleBesideWork | Stall::WaitingBesideRoom | Stall::NeedyBesideFood => search,
            Stall::StarvingBesideFood => search + cooldown,
            Stall::AtItsFood => cooldown,
            // Work may be as slow as it likes, or stand still, but it must add up.
            Stall::AtItsNode => return self.effort > ONE_UNIT + ONE_UNIT / 64,
            // Progress shows in 65,536ths of the longest work.
            Stall::AtItsWorkplace => {
                return self.effort / ONE_UNIT > longest_work(view) / 65_536 + 1;
            }
            Stall::CarryingItsFood
            | Stall::AtItsStore
            | Stall::OnItsWay
            | Stall::NotRecovering
            | Stall::IgnoringAMeter => 1,
        };
        self.steps > patience
    }
}

/// In ticks.
fn longest_work(view: View<'_>) -> i64 {
    let Some(economy) = view.economy() else { return 0 };
    let times = economy
        .recipes()
        .iter()
        .map(|it| it.time())
        .chain(economy.plans().iter().map(|it| it.time()));
    times.max().map_or(0, |time| time.0.into())
}

fn cap(view: View<'_>) -> Option<u64> {
    match view.rules().get(WorldKey::SearchesPerTick) {
        Value::Count(cap) => Some(cap.into()),
        _ => None,
    }
}

/// At least as many as the first searches that a step earns: a ticket, a meal or a need ended,
/// or a need began.
fn first_searches(turns: &[Turn<'_>], events: &[Event]) -> u64 {
    let by_event = events.iter().filter(|event| {
        matches!(
            event.kind,
            EventKind::JobCompleted { .. }
                | EventKind::JobInterrupted { .. }
                | EventKind::Ate { .. }
                | EventKind::StarvingBegan { .. }
        )
    });
    let unannounced = turns.iter().filter(|turn| {
        let loses_meal = turn.old.holds_meal() && !turn.keeps_its_errand();
        (loses_meal && !turn.step.feeds(turn.new.agent.id())) || !turn.keeps_its_needs()
    });
    (by_event.count() + unannounced.count()) as u64
}
