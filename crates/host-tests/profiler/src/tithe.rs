//! The game of the budgets. The host's tests have this file too.

use serde::{Deserialize, Serialize};
use thorp_core::{BuffId, Command, Event, EventKind, Game, Standard, Turn};

/// It counts the deliveries, and whoever makes each tenth gets a buff.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tithe<const EVENTS: usize> {
    reward: BuffId,
    #[serde(default)]
    pub(crate) deliveries: u32,
}

impl<const EVENTS: usize> Game for Tithe<EVENTS> {
    const NAME: &str = "tithe";
    const STATE_BYTES: u32 = 32;
    const MOST_EVENTS: usize = EVENTS;
    type Policy = Standard;

    fn on_event(&mut self, event: Event, turn: &mut Turn<'_>) {
        if let EventKind::JobDelivered { agent, .. } = event.kind {
            self.deliveries += 1;
            if self.deliveries.is_multiple_of(10) {
                _ = turn.apply(Command::Buff { agent, buff: self.reward });
            }
        }
    }
}
