//! What the host keeps of one guest: its way from loading to its seat, and back out of that when it is late.

use std::time::Duration;

use super::{
    DOUBT,
    connection::Connection,
    ledger::{Ledger, MOST_AHEAD},
    listener::ConnectionId,
    message::{FromHost, Hearing, Inputs, Roster, Turns},
    relay::Relay,
    transfer::Upload,
    waited,
};
use crate::net::{
    config::{MOST_PLAYERS, WIDEST_WINDOW},
    game::Game,
};

/// The longest that the game waits for a player's input, before it goes on without.
const PATIENCE: Duration = Duration::from_millis(900);
/// In a world with few ticks a second, it waits for so many turns instead.
const PATIENCE_IN_TURNS: u64 = 4;
/// One who is late again within so long of taking its seat must wait for it, twice as long each time.
const TRIAL: Duration = Duration::from_secs(10);

pub(super) struct Visitor {
    pub(super) id: u64,
    pub(super) connection: ConnectionId,
    pub(super) seat: Option<usize>,
    /// Until it has the world.
    pub(super) upload: Option<Upload>,
    /// For each seat, the first turn whose input it lacks.
    has: [u64; MOST_PLAYERS],
    relay: Relay,
    is_ready: bool,
    pub(super) is_seated: bool,
    seated_from: Option<u64>,
    /// The time since it took or lost its seat.
    since_change: Duration,
    /// How long the game has waited for its next input.
    lateness: Duration,
    penalty: Duration,
}

impl Visitor {
    pub(super) fn new(
        id: u64,
        connection: ConnectionId,
        seat: Option<usize>,
        turns: u64,
        upload: Option<Upload>,
    ) -> Self {
        Self {
            id,
            connection,
            seat,
            upload,
            has: [turns; MOST_PLAYERS],
            relay: Relay::default(),
            is_ready: false,
            is_seated: false,
            seated_from: None,
            since_change: Duration::ZERO,
            lateness: Duration::ZERO,
            penalty: Duration::ZERO,
        }
    }

    pub(super) fn hearing(&self, connection: &Connection) -> Hearing {
        match &self.upload {
            _ if connection.silence > DOUBT => Hearing::Silent,
            Some(upload) => Hearing::Loading(upload.percent()),
            None if self.is_seated || self.seat.is_none() => Hearing::Connected,
            None => Hearing::CatchingUp,
        }
    }

    pub(super) fn is_too_far_behind(&self, ledger: &Ledger) -> bool {
        self.has[..ledger.seats].iter().any(|&has| !ledger.log.reaches_back_to(has))
    }

    pub(super) fn take(&mut self, inputs: &Inputs, ledger: &mut Ledger) {
        self.upload = None;
        self.has.iter_mut().zip(inputs.has).for_each(|(known, has)| *known = has.max(*known));
        // What it said before it heard of its latest seating is out of date.
        let is_current = self.seated_from.is_none_or(|from| inputs.seated_from == Some(from));
        self.is_ready = inputs.is_ready && is_current;
        let Some(seat) = self.seat.filter(|_| self.is_seated && is_current) else { return };
        let before = ledger.ends[seat];
        for (turn, input) in inputs.entries.iter().map(|entry| (entry.turn, entry.input())) {
            if !input.is_absent && turn < ledger.ends[0] + MOST_AHEAD / 2 {
                ledger.add(turn, seat, input);
            }
        }
        if ledger.ends[seat] > before {
            self.lateness = Duration::ZERO;
        }
    }

    /// Gives it its seat if it is ready, and takes that away if it holds the game up.
    pub(super) fn tend_seat(
        &mut self,
        elapsed: Duration,
        ping: Duration,
        ledger: &mut Ledger,
        game: &Game,
    ) {
        let Some(seat) = self.seat else { return };
        self.since_change = self.since_change.saturating_add(elapsed);
        let is_awaited = ledger.ends[seat] == ledger.log.end() && ledger.ends[0] > ledger.log.end();
        if self.is_seated && is_awaited {
            self.lateness += waited(elapsed);
            if self.lateness > PATIENCE && game.pace.turns_in(self.lateness) >= PATIENCE_IN_TURNS {
                self.penalty = if self.since_change < TRIAL {
                    (self.penalty * 2).max(DOUBT)
                } else {
                    Duration::ZERO
                };
                self.unseat(ledger);
            }
        } else if !self.is_seated
            && self.is_ready
            && self.since_change >= self.penalty
            && !game.has_stopped()
        {
            // By that turn it has heard of this, so the others wait no longer for it than for any input.
            let lead = game.pace.turns_in(ping / 2).min(WIDEST_WINDOW.into()) + 1;
            ledger.leave_empty(seat, ledger.ends[0] + lead);
            (self.is_seated, self.is_ready, self.seated_from) =
                (true, false, Some(ledger.ends[seat]));
            (self.since_change, self.lateness) = (Duration::ZERO, Duration::ZERO);
        }
    }

    /// An absent input tells the guest which of its own inputs count, and parts them from those of the next.
    pub(super) fn unseat(&mut self, ledger: &mut Ledger) {
        if let Some(seat) = self.seat.filter(|_| self.is_seated) {
            ledger.leave_empty(seat, ledger.ends[0].max(ledger.ends[seat] + 1));
            (self.is_seated, self.since_change) = (false, Duration::ZERO);
        }
    }

    pub(super) fn due(
        &mut self,
        elapsed: Duration,
        ping: Duration,
        ledger: &Ledger,
        roster: Roster,
    ) -> Vec<FromHost> {
        // While there is a world to send, empty turns are the host's sign of life.
        let ends = if self.upload.is_some() { &self.has } else { &ledger.ends };
        let batches = self
            .relay
            .due(elapsed, &self.has[..ledger.seats], ends, |turn, seat| ledger.get(turn, seat));
        let (reached, complete, seated_from) = (ledger.ends[0], ledger.log.end(), self.seated_from);
        let turns =
            |entries| FromHost::Turns(Turns { reached, complete, seated_from, roster, entries });
        let chunks = self.upload.iter_mut().flat_map(|upload| upload.due(elapsed, ping));
        batches.into_iter().map(turns).chain(chunks.map(FromHost::Chunk)).collect()
    }
}
