//! The flags that make a program a peer.

use std::{net::SocketAddr, time::Duration};

use clap::builder::Resettable::Reset;

use super::{Code, Config, Joining, Mode, Peer, Seat, StartError};
use crate::Run;

/// The flags of `thorp peer` that say who plays and how, to `#[command(flatten)]` into a command
/// line of `clap` 4. With none of them there is no network game.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
#[command(group = clap::ArgGroup::new("net_others").args(["peer", "open", "join"]))]
#[command(mut_group("net_seat", |group| group.arg("join").multiple(true)))]
#[command(mut_arg("player", |arg| arg.requires(Reset).requires("net_others").conflicts_with("watch")))]
#[command(mut_arg("player", |arg| arg.help("Be the player with this number")))]
#[command(mut_arg("peer", |arg| arg.requires("listen")))]
pub struct NetworkArgs {
    #[command(flatten)]
    common: PeerArgs,
    /// Host a game that others join with a code, as these players or as spectators
    #[arg(long, value_name = "N,N", value_delimiter = ',', requires_all = ["player", "listen"])]
    #[arg(conflicts_with_all = ["spectator", "watch"], help_heading = HEADING)]
    open: Vec<u8>,
    /// Join the open game at this name or address, such as example.org:7000; without --player, in any free seat
    #[arg(long, value_name = "HOST:PORT", requires = "code")]
    #[arg(conflicts_with_all = ["spectator", "watch"], help_heading = HEADING)]
    join: Option<String>,
    /// The code of an open game [default: a host makes one up]
    #[arg(long, requires = "net_others", conflicts_with_all = ["peer", "watch"], help_heading = HEADING)]
    code: Option<Code>,
    /// Join as a spectator
    #[arg(long, requires = "join", conflicts_with_all = ["player", "watch"], help_heading = HEADING)]
    spectate: bool,
}

/// Those of the [`NetworkArgs`] that a mesh needs, for a program that has no open games.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
#[command(group = clap::ArgGroup::new("net_seat").args(["player", "watch"]))]
pub struct PeerArgs {
    /// Be the player with this number. The lowest number in a game is its host and admin
    #[arg(long, value_name = "N", requires_all = ["listen", "peer"], help_heading = HEADING)]
    player: Option<u8>,
    /// The address to listen on, such as 192.168.1.20:7000
    #[arg(long, value_name = "ADDR", value_parser = address, requires = "net_seat")]
    #[arg(help_heading = HEADING)]
    listen: Option<SocketAddr>,
    /// Another player and its address; give each of them
    #[arg(long, value_name = "N=ADDR", value_parser = numbered_address, num_args = 1)]
    #[arg(requires = "net_seat", conflicts_with = "watch", help_heading = HEADING)]
    peer: Vec<(u8, SocketAddr)>,
    /// Send the game to a spectator at this address
    #[arg(long, value_name = "ADDR", value_parser = address)]
    #[arg(requires = "net_seat", conflicts_with = "watch", help_heading = HEADING)]
    spectator: Vec<SocketAddr>,
    /// Be a spectator of the player at this address
    #[arg(long, value_name = "ADDR", value_parser = address, requires = "listen")]
    #[arg(help_heading = HEADING)]
    watch: Option<SocketAddr>,
    /// What to do about commands that have not arrived yet [default: rollback]
    #[arg(long, requires = "net_seat", help_heading = HEADING)]
    mode: Option<Mode>,
    /// The ticks from giving a command to seeing it happen [default: 2]
    #[arg(long, value_name = "N", requires = "net_seat", help_heading = HEADING)]
    delay: Option<u8>,
    /// The silence after which another is taken to be gone [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "net_seat")]
    #[arg(help_heading = HEADING)]
    timeout: Option<Duration>,
}

const HEADING: &str = "Network game";

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.parse().map_err(|_| "give an IP address and a port, such as 127.0.0.1:7000 or [::1]:7000")
}

fn numbered_address(text: &str) -> Result<(u8, SocketAddr), &'static str> {
    let parts = text.split_once('=').and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    let (number, rest) = parts.ok_or("give a player and its address, such as 1=127.0.0.1:7001")?;
    Ok((number, address(rest)?))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds, such as 5")
}

impl PeerArgs {
    /// The address to listen on and the settings, for [`Peer::bind`], if a game was asked for.
    pub fn config(&self) -> Option<(SocketAddr, Config)> {
        let mut config = self.player.map(Config::player).or(self.watch.map(Config::watching))?;
        config = self.peer.iter().fold(config, |config, &(number, at)| config.peer(number, at));
        config = self.spectator.iter().copied().fold(config, Config::spectator);
        Some((self.listen?, self.tuned(config)))
    }

    /// Starts a peer on a copy of `run`, if a game was asked for.
    pub fn start(&self, run: &Run) -> Result<Option<Peer>, StartError> {
        self.config().map(|(listen, config)| Peer::bind(listen, config, run.clone())).transpose()
    }

    fn tuned(&self, config: Config) -> Config {
        Config {
            mode: self.mode.unwrap_or(config.mode),
            delay: self.delay.unwrap_or(config.delay),
            timeout: self.timeout.unwrap_or(config.timeout),
            ..config
        }
    }
}

impl NetworkArgs {
    /// The address to listen on and the settings, if a game was asked for. They are for [`Peer::bind`], or with
    /// [`Config::is_joining`] for [`Joining::bind`].
    ///
    /// For a host without `--code`, each call makes up another, which [`Peer::code`] gives.
    pub fn config(&self) -> Option<(SocketAddr, Config)> {
        let Some((host, code)) = self.join.as_ref().zip(self.code.clone()) else {
            let (listen, config) = self.common.config()?;
            return Some(match &self.open[..] {
                [] => (listen, config),
                open => (
                    listen,
                    config.open(open.to_vec(), self.code.clone().unwrap_or_else(Code::generate)),
                ),
            });
        };
        let seat =
            self.common.player.map(Seat::Player).or(self.spectate.then_some(Seat::Spectator));
        let config = seat.into_iter().fold(Config::joining(host, code), Config::taking);
        Some((self.common.listen.unwrap_or(Joining::ANY_PORT), self.common.tuned(config)))
    }
}
