//! The least of the core that a device can do with: it loads a world and steps it. It is never run.

#![no_std]
#![no_main]

use core::{hint::black_box, panic::PanicInfo};

use thorp_core::{Event, Heapless};

type World = thorp_core::World<Heapless<32, 16, 2, 7, 5, 2, 5, 2, 4, 4, 16>>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World = World::new();

    _ = black_box(WORLD.load(black_box(&[])));
    loop {
        WORLD.step(&mut |event: Event| _ = black_box(&event));
    }
}

#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    semihosting::process::exit(2)
}
