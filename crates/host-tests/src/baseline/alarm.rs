//! Timers, as components of one byte. A system finds those that ring among 64 entities at once.
//!
//! About one agent in ten is due in a tick. At that share, going through a table in order is cheaper
//! than keeping a timer wheel, whose every entity must be looked up.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use wide::u8x16;

/// The low byte of the tick in which a system must see to its entity. So it also rings each 256
/// ticks, and whoever hears it checks that there is something to do.
#[derive(Component, Default)]
pub(super) struct Alarm<Purpose: Send + Sync + 'static>(u8, PhantomData<Purpose>);

impl<Purpose: Send + Sync> Alarm<Purpose> {
    pub(super) fn at(tick: u32) -> Self {
        Self(tick as u8, PhantomData)
    }

    pub(super) fn rings(&self, now: u32) -> bool {
        self.0 == now as u8
    }
}

/// The rows of a table whose alarms ring.
#[derive(Default)]
pub(super) struct Ringing(Vec<usize>);

impl Ringing {
    pub(super) fn with_capacity(rows: usize) -> Self {
        Self(Vec::with_capacity(rows))
    }

    /// Lists them, and tells `prefetch` of each, so that their memory comes in together.
    #[inline(always)]
    pub(super) fn find<P: Send + Sync>(
        &mut self,
        alarms: &[Alarm<P>],
        now: u32,
        prefetch: impl Fn(usize),
    ) -> &[usize] {
        let (rows, (blocks, rest)) = (&mut self.0, alarms.as_chunks());
        rows.clear();
        for (index, block) in blocks.iter().enumerate() {
            let mut bits = bits(block, now);
            while bits != 0 {
                let row = index * block.len() + bits.trailing_zeros() as usize;
                prefetch(row);
                rows.push(row);
                bits &= bits - 1;
            }
        }
        let rest = (alarms.len() - rest.len()..).zip(rest);
        rows.extend(rest.filter(|(_, alarm)| alarm.rings(now)).map(|(row, _)| row));
        rows
    }
}

/// A bit for each alarm that rings.
#[inline(always)]
fn bits<P: Send + Sync>(block: &[Alarm<P>; 64], now: u32) -> u64 {
    block.as_chunks::<16>().0.iter().rfold(0, |bits, alarms| {
        let ticks = u8x16::from_array(std::array::from_fn(|lane| alarms[lane].0));
        bits << 16 | u64::from(ticks.simd_eq(u8x16::splat(now as u8)).to_bitmask())
    })
}
