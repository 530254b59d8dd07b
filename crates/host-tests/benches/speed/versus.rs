//! The survival loop, in Thorp and on `bevy_ecs`.

use thorp_tests::baseline::{Baseline, Outcome, Threads};

use crate::{
    clock::Laps,
    table::{self, Target, grouped, nanos_each},
    workload::{Tally, Workload},
};

const TICKS: usize = 2_000;
/// The sides take turns of so many ticks.
const LAP_TICKS: usize = 100;
const RIVALS: [Threads; 3] = [Threads::One, Threads::ParIter, Threads::Slices];

/// The nanoseconds of Thorp and of each rival, for each agent and tick.
fn race(agents: u32, tries: u32) -> (f64, [f64; 3]) {
    let start = Workload::Survival.world(agents);
    let (mut own, mut others) = (Laps::default(), RIVALS.map(|_| Laps::default()));
    for _ in 0..tries {
        let (mut world, mut tally) = (start.clone(), Tally::default());
        let mut rivals = RIVALS.map(|threads| (threads, Baseline::new(start.view(), threads)));
        for lap in 0..TICKS / LAP_TICKS {
            own.time(lap, || (0..LAP_TICKS).for_each(|_| world.step(&mut tally)));
            for ((threads, rival), laps) in rivals.iter_mut().zip(&mut others) {
                let work = || (0..LAP_TICKS).for_each(|_| rival.step());
                match threads {
                    Threads::One => laps.time(lap, work),
                    Threads::ParIter | Threads::Slices => laps.time_by_wall_clock(lap, work),
                }
            }
        }
        Workload::Survival.assert_alive(world.view(), &tally);
        let end = Outcome::of(world.view());
        for (threads, rival) in &mut rivals {
            assert!(rival.outcome() == end, "with {threads:?}, the two sides ended apart");
        }
    }
    let nanos = |laps: Laps| nanos_each(laps.mean(), agents) / LAP_TICKS as f64;
    (nanos(own), others.map(nanos))
}

pub(crate) fn rows() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for (agents, tries) in [(1_000, 15), (10_000, 7), (100_000, 3)] {
        let (own, [one_thread, par_iter, slices]) = race(agents, tries);
        table::judged(
            &format!("Speed against `bevy_ecs` on one thread, {} agents", grouped(agents)),
            one_thread / own,
            "x",
            Target::AtLeast(3.0),
            &format!("{own:.1} ns for each agent and tick, against {one_thread:.1} ns"),
        );
        for (how, other) in [("`par_iter_mut`", par_iter), ("slices of tables", slices)] {
            table::noted(
                &format!("… on {cores} cores, by {how}"),
                &format!("{:.2}x", other / own),
                &format!("against {other:.1} ns by the wall clock"),
            );
        }
    }
}
