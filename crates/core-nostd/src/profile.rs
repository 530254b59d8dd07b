//! How this build trades flash for speed. No result depends on it, and no other module decides it.
//!
//! There are two choices: the feature `small`, and whether a word has 64 bits. A 32-bit machine is
//! taken for a chip, with little flash and no vector unit. The feature `extensions` is not such a
//! choice: it says which worlds the build can run.

use core::sync::atomic::{AtomicBool, Ordering};

const IS_SMALL: bool = cfg!(feature = "small");

/// The tests build the core again with the feature `narrow`, to run a chip's code on a desktop.
#[cfg(any(not(target_pointer_width = "64"), feature = "narrow"))]
pub(crate) type Word = u32;
#[cfg(not(any(not(target_pointer_width = "64"), feature = "narrow")))]
pub(crate) type Word = u64;

/// Whether 64-bit arithmetic is as quick as any.
pub(crate) const IS_WIDE: bool = Word::BITS == 64;

/// Whether flash is spent on speed: on the index, the fast paths, and quicker forms of helpers.
pub(crate) const FAVOURS_SPEED: bool = !IS_SMALL;

// The memory in a fixed storage for a column that only speed needs.
#[cfg(not(feature = "small"))]
pub(crate) use crate::state::storage::FixedColumn as ColumnForSpeed;
#[cfg(feature = "small")]
pub(crate) use crate::state::storage::NoColumn as ColumnForSpeed;

/// Whether loops go in fixed batches, which the compiler vectorises.
pub(crate) const IS_VECTORISED: bool = IS_WIDE && FAVOURS_SPEED;

/// Takes a lock, unless another thread has it. A processor that cannot compare and swap has one
/// core, where to wait for the code that was interrupted would be to wait for ever.
pub(crate) fn try_lock(is_locked: &AtomicBool) -> bool {
    #[cfg(target_has_atomic = "8")]
    return !is_locked.swap(true, Ordering::Acquire);
    #[cfg(not(target_has_atomic = "8"))]
    {
        is_locked.store(true, Ordering::Relaxed);
        true
    }
}

/// Inlines a function, unless the build is small: the inliner underrates what 64-bit arithmetic,
/// and moving bytes one by one, take on a Cortex-M0. On a desktop it insists, so that the bounds
/// of a whole record are checked at once.
macro_rules! inline_unless_small {
    ($($function:item)*) => {$(
        #[cfg_attr(feature = "small", inline(never))]
        #[cfg_attr(all(not(feature = "small"), target_pointer_width = "64"), inline(always))]
        #[cfg_attr(all(not(feature = "small"), not(target_pointer_width = "64")), inline)]
        $function
    )*};
}
pub(crate) use inline_unless_small;

/// Inlines a function that a chip seldom runs only where flash does not count.
macro_rules! inline_on_desktop {
    ($($function:item)*) => {$(
        #[cfg_attr(target_pointer_width = "64", inline)]
        #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
        $function
    )*};
}
pub(crate) use inline_on_desktop;

/// Inlines a function that has many callers where flash does not count. On a chip it only suggests
/// that, and in a small build not even so much.
macro_rules! always_inline_on_desktop {
    ($($function:item)*) => {$(
        #[cfg_attr(target_pointer_width = "64", inline(always))]
        #[cfg_attr(not(any(target_pointer_width = "64", feature = "small")), inline)]
        $function
    )*};
}
pub(crate) use always_inline_on_desktop;

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2", not(feature = "narrow"))))]
pub(crate) use crate::processor::portable as processor;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(feature = "narrow")))]
pub(crate) use crate::processor::sse2 as processor;
