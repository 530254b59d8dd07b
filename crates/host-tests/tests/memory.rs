//! Memory and file sizes follow the work, and not the limits or the length of a run.

#[path = "../../host-tools/tests/loader/heap.rs"]
mod heap;

use std::{
    convert::Infallible,
    fs::{self, File},
    io::{BufWriter, Seek, SeekFrom, Write},
    path::Path,
};

use heap::peak_of;
use thorp_core::{HostSection, Recorder, Tick, Ticks};
use thorp_tools::{
    Replay, ReplayError, Run, RunRecorder, Scenario, Verdict,
    file::{self, Opened},
};

fn record<W: Write>(mut run: Run, ticks: u64, interval: u32, out: W) -> W {
    let mut recorder = RunRecorder::start(&run, Ticks(interval), out).unwrap();
    for _ in 0..ticks {
        run.step(&mut ());
        recorder.add_step(&run).unwrap();
    }
    recorder.finish(&run).unwrap()
}

fn open(path: &Path) -> Replay<'static> {
    let Opened::Recording(replay) = file::open(path).unwrap() else { panic!("it is a save") };
    *replay
}

fn save(run: &Run) -> Vec<u8> {
    let mut bytes = Vec::new();
    run.save(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_recording_is_read_in_memory_that_does_not_follow_its_length() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rec");
    // Many keyframes, and many hashes.
    for (text, ticks, interval) in
        [(Scenario::built_in_text("village").unwrap(), 100, 1), ("", 20_000, u32::MAX)]
    {
        let [short, long] = [ticks, 10 * ticks].map(|ticks| {
            let run = Scenario::parse("long", text).unwrap().start();
            record(run, ticks, interval, BufWriter::new(File::create(&path).unwrap()));
            peak_of(|| {
                let replay = open(&path);
                assert_eq!(replay.at(Tick(ticks - 1)).unwrap().world().tick(), Tick(ticks - 1));
                assert_eq!(replay.verify(), Ok(Verdict::Confirmed));
                assert_eq!(replay.diff(&replay), Ok(None));
            })
        });
        let len = fs::metadata(&path).unwrap().len();
        assert!(long < short + len / 100, "{short} and {long} bytes, for a file of {len}");
    }
}

#[test]
fn a_recording_that_changes_while_it_is_open_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rec");
    let run = Scenario::open("jobs", &[]).unwrap().start();
    let mut file = record(run, 300, 100, File::create(&path).unwrap());
    let replay = open(&path);
    file.seek(SeekFrom::End(-100)).and_then(|_| file.write_all(b"other")).unwrap();
    assert_eq!(replay.verify(), Err(ReplayError::Changed));
    file.set_len(20).unwrap();
    assert_eq!(replay.at(Tick(5)).err(), Some(ReplayError::Changed));
}

/// The village, with a `move` in each second.
fn scripted(ticks: u64) -> Run {
    let mut text = Scenario::built_in_text("village").unwrap().to_owned();
    for tick in (0..ticks).step_by(10) {
        text += &format!(
            "[[commands]]\ntick = {tick}\ndo = \"move\"\nagent = \"ada\"\nto = [9, {}]\n",
            tick % 70
        );
    }
    Scenario::parse("scripted", &text).unwrap().start()
}

#[test]
fn a_scripted_recording_grows_with_its_ticks_and_has_the_commands_to_come_at_each() {
    let [short, long] =
        [2_000, 20_000].map(|ticks| record(scripted(ticks), ticks, 600, Vec::new()));
    assert!(long.len() < 11 * short.len(), "{} and {} bytes", short.len(), long.len());

    let (replay, mut run) = (Replay::open(&short).unwrap(), scripted(2_000));
    for tick in 0..=2_000 {
        if tick % 200 == 0 {
            assert!(save(&replay.at(Tick(tick)).unwrap()) == save(&run), "at tick {tick}");
        }
        run.step(&mut ());
    }

    // It goes on past its end with the rest of the script.
    let cut = record(scripted(2_000), 700, 600, Vec::new());
    let mut resumed = Replay::open(&cut).unwrap().start().unwrap();
    (0..=2_000).for_each(|_| resumed.step(&mut ()));
    assert_eq!(resumed.world().hash(), run.world().hash());
}

#[test]
fn the_commands_of_any_tick_are_found_wherever_the_pages_of_a_recording_end() {
    let commands = |tick: u64| tick % 7 * (tick % 5) + if tick == 150 { 2_000 } else { 0 };
    let mut text = String::new();
    for tick in 0..400 {
        let entry = format!("[[commands]]\ntick = {tick}\ndo = \"custom\"\ntag = {tick}\n");
        text += &entry.repeat(commands(tick) as usize);
    }
    let bytes = record(Scenario::parse("busy", &text).unwrap().start(), 400, 170, Vec::new());
    let replay = Replay::open(&bytes).unwrap();
    let hashes: Vec<_> = replay.hashes().map(Result::unwrap).collect();
    assert_eq!(hashes.len(), 401);
    for tick in 0..400 {
        assert_eq!(replay.commands_at(Tick(tick)).count() as u64, commands(tick), "at tick {tick}");
        assert_eq!(replay.hash_at(Tick(tick)), Some(hashes[tick as usize]));
    }
    assert_eq!(replay.commands().count() as u64, (0..400).map(commands).sum::<u64>());
}

#[test]
fn sections_that_change_in_a_recording_are_those_of_each_ticks_keyframe() {
    let (mut world, mut bytes) = (Scenario::open("jobs", &[]).unwrap().world().clone(), Vec::new());
    let write = &mut |piece: &[u8]| {
        bytes.extend(piece);
        Ok::<_, Infallible>(())
    };
    let score = |score: &'static [u8]| [HostSection::new(*b"game", score).unwrap()];
    let Ok(mut recorder) = Recorder::start(&world.view(), &score(b"0"), write);
    for points in [b"0", b"1", b"2"] {
        for _ in 0..10 {
            world.step(&mut ());
            let Ok(()) = recorder.tick(world.hash(), write);
        }
        let Ok(()) = recorder.keyframe(&world.view(), &score(points), write);
    }

    let replay = Replay::open(&bytes).unwrap();
    assert_eq!(replay.verify(), Ok(Verdict::Confirmed));
    let mut run = replay.start().unwrap();
    for tick in 0..=30 {
        let expected = score([b"0", b"0", b"1", b"2"][tick as usize / 10]);
        assert!(run.host_sections().eq(expected), "at tick {tick}");
        assert!(replay.at(Tick(tick)).unwrap().host_sections().eq(expected), "at tick {tick}");
        run.step(&mut ());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn limits_that_are_not_used_take_no_resident_memory() {
    let text = "[limits]\nagents = 4194304\nnodes = 4194304\nstores = 65536\nown_stats = 16777216";
    let mut run = Scenario::parse("roomy", text).unwrap().start();
    run.step(&mut ());
    let worlds = [run.clone(), Run::from_save(&save(&run)).unwrap()];
    assert!(worlds.iter().all(|it| it.world().capacity().bytes() > 1 << 30));

    let status = fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let kibibytes: u64 = peak.trim_end_matches("kB").trim().parse().unwrap();
    assert!(kibibytes < 200_000, "{peak}");
}
