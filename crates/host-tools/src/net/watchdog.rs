//! Noticing a game that makes no progress although everyone is heard.

use std::time::{Duration, Instant};

use super::{Link, input::Seats, post::Post};

/// Added to the timeout, so that a game has time to recover from a silence that nearly reached it.
const RECOVERY_TIME: Duration = Duration::from_secs(5);

/// Any change in it is progress. Only `turns` can change without end.
#[derive(Clone, Copy, PartialEq)]
struct Progress {
    turns: u64,
    present: Seats,
    handshakes: u64,
}

pub(super) struct Watchdog {
    timeout: Duration,
    last: Option<Progress>,
    /// The time without progress.
    waited: Duration,
    checked_at: Instant,
}

impl Watchdog {
    pub(super) fn new(timeout: Duration) -> Self {
        Self { timeout, last: None, waited: Duration::ZERO, checked_at: Instant::now() }
    }

    pub(super) fn has_expired(&self) -> bool {
        self.waited > self.timeout.saturating_add(RECOVERY_TIME)
    }

    /// `handshakes` counts the round trips of GGRS's handshakes, which take long on a slow path.
    /// A peer that has finished has `turns_owed`, and waits only for the others to have those.
    pub(super) fn check(
        &mut self,
        elapsed: Duration,
        post: &Post,
        handshakes: u64,
        turns_owed: Option<u64>,
    ) {
        let turns = match turns_owed {
            Some(owed) => post.contacts.iter().map(|other| other.turns().min(owed)).sum(),
            None => post.header.turns,
        };
        let progress = Some(Progress { turns, present: post.header.present, handshakes });
        let real = std::mem::replace(&mut self.checked_at, Instant::now()).elapsed();
        if std::mem::replace(&mut self.last, progress) != progress {
            self.waited = Duration::ZERO;
        } else if expects_progress(post) {
            // GGRS repeats by the real clock, and not at all during a pause of this peer's own.
            self.waited += elapsed.min(real).min(self.timeout / 4);
        }
    }
}

/// Whether nothing else explains a wait: a silent player, or one who is not ready.
fn expects_progress(post: &Post) -> bool {
    let is_spectator = post.seat().is_none();
    let mut sources = post.contacts.iter().filter(|own| own.is_there() && !own.is_spectator());
    post.has_met
        && sources.all(|player| {
            // A spectator leaves it to its player to judge a wait among the players.
            let has_more = !is_spectator || player.turns() > post.header.turns;
            post.link(player) == Link::Connected && player.is_ready() && has_more
        })
}
