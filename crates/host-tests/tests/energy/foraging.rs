//! What an autonomous agent does about low energy.

use thorp_core::*;
use thorp_tests::fixture::{TIME, num};

use crate::scene::*;

fn larder(units: u32) -> StockSpec {
    StockSpec::new(BERRY, 100).amount(units)
}

#[test]
fn a_tired_agent_near_food_walks_there_and_eats_until_it_is_safe() {
    let (mut f, [agent], [node]) =
        Scene::of(forager(), east(0)).energy(20).bush(east(10), 9).build();
    f.run(1);
    assert_eq!(
        (f.agent(agent).reason(), f.node(node).held()),
        (Reason::GoingToEat(Meter::Energy), 1)
    );
    f.run(99);
    assert_eq!((f.meals(agent), f.energy(agent)), (vec![8, 18, 28, 38], num("80")));
    assert_eq!((f.agent(agent).is_recovering(), f.node(node).held()), (false, 0));
}

#[test]
fn a_tired_agent_without_food_rests_until_it_is_strictly_above_safe() {
    for (kind, start, end) in [(forager(), 20, "70.5"), (forager().low(50).safe(55), 49, "55.5")] {
        let (mut f, [agent], []) = Scene::of(kind, east(0)).energy(start).build();
        f.run(1);
        assert_eq!(f.agent(agent).reason(), Reason::RestingWithoutFood);
        f.run(150);
        assert_eq!((f.agent(agent).motion(), f.energy(agent)), (Motion::Idle, num(end)));
    }
}

#[test]
fn an_agent_exactly_at_low_does_not_start_recovering() {
    let (mut f, [agent], []) = Scene::of(forager(), east(0)).energy(30).bush(east(1), 1).build();
    f.run(20);
    assert_eq!((f.agent(agent).is_recovering(), f.energy(agent)), (false, num("30")));
}

#[test]
fn an_agent_whose_safe_level_is_its_maximum_stops_recovering_when_full() {
    let (mut f, [agent], []) = Scene::of(forager().safe(100), east(0)).energy(20).build();
    f.run(159);
    assert!(f.agent(agent).is_recovering());
    f.run(2);
    assert!(!f.agent(agent).is_recovering());
}

#[test]
fn a_maximum_lowered_to_safe_or_below_scales_both_thresholds() {
    let (mut f, [agent], []) = Scene::of(diner(), east(0)).build();
    for meter in [Meter::Energy, Meter::Satiation] {
        for (max, low, safe) in [("71", "30", "70"), ("70", "21", "49"), ("20", "6", "14")] {
            f.set_stat(agent, meter.max_stat(), num(max));
            assert_eq!(f.agent(agent).thresholds(meter), Some((num(low), num(safe))));
        }
    }
    f.drain(agent, Meter::Energy, 6);
    f.run(5);
    assert_eq!(f.energy(agent), num("6"));
    f.drain(agent, Meter::Energy, 5);
    f.run(50);
    assert_eq!(f.energy(agent), num("14.5"));
}

#[test]
fn a_tired_agent_among_several_nodes_picks_the_nearest_with_a_unit() {
    let (mut f, [agent], [_, _, nearest]) = Scene::of(forager(), east(50))
        .energy(20)
        .bush(east(70), 9)
        .bush(east(53), 0)
        .bush(east(40), 1)
        .build();
    f.run(1);
    assert_eq!(f.agent(agent).node(), Some(nearest));
}

#[test]
fn a_tired_agent_with_food_in_its_pockets_eats_one_a_tick_before_any_node() {
    let (mut f, [agent], [node]) =
        Scene::of(forager(), east(0)).energy(20).pocket(BERRY, 5).bush(east(1), 5).build();
    f.run(20);
    assert_eq!((f.meals(agent), f.node(node).amount()), (vec![1, 2, 3, 4], 5));
    assert!(f.agent(agent).pockets().eq([(BERRY, 1)]));
}

#[test]
fn a_picker_that_tires_eats_its_pockets_and_then_its_load() {
    let (mut f, [agent], [node]) = Scene::of(worker(), east(0))
        .job(PICKER)
        .pocket(BERRY, 1)
        .bush(east(1), 50)
        .store(east(90), None, larder(0))
        .build();
    f.run_until(|f| f.agent(agent).load() == Some((BERRY, 5)));
    f.drain(agent, Meter::Energy, 20);
    f.run(1);
    assert_eq!((f.agent(agent).pockets().count(), f.agent(agent).load()), (0, Some((BERRY, 5))));
    f.run(3);
    assert_eq!((f.energy(agent), f.agent(agent).load()), (num("80"), Some((BERRY, 2))));
    assert_eq!(f.node(node).amount(), 45);
}

#[test]
fn a_tired_agent_passes_over_food_that_harms_it_or_gives_no_energy() {
    for berry in [Food::new().energy(15).health(-1), Food::new().satiation(15)] {
        let (mut f, [agent], []) = Scene::of(diner().with(Part::Health), east(0))
            .energy(20)
            .pocket(BERRY, 1)
            .berry(berry)
            .bush(east(1), 1)
            .build();
        f.run(20);
        assert_eq!((f.agent(agent).motion(), f.meals(agent)), (Motion::Resting, vec![]));
    }
}

#[test]
fn a_tired_agent_in_combat_eats_only_food_meant_for_it() {
    for in_combat in [false, true] {
        let (mut f, [agent], []) = Scene::of(forager().with(Part::Health), east(0))
            .energy(20)
            .pocket(BERRY, 1)
            .berry(Food::new().energy(15).in_combat(in_combat))
            .bush(east(1), 1)
            .build();
        f.command(Command::Threat { agent, duration: Ticks(20) });
        f.run(19);
        assert_eq!(f.meals(agent).len(), if in_combat { 2 } else { 0 });
        f.run(13);
        assert_eq!(f.meals(agent).len(), 2);
    }
}

#[test]
fn a_tired_agent_nearer_to_a_store_eats_there_from_deposit_range_with_the_cooldown() {
    let (mut f, [agent], []) = Scene::of(forager(), east(0))
        .energy(20)
        .bush(east(25), 9)
        .store(east(20), None, larder(9))
        .build();
    let store = f.store_ids()[0];
    f.run(1);
    assert_eq!((f.agent(agent).store(), f.store(store).stock(BERRY).held), (Some(store), 1));
    f.run(60);
    assert_eq!((f.meals(agent), f.agent(agent).position()), (vec![15, 25, 35, 45], east(15)));
    assert_eq!(f.menu(agent), [(BERRY, Some(store.into())); 4]);
    assert_eq!(f.store(store).stock(BERRY).amount, 5);
}

#[test]
fn a_tired_agent_passes_over_claimed_food_and_other_factions_stores() {
    let (mut f, [agent], [node]) = Scene::of(forager(), east(0))
        .energy(20)
        .bush(east(8), 9)
        .store(east(10), Some(Faction(1)), larder(9))
        .store(east(12), None, larder(9))
        .store(east(20), Some(Faction(0)), larder(9))
        .build();
    let stores = f.store_ids();
    f.command(Command::Claim { site: node.into() });
    f.command(Command::Claim { site: stores[1].into() });
    f.run(1);
    assert_eq!(f.agent(agent).store(), Some(stores[2]));
}

#[test]
fn an_agent_on_its_way_to_a_node_that_is_claimed_turns_to_another() {
    let (mut f, [agent], [near, far]) =
        Scene::of(forager(), east(0)).energy(20).bush(east(10), 1).bush(east(20), 1).build();
    f.run(3);
    f.command(Command::Claim { site: near.into() });
    assert_eq!(f.node(near).held(), 0);
    f.run(30);
    assert_eq!(f.menu(agent), [(BERRY, Some(far.into()))]);
}

#[test]
fn a_tired_agent_sees_food_on_the_edge_of_its_radius_and_none_beyond() {
    for (x, motion) in [(num("32"), Motion::Walking), (num("32") + Num::DELTA, Motion::Resting)] {
        let (mut f, [agent], []) =
            Scene::of(forager(), east(0)).energy(20).bush(east(x), 1).build();
        f.run(1);
        assert_eq!(f.agent(agent).motion(), motion);
    }
}

#[test]
fn an_agent_too_weak_for_the_walk_rests_first_and_arrives_alive() {
    for start in 1..30 {
        let kind = forager().walking_cost(per_tick(1)).rest(Rate::ratio(1, 10));
        let (mut f, [agent], []) = Scene::of(kind, east(0)).energy(start).bush(east(30), 1).build();
        f.run_until(|f| !f.meals(agent).is_empty() || !f.agent(agent).is_alive());
        assert!(f.agent(agent).is_alive(), "from {start} energy");
    }
}

#[test]
fn an_agent_that_cannot_gain_by_resting_walks_to_food_at_any_distance() {
    let (none, even) = (Rate::ZERO, Rate::ratio(1, 2));
    for kind in [forager().rest(none), forager().rest_multiplier(0), forager().resting_cost(even)] {
        let (mut f, [agent], []) = Scene::of(kind, east(0)).energy(20).bush(east(202), 1).build();
        f.run(200);
        assert_eq!(f.meals(agent), [200]);
    }
}

#[test]
fn an_agent_that_found_nothing_looks_again_after_the_retry_interval() {
    for retry in [5, 10, 30] {
        let (mut f, [agent], []) = Scene::of(forager(), east(0))
            .energy(20)
            .rules(rules().retry_interval(Ticks(retry)))
            .build();
        f.run(1);
        f.command(Command::SpawnNode { item: BERRY, at: east(1), amount: 1 });
        f.run(40);
        assert_eq!(f.meals(agent), [1 + u64::from(retry)]);
    }
}

#[test]
fn an_agent_that_cannot_move_holds_and_eats_only_what_is_in_range() {
    for kind in [Kind::new(TIME).with(Part::Energy), forager().walk(Rate::ZERO).rest(Rate::ZERO)] {
        let (mut f, [agent], [far, near]) =
            Scene::of(kind, east(0)).energy(10).bush(east(3), 5).bush(east(2), 1).build();
        for _ in 0..30 {
            f.run(1);
            assert_eq!(f.node(far).held(), 0);
        }
        assert_eq!(f.menu(agent), [(BERRY, Some(near.into()))]);
    }
}

#[test]
fn an_agent_immobilized_on_its_way_lets_its_unit_go() {
    let (mut f, [agent], [node]) =
        Scene::of(forager(), east(0)).energy(20).bush(east(20), 1).build();
    f.run(3);
    assert_eq!(f.node(node).held(), 1);
    f.set_stat(agent, Stat::Speed, Num::ZERO);
    f.run(1);
    assert_eq!(f.node(node).held(), 0);
}

#[test]
fn a_worker_that_starts_recovering_loses_its_ticket_at_once() {
    let (mut f, [agent], [tree]) = Scene::of(worker(), east(0))
        .job(LOGGER)
        .node(east(1), WOOD, 50)
        .store(east(9), None, StockSpec::new(WOOD, 50))
        .build();
    f.run(12);
    f.drain(agent, Meter::Energy, 29);
    f.run(1);
    let is_end = |kind| matches!(kind, EventKind::JobInterrupted { cause: Interrupt::Need, .. });
    assert_eq!((f.ticks_of(is_end), f.node(tree).reserved()), (vec![13], 0));
    assert_eq!(
        (f.agent(agent).motion(), f.agent(agent).load()),
        (Motion::Resting, Some((WOOD, 2)))
    );
}

#[test]
fn an_agent_slowed_too_much_to_reach_its_food_alive_rests_instead() {
    let (mut f, [agent], [node]) = Scene::of(forager().walking_cost(per_tick(1)), east(0))
        .energy(25)
        .bush(east(22), 1)
        .build();
    f.run(2);
    assert_eq!(f.node(node).held(), 1);
    f.set_stat(agent, Stat::Speed, num("0.25"));
    f.run(30);
    assert_eq!((f.agent(agent).motion(), f.node(node).held()), (Motion::Resting, 0));
}
