//! The stock command and the files of a game that it lacks, and `carry`.

use std::fs::{self, File};

use serde::{Deserialize, Serialize};
use serde_json::json;
use thorp_core::{Game, Standard, Ticks, Turn};
use thorp_tools::{Loader, Override, RunRecorder};

use crate::Desk;

#[derive(Clone, Serialize, Deserialize)]
struct Clock {
    beats: u32,
}

impl Game for Clock {
    const NAME: &str = "clock";
    type Policy = Standard;

    fn on_tick(&mut self, _: &mut Turn<'_>) {
        self.beats += 1;
    }
}

const TEXT: &str =
    "items.ore = {}\nkinds.elf = {}\nagents = [{ name = 'elf', kind = 'elf', at = [1, 1] }]
commands = [{ tick = 4, do = 'sleep', agent = 'elf' }]\n";

/// With `a.rec` and `a.save`, and the same for `b`, whose clock is ahead.
fn desk() -> Desk {
    let desk = Desk::new();
    for (name, beats) in [("a", 0), ("b", 5)] {
        let file = |sort| File::create(desk.0.path().join(format!("{name}.{sort}"))).unwrap();
        let scenario =
            Loader::of::<Clock>().parse("clock", TEXT, &[Override::new("game.beats", beats)]);
        let mut run = scenario.unwrap().start();
        let mut recorder = RunRecorder::start(&run, Ticks(10), file("rec")).unwrap();
        for _ in 0..25 {
            run.step(&mut ());
            recorder.add_step(&run).unwrap();
        }
        recorder.finish(&run).unwrap();
        run.save(&mut file("save")).unwrap();
    }
    desk
}

#[test]
fn saves_keyframes_and_commands_open() {
    let desk = desk();
    assert_eq!(
        desk.json("inspect a.rec --at 20")["game"],
        json!({ "name": "clock", "state": { "beats": 20 } })
    );
    for (line, status, part) in [
        ("inspect a.save", 0, "Game: clock\n  beats  25\n"),
        ("inspect a.rec --explain elf", 0, "asleep"),
        ("inspect a.rec --commands", 0, "tick 4: sleep elf"),
        ("diff a.save b.save", 1, "tick 25: game.beats 25 != 30\n"),
        ("diff a.rec b.rec", 1, "tick 0: game.beats 0 != 5\n"),
        ("diff a.rec a.save", 0, "no difference at tick 25"),
    ] {
        let done = desk.thorp(line);
        assert!(
            done.status == Some(status) && done.out.contains(part),
            "{line}: {}{}",
            done.out,
            done.err
        );
    }
}

#[test]
fn what_needs_a_step_is_refused_with_the_reason() {
    let desk = desk().with("new.toml", TEXT);
    for line in [
        "inspect a.rec --at 13",
        "verify a.rec",
        "run a.save",
        "carry a.save new.toml --save c.save",
    ] {
        let done = desk.thorp(line);
        assert!(
            done.status == Some(2) && done.err.contains("part of the game `clock`"),
            "{line}: {}",
            done.err
        );
    }
    assert!(
        desk.thorp("inspect a.rec --at 13").err.contains("the nearest keyframes are at 10 and 20")
    );
}

#[test]
fn carry_writes_a_save_and_its_notes_and_never_over_the_old_one() {
    let new = format!("items.gem = {{}}\nrules.work_range = 9\n{TEXT}");
    let desk = Desk::new().with("old.toml", TEXT).with("new.toml", &new);
    desk.thorp("run old.toml --ticks 7 --save old.save");
    let old = fs::read(desk.0.path().join("old.save")).unwrap();
    let done = desk.thorp("carry old.save new.toml --save new.save");
    let note = "note: rules.work_range stays 3, as in the save; the scenario has 9";
    assert_eq!(done.out, format!("{note}\ncarried over at tick 7\n"), "{}", done.err);
    assert_eq!(desk.json("run new.save --ticks 1")["ledger"]["gem"]["initial"], 0);

    assert_eq!(desk.thorp("carry old.save new.toml --save old.save").status, Some(2));
    assert_eq!(fs::read(desk.0.path().join("old.save")).unwrap(), old);
}
