//! Homestead: walk the valley, build houses, and fill them with newcomers.

mod controls;
mod looks;

use std::{fs::File, io::BufWriter, path::PathBuf};

use bevy::prelude::*;
use bevy_thorp::*;
use clap::Parser;
use thorp_tools::net::NetworkArgs;

/// WASD walks and Shift runs. A click places a house, and B rings the bell for newcomers.
/// P pauses, F5 saves and F9 loads. F12 shows Thorp's panels.
#[derive(Parser, Resource)]
struct Args {
    /// Record the game, for homestead-viewer
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    network: NetworkArgs,
}

fn main() -> AppExit {
    let args = Args::parse();
    let thorp = ThorpPlugin::asset("homestead.toml")
        .with_loader(homestead::LOADER)
        .with_network(args.network.config());
    App::new()
        .add_plugins((DefaultPlugins, thorp, controls::plugin, looks::plugin))
        .add_plugins(thorp_viewer::PanelsPlugin::default())
        .add_systems(Update, record.run_if(resource_exists::<Thorp>.and_then(run_once)))
        .add_systems(Last, give_up.run_if(not(resource_exists::<Thorp>)))
        .insert_resource(args)
        .run()
}

fn record(args: Res<Args>, mut thorp: ResMut<Thorp>) {
    if let Some(path) = &args.record
        && let Err(error) =
            File::create_new(path).and_then(|file| thorp.record(BufWriter::new(file)))
    {
        error!("{} cannot be written: {error}", path.display());
    }
}

fn give_up(problems: MessageReader<ThorpProblem>, mut exit: MessageWriter<AppExit>) {
    exit.write_batch((!problems.is_empty()).then(AppExit::error));
}
