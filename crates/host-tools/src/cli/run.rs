//! `thorp run`.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use crate::{
    Loader, Override, Run, Scenario,
    analysis::Survey,
    file::{Format, Opened},
    report::{self, Speed, Tally},
    text::printable,
};
use thorp_core::Violation;

use crate::cli::{
    args::{RunArgs, length},
    console::{Failure, MOST_WARNINGS, Outcome, print_result, tell, tell_warnings},
    input::Input,
    progress::Progress,
    run_files::RunFiles,
    signals::{catch_interrupts, is_interrupted},
};

const DEFAULT_SCENARIO: &str = "village";

/// What a run was read from, beside its own file.
pub(crate) struct Origin {
    pub(crate) is_save: bool,
    pub(crate) maps: Vec<PathBuf>,
}

pub(crate) fn run(args: &RunArgs, loader: Loader) -> Result<Outcome, Failure> {
    let flags = &args.flags;
    catch_interrupts();

    let (mut run, origin) = open(args, loader)?;
    let ticks = length(flags.ticks, flags.duration.as_deref(), &run.world().view())?;
    let mut files = RunFiles::create(args, &origin, &run)?;
    files.start_recording(&run);
    let mut watchers = (!flags.json).then(|| (Tally::new(&run.world().view()), Survey::new(&run)));
    let needs_events = watchers.is_some() || flags.events.is_some() || flags.csv.is_some();

    let (mut progress, mut speed, mut events) =
        (Progress::new(ticks), Speed::default(), Vec::new());
    let mut checked = if flags.check { run.world().view().check() } else { Ok(()) };
    let mut done = 0;
    while done < ticks && checked.is_ok() && !is_interrupted() && !files.have_all_failed() {
        events.clear();
        let began = Instant::now();
        if needs_events {
            run.step(&mut events)
        } else {
            run.step(&mut ())
        }
        let (ended, world) = (Instant::now(), run.world().view());
        speed.add_step(world.agent_slots(), ended - began);
        done += 1;

        files.add_tick(&run, done, ended, &events);
        if let Some((tally, survey)) = &mut watchers {
            tally.observe(&world);
            survey.observe(&run, &events);
        }
        if flags.check {
            checked = world.check();
        }
        progress.show(done, ended);
    }
    drop(progress);

    let is_written = files.commit(&run, done);
    tell_refusals(args, &run);
    print_result(|out| match &watchers {
        Some((tally, survey)) => report::write_summary(&run, tally, survey, &speed, out),
        None => report::write_json(&run, out),
    })?;
    let outcome = outcome(&run, checked, ticks - done);
    Ok(if is_written { outcome } else { Outcome::BadInput })
}

pub(crate) fn open(args: &RunArgs, loader: Loader) -> Result<(Run, Origin), Failure> {
    let seed = args.flags.seed.map(|seed| Override::new("seed", seed));
    let overrides: Vec<Override> = args.flags.set.iter().cloned().chain(seed).collect();
    let scenario = match args.file.as_deref().map(|path| (path, Format::of_file(path))) {
        Some((path, Format::Save)) if overrides.is_empty() => {
            let Opened::Save(run) = Input(path, loader).open()? else {
                return Err(is_a_recording(path));
            };
            if let Some(why) = loader.why_read_only(&run) {
                return Err(Failure::of_file(path, format_args!("cannot be run: {why}")));
            }
            return Ok((*run, Origin { is_save: true, maps: Vec::new() }));
        }
        Some((path, Format::Save)) => {
            return Err(Failure::of_file(
                path,
                "is a save; --seed and --set change only scenarios",
            ));
        }
        Some((path, Format::Recording)) => return Err(is_a_recording(path)),
        // A file that happens to have its name does not count.
        Some((path, _)) => loader.open_scenario(path, &overrides)?,
        None => {
            let text = Scenario::built_in_text(DEFAULT_SCENARIO).unwrap_or_default();
            loader.parse(DEFAULT_SCENARIO, text, &overrides)?
        }
    };
    tell_warnings(scenario.warnings());
    let origin = Origin { is_save: false, maps: scenario.files().into() };
    Ok((scenario.start(), origin))
}

pub(crate) fn is_a_recording(path: &Path) -> Failure {
    Failure::of_file(
        path,
        "is a recording; `thorp inspect --save` makes a save of any of its ticks",
    )
}

fn tell_refusals(args: &RunArgs, run: &Run) {
    let file = args.file.as_deref().unwrap_or(Path::new(DEFAULT_SCENARIO)).to_string_lossy();
    for refused in run.refused().iter().take(MOST_WARNINGS) {
        let line = refused.line.map_or_else(String::new, |line| format!(":{line}"));
        tell("warning", format_args!("{}{line}: {refused}", printable(&file)));
    }
    if run.refused().len() > MOST_WARNINGS {
        tell(
            "warning",
            format_args!("and {} more commands were refused", run.refused().len() - MOST_WARNINGS),
        );
    }
}

pub(crate) fn outcome(run: &Run, checked: Result<(), Violation>, ticks_left: u64) -> Outcome {
    let tick = run.world().tick();
    if let Err(violation) = checked {
        let name = violation
            .thing
            .map_or_else(String::new, |thing| format!(" ({})", printable(&run.names().of(thing))));
        tell("error", format_args!("an invariant is broken at tick {tick}: {violation}{name}"));
        Outcome::Found
    } else if let Some(fault) = run.world().view().game_fault() {
        tell("error", format_args!("the game has a fault: {fault}"));
        Outcome::Found
    } else if ticks_left > 0 {
        let label = if is_interrupted() { "interrupted" } else { "warning" };
        tell(label, format_args!("stopped at tick {tick}, with {ticks_left} to go"));
        Outcome::Interrupted
    } else {
        Outcome::Success
    }
}
