//! A game's state, for a program that lacks its type. It is CBOR, which has the names of the fields.

use std::{collections::HashMap, fmt};

use minicbor::{Decoder, Encoder, data::Type};
use serde::{Serialize, Serializer};
use thorp_core::View;

use crate::text::excerpt;

/// What lies deeper is taken as one value.
const DEEPEST: usize = 32;

/// One whole value.
#[derive(Clone, Copy)]
pub(crate) struct State<'a> {
    bytes: &'a [u8],
    depth: usize,
}

enum Shape<'a> {
    Map(Vec<(State<'a>, State<'a>)>),
    List(Vec<State<'a>>),
    Plain,
}

/// Takes the name of a field, and its value on each side that has it.
type Take<'t, 'a> = &'t mut dyn FnMut(&str, [Option<State<'a>>; 2]);

impl<'a> State<'a> {
    pub(crate) fn of(world: &'a View<'_>) -> Option<Self> {
        Self::at_front_of(world.game_bytes()?)
    }

    pub(crate) fn at_front_of(bytes: &'a [u8]) -> Option<Self> {
        Self::read(&mut Decoder::new(bytes), 0)
    }

    fn read(from: &mut Decoder<'a>, depth: usize) -> Option<Self> {
        let start = from.position();
        from.skip().ok()?;
        Some(Self { bytes: from.input().get(start..from.position())?, depth })
    }

    fn shape(self) -> Shape<'a> {
        let mut from = Decoder::new(self.bytes);
        let (is_map, head) = match from.datatype() {
            _ if self.depth == DEEPEST => return Shape::Plain,
            Ok(Type::Map | Type::MapIndef) => (true, from.map()),
            Ok(Type::Array | Type::ArrayIndef) => (false, from.array()),
            _ => return Shape::Plain,
        };
        let next = || {
            from.datatype().ok().filter(|&it| head.is_ok() && it != Type::Break)?;
            Self::read(&mut from, self.depth + 1)
        };
        let parts = Vec::from_iter(std::iter::from_fn(next));
        match is_map {
            true => Shape::Map(parts.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect()),
            false => Shape::List(parts),
        }
    }

    fn text(self) -> Option<&'a str> {
        Decoder::new(self.bytes).str().ok()
    }

    /// The slot and the generation, if it is the id of a thing. People read that as one value.
    fn id(self) -> Option<[u32; 2]> {
        let mut from = Decoder::new(self.bytes);
        from.map().ok()?.filter(|&len| len == 2)?;
        let mut field =
            |name| from.str().ok().filter(|&it| it == name).and_then(|_| from.u32().ok());
        Some([field("slot")?, field("generation")?])
    }

    /// What it holds, each with the bytes of its key and with what it adds to a field's name.
    fn parts(self) -> Vec<(Vec<u8>, String, Self)> {
        let step = |key: Self| {
            key.text().map_or_else(|| format!("[{key}]"), |it| format!(".{}", excerpt(it)))
        };
        match self.shape() {
            _ if self.id().is_some() => Vec::new(),
            Shape::Map(pairs) => {
                pairs.into_iter().map(|(key, it)| (key.bytes.into(), step(key), it)).collect()
            }
            Shape::List(list) => (0u64..)
                .zip(list)
                .map(|(at, it)| (at.to_le_bytes().into(), format!("[{at}]"), it))
                .collect(),
            Shape::Plain => Vec::new(),
        }
    }

    /// Shows `take` each innermost field, with its name after `name`.
    pub(crate) fn each_field(self, name: &str, take: &mut dyn FnMut(&str, Self)) {
        let parts = self.parts();
        if parts.is_empty() {
            take(name, self);
        }
        parts
            .into_iter()
            .for_each(|(_, step, part)| part.each_field(&format!("{name}{step}"), take));
    }

    /// Shows `take` each innermost field in which it is not as `other`. The order of a map is not one.
    pub(crate) fn compare(self, other: Self, name: &str, take: Take<'_, 'a>) {
        match (self.shape(), other.shape()) {
            _ if self.bytes == other.bytes => return,
            (Shape::Map(_), Shape::Map(_)) if self.id().or(other.id()).is_none() => {}
            (Shape::List(_), Shape::List(_)) => {}
            _ => return take(name, [Some(self), Some(other)]),
        }
        let theirs = other.parts();
        let mut unpaired: HashMap<_, _> =
            theirs.iter().map(|(key, _, part)| (key, *part)).collect();
        for (key, step, own) in self.parts() {
            match unpaired.remove(&key) {
                Some(other) => own.compare(other, &format!("{name}{step}"), take),
                None => take(&format!("{name}{step}"), [Some(own), None]),
            }
        }
        for (_, step, other) in theirs.iter().filter(|(key, ..)| unpaired.contains_key(key)) {
            take(&format!("{name}{step}"), [None, Some(*other)]);
        }
    }

    /// Its bytes, with the fields at the top that only `later` has.
    pub(super) fn with_new_fields_of(self, later: Self) -> Vec<u8> {
        let (Shape::Map(mut fields), Shape::Map(mut added)) = (self.shape(), later.shape()) else {
            return self.bytes.into();
        };
        added.retain(|(key, _)| fields.iter().all(|(own, _)| own.bytes != key.bytes));
        fields.append(&mut added);
        let mut bytes = Vec::new();
        // A `Vec` takes whatever is written.
        let _ = Encoder::new(&mut bytes).map(fields.len() as u64);
        bytes.extend(fields.iter().flat_map(|(key, value)| key.bytes.iter().chain(value.bytes)));
        bytes
    }
}

impl fmt::Display for State<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Decoder::new(self.bytes).f64() {
            Ok(float) => float.fmt(f),
            Err(_) if let Some([slot, generation]) = self.id() => write!(f, "#{slot}.{generation}"),
            Err(_) => f.write_str(&excerpt(&minicbor::display(self.bytes).to_string())),
        }
    }
}

/// As JSON has it. A key that is not text, and a value that JSON lacks, become text.
impl Serialize for State<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let from = || Decoder::new(self.bytes);
        let text = |it: Self| {
            it.text().map_or_else(|| minicbor::display(it.bytes).to_string(), String::from)
        };
        match self.shape() {
            Shape::Map(pairs) => {
                out.collect_map(pairs.into_iter().map(|(key, it)| (text(key), it)))
            }
            Shape::List(list) => out.collect_seq(list),
            Shape::Plain if let Ok(whole) = from().int() => out.serialize_i128(whole.into()),
            Shape::Plain if let Ok(float) = from().f64() => out.serialize_f64(float),
            Shape::Plain if let Ok(flag) = from().bool() => out.serialize_bool(flag),
            Shape::Plain if from().null().is_ok() => out.serialize_none(),
            Shape::Plain => out.serialize_str(&text(*self)),
        }
    }
}
