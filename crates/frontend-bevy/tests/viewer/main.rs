//! The viewer, used as a person would: by its widgets, its map and its keys.

mod building;
mod commanding;
mod economy;
mod edits;
mod files;
mod game;
mod joining;
mod keeping;
mod layers;
mod looking;
mod saving;
mod terrain;
mod time;
mod tools;
#[cfg(feature = "window")]
mod tutorial;
mod understanding;
mod user;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
