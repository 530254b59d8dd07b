//! Random worlds that can be lived and worked in, and how each conduct fares in them.

mod folk;
mod layout;

use std::collections::HashMap;

use thorp_core::{AgentId, Conduct, EventKind, JobId, Phase, economy, extension::ExtensionEvent};
use thorp_tools::{Scenario, analysis::Mishaps};

pub use layout::Habitat;

/// How a run went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    /// The agents who died.
    pub dead: u32,
    /// The jobs that got nothing done in the second half of the run.
    pub idle_jobs: u32,
    /// The agents who ended with a load that had not changed for the last third of the run.
    pub left_holding: u32,
    /// The agents who gave up an errand over and over.
    pub turning_round: u32,
    /// The units that were put in stores.
    pub delivered: u64,
}

impl Fate {
    /// The four counts of what went wrong.
    pub fn faults(&self) -> [u32; 4] {
        [self.dead, self.idle_jobs, self.left_holding, self.turning_round]
    }

    /// Whether nothing went wrong.
    pub fn is_good(&self) -> bool {
        self.faults() == [0; 4]
    }
}

impl Habitat {
    /// It as a scenario.
    pub fn scenario(&self, conduct: Conduct) -> Scenario {
        let text = self.text(conduct);
        Scenario::parse("habitat", &text).unwrap_or_else(|error| panic!("{error}\n{text}"))
    }

    /// Runs it to its end, and checks its invariants now and then.
    pub fn play(&self, conduct: Conduct) -> Fate {
        let mut run = self.scenario(conduct).start();
        let (mut fate, mut mishaps, mut events) = (Fate::default(), Mishaps::default(), Vec::new());
        let mut job_did: HashMap<Option<JobId>, u64> = HashMap::new();
        let mut load_changed: HashMap<AgentId, u64> = HashMap::new();
        for tick in 1..=self.ticks {
            events.clear();
            run.step(&mut events);
            if tick % 997 == 0 {
                run.world().view().check().unwrap();
            }
            if events.is_empty() {
                continue;
            }
            let world = run.world().view();
            mishaps.observe(&world, &events);
            for event in &events {
                let (agent, is_done) = match event.kind {
                    EventKind::JobDelivered { agent, amount, .. } => {
                        fate.delivered += u64::from(amount);
                        (agent, true)
                    }
                    EventKind::JobCompleted { agent, .. } => (agent, true),
                    EventKind::JobProgress { agent, .. }
                    | EventKind::Extension(ExtensionEvent::Economy(economy::Event::PickedUp {
                        agent,
                        ..
                    })) => (agent, false),
                    _ => continue,
                };
                load_changed.insert(agent, tick);
                if is_done {
                    job_did.insert(world.agent(agent).unwrap().job(), tick);
                }
            }
        }

        let world = run.world().view();
        let is_since =
            |tick: Option<&u64>, thirds: u64| tick.is_some_and(|&it| it * 6 > self.ticks * thirds);
        let mut jobs = Vec::from_iter(world.agents().filter_map(|agent| agent.job()));
        jobs.sort();
        jobs.dedup();
        fate.idle_jobs =
            jobs.into_iter().filter(|&job| !is_since(job_did.get(&Some(job)), 3)).count() as u32;
        for agent in world.agents() {
            let is_stuck = !is_since(load_changed.get(&agent.id()), 4);
            fate.dead += u32::from(!agent.is_alive());
            fate.left_holding +=
                u32::from(agent.load().is_some() && is_stuck && agent.phase() != Phase::Gathering);
        }
        Fate { turning_round: mishaps.turning_round.len() as u32, ..fate }
    }
}
