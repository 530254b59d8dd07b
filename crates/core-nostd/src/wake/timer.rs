use super::Due;
use crate::{Ticks, time::Stamp, wire::blank};

/// One alarm for all that an agent waits for: the low bits of the next tick at which something is
/// due, above the flags of all the stages that wait.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Timer(u16);

blank!(Timer = Timer(0));

impl Timer {
    /// [`Due::BUFFS`], [`Due::DECISIONS`] and [`Due::RETRY`].
    const FLAGS: u16 = 0x1f;
    const TICK: u16 = Self::FLAGS + 1;

    fn time(now: Stamp) -> u16 {
        now.low_bits().wrapping_mul(Self::TICK)
    }

    pub(super) fn add(&mut self, due: Due, delay: Ticks, now: Stamp) {
        let (flags, now) = (self.0 & Self::FLAGS, Self::time(now));
        let mut wait = delay.0.clamp(1, (u16::MAX / Self::TICK).into()) as u16 * Self::TICK;
        if flags != 0 {
            wait = wait.min((self.0 - flags).wrapping_sub(now));
        }
        self.0 = now.wrapping_add(wait) | flags | u16::from(due.bits());
    }

    /// Gives up its flags if it is time. It takes no branch, so that a loop of it is vectorised.
    #[inline(always)]
    pub(super) fn ring(&mut self, now: Stamp) -> u8 {
        let rest = self.0 ^ Self::time(now);
        let flags = if rest <= Self::FLAGS { rest } else { 0 };
        self.0 ^= flags;
        flags as u8
    }
}
