//! Leeway: most of the time an agent has so much to spare that it need not look for food to know it.
//!
//! Whatever it has done since it last worked that out, it can go back the way that it came. So what is left
//! is at least what it had, less twice the time that has passed.

use super::{
    forecast::{Forecast, sum},
    plan::Visit,
};
use crate::{Rate, Ticks, needs::Need, time::Stamp, wire::record};

/// It works its time to spare out afresh after this share of it. Walking away from food uses that twice
/// over, and running more.
pub(super) const SHARE_OF_SPARE: u32 = 4;
/// And at least so often, since the food that it counts on may go.
pub(super) const LONGEST_SECONDS: u32 = 120;

record! {
    /// The time that its needs for food had to spare.
    pub(super) struct Leeway {
        at: Stamp,
        spare: Ticks,
        /// It holds for as long as the agent's speed and its hunger are these.
        rates: [Rate; 2],
        /// Its speed in every zone that slows it.
        slowest: Rate,
    }
}

impl Forecast<'_, '_> {
    fn rates_of_leeway(&self) -> [Rate; 2] {
        [self.rates.speed, self.drain(Need::Hunger)]
    }

    /// `None` among hazards, since it may not be able to go back through one.
    pub(super) fn new_leeway(&self, spare: Ticks) -> Option<Leeway> {
        let spare = Ticks(spare.0.saturating_sub(self.longest_rest().0));
        (self.hazards() == 0).then(|| Leeway {
            at: self.state.now(),
            spare,
            rates: self.rates_of_leeway(),
            slowest: self.slowest_speed(None),
        })
    }

    /// Its leeway if that holds, and the time since.
    fn leeway(&self) -> Option<(Leeway, Ticks)> {
        let leeway =
            self.state.intent(self.agent).leeway.filter(|it| it.rates == self.rates_of_leeway())?;
        Some((leeway, self.state.now().since(leeway.at)))
    }

    /// How long it can still go on without working out its time to spare.
    pub(super) fn leeway_left(&self) -> Option<Ticks> {
        let (Leeway { spare, .. }, passed) = self.leeway()?;
        let left = (spare.0 / SHARE_OF_SPARE)
            .min(self.seconds(LONGEST_SECONDS).0)
            .checked_sub(passed.0)?;
        (left > 0).then_some(Ticks(left))
    }

    /// Whether it surely has the time for the `visits`, even if zones slow it all the way.
    pub(super) fn has_leeway_for(&self, visits: &[Visit]) -> bool {
        self.leeway().is_some_and(|(Leeway { spare, slowest, .. }, passed)| {
            let (mut slowed, mut from, mut away) = (*self, self.now.at, passed);
            slowed.rates.speed = slowest;
            for &Visit { place, .. } in visits {
                let Some(way) = self.way(from, place) else { return false };
                let (to, time) = slowed.stretch(from, place, way);
                (from, away) = (to, sum(away, time));
            }
            let work = visits.iter().fold(Ticks(0), |work, visit| sum(work, visit.work));
            sum(sum(away, away), sum(Ticks(away.0 / 4), sum(work, self.seconds(4)))) < spare
        })
    }
}
