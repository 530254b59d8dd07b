//! When a scenario's commands are due, and whom they are for.

use thorp_core::{Event, EventKind, Refusal};
use thorp_tools::Run;

use super::{BASE, parse, run, with};

const NIGHTS: &str = "
agents = [{ name = 'mayor', kind = 'hero', at = [1, 1] }, { name = 'folk', kind = 'hero', count = 3, at = [2, 2] }]
commands = [
  { tick = '4s', every = '10s', do = 'sleep', agent = 'folk' },
  { tick = '7s', every = '10s', do = 'wake', agent = 'folk' },
]";

fn sleepers(run: &Run) -> Vec<String> {
    let asleep = run.world().view().agents().filter(|agent| agent.is_asleep());
    asleep.map(|agent| run.names().of(agent.id()).into()).collect()
}

/// The tick that the world stood at, and the tag, of each `custom` command.
fn bells(run: &mut Run, ticks: u32) -> Vec<(u64, u32)> {
    let mut bells = Vec::new();
    for _ in 0..ticks {
        let tick = run.world().tick().0;
        run.step(&mut |event: Event| {
            if let EventKind::Custom { tag, .. } = event.kind {
                bells.push((tick, tag));
            }
        });
    }
    bells
}

#[test]
fn a_night_is_two_entries() {
    let mut run = parse(&format!("{BASE}{NIGHTS}")).start();
    for tick in 0..400 {
        run.step(&mut ());
        let expected = ["folk-1", "folk-2", "folk-3"];
        let is_night = (40..70).contains(&(tick % 100));
        assert_eq!(sleepers(&run), expected[..if is_night { 3 } else { 0 }], "at {tick}");
    }
    assert_eq!(run.refused(), []);
}

#[test]
fn those_of_one_tick_come_in_the_order_of_the_file_also_after_a_save() {
    let text = "start_tick = 1000\ncommands = [
        { tick = 6, do = 'custom', tag = 1 }, { tick = 2, every = '4 ticks', do = 'custom', tag = 2 },
        { tick = 6, do = 'custom', tag = 3 }, { tick = 0, every = 6, do = 'custom', tag = 4 },
        { tick = '600ms', do = 'custom', tag = 5 }]";
    let mut run = parse(text).start();
    assert_eq!(bells(&mut run, 4), [(1000, 4), (1002, 2)]);
    let mut save = Vec::new();
    run.save(&mut save).unwrap();
    for mut run in [run, Run::from_save(&save).unwrap()] {
        let later = [(1006, 1), (1006, 2), (1006, 3), (1006, 4), (1006, 5), (1010, 2), (1012, 4)];
        assert_eq!(bells(&mut run, 9), later);
    }
}

#[test]
fn a_refusal_stops_no_other_member_and_is_reported_once() {
    let text = NIGHTS
        .replace("commands = [", "commands = [{ tick = 0, do = 'remove', agent = 'folk-1' },");
    let run = run(&format!("{BASE}{text}"), 350);
    assert_eq!(sleepers(&run), ["folk-2", "folk-3"]);
    let refused = Vec::from_iter(run.refused().iter().map(|it| (it.tick.0, it.verb, it.refusal)));
    assert_eq!(
        refused,
        [(40, "sleep", Refusal::UnknownAgent), (70, "wake", Refusal::UnknownAgent)]
    );
}

#[test]
fn a_repeated_spawn_fills_the_room_that_the_limits_give() {
    let spawn =
        "commands = [{ tick = 0, every = '1s', do = 'spawn-agent', kind = 'hero', at = [1, 1] }]";
    let run = run(&format!("{BASE}limits.agents = 4\n{spawn}"), 100);
    assert_eq!((run.world().view().agents().count(), run.refused().len()), (4, 1));
}

#[test]
fn mistakes_are_named() {
    for (set, problem) in [
        ("commands.1.every='0s'", "it must be at least one tick"),
        ("commands.1.every='daily'", "a duration such as"),
        ("commands.1.tick='soon'", "a duration such as"),
        ("commands.1.tick=-1", "a whole number from 0"),
        ("commands.1.agent='folks'", "there is no agent `folks`"),
        (
            "commands.1={ tick = 0, every = '1s', do = 'spawn-agent', name = 'x', kind = 'hero', at = [1, 1] }",
            "a name stands for one thing",
        ),
    ] {
        let error = with(&format!("{BASE}{NIGHTS}"), &[set]).unwrap_err().to_string();
        assert!(error.contains(problem), "{set}: {error}");
    }
}
