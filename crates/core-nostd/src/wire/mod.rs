//! The fixed-width, little-endian bytes of every value in a snapshot or a command.

mod coder;
mod declare;
mod show;

use core::fmt;

use coder::{AreZeros, Writer};
pub(crate) use coder::{Coder, Fields};
pub(crate) use declare::{blank, named_enum, plain_data, record, wire_as, wire_enum};
pub(crate) use show::{Page, Shown};

use crate::profile::{FAVOURS_SPEED, inline_unless_small};

/// The names that lead to a field inside a cell, innermost first.
pub(crate) struct FieldPath<'a> {
    pub(crate) step: FieldStep,
    pub(crate) outer: Option<&'a FieldPath<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) enum FieldStep {
    Name(&'static str),
    Index(usize),
}

/// Takes a field that differs, and its two values.
pub(crate) type Differs<'a> = &'a mut dyn FnMut(&FieldPath<'_>, &dyn Shown, &dyn Shown);

/// A value with exactly one encoding of `WIDTH` bytes.
pub(crate) trait Wire: Blank + PartialEq {
    const WIDTH: usize;

    /// Shows `coder` its `WIDTH` bytes, and becomes what that leaves in their place. Bytes that no
    /// value has are refused.
    fn code(&mut self, coder: &mut impl Coder);

    /// Writes `value` at the front of `out`, and gives the rest.
    #[inline(always)]
    fn put(out: &mut [u8], mut value: Self) -> &mut [u8] {
        let mut writer = Writer(out);
        writer.pass(&mut value);
        writer.0
    }

    /// Reads the next value.
    #[inline(always)]
    fn take(fields: &mut Fields<'_>) -> Self {
        let mut value = Self::BLANK;
        fields.pass(&mut value);
        value
    }

    /// Writes it for people.
    fn show(self, page: &mut Page<'_>) -> fmt::Result;

    /// Shows `differs` each innermost field in which it is not as `other`.
    fn compare(self, other: Self, path: &FieldPath<'_>, differs: Differs<'_>) {
        if self != other {
            differs(path, &self, &other);
        }
    }
}

/// A value whose first byte says which fields follow.
pub(crate) trait Tagged: Sized {
    fn tag(&self) -> u8;

    /// The value with this tag and blank fields, unless the tag is not one of its own.
    fn with_tag(tag: u8) -> Option<Self>;
}

/// What stands in an enum's last variant, and has a range of the enum's tags for itself.
pub(crate) trait Nested: Tagged {
    /// The most bytes that follow its tag.
    const WIDTH: usize;

    /// [`Wire::code`] for what follows its tag. It gives the width of that.
    fn code(&mut self, coder: &mut impl Coder) -> usize;

    fn show(self, page: &mut Page<'_>) -> fmt::Result;
}

pub(crate) const fn widest(widths: &[usize]) -> usize {
    match widths {
        [] => 0,
        [first, rest @ ..] => {
            let rest = widest(rest);
            if *first > rest { *first } else { rest }
        }
    }
}

/// The value of a cell that is not in use.
pub(crate) trait Blank: Copy {
    const BLANK: Self;
}

/// Reads a value from the front of `bytes`, and moves past it.
#[inline]
pub(crate) fn take_next<T: Wire>(bytes: &mut &[u8]) -> Option<T> {
    let mut fields = Fields::new(bytes.split_off(..T::WIDTH)?);
    Some(T::take(&mut fields)).filter(|_| fields.are_sound)
}

/// Whether a cell of the state is blank, which for those is all zeros. A small build asks the walk
/// that it has anyway, and so needs no comparison for each wide type.
#[inline(always)]
pub(crate) fn is_blank<T: Wire>(mut cell: T) -> bool {
    if FAVOURS_SPEED || T::WIDTH <= 8 {
        return cell == T::BLANK;
    }
    let mut are_zeros = AreZeros(true);
    are_zeros.pass(&mut cell);
    are_zeros.0
}

pub(crate) fn is_padding(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl Wire for $int {
            const WIDTH: usize = size_of::<$int>();

            inline_unless_small! {
                fn code(&mut self, coder: &mut impl Coder) {
                    *self = Self::from_le_bytes(coder.array(self.to_le_bytes()));
                }
            }

            fn show(self, page: &mut Page<'_>) -> fmt::Result {
                page.text(self)
            }
        }

        impl Blank for $int {
            const BLANK: Self = 0;
        }
    )*};
}
integers!(u8, u16, u32, u64, i16, i32, i64);

wire_as!(bool: u8, u8::from, |byte| (byte < 2).then_some(byte == 1), displayed);
blank!(bool = false);

impl<T: Wire> Wire for Option<T> {
    const WIDTH: usize = 1 + T::WIDTH;

    #[inline]
    fn code(&mut self, coder: &mut impl Coder) {
        let mut is_some = self.is_some();
        is_some.code(coder);
        if is_some {
            self.get_or_insert(T::BLANK).code(coder);
        } else {
            *self = None;
            coder.zeros(T::WIDTH);
        }
    }

    fn compare(self, other: Self, path: &FieldPath<'_>, differs: Differs<'_>) {
        match (self, other) {
            (Some(own), Some(other)) => own.compare(other, path, differs),
            (None, None) => {}
            _ => differs(path, &self, &other),
        }
    }

    fn show(self, page: &mut Page<'_>) -> fmt::Result {
        match self {
            Some(value) => value.show(page),
            None => page.text("none"),
        }
    }
}

impl<T: Copy> Blank for Option<T> {
    const BLANK: Self = None;
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    const WIDTH: usize = T::WIDTH * N;

    #[inline]
    fn code(&mut self, coder: &mut impl Coder) {
        self.iter_mut().for_each(|value| value.code(coder));
    }

    fn show(self, page: &mut Page<'_>) -> fmt::Result {
        page.list(self, T::show)
    }

    fn compare(self, other: Self, path: &FieldPath<'_>, differs: Differs<'_>) {
        for (index, (own, other)) in self.into_iter().zip(other).enumerate() {
            own.compare(
                other,
                &FieldPath { step: FieldStep::Index(index), outer: Some(path) },
                differs,
            );
        }
    }
}

impl<T: Blank, const N: usize> Blank for [T; N] {
    const BLANK: Self = [T::BLANK; N];
}
