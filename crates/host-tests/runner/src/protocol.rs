//! What the matrix and the runner say to each other. Both compile this file.
//!
//! A script is a save and then orders, and has no hash of any tick. An answer is a row of replies.
//! Each order and reply is a byte, and what its docs name. Numbers are little-endian.

use core::fmt;

use thorp_core::{
    Heapless, economy::EconomyStorage, extension::Extended, prudence::PrudenceStorage,
    terrain::TerrainStorage,
};

/// Room for `crowd` or `realm`, in less than 12 MiB.
#[allow(dead_code, reason = "a machine has one of the two")]
pub(crate) type LargeStorage = Extended<
    Heapless<12_000, 8100, 1800, 8, 8, 4, 9, 500, 4, 4, 32>,
    (
        TerrainStorage<12_000, 10_000>,
        (EconomyStorage<12_000, 1800, 8, 9, 5, 4>, PrudenceStorage<12_000, 1800, 8>),
    ),
>;

/// That of the Cortex-M0: room for a small fuzz run or scenario, with as many tiles.
#[allow(dead_code, reason = "a machine has one of the two")]
pub(crate) type SmallStorage = Extended<
    Heapless<32, 40, 17, 5, 6, 4, 8, 12, 4, 4, 16>,
    (TerrainStorage<32, 64>, (EconomyStorage<32, 17, 5, 8, 5, 4>, PrudenceStorage<32, 17, 5>)),
>;

/// The longest script that any machine takes. With [`LargeStorage`] it fills the 16 MiB of the Cortex-M4's board.
pub(crate) const MOST_SCRIPT_BYTES: usize = 4672 << 10;

pub(crate) mod order {
    /// A command to give as the admin: a count, and so many of its bytes. The rest are zeros, which
    /// a Cortex-M0 has no flash for.
    pub(crate) const ADMIN: u8 = b'a';
    /// A player, and a command likewise.
    pub(crate) const PLAYER: u8 = b'p';
    /// Step, and reply with a `TICK`.
    pub(crate) const STEP: u8 = b'.';
    /// Reply with a `SAVE`.
    pub(crate) const SAVE: u8 = b's';
    /// From here on, reply with each event as `TEXT`.
    pub(crate) const TELL_EVENTS: u8 = b't';
    /// A [`Mistake`](super::Mistake), to be made now.
    pub(crate) const MISTAKE: u8 = b'!';
    /// Reply with `END`, and stop.
    pub(crate) const END: u8 = b'e';
}

pub(crate) mod reply {
    /// The bits of a pointer, whether it is big-endian, and whether it has debug assertions.
    pub(crate) const MACHINE: u8 = b'M';
    /// The `u32` hash of the state, and the `u32` digest of the events since the last of these.
    /// The first is for the world as it was loaded.
    pub(crate) const TICK: u8 = b'.';
    /// A `u32` length, and a snapshot.
    pub(crate) const SAVE: u8 = b'S';
    /// A `u32` length, and a piece of text.
    pub(crate) const TEXT: u8 = b'T';
    /// The script was played to its end.
    pub(crate) const END: u8 = b'E';
}

/// A fault to plant: code that is right on some machines only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mistake {
    /// Takes bytes in the machine's own order, and so takes 1/65536 of the first agent's health.
    ByteOrder,
    /// Counts on a `usize` of 64 bits, with the same harm.
    PointerWidth,
    /// Does needed work in a `debug_assert!`, with the same harm.
    DebugAssertion,
    /// Gives an event of its own, on a big-endian machine. The state is unharmed.
    StrayEvent,
    /// Panics, on a machine whose `usize` has 32 bits.
    Panic,
}

impl Mistake {
    pub(crate) const ALL: [Self; 5] =
        [Self::ByteOrder, Self::PointerWidth, Self::DebugAssertion, Self::StrayEvent, Self::Panic];
}

/// The FNV-1a of the text that is written to it. Events have no bytes, so their text stands in.
pub(crate) struct Digest(pub(crate) u32);

impl Digest {
    pub(crate) const EMPTY: Self = Self(0x811c_9dc5);
}

impl fmt::Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for &byte in text.as_bytes() {
            self.0 = (self.0 ^ byte as u32).wrapping_mul(0x0100_0193);
        }
        Ok(())
    }
}
