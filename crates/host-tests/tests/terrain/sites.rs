//! Entrances, ranges, and which site is the nearest.

use thorp_core::{
    terrain::{Area, GroundId},
    *,
};
use thorp_tests::{
    fixture::{Fixture, TIME},
    terrain::Chart,
};

use crate::{scene::*, village::*};

#[test]
fn tree_in_a_lake_is_cut_from_the_nearest_shore() {
    let map = Drawing::new(
        "a.....~~~~~~~~. s.....~~~~~T~~e ......~~~~~~~~. ......~~~~~~~~. ......~~~~~~~~. ...............",
    );
    let (mut world, agent) = map.village(|plan| {
        plan.ranges(0);
        plan.tree_at(map['T']);
        plan.barn_at(map['s']);
        plan.cutter_at(map['a'])
    });
    assert_eq!(terrain_of(&world).entrance(map['T']), Some(map['e']));
    run_until(&mut world, |world| world.agent(agent).load().is_some());
    assert_eq!(world.agent(agent).position(), map['e']);
}

#[test]
fn store_on_a_blocked_tile_is_filled_from_its_entrance() {
    let map = Drawing::new("ta.....e~~S~~~~");
    let (mut world, agent) = map.village(|plan| {
        plan.ranges(1);
        plan.tree_at(map['t']);
        plan.barn_at(map['S']);
        plan.cutter_at(map['a'])
    });
    run_until(&mut world, |world| !deposits(world).is_empty());
    assert_eq!(world.agent(agent).position(), centre(6, 0));
}

#[test]
fn entrance_is_at_most_eight_tiles_away_whatever_their_side() {
    for side in [1, 4] {
        let mut chart = Chart::new(Point::new(20 * side, side), side as u16);
        chart.fill(|tile| (tile.column > 0).then_some(GroundId::WATER));
        let (world, ()): (Fixture, _) = village_on(&chart, |_| ());
        let [shore, eighth, ninth] =
            [0, 8, 9].map(|it| chart.grid().centre(terrain::Tile::new(it, 0)));
        assert_eq!([eighth, ninth].map(|it| terrain_of(&world).entrance(it)), [Some(shore), None]);
    }
}

#[test]
fn site_with_no_entrance_cannot_be_used_from_any_range() {
    let map = Drawing::new("sa~~~~~~~~~TB~~~~~~~~~");
    let (mut world, (agent, bush)) = map.village(|plan| {
        plan.ranges(50);
        plan.tree_at(map['T']);
        plan.barn_at(map['s']);
        (
            plan.build.agent(map['a'], AgentSpec::new(MORTAL).job(CUTTER)).unwrap(),
            plan.bush_at(map['B']),
        )
    });
    world.run(20);
    assert_eq!(world.agent(agent).reason(), Reason::NoOpenNode(TurnedDown::Unreachable));
    assert_eq!(world.refusal(Command::Harvest { agent, node: bush }), Refusal::Unreachable);
    assert!(world.agent(agent).can_harvest(bush).is_err());
}

/// `b` is two from `a` by air, and 10 on foot.
const PARTITION: &str = "sa#b. ..#.. ..#.. ..#.. .....";

#[test]
fn nobody_gathers_delivers_or_eats_through_a_wall() {
    let map = Drawing::new(PARTITION);
    let is_round_it = |world: &Fixture, agent| tile_of(world, agent).column > 2;

    let (mut world, agent) = map.village(|plan| {
        (plan.tree_at(map['b']), plan.barn_at(map['s']), plan.cutter_at(map['a'])).2
    });
    run_until(&mut world, |world| world.agent(agent).load().is_some());
    assert!(is_round_it(&world, agent));

    let (mut world, agent) = map.village(|plan| {
        (plan.tree_at(map['s']), plan.barn_at(map['b']), plan.cutter_at(map['a'])).2
    });
    run_until(&mut world, |world| !deposits(world).is_empty());
    assert!(is_round_it(&world, agent));

    let (mut world, (agent, node)) = map.village(|plan| {
        plan.ranges(3);
        (plan.agent_at(map['a'], MORTAL), plan.bush_at(map['b']))
    });
    assert_eq!(world.agent(agent).can_harvest(node), Err(NoHarvest::OutOfRange));
    world.command(Command::Harvest { agent, node });
    run_until(&mut world, |world| world.node(node).amount() < 100);
    assert!(is_round_it(&world, agent));
}

#[test]
fn worker_who_cannot_move_uses_nothing_behind_a_wall() {
    let map = Drawing::new(PARTITION);
    let (mut world, agent) = map.village(|plan| {
        plan.tree_at(map['b']);
        plan.barn_at(map['s']);
        plan.build.agent(map['a'], AgentSpec::new(ROOTED).job(CUTTER)).unwrap()
    });
    world.run(5);
    assert_eq!(world.agent(agent).reason(), Reason::NoOpenNode(TurnedDown::OutOfReach));
    world.command(grass_at(centre(2, 0)));
    assert!(run_until(&mut world, |world| world.agent(agent).load().is_some()) <= 11);
}

/// From `a`, `n` is nearer by air, and `f` by walking time.
const NEAR_AND_FAR: [&str; 3] = [
    "f.......a....#n. .............#.. .............#.. .............#.. .............#.. ................",
    "f===========a.........n",
    "f.........a,,,,,,n",
];

#[test]
fn nearest_node_is_so_by_walking_time_under_each_assignment() {
    for (text, &assignment) in
        NEAR_AND_FAR.iter().flat_map(|text| Assignment::ALL.iter().map(move |it| (text, it)))
    {
        let map = Drawing::new(text);
        let (mut world, (agent, [_, far])) = map.village(|plan| {
            plan.rules(|rules| rules.assignment(assignment).work_range(1));
            plan.barn_at(map['a']);
            (plan.cutter_at(map['a']), ['n', 'f'].map(|it| plan.tree_at(map[it])))
        });
        world.run(1);
        assert_eq!(world.agent(agent).node(), Some(far), "{assignment} on {text}");
    }
}

#[test]
fn nearest_store_is_so_by_walking_time() {
    for text in NEAR_AND_FAR {
        let map = Drawing::new(text);
        let (mut world, [_, far]) = map.village(|plan| {
            plan.ranges(1);
            plan.tree_at(map['a']);
            plan.cutter_at(map['a']);
            ['n', 'f'].map(|it| plan.barn_at(map[it]))
        });
        run_until(&mut world, |world| !deposits(world).is_empty());
        assert_eq!(deposits(&world)[0].1, far, "{text}");
    }
}

#[test]
fn nearest_food_is_so_by_walking_time_in_a_node_or_a_store() {
    for (text, is_stored) in NEAR_AND_FAR.iter().flat_map(|text| [(text, false), (text, true)]) {
        let map = Drawing::new(text);
        let (mut world, agent) = map.village(|plan| {
            plan.ranges(1);
            plan.bush_at(map['n']);
            match is_stored {
                true => drop(
                    plan.build
                        .store(map['f'], None, &[StockSpec::new(BERRY, 9).amount(9)])
                        .unwrap(),
                ),
                false => drop(plan.bush_at(map['f'])),
            }
            plan.build.agent(map['a'], AgentSpec::new(MORTAL).meter(Meter::Satiation, 10)).unwrap()
        });
        world.run(1);
        assert_eq!(world.agent(agent).destination(), Some(map['f']), "{text}");
    }
}

#[test]
fn priority_of_a_node_still_comes_before_its_nearness() {
    let map = Drawing::new(GATE);
    let (mut world, (agent, far)) = map.village(|plan| {
        plan.barn_at(map['a']);
        plan.tree_at(map['s']);
        (plan.cutter_at(map['a']), plan.build.node(map['t'], WOOD, units(50).priority(1)).unwrap())
    });
    world.run(1);
    assert_eq!(world.agent(agent).node(), Some(far));
}

#[test]
fn sites_may_be_spawned_on_blocked_tiles_and_agents_may_not() {
    let map = Drawing::new("a.W");
    let (mut world, agent) = map.village(|plan| plan.agent_at(map['a'], IDLER));
    let at = map['W'];
    world.command(Command::SpawnNode { item: WOOD, at, amount: 1 });
    world.command(Command::SpawnStore { at, faction: None });
    let spawn = Command::SpawnAgent { kind: IDLER, at, job: None, faction: Faction(0) };
    assert_eq!(
        [spawn, Command::Place { agent, at }].map(|it| world.refusal(it)),
        [Refusal::Blocked; 2]
    );
}

#[test]
fn entrance_moves_with_the_shore_and_the_worker_with_it() {
    let map = Drawing::new("sa.......e~~~T~~~~~~~~~~~~");
    let (mut world, agent) = map.village(|plan| {
        plan.ranges(0);
        plan.build
            .node(map['T'], WOOD, NodeSpec::new(TIME, 100).gather(Rate::ratio(1, 9)))
            .unwrap();
        plan.barn_at(map['s']);
        plan.cutter_at(map['a'])
    });
    run_until(&mut world, |world| world.agent(agent).reason() == Reason::Gathering);
    for (ground, from, shore) in [(GroundId::GRASS, 9, 11), (GroundId::WATER, 8, 7)] {
        world.command(paint(ground, Area::Within(centre(from, 0), centre(11, 0))));
        run_until(&mut world, |world| world.agent(agent).reason() == Reason::Gathering);
        assert_eq!(world.agent(agent).position(), centre(shore, 0));
    }
    assert_eq!(interrupts(&world), []);
}
