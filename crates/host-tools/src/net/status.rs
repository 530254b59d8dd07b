//! How a game stands.

use std::{fmt, net::SocketAddr, path::PathBuf, time::Duration};

use thorp_core::{StateHash, Tick};

use super::Disagreement;
use crate::text::printable;

/// How a game stands, as one peer sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// Whether it has begun, goes on or has ended, and why.
    pub state: State,
    /// The host, the other players in order, and then the spectators that this peer knows of.
    pub members: Vec<Member>,
    /// How often a prediction was wrong, and its ticks were played again.
    pub rollbacks: u64,
    /// Up to this tick, all players have reported the same hashes as this peer has.
    pub in_step_until: Tick,
    /// The player who has paused the game, for as long as it stands still.
    pub paused_by: Option<u8>,
}

/// Whether a game has begun, goes on or has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// Not all are there yet.
    Waiting,
    /// It goes on or is [paused](Status::paused_by), and no hash has differed.
    Playing,
    /// It has run for [`Config::ticks`](super::Config::ticks), and all ended on the same hash.
    Finished,
    /// It never began, since another is not set up for the same game.
    Refused(Disagreement),
    /// It has stopped, since two peers computed different worlds.
    Desynced(Desync),
    /// The others have gone on without this peer, or the player whom it watched is gone.
    CutOff,
    /// It has stopped, since it made no progress although the others were heard, for
    /// [`Config::timeout`](super::Config::timeout) and five seconds more.
    Stalled,
    /// This peer has joined or come back, and hurries through the ticks that it has missed.
    CatchingUp,
    /// The host of an open game has left it.
    HostLeft,
    /// The host of an open game has not been heard for [`Config::timeout`](super::Config::timeout).
    /// [`Peer::reconnect`](super::Peer::reconnect) tries again.
    HostLost,
    /// While this peer was silent, its place in an open game went to another.
    SeatTaken,
}

/// The first tick for which another's hash is not this peer's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// When.
    pub tick: Tick,
    /// The other.
    pub player: u8,
    /// This peer's hash.
    pub here: StateHash,
    /// The other's.
    pub there: StateHash,
    /// The recording of the step to that tick, for `thorp diff`, or why it could not be written.
    pub recording: Result<PathBuf, String>,
}

/// A player or a spectator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Which.
    pub seat: Seat,
    /// Whether it is this peer.
    pub is_me: bool,
    /// Whether it is the admin.
    pub is_host: bool,
    /// Its address, if this peer talks to it.
    pub address: Option<SocketAddr>,
    /// Whether it is there.
    pub link: Link,
    /// The time there and back, once it is measured.
    pub ping: Option<Duration>,
    /// For a player who is gone, the first tick that was played without it.
    pub left_at: Option<Tick>,
    /// For a player who is in its seat, the first tick since it took that or came back to it.
    pub joined_at: Option<Tick>,
}

/// A place in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seat {
    /// It is the player with this number, and commands that player's faction.
    Player(u8),
    /// It gives no commands.
    Spectator,
}

/// Whether a [`Member`] is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Link {
    /// It has not been heard yet.
    Awaited,
    /// It is there.
    Connected,
    /// It has not been heard for a while, and will be gone if that lasts.
    Silent,
    /// It has left or vanished. It can come back only to an open game.
    Gone,
    /// It is not set up for the same game.
    Refused,
    /// It is a seat of an open game that nobody has taken yet.
    Free,
    /// It is joining, and has so many percent of the world.
    Loading(u8),
    /// It has the world, and plays the ticks that it has missed.
    CatchingUp,
}

impl State {
    /// Whether more ticks may come.
    pub fn is_on(&self) -> bool {
        matches!(self, Self::Waiting | Self::Playing | Self::CatchingUp)
    }
}

impl Member {
    pub(super) fn new(seat: Seat) -> Self {
        Self {
            seat,
            is_me: false,
            is_host: false,
            address: None,
            link: Link::Connected,
            ping: None,
            left_at: None,
            joined_at: None,
        }
    }

    pub(super) fn own_spectator() -> Self {
        Self { is_me: true, ..Self::new(Seat::Spectator) }
    }
}

impl Seat {
    /// Its number, unless it is a spectator's.
    pub fn player(self) -> Option<u8> {
        if let Self::Player(number) = self { Some(number) } else { None }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(number) => write!(f, "player {number}"),
            Self::Spectator => f.write_str("spectator"),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Awaited => "awaited",
            Self::Connected => "connected",
            Self::Silent => "silent",
            Self::Gone => "gone",
            Self::Refused => "refused",
            Self::Free => "free",
            Self::Loading(percent) => return f.pad(&format!("loading, {percent}%")),
            Self::CatchingUp => "catching up",
        })
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Waiting => f.write_str("waiting for the others"),
            Self::Playing => f.write_str("in step"),
            Self::Finished => f.write_str("finished in step"),
            Self::Refused(disagreement) => disagreement.fmt(f),
            Self::Desynced(desync) => desync.fmt(f),
            Self::CutOff => f.write_str("cut off from the game"),
            Self::Stalled => f.write_str("the game has stalled"),
            Self::CatchingUp => f.write_str("catching up"),
            Self::HostLeft => f.write_str("the host has left"),
            Self::HostLost => f.write_str("the host is no longer heard"),
            Self::SeatTaken => f.write_str("another has taken this seat"),
        }
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, player, here, there, recording } = self;
        write!(f, "desync at tick {tick}: the hash is {here} here and {there} at player {player}")?;
        match recording {
            Ok(path) => write!(f, "; it is recorded in {}", printable(&path.to_string_lossy())),
            Err(problem) => write!(f, "; {problem}"),
        }
    }
}
