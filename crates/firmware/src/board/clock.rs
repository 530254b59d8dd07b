//! The timer that says when a tick is due.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cortex_m::peripheral::NVIC;
use microbit::{
    hal::timer::{Periodic, Timer},
    pac::{Interrupt, TIMER0, interrupt},
};
use thorp_core::TickRate;

/// The ticks that have come due. Only the interrupt writes it.
static RUNG: AtomicU32 = AtomicU32::new(0);

/// Counts ticks as they come due, so that those missed during a long task are made up.
pub struct Clock {
    timer: Timer<TIMER0, Periodic>,
    taken: u32,
}

impl Clock {
    pub(super) fn new(timer: TIMER0) -> Self {
        let mut timer = Timer::periodic(timer);
        timer.enable_interrupt();
        // SAFETY: no critical section counts on this interrupt being masked.
        unsafe { NVIC::unmask(Interrupt::TIMER0) };
        Self { timer, taken: 0 }
    }

    /// Starts afresh at `rate`, with no tick due.
    pub fn restart(&mut self, rate: TickRate) {
        self.timer.start(Timer::<TIMER0>::TICKS_PER_SECOND / u32::from(rate.get()).max(1));
        self.taken = RUNG.load(Relaxed);
    }

    pub(super) fn is_due(&self) -> bool {
        RUNG.load(Relaxed) != self.taken
    }

    /// Takes a tick, if one is due.
    pub fn take_tick(&mut self) -> bool {
        let is_due = self.is_due();
        self.taken = self.taken.wrapping_add(is_due.into());
        is_due
    }
}

#[interrupt]
fn TIMER0() {
    // SAFETY: nothing else touches this event.
    let event = unsafe { &(*TIMER0::ptr()).events_compare[0] };
    if event.read().bits() != 0 {
        event.reset();
        RUNG.store(RUNG.load(Relaxed).wrapping_add(1), Relaxed);
    }
}
