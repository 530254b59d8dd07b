//! Applies to one who is not starving, whose health and stamina cannot fall in a pass, and none of
//! whose meters leaves zero or reaches it.
//!
//! Agents of one kind with the same buffs gain the same, so that is worked out once for a run of them.

use crate::{
    KindId, Meter, Num, Part, Rules, Stat, Ticks,
    needs::Need,
    rules::StatSet,
    state::{Flags, Sim, Status, Vitals},
    time::Stamp,
    vitals::Gain,
    wake::Due,
};

/// The stats that [`Gains`] are made from.
const STATS: StatSet = StatSet::of(Stat::MaxHealth)
    .and(StatSet::of(Stat::ActiveHealth))
    .and(StatSet::of(Stat::PassiveHealth))
    .and(StatSet::of(Stat::MaxStamina))
    .and(StatSet::of(Stat::ActiveStamina))
    .and(StatSet::of(Stat::PassiveStamina))
    .and(StatSet::of(Stat::MaxSatiation))
    .and(StatSet::of(Stat::SatiationRate))
    .and(StatSet::of(Stat::MaxTeleport));

/// What a pass gives one meter, with its bounds. For a kind without the meter it is all zero.
#[derive(Clone, Copy, Default)]
struct BoundedGain {
    gain: Gain,
    max: Num,
    /// A level that the pass leaves as it is: the maximum, or with a loss none that a meter has.
    settled: Num,
}

impl BoundedGain {
    /// The level after the pass, unless it leaves zero or reaches it.
    #[inline(always)]
    fn after(&self, old: Num, is_passive: impl Fn() -> bool) -> Option<Num> {
        if old == self.settled {
            return Some(old);
        }
        let delta = self.gain.amount(is_passive());
        // A sum that wraps is below zero.
        let new = Num::from_bits(old.to_bits().wrapping_add(delta.to_bits()));
        if old > Num::ZERO && new > Num::ZERO {
            Some(new.min(self.max))
        } else {
            core::hint::cold_path();
            (delta == Num::ZERO).then_some(old)
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Gains {
    /// The kind and the [`Sim::regeneration_buffs`] of the agents that they are for.
    owners: Option<(KindId, u32)>,
    health: BoundedGain,
    stamina: BoundedGain,
    satiation: BoundedGain,
    teleport: BoundedGain,
    /// The satiation of one who is starving: zero, or for a kind without it none that a meter has.
    starving: Num,
    /// Hunger cannot start above the first, nor end below the second.
    hunger: (Num, Num),
}

impl Gains {
    /// A loss would restart a passive delay.
    fn may_lose(&self) -> bool {
        self.health.settled == Num::MIN || self.stamina.settled == Num::MIN
    }

    /// Says whether the agent's hunger may start or end. If they do not apply, it changes nothing.
    #[inline(always)]
    fn give(&self, status: Status, vitals: &mut Vitals, rules: &Rules, now: Stamp) -> Option<bool> {
        if vitals.satiation == self.starving {
            return None;
        }
        let is_passive = |meter| vitals.passive_in(meter, rules, now) == Some(Ticks(0));
        let health = self.health.after(vitals.health, || is_passive(Meter::Health))?;
        let stamina = self.stamina.after(vitals.stamina, || is_passive(Meter::Stamina))?;
        let satiation = self.satiation.after(vitals.satiation, || false)?;
        if vitals.teleport != self.teleport.settled {
            vitals.teleport = self.teleport.after(vitals.teleport, || false)?;
        }
        (vitals.health, vitals.stamina, vitals.satiation) = (health, stamina, satiation);
        let (start, end) = self.hunger;
        if status.is(Flags::HUNGRY) {
            core::hint::cold_path();
            return Some(satiation >= end);
        }
        Some(satiation <= start)
    }
}

/// The gains that were last worked out in a pass: for an agent without buffs, and for one with.
pub(crate) struct KnownGains {
    elapsed: Ticks,
    last: [Gains; 2],
}

impl KnownGains {
    pub(crate) fn new(elapsed: Ticks) -> Self {
        Self { elapsed, last: Default::default() }
    }
}

impl Sim<'_> {
    /// Regenerates agents from `start` on, and gives the first that it does not apply to.
    #[inline]
    pub(crate) fn regenerate_steadily(
        &mut self,
        mut start: usize,
        known: &mut KnownGains,
    ) -> usize {
        while self.takes_fast_paths()
            && start < self.agent_slots()
            && self.give_own_gains(start, known)
        {
            start = self.give_in_a_row(start + 1, &known.last[0]);
        }
        start
    }

    /// For as long as they are of the same kind, and have no buffs that matter.
    #[inline(never)]
    fn give_in_a_row(&mut self, start: usize, gains: &Gains) -> usize {
        let (agents, now, rules) = (self.agent_slots(), self.now(), &self.header.rules);
        let Some((kind, _)) = gains.owners.filter(|_| !gains.may_lose()) else { return start };
        let (status, modified) = (&self.status[..agents], &self.modified[..agents]);
        let (vitals, due) = (&mut self.vitals[..agents], &mut self.due[..agents]);
        for agent in start..agents {
            let status = status[agent];
            if status.kind != kind || !status.is_live() || modified[agent].overlaps(STATS) {
                return agent;
            }
            match gains.give(status, &mut vitals[agent], rules, now) {
                None => return agent,
                Some(true) => due[agent] |= Due::NEEDS.bits(),
                Some(false) => {}
            }
        }
        agents
    }

    fn give_own_gains(&mut self, agent: usize, known: &mut KnownGains) -> bool {
        let (is_plain, status, now) =
            (!self.modified[agent].overlaps(STATS), self.status[agent], self.now());
        let buffs = if is_plain { Some(0) } else { self.regeneration_buffs(agent) };
        let Some(buffs) = buffs.filter(|_| status.is_live()) else { return false };
        let (gains, owners) = (&mut known.last[usize::from(!is_plain)], Some((status.kind, buffs)));
        if gains.owners != owners {
            *gains = Gains { owners, ..self.gains(agent, known.elapsed) };
        }
        if gains.may_lose() {
            return false;
        }
        let is_turning = gains.give(status, &mut self.vitals[agent], &self.header.rules, now);
        if is_turning == Some(true) {
            self.wake(agent, Due::NEEDS);
        }
        is_turning.is_some()
    }

    /// The agent's buffs that bear on regeneration, a byte for each. `None` if it has more than
    /// four, or stats of its own.
    fn regeneration_buffs(&self, agent: usize) -> Option<u32> {
        let (mut bytes, mut count) = (0u32, 0);
        self.each_buff(agent, |buff, _| {
            if self.buff_stats[buff.index()].overlaps(STATS) {
                (bytes, count) = (bytes << 8 | (buff.index() as u32 + 1), count + 1);
            }
        });
        (count <= 4 && self.own_stat_cells(agent).is_empty()).then_some(bytes)
    }

    #[inline(never)]
    fn gains(&self, agent: usize, elapsed: Ticks) -> Gains {
        let bounded = |meter: Meter| {
            if !self.has(agent, meter.part()) {
                return BoundedGain::default();
            }
            let (gain, max) = (self.gain(agent, meter, elapsed), self.max(agent, meter));
            let may_lose = gain.amount(false).min(gain.amount(true)) < Num::ZERO;
            BoundedGain { gain, max, settled: if may_lose { Num::MIN } else { max } }
        };
        let max = self.max(agent, Meter::Satiation);
        let (start, end) = self.thresholds(agent, Need::Hunger, max);
        let has_hunger = self.kind(agent).autonomous && self.has(agent, Part::Satiation);
        Gains {
            owners: None,
            health: bounded(Meter::Health),
            stamina: bounded(Meter::Stamina),
            satiation: bounded(Meter::Satiation),
            teleport: bounded(Meter::Teleport),
            starving: if self.has(agent, Part::Satiation) { Num::ZERO } else { Num::MIN },
            hunger: if has_hunger { (start, end.min(max)) } else { (Num::MIN, Num::MAX) },
        }
    }
}
