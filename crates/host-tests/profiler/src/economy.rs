//! The profiler with an economy and no terrain, for the built-in `economy`.

#![no_std]
#![no_main]

mod counter;
mod measure;

use thorp_core::{Heapless, economy::EconomyStorage, extension::Extended};

type Storage =
    Extended<Heapless<9, 4, 8, 4, 0, 1, 5, 0, 0, 0, 0>, EconomyStorage<9, 8, 4, 5, 2, 1>>;
type World = thorp_core::World<Storage>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::extended();
    measure::run(WORLD)
}
