//! Finding the few that have a mark, among many.

use core::num::NonZero;

use super::Due;
use crate::{
    processor::{BLOCK, places_with},
    profile::{FAVOURS_SPEED, IS_VECTORISED, Word},
    time::Alarm,
};

/// The places, rising, of those in a block that have a mark.
#[derive(Clone, Copy)]
pub(crate) struct Marked(Word);

impl Marked {
    pub(crate) const NONE: Self = Self(0);

    /// Those with one of `due` among the first [`BLOCK`] of `marks`.
    #[inline]
    pub(crate) fn of(marks: &[u8], due: Due) -> Self {
        let Some(block) = marks.first_chunk().filter(|_| FAVOURS_SPEED) else {
            return Self::of_few(marks, due);
        };
        Self(places_with(block, due.bits()))
    }

    /// Those among the first [`BLOCK`] of `alarms` that ring `now`.
    #[inline(always)]
    pub(crate) fn ringing(alarms: &[Alarm], now: Alarm) -> Self {
        match alarms.first_chunk::<BLOCK>().filter(|_| FAVOURS_SPEED) {
            Some(block) => Self(places_with(
                &core::array::from_fn(|at| 0xff * u8::from(block[at] == now)),
                0x80,
            )),
            None => Self::one_by_one(alarms, |&alarm| alarm == now),
        }
    }

    #[inline(never)]
    fn of_few(marks: &[u8], due: Due) -> Self {
        if !IS_VECTORISED {
            return Self::one_by_one(marks, |mark| mark & due.bits() != 0);
        }
        let mut block = [0; BLOCK];
        block[..marks.len()].copy_from_slice(marks);
        Self::of(&block, due)
    }

    fn one_by_one<T>(cells: &[T], is_in: impl Fn(&T) -> bool) -> Self {
        let backwards = cells[..cells.len().min(BLOCK)].iter().rev();
        Self(backwards.fold(0, |set, cell| set << 1 | Word::from(is_in(cell))))
    }

    pub(crate) fn first(self) -> Option<usize> {
        NonZero::new(self.0).map(|set| set.trailing_zeros() as usize)
    }

    /// Those that `is_in` picks, and the others.
    pub(crate) fn split(self, is_in: impl Fn(usize) -> bool) -> (Self, Self) {
        let picked = self.fold(0, |set, place| set | Word::from(is_in(place)) << place);
        (Self(picked), Self(self.0 & !picked))
    }
}

/// Gives each agent the marks that `marks_of` makes of its cell.
#[inline(always)]
pub(crate) fn add_marks<T>(due: &mut [u8], cells: &mut [T], marks_of: impl Fn(&mut T) -> u8) {
    const BATCH: usize = 32;
    let mut done = 0;
    if IS_VECTORISED {
        let batches = cells.as_chunks_mut::<BATCH>().0;
        for (due, cells) in due.as_chunks_mut::<BATCH>().0.iter_mut().zip(batches) {
            let marks: [u8; BATCH] = core::array::from_fn(|at| marks_of(&mut cells[at]));
            *due = core::array::from_fn(|at| due[at] | marks[at]);
            done += BATCH;
        }
    }
    for (due, cell) in due.iter_mut().zip(cells).skip(done) {
        *due |= marks_of(cell);
    }
}

impl Iterator for Marked {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let place = self.first()?;
        self.0 &= self.0 - 1;
        Some(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_give_what_single_bytes_do() {
        for round in 0..200 {
            let dice = |at, throw| crate::random(round, at as u64, throw) as u8;
            let mark = |at| (0..round % 8).fold(dice(at, 9), |mark, throw| mark & dice(at, throw));
            let marks: [u8; BLOCK] = core::array::from_fn(mark);
            for due in Due::all().iter().chain([Due::DECISIONS]) {
                let places = (0..BLOCK).filter(|&at| marks[at] & due.bits() != 0);
                assert!(Marked::of(&marks, due).eq(places.clone()));
                assert!(Marked::of(&marks[..21], due).eq(places.take_while(|&at| at < 21)));
            }
        }
    }
}
