//! The LEDs and the buttons, seen at the chip's pins.

use std::collections::BTreeSet;

use thorp_core::{Command, Issuer, Meter, Num, Point, Thing, Tick};
use thorp_tools::{Replay, Run, Verdict};

use crate::{
    bench::{BUTTON_A, BUTTON_B, Bench},
    device::{Device, FIRMWARE, INTERRUPT_BYTES},
    probe::hex,
    tools::Desk,
};

const GPIO_OUT: u64 = 0x5000_0504;
const GPIO_DIR: u64 = 0x5000_0514;
/// The registers that say which pins the serial port sends and receives on.
const SERIAL_PINS: [u32; 2] = [0x50c, 0x514];

const VILLAGE: &str = "40040 00000 00008 06000 00600";
const CROSS: &str = "90009 09090 00900 09090 90009";

fn still_world() -> Vec<u8> {
    let desk = Desk::new();
    desk.put("still.toml", include_bytes!("still.toml"));
    desk.save_of("still.toml --ticks 0")
}

/// Gives a command, and waits until the LEDs show the village after it.
fn give(bench: &mut Bench, command: Command) {
    bench.run(|device| {
        device.send(format!("do {}\n", hex(&command.to_bytes())));
        device.expect("done at tick");
    });
    bench.wait(1000);
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn the_pins_are_those_of_the_board_and_light_the_village() {
    let save = still_world();
    let mut bench = Bench::new(&save);
    let (leds, sender) = (0xfff << 4, 1 << 24);
    assert_eq!(bench.device.wires.read(GPIO_DIR), leds | sender);
    assert_eq!(bench.device.wires.read(GPIO_OUT) & sender, sender);
    assert_eq!(SERIAL_PINS.map(|it| bench.serial_setting(it)), [24, 25]);
    assert_eq!(bench.look(), VILLAGE);

    let sent = bench.run(|device| {
        device.send("?leds\n");
        device.ask("status", "running");
        device.unplug()
    });
    assert_eq!(String::from_utf8(sent).unwrap(), format!("ok leds {VILLAGE}\r\n"));

    // One who leaves the area stays at its edge, and the dead are not shown.
    let run = Run::from_save(&save).unwrap();
    let [ann, bo] = ["ann", "bo"].map(|name| run.names().agent(name).unwrap());
    give(&mut bench, Command::Place { agent: ann, at: Point::new(2, 68) });
    give(&mut bench, Command::Damage { agent: bo, amount: Num::MAX });
    assert_eq!(bench.look(), "40000 00000 00008 04000 40600");
    for _ in 0..2 {
        bench.press(BUTTON_A);
        assert_eq!(bench.device.expect("picked "), "1, satiation 45%");
    }
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn the_buttons_pick_a_villager_and_feed_it_in_a_recording_that_verifies() {
    let save = still_world();
    let mut bench = Bench::new(&save);
    let start = bench.run(|device| device.ask("record", "recording"));
    bench.press(BUTTON_B);
    bench.device.expect("nobody is picked");
    assert_eq!(bench.look(), CROSS);

    // The first agent needs no food. A button that is held counts once.
    bench.hold(BUTTON_A, true);
    bench.wait(200);
    bench.hold(BUTTON_A, false);
    assert_eq!(bench.device.expect("picked "), "1, satiation 45%");
    assert_eq!(bench.look(), "00000 00000 99000 99999 99999");
    for (fed, gauge) in
        [("75%", "00000 99990 99999 99999 99999"), ("100%", "99999 99999 99999 99999 99999")]
    {
        bench.press(BUTTON_B);
        assert_eq!(bench.device.expect("fed 1, satiation "), fed);
        assert_eq!(bench.look(), gauge);
    }

    bench.press(BUTTON_A);
    assert_eq!(bench.device.expect("picked "), "2, satiation 10%");
    bench.wait(1000);
    let blinks = BTreeSet::from_iter((0..5).map(|_| bench.look()));
    let expected = ["00000", "09000"].map(|row| VILLAGE.replace("06000", row));
    assert_eq!(blinks, expected.into());

    let (end, recording) = bench.run(|device| (device.ask("end", "recorded"), device.unplug()));
    let replay = Replay::open(&recording).unwrap();
    assert!(matches!(replay.verify().unwrap(), Verdict::Confirmed));
    let run = replay.at(Tick(end.tick)).unwrap();
    let (agent, item) = (run.names().agent("ann").unwrap(), run.names().item("loaf").unwrap());
    let meal =
        [Command::Give { to: Thing::Agent(agent), item, amount: 1 }, Command::Eat { agent, item }];
    let given = Vec::from_iter((start.tick..end.tick).flat_map(|it| replay.commands_at(Tick(it))));
    assert_eq!(given, meal.map(|it| (Issuer::Admin, it)).repeat(2));
    assert_eq!(run.world().agent(agent).unwrap().meter(Meter::Satiation), Some(Num::whole(100)));
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn every_villager_of_the_hamlet_can_be_fed_within_the_stack() {
    let mut device = Device::new();
    device.ask("record", "recording");
    device.run_past(3);
    // The warden in slot 0 needs no food.
    for slot in (1..32).chain([1]) {
        device.send("pick\nfeed\n");
        device.expect(&format!("fed {slot}, satiation"));
    }
    let (deepest, room) = (device.stack_bytes(), FIRMWARE.stack().count() as u64);
    assert!(deepest + INTERRUPT_BYTES <= room, "{deepest} of {room} bytes");
}
