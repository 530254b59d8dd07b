//! The command line.

use std::path::PathBuf;

use clap::Parser;
use thorp_tools::net::NetworkArgs;

/// The panels need so much.
pub(crate) const LEAST_SIZE: [u32; 2] = [1_000, 540];
/// Every graphics card takes a picture with such sides.
const LONGEST_SIDE: u32 = 8_192;

/// Watch a village, ask why, rewind, change a number and compare. F1 lists the keys.
#[derive(Parser)]
#[command(name = "thorp-viewer", version)]
#[command(mut_arg("join", |arg| arg.conflicts_with_all(["file", "at", "select", "screenshot"])))]
pub(crate) struct Args {
    /// A scenario, a save, a recording, or the name of a built-in scenario [default: valley]
    pub(crate) file: Option<PathBuf>,

    /// Start paused at this tick
    #[arg(long, value_name = "TICK", conflicts_with = "listen")]
    pub(crate) at: Option<u64>,

    /// Start with this agent, node or store selected
    #[arg(long, value_name = "NAME")]
    pub(crate) select: Option<String>,

    /// The size of the window
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub(crate) size: [u32; 2],

    /// Write a picture of the window as PNG, and exit
    #[arg(long, value_name = "FILE", conflicts_with = "listen")]
    pub(crate) screenshot: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) game: NetworkArgs,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let [wide, high] = LEAST_SIZE;
    let side =
        |text: &str, least| text.parse().ok().filter(|it| (least..=LONGEST_SIDE).contains(it));
    let size =
        text.split_once(['x', 'X']).and_then(|it| Some([side(it.0, wide)?, side(it.1, high)?]));
    size.ok_or(format!(
        "expected a size such as 1920x1080, from {wide}x{high} to {LONGEST_SIDE}x{LONGEST_SIDE}"
    ))
}
