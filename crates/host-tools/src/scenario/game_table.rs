//! `[game]`, which `serde` reads into a game's own type. Each of the core's types is written there as in
//! the rest of the file.

use std::{any::TypeId, fmt, vec};

use serde::{
    Serialize,
    de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor},
};
use thorp_core::{
    AgentId, BuffId, Faction, ItemId, JobId, KindId, NodeId, Num, Point, Rate, StoreId, Thing,
    Ticks,
    economy::{PlanId, RecipeId},
    terrain::GroundId,
};
use toml::de::{DeTable, DeValue};

use super::{
    ScenarioError,
    error::Place,
    field::{Field, Fields},
    values::Vocabulary,
};
use crate::{
    names::Sort,
    text::{excerpt, suggestion},
};

/// The table of a scenario, which may be left out.
#[derive(Clone, Copy)]
pub(crate) struct GameTable<'a> {
    root: &'a Fields<'a>,
    words: Vocabulary<'a>,
}

impl<'a> GameTable<'a> {
    pub(super) fn new(root: &'a Fields<'a>, words: Vocabulary<'a>) -> Self {
        Self { root, words }
    }

    pub(crate) fn read<T: DeserializeOwned>(self) -> Result<T, ScenarioError> {
        let (source, empty) = (self.root.source, DeValue::Table(DeTable::new()));
        let Some(field) = self.root.get("game") else {
            let mut field = Field::root(source, &empty);
            field.place = Place { key: "game".into(), offset: 0 };
            let read = Reader { field, words: self.words }.read();
            return read.map_err(|error| {
                ScenarioError::in_file(
                    source.file,
                    format_args!("the game needs a [game] table: {}", error.problem()),
                )
            });
        };
        Reader { field, words: self.words }.read()
    }
}

#[derive(Debug, thiserror::Error)]
enum Unread {
    #[error(transparent)]
    Placed(#[from] ScenarioError),
    /// `serde` does not know where it is.
    #[error("{0}")]
    Loose(String),
}

impl Unread {
    fn at(self, field: &Field<'_>) -> ScenarioError {
        match self {
            Self::Placed(error) => error,
            Self::Loose(problem) => field.error(crate::text::printable(&problem)),
        }
    }
}

impl de::Error for Unread {
    fn custom<T: fmt::Display>(problem: T) -> Self {
        Self::Loose(problem.to_string())
    }

    fn missing_field(key: &'static str) -> Self {
        Self::Loose(format!("the key `{key}` is missing"))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::Loose(format!("there is no choice `{}`; {}", excerpt(name), suggestion(name, known)))
    }
}

type Read<T> = Result<T, Unread>;

#[derive(Clone)]
struct Reader<'a> {
    field: Field<'a>,
    words: Vocabulary<'a>,
}

impl<'a> Reader<'a> {
    fn read<T: DeserializeOwned>(self) -> Result<T, ScenarioError> {
        T::deserialize(self.clone()).map_err(|error| error.at(&self.field))
    }

    /// Gives each error that has no place yet that of this field.
    fn seed<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        Ok(seed.deserialize(self.clone()).map_err(|error| error.at(&self.field))?)
    }

    /// Reads the key under which it stands.
    fn key<'de, S: DeserializeSeed<'de>>(&self, key: &str, seed: S) -> Read<S::Value> {
        Reader { field: self.field.with_value(&DeValue::String(key.into())), words: self.words }
            .seed(seed)
    }

    fn of(&self, field: Field<'a>) -> Self {
        Self { field, words: self.words }
    }

    fn entries(&self) -> Read<Entries<'a>> {
        let entries =
            Vec::from_iter(self.field.table()?.iter().map(|(key, field)| (key, self.of(field))));
        Ok(Entries { entries: entries.into_iter(), value: None })
    }

    /// The value in `serde`'s form, if `wanted` is one of the core's types.
    fn in_words(&self, wanted: TypeId) -> Option<Read<serde_json::Value>> {
        fn form<T: Serialize>(value: Result<T, ScenarioError>) -> Read<serde_json::Value> {
            serde_json::to_value(value?).map_err(de::Error::custom)
        }
        macro_rules! by_type {
            ($($type:ty => $read:expr,)*) => {
                $(if wanted == TypeId::of::<$type>() {
                    return Some(form::<$type>($read));
                })*
            };
        }
        let (field, words) = (&self.field, &self.words);
        by_type! {
            Num => field.number(),
            Rate => words.rate(field),
            Ticks => words.duration(field),
            Point => field.pair(),
            Faction => words.faction(field),
            ItemId => words.item(field),
            BuffId => words.buff(field),
            KindId => words.kind(field),
            JobId => words.job(field),
            RecipeId => words.recipe(field),
            PlanId => words.plan(field),
            GroundId => words.ground(field),
            AgentId => self.placed(Some(Sort::Agent), |name| words.names.agent(name)),
            NodeId => self.placed(Some(Sort::Node), |name| words.names.node(name)),
            StoreId => self.placed(Some(Sort::Store), |name| words.names.store(name)),
            Thing => self.placed(None, |name| words.names.thing(name)),
        }
        None
    }

    fn placed<T>(
        &self,
        sort: Option<Sort>,
        find: impl Fn(&str) -> Option<T>,
    ) -> Result<T, ScenarioError> {
        let (name, names) = (self.field.text()?, self.words.names);
        find(name).ok_or_else(|| {
            let advice = sort.map_or_else(
                || names.suggest_thing(name),
                |it| suggestion(name, names.samples(it)),
            );
            let word = sort.map_or("thing", Sort::word);
            self.field.error(format_args!(
                "no {word} `{}` is placed at the start; {advice}",
                excerpt(name)
            ))
        })
    }
}

/// Defines the functions of a `Deserializer`, each of which first sees whether one of the core's types asks.
macro_rules! asked_for {
    (|$reader:ident, $visitor:ident| $($function:ident($($name:ident: $type:ty),*) => $plain:expr,)*) => {$(
        #[allow(unused_variables, reason = "few need all that they are told")]
        fn $function<V: Visitor<'de>>(self, $($name: $type,)* $visitor: V) -> Read<V::Value> {
            let $reader = self;
            match $reader.in_words(typeid::of::<V::Value>()) {
                Some(value) => value?.$function($($name,)* $visitor).map_err(de::Error::custom),
                None => $plain,
            }
        }
    )*};
}

type Keys = &'static [&'static str];

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Unread;

    asked_for! { |it, visitor|
        deserialize_any() => match it.field.value {
            DeValue::Integer(_) => it.deserialize_i64(visitor),
            DeValue::Float(_) => it.deserialize_f64(visitor),
            DeValue::Boolean(_) => it.deserialize_bool(visitor),
            DeValue::Array(_) => it.deserialize_seq(visitor),
            DeValue::Table(_) => it.deserialize_map(visitor),
            _ => it.deserialize_str(visitor),
        },
        deserialize_bool() => visitor.visit_bool(it.field.flag()?),
        deserialize_i8() => visitor.visit_i8(it.field.whole(i8::MIN..=i8::MAX)?),
        deserialize_i16() => visitor.visit_i16(it.field.whole(i16::MIN..=i16::MAX)?),
        deserialize_i32() => visitor.visit_i32(it.field.whole(i32::MIN..=i32::MAX)?),
        deserialize_i64() => visitor.visit_i64(it.field.whole(i64::MIN..=i64::MAX)?),
        deserialize_u8() => visitor.visit_u8(it.field.whole(0..=u8::MAX)?),
        deserialize_u16() => visitor.visit_u16(it.field.whole(0..=u16::MAX)?),
        deserialize_u32() => visitor.visit_u32(it.field.whole(0..=u32::MAX)?),
        deserialize_u64() => visitor.visit_u64(it.field.whole(0..=u64::MAX)?),
        deserialize_f32() => it.deserialize_f64(visitor),
        deserialize_f64() => visitor.visit_f64(it.field.float()?),
        deserialize_str() => visitor.visit_str(it.field.text()?),
        deserialize_option() => match it.field.is_none() {
            true => visitor.visit_none(),
            false => visitor.visit_some(it),
        },
        deserialize_unit() => it.field.table()?.allow(&[]).map_err(Unread::from).and_then(|()| visitor.visit_unit()),
        deserialize_unit_struct(name: &'static str) => it.deserialize_unit(visitor),
        deserialize_newtype_struct(name: &'static str) => visitor.visit_newtype_struct(it),
        deserialize_seq() => {
            let list = Vec::from_iter(it.field.list().into_iter().map(|field| it.of(field)));
            visitor.visit_seq(List(list.into_iter()))
        },
        deserialize_tuple(len: usize) => match it.field.list().len() == len {
            true => it.deserialize_seq(visitor),
            false => Err(it.field.expected(format_args!("a list of {len}")).into()),
        },
        deserialize_tuple_struct(name: &'static str, len: usize) => it.deserialize_tuple(len, visitor),
        deserialize_map() => visitor.visit_map(it.entries()?),
        deserialize_struct(name: &'static str, keys: Keys) => {
            it.field.table()?.allow(&[keys])?;
            it.deserialize_map(visitor)
        },
        deserialize_enum(name: &'static str, choices: Keys) => visitor.visit_enum(it),
        deserialize_char() => it.deserialize_str(visitor),
        deserialize_string() => it.deserialize_str(visitor),
        deserialize_identifier() => it.deserialize_str(visitor),
        deserialize_bytes() => it.deserialize_any(visitor),
        deserialize_byte_buf() => it.deserialize_any(visitor),
        deserialize_ignored_any() => visitor.visit_unit(),
    }
}

struct List<'a>(vec::IntoIter<Reader<'a>>);

impl<'de> de::SeqAccess<'de> for List<'_> {
    type Error = Unread;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.0.next().map(|entry| entry.seed(seed)).transpose()
    }
}

struct Entries<'a> {
    entries: vec::IntoIter<(&'a str, Reader<'a>)>,
    value: Option<Reader<'a>>,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Unread;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.entries.next().map(|(key, value)| self.value.insert(value).key(key, seed)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        self.value
            .take()
            .ok_or(Unread::Loose("a value was asked for before its key".into()))?
            .seed(seed)
    }
}

/// A choice is its name, or a table with that as its one key.
impl<'de> de::EnumAccess<'de> for Reader<'_> {
    type Error = Unread;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        if !self.field.value.is_table() {
            return Ok((self.key(self.field.text()?, seed)?, self));
        }
        match self.entries()?.entries.as_slice() {
            [(name, value)] => Ok((value.key(name, seed)?, value.clone())),
            _ => Err(self.field.error("expected one key, which names the choice").into()),
        }
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_> {
    type Error = Unread;

    fn unit_variant(self) -> Read<()> {
        Ok(self.field.text().map(drop).or_else(|_| self.field.table()?.allow(&[]))?)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        self.seed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, keys: Keys, visitor: V) -> Read<V::Value> {
        self.deserialize_struct("", keys, visitor)
    }
}
