//! A grid over the world that says which zone touches each cell, so that most walks need no search.
//! A chip has no flash for it.

use core::ops::Range;

use crate::{
    Num, Point, Zone,
    profile::IS_WIDE,
    state::{Access, Sim, State},
    wire::{Blank, blank},
};

const CELLS_FOR_A_ZONE: usize = 16;

/// With more zones than this to a cell on average, there is no grid.
const MOST_OVERLAP: usize = 4;

/// A walk over more cells than this is left to the tree.
const MOST_CELLS_TO_READ: usize = 12;

/// The slot of the one zone that may touch a cell, plus 1. It is 0 for none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell(u16);

blank!(Cell = Cell(0));

impl Cell {
    const SEVERAL: Self = Self(u16::MAX);
}

/// The cells that each zone brings to the grid.
pub(crate) type Cells = [Cell; CELLS_FOR_A_ZONE];

/// Zones count as so much wider, since over a long leg a rounded velocity strays from its line.
const MARGIN: Num = Num::from_bits(1 << 12);

/// How places map to cells. With no columns there is no grid.
#[derive(Clone, Copy)]
pub(crate) struct ZoneGrid {
    columns: u32,
    /// Along each axis: the cells for each 65536th, times 2^40.
    scales: [u32; 2],
}

impl ZoneGrid {
    pub(crate) const NONE: Self = Self { columns: 0, scales: [0; 2] };

    /// With about so many `cells` and no more, which are about square.
    fn new(size: Point, cells: usize) -> Self {
        // In whole units, so that no cell is smaller than one.
        let [width, height] = [size.x, size.y].map(|side| (side.to_bits() as u32 >> 16) + 1);
        let area = (width * height).div_ceil(cells as u32);
        let side = area.isqrt() + 1;
        let columns = (width / side).clamp(1, cells as u32);
        let rows = (height / side).clamp(1, cells as u32 / columns);
        let scale = |count: u32, length: u32| ((count << 17) / length) << 7;
        Self { columns, scales: [scale(columns, width), scale(rows, height)] }
    }

    /// The columns and the rows of a rectangle inside the world, from its lowest and highest corner.
    #[inline(always)]
    fn cells_between(&self, [low, high]: [Point; 2]) -> [Range<usize>; 2] {
        let cell =
            |at: Num, scale: u32| ((at.to_bits() as u32 as u64 * u64::from(scale)) >> 40) as usize;
        let [x, y] = self.scales;
        [cell(low.x, x)..cell(high.x, x) + 1, cell(low.y, y)..cell(high.y, y) + 1]
    }

    fn cells_of(&self, zone: &Zone, size: Point) -> [Range<usize>; 2] {
        let half = Point { x: zone.radius + MARGIN, y: zone.radius + MARGIN };
        self.cells_between([zone.at - half, zone.at + half].map(|corner| corner.clamped_to(size)))
    }
}

impl<A: Access> State<A> {
    /// Shows `visit` each zone that may touch the straight walk between two places, perhaps several times,
    /// for as long as it says to go on. Says whether it has shown them all; if not, the trees can.
    #[inline(always)]
    pub(crate) fn each_zone_near(
        &self,
        [from, to]: [Point; 2],
        mut visit: impl FnMut(&Zone) -> bool,
    ) -> bool {
        let grid = &self.derived.zone_grid;
        if !IS_WIDE || !self.has_index() || grid.columns == 0 {
            return false;
        }
        let low = Point { x: from.x.min(to.x), y: from.y.min(to.y) };
        let high = Point { x: from.x.max(to.x), y: from.y.max(to.y) };
        let [columns, rows] = grid.cells_between([low, high]);
        if (columns.end - columns.start) * (rows.end - rows.start) > MOST_CELLS_TO_READ {
            return false;
        }
        let (cells, mut last) = (self.zone_cells.as_flattened(), Cell::BLANK);
        for row in rows {
            for column in columns.clone() {
                let cell =
                    cells.get(row * grid.columns as usize + column).map_or(Cell::SEVERAL, |it| *it);
                if cell == Cell::BLANK || cell == last {
                    continue;
                }
                let Some(zone) =
                    self.zones.get(usize::from(cell.0) - 1).filter(|_| cell != Cell::SEVERAL)
                else {
                    return false;
                };
                let nearest = Point {
                    x: zone.at.x.max(low.x).min(high.x),
                    y: zone.at.y.max(low.y).min(high.y),
                };
                if nearest.is_within(zone.radius + MARGIN, zone.at) && !visit(zone) {
                    return false;
                }
                last = cell;
            }
        }
        true
    }
}

impl Sim<'_> {
    pub(super) fn build_zone_grid(&mut self) {
        let cells = self.zone_cells.as_flattened_mut();
        self.derived.zone_grid = ZoneGrid::NONE;
        if !IS_WIDE || cells.is_empty() {
            return;
        }
        let grid = ZoneGrid::new(self.header.size, cells.len());
        let areas = self.zones.iter().map(|zone| grid.cells_of(zone, self.header.size));
        let mut counts = areas.clone().map(|[columns, rows]| columns.len() * rows.len());
        if counts.try_fold(MOST_OVERLAP * cells.len(), usize::checked_sub).is_none() {
            return;
        }
        cells.fill(Cell::BLANK);
        for (slot, [columns, rows]) in areas.enumerate() {
            let own = (slot + 1).try_into().map_or(Cell::SEVERAL, Cell);
            for row in rows {
                for cell in &mut cells[row * grid.columns as usize..][columns.clone()] {
                    *cell = if *cell == Cell::BLANK { own } else { Cell::SEVERAL };
                }
            }
        }
        self.derived.zone_grid = grid;
    }
}
