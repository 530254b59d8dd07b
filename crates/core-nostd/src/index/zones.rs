//! The trees of zones, with a circle around each subtree and the buffs that it gives.
//!
//! There is one for each size, since a large zone would keep every subtree above it in each search.

use core::{mem, ops::Range};

use super::tree::{self, Spot};
use crate::{
    Point, Zone,
    number::Square,
    state::{Access, Sim, State},
    wire::{Blank, blank},
};

/// What the zones of a subtree cover.
#[derive(Clone, Copy)]
pub(crate) struct Cover {
    /// They lie within so many 65536ths of the root's centre.
    radius: u32,
    /// The radius of the largest, likewise.
    widest: u32,
    /// Their bits of `in_zones`.
    buffs: u16,
    /// The last place of the whole tree.
    last: u16,
}

blank!(Cover = Cover { radius: 0, widest: 0, buffs: 0, last: 0 });

/// Zones of one size class differ in radius by less than four times.
fn size_class(zone: &Zone) -> u32 {
    (zone.radius.to_bits() as u32 | 1).ilog2() / 2
}

/// The zones that a search still asks for: those that reach into a circle, and give certain buffs.
pub(crate) struct WantedZones {
    pub(crate) centre: Point,
    /// In 65536ths.
    pub(crate) radius: u32,
    /// Bits of `in_zones`.
    pub(crate) buffs: u16,
}

impl WantedZones {
    /// Whether a circle of `radius` can reach into its own from `square` away.
    #[inline]
    fn meets(&self, square: Square, radius: u32) -> bool {
        square <= Square::of_sides(self.radius.saturating_add(radius), 0)
    }
}

/// Takes a zone and its bit of `in_zones`, and may narrow the search.
type Visit<'a> = &'a mut dyn FnMut(&mut WantedZones, &Zone, u16);

impl<A: Access> State<A> {
    /// Shows `visit` each zone that is `wanted`, mostly the nearer ones first.
    #[inline]
    pub(crate) fn search_zones(&self, mut wanted: WantedZones, visit: Visit<'_>) {
        let mut start = 0;
        while wanted.buffs != 0 && start < self.zones.len() {
            if self.has_index() {
                let end = usize::from(self.zone_covers[start].last) + 1;
                self.search_zone_tree(mem::replace(&mut start, end)..end, &mut wanted, visit);
            } else {
                self.offer_zone(&self.zones[start], &mut wanted, visit);
                start += 1;
            }
        }
    }

    fn search_zone_tree(
        &self,
        mut places: Range<usize>,
        wanted: &mut WantedZones,
        visit: Visit<'_>,
    ) {
        while let Some((root, [lower, upper])) = tree::split(&places)
            && let (spot, cover) = (&self.zone_spots[root], &self.zone_covers[root])
            && cover.buffs & wanted.buffs != 0
        {
            let (is_lower, side) = spot.side_of(wanted.centre);
            let (near, far) = if is_lower { (lower, upper) } else { (upper, lower) };
            // The root lies on the edge of the far side, so one test rules out both.
            if !wanted.meets(side, cover.widest) {
                places = near;
            } else if wanted.meets(wanted.centre.square_to(spot.at), cover.radius) {
                if !near.is_empty() {
                    self.search_zone_tree(near, wanted, visit);
                }
                spot.slot()
                    .into_iter()
                    .for_each(|zone| self.offer_zone(&self.zones[zone], wanted, visit));
                places = far;
            } else {
                return;
            }
        }
    }

    #[inline]
    fn offer_zone(&self, zone: &Zone, wanted: &mut WantedZones, visit: Visit<'_>) {
        if wanted.meets(wanted.centre.square_to(zone.at), zone.radius.to_bits() as u32)
            && let bit @ 1.. = self.derived.zone_bit(zone.buff) & wanted.buffs
        {
            visit(wanted, zone, bit);
        }
    }
}

impl Sim<'_> {
    pub(super) fn build_zone_trees(&mut self) {
        let mut end = 0;
        for class in 0..u32::BITS / 2 {
            let start = end;
            for (slot, zone) in
                self.zones.iter().enumerate().filter(|(_, it)| size_class(it) == class)
            {
                self.zone_spots[end] = Spot::new(slot, zone.at);
                end += 1;
            }
            tree::arrange(&mut self.zone_spots[start..end]);
            self.cover_zones(start..end, end.wrapping_sub(1) as u16);
        }
        self.derived.has_zone_tree = true;
    }

    fn cover_zones(&mut self, places: Range<usize>, last: u16) {
        let Some((root, halves)) = tree::split(&places) else { return };
        let (centre, mut cover) = (self.zone_spots[root].at, Cover { last, ..Cover::BLANK });
        for slot in self.zone_spots[places].iter().filter_map(Spot::slot) {
            let zone = &self.zones[slot];
            // A distance is rounded down.
            let reach =
                centre.distance(zone.at).to_bits() as u32 + 1 + zone.radius.to_bits() as u32;
            cover.radius = cover.radius.max(reach);
            cover.widest = cover.widest.max(zone.radius.to_bits() as u32);
            cover.buffs |= self.derived.zone_bit(zone.buff);
        }
        self.zone_covers[root] = cover;
        halves.into_iter().for_each(|half| self.cover_zones(half, last));
    }
}
