//! An allocator that counts, for tests of how much memory something takes.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

thread_local! {
    /// The bytes in use and their peak. For each thread, since tests run side by side.
    static BYTES: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

fn count(change: isize) {
    let (now, peak) = BYTES.get();
    BYTES.set((now + change, peak.max(now + change)));
}

// SAFETY: both calls go to `System` unchanged. The trait's other methods go through them.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The most bytes that `work` has allocated at one time.
pub(crate) fn peak_of(work: impl FnOnce()) -> u64 {
    BYTES.set((0, 0));
    work();
    BYTES.get().1 as u64
}
