//! Counting and picking the open tiles of any rectangle, for placing groups.

use std::{fmt, ops::Range};

use thorp_core::{
    Num, Point,
    terrain::{Grid, GroundId, Tile},
};

use crate::map::TileMap;

const BITS: usize = u64::BITS as usize;

/// A bit for each tile, with running counts, so that a rectangle takes time for its rows only.
#[derive(Clone)]
pub(super) struct OpenTiles {
    grid: Grid,
    /// Row by row, and with one to spare at the end. Each has the number of bits set before it.
    words: Vec<(u32, u64)>,
}

impl OpenTiles {
    pub(super) fn new(grid: Grid, tiles: &TileMap, is_open: impl Fn(GroundId) -> bool) -> Self {
        let mut count = 0;
        let words = tiles.grounds().chunks(BITS).chain([&[][..]]).map(|grounds| {
            let bits = grounds.iter().rev().fold(0, |bits, &it| bits << 1 | u64::from(is_open(it)));
            count += bits.count_ones();
            (count - bits.count_ones(), bits)
        });
        Self { grid, words: words.collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.words.iter().all(|&(_, bits)| bits == 0)
    }

    pub(super) fn contains(&self, at: Point) -> bool {
        let Tile { column, row } = self.grid.tile_at(at);
        self.count(row, column..column + 1) == 1
    }

    /// The open tiles that reach into the rectangle with these corners. One that only touches its
    /// far edge does not.
    pub(super) fn within(&self, [low, high]: [Point; 2]) -> Patch<'_> {
        let before = |low: Num, high: Num| (high - Num::DELTA).max(low);
        let first = self.grid.tile_at(low);
        let last = self.grid.tile_at(Point { x: before(low.x, high.x), y: before(low.y, high.y) });
        let (columns, mut count) = (first.column..last.column + 1, 0);
        let up_to_row = (first.row..=last.row).map(|row| {
            count += self.count(row, columns.clone());
            count
        });
        Patch { open: self, corners: [low, high], first, up_to_row: up_to_row.collect(), columns }
    }

    fn count(&self, row: u16, columns: Range<u16>) -> u32 {
        let before = |column: u16| {
            let index = usize::from(row) * usize::from(self.grid.columns()) + usize::from(column);
            let (count, bits) = self.words[index / BITS];
            count + (bits & !(u64::MAX << (index % BITS))).count_ones()
        };
        before(columns.end) - before(columns.start)
    }
}

impl fmt::Debug for OpenTiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenTiles").finish_non_exhaustive()
    }
}

/// The open tiles of one rectangle.
pub(super) struct Patch<'a> {
    open: &'a OpenTiles,
    corners: [Point; 2],
    first: Tile,
    columns: Range<u16>,
    /// How many there are up to the end of each row.
    up_to_row: Vec<u32>,
}

impl Patch<'_> {
    pub(super) fn len(&self) -> u32 {
        self.up_to_row.last().copied().unwrap_or(0)
    }

    /// The corners of what the rectangle has of its open tile number `nth`, from 0.
    pub(super) fn part(&self, nth: u32) -> [Point; 2] {
        let rows_before = self.up_to_row.partition_point(|&count| count <= nth);
        let in_row = nth - rows_before.checked_sub(1).map_or(0, |row| self.up_to_row[row]);
        let row = self.first.row + rows_before as u16;
        let mut columns = self.columns.clone();
        while columns.len() > 1 {
            let middle = columns.start.midpoint(columns.end);
            if self.open.count(row, self.columns.start..middle) > in_row {
                columns.end = middle;
            } else {
                columns.start = middle;
            }
        }

        let side = u32::from(self.open.grid.tile_side());
        let edge =
            |tiles: u16| Num::whole(i16::try_from(u32::from(tiles) * side).unwrap_or(i16::MAX));
        let cut = |tile: u16, low: Num, high: Num| {
            [edge(tile).max(low), (edge(tile + 1) - Num::DELTA).min(high).max(low)]
        };
        let [low, high] = self.corners;
        let (xs, ys) = (cut(columns.start, low.x, high.x), cut(row, low.y, high.y));
        [0, 1].map(|corner| Point { x: xs[corner], y: ys[corner] })
    }
}
