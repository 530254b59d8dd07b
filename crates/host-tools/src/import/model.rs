//! What the files say, whichever shape they had.

use std::collections::BTreeMap;

use super::{decimal::Decimal, report::Place};

/// Where the files do not say.
pub(super) const HARVEST_ENERGY: Decimal = Decimal::whole(15);
pub(super) const MAX_ENERGY: Decimal = Decimal::whole(100);
pub(super) const REGROW_TICKS: u32 = 10;

/// Odin's top speeds, for each tick.
pub(super) const WALK: u32 = 2;
pub(super) const RUN: u32 = 4;

/// The most agents of a world, and the most nodes.
pub(super) const MOST_PLACED: u32 = 1 << 22;

pub(super) type Pair = [Decimal; 2];

#[derive(Default)]
pub(super) struct Library<'a> {
    pub(super) entities: BTreeMap<String, Entity<'a>>,
    /// The ids that came from file names, by their loose spelling.
    pub(super) named_by_file: BTreeMap<String, String>,
    pub(super) scenario: Option<Scenario<'a>>,
}

pub(super) struct Entity<'a> {
    pub(super) place: Place<'a>,
    pub(super) role: Role<'a>,
}

pub(super) enum Role<'a> {
    Agent(Kind),
    Node(Bush<'a>),
    /// With the energy that it gives.
    Food(Decimal),
}

pub(super) struct Kind {
    pub(super) energy: Option<Energy>,
    pub(super) moves: bool,
    pub(super) wanders: bool,
}

pub(super) struct Energy {
    pub(super) max: Decimal,
    pub(super) start: Decimal,
    pub(super) rest: Option<Decimal>,
    /// For each tick, by Thorp's name of the motion. Empty for Thorp's defaults.
    pub(super) costs: Vec<(&'static str, Decimal)>,
}

pub(super) struct Bush<'a> {
    pub(super) item: String,
    pub(super) item_place: Place<'a>,
    pub(super) energy: Option<Decimal>,
    pub(super) amount: u32,
    pub(super) max: u32,
}

pub(super) struct Scenario<'a> {
    pub(super) place: Place<'a>,
    pub(super) name: Option<String>,
    pub(super) size: Pair,
    pub(super) populations: Vec<Population<'a>>,
}

pub(super) struct Population<'a> {
    pub(super) place: Place<'a>,
    pub(super) entity: String,
    pub(super) count: u32,
    /// Two corners, inside the world.
    pub(super) within: [Pair; 2],
}
