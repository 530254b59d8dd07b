//! The time of a step: at each size, with hard searches, and with everyone on one spot.

use crate::{
    clock::Laps,
    suite::SUITE,
    table::{self, Target, grouped, nanos_each, time},
    workload::{Tally, Workload},
};

const TRIES: usize = 3;

/// Each tick's time, for the workload at each size. The sizes take turns.
fn measure<const N: usize>(workload: Workload, sizes: [u32; N], ticks: usize) -> [Laps; N] {
    let starts = sizes.map(|agents| workload.world(agents));
    let mut laps = sizes.map(|_| Laps::default());
    for _ in 0..TRIES {
        for (start, laps) in starts.iter().zip(&mut laps) {
            let (mut world, mut tally) = (start.clone(), Tally::default());
            (0..ticks).for_each(|tick| laps.time(tick, || world.step(&mut tally)));
            workload.assert_alive(world.view(), &tally);
        }
    }
    laps
}

fn growth_row(measure: &str, [small, large]: [&Laps; 2], most: f64) {
    let (small, large) = (nanos_each(small.mean(), 10_000), nanos_each(large.mean(), 100_000));
    let from = format!("{large:.1} ns against {small:.1} ns");
    table::judged(measure, large / small, "x", Target::AtMost(most), &from);
}

fn tick_row(measure: &str, laps: &Laps, agents: u32) {
    let figure = format!("{}, at worst {}", time(laps.mean()), time(laps.worst()));
    table::noted(measure, &figure, &format!("{:.1} ns an agent", nanos_each(laps.mean(), agents)));
}

pub(crate) fn scale_rows() {
    let sizes = [1_000, 10_000, 100_000];
    let laps = measure(Workload::Crowd, sizes, 500);
    for (laps, agents) in laps.iter().zip(sizes) {
        tick_row(&format!("A tick of `crowd`, {} agents", grouped(agents)), laps, agents);
    }
    growth_row("Time for each agent and tick, 100,000 against 10,000", [&laps[1], &laps[2]], 1.5);
    for (nth, busy) in SUITE.iter().enumerate().skip(1) {
        let laps = measure(Workload::Busy(nth), [10_000, 100_000], 200);
        growth_row(&format!("… {}", busy.name), laps.each_ref(), 1.5);
    }
}

pub(crate) fn realm_row() {
    let laps = measure(Workload::Realm, [10_000, 100_000], 50);
    growth_row("… `realm`", laps.each_ref(), 2.0);
}

pub(crate) fn hard_rows() {
    for (workload, name) in [
        (Workload::NoWork, "no work"),
        (Workload::NoFullLoad, "no full load anywhere"),
        (Workload::StoresFull, "all stores full"),
        (Workload::NoFood, "no food"),
    ] {
        let laps = measure(workload, [10_000, 100_000], 200);
        growth_row(&format!("… with {name}"), laps.each_ref(), 2.0);
    }
}

pub(crate) fn one_spot_row() {
    let [laps] = measure(Workload::OneSpot, [10_000], 500);
    tick_row("A tick from a start on one spot, 10,000 agents", &laps, 10_000);
}
