//! The `thorp-viewer` command.

mod args;
mod drawing;
mod grounds;
mod screenshot;
mod window;

use std::{io::Write, process::ExitCode};

use args::Args;
use clap::Parser;
use directories::ProjectDirs;
use screenshot::Picture;
use thorp_core::Tick;
use thorp_tools::Loader;

use crate::Viewer;

/// As `thorp` has it.
const FAILED: u8 = 2;

/// Runs the viewer with the program's arguments, and with the game of `loader` in every world that it opens.
pub fn main(loader: Loader) -> ExitCode {
    match run(Args::parse(), loader) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            complain(&problem);
            FAILED.into()
        }
    }
}

fn run(args: Args, loader: Loader) -> Result<(), String> {
    let mut viewer = Viewer::open_for(loader, args.file.as_deref())?;
    // A picture should show the file, and not what some earlier day left.
    if let Some(folders) = ProjectDirs::from("", "", "thorp").filter(|_| args.screenshot.is_none())
    {
        let folder = folders
            .state_dir()
            .unwrap_or(folders.data_local_dir())
            .join(loader.game_name().unwrap_or_default());
        viewer.keep_in(
            folder,
            args.file.is_none() && args.at.is_none() && args.game.config().is_none(),
        );
    }
    if let Some((listen, config)) = args.game.config() {
        viewer.start_network_game(listen, config)?;
    }
    let first_tick = args.screenshot.is_some().then(|| viewer.run().world().tick());
    if let Some(tick) = args.at.map(Tick).or(first_tick) {
        viewer.go_to(tick)?;
    }
    if let Some(name) = &args.select {
        viewer.select(name)?;
    }
    let picture =
        args.screenshot.map(|path| Picture::new(path, args.file.as_deref())).transpose()?;
    window::run(viewer, args.size, picture)
}

fn complain(problem: &str) {
    // With no standard error there is nobody to tell.
    let _ = writeln!(std::io::stderr(), "error: {}", problem.trim_end());
}
