//! All that depends on the board. For another one, write these drivers and `memory.x` anew.
//!
//! The interrupts have one priority, so none of them interrupts another.

mod buttons;
mod clock;
mod flash;
mod leds;
mod memmove;
mod serial;

pub use buttons::{Button, Buttons, milliseconds};
pub use clock::Clock;
pub use flash::{Bank, BankFull};
pub use leds::Leds;
use microbit::hal::Clocks;
pub use serial::Serial;

/// The parts of the board that the village uses.
pub struct Board {
    pub clock: Clock,
    pub serial: Serial,
    pub leds: Leds,
    pub buttons: Buttons,
    pub banks: [Bank; 2],
}

impl Board {
    /// Sets the board up. Only the first call gives it.
    #[inline(never)]
    pub fn take() -> Option<Self> {
        let board = microbit::Board::take()?;
        let serial = Serial::new(board.UART0, board.uart.into());
        // The chip's own oscillator is too rough for the baud rate.
        Clocks::new(board.CLOCK).enable_ext_hfosc();

        Some(Self {
            clock: Clock::new(board.TIMER0),
            serial,
            leds: Leds::new(board.TIMER1, board.display_pins),
            buttons: Buttons::new(board.TIMER2, board.buttons),
            banks: Bank::both(board.NVMC),
        })
    }
}

/// Sleeps until an interrupt, unless a tick is due or a byte has come.
pub fn sleep(clock: &Clock, serial: &Serial) {
    sleep_unless(|| clock.is_due() || serial.has_input());
}

/// Sleeps until an interrupt, unless a byte has come.
pub fn wait_for_input(serial: &Serial) {
    sleep_unless(|| serial.has_input());
}

fn sleep_unless(has_work: impl FnOnce() -> bool) {
    // With interrupts masked, one that comes after the look still ends the sleep.
    cortex_m::interrupt::free(|_| {
        if !has_work() {
            cortex_m::asm::wfi();
        }
    });
}
