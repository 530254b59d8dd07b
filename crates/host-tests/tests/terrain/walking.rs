//! How an agent gets over a map.

use thorp_core::{
    terrain::{Area, GroundId, Tile},
    *,
};
use thorp_tests::{
    fixture::{Fixture, TIME, num, per_tick},
    fuzzing::{self, CommandFuzzer, Land, Recipe},
    terrain::{Chart, distance},
};

use crate::{scene::*, village::*};

/// The trail from `a` to `b`.
fn trail_on(map: &Drawing, pace: Rate) -> Vec<Point> {
    let (mut world, agent) = map.village(|plan| plan.walker_at(map['a'], pace));
    walk(&mut world, agent, map['b'])
}

fn moves(trail: &[Point]) -> impl Iterator<Item = f64> {
    trail.windows(2).map(|ends| distance(ends[0], ends[1]))
}

/// How often the heading changes by more than rounding.
fn turns(trail: &[Point]) -> usize {
    let headings = Vec::from_iter(trail.windows(2).map(|ends| ends[0].facing(ends[1])));
    headings.windows(2).filter(|pair| (pair[0] - pair[1]).abs() > 0.01).count()
}

#[test]
fn agent_goes_round_a_wall_in_a_few_straight_legs() {
    let trail = trail_on(&Drawing::new(GATE), Rate::ratio(1, 4));
    assert!(turns(&trail) <= 3, "{trail:?}");
    // By the gap's corners it is 17.4, and along the grid 19.3.
    assert!(moves(&trail).sum::<f64>() < 18.8, "{trail:?}");
}

#[test]
fn open_line_is_walked_straight_at_any_angle() {
    let map = Drawing::new("a..........# ............ #..........b");
    let trail = trail_on(&map, Rate::ratio(1, 4));
    assert_eq!((turns(&trail), trail.len() - 1), (0, 45));
}

#[test]
fn short_trip_over_the_edge_of_a_chunk_makes_no_detour() {
    let mut rows = ["................"; 16];
    rows[..2].copy_from_slice(&["......a#b.......", "................"]);
    let trail = trail_on(&Drawing::new(&rows.join(" ")), Rate::ratio(1, 4));
    assert!(moves(&trail).sum::<f64>() <= 4.01, "{trail:?}");
}

#[test]
fn nobody_leaps_a_thin_wall_however_fast() {
    let map = Drawing::new(GATE);
    for pace in [per_tick(2), per_tick(30), per_tick(65), Rate::MAX] {
        let trail = trail_on(&map, pace);
        assert!(trail.iter().any(|place| place.y > Num::whole(5)), "{pace:?}: {trail:?}");
    }
}

#[test]
fn diagonal_wall_has_no_gaps() {
    for text in ["a..# ..#. .#.. #..b", "#..a .#.. ..#. b..#"] {
        let map = Drawing::new(text);
        let (mut world, agent) = map.village(|plan| plan.agent_at(map['a'], IDLER));
        assert_eq!(world.refusal(go(agent, map['b'])), Refusal::Unreachable);
    }
}

#[test]
fn agents_pass_through_each_other_in_a_corridor() {
    let map = Drawing::new("####### a.....b #######");
    let (mut world, agents) =
        map.village(|plan| ['a', 'b'].map(|it| plan.agent_at(map[it], IDLER)));
    world.command(go(agents[1], map['a']));
    assert_eq!(walk(&mut world, agents[0], map['b']).len() - 1, 6);
    assert_eq!(world.agent(agents[1]).position(), map['a']);
}

#[test]
fn each_move_has_the_speed_of_the_ground_that_it_starts_on() {
    let mut map = Drawing::new("a..===,,,...=,=,.....b");
    let ice = GroundId::from_index(9).unwrap();
    map.chart.set_speed(ice, num("2.25"));
    (17..20).for_each(|column| map.chart.set(Tile::new(column, 0), ice));
    for pace in [0.125, 0.3, 1.0] {
        let trail = trail_on(&map, per_tick(num(&pace.to_string())));
        for (length, &from) in moves(&trail[..trail.len() - 1]).zip(&trail) {
            let due = pace * map.chart.speed(map.chart.grid().tile_at(from));
            assert!((length - due).abs() < 0.001, "{length} from {from:?} at {pace}");
        }
    }
}

#[test]
fn ground_multiplies_with_running_and_with_buffs() {
    let map = Drawing::new("=========================b");
    let (mut world, agent) = map.village(|plan| {
        let kind = plan.build.kind(Kind::new(TIME).walk(ONE_A_TICK).run(per_tick(2))).unwrap();
        plan.agent_at(centre(0, 0), kind)
    });
    world.command(Command::Buff { agent, buff: HASTE });
    world.command(Command::Move { agent, to: map['b'], run: true });
    world.run(2);
    assert_eq!(world.agent(agent).position(), centre(12, 0));
}

#[test]
fn tick_of_walking_costs_the_same_energy_on_any_ground() {
    let map = Drawing::new("............ ############ ============ ############ ,,,,,,,,,,,,");
    let (mut world, agents) = map.village(|plan| {
        let kind = Kind::new(TIME).walk(ONE_A_TICK).walking_cost(per_tick(2));
        let kind = plan.build.kind(kind).unwrap();
        [0, 2, 4].map(|row| (row, plan.agent_at(centre(0, row), kind)))
    });
    agents.iter().for_each(|&(row, agent)| _ = world.command(go(agent, centre(11, row))));
    world.run(4);
    let state =
        agents.map(|(_, it)| (world.agent(it).position().x, world.meter(it, Meter::Energy)));
    assert_eq!(state, ["4.5", "6.5", "2.5"].map(|x| (num(x), Num::whole(92))));
}

#[test]
fn road_that_saves_a_tenth_of_the_time_is_taken() {
    let pace = Rate::ratio(1, 8);
    for (length, aside) in [(12, 1), (20, 2), (30, 4), (60, 8), (100, 13), (200, 28)] {
        let mut chart = Chart::new(Point::new(length + 1, aside + 3), 1);
        chart.paint(GroundId::ROAD, Area::Within(centre(0, aside), centre(length, aside)));
        let (from, to) = (centre(0, 0), centre(length, 0));
        let least = chart.times_from(from).to(to).unwrap();
        assert!(least <= 0.9 * f64::from(length), "the road is too far to save a tenth: {least}");

        let (mut world, agent): (Fixture, _) =
            village_on(&chart, |plan| plan.walker_at(from, pace));
        let time = (walk(&mut world, agent, to).len() - 1) as f64 * pace.to_f64();
        assert!(time <= 1.05 * least, "{time} for {least}, over {length}");
    }
}

#[test]
fn mud_is_gone_round_unless_that_takes_longer() {
    let wades = |text: &str| {
        let map = Drawing::new(text);
        let is_mud =
            |place: &&Point| map.chart.ground(map.chart.grid().tile_at(**place)) == GroundId::MUD;
        trail_on(&map, Rate::ratio(1, 4)).iter().filter(is_mud).count() > 4
    };
    assert!(!wades("............ .a,,,,,,,,b. ..,,,,,,,,.."));
    assert!(wades("..... ..,.. ..,.. ..,.. ..,.. a.,.b"));
}

#[test]
fn way_with_more_bends_than_an_agent_keeps_is_planned_as_it_goes() {
    let mut chart = Chart::new(Point::new(81, 5), 1);
    chart.fill(|tile| {
        let gap = if tile.column % 4 == 1 { 4 } else { 0 };
        (tile.column % 2 == 1 && tile.row != gap).then_some(GroundId::WALL)
    });
    let (from, to) = (centre(0, 0), centre(80, 0));
    let (mut world, agent): (Fixture, _) = village_on(&chart, |plan| plan.agent_at(from, IDLER));
    world.command(go(agent, to));
    assert_ne!(world.agent(agent).route().last(), Some(to));
    let walked: f64 = moves(&trail(&mut world, agent)).sum();
    assert_eq!(world.agent(agent).position(), to);
    assert!(walked <= chart.times_from(from).to(to).unwrap(), "{walked}");
}

#[test]
fn longest_map_is_crossed_from_end_to_end() {
    let mut chart = Chart::new(Point::new(terrain::LONGEST_SIDE as i16, 3), 1);
    chart.paint(GroundId::WALL, Area::Within(centre(3000, 0), centre(3000, 1)));
    let (mut world, agent): (Fixture, _) =
        village_on(&chart, |plan| plan.walker_at(Point::new(0, 0), per_tick(16)));
    assert!(walk(&mut world, agent, chart.size()).len() < 300);
}

/// The time from one tile to another, in tiles of grass, on a field with one rectangle of `ground`.
fn time_beside(ground: GroundId, [first, last]: [Point; 2], [from, to]: [Point; 2]) -> f64 {
    let chart = Chart::new(Point::new(48, 40), 1);
    let (mut world, agent) = village_on::<Standard, _>(&chart, |plan| {
        plan.build.paint(ground, Area::Within(first, last)).unwrap();
        plan.walker_at(from, Rate::ratio(1, 10))
    });
    (walk(&mut world, agent, to).len() - 1) as f64 / 10.0
}

#[test]
fn agent_who_leaves_mud_to_walk_beside_it_does_not_turn_back_in() {
    let time =
        time_beside(GroundId::MUD, [centre(0, 2), centre(6, 7)], [centre(0, 2), centre(8, 2)]);
    assert!(time < 10.0, "{time}");
}

#[test]
fn wall_along_the_edge_of_a_chunk_is_passed_at_its_nearer_end() {
    let time = time_beside(
        GroundId::WALL,
        [centre(16, 9), centre(16, 16)],
        [centre(17, 15), centre(4, 15)],
    );
    assert!(time < 16.0, "{time}");
}

#[test]
fn road_along_the_edge_of_a_chunk_is_left_before_the_goal() {
    let time = time_beside(
        GroundId::ROAD,
        [centre(0, 16), centre(47, 16)],
        [centre(2, 19), centre(32, 15)],
    );
    assert!(time < 23.5, "{time}");
}

#[test]
fn agent_stops_with_the_first_move_that_brings_it_in_range_also_before_a_bend() {
    let map =
        Drawing::new("a=======...... .......=...... .......=...... .......=...... .......t......");
    let (mut world, agent) = map.village(|plan| {
        plan.ranges(5);
        plan.barn_at(map['a']);
        plan.tree_at(map['t']);
        plan.cutter_at(map['a'])
    });
    world.run(1);
    assert!(world.agent(agent).route().count() > 1);
    run_until(&mut world, |world| world.agent(agent).position().is_within(num("5"), map['t']));
    assert_eq!(world.agent(agent).motion(), Motion::Idle);
}

#[test]
fn route_is_what_is_left_of_the_way_and_is_empty_while_standing() {
    let map = Drawing::new(GATE);
    let (mut world, agent) = map.village(|plan| plan.walker_at(map['a'], Rate::ratio(1, 4)));
    assert_eq!(world.agent(agent).route().count(), 0);
    world.command(go(agent, map['b']));
    let first = Vec::from_iter(world.agent(agent).route());
    assert!(first.len() > 1 && first.ends_with(&[map['b']]), "{first:?}");
    run_until(&mut world, |world| {
        let route = Vec::from_iter(world.agent(agent).route());
        assert!(first.ends_with(&route), "{route:?} is not the end of {first:?}");
        route.is_empty()
    });
    assert_eq!(world.agent(agent).position(), map['b']);
}

#[test]
fn stroll_goes_only_where_a_straight_line_does() {
    let map = Drawing::new("....#.... ......... ..a.#.... ....#.... ~~..#....");
    let (mut world, agent) = map.village(|plan| {
        let kind = plan.build.kind(Kind::new(TIME).walk(ONE_A_TICK).wander_radius(5)).unwrap();
        plan.agent_at(map['a'], kind)
    });
    let mut ends = Vec::new();
    run_until(&mut world, |world| {
        let agent = world.agent(agent);
        if let Some(to) = agent.destination() {
            assert!(map.chart.allows_move(agent.position(), to), "a stroll to {to:?}");
            assert!(agent.route().eq([to]));
            ends.push(to);
            ends.dedup();
        }
        ends.len() == 60
    });
}

#[test]
fn world_that_is_all_grass_goes_just_as_one_without_terrain() {
    let state = |world: &HeapWorld| {
        Vec::from_iter(world.view().agents().map(|it| (it.position(), it.motion(), it.reason())))
    };
    fuzzing::each_seed(0..40, |seed| {
        let [mut plain, mut grassy] = [Land::Field, Land::Grass].map(|land| {
            let mut world: HeapWorld = HeapWorld::with_capacity(fuzzing::capacity()).unwrap();
            Recipe { land, is_large: false, ..Recipe::new(seed) }.build(&mut world).unwrap();
            world
        });
        let fuzzer = CommandFuzzer::new(seed);
        for age in 0..200 {
            let (mut events, mut on_grass) = (Vec::new(), Vec::new());
            for (issuer, command) in fuzzer.commands(plain.view()) {
                _ = plain.apply(issuer, command, &mut events);
                _ = grassy.apply(issuer, command, &mut on_grass);
            }
            plain.step(&mut events);
            grassy.step(&mut on_grass);
            assert_eq!((events, state(&plain)), (on_grass, state(&grassy)), "at age {age}");
        }
    });
}
