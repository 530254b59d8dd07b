//! The jobs stage: request, assign, gather, deliver.

mod assign;
mod deliver;
mod gather;
mod request;
mod ticket;

pub use assign::TurnedDown;
pub use ticket::Interrupt;

#[cfg(feature = "extensions")]
pub(crate) use deliver::ROOM_FOR_ALL;

use crate::{Phase, errand::Errand, needs::WorkSearches, queue::AgentQueue, state::Sim, wake::Due};

impl Sim<'_> {
    #[inline(never)]
    pub(crate) fn jobs_stage(&mut self, searches: WorkSearches) {
        self.answer_requests(searches);

        // All gathering comes before any deposit.
        let mut at_stores = AgentQueue::new(core::mem::take(&mut self.queue));
        self.gather_steadily();
        self.each_marked(Due::SITE, |sim, agent| {
            if sim.errand[agent].is_ticket() && sim.work_at_site(agent) {
                at_stores.add(agent);
            }
        });
        while let Some(agent) = at_stores.pop_as_added() {
            if let Errand::Deliver { store, item, .. } = self.errand[agent] {
                self.deposit(agent, store as usize, item);
            }
        }
        self.queue = at_stores.into_cells();
    }

    /// Says whether the agent then stands at a store with its load.
    #[inline(always)]
    fn work_at_site(&mut self, agent: usize) -> bool {
        let is_steady = self.is_steady(agent);
        self.clear_due(agent, Due::SITE);
        if is_steady {
            self.take_steady_unit(agent);
        } else if !matches!(self.errand[agent], Errand::Deliver { .. }) {
            self.labour(agent);
        }
        matches!(self.errand[agent], Errand::Deliver { .. }) && self.has_arrived(agent)
    }

    /// A worker stands in range, unless it pauses on its way.
    fn stays_at_work(&self, agent: usize) -> bool {
        let status = self.status[agent];
        status.phase.is_at_work() && !status.is_pausing()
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
            && (self.stays_at_work(agent) || self.has_arrived(agent))
            && let Ok(seams) = self.seams(errand.extension)
        {
            (seams.work)(self, agent);
            self.stay_awake(agent);
        }
    }
}
