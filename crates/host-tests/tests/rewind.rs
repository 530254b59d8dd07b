//! The core's rewind ring.

use thorp_core::{
    Command, Event, HeapWorld, Issuer, Logged, Phase, Rewind, StateHash, Tick, Ticks,
};
use thorp_tools::Scenario;

fn jobs() -> HeapWorld {
    Scenario::open("jobs", &[]).unwrap().world().clone()
}

fn memory(world: &HeapWorld, keyframes: usize) -> Vec<u8> {
    vec![0; keyframes * world.view().longest_snapshot_len() as usize]
}

fn sleep(world: &HeapWorld, slot: u32) -> Command {
    Command::Sleep { agent: world.view().agent_in(slot).unwrap().id() }
}

/// Runs so many ticks, and adds the hash after each.
fn run(rewind: &mut Rewind<'_>, world: &mut HeapWorld, ticks: u32, hashes: &mut Vec<StateHash>) {
    for _ in 0..ticks {
        rewind.step(world, &mut ());
        hashes.push(world.hash());
    }
}

#[test]
fn a_step_back_in_mid_gather_restores_the_load_and_the_reservations() {
    let mut world = jobs();
    let (mut memory, mut log) = (memory(&world, 4), [Logged::EMPTY; 4]);
    let mut rewind = Rewind::new(&world, &mut memory, &mut log, Ticks(25)).unwrap();
    let state = |world: &HeapWorld| {
        let agent = world.view().agent_in(0).unwrap();
        let node = agent.node().and_then(|node| world.node(node));
        (
            agent.load().map(|(_, units)| units),
            agent.ticket(),
            node.map(|node| (node.amount(), node.reserved())),
        )
    };
    let mut before = state(&world);
    while state(&world).0 != Some(3) {
        before = state(&world);
        rewind.step(&mut world, &mut ());
    }
    let after = state(&world);

    rewind.step_back(&mut world).unwrap();
    assert_eq!(state(&world), before);
    let (ticket, later) = (before.1.unwrap(), after.1.unwrap());
    assert_eq!(
        (before.0, ticket.phase, ticket.reserved, later.reserved),
        (Some(2), Phase::Gathering, 18, 17)
    );
    rewind.step(&mut world, &mut ());
    assert_eq!(state(&world), after);
}

#[test]
fn a_full_ring_says_how_far_back_it_reaches_and_reaches_every_tick_from_there() {
    let mut world = jobs();
    let (mut memory, mut log) = (memory(&world, 3), [Logged::EMPTY; 4]);
    let mut rewind = Rewind::new(&world, &mut memory, &mut log, Ticks(10)).unwrap();
    let mut hashes = vec![world.hash()];
    run(&mut rewind, &mut world, 85, &mut hashes);
    let command = sleep(&world, 0);
    rewind.apply(&mut world, Issuer::Admin, command, &mut ()).unwrap();
    run(&mut rewind, &mut world, 10, &mut hashes);

    assert_eq!((rewind.earliest(), rewind.latest()), (Tick(70), Tick(95)));
    for tick in (70..=95).rev().chain([95, 70, 86, 85]) {
        rewind.go_to(&mut world, Tick(tick)).unwrap();
        assert_eq!(world.hash(), hashes[tick as usize], "tick {tick}");
    }
    for tick in [69, 96] {
        let refusal = rewind.go_to(&mut world, Tick(tick)).unwrap_err();
        assert_eq!(
            (refusal.earliest, refusal.latest, world.hash()),
            (Tick(70), Tick(95), hashes[85])
        );
    }
}

#[test]
fn a_command_in_the_past_forgets_the_future_and_a_step_plays_it_again() {
    let mut world = jobs();
    let (mut memory, mut log) = (memory(&world, 9), [Logged::EMPTY; 4]);
    let mut rewind = Rewind::new(&world, &mut memory, &mut log, Ticks(10)).unwrap();
    run(&mut rewind, &mut world, 15, &mut Vec::new());
    let mut plain = world.clone();
    run(&mut rewind, &mut world, 10, &mut Vec::new());
    let (mut first, mut again) = (Vec::<Event>::new(), Vec::new());
    let command = sleep(&world, 0);
    rewind.apply(&mut world, Issuer::Admin, command, &mut first).unwrap();
    rewind.step(&mut world, &mut first);

    rewind.step_back(&mut world).unwrap();
    rewind.step(&mut world, &mut again);
    assert!(!first.is_empty() && first == again);

    rewind.go_to(&mut world, Tick(15)).unwrap();
    assert!(rewind.apply(&mut world, Issuer::Player(9), command, &mut ()).is_err());
    assert_eq!(rewind.latest(), Tick(26));
    let command = sleep(&world, 1);
    rewind.apply(&mut world, Issuer::Admin, command, &mut ()).unwrap();
    assert_eq!(rewind.latest(), Tick(15));
    run(&mut rewind, &mut world, 30, &mut Vec::new());
    rewind.go_to(&mut world, Tick(0)).unwrap();
    rewind.go_to(&mut world, Tick(29)).unwrap();

    plain.apply(Issuer::Admin, command, &mut ()).unwrap();
    (15..29).for_each(|_| plain.step(&mut ()));
    assert_eq!(world.hash(), plain.hash());
}

#[test]
fn more_commands_than_the_log_holds_cost_the_past_and_nothing_else() {
    let mut world = jobs();
    let (mut memory, mut log) = (memory(&world, 3), [Logged::EMPTY; 2]);
    let mut rewind = Rewind::new(&world, &mut memory, &mut log, Ticks(10)).unwrap();
    run(&mut rewind, &mut world, 12, &mut Vec::new());
    for slot in 0..3 {
        let command = sleep(&world, slot);
        rewind.apply(&mut world, Issuer::Admin, command, &mut ()).unwrap();
    }
    assert_eq!(rewind.earliest(), Tick(12));
    assert!(rewind.step_back(&mut world).is_err());

    let mut hashes = Vec::new();
    run(&mut rewind, &mut world, 5, &mut hashes);
    rewind.go_to(&mut world, Tick(13)).unwrap();
    assert_eq!((rewind.earliest(), world.hash()), (Tick(13), hashes[0]));
    assert_eq!(world.view().agents().filter(|agent| agent.is_asleep()).count(), 3);
}

#[test]
fn memory_for_less_than_one_keyframe_is_refused_with_the_size_needed() {
    let world = jobs();
    let mut memory = memory(&world, 1);
    let needed = memory.len();
    let refusal = Rewind::new(&world, &mut memory[1..], &mut [], Ticks(1)).err().unwrap();
    assert_eq!(refusal.needed, needed as u64);
}
