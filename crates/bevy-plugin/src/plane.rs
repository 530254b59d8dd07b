//! Where Thorp's flat world lies in Bevy's space.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use thorp_core::{Num, Point};

/// The plane that the world lies in, with one unit of Bevy's for one of Thorp's. The plugin leaves the third
/// coordinate of a `Transform` to you, with the rotation and the scale.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(no_auto_register, Resource)]
#[non_exhaustive]
pub enum ThorpPlane {
    /// For 2D. Thorp's y runs down the map, and so along Bevy's -y.
    #[default]
    XY,
    /// For 3D, with y up.
    XZ,
}

impl ThorpPlane {
    /// Where a place of the world is, with a third coordinate of 0.
    pub fn to_bevy(self, place: Point) -> Vec3 {
        self.moved(Vec3::ZERO, [place.x.to_f32(), place.y.to_f32()])
    }

    /// The nearest place, or the same direction, for a command.
    pub fn to_thorp(self, place: Vec3) -> Point {
        let number = |side: f32| Num::from_bits((side * Num::ONE.to_bits() as f32).round() as i32);
        Point::new(number(place.x), number(if self == Self::XY { -place.y } else { place.z }))
    }

    #[inline]
    pub(crate) fn moved(self, from: Vec3, [x, y]: [f32; 2]) -> Vec3 {
        match self {
            Self::XY => Vec3::new(x, -y, from.z),
            Self::XZ => Vec3::new(x, from.y, y),
        }
    }
}
