//! The seeded simulator: a fuzz run with rewinds and branches, and then a liveness phase in which work must flow.

mod churn;
mod circles;
mod liveness;
mod openings;
mod outlook;
mod stalls;
mod step;
mod travel;
mod trial;
mod trips;

use std::collections::BTreeSet;

use thorp_core::{
    Agent, Command, HeapWorld, Issuer, Logged, Meter, Rewind, Thing, Ticks, Value, View, terrain,
};

pub use liveness::{Fault, LivenessCheck};
pub use stalls::Stall;

use crate::fuzzing::{self, CommandFuzzer, Dice, Recipe};
use trial::{Trial, age};

const FUZZ_TICKS: u32 = 150;
const LIVENESS_TICKS: u32 = 200;

/// What the simulator has seen, so that a test can tell that its checks had something to check.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The tickets that were completed in a liveness phase.
    pub tickets_completed: u64,
    /// The tickets that were interrupted in a liveness phase.
    pub tickets_dropped: u64,
    /// The units that were eaten in a liveness phase.
    pub meals: u64,
    /// The stalls that somebody was in, for no longer than is allowed.
    pub stalls: BTreeSet<Stall>,
    /// The steps that somebody spent beside work only because of the cap on searches.
    pub waits_under_a_cap: u64,
    /// The times that a world was taken back by at least a tick.
    pub rewinds: u64,
    /// The times that the ring no longer reached back to the start.
    pub overflows: u64,
    /// The ticks that were played again on a new branch.
    pub ticks_repeated: u64,
    /// The visits to a branch that had been left.
    pub visits: u64,
    /// The tickets that were completed in a liveness phase on a map that had been painted.
    pub tickets_on_painted_maps: u64,
    /// The batches that were made in a liveness phase, and the loads that were picked up.
    pub batches_and_hauls: [u64; 2],
}

/// Runs one seed, and adds what it sees to `tally`.
///
/// # Panics
///
/// At the first fault.
pub fn simulate(seed: u64, tally: &mut Tally) {
    let (recipe, mut dice) = (Recipe::new(seed), Dice::new(seed, u64::MAX - 3));
    let mut world =
        HeapWorld::with_capacity(fuzzing::capacity()).expect("memory for a small world");
    recipe.build(&mut world).expect("room for any recipe");

    // Often too little, so that both rings overflow.
    let keyframe_len = world.view().longest_snapshot_len() as usize;
    let mut keyframes = vec![0; keyframe_len * dice.pick(&[1, 2, 3, 8])];
    let mut log = vec![Logged::EMPTY; dice.pick(&[0, 3, 20, 1000, 1000])];
    let interval = Ticks(dice.pick(&[1, 7, 20, 50]));
    let rewind = Rewind::new(&world, &mut keyframes, &mut log, interval).expect("a keyframe");
    let digest = |world: &HeapWorld| world.view().terrain().map(|terrain| terrain.digest());
    let first_map = digest(&world);
    let mut trial = Trial::new(world, rewind);

    let mut fuzzer = CommandFuzzer::new(seed);
    for _ in 0..FUZZ_TICKS {
        trial.tick(fuzzer.commands(trial.world.view()));
        match dice.below(100) {
            0..2 => trial.look_back(&mut dice, tally),
            2..4 => trial.visit_a_branch(&mut dice, tally),
            4 => trial.repeat_on_a_branch(&mut dice, tally),
            5 => {
                trial.branch(&mut dice, tally);
                fuzzer = fuzzer.reseeded(dice.bits());
            }
            _ => {}
        }
    }

    // Relief puts more agents to the test, but would also shake loose one that is stuck.
    if dice.percent(50) {
        trial.tick(relief(trial.world.view()));
    }
    let (mut liveness, completed) = (LivenessCheck::default(), tally.tickets_completed);
    for _ in 0..LIVENESS_TICKS {
        let past = trial.tick(Vec::new());
        let (before, after) = (trial.before.view(), trial.world.view());
        if let Some(fault) = liveness.after_step(before, after, &past.events, tally).first() {
            let [old, new] = [before, after].map(|view| view.agent(fault.agent()).map(describe));
            let (age, events) = (age(after), &past.events);
            panic!(
                "at age {age}, in the liveness phase: {fault:?}\nwas {old:?}\nis {new:?}\n{events:?}"
            );
        }
    }
    if digest(&trial.world) != first_map {
        tally.tickets_on_painted_maps += tally.tickets_completed - completed;
    }
    trial.look_back(&mut dice, tally);
    trial.visit_a_branch(&mut dice, tally);
}

/// The commands that undo what would keep agents from work for ever.
pub fn relief(view: View<'_>) -> Vec<(Issuer, Command)> {
    let nodes = view.nodes().map(|node| (Thing::from(node.id()), node.claims()));
    let stores = view.stores().map(|store| (store.id().into(), store.claims()));
    let claimed = nodes.chain(stores).filter(|(_, claims)| !claims.is_empty());
    let mut commands: Vec<_> = claimed.map(|(site, _)| Command::Release { site }).collect();
    let no_cap = Command::SetRule { key: terrain::Key::WorkPerTick.into(), value: Value::None };
    commands.extend(view.terrain().map(|_| no_cap));
    for it in view.agents() {
        let agent = it.id();
        let cures = [
            (!it.is_active(), Command::SetActive { agent, active: true }),
            (!it.is_alive(), Command::Revive { agent }),
            (it.is_asleep(), Command::Wake { agent }),
            (it.order().is_some(), Command::Stop { agent }),
            (!it.is_available(), Command::SetAvailable { agent, available: true }),
        ];
        commands.extend(cures.into_iter().filter(|&(is_due, _)| is_due).map(|(_, cure)| cure));
    }
    commands.into_iter().map(|command| (Issuer::Admin, command)).collect()
}

fn describe(agent: Agent<'_>) -> String {
    let meters = [Meter::Energy, Meter::Satiation].map(|meter| agent.meter(meter));
    let (reason, motion, at, to) =
        (agent.reason(), agent.motion(), agent.position(), agent.destination());
    format!("{reason}; {motion} at {at:?} for {to:?}; energy and satiation {meters:?}")
}
