//! How fast time goes, and where agents are between two ticks.

use thorp_core::{Agent, View};
use thorp_tools::Tween;

/// Seconds of game time for one of real time. The last is as fast as it goes.
pub(crate) const SPEEDS: [f64; 10] =
    [0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, f64::INFINITY];

pub(crate) struct Pace {
    pub(super) is_playing: bool,
    pub(crate) speed: f64,
    /// How much of the last step has been shown, from 0 to 1.
    pub(super) fraction: f64,
    tween: Tween,
    /// The speed that was reached of late.
    reached: f64,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self { is_playing: true, speed: 1.0, fraction: 1.0, tween: Tween::default(), reached: 1.0 }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// The speed that the world runs at, if that is clearly less than the one asked for.
    pub(crate) fn shortfall(&self) -> Option<f64> {
        (self.is_playing && self.reached < self.speed * 0.8).then_some(self.reached)
    }

    pub(crate) fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
        if speed.is_finite() {
            self.reached = speed;
        }
    }

    /// The part of a tick by which the picture is behind the world.
    pub(crate) fn lag(&self) -> f64 {
        self.tween.lag().into()
    }

    /// Where to draw an agent.
    pub(crate) fn place(&self, agent: &Agent<'_>) -> [f32; 2] {
        self.tween.place(agent)
    }

    pub(super) fn observe(&mut self, world: &View<'_>) {
        self.tween.observe(world, self.fraction as f32);
    }

    /// Shows the world exactly as it stands.
    pub(super) fn settle(&mut self) {
        self.fraction = 1.0;
        self.tween = Tween::default();
    }

    pub(super) fn note_speed(&mut self, speed: f64, elapsed_seconds: f64) {
        self.reached += (speed - self.reached) * (elapsed_seconds * 2.0).min(1.0);
    }
}
