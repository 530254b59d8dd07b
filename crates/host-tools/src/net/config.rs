//! Who plays, where they are, and how.

use std::{io, net::SocketAddr, path::PathBuf, time::Duration};

use thorp_core::{Issuer, TickRate, Ticks};

use super::{Code, Seat};

pub(super) const MOST_PLAYERS: usize = 4;
pub(super) const MOST_SPECTATORS: usize = 16;
// Twice their sum must fit in GGRS's queues of 128 inputs.
const MOST_DELAY: u8 = 30;
const MOST_PREDICTED: u16 = 24;
/// The most turns by which a player may be ahead of the inputs that it has from all.
pub(super) const WIDEST_WINDOW: u8 = MOST_DELAY + MOST_PREDICTED as u8 + 1;
pub(super) const MOST_SPEED: u32 = 1000;
const SHORTEST_TIMEOUT: Duration = Duration::from_millis(500);

/// What a player does about commands that have not arrived yet. Each chooses for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "net-args", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Mode {
    /// Wait for them
    Lockstep,
    /// Play on as if there were none, and play those ticks again if there were
    #[default]
    Rollback,
}

/// The settings of one [`Peer`](super::Peer). They are checked when it starts.
#[derive(Clone, Debug)]
#[must_use]
pub struct Config {
    pub(super) seat: Seat,
    /// Those whom it talks to. The number of the player whom a spectator watches is not known.
    pub(super) others: Vec<(Option<Seat>, SocketAddr)>,
    pub(super) access: Access,
    pub(super) mode: Mode,
    pub(super) delay: u8,
    pub(super) ticks: Option<u64>,
    pub(super) speed: u32,
    pub(super) timeout: Duration,
    pub(super) desync_folder: PathBuf,
}

#[derive(Clone, Debug)]
pub(super) enum Access {
    /// All are named in advance.
    Fixed,
    Host {
        code: Code,
        open: Vec<u8>,
    },
    /// Without a `seat`, it takes any that is free.
    Join {
        code: Code,
        host: String,
        seat: Option<Seat>,
    },
}

/// Why a [`Peer`](super::Peer) was not started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// Its settings make no game. This says why.
    #[error("{0}")]
    Config(String),
    /// The system does not give it the address.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// The host to join, by this name, has no address or no route.
    #[error("cannot find {0}: {1}")]
    Host(String, io::Error),
}

impl Config {
    /// For the player with this number. Unless the game is [open](Self::open), the player with
    /// the lowest number is its host, and so also the admin.
    pub fn player(number: u8) -> Self {
        Self {
            seat: Seat::Player(number),
            others: Vec::new(),
            access: Access::Fixed,
            mode: Mode::default(),
            delay: 2,
            ticks: None,
            speed: 1,
            timeout: Duration::from_secs(5),
            desync_folder: PathBuf::new(),
        }
    }

    /// For a spectator, who gets the game from the player at this address. That player must name
    /// it with [`Self::spectator`].
    pub fn watching(player: SocketAddr) -> Self {
        Self { seat: Seat::Spectator, others: vec![(None, player)], ..Self::player(0) }
    }

    /// For one who joins an open game, in any seat that is free. [`Joining`](super::Joining) takes it.
    ///
    /// `host` is a name or an IP address, with a port. On a transport of your own it serves only for messages.
    pub fn joining(host: impl Into<String>, code: Code) -> Self {
        let access = Access::Join { code, host: host.into(), seat: None };
        Self { seat: Seat::Spectator, access, ..Self::player(0) }
    }

    /// Asks for this seat, which for a joiner may be a spectator's.
    pub fn taking(mut self, seat: Seat) -> Self {
        if let Access::Join { seat: wish, .. } = &mut self.access {
            *wish = Some(seat);
        }
        Self { seat, ..self }
    }

    /// Makes this player the host and admin of an open game, which starts at once. Whoever has the code can join
    /// at any time, as one of these players or as a spectator.
    pub fn open(self, players: impl IntoIterator<Item = u8>, code: Code) -> Self {
        let mut open = Vec::from_iter(players);
        open.sort_unstable();
        Self { access: Access::Host { code, open }, ..self }
    }

    /// Adds another player. Every player names all the others.
    pub fn peer(mut self, number: u8, address: SocketAddr) -> Self {
        self.others.push((Some(Seat::Player(number)), address));
        self
    }

    /// Adds a spectator, whom this player sends the game to.
    pub fn spectator(mut self, address: SocketAddr) -> Self {
        self.others.push((Some(Seat::Spectator), address));
        self
    }

    /// Lockstep, or rollback as at first.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// The ticks from giving a command to seeing it happen: 2 at first, and at most 30. A command
    /// that reaches the others in that time causes no wait and no rollback.
    pub fn delay(self, delay: Ticks) -> Self {
        Self { delay: delay.0.try_into().unwrap_or(u8::MAX), ..self }
    }

    /// Finishes so many ticks after the game's start, also for a joiner. At first there is no end.
    pub fn ticks(self, ticks: u64) -> Self {
        Self { ticks: Some(ticks), ..self }
    }

    /// Plays up to so many times as fast as real time, at most 1000. The slowest sets the pace.
    /// In an open game only the host's counts.
    pub fn speed(self, times: u32) -> Self {
        Self { speed: times, ..self }
    }

    /// The silence after which another is taken to be gone: 5 s at first, and at least 0.5 s.
    /// A game that makes no progress for five seconds longer has [stalled](super::State::Stalled).
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Where the recording of a desync goes: the current folder at first.
    pub fn desync_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { desync_folder: folder.into(), ..self }
    }

    /// Which seat it is for. A joiner who asks for any has a spectator's until it is given one.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// Whether it is for [`Joining`](super::Joining), and so needs no run.
    pub fn is_joining(&self) -> bool {
        matches!(self.access, Access::Join { .. })
    }

    pub(super) fn is_open(&self) -> bool {
        !matches!(self.access, Access::Fixed)
    }

    /// The players' numbers by seat.
    pub(super) fn players(&self) -> Vec<u8> {
        if let Access::Host { open, .. } = &self.access {
            return self.seat.player().iter().chain(open).copied().collect();
        }
        let seats = self.others.iter().filter_map(|&(seat, _)| seat).chain([self.seat]);
        let mut players: Vec<u8> = seats.filter_map(Seat::player).collect();
        players.sort_unstable();
        players
    }

    /// How many turns this player may be ahead of the inputs that it has from all. A hash is
    /// compared at most so many ticks late, so prediction keeps it within a second.
    pub(super) fn window(&self, time: TickRate) -> u8 {
        let waited = self.delay + 1;
        match self.mode {
            Mode::Lockstep => waited,
            Mode::Rollback => {
                waited + time.get().saturating_sub(waited.into()).clamp(1, MOST_PREDICTED) as u8
            }
        }
    }

    pub(super) fn check(&self) -> Result<(), StartError> {
        self.problem().map_or(Ok(()), |problem| Err(StartError::Config(problem)))
    }

    /// Whether a socket at `own` can reach the others, and be found by them.
    pub(super) fn check_address(&self, own: SocketAddr) -> Result<(), StartError> {
        let problem = self.others.iter().find_map(|&(_, other)| match own.port() {
            0 => Some(format!("the others cannot find {own}; give a port")),
            _ => problem_between(own, other),
        });
        problem.map_or(Ok(()), |problem| Err(StartError::Config(problem)))
    }

    fn problem(&self) -> Option<String> {
        let mut players = self.players();
        players.sort_unstable();
        let spectators = self.others.iter().filter(|&&(seat, _)| seat == Some(Seat::Spectator));
        let fewest = if self.is_open() { 1 } else { 2 };
        Some(if self.is_open() && !self.others.is_empty() {
            "an open game names no other peers, since they join it".into()
        } else if self.seat == Seat::Spectator && self.others.len() > 1 {
            "a spectator names only the player whom it watches".into()
        } else if self.seat == Seat::Spectator && self.others.is_empty() && !self.is_joining() {
            "a spectator watches a player or joins a host".into()
        } else if self.seat != Seat::Spectator && !(fewest..=MOST_PLAYERS).contains(&players.len())
        {
            format!("a game has {fewest} to {MOST_PLAYERS} players, not {}", players.len())
        } else if let Some(number) = players.last().filter(|&&last| last > Issuer::LAST_PLAYER) {
            format!("there is no player {number}; they go from 0 to {}", Issuer::LAST_PLAYER)
        } else if let Some(pair) = players.windows(2).find(|pair| pair[0] == pair[1]) {
            format!("player {} is given twice", pair[0])
        } else if spectators.count() > MOST_SPECTATORS {
            format!("a player can have at most {MOST_SPECTATORS} spectators")
        } else if self.delay > MOST_DELAY {
            format!("the delay can be at most {MOST_DELAY} ticks")
        } else if !(1..=MOST_SPEED).contains(&self.speed) {
            format!("the speed must be from 1 to {MOST_SPEED}")
        } else if self.timeout < SHORTEST_TIMEOUT {
            format!("the timeout must be at least {} seconds", SHORTEST_TIMEOUT.as_secs_f64())
        } else {
            return self.others.iter().enumerate().find_map(|(nth, &(_, address))| {
                if address.port() == 0 || address.ip().is_unspecified() {
                    Some(format!("nobody can be reached at {address}"))
                } else {
                    let is_repeat = self.others[..nth].iter().any(|&(_, other)| other == address);
                    is_repeat.then(|| format!("{address} is given twice"))
                }
            });
        })
    }
}

/// Why a socket at `own` cannot reach `other`.
pub(super) fn problem_between(own: SocketAddr, other: SocketAddr) -> Option<String> {
    if other == own {
        Some(format!("{own} is given both as this peer's address and as another's"))
    } else if other.is_ipv4() != own.is_ipv4() {
        Some(format!("{other} cannot be reached from {own}; use IPv4 or IPv6 for both"))
    } else if own.ip().is_loopback() && !other.ip().is_loopback() {
        Some(format!("{other} cannot be reached from {own}, which is a loopback address"))
    } else {
        None
    }
}
