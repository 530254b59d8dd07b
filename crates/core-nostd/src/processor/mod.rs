//! What a processor may have an instruction for. No result depends on which is used.

#[allow(dead_code, reason = "a build uses one of the two, and tests both")]
pub(crate) mod portable;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(feature = "narrow")))]
pub(crate) mod sse2;

use crate::profile::Word;
pub(crate) use crate::profile::processor::*;

/// The bytes that are read at once: one for each bit of a word.
pub(crate) const BLOCK: usize = Word::BITS as usize;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_block_gives_what_its_single_bytes_do() {
        for round in 0..200 {
            let dice = |at, throw| crate::random(round, at as u64, throw) as u8;
            let byte = |at| (0..round % 8).fold(dice(at, 9), |byte, throw| byte & dice(at, throw));
            let block: [u8; BLOCK] = core::array::from_fn(byte);
            for bits in 0..=u8::MAX {
                let places = (0..BLOCK).filter(|&at| block[at] & bits != 0);
                let expected: Word = places.map(|at| 1 << at).sum();
                assert_eq!(places_with(&block, bits), expected);
                assert_eq!(portable::places_with(&block, bits), expected);
            }
        }
    }
}
