//! Printing a fixed-point number so that it reads back as itself.

use core::fmt::{self, Write};

/// The shortest decimal that is nearer to `bits` than to its neighbours. What `fixed` prints can be
/// more than half a step off, and then reads back as the neighbour.
pub(super) struct Shortest {
    pub(super) bits: i64,
    /// At most 32.
    pub(super) fraction_bits: u32,
}

impl fmt::Display for Shortest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, one) = (self.bits.unsigned_abs(), 1u64 << self.fraction_bits);
        // Room for 19 digits, the point, and 10 more.
        let mut text = heapless::String::<32>::new();
        write!(text, "{}", size / one)?;

        // With so many `places`, the digits fall short by `rest`, and a step is `step`.
        let (mut digits, mut places, mut rest, mut step) = (0, 0, size % one, 1);
        while 2 * rest.min(one - rest) >= step {
            (digits, rest) = (digits * 10 + rest * 10 / one, rest * 10 % one);
            (places, step) = (places + 1, step * 10);
        }
        if places > 0 {
            write!(text, ".{:0places$}", digits + u64::from(2 * rest > one))?;
        }
        f.pad_integral(self.bits >= 0, "", &text)
    }
}
