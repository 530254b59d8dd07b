//! With the SSE2 that every x86-64 has. The compiler finds none of these instructions by itself.

use safe_arch::{
    cmp_eq_mask_i8_m128i, load_unaligned_m128i, m128d, m128i, move_mask_i8_m128i, prefetch_t0,
    shl_all_u16_m128i, sqrt_m128d,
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
    let (wanted, mut set) = (m128i::from([bits; 16]), 0);
    for bytes in block.as_chunks().0.iter().rev() {
        let bytes = load_unaligned_m128i(bytes);
        // The mask is made of each byte's top bit.
        let tops = match bits.is_power_of_two() {
            true => shl_all_u16_m128i(bytes, m128i::from(u128::from(bits.leading_zeros()))),
            false => !cmp_eq_mask_i8_m128i(bytes & wanted, m128i::default()),
        };
        set = set << 16 | u64::from(move_mask_i8_m128i(tops) as u16);
    }
    set
}

/// Rounded down, and exact: a float only gives a first guess, which is then put right in integers.
#[inline]
pub(crate) fn square_root(square: u64) -> u64 {
    let guess = sqrt_m128d(m128d::from([square as f64; 2])).to_array()[0] as u32;
    // It has 53 good bits for a root of 32, and so is wrong by at most 1.
    let root = u64::from(guess) - u64::from(u64::from(guess).pow(2) > square);
    root + u64::from(square - root.pow(2) > 2 * root)
}
