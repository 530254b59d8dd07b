//! Each seat's inputs as the host has settled them, and a peer's place in those.

use std::{collections::BTreeMap, ops::Range};

use crate::net::{
    Config, Confirmed,
    config::MOST_PLAYERS,
    game::Game,
    input::{Input, Turn},
    log::Log,
};

/// How far a guest may fall behind, and so how long it may be away and still come back with its own world.
const KEPT_TURNS: usize = 16_384;
/// How far past the turns that are complete an input is sent, and taken in.
pub(super) const MOST_AHEAD: u64 = 256;

pub(super) struct Ledger {
    pub(super) log: Log,
    /// The inputs after the log, by turn and seat.
    ahead: BTreeMap<(u64, usize), Input>,
    /// For each seat, the first turn whose input is missing.
    pub(super) ends: [u64; MOST_PLAYERS],
    pub(super) seats: usize,
}

impl Ledger {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            log: Log::starting_at(game.turns, KEPT_TURNS),
            ahead: BTreeMap::new(),
            ends: [game.turns; MOST_PLAYERS],
            seats: game.players.len(),
        }
    }

    pub(super) fn get(&self, turn: u64, seat: usize) -> Option<Input> {
        self.log.get(turn).map(|turn| turn[seat]).or_else(|| self.ahead.get(&(turn, seat)).copied())
    }

    /// Whether more turns can come in, and push none out of the log that `game` has yet to play.
    pub(super) fn has_room(&self, game: &Game) -> bool {
        self.log.end() + MOST_AHEAD < game.turns + KEPT_TURNS as u64
    }

    /// Inputs may come in any order, and more than once.
    pub(super) fn add(&mut self, turn: u64, seat: usize, input: Input) {
        if seat >= self.seats || !(self.ends[seat]..self.log.end() + MOST_AHEAD).contains(&turn) {
            return;
        }
        self.ahead.insert((turn, seat), input);
        while self.ahead.contains_key(&(self.ends[seat], seat)) {
            self.ends[seat] += 1;
        }
        while self.ends[..self.seats].iter().all(|&end| end > self.log.end()) {
            let number = self.log.end();
            self.log.push(std::array::from_fn(|seat| {
                self.ahead.remove(&(number, seat)).unwrap_or_else(Input::absent)
            }));
        }
    }

    /// Forgets a seat's inputs that came after a gap, and makes it absent from there up to `end`.
    pub(super) fn leave_empty(&mut self, seat: usize, end: u64) {
        self.ahead.retain(|&(turn, own), _| own != seat || turn < self.ends[seat]);
        (self.ends[seat]..end).for_each(|turn| self.add(turn, seat, Input::absent()));
    }

    /// The turns as far as they are known, or else as `guess` has them.
    pub(super) fn guesses(
        &self,
        turns: Range<u64>,
        guess: impl Fn(u64, usize) -> Option<Input>,
    ) -> impl Iterator<Item = Turn> {
        turns.map(move |turn| {
            std::array::from_fn(|seat| {
                self.get(turn, seat).or_else(|| guess(turn, seat)).unwrap_or_default()
            })
        })
    }
}

/// Where a seated player is in time. Its world is `delay` turns behind its inputs, which are at most a `window`
/// ahead of the confirmed world.
pub(super) struct Clock {
    /// The turn of its next input.
    pub(super) reached: u64,
    delay: u64,
    pub(super) window: u64,
}

impl Clock {
    pub(super) fn new(config: &Config, game: &Game) -> Self {
        let window = config.window(game.run.world().view().tick_rate()).into();
        Self { reached: game.turns, delay: config.delay.into(), window }
    }

    pub(super) fn may_advance(&self, game: &Game) -> bool {
        self.reached < game.turns + self.window
    }

    /// The turns that it is time to show, and that are not confirmed.
    pub(super) fn to_show(&self, game: &Game) -> Range<u64> {
        game.turns..self.reached.min(game.turns + self.window).saturating_sub(self.delay)
    }

    /// Plays the next turn if it is complete and due, and says whether it did.
    pub(super) fn confirm(
        &self,
        ledger: &Ledger,
        game: &mut Game,
        feed: &mut dyn FnMut(Confirmed<'_>),
    ) -> bool {
        let is_due = !self.to_show(game).is_empty() || game.has_stopped();
        ledger
            .log
            .get(game.turns)
            .filter(|_| is_due)
            .map(|turn| game.take_turn(turn, feed))
            .is_some()
    }
}
