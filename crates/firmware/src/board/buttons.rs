//! The two buttons, and the timer that samples them, which also tells the time.

use core::{
    cell::RefCell,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use cortex_m::{
    interrupt::{Mutex, free},
    peripheral::NVIC,
};
use embedded_hal::digital::InputPin;
use heapless::Deque;
use microbit::{
    board::Buttons as Pins,
    hal::timer::{Periodic, Timer},
    pac::{Interrupt, TIMER2, interrupt},
};

/// Longer than a contact bounces, and shorter than a press.
const SAMPLE_MILLISECONDS: u32 = 20;

/// Only the interrupt writes it.
static MILLISECONDS: AtomicU32 = AtomicU32::new(0);
static SAMPLER: Mutex<RefCell<Option<Sampler>>> = Mutex::new(RefCell::new(None));

#[derive(Clone, Copy)]
pub enum Button {
    A,
    B,
}

struct Sampler {
    timer: Timer<TIMER2, Periodic>,
    pins: Pins,
    /// A press counts only after this. Under QEMU, which has no buttons, the pins are always low.
    was_up: [bool; 2],
    /// Those that came while the main loop was busy.
    presses: Deque<Button, 4>,
}

pub struct Buttons(());

impl Buttons {
    pub(super) fn new(timer: TIMER2, pins: Pins) -> Self {
        let mut timer = Timer::periodic(timer);
        timer.enable_interrupt();
        timer.start(SAMPLE_MILLISECONDS * (Timer::<TIMER2>::TICKS_PER_SECOND / 1000));
        let sampler = Sampler { timer, pins, was_up: [false; 2], presses: Deque::new() };
        free(|cs| *SAMPLER.borrow(cs).borrow_mut() = Some(sampler));
        // SAFETY: no critical section counts on this interrupt being masked.
        unsafe { NVIC::unmask(Interrupt::TIMER2) };
        Self(())
    }

    /// The oldest press that was not yet taken.
    pub fn take_press(&mut self) -> Option<Button> {
        free(|cs| SAMPLER.borrow(cs).borrow_mut().as_mut()?.presses.pop_front())
    }
}

/// The time since the start, whatever the world's tick rate. It wraps round.
pub fn milliseconds() -> u32 {
    MILLISECONDS.load(Relaxed)
}

impl Sampler {
    fn sample(&mut self) {
        if !self.timer.reset_if_finished() {
            return;
        }
        MILLISECONDS.store(milliseconds().wrapping_add(SAMPLE_MILLISECONDS), Relaxed);
        // The board pulls each pin high, and its button joins it to ground.
        let Ok(a) = self.pins.button_a.is_high();
        let Ok(b) = self.pins.button_b.is_high();
        for (button, is_up) in [(Button::A, a), (Button::B, b)] {
            if self.was_up[button as usize] && !is_up {
                let _ = self.presses.push_back(button);
            }
        }
        self.was_up = [a, b];
    }
}

#[interrupt]
fn TIMER2() {
    free(|cs| SAMPLER.borrow(cs).borrow_mut().as_mut().map(Sampler::sample));
}
