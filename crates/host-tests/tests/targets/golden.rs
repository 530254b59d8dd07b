//! The worlds of the matrix go as they always have, on whatever system runs this.

use std::{collections::HashSet, fs, path::Path};

use thorp_core::{EventKind, economy, schema::Verb, terrain};
use thorp_tools::Scenario;
use twox_hash::XxHash32;

use crate::{
    course::Course,
    table::{lay_out, row},
    target::TARGETS,
    worlds::{self, SMALL_FUZZ_RUNS, TERRAIN_FUZZ_RUNS},
};

const GOLDEN: &str = include_str!("golden.txt");

fn row_of(course: &Course) -> Vec<String> {
    let Course { world, life, marks, .. } = course;
    let hashes: Vec<u8> = marks.iter().flat_map(|mark| mark.state.0.to_le_bytes()).collect();
    let all = format!("{:08x}", XxHash32::oneshot(0, &hashes));
    let mut row = row![world.name, world.ticks, marks[0].state, course.last_hash(), all];
    row.extend(row![life.accepted, life.refused, life.events]);
    row.extend(row![life.meals, life.delivered, life.alive]);
    row
}

/// A hash changes only with a commit that says which rule, scenario or generator changed.
#[test]
fn each_world_has_its_golden_hashes_beside_its_meals_and_deliveries() {
    let heads = "world ticks first last all accepted refused events meals delivered alive";
    let mut rows = vec![heads.split(' ').map(str::to_owned).collect()];
    rows.extend(worlds::standard().iter().map(row_of));
    let table = lay_out(&rows, 1);

    // By lines, since a checkout may have changed their endings.
    if table.lines().ne(GOLDEN.lines()) {
        let only_in = |sign: char, text: &str, other: &str| -> String {
            let lone = text.lines().filter(|&line| other.lines().all(|own| own != line));
            lone.map(|line| format!("{sign} {line}\n")).collect()
        };
        let (lost, new) = (only_in('-', GOLDEN, &table), only_in('+', &table, GOLDEN));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("golden.txt");
        fs::write(&path, &table).expect("a target folder that can be written");
        panic!(
            "\n  {}\n{lost}{new}If this change is meant, copy {} over tests/targets/golden.txt.",
            table.lines().next().unwrap_or_default(),
            path.display(),
        );
    }
}

#[test]
fn a_scenario_with_windows_line_endings_starts_the_same() {
    for name in Scenario::built_in_names() {
        let lines: Vec<_> = Scenario::built_in_text(name).unwrap().lines().collect();
        let [unix, windows] = ["\n", "\r\n"]
            .map(|ending| Scenario::parse(name, &lines.join(ending)).unwrap().start());
        assert_eq!(unix.world().hash(), windows.world().hash(), "{name}");
        assert!(unix.has_same_commands_to_come(&windows), "{name}");
    }
}

#[test]
fn the_fuzz_runs_that_every_target_plays_have_every_sort_of_command_and_event() {
    let fuzz_runs: Vec<_> = worlds::standard()
        .iter()
        .filter(|course| course.world.name.contains("fuzz"))
        .filter(|course| TARGETS.iter().all(|target| target.has_ram_for(&course.world)))
        .map(|course| &course.life)
        .collect();
    assert!(fuzz_runs.len() >= SMALL_FUZZ_RUNS + TERRAIN_FUZZ_RUNS / 2, "{}", fuzz_runs.len());
    let commands: HashSet<_> = fuzz_runs.iter().flat_map(|life| &life.sorts_accepted).collect();
    let events: HashSet<_> = fuzz_runs.iter().flat_map(|life| &life.sorts_of_event).collect();
    let sorts_of_event =
        EventKind::NAMES.len() + terrain::Event::NAMES.len() + economy::Event::NAMES.len();
    assert_eq!((commands.len(), events.len()), (Verb::all().count(), sorts_of_event));
}
