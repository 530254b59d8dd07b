//! The way into an open game, up to when its world has arrived.

use std::{
    fmt, io,
    net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs},
    time::Duration,
};

use thorp_core::RULES_VERSION;

use super::{
    Code, DOUBT, REPEAT_INTERVAL, Timer,
    dialer::Dialer,
    guest::Guest,
    message::{FromGuest, FromHost, Hello, Refusal, Wish},
    transfer::{Chunk, Download, MOST_WORLD_BYTES},
    unique_id, waited,
    welcome::Welcome,
    wire::{Address, Outgoing, Wire},
};
use crate::{
    Loader, Run,
    net::{
        Config, Peer, Seat, StartError, Transport, VERSION,
        config::{self, Access},
        game::Game,
        transport,
    },
    text::{excerpt, memory},
};

/// A host that is heard has the timeout and this to get another piece of the world across.
const GRACE: Duration = Duration::from_secs(5);

/// Calls the host of an open game and fetches its world. No call but [`Self::bind`] blocks, and dropping it gives up.
///
/// ```no_run
/// use std::{thread, time::Duration};
/// use thorp_tools::{Loader, net::{Config, Joining}};
///
/// let config = Config::joining("example.org:7000", "k3v9x-7mq2d-h0w4r-tz8bn".parse()?);
/// let mut joining = Joining::bind(Joining::ANY_PORT, config, Loader::new())?;
/// let frame = Duration::from_millis(16);
/// let peer = loop {
///     match joining.update(frame)? {
///         Some(peer) => break peer,
///         None => println!("{}", joining.progress()),
///     }
///     thread::sleep(frame);
/// };
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Joining {
    /// Until it has made a peer.
    dialer: Option<Dialer>,
    hello: Hello,
    host: String,
    code: Code,
    config: Config,
    loader: Loader,
    download: Option<Download>,
    next_receipt: Timer,
    without_progress: Duration,
}

/// How far [`Joining`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// The host has not let it in yet.
    Calling,
    /// The world is on its way.
    #[non_exhaustive]
    Loading {
        /// The bytes that have arrived.
        received: u64,
        /// Those of the whole, packed.
        total: u64,
    },
}

/// Why a game was not joined.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// Nothing came from the host by this name for the timeout. Another [`Joining::update`] goes on calling.
    #[error(
        "no answer came from {0}; the host must be running, and its port must be reachable over UDP"
    )]
    NoAnswer(String),
    /// The host has another code.
    #[error("the code is wrong")]
    WrongCode,
    /// The host has this other version of the protocol.
    #[error("the host has network version {0}, and this program has {VERSION}")]
    NetworkVersion(u8),
    /// The host has this other [`RULES_VERSION`].
    #[error("the host has rules version {0}, and this program has {RULES_VERSION}")]
    RulesVersion(u32),
    /// The seat that was asked for is not one of these.
    #[error("that seat is not open; the open ones are {0:?}")]
    NoSuchSeat(Vec<u8>),
    /// Another player has the seat that was asked for.
    #[error("that seat is taken")]
    Taken,
    /// There is no room for another player, or for another spectator.
    #[error("the game is full")]
    Full,
    /// The game has ended, or its host has left.
    #[error("the game is over")]
    Over,
    /// The game has had so many ticks, which is more than [`Config::ticks`].
    #[error("the game has had {0} ticks already; its length counts from its start")]
    AlreadyPast(u64),
    /// The world is too large to send.
    #[error("the world is larger than the limit of {} MiB", MOST_WORLD_BYTES >> 20)]
    TooLarge,
    /// The host is heard, but the world does not arrive.
    #[error("the world does not arrive; the network must carry UDP datagrams of 1,200 bytes")]
    Stalled,
    /// The world has arrived, and does not load. This says why.
    #[error("the host's world does not load: {0}")]
    BadWorld(String),
}

impl Joining {
    /// As the address for [`Self::bind`], it has the system choose a port, which hears only the host.
    pub const ANY_PORT: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);

    /// Starts on UDP at `address`, with a [`Config::joining`]. It waits while the host's name is looked up.
    ///
    /// `loader` has the game that the host plays.
    pub fn bind(address: SocketAddr, config: Config, loader: Loader) -> Result<Self, StartError> {
        let (name, ..) = Self::call_in(&config)?;
        let lost = |error| StartError::Host(excerpt(name), error);
        let mut hosts =
            Vec::from_iter(name.to_socket_addrs().map_err(|error| match error.kind() {
                io::ErrorKind::InvalidInput => lost(io::Error::other(
                    "give a name or an address with a port, such as example.org:7000",
                )),
                _ => lost(error),
            })?);
        if let Some(host) = hosts.iter().find(|host| host.port() == 0 || host.ip().is_unspecified())
        {
            return Err(StartError::Config(format!("nobody can be reached at {host}")));
        }
        let wire = if address == Self::ANY_PORT {
            Wire::new(Outgoing::to(&hosts).map_err(lost)?)
        } else {
            let problem = hosts.first().and_then(|&host| config::problem_between(address, host));
            hosts.retain(|&host| config::problem_between(address, host).is_none());
            problem
                .filter(|_| hosts.is_empty())
                .map_or(Ok(()), |problem| Err(StartError::Config(problem)))?;
            Wire::new(transport::bind(address)?)
        };
        Self::on(wire, hosts.into_iter().map(Address::new).collect(), config, loader)
    }

    /// Starts on a transport of your own, on which the host has the address `host`.
    pub fn new<Address: Clone + PartialEq + Send + Sync + 'static>(
        transport: impl Transport<Address> + 'static,
        host: Address,
        config: Config,
        loader: Loader,
    ) -> Result<Self, StartError> {
        Self::on(Wire::new(transport), vec![self::Address::new(host)], config, loader)
    }

    /// Talks to the host, after `elapsed` more real time. Once the world has arrived it gives the peer, which then
    /// catches up and takes its seat.
    pub fn update(&mut self, elapsed: Duration) -> Result<Option<Peer>, JoinError> {
        let received = self.download.as_ref().map(Download::received);
        let messages = self.dialer.as_mut().ok_or(JoinError::Over)?.receive(elapsed, self.hello);
        for message in messages {
            match message {
                FromHost::Chunk(chunk) => self.add(chunk)?,
                FromHost::Refusal(refusal) => return Err(refusal.into()),
                FromHost::Goodbye => return Err(JoinError::Over),
                FromHost::Wait => self.without_progress = Duration::ZERO,
                FromHost::Turns(_) => {}
            }
        }
        let has_more = self.download.as_ref().map(Download::received) != received;
        if let Some(whole) = self.download.as_ref().and_then(Download::whole) {
            let (welcome, run) = Welcome::unpack(whole, self.loader)?;
            return self.enter(welcome, run).map(Some);
        }

        let dialer = self.dialer.as_mut().ok_or(JoinError::Over)?;
        if self.next_receipt.is_due(elapsed, REPEAT_INTERVAL) || has_more {
            dialer.send(&FromGuest::Receipt(
                self.download.as_ref().map(Download::receipt).unwrap_or_default(),
            ));
        }
        let is_stuck =
            !has_more && dialer.connection.as_ref().is_some_and(|own| own.silence < DOUBT);
        self.without_progress =
            if is_stuck { self.without_progress + waited(elapsed) } else { Duration::ZERO };
        match dialer.rebuffed_by() {
            Some(VERSION) => Err(JoinError::WrongCode),
            Some(other) => Err(JoinError::NetworkVersion(other)),
            None if dialer.silence > self.config.timeout => {
                Err(JoinError::NoAnswer(excerpt(&self.host)))
            }
            None if self.without_progress > self.config.timeout.saturating_add(GRACE) => {
                Err(JoinError::Stalled)
            }
            None => Ok(None),
        }
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress {
        self.download.as_ref().map_or(Progress::Calling, |it| Progress::Loading {
            received: it.received() as u64,
            total: it.len as u64,
        })
    }

    fn call_in(config: &Config) -> Result<(&str, &Code, Option<Seat>), StartError> {
        config.check()?;
        match &config.access {
            Access::Join { code, host, seat } => Ok((host, code, *seat)),
            _ => Err(StartError::Config("a joiner needs `Config::joining`".into())),
        }
    }

    fn on(
        wire: Wire,
        hosts: Vec<Address>,
        config: Config,
        loader: Loader,
    ) -> Result<Self, StartError> {
        let (host, code, seat) = Self::call_in(&config)?;
        Ok(Self {
            dialer: Some(Dialer::new(wire, hosts, code, config.timeout)),
            hello: Hello {
                rules_version: RULES_VERSION,
                guest: unique_id(),
                wish: wish_for(seat),
                has: None,
            },
            host: host.into(),
            code: code.clone(),
            config,
            loader,
            download: None,
            next_receipt: Timer::default(),
            without_progress: Duration::ZERO,
        })
    }

    fn add(&mut self, chunk: Chunk) -> Result<(), JoinError> {
        let known = self.download.take().filter(|download| download.id == chunk.parcel);
        self.download
            .insert(known.or_else(|| Download::of(&chunk)).ok_or(JoinError::TooLarge)?)
            .add(chunk);
        Ok(())
    }

    fn enter(
        &mut self,
        Welcome { game: id, seat, speed, standing }: Welcome,
        run: Run,
    ) -> Result<Peer, JoinError> {
        if self.config.ticks.is_some_and(|ticks| ticks < standing.ticks) {
            return Err(JoinError::AlreadyPast(standing.ticks));
        }
        let seat = seat.map_or(Seat::Spectator, |seat| Seat::Player(standing.players[seat]));
        let config = self.config.clone().taking(seat).speed(speed);
        let game = Game::from_standing(run, standing, &config);
        let hello = Hello { wish: wish_for(Some(seat)), ..self.hello };
        let guest =
            Guest::new(self.dialer.take().ok_or(JoinError::Over)?, hello, id, &config, &game);
        self.download = None;
        Ok(Peer::of(game, guest, Some(self.code.clone())))
    }
}

fn wish_for(seat: Option<Seat>) -> Wish {
    match seat {
        None => Wish::AnyPlayer,
        Some(Seat::Player(number)) => Wish::Player(number),
        Some(Seat::Spectator) => Wish::Spectator,
    }
}

impl From<Refusal> for JoinError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::RulesVersion(other) => Self::RulesVersion(other),
            Refusal::NoSuchSeat { open } => Self::NoSuchSeat(open),
            Refusal::Taken => Self::Taken,
            Refusal::Full => Self::Full,
            Refusal::TooLarge => Self::TooLarge,
            Refusal::Over | Refusal::TooFarBehind | Refusal::OtherGame => Self::Over,
        }
    }
}

impl Drop for Joining {
    fn drop(&mut self) {
        self.dialer.iter_mut().for_each(Dialer::say_goodbye);
    }
}

impl fmt::Debug for Joining {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Joining")
            .field("host", &self.host)
            .field("progress", &self.progress())
            .finish_non_exhaustive()
    }
}

impl Progress {
    /// From 0 to 1.
    pub fn fraction(self) -> f32 {
        match self {
            Self::Calling => 0.0,
            Self::Loading { received, total } => received as f32 / total.max(1) as f32,
        }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Calling => f.write_str("calling the host"),
            Self::Loading { total, .. } => {
                write!(f, "loading the world, {:.0}% of {}", self.fraction() * 100.0, memory(total))
            }
        }
    }
}
