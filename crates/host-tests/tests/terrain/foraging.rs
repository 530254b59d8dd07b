//! How far a tired agent goes for food.

use thorp_core::*;
use thorp_tests::{
    fixture::{Fixture, TIME, per_tick},
    fuzzing::{self, Dice},
    terrain::{Chart, Obstacles, Surface},
};

use crate::{scene::*, village::*};

/// It walks 1 a tick at a cost of 1, and is recovering with this energy.
fn forager(plan: &mut Plan<'_, '_>, at: Point, energy: i16, radius: i16) -> AgentId {
    let kind = Kind::new(TIME).walk(ONE_A_TICK).every_cost(Rate::ZERO).walking_cost(per_tick(1));
    let kind = kind.low(90).safe(95).rest(Rate::ratio(1, 1000)).forage_radius(radius);
    let kind = plan.build.kind(kind).unwrap();
    plan.build.agent(at, AgentSpec::new(kind).meter(Meter::Energy, energy)).unwrap()
}

/// Whether one at `a` sets out for food at `b`. If so, it must get its meal.
fn sets_out(text: &str, energy: i16, radius: i16) -> bool {
    let map = Drawing::new(text);
    let (mut world, (agent, bush)) = map.village(|plan| {
        plan.ranges(0);
        (forager(plan, map['a'], energy, radius), plan.bush_at(map['b']))
    });
    world.run(1);
    let sets_out = world.agent(agent).node() == Some(bush);
    if sets_out {
        run_until(&mut world, |world| world.node(bush).amount() < 100);
    }
    sets_out
}

/// It is 2 by air, and 22 on foot.
const HAIRPIN: &str = "a.......... ##########. b..........";

#[test]
fn forage_radius_is_a_distance_by_air() {
    assert!(sets_out(HAIRPIN, 80, 2));
    assert!(!sets_out(HAIRPIN, 80, 1));
    assert!(!sets_out("a===========b", 80, 11));
}

#[test]
fn as_far_as_it_can_walk_alive_follows_the_route() {
    assert!(sets_out(HAIRPIN, 30, 32));
    assert!(!sets_out(HAIRPIN, 20, 32));
}

#[test]
fn road_brings_food_within_reach_and_mud_takes_it_out() {
    let over = |sign: &str| format!("a{}b", sign.repeat(29));
    assert!(sets_out(&over("="), 28, 32) && !sets_out(&over("."), 28, 32));
    assert!(sets_out(&over("."), 45, 32) && !sets_out(&over(","), 45, 32));
}

#[test]
fn forager_lets_go_of_food_that_a_painting_puts_beyond_its_strength() {
    let map = Drawing::new(
        "a.............. .#############. g#############. .#############. b..............",
    );
    let (mut world, (agent, bush)) = map.village(|plan| {
        plan.ranges(0);
        (forager(plan, map['a'], 15, 32), plan.bush_at(map['b']))
    });
    world.run(1);
    assert_eq!(world.node(bush).held(), 1);
    world.command(wall_at(map['g']));
    world.run(40);
    assert_eq!(
        (world.node(bush).held(), world.agent(agent).reason()),
        (0, Reason::RestingWithoutFood)
    );
}

/// The margin for bends does not cover a ground on which one move is longer than most legs.
#[test]
fn nobody_who_sets_out_for_food_dies_on_the_way() {
    let mut meals = 0;
    fuzzing::each_seed(fuzzing::seeds(45), |seed| {
        let (mut dice, sort) = (Dice::new(seed, 0), seed as usize);
        let chart = Chart::new(Point::new(30, 30), 1).landscaped(
            Obstacles::ALL[sort % 5],
            Surface::ALL[sort % 2],
            &mut dice,
        );
        let (mut world, ()): (Fixture, _) = village_on(&chart, |plan| {
            plan.ranges(dice.pick(&[0, 2]));
            plan.bush_at(chart.random_place(&mut dice));
            // One of each place's foragers has only just enough.
            let at = chart.random_open_place(&mut dice);
            (0..32).for_each(|nth| _ = forager(plan, at, 2 * nth + 2, 100));
        });
        (0..70).for_each(|_| world.world.step(&mut world.events));
        assert_eq!(world.ticks_of(|kind| matches!(kind, EventKind::Died { .. })), [0; 0]);
        meals += world.ticks_of(|kind| matches!(kind, EventKind::Ate { .. })).len();
    });
    assert!(meals > 0);
}
