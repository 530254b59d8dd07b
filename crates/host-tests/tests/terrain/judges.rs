//! The plain search and the exact line, which the other tests judge by, on cases worked out by hand.

use thorp_core::{Command, Num, Point};
use thorp_tests::{fixture::per_tick, fuzzing::Referee};

use crate::scene::*;

#[test]
fn line_may_touch_the_corner_of_one_blocked_tile_but_not_pass_between_two() {
    let allows = |text: &str| {
        let map = Drawing::new(text);
        [(map['a'], map['b']), (map['b'], map['a'])]
            .map(|(from, to)| map.chart.allows_move(from, to))
    };
    assert_eq!(allows("a# #b"), [false; 2]);
    assert_eq!(allows("#a b#"), [false; 2]);
    assert_eq!(allows("a# .b"), [true; 2]);
    assert_eq!(allows("#a b."), [true; 2]);
    // The corner itself belongs to the tile after it.
    assert_eq!(allows(".a b#"), [false; 2]);
    assert_eq!(allows("a.#.b"), [false; 2]);
}

#[test]
fn line_that_cuts_the_least_bit_off_a_blocked_tile_is_not_clear() {
    let map = Drawing::new("a# .b");
    let aside = |by: Num| Point { x: map['b'].x + by, ..map['b'] };
    assert!(!map.chart.allows_move(map['a'], aside(Num::DELTA)));
    assert!(map.chart.allows_move(map['a'], aside(-Num::DELTA)));
}

#[test]
fn plain_search_weighs_grounds_and_cuts_no_corner() {
    let time = |text: &str| {
        let map = Drawing::new(text);
        map.chart.times_from(map['a']).to(map['b']).map(|time| (time * 1000.0).round())
    };
    assert_eq!(time("a,,b"), Some(5000.0));
    assert_eq!(time("a===b"), Some(3000.0));
    assert_eq!(time("a. .b"), Some(1414.0));
    assert_eq!(time("a# .b"), Some(2000.0));
    assert_eq!(time("a# #b"), None);
}

#[test]
#[should_panic(expected = "goes from")]
fn referee_objects_to_a_move_through_a_wall() {
    let map = Drawing::new("a#b ...");
    let (before, agent) = map.village(|plan| plan.walker_at(map['a'], per_tick(5)));
    let mut after = before.clone();
    after.command(Command::Place { agent, at: map['b'] });
    let (before, after) = (before.world.view(), after.world.view());
    Referee::new(before).after_step(before, after, &[]);
}
