//! The running firmware: its timer, its log, and the requests on its serial port.

use std::{ops::Range, thread, time::Duration};

use thorp_core::{Command, Issuer, Point, Rate, Stat, Tick, Value};
use thorp_tools::{Replay, Run, Verdict};
use twox_hash::XxHash32;

use crate::{
    device::{Device, Moment},
    probe::hex,
    worlds::{HAMLET, scenario},
};

/// The period of the nRF51's first timer, in microseconds.
const TIMER_PERIOD: Range<u64> = 0x4000_8540..0x4000_8544;
const WAIT_FOR_INTERRUPT: [u8; 2] = [0x30, 0xbf];

/// That the device is where the host gets to from `run`.
#[track_caller]
pub(crate) fn assert_on_course(mut run: Run, moment: &Moment) {
    while run.world().tick().0 < moment.tick {
        run.step(&mut ());
    }
    assert_eq!(run.world().hash().to_string(), moment.hash, "at tick {}", moment.tick);
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn it_plays_the_built_in_world_and_logs_its_events() {
    let mut device = Device::in_a_hurry();
    assert_eq!(device.moment("started").tick, 0);
    for event in ["JobAssigned {", "JobDelivered {", "Ate {"] {
        device.expect(event);
    }
    assert_on_course(scenario(HAMLET).start(), &device.run_past(600));
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn it_sleeps_between_ticks_that_come_at_the_worlds_rate() {
    let mut device = Device::new();
    assert_eq!(device.peek(TIMER_PERIOD), 100_000u32.to_le_bytes());
    let is_asleep = |_| {
        thread::sleep(Duration::from_millis(7));
        device.probe.halt();
        let next = device.probe.program_counter();
        let last = device.probe.read(next - 2..next);
        device.probe.resume();
        last == WAIT_FOR_INTERRUPT
    };
    let asleep = (0..200).map(is_asleep).filter(|&is_asleep| is_asleep).count();
    assert!(asleep > 100, "asleep at {asleep} of 200 samples");

    let save = device.desk.save_of("hamlet.toml --ticks 0 --set ticks_per_second=25");
    device.load(&save);
    device.moment("loaded");
    assert_eq!(device.peek(TIMER_PERIOD), 40_000u32.to_le_bytes());
    assert_on_course(Run::from_save(&save).unwrap(), &device.run_past(5));
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn commands_are_obeyed_logged_and_recorded() {
    let mut device = Device::new();
    let edda = scenario(HAMLET).names().agent("edda").unwrap();
    let value = Value::Rate(Rate::ratio(-5, 4));
    let set_stat = Command::SetStat { agent: edda, stat: Stat::ActiveHealth, value };
    let start = device.ask("record", "recording");
    device.send(format!("sleep 0\rwake 0\r\n  move 0 12 34 \ndo {}\n", hex(&set_stat.to_bytes())));
    let logged = device.expect(": Move {");
    assert!(logged.contains("x: 12.000000000, y: 34.000000000"), "{logged}");
    let logged = device.expect(": SetStat {");
    assert!(logged.contains("(-1.250000000)"), "{logged}");
    device.send("sleep 32\nnew\n");
    device.expect("CommandRejected");
    device.expect("a recording is under way");
    let end = device.ask("end", "recorded");

    let recording = device.unplug();
    let replay = Replay::open(&recording).unwrap();
    assert!(matches!(replay.verify().unwrap(), Verdict::Confirmed));
    let given = Vec::from_iter((start.tick..end.tick).flat_map(|it| replay.commands_at(Tick(it))));
    let obeyed = [
        Command::Sleep { agent: edda },
        Command::Wake { agent: edda },
        Command::Move { agent: edda, to: Point::new(12, 34), run: false },
        set_stat,
    ];
    assert_eq!((&given[..4], given.len()), (&obeyed.map(|it| (Issuer::Admin, it))[..], 5));
    let run = replay.at(Tick(end.tick)).unwrap();
    assert_eq!(run.world().agent(edda).unwrap().destination(), Some(Point::new(12, 34)));
    assert_on_course(run, &end);
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn a_bad_line_is_refused_with_its_cause_and_changes_nothing() {
    let mut device = Device::new();
    for (line, cause) in [
        (b"dance".to_vec(), "UnknownRequest"),
        (vec![0xff, 0, 0x89], "UnknownRequest"),
        (b"move 0 1".to_vec(), "BadArguments"),
        (b"move 0 1 40000".to_vec(), "BadArguments"),
        (b"sleep 4294967296".to_vec(), "BadArguments"),
        (b"save now".to_vec(), "BadArguments"),
        (b"do 01".to_vec(), "BadArguments"),
        (format!("do {}", "0g".repeat(32)).into(), "BadArguments"),
        (format!("do {}", "00".repeat(32)).into(), "NoSuchCommand"),
        (format!("sleep 0{}", " ".repeat(500)).into(), "TooLong"),
    ] {
        device.send([line, vec![b'\n']].concat());
        assert_eq!(device.expect("a line is refused: "), cause);
    }
    device.send("end\n");
    device.expect("nothing is recorded");
    assert_on_course(scenario(HAMLET).start(), &device.ask("status", "running"));
}

/// The hamlet with a checksum that is right, and a ledger that is not.
fn impossible(mut save: Vec<u8>) -> Vec<u8> {
    let after_ledgers = save.windows(4).position(|tag| tag == b"BUFF").unwrap();
    save[after_ledgers - 8] ^= 1;
    let (front, checksum) = save.split_last_chunk_mut().unwrap();
    *checksum = XxHash32::oneshot(0, front).to_le_bytes();
    save
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn a_bad_save_is_refused_with_its_cause_and_the_world_goes_on() {
    let mut device = Device::new();
    let good = device.desk.save_of("hamlet.toml --ticks 0 --seed 2");
    let mut damaged = good.clone();
    damaged[2000] ^= 1;
    let too_big = device.desk.save_of("hamlet.toml --ticks 0 --set limits.agents=33");
    let mut before = device.run_past(2);
    for (save, cause) in [
        (b"format = 1\nnew\n".to_vec(), "Foreign"),
        (damaged, "Damaged"),
        (too_big, "TooBig { table: Agents, needed: 33 }"),
        ([good.clone(), b"\nnew\n".repeat(1500)].concat(), "it is larger than a bank"),
        (impossible(good), "Impossible("),
    ] {
        device.load(&save);
        let refusal = device.expect("not loaded: ");
        assert!(refusal.starts_with(cause), "{refusal}");
        let after = device.ask("status", "running");
        assert!(after.tick >= before.tick);
        assert_on_course(scenario(HAMLET).start(), &after);
        before = after;
    }
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn a_save_that_does_not_come_is_given_up() {
    let mut device = Device::in_a_hurry();
    device.send("load 5000\n");
    device.expect("not loaded: only 0 of 5000 bytes came");
    assert_on_course(scenario(HAMLET).start(), &device.ask("status", "running"));
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn it_warns_that_a_scenarios_own_commands_are_left_out() {
    let mut device = Device::new();
    let cue = r#"commands = [{ tick = 1, do = "sleep", agent = "edda" }]"#;
    device.desk.shell(&format!("{{ echo '{cue}'; cat hamlet.toml; }} > cued.toml"));
    let save = device.desk.save_of("cued.toml --ticks 0");
    assert!(!device.log().contains("[[commands]]"));
    device.load(&save);
    device.expect("[[commands]] are not given on the device");
    device.moment("loaded");
}
