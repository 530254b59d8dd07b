//! Saves and recordings on their way in.

use std::path::Path;

use thorp_tools::{
    file::{self, Opened},
    text::printable,
};

use crate::console::{Failure, tell};

/// The file that a save or a recording is in.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a>(pub(crate) &'a Path);

impl Input<'_> {
    pub(crate) fn name(self) -> String {
        printable(&self.0.to_string_lossy()).into_owned()
    }

    pub(crate) fn failure(self, problem: impl std::fmt::Display) -> Failure {
        Failure::of_file(self.0, problem)
    }

    pub(crate) fn open(self) -> Result<Opened, Failure> {
        let opened = file::open(self.0).map_err(|error| self.failure(error))?;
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
