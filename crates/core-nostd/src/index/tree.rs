//! A k-d tree that is nothing but the order of an array.
//!
//! Number the places of a tree from 1. The more zeros a number ends in, the higher its place is: odd
//! ones are leaves, and the highest power of two is the root. So a few operations on bits lead from a
//! place to those under it and to the one above it.

use core::ops::Range;

use crate::{ItemId, Num, Point, number::Square, queue::swap, wire::blank};

/// One place in a tree.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub(super) at: Point,
    /// [`VACATED`] once its thing is removed. The spot stays, since it divides its subtrees.
    slot: u32,
    pub(super) divides_y: bool,
    /// All of its subtree is at one point, and so in order of slot.
    pub(super) is_stack: bool,
    /// For a node, the index of its item.
    pub(super) item: u8,
    /// What all of its subtree has in common.
    pub(super) region: RegionHash,
}

/// A byte that is the same for all places between which there is a way, and seldom for others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RegionHash(pub(crate) u8);

impl RegionHash {
    /// That of places with different hashes, and of any place on an empty field.
    pub(crate) const ANY: Self = Self(0);

    /// Whether one who is in `region` has no way to any of the places with this hash.
    #[inline(always)]
    pub(super) fn is_cut_off_from(self, region: Self) -> bool {
        self != Self::ANY && self != region
    }
}

const VACATED: u32 = u32::MAX;

blank!(Spot = Spot::new(0, Point::BLANK));

impl Spot {
    pub(super) const fn new(slot: usize, at: Point) -> Self {
        Self {
            at,
            slot: slot as u32,
            divides_y: false,
            is_stack: false,
            item: 0,
            region: RegionHash::ANY,
        }
    }

    pub(super) fn of_item(self, item: ItemId) -> Self {
        Self { item: item.index() as u8, ..self }
    }

    pub(crate) fn slot(&self) -> Option<usize> {
        (self.slot != VACATED).then_some(self.slot as usize)
    }

    /// Its coordinate on the axis that it divides.
    #[inline(always)]
    pub(super) fn along_its_axis(&self) -> Num {
        if self.divides_y { self.at.y } else { self.at.x }
    }

    /// Whether `point` lies on the side of its lower subtree, and how far it is from the other.
    #[inline(always)]
    pub(super) fn side_of(&self, point: Point) -> (bool, Square) {
        let (from, at) = (if self.divides_y { point.y } else { point.x }, self.along_its_axis());
        (from < at, Square::between(from, at))
    }

    pub(super) fn vacate(&mut self) {
        self.slot = VACATED;
    }
}

/// The root of a tree, and the ranges of its two subtrees.
#[inline]
pub(super) fn split(tree: &Range<usize>) -> Option<(usize, [Range<usize>; 2])> {
    root(tree).map(|root| (root, [tree.start..root, root + 1..tree.end]))
}

#[inline]
pub(super) fn root(tree: &Range<usize>) -> Option<usize> {
    Some(tree.start + (1 << tree.len().checked_ilog2()?) - 1)
}

/// The subtree of the place with this number has the numbers that are less than so far from it.
#[inline(always)]
pub(super) fn half_width(number: usize) -> usize {
    number & number.wrapping_neg()
}

/// Moves the spots that are not vacated to the front, and counts them.
pub(super) fn drop_vacated(spots: &mut [Spot]) -> usize {
    let mut len = 0;
    for place in 0..spots.len() {
        spots[len] = spots[place];
        len += usize::from(spots[place].slot().is_some());
    }
    len
}

/// Orders `spots` as a tree. Each root divides the longer side of its spots.
pub(super) fn arrange(spots: &mut [Spot]) {
    let Some(middle) = root(&(0..spots.len())).filter(|_| spots.len() > 1) else { return };
    let along = |spot: &Spot, y: bool| if y { spot.at.y.to_bits() } else { spot.at.x.to_bits() };
    let extent = |y: bool| {
        let values = || spots.iter().map(|spot| along(spot, y));
        values().max().unwrap_or(0).abs_diff(values().min().unwrap_or(0))
    };
    let [width, height] = [false, true].map(extent);
    let divides_y = height > width;
    select(spots, middle, &|spot| (along(spot, divides_y), spot.slot));
    (spots[middle].divides_y, spots[middle].is_stack) = (divides_y, width == 0 && height == 0);
    arrange(&mut spots[..middle]);
    arrange(&mut spots[middle + 1..]);
}

/// Turns each spot's own region into that of its subtree, and says which the root has.
pub(super) fn merge_regions(spots: &mut [Spot]) -> Option<RegionHash> {
    let (lower, rest) = spots.split_at_mut(root(&(0..spots.len()))?);
    let (root, upper) = rest.split_first_mut()?;
    let (own, below) = (root.region, [merge_regions(lower), merge_regions(upper)]);
    root.region = if below.iter().flatten().all(|&it| it == own) { own } else { RegionHash::ANY };
    Some(root.region)
}

/// Puts the spot that belongs at `place` there, the lower ones before it and the higher ones
/// after. Keys are distinct. `core`'s own selection would take several KiB of flash.
fn select(mut spots: &mut [Spot], mut place: usize, key: &impl Fn(&Spot) -> (i32, u32)) {
    while spots.len() > 1 {
        let last = spots.len() - 1;
        // A scattered pivot, so that spots in rows or rings are no worst case.
        let dice = crate::random(last as u64, place as u64, spots[0].slot.into());
        swap(spots, dice as u32 as usize % spots.len(), last);
        let (pivot, mut lower) = (key(&spots[last]), 0);
        for at in 0..=last {
            if key(&spots[at]) <= pivot {
                swap(spots, at, lower);
                lower += 1;
            }
        }
        if place >= lower {
            (spots, place) = (&mut spots[lower..], place - lower);
        } else if place + 1 < lower {
            spots = &mut spots[..lower - 1];
        } else {
            return;
        }
    }
}

/// Works out the summaries from `place` up to the root, until one stays as it was. `summarise`
/// is given a root and the roots under it, and says whether its summary changed.
#[inline]
pub(crate) fn refresh(
    tree: Range<usize>,
    place: usize,
    mut summarise: impl FnMut(usize, [Option<usize>; 2]) -> bool,
) {
    let (mut number, len) = (place - tree.start + 1, tree.len());
    while let half_width = half_width(number)
        && half_width <= len
    {
        let top = tree.start + number - 1;
        // A tree that is not full lacks some numbers.
        if number <= len {
            let lower = (half_width > 1).then(|| top - half_width / 2);
            if !summarise(top, [lower, root(&(top + 1..tree.end.min(top + half_width)))]) {
                return;
            }
        }
        number = (number - half_width) | (2 * half_width);
    }
}

/// Works out every summary of a tree, from the leaves up.
pub(crate) fn refresh_all(
    tree: Range<usize>,
    summarise: &mut dyn FnMut(usize, [Option<usize>; 2]) -> bool,
) {
    if let Some((top, halves)) = split(&tree) {
        let below = [root(&halves[0]), root(&halves[1])];
        halves.into_iter().for_each(|half| refresh_all(half, summarise));
        summarise(top, below);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_up_from_each_place_is_the_way_down_to_it() {
        for (len, offset) in (1..70).flat_map(|len| (0..len).map(move |offset| (len, offset))) {
            let (tree, place) = (5..5 + len, 5 + offset);
            let (mut way_down, mut left) = (heapless::Vec::<_, 8>::new(), tree.clone());
            while let Some((top, [lower, upper])) = split(&left) {
                way_down.push((top, [root(&lower), root(&upper)])).unwrap();
                left = if place < top {
                    lower
                } else if place > top {
                    upper
                } else {
                    break;
                };
            }
            refresh(tree, place, |top, below| {
                assert_eq!(way_down.pop(), Some((top, below)));
                true
            });
            assert!(way_down.is_empty());
        }
    }
}
