use super::{Stamp, Ticks};
use crate::wire::blank;

/// The low 16 bits of the next tick at which something wants a visit.
///
/// An alarm cannot be off: left alone, it rings again after 65536 ticks. That is harmless, since
/// a visit to something with nothing to do changes nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Alarm(u16);

blank!(Alarm = Alarm(0));

impl Alarm {
    /// The alarm that rings at `now`.
    pub(crate) fn at(now: Stamp) -> Self {
        Self(now.low_bits())
    }

    /// Makes sure that it rings after `delay` at the latest, and not before the next tick.
    pub(crate) fn ring_within(&mut self, delay: Ticks, now: Stamp) {
        let delay = delay.0.clamp(1, u16::MAX.into()) as u16;
        let ticks_before_ring = self.0.wrapping_sub(now.low_bits()).wrapping_sub(1);
        if delay <= ticks_before_ring {
            self.0 = now.low_bits().wrapping_add(delay);
        }
    }
}
