//! Eating one unit at a node, under an order.

use thorp_core::*;
use thorp_tests::fixture::num;

use crate::scene::*;

#[test]
fn a_half_empty_agent_that_harvests_eats_one_unit_and_drops_its_target() {
    let (mut f, [agent], [node]) =
        Scene::of(puppet(), east(0)).energy(50).bush(east(2), 10).build();
    f.command(Command::Harvest { agent, node });
    f.run(1);
    assert_eq!((f.energy(agent), f.node(node).amount()), (num("65"), 9));
    assert_eq!((f.agent(agent).order(), f.agent(agent).node()), (None, None));
    assert_eq!(f.agent(agent).position(), east(0));
}

#[test]
fn a_harvest_is_reported_with_its_agent_node_item_and_tick() {
    let (mut f, [_, eater], [_, bush]) = Scene::of(puppet(), east(0))
        .agent(puppet(), east(0))
        .bush(east(9), 1)
        .node(east(5), BREAD, 1)
        .build();
    f.command(Command::Harvest { agent: eater, node: bush });
    f.run(10);
    let is_harvest = |kind| match kind {
        EventKind::Harvested { agent, node, item, .. } => {
            (agent, node, item) == (eater, bush, BREAD)
        }
        _ => false,
    };
    assert_eq!(f.ticks_of(is_harvest), [3]);
    assert_eq!(f.menu(eater), [(BREAD, Some(bush.into()))]);
    assert_eq!(f.events.len(), 2);
}

#[test]
fn an_agent_stuck_just_out_of_range_keeps_its_target_and_eats_once_placed_in_range() {
    let (mut f, [agent], [node]) = Scene::of(puppet().walk(Rate::ZERO), east(0))
        .energy(50)
        .bush(east(num("2") + Num::DELTA), 10)
        .build();
    f.command(Command::Harvest { agent, node });
    f.run(5);
    assert_eq!(f.agent(agent).can_harvest(node), Err(NoHarvest::OutOfRange));
    assert_eq!(f.agent(agent).order(), Some(Order::Harvest(node)));
    assert_eq!((f.energy(agent), f.node(node).amount()), (num("50"), 10));

    f.command(Command::Place { agent, at: east(Num::DELTA) });
    f.run(1);
    assert_eq!(f.meals(agent), [6]);
}

#[test]
fn an_agent_in_cooldown_waits_idle_with_its_target() {
    for cooldown in [3, 10, 25] {
        let (mut f, [agent], [node]) = Scene::of(puppet(), east(0))
            .energy(50)
            .rules(rules().harvest_cooldown(Ticks(cooldown)))
            .bush(east(1), 10)
            .build();
        f.command(Command::Harvest { agent, node });
        f.run(1);
        f.command(Command::Harvest { agent, node });
        f.run(cooldown - 1);
        assert_eq!(f.agent(agent).can_harvest(node), Err(NoHarvest::Cooldown(Ticks(1))));
        assert_eq!((f.agent(agent).motion(), f.agent(agent).node()), (Motion::Idle, Some(node)));
        assert_eq!((f.energy(agent), f.node(node).amount()), (num("65"), 9));
        f.run(1);
        assert_eq!(f.meals(agent), [1, 1 + u64::from(cooldown)]);
    }
}

#[test]
fn an_agent_that_ate_from_its_pocket_harvests_with_no_cooldown() {
    let (mut f, [agent], [node]) =
        Scene::of(puppet(), east(0)).pocket(BERRY, 1).bush(east(1), 1).build();
    f.command(Command::Eat { agent, item: BERRY });
    f.command(Command::Harvest { agent, node });
    f.run(1);
    assert_eq!(f.meals(agent), [0, 1]);
}

#[test]
fn an_agent_under_a_wider_range_harvests_from_further_off() {
    let (mut f, [agent], [node]) =
        Scene::of(puppet(), east(0)).rules(rules().harvest_range(7)).bush(east(10), 1).build();
    f.command(Command::Harvest { agent, node });
    f.run(9);
    assert_eq!((f.meals(agent), f.agent(agent).position()), (vec![3], east(3)));
}

#[test]
fn a_walker_whose_node_is_emptied_or_removed_drops_its_target() {
    for is_removed in [false, true] {
        let (mut f, [agent], [node]) =
            Scene::of(puppet(), east(0)).energy(50).bush(east(20), 1).build();
        f.command(Command::Harvest { agent, node });
        f.run(3);
        if is_removed {
            f.command(Command::Remove { thing: node.into() });
        } else {
            f.set_amount(node, 0);
        }
        f.run(1);
        assert_eq!((f.agent(agent).order(), f.agent(agent).motion()), (None, Motion::Idle));
        assert_eq!(f.energy(agent), num("50"));
    }
}

#[test]
fn two_agents_at_two_nodes_both_eat_in_one_tick() {
    let (mut f, agents @ [_, _], nodes @ [_, _]) = Scene::of(puppet(), east(0))
        .agent(puppet(), east(20))
        .bush(east(1), 4)
        .bush(east(21), 7)
        .build();
    for (agent, node) in agents.into_iter().zip(nodes) {
        f.command(Command::Harvest { agent, node });
    }
    f.run(1);
    assert_eq!(agents.map(|agent| f.meals(agent)), [[1], [1]]);
    assert_eq!(nodes.map(|node| f.node(node).amount()), [3, 6]);
}

#[test]
fn of_two_agents_sent_to_the_last_unit_the_lower_id_eats() {
    let (mut f, [first, second], [node]) = Scene::of(puppet(), east(0))
        .energy(50)
        .agent(puppet(), east(2))
        .energy(50)
        .bush(east(2), 1)
        .build();
    f.command(Command::Harvest { agent: second, node });
    f.command(Command::Harvest { agent: first, node });
    f.run(1);
    assert_eq!([f.energy(first), f.energy(second)], [num("65"), num("50")]);
    assert_eq!(f.agent(second).order(), None);
}

#[test]
fn an_agent_exhausted_in_the_tick_of_its_harvest_does_not_eat() {
    let (mut f, [agent], [node]) =
        Scene::of(puppet().idle_cost(per_tick(1)), east(0)).energy(1).bush(east(1), 1).build();
    f.command(Command::Harvest { agent, node });
    f.run(1);
    assert_eq!((f.agent(agent).death(), f.node(node).amount()), (Some(Death::Exhaustion), 1));
}

#[test]
fn an_agent_that_may_not_eat_is_told_why_by_the_query_and_the_order() {
    let (mut f, [agent], [node, tree]) =
        Scene::of(forager(), east(0)).bush(east(1), 1).node(east(1), WOOD, 1).build();
    let mut refused_after = |command, node, refusal| {
        f.command(command);
        assert_eq!(f.agent(agent).can_harvest(node), Err(NoHarvest::Refused(refusal)));
        assert_eq!(f.refusal(Command::Harvest { agent, node }), refusal);
    };
    refused_after(Command::Sleep { agent }, node, Refusal::Asleep);
    refused_after(Command::Wake { agent }, tree, Refusal::NotFood);
    refused_after(Command::Claim { site: node.into() }, node, Refusal::Claimed);
    refused_after(Command::Remove { thing: node.into() }, node, Refusal::UnknownNode);
}
