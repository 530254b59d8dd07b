//! The profiler for the world that each extension is added to, with none.

#![no_std]
#![no_main]

mod counter;
mod measure;
mod room;

type World = thorp_core::World<room::Core>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::new();
    measure::run(WORLD)
}
