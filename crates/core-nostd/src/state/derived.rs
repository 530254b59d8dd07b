//! What is worked out from the state to save time, and how it is worked out afresh.

use super::{Access, Claims, Sim, State, Zone};
use crate::{
    BuffId, Num, Part,
    index::{MaybeAgent, Tiers, ZoneGrid},
    profile::FAVOURS_SPEED,
    queue::Slot,
    wire::Blank,
};

#[derive(Clone, Copy)]
pub(crate) struct Derived {
    pub(crate) node_tree: Tiers,
    pub(crate) store_tree: Tiers,
    pub(crate) has_zone_tree: bool,
    pub(crate) zone_grid: ZoneGrid,
    /// The free units or room up to which the trees' summaries count.
    pub(crate) unit_cap: u32,
    /// The different buffs of the zones, in order of first use.
    pub(crate) zone_buffs: [Option<BuffId>; Zone::MOST_BUFFS],
    /// No agent with at least this much energy starts recovering or dies.
    pub(crate) energy_watch: Num,
    /// No agent has a higher priority.
    pub(crate) top_priority: i16,
    pub(crate) claims: [u32; Claims::CLAIMANTS],
    /// No slot below these is free.
    pub(crate) first_free_agent: u32,
    pub(crate) first_free_node: u32,
    pub(crate) first_free_store: u32,
    /// A node, and the worker there above whose id none has units reserved.
    pub(crate) last_cut: (Slot, MaybeAgent),
    /// A step is running, not a command.
    pub(crate) is_stepping: bool,
}

impl Derived {
    pub(crate) const EMPTY: Self = Self {
        node_tree: Tiers::UNBUILT,
        store_tree: Tiers::UNBUILT,
        has_zone_tree: false,
        zone_grid: ZoneGrid::NONE,
        unit_cap: 0,
        zone_buffs: Blank::BLANK,
        energy_watch: Num::ZERO,
        top_priority: 0,
        claims: Blank::BLANK,
        first_free_agent: 0,
        first_free_node: 0,
        first_free_store: 0,
        last_cut: (Blank::BLANK, Blank::BLANK),
        is_stepping: false,
    };

    /// Takes note of a zone, unless it has one buff too many.
    pub(crate) fn add_zone(&mut self, zone: &Zone) -> Option<()> {
        let mut places = self.zone_buffs.iter_mut();
        *places.find(|place| place.is_none_or(|buff| buff == zone.buff))? = Some(zone.buff);
        self.has_zone_tree = false;
        Some(())
    }

    /// Takes note of an agent's priority.
    pub(crate) fn note_priority(&mut self, priority: i16) {
        if FAVOURS_SPEED {
            self.top_priority = self.top_priority.max(priority);
        }
    }

    /// The bit of `in_zones` that stands for a zone's buff.
    pub(crate) fn zone_bit(&self, buff: BuffId) -> u16 {
        self.zone_buffs.iter().position(|&own| own == Some(buff)).map_or(0, |bit| 1 << bit)
    }
}

impl<A: Access> State<A> {
    pub(crate) fn energy_watch(&self) -> Num {
        let with_energy = self.kinds.iter().filter(|kind| kind.has(Part::Energy));
        with_energy.fold(Num::DELTA, |watch, kind| watch.max(kind.low))
    }

    pub(crate) fn count_claims(&self) -> [u32; Claims::CLAIMANTS] {
        let mut counts = [0; Claims::CLAIMANTS];
        let of_nodes = self.nodes.iter().map(|node| node.claims);
        let all = of_nodes.chain(self.stores.iter().map(|store| store.claims));
        for claims in all.filter(|claims| !claims.is_empty()) {
            claims.iter().for_each(|issuer| counts[Claims::bit(issuer)] += 1);
        }
        counts
    }
}

impl Sim<'_> {
    /// Fills in everything derived, for a state that was just read and whose ids are sound.
    pub(crate) fn derive_all(&mut self) -> Option<()> {
        for zone in self.zones.iter() {
            self.derived.add_zone(zone)?;
        }
        self.derived.energy_watch = self.energy_watch();
        self.derive_buff_stats();
        self.derived.claims = self.count_claims();
        for agent in 0..self.agent_slots() {
            if !self.status[agent].is_present() {
                continue;
            }
            self.modified[agent] = self.modified_stats(agent);
            (self.burn[agent], self.burn_fraction[agent]) = self.burn_of(agent);
            self.add_visits(agent);
            self.derived.note_priority(self.mind[agent].priority);
        }
        self.wake_everything();
        Some(())
    }
}
