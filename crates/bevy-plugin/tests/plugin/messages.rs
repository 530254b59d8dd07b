//! Time, commands, events and recordings in a local game.

use std::fs::{self, File};

use bevy_thorp::*;
use bevy_time::{Time, Virtual};
use thorp_core::{Command, EventKind, Issuer, Refusal, Tick};
use thorp_tools::{Replay, Scenario, Verdict};

use crate::harness::{Harness, TEXT};

const BEEP: Command = Command::Custom { tag: 1, value: 0 };

#[test]
fn it_steps_at_the_worlds_rate_by_virtual_time() {
    let mut app = Harness::of(&format!("ticks_per_second = 20{TEXT}"));
    app.frames(39);
    assert_eq!(app.thorp().world().tick(), Tick(20));
    app.0.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(4.0);
    app.frames(10);
    assert_eq!(app.thorp().world().tick(), Tick(40));
    app.0.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.give(ThorpCommand::new(BEEP));
    app.frames(10);
    assert_eq!((app.thorp().world().tick(), app.heard().events.len()), (Tick(40), 1));
}

#[test]
fn a_command_is_the_first_players_and_its_refusal_is_an_event() {
    let mut app = Harness::of(TEXT);
    let agent = app.thorp().names().agent("bo").unwrap();
    app.give(ThorpCommand::new(Command::Sleep { agent }));
    app.frames(9);
    let [event] = app.heard().events[..] else { panic!() };
    assert!(matches!(
        event.kind,
        EventKind::CommandRejected {
            issuer: Issuer::Player(0),
            refusal: Refusal::OtherFaction,
            ..
        }
    ));
}

#[test]
fn each_event_comes_once_however_often_its_tick_is_played() {
    let mut run = Scenario::open("jobs", &[]).unwrap().start();
    let mut app = Harness::with(ThorpPlugin::run(run.clone()));
    app.frames(600);
    app.thorp_mut().rewind_to(Tick(20)).unwrap();
    app.frames(900);

    let mut events = Vec::new();
    (0..app.thorp().world().tick().0).for_each(|_| run.step(&mut events));
    assert!(run.world().tick() > Tick(200) && events.len() > 20);
    assert_eq!(app.heard().events, events);
}

#[test]
fn a_recording_has_the_commands_and_ends_when_the_past_is_changed() {
    let (mut app, folder) = (Harness::of(TEXT), tempfile::tempdir().unwrap());
    let path = folder.path().join("game.rec");
    app.thorp_mut().record(File::create(&path).unwrap()).unwrap();
    app.frames(10);
    app.give(ThorpCommand::new(BEEP));
    app.frames(30);
    let end = app.thorp().world().tick();
    app.thorp_mut().rewind_to(Tick(1)).unwrap();
    app.give(ThorpCommand::new(BEEP));
    app.frames(60);

    assert_eq!(app.heard().problems, ["the recording ends, since the past has been changed"]);
    let bytes = fs::read(path).unwrap();
    let replay = Replay::open(&bytes).unwrap();
    assert_eq!((replay.verify(), replay.commands().count()), (Ok(Verdict::Confirmed), 1));
    assert!(replay.recording().is_finished() && replay.recording().last_tick() == end);
}

#[test]
fn a_rewind_to_a_tick_that_is_still_to_come_says_which_there_are() {
    let mut app = Harness::of(TEXT);
    app.frames(30);
    let end = app.thorp().world().tick();
    let problem = app.thorp_mut().rewind_to(Tick(1000)).unwrap_err();
    assert_eq!(problem.to_string(), format!("the branch has only the ticks from 0 to {end}"));
    assert_eq!(app.thorp().world().tick(), end);
}
