//! Commands on their way. Each seat's are one stream of bytes, cut into its inputs, so any number
//! can be given at once. Each happens in the tick whose input has its last byte, or in a pause
//! in the first tick after it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use thorp_core::{Command, Issuer, Tick};

use super::{
    config::MOST_PLAYERS,
    input::{Input, ORDER_BYTES, Turn},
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

/// It has no issuer, since that follows from the seat.
#[derive(Clone, Serialize, Deserialize)]
enum Order {
    /// From any seat but the host's, this means no more than the next.
    AsAdmin(SentCue),
    AsPlayer(SentCue),
    Pause,
    Resume,
}

/// A [`Cue`] as it travels.
#[derive(Clone, Serialize, Deserialize)]
struct SentCue {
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
        let sent = SentCue {
            command: shortened(&cue.command),
            late_names: cue.late_names.clone(),
            spawn_name: cue.spawn_name.clone(),
            settings: cue.settings.iter().map(shortened).collect(),
        };
        if cue.issuer == Issuer::Admin { Self::AsAdmin(sent) } else { Self::AsPlayer(sent) }
    }

    fn into_cue(self, seat: usize, players: &[u8]) -> Option<Cue> {
        let (issuer, sent) = match self {
            Self::AsAdmin(sent) if seat == 0 => (Issuer::Admin, sent),
            Self::AsAdmin(sent) | Self::AsPlayer(sent) => {
                (Issuer::Player(*players.get(seat)?), sent)
            }
            Self::Pause | Self::Resume => return None,
        };
        Some(Cue {
            late_names: sent.late_names,
            spawn_name: sent.spawn_name,
            settings: sent.settings.iter().map(|short| lengthened(short)).collect::<Option<_>>()?,
            ..plain_cue(issuer, lengthened(&sent.command)?)
        })
    }

    /// They end with a zero, and have no other.
    fn bytes(&self) -> Vec<u8> {
        postcard::to_allocvec_cobs(self).expect("a `Vec` takes any value")
    }
}

/// A tick and a verb matter only in a scenario's own commands.
pub(super) fn plain_cue(issuer: Issuer, command: Command) -> Cue {
    Cue::plain(Tick(0), issuer, command)
}

/// This peer's orders, from when they are given until they have happened.
#[derive(Default)]
pub(super) struct Outbox {
    /// Not in an input yet.
    bytes: VecDeque<u8>,
    waiting: VecDeque<Waiting>,
    /// So many of those are in confirmed turns, and wait only for a pause to end.
    read: usize,
    commands: usize,
}

struct Waiting {
    bytes: Vec<u8>,
    is_command: bool,
    spawn_name: Option<String>,
}

impl Outbox {
    /// Takes all of them, or none.
    pub(super) fn add(&mut self, cues: &[Cue]) -> Result<(), NotSent> {
        if self.commands + cues.len() > MOST_WAITING {
            return Err(NotSent::Full);
        }
        let is_taken =
            |name: &&String| self.waiting.iter().any(|own| own.spawn_name.as_ref() == Some(name));
        if let Some(name) = cues.iter().filter_map(|cue| cue.spawn_name.as_ref()).find(is_taken) {
            return Err(NotSent::Unreadable(format!("the name `{}` is taken", excerpt(name))));
        }
        let orders = Vec::from_iter(cues.iter().map(|cue| Waiting {
            bytes: Order::of(cue).bytes(),
            is_command: true,
            spawn_name: cue.spawn_name.clone(),
        }));
        if orders.iter().any(|order| order.bytes.len() > LONGEST_ORDER) {
            return Err(NotSent::Unreadable(format!(
                "it takes more than {} KiB to send",
                LONGEST_ORDER >> 10
            )));
        }
        orders.into_iter().for_each(|order| self.push(order));
        Ok(())
    }

    /// It has no limit, or a full outbox could not end the pause that it waits for.
    pub(super) fn set_paused(&mut self, is_paused: bool) {
        let order = if is_paused { Order::Pause } else { Order::Resume };
        self.push(Waiting { bytes: order.bytes(), is_command: false, spawn_name: None });
    }

    fn push(&mut self, order: Waiting) {
        self.bytes.extend(&order.bytes);
        self.commands += usize::from(order.is_command);
        self.waiting.push_back(order);
    }

    /// The bytes for the next input.
    pub(super) fn take(&mut self) -> impl Iterator<Item = u8> {
        self.bytes.drain(..self.bytes.len().min(ORDER_BYTES))
    }

    pub(super) fn note_read(&mut self, orders: usize) {
        self.read = self.waiting.len().min(self.read + orders);
    }

    pub(super) fn note_tick(&mut self) {
        let happened = self.waiting.drain(..std::mem::take(&mut self.read));
        self.commands -= happened.filter(|order| order.is_command).count();
    }

    /// The seat has been absent, so its later inputs count for nothing, and their orders are sent again.
    pub(super) fn start_again(&mut self) {
        self.bytes =
            self.waiting.range(self.read..).flat_map(|order| &order.bytes).copied().collect();
    }

    pub(super) fn commands(&self) -> usize {
        self.commands
    }
}

/// Reads the orders of all seats out of the turns, which it must be given in order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Reader {
    unfinished: [Vec<u8>; MOST_PLAYERS],
    /// The commands for the next tick, each with its seat.
    held: Vec<(usize, Order)>,
    pub(super) paused_by: Option<u8>,
}

/// What a turn says.
pub(super) struct Reading {
    /// How many orders of each seat end in it.
    pub(super) counts: [usize; MOST_PLAYERS],
    /// The commands of its tick, by seat and then as they were given. In a pause it has no tick.
    pub(super) cues: Option<Vec<Cue>>,
}

impl Reader {
    /// Bytes that are no order are passed over, by every peer alike.
    pub(super) fn read(&mut self, turn: &Turn, players: &[u8]) -> Reading {
        let mut counts = [0; MOST_PLAYERS];
        for (seat, (&player, input)) in players.iter().zip(turn).enumerate() {
            for order in orders_ending_in(input, &mut self.unfinished[seat]) {
                counts[seat] += 1;
                match order {
                    Order::Pause => self.paused_by = self.paused_by.or(Some(player)),
                    Order::Resume => self.paused_by = None,
                    command => self.held.push((seat, command)),
                }
            }
        }
        let cues = self.paused_by.is_none().then(|| {
            self.held.sort_by_key(|&(seat, _)| seat);
            self.held.drain(..).filter_map(|(seat, order)| order.into_cue(seat, players)).collect()
        });
        Reading { counts, cues }
    }
}

fn orders_ending_in(input: &Input, unfinished: &mut Vec<u8>) -> Vec<Order> {
    let mut orders = Vec::new();
    if input.is_absent {
        unfinished.clear();
    }
    for &byte in input.orders() {
        if byte != 0 && unfinished.len() < LONGEST_ORDER {
            unfinished.push(byte);
        } else if byte == 0 && !unfinished.is_empty() {
            orders.extend(postcard::from_bytes_cobs::<Order>(unfinished).ok());
            unfinished.clear();
        }
    }
    orders
}

#[cfg(test)]
mod tests {
    use super::*;

    const CUSTOM: Command = Command::Custom { tag: 1, value: 2 };

    /// What the players 2 and 5 are taken to say, if both send these bytes.
    fn read(bytes: &[u8]) -> Vec<(Issuer, Command)> {
        let mut reader = Reader::default();
        let turn =
            |chunk: &[u8]| [Input::new(0, [].into_iter(), chunk.iter().copied()); MOST_PLAYERS];
        let cues = bytes
            .chunks(ORDER_BYTES)
            .flat_map(|chunk| reader.read(&turn(chunk), &[2, 5]).cues.unwrap());
        cues.map(|cue| (cue.issuer, cue.command)).collect()
    }

    fn bytes_as(issuer: Issuer) -> Vec<u8> {
        Order::of(&plain_cue(issuer, CUSTOM)).bytes()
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
