//! Saves, recordings and CSV files. They are written on a thread of their own, from a copy.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread::JoinHandle,
};

use thorp_core::Event;
use thorp_tools::{RunRecorder, analysis::Flows, file::Draft, report::Series};

use super::shown;
use crate::session::{Edit, Moment, Session, Shadow};

/// As `thorp run` has them.
const KEYFRAME_SECONDS: u32 = 60;
const ROW_SECONDS: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExportSort {
    /// The world at this tick.
    Save,
    /// The whole branch.
    Recording,
    Csv,
}

pub(crate) struct Export {
    pub(crate) path: PathBuf,
    /// The edits that are safe once it is written.
    pub(crate) edits_kept: Vec<Edit>,
    ticks: u64,
    ticks_done: Arc<AtomicU64>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

pub(super) fn unwritten(path: &Path, error: &io::Error) -> String {
    format!("{}: cannot be written: {error}", shown(path))
}

impl Export {
    pub(crate) fn start(sort: ExportSort, path: &Path, session: &Session) -> Result<Self, String> {
        let branch = session.branch();
        let mut draft = Draft::create(path).map_err(|error| unwritten(path, &error))?;
        let (mut edits_kept, ticks_done) = (branch.edits().to_vec(), Arc::new(AtomicU64::new(0)));
        // A recording has the commands of a tick only with the step that follows them.
        let after_edits = edits_kept.last().map_or(Moment::START, |edit| edit.moment.plus(1));
        let end =
            if sort == ExportSort::Csv { branch.end() } else { branch.end().max(after_edits) };
        let end = end.min(branch.last_to_look_at());

        let thread = if sort == ExportSort::Save {
            let (run, now, is_past) =
                (session.run_to_save().clone(), branch.now(), branch.is_in_the_past());
            edits_kept.retain(|edit| edit.moment < now || (edit.moment == now && !is_past));
            std::thread::spawn(move || run.save(&mut draft).and_then(|()| draft.commit()))
        } else {
            let shadow = branch.shadow_up_to(Moment::START).ok_or("The start cannot be loaded.")?;
            let walk = Walk { shadow, end, ticks_done: ticks_done.clone(), events: Vec::new() };
            if sort == ExportSort::Csv {
                edits_kept.clear();
                std::thread::spawn(move || walk.write_csv(draft))
            } else {
                std::thread::spawn(move || walk.record(draft))
            }
        };
        Ok(Self { path: path.into(), edits_kept, ticks: end.0, ticks_done, thread: Some(thread) })
    }

    pub(super) fn progress(&self) -> f32 {
        self.ticks_done.load(Relaxed) as f32 / self.ticks.max(1) as f32
    }

    pub(super) fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub(super) fn finish(mut self) -> (Self, Result<(), String>) {
        let joined = self.thread.take().and_then(|thread| thread.join().ok());
        let outcome = joined.unwrap_or_else(|| Err(io::Error::other("its writer has stopped")));
        let outcome = outcome.map_err(|error| unwritten(&self.path, &error));
        (self, outcome)
    }
}

/// A branch, from its start to `end`.
struct Walk {
    shadow: Shadow,
    end: Moment,
    ticks_done: Arc<AtomicU64>,
    /// Those of the last step.
    events: Vec<Event>,
}

impl Walk {
    /// False at the end.
    fn step(&mut self) -> bool {
        let has_more = self.shadow.now() < self.end;
        if has_more {
            self.events.clear();
            self.shadow.step(&mut self.events);
            self.ticks_done.fetch_add(1, Relaxed);
        }
        has_more
    }

    fn record(mut self, draft: Draft) -> io::Result<()> {
        let interval = self.shadow.run().world().view().tick_rate().seconds(KEYFRAME_SECONDS);
        let mut recorder = RunRecorder::start(self.shadow.run(), interval, draft)?;
        while self.step() {
            recorder.add_step(self.shadow.run())?;
        }
        recorder.finish(self.shadow.run())?.commit()
    }

    fn write_csv(mut self, draft: Draft) -> io::Result<()> {
        let spacing = self.shadow.run().world().view().tick_rate().seconds(ROW_SECONDS);
        let (mut series, mut flows) =
            (Series::with_flows(self.shadow.run(), draft)?, Flows::default());
        series.add_rows(&self.shadow.run().world().view(), &flows)?;
        while self.step() {
            let now = self.shadow.now();
            flows.observe(&self.shadow.run().world().view(), &self.events);
            if now.0.is_multiple_of(spacing.0.into()) || now == self.end {
                series.add_rows(&self.shadow.run().world().view(), &flows)?;
            }
        }
        series.finish()?.commit()
    }
}
