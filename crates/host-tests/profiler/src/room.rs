//! The capacities of the world that each extension is added to: the hamlet, or the borough.

#![allow(dead_code, reason = "each image needs some of them")]

use thorp_core::Heapless;

pub const fn by_chip(m0: usize, m4: usize) -> usize {
    if cfg!(m0) { m0 } else { m4 }
}

pub const AGENTS: usize = by_chip(32, 600);
const NODES: usize = by_chip(16, 120);
pub const STORES: usize = by_chip(2, 8);
pub const ITEMS: usize = 7;
const ZONES: usize = by_chip(2, 4);
/// The most that one tick gives, with room to spare.
pub const EVENTS: usize = by_chip(64, 128);

pub type Core<const JOBS: usize = 5> =
    Heapless<AGENTS, NODES, STORES, ITEMS, 5, 2, JOBS, ZONES, 4, 4, 16>;
