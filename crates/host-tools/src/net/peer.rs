//! One machine's part in a game.

use std::{
    fmt,
    net::{SocketAddr, UdpSocket},
    time::Duration,
};

use thorp_core::{Command, Issuer, Refusal, Tick};

use super::{
    Config, Confirmed, Link, Member, NotSent, Seat, StartError, State, Status, Transport,
    game::Game,
    greeting::Greeting,
    membership::Membership,
    order::plain_cue,
    pace::Pace,
    players::Log,
    role::{Parts, Player, Spectator},
    watchdog::Watchdog,
};
use crate::{Instruction, Run, cue::Cue, scenario::read_instruction};

/// How long a refused peer goes on greeting, so that the others learn what differs too.
const REFUSAL_TIME: Duration = Duration::from_secs(1);

enum Role {
    Player(Box<Player>),
    Spectator(Box<Spectator>),
}

/// A player or a spectator of a network game. See [the module](super) for an example.
///
/// No call blocks, and it has no thread: it gets on only in [`Self::update`]. Dropping it leaves
/// the game.
pub struct Peer {
    start: Run,
    parts: Parts,
    role: Role,
    watchdog: Watchdog,
    /// The turns that the others must have before this peer may go.
    turns_owed: Option<u64>,
    refused_for: Duration,
    is_over: bool,
}

impl Peer {
    /// Starts on a UDP socket at `address`, and at no other.
    pub fn bind(address: SocketAddr, config: Config, run: Run) -> Result<Self, StartError> {
        config.check()?;
        config.check_address(address)?;
        let socket = UdpSocket::bind(address)
            .and_then(|socket| socket.set_nonblocking(true).map(|()| socket))
            .map_err(|error| StartError::Listen(address, error))?;
        Self::new(socket, config, run)
    }

    /// Starts on a transport of your own.
    ///
    /// All peers must have the same `run`: one scenario, or one save. Its scripted commands are
    /// part of the game, and happen at their ticks as they do offline.
    pub fn new(
        transport: impl Transport + 'static,
        config: Config,
        run: Run,
    ) -> Result<Self, StartError> {
        config.check()?;
        // Commands that were applied before are part of the start, not of the first tick.
        let (cues, time) = (run.cues_to_come().to_vec(), run.world().view().tick_rate());
        let (start, run) =
            (run.clone().with_cues(Vec::new(), &run), run.clone().with_cues(cues, &run));
        let membership =
            Membership::new(Box::new(transport), &config, Greeting::new(&config, &run));
        let role = match membership.seat() {
            Some(seat) => Role::Player(Player::new(seat, &config, &run).into()),
            None => Role::Spectator(Box::default()),
        };
        let (game, pace) =
            (Game::new(run, &config, membership.seat()), Pace::new(time, config.speed));
        let parts = Parts { membership, log: Log::default(), game, pace };
        Ok(Self {
            start,
            parts,
            role,
            watchdog: Watchdog::new(config.timeout),
            turns_owed: None,
            refused_for: Duration::ZERO,
            is_over: false,
        })
    }

    /// Talks to the others, and plays the ticks that are due after `elapsed` more real time.
    /// `feed` is given each tick once, in order, when it is confirmed.
    ///
    /// Call it in every frame until [`Self::is_over`], also while waiting for the others.
    pub fn update(&mut self, elapsed: Duration, mut feed: impl FnMut(Confirmed<'_>)) {
        if self.is_over {
            return;
        }
        let news = (elapsed, self.parts.membership.receive(elapsed));
        match &mut self.role {
            _ if self.parts.membership.disagreement().is_some() => {
                self.refused_for += elapsed.min(REFUSAL_TIME / 10);
            }
            Role::Player(_) if self.parts.membership.is_cut_off => {}
            Role::Player(player) => player.update(&mut self.parts, news, &mut feed),
            Role::Spectator(spectator) => spectator.update(&mut self.parts, news, &mut feed),
        }

        let Parts { membership, game, .. } = &mut self.parts;
        if game.turns > 0 && game.is_settled() {
            self.turns_owed.get_or_insert(game.turns);
        }
        membership.header.handshakes = match &self.role {
            Role::Player(player) => player.handshakes(),
            Role::Spectator(spectator) => spectator.handshakes(),
        } as u8;
        self.watchdog.check(elapsed, membership, self.turns_owed);
        // One who has finished only stops waiting, since the others may have more to play.
        membership.has_stalled |= self.watchdog.has_expired() && self.turns_owed.is_none();

        let others = || membership.contacts.iter().filter(|contact| contact.is_there());
        self.is_over = membership.is_cut_off
            || membership.has_stalled
            || self.watchdog.has_expired()
            || self.refused_for >= REFUSAL_TIME
            || self.turns_owed.is_some_and(|owed| others().all(|other| other.turns() >= owed));
        if self.is_over { membership.say_goodbye() } else { membership.greet() }
    }

    /// Whether the game has ended, and no other needs anything more from this peer.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Sends a command, which then happens exactly once, after those that were sent before.
    ///
    /// The issuer must be this peer's player or, for the host, the admin.
    pub fn send(&mut self, issuer: Issuer, command: Command) -> Result<(), NotSent> {
        self.send_cues(&[plain_cue(issuer, command)])
    }

    /// [`Self::send`], for a command in a scenario's words. Without a `player` key, its issuer is
    /// [`Self::issuer`].
    pub fn give(&mut self, instruction: &Instruction) -> Result<(), NotSent> {
        let own = self.issuer().ok_or(NotSent::Spectator)?;
        let mut cues = read_instruction(instruction, self.newest())
            .map_err(|problem| NotSent::Unreadable(problem.to_string()))?;
        cues.iter_mut().filter(|cue| cue.issuer == Issuer::Admin).for_each(|cue| cue.issuer = own);
        self.send_cues(&cues)
    }

    /// Which seat this is.
    pub fn seat(&self) -> Seat {
        self.parts.membership.greeting.seat()
    }

    /// The most that it may act as: the admin for the host, and nobody for a spectator.
    pub fn issuer(&self) -> Option<Issuer> {
        let is_host = self.parts.membership.seat()? == 0;
        if is_host { Some(Issuer::Admin) } else { self.seat().player().map(Issuer::Player) }
    }

    /// How many of this peer's commands have yet to be confirmed.
    pub fn unconfirmed(&self) -> usize {
        self.parts.game.outbox.waiting()
    }

    /// The run to draw. Under rollback it is a prediction, which the next update may take back.
    pub fn newest(&self) -> &Run {
        let Role::Player(player) = &self.role else { return self.confirmed() };
        player.forecast.as_ref().and_then(|forecast| forecast.run()).unwrap_or(self.confirmed())
    }

    /// The run after the last confirmed tick. A new game can start from a save of it.
    pub fn confirmed(&self) -> &Run {
        &self.parts.game.run
    }

    /// The run as the game began, less its scripted commands, since each [`Confirmed`] has those.
    pub fn initial(&self) -> &Run {
        &self.start
    }

    /// How far the time has come toward the next tick, from 0 to 1, for drawing between two.
    pub fn tick_fraction(&self) -> f32 {
        self.parts.pace.fraction()
    }

    /// How the game stands.
    pub fn status(&self) -> Status {
        let forecast =
            if let Role::Player(own) = &self.role { own.forecast.as_ref() } else { None };
        let agreed = self.parts.game.audit.agreed();
        Status {
            state: self.state(),
            members: self.members(),
            rollbacks: forecast.map_or(0, |forecast| forecast.rollbacks),
            in_step_until: Tick(self.start.world().tick().0.wrapping_add(agreed)),
        }
    }

    /// Changes this peer's world alone, as a fault would: to rehearse a desync.
    pub fn plant_desync(&mut self, command: Command) -> Result<(), Refusal> {
        self.parts.game.run.tamper(command)
    }

    fn send_cues(&mut self, cues: &[Cue]) -> Result<(), NotSent> {
        let own = [self.issuer(), self.seat().player().map(Issuer::Player)];
        let Parts { membership, game, .. } = &mut self.parts;
        if own == [None; 2] {
            Err(NotSent::Spectator)
        } else if cues.iter().any(|cue| !own.contains(&Some(cue.issuer))) {
            Err(NotSent::OtherSeat)
        } else if self.is_over || game.has_stopped() || membership.disagreement().is_some() {
            Err(NotSent::Over)
        } else {
            game.outbox.add(cues)
        }
    }

    fn state(&self) -> State {
        let Parts { membership, game, .. } = &self.parts;
        if let Some(disagreement) = membership.disagreement() {
            State::Refused(disagreement.clone())
        } else if let Some(desync) = &game.audit.desync {
            State::Desynced(desync.clone())
        } else if self.turns_owed.is_some() {
            State::Finished
        } else if membership.is_cut_off {
            State::CutOff
        } else if membership.has_stalled {
            State::Stalled
        } else if game.turns > 0 {
            State::Playing
        } else {
            State::Waiting
        }
    }

    fn members(&self) -> Vec<Member> {
        let Parts { membership, game, .. } = &self.parts;
        let member = |seat| Member {
            seat,
            is_me: seat == self.seat(),
            is_host: false,
            address: None,
            link: Link::Connected,
            ping: None,
            left_at: None,
        };
        let players = game.players.iter().zip(game.left_at).enumerate();
        let mut members: Vec<Member> = players
            .map(|(seat, (&number, left_at))| Member {
                is_host: seat == 0,
                link: if left_at.is_some() { Link::Gone } else { Link::Connected },
                left_at,
                ..member(Seat::Player(number))
            })
            .collect();

        for (nth, contact) in membership.contacts.iter().enumerate() {
            let heard = contact.heard.as_ref().map(|(_, greeting)| greeting.seat());
            let Some(seat) = contact.expected.or(heard) else { continue };
            let place = members.iter().position(|own| own.seat == seat && seat.player().is_some());
            let place = place.unwrap_or_else(|| {
                members.push(member(seat));
                members.len() - 1
            });
            let ping = match &self.role {
                Role::Player(player) => player.ping(nth, contact),
                Role::Spectator(spectator) => spectator.ping(),
            };
            let (address, ping) = (Some(contact.address), ping.filter(|_| contact.is_there()));
            members[place] =
                Member { address, link: membership.link(contact), ping, ..members[place] };
        }
        members.extend((self.seat() == Seat::Spectator).then(|| member(Seat::Spectator)));
        members
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        if !self.is_over {
            self.parts.membership.say_goodbye();
        }
    }
}

impl fmt::Debug for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Peer").field("status", &self.status()).finish_non_exhaustive()
    }
}
