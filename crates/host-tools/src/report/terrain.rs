//! What a world's terrain consists of.

use thorp_core::{
    Num,
    terrain::{GroundId, Terrain, Tile},
};

/// Each ground with its speed and the number of its tiles.
pub(super) fn grounds(terrain: Terrain<'_>) -> impl Iterator<Item = (GroundId, Num, u32)> {
    let (grid, mut tiles) = (terrain.grid(), [0; GroundId::COUNT]);
    for row in 0..grid.rows() {
        let grounds = (0..grid.columns()).filter_map(|it| terrain.ground_of(Tile::new(it, row)));
        grounds.for_each(|ground| tiles[ground.index()] += 1);
    }
    terrain.grounds().map(move |(ground, speed)| (ground, speed, tiles[ground.index()]))
}
