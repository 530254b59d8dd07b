//! How an array of spots is divided into trees, so that a spawn does not cost a whole new build.
//!
//! New spots are appended, and scanned in each search until there are enough for a tree of their
//! own: a new tier. That takes in the tiers before it that are not much larger. So there are few
//! tiers, and each spot is arranged only a few times for each doubling of the world.

use core::ops::Range;

use super::tree::Spot;
use crate::profile::{FAVOURS_SPEED, IS_WIDE};

/// Past this many spawns, arranging them is cheaper than scanning them in each search.
const MOST_UNARRANGED: u32 = 32;

/// A tier is at least so many times as large as the next.
const RATIO: u32 = 4;

/// A chip's world is small enough to be arranged afresh.
const MOST_TIERS: usize = if IS_WIDE { 8 } else { 1 };

/// How much of an array of spots is in use, and how.
#[derive(Clone, Copy)]
pub(crate) struct Tiers {
    /// Where each tier ends. Those that are not in use are empty, and come last.
    ends: [u32; MOST_TIERS],
    /// All spots, the unarranged ones included.
    len: u32,
    is_built: bool,
}

impl Tiers {
    pub(crate) const UNBUILT: Self = Self { ends: [0; MOST_TIERS], len: 0, is_built: false };

    /// While it is not, nothing is kept up to date, and searches scan. In a small build it
    /// never is, and the compiler must see that.
    #[inline(always)]
    pub(super) fn is_built(&self) -> bool {
        FAVOURS_SPEED && self.is_built
    }

    /// Whether the first tier has every spot.
    pub(super) fn is_one_tier(&self) -> bool {
        self.is_built() && self.ends[0] == self.len
    }

    /// The places of each tier.
    #[inline(always)]
    pub(crate) fn each(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        let tiers = self
            .ends
            .iter()
            .map(move |&end| core::mem::replace(&mut start, end) as usize..end as usize);
        tiers.take_while(|tier| !tier.is_empty())
    }

    /// The tier that has `place`, unless that is unarranged.
    #[inline(always)]
    pub(super) fn with(&self, place: u32) -> Option<Range<usize>> {
        self.is_built().then(|| self.each().find(|tier| (place as usize) < tier.end))?
    }

    pub(super) fn unarranged(&self) -> Range<usize> {
        self.ends[MOST_TIERS - 1] as usize..self.len()
    }

    pub(super) fn len(&self) -> usize {
        self.len as usize
    }

    /// Adds a spot and gives its place, or else asks for a new build.
    pub(super) fn append(&mut self, spots: &mut [Spot], spot: Spot) -> u32 {
        let place = self.len;
        match spots.get_mut(place as usize) {
            Some(free) if self.is_built() => {
                *free = spot;
                self.len += 1;
            }
            _ => *self = Self::UNBUILT,
        }
        place
    }

    /// Where a new last tier must start, if it is time for one. From 0, all is built afresh.
    #[inline(always)]
    pub(super) fn start_to_arrange(&self) -> Option<usize> {
        if self.is_built() && self.unarranged().len() <= MOST_UNARRANGED as usize {
            return None;
        }
        let mut start = 0;
        for &end in &self.ends[..MOST_TIERS - 1] {
            if !self.is_built() || end - start < RATIO * (self.len - end) {
                break;
            }
            start = end;
        }
        Some(start as usize)
    }

    /// Notes that `tier` has been arranged, and that no spots follow it.
    pub(super) fn end_with(&mut self, tier: Range<usize>) {
        let older = self.each().take(MOST_TIERS - 1).take_while(|it| it.start < tier.start).count();
        self.ends[older..].fill(tier.end as u32);
        (self.len, self.is_built) = (tier.end as u32, true);
    }
}
