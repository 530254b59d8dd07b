//! One who has joined an open game, and has its world.
//!
//! Out of its seat it plays the turns as a spectator does. In its seat it keeps to the host's time.

use std::{collections::BTreeMap, time::Duration};

use super::{
    DOUBT,
    dialer::Dialer,
    ledger::{Clock, Ledger, MOST_AHEAD},
    message::{FromGuest, FromHost, Hello, Inputs, Refusal, Roster, Turns},
    relay::Relay,
};
use crate::net::{
    Config, Confirmed, Link, Member, Seat, State,
    game::Game,
    input::Input,
    pace::{MOST_TURNS_AT_ONCE, SPECTATOR_SLACK},
    peer::Topology,
};

pub(super) struct Guest {
    dialer: Dialer,
    hello: Hello,
    game_id: u64,
    timeout: Duration,
    ledger: Ledger,
    clock: Clock,
    /// Its inputs that have not come back from the host.
    own: BTreeMap<u64, Input>,
    relay: Relay,
    /// The latest that the host has said.
    host_reached: Option<u64>,
    host_complete: u64,
    seated_from: Option<u64>,
    roster: Roster,
    /// Why no more turns come. Those that it has are still played.
    parting: Option<State>,
    is_over: bool,
}

impl Guest {
    pub(super) fn new(
        dialer: Dialer,
        hello: Hello,
        game_id: u64,
        config: &Config,
        game: &Game,
    ) -> Self {
        Self {
            dialer,
            hello,
            game_id,
            timeout: config.timeout,
            ledger: Ledger::new(game),
            clock: Clock::new(config, game),
            own: BTreeMap::new(),
            relay: Relay::default(),
            host_reached: None,
            host_complete: game.turns,
            seated_from: None,
            roster: Roster::default(),
            parting: None,
            is_over: false,
        }
    }

    fn listen(&mut self, game: &mut Game, elapsed: Duration) {
        let hello = Hello { has: Some((self.game_id, self.ledger.log.end())), ..self.hello };
        for message in self.dialer.receive(elapsed, hello) {
            match message {
                FromHost::Turns(turns) => self.take(&turns, game),
                FromHost::Goodbye | FromHost::Refusal(Refusal::OtherGame) => {
                    self.parting = Some(State::HostLeft)
                }
                FromHost::Refusal(Refusal::Taken | Refusal::Full) => {
                    self.parting = Some(State::SeatTaken)
                }
                FromHost::Refusal(_) => self.parting = Some(State::CutOff),
                FromHost::Wait | FromHost::Chunk(_) => {}
            }
        }
        if self.dialer.rebuffed_by().is_some() {
            self.parting.get_or_insert(State::HostLeft);
        } else if self.dialer.silence > self.timeout {
            self.parting.get_or_insert(State::HostLost);
        }
    }

    fn take(&mut self, turns: &Turns, game: &mut Game) {
        if Some(turns.reached) >= self.host_reached {
            (self.host_reached, self.roster) = (Some(turns.reached), turns.roster);
        }
        self.host_complete = self.host_complete.max(turns.complete);
        let is_near = |from: &u64| (game.turns..game.turns + u64::from(u32::MAX)).contains(from);
        if let Some(from) =
            turns.seated_from.filter(is_near).filter(|&from| Some(from) > self.seated_from)
        {
            (self.seated_from, game.seated_from, self.clock.reached) =
                (Some(from), game.seat.map(|_| from), from);
            self.own.clear();
        }
        for entry in &turns.entries {
            if self.ledger.has_room(game) {
                self.ledger.add(entry.turn, entry.seat, entry.input());
            }
        }
    }

    fn has_caught_up(&self, game: &Game) -> bool {
        self.host_reached.is_some()
            && game.turns + SPECTATOR_SLACK + self.clock.window >= self.host_complete
    }

    fn ping(&self) -> Option<Duration> {
        self.dialer.connection.as_ref()?.ping
    }

    fn take_turns(
        &mut self,
        game: &mut Game,
        elapsed: Duration,
        feed: &mut dyn FnMut(Confirmed<'_>),
    ) {
        let on_its_way = game.pace.turns_in(self.ping().unwrap_or_default() / 2).min(MOST_AHEAD);
        let host_now = self.host_reached.unwrap_or_default().saturating_add(on_its_way);
        game.pace.pass(
            elapsed,
            game.seated_from.is_some() && self.clock.reached > host_now.saturating_add(1),
        );
        for _ in 0..MOST_TURNS_AT_ONCE {
            let has_played = match game.seated_from {
                Some(_) if self.parting.is_none() => {
                    self.advance(game, host_now) | self.clock.confirm(&self.ledger, game, feed)
                }
                _ => self.watch(game, feed),
            };
            if !has_played {
                break;
            }
        }
        let is_predicting = game.seated_from.is_some() && self.parting.is_none();
        let turns = if is_predicting { self.clock.to_show(game) } else { 0..0 };
        let own_seat = game.seat;
        game.predict(self.ledger.guesses(turns, |turn, seat| {
            self.own.get(&turn).copied().filter(|_| Some(seat) == own_seat)
        }));
    }

    /// Makes its next input if it is time, and says whether it did.
    fn advance(&mut self, game: &mut Game, host_now: u64) -> bool {
        let is_due =
            (game.pace.is_due() || self.clock.reached < host_now) && self.clock.may_advance(game);
        if is_due {
            game.pace.note_turn();
            self.own.insert(self.clock.reached, game.next_input());
            self.clock.reached += 1;
        }
        is_due
    }

    /// Plays the next turn if it is time, and says whether it did.
    fn watch(&mut self, game: &mut Game, feed: &mut dyn FnMut(Confirmed<'_>)) -> bool {
        let is_behind = game.turns + SPECTATOR_SLACK < self.ledger.log.end();
        let is_due =
            game.pace.is_due() || is_behind || game.has_stopped() || self.parting.is_some();
        let Some(turn) = self.ledger.log.get(game.turns).filter(|_| is_due) else { return false };
        game.pace.note_turn();
        game.take_turn(turn, feed);
        true
    }

    fn send(&mut self, game: &Game, elapsed: Duration) {
        let settled =
            game.seated_from.and(game.seat).map_or(u64::MAX, |seat| self.ledger.ends[seat]);
        self.own.retain(|&turn, _| turn >= settled);
        let first = self.own.keys().next().copied().unwrap_or(self.clock.reached);
        // It sends for one seat only, and the host knows which.
        let batches = self
            .relay
            .due(elapsed, &[first], &[self.clock.reached], |turn, _| self.own.get(&turn).copied());
        let is_ready =
            game.seated_from.is_none() && self.has_caught_up(game) && !game.has_stopped();
        for entries in batches {
            let inputs =
                Inputs { has: self.ledger.ends, seated_from: self.seated_from, is_ready, entries };
            self.dialer.send(&FromGuest::Inputs(inputs));
        }
    }
}

impl Topology for Guest {
    fn update(&mut self, game: &mut Game, elapsed: Duration, feed: &mut dyn FnMut(Confirmed<'_>)) {
        if self.parting.is_none() {
            self.listen(game, elapsed);
        }
        self.take_turns(game, elapsed, feed);
        self.send(game, elapsed);
        self.is_over =
            game.is_settled() || self.parting.is_some() && game.turns == self.ledger.log.end();
        if self.is_over {
            self.dialer.say_goodbye();
        }
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn leave(&mut self, _: &mut Game, _: &mut dyn FnMut(Confirmed<'_>)) {
        self.is_over = true;
        self.dialer.say_goodbye();
    }

    fn state(&self, game: &Game) -> State {
        let is_in =
            if game.seat.is_some() { game.seated_from.is_some() } else { self.has_caught_up(game) };
        match &self.parting {
            _ if game.is_settled() => State::Finished,
            Some(parting) if self.is_over => parting.clone(),
            _ if is_in => State::Playing,
            _ => State::CatchingUp,
        }
    }

    fn members(&self, game: &Game) -> Vec<Member> {
        let mut members = self.roster.players(game);
        members[0].address = self.dialer.connection.as_ref().and_then(|own| own.address.socket());
        (members[0].link, members[0].ping) = match self.parting {
            Some(_) => (Link::Gone, None),
            None if self.dialer.silence > DOUBT => (Link::Silent, None),
            None => (Link::Connected, self.ping()),
        };
        if let Some(me) = members.iter_mut().find(|member| member.is_me) {
            (me.link, me.ping) =
                (if game.seated_from.is_some() { Link::Connected } else { Link::CatchingUp }, None);
        }
        let others = usize::from(self.roster.spectators).saturating_sub(game.seat.is_none().into());
        members.extend(std::iter::repeat_n(Member::new(Seat::Spectator), others));
        members.extend(game.seat.is_none().then(Member::own_spectator));
        members
    }

    fn reconnect(&mut self) {
        if self.parting.take_if(|parting| *parting == State::HostLost).is_some() {
            self.dialer.reset();
            self.is_over = false;
        }
    }
}
