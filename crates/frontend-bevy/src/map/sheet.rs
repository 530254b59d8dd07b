//! The tiles in sight as a texture, from which the program's shader draws the grounds.

use std::{ops::Range, sync::Arc};

use egui::{Pos2, Rect, Vec2, pos2};
use thorp_core::terrain::{Grid, GroundId, Terrain, Tile};

use super::{
    Camera,
    ground_looks::{GroundLook, GroundLooks, Surface},
};

/// Past so many texels in sight, each stands for more tiles.
const MOST_IN_SIGHT: f32 = (1 << 20) as f32;
/// The shader looks so many texels to each side.
const REACH: f32 = 2.0;
/// The share of what is in sight that is added on each side, so that a small pan needs no new sheet.
const MARGIN: f32 = 0.125;

/// A part of the map. Its size follows that of the window, and not that of the map.
pub struct Sheet {
    /// By ground.
    pub looks: [GroundLook; GroundId::COUNT],
    /// How the world is divided into tiles.
    pub grid: Grid,
    /// The tiles along each side of a texel: 1, or from afar a higher power of two.
    pub stride: u32,
    /// The columns and the rows of texels that it has, counted from the corner of the map.
    pub spans: [Range<u32>; 2],
    /// Row by row: the mean red, green and blue of its tiles in sRGB, and a fourth byte. At a stride
    /// of 1 that is its ground, and otherwise the share of its tiles that are raised.
    pub texels: Vec<[u8; 4]>,
    digest: u64,
}

/// The grounds under a [`Scene`](super::Scene).
pub struct Grounds {
    /// It stays the same one until a tile changes, or other tiles come into sight.
    pub sheet: Arc<Sheet>,
    /// The map's place in the window.
    pub frame: Rect,
    /// The part of the world that fills the frame, in tiles.
    pub shown: Rect,
}

impl Grounds {
    /// With the sheet of the last frame, if that will do.
    pub(super) fn new(
        last: Option<Self>,
        terrain: &Terrain<'_>,
        looks: GroundLooks,
        camera: &Camera,
    ) -> Self {
        let grid = terrain.grid();
        let shown = camera.shown() / f32::from(grid.tile_side());
        let far_corner = pos2(grid.columns().into(), grid.rows().into());
        let on_map = |area: Rect| [area.min, area.max].map(|it| it.clamp(Pos2::ZERO, far_corner));
        let [near, far] = on_map(shown);
        let size = far - near;
        let for_a_point = 1.0 / (camera.zoom * f32::from(grid.tile_side()));
        let least = for_a_point.max((size.x * size.y / MOST_IN_SIGHT).sqrt());
        let stride = (least.ceil() as u32).next_power_of_two();

        let spans = |margin: Vec2| {
            let [near, far] = on_map(shown.expand2(margin).expand(REACH * stride as f32));
            [0, 1].map(|axis| {
                let end = (far[axis].ceil() as u32).div_ceil(stride).max(1);
                (near[axis] as u32 / stride).min(end - 1)..end
            })
        };
        let will_do = |sheet: &Arc<Sheet>| {
            let mut both = sheet.spans.iter().zip(spans(Vec2::ZERO));
            (sheet.digest, sheet.grid, sheet.stride) == (terrain.digest(), grid, stride)
                && sheet.looks == looks
                && both.all(|(own, needed)| own.start <= needed.start && needed.end <= own.end)
        };
        let sheet = last
            .map(|last| last.sheet)
            .filter(will_do)
            .unwrap_or_else(|| Arc::new(Sheet::read(terrain, looks, stride, spans(size * MARGIN))));
        Self { sheet, frame: camera.frame, shown }
    }
}

impl Sheet {
    fn read(
        terrain: &Terrain<'_>,
        looks: GroundLooks,
        stride: u32,
        spans: [Range<u32>; 2],
    ) -> Self {
        let grid = terrain.grid();
        let [last_column, last_row] = [grid.columns(), grid.rows()].map(|it| u32::from(it) - 1);
        let ground = |column: u32, row: u32| {
            let tile = Tile::new(column.min(last_column) as u16, row.min(last_row) as u16);
            terrain.ground_of(tile).map_or(0, GroundId::index)
        };
        // One tile of each column and of each row is enough to miss no thin wall.
        let samples = Vec::from_iter((0..stride).map(|nth| (nth, nth * 5 % stride)));
        let values: [_; GroundId::COUNT] = std::array::from_fn(|ground| {
            let GroundLook { colour, surface } = looks[ground];
            let is_raised = matches!(surface, Surface::Wall | Surface::Hatched);
            let last = if stride == 1 { ground as u8 } else { u8::MAX * u8::from(is_raised) };
            [colour.r(), colour.g(), colour.b(), last].map(u32::from)
        });
        let mut texels = Vec::with_capacity(spans[0].len() * spans[1].len());
        for y in spans[1].clone() {
            for x in spans[0].clone() {
                let mut sums = [0; 4];
                for &(across, down) in &samples {
                    let value = values[ground(x * stride + across, y * stride + down)];
                    sums = std::array::from_fn(|nth| sums[nth] + value[nth]);
                }
                texels.push(sums.map(|sum| (sum >> stride.ilog2()) as u8));
            }
        }
        Self { looks, grid, stride, spans, texels, digest: terrain.digest() }
    }
}
