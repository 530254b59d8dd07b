//! The host of an open game. It sets the pace, lets guests in, and passes each seat's inputs on to all.

use std::time::Duration;

use thorp_core::RULES_VERSION;

use super::{
    Code, DOUBT, REPEAT_INTERVAL,
    admission::{self, Claim, Holder, OpenSeat},
    connection::Connection,
    ledger::{Clock, Ledger},
    listener::{ConnectionId, Listener},
    message::{FromGuest, FromHost, Hello, Refusal, Roster, Wish},
    transfer::Upload,
    unique_id,
    visitor::Visitor,
    waited,
    welcome::Welcome,
    wire::{Address, Wire},
};
use crate::net::{
    Config, Confirmed, Member, Seat, State,
    config::{MOST_PLAYERS, MOST_SPECTATORS},
    game::Game,
    pace::MOST_TURNS_AT_ONCE,
    peer::Topology,
    transport::GOODBYES,
};

/// After the last tick it stays for the timeout and this, for guests who are behind.
const LINGER: Duration = Duration::from_secs(5);
/// Until a ping is measured.
const ASSUMED_PING: Duration = Duration::from_millis(500);

pub(in crate::net) struct Host {
    id: u64,
    listener: Listener,
    visitors: Vec<Visitor>,
    /// Where each seat was last taken from.
    addresses: [Option<Address>; MOST_PLAYERS],
    ledger: Ledger,
    clock: Clock,
    speed: u32,
    linger_left: Duration,
    is_over: bool,
}

impl Host {
    pub(in crate::net) fn new(wire: Wire, code: &Code, config: &Config, game: &Game) -> Self {
        Self {
            id: unique_id(),
            listener: Listener::new(wire, code, config.timeout),
            visitors: Vec::new(),
            addresses: Default::default(),
            ledger: Ledger::new(game),
            clock: Clock::new(config, game),
            speed: config.speed,
            linger_left: config.timeout.saturating_add(LINGER),
            is_over: false,
        }
    }

    fn ping(listener: &Listener, id: ConnectionId) -> Duration {
        listener.get(id).and_then(|connection| connection.ping).unwrap_or(ASSUMED_PING)
    }

    fn take(&mut self, from: ConnectionId, message: FromGuest, game: &Game) {
        let visitor = self.visitors.iter_mut().find(|visitor| visitor.connection == from);
        match (message, visitor) {
            (FromGuest::Hello(hello), None) => match self.admit(from, hello, game) {
                Ok(true) => {}
                Ok(false) => self.listener.send(from, &FromHost::Wait),
                Err(refusal) => self.listener.send(from, &FromHost::Refusal(refusal)),
            },
            (FromGuest::Receipt(receipt), Some(Visitor { upload: Some(upload), .. })) => {
                upload.take(&receipt, Self::ping(&self.listener, from));
            }
            (FromGuest::Inputs(inputs), Some(visitor)) => visitor.take(&inputs, &mut self.ledger),
            (FromGuest::Goodbye, _) => self.listener.close(from),
            _ => {}
        }
    }

    /// It says whether it has decided.
    fn admit(&mut self, from: ConnectionId, hello: Hello, game: &Game) -> Result<bool, Refusal> {
        if let Some(known) = self.visitors.iter_mut().find(|visitor| visitor.id == hello.guest) {
            // A late hello on a connection that it has given up must not take it back there.
            self.listener.close(known.connection.min(from));
            known.connection = known.connection.max(from);
            return Ok(true);
        }
        match hello.has {
            _ if hello.rules_version != RULES_VERSION => {
                return Err(Refusal::RulesVersion(RULES_VERSION));
            }
            Some((id, _)) if id != self.id => return Err(Refusal::OtherGame),
            Some((_, turns)) if !self.ledger.log.reaches_back_to(turns) => {
                return Err(Refusal::TooFarBehind);
            }
            None if game.has_stopped() => return Err(Refusal::Over),
            _ => {}
        }
        let Some(caller) = self.listener.get(from) else { return Ok(false) };
        let seat = match hello.wish {
            Wish::Spectator if self.spectators().count() >= MOST_SPECTATORS => {
                return Err(Refusal::Full);
            }
            Wish::Spectator => None,
            wish => match admission::choose(wish, &self.open_seats(caller, game))? {
                Some(player) => game.players.iter().position(|&own| own == player),
                None => return Ok(false),
            },
        };
        let (turns, upload) = match hello.has {
            Some((_, turns)) => (turns, None),
            None => {
                let welcome =
                    Welcome { game: self.id, seat, speed: self.speed, standing: game.standing() };
                (game.turns, Some(Upload::new(welcome.pack(&game.run).ok_or(Refusal::TooLarge)?)))
            }
        };
        if let Some(seat) = seat {
            self.addresses[seat] = Some(caller.address.clone());
            self.dismiss(|_, visitor| visitor.seat == Some(seat));
        }
        self.visitors.push(Visitor::new(hello.guest, from, seat, turns, upload));
        Ok(true)
    }

    fn open_seats(&self, caller: &Connection, game: &Game) -> Vec<OpenSeat> {
        let open_seat = |(seat, &player): (usize, &u8)| OpenSeat {
            player,
            holder: match self.holder(seat) {
                None => Holder::Nobody,
                Some((_, own)) if own.silence + 4 * REPEAT_INTERVAL < caller.age => Holder::There,
                Some((_, own)) if own.silence > DOUBT => Holder::Silent,
                Some(_) => Holder::Unknown,
            },
            claim: match &self.addresses[seat] {
                None => Claim::NeverTaken,
                Some(last) if *last == caller.address => Claim::SameAddress,
                Some(last) if last.is_same_machine(&caller.address) => Claim::SameMachine,
                Some(_) => Claim::Stranger,
            },
        };
        game.players.iter().enumerate().skip(1).map(open_seat).collect()
    }

    fn connected(&self) -> impl Iterator<Item = (&Visitor, &Connection)> {
        self.visitors
            .iter()
            .filter_map(|visitor| Some((visitor, self.listener.get(visitor.connection)?)))
    }

    fn holder(&self, seat: usize) -> Option<(&Visitor, &Connection)> {
        self.connected().find(|(visitor, _)| visitor.seat == Some(seat))
    }

    fn spectators(&self) -> impl Iterator<Item = (&Visitor, &Connection)> {
        self.connected().filter(|(visitor, _)| visitor.seat.is_none())
    }

    fn dismiss(&mut self, is_to_go: impl Fn(&Self, &Visitor) -> bool) {
        while let Some(nth) = self.visitors.iter().position(|visitor| is_to_go(self, visitor)) {
            let mut visitor = self.visitors.remove(nth);
            visitor.unseat(&mut self.ledger);
            self.listener.close(visitor.connection);
        }
    }

    fn take_turns(&mut self, game: &mut Game, feed: &mut dyn FnMut(Confirmed<'_>)) {
        for _ in 0..MOST_TURNS_AT_ONCE {
            let is_needed =
                !game.is_settled() || self.visitors.iter().any(|visitor| visitor.is_seated);
            let advances = is_needed && game.pace.is_due() && self.clock.may_advance(game);
            if advances {
                game.pace.note_turn();
                self.ledger.add(self.clock.reached, 0, game.next_input());
                self.clock.reached += 1;
                for seat in 1..self.ledger.seats {
                    if !self
                        .visitors
                        .iter()
                        .any(|visitor| visitor.is_seated && visitor.seat == Some(seat))
                    {
                        self.ledger.leave_empty(seat, self.clock.reached);
                    }
                }
            }
            if !self.clock.confirm(&self.ledger, game, feed) && !advances {
                break;
            }
        }
        game.predict(self.ledger.guesses(self.clock.to_show(game), |_, _| None));
    }

    fn roster(&self) -> Roster {
        let heard = |(visitor, connection): (&Visitor, &Connection)| {
            (
                visitor.hearing(connection),
                connection.ping.map(|ping| ping.as_millis().try_into().unwrap_or(u16::MAX)),
            )
        };
        Roster {
            seats: std::array::from_fn(|seat| self.holder(seat).map(heard)),
            spectators: self.spectators().count() as u8,
        }
    }

    fn send(&mut self, elapsed: Duration) {
        let roster = self.roster();
        for visitor in &mut self.visitors {
            let ping = Self::ping(&self.listener, visitor.connection);
            for message in visitor.due(elapsed, ping, &self.ledger, roster) {
                self.listener.send(visitor.connection, &message);
            }
        }
    }
}

impl Topology for Host {
    fn update(&mut self, game: &mut Game, elapsed: Duration, feed: &mut dyn FnMut(Confirmed<'_>)) {
        for (from, message) in self.listener.receive(elapsed) {
            self.take(from, message, game);
        }
        self.dismiss(|host, visitor| {
            host.listener.get(visitor.connection).is_none()
                || visitor.is_too_far_behind(&host.ledger)
        });
        for visitor in &mut self.visitors {
            visitor.tend_seat(
                elapsed,
                Self::ping(&self.listener, visitor.connection),
                &mut self.ledger,
                game,
            );
        }
        game.pace.pass(elapsed, false);
        self.take_turns(game, feed);
        self.send(elapsed);

        if game.is_settled() {
            self.linger_left = self.linger_left.saturating_sub(waited(elapsed));
            self.is_over = self.visitors.is_empty() || self.linger_left.is_zero();
        }
        if self.is_over {
            self.leave(game, feed);
        }
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn leave(&mut self, game: &mut Game, feed: &mut dyn FnMut(Confirmed<'_>)) {
        while let Some(turn) = self.ledger.log.get(game.turns) {
            game.take_turn(turn, feed);
        }
        game.predict(std::iter::empty());
        self.is_over = true;
        // No receipt will be waited for, so the last turns are repeated as the goodbye is.
        (0..GOODBYES).for_each(|_| self.send(REPEAT_INTERVAL));
        (0..GOODBYES).for_each(|_| self.listener.send_to_all(&FromHost::Goodbye));
    }

    fn state(&self, game: &Game) -> State {
        if game.is_settled() { State::Finished } else { State::Playing }
    }

    fn members(&self, game: &Game) -> Vec<Member> {
        let mut members = self.roster().players(game);
        for (member, address) in members.iter_mut().zip(&self.addresses) {
            member.address = address.as_ref().and_then(Address::socket);
        }
        members.extend(self.spectators().map(|(visitor, connection)| Member {
            address: connection.address.socket(),
            link: visitor.hearing(connection).into(),
            ping: connection.ping,
            ..Member::new(Seat::Spectator)
        }));
        members
    }
}
