//! Nothing that goes into a file is lost on the way.

use std::{fs, io::Write, process::Stdio};

use thorp_core::{HostSection, Recorder, Snapshot};
use thorp_tools::Scenario;

use crate::Desk;

type Section = ([u8; 4], Vec<u8>);

impl Desk {
    /// A game's save of `jobs`, with sections of its own.
    fn with_save(self, file: &str, sections: &[(&[u8; 4], &[u8])]) -> Self {
        let sections = sections.iter().map(|&(tag, bytes)| HostSection::new(*tag, bytes).unwrap());
        let (scenario, mut bytes) = (Scenario::open("jobs", &[]).unwrap(), Vec::new());
        let write = |piece: &[u8]| bytes.write_all(piece);
        scenario.world().view().save(&Vec::from_iter(sections), write).unwrap();
        fs::write(self.0.path().join(file), bytes).unwrap();
        self
    }

    fn sections(&self, file: &str) -> Vec<Section> {
        let bytes = fs::read(self.0.path().join(file)).unwrap();
        let sections = Snapshot::open(&bytes).unwrap().host_sections();
        sections.filter(|it| it.tag() != *b"name").map(|it| (it.tag(), it.bytes().into())).collect()
    }
}

#[test]
fn a_hosts_sections_pass_through_saves_and_recordings() {
    let desk = Desk::new()
        .with_save("game.save", &[(b"game", b"score"), (b"a\0b\n", b""), (b"game", b"2")]);
    let own = desk.sections("game.save");
    assert_eq!(own.len(), 3);
    desk.thorp("run game.save --ticks 700 --save game.save --record game.rec");
    desk.thorp("inspect game.save --save copy.save");
    desk.thorp("inspect game.rec --at 650 --save past.save");
    assert_eq!(desk.json("inspect game.save")["tick"], 700);
    for file in ["game.save", "copy.save", "past.save"] {
        assert_eq!(desk.sections(file), own, "{file}");
    }
}

#[test]
fn a_diff_names_the_hosts_section_that_differs() {
    let desk = Desk::new()
        .with_save("a", &[(b"game", b"abc"), (b"more", b"")])
        .with_save("byte", &[(b"game", b"abd"), (b"more", b"")])
        .with_save("length", &[(b"game", b"ab"), (b"more", b"")])
        .with_save("fewer", &[(b"game", b"abc")])
        .with_save("order", &[(b"more", b""), (b"game", b"abc")]);
    desk.thorp("run a --ticks 9 --record a.rec --keyframe-every 0.2s");
    desk.thorp("run a --ticks 7 --record same.rec");
    desk.thorp("run byte --ticks 9 --record byte.rec");
    for (line, result) in [
        ("diff a byte", "tick 0: sections[game].bytes[2] 99 != 100\n"),
        ("diff a length", "tick 0: sections[game].length 3 != 2\n"),
        ("diff fewer a", "tick 0: sections[more].exists false != true\n"),
        ("diff a order", "tick 0: sections.order game, more != more, game\n"),
        ("diff a.rec byte", "tick 0: sections[game].bytes[2] 99 != 100\n"),
        ("diff a.rec byte.rec", "tick 0: sections[game].bytes[2] 99 != 100\n"),
    ] {
        let done = desk.thorp(line);
        assert_eq!((done.status, done.out.as_str()), (Some(1), result), "{line}");
    }
    assert_eq!(desk.thorp("diff a.rec same.rec").status, Some(0));
}

#[test]
fn a_recording_that_was_cut_before_a_section_changed_agrees_with_the_whole_one() {
    let (mut world, mut bytes) = (Scenario::open("jobs", &[]).unwrap().world().clone(), Vec::new());
    let mut write = |piece: &[u8]| bytes.write_all(piece);
    let score = |bytes| [HostSection::new(*b"game", bytes).unwrap()];
    let mut recorder = Recorder::start(&world.view(), &score(b"0"), &mut write).unwrap();
    world.step(&mut ());
    recorder.tick(world.hash(), &mut write).unwrap();
    recorder.keyframe(&world.view(), &score(b"1"), &mut write).unwrap();
    let desk = Desk::new();
    fs::write(desk.0.path().join("whole.rec"), &bytes).unwrap();
    fs::write(desk.0.path().join("cut.rec"), &bytes[..bytes.len() - 1]).unwrap();
    assert_eq!(desk.json("inspect cut.rec")["tick"], 1);
    assert_eq!(desk.thorp("diff whole.rec cut.rec").status, Some(0));
}

#[test]
fn a_path_that_names_a_folder_is_refused_and_nothing_is_written() {
    let desk = Desk::new().with("old", "kept");
    for flag in ["run --save", "run --record", "run --csv", "run --events", "sweep jobs --summary"]
    {
        for path in ["new/", "new/.", "old/"] {
            let done = desk.thorp(&format!("{flag} {path} --ticks 1"));
            assert!(done.status == Some(2) && done.err.contains("names a folder"), "{}", done.err);
        }
    }
    assert_eq!((desk.files(), desk.read("old")), (vec!["old".into()], "kept".into()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_costs_only_the_file_that_is_on_it() {
    let whole = Desk::new();
    let flags = ["--record a.rec", "--save a.save", "--csv a.csv", "--events a.jsonl"];
    let world = whole.thorp(&format!("run --ticks 3000 --json {}", flags.join(" "))).out;
    for lost in flags {
        let (desk, (flag, file)) = (Desk::new(), lost.split_once(' ').unwrap());
        let flags = flags.join(" ").replace(lost, &format!("{flag} /dev/full"));
        let done = desk.thorp(&format!("run --ticks 3000 --json {flags}"));
        assert_eq!((done.status, &done.out), (Some(2), &world), "{flag}");
        assert!(
            done.err.starts_with("error: /dev/full: cannot be written: No space"),
            "{}",
            done.err
        );
        assert_eq!(done.err.lines().count(), 1, "{}", done.err);
        assert_eq!(desk.files(), Vec::from_iter(whole.files().into_iter().filter(|it| it != file)));
        assert!(file == "a.save" || desk.thorp("inspect a.save --json").out == world);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_stops_once_all_its_files_have_failed() {
    let done = Desk::new().thorp("run --ticks 100000000000 --events /dev/full");
    assert!(done.status == Some(2) && done.err.contains("stopped at tick"), "{}", done.err);
}

#[cfg(unix)]
#[test]
fn a_recording_is_read_from_a_pipe() {
    let desk = Desk::new();
    desk.thorp("run --ticks 1300 --record a.rec");
    let mut child =
        desk.command("inspect /dev/stdin --at 700 --json").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&fs::read(desk.0.path().join("a.rec")).unwrap()).unwrap();
    let shown = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(shown, desk.thorp("run --ticks 700 --json").out);
}
