//! Counts instructions by a timer: under `-icount shift=7`, each takes 128 ns of QEMU's time.

use core::{arch::asm, ptr};

const INSTRUCTION_NS: u64 = 128;

fn write(address: usize, value: u32) {
    // SAFETY: it is a register of the timer.
    unsafe { ptr::with_exposed_provenance_mut::<u32>(address).write_volatile(value) }
}

fn read(address: usize) -> u32 {
    // SAFETY: it is a register of the timer.
    unsafe { ptr::with_exposed_provenance::<u32>(address).read_volatile() }
}

/// The nRF51's TIMER0.
#[cfg_attr(not(m0), expect(dead_code))]
mod nrf51 {
    use super::{read, write};

    pub const MHZ: u64 = 16;
    const START: usize = 0x4000_8000;
    const CLEAR: usize = 0x4000_800c;
    const CAPTURE: usize = 0x4000_8040;
    const WIDTH: usize = 0x4000_8508;
    const PRESCALER: usize = 0x4000_8510;
    const CAPTURED: usize = 0x4000_8540;
    const WIDTH_32: u32 = 3;

    pub fn start() {
        write(WIDTH, WIDTH_32);
        write(PRESCALER, 0);
        write(START, 1);
    }

    pub fn clear() {
        write(CLEAR, 1);
    }

    pub fn counts() -> u32 {
        write(CAPTURE, 1);
        read(CAPTURED)
    }
}

/// The MPS2's first timer, which counts down.
#[cfg_attr(m0, expect(dead_code))]
mod mps2 {
    use super::{read, write};

    pub const MHZ: u64 = 25;
    const CONTROL: usize = 0x4000_0000;
    const VALUE: usize = 0x4000_0004;
    const RELOAD: usize = 0x4000_0008;

    pub fn start() {
        write(RELOAD, u32::MAX);
        write(CONTROL, 1);
    }

    pub fn clear() {
        write(VALUE, u32::MAX);
    }

    pub fn counts() -> u32 {
        !read(VALUE)
    }
}

// Both are compiled, so that one run of clippy sees both.
#[cfg(not(m0))]
use mps2 as timer;
#[cfg(m0)]
use nrf51 as timer;
pub use timer::start;

/// The instructions that `work` takes, and the few that call it.
#[inline(never)]
pub fn count(work: &mut dyn FnMut()) -> u32 {
    timer::clear();
    work();
    (u64::from(timer::counts()) * 1000 / (timer::MHZ * INSTRUCTION_NS)) as u32
}

/// Takes two instructions for each round.
pub fn spin(rounds: u32) {
    // SAFETY: it only counts a register down.
    unsafe { asm!("2: subs {0}, #1", "bne 2b", inout(reg) rounds => _, options(nomem, nostack)) }
}
