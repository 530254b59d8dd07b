//! Orders and sleep, against needs and work.

use thorp_core::*;
use thorp_tests::fixture::num;

use crate::scene::*;

/// One who has work and a store beside it.
fn logger(kind: Kind) -> Scene {
    let scene = Scene::of(kind, east(0)).job(LOGGER).node(east(1), WOOD, 50);
    scene.store(east(2), None, StockSpec::new(WOOD, 50))
}

#[test]
fn a_tired_agent_under_a_move_order_passes_food_and_returns_when_it_is_done() {
    let (mut f, [agent], []) = Scene::of(forager(), east(0)).energy(20).bush(east(10), 1).build();
    f.command(Command::Move { agent, to: east(20), run: false });
    f.run(20);
    assert_eq!((f.agent(agent).position(), f.agent(agent).order()), (east(20), None));
    f.run(10);
    assert_eq!(f.meals(agent), [28]);
}

#[test]
fn a_tired_agent_under_a_harvest_order_eats_at_that_node_and_no_nearer() {
    let (mut f, [agent], [_, node]) =
        Scene::of(forager(), east(0)).energy(20).bush(east(1), 9).bush(east(60), 9).build();
    f.command(Command::Harvest { agent, node });
    f.run(58);
    assert_eq!(f.menu(agent), [(BERRY, Some(node.into()))]);
}

#[test]
fn a_worker_ordered_to_rest_takes_no_work_until_it_is_stopped() {
    let (mut f, [agent], []) = logger(worker()).build();
    f.run(2);
    f.command(Command::Rest { agent });
    f.run(50);
    assert_eq!((f.agent(agent).motion(), f.agent(agent).phase()), (Motion::Resting, Phase::Idle));
    f.command(Command::Stop { agent });
    f.run(1);
    assert_eq!(f.agent(agent).phase(), Phase::Gathering);
}

#[test]
fn a_tired_agent_under_an_order_eats_what_it_carries_as_it_walks() {
    let (mut f, [agent], []) = Scene::of(forager(), east(0)).energy(20).pocket(BERRY, 2).build();
    f.command(Command::Move { agent, to: east(20), run: false });
    f.run(5);
    assert_eq!((f.meals(agent), f.agent(agent).position()), (vec![1, 2], east(5)));
}

#[test]
fn starving_ends_the_rest_and_the_sleep_of_autonomous_agents_only() {
    for (autonomous, sleeps) in [(true, true), (true, false), (false, true), (false, false)] {
        let (mut f, [agent], []) = Scene::of(diner().autonomous(autonomous), east(0))
            .satiation(5)
            .node(east(10), BREAD, 1)
            .build();
        f.command(if sleeps { Command::Sleep { agent } } else { Command::Rest { agent } });
        f.run(20);
        assert_eq!(f.agent(agent).motion(), Motion::Resting);
        f.drain(agent, Meter::Satiation, 0);
        f.run(20);
        assert_eq!(f.agent(agent).motion() != Motion::Resting, autonomous);
        assert_eq!(f.meals(agent).len(), usize::from(autonomous));
    }
}

#[test]
fn a_starving_agent_under_a_move_order_walks_on() {
    let (mut f, [agent], []) =
        Scene::of(diner(), east(0)).satiation(0).node(east(5), BREAD, 1).build();
    f.command(Command::Move { agent, to: east(50), run: false });
    f.run(30);
    assert_eq!((f.agent(agent).position(), f.meals(agent)), (east(30), vec![]));
}

#[test]
fn an_agent_that_is_not_autonomous_neither_eats_rests_works_nor_wanders() {
    let (mut f, [agent], []) = logger(worker().autonomous(false).wander_radius(9))
        .energy(10)
        .satiation(0)
        .pocket(BERRY, 1)
        .pocket(BREAD, 1)
        .bush(east(1), 1)
        .build();
    f.run(100);
    assert_eq!((f.energy(agent), f.agent(agent).position()), (num("10"), east(0)));
    assert_eq!((f.agent(agent).reason(), f.meals(agent)), (Reason::NotAutonomous, vec![]));
    assert_eq!(f.agent(agent).load(), None);
}

#[test]
fn a_sleeper_rests_without_food_or_work_until_it_is_woken() {
    let (mut f, [agent], []) = logger(worker()).energy(20).pocket(BERRY, 9).build();
    f.command(Command::Sleep { agent });
    f.run(200);
    assert_eq!((f.energy(agent), f.agent(agent).motion()), (num("100"), Motion::Resting));
    assert_eq!((f.agent(agent).load(), f.meals(agent)), (None, vec![]));
    f.command(Command::Wake { agent });
    f.run(1);
    assert_eq!(f.agent(agent).phase(), Phase::Gathering);
}

#[test]
fn a_tired_and_hungry_agent_under_an_order_eats_what_it_carries_for_hunger() {
    let (mut f, [agent], []) =
        Scene::of(diner(), east(0)).energy(20).satiation(20).pocket(BREAD, 1).build();
    f.command(Command::Move { agent, to: east(20), run: false });
    f.run(1);
    assert_eq!(f.menu(agent), [(BREAD, None)]);
}
