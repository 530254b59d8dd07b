//! The `thorp` command.

mod args;
mod blueprints;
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
mod typed;

use std::process::ExitCode;

use args::{Action, Args, CheckArgs, RunArgs};
use clap::Parser;
use console::{Failure, Outcome, print_result, tell};
use thorp_tools::file::Format;
use thorp_tools::{Scenario, report};

fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = match args.action.unwrap_or(Action::Run(RunArgs { file: None, flags: args.run }))
    {
        Action::Run(args) => run::run(&args),
        Action::Check(args) => check(&args),
        Action::Import { files } => blueprints::import(&files),
        Action::Inspect(args) => past::inspect(&args),
        Action::Verify { recording } => past::verify(&recording),
        Action::Diff { a, b } => past::diff(&a, &b),
        Action::Sweep(args) => sweep::sweep(&args),
        Action::Peer(args) => peer::peer(&args),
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

fn check(args: &CheckArgs) -> Result<Outcome, Failure> {
    if Format::of_file(&args.file) != Format::Other {
        return Err(Failure::of_file(
            &args.file,
            "is not a scenario; `thorp inspect` shows saves and recordings",
        ));
    }
    let scenario = Scenario::open(&args.file, &args.set)?;
    print_result(|out| report::write_needs(&scenario, out))?;
    console::tell_warnings(scenario.warnings());
    Ok(if args.strict && !scenario.warnings().is_empty() {
        Outcome::Found
    } else {
        Outcome::Success
    })
}
