//! Strolling about, for an agent with nothing to do.

use crate::{
    Num, Point, Ticks,
    errand::Errand,
    profile::always_inline_on_desktop,
    random,
    state::{Access, Sim, State},
};

/// Throws at a square until one lands in its circle. On an empty field all of them miss once in
/// 200,000 times.
const MOST_THROWS: u64 = 8;

const LONGEST_PAUSE_SECONDS: u32 = 3;

impl<A: Access> State<A> {
    fn dice(&self, agent: usize, throw: u64) -> u64 {
        random(self.header.seed, throw << 32 | agent as u64, self.age())
    }

    always_inline_on_desktop! {
        pub(crate) fn is_free_to_wander(&self, agent: usize) -> bool {
            let kind = self.kind(agent);
            self.errand[agent].is_none()
                && kind.autonomous
                && kind.wander_radius > Num::ZERO
                && self.has_time_to_spare(agent)
                && !self.awaits_first_work_search(agent)
                && self.can_move(agent)
        }
    }

    fn stroll_target(&self, agent: usize) -> Point {
        let (home, radius) = (self.mind[agent].home, self.kind(agent).wander_radius);
        let offset = |dice: u64| radius * Num::from_bits(i32::from(dice as i16) * 2);
        for throw in 1..=MOST_THROWS {
            let dice = self.dice(agent, throw);
            let landed = Point { x: home.x + offset(dice), y: home.y + offset(dice >> 16) };
            let target = landed.clamped_to(self.header.size);
            if home.is_within(radius, landed) && self.has_line_to(agent, target) {
                return target;
            }
        }
        if self.has_line_to(agent, home) { home } else { self.position[agent] }
    }
}

impl Sim<'_> {
    #[inline]
    pub(super) fn wander(&mut self, agent: usize) {
        match self.errand[agent] {
            Errand::None => self.stroll(agent),
            Errand::Loiter { until } if until.since(self.now()) == Ticks(0) => {
                self.set_leisure(agent, Errand::None);
                self.stroll(agent);
            }
            Errand::Loiter { .. } | Errand::Forage { .. } | Errand::Dine { .. } => {
                self.stay_awake(agent)
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn stroll(&mut self, agent: usize) {
        if self.is_free_to_wander(agent) {
            let mut to = self.stroll_target(agent);
            if self.prudence().is_some_and(|it| !it.may_stroll(self, agent, to)) {
                to = self.position[agent];
            }
            self.set_leisure(agent, Errand::Wander { to });
            self.steer(agent);
        }
    }

    /// The agent has come to the end of its stroll, and stands.
    #[inline]
    pub(crate) fn loiter(&mut self, agent: usize) {
        let longest = self.header.tick_rate.seconds(LONGEST_PAUSE_SECONDS);
        let pause = Ticks(1 + self.dice(agent, 0) as u32 % longest.0.max(1));
        self.set_leisure(agent, Errand::Loiter { until: self.now().plus(pause) });
    }
}
