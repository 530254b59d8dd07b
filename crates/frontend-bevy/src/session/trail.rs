//! The last half minute of the selected agent.

use std::collections::BTreeMap;

use thorp_core::{AgentId, Meter, Point, View};

use super::{Branch, BranchNumber, Deadline, Moment, Shadow};

pub(crate) const TRAIL_SECONDS: u64 = 30;
const SAMPLES_A_SECOND: u64 = 5;

#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub(crate) at: Point,
    /// By [`Meter`]: the share of its maximum.
    pub(crate) meters: [Option<f32>; Meter::ALL.len()],
}

pub(crate) struct Trail {
    agent: AgentId,
    branch: BranchNumber,
    spacing: u64,
    length: u64,
    /// `None` where the agent did not exist.
    footprints: BTreeMap<Moment, Option<Footprint>>,
    shadow: Option<Shadow>,
}

impl Trail {
    pub(super) fn new(agent: AgentId, branch: &Branch) -> Self {
        Self {
            agent,
            branch: branch.number,
            spacing: branch.calendar.ticks_in(1).div_ceil(SAMPLES_A_SECOND),
            length: branch.calendar.ticks_in(TRAIL_SECONDS),
            footprints: BTreeMap::new(),
            shadow: None,
        }
    }

    pub(super) fn is_of(&self, agent: AgentId, branch: &Branch) -> bool {
        (self.agent, self.branch) == (agent, branch.number)
    }

    /// The oldest first, each with its age from 1 down to 0.
    pub(crate) fn up_to(&self, now: Moment) -> impl Iterator<Item = (f32, Footprint)> {
        let age = move |moment: Moment| (now.0 - moment.0) as f32 / self.length as f32;
        let recent = self.footprints.range(now.minus(self.length)..=now);
        recent.filter_map(move |(&moment, &footprint)| Some((age(moment), footprint?)))
    }

    pub(super) fn observe(&mut self, now: Moment, world: &View<'_>) {
        if !now.0.is_multiple_of(self.spacing) {
            return;
        }
        let footprint = world.agent(self.agent).map(|agent| Footprint {
            at: agent.position(),
            meters: std::array::from_fn(|nth| {
                let meter = Meter::ALL[nth];
                Some(agent.meter(meter)?.to_f32() / agent.max(meter)?.to_f32())
            }),
        });
        self.footprints.insert(now, footprint);
    }

    pub(super) fn first_gap(&self, now: Moment) -> Option<Moment> {
        let first = now.minus(self.length).0.next_multiple_of(self.spacing);
        let wanted = (first..now.0).step_by(self.spacing as usize).map(Moment);
        wanted.into_iter().find(|moment| !self.footprints.contains_key(moment))
    }

    /// Plays again, out of sight, the ticks that it has not seen.
    pub(super) fn fill(&mut self, branch: &Branch, deadline: Deadline) {
        let now = branch.now();
        let near = now.minus(2 * self.length)..now.plus(self.length);
        self.footprints.retain(|moment, _| near.contains(moment));
        let kept = self.shadow.take();
        let Some(gap) = self.first_gap(now) else { return };
        // A few more steps cost less than loading a later keyframe.
        let of_use = branch.keyframe_up_to(gap).minus(self.length)..=gap;
        let kept = kept.filter(|shadow| of_use.contains(&shadow.now()));
        let Some(mut shadow) = kept.or_else(|| branch.shadow_up_to(gap)) else { return };
        self.observe(shadow.now(), &shadow.run().world().view());
        while self.first_gap(now).is_some() {
            shadow.step(&mut ());
            self.observe(shadow.now(), &shadow.run().world().view());
            if deadline.has_passed() {
                self.shadow = Some(shadow);
                return;
            }
        }
    }
}
