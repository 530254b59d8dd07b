//! Answers on the serial port, and keeping its text and its files apart.

use thorp_core::{Command, Tick};
use thorp_tools::{Replay, Run, Verdict};

use crate::{
    device::Device,
    serial::assert_on_course,
    worlds::{HAMLET, scenario},
};

/// What a file might hold, and would be seen if it were read as requests.
const LIKE_REQUESTS: &[u8] = b"\nsleep 0\nend\nnew\n?status\n";

/// The lines that the port has sent, once all requests are served.
fn answers(device: &mut Device) -> Vec<String> {
    device.send("end\n");
    device.expect("nothing is recorded");
    String::from_utf8(device.unplug()).unwrap().split_terminator("\r\n").map(Into::into).collect()
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn only_a_line_that_starts_with_a_question_mark_is_answered() {
    let mut device = Device::new();
    device.send("status\npick\nfeed\nleds\nhelp\ndance\nsleep 99\nsave\nnew\n");
    assert_eq!(answers(&mut device), [""; 0]);

    let now = device.ask("?status", "running");
    let too_big = device.desk.save_of("hamlet.toml --ticks 0 --set limits.agents=33");
    let long = format!("?{}\n", "x".repeat(80));
    let load = [format!("?load {}\n", too_big.len()).as_bytes(), &too_big].concat();
    let exchanges: [(&[u8], &[&str]); 11] = [
        (b"?\n", &["ok move SLOT X Y, "]),
        (b"?feed\n", &["error nobody is picked"]),
        (b" ? pick\r\n", &["ok picked 1, satiation "]),
        (b"?feed\r", &["ok fed 1, satiation "]),
        (b"?sleep 1\n", &["ok done at tick "]),
        (b"?feed\n", &["error refused: asleep"]),
        (b"?sleep 99\n", &["error refused: unknown-agent"]),
        (b"?dance\n", &["error no such request"]),
        (long.as_bytes(), &["error the line is too long"]),
        (&load, &["ok send the save", "error not loaded: there is no room for 33 agents"]),
        (b"?new\n", &["ok started at tick 0, hash "]),
    ];
    exchanges.iter().for_each(|(line, _)| device.send(line));
    let answers = answers(&mut device);
    assert_eq!(answers[0], format!("ok running at tick {}, hash {}", now.tick, now.hash));
    let expected = Vec::from_iter(exchanges.iter().flat_map(|(_, answers)| *answers));
    assert_eq!(answers.len(), 1 + expected.len(), "{answers:#?}");
    for (answer, start) in answers[1..].iter().zip(expected) {
        assert!(answer.starts_with(start), "`{answer}` for `{start}`");
    }
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn no_answer_gets_into_a_save_or_a_recording() {
    let mut device = Device::new();
    let dumped = device.ask("?dump", "dumped");
    device.ask("status", "running");
    let save = device.unplug();
    assert_eq!(Run::from_save(&save).unwrap().world().hash().to_string(), dumped.hash);
    assert_eq!(save.len(), device.desk.save_of("hamlet.toml --ticks 0").len());

    device.send("?record\n?status\n?\n?dance\n?dump\n?pick\n?feed\n");
    device.ask("?end", "recorded");
    device.ask("status", "running");
    let recording = device.unplug();
    assert!(matches!(Replay::open(&recording).unwrap().verify().unwrap(), Verdict::Confirmed));
    // A reader passes over what follows the last part, which is a tag and three words.
    assert!(recording[recording.len() - 16..].starts_with(b"DONE"));
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn the_bytes_of_a_load_during_a_recording_are_not_read_as_requests() {
    let mut device = Device::new();
    let save = device.desk.save_of("hamlet.toml --ticks 0 --seed 2");
    let start = device.ask("record", "recording");
    for (file, line_end) in [(&*save, "\n"), (LIKE_REQUESTS, "\n"), (LIKE_REQUESTS, "\r\n")] {
        device.send([format!("load {}{line_end}", file.len()).as_bytes(), file].concat());
        device.expect("a recording is under way");
    }
    device.send("wake 0\n");
    let end = device.ask("end", "recorded");
    assert!(!device.log().contains("a line is refused"), "{}", device.log());

    let recording = device.unplug();
    let replay = Replay::open(&recording).unwrap();
    assert!(matches!(replay.verify().unwrap(), Verdict::Confirmed));
    let given = Vec::from_iter((start.tick..end.tick).flat_map(|it| replay.commands_at(Tick(it))));
    assert!(matches!(given[..], [(_, Command::Wake { .. })]), "{given:?}");
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn a_save_that_its_load_did_not_take_is_not_read_as_requests() {
    let mut device = Device::new();
    let save = device.desk.save_of("hamlet.toml --ticks 0 --seed 2");
    let file = [&save[..600], LIKE_REQUESTS].concat();
    for (bytes, refusals) in [
        ([b"laod 600\n", &*file].concat(), &["UnknownRequest", "StrayBytes"][..]),
        ([b"load 100\n", &*file].concat(), &["not loaded", "StrayBytes"]),
        ([b"load mine.save\n", LIKE_REQUESTS].concat(), &["BadArguments"]),
        // What comes late for that one.
        (file[8..].to_vec(), &["StrayBytes"]),
    ] {
        device.send(bytes);
        refusals.iter().for_each(|refusal| _ = device.expect(refusal));
    }
    assert_on_course(scenario(HAMLET).start(), &device.ask("status", "running"));
    assert_eq!(device.log().matches("started at").count(), 1);
    assert_eq!(device.unplug(), b"");
}
