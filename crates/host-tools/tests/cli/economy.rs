//! What the commands say of an economy.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::Desk;

type Row = BTreeMap<String, String>;

fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).into_deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no “{part}” in\n{text}"));
}

const SLOW_MILL: &str = "--set recipes.flour.time=30s";

#[test]
fn the_report_and_inspect_name_the_same_bottleneck() {
    let desk = Desk::new();
    let report = desk.thorp(&format!("run economy {SLOW_MILL} --save slow.save")).out;
    let cause = "because the mill was busy";
    assert_has(
        &report,
        &["Flow of goods", "hauled", "Workshops, and how busy they were", "lacked flour", cause],
    );
    assert_has(
        &desk.thorp("inspect slow.save").out,
        &["works on flour", "If it goes on for 5 min", cause],
    );
    let explained = desk.thorp("inspect slow.save --explain bakers-1").out;
    assert_has(
        &explained,
        &["its job's workshop lacks goods to work on: flour", "Its jobs, best first"],
    );
}

#[test]
fn json_and_events_have_the_economy() {
    let desk = Desk::new();
    let world =
        desk.json("run economy --ticks 400 --set plans.granary.time=2min --set agents.bakers.count=0 --events events.jsonl");
    let store =
        |name| world["stores"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(
        (&store("granary")["plan"], &store("barn")["plan"]),
        (&json!("granary"), &Value::Null)
    );
    assert!(store("granary")["progress"].as_f64().is_some_and(|it| it > 0.0 && it < 1.0));
    assert_eq!(
        (&store("bakery")["standstill"], &store("bakery")["want"]),
        (&json!("no-worker"), &json!({"flour": 20}))
    );
    assert!(
        world["ledger"]["flour"]["made"].as_u64() > Some(0)
            && world["ledger"]["wheat"]["used"].as_u64() > Some(0)
    );
    assert_has(
        &desk.read("events.jsonl"),
        &[r#""event":"batch-made","store":"mill","recipe":"flour""#, r#""event":"picked-up""#],
    );
}

#[test]
fn the_manuals_chain_is_slow_and_is_mended_as_the_manual_says() {
    let page = include_str!("../../../../docs/bottlenecks.md");
    let blocks =
        |sort| Vec::from_iter(page.split(sort).skip(1).map(|it| it.split("```").next().unwrap()));
    let (desk, shown) =
        (Desk::new().with("bread.toml", blocks("```toml\n")[0]), blocks("```text\n"));
    assert_eq!(desk.thorp("check bread.toml --strict").status, Some(0));
    assert_has(&desk.thorp("run bread.toml").out, &[shown[0]]);
    assert_has(&desk.thorp("sweep bread.toml --vary agents.millers.count=1..=5").err, &[shown[1]]);
    assert_has(
        &desk.thorp("run bread.toml --set agents.millers.count=4").out,
        &["nothing was short"],
    );
}

const FACTIONS: &str =
    "valley --for 3min --set agents.cutter.faction=1 --set stores.barn.faction=0";

#[test]
fn the_rows_of_the_factions_add_up_to_the_whole_in_a_series_and_in_a_sweep() {
    let desk = Desk::new();
    let ledger = desk.json(&format!("run {FACTIONS} --csv whole.csv"))["ledger"].take();
    desk.thorp(&format!("run {FACTIONS} --csv split.csv --by-faction"));
    let last = |file, count| rows(&desk.read(file)).rchunks(count).next().unwrap().to_vec();
    let sweep = |flag| rows(&desk.thorp(&format!("sweep {FACTIONS} {flag}")).out);
    for (whole, split) in
        [(last("whole.csv", 1), last("split.csv", 3)), (sweep(""), sweep("--by-faction"))]
    {
        assert_eq!(Vec::from_iter(split.iter().map(|row| &*row["faction"])), ["0", "1", ""]);
        for column in whole[0].keys().filter(|it| it.contains('.') || *it == "alive") {
            assert_eq!(
                split.iter().map(|row| number(row, column)).sum::<f64>(),
                number(&whole[0], column),
                "{column}"
            );
        }
        for (flow, item) in [("made", "plank"), ("used", "log"), ("eaten", "bread")] {
            assert_eq!(
                Some(number(&whole[0], &format!("{flow}.{item}"))),
                ledger[item][flow].as_f64()
            );
        }
        assert_eq!([0, 1].map(|nth| number(&split[nth], "gathered.log") > 0.0), [false, true]);
    }
}

#[test]
fn a_recording_verifies_and_diff_names_what_differs() {
    let desk = Desk::new();
    desk.thorp("run economy --ticks 900 --record one.rec");
    desk.thorp("run economy --ticks 900 --record other.rec --set stores.mill.want.wheat=9");
    assert_eq!(desk.thorp("verify one.rec").status, Some(0));
    let diff = desk.thorp("diff one.rec other.rec");
    assert_eq!(diff.status, Some(1));
    assert_has(&diff.out, &["stores[mill].items[wheat].economy.want none != 9"]);
}

#[test]
fn check_gives_a_type_with_room_for_the_economy() {
    assert_has(
        &Desk::new().thorp("check economy").out,
        &["(EconomyStorage<26, 277, 4, 5, 2, 1>, PrudenceStorage<26, 277, 4>)>>"],
    );
}
