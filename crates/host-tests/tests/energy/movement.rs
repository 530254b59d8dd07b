//! Walking, running and wandering.

use proptest::prelude::*;
use thorp_core::*;
use thorp_tests::fixture::{TIME, num, setup};

use crate::scene::*;

/// Worked out in floats, so as to share nothing with the core.
fn gap(a: Point, b: Point) -> f64 {
    (a.x.to_f64() - b.x.to_f64()).hypot(a.y.to_f64() - b.y.to_f64())
}

fn vast() -> Setup {
    setup().size(Point::new(16384, 16384))
}

/// A speed from 100 a day to thousands a tick, a start, and a goal up to 80 ticks from it.
fn journey() -> impl Strategy<Value = (Rate, Point, Point)> {
    let slowest = TIME.per_seconds(100, 86_400).to_bits();
    let speed = (0..26, 0..slowest).prop_map(move |(shift, extra)| (slowest + extra) << shift);
    (speed, [0..=16384 * ONE, 0..=16384 * ONE], [-57.0..57.0, -57.0..57.0]).prop_map(
        |(speed, from, ticks)| {
            let to = [0, 1].map(|axis| {
                let shift: f64 = ticks[axis] * speed as f64 / f64::from(ONE);
                (f64::from(from[axis]) + shift).clamp(0.0, f64::from(16384 * ONE)) as i32
            });
            let point = |[x, y]: [i32; 2]| Point::new(Num::from_bits(x), Num::from_bits(y));
            (Rate::from_bits(speed), point(from), point(to))
        },
    )
}

/// A few steps of a coordinate.
const GRAIN: f64 = 4.0 / ONE as f64;

proptest! {
    #![proptest_config(thorp_tests::seeded())]

    #[test]
    fn a_walker_at_any_speed_goes_straight_on_time_and_never_overshoots(
        (speed, from, to) in journey(),
    ) {
        let (mut f, [agent], []) = Scene::of(puppet().walk(speed), from).setup(vast()).build();
        f.command(Command::Move { agent, to, run: false });
        let length = gap(from, to);
        let is_between = |a: Num, x: Num, b: Num| (a.min(b)..=a.max(b)).contains(&x);

        let mut last = from;
        for tick in 1..=85 {
            f.run(1);
            let at = f.agent(agent).position();
            prop_assert!(is_between(last.x, at.x, to.x) && is_between(last.y, at.y, to.y));
            let due = (speed.to_f64() * f64::from(tick)).min(length);
            let slack = GRAIN + due / 100.0;
            prop_assert!((gap(from, at) - due).abs() <= slack, "{} is not {due}", gap(from, at));
            prop_assert!(gap(from, at) + gap(at, to) <= length + GRAIN);
            last = at;
        }
        prop_assert_eq!((last, f.agent(agent).order()), (to, None));
    }

    #[test]
    fn a_walker_to_a_node_stops_in_the_first_tick_in_range(
        (speed, from, to) in journey(),
        share in prop_oneof![Just(0.0), 0.0..1.0],
    ) {
        let range = Num::from_bits((gap(from, to) * share * f64::from(ONE)) as i32);
        let (mut f, [agent], [node]) = Scene::of(puppet().walk(speed), from)
            .setup(vast())
            .rules(rules().harvest_range(range))
            .bush(to, 1)
            .build();
        f.command(Command::Harvest { agent, node });
        for _ in 0..85 {
            let before = f.agent(agent).position();
            f.run(1);
            let at = f.agent(agent).position();
            prop_assert!(gap(before, to) > range.to_f64() - GRAIN || at == before);
            prop_assert!(f.meals(agent).is_empty() || gap(at, to) <= range.to_f64());
        }
        prop_assert_eq!(f.meals(agent).len(), 1);
    }

    #[test]
    fn an_idle_agent_wanders_only_within_its_radius_and_the_world(
        seed: u64,
        (x, y) in (prop_oneof![Just(0), 0..=256i16], 0..=256i16),
        radius in 1..30i16,
    ) {
        let home = Point::new(x, y);
        let (mut f, [agent], []) =
            Scene::of(forager().wander_radius(radius), home).setup(setup().seed(seed)).build();
        let mut furthest = 0.0f64;
        for _ in 0..300 {
            f.run(1);
            let at = f.agent(agent).position();
            prop_assert!([at.x, at.y].iter().all(|side| (Num::ZERO..=num("256")).contains(side)));
            furthest = furthest.max(gap(home, at));
        }
        prop_assert!(furthest > 0.0 && furthest <= f64::from(radius) + GRAIN, "{furthest}");
    }
}

#[test]
fn an_idle_agent_with_no_wander_radius_stays_put() {
    let (mut f, [agent], []) = Scene::of(forager(), east(9)).build();
    f.run(200);
    assert_eq!(f.agent(agent).position(), east(9));
}

#[test]
fn a_walker_whose_speed_changes_goes_on_at_the_new_one() {
    let (mut f, [agent], []) = Scene::of(puppet(), east(0)).build();
    f.command(Command::Move { agent, to: east(200), run: false });
    for (speed, x, motion) in [
        (1, 10, Motion::Walking),
        (3, 40, Motion::Walking),
        (0, 40, Motion::Immobilized),
        (2, 60, Motion::Walking),
    ] {
        f.set_stat(agent, Stat::Speed, Num::whole(speed));
        f.run(10);
        assert_eq!((f.agent(agent).position(), f.agent(agent).motion()), (east(x), motion));
    }
}

#[test]
fn a_walker_that_is_placed_heads_for_its_goal_from_there() {
    let (mut f, [agent], []) = Scene::of(puppet(), east(0)).build();
    f.command(Command::Move { agent, to: east(50), run: false });
    f.run(5);
    f.command(Command::Place { agent, at: east(80) });
    f.run(5);
    assert_eq!(f.agent(agent).position(), east(75));
}

#[test]
fn a_walker_that_is_stopped_stays_where_it_is() {
    let (mut f, [agent], []) = Scene::of(puppet(), east(0)).build();
    f.command(Command::Move { agent, to: east(50), run: false });
    f.run(5);
    f.command(Command::Stop { agent });
    f.run(5);
    assert_eq!((f.agent(agent).position(), f.agent(agent).motion()), (east(5), Motion::Idle));
}

#[test]
fn an_agent_may_be_sent_to_the_edge_of_the_world_and_no_further() {
    let (mut f, [agent], []) = Scene::of(puppet(), east(250)).build();
    let beyond = Command::Move { agent, to: east(num("256") + Num::DELTA), run: true };
    assert_eq!(f.refusal(beyond), Refusal::OutsideWorld);
    f.command(Command::Move { agent, to: east(256), run: true });
    f.run(3);
    assert_eq!(f.agent(agent).position(), east(256));
}

#[test]
fn a_walker_across_the_largest_world_stays_on_its_line_and_arrives_on_time() {
    let (from, to) = (Point::new(16384, 3), Point::new(1, 11_111));
    let (mut f, [agent], []) =
        Scene::of(puppet().walk(TIME.per_second(3)), from).setup(vast()).build();
    f.command(Command::Move { agent, to, run: false });
    let ticks = (gap(from, to) / 0.3).ceil() as u32;
    for _ in 0..ticks - 3 {
        f.world.step(&mut ());
    }
    let left = gap(f.agent(agent).position(), to);
    assert!(left > 0.0 && left < 2.0, "{left} to go");
    f.run(6);
    assert_eq!(f.agent(agent).position(), to);
}

#[test]
fn a_wanderer_that_was_sent_away_goes_back_to_where_it_started() {
    let (mut f, [agent], []) = Scene::of(forager().wander_radius(4), east(20)).build();
    f.command(Command::Move { agent, to: east(90), run: false });
    f.run(70);
    assert_eq!(f.agent(agent).position(), east(90));
    f.run(300);
    assert!(gap(f.agent(agent).position(), east(20)) <= 4.0);
}
