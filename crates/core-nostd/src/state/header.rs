use super::{Capacity, Limits, Table, Tag};
use crate::{
    Point, PolicyId, Rules, Tick, TickRate,
    extension::{Extension, Sizes},
    profile::FAVOURS_SPEED,
    time::Stamp,
    wire::record,
};

record! {
    /// All of the state that is not in a column.
    pub(crate) struct Header {
        pub(crate) tick: Tick,
        pub(crate) start: Tick,
        pub(crate) seed: u64,
        pub(crate) tick_rate: TickRate,
        pub(crate) size: Point,
        pub(crate) policy: PolicyId,
        pub(crate) limits: Limits,
        pub(crate) rules: Rules,
        pub(crate) last_pass: Stamp,
        pub(crate) tickets_issued: u64,
        pub(crate) items: u8,
        pub(crate) buffs: u8,
        pub(crate) kinds: u8,
        pub(crate) jobs: u8,
        pub(crate) zones: u32,
        /// One more than the highest slot that was ever used.
        pub(crate) agent_slots: u32,
        pub(crate) node_slots: u32,
        pub(crate) store_slots: u32,
        pub(crate) own_stats: u32,
        pub(crate) extensions: Sizes,
    }
}

impl Header {
    /// The rows beyond those in use that a column has, within the limits.
    pub(crate) const LEAST_SPARE: u32 = 32;

    /// Whether the world was never built or loaded.
    pub(crate) fn is_empty(&self) -> bool {
        self.tick_rate.get() == 0
    }

    /// The room that it needs once it has grown to its limits.
    pub(crate) fn shape(&self) -> Capacity {
        self.limits
            .capacity()
            .with(Table::Items, self.items.into())
            .with(Table::Buffs, self.buffs.into())
            .with(Table::Kinds, self.kinds.into())
            .with(Table::Jobs, self.jobs.into())
            .with(Table::Zones, self.zones)
            .with_extensions(self.extensions)
    }

    /// The part of the columns that is in use, and so in a snapshot.
    pub(crate) fn used(&self) -> Capacity {
        self.shape()
            .with(Table::Agents, self.agent_slots)
            .with(Table::Nodes, self.node_slots)
            .with(Table::Stores, self.store_slots)
            .with(Table::OwnStats, self.own_stats)
    }

    /// The lengths of the columns: what is in use, and enough beyond for the next command or call of
    /// the builder. The rest of the limits is never touched, so it costs no time and no resident
    /// memory. The index keeps the places of removed things in the spare rows for a while. A small
    /// build has its whole limits at once.
    pub(crate) fn rows(&self) -> Capacity {
        let (shape, used) = (self.shape(), self.used());
        if !FAVOURS_SPEED {
            return shape;
        }
        [Table::Agents, Table::Nodes, Table::Stores, Table::OwnStats].iter().fold(
            shape,
            |rows, &table| {
                let used = used.of(table);
                rows.with(table, shape.of(table).min(used + used / 8 + Self::LEAST_SPARE))
            },
        )
    }

    /// The tags and lengths of the sections of columns in a snapshot. An empty one is left out.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (Tag, u64)> + use<> {
        let used = self.used();
        let all = Extension::sections_with(self.extensions.present())
            .map(move |section| (section.tag, (section.bytes)(&used)));
        all.filter(|&(_, len)| len > 0)
    }
}
