//! The profiler with terrain and an economy, for the built-in `valley`.

#![no_std]
#![no_main]

mod counter;
mod measure;

use thorp_core::{
    Heapless,
    economy::EconomyStorage,
    extension::Extended,
    terrain::{TerrainStorage, chunks},
};

type Storage = Extended<
    Heapless<60, 57, 16, 7, 0, 1, 9, 0, 0, 0, 0>,
    (TerrainStorage<60, { chunks(84, 38) }>, EconomyStorage<60, 16, 7, 9, 3, 2>),
>;
type World = thorp_core::World<Storage>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::extended();
    measure::run(WORLD)
}
