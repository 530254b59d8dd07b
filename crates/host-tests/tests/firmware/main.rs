//! The example firmware under QEMU, and the budgets of memory and instructions.
//!
//! `cargo test -p thorp-tests --test firmware -- --ignored --nocapture` prints the figures.

// The emulated serial port and debug probe are Unix sockets.
#![cfg(unix)]

mod answers;
mod bench;
mod budgets;
mod device;
mod extensions;
mod image;
mod manual;
mod pace;
mod panel;
mod power;
mod probe;
mod profiler;
mod serial;
mod tools;
mod wires;
mod worlds;
