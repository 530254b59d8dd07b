//! What Thorp's tests share.

#[cfg(feature = "baseline")]
pub mod baseline;
pub mod cross;
pub mod crowd;
pub mod economy;
pub mod fixture;
pub mod fuzzing;
pub mod habitat;
pub mod simulator;
pub mod terrain;

use proptest::test_runner::{Config, RngSeed};

/// Plays each of the `seeds`, on four threads.
pub fn side_by_side(seeds: impl Iterator<Item = u64> + Clone + Send, play: fn(u64)) {
    std::thread::scope(|scope| {
        for first in 0..4 {
            let own = seeds.clone().skip(first).step_by(4);
            scope.spawn(move || own.for_each(play));
        }
    });
}

/// The configuration of every property test: the same cases on each run and each machine.
///
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` choose more, or others.
pub fn seeded() -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    match config.rng_seed {
        RngSeed::Random => Config { rng_seed: RngSeed::Fixed(0x7407), ..config },
        RngSeed::Fixed(_) => config,
    }
}
