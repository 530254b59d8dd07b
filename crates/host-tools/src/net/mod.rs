//! Network games for two to four players and their spectators, in lockstep or with rollback.
//!
//! Each machine has a [`Peer`], made from the same [`Run`](crate::Run). Only commands and hashes
//! travel, over [GGRS](ggrs). Peers are trusted not to cheat, and traffic is not encrypted.
//!
//! ```no_run
//! use std::time::Duration;
//! use thorp_tools::{Scenario, net::{Config, Peer}};
//!
//! let config = Config::player(0).peer(1, "192.168.1.21:7000".parse()?);
//! let run = Scenario::open("village", &[])?.start();
//! let mut peer = Peer::bind("192.168.1.20:7000".parse()?, config, run)?;
//! peer.give(&r#"do = "sleep", agent = "ada""#.parse()?)?;
//!
//! // In each frame:
//! peer.update(Duration::from_millis(16), |tick| println!("{:?}", tick.events()));
//! let to_draw = peer.newest().world();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// From the wire up:
// - `transport`, `datagram`, `fragment`: how a message travels.
// - `membership`, `greeting`, `watchdog`: who is there, with the same game, and whether that gets on.
// - `session`, `players`, `spectators`: GGRS, which turns each seat's inputs into one list of turns.
// - `input`, `order`: what an input holds.
// - `game`, `audit`, `forecast`: the world that the turns lead to.

#[cfg(feature = "net-args")]
mod args;
mod audit;
mod config;
mod datagram;
mod forecast;
mod fragment;
mod game;
mod greeting;
mod input;
mod membership;
mod order;
mod pace;
mod peer;
mod players;
mod role;
mod session;
mod spectators;
mod status;
mod transport;
mod watchdog;

#[cfg(feature = "net-args")]
pub use args::PeerArgs;
pub use config::{Config, Mode, StartError};
pub use game::Confirmed;
pub use greeting::{Difference, Disagreement};
pub use order::NotSent;
pub use peer::Peer;
pub use status::{Desync, Link, Member, Seat, State, Status};
pub use transport::Transport;
