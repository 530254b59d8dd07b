//! What a painting does, at once, to tiles, agents and errands.

use thorp_core::{
    extension::Extension,
    terrain::{Area, GroundId},
    *,
};
use thorp_tests::{
    fixture::{Fixture, TIME, num},
    terrain::Chart,
};

use crate::{scene::*, village::*};

fn terrain_events(world: &Fixture) -> Vec<terrain::Event> {
    let own = |event: &Event| match event.kind {
        EventKind::Extension(own) => own.try_into().ok(),
        _ => None,
    };
    world.events.iter().filter_map(own).collect()
}

fn displacements(world: &Fixture) -> Vec<(AgentId, Point)> {
    let displacement = |event| match event {
        terrain::Event::Displaced { agent, to, .. } => Some((agent, to)),
        _ => None,
    };
    terrain_events(world).into_iter().filter_map(displacement).collect()
}

#[test]
fn area_paints_the_tiles_whose_centres_lie_in_it() {
    let point = |x, y| Point::new(num(x), num(y));
    let cases = [
        (Area::Within(point("0.5", "0.5"), point("2.5", "1.5")), "===. ===. ....", 6),
        (Area::Within(point("2.49", "3"), point("0.51", "0.51")), ".... .=.. .=..", 2),
        (Area::Within(point("1.6", "0"), point("2.4", "3")), ".... .... ....", 0),
        (Area::At(point("1", "1.99")), ".... .=.. ....", 1),
        (Area::At(point("4", "3")), ".... .... ...=", 1),
    ];
    for (area, after, count) in cases {
        let (mut world, ()) = Drawing::new(".... .... ....").village(|_| ());
        (0..2).for_each(|_| _ = world.command(paint(GroundId::ROAD, area)));
        assert_eq!(Chart::of(world.world.view()), Some(Drawing::new(after).chart), "{area:?}");
        let tiles = terrain_events(&world).into_iter().map(|event| match event {
            terrain::Event::Painted { tiles, .. } => tiles,
            _ => panic!("{event:?}"),
        });
        assert_eq!(Vec::from_iter(tiles), [count, 0], "{area:?}");
    }
}

#[test]
fn painting_is_refused_with_its_cause() {
    let map = Drawing::new("a.# ~b#");
    let (mut world, ()) = map.village(|_| ());
    let (outside, unknown) = (Point::new(4, 0), GroundId::from_index(5).unwrap());
    let cases = [
        (paint(unknown, Area::At(map['a'])), Refusal::UnknownGround),
        (paint(GroundId::WATER, Area::Within(map['a'], map['b'])), Refusal::NoOpenTile),
        (wall_at(outside), Refusal::OutsideWorld),
        (paint(GroundId::ROAD, Area::Within(map['a'], outside)), Refusal::OutsideWorld),
    ];
    for (command, refusal) in cases {
        assert_eq!(world.refusal(command), refusal, "{command:?}");
    }
    assert_eq!(world.try_as(Issuer::Player(0), wall_at(map['a'])), Err(Refusal::NeedsAdmin));

    let (mut field, ()) = village(|_| ());
    assert_eq!(field.refusal(wall_at(map['a'])), Refusal::NoExtension(Extension::Terrain));
}

#[test]
fn buried_agent_is_put_at_the_centre_of_the_nearest_open_tile_whatever_its_state() {
    let map = Drawing::new("#...e ##### .....");
    let (mut world, agents) =
        map.village(|plan| [(); 4].map(|()| plan.agent_at(Point::new(3, 0), MORTAL)));
    world.command(Command::Sleep { agent: agents[1] });
    world.command(Command::SetActive { agent: agents[2], active: false });
    world.command(spend(agents[3], Meter::Health, 100));
    world.command(paint(GroundId::WATER, Area::Within(centre(1, 0), centre(3, 0))));
    assert_eq!(displacements(&world), agents.map(|agent| (agent, map['e'])));
    assert_eq!(agents.map(|agent| world.agent(agent).position()), [map['e']; 4]);
    assert!(world.agent(agents[1]).is_asleep());
}

#[test]
fn buried_agent_is_put_on_the_last_open_tile_however_far() {
    let chart = Chart::new(Point::new(100, 70), 1);
    let (mut world, agent): (Fixture, _) =
        village_on(&chart, |plan| plan.agent_at(centre(0, 0), IDLER));
    world.command(paint(GroundId::WALL, Area::Within(centre(0, 69), centre(98, 69))));
    world.command(paint(GroundId::WATER, Area::Within(centre(0, 0), centre(99, 68))));
    assert_eq!(displacements(&world), [(agent, centre(99, 69))]);
    assert_eq!(world.refusal(wall_at(centre(99, 69))), Refusal::NoOpenTile);
}

#[test]
fn buried_walker_goes_on_from_where_it_is_put() {
    let map = Drawing::new("........... a.........b ...........");
    let (mut world, agent) = map.village(|plan| plan.agent_at(map['a'], IDLER));
    world.command(go(agent, map['b']));
    world.run(4);
    world.command(wall_at(world.agent(agent).position()));
    assert_eq!(displacements(&world).len(), 1);
    assert_eq!(trail(&mut world, agent).last(), Some(&map['b']));
}

#[test]
fn route_that_is_cut_on_any_leg_at_any_tick_is_planned_again() {
    let map = Drawing::new(GATE);
    for (ticks, column) in (0..16).flat_map(|ticks| [3, 6, 10, 13].map(|column| (ticks, column))) {
        let (mut world, agent) = map.village(|plan| plan.agent_at(map['a'], IDLER));
        world.command(go(agent, map['b']));
        world.run(ticks);
        world.command(paint(GroundId::WATER, Area::Within(centre(column, 1), centre(column, 7))));
        assert_eq!(trail(&mut world, agent).last(), Some(&map['b']), "{column} after {ticks}");
    }
}

#[test]
fn ground_under_a_walker_changes_its_very_next_move() {
    let map = Drawing::new("a..................b");
    let (mut world, agent) = map.village(|plan| plan.agent_at(map['a'], IDLER));
    world.command(go(agent, map['b']));
    for (ground, x) in [(GroundId::GRASS, "2.5"), (GroundId::MUD, "3.5"), (GroundId::ROAD, "6.5")] {
        world.command(paint(ground, Area::Within(map['a'], map['b'])));
        world.run(2);
        assert_eq!(world.agent(agent).position().x, num(x));
    }
}

#[test]
fn ticket_whose_node_is_cut_off_ends_as_unreachable_and_frees_the_node() {
    let (mut world, map, Trio { agent, node, .. }) = beyond_the_gate::<Standard>();
    world.run(3);
    assert_eq!((world.node(node).workers(), world.node(node).reserved()), (1, 10));
    world.command(wall_at(map['g']));
    assert_eq!(interrupts(&world), [(3, agent, 0, Interrupt::Unreachable)]);
    assert_eq!((world.node(node).workers(), world.node(node).reserved()), (0, 0));
    assert_eq!(Interrupt::Unreachable.to_string(), "unreachable");
}

#[test]
fn ticket_whose_store_is_cut_off_ends_as_unreachable_frees_the_room_and_keeps_the_load() {
    let (mut world, map, Trio { agent, store, .. }) = beyond_the_gate::<Standard>();
    run_until(&mut world, |world| world.store(store).stock(WOOD).reserved == 10);
    world.command(wall_at(map['g']));
    assert_eq!(interrupts(&world), [(world.world.tick().0, agent, 10, Interrupt::Unreachable)]);
    assert_eq!(
        (world.store(store).stock(WOOD).reserved, world.agent(agent).load()),
        (0, Some((WOOD, 10)))
    );
}

#[test]
fn meal_and_orders_that_are_cut_off_end_at_once() {
    let map = Drawing::new(GATE);
    let (mut world, (bush, [hungry, sent, fed])) = map.village(|plan| {
        let levels =
            [10, 100, 100].map(|level| AgentSpec::new(MORTAL).meter(Meter::Satiation, level));
        (plan.bush_at(map['b']), levels.map(|spec| plan.build.agent(map['a'], spec).unwrap()))
    });
    world.command(go(sent, map['t']));
    world.command(Command::Harvest { agent: fed, node: bush });
    world.run(2);
    assert_eq!(world.node(bush).held(), 1);
    world.command(wall_at(map['g']));
    assert_eq!(world.node(bush).held(), 0);
    for agent in [hungry, sent, fed].map(|it| world.agent(it)) {
        assert_eq!(
            (agent.destination(), agent.order(), agent.motion()),
            (None, None, Motion::Idle)
        );
    }
}

#[test]
fn order_to_a_place_that_becomes_blocked_ends() {
    let map = Drawing::new("a......b ........");
    let (mut world, agent) = map.village(|plan| plan.agent_at(map['a'], IDLER));
    world.command(go(agent, map['b']));
    world.command(wall_at(map['b']));
    assert_eq!(world.agent(agent).order(), None);
}

#[test]
fn cut_far_from_both_ends_of_a_long_way_ends_the_ticket_at_once() {
    let map = Drawing::new(&format!("as{0}g{0}t", ".".repeat(150)));
    let (mut world, agent) = map.village(|plan| {
        (plan.tree_at(map['t']), plan.barn_at(map['s']), plan.cutter_at(map['a'])).2
    });
    world.run(2);
    world.command(wall_at(map['g']));
    assert_eq!(interrupts(&world), [(2, agent, 0, Interrupt::Unreachable)]);
}

#[test]
fn wall_between_a_worker_and_its_node_stops_the_work_until_it_has_gone_round() {
    let map = Drawing::new("sagt. ..... .....");
    let (mut world, agent) = map.village(|plan| {
        plan.build.node(map['t'], WOOD, NodeSpec::new(TIME, 100).gather(ONE_A_TICK)).unwrap();
        plan.barn_at(map['s']);
        plan.cutter_at(map['a'])
    });
    world.run(3);
    let load = world.agent(agent).load();
    world.command(paint(GroundId::WALL, Area::Within(map['g'], centre(2, 1))));
    run_until(&mut world, |world| world.agent(agent).load() != load);
    assert_eq!((tile_of(&world, agent).column, interrupts(&world)), (3, vec![]));
}

#[test]
fn stroll_that_is_cut_ends_and_is_not_routed() {
    let map = Drawing::new(&format!("{0} ..........a.......... {0}", ".".repeat(21)));
    let (mut world, agent) = map.village(|plan| {
        let kind = Kind::new(TIME).walk(Rate::ratio(1, 10)).wander_radius(10);
        let kind = plan.build.kind(kind).unwrap();
        plan.agent_at(map['a'], kind)
    });
    let is_far =
        |it: Agent<'_>| it.destination().is_some_and(|to| !it.position().is_within(4.into(), to));
    run_until(&mut world, |world| is_far(world.agent(agent)));
    let (from, to) = (world.agent(agent).position(), world.agent(agent).destination().unwrap());
    let halfway = |from: Num, to: Num| (from + to) * num("0.5");
    world.command(wall_at(Point::new(halfway(from.x, to.x), halfway(from.y, to.y))));
    assert_eq!(world.agent(agent).destination(), None);
}
