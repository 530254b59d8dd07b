//! Extensions: rules that a world has or lacks, each in a folder of its own.
//!
//! A world's extensions are fixed when it is built. One that has none keeps the bytes and the hashes
//! of the first release, and pays nothing for each agent. A [`Heap`](crate::Storage) holds any
//! that its [`Capacity`](crate::Capacity) names. A fixed storage holds those that [`Extended`]
//! gives it, and a chip links the rules of those alone.
//!
//! Without the feature `extensions` there are none, and the seams leave no code.

mod declare;
mod layout;
mod list;
mod seams;
mod storage;
mod tickets;

pub(crate) use declare::extension;
pub use layout::LackOfRoom;
pub(crate) use layout::{Layout, Sizes, TableLimit};
pub(crate) use seams::{Behaviour, Reader, Seams};
pub use storage::{Extended, ExtensionStorage};
pub(crate) use storage::{Holder, Holders};
pub(crate) use tickets::{ExtensionErrand, Tickets};

list::extensions! {
    // Each can explain the reasons of those before it too.
    all {
        #[cfg(feature = "extensions")]
        Economy economy,
        #[cfg(feature = "extensions")]
        Terrain terrain,
        #[cfg(feature = "extensions")]
        Prudence prudence,
        #[cfg(feature = "extensions")]
        Game game,
    }
    with_commands {
        #[cfg(feature = "extensions")]
        Economy economy,
        #[cfg(feature = "extensions")]
        Terrain terrain,
    }
}
