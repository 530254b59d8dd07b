//! The life of a ticket, from its issue to the tick after its end.

use crate::{
    EventKind, ItemId, JobId, Phase, Rate, TicketId,
    errand::Errand,
    state::{Access, Flags, Search, Sim, State, Work},
    wire::{Blank, named_enum},
};

named_enum! {
    /// Why a ticket ended before it was completed.
    pub enum Interrupt {
        /// Its node or store was claimed.
        Claimed = "claimed",
        /// Its node, its store or its agent was removed.
        Removed = "removed",
        /// A worker of higher priority took its place.
        HandOff = "hand-off",
        /// The agent began recovering, set out for food, or ate its whole load.
        Need = "need",
        /// The agent fell asleep.
        Sleep = "sleep",
        /// The agent was given an order.
        Order = "order",
        /// The agent cannot move, and is out of range.
        Immobilized = "immobilized",
        /// The agent's job changed.
        JobChanged = "job-changed",
        /// The agent was made unavailable.
        Unavailable = "unavailable",
        /// The agent was signed out.
        SignedOut = "signed-out",
        /// The agent died.
        Death = "death",
        /// The node or the store had nothing left to take or to work on.
        Depleted = "depleted",
        /// The agent dropped the load that it was delivering.
        Dropped = "dropped",
        /// The policy chose another goal.
        Goal = "goal",
        /// No way leads to its node or store any more.
        Unreachable = "unreachable",
        /// Its building site was cancelled.
        Cancelled = "cancelled",
        /// Its workshop or building site was paused, or takes fewer workers.
        Paused = "paused",
        /// There was no room for the load, or for what the workshop makes.
        NoRoom = "no-room",
        /// The faction has its target of what the workshop makes.
        TargetMet = "target-met",
        /// A prudent agent could get nothing done any more.
        Unproductive = "unproductive",
    }
}

impl<A: Access> State<A> {
    /// Whether its ticket has ended, and this is the step that shows it.
    #[inline]
    pub(super) fn is_end_showing(&self, agent: usize) -> bool {
        self.status[agent].phase.is_ended()
            && (self.is(agent, Flags::END_UNSHOWN) || self.work[agent].phase_changed == self.now())
    }
}

impl Sim<'_> {
    pub(crate) fn set_phase(&mut self, agent: usize, phase: Phase) {
        self.status[agent].phase = phase;
        self.work[agent].phase_changed = self.now();
    }

    /// A ticket to gather `units` at `node`, or with no node to deliver, fetch or make them.
    pub(crate) fn issue_ticket(
        &mut self,
        agent: usize,
        item: ItemId,
        node: Option<usize>,
        units: u16,
        phase: Phase,
    ) {
        self.header.tickets_issued = self.header.tickets_issued.saturating_add(1);
        let (ticket, now) = (self.header.tickets_issued, self.now());
        self.work[agent] = Work {
            ticket,
            progress: Rate::HALF_STEP.into(),
            issued: now,
            progressed: now,
            item: Some(item),
            ..self.work[agent]
        };
        self.set_phase(agent, phase);
        let (agent, node) = (self.agent_id(agent), node.map(|node| self.node_id(node)));
        self.emit(EventKind::JobAssigned {
            agent,
            ticket: TicketId(ticket),
            item,
            amount: units.into(),
            node,
        });
    }

    pub(crate) fn complete_ticket(&mut self, agent: usize) {
        self.end_ticket(agent, None);
        self.set_errand(agent, Errand::None);
    }

    /// Marks the ticket as interrupted, if there is one. The change of errand that must follow
    /// frees what it reserved.
    pub(crate) fn note_interrupt(&mut self, agent: usize, cause: Interrupt) {
        if self.status[agent].phase.is_under_way() {
            self.end_ticket(agent, Some(cause));
        }
    }

    fn end_ticket(&mut self, agent: usize, cause: Option<Interrupt>) {
        self.set_phase(agent, if cause.is_some() { Phase::Interrupted } else { Phase::Completed });
        self.status[agent].flags.set(Flags::END_UNSHOWN, !self.derived.is_stepping);
        self.mind[agent].work_search = Search::Fresh;

        let (work, agent) = (self.work[agent], self.agent_id(agent));
        let (ticket, Some(item)) = (TicketId(work.ticket), work.item) else { return };
        self.emit(match cause {
            Some(cause) => {
                EventKind::JobInterrupted { agent, ticket, item, amount: work.load.into(), cause }
            }
            None => EventKind::JobCompleted { agent, ticket, item, amount: work.delivered.into() },
        });
    }

    /// Makes the agent idle, once the end of its ticket has shown for a tick.
    #[inline]
    pub(super) fn clear_ended_ticket(&mut self, agent: usize) {
        if self.is_end_showing(agent) {
            self.status[agent].flags -= Flags::END_UNSHOWN;
            self.work[agent].phase_changed = self.now();
        } else if self.status[agent].phase.is_ended() {
            self.clear_ticket(agent);
        }
    }

    #[inline(always)]
    pub(crate) fn clear_ticket(&mut self, agent: usize) {
        let Work { job, load, item, .. } = self.work[agent];
        self.work[agent] = Work { job, load, item: item.filter(|_| load > 0), ..Work::BLANK };
        self.set_phase(agent, Phase::Idle);
    }

    pub(crate) fn set_job(&mut self, agent: usize, job: Option<JobId>) {
        if self.work[agent].job != job {
            self.leave_job(agent);
            self.work[agent].job = job;
        }
    }

    #[inline(always)]
    pub(crate) fn leave_job(&mut self, agent: usize) {
        self.give_up_ticket(agent, Interrupt::JobChanged);
        if self.status[agent].phase == Phase::Idle {
            // Its wait for other work starts now.
            self.set_phase(agent, Phase::Idle);
        }
    }

    pub(crate) fn set_available(&mut self, agent: usize, is_available: bool) {
        if self.is(agent, Flags::UNAVAILABLE) == is_available {
            self.give_up_ticket(agent, Interrupt::Unavailable);
            self.status[agent].flags.set(Flags::UNAVAILABLE, !is_available);
        }
    }

    fn give_up_ticket(&mut self, agent: usize, cause: Interrupt) {
        if self.errand[agent].is_ticket() {
            self.abandon(agent, cause);
        }
        self.restart_work_search(agent);
    }

    /// What the last search went by has changed, so the next need not wait.
    pub(super) fn restart_work_search(&mut self, agent: usize) {
        self.mind[agent].work_search = Search::Fresh;
    }
}
