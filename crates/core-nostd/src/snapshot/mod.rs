//! The state as bytes: snapshots, the hash and the diff, from one walk over the columns.
//!
//! A snapshot is the magic number, the format version, and sections. A section is a tag of four
//! bytes, a `u32` length and its contents. The last holds the XXH32 of all bytes before its
//! contents.

#[cfg(feature = "alloc")]
mod carry;
mod diff;
mod frozen;
mod read;
mod write;

use core::fmt;

#[cfg(feature = "alloc")]
pub use carry::CarryError;
pub use diff::{Difference, Subject};
pub use read::{LoadError, Snapshot};
pub use write::BufferTooSmall;
pub(crate) use write::Pieces;

use crate::state::Tag;

/// The high bit and the line ending show a transfer as text.
const MAGIC: [u8; 8] = *b"\x89THORP\r\n";
const VERSION: u32 = 1;
const HEADER_TAG: Tag = *b"WRLD";
const END_TAG: Tag = *b"DONE";
/// The bytes of a section's tag and length.
const FRAME_BYTES: usize = 8;
const HASH_SEED: u32 = 0;

/// The XXH32 of a world's state. It prints as eight hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct StateHash(pub u32);

impl fmt::Debug for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StateHash({self})")
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

/// A section of the host's own in a snapshot. The core skips it, and the hash leaves it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostSection<'a> {
    tag: Tag,
    bytes: &'a [u8],
}

impl<'a> HostSection<'a> {
    /// `None` unless the tag starts with a lower-case letter and the bytes are under 4 GiB.
    /// `thorp-tools` keeps `name` and `cues` for itself.
    pub const fn new(tag: [u8; 4], bytes: &'a [u8]) -> Option<Self> {
        let is_valid = tag[0].is_ascii_lowercase() && bytes.len() as u64 <= u32::MAX as u64;
        if is_valid { Some(Self { tag, bytes }) } else { None }
    }

    /// The bytes that it takes in a snapshot.
    pub(crate) const fn framed_len(&self) -> u64 {
        FRAME_BYTES as u64 + self.bytes.len() as u64
    }

    /// Its name.
    pub const fn tag(&self) -> [u8; 4] {
        self.tag
    }

    /// Its contents.
    pub const fn bytes(&self) -> &'a [u8] {
        self.bytes
    }
}
