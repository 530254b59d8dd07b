//! The built-in `valley` and `realm` do what they are there to show.

use std::collections::BTreeSet;

use thorp_core::{Activity, ItemId};
use thorp_tests::{economy::own_events, fuzzing, side_by_side};
use thorp_tools::{Override, Run, Scenario, analysis::Flows};

const MINUTE: u32 = 600;

fn play(run: &mut Run, ticks: u32) -> Flows {
    let (mut flows, mut events) = (Flows::default(), Vec::new());
    for _ in 0..ticks {
        events.clear();
        run.step(&mut events);
        flows.observe(&run.world().view(), &events);
    }
    let world = run.world().view();
    assert_eq!(world.check(), Ok(()));
    assert!(world.agents().all(|agent| agent.is_alive()), "a death by tick {}", world.tick());
    flows
}

fn item(run: &Run, name: &str) -> ItemId {
    run.names().item(name).unwrap()
}

fn is_built(run: &Run, name: &str) -> bool {
    let site = run.world().view().economy().unwrap().workplace(run.names().store(name).unwrap());
    site.is_none_or(|it| it.plan().is_none())
}

#[test]
fn the_bridge_opens_the_far_bank_and_then_the_lodge_goes_up() {
    let mut run = Scenario::open("valley", &[]).unwrap().start();
    let stone = item(&run, "stone");
    assert_eq!((play(&mut run, MINUTE).of(stone).gathered, is_built(&run, "bridge")), (0, false));
    assert!(play(&mut run, 3 * MINUTE).of(stone).gathered > 0);
    assert_eq!((is_built(&run, "bridge"), is_built(&run, "lodge")), (true, false));
    play(&mut run, 6 * MINUTE);
    assert!(is_built(&run, "lodge"));
}

#[test]
fn workers_turn_to_their_second_jobs() {
    let (mut run, mut turned) = (Scenario::open("valley", &[]).unwrap().start(), BTreeSet::new());
    for _ in 0..600 {
        play(&mut run, 10);
        for agent in run
            .world()
            .view()
            .agents()
            .filter(|it| it.ticket().is_some_and(|own| own.job != it.job()))
        {
            turned.extend(agent.job().map(|job| run.names().of_job(job).to_owned()));
        }
    }
    assert!(
        ["woodcutter", "reaper", "miller", "builder"].iter().all(|&job| turned.contains(job)),
        "{turned:?}"
    );
}

fn live(seed: u64, hours: u32) {
    let mut run = Scenario::open("valley", &[Override::new("seed", seed)]).unwrap().start();
    for hour in 0..hours {
        let flows = play(&mut run, 60 * MINUTE);
        let made = ["plank", "flour", "bread"].map(|name| flows.of(item(&run, name)).made);
        assert!(made.iter().all(|&units| units > 600), "seed {seed}, hour {hour}: {made:?}");
        assert!(is_built(&run, "bridge") && is_built(&run, "lodge"), "seed {seed}");
    }
}

#[test]
fn the_valley_lives_and_works_for_two_hours_on_twenty_seeds() {
    side_by_side(1..=20, |seed| live(seed, 2));
}

/// A day takes long, so there is one seed unless more are chosen.
#[test]
fn the_valley_lives_and_works_for_a_day() {
    side_by_side(fuzzing::seeds(1), |seed| live(seed, 24));
}

#[test]
fn the_realm_makes_and_builds() {
    let mut run = Scenario::open("realm", &[]).unwrap().start();
    assert_eq!(run.world().view().agents().count(), 10_000);
    for minute in 0..5 {
        let flows = play(&mut run, MINUTE);
        let made = ["plank", "flour", "bread"].map(|name| flows.of(item(&run, name)).made);
        let idle = run
            .world()
            .view()
            .agents()
            .filter(|it| it.activity() == Some(Activity::Idling))
            .count();
        assert!(
            made.iter().all(|&units| units > 1_000) && idle < 4_000,
            "minute {minute}: {made:?}, {idle} idle"
        );
    }
    let mut events = Vec::new();
    let finishes = |_: &u32| {
        run.step(&mut events);
        own_events(&std::mem::take(&mut events))
            .any(|it| matches!(it, thorp_core::economy::Event::SiteFinished { .. }))
    };
    assert!((0..5 * MINUTE).find(finishes).is_some());
}
