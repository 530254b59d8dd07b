//! The two directions in which a value and its bytes are passed.

use super::{Wire, is_padding};
use crate::profile::{FAVOURS_SPEED, inline_on_desktop};

/// Writes or reads the values that [`Wire::code`] shows it, so that one walk serves for both.
pub(crate) trait Coder {
    /// Takes the next bytes of an encoding. A reader puts its own in their place.
    fn bytes(&mut self, bytes: &mut [u8]);

    /// [`Self::bytes`], for those of one integer.
    #[inline(always)]
    fn array<const N: usize>(&mut self, mut bytes: [u8; N]) -> [u8; N]
    where
        Self: Sized,
    {
        self.bytes(&mut bytes);
        bytes
    }

    /// Notes that the last bytes are not those of any value.
    #[inline]
    fn refuse(&mut self) {}

    /// Passes so many bytes of padding.
    #[inline]
    fn zeros(&mut self, count: usize) {
        for _ in 0..count {
            let mut byte = [0];
            self.bytes(&mut byte);
            if byte != [0] {
                self.refuse();
            }
        }
    }

    /// Makes `value` what was read for it, or refuses that.
    #[inline]
    fn accept<T>(&mut self, value: &mut T, read: Option<T>)
    where
        Self: Sized,
    {
        match read {
            Some(read) => *value = read,
            None => self.refuse(),
        }
    }

    /// Passes a whole value. A small build has one copy of each type's walk, for every coder.
    #[inline(always)]
    fn pass(&mut self, value: &mut impl Wire)
    where
        Self: Sized,
    {
        if FAVOURS_SPEED { value.code(self) } else { value.code(&mut AnyCoder(self)) }
    }
}

/// It hides the sort of coder, behind a pointer that takes only one register.
struct AnyCoder<'a>(&'a mut dyn Coder);

impl Coder for AnyCoder<'_> {
    #[inline(always)]
    fn bytes(&mut self, bytes: &mut [u8]) {
        // Or else the optimiser would hand every walk both halves of the pointer.
        core::hint::black_box(self).0.bytes(bytes);
    }

    #[inline(never)]
    fn zeros(&mut self, count: usize) {
        core::hint::black_box(self).0.zeros(count);
    }

    #[inline(never)]
    fn refuse(&mut self) {
        core::hint::black_box(self).0.refuse();
    }
}

/// Writes values in a row, and keeps the room that is left.
pub(super) struct Writer<'a>(pub(super) &'a mut [u8]);

impl Writer<'_> {
    #[inline(always)]
    fn next(&mut self, count: usize) -> &mut [u8] {
        let (front, rest) = core::mem::take(&mut self.0).split_at_mut(count);
        self.0 = rest;
        front
    }
}

impl Coder for Writer<'_> {
    #[inline(always)]
    fn bytes(&mut self, bytes: &mut [u8]) {
        self.next(bytes.len()).copy_from_slice(bytes);
    }

    #[inline(always)]
    fn zeros(&mut self, count: usize) {
        self.next(count).fill(0);
    }
}

/// Reads values in a row. A bad one is only noted, so that no caller needs a branch for it.
pub(crate) struct Fields<'a> {
    rest: &'a [u8],
    pub(crate) are_sound: bool,
}

impl<'a> Fields<'a> {
    #[inline]
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, are_sound: true }
    }
}

impl Coder for Fields<'_> {
    #[inline]
    fn bytes(&mut self, bytes: &mut [u8]) {
        match self.rest.split_off(..bytes.len()) {
            Some(read) => bytes.copy_from_slice(read),
            None => self.refuse(),
        }
    }

    inline_on_desktop! {
        fn array<const N: usize>(&mut self, _: [u8; N]) -> [u8; N] {
            let mut bytes = [0; N];
            self.bytes(&mut bytes);
            bytes
        }
    }

    #[inline]
    fn refuse(&mut self) {
        self.are_sound = false;
    }
}

/// Tells whether all that it is shown is zeros.
pub(super) struct AreZeros(pub(super) bool);

impl Coder for AreZeros {
    fn bytes(&mut self, bytes: &mut [u8]) {
        self.0 &= is_padding(bytes);
    }
}
