//! Walking a TOML document, with the key and line of each value at hand for messages.

use std::{collections::BTreeSet, fmt};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    ScenarioError,
    error::{Place, Source},
};
use crate::text::{excerpt, look_alike, suggestion};

pub(super) type Result<T> = std::result::Result<T, ScenarioError>;

/// The longest name, in characters.
const LONGEST_NAME: usize = 256;

/// More parts than the deepest key has.
pub(super) const MOST_KEY_PARTS: usize = 8;

/// One value of the document.
#[derive(Clone)]
pub(super) struct Field<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) place: Place,
    pub(super) value: &'a DeValue<'a>,
    /// What it says, to a key that takes text.
    text: Option<&'a str>,
}

/// One table of the document.
#[derive(Clone)]
pub(super) struct Fields<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) place: Place,
    entries: &'a DeTable<'a>,
}

impl<'a> Field<'a> {
    /// A whole document.
    pub(super) fn root(source: &'a Source<'a>, value: &'a DeValue<'a>) -> Self {
        Self { source, place: Place::default(), value, text: None }
    }

    /// Another value in its place, such as its key.
    pub(super) fn with_value<'v>(&self, value: &'v DeValue<'v>) -> Field<'v>
    where
        'a: 'v,
    {
        Field { source: self.source, place: self.place.clone(), value, text: value.as_str() }
    }

    pub(super) fn error(&self, problem: impl fmt::Display) -> ScenarioError {
        self.source.error(&self.place, problem)
    }

    /// The value as the user wrote it, or else what sort it is.
    pub(super) fn shown(&self) -> String {
        match self.value {
            DeValue::String(text) => format!("\"{}\"", excerpt(text)),
            DeValue::Integer(integer) => excerpt(&integer.to_string()),
            DeValue::Float(float) => excerpt(float.as_str()),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Datetime(_) => "a date".into(),
            DeValue::Array(list) => format!("a list of {}", list.len()),
            DeValue::Table(_) => "a table".into(),
        }
    }

    pub(super) fn expected(&self, what: impl fmt::Display) -> ScenarioError {
        self.error(format_args!("expected {what}, not {}{}", self.shown(), self.look_alike()))
    }

    /// What to add to a message, if its text has a character that passes for another.
    pub(super) fn look_alike(&self) -> String {
        let advice = self.value.as_str().and_then(|text| text.chars().find_map(look_alike));
        advice.map_or_else(String::new, |advice| format!("; {advice}"))
    }

    pub(super) fn table(&self) -> Result<Fields<'a>> {
        let entries = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(Fields { source: self.source, place: self.place.clone(), entries })
    }

    /// The entries of a list. One value stands for a list of one.
    pub(super) fn list(&self) -> Vec<Field<'a>> {
        let Some(list) = self.value.as_array() else { return vec![self.clone()] };
        list.iter().enumerate().map(|(index, value)| self.entry(index, value)).collect()
    }

    /// What `read` makes of each entry of a [list](Self::list).
    pub(super) fn each<T>(&self, read: impl FnMut(&Self) -> Result<T>) -> Result<Vec<T>> {
        self.list().iter().map(read).collect()
    }

    /// The same, without repeats.
    pub(super) fn set_of<T: Ord>(
        &self,
        read: impl FnMut(&Self) -> Result<T>,
    ) -> Result<BTreeSet<T>> {
        self.list().iter().map(read).collect()
    }

    /// An entry of this list. Its key is its `name`, as in an override, or else its number from 1.
    pub(super) fn entry(&self, index: usize, entry: &'a Spanned<DeValue<'a>>) -> Field<'a> {
        let (source, value) = (self.source, entry.get_ref());
        let key = match value.get("name").and_then(|name| source.text_of(name)) {
            Some(name) if value.get("do").is_none() => dotted(&self.place.key, name),
            _ => format!("{}.{}", self.place.key, index + 1),
        };
        // The parts of an override's value keep their offsets in that value.
        let is_in_file = source.override_at(self.place.offset).is_none();
        let offset = if is_in_file { entry.span().start } else { self.place.offset };
        Field { source, place: Place { key, offset }, value, text: source.text_of(entry) }
    }

    pub(super) fn text(&self) -> Result<&'a str> {
        self.text.ok_or_else(|| self.expected("text in quotes"))
    }

    pub(super) fn name(&self) -> Result<&'a str> {
        self.check_name(self.text()?)
    }

    pub(super) fn check_name(&self, name: &'a str) -> Result<&'a str> {
        if name.is_empty() || name.chars().nth(LONGEST_NAME).is_some() {
            return Err(self.error(format_args!("a name has 1 to {LONGEST_NAME} characters")));
        }
        Ok(name)
    }

    /// The place of `name` among the `known` names of some sort of entry.
    pub(super) fn find<S: AsRef<str>>(
        &self,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S> + Clone,
    ) -> Result<usize> {
        known.clone().into_iter().position(|known| known.as_ref() == name).ok_or_else(|| {
            self.error(format_args!(
                "there is no {what} `{}`; {}",
                excerpt(name),
                suggestion(name, known)
            ))
        })
    }

    /// The one of `all` whose name is `text`.
    pub(super) fn choose<T: Copy>(
        &self,
        what: &str,
        text: &str,
        all: &[T],
        name: fn(T) -> &'static str,
    ) -> Result<T> {
        Ok(all[self.find(what, text, all.iter().map(|&one| name(one)))?])
    }
}

impl<'a> Fields<'a> {
    pub(super) fn error(&self, problem: impl fmt::Display) -> ScenarioError {
        self.source.error(&self.place, problem)
    }

    /// Its keys and values, in the order of the file.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        self.entries.iter().map(|(key, value)| (key.get_ref().as_ref(), self.field(key, value)))
    }

    pub(super) fn get(&self, key: &str) -> Option<Field<'a>> {
        self.entries.get_key_value(key).map(|(key, value)| self.field(key, value))
    }

    /// Reads a key, if it is there.
    pub(super) fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Field<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// Reads a key that has no value by default, and may say so.
    pub(super) fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Field<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map_or(Ok(None), |field| field.or_none(read))
    }

    pub(super) fn require(&self, key: &str) -> Result<Field<'a>> {
        self.get(key).ok_or_else(|| self.error(format_args!("the key `{key}` is missing")))
    }

    /// The entries of the table at `key`, which may be left out.
    pub(super) fn entries_of(&self, key: &str) -> Result<Vec<(&'a str, Field<'a>)>> {
        Ok(self.read(key, Field::table)?.map_or_else(Vec::new, |table| table.iter().collect()))
    }

    /// Refuses any key but those in `groups`.
    pub(super) fn allow(&self, groups: &[&[&str]]) -> Result<()> {
        let known = || groups.iter().copied().flatten();
        match self.entries.iter().find(|(key, _)| !known().any(|known| known == key.get_ref())) {
            Some((key, value)) => {
                Err(self.field(key, value).error(unknown_key(key.get_ref(), known())))
            }
            None => Ok(()),
        }
    }

    fn field(
        &self,
        key: &Spanned<std::borrow::Cow<'a, str>>,
        value: &'a Spanned<DeValue<'a>>,
    ) -> Field<'a> {
        // An override gives its value an offset past the file, which all of its parts share.
        let offsets = [self.place.offset, value.span().start];
        let of_override =
            offsets.into_iter().filter(|&offset| self.source.override_at(offset).is_some()).max();
        let place = Place {
            key: dotted(&self.place.key, key.get_ref()),
            offset: of_override.unwrap_or(key.span().start),
        };
        Field {
            source: self.source,
            place,
            value: value.get_ref(),
            text: self.source.text_of(value),
        }
    }
}

pub(super) fn unknown_key<S: AsRef<str>>(key: &str, known: impl IntoIterator<Item = S>) -> String {
    format!("unknown key; {}", suggestion(key, known))
}

fn dotted(parent: &str, key: &str) -> String {
    let is_bare =
        !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    let key = if is_bare { excerpt(key) } else { format!("\"{}\"", excerpt(key)) };
    if parent.is_empty() { key } else { format!("{parent}.{key}") }
}

/// The parts of a dotted key. A part with a dot in it stands in quotes, as in TOML. Past
/// [`MOST_KEY_PARTS`], the rest is one part.
pub(super) fn split_key(key: &str) -> Vec<String> {
    let (mut parts, mut part, mut quote) = (Vec::new(), String::new(), None);
    for c in key.trim().chars() {
        match (c, quote) {
            ('"' | '\'', None) if part.is_empty() => quote = Some(c),
            (c, Some(open)) if c == open => quote = None,
            ('.', None) if parts.len() < MOST_KEY_PARTS => parts.push(std::mem::take(&mut part)),
            _ => part.push(c),
        }
    }
    parts.push(part);
    parts
}
