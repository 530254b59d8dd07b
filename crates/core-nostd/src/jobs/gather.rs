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

    pub(crate) fn room_in_load(&self, agent: usize) -> u16 {
        self.kind(agent).carry.saturating_sub(self.work[agent].load)
    }

    /// The units that the ticket may still take. Work that uses units up also goes by loads.
    fn appetite(&self, agent: usize, action: Action) -> u16 {
        match action {
            Action::UseUp => self.kind(agent).carry.saturating_sub(self.work[agent].gathered),
            _ => self.room_in_load(agent),
        }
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
    pub(crate) fn take_units(&mut self, agent: usize, node: usize, units: u16, action: Action) {
        let (mut taken, mut has_more) = (0, true);
        while taken < units && has_more {
            let batch =
                (units - taken).min(self.reserved_by(agent)).min(self.appetite(agent, action));
            self.take_batch(agent, node, batch, action);
            taken += batch;
            has_more = self.extend_reservation(agent, node, action);
        }
        self.report_progress(agent, taken);
        if !has_more {
            self.leave_node(agent, action);
        }
    }

    /// Moves units that the ticket has reserved, and has an appetite for.
    #[inline(always)]
    pub(crate) fn take_batch(&mut self, agent: usize, node: usize, units: u16, action: Action) {
        let work = &mut self.work[agent];
        work.gathered = work.gathered.saturating_add(units);
        work.load += if action == Action::UseUp { 0 } else { units };
        self.take_reserved(agent, node, units);
        if action == Action::UseUp
            && let Some(item) = self.work[agent].item
        {
            self.book_goods(item, units.into(), |ledger| &mut ledger.withdrawn);
            self.tell_economy(Change::Load(agent));
        }
    }

    #[inline(always)]
    pub(crate) fn report_progress(&mut self, agent: usize, taken: u16) {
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
        if self.reserved_by(agent) > 0 {
            self.appetite(agent, action) > 0
        } else {
            self.reserve_free_units(agent, node, action)
        }
    }

    #[cold]
    pub(crate) fn reserve_free_units(&mut self, agent: usize, node: usize, action: Action) -> bool {
        let appetite = self.appetite(agent, action);
        let is_enough = appetite > 0
            && self.work[agent].item.is_some_and(|item| self.is_target_met(agent, item));
        let units = match action {
            _ if is_enough => 0,
            Action::Gather => self.units_to_reserve(agent, node, appetite),
            _ => self.nodes[node].free().min(appetite.into()) as u16,
        };
        self.set_reserved(agent, units);
        units > 0
    }

    pub(crate) fn leave_node(&mut self, agent: usize, action: Action) {
        let work = &self.work[agent];
        if work.load > 0 {
            let prudence = self.prudence().filter(|_| action == Action::Gather);
            if !prudence.is_some_and(|it| it.fill_load(self, agent)) {
                self.take_load_to_a_store(agent);
            }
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
