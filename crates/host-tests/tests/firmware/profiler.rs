//! Runs `crates/host-tests/profiler`, and checks what it computed against the host.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use thorp_core::{Conduct, StateHash, Tick};
use thorp_tests::cross::{self, Build, Emulator};
use thorp_tools::Replay;

use crate::{image::Image, tools::Desk, worlds::Stretch};

/// The length of the loop by which the profiler shows that its timer counts instructions.
const LOOP_INSTRUCTIONS: u32 = 1_000_000;
/// What a count may be over by: the call, and reading the timer.
const COUNT_OVERHEAD: u32 = 32;

pub(crate) struct Chip {
    triple: &'static str,
    profile: &'static str,
    machine: &'static str,
}

pub(crate) const M0: Chip =
    Chip { triple: "thumbv6m-none-eabi", profile: "dev", machine: "microbit" };
pub(crate) const M4: Chip =
    Chip { triple: "thumbv7em-none-eabihf", profile: "release", machine: "mps2-an386" };

/// Counts of instructions, and the depth of the stack.
pub(crate) struct Reading {
    pub(crate) image: Image,
    pub(crate) load: u32,
    pub(crate) steps: Vec<u32>,
    pub(crate) hash: u32,
    pub(crate) stack_bytes: u64,
}

impl Reading {
    pub(crate) fn mean_step(&self) -> u64 {
        self.steps.iter().copied().map(u64::from).sum::<u64>().div_ceil(self.steps.len() as u64)
    }

    pub(crate) fn worst_step(&self) -> u64 {
        self.steps.iter().copied().max().unwrap().into()
    }
}

impl Chip {
    pub(crate) fn build(&self, example: &str) -> PathBuf {
        let mut build = Build::new("crates/host-tests/profiler").target(self.triple);
        if self.triple == M0.triple {
            // The firmware has built most of what it needs.
            let shared = cross::scratch("firmware");
            build = build.env("CARGO_TARGET_DIR", &shared).env("CARGO_BUILD_BUILD_DIR", &shared);
        }
        if ["terrain", "economy", "valley", "prudence"].contains(&example) {
            build = build.args(["--features", "extensions"]);
        }
        build.args(["--profile", self.profile, "--example", example]).run().unwrap()
    }

    /// Plays the stretch on the chip, from its save.
    pub(crate) fn measure(&self, stretch: &Stretch) -> Reading {
        let (save, end) = (&stretch.start, &stretch.end);
        let example = match (end.world().view().terrain(), end.world().view().economy()) {
            (None, None) if end.world().view().conduct() == Conduct::Prudent => "prudence",
            (None, None) => "profiler",
            (Some(_), None) => "terrain",
            (None, Some(_)) => "economy",
            (Some(_), Some(_)) => "valley",
        };
        let (elf, desk, ticks) = (self.build(example), Desk::new(), end.world().tick().0 as u32);
        desk.put(
            "job",
            &[&ticks.to_le_bytes(), &(save.len() as u32).to_le_bytes(), &**save].concat(),
        );

        let answer = self.run(&elf, &desk);
        let (words, rest) = answer.split_at(4 * (ticks as usize + 4));
        let words = Vec::from_iter(words.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let [known_loop, load, ref steps @ .., hash, end_hash] = words[..] else { unreachable!() };
        let (recording, stack_bytes) = rest.split_last_chunk().unwrap();

        let right = LOOP_INSTRUCTIONS..=LOOP_INSTRUCTIONS + COUNT_OVERHEAD;
        assert!(right.contains(&known_loop), "a loop of a million counts as {known_loop}");
        assert_eq!(StateHash(end_hash), end.world().hash(), "the chip computed another world");
        let last_tick = end.world().tick().0 + 1;
        Replay::open(recording).unwrap().at(Tick(last_tick)).unwrap();

        let stack_bytes = u32::from_le_bytes(*stack_bytes).into();
        Reading { image: Image::open(&elf), load, steps: steps.to_vec(), hash, stack_bytes }
    }

    fn run(&self, elf: &Path, desk: &Desk) -> Vec<u8> {
        let job = format!("loader,file=job,addr={},force-raw=on", Image::open(elf).address("_job"));
        let mut qemu = cross::qemu_arm_with_more_ram(self.machine);
        qemu.args(["-icount", "shift=7", "-serial", "none", "-device", &job, "-kernel"]).arg(elf);
        let qemu = Emulator::start(qemu.current_dir(desk.path("")), Duration::from_secs(600));
        let output = qemu.unwrap().finish().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "the profiler failed ({}): {errors}", output.status);
        output.stdout
    }
}
