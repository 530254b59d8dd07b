//! Who is there: greetings, silences, and the set of players that the game goes on with.
//!
//! That set only shrinks, and each datagram has its sender's, so all who hear each other arrive
//! at the same one.

use std::{
    hash::{BuildHasher, RandomState},
    net::SocketAddr,
    time::Duration,
};

use ggrs::Message;

use super::{
    datagram::{self, Body, Header, Unopened},
    fragment::Reassembly,
    greeting::Greeting,
};
use crate::net::{
    Config, Difference, Disagreement, Link, Seat, Transport,
    config::MOST_PLAYERS,
    input::Seats,
    transport::{GOODBYES, MOST_BYTES_RECEIVED, MOST_DATAGRAMS_AT_ONCE},
};

const GREETING_INTERVAL: Duration = Duration::from_millis(50);

/// Another peer that this one talks to.
pub(super) struct Contact {
    pub(super) address: SocketAddr,
    pub(super) expected: Option<Seat>,
    /// Its place among the players, if both are players.
    pub(super) seat: Option<usize>,
    /// The latest, once it has been found to match.
    pub(super) heard: Option<(Header, Greeting)>,
    pub(super) disagreement: Option<Disagreement>,
    silence: Duration,
    is_gone: bool,
    /// All that came from it may be from before a long pause of this peer's.
    is_news_old: bool,
    reassembly: Reassembly,
}

impl Contact {
    pub(super) fn is_there(&self) -> bool {
        self.heard.is_some() && !self.is_gone
    }

    pub(super) fn is_spectator(&self) -> bool {
        self.expected == Some(Seat::Spectator)
    }

    pub(super) fn is_ready(&self) -> bool {
        self.heard.as_ref().is_some_and(|(header, _)| header.is_ready)
    }

    /// How many turns it is known to have.
    pub(super) fn turns(&self) -> u64 {
        self.heard.as_ref().map_or(0, |(header, _)| header.turns)
    }
}

pub(super) struct Membership {
    transport: Box<dyn Transport>,
    buffer: Vec<u8>,
    pub(super) greeting: Greeting,
    pub(super) header: Header,
    pub(super) contacts: Vec<Contact>,
    timeout: Duration,
    until_greeting: Duration,
    messages_sent: u32,
    /// All players hear all. From then on, nobody can be replaced.
    pub(super) has_met: bool,
    /// The game goes on without this peer.
    pub(super) is_cut_off: bool,
    /// This peer or a player has given the game up, since it makes no progress.
    pub(super) has_stalled: bool,
}

impl Membership {
    pub(super) fn new(transport: Box<dyn Transport>, config: &Config, greeting: Greeting) -> Self {
        let players = &greeting.players;
        let contact = |&(expected, address): &(Option<Seat>, SocketAddr)| Contact {
            address,
            expected,
            seat: players.iter().position(|&number| expected == Some(Seat::Player(number))),
            heard: None,
            disagreement: None,
            silence: Duration::ZERO,
            is_gone: false,
            is_news_old: false,
            reassembly: Reassembly::default(),
        };
        let sender = RandomState::new().hash_one(()) as u32;
        Self {
            transport,
            buffer: vec![0; MOST_BYTES_RECEIVED],
            contacts: config.others.iter().map(contact).collect(),
            header: Header {
                sender,
                present: Seats::first(MOST_PLAYERS),
                turns: 0,
                is_ready: false,
                handshakes: 0,
            },
            greeting,
            timeout: config.timeout,
            until_greeting: Duration::ZERO,
            messages_sent: 0,
            has_met: false,
            is_cut_off: false,
            has_stalled: false,
        }
    }

    /// This peer's place among the players.
    pub(super) fn seat(&self) -> Option<usize> {
        self.greeting.players.iter().position(|&number| Some(number) == self.greeting.player)
    }

    pub(super) fn link(&self, contact: &Contact) -> Link {
        match contact {
            Contact { disagreement: Some(_), .. } => Link::Refused,
            Contact { is_gone: true, .. } => Link::Gone,
            Contact { heard: None, .. } => Link::Awaited,
            _ if contact.silence > self.timeout / 3 => Link::Silent,
            _ => Link::Connected,
        }
    }

    /// Why there will be no game. A spectator who differs keeps nobody else from playing.
    pub(super) fn disagreement(&self) -> Option<&Disagreement> {
        let players = self.contacts.iter().filter(|contact| !contact.is_spectator());
        players.filter_map(|contact| contact.disagreement.as_ref()).next()
    }

    /// Takes in what has arrived, and gives the messages for GGRS with their senders' sets.
    pub(super) fn receive(&mut self, elapsed: Duration) -> Vec<(SocketAddr, Seats, Message)> {
        // A pause of this peer's own is no silence of the others.
        let waited = elapsed.min(self.timeout / 4);
        self.contacts.iter_mut().for_each(|contact| contact.silence += waited);
        self.until_greeting = self.until_greeting.saturating_sub(elapsed);

        let (present, mut messages) = (self.header.present, Vec::new());
        for _ in 0..MOST_DATAGRAMS_AT_ONCE {
            let Some((len, from)) = self.transport.receive(&mut self.buffer) else { break };
            let Some(nth) = self.contacts.iter().position(|own| own.address == from) else {
                continue;
            };
            match datagram::open(self.buffer.get(..len).unwrap_or_default()) {
                Ok((header, body)) => messages.extend(
                    self.take(nth, header, body).map(|message| (from, header.present, message)),
                ),
                Err(Unopened::OtherVersion(version)) if !self.has_met => {
                    self.refuse(nth, Vec::from_iter(Difference::of_version(version)));
                }
                Err(_) => {}
            }
        }
        self.drop_the_silent();
        self.tell_the_dropped(present);
        if elapsed > self.timeout {
            self.contacts.iter_mut().for_each(|contact| contact.is_news_old = true);
        }
        self.header.is_ready = self.disagreement().is_none()
            && self.contacts.iter().all(|contact| self.link(contact) != Link::Awaited);
        self.has_met |= self.header.is_ready && self.partners().all(Contact::is_ready);
        messages
    }

    /// The other players who are there.
    pub(super) fn partners(&self) -> impl Iterator<Item = &Contact> {
        self.contacts.iter().filter(|contact| contact.seat.is_some() && contact.is_there())
    }

    /// After a long pause the others may have gone on, and their old inputs with new ones of this
    /// peer's would make turns that nobody else has.
    pub(super) fn may_be_dropped(&self) -> bool {
        self.partners().any(|partner| partner.is_news_old)
    }

    /// One who is only stopped finds this when it wakes, also if the game has ended by then.
    fn tell_the_dropped(&mut self, before: Seats) {
        let dropped = before.without(self.header.present);
        for contact in
            self.contacts.iter().filter(|it| it.seat.is_some_and(|seat| dropped.has(seat)))
        {
            let greeting = datagram::seal(self.header, &Body::Greeting(self.greeting.clone()));
            (0..GOODBYES).for_each(|_| self.transport.send(&greeting, contact.address));
        }
    }

    pub(super) fn send(&mut self, messages: Vec<(SocketAddr, Message)>) {
        for (to, message) in messages {
            self.messages_sent = self.messages_sent.wrapping_add(1);
            for datagram in datagram::seal_message(self.header, &message, self.messages_sent) {
                self.transport.send(&datagram, to);
            }
        }
    }

    /// Greets, if it is time. One who is gone is greeted while it still speaks, to let it know.
    pub(super) fn greet(&mut self) {
        if !self.until_greeting.is_zero() {
            return;
        }
        self.until_greeting = GREETING_INTERVAL;
        let greeting = datagram::seal(self.header, &Body::Greeting(self.greeting.clone()));
        let goodbye = datagram::seal(self.header, &Body::Goodbye);
        for contact in self.contacts.iter().filter(|own| !own.is_gone || own.silence < self.timeout)
        {
            let is_dismissed = self.has_met && contact.is_spectator() && !contact.is_there();
            self.transport.send(&greeting, contact.address);
            if is_dismissed {
                self.transport.send(&goodbye, contact.address);
            }
        }
    }

    pub(super) fn say_goodbye(&mut self) {
        let body = if self.has_stalled { Body::Stalled } else { Body::Goodbye };
        let goodbye = datagram::seal(self.header, &body);
        for contact in self.contacts.iter().filter(|contact| contact.is_there()) {
            (0..GOODBYES).for_each(|_| self.transport.send(&goodbye, contact.address));
        }
    }

    pub(super) fn drop_contact(&mut self, nth: usize) {
        let contact = &mut self.contacts[nth];
        contact.is_gone = true;
        match (contact.seat, contact.expected) {
            (Some(seat), _) => self.header.present.remove(seat),
            (None, None) => self.is_cut_off = true,
            (None, Some(_)) => {}
        }
    }

    fn refuse(&mut self, nth: usize, differences: Vec<Difference>) {
        let contact = &mut self.contacts[nth];
        contact.heard = None;
        contact.disagreement = Some(Disagreement { address: contact.address, differences });
    }

    fn take(&mut self, nth: usize, header: Header, body: Body) -> Option<Message> {
        let known = self.contacts[nth].heard.as_ref().map(|(known, _)| known.sender);
        if self.contacts[nth].is_gone {
            self.contacts[nth].silence = Duration::ZERO;
            return None;
        }
        if known != Some(header.sender) {
            match &body {
                Body::Greeting(greeting) if !self.has_met && greeting.is_sound() => {
                    self.meet(nth, header, greeting);
                }
                _ => return None,
            }
        }

        let contact = &mut self.contacts[nth];
        let (known, _) = contact.heard.as_mut()?;
        // Datagrams overtake each other, and both of these move only one way.
        known.present = known.present.and(header.present);
        known.turns = known.turns.max(header.turns);
        (known.is_ready, known.handshakes) = (header.is_ready, header.handshakes);
        (contact.silence, contact.is_news_old) = (Duration::ZERO, false);
        match body {
            // Were it only dropped, chance would decide who is left to play on alone.
            Body::Stalled if self.has_met && !contact.is_spectator() => self.has_stalled = true,
            Body::Goodbye | Body::Stalled if self.has_met => self.drop_contact(nth),
            Body::Goodbye | Body::Stalled => contact.heard = None,
            Body::Greeting(_) => self.follow(nth, header.present),
            Body::Ggrs(message) => {
                self.follow(nth, header.present);
                return Some(message);
            }
            Body::Fragment(fragment) => {
                let whole = contact.reassembly.add(fragment);
                self.follow(nth, header.present);
                return postcard::from_bytes(&whole?).ok();
            }
        }
        None
    }

    fn meet(&mut self, nth: usize, header: Header, greeting: &Greeting) {
        let differences = self.greeting.differences(greeting, self.contacts[nth].expected);
        if !differences.is_empty() {
            return self.refuse(nth, differences);
        }
        let contact = &mut self.contacts[nth];
        // No turn is complete without all players, so another has had this one's seat.
        self.is_cut_off |= contact.seat.is_some() && header.turns > 0;
        if contact.is_spectator() {
            contact.disagreement = None;
        }
        contact.heard = Some((header, greeting.clone()));
    }

    /// Does without those whom another player does without.
    fn follow(&mut self, nth: usize, theirs: Seats) {
        let (Some(me), Some(_)) = (self.seat(), self.contacts[nth].seat) else { return };
        let own = self.header.present.and(Seats::first(self.greeting.players.len()));
        let (with_them, rest) = (own.and(theirs), own.without(theirs));
        // A player who hears nobody must not end the game of all the others.
        self.is_cut_off |= !theirs.has(me) && with_them.count() > rest.count();
        let kept = if theirs.has(me) { with_them } else { rest };
        for nth in 0..self.contacts.len() {
            if !self.is_cut_off && self.contacts[nth].seat.is_some_and(|seat| !kept.has(seat)) {
                self.drop_contact(nth);
            }
        }
    }

    fn drop_the_silent(&mut self) {
        let is_silent = |contact: &Contact, time| contact.is_there() && contact.silence > time;
        if !self.contacts.iter().any(|contact| is_silent(contact, self.timeout)) {
            return;
        }
        // Those who fell silent together go together, in case it is this peer that cannot hear.
        for nth in 0..self.contacts.len() {
            match is_silent(&self.contacts[nth], self.timeout / 4 * 3) {
                true if self.has_met => self.drop_contact(nth),
                true => self.contacts[nth].heard = None,
                false => {}
            }
        }
    }
}
