//! A Thorp village in a Bevy app: stepped at its own rate, alone or over a network, with an entity for each
//! agent, node and store. It needs no window and no renderer.
//!
//! ```
//! use bevy_app::prelude::*;
//! use bevy_ecs::prelude::*;
//! use bevy_thorp::*;
//!
//! fn greet(newcomers: Query<&Name, Added<ThorpAgent>>) {
//!     newcomers.iter().for_each(|name| println!("{name} is here"));
//! }
//!
//! let run = thorp_tools::Scenario::open("valley", &[])?.start();
//! App::new()
//!     .add_plugins((bevy_time::TimePlugin, ThorpPlugin::run(run)))
//!     .add_systems(Update, greet.in_set(ThorpSystems::React))
//!     .update();
//! # Ok::<(), thorp_tools::ScenarioError>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | Starting, and loading a save | [`ThorpPlugin`], [`Start`], [`ScenarioAsset`] |
//! | Where your systems go | [`ThorpSystems`] |
//! | Hosting and joining | [`ThorpPlugin::with_network`], [`ThorpJoining`] |
//! | Reading, pausing, saving, rewinding and recording | [`Thorp`] |
//! | Changing the world, and hearing of it | [`ThorpCommand`], [`ThorpEvent`], [`ThorpProblem`] |
//! | Drawing | [`ThorpAgent`], [`ThorpNode`], [`ThorpStore`], [`ThorpEntities`], [`ThorpPlane`] |
//!
//! A local game follows Bevy's `Time<Virtual>`, which pauses it and sets its speed. A network game follows
//! real time.

#![forbid(unsafe_code)]

mod asset;
mod driver;
mod entities;
mod joining;
mod messages;
mod plane;
mod plugin;
mod start;
mod thorp;

pub use asset::ScenarioAsset;
#[doc(hidden)]
pub use driver::{Driver, DriverMaker, Elapsed};
pub use entities::{ThorpAgent, ThorpEntities, ThorpNode, ThorpStore};
pub use joining::ThorpJoining;
pub use messages::{ThorpCommand, ThorpEvent, ThorpProblem, ThorpStarted};
pub use plane::ThorpPlane;
pub use plugin::{ThorpPlugin, ThorpSystems};
pub use start::Start;
pub use thorp::Thorp;
pub use {thorp_core, thorp_tools};
