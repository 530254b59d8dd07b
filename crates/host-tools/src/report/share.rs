//! Splitting a world's figures by faction.

use std::collections::BTreeSet;

use thorp_core::{Faction, ItemId, View};

use crate::analysis::{Flow, Flows};

/// The part of a world that a row of figures is about. The factions' and the common one add up to all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Share {
    /// The whole world.
    All,
    /// The agents and the stores of one faction.
    Faction(Faction),
    /// The nodes, and the stores that are open to all.
    Common,
}

impl Share {
    /// Each faction that has an agent or a store, or has handled goods, and then the common share.
    pub fn each(world: &View<'_>, flows: &Flows) -> Vec<Self> {
        let of_things = world
            .agents()
            .map(|it| it.faction())
            .chain(world.stores().filter_map(|it| it.faction()));
        let mut factions = BTreeSet::from_iter(flows.factions());
        factions.extend(of_things);
        factions.into_iter().map(Self::Faction).chain([Self::Common]).collect()
    }

    /// Whether it has what belongs to this faction, or to none.
    pub fn has(self, owner: Option<Faction>) -> bool {
        self == Self::All || self == owner.map_or(Self::Common, Self::Faction)
    }

    /// Its part of an item's flow.
    pub fn flow(self, flows: &Flows, item: ItemId) -> Flow {
        match self {
            Self::All => flows.of(item),
            Self::Faction(faction) => flows.of_faction(item, faction),
            Self::Common => Flow::default(),
        }
    }

    /// What it has in the column `faction`, if there is one.
    pub fn cell(self) -> Option<String> {
        match self {
            Self::All => None,
            Self::Faction(faction) => Some(faction.0.to_string()),
            Self::Common => Some(String::new()),
        }
    }
}
