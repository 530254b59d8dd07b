//! One course of events, from the start of the timeline to its own end.

use std::{collections::BTreeMap, sync::Arc};

use thorp_core::{Command, Issuer, Refusal, Sink, Thing, Tick};

use crate::{Run, cue::Cue, run::Checkpoint};

/// A branch of a [`Timeline`](crate::Timeline). The first is number 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BranchId(pub u32);

/// What there is to know of a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BranchInfo {
    /// Its id.
    pub id: BranchId,
    /// The branch that it left, which may be gone, and the tick at which it did.
    pub fork: Option<(BranchId, Tick)>,
    /// The last tick that it has reached.
    pub end: Tick,
}

pub(super) struct Keyframe {
    pub(super) run: Checkpoint,
    pub(super) hook: Vec<u8>,
}

impl Keyframe {
    pub(super) fn bytes(&self) -> usize {
        self.run.bytes() + self.hook.len()
    }
}

/// What the host has given.
#[derive(Clone)]
pub(super) enum Given {
    Command(Issuer, Command),
    Cue(Arc<Cue>),
}

impl Given {
    pub(super) fn to(
        &self,
        run: &mut Run,
        events: &mut impl Sink,
    ) -> Result<Option<Thing>, Refusal> {
        match self {
            &Self::Command(issuer, command) => run.apply(issuer, command, events),
            Self::Cue(cue) => run.give_cue(cue, events),
        }
    }
}

/// With the step that it stands before.
pub(super) type Logged = (u64, Given);

/// Steps count from the start of the timeline, since tick numbers may wrap.
#[derive(Clone)]
pub(super) struct Branch {
    pub(super) id: BranchId,
    pub(super) fork: Option<(BranchId, u64)>,
    pub(super) end: u64,
    pub(super) commands: Vec<Logged>,
    /// There is always one for step 0. Branches share those of their common past.
    pub(super) keyframes: BTreeMap<u64, Arc<Keyframe>>,
}

impl Branch {
    pub(super) fn commands_at(&self, step: u64) -> &[Logged] {
        let from_step = &self.commands[self.commands_before(step)..];
        &from_step[..from_step.partition_point(|&(own, ..)| own == step)]
    }

    pub(super) fn replay_commands(&self, step: u64, run: &mut Run, events: &mut impl Sink) {
        for (_, given) in self.commands_at(step) {
            // One that is refused now was refused the first time too.
            let _ = given.to(run, events);
        }
    }

    pub(super) fn keyframe_up_to(&self, step: u64) -> Option<(u64, Arc<Keyframe>)> {
        self.keyframes.range(..=step).next_back().map(|(&step, keyframe)| (step, keyframe.clone()))
    }

    /// A branch with this one's past up to `step`, and no future.
    pub(super) fn fork(&self, id: BranchId, step: u64) -> Self {
        Self {
            id,
            fork: Some((self.id, step)),
            end: step,
            commands: self.commands[..self.commands_before(step)].to_vec(),
            keyframes: self
                .keyframes
                .range(..=step)
                .map(|(&step, keyframe)| (step, keyframe.clone()))
                .collect(),
        }
    }

    fn commands_before(&self, step: u64) -> usize {
        self.commands.partition_point(|&(own, ..)| own < step)
    }
}
