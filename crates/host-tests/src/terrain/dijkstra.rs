//! Searches over every tile of a chart: the quickest ways, and the regions.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use thorp_core::{
    Point,
    terrain::{Terrain, Tile},
};

use super::{Chart, distance};

const SIDES: [[i16; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
const CORNERS: [[i16; 2]; 4] = [[1, 1], [-1, 1], [-1, -1], [1, -1]];

/// The least walking times from one place, at a speed of 1 on grass, by straight and diagonal steps
/// from centre to centre. A diagonal step needs both tiles beside it open.
#[derive(Clone, Debug)]
pub struct Times<'c> {
    chart: &'c Chart,
    of_tiles: Vec<Option<f64>>,
}

impl Times<'_> {
    /// `None` if there is no way.
    pub fn to(&self, place: Point) -> Option<f64> {
        let tile = self.chart.grid().tile_at(place);
        Some(self.of_tiles[self.chart.index(tile)]? + self.chart.time_to_centre(place))
    }
}

impl Chart {
    /// Dijkstra's search from a place on an open tile.
    pub fn times_from(&self, start: Point) -> Times<'_> {
        let (grid, mut of_tiles) = (self.grid(), vec![None; self.tiles().count()]);
        // Floats above zero are in the order of their bits.
        let entry = |time: f64, tile: Tile| Reverse((time.to_bits(), tile.column, tile.row));
        let mut open = BinaryHeap::from([entry(self.time_to_centre(start), grid.tile_at(start))]);
        while let Some(Reverse((time, column, row))) = open.pop() {
            let (time, tile) = (f64::from_bits(time), Tile::new(column, row));
            if of_tiles[self.index(tile)].is_some() {
                continue;
            }
            of_tiles[self.index(tile)] = Some(time);
            let has_room = |&[across, down]: &[i16; 2]| {
                self.open_beside(tile, [across, 0]).and(self.open_beside(tile, [0, down])).is_some()
            };
            for step in SIDES.into_iter().chain(CORNERS.into_iter().filter(has_room)) {
                let next = self.open_beside(tile, step);
                let Some(next) = next.filter(|&it| of_tiles[self.index(it)].is_none()) else {
                    continue;
                };
                let half = distance(grid.centre(tile), grid.centre(next)) / 2.0;
                open.push(entry(time + half / self.speed(tile) + half / self.speed(next), next));
            }
        }
        Times { chart: self, of_tiles }
    }

    /// Panics unless `terrain` has a region for each set of open tiles that hang together by their
    /// sides, and no other.
    #[track_caller]
    pub fn assert_regions_are(&self, terrain: Terrain<'_>) {
        let region = |tile| terrain.region(self.grid().centre(tile));
        let (mut is_seen, mut firsts) = (vec![false; self.tiles().count()], BTreeMap::new());
        for first in self.tiles() {
            assert_eq!(region(first).is_some(), self.is_open(first), "whether {first:?} is open");
            if !self.is_open(first) || is_seen[self.index(first)] {
                continue;
            }
            let other = firsts.insert(region(first), first);
            assert_eq!(other, None, "it is cut off from {first:?}, and in the same region");
            let mut flood = vec![first];
            while let Some(tile) = flood.pop() {
                if !std::mem::replace(&mut is_seen[self.index(tile)], true) {
                    assert!(region(tile) == region(first), "a way joins {tile:?} and {first:?}");
                    flood.extend(SIDES.iter().filter_map(|&side| self.open_beside(tile, side)));
                }
            }
        }
    }

    fn time_to_centre(&self, at: Point) -> f64 {
        let tile = self.grid().tile_at(at);
        distance(at, self.grid().centre(tile)) / self.speed(tile)
    }

    fn open_beside(&self, tile: Tile, [across, down]: [i16; 2]) -> Option<Tile> {
        let column = tile.column.checked_add_signed(across)?;
        let row = tile.row.checked_add_signed(down)?;
        let is_on_map = column < self.grid().columns() && row < self.grid().rows();
        Some(Tile::new(column, row)).filter(|&next| is_on_map && self.is_open(next))
    }
}
