//! Applies to one whose leg of a stroll over an open field has ended, with energy to spare. A chip has
//! no flash for it.

use crate::{
    Motion, Num,
    errand::Errand,
    movement::{Leg, Stretch, hop},
    profile::IS_WIDE,
    state::{Flags, Sim},
    wake::Due,
};

impl Sim<'_> {
    /// Makes its hop, and then starts its next leg or its pause. For any other it changes nothing, and
    /// says no.
    #[inline(always)]
    pub(crate) fn stroll_on(&mut self, agent: usize) -> bool {
        let (Errand::Wander { to }, status) = (self.errand[agent], self.status[agent]) else {
            return false;
        };
        let applies = IS_WIDE
            && self.takes_fast_paths()
            && self.are_ways_straight()
            && self.moves_left[agent] == 0
            && status.motion == Motion::Walking
            && !status.is(Flags::RECOVERING)
            && self.energy[agent] >= self.derived.energy_watch;
        let pace = applies.then(|| self.walking_pace(agent)).filter(|pace| !pace.is_zero());
        let Some(pace) = pace else { return false };
        self.end_leg_of_stroll(agent, Stretch { to, range: Num::ZERO, pace });
        true
    }

    #[inline(never)]
    fn end_leg_of_stroll(&mut self, agent: usize, whole: Stretch) {
        let from = self.position[agent];
        let at = if self.is(agent, Flags::HOPPING) { hop(from, whole) } else { from };
        self.position[agent] = at;
        self.clear_due(agent, Due::BODY);
        if at == whole.to {
            self.stand(agent, Motion::Idle);
            self.loiter(agent);
            self.stay_awake(agent);
        } else {
            self.follow(agent, Leg::plan(at, whole));
            self.watch_for_zones(agent);
        }
    }
}
