//! With the SSE2 that every x86-64 has. The compiler finds neither instruction by itself.

use safe_arch::{
    cmp_eq_mask_i8_m128i, load_unaligned_m128i, m128i, move_mask_i8_m128i, prefetch_t0,
};

use super::BLOCK;

pub(crate) const CAN_PREFETCH: bool = true;

/// Asks for the start of `cell` to be brought into the cache, and does not wait for it.
#[inline(always)]
pub(crate) fn prefetch<T>(cell: &T) {
    prefetch_t0(cell);
}

/// A bit for each byte of `block` that has one of `bits`.
#[inline(always)]
pub(crate) fn places_with(block: &[u8; BLOCK], bits: u8) -> u64 {
    let (bits, none, mut set) = (m128i::from([bits; 16]), m128i::default(), 0);
    for bytes in block.as_chunks().0.iter().rev() {
        let lacks = cmp_eq_mask_i8_m128i(load_unaligned_m128i(bytes) & bits, none);
        set = set << 16 | u64::from(move_mask_i8_m128i(!lacks) as u16);
    }
    set
}
