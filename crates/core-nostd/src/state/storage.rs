//! What every storage can do. They are made in `columns.rs`.

use super::{Capacity, Derived, Header, Shared, Sim, State};
use crate::{AnyPolicy, Sink, policy::Hooks, wire::Blank};

/// The memory that a [`World`](crate::World) lives in: [`Heapless`](crate::Heapless), the same
/// [with extensions](crate::extension::Extended), or `Heap` with the `alloc` feature.
/// No result depends on which. It cannot be implemented elsewhere.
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

    /// [`Header::rows`], as of the last change.
    fn rows(&self) -> Capacity;

    fn state<'a>(&'a self, hooks: Option<&'static Hooks>) -> State<Shared<'a>>;

    fn sim<'a>(&'a mut self, hooks: Option<&'static Hooks>, sink: &'a mut dyn Sink) -> Sim<'a>;

    /// Takes the cells of a world whose columns are as long as its own.
    fn copy_cells(&mut self, other: &State<Shared<'_>>);

    /// Becomes a copy of a world that fits, index included.
    fn copy_from(&mut self, other: &State<Shared<'_>>) {
        if other.header.rows() != self.rows() {
            self.clear();
            self.set_header(*other.header);
        }
        self.copy_cells(other);
    }

    /// The policy that was chosen for it at run time.
    fn policy(&self) -> Option<AnyPolicy> {
        None
    }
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
pub(crate) trait Buffer<T> {
    fn cells(&self) -> &[T];
    fn cells_mut(&mut self) -> &mut [T];
    fn empty(&mut self);
    fn lengthen(&mut self, count: usize);
}

/// Rows are only how the capacity is written down: the cells are used as one flat slice.
pub(crate) type FixedColumn<T, const EACH: usize, const ROWS: usize> =
    heapless::Vec<[T; EACH], ROWS>;

impl<T: Blank, const EACH: usize, const ROWS: usize> Buffer<T> for FixedColumn<T, EACH, ROWS> {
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

/// A column that a build leaves out. It takes no memory.
#[derive(Clone)]
#[allow(dead_code, reason = "only a small build has one")]
pub(crate) struct NoColumn<T, const EACH: usize, const ROWS: usize>([T; 0]);

impl<T, const EACH: usize, const ROWS: usize> NoColumn<T, EACH, ROWS> {
    #[allow(dead_code, reason = "only a small build has one")]
    pub(crate) const fn new() -> Self {
        Self([])
    }
}

impl<T, const EACH: usize, const ROWS: usize> Buffer<T> for NoColumn<T, EACH, ROWS> {
    fn cells(&self) -> &[T] {
        &[]
    }

    fn cells_mut(&mut self) -> &mut [T] {
        &mut []
    }

    fn empty(&mut self) {}

    fn lengthen(&mut self, _: usize) {}
}

/// A column on the heap. It reserves its whole capacity at once, and so does its clone.
#[cfg(feature = "alloc")]
pub(crate) struct HeapColumn<T>(alloc::vec::Vec<T>);

#[cfg(feature = "alloc")]
impl<T> HeapColumn<T> {
    /// `None` if there is no memory.
    pub(crate) fn new(cells: u64) -> Option<Self> {
        let mut column = alloc::vec::Vec::new();
        column.try_reserve_exact(cells.try_into().ok()?).ok().map(|()| Self(column))
    }
}

#[cfg(feature = "alloc")]
impl<T: Clone> Clone for HeapColumn<T> {
    fn clone(&self) -> Self {
        let mut column = alloc::vec::Vec::with_capacity(self.0.capacity());
        column.extend_from_slice(&self.0);
        Self(column)
    }
}

#[cfg(feature = "alloc")]
impl<T: Blank> Buffer<T> for HeapColumn<T> {
    #[inline]
    fn cells(&self) -> &[T] {
        &self.0
    }

    #[inline]
    fn cells_mut(&mut self) -> &mut [T] {
        &mut self.0
    }

    fn empty(&mut self) {
        self.0.clear();
    }

    fn lengthen(&mut self, count: usize) {
        self.0.resize(count.max(self.0.len()), T::BLANK);
    }
}

/// The memory of a column of scratch space, whose cells need not be plain data.
pub(crate) trait Scratch<T> {
    fn entries(&self) -> &[T];
    fn entries_mut(&mut self) -> &mut [T];
    fn grow(&mut self, count: usize);
}

impl<T: Default, const ROWS: usize> Scratch<T> for heapless::Vec<T, ROWS> {
    fn entries(&self) -> &[T] {
        self
    }

    fn entries_mut(&mut self) -> &mut [T] {
        self
    }

    fn grow(&mut self, count: usize) {
        while self.len() < count && self.push(T::default()).is_ok() {}
    }
}

#[cfg(feature = "alloc")]
impl<T: Default> Scratch<T> for HeapColumn<T> {
    fn entries(&self) -> &[T] {
        &self.0
    }

    fn entries_mut(&mut self) -> &mut [T] {
        &mut self.0
    }

    fn grow(&mut self, count: usize) {
        self.0.resize_with(count.max(self.0.len()), T::default);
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
