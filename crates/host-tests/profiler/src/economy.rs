//! The profiler with an economy: one recipe, and two more jobs.

#![no_std]
#![no_main]

mod counter;
mod measure;
mod room;

use room::{AGENTS, Core, ITEMS, STORES};
use thorp_core::{economy::EconomyStorage, extension::Extended};

const JOBS: usize = 7;

type World =
    thorp_core::World<Extended<Core<JOBS>, EconomyStorage<AGENTS, STORES, ITEMS, JOBS, 1, 0>>>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::extended();
    measure::run(WORLD)
}
