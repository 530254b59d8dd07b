//! A village on a BBC micro:bit: stepped by a timer, drawn on the LEDs, commanded by the buttons
//! and the serial port, and saved to flash. `cargo run` starts it under QEMU.

#![no_std]
#![no_main]

mod answer;
mod board;
mod packing;
mod panel;
mod picture;
mod port;
mod request;
mod saves;
mod village;

use core::panic::PanicInfo;

use cortex_m::asm;
#[cfg(feature = "rtt")]
use defmt_rtt as _;
#[cfg(feature = "semihosting")]
use defmt_semihosting as _;
use thorp_core::Heapless;

use crate::{board::Board, village::Village};

/// Agents, nodes, stores, items, buffs, kinds, jobs, zones, pockets, timed buffs and own stats.
/// `thorp check hamlet.toml` prints what a scenario needs.
type World = thorp_core::World<Heapless<32, 16, 2, 7, 5, 2, 5, 2, 4, 4, 16>>;

#[cortex_m_rt::entry]
fn main() -> ! {
    // `entry` turns this into a `&'static mut`. An empty world is all zeros, and takes no flash.
    static mut WORLD: World = World::new();

    let mut village = Village::new(WORLD, defmt::unwrap!(Board::take()));
    village.resume();
    loop {
        village.step_if_due();
        village.draw_if_due();
        match village.next_call() {
            Some(call) => village.serve(&call),
            None => village.sleep(),
        }
    }
}

/// It leaves the message alone, which keeps the texts and the code that formats them out of flash.
#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    asm::udf()
}
