//! Macros that define a type and its bytes together, so that a field cannot be left out.

/// Encodes `$name` as the simpler type `$bits`. It is shown as that too, unless it is `displayed`
/// or has a function of its own.
macro_rules! wire_as {
    ($name:ty: $bits:ty, $to_bits:expr, $from_bits:expr) => {
        $crate::wire::wire_as!($name: $bits, $to_bits, $from_bits, |value, page| {
            let to_bits: fn(Self) -> $bits = $to_bits;
            $crate::wire::Wire::show(to_bits(value), page)
        });
    };

    ($name:ty: $bits:ty, $to_bits:expr, $from_bits:expr, displayed) => {
        $crate::wire::wire_as!($name: $bits, $to_bits, $from_bits, |value, page| page.text(value));
    };

    ($name:ty: $bits:ty, $to_bits:expr, $from_bits:expr, $show:expr) => {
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

            fn show(self, page: &mut $crate::wire::Page<'_>) -> core::fmt::Result {
                let show: fn(Self, &mut $crate::wire::Page<'_>) -> core::fmt::Result = $show;
                show(self, page)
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

            fn show(self, page: &mut $crate::wire::Page<'_>) -> core::fmt::Result {
                page.fields(&[$((stringify!($field), &{ self.$field }),)*])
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
/// Tags are part of the format, so each is written out. A last variant after `..` is
/// [`Nested`](super::Nested).
macro_rules! wire_enum {
    ($name:ty {
        $($tag:literal => $variant:ident
            $({ $($field:ident: $type:ty),* })?
            $(($($place:ident: $place_type:ty),*))?,)*
        $(.. $nested:ident($nested_type:ty))?
    }) => {
        impl $crate::wire::Wire for $name {
            const WIDTH: usize = 1 + $crate::wire::widest(&[
                $(0
                    $($(+ <$type as $crate::wire::Wire>::WIDTH)*)?
                    $($(+ <$place_type as $crate::wire::Wire>::WIDTH)*)?,
                )*
                $(<$nested_type as $crate::wire::Nested>::WIDTH,)?
            ]);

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
                    $(Self::$nested(nested) => $crate::wire::Nested::put(out, nested),)?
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
                    _tag => {
                        let nested = None$(.or(<$nested_type as $crate::wire::Nested>::take(_tag, fields).map(Self::$nested)))?;
                        fields.accept(nested)
                    }
                };
                fields.take_zeros(fields.rest.len() - bytes_after);
                value
            }

            fn show(self, page: &mut $crate::wire::Page<'_>) -> core::fmt::Result {
                match self {
                    $(Self::$variant $({ $($field),* })? $(($($place),*))? => {
                        page.name(stringify!($variant))?;
                        page.fields(&[
                            $($((stringify!($field), &$field),)*)?
                            $($((stringify!($place), &$place),)*)?
                        ])
                    })*
                    $(Self::$nested(nested) => $crate::wire::Nested::show(nested, page),)?
                }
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
        }, displayed);
    };
}
pub(crate) use named_enum;
