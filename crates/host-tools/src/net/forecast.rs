//! The predicted world, which runs ahead of the confirmed one under rollback.

use std::collections::VecDeque;

use super::{game, input::Turn, order::Reader};
use crate::Run;

pub(super) struct Forecast {
    run: Run,
    /// The turns that it has played beyond the confirmed world, as they were guessed.
    played: VecDeque<Turn>,
    /// The last of those is in a pause.
    is_paused: bool,
    /// One of those has been confirmed with other commands.
    is_wrong: bool,
    pub(super) rollbacks: u64,
}

fn have_same_orders(a: &Turn, b: &Turn) -> bool {
    a.iter().zip(b).all(|(a, b)| a.orders() == b.orders())
}

impl Forecast {
    pub(super) fn new(run: Run) -> Self {
        Self { run, played: VecDeque::new(), is_paused: false, is_wrong: false, rollbacks: 0 }
    }

    /// Its world, if that is ahead of the confirmed one.
    pub(super) fn run(&self) -> Option<&Run> {
        (!self.played.is_empty()).then_some(&self.run)
    }

    /// Whether its world stands still, if that is ahead of the confirmed one.
    pub(super) fn is_paused(&self) -> Option<bool> {
        self.run().map(|_| self.is_paused)
    }

    pub(super) fn confirm(&mut self, turn: &Turn) {
        let guess = self.played.pop_front();
        self.is_wrong |= guess.is_some_and(|guess| !have_same_orders(&guess, turn));
    }

    /// Makes it the confirmed world after `guesses`, with as few steps as that takes.
    pub(super) fn update(
        &mut self,
        confirmed: &Run,
        reader: &Reader,
        players: &[u8],
        guesses: &[Turn],
    ) {
        let is_wrong = std::mem::take(&mut self.is_wrong)
            || self.played.iter().zip(guesses).any(|(old, new)| !have_same_orders(old, new));
        self.rollbacks += u64::from(is_wrong);
        if is_wrong || self.played.len() > guesses.len() {
            self.played.clear();
        }
        if self.played.len() == guesses.len() {
            return;
        }
        if self.played.is_empty() {
            self.run.copy_from(confirmed);
        }
        let mut reader = reader.clone();
        for (nth, guess) in guesses.iter().enumerate() {
            let cues = reader.read(guess, players).cues;
            if nth == self.played.len() {
                cues.iter().for_each(|cues| game::play(&mut self.run, cues, &mut ()));
                self.is_paused = cues.is_none();
                self.played.push_back(*guess);
            }
        }
    }
}
