//! The search of a tree for the nearest thing of the highest class.

use core::{cmp::Reverse, hint::select_unpredictable, ops::Range};

use super::tree::{RegionHash, Spot, half_width, root, split};
use crate::{
    Point, Table,
    movement::Reach,
    number::Square,
    profile::IS_WIDE,
    state::{Access, Site, State},
};

/// The best candidate of an agent's search so far: highest class, then shortest way, then lowest slot.
#[derive(Clone)]
pub(crate) struct Best {
    from: Point,
    region: RegionHash,
    reach: Reach,
    /// In terrain, the site whose way was last measured. Until one is, the search goes by air.
    measured: Option<Measured>,
    /// The first that is found will do, so no way is measured.
    takes_any: bool,
    /// With `takes_any`: it does only for its class, and the search goes on for a higher one.
    seeks_class: bool,
    /// The least class that is still of interest. Class 0 is never.
    class: u64,
    square: Square,
    slot: usize,
}

#[derive(Clone, Copy)]
struct Measured {
    /// The entrance, and where the way ends.
    at: [Point; 2],
    class: u64,
    slot: usize,
}

/// Takes the slot of a site that may be better than the best, and how far it is by air.
pub(super) trait Candidate: FnMut(&mut Best, usize, Square) {}

impl<F: FnMut(&mut Best, usize, Square)> Candidate for F {}

impl<A: Access> State<A> {
    #[inline]
    pub(crate) fn start_search(&self, agent: usize, reach: Reach) -> Best {
        self.start_search_from(self.position[agent], reach)
    }

    #[inline]
    pub(crate) fn start_search_from(&self, from: Point, reach: Reach) -> Best {
        Best {
            from,
            region: self.region_at(from),
            reach,
            measured: None,
            takes_any: false,
            seeks_class: false,
            class: 1,
            square: reach.by_air,
            slot: Best::NOBODY,
        }
    }

    /// Improves `best` by a `search` that offers it sites.
    ///
    /// A way through terrain is dear to measure. So the search first goes by air, and then only
    /// goes again if the way to what it found is longer, for what may be nearer than that.
    #[inline(always)]
    pub(super) fn search_sites(
        &self,
        best: &mut Best,
        site: fn(usize) -> Site,
        mut search: impl FnMut(&mut Best),
    ) {
        let before = (best.class, best.square, best.slot);
        loop {
            search(best);
            if self.are_ways_straight() || !self.must_search_again(best, site, before) {
                return;
            }
        }
    }

    /// After the search by air it measures the way to what that found, which makes the next search go by
    /// ways. After that one it makes the search go by air again.
    #[inline(never)]
    fn must_search_again(
        &self,
        best: &mut Best,
        site: fn(usize) -> Site,
        before: (u64, Square, usize),
    ) -> bool {
        let by_air @ (class, _, slot) = (best.class, best.square, best.slot);
        if best.measured.take().is_some() || by_air == before || best.takes_any {
            return false;
        }
        (best.class, best.square, best.slot) = before;
        if let Some(way) = self.measure(best, site(slot), class) {
            best.take(class, way, slot);
        }
        if (best.class, best.square, best.slot) == by_air {
            best.measured = None;
        }
        best.measured.is_some()
    }

    /// Takes a site if it is better.
    #[inline]
    pub(super) fn offer_site(&self, best: &mut Best, site: Site, class: u64, by_air: Square) {
        let (Site::Node(slot) | Site::Store(slot)) = site;
        if !best.is_beaten_by(class, by_air, slot) {
            return;
        }
        if self.are_ways_straight() {
            best.take(class, by_air, slot);
        } else if let Some(way) = self.way_if_better(best, site, class, by_air) {
            best.take(class, way, slot);
        }
    }

    /// For a site that is better by air.
    #[inline(never)]
    fn way_if_better(
        &self,
        best: &mut Best,
        site: Site,
        class: u64,
        by_air: Square,
    ) -> Option<Square> {
        if by_air > best.reach.by_air {
            None
        } else if best.measured.is_some() {
            self.measure(best, site, class)
        } else {
            (!best.takes_any || self.is_within_reach_from(best.from, site, best.reach))
                .then_some(by_air)
        }
    }

    /// The way to a site, if that makes it better than the best.
    fn measure(&self, best: &mut Best, site: Site, class: u64) -> Option<Square> {
        let (Site::Node(slot) | Site::Store(slot), at) = (site, self.ends_of_way(best.from, site));
        let last = best.measured.replace(Measured { at, class, slot });
        if last.is_some_and(|last| (last.at, last.class) == (at, class) && last.slot <= slot) {
            return None;
        }
        let has_rival = best.slot().is_some() && class == best.class;
        let most = if has_rival { best.square } else { Square::ANY };
        let way = self.way_by_terrain(best.from, at, best.reach, most)?;
        (!has_rival || best.is_beaten_by(class, way, slot)).then_some(way)
    }
}

impl Best {
    const NOBODY: usize = usize::MAX;

    /// Ends the search with the first candidate, for one who only asks whether there is any.
    pub(crate) fn or_any(self) -> Self {
        Self { takes_any: true, ..self }
    }

    /// For one who only asks which is the highest class in reach; see [`Self::highest_class`].
    pub(crate) fn for_class(self) -> Self {
        Self { seeks_class: true, ..self.or_any() }
    }

    pub(crate) fn highest_class(&self) -> Option<u64> {
        self.slot().map(|_| self.class)
    }

    /// Rules out the ways that are longer than `way`.
    pub(crate) fn no_longer_than(self, way: Square) -> Self {
        let reach = self.reach.no_longer_than(way);
        Self { reach, square: reach.by_air, ..self }
    }

    /// Rules out the classes below `class`.
    pub(crate) fn at_least(mut self, class: u64) -> Self {
        self.class = self.class.max(class);
        self
    }

    /// Rules out what is further than the candidate of `other`, if that has one.
    pub(crate) fn no_further_than(self, other: &Self) -> Self {
        self.no_longer_than(other.found().map_or(Square::ANY, |(_, way)| way))
    }

    pub(crate) fn slot(&self) -> Option<usize> {
        (self.slot != Self::NOBODY).then_some(self.slot)
    }

    /// The slot, with the way there.
    pub(crate) fn found(&self) -> Option<(usize, Square)> {
        Some((self.slot()?, self.square))
    }

    pub(crate) fn class(&self) -> u64 {
        self.class
    }

    #[inline]
    fn take(&mut self, class: u64, way: Square, slot: usize) {
        (self.class, self.square, self.slot) = match self.takes_any {
            false => (class, way, slot),
            // Nothing of the same class can beat this.
            true if self.seeks_class => (class, Square::ZERO, 0),
            true => (u64::MAX, way, slot),
        };
    }

    /// Whether something of `class` that is `square` away could be better, or tie.
    #[inline]
    fn is_open_to(&self, class: u64, square: Square) -> bool {
        if class == self.class {
            square <= self.square
        } else {
            class > self.class && square <= self.reach.by_air
        }
    }

    /// How far away something can be, and still be better or tie, if its class is at `most` so high.
    #[inline(always)]
    fn horizon(&self, most: u64) -> Square {
        if most > self.class { self.reach.by_air } else { self.square }
    }

    #[inline]
    fn is_beaten_by(&self, class: u64, square: Square, slot: usize) -> bool {
        (class, Reverse((square, slot))) > (self.class, Reverse((self.square, self.slot)))
    }

    /// Offers a site whose class is at `most` so high, unless that rules it out.
    #[inline(always)]
    fn consider(
        &mut self,
        slot: usize,
        at: Point,
        most: u64,
        offer: &mut (impl Candidate + ?Sized),
    ) {
        let square = self.from.square_to(at);
        if self.is_open_to(most, square) {
            offer(self, slot, square);
        }
    }

    /// Offers a site that is in no tree.
    pub(super) fn try_one(&mut self, slot: usize, at: Point, offer: &mut dyn Candidate) {
        self.consider(slot, at, u64::MAX, offer);
    }

    pub(super) fn scan(&mut self, spots: &[Spot], offer: &mut dyn Candidate) {
        for spot in spots {
            if let Some(slot) = spot.slot() {
                self.try_one(slot, spot.at, offer);
            }
        }
    }
}

/// Improves `best` from one tree. `bound` gives, for the place of a root, a class that nothing
/// under it exceeds.
#[inline(always)]
pub(super) fn search(
    spots: &[Spot],
    tree: Range<usize>,
    best: &mut Best,
    bound: &impl Fn(usize) -> u64,
    offer: &mut impl Candidate,
) {
    if let Some(root) = root(&tree)
        && best.is_open_to(bound(root), Square::ZERO)
        && !spots[root].region.is_cut_off_from(best.region)
    {
        let number = root + 1 - tree.start;
        // A chip has flash for only one copy of the search.
        match IS_WIDE {
            true => search_from(number, spots, tree, best, bound, offer),
            false => search_from::<dyn Fn(usize) -> u64, dyn Candidate>(
                number, spots, tree, best, bound, offer,
            ),
        }
    }
}

/// It reads summaries only for what may be near enough.
#[inline(never)]
fn search_from<B: Fn(usize) -> u64 + ?Sized, C: Candidate + ?Sized>(
    mut number: usize,
    all_spots: &[Spot],
    tree: Range<usize>,
    best: &mut Best,
    bound: &B,
    offer: &mut C,
) {
    let (spots, place) = (&all_spots[tree.clone()], |number: usize| tree.start + number - 1);
    let (from, highest) = (best.from, bound(place(number)));
    let (mut forks, mut gaps) = (Forks::new(), [Square::ZERO; 2]);
    let mut most = highest;
    loop {
        // Here starts a subtree that is of interest, and lies `gaps` away along the two axes.
        if best.takes_any
            && let Some(slot) = spots[number - 1].slot()
        {
            best.consider(slot, spots[number - 1].at, most, offer);
        }
        if most >= best.class
            && let Some(stack) = descend(spots, number, from, gaps, best.horizon(most), &mut forks)
        {
            let stack = place(stack) + 1 - half_width(stack)
                ..tree.end.min(place(stack) + half_width(stack));
            search_stack(all_spots, stack, best, &bound, &mut &mut *offer);
        }

        // Back up to a far side that is still of interest.
        let mut horizon = best.horizon(highest);
        (number, most) = loop {
            let Some(Fork { gap, side, root, near }) = forks.pop() else { return };
            if gap > horizon {
                continue;
            }
            let root = root as usize;
            let (spot, most) = (&spots[root - 1], bound(place(root)));
            if !best.is_open_to(most, gap) || spot.region.is_cut_off_from(best.region) {
                continue;
            }
            if let Some(slot) = spot.slot() {
                best.consider(slot, spot.at, most, offer);
                horizon = best.horizon(highest);
            }
            let mut far = 2 * root - near as usize;
            // A tree that is not full lacks some numbers.
            while far > spots.len() {
                far = if half_width(far) > 1 { far - half_width(far) / 2 } else { root };
            }
            if far != root
                && let most = bound(place(far))
                && best.is_open_to(most, gap)
                && !spots[far - 1].region.is_cut_off_from(best.region)
            {
                gaps =
                    if spot.divides_y { [gap.minus(side), side] } else { [side, gap.minus(side)] };
                break (far, most);
            }
        };
    }
}

/// Goes down the near sides by place alone, and notes each far side within the `horizon`. It ends at a
/// leaf, or at a stack, whose number it gives.
#[inline(never)]
fn descend(
    spots: &[Spot],
    mut number: usize,
    from: Point,
    gaps: [Square; 2],
    horizon: Square,
    forks: &mut Forks,
) -> Option<usize> {
    let (axes, mut step) = ([(from.x, gaps[1]), (from.y, gaps[0])], half_width(number));
    while step > 0 {
        step /= 2;
        let Some(spot) = spots.get(number - 1) else {
            number -= step;
            continue;
        };
        if spot.is_stack {
            return Some(number);
        }
        let ((own, across), at) = (axes[usize::from(spot.divides_y)], spot.along_its_axis());
        let (side, near) = (
            Square::between(own, at),
            select_unpredictable(own < at, number - step, number + step),
        );
        if side.plus(across) <= horizon {
            _ = forks.push(Fork {
                gap: side.plus(across),
                side,
                root: number as u32,
                near: near as u32,
            });
        }
        number = near;
    }
    None
}

type Forks = heapless::Vec<Fork, MOST_LEVELS>;

/// The levels of a tree of the most nodes, which is the largest table with one.
const MOST_LEVELS: usize = Table::Nodes.most().ilog2() as usize + 1;

/// A root and its far side, put off until the near side is searched. The root lies on the edge of
/// that side, so one test rules out both.
struct Fork {
    /// How far the far side is from the searcher, and the part of that along the axis that the root divides.
    gap: Square,
    side: Square,
    /// The numbers of the root and of the near side's own. For a leaf they are the same.
    root: u32,
    near: u32,
}

/// No distance tells the spots of a stack apart, so it goes by slot, and ends once only ties with
/// higher slots are left.
fn search_stack(
    spots: &[Spot],
    mut tree: Range<usize>,
    best: &mut Best,
    bound: &dyn Fn(usize) -> u64,
    offer: &mut dyn Candidate,
) {
    while let Some((root, [lower, upper])) = split(&tree) {
        let (spot, most) = (&spots[root], bound(root));
        let square = best.from.square_to(spot.at);
        if !best.is_open_to(most, square) {
            return;
        }
        search_stack(spots, lower, best, bound, offer);
        if let Some(slot) = spot.slot() {
            best.consider(slot, spot.at, most, offer);
            if (best.class, best.square) == (most, square) && best.slot <= slot {
                return;
            }
        }
        tree = upper;
    }
}
