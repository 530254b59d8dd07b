//! The commands and their flags.

use std::path::PathBuf;

use crate::{Override, Scenario, net::NetworkArgs, text::printable};
use clap::{Parser, Subcommand, builder::PossibleValuesParser};
use thorp_core::{TickRate, Ticks, View};

use crate::cli::{console::Failure, sweep::SweepArgs};

const DEFAULT_SECONDS: u32 = 600;

/// A deterministic village simulation. With no command, it runs the built-in village.
#[derive(Parser)]
#[command(
    name = "thorp",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Exit status: 0 for success, 1 when a check, verify, diff or peer finds something, 2 for bad input or usage, \
                  130 after Ctrl-C."
)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) action: Option<Action>,
    #[command(flatten)]
    pub(crate) run: RunFlags,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Run a scenario or go on from a save, and print its report
    Run(RunArgs),
    /// Validate a scenario, say what capacities and RAM it needs, and warn of likely mistakes
    Check(CheckArgs),
    /// Print a scenario made from .ngaoblueprint files
    Import {
        /// Entity and scenario blueprints, or folders of them, in any order
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Show a save, or a recording at any tick
    Inspect(InspectArgs),
    /// Play a recording again, and check each hash that it stores
    Verify {
        /// A file that `thorp run --record` wrote
        recording: PathBuf,
    },
    /// Name the first tick, thing and field in which two saves or recordings differ
    Diff {
        /// A save or a recording
        a: PathBuf,
        /// Another
        b: PathBuf,
    },
    /// Carry a save over into a later version of its scenario, and name what does not come along
    Carry(CarryArgs),
    /// Run many seeds and settings on all cores, and print a CSV row for each
    Sweep(Box<SweepArgs>),
    /// Host, join, play or watch a network game, with commands from standard input, and print the final hash
    Peer(Box<PeerCommand>),
    /// Print a built-in scenario, to start your own from
    Show {
        #[arg(value_parser = PossibleValuesParser::new(Scenario::built_in_names()))]
        name: String,
    },
}

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// A scenario file, a save, or a built-in scenario: village (the default), valley, or another that `show` lists
    pub(crate) file: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) flags: RunFlags,
}

#[derive(clap::Args)]
pub(crate) struct RunFlags {
    /// Run so many ticks [default: ten minutes of game time]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) ticks: Option<u64>,
    /// Run so much game time, such as 90s or 1day
    #[arg(long = "for", value_name = "DURATION", conflicts_with = "ticks")]
    pub(crate) duration: Option<String>,
    /// Use this seed in place of the scenario's
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) seed: Option<u64>,
    /// Change a key of the scenario, such as rules.harvest_range=3 or nodes.bushes.count=8
    #[arg(long, value_name = "KEY=VALUE")]
    pub(crate) set: Vec<Override>,
    /// Check the invariants after every tick
    #[arg(long)]
    pub(crate) check: bool,
    /// Print the final world as JSON, in place of the report
    #[arg(long)]
    pub(crate) json: bool,
    /// Write a time series
    #[arg(long, value_name = "FILE")]
    pub(crate) csv: Option<PathBuf>,
    /// The game time between two rows of the time series
    #[arg(long, value_name = "DURATION", default_value = "1s", requires = "csv")]
    pub(crate) csv_every: String,
    /// Give the time series a row for each faction
    #[arg(long, requires = "csv")]
    pub(crate) by_faction: bool,
    /// Write every event, as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub(crate) events: Option<PathBuf>,
    /// Write a save of the final world, to go on from
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,
    /// Write a recording as the run goes: commands, keyframes and the hash of every tick
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,
    /// The game time between two keyframes of the recording
    #[arg(long, value_name = "DURATION", default_value = "1min", requires = "record")]
    pub(crate) keyframe_every: String,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("seat").args(["player", "watch", "join"]).multiple(true).required(true))]
#[command(mut_arg("join", |arg| arg.conflicts_with_all(["file", "seed", "set"])))]
pub(crate) struct PeerCommand {
    #[command(flatten)]
    pub(crate) run: RunArgs,
    /// Play up to so many times as fast as real time; the slowest player sets the pace. A joiner takes the host's
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) speed: u32,
    /// Give up if the game has not begun, or its host has not answered, after so long
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = seconds)]
    pub(crate) wait: u64,
    #[command(flatten)]
    pub(crate) net: NetworkArgs,
}

#[derive(clap::Args)]
pub(crate) struct InspectArgs {
    /// A save or a recording
    pub(crate) file: PathBuf,
    /// The tick of a recording to show [default: its last]
    #[arg(long, value_name = "TICK", allow_negative_numbers = true)]
    pub(crate) at: Option<u64>,
    /// Print the world as JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Say why this agent does what it does
    #[arg(long, value_name = "AGENT", conflicts_with = "json")]
    pub(crate) explain: Option<String>,
    /// List a recording's commands: all of them, or those of --at
    #[arg(long, conflicts_with_all = ["json", "explain", "save"])]
    pub(crate) commands: bool,
    /// Write a save of that tick, to go on from
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct CarryArgs {
    /// A save
    pub(crate) old: PathBuf,
    /// Its scenario, with higher limits or with items, buffs, kinds, jobs, recipes or plans added
    pub(crate) scenario: PathBuf,
    /// Where to write the new save
    #[arg(long, value_name = "FILE")]
    pub(crate) save: PathBuf,
}

#[derive(clap::Args)]
pub(crate) struct CheckArgs {
    /// A scenario file, or the name of a built-in one
    pub(crate) file: PathBuf,
    /// Change a key of the scenario first
    #[arg(long, value_name = "KEY=VALUE")]
    pub(crate) set: Vec<Override>,
    /// Exit with status 1 if there is a warning
    #[arg(long)]
    pub(crate) strict: bool,
}

/// Reads the value of a flag, which only the world's tick rate turns into ticks.
pub(crate) fn duration(flag: &str, text: &str, time: TickRate) -> Result<Ticks, Failure> {
    time.duration(text).map_err(|error| {
        Failure::new(format_args!(
            "{flag}: \"{}\" {error}; give a duration such as 90s, 2h or \"10 ticks\"",
            printable(text)
        ))
    })
}

/// The ticks that `--ticks` or `--for` ask for.
pub(crate) fn length(
    ticks: Option<u64>,
    time: Option<&str>,
    world: &View<'_>,
) -> Result<u64, Failure> {
    let ticks = match (ticks, time) {
        (Some(ticks), _) => ticks,
        (None, Some(text)) => duration("--for", text, world.tick_rate())?.0.into(),
        (None, None) => world.tick_rate().seconds(DEFAULT_SECONDS).0.into(),
    };
    let most = u64::MAX - world.tick().0;
    if ticks > most {
        return Err(Failure::new(format_args!(
            "--ticks: at most {most} are left before the tick count ends"
        )));
    }
    Ok(ticks)
}

fn seconds(text: &str) -> Result<u64, &'static str> {
    text.strip_suffix('s').unwrap_or(text).parse().or(Err("give whole seconds, such as 60"))
}
