//! The map as one list of triangles, from back to front.

use std::{f32::consts::TAU, sync::LazyLock};

use egui::{Color32, Pos2, Rect, Vec2, ecolor::linear_f32_from_gamma_u8, emath::Rot2, vec2};

use super::{Grounds, art::FOOT, atlas::Sprite};

/// Triangles with the [`Atlas`](super::Atlas) as their texture, blended in their order.
#[derive(Default)]
pub struct Scene {
    /// In egui's points from the top left of the window. The third is always 0.
    pub positions: Vec<[f32; 3]>,
    /// The place of each vertex on the atlas, from 0 to 1.
    pub uvs: Vec<[f32; 2]>,
    /// Linear RGBA, not premultiplied.
    pub colours: Vec<[f32; 4]>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// What lies behind the triangles, in a world with terrain.
    pub grounds: Option<Grounds>,
}

/// A colour as a vertex has it.
#[derive(Clone, Copy)]
pub(super) struct Tint([f32; 4]);

impl Tint {
    pub(super) const NONE: Self = Self([1.0; 4]);

    pub(super) fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, alpha * opacity])
    }
}

/// The colour must be opaque.
impl From<Color32> for Tint {
    fn from(colour: Color32) -> Self {
        static LINEAR: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|level| linear_f32_from_gamma_u8(level as u8)));
        let linear = |level: u8| LINEAR[usize::from(level)];
        Self([linear(colour.r()), linear(colour.g()), linear(colour.b()), 1.0])
    }
}

/// Where a sprite goes: its middle, and the ways from there to its right and its bottom edge.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    middle: Pos2,
    right: Vec2,
    down: Vec2,
}

impl Pose {
    pub(super) fn around(middle: Pos2, side: f32) -> Self {
        Self { middle, right: vec2(side / 2.0, 0.0), down: vec2(0.0, side / 2.0) }
    }

    pub(super) fn standing(foot: Pos2, side: f32) -> Self {
        Self::around(foot - vec2(0.0, (FOOT - 0.5) * side), side)
    }

    /// Flattened, as a circle on the ground looks.
    pub(super) fn lying(middle: Pos2, side: f32) -> Self {
        Self { down: vec2(0.0, side / 4.0), ..Self::around(middle, side) }
    }

    /// Clockwise.
    pub(super) fn turned(self, radians: f32) -> Self {
        let turn = Rot2::from_angle(radians);
        Self { right: turn * self.right, down: turn * self.down, ..self }
    }

    /// Mirrored if `side` is -1.
    pub(super) fn facing(self, side: f32) -> Self {
        let mirror = vec2(side, 1.0);
        Self { right: self.right * mirror, down: self.down * mirror, ..self }
    }
}

impl Scene {
    pub(super) fn clear(&mut self) {
        self.positions.clear();
        self.uvs.clear();
        self.colours.clear();
        self.indices.clear();
    }

    pub(super) fn sprite(&mut self, sprite: Sprite, pose: Pose, tint: impl Into<Tint>) {
        let (Pose { middle, right, down }, cell) = (pose, sprite.cell());
        let corners = [-right - down, right - down, right + down, down - right];
        let uvs = [cell.left_top(), cell.right_top(), cell.right_bottom(), cell.left_bottom()];
        self.quad(corners.map(|corner| middle + corner), uvs, [tint.into(); 4]);
    }

    pub(super) fn block(&mut self, rect: Rect, tint: impl Into<Tint>) {
        let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
        self.plain(corners, [tint.into(); 4]);
    }

    /// It fades out to each side, which smooths its edges.
    pub(super) fn line(&mut self, from: Pos2, to: Pos2, width: f32, tint: impl Into<Tint>) {
        let (aside, tint) = ((to - from).normalized().rot90() * width, tint.into());
        let tints = [tint, tint, tint.faded(0.0), tint.faded(0.0)];
        for aside in [aside, -aside] {
            self.plain([from, to, to + aside, from + aside], tints);
        }
    }

    pub(super) fn path(&mut self, points: &[Pos2], width: f32, tint: impl Into<Tint>) {
        let tint = tint.into();
        points.windows(2).for_each(|ends| self.line(ends[0], ends[1], width, tint));
    }

    pub(super) fn disc(&mut self, middle: Pos2, radius: f32, tint: impl Into<Tint>) {
        let tints = [tint.into(); 4];
        for [from, to] in arcs(middle, radius) {
            self.plain([middle, from, to, middle], tints);
        }
    }

    pub(super) fn dashed_circle(&mut self, middle: Pos2, radius: f32, tint: impl Into<Tint>) {
        let tint = tint.into();
        for [from, to] in arcs(middle, radius) {
            self.line(from, from.lerp(to, 0.65), 1.6, tint);
        }
    }

    fn plain(&mut self, corners: [Pos2; 4], tints: [Tint; 4]) {
        self.quad(corners, [Sprite::Solid.cell().center(); 4], tints);
    }

    fn quad(&mut self, corners: [Pos2; 4], uvs: [Pos2; 4], tints: [Tint; 4]) {
        let first = self.positions.len() as u32;
        self.positions.extend(corners.map(|corner| [corner.x, corner.y, 0.0]));
        self.uvs.extend(uvs.map(<[f32; 2]>::from));
        self.colours.extend(tints.map(|tint| tint.0));
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
}

fn arcs(middle: Pos2, radius: f32) -> impl Iterator<Item = [Pos2; 2]> {
    let count = (radius * 0.55).clamp(10.0, 400.0) as u16;
    let corner =
        move |nth: u16| middle + Vec2::angled(f32::from(nth) * TAU / f32::from(count)) * radius;
    (0..count).map(move |nth| [corner(nth), corner(nth + 1)])
}
