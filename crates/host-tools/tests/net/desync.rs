//! A planted desync is caught, and named by its field.

use std::{fs, path::PathBuf, process};

use thorp_core::{Command, Tick};
use thorp_tools::{
    Replay, Verdict,
    net::{Config, Desync, Mode, State},
};

use crate::{
    network::{CLEAN, LOSSY, Weather, address},
    party::{Guest, MODES, Party, SPECTATOR, village},
};

/// Gives the first tick whose hash it changes.
fn plant(guest: &mut Guest) -> Tick {
    let edda = guest.peer.initial().names().agent("edda").unwrap();
    guest.peer.plant_desync(Command::SetWord { thing: edda.into(), word: 7 }).unwrap();
    Tick(guest.peer.confirmed().world().tick().0 + 1)
}

fn desync(guest: &Guest) -> Desync {
    let State::Desynced(desync) = guest.state() else { panic!("{:#?}", guest.peer) };
    desync
}

fn recording(guest: &Guest) -> PathBuf {
    desync(guest).recording.unwrap()
}

fn caught_and_named(mode: Mode, weather: Weather) {
    let mut party = Party::of(3, (1, weather), |player, config| {
        if player == 0 { config.spectator(address(SPECTATOR)) } else { config }.mode(mode)
    });
    party.join(SPECTATOR, Config::watching(address(0)), village());
    party.play_until(25);
    let tick = plant(&mut party.guests[1]);
    party.play_until(usize::MAX);
    party.wait_for_the_end();

    let second = village().world().view().tick_rate().get();
    for guest in &party.guests {
        assert_eq!(desync(guest).tick, tick);
        assert!(guest.peer.status().in_step_until < tick);
        let late = guest.peer.newest().world().tick().0 - tick.0;
        assert!(late <= u64::from(second), "{late} ticks");
    }
    assert_eq!([0, 2, 3].map(|nth| desync(&party.guests[nth]).player), [1; 3]);

    let verdict = |nth: usize| {
        let bytes = fs::read(recording(&party.guests[nth])).unwrap();
        Replay::open(&bytes).unwrap().verify().unwrap()
    };
    assert!(verdict(0) == Verdict::Confirmed && matches!(verdict(1), Verdict::Desync(..)));

    for good in [0, 2, 3] {
        let files = [recording(&party.guests[good]), recording(&party.guests[1])];
        let diff =
            process::Command::new(env!("CARGO_BIN_EXE_thorp")).arg("diff").args(files).output();
        let (diff, expected) = (diff.unwrap(), format!("tick {tick}: agents[edda].word 0 != 7\n"));
        let text = String::from_utf8(diff.stdout).unwrap();
        assert!(text.starts_with(&expected), "{text}");
        assert_eq!(diff.status.code(), Some(1));
    }
}

#[test]
fn in_lockstep_it_is_caught_within_a_second_and_named() {
    caught_and_named(Mode::Lockstep, CLEAN);
    caught_and_named(Mode::Lockstep, LOSSY);
}

#[test]
fn with_rollback_it_is_caught_within_a_second_and_named() {
    caught_and_named(Mode::Rollback, CLEAN);
    caught_and_named(Mode::Rollback, Weather { delay_ms: 900, ..LOSSY });
}

#[test]
fn one_in_the_first_or_the_last_tick_is_caught() {
    for (mode, before) in MODES.into_iter().flat_map(|mode| [(mode, 0), (mode, 11)]) {
        let mut party = Party::of(2, (1, CLEAN), |_, config| config.mode(mode).ticks(12));
        let is_there = |guest: &Guest| guest.fed.len() == before;
        party.wait_until(|party| party.guests.iter().any(is_there));
        let tick = plant(party.guests.iter_mut().find(|guest| is_there(guest)).unwrap());
        party.wait_for_the_end();
        assert_eq!([0, 1].map(|nth| desync(&party.guests[nth]).tick), [tick; 2]);
    }
}

#[test]
fn a_spectators_own_stops_only_the_spectator() {
    let mut party = Party::of(2, (1, CLEAN), |player, config| {
        if player == 0 { config.spectator(address(SPECTATOR)) } else { config }.ticks(40)
    });
    party.join(SPECTATOR, Config::watching(address(0)), village());
    party.play_until(10);
    let tick = plant(&mut party.guests[2]);
    party.wait_for_the_end();
    assert_eq!(desync(&party.guests.remove(2)).tick, tick);
    party.assert_agreed(40);
}

#[test]
fn an_earlier_recording_is_kept_and_a_missing_folder_is_reported() {
    let mut party = Party::of(2, (1, CLEAN), |_, config| config);
    let earlier = party.folder.path().join("desync-1-player-0.rec");
    fs::write(&earlier, "earlier").unwrap();
    plant(&mut party.guests[0]);
    party.wait_for_the_end();
    assert_eq!(fs::read(earlier).unwrap(), b"earlier");
    assert!(recording(&party.guests[0]).ends_with("desync-1-player-0.2.rec"));

    let mut party = Party::of(2, (1, CLEAN), |_, config| config);
    fs::remove_dir(party.folder.path()).unwrap();
    plant(&mut party.guests[0]);
    party.wait_for_the_end();
    let message = party.guests[1].state().to_string();
    assert!(message.starts_with("desync at tick 1: "), "{message}");
    assert!(message.contains("desync-1-player-1.rec cannot be written: "), "{message}");
}
