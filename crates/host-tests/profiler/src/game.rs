//! The profiler with a game.

#![no_std]
#![no_main]

mod counter;
mod measure;
mod room;
mod tithe;

use room::{Core, EVENTS, STORES};
use thorp_core::{Game, extension::Extended, game::LogicStorage};

type Tithe = tithe::Tithe<EVENTS>;
type Logic = LogicStorage<Tithe, STORES, { Tithe::STATE_BYTES as usize }, EVENTS>;
type World = thorp_core::World<Extended<Core, Logic>>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::extended();
    measure::run(WORLD)
}
