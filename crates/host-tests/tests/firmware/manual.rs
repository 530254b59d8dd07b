//! The commands in `docs/firmware.md`, run as they stand there.

use std::fs;

use thorp_core::Tick;
use thorp_tests::cross;
use thorp_tools::{Replay, Run, Timeline};

use crate::{device::Device, serial::assert_on_course};

/// The fenced blocks in `language` between a heading and the next.
pub(crate) fn blocks(heading: &str, language: &str) -> Vec<String> {
    let page = fs::read_to_string(cross::repository().join("docs/firmware.md")).unwrap();
    let (_, rest) = page.split_once(&format!("# {heading}\n")).expect(heading);
    let section = rest.split("\n##").next().unwrap();
    let fenced = section.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| Some(block.strip_prefix(language)?.to_owned())).collect()
}

/// Runs the one script under `heading`, after the one that names the port.
fn follow(device: &Device, heading: &str) -> String {
    let [port, script] = ["The serial port", heading].map(|it| blocks(it, "sh").swap_remove(0));
    let port = port.lines().find(|line| line.starts_with("port=")).unwrap();
    device.desk.shell(&format!("{port}\n{script}"))
}

#[test]
#[ignore = "needs QEMU, qemu-run, socat and Rust's Arm targets, which .ci/firmware installs"]
fn a_scenario_goes_on_and_a_save_and_a_recording_come_off() {
    let mut device = Device::new();
    device.desk.shell(&blocks("The serial port", "sh")[0]);
    device.expect(": Move {");

    let outline = |text: &str| text.trim().replace(|it: char| !it.is_ascii_alphabetic(), "");
    let (shown, example) = (follow(&device, "Answers"), blocks("Answers", "text").swap_remove(0));
    assert_eq!(outline(&shown), outline(&example));

    follow(&device, "A scenario onto the device");
    let loaded = device.moment("loaded");
    let mine = Run::from_save(&fs::read(device.desk.path("mine.save")).unwrap()).unwrap();
    assert_eq!(mine.world().view().seed(), 7);
    assert_on_course(mine.clone(), &loaded);

    let shown = follow(&device, "A save off the device");
    let dumped = device.moment("dumped");
    assert!(shown.contains(&dumped.hash) && shown.contains("cutter-1"), "{shown}");
    assert_on_course(mine, &dumped);

    let shown = follow(&device, "A recording off the device");
    let (start, end) = (device.moment("recording"), device.moment("recorded"));
    assert!(shown.contains("sleep edda"), "{shown}");

    // The viewer opens files by these calls.
    let read = |name| fs::read(device.desk.path(name)).unwrap();
    let timeline = Timeline::new(Run::from_save(&read("device.save")).unwrap());
    assert_eq!(timeline.run().world().hash().to_string(), dumped.hash);
    let timeline = Timeline::new(Replay::open(&read("device.rec")).unwrap().start().unwrap());
    assert_eq!(timeline.tick(), Tick(start.tick));
    assert_on_course(timeline.run().clone(), &end);
}
