use thorp_core::{Event, Tick};

use crate::Run;

/// A host's own state, which then travels with a [`Timeline`](crate::Timeline).
///
/// Going back loads the state of an earlier keyframe, and then shows it each tick from there. So
/// the state must follow from what [`Hook::on_tick`] is shown, and from nothing else.
pub trait Hook {
    /// A tick has run, for the first time or again. `events` are its commands' and its own.
    fn on_tick(&mut self, run: &Run, events: &[Event], is_replay: bool) {
        let _ = (run, events, is_replay);
    }

    /// The state, for a keyframe.
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Becomes what [`Hook::save`] gave.
    fn load(&mut self, saved: &[u8]) {
        let _ = saved;
    }

    /// The timeline is about to jump, back or forth or to another branch.
    fn on_rewind_start(&mut self, from: Tick, to: Tick) {
        let _ = (from, to);
    }

    /// The jump is over.
    fn on_rewind_end(&mut self, run: &Run) {
        let _ = run;
    }
}

impl Hook for () {}
