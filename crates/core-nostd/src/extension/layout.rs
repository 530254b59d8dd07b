//! Which extensions a world has, how large their tables are, and how a snapshot says so.

use core::fmt;

use super::Extension;
use crate::{
    Capacity, LoadError,
    state::{SECTIONS, Section, Tag, dim::Dim},
    wire::{Blank, Coder, Differs, FieldPath, FieldStep, Page, Wire, plain_data, take_next},
};

/// The most tables that an extension has of its own.
const MOST_TABLES: usize = 4;

/// What every build knows of an extension, whether or not it links the rules.
pub(crate) struct Layout {
    pub(crate) name: &'static str,
    /// Below 128, and never changed. It gives the first byte of its commands, keys and errands.
    pub(crate) number: u8,
    /// It goes up when the bytes of a section change.
    pub(crate) version: u32,
    pub(crate) tables: &'static [TableLimit],
    /// The tag of the first stands for the extension in a snapshot.
    pub(crate) sections: &'static [Section],
}

pub(crate) struct TableLimit {
    pub(crate) name: &'static str,
    pub(crate) most: u32,
}

impl Extension {
    /// Its name in scenarios and messages.
    pub const fn name(self) -> &'static str {
        self.layout().name
    }

    /// The core's sections, and then those of `extensions`. Where no extension is linked, this is
    /// a plain loop, which `flat_map` would not be.
    pub(crate) fn sections_with(
        mut extensions: impl Iterator<Item = Self>,
    ) -> impl Iterator<Item = &'static Section> {
        let mut left = SECTIONS;
        core::iter::from_fn(move || {
            if left.is_empty() {
                left = extensions.next()?.layout().sections;
            }
            left.split_off_first()
        })
    }

    pub(crate) fn tag(self) -> u8 {
        128 + self.layout().number
    }

    pub(crate) fn with_tag(tag: u8) -> Option<Self> {
        Self::ALL.iter().copied().find(|own| own.tag() == tag)
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

plain_data! {
    /// What a storage lacks for one of a world's extensions. It prints as a phrase.
    #[non_exhaustive]
    pub struct LackOfRoom {
        /// Which.
        pub extension: Extension,
        /// The place of one of its tables and the room that it needs, unless all of it is lacking.
        room: Option<(u8, u32)>,
    }
}

impl fmt::Display for LackOfRoom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables = self.extension.layout().tables;
        match self.room.and_then(|(table, needed)| Some((tables.get(usize::from(table))?, needed)))
        {
            None => write!(f, "it needs a storage with the extension `{}`", self.extension),
            Some((TableLimit { name, most }, needed)) if needed > *most => {
                write!(f, "a world has at most {most} {name}")
            }
            Some((TableLimit { name, .. }, needed)) => {
                write!(f, "it needs a storage with room for {needed} {name}")
            }
        }
    }
}

/// For each extension that is there, the sizes of its own tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sizes([Option<[u32; MOST_TABLES]>; Extension::ALL.len()]);

impl Blank for Sizes {
    const BLANK: Self = Self(Blank::BLANK);
}

impl Default for Sizes {
    fn default() -> Self {
        Self::BLANK
    }
}

/// They are part of the header, but have a section of their own, so that its width stays.
impl Wire for Sizes {
    const WIDTH: usize = 0;

    fn code(&mut self, _: &mut impl Coder) {}

    fn show(self, page: &mut Page<'_>) -> fmt::Result {
        page.list(self.present(), |extension, page| page.text(extension))
    }

    fn compare(self, other: Self, path: &FieldPath<'_>, differs: Differs<'_>) {
        if self.present().ne(other.present()) {
            differs(path, &self, &other);
        }
        for extension in self.present().filter(|&extension| other.has(extension)) {
            let outer = FieldPath { step: FieldStep::Name(extension.name()), outer: Some(path) };
            for (table, limit) in extension.layout().tables.iter().enumerate() {
                let path = FieldPath { step: FieldStep::Name(limit.name), outer: Some(&outer) };
                self.of(extension, table).compare(other.of(extension, table), &path, differs);
            }
        }
    }
}

/// One extension in the section that lists them: its tag, its version and the sizes of its tables.
type Listed = (Tag, u32, [u32; MOST_TABLES]);
const LISTED_BYTES: usize = size_of::<Listed>();

impl Sizes {
    /// The section follows the header, and is left out if it is empty.
    pub(crate) const TAG: Tag = *b"EXTN";

    pub(crate) const fn has(&self, extension: Extension) -> bool {
        self.0[extension.index()].is_some()
    }

    pub(crate) fn present(self) -> impl Iterator<Item = Extension> + Clone {
        Extension::ALL.iter().copied().filter(move |&extension| self.has(extension))
    }

    pub(crate) const fn of(&self, extension: Extension, table: usize) -> u32 {
        if let Some(sizes) = self.0[extension.index()] { sizes[table] } else { 0 }
    }

    /// With an extension, and these sizes for its first tables.
    pub(crate) const fn with(mut self, extension: Extension, sizes: &[u32]) -> Self {
        let mut all = [0; MOST_TABLES];
        all.split_at_mut(sizes.len()).0.copy_from_slice(sizes);
        self.0[extension.index()] = Some(all);
        self
    }

    pub(crate) const fn without(mut self, extension: Extension) -> Self {
        self.0[extension.index()] = None;
        self
    }

    /// The first extension of `needed` that these lack, or that has a table past them or past its limit.
    pub(crate) fn lack_of_room(&self, needed: &Self) -> Option<LackOfRoom> {
        needed.present().find_map(|extension| {
            let most = |table: usize| extension.layout().tables.get(table).map_or(0, |it| it.most);
            let is_short = |&table: &usize| {
                needed.of(extension, table) > self.of(extension, table).min(most(table))
            };
            let room = match self.has(extension) {
                true => Some(
                    (0..MOST_TABLES)
                        .find(is_short)
                        .map(|it| (it as u8, needed.of(extension, it)))?,
                ),
                false => None,
            };
            Some(LackOfRoom { extension, room })
        })
    }

    pub(crate) fn section_len(&self) -> u64 {
        (self.present().count() * LISTED_BYTES) as u64
    }

    pub(crate) fn write_section(&self, take: &mut dyn FnMut(&[u8])) {
        for extension in self.present() {
            let (layout, mut bytes) = (extension.layout(), [0; LISTED_BYTES]);
            let rest = u32::put(Tag::put(&mut bytes, layout.sections[0].tag), layout.version);
            Wire::put(rest, self.0[extension.index()].unwrap_or_default());
            take(&bytes);
        }
    }

    pub(crate) fn read_section(mut bytes: &[u8]) -> Result<Self, LoadError> {
        let (mut sizes, mut last) = (Self::BLANK, None);
        while last.is_none() || !bytes.is_empty() {
            let mut next = || -> Option<Listed> {
                Some((take_next(&mut bytes)?, take_next(&mut bytes)?, take_next(&mut bytes)?))
            };
            let (tag, version, tables) = next().ok_or(LoadError::Malformed)?;
            let is_it = |it: &&Extension| {
                (it.layout().sections[0].tag, it.layout().version) == (tag, version)
            };
            let &extension =
                Extension::ALL.iter().find(is_it).ok_or(LoadError::UnknownSection { tag })?;
            if last.replace(extension) >= Some(extension) {
                return Err(LoadError::Malformed);
            }
            sizes = sizes.with(extension, &tables);
        }
        Ok(sizes)
    }
}

impl Capacity {
    /// Whether it has room for an extension.
    pub const fn has(&self, extension: Extension) -> bool {
        self.extensions.has(extension)
    }

    /// With no more than `most` in one of the core's tables.
    pub(crate) fn at_most(self, dim: Dim, most: u32) -> Self {
        if let Dim::Table(table) = dim { self.with(table, self.of(table).min(most)) } else { self }
    }

    pub(crate) const fn with_extensions(mut self, extensions: Sizes) -> Self {
        self.extensions = extensions;
        self
    }
}
