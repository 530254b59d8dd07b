//! Random numbers that are a pure function of their inputs, so they need no state to be saved.

/// 64 random bits for one thing at one moment.
///
/// The algorithm never changes: three rounds of the SplitMix64 finaliser, each taking in one
/// input. A host can use it for its own dice, with ids that the world does not use.
///
/// ```
/// let roll = 1 + thorp_core::random(7, 0, 120) % 6;
/// assert_eq!(roll, 1 + thorp_core::random(7, 0, 120) % 6);
/// ```
pub const fn random(seed: u64, id: u64, tick: u64) -> u64 {
    mix(mix(mix(seed) ^ id) ^ tick)
}

const fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_mixer_gives_the_published_first_output_of_splitmix64() {
        assert_eq!(super::mix(0), 0xe220_a839_7b1d_cdaf);
    }
}
