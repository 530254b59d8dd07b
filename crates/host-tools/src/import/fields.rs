//! Typed values from the tree. What nobody asks for ends up in a note.

use std::collections::BTreeSet;

use super::{
    ImportError,
    decimal::{Decimal, Unreadable},
    report::{Notes, Place},
    yaml::{Node, Value},
};
use crate::text::{did_you_mean, quoted};

pub(super) const LARGEST_NUMBER: u32 = 32_767;
pub(super) const LONGEST_NAME: usize = 200;

/// `AmountMax`, `amount_max` and `amount-max` are one key, so both shapes share their readers.
pub(super) fn same_key(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

/// The spelling that [`same_key`] compares.
pub(super) fn loose(key: &str) -> String {
    letters(key).collect()
}

fn letters(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).map(|c| c.to_ascii_lowercase())
}

/// A value with the key that it stood under.
pub(super) struct Field<'a> {
    pub(super) key: String,
    pub(super) place: Place<'a>,
    pub(super) value: Value<'a>,
}

impl<'a> Field<'a> {
    pub(super) fn new(key: impl Into<String>, node: Node<'a>) -> Self {
        Self { key: key.into(), place: node.place, value: node.value }
    }

    /// Says what it is, and what it should be.
    pub(super) fn wrong(&self, right: &str) -> ImportError {
        let found = match &self.value {
            Value::Nothing => "empty".into(),
            Value::Text(text) => quoted(text),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a mapping".into(),
        };
        self.place.error(format!("{} is {found}, but must be {right}", quoted(&self.key)))
    }

    pub(super) fn name(&self) -> Result<String, ImportError> {
        match &self.value {
            Value::Text(text) if is_name(text) => Ok(text.clone()),
            _ => Err(self.wrong(&format!("a name of 1 to {LONGEST_NAME} characters"))),
        }
    }

    pub(super) fn amount(&self) -> Result<Decimal, ImportError> {
        self.zero_or_at_least(Decimal::LEAST_AMOUNT)
    }

    pub(super) fn rate(&self) -> Result<Decimal, ImportError> {
        self.zero_or_at_least(Decimal::LEAST_RATE)
    }

    pub(super) fn above_zero(&self, most: u32) -> Result<Decimal, ImportError> {
        let range = Decimal::LEAST_AMOUNT..=Decimal::whole(most);
        let number = self.decimal().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| self.wrong(&format!("a number from {} to {most}", range.start())))
    }

    pub(super) fn whole(&self, most: u32) -> Result<u32, ImportError> {
        let number = self.decimal().ok().and_then(Decimal::to_whole).filter(|&n| n <= most);
        number.ok_or_else(|| self.wrong(&format!("a whole number from 0 to {most}")))
    }

    fn zero_or_at_least(&self, least: Decimal) -> Result<Decimal, ImportError> {
        match self.decimal() {
            Ok(number) if number != Decimal::ZERO && number < least => {
                Err(self.wrong(&format!("0, or at least {least}")))
            }
            Ok(number) if number <= Decimal::whole(LARGEST_NUMBER) => Ok(number),
            Err(Unreadable::NotANumber) => Err(self.wrong("a number such as 10 or 0.5")),
            _ => Err(self.wrong(&format!("a number from 0 to {LARGEST_NUMBER}"))),
        }
    }

    fn decimal(&self) -> Result<Decimal, Unreadable> {
        match &self.value {
            Value::Text(text) => Decimal::parse(text),
            _ => Err(Unreadable::NotANumber),
        }
    }

    pub(super) fn list(self) -> Result<Vec<Node<'a>>, ImportError> {
        match self.value {
            Value::List(items) => Ok(items),
            Value::Nothing => Ok(Vec::new()),
            _ => Err(self.wrong("a list, with `- ` before each entry")),
        }
    }

    pub(super) fn fields(self) -> Result<Fields<'a>, ImportError> {
        match self.value {
            Value::Map(entries) => Fields::new(
                self.place,
                entries.into_iter().map(|(k, v)| Field::new(k, v)).collect(),
            ),
            Value::Nothing => Fields::new(self.place, Vec::new()),
            _ => Err(self.wrong("a mapping of `key: value` lines")),
        }
    }

    /// Reads `<Tag> (A:1, B:2)`, or a plain mapping. `example` shows the tag.
    pub(super) fn tuple(self, example: &str) -> Result<Fields<'a>, ImportError> {
        let entries = match &self.value {
            Value::Map(_) => return self.fields(),
            Value::Text(text) => split_tuple(text, example),
            _ => None,
        };
        let place = self.place;
        let field = |(key, text): (&str, &str)| {
            Field::new(key.trim(), Node { place, value: Value::Text(text.trim().into()) })
        };
        let entries = entries.ok_or_else(|| self.wrong(&format!("like `{example}`")))?;
        Fields::new(place, entries.into_iter().map(field).collect())
    }
}

pub(super) fn is_name(text: &str) -> bool {
    !text.trim().is_empty() && text.chars().count() <= LONGEST_NAME
}

fn split_tuple<'t>(text: &'t str, example: &str) -> Option<Vec<(&'t str, &'t str)>> {
    let (tag, rest) = text.trim().split_once('(')?;
    if !tag.is_empty() && !same_key(tag.trim(), example.split_once('(')?.0) {
        return None;
    }
    let entries = rest.strip_suffix(')')?.split(',').filter(|entry| !entry.trim().is_empty());
    entries.map(|entry| entry.split_once(':')).collect()
}

/// The entries of a mapping that have not been taken yet.
pub(super) struct Fields<'a> {
    pub(super) place: Place<'a>,
    left: Vec<Field<'a>>,
    missed: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    pub(super) fn new(place: Place<'a>, left: Vec<Field<'a>>) -> Result<Self, ImportError> {
        let mut seen = BTreeSet::new();
        match left.iter().find(|field| !seen.insert(loose(&field.key))) {
            Some(again) => {
                Err(again.place.error(format!("{} stands twice; keep one", quoted(&again.key))))
            }
            None => Ok(Self { place, left, missed: Vec::new() }),
        }
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.keys().any(|left| same_key(left, key))
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.left.iter().map(|field| field.key.as_str())
    }

    pub(super) fn take(&mut self, key: &'static str) -> Option<Field<'a>> {
        let at = self.left.iter().position(|field| same_key(&field.key, key));
        if at.is_none() {
            self.missed.push(key);
        }
        at.map(|at| self.left.remove(at))
    }

    pub(super) fn need(&mut self, key: &'static str) -> Result<Field<'a>, ImportError> {
        self.take(key).ok_or_else(|| {
            match self.left.iter().find(|field| !did_you_mean(&field.key, [key]).is_empty()) {
                Some(near) => near
                    .place
                    .error(format!("{} is unknown (did you mean `{key}`?)", quoted(&near.key))),
                None => self.place.error(format!("`{key}` is missing here; add it")),
            }
        })
    }

    /// Notes each entry that is left. `what` is the word for one.
    pub(super) fn finish(self, what: &str, notes: &mut Notes<'a>) {
        for Field { key, place, .. } in self.left {
            let hint = did_you_mean(&key, self.missed.iter().copied());
            notes.add(place, format!("skipped the unknown {what} {}{hint}", quoted(&key)));
        }
    }
}
