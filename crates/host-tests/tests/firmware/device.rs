//! The firmware as `cargo run` starts it: its log, its serial port, and a probe on the chip.

use std::{
    io::{Read, Write},
    net::Shutdown,
    ops::Range,
    os::unix::{fs::symlink, net::UnixStream},
    process::Command,
    sync::LazyLock,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use thorp_tests::cross::{self, Build, Emulator};

use crate::{image::Image, probe::Probe, tools::Desk, wires::Wires};

const FOLDER: &str = "crates/firmware";
/// It only ends a test that hangs.
const LIMIT: Duration = Duration::from_secs(300);
/// What `cortex-m-rt` fills the stack with.
const STACK_PAINT: u8 = 0xcc;
const STOP_THE_LED_TIMER: u64 = 0x4000_9004;

/// What an interrupt may add to the deepest stack that was seen: eight registers, and its handler.
pub(crate) const INTERRUPT_BYTES: u64 = 96;

/// With this, time goes by instructions, and jumps to the next interrupt whenever the chip sleeps.
pub(crate) const HURRY: &str = "icount=shift=0,sleep=off";

pub(crate) static FIRMWARE: LazyLock<Image> =
    LazyLock::new(|| Image::open(&build().run().unwrap()));

/// What `cargo board` flashes. It gets a folder of its own, since it has the other's name.
pub(crate) fn image_for_a_board() -> Image {
    let build = build().args(["--no-default-features", "--features", "rtt"]);
    Image::open(&build.env("CARGO_TARGET_DIR", cross::scratch("board")).run().unwrap())
}

fn build() -> Build {
    Build::new(FOLDER).target("thumbv6m-none-eabi")
}

/// The flash that holds the saves.
pub(crate) fn banks() -> Range<u64> {
    FIRMWARE.address("_saves_start")..FIRMWARE.address("_saves_end")
}

/// The moment that a line of the log reports.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Moment {
    pub(crate) tick: u64,
    pub(crate) hash: String,
}

pub(crate) struct Device {
    // First, since it ends QEMU.
    pub(crate) probe: Probe,
    pub(crate) wires: Wires,
    runner: Emulator,
    cable: Option<(UnixStream, JoinHandle<Vec<u8>>)>,
    log: Vec<u8>,
    read_up_to: usize,
    pub(crate) desk: Desk,
}

impl Device {
    /// A new device, which has started its built-in world.
    pub(crate) fn new() -> Self {
        let mut device = Self::start(Desk::new(), &[]);
        device.moment("started");
        device
    }

    /// One that is in a [`HURRY`]. Its LEDs are stopped, or their interrupts would take most of the
    /// time.
    pub(crate) fn in_a_hurry() -> Self {
        let mut device = Self::start(Desk::new(), &[HURRY]);
        device.probe.halt();
        device.probe.run_to(FIRMWARE.address("TIMER1"));
        device.wires.write(STOP_THE_LED_TIMER, 1);
        device.probe.resume();
        device
    }

    /// One that is switched on with this in its [`banks`].
    pub(crate) fn with_flash(flash: &[u8]) -> Self {
        Self::start_with_flash(flash, &[])
    }

    pub(crate) fn start_with_flash(flash: &[u8], qemu_args: &[&str]) -> Self {
        let desk = Desk::new();
        desk.put("flash", flash);
        let loader = format!("device=loader,file=flash,addr={},force-raw=on", banks().start);
        Self::start(desk, &[qemu_args, &[&loader]].concat())
    }

    pub(crate) fn start(desk: Desk, qemu_args: &[&str]) -> Self {
        LazyLock::force(&FIRMWARE);
        // It runs on the desk, so that each device has its own sockets.
        let folder = cross::repository().join(FOLDER);
        symlink(folder.join(".cargo"), desk.path(".cargo")).unwrap();
        let mut cargo = build().cargo("run").unwrap();
        cargo.current_dir(desk.path("")).arg("--manifest-path").arg(folder.join("Cargo.toml"));
        cargo.args(["--", "--arg=S", "--arg=gdb=unix:probe.sock,server=on,wait=off"]);
        cargo.args(["--arg=qtest=unix:wires.sock,server=on,wait=off", "--arg=qtest-log=none"]);
        cargo.args(qemu_args.iter().map(|arg| format!("--arg={arg}")));

        let has_runner = Command::new("qemu-run").arg("--help").output().is_ok();
        assert!(has_runner, "qemu-run is not on the PATH: run `cargo install qemu-run`");
        Emulator::start(Command::new("qemu-system-arm").arg("--version"), LIMIT).unwrap();
        let mut runner = Emulator::start(&mut cargo, LIMIT).unwrap();
        let Some(socket) = connect(&desk, "probe.sock") else {
            panic!("QEMU did not start: {:?}", runner.receive_some());
        };
        let mut probe = Probe::new(socket);
        let wires = Wires::new(connect(&desk, "wires.sock").expect("wires"));
        probe.resume();
        Self { probe, wires, runner, cable: None, log: Vec::new(), read_up_to: 0, desk }
    }

    /// Connects to a socket that one of QEMU's arguments has opened on the desk.
    pub(crate) fn socket(&self, name: &str) -> UnixStream {
        connect(&self.desk, name).expect(name)
    }

    /// Sends bytes to the serial port.
    pub(crate) fn send(&mut self, bytes: impl AsRef<[u8]>) {
        let (cable, _) = self.cable.get_or_insert_with(|| {
            let cable = connect(&self.desk, "serial.sock").expect("a serial port");
            let mut other_way = cable.try_clone().unwrap();
            let listen = move || {
                let mut bytes = Vec::new();
                other_way.read_to_end(&mut bytes).map(|_| bytes).unwrap()
            };
            (cable, thread::spawn(listen))
        });
        cable.write_all(bytes.as_ref()).unwrap();
    }

    /// Pulls the cable, and gives all that came through it.
    pub(crate) fn unplug(&mut self) -> Vec<u8> {
        let (cable, listener) = self.cable.take().expect("a cable");
        cable.shutdown(Shutdown::Write).unwrap();
        listener.join().unwrap()
    }

    /// Waits for the next line of the log that has `text`, and gives what follows that in it.
    #[track_caller]
    pub(crate) fn expect(&mut self, text: &str) -> String {
        loop {
            while let Some(len) = self.log[self.read_up_to..].iter().position(|&it| it == b'\n') {
                let line = String::from_utf8_lossy(&self.log[self.read_up_to..][..len]);
                self.read_up_to += len + 1;
                if let Some((_, rest)) = line.split_once(text) {
                    return rest.to_owned();
                }
            }
            match self.runner.receive_some() {
                Ok(bytes) => self.log.extend(bytes),
                Err(failure) => panic!("no `{text}`: {failure}\n{}", self.log_without_events()),
            }
        }
    }

    /// Waits for a line such as `saved at tick 12, hash 0badcafe`.
    #[track_caller]
    pub(crate) fn moment(&mut self, what: &str) -> Moment {
        let rest = self.expect(&format!("{what} at tick "));
        let (tick, hash) = rest.split_once(", hash ").unwrap();
        Moment { tick: tick.parse().unwrap(), hash: hash.trim().to_owned() }
    }

    /// Sends a request, and waits for the moment of its answer.
    #[track_caller]
    pub(crate) fn ask(&mut self, request: &str, answer: &str) -> Moment {
        self.send(format!("{request}\n"));
        self.moment(answer)
    }

    pub(crate) fn run_past(&mut self, tick: u64) -> Moment {
        loop {
            match self.ask("status", "running") {
                moment if moment.tick > tick => return moment,
                _ => thread::sleep(Duration::from_millis(30)),
            }
        }
    }

    pub(crate) fn load(&mut self, save: &[u8]) {
        self.send(format!("load {}\r\n", save.len()));
        self.expect("send the save");
        self.send(save);
    }

    /// The lines of the log that were passed or found.
    pub(crate) fn log(&self) -> String {
        String::from_utf8_lossy(&self.log[..self.read_up_to]).into_owned()
    }

    fn log_without_events(&self) -> String {
        let log = self.log();
        Vec::from_iter(log.lines().filter(|line| !line.contains("  tick "))).join("\n")
    }

    /// Halts the chip for a look at its memory.
    pub(crate) fn peek(&mut self, range: Range<u64>) -> Vec<u8> {
        self.probe.halt();
        let bytes = self.probe.read(range);
        self.probe.resume();
        bytes
    }

    /// The deepest that the stack has been.
    pub(crate) fn stack_bytes(&mut self) -> u64 {
        let stack = self.peek(FIRMWARE.stack());
        stack.into_iter().skip_while(|&byte| byte == STACK_PAINT).count() as u64
    }
}

/// Waits for QEMU to open a socket on the desk.
fn connect(desk: &Desk, name: &str) -> Option<UnixStream> {
    let start = Instant::now();
    while start.elapsed() < LIMIT {
        if let Ok(socket) = UnixStream::connect(desk.path(name)) {
            socket.set_read_timeout(Some(LIMIT)).unwrap();
            socket.set_write_timeout(Some(LIMIT)).unwrap();
            return Some(socket);
        }
        thread::sleep(Duration::from_millis(10));
    }
    None
}
