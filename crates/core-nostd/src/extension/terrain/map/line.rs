//! Straight lines: whether they can be walked, and over which grounds they lead.

use super::{CHUNK_SIDE, Cells, Map, Mix};
use crate::extension::terrain::{
    Tile,
    grid::Place,
    ground::{Cost, TILE_LENGTH},
};

/// How far a line keeps from blocked tiles, in 65536ths of a tile, since a walker strays from it by
/// rounding. It never leaves the rectangle round its ends, though, so what lies outside does not count.
#[derive(Clone, Copy)]
pub(crate) struct Clearance(i32);

impl Clearance {
    /// Room for the rounding of a velocity, over many of the longest legs.
    pub(crate) const ROUTE: Self = Self(Place::TILE / 32);
    /// Room for the rounding of single moves.
    pub(crate) const LEG: Self = Self(8);
    /// What is still left of that in any tick.
    pub(crate) const UNDER_WAY: Self = Self(4);
}

/// A line with its clearance, from its end with the lower y.
struct Sweep {
    top: Place,
    bottom: Place,
    /// The change of x with y, with 32 fraction bits.
    slope: i64,
    clearance: i32,
}

impl Sweep {
    #[inline]
    fn new(from: Place, to: Place, Clearance(clearance): Clearance) -> Self {
        let (top, bottom) = if from.y <= to.y { (from, to) } else { (to, from) };
        let slope = (i64::from(bottom.x - top.x) << 32) / i64::from((bottom.y - top.y).max(1));
        Self { top, bottom, slope, clearance }
    }

    /// The first and the last column that it touches in these rows.
    #[inline(always)]
    fn columns(&self, first_row: u16, last_row: u16) -> [u16; 2] {
        let Self { top, bottom, slope, clearance } = *self;
        let x_at = |y: i32| top.x + ((slope * i64::from(y - top.y)) >> 32) as i32;
        let enters = i32::from(first_row) * Place::TILE - clearance;
        let leaves = (i32::from(last_row) + 1) * Place::TILE + clearance;
        let enters = if enters <= top.y { top.x } else { x_at(enters) };
        let leaves = if leaves >= bottom.y { bottom.x } else { x_at(leaves) };
        let ends = match top.x <= bottom.x {
            true => [(enters - clearance).max(top.x), (leaves + clearance).min(bottom.x)],
            false => [(leaves - clearance).max(bottom.x), (enters + clearance).min(top.x)],
        };
        ends.map(|x| (x >> 16) as u16)
    }
}

impl Map<'_> {
    #[inline]
    pub(crate) fn is_clear(&self, from: Place, to: Place, clearance: Clearance) -> bool {
        self.mix_along(from, to, clearance).is_some()
    }

    /// If a line is clear, the grounds of the chunks that it passes through.
    pub(crate) fn mix_along(&self, from: Place, to: Place, clearance: Clearance) -> Option<Mix> {
        let chunk = self.chunk(from.tile().chunk());
        if chunk.open == Cells::ALL && from.tile().chunk() == to.tile().chunk() {
            return Some(chunk.mix);
        }
        let sweep = Sweep::new(from, to, clearance);
        let (mut first_row, last_row, mut mix) =
            (sweep.top.tile().row, sweep.bottom.tile().row, Mix::NONE);
        while first_row <= last_row {
            let band_end = last_row.min(first_row | (CHUNK_SIDE - 1));
            let [first, last] = sweep.columns(first_row, band_end);
            let band = &self.chunks[self.index(Tile::new(0, first_row).chunk())..];
            let (mut blocked, mut wanted) = (Cells::NONE, Cells::columns_from(first));
            for chunk in &band[usize::from(first / CHUNK_SIDE)..usize::from(last / CHUNK_SIDE)] {
                (blocked, mix, wanted) =
                    (blocked | wanted & !chunk.open, mix.or(chunk.mix), Cells::ALL);
            }
            let chunk = &band[usize::from(last / CHUNK_SIDE)];
            (blocked, mix) =
                (blocked | wanted & Cells::columns_to(last) & !chunk.open, mix.or(chunk.mix));
            // Only a row that has a blocked tile in those columns needs a closer look.
            let mut rows = (blocked & Cells::rows(first_row, band_end)).rows_in_use();
            let is_row_open = |row: u32| {
                let own = first_row / CHUNK_SIDE * CHUNK_SIDE + row as u16;
                let [first, last] = sweep.columns(own, own).map(usize::from);
                let mut wanted = 0xff << (first % 8);
                for chunk in &band[first / 8..last / 8] {
                    if core::mem::replace(&mut wanted, 0xff) & !chunk.open.row(row) != 0 {
                        return false;
                    }
                }
                wanted & 0xff >> (7 - last % 8) & !band[last / 8].open.row(row) == 0
            };
            if !rows.all(is_row_open) {
                return None;
            }
            first_row = band_end + 1;
        }
        Some(mix)
    }

    /// What a line costs, if it is clear enough for a route.
    pub(crate) fn line_cost(&self, from: Place, to: Place) -> Option<Cost> {
        let mix = self.mix_along(from, to, Clearance::ROUTE)?;
        Some(cost_of(from.square_to(to).wide_root(), self.mean_weight(from, to, mix)))
    }

    /// That of the tiles along a clear line, with 16 fraction bits.
    #[inline]
    pub(crate) fn mean_weight(&self, from: Place, to: Place, mix: Mix) -> u32 {
        if mix.is_even() {
            return u32::from(mix.lightest) << 16;
        }
        let (mut sum, mut weight) = (0, 0);
        for (tile, entered) in crossings(from, to) {
            // Each weight counts up to the end, less what was counted for the one before.
            let before = core::mem::replace(&mut weight, i64::from(self.weight(tile)));
            sum += (weight - before) * (WHOLE_LINE - entered);
        }
        (sum / (WHOLE_LINE >> 16)) as u32
    }

    /// Of so many equal moves along a line, the first that ends past a change of speed.
    pub(crate) fn move_past_a_change(&self, from: Place, to: Place, moves: u16) -> Option<u16> {
        let speed = self.speed(from.tile());
        let (_, entered) = crossings(from, to).find(|&(tile, _)| self.speed(tile) != speed)?;
        Some((entered as u64 * u64::from(moves)).div_ceil(WHOLE_LINE as u64).max(1) as u16)
    }
}

/// What so many 65536ths of a tile cost, at a weight with 16 fraction bits.
pub(crate) fn cost_of(length: i64, weight: u32) -> Cost {
    ((length as u64 * u64::from(TILE_LENGTH) * u64::from(weight)) >> 32) as Cost
}

const WHOLE_LINE: i64 = 1 << 32;

/// Each tile that a line passes through, with how much of [`WHOLE_LINE`] lies before it.
#[inline]
fn crossings(from: Place, to: Place) -> impl Iterator<Item = (Tile, i64)> {
    /// The edges between tiles that are left to cross in one direction.
    struct Edges {
        left: u32,
        step: i16,
        next: i64,
        apart: i64,
    }

    let edges = |from: i32, to: i32| {
        let (length, within) = (i64::from(from.abs_diff(to).max(1)), from % Place::TILE);
        let to_first = if from < to { Place::TILE - within } else { within };
        let (left, apart) =
            ((from >> 16).abs_diff(to >> 16), i64::from(Place::TILE) * WHOLE_LINE / length);
        let next = if left > 0 { (i64::from(to_first) * apart) >> 16 } else { i64::MAX };
        Edges { left, step: if from < to { 1 } else { -1 }, next, apart }
    };
    let cross = |edges: &mut Edges, at: &mut u16| {
        (*at, edges.left) = (at.wrapping_add_signed(edges.step), edges.left.checked_sub(1)?);
        let next = if edges.left > 0 { edges.next + edges.apart } else { i64::MAX };
        Some(core::mem::replace(&mut edges.next, next))
    };
    let (mut across, mut down) = (edges(from.x, to.x), edges(from.y, to.y));
    core::iter::successors(Some((from.tile(), 0)), move |&(mut tile, _)| {
        let entered = match across.next <= down.next {
            true => cross(&mut across, &mut tile.column),
            false => cross(&mut down, &mut tile.row),
        }?;
        Some((tile, entered))
    })
}
