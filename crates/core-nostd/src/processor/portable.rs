//! In plain arithmetic.

use super::BLOCK;
use crate::profile::Word;

pub(crate) const CAN_PREFETCH: bool = false;

pub(crate) fn prefetch<T>(_: &T) {}

/// A bit for each byte of `block` that has one of `bits`.
#[inline(always)]
pub(crate) fn places_with(block: &[u8; BLOCK], mut bits: u8) -> Word {
    let mut set = 0;
    while bits != 0 {
        set |= places_with_bit(block, bits.trailing_zeros());
        bits &= bits - 1;
    }
    set
}

/// The same for bit number `bit`, with no branch for each byte.
#[inline(always)]
fn places_with_bit(block: &[u8; BLOCK], bit: u32) -> Word {
    const WORD: usize = size_of::<Word>();
    const ONES: Word = Word::MAX / 0xff;
    /// Multiplying by this lines up the lowest bits of a word's bytes at its top.
    const LINE_UP: Word = (0x0102_0408_1020_4080_u64 >> (64 - BLOCK) << (8 - WORD)) as Word;

    let (mut any, mut set, words) = (0, 0, block.as_chunks::<WORD>().0);
    for &word in words {
        any |= Word::from_le_bytes(word);
    }
    if any & ONES << bit != 0 {
        for &word in words.iter().rev() {
            let lined_up = (Word::from_le_bytes(word) >> bit & ONES).wrapping_mul(LINE_UP);
            set = set << WORD | lined_up >> (BLOCK - WORD);
        }
    }
    set
}

/// Rounded down.
pub(crate) fn square_root(square: u64) -> u64 {
    square.isqrt()
}
