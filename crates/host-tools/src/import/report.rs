//! Errors and notes, and how users' words appear in them.

use std::{collections::BTreeSet, fmt};

use crate::text::{is_invisible, is_odd_space};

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

const LONGEST_QUOTE: usize = 60;

/// A user's text in backquotes, short and on one line.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("`{}...`", one_line(&text[..cut])),
        None => format!("`{}`", one_line(text)),
    }
}

pub(super) fn one_line(text: &str) -> String {
    let mut line = String::new();
    for c in text.chars() {
        if c.is_control() || is_odd_space(c) || is_invisible(c) {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// The known name that `name` is most likely a slip for, or a part of.
pub(super) fn nearest<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let short = |text: &str| text.chars().take(LONGEST_QUOTE).collect::<String>().to_lowercase();
    let name = short(name);
    let length = name.chars().count();
    let distance = |candidate: &'k str| {
        let other = short(candidate);
        let edits = strsim::osa_distance(&name, &other);
        let is_part = length > 2 && other.contains(&name);
        (is_part || edits <= length.div_ceil(4)).then_some((edits, candidate))
    };
    known.into_iter().filter_map(distance).min().map(|(_, candidate)| candidate)
}

/// A hint to append to a message, or nothing.
pub(super) fn did_you_mean<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    nearest(name, known)
        .map_or_else(String::new, |near| format!(" (did you mean {}?)", quoted(near)))
}
