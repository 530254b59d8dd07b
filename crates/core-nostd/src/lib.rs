//! A deterministic village simulation: `no_std`, allocation-free and fixed point.
//!
//! Agents burn and restore energy, regenerate health and stamina, get hungry, harvest, and work
//! jobs under reservations. Commands go in, a step runs, and events and read-only views come out.
//! There is no clock, no float and no global state behind any result, and no input panics.
//!
//! # A tour
//!
//! ```
//! use thorp_core::*;
//!
//! // You choose the memory: here, room for 8 agents, 4 nodes and 1 store, with no allocator.
//! let mut world = StaticWorld::<8, 4, 1>::new();
//!
//! // Rules and things are added in place. Each call is checked.
//! let time = TickRate::new(10);
//! let mut build = world.build(Setup::new(time, Limits::new(8, 4, 1)))?;
//! let wood = build.item(Item::new())?;
//! let cutter = build.job(Job::gathering([wood]))?;
//! let villager = build.kind(Kind::new(time).with(Part::Movement).carry(10))?;
//! let ada = build.agent(Point::new(10, 10), AgentSpec::new(villager).job(cutter))?;
//! let oak = build.node(Point::new(30, 10), wood, NodeSpec::new(time, 100))?;
//! let barn = build.store(Point::new(12, 12), None, &[StockSpec::new(wood, 500)])?;
//!
//! // A step runs one tick. Events go to a sink; `()` drops them.
//! for _ in 0..160 {
//!     world.step(&mut ());
//! }
//! assert_eq!(world.store(barn).unwrap().stock(wood).amount, 10);
//!
//! // A snapshot holds the whole state, and the hash stands for it.
//! let mut buffer = [0; 2048];
//! let snapshot = world.view().save_into(&mut buffer)?;
//! let before = world.hash();
//!
//! // Commands are the only way to change a running world.
//! world.apply(Issuer::Player(0), Command::Claim { site: oak.into() }, &mut ())?;
//! world.step(&mut ());
//! world.step(&mut ());
//!
//! // Any agent can say why it is idle.
//! assert_eq!(world.agent(ada).unwrap().reason(), Reason::NoOpenNode(TurnedDown::Claimed));
//!
//! world.load(snapshot)?;
//! assert_eq!(world.hash(), before);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to look
//!
//! | For | See |
//! |---|---|
//! | Memory | [`StaticWorld`], [`Heapless`], [`Capacity`], [`Limits`] |
//! | Building | [`World::build`], [`Builder`], [`Rules`], [`Kind`], [`Food`], [`Buff`] |
//! | Changing | [`World::apply`], [`Command`], [`Refusal`] |
//! | Reading | [`View`], [`Agent`], [`Node`], [`Store`], [`Event`], [`Agent::reason`] |
//! | Saving and rolling back | [`View::save`], [`World::load`], [`World::copy_from`], [`View::hash`] |
//! | Going back in time | [`Rewind`], [`Recorder`], [`Recording`], [`View::diff`] |
//! | Walls, water and roads | `terrain` |
//! | Workshops, hauling, building and targets | `economy` |
//! | Villagers who look ahead, as a game wants them | `prudence` |
//! | Your own decisions | [`Policy`] |
//! | Your own state and logic, and co-op | `game` |
//!
//! # Features
//!
//! All are off by default.
//!
//! - `alloc`: `HeapWorld`, which is sized at run time and allocates only when it is made.
//! - `extensions`: worlds with `terrain`, an `economy` or `prudence`. `alloc` brings it.
//! - `game`: the trait `Game`. It brings `extensions` and `serde`.
//! - `defmt`, `serde`: their traits for numbers, ids, commands, events and errors.
//! - `small`: less flash, for worlds of a few dozen things. Results are the same.
//! - `plain-scan`: `World::step_by_plain_scan`, for testing the index.

#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(
    not(feature = "extensions"),
    allow(dead_code, unused, unreachable_code, reason = "the seams then have nobody to serve")
)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod build;
mod check;
mod command;
mod conduct;
mod errand;
mod event;
pub mod extension;
mod fast;
mod goods;
mod id;
mod index;
mod jobs;
mod movement;
mod needs;
mod number;
mod policy;
mod processor;
mod profile;
mod queue;
mod random;
mod recording;
mod rewind;
mod rules;
#[doc(hidden)]
pub mod schema;
#[cfg(feature = "serde")]
mod serde_forms;
mod snapshot;
mod state;
mod step;
mod time;
mod view;
mod vitals;
mod wake;
mod wire;
mod world;

pub use build::{AgentSpec, BuildError, Builder, Setup, StockSpec};
pub use check::{Invariant, Violation};
pub use command::{Command, Refusal};
pub use conduct::Conduct;
pub use event::{Event, EventKind, EventQueue, Sink};
#[cfg(feature = "extensions")]
pub use extension::{economy, game, prudence, terrain};
#[cfg(feature = "game")]
pub use game::{Game, Turn};
pub use id::{
    AgentId, BuffId, Faction, Issuer, ItemId, JobId, KindId, NodeId, StoreId, Thing, TicketId,
};
pub use jobs::{Interrupt, TurnedDown};
pub use needs::NoHarvest;
pub use number::{Num, ParseError, Point, Rate};
pub use policy::{AnyPolicy, Goal, Labour, NodeChoice, Policy, PolicyId, Standard, StoreChoice};
pub use random::random;
pub use recording::{Entry, RULES_VERSION, Recorder, Recording, RecordingError};
#[doc(hidden)]
pub use recording::{NextPart, PartReader};
pub use rewind::{Logged, OutOfReach, Rewind};
pub use rules::{
    Assignment, Buff, Domain, Food, FoodKey, Invalid, Item, Job, Kind, KindKey, Meter, Part,
    RuleKey, Rules, Stat, Unit, UpTo, Value, WorldKey,
};
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub use snapshot::CarryError;
pub use snapshot::{
    BufferTooSmall, Difference, HostSection, LoadError, Snapshot, StateHash, Subject,
};
pub use state::{
    Capacity, Claims, Death, Heapless, Ledger, Limits, Motion, NodeKey, NodeSpec, Phase, Storage,
    Table, Zone,
};
#[cfg(feature = "alloc")]
pub use state::{Heap, OutOfMemory};
pub use time::{Tick, TickRate, Ticks};
pub use view::{Activity, Agent, NoMeal, Node, Order, Reason, Stock, Store, Ticket, View};
pub use vitals::BuffSource;
#[cfg(feature = "alloc")]
pub use world::HeapWorld;
pub use world::{StaticWorld, World};
