//! Saves and recordings on their way in.

use std::path::Path;

use crate::{Loader, Run, file::Opened, text::printable};

use crate::cli::console::{Failure, tell};

/// The file that a save or a recording is in.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a>(pub(crate) &'a Path, pub(crate) Loader);

impl Input<'_> {
    pub(crate) fn name(self) -> String {
        printable(&self.0.to_string_lossy()).into_owned()
    }

    pub(crate) fn failure(self, problem: impl std::fmt::Display) -> Failure {
        Failure::of_file(self.0, problem)
    }

    /// Why a run of it cannot be stepped, if that is so.
    pub(crate) fn why_read_only(self, run: &Run) -> Option<String> {
        self.1.why_read_only(run)
    }

    /// It opens any game's file, so what is in it may be read-only.
    pub(crate) fn open(self) -> Result<Opened, Failure> {
        let opened = self.1.for_reading().open_file(self.0).map_err(|error| self.failure(error))?;
        if let Opened::Recording(replay) = &opened
            && !replay.recording().is_finished()
        {
            let last = replay.recording().last_tick();
            tell(
                "warning",
                format_args!("{}: it is cut short, and is read up to tick {last}", self.name()),
            );
        }
        Ok(opened)
    }
}
