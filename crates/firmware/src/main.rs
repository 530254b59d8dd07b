//! A village on a BBC micro:bit: stepped by a timer, commanded over the serial port, logged with
//! `defmt` and saved to flash. `cargo run` starts it under QEMU.

#![no_std]
#![no_main]

mod board;
mod packing;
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

use crate::{board::Board, request::Lines, village::Village};

/// Agents, nodes, stores, items, buffs, kinds, jobs, zones, pockets, timed buffs and own stats.
/// `thorp check hamlet.toml` prints what a scenario needs.
type World = thorp_core::World<Heapless<32, 16, 2, 7, 5, 2, 5, 2, 4, 4, 16>>;

#[cortex_m_rt::entry]
fn main() -> ! {
    // `entry` turns this into a `&'static mut`. An empty world is all zeros, and takes no flash.
    static mut WORLD: World = World::new();

    let mut village = Village::new(WORLD, defmt::unwrap!(Board::take()));
    village.resume();
    let mut lines = Lines::new();
    loop {
        if village.clock.take_tick() {
            village.step();
        }
        match lines.next_request(&mut village.serial) {
            Some(Ok(request)) => village.answer(request),
            Some(Err(error)) => defmt::warn!("a line is refused: {}", error),
            None => board::sleep(&village.clock, &village.serial),
        }
    }
}

/// It leaves the message alone, which keeps the texts and the code that formats them out of flash.
#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    asm::udf()
}
