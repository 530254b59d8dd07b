//! The confirmed world: what the turns that all have lead to.

use std::collections::VecDeque;

use thorp_core::{Command, Event, Issuer, Sink, StateHash, Tick};

use super::{
    Config,
    audit::Audit,
    config::MOST_PLAYERS,
    input::{Input, MOST_HASHES, Turn},
    order::{Outbox, Reader},
};
use crate::{Hook, NotApplied, Played, Run, Timeline, cue::Cue};

/// A tick that has been played with the commands of all, and will never be taken back.
#[derive(Clone, Copy, Debug)]
pub struct Confirmed<'a> {
    run: &'a Run,
    hash: StateHash,
    events: &'a [Event],
    cues: &'a [Cue],
}

impl<'a> Confirmed<'a> {
    /// The run after it.
    pub fn run(&self) -> &'a Run {
        self.run
    }

    /// The hash of the world after it.
    pub fn hash(&self) -> StateHash {
        self.hash
    }

    /// Its commands in order, refused or not: the players' by their numbers, then the scenario's.
    pub fn commands(&self) -> &'a [(Issuer, Command)] {
        self.run.last_commands()
    }

    /// The events of its commands and of its step.
    pub fn events(&self) -> &'a [Event] {
        self.events
    }

    /// Plays it at the end of a timeline that began with [`Peer::initial`](super::Peer::initial).
    /// That is as applying [`Self::commands`] and stepping, but what is spawned gets its name.
    pub fn play_on<H: Hook>(
        &self,
        timeline: &mut Timeline<H>,
        events: &mut impl FnMut(Played),
    ) -> Result<(), NotApplied> {
        if timeline.is_in_the_past() {
            return Err(NotApplied::InThePast);
        }
        self.cues.iter().for_each(|cue| timeline.give_cue(cue.clone(), events));
        timeline.step(events);
        Ok(())
    }
}

/// Plays one tick with the players' commands.
pub(super) fn play(run: &mut Run, orders: &[(usize, Cue)], events: &mut impl Sink) {
    for (_, cue) in orders {
        // A refusal is among the events.
        let _ = run.give_cue(cue, events);
    }
    run.step(events);
}

pub(super) struct Game {
    pub(super) run: Run,
    /// The players' numbers by seat, and this peer's seat.
    pub(super) players: Vec<u8>,
    seat: Option<usize>,
    pub(super) reader: Reader,
    pub(super) outbox: Outbox,
    pub(super) audit: Audit,
    /// Not in an input yet.
    hashes: VecDeque<StateHash>,
    /// Turns go on after the last tick, to carry the last hashes.
    pub(super) turns: u64,
    pub(super) ticks: u64,
    pub(super) last_tick: u64,
    pub(super) left_at: [Option<Tick>; MOST_PLAYERS],
}

impl Game {
    pub(super) fn new(run: Run, config: &Config, seat: Option<usize>) -> Self {
        Self {
            audit: Audit::new(&run, config.seat, config.desync_folder.clone()),
            run,
            players: config.players(),
            seat,
            reader: Reader::default(),
            outbox: Outbox::default(),
            hashes: VecDeque::new(),
            turns: 0,
            ticks: 0,
            last_tick: config.ticks.unwrap_or(u64::MAX),
            left_at: [None; MOST_PLAYERS],
        }
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.ticks >= self.last_tick || self.audit.desync.is_some()
    }

    /// Whether it has stopped, and no later turn can tell this peer or another anything.
    pub(super) fn is_settled(&self) -> bool {
        let own = self.seat.and_then(|seat| self.audit.reported_by(seat));
        self.has_stopped()
            && own.is_none_or(|reported| reported == self.ticks)
            && (self.audit.desync.is_some() || self.audit.is_complete())
    }

    pub(super) fn next_input(&mut self) -> Input {
        Input::new(self.hashes.drain(..self.hashes.len().min(MOST_HASHES)), self.outbox.take())
    }

    pub(super) fn take_turn(&mut self, turn: &Turn, feed: &mut dyn FnMut(Confirmed<'_>)) {
        self.turns += 1;
        self.audit.check(turn, &self.players);
        if self.has_stopped() {
            return;
        }
        for (left_at, _) in self.left_at.iter_mut().zip(turn).filter(|(_, input)| input.is_absent) {
            left_at.get_or_insert(self.run.world().tick());
        }

        let orders = self.reader.read(turn, &self.players);
        let (scripted, mut events) = (self.run.cues_now(), Vec::new());
        play(&mut self.run, &orders, &mut events);
        self.ticks += 1;
        let hash = self.run.world().hash();
        self.audit.keep(&self.run, hash);
        self.hashes.extend(self.seat.map(|_| hash));

        for _ in orders.iter().filter(|&&(seat, _)| Some(seat) == self.seat) {
            self.outbox.note_happened();
        }
        let scripted = scripted.iter().flat_map(Cue::for_each_member);
        let cues: Vec<Cue> = orders.into_iter().map(|(_, cue)| cue).chain(scripted).collect();
        feed(Confirmed { run: &self.run, hash, events: &events, cues: &cues });
    }
}
