//! The maps to measure on, with their trips.

use std::{fs, path::Path};

use thorp_core::terrain::Tile;
use thorp_tools::Scenario;

use super::{
    land::{Land, Trip},
    made,
};

/// For a map that comes with none.
const MADE_TRIPS: usize = 200;

pub(super) struct Map {
    pub(super) name: String,
    /// It has the higher targets, and the measures that are taken on one map only.
    pub(super) is_town: bool,
    pub(super) land: Land,
    /// From the shortest to the longest, each with its least length from tile to tile.
    trips: Vec<(Trip, f64)>,
}

impl Map {
    fn with_made_trips(name: &str, is_town: bool, land: Land) -> Self {
        let with_length = |trip: Trip| Some((trip, land.times_from(trip.from)(trip.to)?));
        let mut trips =
            Vec::from_iter(land.any_trips(MADE_TRIPS).into_iter().filter_map(with_length));
        trips.sort_by(|one, other| one.1.total_cmp(&other.1));
        Self { name: name.into(), is_town, land, trips }
    }

    /// At most so many, evenly spread over all lengths.
    pub(super) fn some_trips(&self, count: usize) -> impl Iterator<Item = (Trip, f64)> {
        let trips = Vec::from_iter(self.trips.iter().copied().filter(|&(_, length)| length > 0.0));
        let count = count.min(trips.len());
        (0..count).map(move |nth| trips[(2 * nth + 1) * trips.len() / (2 * count)])
    }
}

pub(super) fn made() -> Vec<Map> {
    vec![
        Map::with_made_trips("a town", true, made::town()),
        Map::with_made_trips("scattered walls", false, made::scattered()),
        Map::with_made_trips("a wide maze", false, made::maze()),
    ]
}

/// Each Moving AI `.map`, with the trips of its `.map.scen` if it has one.
pub(super) fn read_folder(folder: &Path) -> Vec<Map> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut names = Vec::from_iter(
        entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned()),
    );
    names.sort();
    let read = |name: &str| {
        let text = format!("terrain.file = {}", serde_json::json!(format!("{name}.map")));
        let scenario = Scenario::parse(&folder.join("routes.toml").to_string_lossy(), &text);
        let land = Land::of(
            scenario.unwrap_or_else(|error| panic!("{error}")).world().view().terrain().unwrap(),
        );
        let (label, is_town) = (format!("`{name}`"), name.starts_with("Berlin"));
        match fs::read_to_string(folder.join(format!("{name}.map.scen"))) {
            Ok(text) => Map {
                name: label,
                is_town,
                land,
                trips: text.lines().filter_map(trip_of).collect(),
            },
            Err(_) => Map::with_made_trips(&label, is_town, land),
        }
    };
    let maps = Vec::from_iter(names.iter().filter_map(|name| name.strip_suffix(".map")).map(read));
    assert!(!maps.is_empty(), "{} has no `.map` file", folder.display());
    maps
}

/// A line ends with the start, the goal and the length.
fn trip_of(line: &str) -> Option<(Trip, f64)> {
    let [.., from_x, from_y, to_x, to_y, length] = Vec::from_iter(line.split_whitespace())[..]
    else {
        return None;
    };
    let tile = |x: &str, y: &str| Tile::new(x.parse().unwrap(), y.parse().unwrap());
    Some((Trip { from: tile(from_x, from_y), to: tile(to_x, to_y) }, length.parse().unwrap()))
}
