//! What the pointer is for on the map, and what it finds there.

use thorp_core::Thing;

use crate::{design::Stamp, selection::Object};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Tool {
    #[default]
    Select,
    /// In play, only sites are stamped.
    Stamp(Stamp),
    /// With a ground, and the width of a brush or a line in tiles.
    Paint(Shape, String, u16),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    #[default]
    Brush,
    Line,
    Rectangle,
    Fill,
}

/// What is under the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    /// Inside the world, to a tenth of a unit.
    pub(crate) place: [f32; 2],
    pub(crate) thing: Option<Thing>,
    /// The smallest that it lies in.
    pub(crate) zone: Option<usize>,
}

impl Spot {
    pub(crate) fn object(self) -> Option<Object> {
        self.thing.map(Object::Thing).or(self.zone.map(Object::Zone))
    }
}

/// What the form of a command wants from the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picking {
    Spot,
    Tiles,
}
