//! What a host fills in to build a world.

use super::BuildError;
use crate::{
    Faction, ItemId, JobId, KindId, Limits, Meter, Num, Point, Rate, Stat, Tick, TickRate, Value,
    extension::Sizes, wire::Blank,
};

/// What a world is given first, and keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Setup {
    pub(crate) tick_rate: TickRate,
    pub(crate) limits: Limits,
    pub(crate) size: Point,
    pub(crate) seed: u64,
    pub(crate) start: Tick,
    pub(crate) extensions: Sizes,
    /// The terrain's sizes follow from this and `size`, whichever is set first.
    pub(crate) tile_side: Option<u16>,
}

impl Setup {
    /// The longest side of a world.
    pub const LONGEST_SIDE: Num = Num::whole(16384);

    /// A world of 128 by 128, with seed 0, that starts at tick 0.
    pub const fn new(tick_rate: TickRate, limits: Limits) -> Self {
        let side = Num::whole(128);
        Self {
            tick_rate,
            limits,
            size: Point { x: side, y: side },
            seed: 0,
            start: Tick(0),
            extensions: Sizes::BLANK,
            tile_side: None,
        }
    }

    /// Sets its far corner.
    pub const fn size(mut self, size: Point) -> Self {
        self.size = size;
        self
    }

    /// Sets the seed of its random numbers.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the number of its first tick. That changes nothing but the numbers of ticks.
    pub const fn start_tick(mut self, start: Tick) -> Self {
        self.start = start;
        self
    }

    pub(crate) fn check_frame(tick_rate: TickRate, size: Point) -> Result<(), BuildError> {
        if !(1..=TickRate::MAX.get()).contains(&tick_rate.get()) {
            return Err(BuildError::TickRate);
        }
        let is_side = |side: Num| (Num::DELTA..=Self::LONGEST_SIDE).contains(&side);
        if is_side(size.x) && is_side(size.y) { Ok(()) } else { Err(BuildError::Size) }
    }
}

/// An agent to place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct AgentSpec<'a> {
    pub(super) kind: KindId,
    pub(super) job: Option<JobId>,
    pub(super) faction: Faction,
    pub(super) priority: i16,
    pub(super) word: u32,
    pub(super) meters: [Option<Num>; Meter::ALL.len()],
    pub(super) pockets: &'a [(ItemId, u32)],
    pub(super) stats: &'a [(Stat, Value)],
}

impl<'a> AgentSpec<'a> {
    /// An agent of faction 0, with full meters, empty pockets and no job.
    pub const fn new(kind: KindId) -> Self {
        Self {
            kind,
            job: None,
            faction: Faction(0),
            priority: 0,
            word: 0,
            meters: [None; Meter::ALL.len()],
            pockets: &[],
            stats: &[],
        }
    }

    /// Gives it a job.
    pub const fn job(mut self, job: JobId) -> Self {
        self.job = Some(job);
        self
    }

    /// Sets its faction.
    pub const fn faction(mut self, faction: Faction) -> Self {
        self.faction = faction;
        self
    }

    /// Sets its rank among those who ask for work.
    pub const fn priority(mut self, priority: i16) -> Self {
        self.priority = priority;
        self
    }

    /// Sets the host's own word.
    pub const fn word(mut self, word: u32) -> Self {
        self.word = word;
        self
    }

    /// Starts a meter below its maximum. With no energy or health, the agent starts dead.
    pub fn meter(mut self, meter: Meter, level: impl Into<Num>) -> Self {
        self.meters[meter as usize] = Some(level.into());
        self
    }

    /// Fills its pockets. Each item stands once.
    pub const fn pockets(mut self, pockets: &'a [(ItemId, u32)]) -> Self {
        self.pockets = pockets;
        self
    }

    /// Gives it its own base for stats. Each stat stands once.
    pub const fn stats(mut self, stats: &'a [(Stat, Value)]) -> Self {
        self.stats = stats;
        self
    }
}

/// What a store to place has of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct StockSpec {
    pub(crate) item: ItemId,
    pub(crate) capacity: u32,
    pub(crate) amount: u32,
    pub(crate) upkeep: Rate,
}

impl StockSpec {
    /// Room for so many units, with none in it and no upkeep.
    pub const fn new(item: ItemId, capacity: u32) -> Self {
        Self { item, capacity, amount: 0, upkeep: Rate::ZERO }
    }

    /// Sets the units that it starts with.
    pub const fn amount(mut self, amount: u32) -> Self {
        self.amount = amount;
        self
    }

    /// Sets how fast the store uses them up.
    pub const fn upkeep(mut self, upkeep: Rate) -> Self {
        self.upkeep = upkeep;
        self
    }
}
