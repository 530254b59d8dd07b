//! What an autonomous agent does about hunger, alone and together with low energy.

use thorp_core::*;
use thorp_tests::fixture::num;

use crate::scene::*;

#[test]
fn a_hungry_agent_eats_until_it_is_strictly_above_fed() {
    for (start, end) in [("30", "30"), ("29", "79"), ("20", "95")] {
        let (mut f, [agent], []) =
            Scene::of(diner(), east(0)).satiation(num(start)).pocket(BREAD, 9).build();
        f.run(10);
        assert_eq!(
            (f.meter(agent, Meter::Satiation), f.agent(agent).is_hungry()),
            (num(end), false)
        );
    }
}

#[test]
fn a_hungry_agent_crosses_the_world_for_food() {
    let (mut f, [agent], []) =
        Scene::of(diner(), east(0)).satiation(20).node(east(252), BREAD, 1).build();
    f.run(250);
    assert_eq!(f.meals(agent), [250]);
}

#[test]
fn a_hungry_agent_passes_over_food_that_costs_energy() {
    let (mut f, [agent], [_, oven]) = Scene::of(diner(), east(0))
        .satiation(20)
        .pocket(BERRY, 1)
        .berry(Food::new().satiation(50).energy(-1))
        .bush(east(1), 1)
        .node(east(20), BREAD, 1)
        .build();
    f.run(50);
    assert_eq!(f.menu(agent), [(BREAD, Some(oven.into()))]);
}

#[test]
fn a_hungry_worker_keeps_its_ticket_until_it_sets_out_for_food() {
    let (mut f, [agent], []) = Scene::of(worker(), east(0))
        .job(LOGGER)
        .node(east(1), WOOD, 50)
        .store(east(9), None, StockSpec::new(WOOD, 50))
        .build();
    f.run(2);
    f.drain(agent, Meter::Satiation, 10);
    f.command(Command::Give { to: agent.into(), item: BREAD, amount: 1 });
    f.run(15);
    assert!(f.agent(agent).is_hungry());
    assert_eq!((f.meals(agent), f.agent(agent).load()), (vec![3], Some((WOOD, 3))));
    let is_end = |kind| matches!(kind, EventKind::JobInterrupted { cause: Interrupt::Need, .. });
    assert!(f.ticks_of(is_end).is_empty());

    f.command(Command::SpawnNode { item: BREAD, at: east(90), amount: 1 });
    f.run(10);
    assert_eq!(f.ticks_of(is_end).len(), 1);
    assert_eq!(f.agent(agent).reason(), Reason::GoingToEat(Meter::Satiation));
}

#[test]
fn a_tired_and_hungry_agent_goes_for_energy_first() {
    let (mut f, [agent], [_, bush]) = Scene::of(diner(), east(0))
        .energy(20)
        .satiation(20)
        .node(east(5), BREAD, 9)
        .bush(east(20), 9)
        .build();
    f.run(1);
    assert_eq!(f.agent(agent).node(), Some(bush));
}

#[test]
fn a_tired_agent_with_both_foods_eats_for_hunger_first_only_when_starving() {
    for (satiation, first) in [(0, BREAD), (1, BERRY)] {
        let (mut f, [agent], []) = Scene::of(diner(), east(0))
            .energy(20)
            .satiation(satiation)
            .pocket(BERRY, 1)
            .pocket(BREAD, 1)
            .build();
        f.run(1);
        assert_eq!(f.menu(agent), [(first, None)]);
    }
}

#[test]
fn a_resting_hungry_agent_eats_what_it_carries_and_walks_nowhere() {
    let (mut f, [agent], []) = Scene::of(diner(), east(0))
        .energy(20)
        .satiation(2)
        .pocket(BREAD, 1)
        .node(east(10), BREAD, 9)
        .build();
    f.run(40);
    assert_eq!(f.menu(agent), [(BREAD, None)]);
    assert_eq!((f.agent(agent).motion(), f.agent(agent).position()), (Motion::Resting, east(0)));
}

#[test]
fn a_recovering_agent_that_starves_or_cannot_rest_walks_to_food_for_hunger() {
    for (kind, satiation) in [(diner(), 0), (diner().rest(Rate::ZERO), 20)] {
        let (mut f, [agent], []) = Scene::of(kind, east(0))
            .energy(20)
            .satiation(satiation)
            .node(east(62), BREAD, 1)
            .build();
        f.run(60);
        assert_eq!(f.meals(agent), [60]);
    }
}

#[test]
fn a_starving_agent_too_weak_for_the_walk_does_not_die_on_it() {
    let (mut f, [agent], []) = Scene::of(diner().walking_cost(per_tick(1)), east(0))
        .energy(5)
        .satiation(0)
        .node(east(30), BREAD, 1)
        .build();
    f.run(120);
    assert_eq!((f.agent(agent).death(), f.meals(agent).len()), (None, 1));
}

#[test]
fn an_agent_on_its_way_turns_to_nearer_food_only_when_starving() {
    for (satiation, turns) in [(0, true), (10, false)] {
        let (mut f, [agent], [far]) =
            Scene::of(diner(), east(0)).satiation(satiation).node(east(200), BREAD, 1).build();
        f.run(2);
        let near = f.command(Command::SpawnNode { item: BREAD, at: east(40), amount: 1 });
        f.run(8);
        assert_eq!(f.agent(agent).node(), Some(far));
        f.run(1);
        assert_eq!(
            f.agent(agent).node().map(Thing::from),
            if turns { near } else { Some(far.into()) }
        );
        assert_eq!(f.node(far).held(), u32::from(!turns));
    }
}
