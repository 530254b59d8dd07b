//! The tiles that a straight line touches, exactly and in whole numbers.

use std::cmp::Ordering;

use thorp_core::{
    Num, Point,
    terrain::{Grid, Tile},
};

/// Whether the line touches only open tiles, and passes between no two blocked ones at a corner.
pub(super) fn is_clear(grid: Grid, is_open: impl Fn(Tile) -> bool, from: Point, to: Point) -> bool {
    let (mut tile, last) = (grid.tile_at(from), grid.tile_at(to));
    while is_open(tile) && tile != last {
        let across = Edge::next(grid, [from.x, to.x], [tile.column, last.column]);
        let down = Edge::next(grid, [from.y, to.y], [tile.row, last.row]);
        let beside = Tile::new(across.map_or(tile.column, |edge| edge.beyond), tile.row);
        let below = Tile::new(tile.column, down.map_or(tile.row, |edge| edge.beyond));
        let order = match (across, down) {
            (Some(across), Some(down)) => across.order(down),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        tile = match order {
            Ordering::Less => beside,
            Ordering::Greater => below,
            Ordering::Equal if !is_open(beside) && !is_open(below) => return false,
            Ordering::Equal => Tile::new(beside.column, below.row),
        };
    }
    is_open(tile)
}

/// The next edge between tiles that a line crosses along one axis, after `before / whole` of its length.
#[derive(Clone, Copy)]
struct Edge {
    before: i128,
    whole: i128,
    is_backwards: bool,
    /// The column or row on its other side.
    beyond: u16,
}

impl Edge {
    fn next(grid: Grid, ends: [Num; 2], [own, last]: [u16; 2]) -> Option<Self> {
        let [from, to] = ends.map(|end| i128::from(end.to_bits()));
        let is_backwards = last < own;
        let beyond = (own != last).then(|| if is_backwards { own - 1 } else { own + 1 })?;
        let edge = (i128::from(own.max(beyond)) * i128::from(grid.tile_side())) << 16;
        Some(Self { before: (edge - from).abs(), whole: (to - from).abs(), is_backwards, beyond })
    }

    /// An edge belongs to the later tile, so a line that goes backwards crosses it a moment later.
    fn order(self, other: Self) -> Ordering {
        let along = (self.before * other.whole).cmp(&(other.before * self.whole));
        along.then(self.is_backwards.cmp(&other.is_backwards))
    }
}
