//! The confirmed world: what the turns that all have lead to.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use thorp_core::{Command, Event, Issuer, Sink, StateHash, Tick};

use super::{
    Config, Link, Member, Mode, Seat,
    audit::Audit,
    config::MOST_PLAYERS,
    forecast::Forecast,
    input::{Input, MOST_HASHES, Turn},
    order::{Outbox, Reader},
    pace::Pace,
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
pub(super) fn play(run: &mut Run, cues: &[Cue], events: &mut impl Sink) {
    for cue in cues {
        // A refusal is among the events.
        let _ = run.give_cue(cue, events);
    }
    run.step(events);
}

/// The first tick since which a seat has been taken or empty.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) enum Presence {
    /// No turn has had its player yet.
    #[default]
    Never,
    Since(u64),
    LeftAt(u64),
}

/// Where a game stands, beside its run. A joiner is sent both.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Standing {
    pub(super) players: Vec<u8>,
    pub(super) turns: u64,
    pub(super) ticks: u64,
    pub(super) last_tick: u64,
    pub(super) reader: Reader,
    pub(super) presence: [Presence; MOST_PLAYERS],
}

pub(super) struct Game {
    pub(super) run: Run,
    /// The players' numbers by seat, and this peer's seat.
    pub(super) players: Vec<u8>,
    pub(super) seat: Option<usize>,
    /// The turn from which the seat's inputs are this peer's, until one of them is absent.
    pub(super) seated_from: Option<u64>,
    reader: Reader,
    pub(super) outbox: Outbox,
    pub(super) audit: Audit,
    pub(super) forecast: Option<Forecast>,
    pub(super) pace: Pace,
    /// Not in an input yet.
    hashes: VecDeque<StateHash>,
    /// Turns go on in a pause, and after the last tick to carry the last hashes.
    pub(super) turns: u64,
    pub(super) ticks: u64,
    pub(super) last_tick: u64,
    presence: [Presence; MOST_PLAYERS],
}

impl Game {
    /// At its first tick.
    pub(super) fn new(run: Run, config: &Config) -> Self {
        // Where the players are fixed, one who is absent from the first turn has left.
        let presence =
            if config.is_open() { Presence::Never } else { Presence::Since(run.world().tick().0) };
        let standing = Standing {
            players: config.players(),
            last_tick: u64::MAX,
            presence: [presence; MOST_PLAYERS],
            ..Standing::default()
        };
        let mut game = Self::from_standing(run, standing, config);
        game.seated_from = game.seat.map(|_| 0);
        game
    }

    pub(super) fn from_standing(run: Run, standing: Standing, config: &Config) -> Self {
        let Standing { players, turns, ticks, last_tick, reader, presence } = standing;
        let seat = players.iter().position(|&number| config.seat == Seat::Player(number));
        Self {
            audit: Audit::new(&run, ticks, config.seat, config.desync_folder.clone()),
            forecast: seat
                .filter(|_| config.mode == Mode::Rollback)
                .map(|_| Forecast::new(run.clone())),
            pace: Pace::new(run.world().view().tick_rate(), config.speed),
            run,
            players,
            seat,
            seated_from: None,
            reader,
            outbox: Outbox::default(),
            hashes: VecDeque::new(),
            turns,
            ticks,
            last_tick: last_tick.min(config.ticks.unwrap_or(u64::MAX)),
            presence,
        }
    }

    pub(super) fn standing(&self) -> Standing {
        let Self { turns, ticks, last_tick, presence, .. } = *self;
        Standing {
            players: self.players.clone(),
            turns,
            ticks,
            last_tick,
            reader: self.reader.clone(),
            presence,
        }
    }

    pub(super) fn paused_by(&self) -> Option<u8> {
        self.reader.paused_by
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.ticks >= self.last_tick || self.audit.desync.is_some()
    }

    /// Whether it has stopped, and no later turn can tell this peer or another anything.
    pub(super) fn is_settled(&self) -> bool {
        let own = self.seated_from.and(self.seat).and_then(|seat| self.audit.reported_by(seat));
        self.has_stopped()
            && own.is_none_or(|reported| reported == self.ticks)
            && (self.audit.desync.is_some() || self.audit.is_complete())
    }

    /// The players, as far as the turns tell of them.
    pub(super) fn members(&self) -> Vec<Member> {
        let member = |(seat, (&number, presence))| {
            let (joined_at, left_at) = match presence {
                Presence::Never => (None, None),
                Presence::Since(tick) => (Some(Tick(tick)), None),
                Presence::LeftAt(tick) => (None, Some(Tick(tick))),
            };
            Member {
                is_me: Some(seat) == self.seat,
                is_host: seat == 0,
                link: if left_at.is_some() { Link::Gone } else { Link::Connected },
                joined_at,
                left_at,
                ..Member::new(Seat::Player(number))
            }
        };
        self.players.iter().zip(self.presence).enumerate().map(member).collect()
    }

    pub(super) fn next_input(&mut self) -> Input {
        let hashed_before = self.ticks - self.hashes.len() as u64;
        Input::new(
            hashed_before,
            self.hashes.drain(..self.hashes.len().min(MOST_HASHES)),
            self.outbox.take(),
        )
    }

    /// Runs the forecast over the turns after the confirmed ones.
    pub(super) fn predict(&mut self, guesses: impl Iterator<Item = Turn>) {
        let left = if self.has_stopped() { 0 } else { self.last_tick - self.ticks };
        if let Some(forecast) = &mut self.forecast {
            let guesses = Vec::from_iter(guesses.take(left.try_into().unwrap_or(usize::MAX)));
            forecast.update(&self.run, &self.reader, &self.players, &guesses);
        }
    }

    pub(super) fn take_turn(&mut self, turn: &Turn, feed: &mut dyn FnMut(Confirmed<'_>)) {
        self.forecast.iter_mut().for_each(|forecast| forecast.confirm(turn));
        let own = self.seat.filter(|_| self.seated_from.is_some_and(|from| from <= self.turns));
        if own.is_some_and(|seat| turn[seat].is_absent) {
            self.seated_from = None;
            self.hashes.clear();
            self.outbox.start_again();
        }
        self.turns += 1;
        self.audit.check(turn, &self.players);
        if self.has_stopped() {
            return;
        }
        self.note_presence(turn);
        let reading = self.reader.read(turn, &self.players);
        self.outbox.note_read(own.map_or(0, |seat| reading.counts[seat]));
        if let Some(cues) = reading.cues {
            self.play_tick(cues, feed);
        }
    }

    fn note_presence(&mut self, turn: &Turn) {
        let tick = self.run.world().tick().0;
        for (presence, input) in self.presence.iter_mut().zip(turn) {
            *presence = match (*presence, input.is_absent) {
                (Presence::Since(_), true) => Presence::LeftAt(tick),
                (Presence::Never | Presence::LeftAt(_), false) => Presence::Since(tick),
                (same, _) => same,
            };
        }
    }

    fn play_tick(&mut self, mut cues: Vec<Cue>, feed: &mut dyn FnMut(Confirmed<'_>)) {
        let (scripted, mut events) = (self.run.cues_now(), Vec::new());
        play(&mut self.run, &cues, &mut events);
        self.ticks += 1;
        let hash = self.run.world().hash();
        self.audit.keep(&self.run, hash);
        self.hashes.extend(self.seated_from.map(|_| hash));
        self.outbox.note_tick();
        cues.extend(scripted.iter().flat_map(Cue::for_each_member));
        feed(Confirmed { run: &self.run, hash, events: &events, cues: &cues });
    }
}
