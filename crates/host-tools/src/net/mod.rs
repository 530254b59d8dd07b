//! Network games for up to four players and their spectators, in lockstep or with rollback. Each machine has a
//! [`Peer`], and peers are trusted not to cheat.
//!
//! An **open game** has a host, which starts at once. Whoever has its [`Code`] can [join](Joining) at any time, and
//! is sent the world. Its traffic is encrypted.
//!
//! ```no_run
//! use thorp_tools::{Scenario, net::{Code, Config, Peer}};
//!
//! let code = Code::generate();
//! println!("the code is {code}");
//! let run = Scenario::open("valley", &[])?.start();
//! let peer = Peer::bind("192.168.1.20:7000".parse()?, Config::player(0).open([1, 2, 3], code), run)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! In a **mesh**, all players name each other and start from the same [`Run`](crate::Run). Only commands and hashes
//! travel, over [GGRS](ggrs), and they are not encrypted.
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

// - `mesh` and `open` each turn the seats' inputs into one `log` of turns, over a `transport`.
// - `input`, `order`: what an input holds.
// - `game`, `audit`, `forecast`: the world that the turns lead to.

#[cfg(feature = "net-args")]
mod args;
mod audit;
mod config;
mod forecast;
mod game;
mod input;
mod log;
mod mesh;
mod open;
mod order;
mod pace;
mod peer;
mod status;
mod transport;

#[cfg(feature = "net-args")]
pub use args::{NetworkArgs, PeerArgs};
pub use config::{Config, Mode, StartError};
pub use game::Confirmed;
pub use mesh::{Difference, Disagreement};
pub use open::{Code, EmptyCode, JoinError, Joining, Progress};
pub use order::NotSent;
pub use peer::Peer;
pub use status::{Desync, Link, Member, Seat, State, Status};
pub use transport::Transport;

/// It goes up with any change to what peers send.
const VERSION: u8 = 3;
