//! The memory that searches work in. No result depends on what is left in it.
//!
//! A world that is only being read can search too, and so its words are atomic and it has a lock.

use core::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use super::{
    open_list::{Heads, OpenList},
    recent::RecentWays,
};
use crate::{extension::terrain::map::OWN_SLOTS, profile::try_lock};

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

/// The lock, and what the last searches have left.
#[derive(Default)]
pub(crate) struct LastSearch {
    is_locked: AtomicBool,
    doors: Heads,
    tiles: Heads,
    ways: RecentWays,
    /// That of the map which they were made in.
    version: [Word; 2],
}

impl Clone for LastSearch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl LastSearch {
    /// Leaves the entries of the doors blank.
    pub(crate) fn forget(&mut self, doors: &[Entry]) {
        let mut list = OpenList::new(doors, &self.doors);
        list.clear();
        list.put_away();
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
        let Self { last, doors, tiles, version } = self;
        while !try_lock(&last.is_locked) {
            core::hint::spin_loop();
        }
        let mut search = Search {
            is_locked: &last.is_locked,
            doors: OpenList::new(doors, &last.doors),
            tiles: OpenList::new(tiles, &last.tiles),
            ways: &last.ways,
        };
        let version = [version as u32, (version >> 32) as u32];
        if last.version.each_ref().map(Word::get) != version {
            last.version.iter().zip(version).for_each(|(word, half)| word.set(half));
            search.doors.clear();
            search.tiles.clear();
            search.ways.clear();
        }
        search
    }
}

/// The scratch space, while one search has it.
pub(super) struct Search<'a> {
    is_locked: &'a AtomicBool,
    pub(super) doors: OpenList<'a>,
    pub(super) tiles: OpenList<'a>,
    pub(super) ways: &'a RecentWays,
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        self.doors.put_away();
        self.tiles.put_away();
        self.is_locked.store(false, Ordering::Release);
    }
}
