//! The state of a world, the storages that hold it, and the borrowed form that the rules see.

mod agent;
mod capacity;
mod columns;
mod derived;
mod header;
mod lookup;
mod site;
pub(crate) mod storage;

pub(crate) use agent::{
    Aim, Flags, Mind, OwnStat, Pocket, Search, Status, TimedBuff, Velocity, Vitals, Work,
};
pub use agent::{Death, Motion, Phase};
pub(crate) use capacity::dim;
pub use capacity::{Capacity, Limits, Table};
#[cfg(feature = "alloc")]
pub use columns::Heap;
pub use columns::Heapless;
pub(crate) use columns::{
    Access, ColumnComparer, ColumnReader, ColumnWriter, SECTIONS, Section, Share, Shared, Sim,
    State, Tag, Unique,
};
pub(crate) use derived::Derived;
pub(crate) use header::Header;
pub use site::{Claims, Ledger, NodeKey, NodeSpec, Zone};
pub(crate) use site::{NodeState, Shelf, Site, StoreState};
#[cfg(feature = "alloc")]
pub(crate) use storage::HeapColumn;
#[cfg(feature = "alloc")]
pub use storage::OutOfMemory;
pub use storage::Storage;
pub(crate) use storage::{Buffer, Scratch, Sealed};
