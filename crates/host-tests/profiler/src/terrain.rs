//! The profiler with terrain, for the yard and the borough.

#![no_std]
#![no_main]

mod counter;
mod measure;

use thorp_core::{
    Heapless,
    extension::Extended,
    terrain::{TerrainStorage, chunks},
};

#[cfg(m0)]
type Storage =
    Extended<Heapless<4, 3, 1, 2, 0, 1, 1, 0, 1, 0, 0>, TerrainStorage<4, { chunks(32, 8) }>>;
#[cfg(not(m0))]
type Storage = Extended<
    Heapless<600, 120, 8, 7, 5, 2, 5, 4, 4, 4, 16>,
    TerrainStorage<600, { chunks(64, 64) }>,
>;
type World = thorp_core::World<Storage>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::extended();
    measure::run(WORLD)
}
