//! Terrain worked out the slow and plain way, to hold the core's answers against.

mod chart;
mod dijkstra;
mod landscape;
mod line;
pub mod reach;

pub use chart::{Chart, distance};
pub use dijkstra::Times;
pub use landscape::{Obstacles, Surface};
