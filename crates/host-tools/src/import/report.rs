//! Errors and notes, each with its file and line.

use std::{collections::BTreeSet, fmt};

use crate::text::one_line;

/// Why the blueprints could not be imported. It prints as `FILE:LINE: message`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct ImportError {
    place: String,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place<'a> {
    pub(super) file: &'a str,
    pub(super) line: usize,
}

impl<'a> Place<'a> {
    pub(super) fn top(file: &'a str) -> Self {
        Self { file, line: 1 }
    }

    pub(super) fn error(self, message: impl Into<String>) -> ImportError {
        ImportError { place: self.to_string(), message: message.into() }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", one_line(self.file), self.line)
    }
}

/// Kept in the order of files and lines, without repeats.
#[derive(Default)]
pub(super) struct Notes<'a>(BTreeSet<(Place<'a>, String)>);

impl<'a> Notes<'a> {
    pub(super) fn add(&mut self, place: Place<'a>, note: impl Into<String>) {
        self.0.insert((place, note.into()));
    }

    pub(super) fn into_lines(self) -> Vec<String> {
        self.0.into_iter().map(|(place, note)| format!("{place}: {note}")).collect()
    }
}
