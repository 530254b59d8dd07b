//! Sending one long parcel in chunks, of which only the lost ones are repeated.
//!
//! The sender slows down when the ping grows, and not for a loss. So it leaves the players' datagrams no long
//! queue to stand in, and is still fast on a poor radio link.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};

use super::{REPEAT_INTERVAL, unique_id};

pub(super) const CHUNK_BYTES: usize = 1120;
/// No longer world is sent or taken in, packed or not.
pub(super) const MOST_WORLD_BYTES: usize = 256 << 20;
/// The chunks from the first missing one on that a receipt tells of.
const SPAN: u32 = 4096;
const FEWEST_UNDER_WAY: usize = 16;
const MOST_UNDER_WAY: usize = 512;
/// More at once would overflow a socket's buffer.
const LONGEST_BURST: usize = 48;

#[derive(Serialize, Deserialize)]
pub(super) struct Chunk {
    /// A guest whom the host has forgotten meanwhile is sent another.
    pub(super) parcel: u64,
    pub(super) len: u32,
    pub(super) index: u32,
    pub(super) bytes: Vec<u8>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Receipt {
    parcel: u64,
    first_missing: u32,
    /// A bit for each chunk from that one on.
    has: Vec<u8>,
}

pub(super) struct Upload {
    id: u64,
    bytes: Vec<u8>,
    /// The first chunk that has never been sent.
    next: u32,
    /// When each was last sent.
    unacknowledged: BTreeMap<u32, Duration>,
    window: usize,
    now: Duration,
    least_ping: Duration,
}

impl Upload {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Self {
            id: unique_id(),
            bytes,
            next: 0,
            unacknowledged: BTreeMap::new(),
            window: FEWEST_UNDER_WAY,
            now: Duration::ZERO,
            least_ping: Duration::MAX,
        }
    }

    pub(super) fn percent(&self) -> u8 {
        ((self.next as usize - self.unacknowledged.len()) * 100
            / self.bytes.len().div_ceil(CHUNK_BYTES)) as u8
    }

    pub(super) fn take(&mut self, receipt: &Receipt, ping: Duration) {
        if receipt.parcel != self.id {
            return;
        }
        let has = |nth: u32| {
            receipt.has.get(nth as usize / 8).is_some_and(|byte| byte >> (nth % 8) & 1 == 1)
        };
        let before = self.unacknowledged.len();
        self.unacknowledged.retain(|index, _| {
            index.checked_sub(receipt.first_missing).is_some_and(|nth| !has(nth))
        });
        let arrived = before - self.unacknowledged.len();

        self.least_ping = self.least_ping.min(ping);
        let is_queueing = ping > self.least_ping + self.least_ping / 4 + REPEAT_INTERVAL;
        let window =
            if is_queueing { self.window.saturating_sub(arrived) } else { self.window + arrived };
        self.window = window.clamp(FEWEST_UNDER_WAY, MOST_UNDER_WAY);
    }

    pub(super) fn due(&mut self, elapsed: Duration, ping: Duration) -> Vec<Chunk> {
        self.now = self.now.saturating_add(elapsed);
        let is_lost = |sent: Duration| self.now - sent > ping + ping / 4 + 2 * REPEAT_INTERVAL;
        let lost =
            Vec::from_iter(self.unacknowledged.iter().filter(|it| is_lost(*it.1)).map(|it| *it.0));
        let room =
            self.window.saturating_sub(self.unacknowledged.len() - lost.len()).min(LONGEST_BURST);
        let oldest = self.unacknowledged.keys().next().copied().unwrap_or(self.next);
        let end = (oldest + SPAN).min(self.bytes.len().div_ceil(CHUNK_BYTES) as u32);
        lost.into_iter().chain(self.next..end).take(room).map(|index| self.chunk(index)).collect()
    }

    fn chunk(&mut self, index: u32) -> Chunk {
        self.next = self.next.max(index + 1);
        self.unacknowledged.insert(index, self.now);
        let bytes = self.bytes.chunks(CHUNK_BYTES).nth(index as usize).unwrap_or_default().into();
        Chunk { parcel: self.id, len: self.bytes.len() as u32, index, bytes }
    }
}

/// It takes memory only as chunks arrive.
pub(super) struct Download {
    pub(super) id: u64,
    pub(super) len: usize,
    /// All up to the first gap, and the chunks after that.
    bytes: Vec<u8>,
    early: BTreeMap<u32, Vec<u8>>,
}

impl Download {
    /// For the parcel of this chunk, unless that is too long.
    pub(super) fn of(chunk: &Chunk) -> Option<Self> {
        let len = Some(chunk.len as usize).filter(|&len| len <= MOST_WORLD_BYTES)?;
        Some(Self { id: chunk.parcel, len, bytes: Vec::new(), early: BTreeMap::new() })
    }

    pub(super) fn received(&self) -> usize {
        self.bytes.len() + self.early.values().map(Vec::len).sum::<usize>()
    }

    pub(super) fn whole(&self) -> Option<&[u8]> {
        (self.bytes.len() == self.len).then_some(&self.bytes)
    }

    pub(super) fn add(&mut self, chunk: Chunk) {
        let is_awaited =
            chunk.index.checked_sub(self.first_missing()).is_some_and(|nth| nth < SPAN);
        let left = self.len.saturating_sub((chunk.index as usize).saturating_mul(CHUNK_BYTES));
        if is_awaited && left > 0 && chunk.bytes.len() == left.min(CHUNK_BYTES) {
            self.early.insert(chunk.index, chunk.bytes);
        }
        while let Some(bytes) = self.early.remove(&self.first_missing()) {
            self.bytes.extend(bytes);
        }
    }

    pub(super) fn receipt(&self) -> Receipt {
        let (first_missing, mut has) = (self.first_missing(), Vec::new());
        for nth in self.early.keys().map(|index| (index - first_missing) as usize) {
            has.resize(nth / 8 + 1, 0);
            has[nth / 8] |= 1 << (nth % 8);
        }
        Receipt { parcel: self.id, first_missing, has }
    }

    fn first_missing(&self) -> u32 {
        self.bytes.len().div_ceil(CHUNK_BYTES) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chunk(len: usize, index: u32, bytes: usize) -> Chunk {
        Chunk { parcel: 1, len: len as u32, index, bytes: vec![7; bytes] }
    }

    #[test]
    fn a_parcel_arrives_whole_and_only_lost_chunks_are_repeated() {
        let bytes = Vec::from_iter((0..6000 * CHUNK_BYTES + 5).map(|nth| (nth % 251) as u8));
        let (mut upload, mut download, mut sent) = (Upload::new(bytes.clone()), None, 0);
        while upload.percent() < 100 {
            for chunk in upload.due(REPEAT_INTERVAL, REPEAT_INTERVAL).into_iter().rev() {
                sent += 1;
                if sent % 5 != 0 {
                    download.get_or_insert_with(|| Download::of(&chunk).unwrap()).add(chunk);
                }
            }
            upload.take(&download.as_ref().unwrap().receipt(), REPEAT_INTERVAL);
        }
        assert!(download.unwrap().whole() == Some(&bytes));
        assert_eq!(sent - sent / 5, 6001);
    }

    #[test]
    fn a_parcel_past_the_limit_is_refused_and_chunks_that_do_not_fit_are_dropped() {
        assert!(Download::of(&chunk(MOST_WORLD_BYTES + 1, 0, CHUNK_BYTES)).is_none());
        let len = 2 * CHUNK_BYTES + 9;
        let mut download = Download::of(&chunk(len, 0, 0)).unwrap();
        for (index, bytes) in
            [(0, 9), (1, CHUNK_BYTES + 1), (2, CHUNK_BYTES), (3, 0), (SPAN, 9), (u32::MAX, 9)]
        {
            download.add(chunk(len, index, bytes));
        }
        assert!(download.bytes.is_empty() && download.early.is_empty());
    }
}
