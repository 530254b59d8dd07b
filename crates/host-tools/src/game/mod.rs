//! A game of your own in the tools: opening its files, reading its state without its type, and carrying
//! a save over into a later version of it.

mod carry;
mod loader;
mod notes;
mod state;

pub use carry::{Carried, NotCarried};
pub use loader::Loader;
pub(crate) use loader::Start;
pub(crate) use state::State;
