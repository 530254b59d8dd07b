//! What prudent conduct costs and delivers, against simple.

use std::sync::LazyLock;

use thorp_core::{Conduct, Event, EventKind, HeapWorld};
use thorp_tests::{crowd, habitat::Habitat};
use thorp_tools::{Override, Scenario};

use crate::{
    callgrind,
    table::{self, Target},
};

pub(crate) const PART: &str = "prudence";
const MOST_COST: f64 = 1.5;
/// What the first tasks took under prudent conduct in `.ci/speed`, for each agent and tick.
const GUARDED: [f64; 3] = [296.4, 190.0, 1515.1];

/// The seeds of the first habitats in which simple conduct does well.
static HABITATS: LazyLock<Vec<u64>> = LazyLock::new(|| {
    (0..).filter(|&seed| Habitat::new(seed).play(Conduct::Simple).is_good()).take(8).collect()
});

/// A name, the ticks before it is measured, and those that are.
const TASKS: [(&str, u32, u32); 4] = [
    ("village", 0, 36_000),
    ("crowd", 1_000, 3_000),
    ("habitats", 0, 18_000),
    ("realm", 2_400, 300),
];

fn scenarios(name: &str, conduct: Conduct) -> Vec<Scenario> {
    let text = match name {
        "habitats" => {
            return HABITATS.iter().map(|&it| Habitat::new(it).scenario(conduct)).collect();
        }
        "crowd" => crowd::text(2_000),
        "realm" => crowd::realm(1_000),
        _ => Scenario::built_in_text(name).unwrap().into(),
    };
    vec![Scenario::parse_with(name, &text, &[Override::new("rules.conduct", conduct)]).unwrap()]
}

pub(crate) fn run_counted(task: usize, mut world: HeapWorld) {
    let mut delivered = 0;
    let mut count =
        |event: Event| delivered += u32::from(matches!(event.kind, EventKind::JobDelivered { .. }));
    callgrind::counted_work(&mut || (0..TASKS[task].2).for_each(|_| world.step(&mut count)));
    assert!(delivered > 0, "nobody works");
}

/// For each agent and tick. `None` without valgrind.
fn count(task: usize, conduct: Conduct) -> Option<f64> {
    let (name, warm_up, ticks) = TASKS[task];
    let (mut total, mut agents) = (0.0, 0);
    for scenario in scenarios(name, conduct) {
        let mut world = scenario.world().clone();
        (0..warm_up).for_each(|_| world.step(&mut ()));
        total += callgrind::count(PART, task, &callgrind::save(&world))?;
        agents += world.view().agent_slots();
    }
    Some(total / f64::from(agents * ticks))
}

pub(crate) fn rows() {
    for (task, (name, ..)) in TASKS.into_iter().enumerate() {
        let measure = format!("Instructions under prudent conduct against simple: {name}");
        let [Some(simple), Some(prudent)] =
            [Conduct::Simple, Conduct::Prudent].map(|it| count(task, it))
        else {
            return table::noted(&measure, "unknown", "valgrind is not installed");
        };
        let from = format!("{prudent:.0} instructions, against {simple:.0}");
        table::judged(&measure, prudent / simple, "x", Target::AtMost(MOST_COST), &from);
    }
}

/// Fails if prudence has grown dearer.
pub(crate) fn guard() {
    for (task, known) in GUARDED.into_iter().enumerate() {
        let (name, prudent) =
            (TASKS[task].0, count(task, Conduct::Prudent).expect("valgrind is not installed"));
        println!("Prudence, {name}: {prudent:.1} instructions, against {known}");
        assert!(
            prudent / known - 1.0 <= crate::counts::TOLERANCE,
            "in {name}, prudence has grown dearer"
        );
    }
}
