//! The cells of the columns of nodes, stores, zones and the ledger.

use crate::{
    BuffId, Faction, Invalid, Issuer, ItemId, Num, Point, Rate, TickRate, Ticks,
    rules::parameters,
    time::Stamp,
    wire::{Wire, blank, plain_data, record, wire_as},
};

/// A node or a store, by slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Node(usize),
    Store(usize),
}

blank!(Site = Site::Node(0));
wire_as!(Site: u32, Site::to_bits, |bits| Some(Site::from_bits(bits)), |site, page| match site {
    Site::Node(node) => page.text(format_args!("node {node}")),
    Site::Store(store) => page.text(format_args!("store {store}")),
});

impl Site {
    /// The slot, above a bit for a store.
    pub(crate) fn to_bits(self) -> u32 {
        match self {
            Self::Node(node) => (node as u32) << 1,
            Self::Store(store) => (store as u32) << 1 | 1,
        }
    }

    pub(crate) fn from_bits(bits: u32) -> Self {
        let slot = (bits >> 1) as usize;
        if bits & 1 == 0 { Self::Node(slot) } else { Self::Store(slot) }
    }
}

plain_data! {
    /// Who has claimed a node or a store: one flag for each player, and one for the admin.
    #[derive(Default)]
    pub struct Claims(u32);
}

blank!(Claims = Claims(0));
wire_as!(Claims: u32, |claims| claims.0, |bits| {
    (bits >> Claims::CLAIMANTS == 0).then_some(Claims(bits))
}, |claims, page| page.list(claims.iter(), Wire::show));

impl Claims {
    pub(crate) const CLAIMANTS: usize = Issuer::LAST_PLAYER as usize + 2;

    /// Whether nobody claims it.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `issuer` claims it.
    pub fn contains(self, issuer: Issuer) -> bool {
        self.iter().any(|claimant| claimant == issuer)
    }

    /// Those who claim it, the admin last.
    pub fn iter(self) -> impl Iterator<Item = Issuer> {
        let everyone = (0..=Issuer::LAST_PLAYER).map(Issuer::Player).chain([Issuer::Admin]);
        everyone.filter(move |&issuer| self.0 & (1 << Self::bit(issuer)) != 0)
    }

    pub(crate) fn bit(issuer: Issuer) -> usize {
        match issuer {
            Issuer::Player(player) => player.min(Issuer::LAST_PLAYER).into(),
            Issuer::Admin => Self::CLAIMANTS - 1,
        }
    }

    pub(crate) fn with(self, issuer: Issuer) -> Self {
        Self(self.0 | 1 << Self::bit(issuer))
    }

    pub(crate) fn without(self, issuer: Issuer) -> Self {
        Self(self.0 & !(1 << Self::bit(issuer)))
    }
}

parameters! {
    /// The settings of a node: a bush, a tree or a seam.
    pub struct NodeSpec {}

    /// A key of a node.
    pub enum NodeKey {
        /// The units that it has.
        Amount "amount" amount: u32 as u32, Zero;
        /// The units that it grows to.
        Max "max" max: u32 as u32, Zero;
        /// The time that one unit takes to grow.
        Regrow "regrow" regrow: Option<Ticks> as Ticks, AboveZero;
        /// How fast one worker gathers from it.
        Gather "gather" gather: Rate as Rate, Zero;
        /// How many may work at it at once.
        Workers "workers" workers: u16 as u16, Zero;
        /// Workers choose the open node with the highest priority.
        Priority "priority" priority: i16 as i16, Any;
    }
}

impl NodeSpec {
    /// A full node of `amount` units that does not regrow, for 3 workers at 2 units a second.
    pub const fn new(time: TickRate, amount: u32) -> Self {
        Self {
            amount,
            max: amount,
            regrow: None,
            gather: time.per_second(2),
            workers: 3,
            priority: 0,
        }
    }

    pub(crate) fn check(&self) -> Result<(), (NodeKey, Invalid)> {
        self.check_domains()?;
        if self.amount > self.max { Err((NodeKey::Amount, Invalid::OutOfOrder)) } else { Ok(()) }
    }
}

record! {
    pub(crate) struct NodeState {
        pub(crate) generation: u32,
        /// `None` in a vacant slot.
        pub(crate) item: Option<ItemId>,
        pub(crate) at: Point,
        pub(crate) spec: NodeSpec,
        pub(crate) reserved: u32,
        pub(crate) held: u32,
        pub(crate) workers: u16,
        pub(crate) claims: Claims,
        pub(crate) growing_since: Stamp,
        pub(crate) changed: Stamp,
        pub(crate) word: u32,
    }
}

impl NodeState {
    /// The units that no eater holds.
    pub(crate) fn unheld(&self) -> u32 {
        self.spec.amount.saturating_sub(self.held)
    }

    /// The units that are neither held nor reserved.
    pub(crate) fn free(&self) -> u32 {
        self.unheld().saturating_sub(self.reserved)
    }
}

record! {
    pub(crate) struct StoreState {
        pub(crate) generation: u32,
        pub(crate) is_present: bool,
        pub(crate) at: Point,
        pub(crate) faction: Option<Faction>,
        pub(crate) claims: Claims,
        pub(crate) changed: Stamp,
    }
}

impl StoreState {
    /// Whether an autonomous agent of `faction` may use it.
    pub(crate) fn serves(&self, faction: Faction) -> bool {
        self.is_present && self.claims.is_empty() && self.faction.is_none_or(|own| own == faction)
    }
}

record! {
    /// What one store has of one item.
    pub(crate) struct Shelf {
        pub(crate) capacity: u32,
        pub(crate) stock: u32,
        /// Room that is reserved for loads on their way.
        pub(crate) reserved: u32,
        /// Stock that is held for eaters on their way.
        pub(crate) held: u32,
        pub(crate) upkeep: Rate,
    }
}

impl Shelf {
    pub(crate) fn room(&self) -> u32 {
        self.capacity.saturating_sub(self.stock).saturating_sub(self.reserved)
    }

    pub(crate) fn unheld(&self) -> u32 {
        self.stock.saturating_sub(self.held)
    }
}

record! {
    /// A circle in which every agent has a buff.
    pub struct Zone {
        pub(crate) at: Point,
        pub(crate) radius: Num,
        pub(crate) buff: BuffId,
    }
}

impl Zone {
    /// How many different buffs the zones of one world can give.
    pub const MOST_BUFFS: usize = 16;

    /// The circle of `radius` around `at`, edge included.
    pub fn new(at: Point, radius: impl Into<Num>, buff: BuffId) -> Self {
        Self { at, radius: radius.into(), buff }
    }

    /// Its centre.
    pub const fn position(&self) -> Point {
        self.at
    }

    /// Its radius.
    pub const fn radius(&self) -> Num {
        self.radius
    }

    /// The buff that it gives.
    pub const fn buff(&self) -> BuffId {
        self.buff
    }
}

record! {
    /// Where the units of one item came from and went.
    ///
    /// `initial + grown + added` equals what is in the world, plus `eaten + withdrawn + lost`.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "defmt", derive(defmt::Format))]
    #[non_exhaustive]
    pub struct Ledger {
        /// Placed when the world was built.
        pub initial: u64,
        /// Grown at nodes.
        pub grown: u64,
        /// Brought in by commands.
        pub added: u64,
        /// Eaten.
        pub eaten: u64,
        /// Taken out by commands, or used up by upkeep or by work on a site.
        pub withdrawn: u64,
        /// Dropped, or gone with a death or a removal.
        pub lost: u64,
    }
}
