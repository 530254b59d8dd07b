//! Targets: how much of an item is enough for a faction, and how much that has.

use super::{Economy, RecipeId};
use crate::{Faction, Issuer, ItemId, errand::Errand};

/// The players' factions, and one place more.
const PLACES: usize = Issuer::LAST_PLAYER as usize + 2;
const LAST_PLACE: usize = PLACES - 1;

/// One item's target for each player's faction, and last for all other factions.
pub(super) type Targets = [Option<u32>; PLACES];

/// What counts towards one item's target for each player's faction alone, and last for all factions.
pub(super) type Holdings = [u64; PLACES];

pub(super) fn place_in_targets(faction: Faction) -> usize {
    usize::from(faction.0).min(LAST_PLACE)
}

/// Whose goods are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    /// A store that is claimed, or a slot that is empty.
    Nobody,
    Faction(Faction),
    Everyone,
}

impl Owner {
    /// A faction without a player has none, and its goods are counted when they are asked for.
    pub(super) fn place_in_holdings(self) -> Option<usize> {
        match self {
            Self::Nobody => None,
            Self::Faction(faction) => Some(place_in_targets(faction)).filter(|&it| it < LAST_PLACE),
            Self::Everyone => Some(LAST_PLACE),
        }
    }
}

impl Economy<'_> {
    /// How much of an item is enough for a faction.
    pub fn target(&self, item: ItemId, faction: Faction) -> Option<u32> {
        self.own.targets.get(item.index())?[place_in_targets(faction)]
    }

    /// What counts towards a faction's target: stock in the stores that it may use, loads, and what
    /// tickets and batches under way will bring. Workshops' inputs and sites' materials do not.
    ///
    /// For a faction past [`Issuer::LAST_PLAYER`] this looks at every store and agent.
    pub fn holding(&self, item: ItemId, faction: Faction) -> u64 {
        let Some(holdings) = self.own.holdings.get(item.index()) else { return 0 };
        let owner = Owner::Faction(faction);
        let own = owner
            .place_in_holdings()
            .map_or_else(|| self.count_holding(item, owner), |it| holdings[it]);
        own + holdings[LAST_PLACE]
    }

    pub(super) fn count_holding(&self, item: ItemId, owner: Owner) -> u64 {
        let mut sum = 0;
        self.each_holding(item, |own, units| sum += if own == owner { units.into() } else { 0 });
        sum
    }

    pub(super) fn each_holding(&self, item: ItemId, mut count: impl FnMut(Owner, u32)) {
        for store in 0..self.state.store_slots() {
            count(self.owner(store), self.counted_stock(store, item));
        }
        for agent in
            (0..self.state.agent_slots()).filter(|&agent| self.state.work[agent].item == Some(item))
        {
            count(Owner::Faction(self.state.status[agent].faction), self.counted_load(agent));
        }
    }

    pub(super) fn owner(&self, store: usize) -> Owner {
        let store = &self.state.stores[store];
        match store.is_present && store.claims.is_empty() {
            true => store.faction.map_or(Owner::Everyone, Owner::Faction),
            false => Owner::Nobody,
        }
    }

    pub(super) fn counted_stock(&self, store: usize, item: ItemId) -> u32 {
        let to_come = self.own.batch_of(store).map_or(0, |recipe| recipe.outputs.of(item));
        let (units, tally) =
            (self.shelf(store, item).stock.saturating_add(to_come), self.tally(store, item));
        match tally.input {
            _ if self.own.workplace[store].construction().is_some() => 0,
            0 => units,
            _ if tally.is_output => units.saturating_sub(self.want(store, item)),
            _ => 0,
        }
    }

    /// Its load, and what it has reserved at a node.
    pub(super) fn counted_load(&self, agent: usize) -> u32 {
        let reserved = if let Errand::Gather { reserved, .. } = self.state.errand[agent] {
            reserved
        } else {
            0
        };
        u32::from(self.state.work[agent].load) + u32::from(reserved)
    }

    /// `None` if there is no target.
    pub(super) fn has_enough(&self, item: ItemId, faction: Faction) -> Option<bool> {
        self.target(item, faction).map(|target| self.holding(item, faction) >= u64::from(target))
    }

    /// Whether an output of the recipe has a target, and none is below its own.
    pub(super) fn has_enough_from(&self, recipe: RecipeId, faction: Faction) -> bool {
        let outputs = self.own.recipes[recipe.index()].outputs.items();
        outputs.filter_map(|item| self.has_enough(item, faction)).min() == Some(true)
    }
}
