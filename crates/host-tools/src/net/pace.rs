//! When the next turn is due.

use std::time::Duration;

use thorp_core::TickRate;

/// The most real time that is made up for after a wait or a slow frame.
const MOST_OWED: Duration = Duration::from_millis(500);

/// So that an update ends soon at any speed.
pub(super) const MOST_TURNS_AT_ONCE: usize = 64;
/// The turns that a spectator may have in hand before it hurries, to even out their arrival.
pub(super) const SPECTATOR_SLACK: u64 = 4;

pub(super) struct Pace {
    turn: Duration,
    owed: Duration,
}

impl Pace {
    pub(super) fn new(time: TickRate, speed: u32) -> Self {
        let turn = Duration::from_secs(1) / (u32::from(time.get()).max(1) * speed);
        Self { turn, owed: Duration::ZERO }
    }

    /// A peer that is ahead of the others runs a tenth slower, until they have caught up.
    pub(super) fn pass(&mut self, elapsed: Duration, is_ahead: bool) {
        let elapsed = if is_ahead { elapsed - elapsed / 10 } else { elapsed };
        self.owed = self.owed.saturating_add(elapsed).min(self.turn + MOST_OWED);
    }

    pub(super) fn turns_in(&self, time: Duration) -> u64 {
        time.div_duration_f64(self.turn) as u64
    }

    pub(super) fn is_due(&self) -> bool {
        self.owed >= self.turn
    }

    pub(super) fn note_turn(&mut self) {
        self.owed = self.owed.saturating_sub(self.turn);
    }

    /// How far the time has come toward the next turn, from 0 to 1.
    pub(super) fn fraction(&self) -> f32 {
        self.owed.div_duration_f32(self.turn).min(1.0)
    }
}
