//! One course of events, from the start of the timeline to its own end.

use std::{collections::BTreeMap, sync::Arc};

use thorp_core::{Command, Issuer, Tick};

use crate::run::Checkpoint;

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

/// A command of the host's, with the step that it stands before.
pub(super) type Logged = (u64, Issuer, Command);

/// Steps count from the start of the timeline, since tick numbers may wrap.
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
