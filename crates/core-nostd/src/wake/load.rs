//! Putting a loaded world back to sleep, so that its first step is as short as any other.

use super::Due;
use crate::{errand::Errand, state::Sim};

impl Sim<'_> {
    /// Clears the flags of the visits that would do nothing now, as a step would have.
    pub(crate) fn clear_idle_flags(&mut self) {
        self.each_marked(Due::BUFFS, |sim, agent| {
            let (status, errand) = (sim.status[agent], sim.errand[agent]);
            if !status.is_live() {
                return;
            }
            let is_loitering = matches!(errand, Errand::Loiter { .. });
            let mut due = Due::empty();
            due.set(Due::BUFFS, sim.watch_buffs(agent).is_some());
            due.set(Due::NEEDS, sim.is_prudent() || !sim.is_content(agent));
            due.set(Due::REQUEST, status.phase.is_ended() || sim.wants_work_search(agent));
            due.set(Due::WANDER, is_loitering || sim.is_free_to_wander(agent));
            due.set(Due::BODY, sim.energy[agent] < sim.derived.energy_watch);
            sim.due[agent] = (due | sim.standing_due(agent)).bits();
        });
    }
}
