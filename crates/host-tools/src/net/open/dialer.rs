//! A guest's connection. Whenever the host is silent it calls again, and says hello on each new connection.

use std::{collections::VecDeque, time::Duration};

use super::{
    Code, DOUBT, REPEAT_INTERVAL, Timer,
    connection::Connection,
    message::{FromGuest, FromHost, Hello},
    noise::{Call, Datagram, Key},
    waited,
    wire::{Address, Wire},
};
use crate::net::transport::GOODBYES;

const CALL_INTERVAL: Duration = Duration::from_millis(125);
/// An answer may take as long as so many calls do.
const MOST_CALLS: usize = 32;
/// One rebuff may be for a call that was damaged on its way.
const REBUFFS_TO_BELIEVE: u32 = 6;

pub(super) struct Dialer {
    wire: Wire,
    key: Key,
    /// A name may stand for several addresses. Each is called, and the first to answer is the host.
    hosts: Vec<Address>,
    calls: VecDeque<Call>,
    pub(super) connection: Option<Connection>,
    /// The host has taken this guest in on this connection.
    is_admitted: bool,
    pub(super) silence: Duration,
    /// The silence after which it calls again.
    doubt: Duration,
    /// How many have come since the host was heard, and the version in the last.
    rebuffs: (u32, u8),
    next_call: Timer,
    next_hello: Timer,
}

impl Dialer {
    pub(super) fn new(wire: Wire, hosts: Vec<Address>, code: &Code, timeout: Duration) -> Self {
        Self {
            wire,
            key: Key::of(code),
            hosts,
            calls: VecDeque::new(),
            connection: None,
            is_admitted: false,
            silence: Duration::ZERO,
            doubt: DOUBT.min(timeout / 3),
            rebuffs: (0, 0),
            next_call: Timer::default(),
            next_hello: Timer::default(),
        }
    }

    /// The network version of a host that takes none of its calls.
    pub(super) fn rebuffed_by(&self) -> Option<u8> {
        (self.rebuffs.0 >= REBUFFS_TO_BELIEVE).then_some(self.rebuffs.1)
    }

    /// Starts afresh, as if it had just been made.
    pub(super) fn reset(&mut self) {
        (self.connection, self.silence, self.rebuffs) = (None, Duration::ZERO, (0, 0));
    }

    pub(super) fn receive(&mut self, elapsed: Duration, hello: Hello) -> Vec<FromHost> {
        self.silence += waited(elapsed);
        self.connection.iter_mut().for_each(|connection| connection.pass(elapsed));
        let messages = self.take_in();
        if !messages.is_empty() {
            (self.silence, self.rebuffs) = (Duration::ZERO, (0, 0));
            // This connection works, so no answer to a later call is needed.
            self.calls.clear();
        }
        self.is_admitted |=
            messages.iter().any(|it| matches!(it, FromHost::Chunk(_) | FromHost::Turns(_)));

        let is_in_doubt = self.connection.as_ref().is_none_or(|own| own.silence > self.patience());
        if is_in_doubt && self.next_call.is_due(elapsed, CALL_INTERVAL) {
            self.call();
        }
        if !self.is_admitted && self.next_hello.is_due(elapsed, REPEAT_INTERVAL) {
            self.send_now(&FromGuest::Hello(hello));
        }
        messages
    }

    /// Until the host has taken this guest in, the message is lost.
    pub(super) fn send(&mut self, message: &FromGuest) {
        if self.is_admitted {
            self.send_now(message);
        }
    }

    pub(super) fn say_goodbye(&mut self) {
        (0..GOODBYES).for_each(|_| self.send_now(&FromGuest::Goodbye));
    }

    /// The first word on a new connection takes a round trip, however long that is.
    fn patience(&self) -> Duration {
        if self.is_admitted { self.doubt } else { CALL_INTERVAL * MOST_CALLS as u32 }
    }

    fn send_now(&mut self, message: &FromGuest) {
        if let Some(connection) = &mut self.connection {
            connection.send(&mut self.wire, message);
        }
    }

    fn call(&mut self) {
        for host in &self.hosts {
            let Some((call, datagram)) = self.key.call() else { continue };
            self.wire.send(&datagram, host);
            self.calls.push_back(call);
        }
        self.calls.drain(..self.calls.len().saturating_sub(MOST_CALLS * self.hosts.len()));
    }

    fn take_in(&mut self) -> Vec<FromHost> {
        let mut messages = Vec::new();
        self.wire.receive(|bytes, from| {
            match Datagram::parse(bytes).filter(|_| self.hosts.contains(from))? {
                Datagram::Answer(answer) => {
                    let nth = self.calls.iter_mut().rposition(|call| call.accepts(answer))?;
                    self.connection =
                        Some(Connection::new(from.clone(), self.calls.remove(nth)?.into_cipher()?));
                    self.calls.clear();
                    (self.is_admitted, self.rebuffs) = (false, (0, 0));
                    messages.clear();
                }
                Datagram::Rebuff { version, id } => {
                    self.calls.remove(self.calls.iter().position(|call| call.id == id)?);
                    self.rebuffs = (self.rebuffs.0 + 1, version);
                }
                Datagram::Data { nonce, ciphertext } => {
                    messages.push(self.connection.as_mut()?.open(nonce, ciphertext)?)
                }
                Datagram::Call { .. } => {}
            }
            None
        });
        messages
    }
}
