//! How near to the best the routes are, and the sites that are chosen.

use thorp_core::{Command, Kind, KindKey, Value};

use super::{
    land::{self, CUTTER, Land, TIME, WALKER, WOOD, centre, give},
    made,
    maps::Map,
};
use crate::table::{self, Target};

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(super) fn length_rows(map: &Map) {
    let mut world = map.land.world(&[]);
    let lengths = Vec::from_iter(
        map.some_trips(usize::MAX)
            .map(|(trip, least)| [land::walk(&mut world, trip).length, least]),
    );
    let ratios = Vec::from_iter(lengths.iter().map(|[walked, least]| walked / least));
    let from = format!("the mean of {} trips", table::grouped(ratios.len() as u32));
    table::judged(
        "… length, against the least from tile to tile",
        mean(&ratios),
        "x",
        Target::AtMost(0.98),
        &from,
    );
    let worst = lengths.iter().map(|[walked, least]| (walked - 1.0) / least).fold(0.0, f64::max);
    table::judged("… at worst, less a tile", worst, "x", Target::AtMost(1.1), "");
}

pub(super) fn rows_with_roads(map: &Map) {
    let land = made::with_roads_and_mud(&map.land);
    let Value::Rate(speed) = Kind::new(TIME).get(KindKey::Walk) else {
        panic!("a speed is a rate")
    };
    let mut world = land.world(&[]);
    let ratios = Vec::from_iter(map.some_trips(300).map(|(trip, _)| {
        f64::from(land::walk(&mut world, trip).ticks) * speed.to_f64()
            / land.times_from(trip.from)(trip.to).unwrap()
    }));
    let from = format!("the mean of {} trips", ratios.len());
    table::judged(
        "… time with roads and mud, against Dijkstra's",
        mean(&ratios),
        "x",
        Target::AtMost(1.03),
        &from,
    );

    for (land, name) in [
        (&map.land, "… time to the site chosen, against the best"),
        (&land, "… the same with roads and mud"),
    ] {
        let ratios = choices(land);
        table::judged(
            name,
            mean(&ratios),
            "x",
            Target::AtMost(1.01),
            &format!("the mean of {} choices", ratios.len()),
        );
    }
}

/// For workers at many places, the time to the tree that each takes over that to the nearest, both by
/// Dijkstra's search.
fn choices(land: &Land) -> Vec<f64> {
    let trees = Vec::from_iter((0..60).map(|nth| land.open_tile(1_000 + nth)));
    let world = land.world(&trees);
    let choose = |nth| {
        let from = land.open_tile(nth);
        let mut world = world.clone();
        give(&mut world, Command::Place { agent: WALKER, at: centre(from) });
        give(&mut world, Command::SpawnStore { at: centre(from), faction: None });
        let store = world.view().stores().next().unwrap().id();
        give(&mut world, Command::SetCapacity { store, item: WOOD, amount: 9 });
        give(&mut world, Command::SetJob { agent: WALKER, job: Some(CUTTER) });
        world.step(&mut ());
        let (time_to, chosen) = (land.times_from(from), world.agent(WALKER).unwrap().node());
        let least = trees
            .iter()
            .filter_map(|&tree| time_to(tree))
            .reduce(f64::min)
            .filter(|&least| least > 0.0)?;
        Some(time_to(trees[chosen.unwrap().slot() as usize]).unwrap() / least)
    };
    (0..300).filter_map(choose).collect()
}
