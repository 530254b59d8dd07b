//! A game among fixed players, each of whom talks to all the others, over GGRS.
//!
//! GGRS carries, repeats and predicts one input for each seat and tick, and measures ping and who is ahead.
//! A greeting goes out 20 times a second, for the comparison at the start and as a sign of life.
//! `tests/net/ggrs_findings.rs` and `sync_test.rs` show each of these on bare GGRS 0.13:
//!
//! | GGRS | So Thorp |
//! |---|---|
//! | With a prediction window of 0 never saves, and so detects no desync | Sends its own hashes |
//! | With a window of 0 cannot read on after one lost receipt, which stops a spectator for good | Makes lockstep of a narrow window, and shows only confirmed ticks |
//! | Repeats a command when it predicts by the last input | Predicts no command |
//! | Repeats an input when its delay is raised, and drops some when that is lowered | Leaves that delay at 0, and shows the world so many ticks behind the inputs |
//! | In a stall keeps only the first input of a frame, and returns `Ok` without advancing | Makes each tick's input once, and counts the advances |
//! | Does not get inputs of differing sizes to a spectator | Has inputs of one width |
//! | Repeats all unacknowledged inputs in one message, however long that gets | Sends a long message in fragments |
//! | Cannot read on when the receipts for more than two windows of inputs are lost | Makes a spectator's receipts from the count in its envelopes |
//! | Passes its sync test without checksums, and never mispredicts there | Gives it checksums, and tests rollback on a faulty network |
//! | Panics at a disconnect while exactly caught up | Never lets it disconnect a player |
//! | Leaves those who remain with different last inputs of a vanished player | Starts a new session among them, in which the one who has the most sends for the empty seat |
//! | Binds all interfaces with its own socket (read in its source) | Opens its own |

// From the wire up:
// - `datagram`, `fragment`: how a message travels.
// - `membership`, `greeting`, `watchdog`: who is there, with the same game, and whether that gets on.
// - `session`, `players`, `spectators`: GGRS, which turns each seat's inputs into one list of turns.
// - `role`: when a player or a spectator plays them.

mod datagram;
mod fragment;
mod greeting;
mod membership;
mod players;
mod role;
mod session;
mod spectators;
mod watchdog;

use std::time::Duration;

use greeting::Greeting;
pub use greeting::{Difference, Disagreement};
use membership::Membership;
use role::{Parts, Player, Spectator};
use watchdog::Watchdog;

use super::{Config, Confirmed, Member, State, Transport, game::Game, log::Log, peer::Topology};
use crate::Run;

/// How long a refused peer goes on greeting, so that the others learn what differs too.
const REFUSAL_TIME: Duration = Duration::from_secs(1);
/// How far a spectator may fall behind. Players are never more than a window apart.
const KEPT_TURNS: usize = 4096;

enum Role {
    Player(Box<Player>),
    Spectator(Box<Spectator>),
}

pub(super) struct Mesh {
    membership: Membership,
    log: Log,
    role: Role,
    watchdog: Watchdog,
    /// The turns that the others must have before this peer may go.
    turns_owed: Option<u64>,
    refused_for: Duration,
    is_over: bool,
}

impl Mesh {
    pub(super) fn new(transport: Box<dyn Transport>, config: &Config, run: &Run) -> Self {
        let membership = Membership::new(transport, config, Greeting::new(config, run));
        Self {
            role: match membership.seat() {
                Some(seat) => Role::Player(Player::new(seat, config, run).into()),
                None => Role::Spectator(Box::default()),
            },
            membership,
            log: Log::starting_at(0, KEPT_TURNS),
            watchdog: Watchdog::new(config.timeout),
            turns_owed: None,
            refused_for: Duration::ZERO,
            is_over: false,
        }
    }
}

impl Topology for Mesh {
    fn update(&mut self, game: &mut Game, elapsed: Duration, feed: &mut dyn FnMut(Confirmed<'_>)) {
        let news = (elapsed, self.membership.receive(elapsed));
        let mut parts = Parts { membership: &mut self.membership, log: &mut self.log, game };
        match &mut self.role {
            _ if parts.membership.disagreement().is_some() => {
                self.refused_for += elapsed.min(REFUSAL_TIME / 10);
            }
            Role::Player(_) if parts.membership.is_cut_off => {}
            Role::Player(player) => player.update(&mut parts, news, feed),
            Role::Spectator(spectator) => spectator.update(&mut parts, news, feed),
        }

        let membership = &mut self.membership;
        if game.turns > 0 && game.is_settled() {
            self.turns_owed.get_or_insert(game.turns);
        }
        membership.header.handshakes = match &self.role {
            Role::Player(player) => player.handshakes(),
            Role::Spectator(spectator) => spectator.handshakes(),
        } as u8;
        self.watchdog.check(elapsed, membership, self.turns_owed);
        // One who has finished only stops waiting, since the others may have more to play.
        membership.has_stalled |= self.watchdog.has_expired() && self.turns_owed.is_none();

        let others = || membership.contacts.iter().filter(|contact| contact.is_there());
        self.is_over = membership.is_cut_off
            || membership.has_stalled
            || self.watchdog.has_expired()
            || self.refused_for >= REFUSAL_TIME
            || self.turns_owed.is_some_and(|owed| others().all(|other| other.turns() >= owed));
        if self.is_over { membership.say_goodbye() } else { membership.greet() }
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn leave(&mut self, _: &mut Game, _: &mut dyn FnMut(Confirmed<'_>)) {
        self.is_over = true;
        self.membership.say_goodbye();
    }

    fn state(&self, game: &Game) -> State {
        if let Some(disagreement) = self.membership.disagreement() {
            State::Refused(disagreement.clone())
        } else if self.turns_owed.is_some() {
            State::Finished
        } else if self.membership.is_cut_off {
            State::CutOff
        } else if self.membership.has_stalled {
            State::Stalled
        } else if game.turns > 0 {
            State::Playing
        } else {
            State::Waiting
        }
    }

    fn members(&self, game: &Game) -> Vec<Member> {
        let (membership, mut members) = (&self.membership, game.members());
        for (nth, contact) in membership.contacts.iter().enumerate() {
            let heard = contact.heard.as_ref().map(|(_, greeting)| greeting.seat());
            let Some(seat) = contact.expected.or(heard) else { continue };
            let place = members.iter().position(|own| own.seat == seat && seat.player().is_some());
            let place = place.unwrap_or_else(|| {
                members.push(Member::new(seat));
                members.len() - 1
            });
            let ping = match &self.role {
                Role::Player(player) => player.ping(nth, contact),
                Role::Spectator(spectator) => spectator.ping(),
            };
            let (address, ping) = (Some(contact.address), ping.filter(|_| contact.is_there()));
            members[place] =
                Member { address, link: membership.link(contact), ping, ..members[place] };
        }
        members.extend(game.seat.is_none().then(Member::own_spectator));
        members
    }
}
