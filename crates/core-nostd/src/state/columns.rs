//! The one list of a world's columns.
//!
//! Both storages, the borrowed [`State`], the copy, and the walk behind the snapshot, the hash and
//! the diff are made from it, so none of them can forget a column.

use core::{marker::PhantomData, ops::Deref};

use super::{
    Buffer, Capacity, Derived, Header, Ledger, Mind, NodeState, OwnStat, Pocket, Sealed, Shelf,
    Status, Storage, StoreState, Table, TimedBuff, Velocity, Vitals, Work, Zone, dim,
    storage::{FixedColumn, Scalars},
};
use crate::{
    Buff, Item, Job, Kind, Num, Point, Sink, Subject,
    errand::Errand,
    extension::{Extension, Holders},
    index::{Cells, Cover, Halves, NodeEntry, Offers, Richest, Room, Span, Spot, StoreEntry},
    policy::Hooks,
    profile::{ColumnForSpeed, FAVOURS_SPEED},
    queue::Slot,
    rules::StatSet,
    time::Alarm,
    wake::Timer,
    wire::Wire,
};

/// How a [`State`] borrows its storage. Queries are written once, for both ways.
pub(crate) trait Access: Sized {
    type Ref<T: ?Sized + 'static>: Deref<Target = T>;
    type Sink;

    /// The state as a policy or an extension reads it.
    fn shared(state: &State<Self>, share: Share) -> State<Shared<'_>>;
}

/// It is [`State::share`]. Only code that needs it hands it in, so that a chip need not link it.
pub(crate) type Share = for<'a> fn(&'a Sim<'_>) -> State<Shared<'a>>;

pub(crate) struct Shared<'a>(PhantomData<&'a ()>);

impl<'a> Access for Shared<'a> {
    type Ref<T: ?Sized + 'static> = &'a T;
    type Sink = ();

    fn shared(state: &State<Self>, _: Share) -> State<Shared<'_>> {
        state.share()
    }
}

pub(crate) struct Unique<'a>(PhantomData<&'a ()>);

impl<'a> Access for Unique<'a> {
    type Ref<T: ?Sized + 'static> = &'a mut T;
    type Sink = &'a mut dyn Sink;

    fn shared(state: &State<Self>, share: Share) -> State<Shared<'_>> {
        share(state)
    }
}

/// A world that is being changed.
pub(crate) type Sim<'a> = State<Unique<'a>>;

impl Clone for State<Shared<'_>> {
    fn clone(&self) -> Self {
        *self
    }
}

impl Copy for State<Shared<'_>> {}

/// The name of a section of a snapshot.
pub(crate) type Tag = [u8; 4];

/// A group of columns that is written together.
pub(crate) struct Section {
    pub(crate) tag: Tag,
    /// The length of its contents, for the rows in use.
    pub(crate) bytes: fn(&Capacity) -> u64,
}

/// Takes the columns of a section, for writing them out.
pub(crate) trait ColumnWriter {
    fn column<T: Wire>(&mut self, cells: &[T]);
}

/// Fills the columns of a section.
pub(crate) trait ColumnReader {
    fn column<T: Wire>(&mut self, cells: &mut [T]);
}

/// Takes the same column of two worlds, which has a row for each of `rows`.
pub(crate) trait ColumnComparer {
    fn column<T: Wire>(&mut self, name: &'static str, dims: [dim::Dim; 2], columns: [&[T]; 2]);

    /// Takes the two values of a field that is not a cell by itself.
    fn field<T: Wire>(&mut self, subject: Subject, name: &'static str, values: [T; 2]);
}

const ONE: usize = 1;

macro_rules! columns {
    (
        state { $($tag:literal { $($name:ident: $type:ty [$rows:ident, $each:ident],)* })* }
        derived { $($derived:ident: $derived_type:ty [$($derived_dims:tt)*],)* }
        for_speed { $($quick:ident: $quick_type:ty [$($quick_dims:tt)*],)* }
    ) => {
        columns!(@every
            $($($name: $type [$rows, $each] true, in FixedColumn,)*)*
            $($derived: $derived_type [$($derived_dims)*] true, in FixedColumn,)*
            $($quick: $quick_type [$($quick_dims)*] FAVOURS_SPEED, in ColumnForSpeed,)*
        );

        pub(crate) const SECTIONS: &[Section] = &[$(
            Section {
                tag: *$tag,
                bytes: |used| {
                    0 $(+ used.cells(dim::$rows, dim::$each) * <$type>::WIDTH as u64)*
                },
            },
        )*];

        impl State<Shared<'_>> {
            pub(crate) fn write_section(&self, tag: Tag, writer: &mut impl ColumnWriter) {
                let used = self.header.used();
                $(if tag == *$tag {
                    $(writer.column(&self.$name[..used.len(dim::$rows, dim::$each)]);)*
                })*
            }

            pub(crate) fn compare_columns(
                &self,
                other: &State<Shared<'_>>,
                comparer: &mut impl ColumnComparer,
            ) {
                $($(
                    let dims = [dim::$rows, dim::$each];
                    comparer.column(stringify!($name), dims, [self.$name, other.$name]);
                )*)*
            }
        }

        impl Sim<'_> {
            pub(crate) fn read_section(
                &mut self,
                tag: Tag,
                reader: &mut impl ColumnReader,
            ) -> Option<()> {
                let used = self.header.used();
                $(if tag == *$tag {$(
                    let count = used.len(dim::$rows, dim::$each);
                    reader.column(self.$name.get_mut(..count)?);
                )*})*
                Some(())
            }
        }
    };

    (@every $($name:ident: $type:ty [$rows:ident, $each:ident] $is_used:expr, in $fixed:ident,)*) => {
        /// A world as the rules see it, whatever its storage.
        // Both ways of borrowing get the same layout, and so share the code of their queries.
        #[repr(C)]
        pub(crate) struct State<A: Access> {
            pub(crate) header: A::Ref<Header>,
            pub(crate) derived: A::Ref<Derived>,
            /// `None` for the standard policy, which is then never called.
            pub(crate) hooks: Option<&'static Hooks>,
            $(pub(crate) $name: A::Ref<[$type]>,)*
            pub(crate) extensions: A::Ref<dyn Holders>,
            pub(crate) sink: A::Sink,
        }

        impl<A: Access> State<A> {
            #[inline(never)]
            pub(crate) fn share(&self) -> State<Shared<'_>> {
                State {
                    header: &*self.header,
                    derived: &*self.derived,
                    hooks: self.hooks,
                    extensions: &*self.extensions,
                    sink: (),
                    $($name: &*self.$name,)*
                }
            }
        }

        impl Capacity {
            /// The bytes that a [`Heapless`] of this capacity takes on a 64-bit machine, and the
            /// most that it takes on any, or with the feature `small`. A `Heap` takes less than 1 KiB more.
            pub const fn bytes(&self) -> u64 {
                let mut bytes = size_of::<Scalars>() as u64;
                $(bytes = bytes.saturating_add(self.column_bytes::<$type>(dim::$rows, dim::$each));)*
                let mut extensions = Extension::ALL;
                while let [extension, rest @ ..] = extensions {
                    if self.has(*extension) {
                        bytes = bytes.saturating_add(extension.bytes(self));
                    }
                    extensions = rest;
                }
                bytes
            }
        }

        /// The storage with fixed capacities, for a `static` or the stack. Empty, it is all
        /// zeros, so it takes no flash. Each parameter is the size of one [`Table`].
        #[derive(Clone)]
        pub struct Heapless<
            const AGENTS: usize,
            const NODES: usize,
            const STORES: usize,
            const ITEMS: usize = 8,
            const BUFFS: usize = 8,
            const KINDS: usize = 4,
            const JOBS: usize = 4,
            const ZONES: usize = 4,
            const POCKETS: usize = 4,
            const TIMED_BUFFS: usize = 4,
            const OWN_STATS: usize = 16,
        > {
            scalars: Scalars,
            extensions: (),
            $($name: $fixed<$type, $each, $rows>,)*
        }

        heapless_impl!({
            pub(crate) const fn new() -> Self {
                Self { scalars: Scalars::EMPTY, extensions: (), $($name: $fixed::<$type, $each, $rows>::new(),)* }
            }
        });
        heapless_impl!(Sealed { columns!(@sealed $($name [$rows, $each] $is_used,)*); });

        /// The storage that is sized at run time. It allocates when it is made, and never again.
        /// A clone has the whole capacity too.
        #[cfg(feature = "alloc")]
        #[derive(Clone)]
        pub struct Heap {
            capacity: Capacity,
            policy: Option<crate::AnyPolicy>,
            scalars: Scalars,
            extensions: crate::extension::HeapExtensions,
            $($name: super::HeapColumn<$type>,)*
        }

        #[cfg(feature = "alloc")]
        impl Heap {
            pub(crate) fn new(
                capacity: Capacity,
                policy: Option<crate::AnyPolicy>,
            ) -> Result<Self, super::OutOfMemory> {
                let error = super::OutOfMemory { bytes: capacity.bytes() };
                Ok(Self {
                    capacity,
                    policy,
                    scalars: Scalars::EMPTY,
                    extensions: crate::extension::HeapExtensions::new(&capacity).ok_or(error)?,
                    $($name: super::HeapColumn::new(capacity.cells(dim::$rows, dim::$each)).ok_or(error)?,)*
                })
            }
        }

        #[cfg(feature = "alloc")]
        impl Sealed for Heap {
            columns!(@sealed $($name [$rows, $each] $is_used,)*);

            fn policy(&self) -> Option<crate::AnyPolicy> {
                self.policy
            }
        }
    };

    (@sealed $($name:ident [$rows:ident, $each:ident] $is_used:expr,)*) => {
        fn clear(&mut self) {
            self.scalars = Scalars::EMPTY;
            <dyn Holders>::clear(&mut self.extensions);
            $(if $is_used {
                self.$name.empty();
            })*
        }

        fn set_header(&mut self, header: Header) {
            self.scalars.header = header;
            self.make_room();
        }

        fn make_room(&mut self) {
            let rows = self.scalars.header.rows();
            if core::mem::replace(&mut self.scalars.rows, rows) != rows {
                <dyn Holders>::lengthen(&mut self.extensions, &rows);
                $(if $is_used {
                    self.$name.lengthen(rows.len(dim::$rows, dim::$each));
                })*
            }
        }

        fn rows(&self) -> Capacity {
            self.scalars.rows
        }

        fn state<'a>(&'a self, hooks: Option<&'static Hooks>) -> State<Shared<'a>> {
            let rows = self.scalars.rows;
            State {
                header: &self.scalars.header,
                derived: &self.scalars.derived,
                hooks,
                extensions: &self.extensions,
                sink: (),
                $($name: {
                    let cells = if $is_used { self.$name.cells() } else { &[] };
                    cells.get(..rows.trim(cells.len(), dim::$rows, dim::$each)).unwrap_or_default()
                },)*
            }
        }

        fn sim<'a>(
            &'a mut self,
            hooks: Option<&'static Hooks>,
            sink: &'a mut dyn Sink,
        ) -> Sim<'a> {
            let rows = self.scalars.rows;
            State {
                header: &mut self.scalars.header,
                derived: &mut self.scalars.derived,
                hooks,
                extensions: &mut self.extensions,
                sink,
                $($name: {
                    let cells = if $is_used { self.$name.cells_mut() } else { &mut [] };
                    let len = rows.trim(cells.len(), dim::$rows, dim::$each);
                    cells.get_mut(..len).unwrap_or_default()
                },)*
            }
        }

        fn copy_cells(&mut self, other: &State<Shared<'_>>) {
            let rows = self.scalars.rows;
            <dyn Holders>::copy_from(&mut self.extensions, other, &rows);
            self.scalars = Scalars { header: *other.header, derived: *other.derived, rows };
            $(if $is_used {
                let len = rows.len(dim::$rows, dim::$each);
                self.$name.cells_mut()[..len].copy_from_slice(&other.$name[..len]);
            })*
        }
    };
}

macro_rules! heapless_impl {
    ($($trait:ident)? { $($body:tt)* }) => {
        impl<
            const AGENTS: usize, const NODES: usize, const STORES: usize, const ITEMS: usize,
            const BUFFS: usize, const KINDS: usize, const JOBS: usize, const ZONES: usize,
            const POCKETS: usize, const TIMED_BUFFS: usize, const OWN_STATS: usize,
        > $($trait for)? Heapless<
            AGENTS, NODES, STORES, ITEMS, BUFFS, KINDS, JOBS, ZONES, POCKETS, TIMED_BUFFS, OWN_STATS,
        > {
            $($body)*
        }
    };
}

columns! {
    state {
        b"ITEM" {
            items: Item [ITEMS, ONE],
            ledger: Ledger [ITEMS, ONE],
        }
        b"BUFF" { buffs: Buff [BUFFS, ONE], }
        b"KIND" { kinds: Kind [KINDS, ONE], }
        b"JOBS" { jobs: Job [JOBS, ONE], }
        b"ZONE" { zones: Zone [ZONES, ONE], }
        b"AGNT" {
            status: Status [AGENTS, ONE],
            position: Point [AGENTS, ONE],
            velocity: Velocity [AGENTS, ONE],
            // The moves left before its leg is planned again. 0 while it stands.
            moves_left: u16 [AGENTS, ONE],
            energy: Num [AGENTS, ONE],
            vitals: Vitals [AGENTS, ONE],
            // A bit for each of `Derived::zone_buffs` that it has.
            in_zones: u16 [AGENTS, ONE],
            mind: Mind [AGENTS, ONE],
            errand: Errand [AGENTS, ONE],
            work: Work [AGENTS, ONE],
            pockets: Pocket [AGENTS, POCKETS],
            timed_buffs: TimedBuff [AGENTS, TIMED_BUFFS],
        }
        b"STAT" { own_stats: OwnStat [OWN_STATS, ONE], }
        b"NODE" { nodes: NodeState [NODES, ONE], }
        b"STOR" {
            stores: StoreState [STORES, ONE],
            shelves: Shelf [STORES, ITEMS],
        }
    }
    derived {
        // The stats that each buff changes.
        buff_stats: StatSet [BUFFS, ONE],
        // The `Due` bits: which stages must visit the agent.
        due: u8 [AGENTS, ONE],
        timers: Timer [AGENTS, ONE],
        // What a tick of its motion costs, split at the last bit of a meter.
        burn: i32 [AGENTS, ONE],
        burn_fraction: u16 [AGENTS, ONE],
        // The stats that may differ from its kind's.
        modified: StatSet [AGENTS, ONE],
        links: Halves [AGENTS, ONE],
        // Scratch space for putting searchers in order.
        queue: Slot [AGENTS, ONE],
        growth_alarm: Alarm [NODES, ONE],
        node_entries: NodeEntry [NODES, ONE],
        store_entries: StoreEntry [STORES, ONE],
    }
    // A small build has no room for these.
    for_speed {
        // What a tick adds to the progress of its steady workers. It fits a cache that the nodes do not.
        efforts: u32 [NODES, ONE],
        upkeep_alarm: Alarm [ITEMS, ONE],
        node_spots: Spot [NODES, ONE],
        node_offers: Offers [NODES, ONE],
        item_spans: Span [ITEMS, ONE],
        richest_nodes: Richest [ITEMS, ONE],
        store_spots: Spot [STORES, ONE],
        store_rooms: Room [STORES, ITEMS],
        zone_spots: Spot [ZONES, ONE],
        zone_covers: Cover [ZONES, ONE],
        zone_cells: Cells [ZONES, ONE],
    }
}

heapless_impl!(Storage {
    fn capacity(&self) -> Capacity {
        let sizes = [
            (Table::Agents, AGENTS),
            (Table::Nodes, NODES),
            (Table::Stores, STORES),
            (Table::Items, ITEMS),
            (Table::Buffs, BUFFS),
            (Table::Kinds, KINDS),
            (Table::Jobs, JOBS),
            (Table::Zones, ZONES),
            (Table::Pockets, POCKETS),
            (Table::TimedBuffs, TIMED_BUFFS),
            (Table::OwnStats, OWN_STATS),
        ];
        sizes.into_iter().fold(Capacity::new(), |capacity, (table, size)| {
            capacity.with(table, size.try_into().unwrap_or(u32::MAX))
        })
    }
});

heapless_impl!(Default {
    fn default() -> Self {
        Self::new()
    }
});

#[cfg(all(feature = "alloc", feature = "game"))]
impl Heap {
    pub(crate) fn hosting(
        mut self,
        game: Option<alloc::boxed::Box<dyn crate::game::Hosted>>,
    ) -> Self {
        self.extensions.hosted = game;
        self
    }
}

#[cfg(feature = "alloc")]
impl Storage for Heap {
    fn capacity(&self) -> Capacity {
        self.capacity
    }
}
