//! Sending inputs: each at once, and again at intervals until the other end has it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use thorp_core::StateHash;

use super::{REPEAT_INTERVAL, Timer, ledger::MOST_AHEAD};
use crate::net::{config::MOST_PLAYERS, input::Input};

/// What a datagram has room for beside the longest envelope.
pub(super) const BATCH_BYTES: usize = 1080;
/// In one interval, which makes at most about a megabyte a second.
const MOST_BATCHES: usize = 48;

/// An input with its place, and without its padding.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) turn: u64,
    pub(super) seat: usize,
    present: Option<(u64, Vec<u32>, Vec<u8>)>,
}

impl Entry {
    fn new(turn: u64, seat: usize, input: &Input) -> Self {
        let hashes = input.hashes().map(|hash| hash.0).collect();
        Self {
            turn,
            seat,
            present: (!input.is_absent)
                .then(|| (input.hashed_before, hashes, input.unpadded_orders().into())),
        }
    }

    pub(super) fn input(&self) -> Input {
        self.present.as_ref().map_or_else(Input::absent, |(before, hashes, orders)| {
            Input::new(*before, hashes.iter().copied().map(StateHash), orders.iter().copied())
        })
    }
}

#[derive(Default)]
pub(super) struct Relay {
    /// For each seat, the first turn that has not been sent in this interval.
    sent: [u64; MOST_PLAYERS],
    batches_left: usize,
    next_repeat: Timer,
}

impl Relay {
    /// The batches to send now. There is at least one in each interval, though it may be empty.
    ///
    /// For each seat, the other end lacks the inputs from `has` on, and there are those up to `ends`.
    pub(super) fn due(
        &mut self,
        elapsed: Duration,
        has: &[u64],
        ends: &[u64],
        input: impl Fn(u64, usize) -> Option<Input>,
    ) -> Vec<Vec<Entry>> {
        let (mut batches, mut room) = (Vec::new(), 0);
        if self.next_repeat.is_due(elapsed, REPEAT_INTERVAL) {
            (self.sent, self.batches_left) = ([0; MOST_PLAYERS], MOST_BATCHES);
            (batches, room) = (vec![Vec::new()], BATCH_BYTES);
        }
        self.sent.iter_mut().zip(has).for_each(|(sent, &has)| *sent = has.max(*sent));
        let limit = has.iter().min().map_or(0, |least| least.saturating_add(MOST_AHEAD));
        // The earliest turn goes first, since the other end waits for that.
        while let Some(seat) = (0..has.len())
            .filter(|&seat| self.sent[seat] < ends[seat].min(limit))
            .min_by_key(|&seat| self.sent[seat])
            && let Some(input) = input(self.sent[seat], seat)
        {
            let entry = Entry::new(self.sent[seat], seat, &input);
            let len = postcard::to_allocvec(&entry).map_or(0, |bytes| bytes.len());
            if len > room {
                let Some(left) = self.batches_left.checked_sub(1) else { break };
                (self.batches_left, room) = (left, BATCH_BYTES);
                batches.push(Vec::new());
            }
            if let Some(batch) = batches.last_mut() {
                batch.push(entry);
            }
            (room, self.sent[seat]) = (room - len, self.sent[seat] + 1);
        }
        batches
    }
}
