//! All of `thorp-viewer` but its window: the open world and its branches, the panels as plain
//! egui, and the map as a list of triangles. The program draws these with Bevy.
//!
//! This library is there for the program's tests and benchmark, and is not a stable interface.
//! A game that wants a timeline takes it from `thorp-tools`.

#![forbid(unsafe_code)]

mod action;
mod files;
mod map;
mod palette;
mod panels;
mod session;
mod shortcuts;
mod viewer;
mod words;

pub use map::{Atlas, GroundLook, Grounds, Scene, Sheet, Surface};
pub use viewer::Viewer;
