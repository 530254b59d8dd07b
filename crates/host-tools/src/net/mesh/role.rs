//! How a player and a spectator each come by their turns, and when they play them.

use std::{net::SocketAddr, time::Duration};

use ggrs::Message;

use super::{
    membership::{Contact, Membership},
    players::PlayerSession,
    spectators::{Feed, Watch},
};
use crate::{
    Run,
    net::{
        Config, Confirmed,
        game::Game,
        input::Seats,
        log::Log,
        pace::{MOST_TURNS_AT_ONCE, SPECTATOR_SLACK},
    },
};

/// What an update works on.
pub(super) struct Parts<'a> {
    pub(super) membership: &'a mut Membership,
    pub(super) log: &'a mut Log,
    pub(super) game: &'a mut Game,
}

pub(super) type Arrived = Vec<(SocketAddr, Seats, Message)>;

pub(super) struct Player {
    session: PlayerSession,
    /// For each contact that is a spectator.
    feeds: Vec<Option<Feed>>,
    delay: u64,
}

impl Player {
    pub(super) fn new(seat: usize, config: &Config, run: &Run) -> Self {
        Self {
            session: PlayerSession::new(seat, run.world().view().tick_rate()),
            feeds: config.others.iter().map(|_| None).collect(),
            delay: config.delay.into(),
        }
    }

    pub(super) fn handshakes(&self) -> u64 {
        self.session.handshakes
            + self.feeds.iter().flatten().map(|feed| feed.handshakes).sum::<u64>()
    }

    pub(super) fn ping(&self, nth: usize, contact: &Contact) -> Option<Duration> {
        match contact.seat {
            Some(seat) => self.session.ping(seat),
            None => self.feeds[nth].as_ref()?.ping(),
        }
    }

    pub(super) fn update(
        &mut self,
        parts: &mut Parts<'_>,
        (elapsed, arrived): (Duration, Arrived),
        feed: &mut dyn FnMut(Confirmed<'_>),
    ) {
        self.session.regroup(parts.membership, parts.log);
        for (from, present, message) in arrived {
            let nth = parts.membership.contacts.iter().position(|contact| contact.address == from);
            match nth.and_then(|nth| self.feeds[nth].as_mut()) {
                Some(spectator) => spectator.deliver(message),
                None => self.session.deliver(from, present, message),
            }
        }
        parts.membership.send(self.session.poll());

        // More turns would serve nobody, and push those that a spectator lacks out of the log.
        let is_done = parts.game.is_settled() && parts.membership.partners().next().is_none();
        if self.session.is_running() && !parts.membership.may_be_dropped() && !is_done {
            parts.game.pace.pass(elapsed, self.session.is_ahead());
            self.take_turns(parts, feed);
            let ahead = self.turns_to_show().saturating_sub(parts.game.turns);
            parts.game.predict(self.session.guesses().take(ahead as usize).copied());
        }
        self.feed_spectators(parts);
    }

    /// The input delay is the world's being so many turns behind the inputs. GGRS's own is not
    /// used, so no input is ever repeated or dropped for it.
    fn turns_to_show(&self) -> u64 {
        self.session.reached().saturating_sub(self.delay)
    }

    fn take_turns(&mut self, parts: &mut Parts<'_>, feed: &mut dyn FnMut(Confirmed<'_>)) {
        let Parts { membership, log, game } = parts;
        for _ in 0..MOST_TURNS_AT_ONCE {
            let is_new = !self.session.is_catching_up();
            if is_new && !game.pace.is_due() {
                break;
            }
            let went_on = self.session.advance(log, || game.next_input());
            // The input leaves before the ticks are played, since those may take a while.
            membership.header.turns = log.end();
            membership.send(self.session.poll());
            if went_on && is_new {
                game.pace.note_turn();
            }
            while (game.turns < self.turns_to_show() || game.has_stopped())
                && let Some(turn) = log.get(game.turns)
            {
                game.take_turn(turn, feed);
            }
            if !went_on {
                break;
            }
        }
    }

    fn feed_spectators(&mut self, Parts { membership, log, game }: &mut Parts<'_>) {
        for (nth, slot) in self.feeds.iter_mut().enumerate() {
            let contact = &membership.contacts[nth];
            if !(membership.has_met && contact.is_spectator() && contact.is_there()) {
                *slot = None;
                continue;
            }
            let feed = slot.get_or_insert_with(|| Feed::new(game.players.len(), contact.address));
            match feed.poll(log, contact.turns()) {
                Some(messages) => membership.send(messages),
                None => membership.drop_contact(nth),
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Spectator {
    watch: Option<Watch>,
}

impl Spectator {
    pub(super) fn handshakes(&self) -> u64 {
        self.watch.as_ref().map_or(0, |watch| watch.handshakes)
    }

    pub(super) fn ping(&self) -> Option<Duration> {
        self.watch.as_ref()?.ping()
    }

    pub(super) fn update(
        &mut self,
        Parts { membership, log, game }: &mut Parts<'_>,
        (elapsed, arrived): (Duration, Arrived),
        feed: &mut dyn FnMut(Confirmed<'_>),
    ) {
        let player = &membership.contacts[0];
        let Some((_, greeting)) = &player.heard else { return };
        let watch = self.watch.get_or_insert_with(|| {
            game.players.clone_from(&greeting.players);
            game.last_tick = game.last_tick.min(greeting.ticks.unwrap_or(u64::MAX));
            Watch::new(game.players.len(), player.address)
        });
        arrived.into_iter().for_each(|(from, _, message)| watch.mailbox.deliver(from, message));
        let messages = watch.poll(log);
        membership.header.turns = log.end();
        membership.send(messages);

        game.pace.pass(elapsed, false);
        let slack =
            if membership.is_cut_off || membership.has_stalled { 0 } else { SPECTATOR_SLACK };
        while (game.pace.is_due() || game.turns + slack < log.end() || game.has_stopped())
            && let Some(turn) = log.get(game.turns)
        {
            game.pace.note_turn();
            game.take_turn(turn, feed);
        }
    }
}
