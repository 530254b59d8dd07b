//! A program that lacks a game reads its files, and steps none.

use thorp_core::{Issuer, Refusal, Tick, Ticks};
use thorp_tools::{Fields, Loader, ReplayError, Run, RunRecorder, report};
use twox_hash::XxHash32;

use crate::orchard::*;

const READER: Loader = Loader::new().for_reading();

/// With a strike that nobody else has, from `odd_tick` on.
fn recording(odd_tick: Option<u64>) -> Vec<u8> {
    let mut run = start();
    let mut recorder = RunRecorder::start(&run, Ticks(100), Vec::new()).unwrap();
    for tick in 0..190 {
        if Some(tick) == odd_tick {
            run.apply(Issuer::Player(0), custom(STRIKE, 500), &mut ()).unwrap();
        }
        play(&mut run, 1);
        recorder.add_step(&run).unwrap();
    }
    recorder.finish(&run).unwrap()
}

fn json(run: &Run) -> serde_json::Value {
    let mut text = Vec::new();
    report::write_json(run, &mut text).unwrap();
    serde_json::from_slice(&text).unwrap()
}

#[test]
fn a_save_is_read_whole_and_stands_still() {
    let mut run = start();
    play(&mut run, 300);
    let mut read = READER.load(&save(&run)).unwrap();
    assert_eq!(json(&read)["game"]["state"], serde_json::to_value(state(&run)).unwrap());
    assert!(READER.why_read_only(&read).unwrap().contains("the game `orchard`"));
    assert_eq!(LOADER.why_read_only(&run), None);

    read.step(&mut ());
    assert_eq!(read.apply(Issuer::Admin, custom(HIRE, 0), &mut ()), Err(Refusal::ReadOnly));
    assert_eq!(save(&read), save(&run));
}

#[test]
fn a_recording_gives_its_keyframes_and_commands_and_no_tick_between() {
    let bytes = recording(None);
    let (replay, own) = (READER.replay(&bytes).unwrap(), LOADER.replay(&bytes).unwrap());
    assert_eq!(save(&replay.at(Tick(100)).unwrap()), save(&own.at(Tick(100)).unwrap()));
    assert!(replay.commands().map(|it| it.unwrap().0).eq([Tick(89), Tick(179)]));
    assert_eq!(replay.at(Tick(101)).err(), Some(ReplayError::ReadOnly));
    assert_eq!(replay.verify(), Err(ReplayError::ReadOnly));
}

#[test]
fn two_recordings_part_at_their_tick_and_the_next_keyframe_names_the_field() {
    let both = [recording(None), recording(Some(40))];
    for (loader, named_at, left) in [(READER, 100, 440), (LOADER, 41, 499)] {
        let [a, b] = both.each_ref().map(|bytes| loader.replay(bytes).unwrap());
        let parted = a.diff(&b).unwrap().unwrap();
        let fields = parted.fields.unwrap();
        assert_eq!(
            (parted.tick, parted.commands_differ, fields.tick),
            (Tick(41), true, Tick(named_at))
        );
        let wanted = format!("game.strike_left 0 != {left}");
        assert!(fields.first.iter().any(|it| it.to_string() == wanted), "{fields}");
    }
}

#[test]
fn no_bytes_in_the_place_of_a_state_make_a_reader_panic() {
    let (run, mut refused) = (start(), 0);
    let sound = save(&run);
    let at = sound.windows(6).position(|it| it == b"\xa7\x64hand").unwrap();
    for seed in 0..600 {
        let mut bytes = sound.clone();
        match seed {
            // Lists, and then lists of no stated length, as deep as there is room for.
            0 | 1 => bytes[at..at + 511].fill([0x81, 0x9f][seed as usize]),
            _ => (0..seed % 4 + 1).for_each(|nth| {
                let [place, byte, ..] = thorp_core::random(seed, nth, 0).to_le_bytes();
                bytes[at + usize::from(place % 64)] = byte;
            }),
        }
        let end = bytes.len() - 4;
        let checksum = XxHash32::oneshot(0, &bytes[..end]);
        bytes[end..].copy_from_slice(&checksum.to_le_bytes());

        let read = READER.load(&bytes).unwrap();
        assert_eq!(Fields::between(&read, &run).count == 0, bytes == sound);
        report::write_json(&read, &mut Vec::new()).unwrap();
        report::write_state(&read, &mut Vec::new()).unwrap();
        refused += u32::from(LOADER.load(&bytes).is_err());
    }
    assert!(refused > 500, "{refused}");
}
