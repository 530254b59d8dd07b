//! The shortcut of gathering. Most ticks of work only add to the progress and take from the stamina.

use core::hint::cold_path;

use crate::{
    KindId, Num, Part, Phase, Rate, Stat,
    errand::Errand,
    state::{BLOCK, Due, Marked, Sim, Site},
};

impl Sim<'_> {
    /// Makes the promise of [`Due::STEADY`], if it holds.
    pub(super) fn settle(&mut self, agent: usize) {
        if self.takes_shortcuts()
            && self.hooks.is_none()
            && let kind = self.kind(agent)
            && let Errand::Gather { node, reserved: 1.. } = self.errand[agent]
            && self.status[agent].phase == Phase::Gathering
            && self.work[agent].load < kind.carry
            && kind.productivity == Num::ONE
            && !self.modified[agent].contains(Stat::Productivity)
            && let Ok(effort) =
                self.nodes[node as usize].spec.gather.rounded_up().to_bits().try_into()
        {
            self.efforts[node as usize] = effort;
            self.unmark(agent, Due::SITE);
            self.mark(agent, Due::STEADY);
        }
    }

    /// The node's `gather` may have changed.
    pub(crate) fn unsettle_workers(&mut self, node: usize) {
        self.change_visitors(Site::Node(node), Self::unsettle);
    }

    /// Does the tick's work for the steady in the block at `start`, and gives those who have
    /// completed a unit with it. One who would use up its stamina is unsettled instead.
    #[inline(always)]
    pub(super) fn gather_steadily(&mut self, start: usize) -> Marked {
        if cfg!(feature = "small") || start >= self.agent_slots() {
            return Marked::NONE;
        }
        let mut left = Marked::of(&self.due[start..self.agent_slots()], Due::STEADY);
        let mut outcome = Outcome { with_a_unit: Marked::NONE, unsettled: Marked::NONE };
        while let Some(first) = left.first() {
            let (kind, mut alike) = (self.status[start + first].kind, left);
            left = Marked::NONE;
            if self.kinds.len() > 1 {
                (alike, left) = alike.split(|place| self.status[start + place].kind == kind);
            }
            self.gather_alike(start, kind, alike, &mut outcome);
        }
        outcome.unsettled.for_each(|place| self.unsettle(start + place));
        outcome.with_a_unit
    }

    #[inline(never)]
    fn gather_alike(&mut self, start: usize, kind: KindId, steady: Marked, outcome: &mut Outcome) {
        let (now, age) = (self.now(), self.age() as u32);
        // Slices of one length need one check of their bounds between them.
        let block = start..self.agent_slots().min(start + BLOCK);
        let errand = &self.errand[block.clone()];
        let (energy, efforts) = (&self.energy[block.clone()], &*self.efforts);
        let (work, vitals) = (&mut self.work[block.clone()], &mut self.vitals[block]);

        let kind = &self.kinds[kind.index()];
        let tired_below = if kind.has(Part::Energy) { kind.tired_below } else { Num::ZERO };
        let cost = kind.gathering_stamina.in_tick(age).to_bits();
        let spends_above = if cost > 0 { cost } else { i32::MAX };

        for at in steady {
            let Errand::Gather { node, .. } = errand[at] else { continue };
            let vitals = &mut vitals[at];
            let stamina = vitals.stamina.to_bits();
            if stamina > spends_above {
                (vitals.stamina, vitals.stamina_fell) =
                    (Num::from_bits(stamina - spends_above), now);
            } else if stamina > 0 && cost > 0 {
                cold_path();
                outcome.unsettled.add(at);
                continue;
            }
            let mut effort = efforts[node as usize];
            if energy[at] < tired_below {
                let share = Rate::quotient(energy[at], tired_below);
                effort = ((u64::from(effort) * u64::from(share)) >> 32) as u32;
            }
            let has_a_unit;
            (work[at].progress, has_a_unit) = work[at].progress.overflowing_add(effort);
            if has_a_unit {
                cold_path();
                outcome.with_a_unit.add(at);
            }
        }
    }
}

struct Outcome {
    with_a_unit: Marked,
    unsettled: Marked,
}
