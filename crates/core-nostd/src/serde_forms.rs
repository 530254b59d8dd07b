//! The types that serde sees as one integer, so that their form does not hang on their fields.

use core::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, Unexpected, Visitor},
};

use crate::{BuffId, ItemId, JobId, KindId, Num, Rate};

/// It gives a `T` and not an integer, so that the reader of a scenario can tell what is asked for, and take a
/// name or a value with its unit.
struct Integer<T> {
    expected: &'static str,
    convert: fn(i64) -> Option<T>,
}

impl<T> Visitor<'_> for Integer<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_i64<E: Error>(self, integer: i64) -> Result<T, E> {
        (self.convert)(integer).ok_or_else(|| E::invalid_value(Unexpected::Signed(integer), &self))
    }

    fn visit_u64<E: Error>(self, integer: u64) -> Result<T, E> {
        let value = integer.try_into().ok().and_then(self.convert);
        value.ok_or_else(|| E::invalid_value(Unexpected::Unsigned(integer), &self))
    }
}

macro_rules! as_integer {
    ($read:ident, $expected:literal, $to:expr, $from:expr; $($name:ty),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let to: fn(Self) -> _ = $to;
                to(*self).serialize(out)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                from.$read(Integer { expected: $expected, convert: $from })
            }
        }
    )*};
}

macro_rules! as_index {
    ($($name:ty),*) => {
        as_integer!(
            deserialize_u8,
            "an index that its table can have",
            |id| id.index() as u8,
            |index| Self::from_index(index.try_into().ok()?);
            $($name),*
        );
    };
}

as_integer!(deserialize_i32, "i32", Self::to_bits, |bits| bits.try_into().ok().map(Self::from_bits); Num);
as_integer!(deserialize_i64, "i64", Self::to_bits, |bits| Some(Self::from_bits(bits)); Rate);
as_index!(ItemId, BuffId, KindId, JobId);
#[cfg(feature = "extensions")]
as_index!(crate::terrain::GroundId, crate::economy::RecipeId, crate::economy::PlanId);
