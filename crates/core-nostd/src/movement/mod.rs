//! The movement stage, and steering: making an agent's motion agree with its errand.

mod leg;
mod slide;
mod wander;
mod way;

use core::mem;

pub(crate) use leg::{Leg, Pace, displacement, hop};
pub(crate) use way::{Course, Reach, Stretch, Ways, out_of_line};

use crate::{
    Interrupt, Meter, Motion, Num, Part, Point, Rate, Stat,
    errand::Errand,
    profile::always_inline_on_desktop,
    state::{Access, Flags, Sim, State, Velocity},
    wake::{Due, add_marks},
    wire::Blank,
};

impl<A: Access> State<A> {
    always_inline_on_desktop! {
        /// How far the agent goes in a tick at one of its kind's speeds.
        fn pace_at(&self, agent: usize, speed: Rate) -> Pace {
            let speed = if self.has(agent, Part::Movement) { speed } else { Rate::ZERO };
            Pace::of(speed * self.number(agent, Stat::Speed))
        }
    }

    #[inline]
    pub(crate) fn walking_pace(&self, agent: usize) -> Pace {
        self.pace_at(agent, self.kind(agent).walk)
    }

    #[inline]
    pub(crate) fn can_move(&self, agent: usize) -> bool {
        !self.walking_pace(agent).is_zero()
    }

    /// How far away a site can be for the agent to use it from within `range`.
    pub(crate) fn reach(&self, agent: usize, range: Num) -> Reach {
        if self.can_move(agent) { Reach::endless(range) } else { Reach::in_range(range) }
    }

    #[inline]
    pub(crate) fn is_to_rest(&self, agent: usize) -> bool {
        let status = self.status[agent];
        status.is(Flags::ASLEEP)
            || status.is_pausing()
            || matches!(self.errand[agent], Errand::Recover | Errand::RestOrder)
    }

    /// The least that it runs on. A prudent agent begins to run only with a second's worth.
    fn stamina_to_run(&self, agent: usize) -> Num {
        if !self.is_prudent() || self.status[agent].motion == Motion::Running {
            return Num::DELTA;
        }
        let second = self.kind(agent).running_stamina.over(self.header.tick_rate.get().into(), 0);
        second.min(self.max(agent, Meter::Stamina)).max(Num::DELTA)
    }

    #[cold]
    pub(crate) fn running_pace(&self, agent: usize) -> Option<Pace> {
        let has_stamina =
            self.meter(agent, Meter::Stamina).is_none_or(|it| it >= self.stamina_to_run(agent));
        Some(self.pace_at(agent, self.kind(agent).run))
            .filter(|pace| has_stamina && !pace.is_zero())
    }

    always_inline_on_desktop! {
        /// It runs when it is told to and has the stamina; else it walks.
        fn gait(&self, agent: usize) -> (Motion, Pace) {
            if self.errand[agent].is_order_to_run()
                && let Some(pace) = self.running_pace(agent)
            {
                return (Motion::Running, pace);
            }
            (Motion::Walking, self.pace_at(agent, self.kind(agent).walk))
        }
    }

    always_inline_on_desktop! {
        /// Whether it stands within range of where its errand leads.
        pub(crate) fn has_arrived(&self, agent: usize) -> bool {
            let is_in_range = |(to, range)| self.is_in_range(agent, to, range);
            self.moves_left[agent] == 0 && self.destination(agent).is_some_and(is_in_range)
        }
    }
}

impl<A: Access> State<A> {
    /// Where the agent's next move ends, if that is a hop.
    #[inline(always)]
    fn end_of_hop(&self, agent: usize) -> Option<Point> {
        let (to, range) = self.is(agent, Flags::HOPPING).then(|| self.destination(agent))??;
        let (from, whole) = (self.position[agent], Stretch { to, range, pace: self.gait(agent).1 });
        Some(match self.ways() {
            Some(ways) => ways.hop(agent, from, whole),
            None => hop(from, whole),
        })
    }

    /// What the next step adds to the agent's place, unless something turns it first.
    pub(crate) fn next_move(&self, agent: usize) -> Point {
        let along = |velocity| Num::from_wide_bits(displacement(velocity, self.age() as u8, 1));
        let Velocity { x, y } = self.velocity[agent];
        let on_its_leg = Point { x: along(x), y: along(y) };
        self.end_of_hop(agent).map_or(on_its_leg, |to| to - self.position[agent])
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(crate) fn movement_stage(&mut self) {
        self.each_due(Due::WANDER, Self::wander);

        let (agents, before) = (self.agent_slots(), (self.age() as u8).wrapping_sub(1));
        let one_move = leg::one_move(before);
        for (at, velocity) in self.position[..agents].iter_mut().zip(self.velocity.iter()) {
            at.x = Num::from_bits(at.x.to_bits().wrapping_add(one_move(velocity.x)));
            at.y = Num::from_bits(at.y.to_bits().wrapping_add(one_move(velocity.y)));
        }
        add_marks(&mut self.due[..agents], self.moves_left, |moves| {
            let has_ended = *moves == 1;
            *moves = moves.saturating_sub(1);
            if has_ended { Due::BODY.bits() } else { 0 }
        });
    }

    /// Makes the tick's move for an agent whose velocity does not. It has [`Due::BODY`], and the
    /// metabolism stage comes to it before anything reads its place.
    pub(crate) fn hop(&mut self, agent: usize) {
        if let Some(to) = self.end_of_hop(agent) {
            self.position[agent] = to;
        }
    }

    /// Follows up on the tick's move, once metabolism has charged for it.
    pub(crate) fn after_moving(&mut self, agent: usize) {
        let motion = self.status[agent].motion;
        if motion == Motion::Running {
            self.spend_stamina(agent, self.kind(agent).running_stamina);
        }
        if matches!(motion, Motion::Walking | Motion::Running) && self.moves_left[agent] == 0 {
            self.steer(agent);
        }
    }

    /// Starts a new leg, or stands. It follows each change of errand, place, speed or range.
    #[inline(never)]
    pub(crate) fn steer(&mut self, agent: usize) {
        self.choose_motion(agent);
        self.wake_after_steering(agent);
    }

    always_inline_on_desktop! {
        fn choose_motion(&mut self, agent: usize) {
            let errand = self.errand[agent];
            if !self.status[agent].is_live() {
                return self.stand(agent, Motion::Idle);
            }
            if self.is_to_rest(agent) {
                return self.stand(agent, Motion::Resting);
            }

            let (motion, pace) = self.gait(agent);
            let is_immobilized = pace.is_zero() && self.has(agent, Part::Movement);
            let standing = if is_immobilized { Motion::Immobilized } else { Motion::Idle };
            match self.destination(agent) {
                None => self.stand(agent, standing),
                Some((to, range)) if self.is_in_range(agent, to, range) => {
                    self.stand(agent, standing);
                    self.arrive(agent);
                }
                // An order waits until the agent can move again.
                Some(_) if pace.is_zero() && errand.is_order() => self.stand(agent, standing),
                Some(_) if pace.is_zero() => self.abandon(agent, Interrupt::Immobilized),
                Some((to, range)) => self.set_off(agent, Stretch { to, range, pace }, motion),
            }
        }
    }

    fn arrive(&mut self, agent: usize) {
        match self.errand[agent] {
            Errand::Go { .. } | Errand::MoveOrder { .. } => self.set_errand(agent, Errand::None),
            Errand::Wander { .. } => self.loiter(agent),
            _ => {}
        }
    }

    #[inline(always)]
    fn set_off(&mut self, agent: usize, whole: Stretch, motion: Motion) {
        match self.are_ways_straight() {
            true => self.start_leg(agent, Leg::plan(self.position[agent], whole), motion),
            false => self.set_off_by_route(agent, whole, motion),
        }
    }

    #[cold]
    #[inline(never)]
    fn set_off_by_route(&mut self, agent: usize, whole: Stretch, motion: Motion) {
        let (from, is_straight) = (self.position[agent], self.errand[agent].takes_no_route());
        match self.ways_mut().map(|ways| ways.course(agent, from, whole, is_straight)) {
            Some(Course::Walk(leg)) => self.start_leg(agent, leg, motion),
            Some(Course::Wait) => {
                self.stand(agent, Motion::Idle);
                self.stop_working(agent);
            }
            Some(Course::NoWay) | None => self.abandon(agent, Interrupt::Unreachable),
        }
    }

    always_inline_on_desktop! {
        fn start_leg(&mut self, agent: usize, leg: Leg, motion: Motion) {
            self.follow(agent, leg);
            self.set_motion(agent, motion);
            self.stop_working(agent);
        }
    }

    #[inline(always)]
    pub(crate) fn follow(&mut self, agent: usize, leg: Leg) {
        self.velocity[agent] = leg.velocity;
        self.moves_left[agent] = leg.moves;
        self.status[agent].flags.set(Flags::HOPPING, leg.is_hop);
    }

    always_inline_on_desktop! {
        pub(crate) fn stand(&mut self, agent: usize, motion: Motion) {
            self.velocity[agent] = Blank::BLANK;
            self.moves_left[agent] = 0;
            self.status[agent].flags -= Flags::HOPPING;
            self.set_motion(agent, motion);
        }
    }

    always_inline_on_desktop! {
        fn set_motion(&mut self, agent: usize, motion: Motion) {
            if mem::replace(&mut self.status[agent].motion, motion) != motion
                && self.errand[agent].meal().is_some()
            {
                self.rank_anew(agent);
            }
            (self.burn[agent], self.burn_fraction[agent]) = self.burn_of(agent);
        }
    }

    /// Puts the agent at `at` at once.
    pub(crate) fn place(&mut self, agent: usize, at: Point) {
        self.position[agent] = at;
        if self.destination(agent).is_some_and(|(to, _)| !self.has_way_to(agent, to)) {
            return self.abandon(agent, Interrupt::Unreachable);
        }
        if let Some(ways) = self.ways_mut() {
            ways.plan_again(agent);
        }
        self.way_changed(agent);
    }

    /// The agent's place or speed has changed under it.
    pub(crate) fn way_changed(&mut self, agent: usize) {
        self.drop_meal_out_of_reach(agent);
        self.steer(agent);
    }
}
