//! The host's connections. Nothing but an answer or a rebuff goes to anyone who has not shown that it has the code.

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    time::Duration,
};

use super::{
    Code,
    connection::Connection,
    message::{FromGuest, FromHost},
    noise::{self, CallId, Datagram, Key},
    wire::{Address, Wire},
};
use crate::net::VERSION;

const MOST_CONNECTIONS: usize = 64;
const MOST_UNPROVEN: usize = 256;
/// Only callers with the code add to them.
const MOST_CALLS_REMEMBERED: usize = 1 << 16;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ConnectionId(u64);

pub(super) struct Listener {
    wire: Wire,
    callers: Callers,
    timeout: Duration,
}

struct Callers {
    key: Key,
    answered: HashSet<CallId>,
    /// A call may be a replay from an earlier game, so it counts only once data follows. The oldest is first.
    unproven: VecDeque<Connection>,
    connections: BTreeMap<ConnectionId, Connection>,
    last_id: ConnectionId,
}

impl Listener {
    pub(super) fn new(wire: Wire, code: &Code, timeout: Duration) -> Self {
        let callers = Callers {
            key: Key::of(code),
            answered: HashSet::new(),
            unproven: VecDeque::new(),
            connections: BTreeMap::new(),
            last_id: ConnectionId::default(),
        };
        Self { wire, callers, timeout }
    }

    /// Takes in what has arrived, and closes the connections that have been silent for the timeout.
    pub(super) fn receive(&mut self, elapsed: Duration) -> Vec<(ConnectionId, FromGuest)> {
        let (callers, mut messages) = (&mut self.callers, Vec::new());
        callers.connections.values_mut().for_each(|connection| connection.pass(elapsed));
        self.wire.receive(|bytes, from| match Datagram::parse(bytes)? {
            Datagram::Call { version: VERSION, id, message } => callers.answer(id, message, from),
            Datagram::Call { id, .. } => Some(noise::rebuff(id)),
            Datagram::Data { nonce, ciphertext } => {
                messages.extend(callers.open(nonce, ciphertext, from));
                None
            }
            Datagram::Answer(_) | Datagram::Rebuff { .. } => None,
        });
        callers.connections.retain(|_, connection| connection.silence <= self.timeout);
        messages
    }

    pub(super) fn get(&self, id: ConnectionId) -> Option<&Connection> {
        self.callers.connections.get(&id)
    }

    pub(super) fn send(&mut self, id: ConnectionId, message: &FromHost) {
        if let Some(connection) = self.callers.connections.get_mut(&id) {
            connection.send(&mut self.wire, message);
        }
    }

    pub(super) fn send_to_all(&mut self, message: &FromHost) {
        self.callers
            .connections
            .values_mut()
            .for_each(|connection| connection.send(&mut self.wire, message));
    }

    pub(super) fn close(&mut self, id: ConnectionId) {
        self.callers.connections.remove(&id);
    }
}

impl Callers {
    fn answer(&mut self, id: CallId, message: &[u8], from: &Address) -> Option<Vec<u8>> {
        if self.answered.contains(&id) {
            return None;
        }
        let Some((cipher, answer)) = self.key.answer(message) else {
            return Some(noise::rebuff(id));
        };
        if self.answered.len() == MOST_CALLS_REMEMBERED {
            self.answered.clear();
        }
        if self.unproven.len() == MOST_UNPROVEN {
            self.unproven.pop_front();
        }
        self.answered.insert(id);
        self.unproven.push_back(Connection::new(from.clone(), cipher));
        Some(answer)
    }

    fn open(
        &mut self,
        nonce: u64,
        ciphertext: &[u8],
        from: &Address,
    ) -> Option<(ConnectionId, FromGuest)> {
        let open =
            |own: &mut Connection| (own.address == *from).then(|| own.open(nonce, ciphertext))?;
        if let Some(known) =
            self.connections.iter_mut().find_map(|(&id, own)| Some((id, open(own)?)))
        {
            return Some(known);
        }
        let (nth, message) =
            self.unproven.iter_mut().enumerate().find_map(|(nth, own)| Some((nth, open(own)?)))?;
        let connection = self.unproven.remove(nth)?;
        // An address has one connection, and nothing late from an earlier call may take its place.
        self.unproven.retain(|own| own.address != *from);
        self.connections.retain(|_, own| own.address != *from);
        (self.connections.len() < MOST_CONNECTIONS).then(|| {
            self.last_id.0 += 1;
            self.connections.insert(self.last_id, connection);
            (self.last_id, message)
        })
    }
}
