//! Fast paths: tight loops for the commonest case of a stage, apart from the rules.
//!
//! Each says when it applies, calls the rule's own arithmetic, and leaves every other case to the
//! rule. One stays only while it saves a twentieth of a step in some world of the benchmark.

mod gathering;
mod idling;
mod metabolism;
mod prefetch;
mod regeneration;
mod strolling;

pub(crate) use idling::Supplies;
pub(crate) use regeneration::KnownGains;

use crate::state::{Access, State};

impl<A: Access> State<A> {
    /// A small build has no index and no fast paths. Nor has a step by plain scan, which so tests both.
    #[inline(always)]
    fn takes_fast_paths(&self) -> bool {
        self.has_index()
    }
}
