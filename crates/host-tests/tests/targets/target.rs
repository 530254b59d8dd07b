//! The targets: how the runner is built for each, and how it is given a script.

use std::{
    env, fs,
    path::PathBuf,
    process::{self, Command},
    sync::{
        OnceLock,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use thorp_tests::cross::{self, Build, Emulator, Failure};

use crate::{
    answer::{Answer, Machine},
    protocol::{MOST_SCRIPT_BYTES, SmallStorage},
    worlds::World,
};

const RUNNER: &str = "crates/host-tests/runner";
/// Only there to end a hang.
const TIME_LIMIT: Duration = Duration::from_secs(900);

/// What runs the program. A board's addresses are those of `SCRIPT` in its `memory.x`.
enum Engine {
    Native,
    Arm { board: &'static str, script_at: u32 },
    RiscV { script_at: u32 },
    Node,
    PowerPc,
}

pub(crate) struct Target {
    pub(crate) name: &'static str,
    pub(crate) machine: Machine,
    triple: Option<&'static str>,
    profile: &'static str,
    engine: Engine,
    has_small_storage: bool,
    script_bytes: usize,
    program: OnceLock<Result<PathBuf, Failure>>,
}

pub(crate) static TARGETS: [Target; 7] = [
    Target::native("host debug", "dev", true),
    Target::native("host release", "release", false),
    {
        let board = Engine::Arm { board: "microbit", script_at: 0x7_0000 };
        let mut target = Target::cross("Cortex-M0", "thumbv6m-none-eabi", board);
        (target.profile, target.has_small_storage, target.script_bytes) = ("small", true, 64 << 10);
        target
    },
    Target::cross(
        "Cortex-M4",
        "thumbv7em-none-eabihf",
        Engine::Arm { board: "mps2-an386", script_at: 0x2100_0000 },
    ),
    Target::cross("RV32", "riscv32imac-unknown-none-elf", Engine::RiscV { script_at: 0x8100_0000 }),
    Target::cross("wasm32", "wasm32v1-none", Engine::Node),
    {
        let mut target = Target::cross("PowerPC", "powerpc-unknown-linux-gnu", Engine::PowerPc);
        target.machine.is_big_endian = true;
        target
    },
];

impl Target {
    const fn native(name: &'static str, profile: &'static str, is_debug: bool) -> Self {
        let (pointer_bits, is_big_endian) = (usize::BITS as u8, cfg!(target_endian = "big"));
        let mut target = Self::cross(name, "", Engine::Native);
        target.machine = Machine { pointer_bits, is_big_endian, is_debug };
        (target.triple, target.profile) = (None, profile);
        target
    }

    const fn cross(name: &'static str, triple: &'static str, engine: Engine) -> Self {
        Self {
            name,
            machine: Machine { pointer_bits: 32, is_big_endian: false, is_debug: false },
            triple: Some(triple),
            profile: "release",
            engine,
            has_small_storage: false,
            script_bytes: MOST_SCRIPT_BYTES,
            program: OnceLock::new(),
        }
    }

    /// Its triple, or for the host its processor and system.
    pub(crate) fn platform(&self) -> String {
        let host = || format!("{} {}", env::consts::ARCH, env::consts::OS);
        self.triple.map_or_else(host, str::to_owned)
    }

    /// Whether it has to play this world. If it then finds no room, that is a failure.
    pub(crate) fn has_ram_for(&self, world: &World) -> bool {
        let fits = || thorp_core::World::<SmallStorage>::extended().copy_from(world.start.world());
        !self.has_small_storage || fits().is_ok()
    }

    /// Builds the runner, once.
    pub(crate) fn program(&self) -> Result<PathBuf, Failure> {
        let build = || {
            let build = Build::new(RUNNER).args(["--example", "runner", "--profile", self.profile]);
            self.triple.into_iter().fold(build, Build::target).run()
        };
        self.program.get_or_init(build).clone()
    }

    pub(crate) fn play(&self, script: &[u8]) -> Result<Answer, Failure> {
        let (len, most) = (script.len(), self.script_bytes);
        if len > most {
            return Err(Failure(format!("its script has {len} bytes, and only {most} fit")));
        }
        let (mut command, script_at) = self.command()?;
        let file = script_at.map(|address| ScriptFile::load(script, address, &mut command));
        let mut emulator = Emulator::start(&mut command, TIME_LIMIT)?;
        if file.is_none() {
            emulator.send(script);
        }
        Ok(Answer::read(&emulator.finish()?))
    }

    /// With it comes the address for the script, unless that goes to the standard input.
    fn command(&self) -> Result<(Command, Option<u32>), Failure> {
        let (mut command, script_at) = match self.engine {
            Engine::Native => return Ok((Command::new(self.program()?), None)),
            Engine::Arm { board, script_at } => {
                (cross::qemu_arm_with_more_ram(board), Some(script_at))
            }
            Engine::RiscV { script_at } => (cross::qemu_riscv32(), Some(script_at)),
            Engine::Node => (Command::new("node"), None),
            Engine::PowerPc => (Command::new("qemu-ppc"), None),
        };
        if let Engine::Node = self.engine {
            command.arg(cross::repository().join(RUNNER).join("wasm.mjs"));
        }
        command.args(script_at.map(|_| "-kernel")).arg(self.program()?);
        Ok((command, script_at))
    }
}

/// A script on disk, until this is dropped.
struct ScriptFile(PathBuf);

impl ScriptFile {
    /// Has `qemu` put `script` in the board's memory.
    fn load(script: &[u8], address: u32, qemu: &mut Command) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("{}-{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = cross::scratch("scripts");
        fs::write(folder.join(&name), script).expect("a target folder that can be written");
        // A relative name, since a comma in a path would end the option.
        let loader = format!("loader,file={name},addr={address:#x},force-raw=on");
        qemu.current_dir(&folder).args(["-device", &loader]);
        Self(folder.join(name))
    }
}

impl Drop for ScriptFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
