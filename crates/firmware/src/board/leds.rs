//! The 5 by 5 LEDs. They are wired as three rows of nine, which an interrupt lights in turn.

use core::cell::RefCell;

use cortex_m::{
    interrupt::{Mutex, free},
    peripheral::NVIC,
};
use microbit::{
    display::nonblocking::{Display, GreyscaleImage},
    gpio::DisplayPins,
    pac::{Interrupt, TIMER1, interrupt},
};

static DISPLAY: Mutex<RefCell<Option<Display<TIMER1>>>> = Mutex::new(RefCell::new(None));

pub struct Leds(());

impl Leds {
    pub(super) fn new(timer: TIMER1, pins: DisplayPins) -> Self {
        free(|cs| *DISPLAY.borrow(cs).borrow_mut() = Some(Display::new(timer, pins)));
        // SAFETY: no critical section counts on this interrupt being masked.
        unsafe { NVIC::unmask(Interrupt::TIMER1) };
        Self(())
    }

    /// Shows rows of brightnesses from 0 to 9, until the next call.
    pub fn show(&mut self, rows: &[[u8; 5]; 5]) {
        with_display(|display| display.show(&GreyscaleImage::new(rows)));
    }
}

fn with_display(act: impl FnOnce(&mut Display<TIMER1>)) {
    free(|cs| DISPLAY.borrow(cs).borrow_mut().as_mut().map(act));
}

#[interrupt]
fn TIMER1() {
    with_display(Display::handle_display_event);
}
