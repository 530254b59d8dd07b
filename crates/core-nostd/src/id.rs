//! Ids of the things in a world, of the entries of its rule tables, and of who commands it.

use core::{fmt, num::NonZeroU8};

use crate::profile::IS_WIDE;
use crate::wire::{blank, plain_data, record, wire_as, wire_enum};

macro_rules! thing_ids {
    ($($(#[$meta:meta])* $name:ident: $variant:ident)*) => {$(
        record! {
            $(#[$meta])*
            ///
            /// It stays invalid after the thing is removed, also when its slot is used again.
            /// Ids order by slot.
            #[derive(PartialOrd, Ord, Hash)]
            #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
            #[cfg_attr(feature = "defmt", derive(defmt::Format))]
            pub struct $name {
                slot: u32,
                generation: u32,
            }
        }

        impl $name {
            /// An id that no world gives out.
            pub const DANGLING: Self = Self::new(u32::MAX, 0);

            /// The id with these parts, for a host that stores ids in its own way.
            pub const fn new(slot: u32, generation: u32) -> Self {
                Self { slot, generation }
            }

            /// Its place in the world, from 0. A host can index its own tables by it.
            pub const fn slot(self) -> u32 {
                self.slot
            }

            /// How many things had the slot before it.
            pub const fn generation(self) -> u32 {
                self.generation
            }
        }

        impl From<$name> for Thing {
            fn from(id: $name) -> Self {
                Self::$variant(id)
            }
        }
    )*};
}

thing_ids! {
    /// An agent.
    AgentId: Agent
    /// A node.
    NodeId: Node
    /// A store.
    StoreId: Store
}

macro_rules! table_ids {
    ($($(#[$meta:meta])* $name:ident $(in $table:ident)?;)*) => {$(
        $(#[$meta])*
        // One more than the index, so that an optional id takes one byte.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU8);

        impl $name {
            /// The entry at `index` of its table, counted from 0. A table has at most 255.
            pub const fn from_index(index: usize) -> Option<Self> {
                match NonZeroU8::new((index as u8).wrapping_add(1)) {
                    Some(number) if index < 255 => Some(Self(number)),
                    _ => None,
                }
            }

            /// Its place in its table, from 0.
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }

            /// The ids of a table with `count` entries.
            pub fn first(count: usize) -> impl Iterator<Item = Self> + Clone {
                (0..count).map_while(Self::from_index)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }

        #[cfg(feature = "defmt")]
        impl defmt::Format for $name {
            fn format(&self, f: defmt::Formatter<'_>) {
                defmt::write!(f, "#{=u8}", self.0.get() - 1);
            }
        }

        blank!($name = $name(NonZeroU8::MIN));
        wire_as!($name: u8, |id| id.0.get() - 1, |byte| $name::from_index(byte.into()) $(, |id, page| {
            (page.namer)(crate::Table::$table, id.index(), page.out)
        })?);
    )*};
}
pub(crate) use table_ids;

table_ids! {
    /// An item: a sort of goods, food or equipment.
    ItemId in Items;
    /// A buff.
    BuffId in Buffs;
    /// A kind of agent.
    KindId in Kinds;
    /// A job.
    JobId in Jobs;
}

plain_data! {
    /// An agent, a node or a store.
    #[derive(PartialOrd, Ord, Hash)]
    #[non_exhaustive]
    pub enum Thing {
        /// An agent.
        Agent(AgentId),
        /// A node.
        Node(NodeId),
        /// A store.
        Store(StoreId),
    }

    /// A ticket. Tickets are numbered from 1, and no number is used twice.
    #[derive(PartialOrd, Ord, Hash)]
    pub struct TicketId(pub u64);

    /// The side that an agent or a store belongs to. By default the player with the same number commands it.
    #[derive(Default, PartialOrd, Ord, Hash)]
    pub struct Faction(pub u8);

    /// Who gives a command.
    #[derive(PartialOrd, Ord, Hash)]
    #[non_exhaustive]
    pub enum Issuer {
        /// The host, who may give any command.
        Admin,
        /// A player, from 0 to [`Issuer::LAST_PLAYER`].
        Player(u8),
    }
}

blank!(Thing = Thing::Agent(AgentId::BLANK));
wire_enum!(Thing {
    0 => Agent(id: AgentId),
    1 => Node(id: NodeId),
    2 => Store(id: StoreId),
});
blank!(Issuer = Issuer::Admin);
wire_enum!(Issuer {
    0 => Admin,
    1 => Player(player: u8),
});
blank!(Faction = Faction(0));
wire_as!(Faction: u8, |faction| faction.0, |byte| Some(Faction(byte)));

impl Issuer {
    /// The highest number of a player.
    pub const LAST_PLAYER: u8 = 15;
}

/// A set of entries of one rule table, by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IndexSet([u32; 8]);

blank!(IndexSet = IndexSet([0; 8]));
wire_as!(IndexSet: [u32; 8], |set| set.0, |words| Some(IndexSet(words)), |set, page| {
    page.list(set.iter(), |index, page| page.text(index))
});

impl FromIterator<usize> for IndexSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indexes: I) -> Self {
        let mut set = Self([0; 8]);
        indexes.into_iter().for_each(|index| set.insert(index));
        set
    }
}

impl IndexSet {
    pub(crate) fn insert(&mut self, index: usize) {
        self.0[index / 32 % 8] |= 1 << (index % 32);
    }

    pub(crate) fn contains(&self, index: usize) -> bool {
        self.0[index / 32 % 8] & (1 << (index % 32)) != 0
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0 == [0; 8]
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |both, (own, other)| both | own & other) != 0
    }

    pub(crate) fn or(self, other: &Self) -> Self {
        Self(core::array::from_fn(|at| self.0[at] | other.0[at]))
    }

    pub(crate) fn and(self, other: &Self) -> Self {
        Self(core::array::from_fn(|at| self.0[at] & other.0[at]))
    }

    /// Shows `take` each index that `other` lacks, rising.
    #[inline]
    pub(crate) fn each_not_in(&self, other: &Self, mut take: impl FnMut(usize)) {
        for (at, (own, other)) in self.0.iter().zip(&other.0).enumerate() {
            let mut word = own & !other;
            while word != 0 {
                take(at * 32 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// The indexes, rising.
    #[inline]
    pub(crate) fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        let mut at = 0;
        core::iter::from_fn(move || {
            while *self.0.get(at)? == 0 {
                // Few worlds have more than 32 of anything, so there is seldom more to find.
                at = if IS_WIDE && self.is_empty() { self.0.len() } else { at + 1 };
            }
            let word = &mut self.0[at];
            let bit = word.trailing_zeros() as usize;
            *word &= *word - 1;
            Some(at * 32 + bit)
        })
    }

    pub(crate) fn items(self) -> impl Iterator<Item = ItemId> + Clone {
        self.iter().map_while(ItemId::from_index)
    }

    pub(crate) fn buffs(self) -> impl Iterator<Item = BuffId> + Clone {
        self.iter().map_while(BuffId::from_index)
    }
}
