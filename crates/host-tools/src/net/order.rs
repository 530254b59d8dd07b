//! Commands on their way. Each seat's are one stream of bytes, cut into its inputs, so any number
//! can be given at once. Each happens in the tick whose input has its last byte.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use thorp_core::{Command, Issuer, Tick};

use super::{
    config::MOST_PLAYERS,
    input::{ORDER_BYTES, Turn},
};
use crate::{cue::Cue, text::excerpt};

const MOST_WAITING: usize = 10_000;
/// More than a spawn with a shelf for each item takes.
const LONGEST_ORDER: usize = 32 << 10;

/// Why a command was not sent. One that the world refuses is sent, and comes back as an event.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotSent {
    /// A key, a name or a value of it is wrong. This says which, and what would be right.
    #[error("{0}")]
    Unreadable(String),
    /// This peer only watches.
    #[error("a spectator gives no commands")]
    Spectator,
    /// Its issuer is another player, or the admin while this is not the host.
    #[error("a player gives commands only as itself, and the host also as the admin")]
    OtherSeat,
    /// Too many of this peer's commands are still on their way.
    #[error("{MOST_WAITING} commands are on their way already")]
    Full,
    /// No more ticks will be played.
    #[error("the game is over")]
    Over,
}

/// A [`Cue`] as it travels. It has no issuer, since that follows from the seat.
#[derive(Serialize, Deserialize)]
struct Order {
    /// The host does without its rights as the admin. From any other seat it means nothing.
    as_player: bool,
    command: Vec<u8>,
    late_names: Vec<String>,
    spawn_name: Option<String>,
    settings: Vec<Vec<u8>>,
}

/// A command's bytes, less the zeros at their end.
fn shortened(command: &Command) -> Vec<u8> {
    let bytes = command.to_bytes();
    bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].into()
}

fn lengthened(short: &[u8]) -> Option<Command> {
    let mut bytes = [0; Command::BYTES];
    bytes.get_mut(..short.len())?.copy_from_slice(short);
    Command::from_bytes(&bytes).ok()
}

impl Order {
    fn of(cue: &Cue) -> Self {
        Self {
            as_player: cue.issuer != Issuer::Admin,
            command: shortened(&cue.command),
            late_names: cue.late_names.clone(),
            spawn_name: cue.spawn_name.clone(),
            settings: cue.settings.iter().map(shortened).collect(),
        }
    }

    fn into_cue(self, seat: usize, player: u8) -> Option<Cue> {
        let is_admin = seat == 0 && !self.as_player;
        let issuer = if is_admin { Issuer::Admin } else { Issuer::Player(player) };
        Some(Cue {
            late_names: self.late_names,
            spawn_name: self.spawn_name,
            settings: self.settings.iter().map(|short| lengthened(short)).collect::<Option<_>>()?,
            ..plain_cue(issuer, lengthened(&self.command)?)
        })
    }
}

/// A tick and a verb matter only in a scenario's own commands.
pub(super) fn plain_cue(issuer: Issuer, command: Command) -> Cue {
    Cue::plain(Tick(0), issuer, command)
}

/// This peer's commands, from when they are given until they have happened.
#[derive(Default)]
pub(super) struct Outbox {
    /// Not in an input yet. Each order ends with a zero, and has no other.
    bytes: VecDeque<u8>,
    /// For each that has not happened, the name that it gives.
    waiting: VecDeque<Option<String>>,
}

impl Outbox {
    /// Takes all of them, or none.
    pub(super) fn add(&mut self, cues: &[Cue]) -> Result<(), NotSent> {
        if self.waiting.len() + cues.len() > MOST_WAITING {
            return Err(NotSent::Full);
        }
        let mut names = cues.iter().filter_map(|cue| cue.spawn_name.as_ref());
        if let Some(name) = names.find(|&name| self.waiting.iter().flatten().any(|own| own == name))
        {
            return Err(NotSent::Unreadable(format!("the name `{}` is taken", excerpt(name))));
        }
        let encode = |cue| {
            let bytes = postcard::to_allocvec_cobs(&Order::of(cue)).ok();
            bytes.filter(|bytes| bytes.len() <= LONGEST_ORDER)
        };
        let orders: Option<Vec<_>> = cues.iter().map(encode).collect();
        let too_long = || format!("it takes more than {} KiB to send", LONGEST_ORDER >> 10);
        self.bytes.extend(orders.ok_or_else(|| NotSent::Unreadable(too_long()))?.concat());
        self.waiting.extend(cues.iter().map(|cue| cue.spawn_name.clone()));
        Ok(())
    }

    /// The bytes for the next input.
    pub(super) fn take(&mut self) -> impl Iterator<Item = u8> {
        self.bytes.drain(..self.bytes.len().min(ORDER_BYTES))
    }

    pub(super) fn note_happened(&mut self) {
        self.waiting.pop_front();
    }

    pub(super) fn waiting(&self) -> usize {
        self.waiting.len()
    }
}

/// Reads the orders of all seats out of the turns, which it must be given in order.
#[derive(Clone, Default)]
pub(super) struct Reader {
    unfinished: [Vec<u8>; MOST_PLAYERS],
}

impl Reader {
    /// The orders that end in this turn, by seat and then as they were given, each with its seat.
    /// Bytes that are no order are passed over, by every peer alike.
    pub(super) fn read(&mut self, turn: &Turn, players: &[u8]) -> Vec<(usize, Cue)> {
        let mut cues = Vec::new();
        for (seat, (&player, input)) in players.iter().zip(turn).enumerate() {
            let bytes = &mut self.unfinished[seat];
            for &byte in input.orders() {
                if byte != 0 && bytes.len() < LONGEST_ORDER {
                    bytes.push(byte);
                } else if byte == 0 && !bytes.is_empty() {
                    let order = postcard::from_bytes_cobs::<Order>(bytes).ok();
                    let cue = order.and_then(|order| order.into_cue(seat, player));
                    cues.extend(cue.map(|cue| (seat, cue)));
                    bytes.clear();
                }
            }
        }
        cues
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::input::Input;

    const CUSTOM: Command = Command::Custom { tag: 1, value: 2 };

    /// What the players 2 and 5 are taken to say, if both send these bytes.
    fn read(bytes: &[u8]) -> Vec<(Issuer, Command)> {
        let mut reader = Reader::default();
        let turn = |chunk: &[u8]| [Input::new([].into_iter(), chunk.iter().copied()); MOST_PLAYERS];
        let cues = bytes.chunks(ORDER_BYTES).flat_map(|chunk| reader.read(&turn(chunk), &[2, 5]));
        cues.map(|(_, cue)| (cue.issuer, cue.command)).collect()
    }

    fn bytes_as(issuer: Issuer) -> Vec<u8> {
        postcard::to_allocvec_cobs(&Order::of(&plain_cue(issuer, CUSTOM))).unwrap()
    }

    #[test]
    fn the_issuer_is_the_seat_whatever_the_bytes_say() {
        let issuers = |claimed| Vec::from_iter(read(&bytes_as(claimed)).iter().map(|own| own.0));
        assert_eq!(issuers(Issuer::Admin), [Issuer::Admin, Issuer::Player(5)]);
        assert_eq!(issuers(Issuer::Player(0)), [Issuer::Player(2), Issuer::Player(5)]);
    }

    #[test]
    fn garbage_is_passed_over_and_the_next_order_is_read() {
        for garbage in [vec![0xff; 3], vec![1; 50], vec![7; 2 * LONGEST_ORDER], (0..=255).collect()]
        {
            let bytes = [garbage, vec![0], bytes_as(Issuer::Player(2))].concat();
            assert_eq!(read(&bytes), [(Issuer::Player(2), CUSTOM), (Issuer::Player(5), CUSTOM)]);
        }
    }

    #[test]
    fn an_order_has_these_bytes_in_this_version() {
        assert_eq!(bytes_as(Issuer::Player(2)), [5, 1, 6, 17, 1, 1, 1, 2, 2, 1, 1, 1, 0]);
    }
}
