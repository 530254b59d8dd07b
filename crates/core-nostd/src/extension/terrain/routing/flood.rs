//! Breadth-first floods over doors, in the scratch space of the searches.

use super::scratch::{Entry, Word};
use crate::extension::terrain::map::Door;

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
        [1, 2].map(|mark| Self { entries, mark, len: 0, done: 0 })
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
        let door = (self.done < self.len).then(|| Door(self.order(self.done).get()))?;
        self.done += 1;
        Some(door)
    }

    pub(crate) fn doors(&self) -> impl Iterator<Item = Door> {
        (0..self.len).map(|place| Door(self.order(place).get()))
    }

    #[inline]
    fn order(&self, place: usize) -> &Word {
        &self.entries[if self.mark == 1 { place } else { self.entries.len() - 1 - place }].spare
    }
}

impl Drop for Flood<'_> {
    fn drop(&mut self) {
        self.doors().for_each(|Door(door)| self.entries[door as usize].link.set(0));
    }
}
