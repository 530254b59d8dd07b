//! The same trips by two other crates. What they set up beforehand is not counted.

use std::hint::black_box;

use grid_pathfinding::PathingGrid;
use grid_util::{grid::ValueGrid, point::Point};
use pathfinding::prelude::astar;
use thorp_core::terrain::Tile;

use super::{
    dijkstra::{STEP, diagonal},
    land::{Land, Trip},
};
use crate::callgrind::counted_work;

/// For a land with no ground that is quicker than grass.
pub(super) fn a_star(land: &Land, trips: &[Trip]) {
    counted_work(&mut || {
        for &Trip { from, to } in trips {
            let octile = |tile: &Tile| {
                let (across, down) = (tile.column.abs_diff(to.column), tile.row.abs_diff(to.row));
                u32::from(across.abs_diff(down)) * STEP
                    + u32::from(across.min(down)) * diagonal(STEP)
            };
            black_box(
                astar(&from, |&tile| land.steps_from(tile), octile, |&tile| tile == to).unwrap(),
            );
        }
    });
}

/// It only gives the turning points, which is its quickest form.
pub(super) fn jump_point_search(land: &Land, trips: &[Trip]) {
    let mut grid = PathingGrid::new(land.columns.into(), land.rows.into(), true);
    for (column, row) in
        (0..land.rows).flat_map(|row| (0..land.columns).map(move |column| (column, row)))
    {
        grid.set(column.into(), row.into(), !land.is_open(Tile::new(column, row)));
    }
    grid.initialize();
    grid.generate_components();
    let point = |tile: Tile| Point::new(tile.column.into(), tile.row.into());
    counted_work(&mut || {
        for trip in trips {
            black_box(
                grid.get_waypoints_single_goal(point(trip.from), point(trip.to), false).unwrap(),
            );
        }
    });
}
