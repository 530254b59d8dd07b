//! Making room for terrain, and laying it out.

use super::{
    Area, Grid, GroundId, Key, Terrain, Tile, chunks, ground::is_speed, map::MapEdit,
    paint::NO_TERRAIN,
};
use crate::{
    BuildError, Builder, Capacity, Num, Refusal, Setup, Storage,
    extension::{Extension, Sizes},
    state::Sim,
};

impl Sizes {
    const fn with_terrain(self, columns: u16, rows: u16) -> Self {
        self.with(Extension::Terrain, &[chunks(columns, rows) as u32])
    }
}

impl Capacity {
    /// With room for a map of so many tiles.
    pub const fn with_terrain(mut self, columns: u16, rows: u16) -> Self {
        self.extensions = self.extensions.with_terrain(columns, rows);
        self
    }
}

impl Setup {
    /// A world with terrain, whose tiles have this side. It starts as all grass.
    pub const fn with_terrain(mut self, tile_side: u16) -> Self {
        self.tile_side = Some(tile_side);
        self
    }

    #[inline]
    pub(crate) fn extensions_with_terrain(&self) -> Result<Sizes, BuildError> {
        let Some(tile_side) = self.tile_side else { return Ok(self.extensions) };
        let grid = Grid::new(self.size, tile_side).ok_or(BuildError::TileSide)?;
        Ok(self.extensions.with_terrain(grid.columns(), grid.rows()))
    }
}

impl Sim<'_> {
    /// Makes a change that may touch any tile.
    fn edit_whole_map(
        &mut self,
        change: impl FnOnce(&mut MapEdit<'_>) -> Result<(), Refusal>,
    ) -> Result<(), BuildError> {
        let mut edit = self.terrain_mut().ok_or(NO_TERRAIN)?.edit_map();
        change(&mut edit)?;
        let whole = edit.map().grid().whole();
        self.map_changed(whole, whole);
        Ok(())
    }
}

/// These need a world [with terrain](Setup::with_terrain). They treat the agents that are placed
/// already as a painting does.
impl<S: Storage> Builder<'_, S> {
    /// Adds a ground, or changes its speed. That is a factor, and 0 blocks.
    pub fn ground(&mut self, ground: GroundId, speed: impl Into<Num>) -> Result<(), BuildError> {
        let speed =
            Some(speed.into()).filter(|&speed| is_speed(speed)).ok_or(BuildError::GroundSpeed)?;
        self.edit(|sim| {
            sim.edit_whole_map(|edit| {
                let was_open = edit.layout.speeds[ground.index()] > Some(Num::ZERO);
                if speed == Num::ZERO
                    && was_open
                    && edit.map().tiles_with(ground) == edit.map().open_tiles()
                {
                    return Err(Refusal::NoOpenTile);
                }
                edit.set_speed(ground, speed);
                Ok(())
            })
        })
    }

    /// Gives every tile a ground. `ground_of` is asked twice for each, and must answer the same.
    pub fn map(&mut self, ground_of: impl Fn(Tile) -> GroundId) -> Result<(), BuildError> {
        self.edit(|sim| {
            sim.edit_whole_map(|edit| {
                let mut top_speed = Num::ZERO;
                for tile in edit.map().grid().whole().each() {
                    let speed = edit.layout.speeds[ground_of(tile).index()];
                    top_speed = top_speed.max(speed.ok_or(Refusal::UnknownGround)?);
                }
                if top_speed == Num::ZERO {
                    return Err(Refusal::NoOpenTile);
                }
                edit.fill(&ground_of);
                Ok(())
            })
        })
    }

    /// Gives the tiles of an area a ground.
    pub fn paint(&mut self, ground: GroundId, area: Area) -> Result<(), BuildError> {
        Ok(self.edit(|sim| sim.paint(ground, area))?)
    }

    /// Sets [`Key::WorkPerTick`]. By default there is no cap.
    pub fn work_per_tick(&mut self, most: Option<u32>) -> Result<(), BuildError> {
        Ok(self.edit(|sim| sim.set_rule(Key::WorkPerTick.into(), most.into()))?)
    }

    /// The terrain as it is so far.
    pub fn terrain(&self) -> Option<Terrain<'_>> {
        self.view().terrain()
    }
}
