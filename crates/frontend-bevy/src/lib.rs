//! Thorp's viewer, for a game of your own: as a program, or as panels over the game itself.
//!
//! - [`main`] is the whole viewer, with your game's logic in every world that it opens.
//! - [`PanelsPlugin`] gives an app with `bevy_thorp` the inspector, the reasons, the plots and the timeline.
//!
//! What is hidden from these pages is the viewer without a window, for its tests and its benchmark. That may
//! change in any release.

#![forbid(unsafe_code)]

mod action;
mod files;
mod map;
mod network_dialog;
#[cfg(feature = "window")]
mod overlay;
mod palette;
mod panels;
#[cfg(feature = "window")]
mod program;
mod session;
mod shortcuts;
mod viewer;
mod words;

#[doc(hidden)]
pub use map::{Atlas, GroundLook, Grounds, Scene, Sheet, Surface};
#[cfg(feature = "window")]
pub use overlay::PanelsPlugin;
#[cfg(feature = "window")]
pub use program::main;
#[doc(hidden)]
pub use viewer::Viewer;
