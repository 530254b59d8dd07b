//! The costs of the ways that were last estimated. One who plans a trip asks for the same way several times.

use super::scratch::Word;
use crate::{
    extension::terrain::{grid::Place, ground::Cost},
    profile::{FAVOURS_SPEED, IS_WIDE},
};

/// A chip has no RAM to spare for them.
const KEPT: usize = if IS_WIDE && FAVOURS_SPEED { 32 } else { 0 };

#[derive(Default)]
struct Slot {
    ends: [Word; 4],
    /// One more than the cost, or 0 for none.
    cost: Word,
}

#[derive(Default)]
pub(super) struct RecentWays([Slot; KEPT]);

impl RecentWays {
    fn slot(&self, from: Place, to: Place) -> Option<(&Slot, [u32; 4])> {
        let ends = [from.x, from.y, to.x, to.y].map(|it| it as u32);
        let hash = ends.iter().fold(0, |hash: u32, end| (hash ^ end).wrapping_mul(0x9E37_79B1));
        Some((&self.0[(hash as usize >> 24).checked_rem(KEPT)?], ends))
    }

    pub(super) fn cost(&self, from: Place, to: Place) -> Option<Cost> {
        let (slot, ends) = self.slot(from, to)?;
        slot.cost.get().checked_sub(1).filter(|_| slot.ends.each_ref().map(Word::get) == ends)
    }

    pub(super) fn remember(&self, from: Place, to: Place, cost: Cost) {
        if let Some((slot, ends)) = self.slot(from, to) {
            slot.ends.iter().zip(ends).for_each(|(word, end)| word.set(end));
            slot.cost.set(cost.wrapping_add(1));
        }
    }

    pub(super) fn clear(&self) {
        self.0.iter().for_each(|slot| slot.cost.set(0));
    }
}
