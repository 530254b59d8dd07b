//! Whatever ends a ticket, in whatever phase, frees all that it had reserved.

use thorp_core::*;
use thorp_tests::fixture::Fixture;

use crate::town::*;

/// An agent of one `job` in a `phase`, with the store that it works at or hauls to, and a source of planks.
fn at_work(job: JobId, phase: Phase) -> (Fixture, AgentId, [StoreId; 2]) {
    let (mut world, (agent, stores)) = town(|town| {
        let goal = match job {
            SAWYER => town.sawmill(30, 1, 0),
            BUILDER => town.site(30, SHED, &[(PLANK, 10)]),
            _ => town.site(30, SHED, &[]),
        };
        (town.worker(0, &[job]), [goal, town.yard(10, PLANK, 10)])
    });
    world.run_until(|world| world.agent(agent).phase() == phase);
    (world, agent, stores)
}

const EVERY_PHASE: [(JobId, Phase); 6] = [
    (SAWYER, Phase::Assigned),
    (SAWYER, Phase::Crafting),
    (BUILDER, Phase::Assigned),
    (BUILDER, Phase::Building),
    (PORTER, Phase::Assigned),
    (PORTER, Phase::Delivering),
];

/// The places in crews, the units that porters are coming for, and the room beyond that of batches.
fn set_aside(world: &Fixture) -> u32 {
    let of_store = |store: Store<'_>| {
        let place = world.workplace(store.id());
        let room = store.stock(PLANK).reserved - place.batch().map_or(0, |_| 2);
        place.crew() + place.outgoing(PLANK) + room
    };
    world.world.view().stores().map(of_store).sum()
}

#[track_caller]
fn assert_ends_once(mut world: Fixture, command: Command, cause: Interrupt) {
    assert!(set_aside(&world) > 0);
    world.command(command);
    assert_eq!((world.interrupts(), set_aside(&world)), (vec![cause], 0), "{command:?}");
}

#[test]
fn what_happens_to_the_agent_frees_everything() {
    for (job, phase) in EVERY_PHASE {
        let (world, agent, _) = at_work(job, phase);
        for (command, cause) in [
            (Command::Move { agent, to: at(99), run: false }, Interrupt::Order),
            (Command::SetJob { agent, job: None }, Interrupt::JobChanged),
            (Command::Damage { agent, amount: 100.into() }, Interrupt::Death),
            (Command::Remove { thing: agent.into() }, Interrupt::Removed),
        ] {
            assert_ends_once(world.clone(), command, cause);
        }
    }
}

#[test]
fn what_happens_to_the_workplace_frees_everything() {
    for (job, phase) in EVERY_PHASE {
        let (world, _, [goal, _]) = at_work(job, phase);
        let for_any = [
            (Command::Claim { site: goal.into() }, Interrupt::Claimed),
            (Command::Remove { thing: goal.into() }, Interrupt::Removed),
            (set_workers(goal, 0), Interrupt::Paused),
        ];
        let for_a_site = (job != SAWYER).then_some((cancel(goal), Interrupt::Cancelled));
        for (command, cause) in for_any.into_iter().chain(for_a_site) {
            assert_ends_once(world.clone(), command, cause);
        }
    }
}

#[test]
fn what_happens_to_the_source_frees_the_room_at_the_other_end() {
    let (world, _, [_, store]) = at_work(PORTER, Phase::Assigned);
    for (command, cause) in [
        (Command::Claim { site: store.into() }, Interrupt::Claimed),
        (Command::Remove { thing: store.into() }, Interrupt::Removed),
        (Command::Withdraw { store, item: PLANK, amount: 10 }, Interrupt::Depleted),
    ] {
        assert_ends_once(world.clone(), command, cause);
    }
}

#[test]
fn haul_shrinks_at_both_ends_when_either_has_less() {
    let (mut world, (porter, yard, goal)) = town(|town| {
        (town.worker(0, &[PORTER]), town.yard(10, PLANK, 10), town.wanting(30, PLANK, 10, 0))
    });
    world.run(2);
    let ends = |world: &Fixture| {
        let units = world.agent(porter).haul().unwrap().amount;
        [units, world.workplace(yard).outgoing(PLANK), world.store(goal).stock(PLANK).reserved]
    };
    world.command(Command::Withdraw { store: yard, item: PLANK, amount: 3 });
    assert_eq!(ends(&world), [7; 3]);
    world.command(Command::SetCapacity { store: goal, item: PLANK, amount: 4 });
    assert_eq!(ends(&world), [4; 3]);
}

#[test]
fn hunger_takes_a_worker_away_and_it_comes_back() {
    for (job, phase) in EVERY_PHASE {
        let (mut world, agent, [_, yard]) = at_work(job, phase);
        world.command(Command::SetCapacity { store: yard, item: BREAD, amount: 1 });
        world.command(give(yard, BREAD, 1));
        world.command(make_hungry(agent));
        world.run(200);
        let completed = world.ticks_of(|kind| matches!(kind, EventKind::JobCompleted { .. }));
        assert_eq!((world.interrupts().len(), world.agent(agent).is_hungry()), (1, false));
        assert!(!completed.is_empty() && set_aside(&world) == 0, "{job:?} in {phase}");
    }
}
