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
pub(crate) trait Wire: Copy + PartialEq + Debug {
    const WIDTH: usize;

    /// Fills all of `out`, which is `WIDTH` long.
    fn put(self, out: &mut [u8]);

    /// Reads `WIDTH` bytes. Bytes that `put` never writes give `None`.
    fn take(bytes: &[u8]) -> Option<Self>;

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

/// Writes `value` at the front of `out`, and gives the rest.
#[inline]
pub(crate) fn put_next<T: Wire>(value: T, out: &mut [u8]) -> &mut [u8] {
    let (front, rest) = out.split_at_mut(T::WIDTH);
    value.put(front);
    rest
}

/// Reads a value from the front of `bytes`, and moves past it.
#[inline]
pub(crate) fn take_next<T: Wire>(bytes: &mut &[u8]) -> Option<T> {
    T::take(bytes.split_off(..T::WIDTH)?)
}

pub(crate) fn is_padding(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl Wire for $int {
            const WIDTH: usize = size_of::<$int>();

            #[inline]
            fn put(self, out: &mut [u8]) {
                out.copy_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn take(bytes: &[u8]) -> Option<Self> {
                bytes.try_into().ok().map(Self::from_le_bytes)
            }
        }

        impl Blank for $int {
            const BLANK: Self = 0;
        }
    )*};
}
integers!(u8, u16, u32, u64, i16, i32, i64);

/// Encodes `$name` as the simpler type `$bits`.
macro_rules! wire_as {
    ($name:ty: $bits:ty, $to_bits:expr, $from_bits:expr) => {
        impl $crate::wire::Wire for $name {
            const WIDTH: usize = <$bits as $crate::wire::Wire>::WIDTH;

            #[inline]
            fn put(self, out: &mut [u8]) {
                let to_bits: fn(Self) -> $bits = $to_bits;
                $crate::wire::Wire::put(to_bits(self), out);
            }

            #[inline]
            fn take(bytes: &[u8]) -> Option<Self> {
                let from_bits: fn($bits) -> Option<Self> = $from_bits;
                from_bits(<$bits as $crate::wire::Wire>::take(bytes)?)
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

impl<T: Wire> Wire for Option<T> {
    const WIDTH: usize = 1 + T::WIDTH;

    #[inline]
    fn put(self, out: &mut [u8]) {
        let rest = put_next(self.is_some(), out);
        match self {
            Some(value) => value.put(rest),
            None => rest.fill(0),
        }
    }

    #[inline]
    fn take(mut bytes: &[u8]) -> Option<Self> {
        if take_next(&mut bytes)? {
            T::take(bytes).map(Some)
        } else {
            is_padding(bytes).then_some(None)
        }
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

impl<T: Wire + Blank, const N: usize> Wire for [T; N] {
    const WIDTH: usize = T::WIDTH * N;

    fn put(self, mut out: &mut [u8]) {
        for value in self {
            out = put_next(value, out);
        }
    }

    fn take(mut bytes: &[u8]) -> Option<Self> {
        let mut values = Self::BLANK;
        for value in &mut values {
            *value = take_next(&mut bytes)?;
        }
        Some(values)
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

            #[inline]
            fn put(self, out: &mut [u8]) {
                $(let out = $crate::wire::put_next(self.$field, out);)*
                debug_assert!(out.is_empty());
            }

            #[inline]
            fn take(mut bytes: &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::wire::take_next(&mut bytes)?,)* })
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
            fn put(self, out: &mut [u8]) {
                match self {
                    $(Self::$variant $({ $($field),* })? $(($($place),*))? => {
                        let out = $crate::wire::put_next::<u8>($tag, out);
                        $($(let out = $crate::wire::put_next::<$type>($field, out);)*)?
                        $($(let out = $crate::wire::put_next::<$place_type>($place, out);)*)?
                        out.fill(0);
                    })*
                }
            }

            fn take(mut bytes: &[u8]) -> Option<Self> {
                let value = match $crate::wire::take_next::<u8>(&mut bytes)? {
                    $($tag => Self::$variant
                        $({ $($field: $crate::wire::take_next(&mut bytes)?),* })?
                        $(($($crate::wire::take_next::<$place_type>(&mut bytes)?),*))?,)*
                    _ => return None,
                };
                $crate::wire::is_padding(bytes).then_some(value)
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
                $($(#[$variant_meta])* $variant,)*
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
