//! Where the columns of extensions lie.

use core::panic::RefUnwindSafe;

#[cfg(feature = "game")]
use super::game::Hosted;
use super::{AnyColumns, Extension, Seams, Tickets};
use crate::{
    Capacity, Heapless, Policy, Sink, Storage, Table, World,
    goods::Workplaces,
    movement::Ways,
    policy::Hooks,
    snapshot::Pieces,
    state::{Header, Sealed, Shared, Sim, State, Tag, Unique},
    wire::Fields,
};

/// One extension's columns in one storage. The core reaches the extension's code only through this,
/// so a program links it only if one of its storages has it.
pub(crate) trait Holder: Send + Sync + RefUnwindSafe {
    fn seams(&self) -> &'static Seams;

    fn columns(&self) -> AnyColumns<Shared<'_>>;
    fn columns_mut(&mut self) -> AnyColumns<Unique<'_>>;
    fn tickets(&self) -> Option<Tickets<Shared<'_>>>;
    fn tickets_mut(&mut self) -> Option<Tickets<Unique<'_>>>;

    fn ways(&self) -> Option<&dyn Ways> {
        None
    }

    fn ways_mut(&mut self) -> Option<&mut dyn Ways> {
        None
    }
    fn workplaces(&self) -> Option<&dyn Workplaces> {
        None
    }

    /// Leaves its columns with no length, but for the lasting ones and the scratch space.
    fn clear(&mut self);
    /// Lengthens them with blank cells.
    fn lengthen(&mut self, rows: &Capacity);
    /// Blanks the state of a thing that is removed.
    fn blank_row(&mut self, table: Table, row: usize, rows: &Capacity);
    fn copy_from(&mut self, other: AnyColumns<Shared<'_>>, rows: &Capacity);

    /// These do nothing for a tag that is not its own.
    fn write_section(&self, tag: Tag, used: &Capacity, out: &mut Pieces<'_>);
    fn read_section(&mut self, tag: Tag, used: &Capacity, fields: &mut Fields<'_>);
}

/// The extensions of a storage.
pub(crate) trait Holders: Send + Sync + RefUnwindSafe {
    fn holder(&self, extension: Extension) -> Option<&dyn Holder>;
    fn holder_mut(&mut self, extension: Extension) -> Option<&mut dyn Holder>;

    /// The game whose logic it has.
    #[cfg(feature = "game")]
    fn game(&self) -> Option<&dyn Hosted> {
        None
    }

    /// The same, with the columns that have its state.
    #[cfg(feature = "game")]
    fn game_mut(&mut self) -> Option<(&mut dyn Hosted, &mut dyn Holder)> {
        None
    }
}

impl dyn Holders {
    fn each(&mut self, mut change: impl FnMut(Extension, &mut dyn Holder)) {
        for &extension in Extension::ALL {
            self.holder_mut(extension).into_iter().for_each(|holder| change(extension, holder));
        }
    }

    pub(crate) fn clear(&mut self) {
        self.each(|_, holder| holder.clear());
    }

    /// Brings the columns of those that `rows` has to its lengths.
    pub(crate) fn lengthen(&mut self, rows: &Capacity) {
        self.each(|extension, holder| {
            if rows.has(extension) {
                holder.lengthen(rows);
            }
        });
    }

    /// They have the lengths of `rows` already.
    pub(crate) fn copy_from(&mut self, other: &State<Shared<'_>>, rows: &Capacity) {
        self.each(|extension, holder| holder.copy_from(other.columns_of(extension), rows));
        #[cfg(feature = "game")]
        if rows.has(Extension::Game) {
            self.decode_game();
        }
    }
}

pub(crate) trait Fixed: Holders + Sized + 'static {
    const EMPTY: Self;

    /// `capacity` with its extensions, and with no more of anything than they have room for.
    fn add_to(capacity: Capacity) -> Capacity;
}

/// Extensions with fixed capacities, for [`Extended`]: the storage that an extension names, or a
/// pair of these. It cannot be implemented elsewhere.
#[expect(private_bounds, reason = "this seals the trait")]
pub trait ExtensionStorage: Fixed {}

impl<X: Fixed> ExtensionStorage for X {}

impl Holders for () {
    fn holder(&self, _: Extension) -> Option<&dyn Holder> {
        None
    }

    fn holder_mut(&mut self, _: Extension) -> Option<&mut dyn Holder> {
        None
    }
}

impl Fixed for () {
    const EMPTY: Self = ();

    fn add_to(capacity: Capacity) -> Capacity {
        capacity
    }
}

impl<X: Holders, Y: Holders> Holders for (X, Y) {
    fn holder(&self, extension: Extension) -> Option<&dyn Holder> {
        self.0.holder(extension).or_else(|| self.1.holder(extension))
    }

    fn holder_mut(&mut self, extension: Extension) -> Option<&mut dyn Holder> {
        self.0.holder_mut(extension).or_else(|| self.1.holder_mut(extension))
    }

    #[cfg(feature = "game")]
    fn game(&self) -> Option<&dyn Hosted> {
        if self.0.holder(Extension::Game).is_some() { self.0.game() } else { self.1.game() }
    }

    #[cfg(feature = "game")]
    fn game_mut(&mut self) -> Option<(&mut dyn Hosted, &mut dyn Holder)> {
        if self.0.holder(Extension::Game).is_some() { self.0.game_mut() } else { self.1.game_mut() }
    }
}

impl<X: Fixed, Y: Fixed> Fixed for (X, Y) {
    const EMPTY: Self = (X::EMPTY, Y::EMPTY);

    /// Should both have the same extension, the first is the one that is used.
    fn add_to(capacity: Capacity) -> Capacity {
        X::add_to(Y::add_to(capacity))
    }
}

/// A [`Heapless`] that also has room for extensions. Empty, it too is all zeros.
#[derive(Clone)]
pub struct Extended<S, X> {
    core: S,
    extensions: X,
}

impl<S: Storage + Default, X: ExtensionStorage> Default for Extended<S, X> {
    fn default() -> Self {
        Self { core: S::default(), extensions: X::EMPTY }
    }
}

impl<
    const AGENTS: usize,
    const NODES: usize,
    const STORES: usize,
    const ITEMS: usize,
    const BUFFS: usize,
    const KINDS: usize,
    const JOBS: usize,
    const ZONES: usize,
    const POCKETS: usize,
    const TIMED_BUFFS: usize,
    const OWN_STATS: usize,
    X: ExtensionStorage,
    P: Policy,
>
    World<
        Extended<
            Heapless<
                AGENTS,
                NODES,
                STORES,
                ITEMS,
                BUFFS,
                KINDS,
                JOBS,
                ZONES,
                POCKETS,
                TIMED_BUFFS,
                OWN_STATS,
            >,
            X,
        >,
        P,
    >
{
    /// [`World::new`], for a storage with extensions.
    pub const fn extended() -> Self {
        Self::in_storage(Extended { core: Heapless::new(), extensions: X::EMPTY })
    }
}

impl<S: Storage, X: ExtensionStorage> Storage for Extended<S, X> {
    fn capacity(&self) -> Capacity {
        X::add_to(self.core.capacity().with_extensions(Default::default()))
    }
}

impl<S: Storage, X: ExtensionStorage> Sealed for Extended<S, X> {
    fn clear(&mut self) {
        self.core.clear();
        <dyn Holders>::clear(&mut self.extensions);
    }

    fn set_header(&mut self, header: Header) {
        self.core.set_header(header);
        <dyn Holders>::lengthen(&mut self.extensions, &self.core.rows());
    }

    fn make_room(&mut self) {
        self.core.make_room();
        <dyn Holders>::lengthen(&mut self.extensions, &self.core.rows());
    }

    fn rows(&self) -> Capacity {
        self.core.rows()
    }

    fn state<'a>(&'a self, hooks: Option<&'static Hooks>) -> State<Shared<'a>> {
        State { extensions: &self.extensions, ..self.core.state(hooks) }
    }

    fn sim<'a>(&'a mut self, hooks: Option<&'static Hooks>, sink: &'a mut dyn Sink) -> Sim<'a> {
        State { extensions: &mut self.extensions, ..self.core.sim(hooks, sink) }
    }

    fn copy_cells(&mut self, other: &State<Shared<'_>>) {
        self.core.copy_cells(other);
        <dyn Holders>::copy_from(&mut self.extensions, other, &self.core.rows());
    }
}
