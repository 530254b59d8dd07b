//! The fast paths of a step against a step by plain scan, in worlds that lean on them.

use proptest::{collection::vec, prelude::*, sample::select};
use thorp_core::{Event, EventKind, HeapWorld};
use thorp_tests::{crowd, seeded};
use thorp_tools::Scenario;

/// Steps both ways, and gives the events.
fn play_both(text: &str, ticks: u32) -> Vec<Event> {
    let mut quick: HeapWorld = Scenario::parse("replicas", text).unwrap().world().clone();
    let (mut plain, mut all) = (quick.clone(), Vec::new());
    for tick in 1..=ticks {
        let (mut own, mut other) = (Vec::new(), Vec::new());
        quick.step(&mut own);
        plain.step_by_plain_scan(&mut other);
        assert_eq!((quick.hash(), &own), (plain.hash(), &other), "at tick {tick}");
        all.extend(own);
    }
    all
}

/// Marks are read a block at a time, and small worlds have no whole block.
#[test]
fn a_crowd_of_several_blocks_and_kinds_goes_the_same_way() {
    let text =
        crowd::edited(&crowd::text(300), "energy = 50,", |line| line.replace("villager", "elder"));
    let elder = r#"[kinds.elder]
        energy = { low = 8, cost = "0.9/s" }
        stamina = { max = 3, gathering = "1/s", active = "0.1/s" }
        satiation = { rate = "-1/s" }
        movement = {}
        work = { carry = 5, tired_below = 70.3 }"#;
    let events = play_both(&(text + elder), 1_500);
    let count = |is: fn(&EventKind) -> bool| events.iter().filter(|event| is(&event.kind)).count();
    assert!(count(|kind| matches!(kind, EventKind::JobDelivered { .. })) > 300);
    assert!(count(|kind| matches!(kind, EventKind::BuffBegan { .. })) > 50);
    assert!(count(|kind| matches!(kind, EventKind::Ate { .. })) > 50);
}

/// Only a world this large asks for memory ahead, up to the ends of its columns.
#[test]
fn a_crowd_too_large_for_the_caches_works_and_keeps_the_invariants() {
    let text = format!("{}[limits]\nagents = 17000\n", crowd::text(17_000));
    let (mut run, mut events) = (Scenario::parse("large", &text).unwrap().start(), Vec::new());
    (0..100).for_each(|_| run.step(&mut events));
    assert_eq!(run.world().view().check(), Ok(()));
    let units = events.iter().filter(|it| matches!(it.kind, EventKind::JobProgress { .. }));
    assert!(units.count() > 1_000);
}

/// Gives each command at its tick, beside a replica by plain scan, to one who rests far from food.
/// Gives the tick of its first meal.
fn first_meal_after(commands: &[(u32, &str)]) -> Option<u64> {
    let mut text = r#"
        items.berry.food.energy = 1
        buffs.sleepless.percent.rest = -100
        agents = [{ name = "ada", kind = "villager", at = [10, 10], energy = 20 }]
        nodes = [{ item = "berry", at = [40, 10], amount = 5 }]
        [kinds.villager]
        energy = { rest = "1/s", forage_radius = 8 }
        movement = {}
    "#
    .to_owned();
    for (tick, command) in commands {
        text += &format!("[[commands]]\ntick = {tick}\n{}\n", command.replace("; ", "\n"));
    }
    let mut run = Scenario::parse("no-food", &text).unwrap().start();
    let (mut plain, mut events) = (run.world().clone(), Vec::new());
    for tick in 1..=300 {
        run.step(&mut events);
        for &(issuer, command) in run.last_commands() {
            plain.apply(issuer, command, &mut ()).unwrap();
        }
        plain.step_by_plain_scan(&mut ());
        assert_eq!(run.world().hash(), plain.hash(), "at tick {tick} of {commands:?}");
    }
    events.iter().find(|it| matches!(it.kind, EventKind::Ate { .. })).map(|it| it.tick.0)
}

#[test]
fn one_who_rests_far_from_food_notices_all_that_brings_it_nearer() {
    let give = r#"do = "give"; agent = "ada"; item = "berry"; amount = 1"#;
    let store = r#"do = "spawn-store"; at = [12, 10]; name = "barn"; capacity = { berry = 9 }"#;
    let ways: [&[(u32, &str)]; 8] = [
        &[(55, r#"do = "spawn-node"; item = "berry"; at = [11, 10]; amount = 1"#)],
        &[(5, store), (55, r#"do = "give"; store = "barn"; item = "berry"; amount = 1"#)],
        &[(55, store), (56, r#"do = "give"; store = "barn"; item = "berry"; amount = 1"#)],
        &[(55, r#"do = "place"; agent = "ada"; at = [36, 10]"#)],
        &[(55, r#"do = "set-rule"; rule = "kinds.villager.energy.forage_radius"; value = 40"#)],
        &[(55, r#"do = "buff"; agent = "ada"; buff = "sleepless""#)],
        &[(55, give)],
        &[(5, r#"do = "threat"; agent = "ada"; duration = "5.2s""#), (6, give)],
    ];
    for commands in ways {
        assert!(first_meal_after(commands) > Some(55), "{commands:?}");
    }
    assert_eq!(first_meal_after(&[(55, r#"do = "sleep"; agent = "ada""#)]), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, ..seeded() })]

    /// The land is 64 `unit`s wide. Zones and walkers lie on whole ones, so that ways touch edges.
    #[test]
    fn no_walker_slips_over_the_edge_of_a_zone(
        unit in select(&[1.0 / 65_536.0, 1.0 / 4_096.0, 0.01, 1.0, 256.0][..]),
        pace in select(&[0.02, 0.11, 0.5, 3.0][..]),
        zones in vec((0..64u32, 0..64u32, 0..64u32, 0..3u32), 1..12),
        ways in vec([0..64u32, 0..64u32, 0..64u32, 0..64u32], 8),
    ) {
        let at = |x: u32, y: u32| format!("[{}, {}]", f64::from(x) * unit, f64::from(y) * unit);
        let mut text = format!(
            "size = {}\nbuffs = {{ b0 = {{}}, b1 = {{}}, b2 = {{}} }}\n\
             kinds.walker.movement.walk = \"{}/tick\"\n",
            at(64, 64),
            pace * unit,
        );
        for (x, y, radius, buff) in zones {
            let (at, radius) = (at(x, y), f64::from(radius) * unit);
            text += &format!("[[zones]]\nat = {at}\nradius = {radius}\nbuff = \"b{buff}\"\n");
        }
        for (id, [x, y, to_x, to_y]) in ways.into_iter().enumerate() {
            // Every other one walks along an axis.
            let (from, to) = (at(x, y), at(to_x, if id % 2 == 0 { y } else { to_y }));
            text += &format!("[[agents]]\nkind = \"walker\"\nname = \"w{id}\"\nat = {from}\n");
            text += &format!("[[commands]]\ntick = 0\ndo = \"move\"\nagent = \"w{id}\"\nto = {to}\n");
        }
        let mut run = Scenario::parse("zones", &text).unwrap().start();
        run.step(&mut ());
        prop_assert!(run.refused().is_empty());
        let (mut quick, mut plain) = (run.world().clone(), run.world().clone());
        for _ in 0..600 {
            let (mut own, mut other) = (Vec::new(), Vec::new());
            quick.step(&mut own);
            plain.step_by_plain_scan(&mut other);
            prop_assert_eq!(own, other);
        }
    }
}
