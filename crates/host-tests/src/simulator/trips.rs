//! Walks that go round in circles.
//!
//! On a map a way may lead away from its end for long. But one who keeps moving and never comes back
//! must arrive, since there are only so many tiles.

use std::collections::{BTreeMap, HashMap, HashSet};

use thorp_core::{AgentId, terrain::Tile};

use super::{Fault, stalls::Turn};

/// A bend may lie just inside a tile, and the way on lead back over the one before.
const MOST_ENTRIES: u32 = 2;

/// Where each agent has been on its present errand, in a world with terrain.
#[derive(Debug, Default)]
pub(super) struct Trips(BTreeMap<AgentId, Trip>);

#[derive(Debug, Default)]
struct Trip {
    places: HashSet<[i32; 2]>,
    entries: HashMap<Tile, u32>,
}

impl Trips {
    pub(super) fn watch(&mut self, turn: &Turn<'_>) -> Option<Fault> {
        let (grid, id) = (turn.step.after.terrain()?.grid(), turn.new.agent.id());
        let (from, to) = (turn.old.agent.position(), turn.new.agent.position());
        if !turn.keeps_its_errand() || turn.new.agent.destination().is_none() {
            self.0.remove(&id);
            return None;
        }
        let trip = self.0.entry(id).or_default();
        let is_back = from != to && !trip.places.insert([to.x.to_bits(), to.y.to_bits()]);
        let entries = trip.entries.entry(grid.tile_at(to)).or_default();
        *entries += u32::from(grid.tile_at(from) != grid.tile_at(to));
        (is_back || *entries > MOST_ENTRIES).then_some(Fault::Circling(id))
    }
}
