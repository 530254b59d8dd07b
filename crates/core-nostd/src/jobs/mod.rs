//! The jobs stage: request, assign, gather, deliver.

mod assign;
mod deliver;
mod gather;
mod request;
mod ticket;

pub use assign::TurnedDown;
pub use ticket::Interrupt;

use crate::{Phase, errand::Errand, needs::WorkSearches, queue::AgentQueue, state::Sim, wake::Due};

impl Sim<'_> {
    pub(crate) fn jobs_stage(&mut self, searches: WorkSearches) {
        self.answer_requests(searches);

        // All gathering comes before any deposit.
        let mut at_stores = AgentQueue::new(core::mem::take(&mut self.queue));
        self.gather_steadily();
        self.each_marked(Due::SITE, |sim, agent| {
            if sim.errand[agent].is_ticket() {
                sim.clear_due(agent, Due::SITE);
                if !sim.take_steady_unit(agent) {
                    sim.labour(agent);
                }
                if matches!(sim.errand[agent], Errand::Deliver { .. }) && sim.has_arrived(agent) {
                    at_stores.add(agent);
                }
            }
        });
        while let Some(agent) = at_stores.pop(&|_| 0) {
            if let Errand::Deliver { store, item, .. } = self.errand[agent] {
                self.deposit(agent, store as usize, item);
            }
        }
        self.queue = at_stores.into_cells();
    }

    /// Works, if the agent is where its ticket leads.
    #[inline(never)]
    fn labour(&mut self, agent: usize) {
        if let Errand::Gather { node, .. } = self.errand[agent]
            && (self.status[agent].phase == Phase::Gathering || self.has_arrived(agent))
        {
            self.gather(agent, node as usize);
            self.stay_awake(agent);
            self.settle(agent);
        } else if let Errand::Extension(errand) = self.errand[agent]
            && self.has_arrived(agent)
            && let Ok(seams) = self.seams(errand.extension)
        {
            (seams.work)(self, agent);
            self.stay_awake(agent);
        }
    }
}
