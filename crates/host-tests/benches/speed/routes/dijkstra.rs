//! The quickest ways from tile to tile, by a plain search that shares nothing with the core.

use std::{cmp::Reverse, collections::BinaryHeap};

use thorp_core::terrain::{GroundId, Tile};

use super::land::Land;

/// What a straight step on grass costs.
pub(super) const STEP: u32 = 6_000;

impl Land {
    /// Half a straight step's cost.
    pub(super) fn half_step(&self, tile: Tile) -> u32 {
        match self.ground(tile) {
            GroundId::ROAD => STEP / 3,
            GroundId::MUD => STEP,
            _ => STEP / 2,
        }
    }

    /// A diagonal step needs both tiles beside it to be open.
    pub(super) fn steps_from(&self, tile: Tile) -> impl Iterator<Item = (Tile, u32)> {
        const DIRECTIONS: [[i16; 2]; 8] =
            [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
        DIRECTIONS.into_iter().filter_map(move |[across, down]| {
            let next = Tile::new(
                tile.column.wrapping_add_signed(across),
                tile.row.wrapping_add_signed(down),
            );
            let straight =
                self.is_open(next).then(|| self.half_step(tile) + self.half_step(next))?;
            if across == 0 || down == 0 {
                return Some((next, straight));
            }
            (self.is_open(Tile::new(next.column, tile.row))
                && self.is_open(Tile::new(tile.column, next.row)))
            .then(|| (next, diagonal(straight)))
        })
    }

    /// The time to each tile, in steps on grass.
    pub(super) fn times_from(&self, from: Tile) -> impl Fn(Tile) -> Option<f64> {
        let mut costs = vec![u32::MAX; usize::from(self.columns) * usize::from(self.rows)];
        let mut open = BinaryHeap::from([Reverse((0, from.column, from.row))]);
        while let Some(Reverse((cost, column, row))) = open.pop() {
            let tile = Tile::new(column, row);
            let known = &mut costs[self.index(tile).unwrap()];
            if *known == u32::MAX {
                *known = cost;
                let onward = self
                    .steps_from(tile)
                    .filter(|&(next, _)| costs[self.index(next).unwrap()] == u32::MAX);
                open.extend(
                    onward.map(|(next, step)| Reverse((cost + step, next.column, next.row))),
                );
            }
        }
        move |to| {
            Some(costs[self.index(to)?])
                .filter(|&cost| cost < u32::MAX)
                .map(|cost| f64::from(cost) / f64::from(STEP))
        }
    }
}

pub(super) fn diagonal(straight: u32) -> u32 {
    straight * 8119 / 5741
}
