//! The `thorp` command, which a game makes its own with one call.
//!
//! ```no_run
//! # use thorp_core::{Game, Standard};
//! # #[derive(Clone, serde::Serialize, serde::Deserialize)]
//! # struct MyGame {}
//! # impl Game for MyGame { const NAME: &str = "mine"; type Policy = Standard; }
//! fn main() -> std::process::ExitCode {
//!     thorp_tools::cli::main(thorp_tools::Loader::of::<MyGame>())
//! }
//! ```

mod args;
mod blueprints;
mod carry;
mod console;
mod input;
mod output_file;
mod past;
mod peer;
mod progress;
mod run;
mod run_files;
mod signals;
mod sweep;

use std::process::ExitCode;

use args::{Action, Args, CheckArgs, RunArgs};
use clap::Parser;
use console::{Failure, Outcome, print_result, tell};
use input::Input;

use crate::{Loader, Scenario, file::Format, report};

/// Runs the command with the program's arguments, and with the game of `loader` in every world that it opens.
pub fn main(loader: Loader) -> ExitCode {
    let args = Args::parse();
    let outcome = match args.action.unwrap_or(Action::Run(RunArgs { file: None, flags: args.run }))
    {
        Action::Run(args) => run::run(&args, loader),
        Action::Check(args) => check(&args, loader),
        Action::Import { files } => blueprints::import(&files),
        Action::Inspect(args) => past::inspect(&args, loader),
        Action::Verify { recording } => past::verify(Input(&recording, loader)),
        Action::Diff { a, b } => past::diff(Input(&a, loader), Input(&b, loader)),
        Action::Carry(args) => carry::carry(&args, loader),
        Action::Sweep(args) => sweep::sweep(&args, loader),
        Action::Peer(args) => peer::peer(&args, loader),
        Action::Show { name } => print_result(|out| {
            out.write_all(Scenario::built_in_text(&name).unwrap_or_default().as_bytes())
        })
        .map(|()| Outcome::Success),
    };
    match outcome {
        Ok(outcome) => outcome.into(),
        Err(failure) => {
            tell("error", failure);
            Outcome::BadInput.into()
        }
    }
}

fn check(args: &CheckArgs, loader: Loader) -> Result<Outcome, Failure> {
    if Format::of_file(&args.file) != Format::Other {
        return Err(Failure::of_file(
            &args.file,
            "is not a scenario; `thorp inspect` shows saves and recordings",
        ));
    }
    let scenario = loader.open_scenario(&args.file, &args.set)?;
    print_result(|out| report::write_needs(&scenario, out))?;
    console::tell_warnings(scenario.warnings());
    Ok(if args.strict && !scenario.warnings().is_empty() {
        Outcome::Found
    } else {
        Outcome::Success
    })
}
