//! Building programs for other machines, and running them under an emulator.
//!
//! ```no_run
//! use std::time::Duration;
//! use thorp_tests::cross::{self, Build, Emulator};
//!
//! let image = Build::new("crates/firmware").target("thumbv6m-none-eabi").args(["--release"]).run()?;
//! let mut qemu = cross::qemu_arm("microbit");
//! qemu.args(["-serial", "stdio", "-kernel"]).arg(image);
//! let mut board = Emulator::start(&mut qemu, Duration::from_secs(60))?;
//! board.send(b"?");
//! let answer = board.receive(4)?;
//! # Ok::<(), cross::Failure>(())
//! ```

mod build;
mod emulator;

use std::{fmt, process::Command};

pub use build::{Build, repository, scratch};
pub use emulator::Emulator;

/// What went wrong, and what to do about it. `unwrap` prints it as plain text.
#[derive(Clone, PartialEq, Eq)]
pub struct Failure(pub String);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}

/// QEMU for an Arm board, with semihosting, and with no display, monitor or network.
pub fn qemu_arm(machine: &str) -> Command {
    qemu_system("qemu-system-arm", machine)
}

/// [`qemu_arm`], where a `microbit` has 96 KiB of RAM and 512 of flash, and not the board's 16 and 256.
pub fn qemu_arm_with_more_ram(machine: &str) -> Command {
    let mut qemu = qemu_arm(machine);
    if machine == "microbit" {
        qemu.args([
            "-global",
            "nrf51-soc.sram-size=98304",
            "-global",
            "nrf51-soc.flash-size=524288",
        ]);
    }
    qemu
}

/// QEMU for the 32-bit RISC-V `virt` board, with no boot loader.
pub fn qemu_riscv32() -> Command {
    let mut qemu = qemu_system("qemu-system-riscv32", "virt");
    qemu.args(["-bios", "none"]);
    qemu
}

fn qemu_system(program: &str, machine: &str) -> Command {
    let mut qemu = Command::new(program);
    qemu.args(["-M", machine, "-display", "none", "-monitor", "none", "-nic", "none"]);
    qemu.args(["-semihosting-config", "enable=on,target=native"]);
    qemu
}
