//! The nodes of food, and their growth.

use bevy_ecs::prelude::*;

use super::{
    Clock,
    agents::{DENSE, column, prefetch},
    alarm::{Alarm, Ringing},
};

#[derive(Component)]
pub(super) struct Plant {
    pub(super) food: usize,
    pub(super) amount: u32,
    /// The units that agents are coming for.
    pub(super) held: u32,
    max: u32,
    regrow: Option<u32>,
    growing_since: u32,
}

/// A plant's next unit is due.
#[derive(Default)]
pub(super) struct Growth;

impl Plant {
    pub(super) fn new(food: usize, amount: u32, max: u32, regrow: Option<u32>) -> Self {
        Self { food, amount, held: 0, max, regrow, growing_since: 0 }
    }

    /// When its next unit is due, if it has room for one.
    fn due(&self) -> Option<u32> {
        self.regrow.filter(|_| self.amount < self.max).map(|regrow| self.growing_since + regrow)
    }

    pub(super) fn alarm(&self) -> Alarm<Growth> {
        self.due().map(Alarm::at).unwrap_or_default()
    }

    pub(super) fn pick(&mut self, now: u32) {
        if self.amount == self.max {
            self.growing_since = now;
        }
        self.amount -= 1;
    }
}

pub(super) fn grow(
    mut plants: Query<(&mut Plant, &mut Alarm<Growth>)>,
    clock: Res<Clock>,
    mut ringing: Local<Ringing>,
) {
    let now = clock.0;
    for (plants, alarms) in plants.contiguous_iter_mut().expect(DENSE) {
        let (plants, alarms) = (column(plants), column(alarms));
        for &row in ringing.find(alarms, now, |row| prefetch(&plants[row])) {
            let plant = &mut plants[row];
            if plant.due().is_some_and(|due| due <= now) {
                (plant.amount, plant.growing_since) = (plant.amount + 1, now);
                alarms[row] = plant.alarm();
            }
        }
    }
}
