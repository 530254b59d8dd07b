//! Commands in a scenario's words: names in place of ids, and values with their units.

mod describe;
mod spelling;

use std::{fmt, str::FromStr};

pub use spelling::{rule_name, value_text};
use thorp_core::Refusal;
use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::{
    scenario::{TOO_MANY_VALUES, is_too_long_to_parse, syntax_cause},
    text::printable,
};

/// One entry of a scenario's `[[commands]]`, without its tick. It goes by names, so it keeps its
/// meaning in an edited scenario. It prints as a TOML table on one line, and is read from that.
///
/// ```
/// use thorp_tools::{Instruction, Scenario};
///
/// let mut run = Scenario::open("village", &[])?.start();
/// let sleep = Instruction::new("sleep").text("agent", "ada");
/// assert_eq!(sleep, r#"do = "sleep", agent = "ada""#.parse()?);
///
/// run.give(&sleep, &mut ())?;
/// assert!(run.world().agent(run.names().agent("ada").unwrap()).unwrap().is_asleep());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Instruction {
    /// Each with its value in TOML. `do` is among them.
    entries: Vec<(String, String)>,
}

/// Why an [`Instruction`] was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotGiven {
    /// A key, a name or a value of it is wrong. This says which, and what would be right.
    #[error("{0}")]
    Unreadable(String),
    /// The past is only looked at. [`Timeline::branch`](crate::Timeline::branch) makes it a present.
    #[error("this is the past; start a branch to change it")]
    InThePast,
    /// The world refused it.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

fn in_quotes(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

impl Instruction {
    /// The command whose `do` is `verb`, with no other key yet.
    pub fn new(verb: &str) -> Self {
        Self { entries: Vec::new() }.text("do", verb)
    }

    /// Sets a key to a name or some other text.
    pub fn text(self, key: &str, text: &str) -> Self {
        self.with_toml(key, in_quotes(text))
    }

    /// Sets a key to a list of names.
    pub fn list<'n>(self, key: &str, names: impl IntoIterator<Item = &'n str>) -> Self {
        let names = Vec::from_iter(names.into_iter().map(in_quotes));
        self.with_toml(key, format!("[{}]", names.join(", ")))
    }

    /// Sets a key to a value as an [`Override`](crate::Override) takes it: TOML, or else plain
    /// text, so that `3/s` needs no quotes.
    pub fn value(self, key: &str, value: impl fmt::Display) -> Self {
        let value = value.to_string();
        let is_toml = !value.contains(['\n', '\r'])
            && !is_too_long_to_parse(&value)
            && DeValue::parse(value.trim()).is_ok();
        if is_toml {
            self.with_toml(key, value.trim().into())
        } else {
            self.text(key, value.trim())
        }
    }

    /// Its keys, each with its value in TOML.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The value of a key, without quotes if it is text.
    pub fn get(&self, key: &str) -> Option<String> {
        let (_, toml) = self.entries().find(|&(own, _)| own == key)?;
        let value = DeValue::parse(toml).ok()?;
        Some(value.get_ref().as_str().unwrap_or(toml).to_owned())
    }

    /// A short form for people, such as `damage edda: amount 65`.
    pub fn in_words(&self) -> String {
        let plain = |key: &str| self.get(key).map(|value| printable(&value).into_owned());
        let subject = ["agent", "node", "store", "rule", "ground", "name", "plan"]
            .into_iter()
            .find(|key| self.entries().any(|(own, _)| own == *key));
        let head: Vec<String> = ["do"].into_iter().chain(subject).filter_map(plain).collect();
        let details: Vec<String> = self
            .entries()
            .filter(|&(key, _)| key != "do" && Some(key) != subject)
            .filter_map(|(key, _)| Some(format!("{} {}", printable(key), plain(key)?)))
            .collect();
        let colon = if details.is_empty() { "" } else { ": " };
        format!("{}{colon}{}", head.join(" "), details.join(", "))
    }

    fn with_toml(mut self, key: &str, value: String) -> Self {
        match self.entries.iter_mut().find(|(own, _)| own == key) {
            Some((_, old)) => *old = value,
            None => self.entries.push((key.into(), value)),
        }
        self
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: Vec<String> =
            self.entries().map(|(key, value)| format!("{} = {value}", key.to_toml_key())).collect();
        write!(f, "{{ {} }}", keys.join(", "))
    }
}

/// Reads a TOML table on one line, with or without its braces.
impl FromStr for Instruction {
    type Err = NotGiven;

    fn from_str(line: &str) -> Result<Self, NotGiven> {
        let line = line.trim();
        let text = if line.starts_with('{') {
            format!("it = {line}")
        } else {
            format!("it = {{ {line} }}")
        };
        let unreadable = |problem: &str| {
            NotGiven::Unreadable(format!(
                "{}; expected keys such as do = \"sleep\", agent = \"ada\"",
                printable(problem)
            ))
        };
        if is_too_long_to_parse(&text) {
            return Err(unreadable(TOO_MANY_VALUES));
        }
        let root = DeTable::parse(&text).map_err(|error| {
            unreadable(&syntax_cause(&text, error.span().unwrap_or_default().start, &error))
        })?;
        let table = root.get_ref().get("it").and_then(|table| table.get_ref().as_table());
        let table =
            table.filter(|_| root.get_ref().len() == 1).ok_or(unreadable("not one table"))?;
        let entries = table.iter().map(|(key, value)| {
            // A dotted key has no value of its own in the text.
            let toml = text.get(value.span()).filter(|_| value.span().start >= key.span().end);
            let toml = toml.ok_or(unreadable("a dotted key"))?;
            Ok((key.get_ref().to_string(), toml.into()))
        });
        Ok(Self { entries: entries.collect::<Result<_, NotGiven>>()? })
    }
}
