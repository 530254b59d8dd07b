//! The profiler with prudent conduct, for the town.

#![no_std]
#![no_main]

mod counter;
mod measure;

use thorp_core::{Heapless, extension::Extended, prudence::PrudenceStorage};

type Storage =
    Extended<Heapless<1000, 200, 8, 7, 5, 2, 5, 4, 4, 4, 16>, PrudenceStorage<1000, 8, 7>>;
type World = thorp_core::World<Storage>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::extended();
    measure::run(WORLD)
}
