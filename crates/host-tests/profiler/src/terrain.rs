//! The profiler with terrain.

#![no_std]
#![no_main]

mod counter;
mod measure;
mod room;

use room::{AGENTS, Core, by_chip};
use thorp_core::{
    extension::Extended,
    terrain::{TerrainStorage, chunks, window_tiles},
};

const CHUNKS: usize = by_chip(chunks(24, 20), chunks(64, 64));

type World =
    thorp_core::World<Extended<Core, TerrainStorage<AGENTS, CHUNKS, { window_tiles(CHUNKS) }>>>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::extended();
    measure::run(WORLD)
}
