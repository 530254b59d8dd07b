//! The profiler with prudent conduct.

#![no_std]
#![no_main]

mod counter;
mod measure;
mod room;

use room::{AGENTS, Core, ITEMS, STORES};
use thorp_core::{extension::Extended, prudence::PrudenceStorage};

type World = thorp_core::World<Extended<Core, PrudenceStorage<AGENTS, STORES, ITEMS>>>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::extended();
    measure::run(WORLD)
}
