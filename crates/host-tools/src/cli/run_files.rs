//! The files that a run writes. One that fails is reported at once, and the others go on.

use std::{
    io, mem,
    path::Path,
    time::{Duration, Instant},
};

use crate::{
    Run, RunRecorder,
    analysis::Flows,
    file::Draft,
    report::{self, Series},
};
use thorp_core::{Event, Ticks};

use crate::cli::{
    args::{RunArgs, duration},
    console::{Failure, tell},
    output_file::{self, commit_save, written},
    run::Origin,
};

/// The most of a recording that a kill loses, beside the step that is under way.
const FLUSH_INTERVAL: Duration = Duration::from_millis(200);

enum Output<'a, T> {
    Unwanted,
    /// A writer, with its path for messages.
    Open(&'a Path, T),
    Failed,
}

impl<'a, T> Output<'a, T> {
    fn open(
        path: Option<&'a Path>,
        open: impl FnOnce(&Path) -> io::Result<T>,
    ) -> Result<Self, Failure> {
        path.map_or(Ok(Self::Unwanted), |path| Ok(Self::Open(path, written(path, open(path))?)))
    }

    /// Makes another writer of it, or fails.
    fn then<U>(self, next: impl FnOnce(T) -> io::Result<U>) -> Output<'a, U> {
        match self {
            Self::Unwanted => Output::Unwanted,
            Self::Failed => Output::Failed,
            Self::Open(path, writer) => match written(path, next(writer)) {
                Ok(writer) => Output::Open(path, writer),
                Err(failure) => {
                    tell("error", failure);
                    Output::Failed
                }
            },
        }
    }

    fn write(&mut self, write: impl FnOnce(&mut T) -> io::Result<()>) {
        if let Self::Open(_, writer) = self
            && let Err(error) = write(writer)
        {
            *self = mem::replace(self, Self::Failed).then(|_| Err(error));
        }
    }

    /// `None` if it is not wanted.
    fn is_sound(&self) -> Option<bool> {
        match self {
            Self::Unwanted => None,
            Self::Open(..) => Some(true),
            Self::Failed => Some(false),
        }
    }
}

pub(crate) struct RunFiles<'a> {
    series: Output<'a, Series<Draft>>,
    flows: Flows,
    ticks_per_row: u64,
    events: Output<'a, Draft>,
    save: Output<'a, Draft>,
    unstarted_recording: Output<'a, Draft>,
    keyframe_interval: Ticks,
    recording: Output<'a, RunRecorder<Draft>>,
    next_flush: Instant,
}

impl<'a> RunFiles<'a> {
    /// They are opened before the run, so that a bad path costs no time.
    pub(crate) fn create(args: &'a RunArgs, origin: &Origin, run: &Run) -> Result<Self, Failure> {
        let (flags, time) = (&args.flags, run.world().view().tick_rate());
        let outputs = [
            ("--csv", &flags.csv),
            ("--events", &flags.events),
            ("--record", &flags.record),
            ("--save", &flags.save),
        ];
        let outputs = outputs.map(|(flag, path)| (flag, path.as_deref()));
        // A save may take the place of the one that it goes on from.
        let (purpose, others) = if origin.is_save {
            ("the save", &outputs[..3])
        } else {
            ("the scenario", &outputs[..])
        };
        output_file::check_distinct(
            &[&[(purpose, args.file.as_deref().filter(|path| path.is_file()))], others].concat(),
        )?;
        output_file::check_distinct(&outputs)?;
        output_file::check_apart_from_maps(&origin.maps, &outputs)?;

        let keyframe_interval = duration("--keyframe-every", &flags.keyframe_every, time)?;
        let mut files = Self {
            ticks_per_row: duration("--csv-every", &flags.csv_every, time)?.0.max(1).into(),
            series: Output::open(flags.csv.as_deref(), |path| {
                let start = if flags.by_faction { Series::by_faction } else { Series::with_flows };
                start(run, Draft::create(path)?)
            })?,
            flows: Flows::default(),
            events: Output::open(flags.events.as_deref(), |path| Draft::create(path))?,
            save: Output::open(flags.save.as_deref(), |path| Draft::create(path))?,
            unstarted_recording: Output::open(flags.record.as_deref(), |path| Draft::create(path))?,
            keyframe_interval,
            recording: Output::Unwanted,
            next_flush: Instant::now() + FLUSH_INTERVAL,
        };
        files.add_row(run);
        Ok(files)
    }

    /// Replaces an older recording at once, so it is left until nothing can be refused any more.
    /// Only its first call counts.
    pub(crate) fn start_recording(&mut self, run: &Run) {
        if let draft @ Output::Open(..) =
            mem::replace(&mut self.unstarted_recording, Output::Unwanted)
        {
            self.recording = draft
                .then(|draft| RunRecorder::start(run, self.keyframe_interval, draft.published()?));
        }
    }

    pub(crate) fn add_tick(&mut self, run: &Run, done: u64, now: Instant, events: &[Event]) {
        if self.series.is_sound().is_some() {
            self.flows.observe(&run.world().view(), events);
        }
        self.events.write(|file| {
            events.iter().try_for_each(|event| report::write_event(event, run.names(), file))
        });
        self.recording.write(|recorder| recorder.add_step(run));
        if now >= self.next_flush {
            self.next_flush = now + FLUSH_INTERVAL;
            self.recording.write(RunRecorder::flush);
        }
        if done.is_multiple_of(self.ticks_per_row) {
            self.add_row(run);
        }
    }

    /// Whether files were asked for, and none is left to go on for.
    pub(crate) fn have_all_failed(&self) -> bool {
        let all = [
            self.save.is_sound(),
            self.recording.is_sound(),
            self.events.is_sound(),
            self.series.is_sound(),
        ];
        all.contains(&Some(false)) && !all.contains(&Some(true))
    }

    /// Leaves the file for `--save` as it was.
    pub(crate) fn forgo_save(&mut self) {
        self.save = Output::Unwanted;
    }

    /// Says whether all are written.
    #[must_use]
    pub(crate) fn commit(mut self, run: &Run, done: u64) -> bool {
        if !done.is_multiple_of(self.ticks_per_row) {
            self.add_row(run);
        }
        let all = [
            self.save.then(|file| commit_save(file, run)),
            self.recording.then(|recorder| recorder.finish(run).map(drop)),
            self.events.then(Draft::commit),
            self.series.then(|series| series.finish()?.commit()),
        ];
        !all.iter().any(|file| matches!(file, Output::Failed))
    }

    fn add_row(&mut self, run: &Run) {
        self.series.write(|series| series.add_rows(&run.world().view(), &self.flows));
    }
}
