//! Thorp's viewer, for a game of your own: as a program, or as panels over the game itself.
//!
//! - [`main`] is the whole viewer, with your game's logic in every world that it opens.
//! - [`PanelsPlugin`] gives an app with `bevy_thorp` the inspector, the reasons, the plots and the timeline.
//!
//! What is hidden from these pages is the viewer without a window, for its tests and its benchmark. That may
//! change in any release.

#![forbid(unsafe_code)]

// From the bottom up. Each module uses only those before it, which a test checks.
//
// - `palette`, `pictures`, `words`, `selection`, `task`: small parts for all the others.
// - `design`: changes to a scenario's text.
// - `session`: the branches, and the way through their time.
// - `files`: opening, watching and writing.
// - `tool`, `orders`, `action`, `desk`: what the user can ask for.
// - `map`, `shortcuts`, `panels`: what the user sees and works.
// - `workspace`: what is kept between two starts.
// - `viewer`: one frame of all that.
// - `overlay`, `program`: Bevy.

mod action;
mod design;
mod desk;
mod files;
mod map;
mod orders;
#[cfg(feature = "window")]
mod overlay;
mod palette;
mod panels;
mod pictures;
#[cfg(feature = "window")]
mod program;
mod selection;
mod session;
mod shortcuts;
mod task;
mod tool;
mod viewer;
mod words;
mod workspace;

#[doc(hidden)]
pub use map::{Atlas, GroundLook, Grounds, Scene, Sheet, Surface};
#[cfg(feature = "window")]
pub use overlay::PanelsPlugin;
#[cfg(feature = "window")]
pub use program::main;
#[doc(hidden)]
pub use viewer::Viewer;
