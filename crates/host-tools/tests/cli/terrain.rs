//! Every subcommand on a world with terrain.

use std::fs;

use serde_json::{Value, json};
use thorp_core::{
    Heapless, World, extension::Extended, prudence::PrudenceStorage, terrain::TerrainStorage,
};
use thorp_tools::Scenario;

use super::Desk;

const YARD: &str = r#"terrain.file = "yard.map"
    grounds.ice = { sign = "*", speed = 2 }
    kinds.walker = { autonomous = false, movement = { walk = "1/s" } }
    agents = [{ name = "ada", kind = "walker", at = [0.5, 0.5] }, { name = "bo", kind = "walker", at = [4.5, 2.5] }]
    commands = [
      { tick = 0, do = "move", agent = "ada", to = [4.5, 0.5] },
      { tick = 2, do = "paint", ground = "water", within = [[4, 2], [5, 3]] },
      { tick = 3, do = "paint", ground = "ice", at = [0, 2] },
      { tick = 3, do = "move", agent = "bo", to = [2.5, 0.5] },
    ]"#;

fn yard() -> Desk {
    Desk::new().with("yard.toml", YARD).with("yard.map", "*.#..\n..#..\n...~.\n")
}

fn has_line(text: &str, wanted: &str) -> bool {
    text.lines().any(|line| Vec::from_iter(line.split_whitespace()).join(" ") == wanted)
}

#[test]
fn json_and_events_name_the_grounds() {
    let desk = yard().with("yard.map", "*.#..\n..#..\n.....\n");
    let world = desk.json("run yard.toml --ticks 1");
    let (ada, terrain) = (&world["agents"][0], &world["terrain"]);
    let route = ada["route"].as_array().unwrap();
    assert_eq!((&ada["ground"], route.last()), (&json!("ice"), Some(&json!([4.5, 0.5]))));
    assert!(route.len() > 1, "{route:?}");
    assert_eq!([&terrain["tile"], &terrain["columns"], &terrain["rows"]], [1, 5, 3]);
    assert_eq!(
        terrain["grounds"][5],
        json!({"name": "ice", "sign": "*", "speed": 2.0, "tiles": 1})
    );
    assert_eq!(desk.json("run jobs --ticks 0")["terrain"], Value::Null);

    let desk = yard();
    desk.thorp("run yard.toml --ticks 5 --check --events e.jsonl");
    let events: Vec<Value> =
        desk.read("e.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for event in [
        json!({"tick": 2, "event": "painted", "ground": "water", "within": [[4.0, 2.0], [5.0, 3.0]], "tiles": 1}),
        json!({"tick": 2, "event": "displaced", "agent": "bo", "to": [4.5, 1.5]}),
        json!({"tick": 3, "event": "painted", "ground": "ice", "at": [0.0, 2.0], "tiles": 1}),
    ] {
        assert!(events.contains(&event), "no {event} in {events:?}");
    }
    assert_eq!((&events[0]["do"], &events[0]["cause"]), (&json!("move"), &json!("unreachable")));
}

#[test]
fn a_save_and_a_recording_need_no_map_file() {
    let desk = yard().with("yard.map", "*.#..\n..#..\n.....\n");
    let whole = desk.json("run yard.toml --ticks 40 --record a.rec --keyframe-every 1s");
    desk.thorp("run yard.toml --ticks 1 --save a.save");
    fs::remove_file(desk.0.path().join("yard.map")).unwrap();

    assert_eq!(desk.json("run a.save --ticks 39 --check"), whole);
    assert_eq!(desk.thorp("verify a.rec").status, Some(0));
    assert_eq!(desk.thorp("diff a.save a.rec").status, Some(0));
    let shown = desk.thorp("inspect a.rec --at 25").out;
    assert!(has_line(&shown, "Terrain: 5 by 3 tiles, with a side of 1"), "{shown}");
    assert!(has_line(&shown, "* ice speed 2 ███················· 2"), "{shown}");
    assert!(has_line(&desk.thorp("inspect a.rec --commands").out, "tick 3: paint ice: at [0, 2]"));
    let ada = desk.thorp("inspect a.save --explain ada").out;
    assert!(has_line(&ada, "ground ice") && ada.contains("[4.5, 0.5]"), "{ada}");
}

#[test]
fn diff_names_a_few_tiles_and_sums_up_the_rest() {
    let desk = Desk::new().with(
        "s.toml",
        "terrain = {}
         grounds.ice = {}
         kinds.cow = {}
         agents = [{ name = 'cow', kind = 'cow', count = 30, at = [20.5, 30.5] }]
         commands = [{ tick = 4, do = 'paint', ground = 'ice', within = [[20, 30], [120, 80]] }]",
    );
    desk.thorp("run s.toml --ticks 9 --record a.rec");
    desk.thorp("run s.toml --ticks 9 --record b.rec --set commands.1.ground=wall");
    let done = desk.thorp("diff a.rec b.rec");
    assert_eq!(done.status, Some(1));
    for line in [
        "tick 5: tiles[20, 30].ground ice != wall",
        "tick 5: another ground on 5,000 tiles in all, from [20, 30] to [119, 79]",
        "b.rec: paint wall: within [[20, 30], [120, 80]]",
    ] {
        assert!(has_line(&done.out, line), "no {line} in {}", done.out);
    }
    assert_eq!(done.out.matches("tiles[").count(), 8);
    assert!(done.out.contains("agents[cow-1].position"), "{}", done.out);
}

#[test]
fn check_gives_a_type_that_holds_the_world_in_the_ram_that_it_says() {
    type Storage = Extended<
        Heapless<34, 43, 17, 4, 0, 1, 3, 0, 4, 4, 16>,
        (TerrainStorage<34, 28>, PrudenceStorage<34, 17, 4>),
    >;
    let done = Desk::new().thorp("check terrain --strict");
    assert_eq!((done.status, done.err.as_str()), (Some(0), ""));
    let written = "Extended<Heapless<34, 43, 17, 4, 0, 1, 3, 0, 4, 4, 16>, (TerrainStorage<34, 28>, PrudenceStorage<34, 17, 4>)>";
    assert!(has_line(&done.out, &format!("Type: World<{written}>")), "{}", done.out);

    let (scenario, mut fixed) =
        (Scenario::open("terrain", &[]).unwrap(), World::<Storage>::extended());
    scenario.build(&mut fixed).unwrap();
    assert_eq!(fixed.hash(), scenario.world().hash());
    #[cfg(target_pointer_width = "64")]
    assert!(done.out.replace(',', "").contains(&format!("({} bytes)", size_of_val(&fixed))));
}

#[test]
fn a_sweep_varies_the_map_and_the_grounds_as_single_runs_do() {
    let desk = yard().with("open.map", "*....\n.....\n.....\n");
    let vary = "--vary terrain.file=yard.map,open.map --vary grounds.ice.speed=1,3";
    let done = desk.thorp(&format!("sweep yard.toml --ticks 20 {vary}"));
    let rows = Vec::from_iter(done.out.lines().skip(1).map(|row| Vec::from_iter(row.split(','))));
    assert_eq!(rows.len(), 4, "{}", done.err);
    for row in rows {
        let sets = format!("--set terrain.file={} --set grounds.ice.speed={}", row[0], row[1]);
        assert_eq!(
            desk.json(&format!("run yard.toml --ticks 20 {sets}"))["hash"],
            row[row.len() - 1]
        );
    }
}

#[test]
fn no_output_is_written_over_the_map() {
    for line in ["run yard.toml --save yard.map", "sweep yard.toml --summary ./yard.map"] {
        let desk = yard();
        let done = desk.thorp(line);
        assert!(done.status == Some(2) && done.err.contains("both as the map"), "{}", done.err);
        assert_eq!(desk.read("yard.map"), yard().read("yard.map"));
    }
}
