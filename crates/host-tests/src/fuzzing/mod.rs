//! Fuzz runs: random worlds under random commands.
//!
//! Both are pure functions of a seed, the same on every machine. A [`Recipe`] builds a world in
//! any storage and under any policy. A [`CommandFuzzer`] gives the commands of each tick for any world,
//! whether a recipe built it or not.
//!
//! ```
//! use thorp_core::HeapWorld;
//! use thorp_tests::fuzzing::{self, Recipe, CommandFuzzer};
//!
//! let mut world: HeapWorld = HeapWorld::with_capacity(fuzzing::capacity())?;
//! Recipe::new(7).build(&mut world)?;
//! let fuzzer = CommandFuzzer::new(7);
//! for _ in 0..100 {
//!     for (issuer, command) in fuzzer.commands(world.view()) {
//!         // Many are meant to be refused.
//!         let _ = world.apply(issuer, command, &mut ());
//!     }
//!     world.step(&mut ());
//! }
//! world.view().check()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod commands;
mod dice;
mod inspect;
mod linesman;
mod policy;
mod recipe;
mod referee;
mod trades;
mod values;

use std::{
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
};

pub use commands::CommandFuzzer;
pub use dice::Dice;
pub use inspect::read_everything;
pub use policy::RandomPolicy;
pub use recipe::{
    FIRST_ECONOMY_SEED, FIRST_PRUDENT_SEED, FIRST_STEERING_SEED, FIRST_TERRAIN_SEED, FuzzStorage,
    Land, Recipe, capacity,
};
pub use referee::Referee;

/// The environment variable that [`seeds`] reads: a count such as `5000`, or a range such as
/// `41..42`.
pub const SEEDS_VARIABLE: &str = "THORP_FUZZ_SEEDS";

/// What [`SEEDS_VARIABLE`] says, if it is set. Its name in the first release counts too.
pub fn chosen_seeds() -> Option<String> {
    [SEEDS_VARIABLE, "THORP_STORM_SEEDS"].into_iter().find_map(|name| std::env::var(name).ok())
}

/// The seeds that [`SEEDS_VARIABLE`] names, or else those of `count`. A count stands for so many of
/// the first seeds, a third as many of the first with terrain and of the first with an economy, and a
/// sixth as many of the first with both.
///
/// # Panics
///
/// If the variable is neither a count nor a range.
pub fn seeds(count: u64) -> impl Iterator<Item = u64> + Clone {
    let text = chosen_seeds().unwrap_or_else(|| count.to_string());
    let number = |part: &str| -> u64 {
        part.parse()
            .unwrap_or_else(|_| panic!("{SEEDS_VARIABLE} must be a count or a range, not {text:?}"))
    };
    let ranges = match text.split_once("..") {
        Some((start, end)) => [number(start)..number(end), 0..0, 0..0, 0..0],
        None => first_ranges(number(&text)),
    };
    ranges.into_iter().flatten()
}

/// What [`seeds`] gives for a count, whatever [`SEEDS_VARIABLE`] says.
pub fn first_seeds(count: u64) -> impl Iterator<Item = u64> + Clone {
    first_ranges(count).into_iter().flatten()
}

/// `seeds`, and unless they are a range that was asked for, every second one again under prudent conduct.
/// Of the large worlds, which take far longer, it is every eighth. Of all those, every fifth small one
/// then comes again with steering.
pub fn with_variants(
    seeds: impl Iterator<Item = u64> + Clone,
) -> impl Iterator<Item = u64> + Clone {
    let is_range = chosen_seeds().is_some_and(|it| it.contains(".."));
    let again = seeds.clone().step_by(2).filter(move |_| !is_range);
    let is_worth_it = |&seed: &u64| !Recipe::new(seed).is_large || seed % 8 == 0;
    let seeds = seeds.chain(again.map(|seed| seed + FIRST_PRUDENT_SEED).filter(is_worth_it));
    let steered = seeds.clone().step_by(5).map(|seed| seed + FIRST_STEERING_SEED);
    seeds.chain(steered.filter(move |&seed| !is_range && !Recipe::new(seed).is_large))
}

fn first_ranges(count: u64) -> [Range<u64>; 4] {
    let (terrain, economy) = (FIRST_TERRAIN_SEED, FIRST_ECONOMY_SEED);
    [(0, 1), (terrain, 3), (economy, 3), (terrain + economy, 6)]
        .map(|(first, part)| first..first + count / part)
}

/// Runs `test` for each seed, also after one has failed.
///
/// # Panics
///
/// At the end, if `test` did for any, naming all those seeds.
pub fn each_seed(seeds: impl Iterator<Item = u64>, mut test: impl FnMut(u64)) {
    let mut failed = Vec::new();
    for seed in seeds {
        if catch_unwind(AssertUnwindSafe(|| test(seed))).is_err() {
            eprintln!("seed {seed} failed; repeat it with {SEEDS_VARIABLE}={seed}..{}", seed + 1);
            failed.push(seed);
        }
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}
