//! Grounds, and what it costs to cross them.

use crate::{
    Num,
    wire::{blank, wire_as},
};

/// A sort of ground: one of the five that are built in, or one that a world adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct GroundId(u8);

blank!(GroundId = GroundId::GRASS);
wire_as!(GroundId: u8, |id| id.0, |byte| GroundId::from_index(byte.into()), |id, page| {
    match GroundId::BUILT_IN.get(id.index()) {
        Some(name) => page.text(name),
        None => page.text(id.index()),
    }
});

impl GroundId {
    /// Open, at a speed of 1. A new map is all grass.
    pub const GRASS: Self = Self(0);
    /// Open, at 1.5.
    pub const ROAD: Self = Self(1);
    /// Open, at 0.5.
    pub const MUD: Self = Self(2);
    /// Blocked.
    pub const WALL: Self = Self(3);
    /// Blocked.
    pub const WATER: Self = Self(4);

    /// The names of the built-in grounds, by index.
    #[doc(hidden)]
    pub const BUILT_IN: [&'static str; 5] = ["grass", "road", "mud", "wall", "water"];
    /// How many grounds a world can have.
    pub const COUNT: usize = 16;

    /// The lowest speed but 0, which blocks.
    pub const SLOWEST: Num = Num::ratio(1, 100);
    /// The highest speed.
    pub const FASTEST: Num = Num::whole(16);

    /// The ground with this index, if that is below [`Self::COUNT`].
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u8)) } else { None }
    }

    /// Its place among the grounds, from 0.
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    /// The one in the four lowest bits.
    pub(super) const fn from_low_bits(bits: u32) -> Self {
        Self(bits as u8 % Self::COUNT as u8)
    }

    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The speed that a built-in ground has unless a world changes it.
    #[doc(hidden)]
    pub fn built_in_speed(self) -> Option<Num> {
        match self {
            Self::GRASS => Some(Num::ONE),
            Self::ROAD => Some(Num::ratio(3, 2)),
            Self::MUD => Some(Num::ratio(1, 2)),
            Self::WALL | Self::WATER => Some(Num::ZERO),
            _ => None,
        }
    }
}

pub(super) fn is_speed(speed: Num) -> bool {
    speed == Num::ZERO || (GroundId::SLOWEST..=GroundId::FASTEST).contains(&speed)
}

/// How slow a ground is: [`GRASS_WEIGHT`] over its speed, or 0 if it blocks.
pub(crate) type Weight = u16;

/// The usual speeds divide it.
pub(super) const GRASS_WEIGHT: Weight = 120;

pub(super) fn weight_of(speed: Num) -> Weight {
    let speed = speed.to_bits() as u32;
    ((u32::from(GRASS_WEIGHT) << 16) + speed / 2).checked_div(speed).unwrap_or(0) as Weight
}

/// Walking time, as a length in tenths of a tile times the weight of its ground.
pub(crate) type Cost = u32;

/// The length from a tile's centre to its side, and to its corner.
pub(super) const TO_SIDE: Cost = 5;
pub(super) const TO_CORNER: Cost = 7;
pub(super) const TILE_LENGTH: Cost = 2 * TO_SIDE;

/// The shortest length by straight and diagonal steps, for so many half tiles each way.
#[inline]
pub(super) fn octile(across: u32, down: u32) -> Cost {
    TO_SIDE * across.max(down) + (TO_CORNER - TO_SIDE) * across.min(down)
}
