//! The memory that searches work in. No result depends on what is left in it.
//!
//! A world that is only being read can search too, and so its words are atomic and it has a lock.

use core::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use crate::{
    extension::terrain::{
        Tile,
        ground::Cost,
        map::{Door, OWN_SLOTS},
    },
    profile::try_lock,
};

/// A clone starts at zero, since another thread may be in the middle of a search.
#[derive(Default)]
struct Word(AtomicU32);

impl Word {
    #[inline(always)]
    fn get(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    fn set(&self, value: u32) {
        self.0.store(value, Ordering::Relaxed);
    }
}

impl Clone for Word {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What a search keeps for one door or tile.
#[derive(Clone, Default)]
pub(crate) struct Entry {
    /// While it is open, the least that a way through it costs. Then, what the way to it does.
    cost: Word,
    /// 0 until it is seen. Then [`OPEN`] or [`CLOSED`], how the search came there, and its place in the
    /// heap or the one that was closed before it.
    link: Word,
    /// The number of the door or tile that has this place in the heap, or in a flood.
    order: Word,
}

pub(crate) type DoorEntries = [Entry; OWN_SLOTS];

const OPEN: u32 = 1 << 30;
const CLOSED: u32 = 1 << 31;
const PARENT_SHIFT: u32 = 24;
const PLACE: u32 = (1 << PARENT_SHIFT) - 1;
const PARENT: u32 = (OPEN - 1) & !PLACE;

/// The open list of A* as a binary heap, and the closed one. Of equal costs the newest comes first.
pub(super) struct OpenList<'a> {
    entries: &'a [Entry],
    open: u32,
    closed: u32,
    last_closed: u32,
}

impl<'a> OpenList<'a> {
    fn new(entries: &'a [Entry]) -> Self {
        Self { entries, open: 0, closed: 0, last_closed: 0 }
    }

    #[inline(always)]
    fn entry(&self, number: u32) -> &'a Entry {
        &self.entries[number as usize]
    }

    pub(super) fn closed(&self) -> u32 {
        self.closed
    }

    #[inline]
    pub(super) fn is_closed(&self, number: u32) -> bool {
        self.entry(number).link.get() & CLOSED != 0
    }

    #[inline]
    pub(super) fn cost(&self, number: u32) -> Cost {
        self.entry(number).cost.get()
    }

    #[inline]
    pub(super) fn parent(&self, number: u32) -> u32 {
        (self.entry(number).link.get() & PARENT) >> PARENT_SHIFT
    }

    /// Opens one that is not closed, unless it is open at no more than `bound`. `parent` has six bits.
    #[inline(always)]
    pub(super) fn offer(&mut self, number: u32, bound: Cost, parent: u32) {
        let (entry, mut place) = (self.entry(number), self.open);
        match entry.link.get() {
            0 => self.open += 1,
            link if bound < entry.cost.get() => place = link & PLACE,
            _ => return,
        }
        entry.cost.set(bound);
        entry.link.set(OPEN | parent << PARENT_SHIFT);
        self.rise(number, place);
    }

    #[inline]
    pub(super) fn least(&self) -> Option<Cost> {
        (self.open > 0).then(|| self.cost(self.entry(0).order.get()))
    }

    /// Takes out the first, with its bound. It must then be closed.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<(u32, Cost)> {
        self.open = self.open.checked_sub(1)?;
        let first = self.entry(0).order.get();
        self.sink(self.entry(self.open).order.get(), 0);
        Some((first, self.cost(first)))
    }

    #[inline]
    pub(super) fn close(&mut self, number: u32, cost: Cost) {
        let entry = self.entry(number);
        entry.cost.set(cost);
        entry.link.set(CLOSED | entry.link.get() & PARENT | self.last_closed);
        (self.last_closed, self.closed) = (number, self.closed + 1);
    }

    /// Gives each that is open a new bound.
    pub(super) fn reorder(&mut self, new_bound: impl Fn(u32, Cost) -> Cost) {
        for place in (0..self.open).rev() {
            let number = self.entry(place).order.get();
            self.entry(number).cost.set(new_bound(number, self.cost(number)));
            self.sink(number, place);
        }
    }

    /// It takes time for what was seen, and not for the whole map.
    pub(super) fn clear(&mut self) {
        (0..self.open).for_each(|place| self.entry(self.entry(place).order.get()).link.set(0));
        for _ in 0..self.closed {
            let link = &self.entry(self.last_closed).link;
            self.last_closed = link.get() & PLACE;
            link.set(0);
        }
        *self = Self::new(self.entries);
    }

    #[inline(always)]
    fn put(&self, number: u32, place: u32) {
        let link = &self.entry(number).link;
        link.set(link.get() & !PLACE | place);
        self.entry(place).order.set(number);
    }

    #[inline]
    fn rise(&self, number: u32, mut place: u32) {
        let cost = self.cost(number);
        while place > 0 {
            let above = self.entry((place - 1) / 2).order.get();
            if self.cost(above) < cost {
                break;
            }
            self.put(above, place);
            place = (place - 1) / 2;
        }
        self.put(number, place);
    }

    #[inline]
    fn sink(&self, number: u32, mut place: u32) {
        let cost = self.cost(number);
        while 2 * place + 1 < self.open {
            let mut lower = 2 * place + 1;
            let mut below = self.entry(lower).order.get();
            let mut least = self.cost(below);
            if lower + 1 < self.open {
                let other = self.entry(lower + 1).order.get();
                if self.cost(other) < least {
                    (lower, below, least) = (lower + 1, other, self.cost(other));
                }
            }
            if least > cost {
                break;
            }
            self.put(below, place);
            place = lower;
        }
        self.put(number, place);
    }
}

/// The doors that a flood has come to, in order. It leaves its entries blank.
pub(crate) struct Flood<'a> {
    entries: &'a [Entry],
    /// The two of a pair have different marks, and list their doors from opposite ends.
    mark: u32,
    len: usize,
    done: usize,
}

impl<'a> Flood<'a> {
    /// No door may be added to both.
    pub(crate) fn pair(entries: &'a [Entry]) -> [Self; 2] {
        [OPEN, CLOSED].map(|mark| Self { entries, mark, len: 0, done: 0 })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn has(&self, Door(door): Door) -> bool {
        self.entries[door as usize].link.get() == self.mark
    }

    #[inline]
    pub(crate) fn add(&mut self, door: Door) {
        if !self.has(door) {
            self.entries[door.0 as usize].link.set(self.mark);
            self.order(self.len).set(door.0);
            self.len += 1;
        }
    }

    /// The first door that it has not gone on from yet.
    pub(crate) fn next(&mut self) -> Option<Door> {
        let door = self.doors_from(self.done).next()?;
        self.done += 1;
        Some(door)
    }

    pub(crate) fn doors_from(&self, start: usize) -> impl Iterator<Item = Door> {
        (start..self.len).map(|place| Door(self.order(place).get()))
    }

    #[inline]
    fn order(&self, place: usize) -> &Word {
        &self.entries[if self.mark == OPEN { place } else { self.entries.len() - 1 - place }].order
    }
}

impl Drop for Flood<'_> {
    fn drop(&mut self) {
        self.doors_from(0).for_each(|Door(door)| self.entries[door as usize].link.set(0));
    }
}

/// The lock, and what the last search by doors has left in their entries.
#[derive(Default)]
pub(crate) struct LastSearch {
    is_locked: AtomicBool,
    /// The counts of its [`OpenList`].
    list: [Word; 3],
    /// Its origin and its goal.
    ends: [Word; 2],
    /// That of the map, or blank if there was no search.
    version: [Word; 2],
}

impl Clone for LastSearch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl LastSearch {
    /// Leaves the entries blank.
    pub(crate) fn forget(&self, doors: &[Entry]) {
        Scratch { last: self, doors, tiles: &[], version: 0 }.lock().forget();
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scratch<'a> {
    pub(super) last: &'a LastSearch,
    pub(super) doors: &'a [Entry],
    pub(super) tiles: &'a [Entry],
    /// That of the map now.
    pub(super) version: u64,
}

impl<'a> Scratch<'a> {
    /// Waits until no other thread is searching this world.
    pub(super) fn lock(self) -> Search<'a> {
        while !try_lock(&self.last.is_locked) {
            core::hint::spin_loop();
        }
        let [open, closed, last_closed] = self.last.list.each_ref().map(Word::get);
        let [low, high] = self.last.version.each_ref().map(|half| u64::from(half.get()));
        let ends = self
            .last
            .ends
            .each_ref()
            .map(|end| Tile::new(end.get() as u16, (end.get() >> 16) as u16));
        Search {
            scratch: self,
            doors: OpenList { entries: self.doors, open, closed, last_closed },
            ends: (high << 32 | low == self.version).then_some(ends),
            work: 0,
        }
    }
}

/// The scratch space, while one search has it.
pub(super) struct Search<'a> {
    scratch: Scratch<'a>,
    pub(super) doors: OpenList<'a>,
    /// The origin and the goal that `doors` is of, unless the map has changed since.
    pub(super) ends: Option<[Tile; 2]>,
    /// The doors and tiles that it has taken from open lists.
    pub(super) work: u32,
}

impl<'a> Search<'a> {
    pub(super) fn forget(&mut self) {
        self.doors.clear();
        self.ends = None;
    }

    /// It must be left clear.
    pub(super) fn tile_list(&self) -> OpenList<'a> {
        OpenList::new(self.scratch.tiles)
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        let (last, list) = (self.scratch.last, &self.doors);
        let version = if self.ends.is_some() { self.scratch.version } else { 0 };
        let ends =
            self.ends.iter().flatten().map(|end| u32::from(end.row) << 16 | u32::from(end.column));
        let values =
            [list.open, list.closed, list.last_closed, version as u32, (version >> 32) as u32];
        let words = last.list.iter().chain(&last.version).chain(&last.ends);
        words.zip(values.into_iter().chain(ends)).for_each(|(word, value)| word.set(value));
        last.is_locked.store(false, Ordering::Release);
    }
}
