//! The warnings about an economy.

use super::{economy::SAWMILL, with};

fn warnings(sets: &[&str]) -> Vec<String> {
    let scenario = with(SAWMILL, sets).unwrap_or_else(|error| panic!("{error}"));
    scenario.warnings().iter().map(ToString::to_string).collect()
}

#[track_caller]
fn assert_warns(sets: &[&str], expected: &[&str]) {
    let found = warnings(sets);
    let is_each = found.len() == expected.len()
        && found.iter().zip(expected).all(|(it, part)| it.contains(part));
    assert!(is_each, "{sets:?}: {found:#?}");
}

const NO_SHED: &str = "plans={}";
const NO_CUTTERS: [&str; 3] = [
    "nodes=[]",
    "jobs={ saw.recipes = ['plank'], haul.hauls = true, build.builds = true }",
    "agents.ada.job=['build', 'saw', 'haul']",
];

#[test]
fn a_whole_chain_has_no_warning() {
    assert_warns(&[], &[]);
    assert_warns(&[&NO_CUTTERS[..], &["stores.yard.stock.log=9"]].concat(), &[]);
}

#[test]
fn only_the_first_input_that_nothing_yields_is_named() {
    assert_warns(&NO_CUTTERS, &["recipes.plank: nothing yields `log`"]);
    assert_warns(
        &["items.nail={}", "plans.shed.needs.nail=1"],
        &["plans.shed: nothing yields `nail`"],
    );
    let seeded = ["recipes.plank.inputs.plank=1"];
    assert_warns(&seeded, &["nothing yields the first `plank`"]);
    assert_warns(&[seeded[0], "stores.mill.stock.plank=1"], &[]);
}

#[test]
fn an_output_with_nowhere_to_go_is_named_unless_it_is_of_use_there() {
    let dead_end = [NO_SHED, "stores.yard.capacity={ log = 9 }"];
    assert_warns(&dead_end, &["`plank` has nowhere to go"]);
    for of_use in
        ["targets.plank=10", "stores.mill.upkeep.plank=1/min", "items.plank.food.energy=1"]
    {
        assert_warns(&[dead_end[0], dead_end[1], of_use], &[]);
    }
}

#[test]
fn a_workshop_or_a_plan_that_no_job_serves_is_named() {
    assert_warns(
        &["agents.ada.job=['build', 'haul', 'cut']"],
        &["stores.mill: no job serves the workshop's recipe `plank`: no agent has the job `saw`"],
    );
    assert_warns(
        &["jobs.build.builds=[]"],
        &["plans.shed: no job serves the plan: no job lists it in `builds`"],
    );
    assert_warns(&[NO_SHED, "stores.mill.recipes=[]"], &["jobs.saw: the job has no workshop"]);
    assert_warns(
        &[
            "agents.ada.job=['haul', 'cut']",
            "commands=[{ tick = 9, do = 'set-job', agent = 'ada', job = ['saw', 'build'] }]",
        ],
        &[],
    );
}

#[test]
fn a_chain_with_no_porter_is_named() {
    let no_porter = "agents.ada.job=['build', 'saw', 'cut']";
    assert_warns(
        &[no_porter],
        &["plans.shed: no porter brings `plank`: no agent has the job `haul`"],
    );
    assert_warns(&[no_porter, NO_SHED], &["recipes.plank: no porter takes away `plank`"]);
    // Those who cut the logs bring them to the mill themselves.
    assert_warns(&["jobs.haul.hauls=['plank']"], &[]);
    let from_stock =
        [&NO_CUTTERS[..], &["stores.yard.stock.log=9", "jobs.haul.hauls=['plank']"]].concat();
    assert_warns(&from_stock, &["stores.mill: no porter brings `log`: no job lists it in `hauls`"]);
}

#[test]
fn a_target_excuses_only_goods_that_are_meant_to_stay_in_their_workshop() {
    let dead_end = [NO_SHED, "stores.yard.capacity={ log = 9 }", "targets.plank=21"];
    assert_warns(&dead_end, &["`plank` has nowhere to go"]);
    assert_warns(
        &[NO_SHED, "targets.plank=10", "jobs.haul.hauls=['log']"],
        &["no porter takes away `plank`"],
    );
}

#[test]
fn an_input_that_nobody_gathers_is_named() {
    assert_warns(
        &["agents.ada.job=['build', 'saw', 'haul']"],
        &["nobody gathers `log`: no agent has the job `cut`"],
    );
}

#[test]
fn a_loop_is_named_only_if_it_gives_more_than_it_takes() {
    let glue = |inputs: &str| {
        format!("recipes.glue={{ inputs = {inputs}, outputs.log = 1, time = '1s' }}")
    };
    assert_warns(&[&glue("{ plank = 1 }")], &["a round of `plank` and `glue` uses nothing up"]);
    assert_warns(&[&glue("{ plank = 2 }")], &[]);
    assert_warns(&[&glue("{ plank = 3 }")], &[]);
    assert_warns(&["items.resin={}", &glue("{ plank = 1, resin = 1 }")], &[]);
    // A well.
    assert_warns(&[&glue("{}")], &[]);
}

#[test]
fn a_plan_that_needs_what_only_its_result_makes_is_named() {
    let sawmill = [
        "stores.mill.count=0",
        "plans.shed.store={ recipes = ['plank'], capacity = { log = 9, plank = 9 } }",
    ];
    assert_warns(
        &sawmill,
        &["plans.shed: the plan needs `plank`, which only its own result can make"],
    );
    assert_warns(&[sawmill[0], sawmill[1], "stores.yard.stock.plank=10"], &[]);
}

#[test]
fn the_food_balance_counts_made_food_up_to_its_inputs_and_its_workshops() {
    let eaters = [
        "items.plank.food.satiation=10",
        "kinds.worker.satiation.rate=-6/min",
        "kinds.worker.health={}",
        "agents.ada.count=10",
        "nodes.oak.regrow=10s",
    ];
    let with_more = |more: &'static str| [&eaters[..], &[more]].concat();
    assert_warns(&eaters, &[]);
    assert_warns(
        &with_more("nodes.oak.regrow=30s"),
        &["together give at most 40 satiation a minute, and the agents need 60"],
    );
    assert_warns(
        &with_more("recipes.plank.time=1min"),
        &["together give at most 20 satiation a minute"],
    );
}

#[test]
fn a_bridge_that_is_to_be_built_cuts_nobody_off() {
    let river = [
        "terrain.areas=[{ ground = 'water', within = [[4, 0], [6, 128]] }]",
        "stores.yard.stock.plank=10",
    ];
    assert!(warnings(&river).iter().any(|it| it.contains("no agent can reach the node")));
    let bridge = [
        "plans.shed={ needs.plank = 4, time = '1s', ground = 'road', size = [2, 1] }",
        "commands=[{ tick = 0, do = 'build', plan = 'shed', at = [4, 9] }]",
    ];
    assert_warns(&[river, bridge].concat(), &[]);
}
