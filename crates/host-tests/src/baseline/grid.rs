//! A uniform grid over the nodes, which never move.

use bevy_ecs::prelude::*;

use super::{
    needs::Need,
    numbers::{Place, square},
};

/// Cells are 32 wide, which at the crowd's density is about one node in each.
const CELL_BITS: u32 = 21;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) at: Place,
    pub(super) id: u32,
    pub(super) node: Entity,
    /// The [`Need::bit`]s of its food.
    pub(super) meets: u8,
}

/// The entries of all cells, row by row, in one array.
#[derive(Resource)]
pub(super) struct Grid {
    columns: i32,
    rows: i32,
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Grid {
    pub(super) fn new(size: Place, mut entries: Vec<Entry>) -> Self {
        let (columns, rows) = ((size.x >> CELL_BITS) + 1, (size.y >> CELL_BITS) + 1);
        let cell = |entry: &Entry| (entry.at.y >> CELL_BITS) * columns + (entry.at.x >> CELL_BITS);
        entries.sort_by_key(cell);
        let start = |at| entries.partition_point(|entry| cell(entry) < at) as u32;
        Self { columns, rows, starts: (0..=columns * rows).map(start).collect(), entries }
    }

    /// The entries of the cells from `left` to `right` in a row.
    fn run(&self, row: i32, left: i32, right: i32) -> &[Entry] {
        let (left, right) = (left.max(0), right.min(self.columns - 1));
        if !(0..self.rows).contains(&row) || left > right {
            return &[];
        }
        let start = |column| self.starts[(row * self.columns + column) as usize] as usize;
        &self.entries[start(left)..start(right + 1)]
    }

    /// The nearest node for `need` that `is_open` accepts, up to the squared distance `reach`. It
    /// looks in ever wider rings of cells, until the next can hold nothing nearer.
    pub(super) fn nearest(
        &self,
        from: Place,
        reach: u64,
        need: Need,
        mut is_open: impl FnMut(&Entry) -> bool,
    ) -> Option<Entry> {
        let (column, row) = (from.x >> CELL_BITS, from.y >> CELL_BITS);
        let to_edge =
            |side: i32| (side & ((1 << CELL_BITS) - 1)).min(!side & ((1 << CELL_BITS) - 1));
        let margin = to_edge(from.x).min(to_edge(from.y));
        let (mut best, mut rank) = (None, (reach, u32::MAX));
        for ring in 0..self.columns.max(self.rows) {
            let mut look = |entries: &[Entry]| {
                for entry in entries.iter().filter(|entry| entry.meets & need.bit() != 0) {
                    let own = (from.square_to(entry.at), entry.id);
                    if own < rank && is_open(entry) {
                        (best, rank) = (Some(*entry), own);
                    }
                }
            };
            let (left, right) = (column - ring, column + ring);
            for at in row - ring..=row + ring {
                if at.abs_diff(row) == ring as u32 {
                    look(self.run(at, left, right));
                } else {
                    look(self.run(at, left, left));
                    look(self.run(at, right, right));
                }
            }
            if square(margin + (ring << CELL_BITS)) > rank.0 {
                break;
            }
        }
        best
    }
}
