//! The cost of living, in vectorised batches; and rest.

use core::array::from_fn;

use crate::{
    Meter, Motion, Num, Stat,
    needs::{burn_in_tick, pay_for_living, rest_rate},
    profile::IS_VECTORISED,
    rules::StatSet,
    state::{Flags, Sim},
};

const BATCH: usize = 16;

impl Sim<'_> {
    /// Applies to whole batches of agents. Gives how many it has charged.
    #[inline]
    pub(crate) fn burn_in_batches(&mut self) -> usize {
        let agents = if IS_VECTORISED { self.agent_slots() / BATCH * BATCH } else { 0 };
        let (age, watch) = (self.age() as u16, self.derived.energy_watch);
        let burns =
            self.burn.as_chunks::<BATCH>().0.iter().zip(self.burn_fraction.as_chunks::<BATCH>().0);
        let agents_cells = self.energy[..agents]
            .as_chunks_mut::<BATCH>()
            .0
            .iter_mut()
            .zip(self.due.as_chunks_mut::<BATCH>().0);
        for ((energy, due), (whole, fraction)) in agents_cells.zip(burns) {
            // Few are low, so a batch is first charged with no branch.
            let costs: [i32; BATCH] = from_fn(|at| burn_in_tick(whole[at], fraction[at], age));
            let mut is_any_low = 0;
            for (energy, cost) in energy.iter_mut().zip(costs) {
                *energy = Num::from_bits(energy.to_bits().wrapping_sub(cost));
                is_any_low |= -i32::from(*energy < watch) & cost;
            }
            if is_any_low != 0 {
                for ((energy, due), cost) in energy.iter_mut().zip(due).zip(costs) {
                    *energy = Num::from_bits(energy.to_bits().wrapping_add(cost));
                    pay_for_living(energy, due, cost, watch);
                }
            }
        }
        agents
    }

    /// Applies to one who rests at its kind's own stats, and whose need for energy neither starts nor ends
    /// in this tick. For any other it changes nothing, and says no.
    #[inline(always)]
    pub(crate) fn rest_steadily(&mut self, agent: usize) -> bool {
        const STATS: StatSet = StatSet::of(Stat::Rest)
            .and(StatSet::of(Stat::RestMultiplier))
            .and(StatSet::of(Stat::MaxEnergy));
        let status = &self.status[agent];
        if !self.takes_fast_paths()
            || status.motion != Motion::Resting
            || self.modified[agent].overlaps(STATS)
        {
            return false;
        }
        let (kind, old) = (self.kind(agent), self.energy[agent]);
        let mut new = old + rest_rate(kind.rest, kind.rest_multiplier).in_tick(self.age() as u32);
        let is_steady = match status.is(Flags::RECOVERING) {
            true => new < kind.safe,
            false => {
                new = new.min(self.max(agent, Meter::Energy));
                new > kind.low
            }
        };
        let applies = old > Num::ZERO && is_steady;
        if applies {
            self.energy[agent] = new;
        }
        applies
    }
}
