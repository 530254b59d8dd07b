//! What each seat sends for each tick.

use serde::{Deserialize, Serialize};
use thorp_core::StateHash;

use super::config::MOST_PLAYERS;

/// The bytes of commands in one input.
pub(super) const ORDER_BYTES: usize = 128;
/// More than one, so that the hashes of several ticks that were confirmed at once catch up.
pub(super) const MOST_HASHES: usize = 4;

/// One seat's part of a turn. Every field is of one width, as GGRS needs for spectators.
///
/// The default is an input that says nothing, which is also the prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Input {
    /// The seat's player is not there, and another sends this in its place.
    pub(super) is_absent: bool,
    hash_count: u8,
    /// How many of the game's ticks come before those of `hashes`.
    pub(super) hashed_before: u64,
    /// Of the sender's confirmed ticks, going on from the last that it sent.
    hashes: [u32; MOST_HASHES],
    /// The next bytes of the sender's orders. Serde's arrays end at 32.
    orders: [[u8; 32]; ORDER_BYTES / 32],
}

/// The inputs of all seats for one tick. The host has the first seat, and the others follow by number.
pub(super) type Turn = [Input; MOST_PLAYERS];

impl Input {
    pub(super) fn new(
        hashed_before: u64,
        hashes: impl Iterator<Item = StateHash>,
        orders: impl Iterator<Item = u8>,
    ) -> Self {
        let mut input = Self { hashed_before, ..Self::default() };
        for (slot, hash) in input.hashes.iter_mut().zip(hashes) {
            *slot = hash.0;
            input.hash_count += 1;
        }
        input.orders.as_flattened_mut().iter_mut().zip(orders).for_each(|(to, from)| *to = from);
        input
    }

    pub(super) fn absent() -> Self {
        Self { is_absent: true, ..Self::default() }
    }

    pub(super) fn hashes(&self) -> impl Iterator<Item = StateHash> {
        self.hashes.into_iter().take(self.hash_count.into()).map(StateHash)
    }

    /// Without the padding, so the zero that ends the last order may be missing too.
    pub(super) fn unpadded_orders(&self) -> &[u8] {
        let used = self.orders.iter().rposition(|row| *row != [0; 32]).map_or(0, |last| last + 1);
        let bytes = self.orders[..used].as_flattened();
        &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
    }

    pub(super) fn orders(&self) -> &[u8] {
        self.orders.as_flattened()
    }
}

/// A set of seats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seats(u8);

impl Seats {
    pub(super) fn first(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    pub(super) fn has(self, seat: usize) -> bool {
        self.0 & (1 << seat) != 0
    }

    pub(super) fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub(super) fn remove(&mut self, seat: usize) {
        self.0 &= !(1 << seat);
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
