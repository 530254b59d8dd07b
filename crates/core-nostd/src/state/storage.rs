//! What every storage can do. The two that exist are made in `columns.rs`.

use super::{Capacity, Derived, Header, Shared, Sim, State};
use crate::{Sink, policy::Hooks, wire::Blank};

/// The memory that a [`World`](crate::World) lives in: [`Heapless`](crate::Heapless), or `Heap`
/// with the `alloc` feature. No result depends on which. It cannot be implemented elsewhere.
#[expect(private_bounds, reason = "this seals the trait")]
pub trait Storage: Sealed {
    /// What it has room for.
    fn capacity(&self) -> Capacity;
}

pub(crate) trait Sealed {
    /// Makes it an empty world, with columns of no length.
    fn clear(&mut self);

    /// Takes a header whose shape is within the capacity, and makes room for it.
    fn set_header(&mut self, header: Header);

    /// Lengthens the columns to [`Header::rows`] with blank cells.
    fn make_room(&mut self);

    fn state<'a>(&'a self, hooks: Option<&'static Hooks>) -> State<Shared<'a>>;

    fn sim<'a>(&'a mut self, hooks: Option<&'static Hooks>, sink: &'a mut dyn Sink) -> Sim<'a>;

    /// Becomes a copy of a world that fits, index included.
    fn copy_from(&mut self, other: &State<Shared<'_>>);
}

/// What a storage holds besides its columns.
#[derive(Clone, Copy)]
pub(super) struct Scalars {
    pub(super) header: Header,
    pub(super) derived: Derived,
    /// [`Header::rows`], as of the last change.
    pub(super) rows: Capacity,
}

impl Scalars {
    pub(super) const EMPTY: Self =
        Self { header: Header::BLANK, derived: Derived::EMPTY, rows: Capacity::new() };
}

/// The memory of one column. It is at least as long as [`Header::rows`] says.
pub(super) trait Buffer<T> {
    fn cells(&self) -> &[T];
    fn cells_mut(&mut self) -> &mut [T];
    fn empty(&mut self);
    fn lengthen(&mut self, count: usize);
}

/// Rows are only how the capacity is written down: the cells are used as one flat slice.
impl<T: Blank, const ROWS: usize, const EACH: usize> Buffer<T> for heapless::Vec<[T; EACH], ROWS> {
    #[inline]
    fn cells(&self) -> &[T] {
        self.as_flattened()
    }

    #[inline]
    fn cells_mut(&mut self) -> &mut [T] {
        self.as_flattened_mut()
    }

    fn empty(&mut self) {
        self.clear();
    }

    fn lengthen(&mut self, count: usize) {
        push_blanks(self, count.div_ceil(EACH.max(1)));
    }
}

/// It does not know the capacity, so that columns of like cells share its code.
#[inline(never)]
fn push_blanks<T: Blank>(rows: &mut heapless::VecView<T>, count: usize) {
    while rows.len() < count && rows.push(T::BLANK).is_ok() {}
}

#[cfg(feature = "alloc")]
impl<T: Blank> Buffer<T> for alloc::vec::Vec<T> {
    #[inline]
    fn cells(&self) -> &[T] {
        self
    }

    #[inline]
    fn cells_mut(&mut self) -> &mut [T] {
        self
    }

    fn empty(&mut self) {
        self.clear();
    }

    fn lengthen(&mut self, count: usize) {
        self.resize(count.max(self.len()), T::BLANK);
    }
}

/// The allocator has no memory for a [`Heap`](crate::Heap) of this capacity.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfMemory {
    /// The size that was asked for.
    pub bytes: u64,
}

#[cfg(feature = "alloc")]
impl core::fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "there is no memory for a world of {} bytes", self.bytes)
    }
}

#[cfg(feature = "alloc")]
impl core::error::Error for OutOfMemory {}
