//! Thorp on a desktop: scenario files, runs, saves, recordings, the timeline, network games and
//! reports. The `thorp` command is made of these.
//!
//! ```
//! use thorp_tools::Scenario;
//!
//! let text = r#"
//!     kinds.villager.energy = { cost = "1/s" }
//!     agents = [{ name = "ada", kind = "villager", at = [10, 10] }]
//! "#;
//! let mut run = Scenario::parse("hamlet.toml", text)?.start();
//! for _ in 0..100 {
//!     run.step(&mut ());
//! }
//!
//! let ada = run.world().agent(run.names().agent("ada").unwrap()).unwrap();
//! assert_eq!(ada.meter(thorp_core::Meter::Energy), Some(90.into()));
//! # Ok::<(), thorp_tools::ScenarioError>(())
//! ```
//!
//! A [`Loader`] opens the same files for a game with logic of its own.
//!
//! # Features
//!
//! - `cli` (on by default): the `thorp` command, and a game's own. It brings the others.
//! - `file`: telling saves, recordings and scenarios apart, and reading the first two.
//! - `import`: reading `.ngaoblueprint` files.
//! - `net` (on by default): network games, in lockstep or with rollback.
//! - `net-args`: the flags of `thorp peer`, for your own `clap` command line.
//! - `tiled`: maps from the Tiled editor. Its zstd library needs a C compiler.
//!
//! What is hidden from these pages serves Thorp's own programs, and may change in any release.

#![deny(unsafe_code)]

pub mod analysis;
#[cfg(feature = "cli")]
pub mod cli;
mod cue;
#[cfg(feature = "file")]
pub mod file;
mod game;
#[cfg(feature = "import")]
pub mod import;
mod instruction;
mod living;
mod map;
mod names;
#[cfg(feature = "net")]
pub mod net;
mod replay;
pub mod report;
mod run;
mod save;
mod scenario;
#[doc(hidden)]
pub mod text;
mod timeline;
mod tween;

pub use game::{Carried, Loader, NotCarried};
pub use instruction::{Instruction, NotGiven, rule_name, value_text};
pub(crate) use map::MapFiles;
pub use names::{Look, Names};
pub use replay::{
    Divergence, FieldDiff, Fields, Mismatch, Replay, ReplayError, RunRecorder, Verdict,
};
pub use run::{Refused, Run};
pub use save::SaveError;
pub use scenario::{Override, Scenario, ScenarioError, Warning};
pub use timeline::{BranchId, BranchInfo, Hook, NotApplied, Played, Sample, Timeline, Unreachable};
#[doc(hidden)]
pub use tween::Tween;
