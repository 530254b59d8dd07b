//! Several agents, and too little food: holds, and how they give way.

use thorp_core::*;
use thorp_tests::fixture::TIME;

use crate::scene::*;

fn crowd(size: usize) -> Scene {
    let first = Scene::of(forager(), east(0)).energy(20);
    (1..size).fold(first, |scene, _| scene.agent(forager(), east(0)).energy(20))
}

#[test]
fn ten_tired_agents_go_to_ten_berries() {
    let scene = (10..20).fold(crowd(10), |scene, x: i16| scene.bush(east(x), 1));
    let (mut f, agents, nodes) = scene.build::<10, 10>();
    f.run(1);
    assert_eq!(agents.map(|agent| f.agent(agent).node()), nodes.map(Some));
    f.run(20);
    assert_eq!(agents.map(|agent| f.meals(agent).len()), [1; 10]);
}

#[test]
fn a_node_that_shrinks_drops_its_holds_highest_id_first() {
    let (mut f, agents, [node]) = crowd(3).bush(east(20), 3).build::<3, 1>();
    f.run(1);
    f.set_amount(node, 2);
    assert_eq!(agents.map(|agent| f.agent(agent).node()), [Some(node), Some(node), None]);
    f.set_amount(node, 1);
    assert_eq!(agents.map(|agent| f.agent(agent).node()), [Some(node), None, None]);
}

#[test]
fn a_store_that_is_drawn_on_drops_its_holds_highest_id_first() {
    let stock = StockSpec::new(BERRY, 9).amount(2);
    let (mut f, agents, []) = crowd(2).store(east(20), None, stock).build::<2, 0>();
    let store = f.store_ids()[0];
    f.run(1);
    f.command(Command::Withdraw { store, item: BERRY, amount: 1 });
    assert_eq!(agents.map(|agent| f.agent(agent).store()), [Some(store), None]);
}

#[test]
fn a_holder_that_dies_sleeps_leaves_or_is_ordered_lets_its_unit_go() {
    for way in 0..5 {
        let (mut f, [agent], [node]) = crowd(1).bush(east(20), 1).build();
        f.run(1);
        assert_eq!(f.node(node).held(), 1);
        let ways = [
            Command::Spend { agent, meter: Meter::Energy, amount: f.energy(agent), quiet: false },
            Command::Sleep { agent },
            Command::SetActive { agent, active: false },
            Command::Remove { thing: agent.into() },
            Command::Rest { agent },
        ];
        f.command(ways[way]);
        assert_eq!(f.node(node).held(), 0, "after {:?}", ways[way]);
    }
}

#[test]
fn an_agent_beside_a_unit_held_from_afar_takes_it_only_when_starving() {
    for (satiation, takes) in [(0, true), (5, false)] {
        let (mut f, [holder, neighbour], [node]) = Scene::of(diner(), east(0))
            .satiation(20)
            .agent(diner(), east(51))
            .node(east(50), BREAD, 1)
            .build();
        f.run(2);
        assert_eq!(f.agent(holder).node(), Some(node));
        f.drain(neighbour, Meter::Satiation, satiation);
        f.run(60);
        assert_eq!([f.meals(neighbour).len() == 1, f.meals(holder).is_empty()], [takes; 2]);
    }
}

#[test]
fn a_starving_agent_leaves_a_unit_to_a_holder_that_is_in_range() {
    let (mut f, [holder, late], []) = Scene::of(diner(), east(0))
        .satiation(20)
        .agent(diner(), east(2))
        .node(east(1), BREAD, 2)
        .build();
    f.run(2);
    f.drain(late, Meter::Satiation, 0);
    f.run(30);
    assert_eq!((f.meals(holder), f.meals(late)), (vec![1, 11], vec![]));
}

#[test]
fn a_starving_agent_that_passes_a_unit_held_from_afar_takes_it() {
    let (mut f, [holder, starving], [near, far]) =
        Scene::of(diner().walk(Rate::ratio(1, 10)), east(0))
            .satiation(20)
            .agent(diner(), east(40))
            .satiation(0)
            .node(east(50), BREAD, 1)
            .node(east(200), BREAD, 1)
            .build();
    f.run(1);
    assert_eq!([f.agent(holder).node(), f.agent(starving).node()], [Some(near), Some(far)]);
    f.run(11);
    assert_eq!(f.menu(starving), [(BREAD, Some(near.into()))]);
}

#[test]
fn a_unit_that_a_ticket_reserved_is_held_and_eaten_all_the_same() {
    let (mut f, [picker, eater], [node]) = Scene::of(worker(), east(30))
        .job(PICKER)
        .agent(forager(), east(0))
        .node_with(east(30), BERRY, NodeSpec::new(TIME, 4).gather(Rate::ratio(1, 2)))
        .store(east(200), None, StockSpec::new(BERRY, 50))
        .build();
    f.run(1);
    assert_eq!(f.node(node).reserved(), 4);
    f.drain(eater, Meter::Energy, 20);
    f.run(1);
    assert_eq!(f.node(node).held(), 1);
    f.run(30);
    assert_eq!((f.agent(picker).load(), f.meals(eater)), (Some((BERRY, 3)), vec![29]));
}

#[test]
fn a_node_that_shrinks_cuts_reservations_highest_id_first_and_holds_last() {
    let (mut f, [first, second, eater], [node]) = Scene::of(worker(), east(0))
        .job(PICKER)
        .agent(worker(), east(0))
        .job(PICKER)
        .agent(forager(), east(0))
        .energy(20)
        .bush(east(30), 15)
        .store(east(200), None, StockSpec::new(BERRY, 50))
        .build();
    f.run(1);
    for (amount, expected) in [(15, [10, 4]), (12, [10, 1]), (5, [4, 0]), (1, [0, 0])] {
        f.set_amount(node, amount);
        let reserved = |id| f.agent(id).ticket().map_or(0, |ticket| ticket.reserved);
        assert_eq!([first, second].map(reserved), expected);
        assert_eq!(f.agent(eater).node(), Some(node));
    }
}

#[test]
fn a_starving_agent_takes_the_unit_of_the_distant_holder_with_the_highest_id() {
    let (mut f, [first, second, starving], [node]) = Scene::of(diner(), east(0))
        .satiation(20)
        .agent(diner(), east(10))
        .satiation(20)
        .agent(diner(), east(51))
        .node(east(50), BREAD, 2)
        .build();
    f.run(2);
    f.drain(starving, Meter::Satiation, 0);
    f.run(1);
    assert_eq!([first, second].map(|agent| f.agent(agent).node()), [Some(node), None]);
}

#[test]
fn a_recovering_holder_rests_in_the_tick_in_which_its_unit_is_taken() {
    let (mut f, [holder, starving], [node]) = Scene::of(forager().rest(per_tick(2)), east(0))
        .energy(20)
        .agent(diner(), east(31))
        .berry(Food::new().energy(15).satiation(10))
        .bush(east(30), 1)
        .build();
    f.run(2);
    assert_eq!(f.agent(holder).node(), Some(node));
    f.drain(starving, Meter::Satiation, 0);
    f.run(1);
    assert_eq!(f.meals(starving), [3]);
    assert_eq!((f.agent(holder).motion(), f.energy(holder)), (Motion::Resting, Num::whole(22)));
}
