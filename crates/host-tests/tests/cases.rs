//! The small scenarios in `cases/`, and the values that their JSON reports must have.

use std::{ops::Index, path::PathBuf};

use serde_json::{Value, json};
use thorp_tools::{Run, Scenario, ScenarioError, report::write_json};

fn open(case: &str) -> Result<Scenario, ScenarioError> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("cases");
    Scenario::open(folder.join(case).with_extension("toml"), &[])
}

struct Case {
    run: Run,
    refusals: u64,
}

/// A report in which things are found by name.
struct Report(Value);

impl Case {
    fn new(case: &str) -> Self {
        Self { run: open(case).unwrap().start(), refusals: 0 }
    }

    #[track_caller]
    fn at(&mut self, tick: u64) -> Report {
        while self.run.world().tick().0 < tick {
            self.run.step(&mut ());
            self.run.world().view().check().unwrap();
        }
        let mut text = Vec::new();
        write_json(&self.run, &mut text).unwrap();
        let report: Value = serde_json::from_slice(&text).unwrap();
        assert_eq!((&report["tick"], &report["rejected"]), (&json!(tick), &json!(self.refusals)));
        Report(report)
    }
}

impl Index<&str> for Report {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        let mut things = ["agents", "nodes", "stores"]
            .into_iter()
            .flat_map(|list| self.0[list].as_array().unwrap());
        things.find(|thing| thing["name"] == name).unwrap_or(&self.0[name])
    }
}

impl Report {
    fn get(&self, path: &str) -> &Value {
        let (name, keys) = path.split_once('.').unwrap();
        keys.split('.').fold(&self[name], |value, key| &value[key])
    }

    /// An item that is not listed counts as 0.
    fn number(&self, path: &str) -> f64 {
        self.get(path).as_f64().unwrap_or(0.0)
    }

    fn of_all_agents(&self, key: &str) -> Vec<Value> {
        self["agents"].as_array().unwrap().iter().map(|agent| agent[key].clone()).collect()
    }

    fn wood_carried(&self) -> u64 {
        self.of_all_agents("carry").iter().filter_map(|load| load["wood"].as_u64()).sum()
    }

    /// Each key is a dotted path, such as `ada.carry.wood`.
    #[track_caller]
    fn has(&self, expected: Value) -> &Self {
        for (path, value) in expected.as_object().unwrap() {
            match value.as_f64() {
                Some(number) => assert_eq!(self.number(path), number, "{path}"),
                None => assert_eq!(self.get(path), value, "{path}"),
            }
        }
        self
    }

    #[track_caller]
    fn near(&self, path: &str, expected: f64) -> &Self {
        assert!((self.number(path) - expected).abs() <= 0.01, "{path} is {}", self.get(path));
        self
    }
}

#[test]
fn energy_exhaustion() {
    let mut case = Case::new("energy-exhaustion");
    case.at(49).has(json!({"ada.alive": true, "ada.energy": 2, "rock.energy": null}));
    case.at(50).has(json!({"ada.alive": false, "ada.energy": 0, "rock.alive": true}));
}

#[test]
fn energy_rest() {
    let mut case = Case::new("energy-rest");
    case.at(1).has(json!({"ada.energy": 29.5, "ada.motion": "resting", "quick.energy": 30}));
    case.at(82).has(json!({"ada.energy": 70, "ada.motion": "resting"}));
    case.at(200).has(
        json!({"ada.energy": 70.5, "ada.motion": "idle", "edge.energy": 30, "never.energy": 29}),
    );
}

#[test]
fn food_bounds() {
    let report = Case::new("food-bounds").at(1);
    assert_eq!(report.of_all_agents("health"), [50.0, 60.0, 90.0, 60.0, 40.0, 20.0, 0.0]);
    report.has(json!({"g.alive": false}));
}

#[test]
fn food_refusals() {
    Case { refusals: 4, ..Case::new("food-refusals") }
        .at(1)
        .has(json!({"sleeper.pockets.bread": 1, "other.pockets.bread": 1, "other.health": 50}))
        .has(
            json!({"fighter.pockets": {"bread": 1}, "fighter.health": 70, "fighter.teleport": 15}),
        );
}

#[test]
fn forage_one_berry_each() {
    let mut case = Case::new("forage-one-berry-each");
    let report = case.at(1);
    assert_eq!(json!(report.of_all_agents("node")), json!(["one", "two", "three", null]));
    report.has(json!({"human-4.motion": "resting"}));
    let report = case.at(110);
    assert!(report.of_all_agents("energy").iter().all(|energy| energy.as_f64() > Some(70.0)));
    report.has(json!({"remote.amount": 5}));
}

#[test]
fn growth() {
    let mut case = Case::new("growth");
    for (tick, amount) in [(9, 0), (10, 1), (100, 8), (114, 7), (115, 8)] {
        case.at(tick).has(json!({"bush.amount": amount}));
    }
    case.at(115).has(json!({"ledger.berry.grown": 9}));
}

#[test]
fn harvest_range_cap_and_contest() {
    Case::new("harvest-range-cap-and-contest")
        .at(5)
        .has(json!({"edge.energy": 100, "far.energy": 50, "bush.amount": 9}))
        .has(
            json!({"first.energy": 65, "second.energy": 50, "second.node": null, "last.amount": 0}),
        );
}

#[test]
fn harvest_until_safe() {
    let mut case = Case::new("harvest-until-safe");
    case.at(1).has(json!({"ada.energy": 35, "bush.amount": 9}));
    case.at(10).has(json!({"ada.energy": 35}));
    case.at(11).has(json!({"ada.energy": 50}));
    case.at(200).has(json!({"ada.energy": 80, "bush.amount": 6, "ledger.berry.eaten": 4}));
}

#[test]
fn job_choice_of_node() {
    let nodes = Case::new("job-choice-of-node").at(1).of_all_agents("node");
    assert_eq!(json!(nodes), json!(["urgent", "close", "distant", "stump", null]));
}

#[test]
fn job_claim() {
    let mut case = Case::new("job-claim");
    case.at(10).has(json!({"ada.carry.wood": 10}));
    case.at(11).has(json!({"ada.phase": "interrupted", "oak.workers": 0, "oak.reserved": 0, "ada.carry.wood": 10}));
    case.at(290).has(json!({"barn.stock.wood": 10, "ada.phase": "idle"}));
    case.at(2000).has(json!({"barn.stock.wood": 100}));
}

#[test]
fn job_full_stores() {
    let mut case = Case::new("job-full-stores");
    assert_eq!(
        case.at(1000).has(json!({"barn.stock.wood": 5, "ledger.wood.lost": 0})).wood_carried(),
        7
    );
    assert_eq!(case.at(2000).has(json!({"barn.stock.wood": 5})).wood_carried(), 2);
}

#[test]
fn job_gather_and_deliver() {
    let mut case = Case::new("job-gather-and-deliver");
    case.at(5).has(json!({"ada.phase": "gathering", "ada.carry.wood": 2, "oak.amount": 198, "oak.reserved": 38}));
    case.at(80).has(json!({"ada.phase": "delivering", "oak.amount": 160, "oak.workers": 0, "barn.reserved.wood": 40}));
    case.at(6000).has(json!({"barn.stock.wood": 200, "barn.reserved": {}, "oak.reserved": 0, "ada.phase": "idle"}));
}

#[test]
fn job_hand_off() {
    let mut case = Case::new("job-hand-off");
    case.at(20).has(json!({"ada.node": "oak"}));
    case.at(21).has(json!({"boss.node": "oak", "ada.phase": "interrupted", "oak.workers": 1}));
}

#[test]
fn job_needs_and_death() {
    let mut case = Case::new("job-needs-and-death");
    case.at(20).has(json!({"ada.carry.wood": 20, "weary.carry.wood": 10}));
    case.at(21).has(json!({"ada.alive": false, "oak.workers": 1, "ledger.wood.lost": 20}));
}

#[test]
fn job_search_cap_and_upkeep() {
    let report = Case::new("job-search-cap-and-upkeep").at(6000);
    assert!(report.has(json!({"ada.alive": true})).number("ledger.wood.withdrawn") > 500.0);
}

#[test]
fn needs_lowered_maximum() {
    Case::new("needs-lowered-maximum")
        .at(2000)
        .has(json!({"ledger.berry.eaten": 3, "ada.energy": 55}));
}

#[test]
fn orders_and_running() {
    let mut case = Case::new("orders-and-running");
    case.at(10)
        .near("walker.x", 13.0)
        .near("runner.x", 16.0)
        .has(json!({"runner.motion": "running", "stuck.motion": "immobilized", "stuck.x": 10, "idler.energy": 55}));
    case.at(40)
        .near("runner.x", 28.0)
        .has(json!({"runner.motion": "walking", "idler.energy": 60, "idler.motion": "idle"}));
    case.at(200).has(json!({"walker.x": 40.25, "runner.x": 40.25, "walker.motion": "idle"}));
}

#[test]
fn refusals_name_what_is_wrong() {
    for (case, words) in [
        ("refuse-misspelt-key", ["harvest_rnage", "`harvest_range`"]),
        ("refuse-rate-without-unit", ["energy.rest", "3/s"]),
        ("refuse-thresholds-out-of-order", ["`low` (80)", "`safe` (40)"]),
        ("refuse-unknown-item", ["`bery`", "`berry`"]),
    ] {
        let message = open(case).unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn regen_delay_and_combat() {
    let mut case = Case::new("regen-delay-and-combat");
    case.at(29).has(json!({"ada.health": 50}));
    case.at(30).has(json!({"ada.health": 50.25}));
    case.at(40)
        .has(json!({"ada.health": 50.5, "troll.health": 54.5}))
        .has(json!({"fighter.health": 50, "fighter.stamina": 51, "sprinter.stamina": 91}));
}

#[test]
fn regen_interval_and_sign_out() {
    let mut case = Case::new("regen-interval-and-sign-out");
    case.at(22).near("ada.health", 50.55);
    case.at(100).has(json!({"ada.health": 52.5, "away.health": 50}));
}

#[test]
fn rule_changed_while_running() {
    let mut case = Case::new("rule-changed-while-running");
    case.at(1).has(json!({"ada.energy": 35, "ada.buffs": ["fed"]}));
    case.at(25).has(json!({"ada.energy": 42.5, "ada.buffs": ["fed"]}));
    case.at(31).has(json!({"ada.buffs": []}));
}

#[test]
fn starving() {
    let mut case = Case::new("starving");
    case.at(50).has(json!({"ada.starving": true, "ada.health": 95, "ada.buffs": ["weak"]}));
    case.at(56).has(json!({"fed.starving": false, "fed.buffs": [], "fed.health": 95}));
    case.at(999).has(json!({"ada.alive": true, "fed.health": 100}));
    case.at(1010).has(json!({"ada.alive": false}));
}

#[test]
fn stats_and_buffs() {
    let mut case = Case::new("stats-and-buffs");
    case.at(20).has(json!({"ada.health": 120, "ada.buffs": ["feast", "swamp", "charm"]}));
    case.at(49).has(json!({"ada.buffs": ["feast", "swamp", "charm"]}));
    case.at(50).has(json!({"ada.health": 80, "ada.buffs": ["swamp", "charm"]}));
}

#[test]
fn village_feeds_itself() {
    let report = Case::new("village-feeds-itself").at(72_000);
    assert_eq!(report.of_all_agents("alive"), [true; 4]);
    assert_eq!(report.of_all_agents("starving"), [false; 4]);
    assert!(
        report.number("ledger.berry.eaten") > 30.0 && report.number("barn.stock.wood") > 2000.0
    );
}

#[test]
fn a_batch_changes_hands() {
    let mut case = Case::new("a-batch-changes-hands");
    case.at(45).has(json!({"mill.stock.plank": 0}));
    case.at(72).has(json!({"mill.stock.plank": 2, "ledger.log.used": 1}));
}

#[test]
fn a_bridge_opens_the_far_bank() {
    let mut case = Case::new("a-bridge-opens-the-far-bank");
    case.at(50).has(json!({"oak.amount": 10}));
    case.at(3000).has(json!({"yard.stock.log": 10, "ledger.plank.used": 4}));
}

#[test]
fn build_a_shed() {
    let mut case = Case::new("build-a-shed");
    case.at(5).has(json!({"shed.plan": "shed", "shed.progress": 0}));
    case.at(3000).has(json!({"shed.plan": null, "yard.stock.plank": 2, "ledger.plank.used": 10, "shed.stock.log": 10}));
}

#[test]
fn keep_ten_planks() {
    let mut case = Case::new("keep-ten-planks");
    case.at(3000).has(json!({"mill.stock.plank": 10, "ada.phase": "idle"}));
    case.at(6000).has(json!({"mill.stock.plank": 10, "ledger.plank.made": 16}));
}

#[test]
fn no_circles() {
    let mut case = Case::new("no-circles");
    for tick in [3000, 3077] {
        case.at(tick).has(json!({"east.stock.log": 12, "west.stock.log": 8, "ada.phase": "idle"}));
    }
}

#[test]
fn one_workshop() {
    let mut case = Case::new("one-workshop");
    case.at(40).has(json!({"mill.stock.plank": 0, "mill.stock.log": 2, "ada.phase": "crafting"}));
    case.at(70).has(json!({"mill.stock.plank": 2}));
    case.at(400).has(json!({"mill.stock.plank": 6, "ledger.log.used": 3, "ledger.plank.made": 6, "ada.phase": "idle"}));
}

#[test]
fn refuse_workshop_without_room() {
    let error = open("refuse-workshop-without-room").unwrap_err().to_string();
    assert!(error.contains("`capacity` for `plank`"), "{error}");
}

#[test]
fn tree_to_yard() {
    Case::new("tree-to-yard").at(9000).has(json!({"yard.stock.plank": 40, "yard.stock.log": 0, "mill.stock.plank": 0, "ledger.log.used": 20}));
}

#[test]
fn two_sites_one_supply() {
    Case::new("two-sites-one-supply")
        .at(3000)
        .has(json!({"old.plan": null, "new.plan": "shed", "new.stock.plank": 0}));
}
