//! The regeneration pass: health, stamina, satiation, teleport energy and starving.

use super::Change;
use crate::{
    Meter, Num, Rate, Rules, Stat, Ticks,
    fast::KnownGains,
    state::{Access, Sim, State, Vitals},
    time::Stamp,
};

/// What a pass gives one meter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gain {
    active: Num,
    with_passive: Num,
}

impl Gain {
    #[inline(always)]
    pub(crate) fn amount(self, is_passive: bool) -> Num {
        if is_passive { self.with_passive } else { self.active }
    }
}

impl Vitals {
    /// A loss restarts the meter's passive delay.
    #[inline(always)]
    pub(crate) fn note_loss(&mut self, meter: Meter, now: Stamp) {
        match meter {
            Meter::Health => self.health_fell = now,
            Meter::Stamina => self.stamina_fell = now,
            _ => {}
        }
    }

    /// [`State::passive_in`], for one who is not starving.
    #[inline(always)]
    pub(crate) fn passive_in(&self, meter: Meter, rules: &Rules, now: Stamp) -> Option<Ticks> {
        match meter {
            Meter::Health if self.combat_ends.since(now) > Ticks(0) => None,
            Meter::Health => Some(now.left_of(rules.passive_health_delay, self.health_fell)),
            Meter::Stamina => Some(now.left_of(rules.passive_stamina_delay, self.stamina_fell)),
            _ => Some(Ticks(0)),
        }
    }
}

impl<A: Access> State<A> {
    /// The time until the meter's passive delay has passed. `None` while combat or starving holds
    /// health back.
    pub(crate) fn passive_in(&self, agent: usize, meter: Meter) -> Option<Ticks> {
        let left = self.vitals[agent].passive_in(meter, &self.header.rules, self.now());
        left.filter(|_| meter != Meter::Health || !self.is_starving(agent))
    }

    pub(crate) fn gain(&self, agent: usize, meter: Meter, elapsed: Ticks) -> Gain {
        let stat = |stat| self.stat(agent, stat);
        let (active, passive) = match meter {
            Meter::Health => (stat(Stat::ActiveHealth), stat(Stat::PassiveHealth)),
            Meter::Stamina => (stat(Stat::ActiveStamina), stat(Stat::PassiveStamina)),
            Meter::Satiation => (stat(Stat::SatiationRate), Rate::ZERO),
            Meter::Teleport => (self.kind(agent).teleport_rate, Rate::ZERO),
            Meter::Energy => (Rate::ZERO, Rate::ZERO),
        };
        let over = |rate: Rate| rate.over(elapsed.0, self.age() as u32);
        Gain { active: over(active), with_passive: over(active + passive) }
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(crate) fn regeneration_stage(&mut self) {
        let elapsed = self.now().since(self.header.last_pass);
        if elapsed < self.header.rules.regen_interval {
            return;
        }
        self.header.last_pass = self.now();
        let (mut next, mut known) = (0, KnownGains::new(elapsed));
        while let agent = self.regenerate_steadily(next, &mut known)
            && agent < self.agent_slots()
        {
            if self.status[agent].is_live() {
                self.regenerate(agent, elapsed);
            }
            next = agent + 1;
        }
    }

    #[inline(never)]
    fn regenerate(&mut self, agent: usize, elapsed: Ticks) {
        for meter in [Meter::Health, Meter::Stamina, Meter::Satiation, Meter::Teleport] {
            if self.has(agent, meter.part()) {
                let is_passive = self.passive_in(agent, meter) == Some(Ticks(0));
                let amount = self.gain(agent, meter, elapsed).amount(is_passive);
                self.change_meter(agent, meter, amount, Change::NATURAL);
            }
        }
        if self.is_starving(agent) {
            let damage = self.header.rules.starving_damage.over(elapsed.0, self.age() as u32);
            self.change_meter(agent, Meter::Health, -damage, Change::STARVING);
        }
    }
}
