//! What a designer decides: the rules of a world, and its tables of items, buffs, kinds and jobs.
//!
//! Each number has a key with a [`Domain`]. Code, scenario files, commands and snapshots are all
//! checked against it.

mod buff;
mod change;
mod item;
mod kind;
mod parameters;
mod settings;
mod stat;
mod value;

pub use buff::Buff;
pub use change::RuleKey;
pub use item::{Food, FoodKey, Item, Job, UpTo};
pub use kind::{Kind, KindKey, Part};
pub(crate) use parameters::parameters;
pub use settings::{Assignment, Rules, WorldKey};
pub(crate) use stat::StatSet;
pub use stat::{Meter, Stat};
pub use value::{Domain, Invalid, Unit, Value};
pub(crate) use value::{Least, Param, Setting};
