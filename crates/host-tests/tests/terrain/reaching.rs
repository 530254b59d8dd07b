//! What cannot be reached: it is never chosen, and is explained as such.

use thorp_core::{terrain::Reason::*, *};

use crate::{scene::*, village::*};

#[test]
fn orders_to_a_place_that_is_cut_off_or_blocked_are_refused() {
    let map = Drawing::new("a.W.b");
    let (mut world, (agent, node)) =
        map.village(|plan| (plan.agent_at(map['a'], MORTAL), plan.bush_at(map['b'])));
    for command in [go(agent, map['b']), go(agent, map['W']), Command::Harvest { agent, node }] {
        assert_eq!(world.refusal(command), Refusal::Unreachable, "{command:?}");
    }
    assert_eq!(Refusal::Unreachable.name(), "unreachable");
}

#[test]
fn node_that_is_cut_off_is_passed_over_however_near_and_urgent() {
    let map = Drawing::new("f.........a#n");
    let (mut world, (agent, near, far)) = map.village(|plan| {
        plan.barn_at(map['a']);
        let near = plan.build.node(map['n'], WOOD, units(100).priority(5)).unwrap();
        (plan.cutter_at(map['a']), near, plan.tree_at(map['f']))
    });
    let verdicts = Vec::from_iter(world.agent(agent).node_verdicts());
    assert_eq!(verdicts, [(near, Err(TurnedDown::Unreachable)), (far, Ok(()))]);
    world.run(1);
    assert_eq!(world.agent(agent).node(), Some(far));
}

#[test]
fn worker_whose_nodes_are_cut_off_says_so_and_notices_a_way_within_the_retry_interval() {
    for wait in 1..=12 {
        let (mut world, map, Trio { agent, .. }) = beyond_the_gate::<Standard>();
        world.command(wall_at(map['g']));
        world.run(wait);
        assert_eq!(world.agent(agent).reason(), Reason::NoOpenNode(TurnedDown::Unreachable));
        world.command(grass_at(map['g']));
        assert!(
            run_until(&mut world, |world| world.agent(agent).is_reserved()) <= 10,
            "after {wait}"
        );
    }
}

#[test]
fn node_is_not_open_while_no_store_with_room_can_be_reached() {
    let map = Drawing::new(GATE);
    let (mut world, agent) = map.village(|plan| {
        plan.tree_at(map['s']);
        plan.barn_at(map['b']);
        plan.build.store(map['a'], None, &[StockSpec::new(WOOD, 5).amount(5)]).unwrap();
        plan.cutter_at(map['a'])
    });
    world.command(wall_at(map['g']));
    world.run(25);
    assert_eq!((assignments(&world), world.agent(agent).reason()), (vec![], StoresCutOff.into()));
    world.command(grass_at(map['g']));
    assert!(run_until(&mut world, |world| world.agent(agent).is_reserved()) <= 10);
}

#[test]
fn load_waits_while_its_stores_are_cut_off_and_goes_when_a_way_opens() {
    let (mut world, map, Trio { agent, store, .. }) = beyond_the_gate::<Standard>();
    run_until(&mut world, |world| world.agent(agent).reason() == Reason::Gathering);
    world.command(wall_at(map['g']));
    world.run(33);
    assert_eq!(
        (world.agent(agent).load(), world.agent(agent).reason()),
        (Some((WOOD, 10)), StoresCutOff.into())
    );
    world.command(grass_at(map['g']));
    assert!(run_until(&mut world, |world| world.agent(agent).store() == Some(store)) <= 10);
}

#[test]
fn empty_node_nearby_does_not_hide_that_a_full_one_is_cut_off() {
    let map = Drawing::new("ase#t");
    let (mut world, agent) = map.village(|plan| {
        plan.barn_at(map['s']);
        plan.build.node(map['e'], WOOD, units(0)).unwrap();
        plan.tree_at(map['t']);
        plan.cutter_at(map['a'])
    });
    world.run(1);
    assert_eq!(world.agent(agent).reason(), WorkCutOff.into());
}

#[test]
fn full_stores_are_not_blamed_on_the_map() {
    let map = Drawing::new("ast#b");
    let (mut world, agent) = map.village(|plan| {
        plan.tree_at(map['t']);
        for at in ['s', 'b'] {
            plan.build.store(map[at], None, &[StockSpec::new(WOOD, 5).amount(5)]).unwrap();
        }
        plan.cutter_at(map['a'])
    });
    world.run(1);
    assert_eq!(world.agent(agent).reason(), Reason::NoOpenNode(TurnedDown::NoStoreRoom));
}

#[test]
fn agent_whose_food_is_cut_off_says_so_and_notices_a_way_within_the_retry_interval() {
    for meter in [Meter::Satiation, Meter::Energy] {
        let map = Drawing::new(GATE);
        let (mut world, (agent, bush)) = map.village(|plan| {
            let spec = AgentSpec::new(MORTAL).meter(meter, 10);
            (plan.build.agent(map['a'], spec).unwrap(), plan.bush_at(map['b']))
        });
        world.command(wall_at(map['g']));
        world.run(13);
        assert_eq!(world.agent(agent).reason(), FoodCutOff(meter).into());
        world.command(grass_at(map['g']));
        assert!(
            run_until(&mut world, |world| world.agent(agent).node() == Some(bush)) <= 10,
            "{meter}"
        );
    }
}

#[test]
fn worker_displaces_nobody_at_a_node_that_it_cannot_reach() {
    let map = Drawing::new("a#tb");
    let (mut world, agent) = map.village(|plan| {
        plan.build.node(map['t'], WOOD, units(100).workers(1)).unwrap();
        ['a', 'b'].map(|at| (plan.barn_at(map[at]), plan.cutter_at(map[at])).1)[0]
    });
    world.run(2);
    world.command(Command::SetPriority { agent, priority: 9 });
    world.run(30);
    assert_eq!((interrupts(&world), world.agent(agent).ticket()), (vec![], None));
}

#[test]
fn worker_that_is_placed_where_its_node_is_cut_off_gives_up() {
    let map = Drawing::new("b#sa.........t");
    let (mut world, agent) = map.village(|plan| {
        (plan.tree_at(map['t']), plan.barn_at(map['s']), plan.cutter_at(map['a'])).2
    });
    world.run(2);
    world.command(Command::Place { agent, at: map['b'] });
    assert_eq!(interrupts(&world), [(2, agent, 0, Interrupt::Unreachable)]);
}

#[test]
fn queries_answer_nothing_for_a_place_that_is_blocked_or_outside() {
    let map = Drawing::new("a=,bW");
    let (world, ()) = map.village(|_| ());
    let (terrain, outside) = (terrain_of(&world), Point::new(6, 0));
    assert_eq!((terrain.ground_at(outside), terrain.entrance(outside)), (None, None));
    assert_eq!(terrain.ground_of(terrain::Tile::new(5, 0)), None);
    for place in [map['W'], outside, Point::new(-1, 0)] {
        assert!(!terrain.is_open(place) && !terrain.can_reach(place, place));
        assert_eq!(
            (terrain.region(place), terrain.walking_time(map['a'], place, ONE_A_TICK)),
            (None, None)
        );
    }
    // Two halves of grass, a road and mud: 1 + 1/1.5 + 2.
    let time = |pace| terrain.walking_time(map['a'], map['b'], pace);
    assert_eq!([Rate::ratio(1, 30), Rate::ZERO].map(time), [Some(Ticks(110)), None]);
    assert_eq!(terrain.walking_time(map['a'], map['a'], ONE_A_TICK), Some(Ticks(0)));
}
