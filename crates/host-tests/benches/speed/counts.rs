//! The instructions of a step, the hash and the copy.

use std::hint::black_box;

use thorp_core::HeapWorld;

use crate::{
    callgrind::{self, counted_work},
    table::{self, Target},
    workload::{Tally, Workload},
};

pub(crate) const PART: &str = "instructions";

/// The ticks in a count. A run under callgrind is slow, so the largest world has fewer.
const fn ticks_for(agents: u32) -> u32 {
    if agents > 10_000 { 100 } else { 500 }
}

#[derive(Clone, Copy, Debug)]
enum Task {
    Step(Workload),
    Hash,
    Copy,
}

/// The agents, and what each took under `.ci/speed`, on x86-64 with Rust 1.95. The first is the
/// table's row; the second is large enough to fetch ahead.
const GUARDED: [(Task, u32, f64); 13] = [
    (Task::Step(Workload::Crowd), 10_000, 117.1),
    (Task::Step(Workload::Crowd), 20_000, 119.7),
    (Task::Step(Workload::Survival), 2_000, 120.7),
    (Task::Step(Workload::NoWork), 2_000, 317.6),
    (Task::Step(Workload::NoFullLoad), 2_000, 107.6),
    (Task::Step(Workload::StoresFull), 2_000, 316.8),
    (Task::Step(Workload::NoFood), 2_000, 511.0),
    (Task::Step(Workload::OneSpot), 2_000, 130.0),
    (Task::Step(Workload::Lakes), 2_000, 186.5),
    (Task::Step(Workload::Roads), 2_000, 595.1),
    (Task::Step(Workload::WorkCutOff), 2_000, 395.9),
    (Task::Hash, 2_000, 639.4),
    (Task::Copy, 2_000, 294.7),
];

/// The rows of the table for terrain, which has 10,000 agents in each.
const IN_TERRAIN: [Workload; 4] =
    [Workload::Lakes, Workload::Roads, Workload::WorkCutOff, Workload::NoWorkByRiver];

/// Those of [`GUARDED`], and then those of [`IN_TERRAIN`], each with its agents.
fn task(index: usize) -> (Task, u32) {
    match GUARDED.get(index) {
        Some(&(task, agents, _)) => (task, agents),
        None => (Task::Step(IN_TERRAIN[index - GUARDED.len()]), 10_000),
    }
}

/// Room for another compiler.
pub(crate) const TOLERANCE: f64 = 0.05;

pub(crate) fn run_counted(index: usize, mut world: HeapWorld) {
    let (task, agents) = task(index);
    match task {
        Task::Step(workload) => {
            let mut tally = Tally::default();
            counted_work(&mut || (0..ticks_for(agents)).for_each(|_| world.step(&mut tally)));
            workload.assert_alive(world.view(), &tally);
        }
        Task::Hash => counted_work(&mut || _ = black_box(world.hash())),
        Task::Copy => {
            let mut copy = world.clone();
            counted_work(&mut || copy.copy_from(&world).unwrap());
        }
    }
}

/// The instructions of a [`task`] for each agent, and for each tick if it has ticks.
/// `None` without valgrind.
fn count(index: usize) -> Option<f64> {
    let (task, agents) = task(index);
    let (workload, ticks) = match task {
        Task::Step(workload) => (workload, ticks_for(agents)),
        Task::Hash | Task::Copy => (Workload::Crowd, 1),
    };
    let total = callgrind::count(PART, index, &callgrind::save(&workload.world(agents)))?;
    Some(total / f64::from(agents * ticks))
}

pub(crate) fn rows() {
    let measure = "Instructions for each agent and tick of `crowd`";
    match count(0) {
        Some(count) => {
            table::judged(measure, count, "", Target::AtMost(100.0), "callgrind, 10,000 agents")
        }
        None => table::noted(measure, "unknown", "valgrind is not installed"),
    }
}

pub(crate) fn terrain_rows() {
    let counts = Vec::from_iter((0..IN_TERRAIN.len()).map_while(|nth| count(GUARDED.len() + nth)));
    let measure = "Instructions for each agent and tick of `crowd` among lakes and walls";
    let [lakes, roads, cut_off, no_work] = counts[..] else {
        return table::noted(measure, "unknown", "valgrind is not installed");
    };
    table::judged(measure, lakes, "", Target::AtMost(180.0), "10,000 agents");
    table::judged("… with roads too", roads, "", Target::AtMost(300.0), "");
    let from = format!("{cut_off:.1} instructions, against {no_work:.1}");
    table::judged(
        "All work cut off, against no work",
        cut_off / no_work,
        "x",
        Target::AtMost(1.0),
        &from,
    );
}

/// Fails if a count has grown.
pub(crate) fn guard() {
    let mut grown = Vec::new();
    for (index, (task, agents, known)) in GUARDED.into_iter().enumerate() {
        let count = count(index).expect("valgrind is not installed");
        let change = count / known - 1.0;
        println!(
            "{:<18}{agents:>6} agents{count:>7.1} instructions, {:+.1}% on {known}",
            format!("{task:?}"),
            change * 100.0
        );
        grown.extend((change > TOLERANCE).then_some((task, agents)));
    }
    assert!(grown.is_empty(), "over {}% more instructions: {grown:?}", TOLERANCE * 100.0);
}
