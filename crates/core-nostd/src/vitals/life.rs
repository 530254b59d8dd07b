//! Spawning, sleep, combat, sign-out, death, revival and removal of agents.

use crate::{
    Death, EventKind, Faction, Interrupt, JobId, KindId, Meter, Num, Point, Refusal, Table, Ticks,
    rules::StatSet,
    state::{Access, Aim, Flags, Mind, Search, Sim, State, Status, Work},
    wire::Blank,
};

impl<A: Access> State<A> {
    pub(crate) fn require_alive(&self, agent: usize) -> Result<(), Refusal> {
        if self.status[agent].death.is_some() { Err(Refusal::Dead) } else { Ok(()) }
    }

    pub(crate) fn require_live(&self, agent: usize) -> Result<(), Refusal> {
        self.require_alive(agent)?;
        if self.is(agent, Flags::SIGNED_OUT) { Err(Refusal::SignedOut) } else { Ok(()) }
    }

    pub(crate) fn require_awake(&self, agent: usize) -> Result<(), Refusal> {
        self.require_live(agent)?;
        if self.is(agent, Flags::ASLEEP) { Err(Refusal::Asleep) } else { Ok(()) }
    }
}

impl Sim<'_> {
    /// Puts a new agent, with full meters, in the lowest free slot.
    pub(crate) fn spawn_agent(
        &mut self,
        kind: KindId,
        at: Point,
        job: Option<JobId>,
        faction: Faction,
    ) -> Result<usize, Refusal> {
        self.kinds.get(kind.index()).ok_or(Refusal::UnknownKind)?;
        self.known_job(job)?;
        self.open_ground(at)?;
        let is_free = |&slot: &usize| {
            !self.status[slot].is_present() && self.mind[slot].generation < u32::MAX
        };
        let mut slots = self.derived.first_free_agent as usize..self.status.len();
        let agent = slots.find(is_free).ok_or(Refusal::Full(Table::Agents))?;
        self.derived.first_free_agent = agent as u32 + 1;
        self.header.agent_slots = self.header.agent_slots.max(agent as u32 + 1);

        let now = self.now();
        self.status[agent] = Status { flags: Flags::PRESENT, kind, faction, ..Status::BLANK };
        self.position[agent] = at;
        self.mind[agent].home = at;
        self.work[agent] = Work { job, phase_changed: now, ..Work::BLANK };
        self.emit(EventKind::Spawned { thing: self.agent_id(agent).into() });
        self.begin_life(agent);
        Ok(agent)
    }

    /// Fills the agent's meters, and makes it one to whom nothing has happened yet.
    pub(crate) fn begin_life(&mut self, agent: usize) {
        let never = self.now().long_ago();
        let (vitals, mind) = (&mut self.vitals[agent], &mut self.mind[agent]);
        (vitals.health_fell, vitals.stamina_fell, vitals.combat_ends) = (never, never, never);
        (mind.last_meal, mind.food_searched, mind.work_searched) = (never, never, never);
        (mind.food_search, mind.work_search) = (Search::Fresh, Search::Fresh);
        for &meter in Meter::ALL {
            *self.level_mut(agent, meter) =
                if self.has(agent, meter.part()) { Num::MAX } else { Num::ZERO };
        }
        self.stats_changed(agent, StatSet::EVERY);
    }

    pub(crate) fn set_asleep(&mut self, agent: usize, is_asleep: bool) {
        if self.is(agent, Flags::ASLEEP) != is_asleep {
            self.status[agent].flags.set(Flags::ASLEEP, is_asleep);
            self.mind[agent].food_search = Search::Fresh;
            self.abandon(agent, Interrupt::Sleep);
        }
    }

    /// A sleep that the policy chose would end with the policy's next goal.
    pub(crate) fn sleep_until_woken(&mut self, agent: usize) {
        if self.status[agent].aim == Aim::Sleep {
            self.status[agent].aim = Aim::Rest;
        }
        self.set_asleep(agent, true);
    }

    pub(crate) fn set_signed_in(&mut self, agent: usize, is_signed_in: bool) {
        if self.is(agent, Flags::SIGNED_OUT) == is_signed_in {
            self.status[agent].flags.set(Flags::SIGNED_OUT, !is_signed_in);
            self.mind[agent].food_search = Search::Fresh;
            self.abandon(agent, Interrupt::SignedOut);
        }
    }

    /// A new threat never shortens the one that the agent is under.
    pub(crate) fn threaten(&mut self, agent: usize, duration: Ticks) {
        if self.combat_left(agent).unwrap_or_default() < duration {
            self.vitals[agent].combat_ends = self.now().plus(duration);
        }
    }

    pub(crate) fn die(&mut self, agent: usize, cause: Death) {
        let (id, buffs, was_starving) =
            (self.agent_id(agent), self.buff_set(agent), self.is_starving(agent));
        let status = &mut self.status[agent];
        (status.death, status.aim) = (Some(cause), Aim::Work);
        status.flags -= Flags::ASLEEP | Flags::RECOVERING | Flags::HUNGRY;
        self.emit(EventKind::Died { agent: id, cause });

        self.abandon(agent, Interrupt::Death);
        self.lose_load(agent);
        self.vitals[agent].combat_ends = self.now().long_ago();
        self.in_zones[agent] = 0;
        let cells = self.timed_buff_cells(agent);
        self.timed_buffs[cells].fill(Blank::BLANK);
        if was_starving {
            self.emit(EventKind::StarvingEnded { agent: id });
        }
        self.buffs_changed(agent, buffs);
    }

    pub(crate) fn revive(&mut self, agent: usize) -> Result<(), Refusal> {
        self.status[agent].death.take().ok_or(Refusal::NotDead)?;
        self.emit(EventKind::Revived { agent: self.agent_id(agent) });
        self.begin_life(agent);
        Ok(())
    }

    pub(crate) fn remove_agent(&mut self, agent: usize) {
        let thing = self.agent_id(agent).into();
        self.abandon(agent, Interrupt::Removed);
        self.lose_load(agent);
        for cell in self.pocket_cells(agent) {
            let pocket = core::mem::replace(&mut self.pockets[cell], Blank::BLANK);
            if let Some(item) = pocket.item {
                self.lose_goods(thing, item, pocket.units() as u32);
            }
        }
        self.clear_own_stats(agent);
        let cells = self.timed_buff_cells(agent);
        self.timed_buffs[cells].fill(Blank::BLANK);

        self.mind[agent] = Mind { generation: self.mind[agent].generation + 1, ..Mind::BLANK };
        self.status[agent] = Blank::BLANK;
        self.position[agent] = Blank::BLANK;
        self.energy[agent] = Blank::BLANK;
        self.vitals[agent] = Blank::BLANK;
        self.in_zones[agent] = Blank::BLANK;
        self.work[agent] = Blank::BLANK;
        (self.burn[agent], self.burn_fraction[agent]) = (0, 0);
        self.blank_in_extensions(Table::Agents, agent);
        self.derived.first_free_agent = self.derived.first_free_agent.min(agent as u32);
        self.emit(EventKind::Removed { thing });
    }
}
