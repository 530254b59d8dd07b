//! `thorp inspect`, `verify` and `diff`.

use std::fmt::Write as _;

use crate::{
    Fields, Instruction, Loader, Replay, ReplayError, Run, Verdict,
    file::{Draft, Opened},
    report,
    text::{counted, printable},
};
use thorp_core::{Command, Issuer, RULES_VERSION, Tick};

use crate::cli::{
    args::InspectArgs,
    console::{Failure, Outcome, print_result, tell},
    input::Input,
    output_file::{self, commit_save, written},
};

fn other_rules(replay: &Replay<'_>) -> Option<String> {
    let version = replay.recording().rules_version();
    (version != RULES_VERSION).then(|| format!("it was recorded under version {version} of the rules, and this release has version {RULES_VERSION}"))
}

fn why_read_only(input: Input<'_>, replay: &Replay<'_>) -> Option<String> {
    input.why_read_only(&replay.at(replay.recording().first_tick()).ok()?)
}

/// The run at a tick, or else why it is not known and which ticks are.
fn run_at(input: Input<'_>, replay: &Replay<'_>, tick: Tick) -> Result<Run, Failure> {
    replay.at(tick).map_err(|error| {
        let cause = match error {
            ReplayError::Unconfirmed(mismatch) => {
                other_rules(replay).unwrap_or_else(|| mismatch.to_string())
            }
            ReplayError::ReadOnly => why_read_only(input, replay).unwrap_or_default(),
            _ => return input.failure(error),
        };
        let before = replay.keyframe_ticks().filter(|&own| own <= tick).last();
        let known = before.into_iter().chain(replay.keyframe_ticks().find(|&own| own > tick));
        let known: Vec<String> = known.map(|tick| tick.to_string()).collect();
        input.failure(format_args!(
            "tick {tick} cannot be shown: {cause}; the nearest keyframes are at {}",
            known.join(" and ")
        ))
    })
}

/// A run that knows the names in a recording's commands. The last keyframe knows the most.
fn latest_run(replay: &Replay<'_>) -> Option<Run> {
    Vec::from_iter(replay.keyframe_ticks()).into_iter().rev().find_map(|tick| replay.at(tick).ok())
}

/// A command in the words of `run`. Without one, only its `do` is known.
fn command_text(issuer: Issuer, command: Command, run: Option<&Run>) -> String {
    run.map_or(command.name().into(), |run| Instruction::of(issuer, command, run).in_words())
}

fn list_commands(input: Input<'_>, only: Option<Tick>) -> Result<Outcome, Failure> {
    let Opened::Recording(replay) = input.open()? else {
        return Err(input.failure("is a save; --commands needs a recording"));
    };
    let names = latest_run(&replay);
    let mut unread = Ok(Outcome::Success);
    print_result(|out| {
        let commands =
            replay.commands().map_while(|it| it.map_err(|error| unread = Err(error)).ok());
        commands.filter(|&(tick, ..)| only.is_none_or(|only| only == tick)).try_for_each(
            |(tick, issuer, command)| {
                writeln!(out, "  tick {tick}: {}", command_text(issuer, command, names.as_ref()))
            },
        )
    })?;
    unread.map_err(|error| input.failure(error))
}

pub(crate) fn inspect(args: &InspectArgs, loader: Loader) -> Result<Outcome, Failure> {
    let input = Input(&args.file, loader);
    if args.commands {
        return list_commands(input, args.at.map(Tick));
    }
    output_file::check_distinct(&[
        ("the input", Some(&args.file)),
        ("--save", args.save.as_deref()),
    ])?;
    let (run, heading) = match input.open()? {
        Opened::Recording(replay) => {
            let (first, last) = (replay.recording().first_tick(), replay.recording().last_tick());
            let heading = format!(
                "A recording of ticks {first} to {last}, with {}\n",
                counted(replay.keyframe_ticks().count() as u64, "keyframe")
            );
            (run_at(input, &replay, args.at.map_or(last, Tick))?, heading)
        }
        Opened::Save(run) => (*run, String::new()),
    };
    let tick = run.world().tick();
    if args.at.is_some_and(|at| at != tick.0) {
        return Err(input
            .failure(format_args!("is a save, and has only tick {tick}; --at needs a recording")));
    }

    let agent = args.explain.as_ref().map(|name| {
        match run.names().agent(name).map(|id| run.world().agent(id)) {
            Some(Some(agent)) => Ok(agent),
            Some(None) => Err(input
                .failure(format_args!("`{}` has been removed by tick {tick}", printable(name)))),
            None => Err(input.failure(format_args!(
                "there is no agent `{}` at tick {tick}; {}",
                printable(name),
                run.names().suggest_agent(name)
            ))),
        }
    });
    let agent = agent.transpose()?;
    if let Some(why) = input.why_read_only(&run).filter(|_| !args.json) {
        let left_out = if agent.is_some() {
            "what its policy would choose next"
        } else {
            "how it would go on"
        };
        tell("note", format_args!("{}: {left_out} is left out: {why}", input.name()));
    }
    if let Some(path) = &args.save {
        written(path, Draft::create(path).and_then(|file| commit_save(file, &run)))?;
    }
    print_result(|out| match agent {
        Some(agent) => report::write_explanation(&agent, run.names(), out),
        None if args.json => report::write_json(&run, out),
        None => {
            out.write_all(heading.as_bytes())?;
            report::write_state(&run, out)?;
            report::write_outlook(&run, out)
        }
    })?;
    Ok(Outcome::Success)
}

fn print(text: &str, outcome: Outcome) -> Result<Outcome, Failure> {
    print_result(|out| out.write_all(text.as_bytes())).map(|()| outcome)
}

pub(crate) fn verify(input: Input<'_>) -> Result<Outcome, Failure> {
    let name = input.name();
    let Opened::Recording(replay) = input.open()? else {
        return Err(input.failure("is a save, and only a recording can be played again"));
    };
    let (first, last) = (replay.recording().first_tick(), replay.recording().last_tick());
    if let Some(why) = why_read_only(input, &replay) {
        return Err(input.failure(format_args!("cannot be played again: {why}")));
    }
    match replay.verify().map_err(|error| input.failure(error))? {
        Verdict::Confirmed => print(
            &format!("{name}: every hash from tick {first} to {last} is confirmed\n"),
            Outcome::Success,
        ),
        Verdict::Desync(mismatch, fields) => {
            let fields = match fields {
                Some(fields) if fields.count == 0 => {
                    format!("At its next keyframe, tick {}, they agree again.\n", fields.tick)
                }
                Some(fields) => format!("Its next keyframe, against the replay:\n{fields}"),
                None => "It has no later keyframe to name the fields by.\n".into(),
            };
            print(&format!("{name}: {mismatch}\n{fields}"), Outcome::Found)
        }
        _ => Err(input.failure(format_args!(
            "cannot be verified: {}. That is no desync; its commands and keyframes are sound",
            other_rules(&replay).unwrap_or_default()
        ))),
    }
}

pub(crate) fn diff(a: Input<'_>, b: Input<'_>) -> Result<Outcome, Failure> {
    let (first, second, are_saves) = match (a.open()?, b.open()?) {
        (Opened::Recording(first), Opened::Recording(second)) => {
            return diff_recordings([a, b], [*first, *second]);
        }
        (Opened::Recording(replay), Opened::Save(run)) => {
            (run_at(a, &replay, run.world().tick())?, *run, false)
        }
        (Opened::Save(run), Opened::Recording(replay)) => {
            let second = run_at(b, &replay, run.world().tick())?;
            (*run, second, false)
        }
        (Opened::Save(first), Opened::Save(second)) => (*first, *second, true),
    };
    match Fields::between(&first, &second) {
        fields if fields.count == 0 && are_saves && !first.has_same_commands_to_come(&second) => {
            print(
                &format!(
                    "tick {}: the worlds are the same, but the commands still to come differ\n",
                    fields.tick
                ),
                Outcome::Found,
            )
        }
        fields if fields.count == 0 => {
            print(&format!("no difference at tick {}\n", fields.tick), Outcome::Success)
        }
        fields => print(&fields.to_string(), Outcome::Found),
    }
}

fn diff_recordings(inputs: [Input<'_>; 2], replays: [Replay<'_>; 2]) -> Result<Outcome, Failure> {
    let [a, b] = &replays;
    let spans = replays.each_ref().map(|replay| {
        format!("{} to {}", replay.recording().first_tick(), replay.recording().last_tick())
    });
    let spans = format!(
        "{} has ticks {}, and {} has {}",
        inputs[0].name(),
        spans[0],
        inputs[1].name(),
        spans[1]
    );
    let Some((first, last)) = a.common_ticks(b).next().zip(a.common_ticks(b).last()) else {
        return Err(Failure::new(format_args!("they have no tick in common: {spans}")));
    };
    let parted = a.diff(b).map_err(|error| {
        Failure::new(format_args!("in {} or {}: {error}", inputs[0].name(), inputs[1].name()))
    })?;
    let Some(parted) = parted else {
        return print(
            &format!("no difference from tick {first} to {last}\n{spans}\n"),
            Outcome::Success,
        );
    };

    let mut text = String::new();
    if parted.fields.as_ref().is_none_or(|fields| fields.tick != parted.tick) {
        let _ = writeln!(text, "tick {}: the stored hashes differ", parted.tick);
    }
    for ((input, replay), mismatch) in inputs.iter().zip(&replays).zip(parted.unconfirmed) {
        let computed =
            mismatch.map(|mismatch| format!("its machine computed something else: {mismatch}"));
        let is_unknown = parted.fields.as_ref().is_none_or(|fields| fields.tick != parted.tick);
        if let Some(cause) = other_rules(replay)
            .or(computed)
            .or_else(|| why_read_only(*input, replay).filter(|_| is_unknown))
        {
            let _ = writeln!(text, "{}: {cause}", input.name());
        }
    }
    let _ = match &parted.fields {
        Some(fields) if fields.tick == parted.tick => write!(text, "{fields}"),
        Some(fields) => write!(text, "At the next stored keyframe:\n{fields}"),
        None => writeln!(text, "There is no later keyframe to name the fields by."),
    };
    if parted.commands_differ {
        let tick = Tick(parted.tick.0.wrapping_sub(1));
        let _ = writeln!(text, "They were given different commands at tick {tick}:");
        for (input, replay) in inputs.iter().zip(&replays) {
            let run = replay.at(tick).ok().or_else(|| latest_run(replay));
            for (issuer, command) in replay.commands_at(tick) {
                let _ = writeln!(
                    text,
                    "  {}: {}",
                    input.name(),
                    command_text(issuer, command, run.as_ref())
                );
            }
        }
    }
    print(&text, Outcome::Found)
}
