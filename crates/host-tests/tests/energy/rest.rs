//! Metabolism and rest.

use thorp_core::*;
use thorp_tests::fixture::{TIME, num};

use crate::scene::*;

fn energy_after_rest(kind: Kind, start: i16, ticks: u32) -> Num {
    let (mut f, [agent], []) = Scene::of(kind, east(0)).energy(start).build();
    f.command(Command::Rest { agent });
    f.run(ticks);
    f.energy(agent)
}

#[test]
fn a_half_empty_agent_that_rests_is_full_after_a_hundred_ticks() {
    assert_eq!(energy_after_rest(puppet(), 50, 99), num("99.5"));
    assert_eq!(energy_after_rest(puppet(), 50, 100), num("100"));
}

#[test]
fn a_full_agent_that_rests_gains_nothing() {
    assert_eq!(energy_after_rest(puppet(), 100, 20), num("100"));
}

#[test]
fn an_agent_with_no_rest_rate_that_rests_gains_nothing() {
    assert_eq!(energy_after_rest(puppet().rest(Rate::ZERO), 50, 20), num("50"));
}

#[test]
fn an_agent_with_its_own_rate_and_multiplier_rests_at_their_product() {
    assert_eq!(energy_after_rest(puppet().rest_multiplier(3), 50, 10), num("65"));
    assert_eq!(energy_after_rest(puppet().rest(TIME.per_second(8)), 50, 10), num("58"));
}

#[test]
fn an_agent_without_energy_is_skipped_by_metabolism_and_needs() {
    let kind = Kind::new(TIME).with(Part::Movement);
    let (mut f, [agent], [node]) = Scene::of(kind, east(0)).bush(east(1), 1).build();
    f.run(50);
    let agent = f.agent(agent);
    assert!(agent.is_alive() && !agent.is_recovering());
    assert_eq!((agent.meter(Meter::Energy), f.node(node).amount()), (None, 1));
}

#[test]
fn an_agent_in_each_motion_pays_that_motions_cost() {
    let kind = puppet()
        .rest(Rate::ZERO)
        .idle_cost(per_tick(1))
        .walking_cost(per_tick(2))
        .running_cost(per_tick(3))
        .resting_cost(per_tick(4));
    let scene = (0..4).fold(Scene::of(kind, east(0)), |scene, _| scene.agent(kind, east(0)));
    let (mut f, agents @ [_, walker, runner, rester, stuck], []) = scene.build();
    f.command(Command::Move { agent: walker, to: east(99), run: false });
    f.command(Command::Move { agent: runner, to: east(99), run: true });
    f.command(Command::Rest { agent: rester });
    f.command(Command::Move { agent: stuck, to: east(99), run: false });
    f.set_stat(stuck, Stat::Speed, Num::ZERO);
    f.run(10);

    use Motion::*;
    assert_eq!(
        agents.map(|id| f.agent(id).motion()),
        [Idle, Walking, Running, Resting, Immobilized]
    );
    assert_eq!(agents.map(|id| f.energy(id)), [90, 80, 70, 60, 90].map(Num::whole));
}

#[test]
fn an_agent_whose_energy_reaches_zero_dies_of_exhaustion() {
    let (mut f, [agent], []) =
        Scene::of(puppet().idle_cost(per_tick(1)), east(0)).energy(3).build();
    f.run(10);
    assert_eq!(f.agent(agent).death(), Some(Death::Exhaustion));
    let is_death = |kind| matches!(kind, EventKind::Died { cause: Death::Exhaustion, .. });
    assert_eq!(f.ticks_of(is_death), [3]);
}

#[test]
fn a_resting_agent_that_cannot_pay_the_cost_dies_before_it_gains() {
    let kind = puppet().resting_cost(per_tick(1)).rest(per_tick(5));
    assert_eq!(energy_after_rest(kind, 1, 1), Num::ZERO);
}

#[test]
fn a_resting_agent_that_is_placed_rests_on_in_the_new_place() {
    let (mut f, [agent], []) = Scene::of(puppet(), east(0)).energy(50).build();
    f.command(Command::Rest { agent });
    f.run(2);
    f.command(Command::Place { agent, at: east(40) });
    f.run(2);
    assert_eq!((f.agent(agent).position(), f.energy(agent)), (east(40), num("52")));
}
