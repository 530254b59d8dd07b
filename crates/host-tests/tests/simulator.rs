//! The simulator's batch of seeds, and that its liveness phase can fail.

use std::collections::BTreeSet;

use thorp_core::{Command, HeapWorld, Interrupt, Issuer};
use thorp_tests::{
    fuzzing::{self, FIRST_ECONOMY_SEED, FIRST_TERRAIN_SEED, Land, Recipe},
    simulator::{Fault, LivenessCheck, Stall, Tally, simulate},
};

const SEEDS: u64 = 30;

#[test]
fn every_seed_survives_its_commands_and_goes_back_to_work() {
    let (seeds, mut tally) = (fuzzing::seeds(SEEDS), Tally::default());
    fuzzing::each_seed(seeds.clone(), |seed| simulate(seed, &mut tally));
    println!("{tally:?}");
    // A single seed may well have nobody who works.
    if seeds.clone().count() as u64 >= SEEDS {
        let Tally { tickets_completed, tickets_dropped, meals, .. } = tally;
        let Tally { rewinds, overflows, ticks_repeated, visits, .. } = tally;
        let of_liveness = [tickets_completed, tickets_dropped, meals];
        let of_travels = [rewinds, overflows, ticks_repeated, visits];
        assert!(of_liveness.into_iter().chain(of_travels).all(|count| count >= 20), "{tally:?}");
        assert!(tally.stalls.contains(&Stall::IdleBesideWork), "{tally:?}");
    }
    if seeds.clone().filter(|&seed| Recipe::new(seed).has_economy).count() as u64 >= SEEDS / 2 {
        assert!(tally.batches_and_hauls.iter().all(|&count| count > 0), "{tally:?}");
    }
    if seeds.filter(|&seed| Recipe::new(seed).land == Land::Map).count() as u64 >= SEEDS / 3 {
        assert!(tally.tickets_on_painted_maps >= 5, "{tally:?}");
    }
}

#[test]
fn work_flows_though_a_cap_of_one_keeps_workers_waiting() {
    let mut tally = Tally::default();
    for seed in 0..SEEDS {
        let mut world = world_at(Recipe { searches_per_tick: Some(1), ..Recipe::new(seed) }, 0);
        let (mut liveness, mut before) = (LivenessCheck::default(), world.clone());
        for _ in 0..100 {
            let mut events = Vec::new();
            before.copy_from(&world).unwrap();
            world.step(&mut events);
            let faults = liveness.after_step(before.view(), world.view(), &events, &mut tally);
            assert_eq!(faults, [], "seed {seed}");
        }
    }
    assert!(tally.waits_under_a_cap > 0, "{tally:?}");
}

fn world_at(recipe: Recipe, age: u64) -> HeapWorld {
    let mut world = HeapWorld::with_capacity(fuzzing::capacity()).unwrap();
    Recipe { is_large: false, ..recipe }.build(&mut world).unwrap();
    (0..age).for_each(|_| world.step(&mut ()));
    world
}

/// What the liveness phase finds in worlds whose steps change nothing.
fn stalls_of_frozen_worlds(searches_per_tick: Option<u32>) -> BTreeSet<Stall> {
    let faults_of = |seed: u64| {
        // Carried food is soon eaten, and a first load takes a while.
        let age = if seed.is_multiple_of(2) { 1 } else { seed % 50 };
        let world = world_at(Recipe { searches_per_tick, ..Recipe::new(seed) }, age);
        let (mut liveness, mut tally) = (LivenessCheck::default(), Tally::default());
        (0..60).flat_map(move |_| liveness.after_step(world.view(), world.view(), &[], &mut tally))
    };
    let stall = |fault| if let Fault::Stuck(_, stall) = fault { Some(stall) } else { None };
    (0..300).chain((FIRST_ECONOMY_SEED..).take(30)).flat_map(faults_of).filter_map(stall).collect()
}

#[test]
fn liveness_check_finds_every_stall_in_frozen_worlds() {
    assert_eq!(stalls_of_frozen_worlds(None), Stall::ALL.into());
}

#[test]
fn liveness_check_finds_every_stall_in_frozen_worlds_under_a_cap() {
    assert_eq!(stalls_of_frozen_worlds(Some(1)), Stall::ALL.into());
}

#[test]
fn liveness_check_objects_to_a_ticket_that_is_dropped_for_no_cause_of_its_own() {
    let (before, agent) = (0..SEEDS)
        .map(|seed| world_at(Recipe::new(seed), 5))
        .find_map(|world| {
            let worker = world.view().agents().find(|agent| agent.is_reserved())?.id();
            Some((world, worker))
        })
        .unwrap();
    let (mut after, mut events) = (before.clone(), Vec::new());
    let command = Command::SetAvailable { agent, available: false };
    after.apply(Issuer::Admin, command, &mut events).unwrap();
    assert_eq!(
        LivenessCheck::default().after_step(
            before.view(),
            after.view(),
            &events,
            &mut Tally::default()
        ),
        [Fault::Dropped(agent, Interrupt::Unavailable)]
    );
}

#[test]
fn liveness_check_objects_to_a_walk_to_and_fro_on_a_map() {
    let is_circling = |seed: u64| {
        let [here, there] = [5, 6].map(|age| world_at(Recipe::new(seed), age));
        let (mut liveness, mut tally) = (LivenessCheck::default(), Tally::default());
        [(&here, &there), (&there, &here), (&here, &there)]
            .into_iter()
            .flat_map(|(from, to)| liveness.after_step(from.view(), to.view(), &[], &mut tally))
            .any(|fault| matches!(fault, Fault::Circling(_)))
    };
    assert!((FIRST_TERRAIN_SEED..).take(10).any(is_circling));
}

#[test]
#[should_panic(expected = "these seeds failed: [3, 7]")]
fn a_run_names_every_seed_that_fails() {
    fuzzing::each_seed(0..10, |seed| assert_ne!(seed % 4, 3));
}

/// The rules were at work in each, in a way that the views before and after a step do not show.
#[test]
fn a_chance_that_came_and_went_within_a_step_is_no_stall() {
    fuzzing::each_seed(
        [701_176, 804_355, 804_587, 815_747, 821_830, 849_714, 866_134, 883_046, 889_730, 900_314]
            .into_iter(),
        |seed| simulate(seed, &mut Tally::default()),
    );
}

/// Under a cap of one, twelve of the 26 agents die while one of the rest waits for its search.
#[test]
fn those_who_die_during_a_wait_count_in_its_queue() {
    simulate(932_438, &mut Tally::default());
}

/// Buffs lower an agent's maximum in two steps running, and its thresholds with it.
#[test]
fn a_meter_whose_maximum_shrinks_is_not_ignored() {
    simulate(976_435, &mut Tally::default());
}

/// A hungry agent sets out for each unit that grows back, and starving ones beside it take it.
#[test]
fn a_ticket_may_be_dropped_for_every_meal_that_the_starving_take() {
    simulate(981_150, &mut Tally::default());
}

/// A crawler on huge tiles, one who starves beside a unit whose holder waits for its route, and a
/// porter whose goal was cut off on its way to the source.
#[test]
fn seeds_with_terrain_that_once_stalled_do_not() {
    fuzzing::each_seed([1_001_636, 1_001_940, 3_000_166].into_iter(), |seed| {
        simulate(seed, &mut Tally::default())
    });
}
