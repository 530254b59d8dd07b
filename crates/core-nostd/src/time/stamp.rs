use super::{Tick, Ticks};
use crate::{
    state::Sim,
    wire::{blank, wire_as},
};

/// The low half of a tick number, which is all that a timer needs.
///
/// Stamps are compared by their difference, so they work across the wrap. [`Sim::age_stamps`]
/// keeps each within 2^31 ticks of the present.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp(u32);

impl core::fmt::Debug for Stamp {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.fmt(f)
    }
}

blank!(Stamp = Stamp(0));
wire_as!(Stamp: u32, |stamp| stamp.0, |bits| Some(Stamp(bits)));

/// Short enough that no stamp gets from [`Ticks::MAX`] to 2^31 ticks old in between.
const AGEING_INTERVAL_TICKS: u32 = 1 << 29;

impl Stamp {
    pub(crate) fn of(tick: Tick) -> Self {
        Self(tick.0 as u32)
    }

    pub(crate) fn low_bits(self) -> u16 {
        self.0 as u16
    }

    pub(crate) fn plus(self, ticks: Ticks) -> Self {
        Self(self.0.wrapping_add(ticks.0))
    }

    pub(crate) fn minus(self, ticks: Ticks) -> Self {
        Self(self.0.wrapping_sub(ticks.0))
    }

    /// A moment since which every duration has passed. It also stands for "never".
    pub(crate) fn long_ago(self) -> Self {
        self.minus(Ticks::MAX)
    }

    /// The time from `earlier` to this, or zero if that is later.
    pub(crate) fn since(self, earlier: Self) -> Ticks {
        Ticks((self.0.wrapping_sub(earlier.0) as i32).max(0) as u32)
    }

    /// What is left, at this moment, of a `duration` that began at `start`.
    #[inline]
    pub(crate) fn left_of(self, duration: Ticks, start: Self) -> Ticks {
        Ticks(duration.0.saturating_sub(self.since(start).0))
    }

    pub(crate) fn has_passed(self, duration: Ticks, start: Self) -> bool {
        self.since(start) >= duration
    }

    /// The full number of this past tick.
    pub(crate) fn before(self, now: Tick) -> Tick {
        Tick(now.0.wrapping_sub(Self::of(now).since(self).0.into()))
    }

    fn aged(self, now: Self) -> Self {
        if now.has_passed(Ticks::MAX, self) { now.long_ago() } else { self }
    }
}

impl Sim<'_> {
    /// Now and then pulls the oldest stamps forward, so that none wraps into the future.
    pub(crate) fn age_stamps(&mut self) {
        let now = self.now();
        if !now.0.is_multiple_of(AGEING_INTERVAL_TICKS) {
            return;
        }
        let age = |stamp: &mut Stamp| *stamp = stamp.aged(now);
        for agent in 0..self.agent_slots() {
            if !self.status[agent].is_present() {
                continue;
            }
            let (vitals, mind) = (&mut self.vitals[agent], &mut self.mind[agent]);
            let work = &mut self.work[agent];
            let stamps = [
                &mut vitals.health_fell,
                &mut vitals.stamina_fell,
                &mut vitals.combat_ends,
                &mut mind.last_meal,
                &mut mind.food_searched,
                &mut mind.work_searched,
                &mut work.issued,
                &mut work.progressed,
                &mut work.phase_changed,
            ];
            stamps.into_iter().for_each(age);
        }
        for timed in self.timed_buffs.iter_mut().filter(|timed| timed.buff.is_some()) {
            timed.began = timed.began.aged(now);
        }
        for node in self.nodes.iter_mut().filter(|node| node.item.is_some()) {
            age(&mut node.growing_since);
            age(&mut node.changed);
        }
        for store in self.stores.iter_mut().filter(|store| store.is_present) {
            age(&mut store.changed);
        }
    }
}
