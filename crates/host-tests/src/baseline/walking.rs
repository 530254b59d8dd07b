//! Errands, strolling, and walking in straight legs.

use bevy_ecs::prelude::*;
use thorp_core::random;

use super::{
    agents::Agent,
    alarm::Alarm,
    needs::Need,
    numbers::{Place, root},
    settings::Settings,
};

#[derive(Component)]
pub(super) struct Position(pub(super) Place);

/// In 2^-24 a tick.
#[derive(Component, Default)]
pub(super) struct Velocity([i32; 2]);

/// It is as wide as energy, so that the loop over both needs no unpacking.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Motion {
    Idle,
    Walking,
    Resting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Errand {
    None,
    Stroll(Place),
    Pause,
    Rest,
    Forage { node: Entity, at: Place, need: Need },
}

/// What is read only when a leg or a pause begins or ends.
#[derive(Component)]
#[repr(C)]
pub(super) struct Walk {
    pub(super) errand: Errand,
    /// The agent's place in the scenario. Ties and dice go by it.
    pub(super) id: u32,
    home: Place,
    /// The tick of the leg's last move, or the one in which the pause is over.
    until: u32,
    /// The leg is the one move that ends on the very spot.
    pub(super) is_hop: bool,
}

/// An agent may be free to stroll.
#[derive(Default)]
pub(super) struct Departure;

/// A leg ends.
#[derive(Default)]
pub(super) struct Arrival;

impl Position {
    pub(super) fn advance(&mut self, velocity: &Velocity, now: u32) {
        let before = (now - 1) as u8;
        let one_move = |speed: i32| (speed + i32::from((speed as u8).wrapping_mul(before))) >> 8;
        self.0.x += one_move(velocity.0[0]);
        self.0.y += one_move(velocity.0[1]);
    }
}

impl Errand {
    /// Where it leads, and how near is near enough.
    pub(super) fn destination(self, settings: &Settings) -> Option<(Place, i32)> {
        match self {
            Self::Stroll(to) => Some((to, 0)),
            Self::Forage { at, .. } => Some((at, settings.harvest_range)),
            _ => None,
        }
    }

    pub(super) fn node(self) -> Option<Entity> {
        if let Self::Forage { node, .. } = self { Some(node) } else { None }
    }
}

impl Walk {
    pub(super) fn new(id: u32, home: Place) -> Self {
        Self { id, errand: Errand::None, home, until: 0, is_hop: false }
    }

    #[inline(always)]
    fn stroll_target(&self, settings: &Settings, now: u32) -> Place {
        let (home, radius) = (self.home, settings.wander_radius);
        let offset = |dice: u64| ((i64::from(radius) * i64::from(dice as i16) * 2) >> 16) as i32;
        let mut throws = (1..9).map(|throw: u64| {
            let dice = random(settings.seed, throw << 32 | u64::from(self.id), now.into());
            Place { x: home.x + offset(dice), y: home.y + offset(dice >> 16) }
        });
        let to = throws.find(|&to| home.is_within(radius, to)).unwrap_or(home);
        Place { x: to.x.max(0).min(settings.size.x), y: to.y.max(0).min(settings.size.y) }
    }
}

impl Agent<'_> {
    /// Takes up `errand`. Its first move, if it has one, is in the tick after `moved`.
    #[inline(always)]
    pub(super) fn start(&mut self, errand: Errand, settings: &Settings, now: u32, moved: u32) {
        self.walk.errand = errand;
        if let Some((to, range)) = errand.destination(settings) {
            self.head_for(to, range, settings, now, moved);
        } else if errand == Errand::Rest {
            self.stop(Motion::Resting);
        } else {
            self.stop(Motion::Idle);
            *self.departure = Alarm::at(moved + 1);
        }
    }

    #[inline(always)]
    fn stop(&mut self, motion: Motion) {
        (*self.motion, *self.velocity) = (motion, Velocity::default());
    }

    #[inline(always)]
    fn head_for(&mut self, to: Place, range: i32, settings: &Settings, now: u32, moved: u32) {
        let (from, pace) = (self.position.0, settings.pace);
        if from.is_within(range, to) {
            return self.arrive(settings, now);
        }
        let square = from.square_to(to);
        self.walk.is_hop = square < ((pace >> 8) as u64 + 3).pow(2);
        let (moves, velocity) = if self.walk.is_hop {
            (1, [0, 0])
        } else {
            let distance = root(square);
            let to_range = (distance - i64::from(range) - 2).max(0) << 8;
            let moves = (to_range + pace - 1).min(distance << 8) / pace;
            let speed = |side: i32| (i64::from(side) * pace / distance) as i32;
            (moves.clamp(1, 65_535) as u32, [speed(to.x - from.x), speed(to.y - from.y)])
        };
        (*self.motion, self.velocity.0) = (Motion::Walking, velocity);
        (self.walk.until, *self.arrival) = (moved + moves, Alarm::at(moved + moves));
    }

    #[inline(always)]
    fn arrive(&mut self, settings: &Settings, now: u32) {
        self.stop(Motion::Idle);
        if let Errand::Stroll(_) = self.walk.errand {
            let dice = random(settings.seed, self.walk.id.into(), now.into()) as u32;
            let until = now + 1 + dice % settings.longest_pause;
            (self.walk.errand, self.walk.until) = (Errand::Pause, until);
            *self.departure = Alarm::at(until);
        } else {
            *self.meal = Alarm::at(self.needs.next_meal.max(now));
        }
    }

    /// Sets out on a stroll, if it is free.
    #[inline(always)]
    pub(super) fn stroll(&mut self, settings: &Settings, now: u32) {
        match self.walk.errand {
            Errand::Pause if self.walk.until <= now => {}
            Errand::None => {}
            _ => return,
        }
        let has_searched = |aim| aim == Need::Hunger && self.needs.last_search.is_some();
        if settings.wander_radius == 0 {
            self.walk.errand = Errand::None;
        } else if self.needs.aim.is_none_or(has_searched) {
            let to = self.walk.stroll_target(settings, now);
            self.start(Errand::Stroll(to), settings, now, now - 1);
        } else {
            self.start(Errand::None, settings, now, now);
        }
    }

    /// Starts the next leg or arrives, if this tick's move was the leg's last.
    #[inline(always)]
    pub(super) fn end_leg(&mut self, settings: &Settings, now: u32) {
        let has_ended = *self.motion == Motion::Walking && self.walk.until == now;
        let Some((to, range)) = self.walk.errand.destination(settings).filter(|_| has_ended) else {
            return;
        };
        if self.walk.is_hop {
            self.position.0 = to;
            self.arrive(settings, now);
        } else {
            self.head_for(to, range, settings, now, now);
        }
    }
}
