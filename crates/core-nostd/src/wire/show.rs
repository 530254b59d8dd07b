//! The display form of a value of the state, for a diff.

use core::fmt::{self, Display, Write};

use super::Wire;
use crate::Table;

/// Writes the entry at an index of a rule table.
type Namer<'a> = &'a dyn Fn(Table, usize, &mut dyn Write) -> fmt::Result;

/// Where a value is shown.
pub(crate) struct Page<'a> {
    pub(crate) out: &'a mut dyn Write,
    pub(crate) namer: Namer<'a>,
}

/// A [`Wire`] of any type.
pub(crate) trait Shown {
    fn show_on(&self, page: &mut Page<'_>) -> fmt::Result;
}

impl<T: Wire> Shown for T {
    fn show_on(&self, page: &mut Page<'_>) -> fmt::Result {
        self.show(page)
    }
}

impl Page<'_> {
    pub(crate) fn text(&mut self, text: impl Display) -> fmt::Result {
        write!(self.out, "{text}")
    }

    /// `await-room` for `AwaitRoom`.
    pub(crate) fn name(&mut self, name: &str) -> fmt::Result {
        let mut before = ' ';
        name.chars().try_for_each(|letter| {
            if core::mem::replace(&mut before, letter).is_lowercase() && letter.is_uppercase() {
                self.out.write_char('-')?;
            }
            self.out.write_char(if letter == '_' { '-' } else { letter.to_ascii_lowercase() })
        })
    }

    /// Such as `[a, b]`.
    pub(crate) fn list<T>(
        &mut self,
        entries: impl IntoIterator<Item = T>,
        show: impl Fn(T, &mut Self) -> fmt::Result,
    ) -> fmt::Result {
        self.text('[')?;
        for (nth, entry) in entries.into_iter().enumerate() {
            self.text(if nth > 0 { ", " } else { "" })?;
            show(entry, self)?;
        }
        self.text(']')
    }

    /// Such as `(node 3, reserved 12)`, or nothing if there are none.
    pub(crate) fn fields(&mut self, fields: &[(&str, &dyn Shown)]) -> fmt::Result {
        for (nth, (name, value)) in fields.iter().enumerate() {
            write!(self.out, "{}{name} ", if nth > 0 { ", " } else { "(" })?;
            value.show_on(self)?;
        }
        self.text(if fields.is_empty() { "" } else { ")" })
    }
}
