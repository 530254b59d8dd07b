use core::fmt;

use crate::{Invalid, Part, Table, extension::Extension, wire::plain_data};

plain_data! {
    /// Why a command was refused. A refused command changes nothing.
    #[non_exhaustive]
    pub enum Refusal {
        /// The bytes are not those of any command.
        Garbled,
        /// The world has not been built or loaded.
        NoWorld,
        /// The player's number is past [`Issuer::LAST_PLAYER`](crate::Issuer::LAST_PLAYER).
        UnknownPlayer,
        /// Only the admin may give it.
        NeedsAdmin,
        /// The agent or the store belongs to another faction.
        OtherFaction,
        /// There is no such agent, or it was removed.
        UnknownAgent,
        /// There is no such node, or it was removed.
        UnknownNode,
        /// There is no such store, or it was removed.
        UnknownStore,
        /// There is no such item.
        UnknownItem,
        /// There is no such buff.
        UnknownBuff,
        /// There is no such kind.
        UnknownKind,
        /// There is no such job.
        UnknownJob,
        /// The command does not apply to this sort of thing.
        WrongTarget,
        /// The place is outside the world.
        OutsideWorld,
        /// The value is not one that the key accepts.
        Value(Invalid),
        /// The kind lacks the part that it takes.
        MissingPart(Part),
        /// The agent is dead.
        Dead,
        /// The agent is not dead.
        NotDead,
        /// The agent is signed out.
        SignedOut,
        /// The agent is asleep.
        Asleep,
        /// The agent is in combat, and the food cannot be eaten then.
        InCombat,
        /// The agent has none of the item.
        HasNone,
        /// The item is not food.
        NotFood,
        /// The item is not equipment.
        NotEquipment,
        /// The node is claimed, and the agent is autonomous.
        Claimed,
        /// The player has as many claims as the limits allow.
        TooManyClaims,
        /// There is less than the amount.
        NotEnough,
        /// There is no room for the amount.
        NoRoom,
        /// The capacity would be below the stock.
        BelowStock,
        /// The world, or the agent's pockets or buffs, are at one of the [`Limits`](crate::Limits).
        Full(Table),
        /// The command or the key belongs to an extension that the world was not built with.
        NoExtension(Extension),
        /// The place is on a blocked tile.
        Blocked,
        /// No way leads there from where the agent is.
        Unreachable,
        /// There is no such ground.
        UnknownGround,
        /// Every tile would be blocked.
        NoOpenTile,
        /// There is no such recipe.
        UnknownRecipe,
        /// There is no such plan.
        UnknownPlan,
        /// The store is a building site, and its plan says what it holds and wants.
        BuildingSite,
        /// The store is not a building site.
        NotABuildingSite,
        /// The workshop would have no room for what a recipe, or its batch, uses or makes.
        NeededByRecipe,
        /// The world can only be read, since its policy is [absent](crate::AnyPolicy::absent).
        #[cfg(feature = "alloc")]
        ReadOnly,
    }
}

impl Refusal {
    /// Its name in JSON. What it prints is for people, and may be reworded.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Garbled => "garbled",
            Self::NoWorld => "no-world",
            Self::UnknownPlayer => "unknown-player",
            Self::NeedsAdmin => "needs-admin",
            Self::OtherFaction => "other-faction",
            Self::UnknownAgent => "unknown-agent",
            Self::UnknownNode => "unknown-node",
            Self::UnknownStore => "unknown-store",
            Self::UnknownItem => "unknown-item",
            Self::UnknownBuff => "unknown-buff",
            Self::UnknownKind => "unknown-kind",
            Self::UnknownJob => "unknown-job",
            Self::WrongTarget => "wrong-target",
            Self::OutsideWorld => "outside-world",
            Self::Value(_) => "invalid-value",
            Self::MissingPart(_) => "missing-part",
            Self::Dead => "dead",
            Self::NotDead => "not-dead",
            Self::SignedOut => "signed-out",
            Self::Asleep => "asleep",
            Self::InCombat => "in-combat",
            Self::HasNone => "has-none",
            Self::NotFood => "not-food",
            Self::NotEquipment => "not-equipment",
            Self::Claimed => "claimed",
            Self::TooManyClaims => "too-many-claims",
            Self::NotEnough => "not-enough",
            Self::NoRoom => "no-room",
            Self::BelowStock => "below-stock",
            Self::Full(_) => "full",
            Self::NoExtension(_) => "no-extension",
            Self::Blocked => "blocked",
            Self::Unreachable => "unreachable",
            Self::UnknownGround => "unknown-ground",
            Self::NoOpenTile => "no-open-tile",
            Self::UnknownRecipe => "unknown-recipe",
            Self::UnknownPlan => "unknown-plan",
            Self::BuildingSite => "building-site",
            Self::NotABuildingSite => "not-a-building-site",
            Self::NeededByRecipe => "needed-by-recipe",
            #[cfg(feature = "alloc")]
            Self::ReadOnly => "read-only",
        }
    }
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Self::Value(invalid)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Value(invalid) => return write!(f, "the value {invalid}"),
            Self::MissingPart(part) => return write!(f, "the kind has no {part} part"),
            Self::Full(table) => return write!(f, "the limit on {table} is reached"),
            Self::NoExtension(name) => return write!(f, "the world has no extension `{name}`"),
            Self::Garbled => "the bytes are not a command",
            Self::NoWorld => "the world is empty",
            Self::UnknownPlayer => "there is no such player",
            Self::NeedsAdmin => "only the admin may do that",
            Self::OtherFaction => "it belongs to another faction",
            Self::UnknownAgent => "there is no such agent",
            Self::UnknownNode => "there is no such node",
            Self::UnknownStore => "there is no such store",
            Self::UnknownItem => "there is no such item",
            Self::UnknownBuff => "there is no such buff",
            Self::UnknownKind => "there is no such kind",
            Self::UnknownJob => "there is no such job",
            Self::WrongTarget => "that cannot be done to this sort of thing in this world",
            Self::OutsideWorld => "the place is outside the world",
            Self::Dead => "the agent is dead",
            Self::NotDead => "the agent is not dead",
            Self::SignedOut => "the agent is signed out",
            Self::Asleep => "the agent is asleep",
            Self::InCombat => "the agent is in combat",
            Self::HasNone => "the agent has none of the item",
            Self::NotFood => "the item is not food",
            Self::NotEquipment => "the item is not equipment",
            Self::Claimed => "the node is claimed",
            Self::TooManyClaims => "the player has no claims left",
            Self::NotEnough => "there is not that much",
            Self::NoRoom => "there is no room for that much",
            Self::BelowStock => "the store has more than that in stock",
            Self::Blocked => "the place is on a blocked tile",
            Self::Unreachable => "no way leads there",
            Self::UnknownGround => "there is no such ground",
            Self::NoOpenTile => "no open tile would be left",
            Self::UnknownRecipe => "there is no such recipe",
            Self::UnknownPlan => "there is no such plan",
            Self::BuildingSite => "that cannot be done to a building site",
            Self::NotABuildingSite => "the store is not a building site",
            Self::NeededByRecipe => "a recipe needs more capacity than that",
            #[cfg(feature = "alloc")]
            Self::ReadOnly => "the world can only be read, since this program lacks its game",
        })
    }
}

impl core::error::Error for Refusal {}
