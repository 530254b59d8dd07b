//! The plugin, and the order of its systems.

use std::{net::SocketAddr, sync::Mutex};

use bevy_app::prelude::*;
use bevy_asset::{AssetPath, prelude::*};
use bevy_ecs::prelude::*;
use thorp_tools::{
    Loader, Run,
    net::{Config, Joining, Peer},
};

use crate::{
    Driver, DriverMaker, ScenarioAsset, Start, Thorp, ThorpAgent, ThorpCommand, ThorpEntities,
    ThorpEvent, ThorpJoining, ThorpNode, ThorpPlane, ThorpProblem, ThorpStarted, ThorpStore,
    asset::{self, ScenarioLoader, Watched},
    entities, joining,
    start::{self, Network},
    thorp,
};

/// The parts of a frame, in `Update` and in this order. They run only while there is a [`Thorp`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ThorpSystems {
    /// For your systems that write [`ThorpCommand`]s, which are then given in the same frame.
    Input,
    /// The plugin gives the commands, plays the ticks that are due, and writes the [`ThorpEvent`]s.
    Step,
    /// The plugin spawns, despawns and moves the entities.
    Sync,
    /// For your systems that read the world, the events and the entities.
    React,
}

type First = Box<dyn FnOnce(&mut World) + Send>;

/// Runs a Thorp world. It needs Bevy's `TimePlugin`, which `MinimalPlugins` and `DefaultPlugins` have. By
/// default it waits for a [`Start`].
#[derive(Default)]
#[must_use]
pub struct ThorpPlugin {
    /// What starts the first world. A plugin is built through a shared reference.
    first: Mutex<Option<First>>,
    loader: Loader,
    network: Option<Network>,
    plane: ThorpPlane,
    lacks_entities: bool,
}

impl ThorpPlugin {
    /// Starts with this run.
    pub fn run(run: Run) -> Self {
        Self::starting(|world| Start::from(run).apply(world))
    }

    /// Starts with this network game.
    pub fn peer(peer: Peer) -> Self {
        Self::starting(|world| Start::from(peer).apply(world))
    }

    /// Starts with the scenario in this asset once that has loaded, and again whenever it changes. It needs
    /// Bevy's `AssetPlugin` before it, and the feature `file_watcher` to see changes on disk.
    pub fn asset(path: impl Into<AssetPath<'static>>) -> Self {
        let path = path.into();
        Self::starting(|world| {
            assert!(
                world.contains_resource::<Assets<ScenarioAsset>>(),
                "add Bevy's AssetPlugin before ThorpPlugin::asset"
            );
            world.insert_resource(Watched(world.resource::<AssetServer>().load(path)));
        })
    }

    /// Reads assets with this loader, and so for its game.
    pub fn with_loader(self, loader: Loader) -> Self {
        Self { loader, ..self }
    }

    /// Plays the first run as a network game, at this address and with these settings, if there are any.
    /// `NetworkArgs::config` gives them from the command line. With a [`Config::joining`], the host's world takes the
    /// place of that run.
    pub fn with_network(self, network: Option<(SocketAddr, Config)>) -> Self {
        Self { network: network.map(|(address, config)| Network(address, config)), ..self }
    }

    /// Lays the world in this plane.
    pub fn with_plane(self, plane: ThorpPlane) -> Self {
        Self { plane, ..self }
    }

    /// Makes no entities, for an app that draws from [`Thorp::world`] or not at all.
    pub fn without_entities(self) -> Self {
        Self { lacks_entities: true, ..self }
    }

    #[doc(hidden)]
    pub fn driven_by(driver: impl Driver) -> Self {
        Self::starting(|world| start::drive(Box::new(driver), world))
    }

    fn starting(first: impl FnOnce(&mut World) + Send + 'static) -> Self {
        Self { first: Mutex::new(Some(Box::new(first))), ..Self::default() }
    }
}

impl Plugin for ThorpPlugin {
    fn build(&self, app: &mut App) {
        use ThorpSystems::*;
        app.add_message::<ThorpCommand>()
            .add_message::<ThorpEvent>()
            .add_message::<ThorpStarted>()
            .add_message::<ThorpProblem>()
            .register_type::<ThorpAgent>()
            .register_type::<ThorpNode>()
            .register_type::<ThorpStore>()
            .register_type::<ThorpPlane>()
            .init_resource::<DriverMaker>()
            .insert_resource(self.plane)
            .configure_sets(
                Update,
                (Input, Step, Sync, React).chain().run_if(resource_exists::<Thorp>),
            )
            .add_systems(PreUpdate, joining::join.run_if(resource_exists::<ThorpJoining>))
            .add_systems(Update, thorp::step.in_set(Step));
        if !self.lacks_entities {
            let sync = (entities::spawn_and_despawn, entities::move_agents).chain();
            app.init_resource::<ThorpEntities>().add_systems(Update, sync.in_set(Sync));
        }
        let mut first = self.first.lock().ok().and_then(|mut first| first.take());
        match self.network.clone() {
            Some(network) if network.1.is_joining() => first = Some(join(network, self.loader)),
            Some(network) => _ = app.insert_resource(network),
            None => {}
        }
        // By then every plugin is built, and `Startup` finds the world there.
        let mut first = first.map(Mutex::new);
        app.add_systems(PreStartup, move |world: &mut World| {
            first
                .take()
                .and_then(|it| it.into_inner().ok())
                .into_iter()
                .for_each(|start| start(world));
        });

        let Some(assets) = app.get_added_plugins::<AssetPlugin>().pop() else { return };
        let folder = bevy_asset::io::file::FileAssetReader::get_base_path().join(&assets.file_path);
        app.init_asset::<ScenarioAsset>()
            .register_asset_loader(ScenarioLoader { loader: self.loader, folder })
            .add_systems(PreUpdate, asset::start_when_loaded.run_if(resource_exists::<Watched>));
    }
}

fn join(Network(address, config): Network, loader: Loader) -> First {
    Box::new(move |world| match Joining::bind(address, config, loader) {
        Ok(joining) => world.insert_resource(ThorpJoining::from(joining)),
        Err(error) => _ = world.write_message(ThorpProblem::logged(error)),
    })
}
