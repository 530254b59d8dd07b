//! The latest of the turns that are known in full.

use std::collections::VecDeque;

use super::input::Turn;

pub(super) struct Log {
    turns: VecDeque<Turn>,
    end: u64,
    most_kept: usize,
}

impl Log {
    pub(super) fn starting_at(first: u64, most_kept: usize) -> Self {
        Self { turns: VecDeque::new(), end: first, most_kept }
    }

    /// The number of the first turn that it lacks.
    pub(super) fn end(&self) -> u64 {
        self.end
    }

    pub(super) fn get(&self, number: u64) -> Option<&Turn> {
        let age = usize::try_from(self.end.checked_sub(number)?).ok()?;
        self.turns.get(self.turns.len().checked_sub(age)?)
    }

    pub(super) fn reaches_back_to(&self, number: u64) -> bool {
        number >= self.end - self.turns.len() as u64
    }

    pub(super) fn push(&mut self, turn: Turn) {
        if self.turns.len() == self.most_kept {
            self.turns.pop_front();
        }
        self.turns.push_back(turn);
        self.end += 1;
    }
}
