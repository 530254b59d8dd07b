//! The envelope around each of GGRS's messages.
//!
//! GGRS trusts what it is given, so nothing reaches it without the right checksum.

use serde::{Deserialize, Serialize};
use twox_hash::XxHash32;

use super::{
    fragment::{self, Fragment},
    greeting::Greeting,
};
use crate::net::{VERSION, input::Seats, transport::MOST_BYTES_SENT};

/// This, the version and the checksum keep their places, so that any two releases can tell that they differ.
const MAGIC: [u8; 4] = *b"THRN";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    /// Tells a peer from one that is started later at the same address.
    pub(super) sender: u32,
    /// The seats that the sender still plays with.
    pub(super) present: Seats,
    /// How many turns the sender has in full.
    pub(super) turns: u64,
    /// The sender hears all whom it waits for.
    pub(super) is_ready: bool,
    /// It changes with each round trip of the sender's handshakes, which others may wait for.
    pub(super) handshakes: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Body {
    Greeting(Greeting),
    Ggrs(ggrs::Message),
    Goodbye,
    /// Of a message of GGRS's.
    Fragment(Fragment),
    /// A goodbye from one whose game makes no progress.
    Stalled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unopened {
    Junk,
    OtherVersion(u8),
}

pub(super) fn seal(header: Header, body: &Body) -> Vec<u8> {
    let start = [&MAGIC[..], &[VERSION]].concat();
    let mut bytes = postcard::to_extend(&(header, body), start).expect("a `Vec` takes any value");
    bytes.extend(XxHash32::oneshot(0, &bytes).to_le_bytes());
    bytes
}

/// One datagram if the message fits, and else one for each fragment. `serial` should differ from
/// call to call.
pub(super) fn seal_message(header: Header, message: &ggrs::Message, serial: u32) -> Vec<Vec<u8>> {
    let whole = seal(header, &Body::Ggrs(message.clone()));
    if whole.len() <= MOST_BYTES_SENT {
        return vec![whole];
    }
    let bytes = postcard::to_allocvec(message).expect("a `Vec` takes any value");
    let fragments = fragment::split(&bytes, serial).into_iter();
    fragments.map(|fragment| seal(header, &Body::Fragment(fragment))).collect()
}

pub(super) fn open(bytes: &[u8]) -> Result<(Header, Body), Unopened> {
    let (sealed, checksum) = bytes.split_last_chunk().ok_or(Unopened::Junk)?;
    let rest = sealed.strip_prefix(&MAGIC);
    match rest.filter(|_| XxHash32::oneshot(0, sealed) == u32::from_le_bytes(*checksum)) {
        Some([VERSION, contents @ ..]) => postcard::from_bytes(contents).or(Err(Unopened::Junk)),
        Some(&[other, ..]) => Err(Unopened::OtherVersion(other)),
        _ => Err(Unopened::Junk),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header() -> Header {
        Header { sender: 300, present: Seats::first(3), turns: 5, is_ready: true, handshakes: 9 }
    }

    #[test]
    fn any_damage_or_cut_makes_it_junk() {
        let bytes = seal(header(), &Body::Goodbye);
        assert_eq!(bytes[..bytes.len() - 4], *b"THRN\x03\xac\x02\x07\x05\x01\x09\x02");
        assert_eq!(open(&bytes), Ok((header(), Body::Goodbye)));
        for bit in 0..8 * bytes.len() {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(
                [open(&damaged), open(&bytes[..bit / 8])].map(Result::err),
                [Some(Unopened::Junk); 2]
            );
        }
    }

    #[test]
    fn the_longest_fragment_and_the_longest_greeting_fit() {
        let header = Header { sender: u32::MAX, turns: u64::MAX, ..header() };
        let bytes = vec![0; fragment::FRAGMENT_BYTES];
        let fragment = Fragment { checksum: u32::MAX, index: 254, count: 255, bytes };
        let greeting = Greeting {
            player: Some(15),
            players: vec![12, 13, 14, 15],
            window: u8::MAX,
            ticks: Some(u64::MAX),
            // No character has a longer escape.
            title: crate::text::excerpt(&"\u{202e}".repeat(5000)),
            rules_version: u32::MAX,
            policy: u32::MAX,
            seed: u64::MAX,
            tick: u64::MAX,
            hash: u32::MAX,
            scenario: u32::MAX,
        };
        for body in [Body::Fragment(fragment), Body::Greeting(greeting)] {
            let len = seal(header, &body).len();
            assert!((1000..=MOST_BYTES_SENT).contains(&len), "{len}");
        }
    }

    #[test]
    fn another_version_is_told_from_junk() {
        let mut bytes = b"THRN\x09 anything".to_vec();
        bytes.extend(XxHash32::oneshot(0, &bytes).to_le_bytes());
        assert_eq!(open(&bytes), Err(Unopened::OtherVersion(9)));
    }
}
