//! An image with each fault that the checks look for, to show that they find it. It is never run.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::{
    alloc::{GlobalAlloc, Layout},
    boxed::Box,
};
use core::{hint::black_box, panic::PanicInfo};

/// So small that it is inlined, and leaves no symbol of its own.
struct Allocator;

// SAFETY: it refuses every request.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        black_box(core::ptr::null_mut())
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut NOT_ZERO: [u8; 260] = [1; 260];

    black_box(NOT_ZERO);
    black_box(Box::new(black_box(1.5f64) * black_box(3.0)));
    semihosting::process::exit(0)
}

#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    semihosting::process::exit(2)
}
