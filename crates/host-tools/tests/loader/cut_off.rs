//! Warnings about what the terrain cuts off.

use thorp_core::ItemId;

use super::with;

/// A river at x = 20 to 40 parts two banks, and all that is needed is on the left one.
const BANKS: &str = r#"size = [60, 20]
    terrain.areas = [{ ground = "water", within = [[20, 0], [40, 20]] }]
    items.wood = {}
    items.berry.food.satiation = 20
    jobs.cut.items = ["wood"]
    kinds.hero = { satiation = {}, health = {}, movement = {}, work = {} }
    kinds.cow.movement = {}
    agents = [
      { name = "ada", kind = "hero", job = "cut", at = [5, 5] },
      { name = "cow", kind = "cow", at = [50, 5] },
    ]
    nodes = [
      { name = "oak", item = "wood", at = [10, 5], amount = 50 },
      { name = "bush", item = "berry", at = [10, 10], amount = 50 },
    ]
    stores = [{ name = "barn", at = [5, 10], capacity = { wood = 99 } }]"#;

const BRIDGE: &str =
    "commands=[{ tick = 9, do = 'paint', ground = 'road', within = [[20, 5], [40, 6]] }]";

/// Each without its file and its explanation.
fn warnings(sets: &[&str]) -> Vec<String> {
    let scenario = with(BANKS, sets).unwrap();
    let short = |text: String| Vec::from_iter(text.split(": ").skip(1).take(2)).join(": ");
    scenario.warnings().iter().map(|warning| short(warning.to_string())).collect()
}

fn wood_delivered(sets: &[&str]) -> u32 {
    let mut run = with(BANKS, sets).unwrap().start();
    (0..900).for_each(|_| run.step(&mut ()));
    let barn = run.world().store(run.names().store("barn").unwrap()).unwrap();
    barn.stock(ItemId::from_index(0).unwrap()).amount
}

#[test]
fn work_that_is_warned_of_is_not_done_and_other_work_is() {
    let no_node = "agents.ada: the agent can reach no node for the job `cut`";
    let no_store = "agents.ada: the agent can reach no store for the job `cut`";
    let cases: &[(&[&str], &[&str])] = &[
        (&[], &[]),
        (&["nodes.oak.at=[24, 5]"], &[]),
        (&["nodes.oak.at=[50, 5]", BRIDGE], &[]),
        (&["nodes.oak.at=[50, 5]"], &[no_node]),
        (&["nodes.oak.at=[36, 5]"], &[no_node]),
        (&["stores.barn.at=[50, 5]"], &[no_store]),
        (&["nodes.oak.at=[30, 5]"], &[no_node, "nodes.oak: the node has no entrance"]),
        (
            &["stores.barn.at=[50, 5]", "agents.cow.at=[1, 1]"],
            &[no_store, "stores.barn: no agent can reach the store"],
        ),
    ];
    for &(sets, expected) in cases {
        assert_eq!(warnings(sets), expected, "{sets:?}");
        assert_eq!(wood_delivered(sets) > 0, expected.is_empty(), "{sets:?}");
    }
}

#[test]
fn food_across_the_river_is_warned_of_unless_a_store_or_a_command_may_help() {
    let far = "nodes.bush.at=[50, 5]";
    assert_eq!(warnings(&[far]), ["agents.ada: the agent can reach no food for satiation"]);
    for help in [
        "stores.barn={ at = [5, 10], capacity = { wood = 9, berry = 9 }, stock.berry = 9 }",
        "commands=[{ tick = 9, do = 'spawn-node', item = 'berry', amount = 9, at = [1, 1] }]",
        "commands=[{ tick = 9, do = 'place', agent = 'ada', at = [50, 1] }]",
        BRIDGE,
    ] {
        assert_eq!(warnings(&[far, help]), [""; 0], "{help}");
    }
}

#[test]
fn of_a_group_those_who_are_cut_off_are_counted() {
    let sets =
        ["agents.ada={ kind = 'hero', job = 'cut', count = 1000, within = [[0, 0], [60, 9]] }"];
    let scenario = with(BANKS, &sets).unwrap();
    let across = scenario.world().view().agents().filter(|it| it.position().x > 30.into()).count();
    let expected = format!("agents.1: {} of these 1,000 agents can reach no node", across - 1);
    assert!(warnings(&sets)[0].starts_with(&expected), "{:?}", warnings(&sets));
}

#[test]
fn an_area_that_paints_nothing_is_warned_of() {
    let line = "commands=[{ tick = 0, do = 'paint', ground = 'wall', within = [[9, 0], [9, 20]] }]";
    let expected = "commands.1.within: no tile has its centre in this area, so nothing is painted";
    assert_eq!(warnings(&[line]), [expected]);
}

#[test]
fn a_road_brings_a_far_node_within_reach() {
    let text = "size = [2000, 1]
        terrain = {}
        items.berry.food.energy = 50
        kinds.hero = { energy = {}, movement = {} }
        agents = [{ kind = 'hero', at = [0, 0] }]
        nodes = [{ item = 'berry', at = [1400, 0], amount = 9 }]";
    let road = "terrain.areas=[{ ground = 'road', within = [[0, 0], [2000, 1]] }]";
    assert!(with(text, &[]).unwrap().warnings()[0].to_string().contains("too far to reach alive"));
    assert_eq!(with(text, &[road]).unwrap().warnings(), []);
}
