//! Runs `crates/host-tests/profiler`, and checks what it computed against the host.

use std::{process::Command, time::Duration};

use thorp_core::{StateHash, Tick};
use thorp_tests::cross::{self, Build, Emulator};
use thorp_tools::Verdict;

use crate::{image::Image, tools::Desk, worlds::Stretch};

/// The length of the loop by which the profiler shows that its timer counts instructions.
const LOOP_INSTRUCTIONS: u32 = 1_000_000;
/// What a count may be over by: the call, and reading the timer.
const COUNT_OVERHEAD: u32 = 32;

pub(crate) struct Chip {
    triple: &'static str,
    profile: &'static str,
    machine: &'static str,
    qemu: fn(&str) -> Command,
}

pub(crate) const M0: Chip = Chip { qemu: cross::qemu_arm_with_more_ram, ..MICROBIT };
/// A Cortex-M0 with no more than the board's 16 KiB of RAM.
pub(crate) const MICROBIT: Chip = Chip {
    triple: "thumbv6m-none-eabi",
    profile: "dev",
    machine: "microbit",
    qemu: cross::qemu_arm,
};
pub(crate) const M4: Chip = Chip {
    triple: "thumbv7em-none-eabihf",
    profile: "release",
    machine: "mps2-an386",
    qemu: cross::qemu_arm,
};

/// One of the profiler's examples, and the features that it is built with.
#[derive(Clone, Copy)]
pub(crate) struct Program {
    pub(crate) example: &'static str,
    pub(crate) features: &'static str,
}

impl Program {
    pub(crate) const fn plain(example: &'static str) -> Self {
        Self { example, features: "" }
    }

    pub(crate) const fn extended(example: &'static str) -> Self {
        Self { example, features: "extensions" }
    }
}

/// Counts of instructions, and the depth of the stack.
pub(crate) struct Reading {
    pub(crate) image: Image,
    pub(crate) load: u32,
    pub(crate) steps: Vec<u32>,
    pub(crate) hash: u32,
    pub(crate) stack_bytes: u64,
}

impl Reading {
    pub(crate) fn ram_bytes(&self) -> u64 {
        self.image.static_bytes() + self.stack_bytes
    }

    pub(crate) fn mean_step(&self) -> u64 {
        self.steps.iter().copied().map(u64::from).sum::<u64>().div_ceil(self.steps.len() as u64)
    }

    pub(crate) fn worst_step(&self) -> u64 {
        self.steps.iter().copied().max().unwrap().into()
    }
}

impl Chip {
    pub(crate) fn build(&self, Program { example, features }: Program) -> Image {
        let mut build = Build::new("crates/host-tests/profiler").target(self.triple);
        if self.triple == M0.triple {
            // The firmware has built most of what it needs.
            let shared = cross::scratch("firmware");
            build = build.env("CARGO_TARGET_DIR", &shared).env("CARGO_BUILD_BUILD_DIR", &shared);
        }
        let args = ["--profile", self.profile, "--example", example, "--features", features];
        Image::open(&build.args(args).run().unwrap())
    }

    /// Plays the stretch on the chip, from its save.
    pub(crate) fn measure(&self, program: Program, stretch: &Stretch) -> Reading {
        let (image, desk) = (self.build(program), Desk::new());
        let (save, end) = (&stretch.start, &stretch.end);
        let ticks = end.world().tick().0 as u32;
        let head = [ticks, save.len() as u32].map(u32::to_le_bytes);
        desk.put("job", &[head.as_flattened(), &stretch.last_command().to_bytes(), save].concat());

        let answer = self.run(&image, &desk);
        let (words, rest) = answer.split_at(4 * (ticks as usize + 4));
        let words = Vec::from_iter(words.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let [known_loop, load, ref steps @ .., hash, end_hash] = words[..] else { unreachable!() };
        let (recording, stack_bytes) = rest.split_last_chunk().unwrap();

        let right = LOOP_INSTRUCTIONS..=LOOP_INSTRUCTIONS + COUNT_OVERHEAD;
        assert!(right.contains(&known_loop), "a loop of a million counts as {known_loop}");
        assert_eq!(
            StateHash(end_hash),
            end.world().hash(),
            "{} computed another world",
            program.example
        );
        let replay = stretch.loader.replay(recording).unwrap();
        replay.at(Tick(end.world().tick().0 + 1)).unwrap();
        assert!(matches!(replay.verify().unwrap(), Verdict::Confirmed));
        assert_eq!(image.faults(), []);

        let stack_bytes = u32::from_le_bytes(*stack_bytes).into();
        Reading { image, load, steps: steps.to_vec(), hash, stack_bytes }
    }

    fn run(&self, image: &Image, desk: &Desk) -> Vec<u8> {
        let job = format!("loader,file=job,addr={},force-raw=on", image.address("_job"));
        desk.put("image", image.bytes());
        let mut qemu = (self.qemu)(self.machine);
        qemu.args(["-icount", "shift=7", "-serial", "none", "-device", &job, "-kernel", "image"]);
        let qemu = Emulator::start(qemu.current_dir(desk.path("")), Duration::from_secs(600));
        let output = qemu.unwrap().finish().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "the profiler failed ({}): {errors}", output.status);
        output.stdout
    }
}
