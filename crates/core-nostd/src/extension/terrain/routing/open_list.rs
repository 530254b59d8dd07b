//! The open and closed lists of A*, threaded through the entries of its doors or tiles.
//!
//! The open one is a radix heap. No bound is below the last that was taken out, so each lies in the
//! bucket for the highest bit in which it differs from that, and only the lowest bucket is ever sorted.

use super::scratch::{Entry, Word};
use crate::extension::terrain::{Tile, ground::Cost};

/// An entry's link has these two, a few bits for how the search came there, and the next in its list.
const OPEN: u32 = 1 << 30;
const CLOSED: u32 = 1 << 31;
const PARENT_SHIFT: u32 = 24;
const NEXT: u32 = (1 << PARENT_SHIFT) - 1;
const PARENT: u32 = (OPEN - 1) & !NEXT;

/// Ends a list.
const NOBODY: u32 = NEXT;

/// The first is for bounds that equal the last. The highest two bits share one.
const BUCKETS: usize = 32;

/// The part of a list that is not in its entries.
#[derive(Default)]
pub(super) struct Heads {
    buckets: [Word; BUCKETS],
    /// A bit for each bucket that is not empty.
    filled: Word,
    closed: Word,
    last_closed: Word,
    /// The origin and the goal of the last search.
    ends: [Word; 2],
}

/// Of equal bounds the newest comes first.
pub(super) struct OpenList<'a> {
    entries: &'a [Entry],
    heads: &'a Heads,
    filled: u32,
    least: Cost,
}

impl<'a> OpenList<'a> {
    /// It must be aimed or cleared first.
    pub(super) fn new(entries: &'a [Entry], heads: &'a Heads) -> Self {
        Self { entries, heads, filled: heads.filled.get(), least: 0 }
    }

    /// Leaves it for the next [`Self::new`].
    pub(super) fn put_away(&self) {
        self.heads.filled.set(self.filled);
    }

    /// Turns the last search to this goal, if it had the same origin. Else it is cleared, and says so.
    /// `least_left` is the least that the way from a door or a tile to a goal costs.
    #[inline]
    pub(super) fn aim(
        &mut self,
        origin: Tile,
        goal: Tile,
        least_left: impl Fn(u32, Tile) -> Cost,
    ) -> bool {
        let [last_origin, last_goal] = self
            .heads
            .ends
            .each_ref()
            .map(|end| Tile::new(end.get() as u16, (end.get() >> 16) as u16));
        for (word, end) in self.heads.ends.iter().zip([origin, goal]) {
            word.set(u32::from(end.row) << 16 | u32::from(end.column));
        }
        let is_new = origin != last_origin || self.heads.closed.get() == 0;
        match is_new {
            true => self.clear(),
            false if goal == last_goal => self.reorder(|_, bound| bound),
            false => self.reorder(|number, bound| {
                bound - least_left(number, last_goal) + least_left(number, goal)
            }),
        }
        is_new
    }

    /// Those that a new search would close, up to this bound.
    pub(super) fn count_closed(&self, most: Cost, least_left: impl Fn(u32) -> Cost) -> u32 {
        self.closed().filter(|&number| self.cost(number) + least_left(number) <= most).count()
            as u32
    }

    #[inline(always)]
    fn entry(&self, number: u32) -> &'a Entry {
        &self.entries[number as usize]
    }

    /// Each may be changed once it is given.
    pub(super) fn closed(&self) -> impl Iterator<Item = u32> + use<'a> {
        self.list(self.heads.last_closed.get())
            .map(|(number, _)| number)
            .take(self.heads.closed.get() as usize)
    }

    #[inline(always)]
    pub(super) fn is_closed(&self, number: u32) -> bool {
        self.entry(number).link.get() & CLOSED != 0
    }

    #[inline]
    pub(super) fn cost(&self, number: u32) -> Cost {
        self.entry(number).cost.get()
    }

    /// `None` until it is closed.
    #[inline]
    pub(super) fn final_cost(&self, number: u32) -> Option<Cost> {
        self.is_closed(number).then(|| self.cost(number))
    }

    /// One that is closed has a word for the searcher's own use.
    pub(super) fn note(&self, number: u32) -> u32 {
        self.entry(number).spare.get()
    }

    pub(super) fn set_note(&self, number: u32, note: u32) {
        self.entry(number).spare.set(note);
    }

    #[inline]
    pub(super) fn parent(&self, number: u32) -> u32 {
        (self.entry(number).link.get() & PARENT) >> PARENT_SHIFT
    }

    /// Opens one that is not closed, unless it is open at no more than `bound`.
    #[inline(always)]
    pub(super) fn offer(&mut self, number: u32, bound: Cost, parent: u32) {
        let entry = self.entry(number);
        if entry.link.get() != 0 {
            if bound >= entry.cost.get() {
                return;
            }
            self.unlink(entry);
        }
        entry.cost.set(bound);
        self.insert(number, entry, parent << PARENT_SHIFT);
    }

    /// Takes out the first with its bound, if that is no more than `most`. It must then be closed.
    #[inline(always)]
    pub(super) fn pop_up_to(&mut self, most: Cost) -> Option<(u32, Cost)> {
        if self.filled & 1 == 0 {
            self.sort_lowest()?;
        }
        let first = Some(self.heads.buckets[0].get()).filter(|_| self.least <= most)?;
        let next = self.entry(first).link.get() & NEXT;
        self.heads.buckets[0].set(next);
        match self.entries.get(next as usize) {
            Some(next) => next.spare.set(NOBODY),
            None => self.filled &= !1,
        }
        Some((first, self.least))
    }

    #[inline(always)]
    pub(super) fn close(&mut self, number: u32, cost: Cost) {
        let (entry, heads) = (self.entry(number), self.heads);
        entry.cost.set(cost);
        entry.link.set(CLOSED | entry.link.get() & PARENT | heads.last_closed.get());
        heads.last_closed.set(number);
        heads.closed.set(heads.closed.get() + 1);
    }

    /// Gives each that is open a new bound.
    fn reorder(&mut self, new_bound: impl Fn(u32, Cost) -> Cost) {
        let mut all = NOBODY;
        self.take_each_open(|number, entry| {
            entry.cost.set(new_bound(number, entry.cost.get()));
            entry.link.set(entry.link.get() & !NEXT | core::mem::replace(&mut all, number));
        });
        self.insert_list(all);
    }

    /// It takes time for what was seen, and not for the whole map.
    pub(super) fn clear(&mut self) {
        self.take_each_open(|_, entry| entry.link.set(0));
        self.closed().for_each(|number| self.entry(number).link.set(0));
        self.heads.closed.set(0);
    }

    fn take_each_open(&mut self, mut take: impl FnMut(u32, &Entry)) {
        while self.filled != 0 {
            let first = self.take_lowest_bucket();
            self.list(first).for_each(|(number, entry)| take(number, entry));
        }
        self.least = 0;
    }

    #[inline(always)]
    fn take_lowest_bucket(&mut self) -> u32 {
        let lowest = self.filled.trailing_zeros() as usize;
        self.filled &= self.filled - 1;
        self.heads.buckets[lowest % BUCKETS].get()
    }

    /// Each may be linked elsewhere once it is given.
    #[inline(always)]
    fn list(&self, mut number: u32) -> impl Iterator<Item = (u32, &'a Entry)> + use<'a> {
        let entries = self.entries;
        core::iter::from_fn(move || {
            let entry = entries.get(number as usize)?;
            Some((core::mem::replace(&mut number, entry.link.get() & NEXT), entry))
        })
    }

    /// Spreads the lowest bucket over those below it, unless all are empty.
    #[inline(always)]
    fn sort_lowest(&mut self) -> Option<()> {
        let first = (self.filled != 0).then(|| self.take_lowest_bucket())?;
        self.least = self.list(first).map(|(_, entry)| entry.cost.get()).min()?;
        self.insert_list(first);
        Some(())
    }

    #[inline(always)]
    fn insert_list(&mut self, first: u32) {
        for (number, entry) in self.list(first) {
            self.insert(number, entry, entry.link.get() & PARENT);
        }
    }

    #[inline(always)]
    fn bucket(&self, entry: &Entry) -> usize {
        ((entry.cost.get() ^ self.least).min(Cost::MAX >> 1) << 1 | 1).ilog2() as usize
    }

    /// An open entry's spare word is the one before it in its bucket.
    #[inline(always)]
    fn insert(&mut self, number: u32, entry: &Entry, parent_bits: u32) {
        let (bucket, mut next) = (self.bucket(entry), NOBODY);
        if self.filled >> bucket & 1 == 1 {
            next = self.heads.buckets[bucket].get();
            self.entry(next).spare.set(number);
        }
        self.filled |= 1 << bucket;
        self.heads.buckets[bucket].set(number);
        entry.link.set(OPEN | parent_bits | next);
        entry.spare.set(NOBODY);
    }

    #[inline(always)]
    fn unlink(&mut self, entry: &Entry) {
        let (before, next) = (entry.spare.get(), entry.link.get() & NEXT);
        if let Some(next) = self.entries.get(next as usize) {
            next.spare.set(before);
        }
        match self.entries.get(before as usize) {
            Some(before) => before.link.set(before.link.get() & !NEXT | next),
            None if next == NOBODY => self.filled &= !(1 << self.bucket(entry)),
            None => self.heads.buckets[self.bucket(entry)].set(next),
        }
    }
}
