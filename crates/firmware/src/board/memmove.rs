//! A small `memmove` for aligned bytes.
//!
//! The LEDs' driver moves 20 bytes in its interrupt. The compiler's routine for that takes 1.3 KB
//! of flash, and 112 bytes on top of the deepest stack.

#[unsafe(no_mangle)]
unsafe extern "aapcs" fn __aeabi_memmove4(to: *mut u8, from: *const u8, len: usize) {
    for step in 0..len {
        let at = if to.cast_const() < from { step } else { len - 1 - step };
        // SAFETY: the caller vouches for `len` bytes at both places. Plain reads and writes could
        // be turned into a call of this very function.
        unsafe { to.add(at).write_volatile(from.add(at).read_volatile()) };
    }
}
