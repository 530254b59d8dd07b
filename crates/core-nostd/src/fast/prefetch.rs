//! Applies to a world that does not fit the caches: memory is asked for before a stage needs it, since
//! a visit to an agent would else wait for one column after the other.

use crate::{
    errand::Errand,
    processor::{BLOCK, CAN_PREFETCH, prefetch},
    profile::FAVOURS_SPEED,
    state::Sim,
    time::Alarm,
    wake::{Due, Marked},
};

/// Up to so many agents, asking costs more than it saves.
const FIT_THE_CACHES: usize = 16_384;

/// How far ahead of a stage memory is asked for, in slots.
const AHEAD: usize = 4 * BLOCK;

#[inline(always)]
fn fetch_cell<T>(column: &[T], at: usize) {
    if let Some(cell) = column.get(at) {
        prefetch(cell);
    }
}

/// Each function is given the first slot of the block that its stage is at.
impl Sim<'_> {
    #[inline(always)]
    pub(crate) fn prefetches(&self) -> bool {
        CAN_PREFETCH && FAVOURS_SPEED && self.agent_slots() > FIT_THE_CACHES
    }

    /// For a stage that visits those who are `due`.
    #[inline(always)]
    pub(crate) fn prefetch_agents(&self, start: usize, due: Due) {
        if due.intersects(Due::SITE) {
            self.prefetch_work_nodes(start + AHEAD / 2);
        }
        for agent in self.marked_from(start + AHEAD, due) {
            if due.intersects(Due::BODY) {
                // Most of these rest, and need no more.
                fetch_cell(self.status, agent);
                fetch_cell(self.modified, agent);
                fetch_cell(self.errand, agent);
            } else {
                self.fetch_agent(agent, due);
            }
        }
    }

    /// Their errands were asked for some blocks ago.
    #[inline(never)]
    fn prefetch_work_nodes(&self, start: usize) {
        for agent in self.marked_from(start, Due::SITE) {
            if let Errand::Gather { node, .. } = self.errand[agent] {
                self.fetch_node(node as usize);
            }
        }
    }

    /// For the growth stage.
    #[inline(never)]
    pub(crate) fn prefetch_growing_nodes(&self, start: usize, now: Alarm) {
        let alarms = self.growth_alarm.get(start + AHEAD..).unwrap_or_default();
        Marked::ringing(alarms, now).for_each(|place| self.fetch_node(start + AHEAD + place));
    }

    #[inline(always)]
    fn marked_from(&self, start: usize, due: Due) -> impl Iterator<Item = usize> {
        let marks = self.due.get(start..start + BLOCK);
        marks.map_or(Marked::NONE, |marks| Marked::of(marks, due)).map(move |place| start + place)
    }

    #[inline(never)]
    fn fetch_agent(&self, agent: usize, due: Due) {
        fetch_cell(self.status, agent);
        fetch_cell(self.position, agent);
        fetch_cell(self.velocity, agent);
        fetch_cell(self.moves_left, agent);
        fetch_cell(self.modified, agent);
        fetch_cell(self.errand, agent);
        fetch_cell(self.vitals, agent);
        fetch_cell(self.pockets, self.pocket_cells(agent).start);
        if due.intersects(Due::BUFFS) {
            fetch_cell(self.in_zones, agent);
            fetch_cell(self.timed_buffs, self.timed_buff_cells(agent).start);
        } else {
            fetch_cell(self.energy, agent);
            fetch_cell(self.mind, agent);
            fetch_cell(self.work, agent);
        }
    }

    #[inline(always)]
    fn fetch_node(&self, node: usize) {
        // A node is longer than a line of the cache, and ends where the next starts.
        fetch_cell(self.nodes, node);
        fetch_cell(self.nodes, node + 1);
        fetch_cell(self.node_entries, node);
    }
}
