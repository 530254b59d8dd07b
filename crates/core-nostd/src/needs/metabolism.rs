//! What each motion costs, exhaustion, and rest.

use crate::{
    Death, Meter, Motion, Num, Part, Rate, Stat,
    profile::always_inline_on_desktop,
    state::{Access, Sim, State},
    wake::Due,
};

/// What a burn of [`State::burn_of`] takes in the tick that ends at `age`: [`Rate::in_tick`].
#[inline(always)]
pub(crate) fn burn_in_tick(whole: i32, fraction: u16, age: u16) -> i32 {
    whole.wrapping_add(Rate::carries(fraction, age).into())
}

/// Takes a tick's `cost`. One who is then below `watch` may tire or die of it, and so is visited.
#[inline(always)]
pub(crate) fn pay_for_living(energy: &mut Num, due: &mut u8, cost: i32, watch: Num) {
    *energy = Num::from_bits(energy.to_bits().wrapping_sub(cost));
    if *energy < watch && cost != 0 {
        *energy = (*energy).max(Num::ZERO);
        *due |= Due::BODY.bits();
    }
}

/// What resting gives, before its cost.
#[inline(always)]
pub(crate) fn rest_rate(rest: Rate, multiplier: Num) -> Rate {
    rest.times(multiplier)
}

impl<A: Access> State<A> {
    /// What the agent's motion costs in a tick: whole steps of a meter, and 65536ths of a step.
    #[inline]
    pub(crate) fn burn_of(&self, agent: usize) -> (i32, u16) {
        let (status, kind) = (self.status[agent], self.kind(agent));
        let burns = status.is_live() && kind.has(Part::Energy);
        let bits = if burns { kind.cost(status.motion).to_bits() } else { 0 };
        ((bits >> 16) as i32, bits as u16)
    }

    #[inline]
    pub(crate) fn rest_gain(&self, agent: usize) -> Rate {
        rest_rate(self.stat(agent, Stat::Rest), self.number(agent, Stat::RestMultiplier))
    }

    always_inline_on_desktop! {
        pub(crate) fn gains_by_resting(&self, agent: usize) -> bool {
            self.rest_gain(agent) > self.kind(agent).cost(Motion::Resting)
        }
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(crate) fn metabolism_stage(&mut self) {
        self.burn_energy();
        self.each_marked(Due::BODY, |sim, agent| {
            if !sim.rest_steadily(agent) && !sim.stroll_on(agent) {
                sim.follow_up_on_body(agent);
            }
        });
    }

    #[inline(never)]
    fn burn_energy(&mut self) {
        let (age, watch) = (self.age() as u16, self.derived.energy_watch);
        for agent in self.burn_in_batches()..self.agent_slots() {
            let cost = burn_in_tick(self.burn[agent], self.burn_fraction[agent], age);
            pay_for_living(&mut self.energy[agent], &mut self.due[agent], cost, watch);
        }
    }

    #[inline(never)]
    fn follow_up_on_body(&mut self, agent: usize) {
        self.clear_due(agent, Due::BODY);
        if !self.status[agent].is_live() {
            return;
        }
        self.hop(agent);
        if self.meter(agent, Meter::Energy) == Some(Num::ZERO) {
            return self.die(agent, Death::Exhaustion);
        }
        self.after_moving(agent);
        if self.status[agent].motion == Motion::Resting {
            self.rest(agent);
        }
        self.wake_after_meter(agent, Meter::Energy);
        self.wake(agent, self.standing_due(agent) & Due::BODY);
    }

    /// A gain cannot take the meter to zero or from it, so nothing follows from it.
    fn rest(&mut self, agent: usize) {
        if let Some(energy) = self.meter(agent, Meter::Energy) {
            let gain = self.rest_gain(agent).in_tick(self.age() as u32);
            self.energy[agent] = (energy + gain).min(self.max(agent, Meter::Energy));
        }
    }
}
