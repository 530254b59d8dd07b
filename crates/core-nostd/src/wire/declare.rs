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

            $crate::profile::inline_unless_small! {
                fn code(&mut self, coder: &mut impl $crate::wire::Coder) {
                    let to_bits: fn(Self) -> $bits = $to_bits;
                    let from_bits: fn($bits) -> Option<Self> = $from_bits;
                    let mut bits = to_bits(*self);
                    $crate::wire::Wire::code(&mut bits, coder);
                    coder.accept(self, from_bits(bits));
                }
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
    // The fields of a packed one cannot be borrowed.
    (#[repr(C, packed)] $($rest:tt)*) => {
        $crate::wire::record!(@by copy #[repr(C, packed)] $($rest)*);
    };

    (@code reference $field:expr, $coder:ident) => { $crate::wire::Wire::code(&mut $field, $coder) };
    (@code copy $field:expr, $coder:ident) => {{
        let mut copy = $field;
        $crate::wire::Wire::code(&mut copy, $coder);
        $field = copy;
    }};

    (
        @by $way:ident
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
                fn code(&mut self, coder: &mut impl $crate::wire::Coder) {
                    $($crate::wire::record!(@code $way self.$field, coder);)*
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

    ($(#[$meta:meta])* $vis:vis struct $($rest:tt)*) => {
        $crate::wire::record!(@by reference $(#[$meta])* $vis struct $($rest)*);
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
        impl $crate::wire::Tagged for $name {
            #[inline]
            fn tag(&self) -> u8 {
                match self {
                    $(Self::$variant { .. } => $tag,)*
                    $(Self::$nested(nested) => $crate::wire::Tagged::tag(nested),)?
                }
            }

            $crate::profile::inline_unless_small! {
                fn with_tag(tag: u8) -> Option<Self> {
                    match tag {
                        $($tag => Some(Self::$variant
                            $({ $($field: $crate::wire::Blank::BLANK),* })?
                            $(($(<$place_type as $crate::wire::Blank>::BLANK),*))?),)*
                        _ => None$(.or(<$nested_type as $crate::wire::Tagged>::with_tag(tag).map(Self::$nested)))?,
                    }
                }
            }
        }

        impl $crate::wire::Wire for $name {
            const WIDTH: usize = 1 + $crate::wire::widest(&[
                $(0
                    $($(+ <$type as $crate::wire::Wire>::WIDTH)*)?
                    $($(+ <$place_type as $crate::wire::Wire>::WIDTH)*)?,
                )*
                $(<$nested_type as $crate::wire::Nested>::WIDTH,)?
            ]);

            $crate::profile::inline_unless_small! {
                fn code(&mut self, coder: &mut impl $crate::wire::Coder) {
                    use $crate::wire::{Tagged, Wire};

                    let own_tag = Tagged::tag(self);
                    let mut tag = own_tag;
                    tag.code(coder);
                    if tag != own_tag {
                        coder.accept(self, Tagged::with_tag(tag));
                    }
                    let room = <Self as Wire>::WIDTH - u8::WIDTH;
                    match self {
                        $(Self::$variant $({ $($field),* })? $(($($place),*))? => {
                            $($($field.code(coder);)*)?
                            $($($place.code(coder);)*)?
                            coder.zeros(room $($(- <$type>::WIDTH)*)? $($(- <$place_type>::WIDTH)*)?);
                        })*
                        $(Self::$nested(nested) => {
                            let width = $crate::wire::Nested::code(nested, coder);
                            coder.zeros(room - width);
                        })?
                    }
                }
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
