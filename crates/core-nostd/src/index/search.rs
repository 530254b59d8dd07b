//! The search of a tree for the nearest thing of the highest class.

use core::{cmp::Reverse, ops::Range};

use super::tree::{Spot, root, split};
use crate::{Point, Table, number::Square};

/// The best candidate of a search so far: highest class, then nearest, then lowest slot.
pub(crate) struct Best {
    from: Point,
    reach: Square,
    /// The least class that is still of interest. Class 0 is never.
    class: u64,
    square: Square,
    slot: usize,
}

impl Best {
    const NOBODY: usize = usize::MAX;

    pub(crate) fn within(from: Point, reach: Square) -> Self {
        Self { from, reach, class: 1, square: reach, slot: Self::NOBODY }
    }

    /// Rules out the classes below `class`.
    pub(crate) fn at_least(mut self, class: u64) -> Self {
        self.class = self.class.max(class);
        self
    }

    /// Rules out what is further than the candidate of `other`, if that has one.
    pub(crate) fn no_further_than(self, other: &Self) -> Self {
        let reach = other.found().map_or(self.reach, |(_, square)| square.min(self.reach));
        Self { reach, square: reach, ..self }
    }

    pub(crate) fn slot(&self) -> Option<usize> {
        (self.slot != Self::NOBODY).then_some(self.slot)
    }

    /// The slot, with its squared distance.
    pub(crate) fn found(&self) -> Option<(usize, Square)> {
        Some((self.slot()?, self.square))
    }

    pub(crate) fn class(&self) -> u64 {
        self.class
    }

    /// Whether something of `class` that is `square` away could be better, or tie.
    #[inline]
    fn is_open_to(&self, class: u64, square: Square) -> bool {
        if class == self.class {
            square <= self.square
        } else {
            class > self.class && square <= self.reach
        }
    }

    /// Takes a candidate if it is better. Its class is only asked for if it is within reach.
    #[inline]
    fn consider(
        &mut self,
        slot: usize,
        at: Point,
        most: u64,
        class_of: &mut (impl FnMut(usize) -> u64 + ?Sized),
    ) {
        let square = self.from.square_to(at);
        if !self.is_open_to(most, square) {
            return;
        }
        let class = class_of(slot);
        if (class, Reverse((square, slot))) > (self.class, Reverse((self.square, self.slot))) {
            (self.class, self.square, self.slot) = (class, square, slot);
        }
    }

    /// Takes a candidate that is in no tree, if it is better.
    pub(super) fn try_one(
        &mut self,
        slot: usize,
        at: Point,
        class_of: &mut dyn FnMut(usize) -> u64,
    ) {
        self.consider(slot, at, u64::MAX, class_of);
    }

    pub(super) fn scan(&mut self, spots: &[Spot], class_of: &mut dyn FnMut(usize) -> u64) {
        for spot in spots {
            if let Some(slot) = spot.slot() {
                self.try_one(slot, spot.at, class_of);
            }
        }
    }
}

/// Improves `best` from one tree. `bound` gives, for the place of a root, a class that nothing
/// under it exceeds; `class_of` gives the class of a slot.
pub(super) fn search(
    spots: &[Spot],
    tree: Range<usize>,
    best: &mut Best,
    bound: &impl Fn(usize) -> u64,
    class_of: &mut impl FnMut(usize) -> u64,
) {
    if !root(&tree).is_some_and(|root| best.is_open_to(bound(root), Square::ZERO)) {
        return;
    }
    let mut forks = heapless::Vec::<Fork, MOST_LEVELS>::new();
    let (mut start, mut len, mut gap) = (tree.start, tree.len(), [Square::ZERO; 2]);
    let (from, reach) = (best.from, best.reach);
    loop {
        // Down the near sides.
        while len > 0 {
            let (root, spot) = (start + len / 2, &spots[start + len / 2]);
            let (is_lower, side) = spot.side_of(from);
            if side <= reach {
                let most = bound(root);
                if !best.is_open_to(most, gap[0].plus(gap[1])) {
                    break;
                }
                if spot.is_stack {
                    search_stack(spots, start..start + len, best, bound, class_of);
                    break;
                }
                let gap = if spot.divides_y { [gap[0], side] } else { [side, gap[1]] };
                if best.is_open_to(most, gap[0].plus(gap[1])) {
                    let (root, len) = (root as u32, len as u32);
                    _ = forks.push(Fork { most, gap, root, len, is_lower });
                }
            }
            (start, len) = if is_lower { (start, len / 2) } else { (root + 1, (len - 1) / 2) };
        }
        // Back up to a far side that is still of interest.
        let fork = loop {
            let Some(fork) = forks.pop() else { return };
            if best.is_open_to(fork.most, fork.gap[0].plus(fork.gap[1])) {
                break fork;
            }
        };
        let (root, whole) = (fork.root as usize, fork.len as usize);
        if let Some(slot) = spots[root].slot() {
            best.consider(slot, spots[root].at, fork.most, class_of);
        }
        (start, len) =
            if fork.is_lower { (root + 1, (whole - 1) / 2) } else { (root - whole / 2, whole / 2) };
        gap = fork.gap;
    }
}

/// The levels of a tree of the most nodes, which is the largest table with one.
const MOST_LEVELS: usize = Table::Nodes.most().ilog2() as usize + 1;

/// A root and its far side, put off until the near side is searched. The root lies on the edge of
/// that side, so one test rules out both.
struct Fork {
    most: u64,
    /// How far the far side is from the searcher, along each axis.
    gap: [Square; 2],
    root: u32,
    /// That of the root's whole tree.
    len: u32,
    /// The near side is the lower one.
    is_lower: bool,
}

/// No distance tells the spots of a stack apart, so it goes by slot, and ends once only ties with
/// higher slots are left.
fn search_stack(
    spots: &[Spot],
    mut tree: Range<usize>,
    best: &mut Best,
    bound: &dyn Fn(usize) -> u64,
    class_of: &mut dyn FnMut(usize) -> u64,
) {
    while let Some((root, [lower, upper])) = split(&tree) {
        let (spot, most) = (&spots[root], bound(root));
        let square = best.from.square_to(spot.at);
        if !best.is_open_to(most, square) {
            return;
        }
        search_stack(spots, lower, best, bound, class_of);
        if let Some(slot) = spot.slot() {
            best.consider(slot, spot.at, most, class_of);
            if (best.class, best.square) == (most, square) && best.slot <= slot {
                return;
            }
        }
        tree = upper;
    }
}
