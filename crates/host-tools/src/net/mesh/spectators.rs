//! Spectators. Each has a GGRS session of its own with the player whom it watches, so it never
//! holds the players up, and does not notice their rounds.

use std::{net::SocketAddr, time::Duration};

use ggrs::{GgrsRequest, Message, P2PSession, PlayerType, SessionState, SpectatorSession};
use serde_json::{Value, json};

use super::session::{self, CHECKED, Ggrs, Mailbox};
use crate::net::log::Log;

/// The most turns that are on their way to a spectator. GGRS has room for 60 at its end.
const MOST_UNDER_WAY: u64 = 48;

/// The player's end: a session in which it sends for every seat.
pub(super) struct Feed {
    session: P2PSession<Ggrs>,
    mailbox: Mailbox,
    seats: usize,
    spectator: SocketAddr,
    /// What GGRS knows the spectator's messages by, once one has come.
    header: Option<Value>,
    /// How many turns GGRS has been given a receipt for from here.
    acknowledged: u64,
    /// The round trips of the handshake.
    pub(super) handshakes: u64,
}

impl Feed {
    pub(super) fn new(seats: usize, spectator: SocketAddr) -> Self {
        let places =
            (0..seats).map(|_| PlayerType::Local).chain([PlayerType::Spectator(spectator)]);
        let builder =
            places.enumerate().fold(session::builder(seats, 0), |builder, (nth, place)| {
                builder.add_player(place, nth).expect(CHECKED)
            });
        let mailbox = Mailbox::default();
        Self {
            session: builder.start_p2p_session(mailbox.clone()).expect(CHECKED),
            mailbox,
            seats,
            spectator,
            header: None,
            acknowledged: 0,
            handshakes: 0,
        }
    }

    pub(super) fn ping(&self) -> Option<Duration> {
        session::ping_of(self.session.network_stats(self.seats))
    }

    pub(super) fn deliver(&mut self, message: Message) {
        if self.header.is_none() {
            self.header = serde_json::to_value(&message).ok().map(|own| own["header"].clone());
        }
        self.mailbox.deliver(self.spectator, message);
    }

    /// The messages for a spectator who has `received` turns, or `None` if the log no longer has
    /// the next that it needs.
    pub(super) fn poll(&mut self, log: &Log, received: u64) -> Option<Vec<(SocketAddr, Message)>> {
        if received > self.acknowledged
            && let Some(receipt) = self.receipt(received)
        {
            self.mailbox.deliver(self.spectator, receipt);
            self.acknowledged = received;
        }
        self.session.poll_remote_clients();
        self.handshakes += session::handshakes_in(self.session.events());
        let next = self.session.current_frame() as u64;
        if !log.reaches_back_to(next) {
            return None;
        }
        let (mut messages, mut latest) = (self.mailbox.collect(), Vec::new());
        if self.session.current_state() == SessionState::Running {
            for number in next..log.end().min(received.saturating_add(MOST_UNDER_WAY)) {
                for (seat, &input) in log.get(number)?[..self.seats].iter().enumerate() {
                    self.session.add_local_input(seat, input).expect(CHECKED);
                }
                self.session.advance_frame().ok()?;
                // Each turn's message repeats all that are under way, so the last says it all.
                latest = self.mailbox.collect();
            }
        }
        messages.append(&mut latest);
        Some(messages)
    }

    /// GGRS sends a receipt only once. After a few are lost, it repeats from further back than the
    /// spectator can read, and then gets no more. So we make them from what each envelope says,
    /// through serde, since a message's fields are private.
    fn receipt(&self, turns: u64) -> Option<Message> {
        let body = json!({ "InputAck": { "ack_frame": turns - 1 } });
        serde_json::from_value(json!({ "header": self.header.as_ref()?, "body": body })).ok()
    }
}

/// The spectator's end.
pub(super) struct Watch {
    session: SpectatorSession<Ggrs>,
    pub(super) mailbox: Mailbox,
    /// The round trips of the handshake.
    pub(super) handshakes: u64,
}

impl Watch {
    pub(super) fn new(seats: usize, player: SocketAddr) -> Self {
        let mailbox = Mailbox::default();
        // It predicts nothing. The window is how far back GGRS can read a repeated message.
        let builder = session::builder(seats, MOST_UNDER_WAY as usize);
        Self {
            session: builder.start_spectator_session(player, mailbox.clone()),
            mailbox,
            handshakes: 0,
        }
    }

    pub(super) fn ping(&self) -> Option<Duration> {
        session::ping_of(self.session.network_stats())
    }

    /// Adds the turns that have arrived to the log, and gives the messages to send.
    pub(super) fn poll(&mut self, log: &mut Log) -> Vec<(SocketAddr, Message)> {
        while let Ok(requests) = self.session.advance_frame() {
            for request in requests {
                if let GgrsRequest::AdvanceFrame { inputs } = request {
                    log.push(session::turn_of(inputs));
                }
            }
        }
        self.handshakes += session::handshakes_in(self.session.events());
        self.mailbox.collect()
    }
}
