//! Strolling, and walking in straight legs.

use bevy_ecs::{prelude::*, query::QueryData};
use thorp_core::random;

use super::{
    Clock, Few, Id,
    body::Dead,
    needs::{Errand, Need, Needs, Search},
    numbers::Place,
    settings::Settings,
};

#[derive(Component)]
pub(super) struct Position(pub(super) Place);

#[derive(Component)]
pub(super) struct Home(pub(super) Place);

/// In 2^-24 a tick.
#[derive(Component, Default)]
pub(super) struct Velocity([i32; 2]);

#[derive(Component, Default)]
pub(super) struct Leg {
    /// The tick of its last move.
    ends: u32,
    /// It is the one move that ends on the very spot.
    is_hop: bool,
}

#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub(super) enum Motion {
    Idle,
    Walking,
    Resting,
}

/// All that a change of errand touches.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Walker {
    pub(super) id: &'static Id,
    pub(super) position: &'static mut Position,
    pub(super) errand: &'static mut Errand,
    pub(super) motion: &'static mut Motion,
    velocity: &'static mut Velocity,
    leg: &'static mut Leg,
}

impl WalkerItem<'_, '_> {
    /// Takes up `errand`. Its first move, if it has one, is in the tick after `moved`.
    pub(super) fn start(&mut self, errand: Errand, settings: &Settings, now: u32, moved: u32) {
        let from = self.position.0;
        (*self.errand, *self.velocity, *self.leg) = (errand, Velocity::default(), Leg::default());
        *self.motion = if errand == Errand::Rest { Motion::Resting } else { Motion::Idle };
        let Some((to, range)) = errand.destination(settings) else { return };
        if from.is_within(range, to) {
            if let Errand::Stroll(_) = errand {
                let dice = random(settings.seed, self.id.0.into(), now.into()) as u32;
                *self.errand = Errand::Pause { until: now + 1 + dice % settings.longest_pause };
            }
            return;
        }

        *self.motion = Motion::Walking;
        let (square, pace) = (from.square_to(to), settings.pace);
        if square < ((pace >> 8) as u64 + 3).pow(2) {
            *self.leg = Leg { ends: moved + 1, is_hop: true };
            return;
        }
        let distance = square.isqrt() as i64;
        let to_range = (distance - i64::from(range) - 2).max(0) << 8;
        let moves = ((to_range + pace - 1) / pace).min((distance << 8) / pace);
        self.leg.ends = moved + moves.clamp(1, 65_535) as u32;
        self.velocity.0 =
            [to.x - from.x, to.y - from.y].map(|side| (i64::from(side) * pace / distance) as i32);
    }
}

fn stroll_target(id: Id, home: Place, settings: &Settings, now: u32) -> Place {
    let radius = settings.wander_radius;
    let offset = |dice: u64| ((i64::from(radius) * i64::from(dice as i16) * 2) >> 16) as i32;
    let mut throws = (1..=8).map(|throw: u64| {
        let dice = random(settings.seed, throw << 32 | u64::from(id.0), now.into());
        Place { x: home.x + offset(dice), y: home.y + offset(dice >> 16) }
    });
    let to = throws.find(|&to| home.is_within(radius, to)).unwrap_or(home);
    Place { x: to.x.clamp(0, settings.size.x), y: to.y.clamp(0, settings.size.y) }
}

pub(super) fn stroll(
    mut agents: Few<&Errand, (Walker, &Home, &Needs, &Search)>,
    settings: Res<Settings>,
    clock: Res<Clock>,
) {
    let (settings, now) = (&*settings, clock.0);
    let is_free = |errand: &Errand| match *errand {
        Errand::Pause { until } => until <= now,
        errand => matches!(errand, Errand::None),
    };
    agents.each(is_free, |(mut walker, home, needs, search)| {
        *walker.errand = Errand::None;
        let has_time = needs.aim.is_none_or(|aim| aim == Need::Hunger && search.last.is_some());
        if has_time && settings.wander_radius > 0 {
            let to = stroll_target(*walker.id, home.0, settings, now);
            walker.start(Errand::Stroll(to), settings, now, now - 1);
        }
    });
}

/// Whole tables at a time, so that the compiler vectorises it.
pub(super) fn advance(
    mut agents: Query<(&mut Position, &Velocity), Without<Dead>>,
    clock: Res<Clock>,
) {
    let before = (clock.0 - 1) as u8;
    let one_move = |speed: i32| (speed + i32::from((speed as u8).wrapping_mul(before))) >> 8;
    for (mut positions, velocities) in agents.contiguous_iter_mut().expect("they are in tables") {
        for (at, velocity) in positions.bypass_change_detection().iter_mut().zip(velocities) {
            at.0.x += one_move(velocity.0[0]);
            at.0.y += one_move(velocity.0[1]);
        }
    }
}

pub(super) fn end_legs(mut agents: Few<&Leg, Walker>, settings: Res<Settings>, clock: Res<Clock>) {
    let (settings, now) = (&*settings, clock.0);
    let has_ended = |leg: &Leg| leg.ends == now;
    agents.each(has_ended, |mut walker| {
        let errand = *walker.errand;
        if let Some((to, _)) = errand.destination(settings).filter(|_| walker.leg.is_hop) {
            walker.position.0 = to;
        }
        walker.start(errand, settings, now, now);
    });
}
