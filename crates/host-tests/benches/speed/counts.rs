//! The instructions of a step, the hash and the copy.

use std::hint::black_box;

use thorp_core::HeapWorld;

use crate::{
    callgrind::{self, counted_work},
    suite::SUITE,
    table::{self, Target, grouped},
    workload::{Tally, Workload},
};

pub(crate) const PART: &str = "instructions";

/// The ticks in a count. A run under callgrind is slow, so the dearest worlds have fewer.
const fn ticks_for(workload: Workload, agents: u32) -> u32 {
    if agents > 10_000 || matches!(workload, Workload::Realm) { 100 } else { 500 }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Task {
    Step(Workload),
    Hash,
    Copy,
}

/// The agents, and what each took under `.ci/speed`, on x86-64 with Rust 1.95. The second is large
/// enough to fetch ahead.
const GUARDED: [(Task, u32, f64); 19] = [
    (Task::Step(Workload::Crowd), 10_000, 98.3),
    (Task::Step(Workload::Crowd), 20_000, 100.8),
    (Task::Step(Workload::Busy(1)), 2_000, 148.3),
    (Task::Step(Workload::Busy(2)), 2_000, 89.7),
    (Task::Step(Workload::Busy(3)), 2_000, 119.4),
    (Task::Step(Workload::Busy(4)), 2_000, 93.5),
    (Task::Step(Workload::Busy(5)), 2_000, 129.4),
    (Task::Step(Workload::Survival), 2_000, 90.1),
    (Task::Step(Workload::NoWork), 2_000, 145.0),
    (Task::Step(Workload::NoFullLoad), 2_000, 92.8),
    (Task::Step(Workload::StoresFull), 2_000, 109.4),
    (Task::Step(Workload::NoFood), 2_000, 144.7),
    (Task::Step(Workload::OneSpot), 2_000, 118.2),
    (Task::Step(Workload::Lakes), 2_000, 169.0),
    (Task::Step(Workload::Roads), 2_000, 555.6),
    (Task::Step(Workload::WorkCutOff), 2_000, 229.9),
    (Task::Step(Workload::Realm), 1_000, 1078.5),
    (Task::Hash, 2_000, 617.5),
    (Task::Copy, 2_000, 299.3),
];

/// Every task, by the number that the run under callgrind is given.
fn tasks() -> impl Iterator<Item = Task> {
    let for_the_table = [Workload::Busy(0), Workload::NoWorkByRiver].map(Task::Step);
    GUARDED.into_iter().map(|(task, ..)| task).chain(for_the_table)
}

/// Room for another compiler.
pub(crate) const TOLERANCE: f64 = 0.05;

pub(crate) fn run_counted(index: usize, mut world: HeapWorld) {
    let agents = world.view().agent_slots();
    match tasks().nth(index).unwrap() {
        Task::Step(workload) => {
            let mut tally = Tally::default();
            counted_work(&mut || {
                (0..ticks_for(workload, agents)).for_each(|_| world.step(&mut tally))
            });
            workload.assert_alive(world.view(), &tally);
        }
        Task::Hash => counted_work(&mut || _ = black_box(world.hash())),
        Task::Copy => {
            let mut copy = world.clone();
            counted_work(&mut || copy.copy_from(&world).unwrap());
        }
    }
}

/// The instructions of a task for each agent, and for each tick if it has ticks. `None` without valgrind.
fn count(task: Task, agents: u32) -> Option<f64> {
    let (workload, ticks) = match task {
        Task::Step(workload) => (workload, ticks_for(workload, agents)),
        Task::Hash | Task::Copy => (Workload::Crowd, 1),
    };
    let index = tasks().position(|known| known == task).unwrap();
    let total = callgrind::count(PART, index, &callgrind::save(&workload.world(agents)))?;
    Some(total / f64::from(agents * ticks))
}

pub(crate) fn rows() {
    if step_rows().is_none() {
        table::noted(
            "Instructions for each agent and tick",
            "unknown",
            "valgrind is not installed",
        );
    }
}

fn step_rows() -> Option<()> {
    let row = |name: &str, workload, agents, most| {
        let (count, from) =
            (count(Task::Step(workload), agents)?, format!("{} agents", grouped(agents)));
        table::judged(&format!("Instructions: {name}"), count, "", Target::AtMost(most), &from);
        Some(count)
    };
    let busy =
        SUITE.iter().enumerate().map(|(nth, it)| row(it.name, Workload::Busy(nth), 5_000, 150.0));
    let busy: Vec<f64> = busy.collect::<Option<_>>()?;
    let mean = busy.iter().product::<f64>().powf(1.0 / busy.len() as f64);
    let worst = busy.iter().copied().fold(0.0, f64::max);
    table::noted(
        "The suite",
        &format!("{mean:.0}, at worst {worst:.0}"),
        "the geometric mean of those",
    );

    row("`crowd`", Workload::Crowd, 10_000, 100.0)?;
    row("no work", Workload::NoWork, 5_000, 150.0)?;
    row("all stores full", Workload::StoresFull, 5_000, 150.0)?;
    row("no food", Workload::NoFood, 5_000, 150.0)?;
    row("`realm`", Workload::Realm, 10_000, 400.0).map(drop)
}

pub(crate) fn terrain_rows() {
    let worlds = [Workload::Lakes, Workload::Roads, Workload::WorkCutOff, Workload::NoWorkByRiver];
    let counts = Vec::from_iter(worlds.into_iter().map_while(|it| count(Task::Step(it), 10_000)));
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
    for (task, agents, known) in GUARDED {
        let count = count(task, agents).expect("valgrind is not installed");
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
