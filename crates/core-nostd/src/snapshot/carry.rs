//! Carrying a world over into one with higher limits and longer rule tables.
//!
//! The columns of both are merged into the sections of a snapshot, which is then loaded as any is. So no
//! column can be forgotten, and the result has passed every check.

use alloc::vec::Vec;
use core::fmt;

use super::{LoadError, Snapshot};
use crate::{
    Capacity, Heap, HeapWorld, Limits, OutOfMemory, Subject, Table,
    extension::{Extension, Reader},
    state::{ColumnComparer, Header, Sealed, dim::Dim},
    wire::Wire,
};

/// No command changes these columns, so whatever the patched world has in them is meant.
const ALL_FROM_THE_PATCH: [&str; 6] =
    ["jobs", "economy.duties", "game.name", "game.fault", "game.players", "game.state"];
/// It counts the goods of the things that a world was built with, which are not taken over.
const NONE_FROM_THE_PATCH: &str = "ledger";

/// A world can gain these, since they start out blank for the things that it has.
const ADDABLE: [Extension; 2] = [Extension::Economy, Extension::Game];

const RULE_TABLES: [Table; 4] = [Table::Items, Table::Buffs, Table::Kinds, Table::Jobs];

/// Why a world was not carried over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum CarryError {
    /// The patched world has fewer items, buffs, kinds, jobs, recipes or plans, or lacks the game.
    Lacking,
    /// There is no memory for the result.
    Memory(OutOfMemory),
    /// The result is not a world that the rules can lead to.
    Unsound(LoadError),
}

impl fmt::Display for CarryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lacking => f.write_str("the patched world lacks rules that the old one has"),
            Self::Memory(error) => error.fmt(f),
            Self::Unsound(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for CarryError {}

impl HeapWorld {
    /// This world, with what `patched` adds to it. That is a world as it was built, whose rule tables and
    /// grounds begin with the same entries in the same order.
    ///
    /// The result has the higher of each limit, the added entries, and the jobs, the players, the policy, the
    /// game and the game's state of `patched`. All else is as it is here: the things, the zones, the map, the
    /// conduct, and each value that a command could have changed.
    #[doc(hidden)]
    pub fn carried_into(&self, patched: &Self) -> Result<Self, CarryError> {
        let mut old = self.clone();
        old.storage.sim(None, &mut ()).add_grounds_of(&patched.view().state);
        let (old, new) = (old.view().state, patched.view().state);
        let header = merged_header(&old, &new).ok_or(CarryError::Lacking)?;

        let heap = Heap::new(header.shape(), Some(patched.policy())).map_err(CarryError::Memory)?;
        #[cfg(feature = "game")]
        let heap = heap.hosting(new.extensions.game().map(|game| game.boxed()));
        let (mut world, sections) = (Self::in_storage(heap), merged_sections(&header, &old, &new));
        let snapshot = Snapshot { header, sections: &sections, bytes: &[] };
        world.load_snapshot(&snapshot).map(|()| world).map_err(CarryError::Unsound)
    }
}

fn merged_header<'a>(old: &Reader<'a>, new: &Reader<'a>) -> Option<Header> {
    let ([old_shape, new_shape], [own, other]) =
        ([old, new].map(|it| it.header.shape()), [old, new].map(|it| it.header.limits));
    let of_economy = [0, 1].map(|table| Dim::Own(Extension::Economy, table));
    let mut tables = RULE_TABLES.map(Dim::Table).into_iter().chain(of_economy);
    if tables.any(|dim| new_shape.size(dim) < old_shape.size(dim))
        || old.game_name().is_some_and(|it| new.game_name() != Some(it))
    {
        return None;
    }

    let limits = Limits {
        agents: own.agents.max(other.agents),
        nodes: own.nodes.max(other.nodes),
        stores: own.stores.max(other.stores),
        pockets: own.pockets.max(other.pockets),
        timed_buffs: own.timed_buffs.max(other.timed_buffs),
        own_stats: own.own_stats.max(other.own_stats),
        claims: own.claims.zip(other.claims).map(|(own, other)| own.max(other)),
    };
    let added = ADDABLE.into_iter().filter(|&it| new_shape.has(it));
    let extensions = added.fold(old.header.extensions, |sizes, extension| {
        sizes.with(extension, &[0, 1].map(|table| new.header.extensions.of(extension, table)))
    });
    let Header { policy, items, buffs, kinds, jobs, .. } = *new.header;
    Some(Header { limits, extensions, policy, items, buffs, kinds, jobs, ..*old.header })
}

fn merged_sections<'a>(header: &Header, old: &Reader<'a>, new: &Reader<'a>) -> Vec<u8> {
    let [merged, old_size, new_size] = [header, old.header, new.header].map(Header::used);
    let mut merger = Merger { merged, sizes: [Some(old_size), Some(new_size)], bytes: Vec::new() };
    old.compare_columns(new, &mut merger);
    for extension in header.extensions.present() {
        let has_old = old_size.has(extension);
        let has_new = new_size.has(extension) && ADDABLE.contains(&extension);
        merger.sizes = [has_old.then_some(old_size), has_new.then_some(new_size)];
        let [first, second] = [if has_old { old } else { new }, if has_new { new } else { old }];
        first.columns_of(extension).compare(&second.columns_of(extension), &mut merger);
        if extension == Extension::Terrain {
            old.each_chunk_of_tiles(|tiles| merger.add(tiles));
        }
    }

    let (mut rest, mut sections) = (&merger.bytes[..], Vec::new());
    for (tag, len) in header.sections() {
        sections.extend(tag.into_iter().chain((len as u32).to_le_bytes()));
        sections.extend(rest.split_off(..len as usize).unwrap_or_default());
    }
    sections
}

/// Writes each column with the rows and the width of the merged world.
struct Merger {
    merged: Capacity,
    /// Those of the old and the patched world, if they have the columns at hand.
    sizes: [Option<Capacity>; 2],
    bytes: Vec<u8>,
}

impl Merger {
    fn add<T: Wire>(&mut self, cell: T) {
        let start = self.bytes.len();
        self.bytes.resize(start + T::WIDTH, 0);
        T::put(&mut self.bytes[start..], cell);
    }
}

impl ColumnComparer for Merger {
    fn column<T: Wire>(&mut self, name: &'static str, [rows, each]: [Dim; 2], columns: [&[T]; 2]) {
        let sizes = self.sizes;
        let cell_of = |side: usize, row: usize, at: usize| {
            let [count, width] =
                [rows, each].map(|dim| sizes[side].map_or(0, |it| it.size(dim) as usize));
            (row < count && at < width).then(|| columns[side][row * width + at])
        };
        let is_of_things = matches!(rows, Dim::Table(table) if !RULE_TABLES.contains(&table));
        let sides: &[usize] = match name {
            _ if ALL_FROM_THE_PATCH.contains(&name) => &[1],
            _ if is_of_things || name == NONE_FROM_THE_PATCH => &[0],
            _ => &[0, 1],
        };
        // An old row gets blank cells for what is new, and not those of its twin in the patch.
        let side_of = |row| {
            sides
                .iter()
                .copied()
                .find(|&side| sizes[side].is_some_and(|it| row < it.size(rows) as usize))
        };
        for row in 0..self.merged.size(rows) as usize {
            for at in 0..self.merged.size(each) as usize {
                self.add(side_of(row).and_then(|side| cell_of(side, row, at)).unwrap_or(T::BLANK));
            }
        }
    }

    fn field<T: Wire>(&mut self, _: Subject, _: &'static str, _: [T; 2]) {}
}
