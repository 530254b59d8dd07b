//! The fixed-width, little-endian bytes of every value in a snapshot or a command.

mod declare;
mod show;

use core::fmt;

pub(crate) use declare::{blank, named_enum, plain_data, record, wire_as, wire_enum};
pub(crate) use show::{Page, Shown};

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

    /// Writes `value` at the front of `out`, and gives the rest.
    fn put(out: &mut [u8], value: Self) -> &mut [u8];

    /// Reads `WIDTH` bytes. Bytes that `put` never writes are noted in `fields`.
    fn take(fields: &mut Fields<'_>) -> Self;

    /// [`Self::take`], which a record does in place.
    #[inline]
    fn read(&mut self, fields: &mut Fields<'_>) {
        *self = Self::take(fields);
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

/// What stands in an enum's last variant, and has a range of the enum's tags for itself.
pub(crate) trait Nested: Sized {
    /// The most bytes that follow its tag.
    const WIDTH: usize;

    /// Writes its tag too.
    fn put(out: &mut [u8], value: Self) -> &mut [u8];

    /// `None` if the tag is not one of its own.
    fn take(tag: u8, fields: &mut Fields<'_>) -> Option<Self>;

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

/// Values in a row. A bad one is noted and read as blank, so that each costs a call and no branch.
pub(crate) struct Fields<'a> {
    pub(crate) rest: &'a [u8],
    pub(crate) are_sound: bool,
}

impl<'a> Fields<'a> {
    #[inline]
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, are_sound: true }
    }

    #[inline]
    pub(crate) fn accept<T: Blank>(&mut self, value: Option<T>) -> T {
        self.are_sound &= value.is_some();
        value.unwrap_or(T::BLANK)
    }

    pub(crate) fn take_zeros(&mut self, count: usize) {
        self.are_sound &= self.rest.split_off(..count).is_some_and(is_padding);
    }
}

crate::profile::inline_unless_small! {
    pub(crate) fn put_zeros(out: &mut [u8], count: usize) -> &mut [u8] {
        let (front, rest) = out.split_at_mut(count);
        front.fill(0);
        rest
    }
}

pub(crate) fn is_padding(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        // A Cortex-M0 moves them byte by byte, which the inliner does not count.
        impl Wire for $int {
            const WIDTH: usize = size_of::<$int>();

            $crate::profile::inline_unless_small! {
                fn put(out: &mut [u8], value: Self) -> &mut [u8] {
                    let (front, rest) = out.split_at_mut(Self::WIDTH);
                    front.copy_from_slice(&value.to_le_bytes());
                    rest
                }
            }

            $crate::profile::inline_on_desktop! {
                fn take(fields: &mut Fields<'_>) -> Self {
                    let bytes = fields.rest.split_off(..Self::WIDTH).and_then(|it| it.try_into().ok());
                    fields.accept(bytes.map(Self::from_le_bytes))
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
integers!(u8, u16, u32, u64);

wire_as!(bool: u8, u8::from, |byte| (byte < 2).then_some(byte == 1), displayed);
blank!(bool = false);
wire_as!(i16: u16, i16::cast_unsigned, |bits| Some(bits.cast_signed()), displayed);
blank!(i16 = 0);
wire_as!(i32: u32, i32::cast_unsigned, |bits| Some(bits.cast_signed()), displayed);
blank!(i32 = 0);
wire_as!(i64: u64, i64::cast_unsigned, |bits| Some(bits.cast_signed()), displayed);
blank!(i64 = 0);

impl<T: Wire> Wire for Option<T> {
    const WIDTH: usize = 1 + T::WIDTH;

    #[inline]
    fn put(out: &mut [u8], value: Self) -> &mut [u8] {
        let out = bool::put(out, value.is_some());
        match value {
            Some(value) => T::put(out, value),
            None => put_zeros(out, T::WIDTH),
        }
    }

    #[inline]
    fn take(fields: &mut Fields<'_>) -> Self {
        if bool::take(fields) {
            return Some(T::take(fields));
        }
        fields.take_zeros(T::WIDTH);
        None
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
    fn put(out: &mut [u8], values: Self) -> &mut [u8] {
        values.iter().fold(out, |out, &value| T::put(out, value))
    }

    fn take(fields: &mut Fields<'_>) -> Self {
        let mut values = Self::BLANK;
        values.iter_mut().for_each(|value| value.read(fields));
        values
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
