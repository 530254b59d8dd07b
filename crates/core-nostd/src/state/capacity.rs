//! How much a world may hold, and how much a storage can.

use core::fmt;

use crate::{
    extension::{Extension, Sizes},
    wire::{Blank, named_enum, record},
};

named_enum! {
    /// Something that a world has a bounded number of.
    pub enum Table {
        /// Agents, dead ones included.
        Agents = "agents",
        /// Nodes.
        Nodes = "nodes",
        /// Stores.
        Stores = "stores",
        /// Different items that one agent has, equipped ones included.
        Pockets = "pockets",
        /// Timed buffs of one agent.
        TimedBuffs = "timed buffs",
        /// Stats set for single agents, in the whole world.
        OwnStats = "own stats",
        /// Items in the rules.
        Items = "items",
        /// Buffs in the rules.
        Buffs = "buffs",
        /// Kinds in the rules.
        Kinds = "kinds",
        /// Jobs in the rules.
        Jobs = "jobs",
        /// Zones.
        Zones = "zones",
    }
}

impl Table {
    /// The most that any world can have.
    pub const fn most(self) -> u32 {
        match self {
            Self::Agents | Self::Nodes => 1 << 22,
            Self::OwnStats => 1 << 24,
            Self::Stores | Self::Zones => 1 << 16,
            Self::Pockets | Self::TimedBuffs => 32,
            Self::Items | Self::Buffs | Self::Kinds | Self::Jobs => 255,
        }
    }
}

/// The names by which the list of columns gives their sizes: each [`Table`], and `ONE`.
pub(crate) mod dim {
    use super::{Extension, Table};

    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) enum Dim {
        One,
        Table(Table),
        /// One of an extension's own tables, by its place among them.
        Own(Extension, usize),
        Constant(u32),
    }

    pub(crate) const ONE: Dim = Dim::One;
    pub(crate) const AGENTS: Dim = Dim::Table(Table::Agents);
    pub(crate) const NODES: Dim = Dim::Table(Table::Nodes);
    pub(crate) const STORES: Dim = Dim::Table(Table::Stores);
    pub(crate) const POCKETS: Dim = Dim::Table(Table::Pockets);
    pub(crate) const TIMED_BUFFS: Dim = Dim::Table(Table::TimedBuffs);
    pub(crate) const OWN_STATS: Dim = Dim::Table(Table::OwnStats);
    pub(crate) const ITEMS: Dim = Dim::Table(Table::Items);
    pub(crate) const BUFFS: Dim = Dim::Table(Table::Buffs);
    pub(crate) const KINDS: Dim = Dim::Table(Table::Kinds);
    pub(crate) const JOBS: Dim = Dim::Table(Table::Jobs);
    pub(crate) const ZONES: Dim = Dim::Table(Table::Zones);
}

/// A size for each [`Table`], and the extensions with theirs: what a storage has room for, or what a world needs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[must_use]
pub struct Capacity {
    tables: [u32; Table::ALL.len()],
    pub(crate) extensions: Sizes,
}

impl Capacity {
    /// Room for nothing.
    pub const fn new() -> Self {
        Self { tables: Blank::BLANK, extensions: Blank::BLANK }
    }

    /// Sets the size of one table.
    pub const fn with(mut self, table: Table, size: u32) -> Self {
        self.tables[table as usize] = size;
        self
    }

    /// The size of one table.
    pub const fn of(&self, table: Table) -> u32 {
        self.tables[table as usize]
    }

    /// The first table that is too small for `needed`.
    pub fn shortfall(&self, needed: &Self) -> Option<Table> {
        Table::ALL.iter().copied().find(|&table| self.of(table) < needed.of(table))
    }

    /// The first table that is past [`Table::most`].
    pub(crate) fn excess(&self) -> Option<Table> {
        Table::ALL.iter().copied().find(|&table| self.of(table) > table.most())
    }

    #[inline(always)]
    pub(crate) const fn size(&self, dim: dim::Dim) -> u32 {
        match dim {
            dim::Dim::One => 1,
            dim::Dim::Table(table) => self.of(table),
            dim::Dim::Own(extension, table) => self.extensions.of(extension, table),
            dim::Dim::Constant(size) => size,
        }
    }

    /// What a column takes in a fixed storage, with the word for its length.
    pub(crate) const fn column_bytes<T>(&self, rows: dim::Dim, each: dim::Dim) -> u64 {
        const WORD: u64 = 8;
        let words = self.cells(rows, each).saturating_mul(size_of::<T>() as u64).div_ceil(WORD);
        words.saturating_add(1).saturating_mul(WORD)
    }

    /// The cells of a column.
    #[inline(always)]
    pub(crate) const fn cells(&self, rows: dim::Dim, each: dim::Dim) -> u64 {
        self.size(rows) as u64 * self.size(each) as u64
    }

    /// [`Self::cells`], for a column that a storage has room for.
    #[inline(always)]
    pub(crate) const fn len(&self, rows: dim::Dim, each: dim::Dim) -> usize {
        self.size(rows) as usize * self.size(each) as usize
    }

    /// The cells that count, of the `kept` in a column's buffer.
    #[inline(always)]
    pub(crate) const fn trim(&self, kept: usize, rows: dim::Dim, each: dim::Dim) -> usize {
        if matches!(each, dim::Dim::One) { kept } else { self.len(rows, each) }
    }
}

impl fmt::Debug for Capacity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extensions = self.extensions.present().map(|extension| (extension, true));
        f.debug_map().entries(Table::ALL.iter().zip(self.tables)).entries(extensions).finish()
    }
}

record! {
    /// How far commands may grow a world. It is part of the state, so no result depends on the
    /// storage.
    #[must_use]
    pub struct Limits {
        pub(crate) agents: u32,
        pub(crate) nodes: u32,
        pub(crate) stores: u32,
        pub(crate) pockets: u32,
        pub(crate) timed_buffs: u32,
        pub(crate) own_stats: u32,
        pub(crate) claims: Option<u32>,
    }
}

impl Limits {
    /// So many agents, nodes and stores, with 4 pockets and 4 timed buffs for each agent, 16 own
    /// stats, and no cap on claims.
    pub const fn new(agents: u32, nodes: u32, stores: u32) -> Self {
        Self { agents, nodes, stores, pockets: 4, timed_buffs: 4, own_stats: 16, claims: None }
    }

    /// Sets how many different items an agent can have.
    pub const fn pockets(mut self, pockets: u32) -> Self {
        self.pockets = pockets;
        self
    }

    /// Sets how many timed buffs an agent can have.
    pub const fn timed_buffs(mut self, timed_buffs: u32) -> Self {
        self.timed_buffs = timed_buffs;
        self
    }

    /// Sets how many stats can be set for single agents, in the whole world.
    pub const fn own_stats(mut self, own_stats: u32) -> Self {
        self.own_stats = own_stats;
        self
    }

    /// Caps the claims of each player.
    pub const fn claims(mut self, claims: u32) -> Self {
        self.claims = Some(claims);
        self
    }

    /// The cap on the claims of each player.
    pub const fn claim_cap(&self) -> Option<u32> {
        self.claims
    }

    /// The room that these limits need. The rule tables and the zones come on top.
    pub const fn capacity(&self) -> Capacity {
        Capacity::new()
            .with(Table::Agents, self.agents)
            .with(Table::Nodes, self.nodes)
            .with(Table::Stores, self.stores)
            .with(Table::Pockets, self.pockets)
            .with(Table::TimedBuffs, self.timed_buffs)
            .with(Table::OwnStats, self.own_stats)
    }
}
