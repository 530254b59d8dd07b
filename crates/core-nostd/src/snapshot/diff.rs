//! The fields in which two worlds differ.

use core::fmt::{self, Display, Write};

use crate::{
    BuffId, ItemId, JobId, KindId, Table, Thing, View,
    state::{
        ColumnComparer,
        dim::{self, Dim},
    },
    wire::{FieldPath, FieldStep, Page, Shown, Wire, plain_data},
};

/// Columns and fields that only group others, and so add nothing to a name.
const GROUPS: [&str; 14] = [
    "", "status", "vitals", "mind", "work", "nodes", "spec", "stores", "shelves", "items", "buffs",
    "kinds", "jobs", "zones",
];

plain_data! {
    /// What a [`Difference`] is in.
    #[non_exhaustive]
    pub enum Subject {
        /// The world itself: its clock, limits, rules and counts.
        World,
        /// An agent, a node or a store, by its id in the first world that has it.
        Thing(Thing),
        /// What a store has of an item.
        Stock(Thing, ItemId),
        /// An item, or its ledger.
        Item(ItemId),
        /// A buff.
        Buff(BuffId),
        /// A kind.
        Kind(KindId),
        /// A job.
        Job(JobId),
        /// The zone with this index.
        Zone(u32),
        /// This place in the pool of agents' own stats.
        OwnStat(u32),
        /// A tile of the terrain.
        #[cfg(feature = "extensions")]
        Tile(crate::terrain::Tile),
    }
}

/// One field that has two values. The names of fields are for people, and may change.
pub struct Difference<'a> {
    subject: Subject,
    path: &'a FieldPath<'a>,
    values: [&'a dyn Shown; 2],
}

impl Difference<'_> {
    /// What it is in.
    pub fn subject(&self) -> Subject {
        self.subject
    }

    /// The field's name, such as `health` or `pockets[1].count`.
    pub fn field(&self) -> impl Display {
        fmt::from_fn(|f| write_path(self.path, f).map(drop))
    }

    /// Its value in each of the two worlds. An item, buff, kind or job shows as its index.
    pub fn values(&self) -> [impl Display; 2] {
        self.named_values(&|_, index, out| write!(out, "{index}"))
    }

    /// [`Self::values`], with what `namer` writes for the entry at an index of a rule table.
    #[doc(hidden)]
    pub fn named_values<'n>(
        &'n self,
        namer: &'n dyn Fn(Table, usize, &mut dyn Write) -> fmt::Result,
    ) -> [impl Display; 2] {
        self.values.map(|value| fmt::from_fn(move |out| value.show_on(&mut Page { out, namer })))
    }
}

/// Says whether it has written anything.
fn write_path(path: &FieldPath<'_>, f: &mut fmt::Formatter<'_>) -> Result<bool, fmt::Error> {
    let has_outer = path.outer.map_or(Ok(false), |outer| write_outer(outer, f))?;
    match path.step {
        FieldStep::Name(name) if has_outer => write!(f, ".{name}")?,
        FieldStep::Name(name) => f.write_str(name)?,
        FieldStep::Index(index) => write!(f, "[{index}]")?,
    }
    Ok(true)
}

fn write_outer(path: &FieldPath<'_>, f: &mut fmt::Formatter<'_>) -> Result<bool, fmt::Error> {
    match path.step {
        FieldStep::Name(name) if GROUPS.contains(&name) => {
            path.outer.map_or(Ok(false), |outer| write_outer(outer, f))
        }
        _ => write_path(path, f),
    }
}

struct Comparer<'c, 'a, 'b> {
    first: &'c View<'a>,
    second: &'c View<'b>,
    take: &'c mut dyn FnMut(&Difference<'_>),
}

impl Comparer<'_, '_, '_> {
    fn subject(&self, rows: Table, row: usize, item: Option<ItemId>) -> Option<Subject> {
        let (first, second) = (&self.first.state, &self.second.state);
        Some(match rows {
            Table::Agents if first.status[row].is_present() => {
                Subject::Thing(first.agent_id(row).into())
            }
            Table::Agents => Subject::Thing(second.agent_id(row).into()),
            Table::Nodes if first.nodes[row].item.is_some() => {
                Subject::Thing(first.node_id(row).into())
            }
            Table::Nodes => Subject::Thing(second.node_id(row).into()),
            Table::Stores => {
                let id = if first.stores[row].is_present {
                    first.store_id(row)
                } else {
                    second.store_id(row)
                };
                item.map_or(Subject::Thing(id.into()), |item| Subject::Stock(id.into(), item))
            }
            Table::Items => Subject::Item(ItemId::from_index(row)?),
            Table::Buffs => Subject::Buff(BuffId::from_index(row)?),
            Table::Kinds => Subject::Kind(KindId::from_index(row)?),
            Table::Jobs => Subject::Job(JobId::from_index(row)?),
            Table::Zones => Subject::Zone(row as u32),
            Table::OwnStats | Table::Pockets | Table::TimedBuffs => Subject::OwnStat(row as u32),
        })
    }

    fn cell<T: Wire>(&mut self, subject: Subject, path: &FieldPath<'_>, own: T, other: T) {
        own.compare(other, path, &mut |path, own, other| {
            (self.take)(&Difference { subject, path, values: [own, other] });
        });
    }
}

impl ColumnComparer for Comparer<'_, '_, '_> {
    fn field<T: Wire>(&mut self, subject: Subject, name: &'static str, [own, other]: [T; 2]) {
        self.cell(subject, &FieldPath { step: FieldStep::Name(name), outer: None }, own, other);
    }

    /// Rows and cells that only one world has show as a count in the header.
    fn column<T: Wire>(&mut self, name: &'static str, [rows, each]: [Dim; 2], columns: [&[T]; 2]) {
        let used = [self.first.state.header.used(), self.second.state.header.used()];
        let [count, widths] = [rows, each].map(|dim| used.map(|used| used.size(dim) as usize));
        let column = FieldPath { step: FieldStep::Name(name), outer: None };
        for row in 0..count[0].min(count[1]) {
            for at in 0..widths[0].min(widths[1]) {
                let (own, other) =
                    (columns[0][row * widths[0] + at], columns[1][row * widths[1] + at]);
                if own == other {
                    continue;
                }
                // What is not a thing or an entry of the core's is told apart by its place.
                let item =
                    ItemId::from_index(at).filter(|_| each == dim::ITEMS && rows == dim::STORES);
                let in_row = FieldPath { step: FieldStep::Index(row), outer: Some(&column) };
                let path = if matches!(rows, Dim::Own(..)) { &in_row } else { &column };
                let in_cell = FieldPath { step: FieldStep::Index(at), outer: Some(path) };
                let path = if each != Dim::One && item.is_none() { &in_cell } else { path };
                let subject = match rows {
                    Dim::Table(table) => self.subject(table, row, item),
                    _ => Some(Subject::World),
                };
                subject.into_iter().for_each(|subject| self.cell(subject, path, own, other));
            }
        }
    }
}

impl View<'_> {
    /// Shows `take` each field of the state in which this world is not as `other`, in the order of
    /// a snapshot. There is none just when their snapshots are the same.
    pub fn diff(&self, other: &View<'_>, mut take: impl FnMut(&Difference<'_>)) {
        let mut comparer = Comparer { first: self, second: other, take: &mut take };
        let top = FieldPath { step: FieldStep::Name(""), outer: None };
        comparer.cell(Subject::World, &top, *self.state.header, *other.state.header);
        self.state.compare_columns(&other.state, &mut comparer);
        for extension in self.extensions() {
            self.state
                .columns_of(extension)
                .compare(&other.state.columns_of(extension), &mut comparer);
        }
    }
}
