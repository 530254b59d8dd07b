//! The memory that searches work in. No result depends on what is left in it.
//!
//! A world that is only being read can search too, and so its words are atomic and it has a lock.

use core::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use super::open_list::{Heads, OpenList};
use crate::{
    extension::terrain::{Tile, map::OWN_SLOTS},
    profile::try_lock,
};

/// A clone starts at zero, since another thread may be in the middle of a search.
#[derive(Default)]
pub(super) struct Word(AtomicU32);

impl Word {
    #[inline(always)]
    pub(super) fn get(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub(super) fn set(&self, value: u32) {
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
    pub(super) cost: Word,
    /// 0 until it is seen.
    pub(super) link: Word,
    pub(super) spare: Word,
}

pub(crate) type DoorEntries = [Entry; OWN_SLOTS];

/// The lock, and what the last search by doors has left in their entries.
#[derive(Default)]
pub(crate) struct LastSearch {
    is_locked: AtomicBool,
    doors: Heads,
    tiles: Heads,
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
        let [low, high] = self.last.version.each_ref().map(|half| u64::from(half.get()));
        let ends = self
            .last
            .ends
            .each_ref()
            .map(|end| Tile::new(end.get() as u16, (end.get() >> 16) as u16));
        Search {
            doors: OpenList::new(self.doors, &self.last.doors),
            scratch: self,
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
    /// The tiles that it has taken from open lists.
    pub(super) work: u32,
}

impl<'a> Search<'a> {
    pub(super) fn forget(&mut self) {
        self.doors.clear();
        self.ends = None;
    }

    /// It must be cleared after use.
    pub(super) fn tile_list(&self) -> OpenList<'a> {
        OpenList::new(self.scratch.tiles, &self.scratch.last.tiles)
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        let (last, version) = (self.scratch.last, self.ends.map_or(0, |_| self.scratch.version));
        for (word, end) in last.ends.iter().zip(self.ends.into_iter().flatten()) {
            word.set(u32::from(end.row) << 16 | u32::from(end.column));
        }
        last.version[0].set(version as u32);
        last.version[1].set((version >> 32) as u32);
        self.doors.put_away();
        last.is_locked.store(false, Ordering::Release);
    }
}
