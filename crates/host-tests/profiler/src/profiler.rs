//! The profiler, for the hamlet and the town.

#![no_std]
#![no_main]

mod counter;
mod measure;

use thorp_core::Heapless;

#[cfg(m0)]
type World = thorp_core::World<Heapless<32, 16, 2, 7, 5, 2, 5, 2, 4, 4, 16>>;
#[cfg(not(m0))]
type World = thorp_core::World<Heapless<1000, 200, 8, 7, 5, 2, 5, 4, 4, 4, 16>>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::new();
    measure::run(WORLD)
}
