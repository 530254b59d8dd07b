//! What the analysis finds.

use std::fmt;

use thorp_core::{ItemId, StoreId};

/// The first cause of a shortage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// No node has the item, and no workshop makes it.
    NoSource,
    /// Its nodes are bare, and grow too slowly or not at all.
    RanOut,
    /// Nobody has a job that gathers it.
    NoGatherer,
    /// Those who gather it cannot keep up.
    FewGatherers,
    /// Its nodes have all the workers that they take.
    CrowdedNodes,
    /// A workshop or a building site has work, and mostly no worker.
    NoWorker,
    /// A workshop works all the time, and is too slow.
    Busy,
    /// A workshop or a building site takes no workers.
    Paused,
    /// A store or the nodes are claimed.
    Claimed,
    /// Those who could serve a store, or need its goods, are of another faction.
    OtherFaction,
    /// No way leads to a store, to the nodes or to the food.
    Unreachable,
    /// The item's target is too low to keep the chain going.
    TargetMet,
    /// Nobody has a job that hauls it.
    NoPorter,
    /// Those who haul it cannot keep up.
    FewPorters,
    /// A store holds too little of it to last from one load to the next.
    SmallStore,
    /// A store wants too little of it, or another wants all there is.
    Want,
    /// No store has room for it.
    NoRoom,
    /// It is made from itself, and there is none to start with.
    Loop,
}

/// A shortage, followed upstream to its first cause. It prints as a sentence, whose wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bottleneck {
    /// What sort of thing is wrong there.
    pub cause: Cause,
    /// The item that the cause is about, if it is about one.
    pub item: Option<ItemId>,
    /// The store that it is about. Of several alike, this is where it was worst.
    pub store: Option<StoreId>,
    pub(super) sentence: String,
}

impl fmt::Display for Bottleneck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}
