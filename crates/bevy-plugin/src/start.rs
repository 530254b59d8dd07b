//! Starting a world, in place of the one before.

use std::net::SocketAddr;

use bevy_ecs::prelude::*;
use thorp_tools::{
    Run,
    net::{Config, Peer},
};

use crate::{Driver, DriverMaker, Thorp, ThorpEntities, ThorpProblem, ThorpStarted};

/// A Bevy command that starts a world in place of the one before: `commands.queue(Start::from(run))`.
///
/// It is made from a [`Run`] for a local game, or from a [`Peer`] for a network game. To load a save, start
/// the run that a [`Loader`](thorp_tools::Loader) makes of it.
#[derive(Debug)]
pub enum Start {
    #[doc(hidden)]
    Run(Box<Run>),
    #[doc(hidden)]
    Peer(Box<Peer>),
}

impl From<Run> for Start {
    fn from(run: Run) -> Self {
        Self::Run(run.into())
    }
}

impl From<Peer> for Start {
    fn from(peer: Peer) -> Self {
        Self::Peer(peer.into())
    }
}

/// Makes the first run that is started a network game.
#[derive(Resource, Clone)]
pub(crate) struct Network(pub(crate) SocketAddr, pub(crate) Config);

impl Command for Start {
    type Out = ();

    fn apply(self, world: &mut World) {
        let start = match (self, world.remove_resource()) {
            (Self::Run(run), Some(Network(address, config))) => {
                Peer::bind(address, config, *run).inspect(announce).map(Self::from)
            }
            (start, _) => Ok(start),
        };
        match start {
            Ok(start) => drive(world.resource::<DriverMaker>().0(start), world),
            Err(error) => _ = world.write_message(ThorpProblem::logged(error)),
        }
    }
}

fn announce(peer: &Peer) {
    if let Some((address, code)) = peer.address().zip(peer.code()) {
        tracing::info!("hosting on {address}, with the code {code}");
    }
}

pub(crate) fn drive(driver: Box<dyn Driver>, world: &mut World) {
    let old = world.get_resource_mut::<ThorpEntities>().map(|mut old| std::mem::take(&mut *old));
    old.iter().flat_map(ThorpEntities::all).for_each(|entity| _ = world.try_despawn(entity));
    world.insert_resource(Thorp::new(driver));
    world.write_message(ThorpStarted);
}
