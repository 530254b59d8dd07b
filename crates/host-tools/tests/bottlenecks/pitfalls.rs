//! Worlds in which the likeliest cause is not the true one.

use super::{sentences, watch};

const IRONWORKS: &str = include_str!("ironworks.toml");
const KILN: &str = include_str!("kiln.toml");
const BEAMS: &str = include_str!("beams.toml");
const HUT: &str = include_str!("hut.toml");

/// Each has its overrides, and a part of the first sentence.
#[track_caller]
fn assert_tells(scenario: &str, cases: &[(&[&str], &str)]) {
    let told = cases.iter().map(|&(sets, part)| (sets, part, sentences(watch(scenario, sets, 10))));
    let wrong = Vec::from_iter(
        told.filter(|(_, part, found)| !found.first().is_some_and(|it| it.contains(part))),
    );
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_store_that_gets_outputs_without_wanting_them_is_not_told_to_want_them() {
    let walled = "terrain.areas=[{ ground = 'wall', within = [[57, 0], [59, 128]] }]";
    assert_tells(
        IRONWORKS,
        &[
            (
                &["agents.porters.count=1", "stores.armoury.upkeep.sword=14/min"],
                "1 porter could not keep up",
            ),
            (
                &["commands=[{ tick = 0, do = 'claim', store = 'armoury' }]"],
                "the armoury is claimed",
            ),
            (&[walled], "no porter can get to the armoury"),
            (&["stores.armoury.faction=1"], "the armoury is of faction 1, and no porter is"),
            (&["jobs.porter.hauls=['ingot', 'blade', 'slag']"], "no porter hauls sword"),
        ],
    );
    assert_tells(
        "economy",
        &[(
            &["stores.market.capacity.bread=2", "stores.market.stock={}"],
            "the market keeps only 2 bread",
        )],
    );
}

#[test]
fn a_rival_for_the_goods_or_for_the_time_is_named() {
    assert_tells(KILN, &[(&[], "because the kiln took 6")]);
    let hungry_beams = [
        "recipes.beam.time=1s",
        "recipes.plank.inputs.log=15",
        "kinds.v.work.carry=2",
        "agents.cutters.count=1",
    ];
    assert_tells(
        BEAMS,
        &[
            (&[], "mostly with the recipe `beam`"),
            (&hungry_beams, "because the recipe `beam` took"),
        ],
    );
}

#[test]
fn goods_that_never_arrive_are_not_blamed_on_a_small_store() {
    let late_wall =
        "commands=[{ tick = 1500, do = 'paint', ground = 'wall', within = [[42, 0], [44, 128]] }]";
    assert_tells(
        IRONWORKS,
        &[
            (&["stores.forge.faction=1"], "the forge is of faction 1, and no porter is"),
            (&["terrain={}", late_wall], "no porter can get to"),
            (
                &["terrain.areas=[{ ground = 'wall', within = [[0, 24], [128, 26]] }]"],
                "no porter can get to the heap",
            ),
            (&["stores.forge.want.blade=10"], "a store that wants it itself"),
        ],
    );
}

#[test]
fn a_worker_who_is_not_free_to_come_is_told_from_one_who_is_busy() {
    assert_tells(
        IRONWORKS,
        &[
            (
                &["agents.smiths.faction=1", "stores.forge.faction=0"],
                "the forge is of faction 0, and no agent with its job is",
            ),
            (&["commands=[{ tick = 0, do = 'sleep', agent = 'smiths-1' }]"], "(smiths-1: asleep)"),
            (&["targets.slag=5"], "the furnace had met the target for slag"),
        ],
    );
    assert_tells(
        HUT,
        &[
            (&["stores.hut.faction=1"], "the hut is of faction 1, and no porter is"),
            (&["stores.yard.faction=1"], "the yard is of faction 1, and no porter is"),
        ],
    );
}

#[test]
fn a_chain_that_stops_for_good_late_in_a_long_run_is_named() {
    assert_eq!(sentences(watch(IRONWORKS, &[], 60)), [""; 0]);
    let found = sentences(watch(IRONWORKS, &["stores.heap.capacity.slag=450"], 60));
    assert!(
        found[0].starts_with("In the last ") && found[0].ends_with("room for the slag."),
        "{found:?}"
    );
}

#[test]
fn a_site_that_has_just_been_placed_is_no_bottleneck() {
    let late = "commands=[{ tick = 5950, do = 'build', plan = 'hut', at = [60, 60] }]";
    assert_eq!(sentences(watch(HUT, &[late], 10)), [""; 0]);
    assert_eq!(sentences(watch(HUT, &[late, "stores.yard.stock.log=50"], 10)), [""; 0]);
}

#[test]
fn one_who_starves_beside_plenty_is_told_why() {
    let feast = r#"items.pie.food.satiation = 50
        kinds.v = { satiation.rate = "-60/min", health = {}, movement = {} }
        agents = [{ name = "ada", kind = "v", at = [1, 1] }]
        stores = [{ name = "inn", at = [30, 1], capacity.pie = 99, stock.pie = 99 }]"#;
    assert_tells(
        feast,
        &[
            (
                &["stores.inn.faction=1"],
                "There was food, but ada starved; none of it was for faction 0.",
            ),
            (&["commands=[{ tick = 0, do = 'claim', store = 'inn' }]"], "all of it was claimed"),
            (
                &["terrain.areas=[{ ground = 'wall', within = [[9, 0], [11, 128]] }]"],
                "it could not get to any",
            ),
            (&["kinds.v.movement.walk=0.05/s"], "the nearest was 2"),
        ],
    );
}
