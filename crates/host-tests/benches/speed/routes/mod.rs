//! Routes: what they take to find, how good they are, and what it takes to change the map.

mod dijkstra;
mod land;
mod made;
mod maps;
#[cfg(feature = "baseline")]
mod others;
mod quality;
mod tasks;

use std::path::Path;

pub(crate) use tasks::run_counted;
use thorp_core::Capacity;

use self::{maps::Map, tasks::Task};
use crate::table::{self, Target};

pub(crate) const PART: &str = "routes";

/// How many of a map's trips are counted under callgrind, and how many paintings.
const COUNTED: usize = 50;

/// On the maps in `folder`, or else on its own.
pub(crate) fn rows(folder: Option<&Path>) {
    for map in folder.map_or_else(maps::made, maps::read_folder) {
        trip_rows(&map);
        quality::length_rows(&map);
        if map.is_town {
            quality::rows_with_roads(&map);
            edit_rows(&map);
        }
    }
    size_rows();
    memory_rows();
}

fn trip_rows(map: &Map) {
    let world = map.land.world_with(&Vec::from_iter(map.some_trips(COUNTED).map(|(trip, _)| trip)));
    let Some((walking, standing)) = Task::Walk.count(&world).zip(Task::Stand.count(&world)) else {
        return table::noted(
            &format!("A trip on {}", map.name),
            "unknown",
            "valgrind is not installed",
        );
    };
    let own = walking - standing;
    table::noted(&format!("A trip on {}", map.name), &table::grouped(own as u32), "instructions");
    #[cfg(feature = "baseline")]
    for (task, name, in_town) in [(Task::AStar, "A*", 30.0), (Task::JumpPoints, "JPS", 8.0)] {
        let (other, least) = (task.count(&world).unwrap(), if map.is_town { in_town } else { 1.0 });
        let from = format!("{} instructions", table::grouped(other as u32));
        table::judged(
            &format!("… against {name}"),
            other / own,
            "x",
            Target::AtLeast(least),
            &from,
        );
    }
}

fn edit_rows(map: &Map) {
    let with_roads = made::with_roads_and_mud(&map.land);
    for (land, task, measure, most) in [
        (&map.land, Task::Paint, "… instructions to paint a tile", 30_000.0),
        (&with_roads, Task::Paint, "… to paint one among roads and mud", 30_000.0),
        (&map.land, Task::Reach, "… to say whether there is a way", 700.0),
    ] {
        if let Some(count) = task.count(&land.world_with(&land.any_trips(COUNTED))) {
            table::judged(measure, count, "", Target::AtMost(most), "the mean");
        }
    }
}

/// What must not grow with the map.
const SAME_AT_ANY_SIZE: [(Task, &str); 3] = [
    (Task::Paint, "Painting"),
    (Task::Reach, "Reachability"),
    (Task::Roll, "A step, a copy and a hash"),
];
const MOST_GROWTH: f64 = 1.1;

/// Each on the town, and at the same places with 63 more towns beside it. `None` without valgrind.
fn growths() -> impl Iterator<Item = Option<(&'static str, f64)>> {
    let town = made::town();
    let trips = town.any_trips(COUNTED);
    let worlds = [town.world_with(&trips), town.repeated(8).world_with(&trips)];
    SAME_AT_ANY_SIZE
        .into_iter()
        .map(move |(task, name)| Some((name, task.count(&worlds[1])? / task.count(&worlds[0])?)))
}

fn size_rows() {
    for (name, growth) in growths().flatten() {
        let measure = format!("{name}, on 64 times the tiles");
        table::judged(&measure, growth, "x", Target::AtMost(MOST_GROWTH), "instructions");
    }
}

/// Fails if something grows with the map that should not.
pub(crate) fn guard() {
    for (name, growth) in growths().map(|growth| growth.expect("valgrind is not installed")) {
        println!("{name}: {growth:.2} times the instructions on 64 times the tiles");
        assert!(growth <= MOST_GROWTH);
    }
}

fn memory_rows() {
    let bytes = |agents, side| {
        let plain = Capacity::new().with(thorp_core::Table::Agents, agents);
        (plain.with_terrain(side, side).bytes() - plain.bytes()) as f64
    };
    let fixed = format!(
        "1,024 tiles a side, with the {} bytes that any map takes",
        table::grouped(bytes(0, 0) as u32)
    );
    table::judged(
        "Memory for each tile",
        bytes(0, 1024) / 1024.0 / 1024.0,
        " bytes",
        Target::AtMost(5.0),
        &fixed,
    );
    let each = (bytes(10_000, 0) - bytes(0, 0)) / 10_000.0;
    table::judged("… and for each agent's route", each, " bytes", Target::AtMost(40.0), "");
}
