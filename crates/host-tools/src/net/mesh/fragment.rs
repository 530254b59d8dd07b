//! Fragmentation and reassembly of messages that are too long for one datagram.
//!
//! No fragment is acknowledged. GGRS repeats a message until it gets through, and a fragment names
//! its message by the checksum, so each repeat fills gaps that the earlier ones left.
//!
//! At most eight incomplete messages are kept from each other peer, which is at most 2.4 MB.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash32;

/// What a datagram has room for beside the longest envelope.
pub(super) const FRAGMENT_BYTES: usize = 1160;
/// Of one sender's messages. With 255 fragments at most in each, that bounds the memory.
const MOST_INCOMPLETE: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fragment {
    /// Of the whole message.
    pub(super) checksum: u32,
    pub(super) index: u8,
    pub(super) count: u8,
    pub(super) bytes: Vec<u8>,
}

/// The fragments of a message, in an order that differs with `serial`: a full queue on the way
/// drops the end of each burst, which must not be the same fragments every time.
///
/// A message that needs more than 255 gets none. GGRS's longest needs a quarter of that.
pub(super) fn split(message: &[u8], serial: u32) -> Vec<Fragment> {
    let chunks = message.chunks(FRAGMENT_BYTES);
    let Ok(count @ 1..) = u8::try_from(chunks.len()) else { return Vec::new() };
    let checksum = XxHash32::oneshot(0, message);
    let fragment = |(index, bytes)| Fragment { checksum, index, count, bytes: Vec::from(bytes) };
    let mut fragments = Vec::from_iter((0..count).zip(chunks).map(fragment));
    fragments.rotate_left((XxHash32::oneshot(serial, &[]) % u32::from(count)) as usize);
    fragments
}

/// The messages of one sender of which some fragments have arrived.
#[derive(Default)]
pub(super) struct Reassembly {
    /// The one that has waited longest for a fragment is first.
    incomplete: VecDeque<Incomplete>,
}

struct Incomplete {
    checksum: u32,
    count: u8,
    chunks: BTreeMap<u8, Vec<u8>>,
}

impl Reassembly {
    /// Gives the message if this fragment completes it.
    pub(super) fn add(&mut self, fragment: Fragment) -> Option<Vec<u8>> {
        let Fragment { checksum, index, count, bytes } = fragment;
        if index >= count || bytes.len() > FRAGMENT_BYTES {
            return None;
        }
        let is_same = |own: &Incomplete| (own.checksum, own.count) == (checksum, count);
        let known = self.incomplete.iter().position(is_same);
        let known = known.and_then(|nth| self.incomplete.remove(nth));
        let mut chunks = known.map(|own| own.chunks).unwrap_or_default();
        chunks.insert(index, bytes);
        if chunks.len() == usize::from(count) {
            let message = Vec::from_iter(chunks.into_values().flatten());
            return (XxHash32::oneshot(0, &message) == checksum).then_some(message);
        }
        if self.incomplete.len() == MOST_INCOMPLETE {
            self.incomplete.pop_front();
        }
        self.incomplete.push_back(Incomplete { checksum, count, chunks });
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(len: usize) -> Vec<u8> {
        (0..len).map(|nth| ((nth + len) % 251) as u8).collect()
    }

    fn add_all(to: &mut Reassembly, all: impl IntoIterator<Item = Fragment>) -> Vec<Vec<u8>> {
        all.into_iter().filter_map(|fragment| to.add(fragment)).collect()
    }

    #[test]
    fn a_message_of_any_length_comes_back_whole() {
        for len in [1, FRAGMENT_BYTES, FRAGMENT_BYTES + 1, 255 * FRAGMENT_BYTES] {
            let fragments = split(&message(len), 1);
            assert_eq!(fragments.len(), len.div_ceil(FRAGMENT_BYTES));
            assert!(add_all(&mut Reassembly::default(), fragments) == [message(len)]);
        }
        assert_eq!(split(&message(255 * FRAGMENT_BYTES + 1), 1), []);
    }

    #[test]
    fn repeats_fill_the_gaps_when_the_end_of_each_burst_is_lost() {
        let (long, mut reassembly) = (message(30 * FRAGMENT_BYTES), Reassembly::default());
        let arrived = (0..20).flat_map(|serial| split(&long, serial).into_iter().take(10));
        assert!(add_all(&mut reassembly, arrived).first() == Some(&long));
    }

    #[test]
    fn fragments_of_several_messages_may_mingle_and_come_twice() {
        let messages = Vec::from_iter((0..MOST_INCOMPLETE).map(|nth| message(3000 + nth)));
        let round = |index| messages.iter().map(move |own| split(own, 0).swap_remove(index));
        let arrived = [2, 0, 2, 1].into_iter().flat_map(round);
        assert!(add_all(&mut Reassembly::default(), arrived) == messages);
    }

    #[test]
    fn junk_takes_bounded_memory_and_makes_no_message() {
        let mut reassembly = Reassembly::default();
        for checksum in 0..40 {
            for (count, len) in [(0, 9), (2, 9), (255, FRAGMENT_BYTES), (254, 2 * FRAGMENT_BYTES)] {
                let junk = |index| Fragment { checksum, index, count, bytes: vec![7; len] };
                assert!(
                    add_all(&mut reassembly, (0..=255).filter(|&n| n != 5).map(junk)).is_empty()
                );
            }
        }
        let chunks = reassembly.incomplete.iter().flat_map(|own| own.chunks.values());
        assert_eq!(chunks.map(Vec::len).sum::<usize>(), MOST_INCOMPLETE * 254 * FRAGMENT_BYTES);
        assert!(add_all(&mut reassembly, split(&message(5000), 0)) == [message(5000)]);
    }
}
