//! What an agent keeps of its way.

use crate::{
    extension::terrain::Tile,
    wire::{Blank, blank, record, wire_as, wire_enum},
};

/// How far an agent is with its route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Unplanned,
    Waiting,
    /// From its last bend it goes straight to its destination.
    Whole,
    /// It is planned on from its last bend. That lies on a quickest way, so each plan gets it nearer.
    Partial,
}

blank!(Stage = Stage::Unplanned);
wire_enum!(Stage {
    0 => Unplanned,
    1 => Waiting,
    2 => Whole,
    3 => Partial,
});

/// The columns and rows from one bend to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step([i8; 2]);

blank!(Step = Step([0; 2]));
wire_as!(
    Step: u16,
    |Step(sides)| u16::from_le_bytes(sides.map(i8::cast_unsigned)),
    |bits| Some(Step(bits.to_le_bytes().map(u8::cast_signed))),
    |Step(sides), page| page.list(sides, |side, page| page.text(side))
);

impl Step {
    fn after(self, tile: Tile) -> Tile {
        tile.moved(self.0.map(i16::from))
    }
}

/// So many fill 40 bytes.
const LATER_BENDS: usize = 15;

record! {
    /// The tiles at whose centres an agent turns.
    pub(crate) struct Route {
        pub(crate) stage: Stage,
        /// Its number in the line, while it waits.
        pub(crate) turn: u32,
        bends: u8,
        next: Tile,
        later: [Step; LATER_BENDS],
    }
}

impl Route {
    pub(crate) const STRAIGHT: Self = Self { stage: Stage::Whole, ..Self::BLANK };

    /// The most columns or rows from one bend to the next.
    pub(super) const LONGEST_LEG: u16 = i8::MAX as u16;

    pub(crate) fn waiting(turn: u32) -> Self {
        Self { stage: Stage::Waiting, turn, ..Self::BLANK }
    }

    #[inline]
    pub(crate) fn next_bend(&self) -> Option<Tile> {
        (self.bends > 0).then_some(self.next)
    }

    pub(crate) fn bends(&self) -> impl Iterator<Item = Tile> + use<> {
        let mut later = self.later.into_iter();
        core::iter::successors(Some(self.next), move |&bend| Some(later.next()?.after(bend)))
            .take(self.bends.into())
    }

    /// Without its next bend.
    pub(crate) fn past_a_bend(&self) -> Self {
        let [first, rest @ ..] = self.later;
        let mut route = Self { stage: self.stage, ..Self::BLANK };
        if self.bends > 1 {
            (route.bends, route.next) = (self.bends - 1, first.after(self.next));
            route.later[..rest.len()].copy_from_slice(&rest);
        }
        route
    }

    /// Adds a bend after `last`, unless it is full.
    pub(super) fn push(&mut self, last: Tile, bend: Tile) -> Option<()> {
        let sides = [bend.column.wrapping_sub(last.column), bend.row.wrapping_sub(last.row)];
        match self.bends.checked_sub(1) {
            None => self.next = bend,
            Some(at) => *self.later.get_mut(usize::from(at))? = Step(sides.map(|side| side as i8)),
        }
        self.bends += 1;
        Some(())
    }

    /// Whether all that it does not use is blank.
    pub(crate) fn is_tidy(&self) -> bool {
        let unused = self.later.get(usize::from(self.bends.saturating_sub(1))..);
        unused.is_some_and(|unused| unused.iter().all(|&step| step == Step::BLANK))
            && (self.bends > 0 || self.next == Tile::BLANK)
            && (self.bends == 0 || matches!(self.stage, Stage::Whole | Stage::Partial))
            && (self.turn == 0 || self.stage == Stage::Waiting)
    }
}
