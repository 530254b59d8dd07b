use core::fmt;

use twox_hash::XxHash32;

use super::{END_TAG, HASH_SEED, HEADER_TAG, HostSection, MAGIC, VERSION};
use crate::{
    Capacity, Invariant, PolicyId, Table, Tick, Violation,
    check::check_header,
    extension::{Extension, LackOfRoom, Sizes},
    profile::FAVOURS_SPEED,
    state::{ColumnReader, Header, Sim, Tag},
    wire::{Coder, Fields, Wire, plain_data, take_next},
};

plain_data! {
    /// Why bytes were not loaded.
    #[non_exhaustive]
    pub enum LoadError {
        /// They do not start as a snapshot does.
        Foreign,
        /// They are in a later format than this release reads.
        TooNew {
            /// The version of that format.
            version: u32,
        },
        /// They use a feature of a later release, or an extension in a build without the feature
        /// `extensions`.
        UnknownSection {
            /// The tag of its section.
            tag: [u8; 4],
        },
        /// They end before the snapshot does.
        Cut,
        /// The checksum is wrong.
        Damaged,
        /// The checksum is right, but a section or a value is not one that a world writes.
        Malformed,
        /// The world ran under another policy.
        OtherPolicy(PolicyId),
        /// The storage has too little room in one table.
        TooBig {
            /// Which.
            table: Table,
            /// The room that the world needs.
            needed: u32,
        },
        /// They describe a world that the rules cannot lead to.
        Impossible(Violation),
        /// The storage lacks one of the world's extensions, or room in it.
        Extension(LackOfRoom),
        /// The world is part of a game whose logic the storage lacks.
        #[cfg(feature = "extensions")]
        OtherGame,
    }
}

impl From<Violation> for LoadError {
    fn from(violation: Violation) -> Self {
        Self::Impossible(violation)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign => f.write_str("it is not a Thorp snapshot"),
            Self::TooNew { version } => {
                write!(f, "it is in format {version}, and this release reads up to {VERSION}")
            }
            Self::UnknownSection { tag: Sizes::TAG } if Extension::ALL.is_empty() => {
                f.write_str("it has terrain or an economy, which need the feature `extensions`")
            }
            Self::UnknownSection { tag } => {
                write!(f, "its section {} is from a later release", tag.escape_ascii())
            }
            Self::Cut => f.write_str("it is cut short"),
            Self::Damaged => f.write_str("it is damaged: its checksum is wrong"),
            Self::Malformed => f.write_str("it has a section or a value that no world writes"),
            Self::OtherPolicy(id) => write!(f, "it ran under another policy, number {}", id.0),
            Self::TooBig { table, needed } => {
                write!(f, "it needs a storage with room for {needed} {table}")
            }
            Self::Extension(lack) => lack.fmt(f),
            #[cfg(feature = "extensions")]
            Self::OtherGame => f.write_str("it is part of a game whose logic this program lacks"),
            Self::Impossible(violation) => write!(f, "its contents are impossible: {violation}"),
        }
    }
}

impl core::error::Error for LoadError {}

fn next_section<'a>(bytes: &mut &'a [u8]) -> Option<(Tag, &'a [u8])> {
    let (tag, len) = (take_next(bytes)?, take_next::<u32>(bytes)?);
    Some((tag, bytes.split_off(..usize::try_from(len).ok()?)?))
}

/// A snapshot whose framing, version and checksum are right.
///
/// It tells what a world needs before any storage is chosen for it.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(crate) header: Header,
    /// The sections after the header and the list of extensions, and before the checksum's.
    pub(super) sections: &'a [u8],
    pub(super) bytes: &'a [u8],
}

impl<'a> Snapshot<'a> {
    /// The bytes that every snapshot starts with.
    pub const MAGIC: [u8; 8] = MAGIC;

    /// Reads the snapshot at the front of `bytes`. What follows it, such as erased flash, is
    /// left alone.
    #[inline(never)]
    pub fn open(bytes: &'a [u8]) -> Result<Self, LoadError> {
        let Some(mut rest) = bytes.strip_prefix(&MAGIC) else {
            return Err(if MAGIC.starts_with(bytes) { LoadError::Cut } else { LoadError::Foreign });
        };
        match take_next(&mut rest).ok_or(LoadError::Cut)? {
            VERSION => {}
            0 => return Err(LoadError::Damaged),
            version => return Err(LoadError::TooNew { version }),
        }

        let start = rest;
        let (mut sections, checksum) = loop {
            let before = &start[..start.len() - rest.len()];
            if let (END_TAG, checksum) = next_section(&mut rest).ok_or(LoadError::Cut)? {
                break (before, checksum);
            }
        };
        let bytes = &bytes[..bytes.len() - rest.len()];
        if checksum
            != XxHash32::oneshot(HASH_SEED, &bytes[..bytes.len() - checksum.len()]).to_le_bytes()
        {
            return Err(LoadError::Damaged);
        }

        let header = match next_section(&mut sections) {
            Some((HEADER_TAG, mut header)) if header.len() == Header::WIDTH => {
                take_next(&mut header)
            }
            _ => None,
        };
        let (mut header, mut rest): (Header, _) = (header.ok_or(LoadError::Malformed)?, sections);
        if !Extension::ALL.is_empty()
            && let Some((Sizes::TAG, listed)) = next_section(&mut rest)
        {
            (header.extensions, sections) = (Sizes::read_section(listed)?, rest);
        }
        let snapshot = Self { header, sections, bytes };
        check_header(&snapshot.header).map_err(Violation::from)?;
        snapshot.check_sections().map(|()| snapshot)
    }

    /// The snapshot's own bytes, without what followed them.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The tick that the world stood at.
    pub fn tick(&self) -> Tick {
        self.header.tick
    }

    /// The policy that it ran under.
    pub fn policy(&self) -> PolicyId {
        self.header.policy
    }

    /// The least capacity of a storage for it.
    pub fn capacity_needed(&self) -> Capacity {
        self.header.shape()
    }

    /// The sections of the host's own, in order.
    pub fn host_sections(&self) -> impl Iterator<Item = HostSection<'a>> + use<'a> {
        self.all_sections().filter_map(|(tag, bytes)| HostSection::new(tag, bytes))
    }

    fn all_sections(&self) -> impl Iterator<Item = (Tag, &'a [u8])> + use<'a> {
        let mut rest = self.sections;
        core::iter::from_fn(move || next_section(&mut rest))
    }

    pub(crate) fn state_sections(&self) -> impl Iterator<Item = (Tag, &'a [u8])> + use<'a> {
        self.all_sections().filter(|&(tag, bytes)| HostSection::new(tag, bytes).is_none())
    }

    /// The state's sections must be those that its header calls for, in order and in length.
    fn check_sections(&self) -> Result<(), LoadError> {
        let sections = || Extension::sections_with(Extension::ALL.iter().copied());
        let is_known = |tag: Tag| tag == HEADER_TAG || sections().any(|it| it.tag == tag);
        if let Some((tag, _)) = self.state_sections().find(|&(tag, _)| !is_known(tag)) {
            return Err(LoadError::UnknownSection { tag });
        }
        let found = self.state_sections().map(|(tag, bytes)| (tag, bytes.len() as u64));
        if found.eq(self.header.sections()) { Ok(()) } else { Err(LoadError::Malformed) }
    }

    /// Fills a blank world that has this snapshot's header.
    pub(crate) fn fill(&self, sim: &mut Sim<'_>) -> Result<(), LoadError> {
        for (tag, bytes) in self.state_sections() {
            self.fill_section(sim, tag, bytes).ok_or(LoadError::Malformed)?;
        }
        sim.check_references()?;
        sim.derive_extensions()?;
        sim.derive_all().ok_or(Violation::from(Invariant::Rules))?;
        sim.check_contents()?;
        // Done here, these keep the first step as short as any other.
        if FAVOURS_SPEED {
            sim.build_index();
            sim.clear_idle_flags();
        }
        Ok(())
    }

    #[inline(never)]
    fn fill_section(&self, sim: &mut Sim<'_>, tag: Tag, bytes: &[u8]) -> Option<()> {
        let mut fields = Fields::new(bytes);
        for extension in self.header.extensions.present() {
            sim.holder_mut(extension)?.read_section(tag, &self.header.used(), &mut fields);
        }
        sim.read_section(tag, &mut fields).filter(|()| fields.are_sound)
    }
}

impl ColumnReader for Fields<'_> {
    fn column<T: Wire>(&mut self, cells: &mut [T]) {
        cells.iter_mut().for_each(|cell| self.pass(cell));
    }
}
