//! The types that serde sees as one integer, so that their form does not hang on their fields.

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, Unexpected},
};

use crate::{BuffId, ItemId, JobId, KindId, Num, Rate};

macro_rules! as_bits {
    ($($name:ty),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                self.to_bits().serialize(out)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                Deserialize::deserialize(from).map(Self::from_bits)
            }
        }
    )*};
}
as_bits!(Num, Rate);

macro_rules! as_index {
    ($($name:ty),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.serialize_u8(self.index() as u8)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let index = u8::deserialize(from)?;
                Self::from_index(index.into()).ok_or_else(|| {
                    Error::invalid_value(Unexpected::Unsigned(index.into()), &"an index that its table can have")
                })
            }
        }
    )*};
}
as_index!(ItemId, BuffId, KindId, JobId);
#[cfg(feature = "extensions")]
as_index!(crate::terrain::GroundId, crate::economy::RecipeId, crate::economy::PlanId);
