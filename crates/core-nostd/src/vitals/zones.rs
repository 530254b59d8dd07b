//! Which zones an agent is in, and how long that cannot change.

use crate::{
    Num, Ticks,
    state::{Flags, Sim},
};

/// How many moves ahead one look at the zones reaches.
const LOOK_AHEAD_MOVES: u32 = 128;

impl Sim<'_> {
    /// The agent's bits of `in_zones` for where it is now. If it is moving, its alarm is set to
    /// ring before it can cross the edge of a zone.
    pub(super) fn watch_zones(&mut self, agent: usize) -> u16 {
        if self.zones.is_empty() {
            return 0;
        }
        let (at, velocity) = (self.position[agent], self.velocity[agent]);
        let moves = u32::from(self.moves_left[agent]).min(LOOK_AHEAD_MOVES);
        // No move is longer than its two sides together, each rounded up.
        let longest_move = (velocity.x.unsigned_abs() >> 8) + (velocity.y.unsigned_abs() >> 8) + 2;
        let horizon = Num::from_wide_bits(i64::from(longest_move) * i64::from(moves));

        let (mut bits, mut clearance) = (0, horizon);
        self.zones_near(at, horizon, |zone| {
            if at.is_within(zone.radius, zone.at) {
                let bit = self.derived.zone_buffs.iter().position(|&buff| buff == Some(zone.buff));
                bits |= bit.map_or(0, |bit| 1 << bit);
            }
            if moves > 0 && at.is_within(zone.radius + clearance, zone.at) {
                let gap = at.distance(zone.at) - zone.radius;
                clearance = clearance.min(gap.max(-gap) - Num::DELTA).max(Num::ZERO);
            }
        });

        if moves > 0 {
            let is_hopping = self.is(agent, Flags::HOPPING);
            let safe_moves = if is_hopping { 0 } else { clearance.to_bits() as u32 / longest_move };
            let now = self.now();
            self.buff_alarm[agent].ring_within(Ticks(safe_moves), now);
        }
        bits
    }
}
