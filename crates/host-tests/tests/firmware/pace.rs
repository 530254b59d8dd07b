//! What a recorded tick takes of the chip and of the line, and so how many fit into a second.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::net::UnixStream,
};

use serde_json::Value;
use thorp_core::{Entry, Recording};

use crate::{
    device::{Device, HURRY},
    tools::Desk,
};

const TICKS: u64 = 600;
const CYCLES_A_SECOND: f64 = 16e6;
/// 115,200 baud, with a start bit and a stop bit.
const BYTES_A_SECOND: f64 = 11_520.0;
const HAMLET_TICKS_A_SECOND: f64 = 10.0;

/// QEMU's monitor, which counts the instructions that the chip has run.
struct Monitor(BufReader<UnixStream>);

impl Monitor {
    fn ask(&mut self, command: &str) -> Value {
        self.0.get_mut().write_all(format!(r#"{{"execute":"{command}"}}"#).as_bytes()).unwrap();
        let lines = (&mut self.0).lines().map(|line| line.unwrap().parse::<Value>().unwrap());
        let mut replies = lines.filter(|it| it.get("return").or(it.get("error")).is_some());
        replies.next().unwrap()["return"].take()
    }

    /// The instructions so far, and the tick that they led to.
    fn read(&mut self, device: &mut Device) -> [u64; 2] {
        // The line's end reaches a halted chip, so the answer is of that tick or the next.
        device.send("status");
        device.expect("  tick ");
        device.probe.halt();
        device.send("\n");
        let instructions = self.ask("query-replay")["icount"].as_u64().unwrap();
        device.probe.resume();
        [instructions, device.moment("running").tick]
    }
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn a_recording_keeps_up_with_the_hamlet() {
    let mut device = Device::start(Desk::new(), &[HURRY, "qmp=unix:qmp.sock,server=on,wait=off"]);
    let mut monitor = Monitor(BufReader::new(device.socket("qmp.sock")));
    monitor.ask("qmp_capabilities");
    let start = device.ask("record", "recording");
    let before = monitor.read(&mut device);
    // Each `status` would cost a hash, so the time is told by the events.
    while tick_of_next_event(&mut device) < before[1] + TICKS {}
    let after = monitor.read(&mut device);
    let end = device.ask("end", "recorded");

    let recording = device.unplug();
    let keyframes = Recording::open(&recording).unwrap().entries().map(|entry| match entry {
        Entry::Keyframe(_, save) => save.len(),
        _ => 0,
    });
    let keyframes: usize = keyframes.sum();
    let bytes = (recording.len() - keyframes) as f64 / (end.tick - start.tick) as f64;
    let instructions = ((after[0] - before[0]) / (after[1] - before[1])) as f64;
    // The chip waits while a byte goes out, so the two times add up.
    let most_ticks =
        |cycles: f64| 1.0 / (instructions * cycles / CYCLES_A_SECOND + bytes / BYTES_A_SECOND);
    println!(
        "\nA recorded tick of the hamlet: {instructions} instructions and {bytes:.1} bytes\n  \
         a keyframe: {} bytes\n  \
         ticks a second at 1, 1.5 and 2 cycles for an instruction: {:.1?}\n",
        keyframes / 2,
        [1.0, 1.5, 2.0].map(most_ticks),
    );
    assert!(most_ticks(2.0) > HAMLET_TICKS_A_SECOND);
}

fn tick_of_next_event(device: &mut Device) -> u64 {
    device.expect("  tick ").split_once(':').unwrap().0.parse().unwrap()
}
