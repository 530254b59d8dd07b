//! A uniform grid over nodes, which never move.

use bevy_ecs::prelude::*;

use super::numbers::Place;

/// Cells are 32 wide, which at the crowd's density is about one node in each.
const CELL_BITS: u32 = 21;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) at: Place,
    /// Ties go by it.
    pub(super) id: u32,
    pub(super) node: Entity,
}

/// The entries of all cells, row by row, in one array.
pub(super) struct Grid {
    columns: usize,
    rows: usize,
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

fn cell(side: i64) -> usize {
    (side.max(0) >> CELL_BITS) as usize
}

impl Grid {
    pub(super) fn new(size: Place, mut entries: Vec<Entry>) -> Self {
        let (columns, rows) = (cell(size.x.into()) + 1, cell(size.y.into()) + 1);
        let index = |entry: &Entry| cell(entry.at.y.into()) * columns + cell(entry.at.x.into());
        entries.sort_by_key(index);
        let start = |at| entries.partition_point(|entry| index(entry) < at) as u32;
        Self { columns, rows, starts: (0..=columns * rows).map(start).collect(), entries }
    }

    /// The nearest node within `reach` that `is_open` accepts. It looks in a circle as wide as a
    /// cell, and then in ever wider ones.
    pub(super) fn nearest(
        &self,
        from: Place,
        reach: u32,
        is_open: impl Fn(&Entry) -> bool,
    ) -> Option<&Entry> {
        let mut radius = reach.min(1 << CELL_BITS);
        loop {
            let span = |middle: i32, cells: usize| {
                let (middle, radius) = (i64::from(middle), i64::from(radius));
                cell(middle - radius)..cells.min(cell(middle + radius) + 1)
            };
            let columns = span(from.x, self.columns);
            let (mut best, mut rank) = (None, (u64::from(radius).pow(2), u32::MAX));
            for row in span(from.y, self.rows) {
                let start = |column| self.starts[row * self.columns + column] as usize;
                for entry in &self.entries[start(columns.start)..start(columns.end)] {
                    let own = (from.square_to(entry.at), entry.id);
                    if own < rank && is_open(entry) {
                        (best, rank) = (Some(entry), own);
                    }
                }
            }
            if best.is_some() || radius == reach {
                return best;
            }
            radius = reach.min(radius.saturating_mul(2));
        }
    }
}
