//! The plugin in an app with no window.

mod assets;
mod entities;
mod harness;
mod messages;
mod network;
