//! Buffs: modifiers of stats, from food, equipment, zones, starving or a command.

use super::{Domain, Invalid, Least, Stat, StatSet, Value};
use crate::{
    Num, Rate, Ticks,
    wire::{Blank, record},
};

record! {
    /// A set of modifiers, and how it lasts when it is timed.
    ///
    /// ```
    /// use thorp_core::{Buff, Num, Stat, TickRate};
    ///
    /// let time = TickRate::new(10);
    /// let well_fed = Buff::new()
    ///     .lasting(time.seconds(900))
    ///     .flat(Stat::PassiveHealth, time.per_second(3))?
    ///     .flat(Stat::MaxStamina, Num::from(20))?
    ///     .percent(Stat::Speed, 10);
    /// # Ok::<(), thorp_core::Invalid>(())
    /// ```
    #[must_use]
    pub struct Buff {
        pub(crate) group: Option<u8>,
        pub(crate) priority: i16,
        pub(crate) duration: Option<Ticks>,
        pub(crate) flat: [Rate; Stat::COUNT],
        pub(crate) percent: [Num; Stat::COUNT],
    }
}

impl Buff {
    /// The values that a duration accepts.
    pub const DURATION: Domain = Domain::of::<Option<Ticks>>(Least::AboveZero);

    /// A buff that changes nothing, is in a group of its own, and lasts until it is removed.
    pub const fn new() -> Self {
        Self::BLANK
    }

    /// Puts it in a group. An agent has one timed buff of each group.
    pub const fn in_group(mut self, group: u8) -> Self {
        self.group = Some(group);
        self
    }

    /// Sets its rank in its group. It replaces a buff whose priority is not higher.
    pub const fn with_priority(mut self, priority: i16) -> Self {
        self.priority = priority;
        self
    }

    /// Makes it end by itself.
    pub const fn lasting(mut self, duration: Ticks) -> Self {
        self.duration = Some(duration);
        self
    }

    /// Adds to a stat's base: a [`Rate`] or a [`Num`], as [`Stat::flat_domain`] says.
    pub fn flat(mut self, stat: Stat, amount: impl Into<Value>) -> Result<Self, Invalid> {
        self.flat[stat as usize] = Stat::keep(amount.into(), stat.flat_domain())?;
        Ok(self)
    }

    /// Raises or lowers a stat by so many hundredths.
    pub fn percent(mut self, stat: Stat, percent: impl Into<Num>) -> Self {
        self.percent[stat as usize] = percent.into();
        self
    }

    /// Its group, unless it is in one of its own.
    pub const fn group(&self) -> Option<u8> {
        self.group
    }

    /// Its rank in its group.
    pub const fn priority(&self) -> i16 {
        self.priority
    }

    /// How long it lasts as a timed buff, unless that is until it is removed.
    pub const fn duration(&self) -> Option<Ticks> {
        self.duration
    }

    /// What it adds to a stat's base.
    pub fn flat_of(&self, stat: Stat) -> Value {
        stat.to_value(self.flat[stat as usize])
    }

    /// The hundredths by which it changes a stat.
    pub const fn percent_of(&self, stat: Stat) -> Num {
        self.percent[stat as usize]
    }

    /// Whether it has a modifier for a stat.
    pub fn changes(&self, stat: Stat) -> bool {
        self.flat[stat as usize] != Rate::ZERO || self.percent[stat as usize] != Num::ZERO
    }

    pub(crate) fn changed_stats(&self) -> StatSet {
        let changed = Stat::ALL.iter().filter(|&&stat| self.changes(stat));
        changed.fold(StatSet::BLANK, |set, &stat| set.and(StatSet::of(stat)))
    }

    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Self::DURATION.check(self.duration.into())?;
        let check_flat =
            |&stat: &Stat| stat.check_kept(self.flat[stat as usize], stat.flat_domain());
        Stat::ALL.iter().try_for_each(check_flat)
    }
}

impl Default for Buff {
    fn default() -> Self {
        Self::new()
    }
}
