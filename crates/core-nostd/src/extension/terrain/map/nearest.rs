//! The nearest open tile: the entrance of a site, or where an agent is put that a painting buries.

use super::{CHUNK_SIDE, Cell, ChunkAt, Map};
use crate::{
    Point,
    extension::terrain::{
        Tile,
        grid::{Place, Rectangle},
    },
    number::Square,
};

/// How far the entrance of a site on a blocked tile may be from it.
pub(crate) const ENTRANCE_TILES: u16 = 8;

/// The nearest so far, and of those the first by row and column.
struct Nearest {
    square: Square,
    tile: Option<Tile>,
}

impl Map<'_> {
    #[inline]
    pub(crate) fn entrance(&self, site: Point) -> Option<Point> {
        let most = Square::of_sides(u32::from(ENTRANCE_TILES) << 16, 0);
        if self.is_open_at(site) { Some(site) } else { self.nearest_open(site, most) }
    }

    /// The nearest centre of an open tile, if it is no further than `most`, in tiles.
    pub(crate) fn nearest_open(&self, at: Point, most: Square) -> Option<Point> {
        let (from, all) = (self.grid().place(at), self.all_chunks());
        let (centre, mut nearest) = (from.tile().chunk(), Nearest { square: most, tile: None });
        for radius in 0..=centre.steps_to(all.first).max(centre.steps_to(all.last)) {
            let gap = u32::from(radius.saturating_sub(1) * CHUNK_SIDE) << 16;
            if Square::of_sides(gap, 0) >= nearest.square && radius > 0 {
                break;
            }
            let Rectangle { first, last } = Rectangle::around(centre, centre).grown(radius, all);
            for row in first.row..=last.row {
                let is_edge = row.abs_diff(centre.row) == radius;
                let stride = if is_edge { 1 } else { (last.column - first.column).max(1) };
                let ring = (first.column..=last.column)
                    .step_by(stride.into())
                    .map(|it| Tile::new(it, row));
                for chunk in ring.filter(|chunk| chunk.steps_to(centre) == radius) {
                    self.look_in(chunk, from, &mut nearest);
                }
            }
        }
        nearest.tile.map(|tile| self.grid().centre(tile))
    }

    /// The nearest centre of a tile that shares an edge with `tiles`, and to which there is a way.
    pub(crate) fn nearest_beside(&self, tiles: Rectangle, from: Point) -> Option<Point> {
        let (grid, Rectangle { first, last }) = (self.grid(), tiles);
        let above_and_below = (first.column..=last.column).flat_map(|column| {
            [first.row.wrapping_sub(1), last.row + 1].map(|row| Tile::new(column, row))
        });
        let left_and_right = (first.row..=last.row).flat_map(|row| {
            [first.column.wrapping_sub(1), last.column + 1].map(|column| Tile::new(column, row))
        });
        let region = Some(self.region(grid.tile_at(from))?);
        above_and_below
            .chain(left_and_right)
            .filter(|&tile| grid.whole().contains(tile) && self.region(tile) == region)
            .map(|tile| grid.centre(tile))
            .min_by_key(|&centre| from.square_to(centre))
    }

    fn look_in(&self, chunk: ChunkAt, from: Place, nearest: &mut Nearest) {
        let (open, tiles) = (self.chunk(chunk).open, Rectangle::of_chunk(chunk));
        if open.is_empty() || from.square_to_any(tiles) > nearest.square {
            return;
        }
        // In a row only the last centre before `from` and the first after it can be the nearest. The
        // centre of its own column may be either.
        let own =
            u32::from(from.tile().column.clamp(tiles.first.column, tiles.last.column) % CHUNK_SIDE);
        for row in open.rows_in_use() {
            let columns = u32::from(open.row(row));
            let before = (columns & ((1 << own) - 1)).checked_ilog2();
            let after = Some((columns >> own >> 1).trailing_zeros() + own + 1).filter(|&it| it < 8);
            for column in [before, Some(own).filter(|own| columns >> own & 1 == 1), after]
                .into_iter()
                .flatten()
            {
                let tile = Tile::in_chunk(chunk, Cell::new(column, row));
                let square = from.square_to(self.grid().place_of(tile));
                let is_first =
                    || nearest.tile.is_none_or(|it| (tile.row, tile.column) < (it.row, it.column));
                if square < nearest.square || (square == nearest.square && is_first()) {
                    *nearest = Nearest { square, tile: Some(tile) };
                }
            }
        }
    }
}
