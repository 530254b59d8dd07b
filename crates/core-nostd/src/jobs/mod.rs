//! The jobs stage: request, assign, gather, deliver.

mod assign;
mod deliver;
mod gather;
mod request;
mod ticket;

pub use assign::TurnedDown;
pub use ticket::Interrupt;

use crate::{
    Phase,
    errand::Errand,
    needs::WorkSearches,
    state::{Due, Sim},
};

impl Sim<'_> {
    pub(crate) fn jobs_stage(&mut self, searches: WorkSearches) {
        self.answer_requests(searches);

        // Those at a store keep their mark, so that all gathering comes before any deposit.
        let mut has_deposits = false;
        self.each_due(Due::LABOUR, |sim, agent| {
            if let Errand::Gather { node, .. } = sim.errand[agent]
                && (sim.status[agent].phase == Phase::Gathering || sim.has_arrived(agent))
            {
                sim.gather(agent, node as usize);
            }
            if matches!(sim.errand[agent], Errand::Deliver { .. }) && sim.has_arrived(agent) {
                sim.mark(agent, Due::LABOUR);
                has_deposits = true;
            }
        });
        if has_deposits {
            self.each_marked(Due::LABOUR, |sim, agent| {
                // A mark alone proves nothing: one who has just left a node still has its own.
                if let Errand::Deliver { store, item, .. } = sim.errand[agent]
                    && sim.has_arrived(agent)
                {
                    sim.deposit(agent, store as usize, item);
                }
            });
        }
    }
}
