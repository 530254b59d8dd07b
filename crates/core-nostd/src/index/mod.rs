//! The spatial index: k-d trees over nodes, stores and zones, with a summary of each subtree.
//!
//! A search gives each candidate a class, and finds the nearest of the highest class. Summaries
//! only say which subtrees cannot hold a better one, so the answer is always that of a plain scan,
//! and a search in vain ends at the root.

mod nodes;
mod search;
mod stores;
mod tiers;
mod tree;
mod visitors;
mod zones;

pub(crate) use nodes::{NodeEntry, Offer, Span};
pub(crate) use search::Best;
pub(crate) use stores::{Room, StoreEntry, faction_bit};
pub(crate) use tiers::Tiers;
pub(crate) use tree::Spot;
pub(crate) use visitors::{DISTANT_HOLDER, Halves, Link, MaybeAgent, hand_off_class};
pub(crate) use zones::{Cover, WantedZones};

use crate::{
    Assignment,
    profile::FAVOURS_SPEED,
    state::{Access, Sim, State},
};

impl Sim<'_> {
    /// Builds the trees that are not built, and takes in what has been spawned.
    pub(crate) fn build_index(&mut self) {
        if !FAVOURS_SPEED {
            return;
        }
        if !self.derived.node_tree.is_built() || !self.derived.store_tree.is_built() {
            self.refresh_unit_cap();
        }
        if let Some(start) = self.derived.node_tree.start_to_arrange() {
            self.arrange_nodes(start);
        }
        if let Some(start) = self.derived.store_tree.start_to_arrange() {
            self.arrange_stores(start);
        }
        if !self.has_index() {
            self.build_zone_trees();
        }
    }

    /// Asks for new summaries if the rules have changed [`State::unit_cap`].
    pub(crate) fn refresh_unit_cap(&mut self) {
        if FAVOURS_SPEED && self.derived.unit_cap != self.unit_cap() {
            self.derived.unit_cap = self.unit_cap();
            self.derived.node_tree = Tiers::UNBUILT;
            self.derived.store_tree = Tiers::UNBUILT;
        }
    }

    /// Makes every search a plain scan, until the index is built again.
    #[cfg(feature = "plain-scan")]
    pub(crate) fn drop_index(&mut self) {
        self.derived.node_tree = Tiers::UNBUILT;
        self.derived.store_tree = Tiers::UNBUILT;
        self.derived.has_zone_tree = false;
    }
}

impl<A: Access> State<A> {
    /// Commands may unbuild the other trees, but only a plain scan does so to this one.
    #[inline(always)]
    pub(crate) fn has_index(&self) -> bool {
        FAVOURS_SPEED && self.derived.has_zone_tree
    }

    /// The free units or room past which no worker counts. It is at least 1.
    fn unit_cap(&self) -> u32 {
        match self.header.rules.assignment {
            Assignment::MostUnits => u32::MAX,
            _ => self.kinds.iter().fold(1, |most, kind| most.max(kind.carry.into())),
        }
    }
}
