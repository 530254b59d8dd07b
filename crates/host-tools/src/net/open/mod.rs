//! A game that can be joined at any time. Guests talk only to the host, which alone says what each turn holds.
//!
//! GGRS does not serve here, since its seats are fixed when a session starts.
//!
//! A turn has an input for each seat: up to four hashes and the next 128 bytes of that player's commands,
//! or a mark that it is absent. Each turn makes a tick, except in a pause. The host passes every input on
//! as soon as it has it, both sides repeat what is not acknowledged 20 times a second, and guests keep to
//! the host's clock.
//!
//! An absent input is what makes commands happen once. It throws away the half-sent command of its seat on
//! every peer, and tells the player that all after it must be sent again.

// From the wire up:
// - `wire`, `code`, `noise`: datagrams, and their encryption.
// - `connection`, `listener`, `dialer`: who is heard, at the host and at a guest.
// - `message`, `welcome`, `transfer`, `ledger`, `relay`: what they say, and how the world and the inputs get across.
// - `host`, `admission`, `visitor`; `joining`, `guest`: the two sides.

mod admission;
mod code;
mod connection;
mod dialer;
mod guest;
mod host;
mod joining;
mod ledger;
mod listener;
mod message;
mod noise;
mod relay;
mod transfer;
mod visitor;
mod welcome;
mod wire;

use std::time::Duration;

pub use code::{Code, EmptyCode};
pub(super) use host::Host;
pub use joining::{JoinError, Joining, Progress};
pub(super) use wire::Wire;

/// How often each side repeats what has not been acknowledged. That is also its sign of life.
const REPEAT_INTERVAL: Duration = Duration::from_millis(50);
/// After so long a silence a guest calls again, and its seat goes to whoever asks for it.
const DOUBT: Duration = Duration::from_secs(1);

/// How much of the time since the last update counts as waiting. A stop of this peer's own is no fault of another's.
fn waited(elapsed: Duration) -> Duration {
    elapsed.min(Duration::from_millis(250))
}

/// Tells one game or guest from another. It need not be secret.
fn unique_id() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ())
}

/// Comes due again and again, and at once at first.
#[derive(Default)]
struct Timer {
    left: Duration,
}

impl Timer {
    fn is_due(&mut self, elapsed: Duration, interval: Duration) -> bool {
        self.left = self.left.saturating_sub(elapsed);
        let is_due = self.left.is_zero();
        if is_due {
            self.left = interval;
        }
        is_due
    }
}
