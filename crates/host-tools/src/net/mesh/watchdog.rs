//! Noticing a game that makes no progress although everyone is heard.
//!
//! The count starts again with each new tick, with each step of setting up a connection, and when a player
//! goes. It stands still while a player has been silent for more than a third of the timeout. A spectator
//! counts only while its player has ticks that it lacks. A player who has finished waits just as long for
//! others who do not get its last ticks, and then leaves.

use std::time::{Duration, Instant};

use super::membership::Membership;
use crate::net::{Link, input::Seats};

/// Added to the timeout, so that a game has time to recover from a silence that nearly reached it.
const RECOVERY_TIME: Duration = Duration::from_secs(5);

/// Any change in it is progress. Only `turns` can change without end.
#[derive(Clone, Copy, PartialEq)]
struct Progress {
    turns: u64,
    present: Seats,
    /// A handshake takes five updates of the slower side.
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

    /// A peer that has finished has `turns_owed`, and waits only for the others to have those.
    pub(super) fn check(
        &mut self,
        elapsed: Duration,
        membership: &Membership,
        turns_owed: Option<u64>,
    ) {
        let turns = match turns_owed {
            Some(owed) => membership.contacts.iter().map(|other| other.turns().min(owed)).sum(),
            None => membership.header.turns,
        };
        let headers = membership.contacts.iter().filter_map(|other| Some(other.heard.as_ref()?.0));
        let handshakes =
            headers.chain([membership.header]).map(|own| u64::from(own.handshakes)).sum();
        let progress = Some(Progress { turns, present: membership.header.present, handshakes });
        let real = std::mem::replace(&mut self.checked_at, Instant::now()).elapsed();
        if std::mem::replace(&mut self.last, progress) != progress {
            self.waited = Duration::ZERO;
        } else if expects_progress(membership) {
            // GGRS repeats by the real clock, and not at all during a pause of this peer's own.
            self.waited += elapsed.min(real).min(self.timeout / 4);
        }
    }
}

/// Whether nothing else explains a wait: a silent player, or one who is not ready.
fn expects_progress(membership: &Membership) -> bool {
    let is_spectator = membership.seat().is_none();
    let mut sources =
        membership.contacts.iter().filter(|own| own.is_there() && !own.is_spectator());
    membership.has_met
        && sources.all(|player| {
            // A spectator leaves it to its player to judge a wait among the players.
            let has_more = !is_spectator || player.turns() > membership.header.turns;
            membership.link(player) == Link::Connected && player.is_ready() && has_more
        })
}

#[cfg(test)]
mod tests {
    use std::net::{SocketAddr, UdpSocket};

    use super::*;
    use crate::{
        Scenario,
        net::{Config, mesh::greeting::Greeting},
    };

    /// A game would have to wait for most of a minute to show this of a handshake.
    #[test]
    fn each_kind_of_progress_starts_the_count_again() {
        let config = Config::player(0).peer(1, SocketAddr::from(([127, 0, 0, 1], 1)));
        let greeting = Greeting::new(&config, &Scenario::open("jobs", &[]).unwrap().start());
        let unused = UdpSocket::bind("127.0.0.1:0").unwrap();
        let mut membership = Membership::new(Box::new(unused), &config, greeting.clone());
        membership.contacts[0].heard = Some((membership.header, greeting));
        let mut watchdog = Watchdog::new(config.timeout);
        watchdog.check(Duration::ZERO, &membership, None);

        let changes: [fn(&mut Membership); 5] = [
            |_| (),
            |membership| membership.header.turns += 1,
            |membership| membership.header.handshakes += 1,
            |membership| membership.contacts[0].heard.as_mut().unwrap().0.handshakes += 1,
            |membership| membership.drop_contact(0),
        ];
        let expired = changes.map(|change| {
            watchdog.waited = Duration::from_secs(11);
            change(&mut membership);
            watchdog.check(Duration::ZERO, &membership, None);
            watchdog.has_expired()
        });
        assert_eq!(expired, [true, false, false, false, false]);
    }
}
