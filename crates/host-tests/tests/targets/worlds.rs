//! The worlds that every target plays.

use std::sync::LazyLock;

use thorp_core::{HeapWorld, Sink};
use thorp_tests::fuzzing::{
    self, CommandFuzzer, FIRST_ECONOMY_SEED, FIRST_PRUDENT_SEED, FIRST_STEERING_SEED,
    FIRST_TERRAIN_SEED, Recipe,
};
use thorp_tools::{Run, Scenario};

use crate::course::{Course, snapshot};

/// The fuzz runs that fit a Cortex-M0.
pub(crate) const SMALL_FUZZ_RUNS: usize = 30;
/// The fuzz runs with hundreds of nodes, and so with deep search trees.
const LARGE_FUZZ_RUNS: usize = 4;
/// The fuzz runs on random maps, of either size.
pub(crate) const TERRAIN_FUZZ_RUNS: usize = 8;
/// The fuzz runs with an economy on a field, and those on a map.
pub(crate) const ECONOMY_FUZZ_RUNS: usize = 4;
/// The small prudent fuzz runs with each mix of terrain and an economy. A large one takes an emulator minutes.
const PRUDENT_FUZZ_RUNS: usize = 2;
const FUZZ_TICKS: usize = 1000;

/// A start, and where its commands come from.
pub(crate) struct World {
    pub(crate) name: String,
    pub(crate) start: Run,
    pub(crate) ticks: usize,
    fuzzer: Option<CommandFuzzer>,
}

impl World {
    pub(crate) fn shipped(name: &str, ticks: usize) -> Self {
        let text = Scenario::built_in_text(name).expect("a shipped scenario");
        let start = Scenario::parse(name, text).unwrap().start();
        Self { name: name.to_owned(), start, ticks, fuzzer: None }
    }

    fn fuzzer(seed: u64) -> Self {
        let mut world: HeapWorld = HeapWorld::with_capacity(fuzzing::capacity()).unwrap();
        Recipe::new(seed).build(&mut world).unwrap();
        let start = Run::from_save(&snapshot(world.view())).unwrap();
        let fuzzer = Some(CommandFuzzer::new(seed));
        Self { name: format!("fuzz-{seed}"), start, ticks: FUZZ_TICKS, fuzzer }
    }

    fn shipped_in_a_fuzz_run(name: &str) -> Self {
        let (shipped, fuzzer) = (Self::shipped(name, FUZZ_TICKS), Some(CommandFuzzer::new(1)));
        Self { name: format!("{name}-fuzz"), fuzzer, ..shipped }
    }

    /// Gives `run` the commands of its tick, and steps it.
    pub(crate) fn step(&self, run: &mut Run, events: &mut impl Sink) {
        let commands = self.fuzzer.as_ref().map(|fuzzer| fuzzer.commands(run.world().view()));
        for (issuer, command) in commands.unwrap_or_default() {
            // A refusal is also an event.
            let _ = run.apply(issuer, command, events);
        }
        run.step(events);
    }
}

/// The shipped scenarios and the fuzz runs, as they go in this process.
pub(crate) fn standard() -> &'static [Course] {
    static COURSES: LazyLock<Vec<Course>> = LazyLock::new(|| {
        let shipped = Scenario::built_in_names().map(|name| {
            World::shipped(
                name,
                match name {
                    "crowd" => 300,
                    "realm" => 100,
                    _ => 6000,
                },
            )
        });
        let fuzzed = ["village", "terrain", "valley"].map(World::shipped_in_a_fuzz_run);
        let named = shipped.chain(fuzzed);
        let of_size = |is_large| (0..2000).filter(move |&it| Recipe::new(it).is_large == is_large);
        let small_from = |first: u64| {
            lively_fuzz_runs((first..).take(2000).filter(|&it| !Recipe::new(it).is_large))
        };
        named
            .map(Course::of)
            .chain(lively_fuzz_runs(of_size(false)).take(SMALL_FUZZ_RUNS))
            .chain(lively_fuzz_runs(of_size(true)).take(LARGE_FUZZ_RUNS))
            .chain(lively_fuzz_runs((FIRST_TERRAIN_SEED..).take(2000)).take(TERRAIN_FUZZ_RUNS))
            .chain([0, FIRST_TERRAIN_SEED].into_iter().flat_map(|land| {
                lively_fuzz_runs((FIRST_ECONOMY_SEED + land..).take(2000)).take(ECONOMY_FUZZ_RUNS)
            }))
            .chain((0..4).flat_map(|mix| {
                small_from(FIRST_PRUDENT_SEED + mix * FIRST_TERRAIN_SEED).take(PRUDENT_FUZZ_RUNS)
            }))
            .chain(
                [0, FIRST_TERRAIN_SEED]
                    .into_iter()
                    .flat_map(|land| small_from(FIRST_STEERING_SEED + land).take(1)),
            )
            .collect()
    });
    &COURSES
}

/// The fuzz runs that [`fuzzing::SEEDS_VARIABLE`] names, lively or not, if it is set.
pub(crate) fn chosen() -> Option<Vec<Course>> {
    fuzzing::chosen_seeds()?;
    Some(fuzzing::seeds(0).map(World::fuzzer).map(Course::of).collect())
}

/// Many random worlds die or stall early, and would agree on every target for that reason alone.
fn lively_fuzz_runs(seeds: impl Iterator<Item = u64>) -> impl Iterator<Item = Course> {
    seeds.map(World::fuzzer).map(Course::of).filter(|course| {
        let life = &course.life;
        life.accepted >= 50 && life.meals + life.delivered >= 20 && life.alive > 0
    })
}
