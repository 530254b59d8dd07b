//! The players' GGRS session, which gives all of them the same turns.
//!
//! When a player vanishes, some have more of its inputs than others, and GGRS does not settle
//! that. So those who remain start a new session, a *round*, from the last turn that they all
//! have. The one with the most turns sends the inputs of the empty seats: first those that it has,
//! and then absent ones. No turn that anyone has in full is ever changed.

use std::{cmp::Reverse, collections::VecDeque, net::SocketAddr, time::Duration};

use ggrs::{GgrsRequest, Message, P2PSession, PlayerType, SessionState};
use thorp_core::TickRate;

use super::{
    membership::Membership,
    session::{self, CHECKED, Ggrs, Mailbox},
};
use crate::net::{
    input::{Input, Seats, Turn},
    log::Log,
};

struct Round {
    session: P2PSession<Ggrs>,
    mailbox: Mailbox,
    present: Seats,
    /// The turn that is its frame 0.
    base: u64,
}

pub(super) struct PlayerSession {
    seat: usize,
    time: TickRate,
    round: Option<Round>,
    /// This seat's inputs for the turns after the log. Once made, an input is never changed: GGRS
    /// keeps only the first that it is given for a frame.
    own: VecDeque<Input>,
    /// The turns after the log, with the inputs that have arrived.
    guesses: VecDeque<Turn>,
    /// How many turns this seat has gone past, in any round.
    reached: u64,
    /// The round trips of the handshakes of all rounds.
    pub(super) handshakes: u64,
}

impl PlayerSession {
    pub(super) fn new(seat: usize, time: TickRate) -> Self {
        Self {
            seat,
            time,
            round: None,
            own: VecDeque::new(),
            guesses: VecDeque::new(),
            reached: 0,
            handshakes: 0,
        }
    }

    pub(super) fn reached(&self) -> u64 {
        self.reached
    }

    pub(super) fn guesses(&self) -> impl Iterator<Item = &Turn> {
        self.guesses.iter()
    }

    pub(super) fn is_running(&self) -> bool {
        self.round.as_ref().is_some_and(|own| own.session.current_state() == SessionState::Running)
    }

    pub(super) fn is_ahead(&self) -> bool {
        self.round.as_ref().is_some_and(|round| round.session.frames_ahead() > 0)
    }

    /// Whether a new round has yet to come to where the last one was.
    pub(super) fn is_catching_up(&self) -> bool {
        self.round.as_ref().is_some_and(|round| round.next_turn() < self.reached)
    }

    pub(super) fn ping(&self, seat: usize) -> Option<Duration> {
        session::ping_of(self.round.as_ref()?.session.network_stats(seat))
    }

    /// Ends the round if a player has gone, and starts one as soon as the rest agree on that.
    pub(super) fn regroup(&mut self, membership: &Membership, log: &Log) {
        if self.round.take_if(|round| round.present != membership.header.present).is_some() {
            self.guesses.iter_mut().flatten().for_each(|input| *input = Input::default());
            for (guess, &own) in self.guesses.iter_mut().zip(&self.own) {
                guess[self.seat] = own;
            }
        }
        if self.round.is_none() && membership.has_met {
            self.round = self.new_round(membership, log);
        }
    }

    pub(super) fn deliver(&self, from: SocketAddr, present: Seats, message: Message) {
        if let Some(round) = self.round.as_ref().filter(|round| round.present == present) {
            round.mailbox.deliver(from, message);
        }
    }

    /// Lets GGRS answer and repeat, and gives all that it has to send.
    pub(super) fn poll(&mut self) -> Vec<(SocketAddr, Message)> {
        let Some(round) = &mut self.round else { return Vec::new() };
        round.session.poll_remote_clients();
        self.handshakes += session::handshakes_in(round.session.events());
        round.mailbox.collect()
    }

    /// Sends this seat's input for the next turn, and takes in those of the others. It says
    /// whether it went on: it does not while it is a whole window ahead.
    pub(super) fn advance(&mut self, log: &mut Log, new_input: impl FnOnce() -> Input) -> bool {
        let Some(round) = &mut self.round else { return false };
        let next = round.next_turn();
        if next == log.end() + self.own.len() as u64 {
            self.own.push_back(new_input());
        }
        for seat in round.session.local_player_handles() {
            let input = match log.get(next) {
                Some(turn) => turn[seat],
                None if seat == self.seat => self.own[(next - log.end()) as usize],
                None => Input::absent(),
            };
            round.session.add_local_input(seat, input).expect(CHECKED);
        }

        let mut number = next;
        // The only error that is left is that the session is not running yet.
        for request in round.session.advance_frame().unwrap_or_default() {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame, .. } => number = round.base + frame as u64,
                GgrsRequest::AdvanceFrame { inputs } => {
                    if let Some(nth) = number.checked_sub(log.end()).map(|nth| nth as usize) {
                        self.guesses.resize(self.guesses.len().max(nth + 1), Turn::default());
                        self.guesses[nth] = session::turn_of(inputs);
                    }
                    number += 1;
                }
            }
        }
        self.reached = self.reached.max(number);

        let known = number.min(round.base + (round.session.confirmed_frame() + 1) as u64);
        while log.end() < known
            && let Some(turn) = self.guesses.pop_front()
        {
            log.push(turn);
            self.own.pop_front();
        }
        number > next
    }

    fn new_round(&self, membership: &Membership, log: &Log) -> Option<Round> {
        let (present, seats) = (membership.header.present, membership.greeting.players.len());
        // Nobody's log grows between two rounds, so all work out the same from these.
        let mut logs = vec![(log.end(), self.seat)];
        let (mut places, mut window) = (vec![PlayerType::Local; seats], membership.greeting.window);
        for contact in &membership.contacts {
            let Some(seat) = contact.seat.filter(|&seat| present.has(seat)) else { continue };
            let (header, greeting) = contact.heard.as_ref()?;
            if header.present != present {
                return None;
            }
            logs.push((header.turns, seat));
            places[seat] = PlayerType::Remote(contact.address);
            window = window.max(greeting.window);
        }
        let &(base, _) = logs.iter().min().filter(|&&(base, _)| log.reaches_back_to(base))?;
        let &(_, keeper) = logs.iter().max_by_key(|&&(turns, seat)| (turns, Reverse(seat)))?;

        // Never 0, even in lockstep: GGRS could then read no input after a lost receipt. And the
        // same for all, since it is also how far back each can read the others' repeats.
        let mut builder = session::builder(seats, window.into())
            .with_fps(self.time.get().max(1).into())
            .expect(CHECKED);
        for seat in 0..seats {
            let sender = if present.has(seat) { seat } else { keeper };
            builder = builder.add_player(places[sender], seat).expect(CHECKED);
        }
        let mailbox = Mailbox::default();
        let session = builder.start_p2p_session(mailbox.clone()).expect(CHECKED);
        Some(Round { session, mailbox, present, base })
    }
}

impl Round {
    fn next_turn(&self) -> u64 {
        self.base + self.session.current_frame() as u64
    }
}
