//! Applies to a worker at a node whose tick does not use up its stamina.

use core::{hint::cold_path, ops::Range};

use crate::{
    KindId, Meter, Num, Phase, Rate, Stat,
    errand::Errand,
    policy::Action,
    processor::BLOCK,
    profile::{FAVOURS_SPEED, IS_VECTORISED},
    state::Sim,
    wake::{Due, Marked},
};

impl Sim<'_> {
    /// Hands a worker who has just gathered to the fast path, if it works under the standard policy
    /// at less than a unit a tick, with units reserved, room in its load and a productivity of 1.
    pub(crate) fn settle(&mut self, agent: usize) {
        if self.takes_fast_paths()
            && self.hooks.is_none()
            && let kind = self.kind(agent)
            && let Errand::Gather { node, reserved: 1.. } = self.errand[agent]
            && self.status[agent].phase == Phase::Gathering
            && self.work[agent].load < kind.carry
            && kind.productivity == Num::ONE
            && !self.modified[agent].contains(Stat::Productivity)
            && let Ok(effort) = self.nodes[node as usize].spec.effort().to_bits().try_into()
        {
            self.efforts[node as usize] = effort;
            self.clear_due(agent, Due::SITE);
            self.wake(agent, Due::STEADY);
        }
    }

    /// Hands it back to the rules, since something about it or its node has changed.
    #[inline]
    pub(crate) fn unsettle(&mut self, agent: usize) {
        if self.is_steady(agent) {
            self.clear_due(agent, Due::STEADY);
            self.wake(agent, Due::SITE);
        }
    }

    /// The node's `gather` has changed.
    pub(crate) fn unsettle_workers(&mut self, node: usize) {
        if FAVOURS_SPEED {
            self.change_visitors(node, Self::unsettle);
        }
    }

    /// Adds the tick's progress and takes its stamina, for all that it applies to. Those who complete
    /// a unit are left due at their site too, since nodes must be served in order of id.
    pub(crate) fn gather_steadily(&mut self) {
        let agents = if FAVOURS_SPEED { self.agent_slots() } else { 0 };
        for start in (0..agents).step_by(BLOCK) {
            let mut left = Marked::of(&self.due[start..agents], Due::STEADY);
            while let Some(first) = left.first() {
                let (kind, mut alike) = (self.status[start + first].kind, left);
                left = Marked::NONE;
                if self.kinds.len() > 1 {
                    (alike, left) = alike.split(|place| self.status[start + place].kind == kind);
                }
                self.gather_alike(start, kind, alike);
            }
        }
    }

    /// Takes the unit that [`Self::gather_steadily`] has completed, for a worker that it applies to.
    #[inline(never)]
    pub(crate) fn take_steady_unit(&mut self, agent: usize) {
        let Errand::Gather { node, reserved } = self.errand[agent] else { return };
        if reserved > 1 && self.room_in_load(agent) > 1 {
            self.take_batch(agent, node as usize, 1, Action::Gather);
            self.report_progress(agent, 1);
        } else {
            self.take_units(agent, node as usize, 1, Action::Gather);
        }
    }

    #[inline(always)]
    pub(crate) fn is_steady(&self, agent: usize) -> bool {
        FAVOURS_SPEED && self.is_due(agent, Due::STEADY)
    }

    #[inline(never)]
    fn gather_alike(&mut self, start: usize, kind: KindId, steady: Marked) {
        // In a whole block, no place needs a check of its bounds.
        match self.agent_slots() - start {
            BLOCK.. if IS_VECTORISED => self.gather_among(start..start + BLOCK, kind, steady),
            left => self.gather_among(start..start + left.min(BLOCK), kind, steady),
        }
    }

    #[inline(always)]
    fn gather_among(&mut self, block: Range<usize>, kind: KindId, steady: Marked) {
        let (now, age) = (self.now(), self.age() as u32);
        let errand = &self.errand[block.clone()];
        let (energy, efforts) = (&self.energy[block.clone()], &*self.efforts);
        let due = &mut self.due[block.clone()];
        let (work, vitals) = (&mut self.work[block.clone()], &mut self.vitals[block]);

        let kind = &self.kinds[kind.index()];
        let (tired_below, cost) = (kind.tiring_level(), kind.gathering_stamina.in_tick(age));
        let spends_above = if cost > Num::ZERO { cost } else { Num::MAX };
        for at in steady {
            let Errand::Gather { node, .. } = errand[at] else { continue };
            let (vitals, effort) = (&mut vitals[at], efforts[node as usize]);
            if vitals.stamina > spends_above {
                vitals.stamina = Num::from_bits(vitals.stamina.to_bits() - spends_above.to_bits());
                vitals.note_loss(Meter::Stamina, now);
            } else if vitals.stamina > Num::ZERO && cost > Num::ZERO {
                cold_path();
                due[at] = due[at] & !Due::STEADY.bits() | Due::SITE.bits();
                continue;
            }
            let effort = Rate::from_bits(effort.into());
            let effort = effort.when_tired(energy[at], tired_below).to_bits() as u32;
            let has_a_unit;
            (work[at].progress, has_a_unit) = work[at].progress.overflowing_add(effort);
            if has_a_unit {
                cold_path();
                due[at] |= Due::SITE.bits();
            }
        }
    }
}
