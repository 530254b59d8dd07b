//! The serial port, which a micro:bit offers over USB: 115200 baud, 8N1, no flow control.

use core::cell::RefCell;

use cortex_m::{
    interrupt::{Mutex, free},
    peripheral::NVIC,
};
use embedded_hal::digital::OutputPin;
use heapless::Deque;
use microbit::{
    hal::uart::Pins,
    pac::{Interrupt, UART0, interrupt},
};

/// What has come in while the main loop was busy. The chip itself keeps only six bytes.
static INPUT: Mutex<RefCell<Deque<u8, 128>>> = Mutex::new(RefCell::new(Deque::new()));

pub struct Serial(UART0);

impl Serial {
    pub(super) fn new(uart: UART0, mut pins: Pins) -> Self {
        // A line at rest is high, and the board's crate leaves it low.
        let Ok(()) = pins.txd.set_high();
        uart.pseltxd.write(|w| unsafe { w.bits(pins.txd.psel_bits()) });
        uart.pselrxd.write(|w| unsafe { w.bits(pins.rxd.psel_bits()) });
        uart.baudrate.write(|w| w.baudrate().baud115200());
        uart.enable.write(|w| w.enable().enabled());
        uart.intenset.write(|w| w.rxdrdy().set());
        uart.tasks_starttx.write(|w| unsafe { w.bits(1) });
        uart.tasks_startrx.write(|w| unsafe { w.bits(1) });
        // SAFETY: no critical section counts on this interrupt being masked.
        unsafe { NVIC::unmask(Interrupt::UART0) };
        Self(uart)
    }

    pub(super) fn has_input(&self) -> bool {
        free(|cs| !INPUT.borrow(cs).borrow().is_empty())
    }

    pub fn read(&mut self) -> Option<u8> {
        let byte = free(|cs| INPUT.borrow(cs).borrow_mut().pop_front())?;
        self.0.intenset.write(|w| w.rxdrdy().set());
        Some(byte)
    }

    /// Whether a byte was lost or garbled since the last call.
    pub fn take_error(&mut self) -> bool {
        let errors = self.0.errorsrc.read().bits();
        self.0.errorsrc.write(|w| unsafe { w.bits(errors) });
        errors != 0
    }

    /// Sends `bytes`, and waits until they are out.
    pub fn write(&self, bytes: &[u8]) {
        for &byte in bytes {
            self.0.events_txdrdy.reset();
            self.0.txd.write(|w| unsafe { w.txd().bits(byte) });
            while self.0.events_txdrdy.read().bits() == 0 {}
        }
    }
}

#[interrupt]
fn UART0() {
    // SAFETY: nothing else touches the receiver, and `intenclr` changes only the bit written.
    let uart = unsafe { &*UART0::ptr() };
    free(|cs| {
        let mut input = INPUT.borrow(cs).borrow_mut();
        if input.is_full() {
            // The byte waits in the chip, until `read` has made room.
            uart.intenclr.write(|w| w.rxdrdy().clear());
        } else if uart.events_rxdrdy.read().bits() != 0 {
            uart.events_rxdrdy.reset();
            let _ = input.push_back(uart.rxd.read().rxd().bits());
        }
    });
}
