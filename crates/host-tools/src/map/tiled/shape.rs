//! The part of a map that an object covers.

use tiled::{Object, ObjectAlignment, ObjectShape};

/// In pixels.
pub(super) type Spot = [f64; 2];

/// From the object's own place, before it is turned.
enum Outline {
    Rectangle([Spot; 2]),
    Ellipse { radii: Spot },
    Polygon(Vec<Spot>),
}

pub(super) struct Shape {
    outline: Outline,
    at: Spot,
    /// The sine and the cosine of its rotation, which is clockwise.
    turn: (f64, f64),
}

impl Shape {
    /// `None` for a point, a line, a text or a capsule.
    pub(super) fn of(object: &Object<'_>, is_isometric: bool) -> Option<Self> {
        let outline = match object.shape {
            ObjectShape::Rect { width, height } => {
                let alignment = object.get_tile().map(|tile| tile.get_tileset().object_alignment);
                let anchor = alignment.map_or([0.0; 2], |it| anchor(it, is_isometric));
                let size = [width, height].map(f64::from);
                let corner = |far: f64| [0, 1].map(|axis| (far - anchor[axis]) * size[axis]);
                Outline::Rectangle(bounds([corner(0.0), corner(1.0)]))
            }
            ObjectShape::Ellipse { width, height } => {
                Outline::Ellipse { radii: [width, height].map(|side| f64::from(side) / 2.0) }
            }
            ObjectShape::Polygon { ref points } => {
                Outline::Polygon(points.iter().map(|&(x, y)| [x.into(), y.into()]).collect())
            }
            _ => return None,
        };
        // The system's own sine may differ in the last bit between machines; `libm`'s does not.
        let turn = libm::sincos(f64::from(object.rotation).to_radians());
        Some(Self { outline, at: [object.x.into(), object.y.into()], turn })
    }

    /// The least and the greatest corner of a rectangle round it.
    pub(super) fn bounds(&self) -> [Spot; 2] {
        let [[left, top], [right, bottom]] = match &self.outline {
            Outline::Rectangle(corners) => *corners,
            Outline::Ellipse { radii } => [[0.0; 2], radii.map(|radius| 2.0 * radius)],
            Outline::Polygon(points) => bounds(points.iter().copied()),
        };
        let (sine, cosine) = self.turn;
        bounds(
            [[left, top], [right, top], [left, bottom], [right, bottom]].map(|[x, y]| {
                [self.at[0] + x * cosine - y * sine, self.at[1] + x * sine + y * cosine]
            }),
        )
    }

    /// What [`Self::contains`] costs.
    pub(super) fn steps(&self) -> u64 {
        if let Outline::Polygon(points) = &self.outline { points.len() as u64 } else { 1 }
    }

    pub(super) fn contains(&self, spot: Spot) -> bool {
        let (across, down, (sine, cosine)) =
            (spot[0] - self.at[0], spot[1] - self.at[1], self.turn);
        let (x, y) = (across * cosine + down * sine, down * cosine - across * sine);
        match &self.outline {
            Outline::Rectangle([low, high]) => {
                (low[0]..=high[0]).contains(&x) && (low[1]..=high[1]).contains(&y)
            }
            Outline::Ellipse { radii } => {
                let (x, y) = (x / radii[0] - 1.0, y / radii[1] - 1.0);
                x * x + y * y <= 1.0
            }
            // A ray from the inside crosses the outline an odd number of times.
            Outline::Polygon(points) => {
                let edges = points.iter().zip(points.iter().cycle().skip(1));
                let is_crossed = |&(a, b): &(&Spot, &Spot)| {
                    (a[1] > y) != (b[1] > y)
                        && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
                };
                edges.filter(is_crossed).count() % 2 == 1
            }
        }
    }
}

fn bounds(spots: impl IntoIterator<Item = Spot>) -> [Spot; 2] {
    spots.into_iter().fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

/// Where the place of a tile object is on it, in shares of its width and height.
fn anchor(alignment: ObjectAlignment, is_isometric: bool) -> Spot {
    use ObjectAlignment::*;
    match alignment {
        // The bottom of a diamond is its tile's far corner.
        Unspecified | Bottom if is_isometric => [1.0, 1.0],
        TopLeft => [0.0, 0.0],
        Top => [0.5, 0.0],
        TopRight => [1.0, 0.0],
        Left => [0.0, 0.5],
        Center => [0.5, 0.5],
        Right => [1.0, 0.5],
        Unspecified | BottomLeft => [0.0, 1.0],
        Bottom => [0.5, 1.0],
        BottomRight => [1.0, 1.0],
    }
}
