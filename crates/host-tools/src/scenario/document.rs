//! A scenario's TOML, whose long lists are parsed as they are read. So a bad entry is refused
//! before those after it have cost anything.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    ScenarioError, TOP_KEYS,
    error::{Place, Source},
    field::{Field, Fields, Result, unknown_key},
    outline::{LISTS, Outline, Overflow, Tail, list_number},
    syntax,
    tables::NAMED_TABLES,
};
use crate::{Names, text::excerpt};

/// What is said of a piece that is too long to be parsed.
pub(crate) const TOO_MANY_VALUES: &str =
    "there are more keys and values here than a scenario can use";

pub(super) struct Document<'a> {
    pub(super) source: &'a Source<'a>,
    /// All but the tails of the lists.
    pub(super) head: DeValue<'a>,
    pub(super) tails: [LazyList<'a>; LISTS.len()],
}

impl<'a> Document<'a> {
    pub(super) fn parse(source: &'a Source<'a>, outline: &'a Outline<'a>) -> Result<Self> {
        if let Some(overflow) = &outline.overflow {
            return Err(overflow_error(source, outline, overflow));
        }
        let tails = outline.tails.each_ref().map(|tail| LazyList::new(source, tail, None));
        tails.iter().try_for_each(LazyList::check_for_swallowed_text)?;
        let head =
            DeTable::parse(&outline.head).map_err(|error| syntax::error(source, 0, &error))?;
        Ok(Self { source, head: DeValue::Table(head.into_inner()), tails })
    }

    /// Puts the entries that `names` has first in each table, and in their order there.
    pub(super) fn order_tables_as(&mut self, names: &Names) {
        let DeValue::Table(root) = &mut self.head else { return };
        for (key, _, order) in names.tables() {
            let Some(DeValue::Table(table)) = root.get_mut(key).map(Spanned::get_mut) else {
                continue;
            };
            let mut entries = Vec::from_iter(std::mem::take(table));
            entries.sort_by_key(|(name, _)| {
                order.iter().position(|it| it == name.get_ref()).unwrap_or(order.len())
            });
            *table = entries.into_iter().collect();
        }
    }

    /// The keys at the top. Only [`Self::each_entry`] gives all of a list.
    pub(super) fn root(&self) -> Result<Fields<'_>> {
        Field::root(self.source, &self.head).table()
    }

    /// Shows `read` each table of the list at `key`, which may be left out, with its index.
    pub(super) fn each_entry(
        &self,
        key: &str,
        mut read: impl FnMut(usize, &Fields<'_>) -> Result<()>,
    ) -> Result<()> {
        let Some(list) = self.root()?.get(key) else { return Ok(()) };
        let first = list.list();
        for (index, entry) in first.iter().enumerate() {
            read(index, &entry.table()?)?;
        }
        let tail = list_number(key).map(|number| &self.tails[number]);
        for (index, entry) in (first.len()..).zip(tail.into_iter().flat_map(LazyList::iter)) {
            read(index, &list.entry(index, &*entry?).table()?)?;
        }
        Ok(())
    }
}

/// The entries of a [`Tail`]. Only those that an override changes are kept in their parsed form.
pub(super) struct LazyList<'a> {
    source: &'a Source<'a>,
    tail: &'a Tail,
    /// The offset of the override that gave the list, if the file did not.
    of_override: Option<usize>,
    changed: BTreeMap<usize, Spanned<DeValue<'a>>>,
}

impl<'a> LazyList<'a> {
    pub(super) fn new(source: &'a Source<'a>, tail: &'a Tail, of_override: Option<usize>) -> Self {
        Self { source, tail, of_override, changed: BTreeMap::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.tail.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Result<Cow<'_, Spanned<DeValue<'a>>>>> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub(super) fn get_mut(&mut self, index: usize) -> Result<&mut Spanned<DeValue<'a>>> {
        let entry = self.get(index)?.into_owned();
        Ok(self.changed.entry(index).or_insert(entry))
    }

    /// An open bracket takes all the rest into the last entry, and a broken header its table into
    /// any. That has to be found before what it took is reported as missing.
    fn check_for_swallowed_text(&self) -> Result<()> {
        let names_a_table = |index| {
            !self.tail.is_inline
                && NAMED_TABLES.iter().any(|key| self.tail.entry(index).0.contains(key))
        };
        (0..self.len())
            .filter(|&index| index + 1 == self.len() || names_a_table(index))
            .try_for_each(|index| self.get(index).map(drop))
    }

    fn get(&self, index: usize) -> Result<Cow<'_, Spanned<DeValue<'a>>>> {
        if let Some(entry) = self.changed.get(&index) {
            return Ok(Cow::Borrowed(entry));
        }
        let (text, start) = self.tail.entry(index);
        let entry =
            parse_entry(text, self.tail.is_inline).map_err(|error| match self.of_override {
                Some(offset) => syntax::error_at(self.source, offset, &error),
                None => syntax::error(self.source, start, &error),
            })?;
        Ok(Cow::Owned(moved(entry, &|span| match self.of_override {
            Some(offset) => offset..offset,
            None => start + span.start..start + span.end,
        })))
    }
}

fn parse_entry(
    text: &str,
    is_inline: bool,
) -> std::result::Result<Spanned<DeValue<'_>>, toml::de::Error> {
    let list = if is_inline {
        Some(DeValue::parse(text)?)
    } else {
        DeTable::parse(text)?.into_inner().into_iter().next().map(|(_, list)| list)
    };
    let entry = match list.map(Spanned::into_inner) {
        Some(DeValue::Array(list)) => list.into_iter().next(),
        _ => None,
    };
    Ok(entry.expect("a piece of a tail is a list of one"))
}

/// The value with other spans, all through.
fn moved<'a>(
    value: Spanned<DeValue<'a>>,
    to: &impl Fn(Range<usize>) -> Range<usize>,
) -> Spanned<DeValue<'a>> {
    let span = to(value.span());
    let pair = |(key, value): (Spanned<Cow<'a, str>>, _)| {
        (Spanned::new(to(key.span()), key.into_inner()), moved(value, to))
    };
    let value = match value.into_inner() {
        DeValue::Table(table) => DeValue::Table(table.into_iter().map(pair).collect()),
        DeValue::Array(list) => DeValue::Array(list.into_iter().map(|it| moved(it, to)).collect()),
        scalar => scalar,
    };
    Spanned::new(span, value)
}

/// A piece is most often too long through a slip: an open bracket, or a list's misspelt key.
fn overflow_error(source: &Source<'_>, outline: &Outline<'_>, at: &Overflow) -> ScenarioError {
    let (error, start) = match at.list.map(|list| &outline.tails[list]) {
        Some(tail) => {
            let (text, start) = tail.entry(tail.len() - 1);
            (parse_entry(text, tail.is_inline).err(), start)
        }
        None => (DeTable::parse(&outline.head).err(), 0),
    };
    // An error near the end may come of cutting the piece short.
    let is_early = |span: Range<usize>| span.end < (at.offset - start) / 2;
    if let Some(error) = error.filter(|error| error.span().is_some_and(is_early)) {
        return syntax::error(source, start, &error);
    }
    let place = Place { key: excerpt(&at.key), offset: at.offset };
    if TOP_KEYS.contains(&at.key.as_str()) {
        source.error(&place, TOO_MANY_VALUES)
    } else {
        source.error(&place, unknown_key(&at.key, TOP_KEYS))
    }
}
