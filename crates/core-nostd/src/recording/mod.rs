//! Recordings: the commands and the hash of every tick, with keyframes in between.
//!
//! A recording is the magic number, the format version, and parts. Each part has checksums of its
//! own, so one that was cut off by a kill reads up to its last whole part.

mod parts;
mod read;
mod write;

pub use parts::{NextPart, PartReader};
pub use read::{Entry, Recording, RecordingError};
use twox_hash::XxHash32;
pub use write::Recorder;

use crate::{Issuer, state::Tag, wire::Wire};

/// The version of the rules. It goes up with each release in which the same world and commands can
/// lead to another state, so that a recording from before is not taken for a desync.
pub const RULES_VERSION: u32 = 1;

const MAGIC: [u8; 8] = *b"\x89THREC\r\n";
const VERSION: u32 = 1;

/// The version of the rules.
const HEAD_TAG: Tag = *b"HEAD";
/// A snapshot.
const KEYFRAME_TAG: Tag = *b"KEYF";
/// Commands and hashes, each after its mark.
const TICKS_TAG: Tag = *b"TICK";
const END_TAG: Tag = *b"DONE";

const COMMAND_MARK: u8 = 1;
const HASH_MARK: u8 = 2;
const COMMAND_ENTRY_BYTES: usize = 1 + Issuer::WIDTH + crate::Command::BYTES;

const FRAME_BYTES: usize = 12;

/// The start of a part: its tag, its length, and a checksum of both. Without that, a damaged
/// length could not be told from a cut.
///
/// Each checksum is seeded with the one that ended the part before, so parts cannot be left out
/// or swapped unnoticed.
fn frame(tag: Tag, len: u32, seed: u32) -> [u8; FRAME_BYTES] {
    let mut frame = [0; FRAME_BYTES];
    u32::put(Tag::put(&mut frame, tag), len);
    let checksum = XxHash32::oneshot(seed, &frame[..8]);
    u32::put(&mut frame[8..], checksum);
    frame
}
