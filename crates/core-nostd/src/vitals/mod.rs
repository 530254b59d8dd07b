//! Meters, regeneration, stats, buffs, food, pockets, life and death.

mod buffs;
mod food;
mod life;
mod meters;
mod pockets;
mod regeneration;
mod stats;
mod zones;

pub use buffs::BuffSource;
pub(crate) use meters::Change;
pub(crate) use regeneration::Gain;
