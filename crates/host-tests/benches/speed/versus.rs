//! The survival loop, in Thorp and on `bevy_ecs`.

use thorp_tests::baseline::{Baseline, Outcome};

use crate::{
    clock::Laps,
    table::{self, Target, grouped, nanos_each},
    workload::{Tally, Workload},
};

const TICKS: usize = 2_000;
/// The two sides take turns of so many ticks.
const LAP_TICKS: usize = 100;

pub(crate) fn rows() {
    for (agents, tries) in [(1_000, 15), (10_000, 5), (100_000, 2)] {
        let start = Workload::Survival.world(agents);
        let (mut own, mut other) = (Laps::default(), Laps::default());
        for _ in 0..tries {
            let (mut world, mut baseline) = (start.clone(), Baseline::new(start.view()));
            let mut tally = Tally::default();
            for lap in 0..TICKS / LAP_TICKS {
                own.time(lap, || (0..LAP_TICKS).for_each(|_| world.step(&mut tally)));
                other.time(lap, || (0..LAP_TICKS).for_each(|_| baseline.step()));
            }
            Workload::Survival.assert_alive(world.view(), &tally);
            assert!(Outcome::of(world.view()) == baseline.outcome(), "the two sides ended apart");
        }
        let [own, other] =
            [own, other].map(|laps| nanos_each(laps.mean(), agents) / LAP_TICKS as f64);
        table::judged(
            &format!("Speed against `bevy_ecs`, {} agents", grouped(agents)),
            other / own,
            "x",
            Target::AtLeast(2.0),
            &format!("{own:.1} ns for each agent and tick, against {other:.1} ns"),
        );
    }
}
