//! The profiler with terrain in the 16 KiB of a micro:bit, for `yard.toml`.

#![no_std]
#![no_main]

mod counter;
mod measure;

use thorp_core::{
    Heapless,
    extension::Extended,
    terrain::{TerrainStorage, chunks, window_tiles},
};

const AGENTS: usize = 21;
const CHUNKS: usize = chunks(32, 8);

type Terrain = TerrainStorage<AGENTS, CHUNKS, { window_tiles(CHUNKS) }>;
type World = thorp_core::World<Extended<Heapless<AGENTS, 3, 1, 2, 0, 1, 1, 0, 1, 0, 0>, Terrain>>;

// The stack starts at the end of those 16 KiB, and not of all that `memory.x` has.
core::arch::global_asm!(".global _stack_start", ".set _stack_start, 0x20004000");

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::extended();
    measure::run(WORLD)
}
