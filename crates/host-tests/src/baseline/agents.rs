//! An agent's components, for one entity or for a whole table.
//!
//! No system asks what has changed, since that would read a tick of every entity. So writes go past
//! change detection.

use bevy_ecs::{change_detection::ContiguousMut, prelude::*, query::QueryItem};

use super::{
    alarm::Alarm,
    body::{Dead, Energy, Satiation},
    foraging::Meal,
    needs::{Needs, Review},
    walking::{Arrival, Departure, Motion, Position, Velocity, Walk},
};

pub(super) type Living<'w, 's, Data> = Query<'w, 's, Data, Without<Dead>>;

macro_rules! parts {
    ($($name:ident: $part:ty,)*) => {
        /// The query for an [`Agent`] or a [`Table`].
        pub(super) type Parts = ($(&'static mut $part,)*);

        pub(super) struct Agent<'a> {
            $(pub(super) $name: &'a mut $part,)*
        }

        /// Agents that lie side by side.
        pub(super) struct Table<'a> {
            $(pub(super) $name: &'a mut [$part],)*
        }

        impl<'a> Agent<'a> {
            #[inline(always)]
            pub(super) fn of(($($name,)*): &'a mut QueryItem<'_, '_, Parts>) -> Self {
                Self { $($name: $name.bypass_change_detection(),)* }
            }
        }

        impl<'a> Table<'a> {
            pub(super) fn of(($($name,)*): ($(ContiguousMut<'a, $part>,)*)) -> Self {
                Self { $($name: column($name),)* }
            }

            /// Takes up to so many rows off its front. The compiler sees that their columns are
            /// of one length, and so checks a row's bounds once.
            #[inline(always)]
            pub(super) fn take(&mut self, rows: usize) -> Option<Self> {
                let rows = rows.min(self.walk.len());
                (rows > 0).then_some(Self { $($name: self.$name.split_off_mut(..rows)?,)* })
            }

            #[inline(always)]
            pub(super) fn row(&mut self, row: usize) -> Agent<'_> {
                Agent { $($name: &mut self.$name[row],)* }
            }
        }
    };
}

parts! {
    position: Position,
    velocity: Velocity,
    motion: Motion,
    energy: Energy,
    satiation: Satiation,
    walk: Walk,
    needs: Needs,
    departure: Alarm<Departure>,
    arrival: Alarm<Arrival>,
    review: Alarm<Review>,
    meal: Alarm<Meal>,
}

impl Table<'_> {
    /// Asks for the two wide components, which a large world does not keep in the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, row: usize) {
        // The first field and the last, since a `Walk` may lie in two lines of the cache.
        prefetch(&self.walk[row].errand);
        prefetch(&self.walk[row].is_hop);
        prefetch(&self.needs[row]);
    }
}

pub(super) fn prefetch<T>(_place: &T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    safe_arch::prefetch_t0(_place);
}

pub(super) fn column<T>(components: ContiguousMut<'_, T>) -> &mut [T] {
    ContiguousMut::bypass_change_detection_split(components).0
}

/// Why contiguous iteration cannot fail.
pub(super) const DENSE: &str = "no component is sparse";
