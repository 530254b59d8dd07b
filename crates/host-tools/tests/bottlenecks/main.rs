//! Each sort of bottleneck is planted in a healthy chain, and the analysis must name that one.

mod pitfalls;

use thorp_core::{Faction, ItemId};
use thorp_tools::{
    Override, Run, Scenario,
    analysis::{Bottleneck, Cause, Cause::*, Survey},
};

/// Without the granary, so that only the chain is left.
const CHAIN: [&str; 1] = ["stores.granary.count=0"];

/// `scenario` is the name of a built-in one, or else a text.
fn watch(scenario: &str, sets: &[&str], minutes: u32) -> (Survey, Run) {
    let text = Scenario::built_in_text(scenario).unwrap_or(scenario);
    let sets = Vec::from_iter(sets.iter().map(|set| set.parse::<Override>().unwrap()));
    let mut run =
        Scenario::parse_with("test", text, &sets).unwrap_or_else(|it| panic!("{it}")).start();
    let mut survey = Survey::new(&run);
    for _ in 0..600 * minutes {
        let mut events = Vec::new();
        run.step(&mut events);
        survey.observe(&run, &events);
    }
    assert_eq!(run.refused(), []);
    (survey, run)
}

/// The cause, and the name of the store or else of the item that it is about.
fn named(bottleneck: &Bottleneck, run: &Run) -> (Cause, String) {
    let item = bottleneck.item.map(|item| run.names().of_item(item).into());
    let store = bottleneck.store.map(|store| run.names().of(store).into());
    (bottleneck.cause, store.or(item).unwrap_or_default())
}

/// The overrides, and what must be named.
type Planted = (&'static [&'static str], Cause, &'static str);

const WALLED_MILL: &str = r#"terrain.areas=[
    { ground = "wall", within = [[20, 0], [36, 9]] }, { ground = "grass", within = [[22, 2], [34, 7]] }]"#;
const WALLED_FIELDS: &str = r#"terrain.areas=[{ ground = "wall", within = [[9, 0], [11, 40]] }]"#;

const PLANTED: &[Planted] = &[
    // At the nodes.
    (&["nodes.fields.count=0"], NoSource, "wheat"),
    (&["nodes.fields.regrow=20s", "nodes.fields.amount=10"], RanOut, "wheat"),
    (&["nodes.fields.regrow=never", "nodes.fields.amount=10"], RanOut, "wheat"),
    (&["agents.reapers.count=0"], NoGatherer, "wheat"),
    (&["agents.reapers.count=1", "nodes.fields.gather=0.15/s"], FewGatherers, "wheat"),
    (
        &["nodes.fields.count=1", "nodes.fields.workers=1", "nodes.fields.gather=0.1/s"],
        CrowdedNodes,
        "wheat",
    ),
    (
        &[r#"commands=[{ tick = 0, do = "claim", node = "fields-1" }]"#, "nodes.fields.count=1"],
        Claimed,
        "wheat",
    ),
    (&[WALLED_FIELDS], Unreachable, "wheat"),
    (&["targets.wheat=0"], TargetMet, "wheat"),
    // At the mill.
    (&["agents.millers.count=0"], NoWorker, "mill"),
    (
        &[
            r#"agents.millers.job=["reaper", "miller"]"#,
            "agents.reapers.count=0",
            "stores.barn.upkeep.wheat=20/min",
            "targets.wheat=none",
        ],
        NoWorker,
        "mill",
    ),
    (&[r#"commands=[{ tick = 1000, do = "remove", agent = "millers-1" }]"#], NoWorker, "mill"),
    (&["recipes.flour.time=30s"], Busy, "mill"),
    (&["stores.mill.workers=0"], Paused, "mill"),
    (&[r#"commands=[{ tick = 0, do = "claim", store = "mill" }]"#], Claimed, "mill"),
    (&[WALLED_MILL, "stores.mill.at=[28, 4]"], Unreachable, "mill"),
    (&["targets.flour=0"], TargetMet, "mill"),
    (&["stores.mill.recipes=[]", "stores.mill.capacity={}"], NoSource, "flour"),
    (
        &["recipes.flour.outputs={ flour = 2, log = 1 }", "stores.mill.capacity.log=2"],
        NoRoom,
        "mill",
    ),
    (
        &[
            "recipes.flour.inputs={ wheat = 4, bread = 1 }",
            "stores.mill.capacity.bread=4",
            "stores.market.stock={}",
        ],
        Loop,
        "mill",
    ),
    // On the way.
    (&[r#"jobs.porter.hauls=["wheat", "bread"]"#], NoPorter, "flour"),
    (&[r#"jobs.porter.hauls=["wheat", "flour"]"#], NoPorter, "bread"),
    (&["agents.porters.count=1", "kinds.villager.work.carry=2"], FewPorters, ""),
    (
        &[
            "stores.bakery.capacity.flour=2",
            "stores.bakery.at=[62, 38]",
            "agents.bakers.at=[62, 38]",
            "agents.porters.count=8",
        ],
        SmallStore,
        "bakery",
    ),
    (&["stores.bakery.want.flour=1"], Want, "bakery"),
    // At the bakery.
    (&["agents.bakers.count=0"], NoWorker, "bakery"),
    (&["recipes.bread.time=30s"], Busy, "bakery"),
    (&["stores.market.upkeep={}", "targets.bread=none"], NoRoom, "bakery"),
];

#[test]
fn the_healthy_chain_has_no_bottleneck() {
    for seed in 0..5 {
        let (survey, run) = watch("economy", &[&format!("seed={seed}")], 10);
        assert_eq!(survey.bottlenecks(&run), [], "seed {seed}");
    }
}

#[test]
fn the_bottleneck_that_is_named_first_is_the_one_that_was_planted() {
    let mut wrong = Vec::new();
    for (&(sets, cause, place), seed) in PLANTED.iter().flat_map(|it| [(it, 0), (it, 1), (it, 2)]) {
        let seed = format!("seed={seed}");
        let all = CHAIN.iter().chain(sets).copied().chain([seed.as_str()]);
        let (survey, run) = watch("economy", &Vec::from_iter(all), 10);
        let found = survey.bottlenecks(&run);
        let first = found.first().map(|it| named(it, &run));
        println!("{cause:?}: {}", found.first().map(ToString::to_string).unwrap_or_default());
        if !first.as_ref().is_some_and(|it| it.0 == cause && (place.is_empty() || it.1 == place)) {
            wrong.push(format!(
                "{sets:?}, {seed}: {first:?}, {:?}",
                found.first().map(ToString::to_string)
            ));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn sentences((survey, run): (Survey, Run)) -> Vec<String> {
    survey.bottlenecks(&run).iter().map(ToString::to_string).collect()
}

#[test]
fn the_sentence_follows_the_shortage_up_the_chain() {
    let found = sentences(watch(
        "economy",
        &[CHAIN[0], "agents.millers.count=0", "stores.market.upkeep={}"],
        10,
    ));
    let expected = "No bread: the bakery lacked flour all the time, because the mill had no worker \
                    (no living agent has the job `miller`).";
    assert_eq!(found, [expected]);
}

#[test]
fn a_building_site_is_traced_like_a_workshop() {
    for (set, cause, place) in [
        ("stores.barn.stock.log=5", NoSource, "log"),
        ("agents.porters.job=porter", NoWorker, "granary"),
        (r#"jobs.porter.hauls=["wheat", "flour", "bread"]"#, NoPorter, "log"),
    ] {
        let (survey, run) = watch("economy", &[set], 10);
        let found = survey.bottlenecks(&run);
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| named(it, &run))),
            [(cause, place.into())],
            "{found:?}"
        );
        assert!(
            found[0].to_string().starts_with("No granary yet: the site of the granary "),
            "{}",
            found[0]
        );
    }
}

#[test]
fn a_workshop_that_is_not_built_yet_is_traced_to_what_its_site_lacks() {
    let sets = [
        "stores.mill.count=0",
        "stores.barn.stock={}",
        r#"plans.granary.store={ recipes = ["flour"], capacity = { wheat = 9, flour = 9 } }"#,
    ];
    let found = sentences(watch("economy", &sets, 10));
    assert!(found[0].ends_with("is not built yet, because the site of the granary lacked log all the time, because nothing yields log."), "{found:?}");
}

const PONDS: &str = r#"
    items.fish.food.satiation = 13
    kinds.villager = { satiation = { rate = "-6/min" }, health = {}, movement = {} }
    agents = [{ kind = "villager", count = 26, within = [[0, 0], [20, 20]] }]
    nodes = [{ name = "ponds", item = "fish", count = 3, within = [[0, 0], [20, 20]], amount = 10, regrow = "1min" }]"#;

#[test]
fn a_famine_without_workshops_is_told_in_figures_before_and_after_the_deaths() {
    let expected =
        "The fish ran out; the ponds grow 39 satiation a minute, and the villagers use 156.";
    for minutes in [15, 120] {
        assert_eq!(sentences(watch(PONDS, &[], minutes)), [expected], "after {minutes} min");
    }
    assert_eq!(sentences(watch(PONDS, &["nodes.ponds.regrow=10s"], 120)), [""; 0]);
}

#[test]
fn a_famine_of_made_food_is_traced_through_its_chain() {
    let sets = [
        "items.bread.food.satiation=30",
        "kinds.villager.satiation.rate=-20/min",
        "kinds.villager.health={}",
        "agents.millers.count=0",
    ];
    let (survey, run) = watch("economy", &sets, 60);
    assert!(run.world().view().agents().all(|agent| !agent.is_alive()));
    let found = survey.bottlenecks(&run);
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| named(it, &run))),
        [(NoWorker, "mill".into())],
        "{found:?}"
    );
}

#[test]
fn a_shortage_that_is_over_is_not_named() {
    let late_mill = r#"commands=[{ tick = 0, do = "claim", store = "mill" }, { tick = 1800, do = "release", store = "mill" }]"#;
    let (survey, run) = watch("economy", &[late_mill, "recipes.flour.time=2s"], 10);
    assert_eq!(survey.bottlenecks(&run), []);
}

#[test]
fn the_flows_agree_with_the_ledger_and_the_factions_add_up() {
    let sets = ["agents.cutter.faction=1", "agents.miller.faction=2", "agents.builder.faction=3"];
    let (survey, run) = watch("valley", &sets, 10);
    let (world, flows) = (run.world().view(), survey.flows());
    let economy = world.economy().unwrap();
    for item in ItemId::first(world.items().len()) {
        let (flow, ledger) = (flows.of(item), world.ledger(item).unwrap());
        assert_eq!(
            (flow.made, flow.used, flow.eaten),
            (economy.made(item), economy.used(item), ledger.eaten)
        );
        assert_eq!(flow, flows.factions().map(|faction| flows.of_faction(item, faction)).sum());
    }
    let of = |item, faction| flows.of_faction(run.names().item(item).unwrap(), Faction(faction));
    assert!(of("log", 1).gathered > 0 && of("flour", 2).made > 0 && of("plank", 3).used >= 40);
    assert_eq!((of("log", 0).gathered, of("flour", 0).made, of("plank", 0).used), (0, 0, 0));
}
