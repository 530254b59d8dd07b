//! The fixed-width, little-endian bytes of every value in a snapshot or a command.
//!
//! The macros here define a type and its bytes together, so a field cannot be left out.

use core::fmt::Debug;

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
pub(crate) type Differs<'a> = &'a mut dyn FnMut(&FieldPath<'_>, &dyn Debug, &dyn Debug);

/// A value with exactly one encoding of `WIDTH` bytes.
pub(crate) trait Wire: Blank + PartialEq + Debug {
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

    /// Shows `differs` each innermost field in which it is not as `other`.
    fn compare(self, other: Self, path: &FieldPath<'_>, differs: Differs<'_>) {
        if self != other {
            differs(path, &self, &other);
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
        }

        impl Blank for $int {
            const BLANK: Self = 0;
        }
    )*};
}
integers!(u8, u16, u32, u64);

/// Encodes `$name` as the simpler type `$bits`.
macro_rules! wire_as {
    ($name:ty: $bits:ty, $to_bits:expr, $from_bits:expr) => {
        impl $crate::wire::Wire for $name {
            const WIDTH: usize = <$bits as $crate::wire::Wire>::WIDTH;

            #[inline]
            fn put(out: &mut [u8], value: Self) -> &mut [u8] {
                let to_bits: fn(Self) -> $bits = $to_bits;
                $crate::wire::Wire::put(out, to_bits(value))
            }

            #[inline]
            fn take(fields: &mut $crate::wire::Fields<'_>) -> Self {
                let from_bits: fn($bits) -> Option<Self> = $from_bits;
                let value = from_bits($crate::wire::Wire::take(fields));
                fields.accept(value)
            }
        }
    };
}
pub(crate) use wire_as;

macro_rules! blank {
    ($name:ty = $value:expr) => {
        impl $crate::wire::Blank for $name {
            const BLANK: Self = $value;
        }
    };
}
pub(crate) use blank;

wire_as!(bool: u8, u8::from, |byte| (byte < 2).then_some(byte == 1));
blank!(bool = false);
wire_as!(i16: u16, i16::cast_unsigned, |bits| Some(bits.cast_signed()));
blank!(i16 = 0);
wire_as!(i32: u32, i32::cast_unsigned, |bits| Some(bits.cast_signed()));
blank!(i32 = 0);
wire_as!(i64: u64, i64::cast_unsigned, |bits| Some(bits.cast_signed()));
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
            (Some(own), None) => differs(path, &own, &format_args!("none")),
            (None, Some(other)) => differs(path, &format_args!("none"), &other),
            (None, None) => {}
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

/// Defines a struct whose bytes are those of its fields, in order.
macro_rules! record {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)*
        }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $(#[$meta])*
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type,)*
        }

        $crate::wire::blank!($name = Self { $($field: $crate::wire::Blank::BLANK,)* });

        impl $crate::wire::Wire for $name {
            const WIDTH: usize = 0 $(+ <$type as $crate::wire::Wire>::WIDTH)*;

            $crate::profile::inline_unless_small! {
                fn put(out: &mut [u8], record: Self) -> &mut [u8] {
                    $(let out = $crate::wire::Wire::put(out, record.$field);)*
                    out
                }
            }

            $crate::profile::inline_on_desktop! {
                fn take(fields: &mut $crate::wire::Fields<'_>) -> Self {
                    let mut record = <Self as $crate::wire::Blank>::BLANK;
                    record.read(fields);
                    record
                }
            }

            $crate::profile::inline_on_desktop! {
                fn read(&mut self, fields: &mut $crate::wire::Fields<'_>) {
                    $(self.$field = $crate::wire::Wire::take(fields);)*
                }
            }

            fn compare(
                self,
                other: Self,
                path: &$crate::wire::FieldPath<'_>,
                differs: $crate::wire::Differs<'_>,
            ) {
                $(
                    let step = $crate::wire::FieldStep::Name(stringify!($field));
                    let inner = $crate::wire::FieldPath { step, outer: Some(path) };
                    $crate::wire::Wire::compare(self.$field, other.$field, &inner, differs);
                )*
            }
        }
    };
}
pub(crate) use record;

/// Encodes an enum as a tag and the variant's fields, padded with zeros to the widest variant.
/// Tags are part of the format, so each is written out.
macro_rules! wire_enum {
    ($name:ty {
        $($tag:literal => $variant:ident
            $({ $($field:ident: $type:ty),* })?
            $(($($place:ident: $place_type:ty),*))?,)*
    }) => {
        impl $crate::wire::Wire for $name {
            const WIDTH: usize = {
                let mut widest = 0;
                $(
                    let width = 0
                        $($(+ <$type as $crate::wire::Wire>::WIDTH)*)?
                        $($(+ <$place_type as $crate::wire::Wire>::WIDTH)*)?;
                    if width > widest {
                        widest = width;
                    }
                )*
                1 + widest
            };

            #[inline]
            fn put(out: &mut [u8], value: Self) -> &mut [u8] {
                let (out, rest) = out.split_at_mut(Self::WIDTH);
                let padding = match value {
                    $(Self::$variant $({ $($field),* })? $(($($place),*))? => {
                        let out = <u8 as $crate::wire::Wire>::put(out, $tag);
                        $($(let out = <$type as $crate::wire::Wire>::put(out, $field);)*)?
                        $($(let out = <$place_type as $crate::wire::Wire>::put(out, $place);)*)?
                        out
                    })*
                };
                padding.fill(0);
                rest
            }

            fn take(fields: &mut $crate::wire::Fields<'_>) -> Self {
                let bytes_after = fields.rest.len().saturating_sub(Self::WIDTH);
                let value = match <u8 as $crate::wire::Wire>::take(fields) {
                    $($tag => Self::$variant
                        $({ $($field: $crate::wire::Wire::take(fields)),* })?
                        $(($(<$place_type as $crate::wire::Wire>::take(fields)),*))?,)*
                    _ => fields.accept(None),
                };
                fields.take_zeros(fields.rest.len() - bytes_after);
                value
            }
        }
    };
}
pub(crate) use wire_enum;

/// Gives a public value type the derives that all of them share, optional ones included.
macro_rules! plain_data {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        $item
    )*};
}
pub(crate) use plain_data;

/// Defines a public enum whose variants have a name in text and one byte in a snapshot.
/// The byte is the variant's place in the list, so new variants go last.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)*
        }
    ) => {
        $crate::wire::plain_data! {
            $(#[$meta])*
            #[derive(PartialOrd, Ord, Hash)]
            #[non_exhaustive]
            pub enum $name {
                $($(#[$variant_meta])* #[cfg_attr(feature = "serde", serde(rename = $text))] $variant,)*
            }
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// Its name in scenarios and JSON.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }

        $crate::wire::blank!($name = Self::ALL[0]);
        $crate::wire::wire_as!($name: u8, |variant| variant as u8, |byte| {
            Self::ALL.get(usize::from(byte)).copied()
        });
    };
}
pub(crate) use named_enum;
