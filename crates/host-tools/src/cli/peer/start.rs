//! Making the peer: from a file, or by joining a host.

use std::{
    net::SocketAddr,
    thread,
    time::{Duration, Instant},
};

use super::{NAP, news::tell_of_pause};
use crate::{
    Loader,
    cli::{
        args::{PeerCommand, length},
        console::{Failure, tell},
        run::{self, Origin},
        signals::is_interrupted,
    },
    net::{Config, JoinError, Joining, Peer, Progress, Seat},
    text::printable,
};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

fn has_length(args: &PeerCommand) -> bool {
    args.run.flags.ticks.is_some() || args.run.flags.duration.is_some()
}

pub(super) fn from_file(
    args: &PeerCommand,
    listen: SocketAddr,
    config: Config,
    loader: Loader,
) -> Result<(Peer, Origin), Failure> {
    let (run, origin) = run::open(&args.run, loader)?;
    let ticks =
        length(args.run.flags.ticks, args.run.flags.duration.as_deref(), &run.world().view())?;
    let is_endless = config.seat() == Seat::Spectator && !has_length(args);
    let config = if is_endless { config } else { config.ticks(ticks) }.speed(args.speed);
    Ok((Peer::bind(listen, config, run).map_err(Failure::new)?, origin))
}

/// `None` after Ctrl-C.
pub(super) fn by_joining(
    args: &PeerCommand,
    listen: SocketAddr,
    config: Config,
    loader: Loader,
) -> Result<Option<(Peer, Origin)>, Failure> {
    let joining = Joining::bind(listen, config, loader).map_err(Failure::new)?;
    let Some(mut peer) = fetch(joining, Duration::from_secs(args.wait))? else { return Ok(None) };
    if has_length(args) {
        let flags = &args.run.flags;
        let (ticks, [played, hosts]) = (
            length(flags.ticks, flags.duration.as_deref(), &peer.confirmed().world().view())?,
            peer.ticks(),
        );
        if ticks < played {
            return Err(Failure::new(JoinError::AlreadyPast(played)));
        } else if ticks > hosts {
            tell("warning", format_args!("the host ends the game after {hosts} ticks"));
        }
        peer.end_after(ticks);
    }
    Ok(Some((peer, Origin { is_save: false, maps: Vec::new() })))
}

/// A host may start after those who join it.
fn fetch(mut joining: Joining, wait: Duration) -> Result<Option<Peer>, Failure> {
    let began = Instant::now();
    let (mut last, mut told, mut has_warned) = (began, (began, joining.progress()), false);
    tell("joining", told.1);
    while !is_interrupted() {
        thread::sleep(NAP);
        let now = Instant::now();
        match joining.update(now - last) {
            Ok(None) => {}
            Ok(peer) => return Ok(peer),
            Err(silence @ JoinError::NoAnswer(_)) if now - began < wait => {
                if !std::mem::replace(&mut has_warned, true) {
                    tell(
                        "warning",
                        format_args!("{silence}; still calling, for up to {} s", wait.as_secs()),
                    );
                }
            }
            Err(error) => return Err(Failure::new(error)),
        }
        last = now;
        match joining.progress() {
            Progress::Calling if now - began > wait + PROGRESS_INTERVAL => {
                return Err(Failure::new(JoinError::NoAnswer(format!(
                    "the host in {} s",
                    wait.as_secs()
                ))));
            }
            progress
                if progress != told.1
                    && (told.1 == Progress::Calling || now - told.0 > PROGRESS_INTERVAL) =>
            {
                tell("joining", progress);
                told = (now, progress);
            }
            _ => {}
        }
    }
    Ok(None)
}

pub(super) fn announce(peer: &Peer) {
    let (seat, run) = (peer.seat(), peer.confirmed());
    let Some(address) = peer.address() else {
        tell(
            "joined",
            format_args!("{} at tick {}, as {seat}", printable(run.title()), run.world().tick()),
        );
        return peer
            .status()
            .paused_by
            .into_iter()
            .for_each(|player| tell_of_pause(player, run.world().tick()));
    };
    if let Some(code) = peer.code() {
        tell("code", printable(&code.to_string()));
    }
    tell("listening", format_args!("on {address}, as {seat}"));
}
