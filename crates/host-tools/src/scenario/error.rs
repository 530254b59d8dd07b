//! Errors and warnings, with the place in the file that they are about.

use std::{
    cell::{OnceCell, RefCell},
    fmt,
    path::PathBuf,
};

use toml::{Spanned, de::DeValue};

use super::Override;
use crate::text::{excerpt, printable};

#[derive(Clone, Debug, PartialEq, Eq)]
struct Message {
    /// The file, or the override.
    origin: String,
    line: Option<usize>,
    key: String,
    problem: String,
    /// The text of the line.
    quote: Option<String>,
    files: Vec<PathBuf>,
}

impl Message {
    fn in_file(file: &str, problem: impl fmt::Display) -> Self {
        let (origin, problem) = (file.into(), problem.to_string());
        Self { origin, line: None, key: String::new(), problem, quote: None, files: Vec::new() }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.origin))?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        if !self.key.is_empty() {
            write!(f, ": {}", self.key)?;
        }
        write!(f, ": {}", self.problem)
    }
}

/// Why a scenario was not read. It prints as `FILE:LINE: KEY: PROBLEM`, and the line itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScenarioError(Box<Message>);

impl ScenarioError {
    pub(super) fn in_file(file: &str, problem: impl fmt::Display) -> Self {
        Self(Box::new(Message::in_file(file, problem)))
    }

    pub(super) fn with_files(mut self, files: Vec<PathBuf>) -> Self {
        self.0.files = files;
        self
    }

    /// The [other files](crate::Scenario::files) that were asked for until then, found or not. A
    /// change to one of them may mend it.
    pub fn files(&self) -> &[PathBuf] {
        &self.0.files
    }

    /// The line of the file, from 1, if it is about one.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The dotted key that it is about, or nothing.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    /// What is wrong, and what would be right.
    pub fn problem(&self) -> &str {
        &self.0.problem
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)?;
        match (self.0.line, &self.0.quote) {
            (Some(line), Some(quote)) => write!(f, "\n  {line} | {quote}"),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for ScenarioError {}

/// Something in a scenario that is legal, but surely a mistake. It prints as
/// `FILE:LINE: KEY: PROBLEM`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(Message);

impl Warning {
    /// The line of the file, from 1, if it is about one.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The dotted key that it is about, or nothing.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    /// What is amiss.
    pub fn problem(&self) -> &str {
        &self.0.problem
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A key, and where it stands.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub(super) key: String,
    /// A byte of the file. Each override has one offset past its end.
    pub(super) offset: usize,
}

/// The bytes of a block of the file, within which lines are counted afresh.
const BLOCK: usize = 256;

/// The file that is being read, and the warnings about it so far.
pub(super) struct Source<'a> {
    pub(super) file: &'a str,
    pub(super) text: &'a str,
    overrides: &'a [Override],
    /// The line at the start of each block. An index of lines could be larger than the text.
    block_lines: OnceCell<Vec<usize>>,
    warnings: RefCell<Vec<Warning>>,
}

impl<'a> Source<'a> {
    pub(super) fn new(file: &'a str, text: &'a str, overrides: &'a [Override]) -> Self {
        Self { file, text, overrides, block_lines: OnceCell::new(), warnings: RefCell::default() }
    }

    pub(super) fn offset_of_override(&self, index: usize) -> usize {
        self.text.len() + 1 + index
    }

    pub(super) fn override_at(&self, offset: usize) -> Option<&'a Override> {
        self.overrides.get(offset.checked_sub(self.offset_of_override(0))?)
    }

    /// A string, or else all that an override gave for the key: no quotes are asked of it.
    pub(super) fn text_of<'v>(&'v self, value: &'v Spanned<DeValue<'_>>) -> Option<&'v str> {
        // What an override makes on the way to its key has an empty span.
        let set = || self.override_at(value.span().start).filter(|_| !value.span().is_empty());
        value.get_ref().as_str().or_else(|| set().map(Override::value))
    }

    /// `None` for an override.
    pub(super) fn line(&self, offset: usize) -> Option<usize> {
        let rest_of_block = self.text.as_bytes().get(offset - offset % BLOCK..offset)?;
        Some(self.block_lines()[offset / BLOCK] + line_ends(rest_of_block))
    }

    pub(super) fn error(&self, place: &Place, problem: impl fmt::Display) -> ScenarioError {
        let mut message = self.message(place, problem);
        let start = self.text.get(..place.offset).map(|it| it.rfind('\n').map_or(0, |end| end + 1));
        message.quote = start
            .and_then(|start| self.text[start..].lines().next())
            .map(|line| excerpt(line.replace('\t', " ").trim_matches(' ')))
            .filter(|line| !line.is_empty());
        ScenarioError(Box::new(message))
    }

    pub(super) fn warn(&self, place: &Place, problem: impl fmt::Display) {
        self.warnings.borrow_mut().push(Warning(self.message(place, problem)));
    }

    pub(super) fn warn_of_file(&self, problem: impl fmt::Display) {
        self.warnings.borrow_mut().push(Warning(Message::in_file(self.file, problem)));
    }

    pub(super) fn take_warnings(&self) -> Vec<Warning> {
        let mut warnings = self.warnings.take();
        warnings.sort_by_key(Warning::line);
        warnings
    }

    fn block_lines(&self) -> &[usize] {
        let after_blocks = self.text.as_bytes().chunks(BLOCK).scan(1, |line, block| {
            *line += line_ends(block);
            Some(*line)
        });
        self.block_lines.get_or_init(|| [1].into_iter().chain(after_blocks).collect())
    }

    fn message(&self, place: &Place, problem: impl fmt::Display) -> Message {
        Message {
            origin: self.override_at(place.offset).map_or_else(
                || self.file.into(),
                |set| format!("{}, with {}", self.file, excerpt(&set.to_string())),
            ),
            line: self.line(place.offset),
            key: place.key.clone(),
            problem: problem.to_string(),
            quote: None,
            files: Vec::new(),
        }
    }
}

fn line_ends(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}
