//! The maps that the benchmark makes itself, after the three sorts of real ones that it is judged on.

use thorp_core::{
    random,
    terrain::{GroundId, Tile},
};

use super::land::Land;

fn wall_if(is_wall: bool) -> GroundId {
    if is_wall { GroundId::WALL } else { GroundId::GRASS }
}

/// Slanted blocks of houses between streets, with some squares left open.
pub(super) fn town() -> Land {
    Land::new(256, 256, |Tile { column, row }| {
        let (x, y) = (u64::from(column), u64::from(row));
        let (along, across) = ((12 * x + 5 * y) / 13, (12 * y + 5 * (256 - x)) / 13);
        let dice = random(2, along / 36, across / 24);
        wall_if(
            !dice.is_multiple_of(3)
                && along % 36 >= 4 + (dice >> 8) % 12
                && across % 24 >= 4 + (dice >> 16) % 8,
        )
    })
}

/// A tenth of the tiles are walls.
pub(super) fn scattered() -> Land {
    Land::new(512, 512, |tile| {
        wall_if(random(3, tile.column.into(), tile.row.into()).is_multiple_of(10))
    })
}

/// Corridors 32 tiles wide, with one way between any two of their squares.
pub(super) fn maze() -> Land {
    const PITCH: u16 = 33;
    const SQUARES: u16 = 15;
    let side = PITCH * SQUARES + 1;
    let mut land =
        Land::new(side, side, |tile| wall_if(tile.column % PITCH == 0 || tile.row % PITCH == 0));
    let (mut trail, mut seen) = (vec![[0, 0]], vec![[0, 0]]);
    while let Some(&[x, y]) = trail.last() {
        let beside =
            [[x + 1, y], [x, y + 1], [u16::wrapping_sub(x, 1), y], [x, u16::wrapping_sub(y, 1)]];
        let is_new =
            |next: &[u16; 2]| next[0] < SQUARES && next[1] < SQUARES && !seen.contains(next);
        let onward = Vec::from_iter(beside.into_iter().filter(is_new));
        let Some(&next) =
            onward.get(random(4, seen.len() as u64, 0) as usize % onward.len().max(1))
        else {
            trail.pop();
            continue;
        };
        let [column, row] = [x.max(next[0]) * PITCH, y.max(next[1]) * PITCH];
        for along in 1..PITCH {
            let gap = if next[0] == x {
                Tile::new(column + along, row)
            } else {
                Tile::new(column, row + along)
            };
            land.set(gap, GroundId::GRASS);
        }
        trail.push(next);
        seen.push(next);
    }
    land
}

/// Its open tiles with a road every 32, both ways, and round patches of mud on about a tenth of the rest.
pub(super) fn with_roads_and_mud(land: &Land) -> Land {
    Land::new(land.columns, land.rows, |tile| {
        let dice = random(5, (tile.column / 24).into(), (tile.row / 24).into());
        let from_middle =
            |along: u16, dice: u64| u64::from(along % 24).abs_diff(7 + dice % 10).pow(2);
        match land.ground(tile) {
            ground if !land.is_open(tile) => ground,
            _ if tile.column % 32 == 13 || tile.row % 32 == 13 => GroundId::ROAD,
            _ if from_middle(tile.column, dice) + from_middle(tile.row, dice >> 16)
                < (dice >> 32) % 40 =>
            {
                GroundId::MUD
            }
            ground => ground,
        }
    })
}
