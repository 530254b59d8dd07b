//! One machine's part in a game.

use std::{fmt, net::SocketAddr, time::Duration};

use thorp_core::{Command, Issuer, Refusal};

use super::{
    Code, Config, Confirmed, Member, NotSent, Seat, StartError, State, Status, Transport,
    config::Access,
    forecast::Forecast,
    game::Game,
    mesh::Mesh,
    open::{Host, Wire},
    order::plain_cue,
    transport,
};
use crate::{Instruction, Run, cue::Cue, scenario::read_instruction};

/// How a peer comes by its turns: in a mesh, as the host of an open game, or as its guest.
pub(super) trait Topology: Send + Sync {
    fn update(&mut self, game: &mut Game, elapsed: Duration, feed: &mut dyn FnMut(Confirmed<'_>));

    fn is_over(&self) -> bool;

    /// Tells the others, before the game is over.
    fn leave(&mut self, game: &mut Game, feed: &mut dyn FnMut(Confirmed<'_>));

    /// Leaves a desync aside.
    fn state(&self, game: &Game) -> State;

    fn members(&self, game: &Game) -> Vec<Member>;

    fn reconnect(&mut self) {}
}

/// A player or a spectator of a network game. See [the module](super) for an example.
///
/// No call blocks, and it has no thread: it gets on only in [`Self::update`]. Dropping it leaves
/// the game.
pub struct Peer {
    start: Run,
    game: Game,
    topology: Box<dyn Topology>,
    code: Option<Code>,
    address: Option<SocketAddr>,
}

/// Commands that were applied before are part of the start, not of the first tick.
fn first_game(run: &Run, config: &Config) -> Game {
    Game::new(run.clone().with_cues(run.cues_to_come().to_vec(), run), config)
}

impl Peer {
    /// Starts on a UDP socket at `address`, and at no other.
    pub fn bind(address: SocketAddr, config: Config, run: Run) -> Result<Self, StartError> {
        config.check()?;
        config.check_address(address)?;
        let socket = transport::bind(address)?;
        let address = socket.local_addr().ok();
        let mut peer = Self::new(socket, config, run)?;
        peer.address = address;
        Ok(peer)
    }

    /// Starts on a transport of your own.
    ///
    /// Unless the game is open, all peers must have the same `run`: one scenario, or one save. Its scripted
    /// commands are part of the game, and happen at their ticks as they do offline.
    pub fn new(
        transport: impl Transport + 'static,
        config: Config,
        run: Run,
    ) -> Result<Self, StartError> {
        if config.is_open() {
            return Self::host(transport, config, run);
        }
        config.check()?;
        let game = first_game(&run, &config);
        let mesh = Mesh::new(Box::new(transport), &config, &game.run);
        Ok(Self::of(game, mesh, None))
    }

    /// Hosts an [open](Config::open) game on a transport with addresses of its own.
    pub fn host<Address: Clone + PartialEq + Send + Sync + 'static>(
        transport: impl Transport<Address> + 'static,
        config: Config,
        run: Run,
    ) -> Result<Self, StartError> {
        config.check()?;
        let Access::Host { code, .. } = &config.access else {
            return Err(StartError::Config(
                "a host needs `Config::open`, and a joiner starts with `Joining`".into(),
            ));
        };
        let game = first_game(&run, &config);
        let host = Host::new(Wire::new(transport), code, &config, &game);
        Ok(Self::of(game, host, Some(code.clone())))
    }

    pub(super) fn of(game: Game, topology: impl Topology + 'static, code: Option<Code>) -> Self {
        let start = game.run.clone().with_cues(Vec::new(), &game.run);
        Self { start, game, topology: Box::new(topology), code, address: None }
    }

    /// Talks to the others, and plays the ticks that are due after `elapsed` more real time.
    /// `feed` is given each tick once, in order, when it is confirmed.
    ///
    /// Call it in every frame until [`Self::is_over`], also while waiting for the others.
    pub fn update(&mut self, elapsed: Duration, mut feed: impl FnMut(Confirmed<'_>)) {
        if !self.is_over() {
            self.topology.update(&mut self.game, elapsed, &mut feed);
        }
    }

    /// Whether the game has ended, and no other needs anything more from this peer.
    pub fn is_over(&self) -> bool {
        self.topology.is_over()
    }

    /// Leaves the game, as dropping it does. The host of an open game first plays the ticks that it has passed on
    /// in full, so that a save of [`Self::confirmed`] is of the tick at which its guests end.
    pub fn leave(&mut self, mut feed: impl FnMut(Confirmed<'_>)) {
        if !self.is_over() {
            self.topology.leave(&mut self.game, &mut feed);
        }
    }

    /// Stops the game for all, at one tick, after the commands that were sent before. Those that are sent in a pause
    /// happen in the first tick after it.
    pub fn pause(&mut self) -> Result<(), NotSent> {
        self.may_send().map(|()| self.game.outbox.set_paused(true))
    }

    /// Ends a pause, whoever has begun it.
    pub fn resume(&mut self) -> Result<(), NotSent> {
        self.may_send().map(|()| self.game.outbox.set_paused(false))
    }

    /// After [`State::HostLost`], calls the host again for as long as the timeout. If it answers, this peer plays
    /// the ticks that it has missed and takes its seat again, and its commands still happen exactly once.
    pub fn reconnect(&mut self) {
        self.topology.reconnect();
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
        self.game.seat.map_or(Seat::Spectator, |seat| Seat::Player(self.game.players[seat]))
    }

    /// The most that it may act as: the admin for the host, and nobody for a spectator.
    pub fn issuer(&self) -> Option<Issuer> {
        if self.game.seat? == 0 {
            Some(Issuer::Admin)
        } else {
            self.seat().player().map(Issuer::Player)
        }
    }

    /// The code of an open game, for those who are to join it.
    pub fn code(&self) -> Option<&Code> {
        self.code.as_ref()
    }

    /// Where [`Self::bind`] listens. A host that asks for port 0 learns its port from this.
    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// How many of this peer's commands have yet to happen in a confirmed tick.
    pub fn unconfirmed(&self) -> usize {
        self.game.outbox.commands()
    }

    /// The run to draw. Under rollback it is a prediction, which the next update may take back.
    pub fn newest(&self) -> &Run {
        self.game.forecast.as_ref().and_then(Forecast::run).unwrap_or(self.confirmed())
    }

    /// The run after the last confirmed tick. A new game can start from a save of it.
    pub fn confirmed(&self) -> &Run {
        &self.game.run
    }

    /// The run as the game began or was joined, less its scripted commands, since each [`Confirmed`] has those.
    pub fn initial(&self) -> &Run {
        &self.start
    }

    /// How far the time has come toward the next tick, from 0 to 1, for drawing between two.
    pub fn tick_fraction(&self) -> f32 {
        let is_paused = self.game.forecast.as_ref().and_then(Forecast::is_paused);
        if is_paused.unwrap_or(self.game.paused_by().is_some()) {
            1.0
        } else {
            self.game.pace.fraction()
        }
    }

    /// How the game stands.
    pub fn status(&self) -> Status {
        Status {
            state: self.state(),
            members: self.topology.members(&self.game),
            rollbacks: self.game.forecast.as_ref().map_or(0, |forecast| forecast.rollbacks),
            in_step_until: self.game.audit.agreed_until(),
            paused_by: self.game.paused_by(),
        }
    }

    /// Changes this peer's world alone, as a fault would: to rehearse a desync.
    pub fn plant_desync(&mut self, command: Command) -> Result<(), Refusal> {
        self.game.run.tamper(command)
    }

    fn send_cues(&mut self, cues: &[Cue]) -> Result<(), NotSent> {
        let own = [self.issuer(), self.seat().player().map(Issuer::Player)];
        if self.game.seat.is_some() && cues.iter().any(|cue| !own.contains(&Some(cue.issuer))) {
            return Err(NotSent::OtherSeat);
        }
        self.may_send()?;
        self.game.outbox.add(cues)
    }

    fn may_send(&self) -> Result<(), NotSent> {
        self.game.seat.ok_or(NotSent::Spectator)?;
        (!self.is_over() && !self.game.has_stopped() && self.state().is_on())
            .then_some(())
            .ok_or(NotSent::Over)
    }

    fn state(&self) -> State {
        self.game
            .audit
            .desync
            .clone()
            .map_or_else(|| self.topology.state(&self.game), State::Desynced)
    }
}

/// A game's length in time can be read only once its tick rate is known, so `thorp peer` gives it after joining.
#[cfg(feature = "cli")]
impl Peer {
    /// The ticks that have been played since the game's start, and those after which it ends.
    pub(crate) fn ticks(&self) -> [u64; 2] {
        [self.game.ticks, self.game.last_tick]
    }

    pub(crate) fn end_after(&mut self, ticks: u64) {
        self.game.last_tick = self.game.last_tick.min(ticks);
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.leave(|_| {});
    }
}

impl fmt::Debug for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Peer").field("status", &self.status()).finish_non_exhaustive()
    }
}
