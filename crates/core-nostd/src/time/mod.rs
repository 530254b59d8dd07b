//! Ticks, durations, and the stamps and alarms that timers are made of.

mod alarm;
mod stamp;
mod tick_rate;

use core::fmt;

pub(crate) use alarm::Alarm;
pub(crate) use stamp::Stamp;
pub use tick_rate::TickRate;

use crate::wire::{blank, plain_data, wire_as};

plain_data! {
    /// A moment: the number of the tick that a world stands at.
    #[derive(Default, PartialOrd, Ord, Hash)]
    pub struct Tick(pub u64);

    /// A duration.
    #[derive(Default, PartialOrd, Ord, Hash)]
    pub struct Ticks(pub u32);
}

blank!(Tick = Tick(0));
wire_as!(Tick: u64, |tick| tick.0, |bits| Some(Tick(bits)));
blank!(Ticks = Ticks(0));
wire_as!(Ticks: u32, |ticks| ticks.0, |bits| Some(Ticks(bits)));

impl Ticks {
    /// The longest duration that the rules accept: 2^30 ticks, or 207 days at 60 a second.
    pub const MAX: Self = Self(1 << 30);
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Display for Ticks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, if self.0 == 1 { "tick" } else { "ticks" })
    }
}
