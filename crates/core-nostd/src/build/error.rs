use core::fmt;

#[cfg(feature = "extensions")]
use crate::terrain::{self, GroundId};
use crate::{
    FoodKey, Invalid, KindKey, Meter, NodeKey, Refusal, Setup, Stat, Table, TickRate, WorldKey,
    Zone, extension::LackOfRoom, wire::plain_data,
};

plain_data! {
    /// Why a part of a world was not built. The world stays as it was before that call.
    #[non_exhaustive]
    pub enum BuildError {
        /// The tick rate is 0, or past [`TickRate::MAX`].
        TickRate,
        /// A side is not above 0, or is past [`Setup::LONGEST_SIDE`].
        Size,
        /// A table would be past [`Table::most`].
        PastLimit(Table),
        /// The storage has too little room in a table.
        StorageTooSmall(Table),
        /// A value of the rules is wrong.
        Rule(WorldKey, Invalid),
        /// A value of a kind is wrong.
        Kind(KindKey, Invalid),
        /// A value of a food is wrong.
        Food(FoodKey, Invalid),
        /// A buff's duration is wrong.
        Duration(Invalid),
        /// A value of a node is wrong.
        Node(NodeKey, Invalid),
        /// An agent's own stat is wrong.
        Stat(Stat, Invalid),
        /// An agent's starting meter is below zero or above its maximum.
        Meter(Meter, Invalid),
        /// A store's stock is above its capacity, or its upkeep is wrong.
        Stock(Invalid),
        /// A zone's radius is below zero.
        Radius,
        /// The zones would give more than [`Zone::MOST_BUFFS`] different buffs.
        ZoneBuffs,
        /// An item or a stat stands twice in one list.
        Repeated,
        /// An item was added after a store.
        ItemAfterStore,
        /// A command that did the same would be refused.
        Refused(Refusal),
        /// The storage lacks one of its extensions, or room in it.
        Extension(LackOfRoom),
        /// The side of a tile is 0, or the world would have more than
        /// [`terrain::LONGEST_SIDE`] of them along a side.
        #[cfg(feature = "extensions")]
        TileSide,
        /// A ground's speed is not 0, nor from [`GroundId::SLOWEST`] to [`GroundId::FASTEST`].
        #[cfg(feature = "extensions")]
        GroundSpeed,
        /// A recipe, a plan or a workshop is wrong.
        #[cfg(feature = "extensions")]
        Economy(crate::economy::Flaw),
        /// The storage or the policy is not that of the game.
        #[cfg(feature = "extensions")]
        OtherGame,
        /// The game's state does not fit in its `STATE_BYTES`, or cannot be read back.
        #[cfg(feature = "extensions")]
        GameState,
    }
}

impl From<Refusal> for BuildError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TickRate => write!(f, "the tick rate must be from 1 to {}", TickRate::MAX.get()),
            Self::Size => {
                write!(f, "each side must be above 0 and at most {}", Setup::LONGEST_SIDE)
            }
            Self::PastLimit(table) => write!(f, "a world has at most {} {table}", table.most()),
            Self::StorageTooSmall(table) => {
                write!(f, "the storage has too little room for {table}")
            }
            Self::Rule(key, invalid) => write!(f, "the rule {key} {invalid}"),
            Self::Kind(key, invalid) => write!(f, "the kind's {key} {invalid}"),
            Self::Food(key, invalid) => write!(f, "the food's {key} {invalid}"),
            Self::Duration(invalid) => write!(f, "the buff's duration {invalid}"),
            Self::Node(key, invalid) => write!(f, "the node's {key} {invalid}"),
            Self::Stat(stat, invalid) => write!(f, "the agent's {stat} {invalid}"),
            Self::Meter(meter, invalid) => write!(f, "the agent's {meter} {invalid}"),
            Self::Stock(invalid) => write!(f, "the store's stock or upkeep {invalid}"),
            Self::Radius => f.write_str("the zone's radius is negative"),
            Self::ZoneBuffs => write!(f, "zones give at most {} different buffs", Zone::MOST_BUFFS),
            Self::Repeated => f.write_str("an item or a stat stands twice in one list"),
            Self::ItemAfterStore => f.write_str("all items must be added before the first store"),
            Self::Refused(refusal) => refusal.fmt(f),
            Self::Extension(lack) => lack.fmt(f),
            #[cfg(feature = "extensions")]
            Self::Economy(flaw) => flaw.fmt(f),
            #[cfg(feature = "extensions")]
            Self::OtherGame => f.write_str("the world's storage or policy is not that of the game"),
            #[cfg(feature = "extensions")]
            Self::GameState => f.write_str(
                "the game's state does not fit in its STATE_BYTES, or cannot be read back",
            ),
            #[cfg(feature = "extensions")]
            Self::TileSide => write!(
                f,
                "a tile's side must be at least 1, and a map has at most {} tiles a side",
                terrain::LONGEST_SIDE
            ),
            #[cfg(feature = "extensions")]
            Self::GroundSpeed => write!(
                f,
                "a ground's speed must be 0, or from {} to {}",
                GroundId::SLOWEST,
                GroundId::FASTEST
            ),
        }
    }
}

impl core::error::Error for BuildError {}
