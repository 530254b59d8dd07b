//! What each command and event is made of, as data. Scenario files, descriptions, JSON, the viewer's
//! forms and the fuzz runs all follow from it.
//!
//! It serves Thorp's own programs, and may change in any release. Its enums are exhaustive, so that
//! a new sort of field fails to compile wherever it is not handled.

mod argument;
mod declare;

pub(crate) use argument::FieldType;
pub use argument::{Argument, FieldSort, ThingSort};
pub(crate) use declare::{commands, events};

use crate::{Command, View, extension::Extension};

/// One field of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its key in a scenario. A thing goes by the word for its sort instead.
    pub key: &'static str,
    /// What it holds.
    pub sort: FieldSort,
    /// Whether it has a default.
    pub is_optional: bool,
    /// Whether it can be empty. What a setting can be is for its domain to say.
    pub may_be_none: bool,
}

/// One sort of command.
#[derive(Debug)]
pub struct Verb {
    /// Its `do`.
    pub name: &'static str,
    /// What it does, from its documentation.
    pub summary: &'static str,
    /// Whether only the admin may give it.
    pub needs_admin: bool,
    /// In the order of the API.
    pub fields: &'static [Field],
    pub(crate) make: fn(&mut dyn Iterator<Item = Argument>) -> Option<Command>,
}

impl Verb {
    /// Those of the core and of every extension.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        Self::of(Extension::ALL.iter().copied())
    }

    /// The one with this `do`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|verb| verb.name == name)
    }

    /// The command with an argument for each field, in which [`Argument::None`] stands for a
    /// default. `None` if one is not of its field's sort.
    pub fn command(&self, arguments: impl IntoIterator<Item = Argument>) -> Option<Command> {
        (self.make)(&mut arguments.into_iter())
    }

    fn of(
        extensions: impl Iterator<Item = Extension> + Clone,
    ) -> impl Iterator<Item = &'static Self> + Clone {
        Command::VERBS.iter().chain(extensions.flat_map(Extension::verbs))
    }
}

impl Command {
    /// Each field of its verb, with its value.
    #[doc(hidden)]
    pub fn each_field(self, mut take: impl FnMut(&'static Field, Argument)) {
        let mut fields = Verb::named(self.name()).into_iter().flat_map(|verb| verb.fields);
        self.each_argument(&mut |argument| {
            fields.next().into_iter().for_each(|it| take(it, argument))
        });
    }
}

impl View<'_> {
    /// The sorts of command that this world has.
    #[doc(hidden)]
    pub fn verbs(&self) -> impl Iterator<Item = &'static Verb> + Clone + use<> {
        Verb::of(self.extensions())
    }
}
