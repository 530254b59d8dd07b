//! A tick of work at a node.

use super::Interrupt;
use crate::{
    EventKind, Kind, NodeSpec, Num, Part, Phase, Rate, Stat, TicketId,
    goods::Change,
    policy::Action,
    state::{Access, Sim, State},
};

impl NodeSpec {
    /// What a worker gathers in a tick, if it is fresh and its productivity is 1.
    pub(crate) fn effort(&self) -> Rate {
        self.gather.rounded_up()
    }
}

impl Kind {
    /// The energy below which its work slows down.
    pub(crate) fn tiring_level(&self) -> Num {
        if self.has(Part::Energy) { self.tired_below } else { Num::ZERO }
    }
}

impl<A: Access> State<A> {
    /// The units that the agent gathers at `node` in a tick.
    #[inline]
    pub(crate) fn effort(&self, agent: usize, node: usize) -> Rate {
        self.own_share_of(agent, self.nodes[node].spec.effort())
    }

    /// What the agent gets done in a tick, if a fresh worker whose productivity is 1 gets `full` done.
    #[inline]
    pub(crate) fn own_share_of(&self, agent: usize, full: Rate) -> Rate {
        let fresh = full.times(self.number(agent, Stat::Productivity));
        fresh.when_tired(self.energy[agent], self.kind(agent).tiring_level())
    }

    /// The units that the ticket may still take. Work that uses units up also goes by loads.
    fn appetite(&self, agent: usize, action: Action) -> u16 {
        let work = &self.work[agent];
        self.kind(agent).carry.saturating_sub(if action == Action::UseUp {
            work.gathered
        } else {
            work.load
        })
    }
}

impl Sim<'_> {
    pub(super) fn gather(&mut self, agent: usize, node: usize) {
        if self.status[agent].phase == Phase::Assigned {
            self.set_phase(agent, Phase::Gathering);
        }
        let action = self.chosen_action(agent, node);
        if action == Action::Finish || !self.extend_reservation(agent, node, action) {
            return self.leave_node(agent, action);
        }
        self.spend_stamina(agent, self.kind(agent).gathering_stamina);
        if action == Action::Continue {
            return self.work[agent].progressed = self.now();
        }

        let progress =
            u64::from(self.work[agent].progress) + self.effort(agent, node).to_bits() as u64;
        self.work[agent].progress = progress as u32;
        if progress >> 32 > 0 {
            self.take_units(agent, node, (progress >> 32) as u16, action);
        }
    }

    /// Moves up to `units` off the node, and leaves it if there is no more for the ticket to take.
    #[inline(always)]
    pub(crate) fn take_units(&mut self, agent: usize, node: usize, units: u16, action: Action) {
        let Some(item) = self.work[agent].item else { return };
        let (mut taken, mut has_more) = (0, true);
        while taken < units && has_more {
            let batch =
                (units - taken).min(self.reserved_by(agent)).min(self.appetite(agent, action));
            self.take_reserved(agent, node, batch);
            self.work[agent].gathered = self.work[agent].gathered.saturating_add(batch);
            if action == Action::UseUp {
                self.book_goods(item, batch.into(), |ledger| &mut ledger.withdrawn);
                self.tell_economy(Change::Load(agent));
            } else {
                self.work[agent].load += batch;
            }
            taken += batch;
            has_more = self.extend_reservation(agent, node, action);
        }
        self.report_progress(agent, taken);
        if !has_more {
            self.leave_node(agent, action);
        }
    }

    #[inline(always)]
    fn report_progress(&mut self, agent: usize, taken: u16) {
        let Some(item) = self.work[agent].item else { return };
        self.work[agent].progressed = self.now();
        let ticket = TicketId(self.work[agent].ticket);
        self.emit(EventKind::JobProgress {
            agent: self.agent_id(agent),
            ticket,
            item,
            amount: taken.into(),
        });
    }

    /// Reserves free units once the reservation is used up. Says whether there is any to take.
    #[inline(always)]
    fn extend_reservation(&mut self, agent: usize, node: usize, action: Action) -> bool {
        let appetite = self.appetite(agent, action);
        if self.reserved_by(agent) > 0 {
            appetite > 0
        } else {
            self.reserve_free_units(agent, node, appetite)
        }
    }

    #[cold]
    fn reserve_free_units(&mut self, agent: usize, node: usize, appetite: u16) -> bool {
        let is_enough = appetite > 0
            && self.work[agent].item.is_some_and(|item| self.is_target_met(agent, item));
        let units = if is_enough { 0 } else { self.nodes[node].free().min(appetite.into()) as u16 };
        self.set_reserved(agent, units);
        units > 0
    }

    fn leave_node(&mut self, agent: usize, action: Action) {
        let work = &self.work[agent];
        if work.load > 0 {
            self.take_load_to_a_store(agent);
        } else if action == Action::Finish || (action == Action::UseUp && work.gathered > 0) {
            self.complete_ticket(agent);
        } else {
            self.abandon(agent, Interrupt::Depleted);
        }
    }

    /// The agent has to walk again, since it or the range has changed.
    pub(crate) fn stop_working(&mut self, agent: usize) {
        if self.status[agent].phase.is_at_work() {
            self.set_phase(agent, Phase::Assigned);
        }
    }
}
