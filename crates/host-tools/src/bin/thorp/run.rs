//! `thorp run`.

use std::{
    io,
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use thorp_core::{Event, TickRate, Violation};
use thorp_tools::{
    Override, Run, Scenario,
    report::{self, Series, Speed, Tally},
    text::printable,
};

use crate::{
    args::{RunArgs, RunFlags},
    console::{Failure, MOST_WARNINGS, Outcome, print_result, tell, tell_warnings},
    output_file::{self, OutputFile},
};

const DEFAULT_SCENARIO: &str = "village";
const DEFAULT_SECONDS: u32 = 600;

/// A run that is over sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(400);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(crate) fn run(args: &RunArgs) -> Result<Outcome, Failure> {
    let flags = &args.flags;
    // Without a handler Ctrl-C only ends the run early, and leaves the old files as they were.
    let _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Outcome::Interrupted as i32);
        }
    });

    let scenario = open(args)?;
    let ticks = length(flags, &scenario)?;
    check_distinct(args)?;
    tell_warnings(scenario.warnings());
    let mut run = scenario.start();
    let mut files = Files::create(flags, &run)?;
    let mut tally = (!flags.json).then(|| Tally::new(&run.world().view()));

    let (mut progress, mut speed, mut events) =
        (Progress::new(ticks), Speed::default(), Vec::new());
    let mut checked = if flags.check { run.world().view().check() } else { Ok(()) };
    let mut done = 0;
    while done < ticks && checked.is_ok() && !IS_INTERRUPTED.load(Ordering::Relaxed) {
        let began = Instant::now();
        if flags.events.is_some() {
            run.step(&mut events)
        } else {
            run.step(&mut ())
        }
        let (ended, world) = (Instant::now(), run.world().view());
        speed.add_step(world.agent_slots(), ended - began);
        done += 1;

        files.add_tick(&run, done, events.drain(..))?;
        tally.iter_mut().for_each(|tally| tally.observe(&world));
        if flags.check {
            checked = world.check();
        }
        progress.show(done, ended);
    }
    drop(progress);

    files.commit(&run, done)?;
    tell_refusals(args, &run);
    print_result(|out| match &tally {
        Some(tally) => report::write_summary(&run, tally, &speed, out),
        None => report::write_json(&run, out),
    })?;
    Ok(outcome(&run, checked, ticks - done))
}

fn open(args: &RunArgs) -> Result<Scenario, Failure> {
    let seed = args.flags.seed.map(|seed| Override::new("seed", seed));
    let overrides: Vec<Override> = args.flags.set.iter().cloned().chain(seed).collect();
    Ok(match &args.file {
        Some(path) => Scenario::open(path, &overrides)?,
        // A file that happens to have its name does not count.
        None => Scenario::parse_with(
            DEFAULT_SCENARIO,
            Scenario::built_in_text(DEFAULT_SCENARIO).unwrap_or_default(),
            &overrides,
        )?,
    })
}

fn duration(flag: &str, text: &str, time: TickRate) -> Result<u64, Failure> {
    let ticks = time.duration(text).map_err(|error| {
        Failure::new(format_args!(
            "{flag}: \"{}\" {error}; give a duration such as 90s, 2h or \"10 ticks\"",
            printable(text)
        ))
    })?;
    Ok(ticks.0.into())
}

fn length(flags: &RunFlags, scenario: &Scenario) -> Result<u64, Failure> {
    let world = scenario.world().view();
    let ticks = match (flags.ticks, &flags.duration) {
        (Some(ticks), _) => ticks,
        (None, Some(text)) => duration("--for", text, world.tick_rate())?,
        (None, None) => world.tick_rate().seconds(DEFAULT_SECONDS).0.into(),
    };
    let most = u64::MAX - world.tick().0;
    if ticks > most {
        return Err(Failure::new(format_args!(
            "--ticks: at most {most} are left after start_tick"
        )));
    }
    Ok(ticks)
}

/// No file is written over the scenario, or over another of the run's files.
fn check_distinct(args: &RunArgs) -> Result<(), Failure> {
    let uses = [
        ("the scenario", &args.file),
        ("--csv", &args.flags.csv),
        ("--events", &args.flags.events),
    ];
    let mut seen = Vec::new();
    for (purpose, path) in
        uses.into_iter().filter_map(|(purpose, path)| Some((purpose, path.as_ref()?)))
    {
        let is_built_in_or_device = if purpose == "the scenario" {
            !path.is_file()
        } else {
            path.exists() && !path.is_file()
        };
        let Some(file) = output_file::resolve(path).ok().filter(|_| !is_built_in_or_device) else {
            continue;
        };
        if let Some((other, _)) = seen.iter().find(|(_, other)| *other == file) {
            return Err(Failure::of_file(
                path,
                format_args!("is given both as {other} and for {purpose}"),
            ));
        }
        seen.push((purpose, file));
    }
    Ok(())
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

fn outcome(run: &Run, checked: Result<(), Violation>, ticks_left: u64) -> Outcome {
    let tick = run.world().tick();
    if let Err(violation) = checked {
        let name = violation
            .thing
            .map_or_else(String::new, |thing| format!(" ({})", printable(&run.names().of(thing))));
        tell("error", format_args!("an invariant is broken at tick {tick}: {violation}{name}"));
        Outcome::Found
    } else if ticks_left > 0 {
        tell("interrupted", format_args!("stopped at tick {tick}, with {ticks_left} to go"));
        Outcome::Interrupted
    } else {
        Outcome::Success
    }
}

/// The files that the flags ask for.
struct Files<'a> {
    series: Option<(&'a Path, Series<OutputFile>)>,
    ticks_per_row: u64,
    events: Option<(&'a Path, OutputFile)>,
}

fn written<T>(path: &Path, outcome: io::Result<T>) -> Result<T, Failure> {
    outcome.map_err(|error| Failure::of_file(path, format_args!("cannot be written: {error}")))
}

impl<'a> Files<'a> {
    /// They are opened before the run, so that a bad path costs no time.
    fn create(flags: &'a RunFlags, run: &Run) -> Result<Self, Failure> {
        let ticks_per_row =
            duration("--csv-every", &flags.csv_every, run.world().view().tick_rate())?.max(1);
        let series = flags.csv.as_deref().map(|path| {
            written(path, OutputFile::create(path).and_then(|file| Series::new(run, file)))
                .map(|series| (path, series))
        });
        let events = flags
            .events
            .as_deref()
            .map(|path| written(path, OutputFile::create(path)).map(|file| (path, file)));
        let mut files =
            Self { series: series.transpose()?, ticks_per_row, events: events.transpose()? };
        files.add_row(run).map(|()| files)
    }

    fn add_row(&mut self, run: &Run) -> Result<(), Failure> {
        self.series
            .as_mut()
            .map_or(Ok(()), |(path, series)| written(path, series.add_row(&run.world().view())))
    }

    fn add_tick(
        &mut self,
        run: &Run,
        done: u64,
        mut events: impl Iterator<Item = Event>,
    ) -> Result<(), Failure> {
        if let Some((path, file)) = &mut self.events {
            written(
                path,
                events.try_for_each(|event| report::write_event(&event, run.names(), file)),
            )?;
        }
        if done.is_multiple_of(self.ticks_per_row) { self.add_row(run) } else { Ok(()) }
    }

    fn commit(mut self, run: &Run, done: u64) -> Result<(), Failure> {
        if !done.is_multiple_of(self.ticks_per_row) {
            self.add_row(run)?;
        }
        if let Some((path, series)) = self.series {
            written(path, series.finish().and_then(OutputFile::commit))?;
        }
        self.events.map_or(Ok(()), |(path, file)| written(path, file.commit()))
    }
}

/// A bar on standard error, if that is a terminal and the run is long.
struct Progress {
    bar: ProgressBar,
    next_look: Instant,
}

impl Progress {
    fn new(ticks: u64) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} ticks, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(ticks), ProgressDrawTarget::stderr());
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, next_look: Instant::now() + PATIENCE }
    }

    fn show(&mut self, done: u64, now: Instant) {
        if now >= self.next_look {
            self.next_look = now + Duration::from_millis(100);
            self.bar.set_position(done);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
