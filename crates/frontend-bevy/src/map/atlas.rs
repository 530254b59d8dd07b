//! All sprites on one texture.

use egui::{ColorImage, Context, Id, Rect, TextureHandle, TextureOptions, pos2, vec2};

use super::{art, canvas::Canvas};

macro_rules! sprites {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Sprite { $($name),* }

        impl Sprite {
            const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

sprites! {
    Solid Disc Blur Dot Ring Tuft Flowers Pebbles
    Tree Pine Stump Bush Berry Rock Field Stalks Pond Crate House Roof Scaffold Cog Flag
    Standing Striding Sitting Tunic Head Grave Tool
    Cap Helmet Scarf StrawHat PointedHat Beret Crown
    Log Stone Berries Sheaf Fish Planks Loaf Sack
    Asleep Resting LowEnergy Hungry Starving Fighting Idle SignedOut
}

const CELLS_ACROSS: u32 = 8;
const CELL_PIXELS: u32 = 128;

impl Sprite {
    /// For a panel.
    pub(crate) fn texture(self, ctx: &Context) -> TextureHandle {
        const PIXELS: usize = 48;
        let id = Id::new(("sprite", self as u8));
        ctx.data(|data| data.get_temp(id)).unwrap_or_else(|| {
            let picture = art::draw(self).render(PIXELS as u32);
            let image =
                picture.map(|it| ColorImage::from_rgba_premultiplied([PIXELS; 2], it.data()));
            let texture =
                ctx.load_texture("sprite", image.unwrap_or_default(), TextureOptions::LINEAR);
            ctx.data_mut(|data| data.insert_temp(id, texture.clone()));
            texture
        })
    }

    /// Its place on the texture, from 0 to 1.
    pub(crate) fn cell(self) -> Rect {
        let (column, row) = (self as u32 % CELLS_ACROSS, self as u32 / CELLS_ACROSS);
        let corner = pos2(column as f32, row as f32) / CELLS_ACROSS as f32;
        Rect::from_min_size(corner, vec2(1.0, 1.0) / CELLS_ACROSS as f32)
    }
}

/// The texture that a [`Scene`](super::Scene) is drawn with.
pub struct Atlas {
    /// RGBA in sRGB, not premultiplied: the whole texture, and then at each half size.
    pub levels: Vec<Vec<u8>>,
}

impl Atlas {
    /// The width and the height of the first level, in pixels.
    pub const SIDE: u32 = CELLS_ACROSS * CELL_PIXELS;
    const LEVELS: u32 = 5;

    /// Draws each level from the shapes, which is sharper than shrinking the first.
    pub fn draw() -> Self {
        let canvases: Vec<Canvas> = Sprite::ALL.iter().map(|&sprite| art::draw(sprite)).collect();
        let level = |level| draw_level(&canvases, CELL_PIXELS >> level);
        Self { levels: (0..Self::LEVELS).map(level).collect() }
    }
}

fn draw_level(canvases: &[Canvas], cell_pixels: u32) -> Vec<u8> {
    let (cell, across) = (cell_pixels as usize, CELLS_ACROSS as usize);
    let mut texels = vec![[0; 4]; (cell * across).pow(2)];
    for (nth, canvas) in canvases.iter().enumerate() {
        let Some(picture) = canvas.render(cell_pixels) else { continue };
        // Filtering mixes in the colour of clear texels too, so they get that of the edge.
        let edge = picture.pixels().iter().find(|pixel| pixel.alpha() > 0);
        let edge = edge.map(|pixel| pixel.demultiply());
        for (index, pixel) in picture.pixels().iter().enumerate() {
            let colour = edge.filter(|_| pixel.alpha() == 0).unwrap_or_else(|| pixel.demultiply());
            let (x, y) = (nth % across * cell + index % cell, nth / across * cell + index / cell);
            texels[y * cell * across + x] =
                [colour.red(), colour.green(), colour.blue(), pixel.alpha()];
        }
    }
    texels.into_flattened()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_sprite_is_its_own_picture_and_keeps_off_its_neighbours() {
        assert!(Sprite::ALL.len() <= CELLS_ACROSS.pow(2) as usize);
        let mut seen = HashSet::new();
        for &sprite in Sprite::ALL {
            let picture = art::draw(sprite).render(64).unwrap();
            assert!(seen.insert(picture.data().to_vec()), "{sprite:?}");
            let alpha = |x, y| picture.pixel(x, y).unwrap().alpha();
            let rim = (0..64).flat_map(|at| [(at, 0), (at, 63), (0, at), (63, at)]);
            assert_eq!(rim.map(|(x, y)| alpha(x, y)).max(), Some(0), "{sprite:?}");
        }
    }
}
