//! Who asks for work, and in which order they are answered.

use thorp_core::*;
use thorp_tests::fixture::Fixture;

use crate::village::*;

#[test]
fn askers_are_answered_by_priority_and_then_by_id() {
    let (mut world, [low, first, second, high]) = village(|plan| {
        plan.node(50, WOOD, units(100).workers(9));
        plan.barn(0, 100);
        [i16::MIN, 0, 0, i16::MAX].map(|priority| plan.agent(0, cutter().priority(priority)))
    });
    world.run(1);
    assert_eq!(assignments(&world), [(1, high), (1, first), (1, second), (1, low)]);
}

#[test]
fn longest_waiting_gets_the_slot_that_a_lower_id_has_just_left() {
    let (mut world, [a, b]) = village(|plan| {
        plan.rules(|rules| rules.retry_interval(Ticks(1)));
        plan.node(0, WOOD, units(100).workers(1));
        plan.barn(0, 100);
        [plan.cutter(0), plan.cutter(0)]
    });
    world.run(21);
    assert_eq!(assignments(&world), [(1, a), (11, b), (21, a)]);
}

#[test]
fn agents_that_are_not_free_to_work_do_not_ask() {
    let (mut world, [free, unavailable, asleep, signed_out, ordered, ..]) = village(|plan| {
        plan.node(50, WOOD, units(1000).workers(20));
        plan.barn(0, 100);
        let tired = AgentSpec::new(MORTAL).job(CUTTER).meter(Meter::Energy, 10);
        let dead = AgentSpec::new(MORTAL).job(CUTTER).meter(Meter::Health, 0);
        let [puppet, idler] = [PUPPET, IDLER].map(|kind| AgentSpec::new(kind).job(CUTTER));
        let (able, jobless) = (cutter(), AgentSpec::new(WORKER));
        [able, able, able, able, able, jobless, tired, dead, puppet, idler]
            .map(|spec| plan.agent(0, spec))
    });
    world.command(Command::SetAvailable { agent: unavailable, available: false });
    world.command(Command::Sleep { agent: asleep });
    world.command(Command::SetActive { agent: signed_out, active: false });
    world.command(Command::Rest { agent: ordered });
    world.run(25);
    assert_eq!(assignments(&world), [(1, free)]);

    world.command(Command::SetAvailable { agent: unavailable, available: true });
    world.command(Command::Wake { agent: asleep });
    world.command(Command::SetActive { agent: signed_out, active: true });
    world.command(Command::Stop { agent: ordered });
    world.run(1);
    assert_eq!(
        assignments(&world)[1..],
        [unavailable, asleep, signed_out, ordered].map(|id| (26, id))
    );
}

#[test]
fn hungry_agent_with_no_food_anywhere_takes_work() {
    let (mut world, Trio { agent, .. }) = trio::<Standard>();
    world.command(spend(agent, Meter::Satiation, 90));
    world.run(1);
    assert!(world.agent(agent).is_hungry());
    assert_eq!(assignments(&world), [(1, agent)]);
}

#[test]
fn search_in_vain_is_repeated_after_the_retry_interval() {
    let (mut world, agent) = village(|plan| {
        plan.rules(|rules| rules.retry_interval(Ticks(7)));
        plan.barn(0, 100);
        plan.cutter(0)
    });
    world.run(9);
    world.command(Command::SpawnNode { item: WOOD, at: at(50), amount: 10 });
    world.run(10);
    assert_eq!(assignments(&world), [(15, agent)]);
}

fn capped<const N: usize>(cap: u32, specs: [AgentSpec<'_>; N]) -> (Fixture, [AgentId; N]) {
    village(|plan| {
        plan.rules(|rules| rules.searches_per_tick(cap).retry_interval(Ticks(1)));
        plan.barn(0, 100);
        specs.map(|spec| plan.agent(0, spec))
    })
}

fn plant_tree(world: &mut Fixture) {
    world.command(Command::SpawnNode { item: WOOD, at: at(200), amount: 100 });
}

#[test]
fn cap_spreads_first_searches_over_ticks_by_priority() {
    let (mut world, [a, b, c]) = capped(2, [cutter(), cutter(), cutter().priority(1)]);
    plant_tree(&mut world);
    world.run(2);
    assert_eq!(assignments(&world), [(1, c), (1, a), (2, b)]);
}

#[test]
fn first_search_for_food_goes_before_one_for_work() {
    let hungry = AgentSpec::new(MORTAL).meter(Meter::Satiation, 10);
    let (mut world, [worker, eater]) = capped(1, [cutter().priority(9), hungry]);
    plant_tree(&mut world);
    world.command(Command::SpawnNode { item: BERRY, at: at(50), amount: 5 });
    world.run(1);
    assert_eq!(world.agent(eater).reason(), Reason::GoingToEat(Meter::Satiation));
    world.run(1);
    assert_eq!(assignments(&world), [(2, worker)]);
}

#[test]
fn first_search_goes_before_a_repeat_of_higher_priority() {
    let miner = AgentSpec::new(WORKER).job(MINER).priority(9);
    let (mut world, [_, agent]) = capped(1, [miner, cutter()]);
    plant_tree(&mut world);
    world.run(2);
    assert_eq!(assignments(&world), [(2, agent)]);
}

#[test]
fn repeats_in_vain_of_both_sorts_shut_nobody_out() {
    let miner = AgentSpec::new(WORKER).job(MINER).priority(9);
    let hungry = AgentSpec::new(MORTAL).meter(Meter::Satiation, 10);
    let (mut world, [.., agent]) = capped(1, [miner, hungry, miner, cutter()]);
    // Four take turns, and the cutter's is the last: ticks 4, 8, 12.
    world.run(8);
    plant_tree(&mut world);
    world.run(8);
    assert_eq!(assignments(&world), [(12, agent)]);
}
