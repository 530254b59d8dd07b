//! `KEY=VALUE` in the place of what a scenario says.

use std::{borrow::Cow, fmt, str::FromStr};

use thorp_core::terrain::GroundId;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    Scenario,
    document::{Document, LazyList, TOO_MANY_VALUES},
    error::{Place, Source},
    field::{MOST_KEY_PARTS, Result, split_key},
    outline::{Outline, list_number},
    tables::{MOTIONS, NAMED_TABLES},
};
use crate::text::{excerpt, suggestion};

/// A value for one dotted key of a scenario, such as `rules.harvest_range=3`.
///
/// An entry of a list goes by its name or by its number from 1: `nodes.bushes.count=8`. The value
/// is TOML, or else plain text, so `3/s` needs no quotes. A key that takes text takes any value as
/// text, so neither does `name=2024`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    key: String,
    value: String,
}

impl Override {
    /// Sets `key` to `value`.
    pub fn new(key: &str, value: impl fmt::Display) -> Self {
        Self { key: key.trim().into(), value: value.to_string().trim().into() }
    }

    pub(super) fn value(&self) -> &str {
        &self.value
    }

    /// Its value in pieces, unless that is too long.
    pub(super) fn outline(&self) -> Option<Outline<'_>> {
        (self.value.len() as u64 <= Scenario::MOST_BYTES)
            .then(|| Outline::of_value(&split_key(&self.key), &self.value))
            .filter(|outline| outline.overflow.is_none())
    }

    /// The `index`th override, on a document. It gives the parts of its key, with each entry of a
    /// list by its number.
    pub(super) fn apply<'a>(
        &'a self,
        index: usize,
        value: &'a Option<Outline<'a>>,
        document: &mut Document<'a>,
    ) -> Result<Vec<String>> {
        let source = document.source;
        let offset = source.offset_of_override(index);
        let error = |problem: String| source.error(&Place { key: String::new(), offset }, problem);
        let parts = split_key(&self.key);
        if parts.len() > MOST_KEY_PARTS {
            return Err(error("no key has that many parts".into()));
        }
        let new = |value| Spanned::new(offset..offset, value);
        let value = value.as_ref().ok_or_else(|| error(TOO_MANY_VALUES.into()))?;
        let list = list_number(&parts[0]);
        if let (Some(list), 1) = (list, parts.len()) {
            document.tails[list] = LazyList::new(source, &value.tails[list], Some(offset));
        }

        let mut tail = list.map(|list| &mut document.tails[list]);
        let (mut at, mut path) = (&mut document.head, parts.clone());
        for (depth, part) in parts.iter().enumerate() {
            let parent = depth.checked_sub(1).map_or("", |parent| parts[parent].as_str());
            if parent == "cost" && !at.is_table() {
                let key = |motion: &'static str| Spanned::new(offset..offset, Cow::from(motion));
                *at = DeValue::Table(
                    MOTIONS.into_iter().map(|motion| (key(motion), new(at.clone()))).collect(),
                );
            }
            let entry = match at {
                DeValue::Table(table) => {
                    // A misspelt name would add an entry that nothing uses, and go unnoticed.
                    let is_name = depth == 1 && NAMED_TABLES.contains(&parent);
                    let built_in = if parent == "grounds" { &GroundId::BUILT_IN[..] } else { &[] };
                    let is_known = table.contains_key(part.as_str()) || built_in.contains(&&**part);
                    if is_name && parts.len() > 2 && !is_known {
                        let known = table.keys().map(|key| &**key.get_ref());
                        return Err(error(no_entry(parent, part, known.chain(built_in.to_vec()))));
                    }
                    let key = Spanned::new(offset..offset, Cow::from(part.clone()));
                    table.entry(key).or_insert_with(|| new(DeValue::Table(DeTable::new())))
                }
                DeValue::Array(list) => {
                    let tail = tail.take_if(|_| depth == 1);
                    let found = find(source, list, tail.as_deref(), part)?
                        .map_err(|known| error(no_entry(parent, part, known.iter())))?;
                    path[depth] = (found + 1).to_string();
                    match tail {
                        Some(tail) if found >= list.len() => tail.get_mut(found - list.len())?,
                        _ => &mut list.as_mut()[found],
                    }
                }
                _ => {
                    return Err(error(format!(
                        "`{}` is one value, and has no `{}`",
                        excerpt(parent),
                        excerpt(part)
                    )));
                }
            };
            if depth + 1 == parts.len() {
                let plain = |_| DeValue::String(self.value.as_str().into());
                let value = DeValue::parse(&value.head).map_or_else(plain, Spanned::into_inner);
                *entry = Spanned::new(offset..offset + 1, value);
            }
            at = entry.get_mut();
        }
        Ok(path)
    }
}

/// The index of the entry with the name or the number `wanted`, or else the names that there are.
fn find(
    source: &Source<'_>,
    list: &[Spanned<DeValue<'_>>],
    tail: Option<&LazyList<'_>>,
    wanted: &str,
) -> Result<std::result::Result<usize, Vec<String>>> {
    let first = list.iter().map(|entry| Ok(Cow::Borrowed(entry)));
    let mut names = Vec::new();
    for (index, entry) in first.chain(tail.into_iter().flat_map(LazyList::iter)).enumerate() {
        match entry?.get_ref().get("name").and_then(|name| source.text_of(name)) {
            Some(name) if name == wanted => return Ok(Ok(index)),
            name => names.extend(name.map(String::from)),
        }
    }
    let numbers = 1..=list.len() + tail.map_or(0, LazyList::len);
    let number = wanted.parse::<usize>().ok().filter(|number| numbers.contains(number));
    Ok(number.map(|number| number - 1).ok_or(names))
}

fn no_entry(list: &str, name: &str, known: impl Iterator<Item = impl AsRef<str>>) -> String {
    let mut known = known.peekable();
    let advice = if known.peek().is_some() {
        suggestion(name, known)
    } else {
        "give its number, from 1".into()
    };
    format!("`{}` has no entry `{}`; {advice}", excerpt(list), excerpt(name))
}

/// Reads `KEY=VALUE`.
impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let mut is_quoted = false;
        let equals = text.find(|c| {
            is_quoted ^= c == '"';
            c == '=' && !is_quoted
        });
        match equals {
            Some(at) if at > 0 => Ok(Self::new(&text[..at], &text[at + 1..])),
            _ => Err("expected KEY=VALUE, such as rules.harvest_range=3".into()),
        }
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}
