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
mod zone_grid;
mod zones;

pub(crate) use nodes::{NodeEntry, Offers, Richest, Span};
pub(crate) use search::Best;
pub(crate) use stores::{Room, StoreEntry, Top, faction_bit};
pub(crate) use tiers::Tiers;
pub(crate) use tree::{RegionHash, Spot, refresh, refresh_all};
pub(crate) use visitors::{DISTANT_HOLDER, Halves, Link, MaybeAgent, hand_off_class};
pub(crate) use zone_grid::{Cells, ZoneGrid};
pub(crate) use zones::{Cover, WantedZones};

use crate::{
    Assignment, Point,
    profile::FAVOURS_SPEED,
    state::{Access, Sim, Site, State},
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
            self.build_zone_grid();
        }
    }

    /// Orders the spots of sites as a tree of their entrances.
    fn arrange(&self, spots: &mut [Spot], site: fn(usize) -> Site) {
        if self.are_ways_straight() {
            return tree::arrange(spots);
        }
        for spot in spots.iter_mut() {
            let Some(site) = spot.slot().map(site) else { continue };
            spot.at = self.entrance(site);
            spot.region = self.footprint(site).map_or(self.region_at(spot.at), |_| RegionHash::ANY);
        }
        tree::arrange(spots);
        tree::merge_regions(spots);
    }

    /// Asks for new summaries if the rules have changed [`State::unit_cap`].
    pub(crate) fn refresh_unit_cap(&mut self) {
        if FAVOURS_SPEED && self.derived.unit_cap != self.unit_cap() {
            self.derived.unit_cap = self.unit_cap();
            self.derived.node_tree = Tiers::UNBUILT;
            self.derived.store_tree = Tiers::UNBUILT;
        }
    }

    /// Asks for new trees if the entrance or the region of a site has changed. `may_have` is given
    /// each site's own place.
    pub(crate) fn refresh_entrances(&mut self, may_have: &dyn Fn(Point) -> bool) {
        let [nodes, stores] = self.stale_entrances(may_have);
        if nodes {
            self.derived.node_tree = Tiers::UNBUILT;
        }
        if stores {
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

    /// Whether the trees of nodes, and that of stores, have a site at another entrance or in another
    /// region than its own.
    pub(crate) fn stale_entrances(&self, may_be: &dyn Fn(Point) -> bool) -> [bool; 2] {
        let has_stale = |tiers: &Tiers, spots: &[Spot], site: fn(usize) -> Site| {
            let is_stale = |spot: &Spot| {
                spot.slot().map(site).is_some_and(|site| {
                    may_be(self.site_position(site))
                        && (spot.at != self.entrance(site)
                            || spot.region.is_cut_off_from(self.region_at(spot.at)))
                })
            };
            tiers.is_built() && spots[..tiers.len()].iter().any(is_stale)
        };
        [
            has_stale(&self.derived.node_tree, &self.node_spots, Site::Node),
            has_stale(&self.derived.store_tree, &self.store_spots, Site::Store),
        ]
    }

    /// The free units or room past which no worker counts. It is at least 1.
    fn unit_cap(&self) -> u32 {
        match self.header.rules.assignment {
            Assignment::MostUnits => u32::MAX,
            _ => self.kinds.iter().fold(1, |most, kind| most.max(kind.carry.into())),
        }
    }
}
