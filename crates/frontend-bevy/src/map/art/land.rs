//! The ground, nodes, stores and goods.

use egui::Color32;

use super::{BARK, Canvas, SHADE, Sprite, TIMBER, WHITE};
use crate::palette::{INK, PAPER, hex};

const BERRY: Color32 = hex(0x8f2d8a);
const STRAW: Color32 = hex(0xf2cf5b);
const ROCK: [Color32; 3] = [hex(0x767c85), hex(0x9ba2ab), hex(0xc6ccd3)];

pub(super) fn ground(sprite: Sprite, c: &mut Canvas) {
    match sprite {
        Sprite::Solid => c.block([2., 2., 62., 62.], WHITE),
        Sprite::Disc => c.disc([32., 32.], 30., WHITE),
        Sprite::Blur => {
            for step in 0..24 {
                let alpha = Color32::from_white_alpha(6 + 2 * step);
                c.disc([32., 32.], 30. - f32::from(step), alpha);
            }
        }
        Sprite::Dot => {
            c.outline(7.);
            c.disc([32., 32.], 22., WHITE);
        }
        Sprite::Ring => {
            let corner = |nth: u8| {
                let (sin, cos) = (f32::from(nth) * std::f32::consts::TAU / 48.).sin_cos();
                [32. + 26. * cos, 32. + 26. * sin]
            };
            c.outline(1.8);
            c.line(&(0..=48).flat_map(corner).collect::<Vec<_>>(), 4.5, WHITE);
        }
        Sprite::Tuft => {
            for blade in [[24., 48., 16., 28.], [32., 48., 32., 18.], [40., 48., 49., 27.]] {
                c.line(&blade, 5., hex(0x7f9f5c));
            }
        }
        Sprite::Flowers => {
            for at in [[18., 36.], [36., 20.], [45., 44.]] {
                c.disc(at, 6., PAPER);
                c.disc(at, 2.4, STRAW);
            }
        }
        Sprite::Pebbles => {
            c.oval([24., 36.], [9., 6.], hex(0x93a384));
            c.oval([42., 42.], [6., 4.], hex(0xb9c3a8));
        }
        _ => {}
    }
}

pub(super) fn sites(sprite: Sprite, c: &mut Canvas) {
    match sprite {
        Sprite::Tree => {
            c.outline(1.1);
            c.polygon(&[29., 38., 35., 38., 36.5, 58., 27.5, 58.], BARK);
            for (at, radius) in [([20., 32.], 11.), ([44., 32.], 11.), ([32., 20.], 16.)] {
                c.disc(at, radius, hex(0x2c6a45));
            }
            c.oval([32., 35.], [14., 9.], hex(0x2c6a45));
            c.outline(0.);
            for (at, radius) in [([28., 17.], 10.), ([19., 29.], 6.5), ([41., 27.], 6.)] {
                c.disc(at, radius, hex(0x3f8654));
            }
            c.disc([26., 14.], 4.5, hex(0x5ea265));
        }
        Sprite::Pine => {
            c.outline(1.1);
            c.block([29., 46., 35., 58.], BARK);
            for [top, foot, reach] in [[22., 49., 20.], [12., 36., 16.], [3., 23., 11.]] {
                c.polygon(&[32., top, 32. + reach, foot, 32. - reach, foot], hex(0x1f5742));
                c.polygon(&[32., top, 31., foot - 2., 35. - reach, foot - 2.], hex(0x2f7452));
            }
        }
        Sprite::Stump => {
            c.outline(1.4);
            c.polygon(&[24., 46., 40., 46., 43., 58., 21., 58.], BARK);
            c.oval([32., 46.], [8., 3.6], TIMBER);
        }
        Sprite::Bush => {
            c.outline(1.7);
            for (at, radius) in [([17., 45.], 12.), ([47., 45.], 12.), ([32., 36.], 16.)] {
                c.disc(at, radius, hex(0x5f9c4c));
            }
            c.oval([32., 50.], [20., 8.], hex(0x5f9c4c));
            c.outline(0.);
            c.disc([28., 31.], 9., hex(0x7fb95c));
            c.disc([15., 42.], 6., hex(0x7fb95c));
        }
        Sprite::Berry => {
            c.outline(4.);
            c.disc([32., 32.], 24., BERRY);
            c.outline(0.);
            c.disc([24., 23.], 8., hex(0xf3cdea));
        }
        Sprite::Rock => {
            c.outline(1.4);
            c.polygon(&[5., 57., 9., 38., 22., 20., 38., 18., 51., 33., 59., 57.], ROCK[0]);
            c.outline(0.);
            c.polygon(&[5., 57., 9., 38., 22., 20., 34., 36., 30., 57.], ROCK[1]);
            c.polygon(&[22., 20., 38., 18., 47., 29., 34., 36.], ROCK[2]);
        }
        Sprite::Field => {
            c.outline(0.7);
            c.polygon(&[8., 17., 56., 17., 61., 47., 3., 47.], hex(0x8d6a44));
            c.outline(0.);
            for [y, inset] in [[24., 10.], [33., 8.5], [42., 7.]] {
                c.line(&[inset, y, 64. - inset, y], 2.4, hex(0x705133));
            }
        }
        Sprite::Stalks => {
            c.outline(1.6);
            for [x, top] in [[19., 26.], [45., 26.], [32., 18.]] {
                c.line(&[32. + (x - 32.) / 3., 57., x, top], 3., hex(0xd9ab3d));
                c.oval([x, top], [5.5, 12.], STRAW);
            }
        }
        Sprite::Pond => {
            c.oval([32., 32.], [30., 18.], hex(0xd9d0a0));
            c.oval([32., 32.], [27., 15.], hex(0x3f8fc4));
            c.oval([32., 33.5], [24., 12.], hex(0x63b0dd));
            c.line(&[8., 30., 7., 19.], 1.3, hex(0x2c6a45));
            c.line(&[10.5, 29., 11., 16.], 1.3, hex(0x2c6a45));
            c.line(&[11., 19., 11., 15.], 2.4, BARK);
        }
        Sprite::Crate => {
            c.outline(1.7);
            c.block([11., 20., 53., 58.], WHITE);
            c.outline(0.);
            c.line(&[14., 23., 50., 23., 14., 55., 50., 55., 50., 23.], 3., SHADE);
            c.line(&[14., 23., 14., 55.], 3., SHADE);
        }
        Sprite::House => {
            c.outline(0.9);
            c.block([10., 32., 54., 58.], hex(0xf0e2bf));
            c.outline(0.);
            for beam in [[11., 33., 11., 57.], [53., 33., 53., 57.], [11., 57., 53., 57.]] {
                c.line(&beam, 2., BARK);
            }
            c.block([25., 40., 39., 58.], BARK);
            c.line(&[26.5, 41.5, 37.5, 56.5, 37.5, 41.5, 26.5, 56.5, 26.5, 41.5], 1., TIMBER);
            c.block([15., 41., 21., 47.], hex(0x4a6b85));
            c.block([43., 41., 49., 47.], hex(0x4a6b85));
        }
        Sprite::Roof => {
            c.outline(0.9);
            c.block([41., 8., 47., 20.], SHADE);
            c.polygon(&[14., 14., 50., 14., 60., 36., 4., 36.], WHITE);
            c.outline(0.);
            for [y, inset] in [[21., 12.], [28., 9.], [34.8, 6.]] {
                c.line(&[inset, y, 64. - inset, y], 1.2, SHADE);
            }
        }
        Sprite::Scaffold => {
            c.outline(0.9);
            for x in [11., 32., 53.] {
                c.line(&[x, 57., x, 34.], 2.2, TIMBER);
            }
            c.line(&[7., 35., 15., 15., 49., 15., 57., 35., 7., 35.], 2.2, TIMBER);
            c.line(&[11., 57., 32., 36., 53., 57., 11., 57.], 1.6, TIMBER);
        }
        Sprite::Cog => {
            c.outline(2.2);
            for tooth in 0..4u8 {
                let (sin, cos) = (f32::from(tooth) * std::f32::consts::FRAC_PI_4).sin_cos();
                c.line(
                    &[32. - 23. * cos, 32. - 23. * sin, 32. + 23. * cos, 32. + 23. * sin],
                    9.,
                    ROCK[2],
                );
            }
            c.disc([32., 32.], 19., ROCK[2]);
            c.outline(0.);
            c.disc([32., 32.], 7., INK);
        }
        Sprite::Flag => {
            c.outline(2.);
            c.polygon(&[33., 6., 59., 17., 33., 28.], WHITE);
            c.line(&[32., 6., 32., 58.], 2., INK);
        }
        _ => {}
    }
}

pub(super) fn goods(sprite: Sprite, c: &mut Canvas) {
    c.outline(3.);
    match sprite {
        Sprite::Log => {
            c.line(&[16., 40., 48., 24.], 20., BARK);
            c.disc([16., 40.], 10., TIMBER);
        }
        Sprite::Stone => {
            c.polygon(&[7., 48., 14., 22., 36., 13., 54., 26., 57., 48.], ROCK[1]);
            c.polygon(&[14., 22., 36., 13., 54., 26., 32., 32.], ROCK[2]);
        }
        Sprite::Berries => {
            for [x, y] in [[20., 42.], [44., 42.], [32., 21.]] {
                c.disc([x, y], 13., BERRY);
                c.disc([x - 4., y - 4.], 4., hex(0xf3cdea));
            }
        }
        Sprite::Sheaf => {
            c.polygon(
                &[13., 10., 32., 6., 51., 10., 38., 38., 45., 57., 19., 57., 26., 38.],
                STRAW,
            );
            c.line(&[26., 38., 38., 38.], 5., BARK);
        }
        Sprite::Fish => {
            c.polygon(&[6., 19., 22., 32., 6., 45.], hex(0xcfe3ee));
            c.oval([38., 32.], [21., 12.], hex(0xf2f8fb));
            c.outline(0.);
            c.disc([49., 29.], 2.8, INK);
        }
        Sprite::Planks => {
            c.polygon(&[7., 36., 50., 14., 57., 26., 14., 48.], TIMBER);
            c.outline(0.);
            c.line(&[11., 42., 53., 20.], 2., BARK);
        }
        Sprite::Loaf => {
            c.oval([32., 34.], [26., 16.], hex(0xd08a3c));
            c.outline(0.);
            for x in [19., 30., 41.] {
                c.line(&[x, 35., x + 5., 25.], 4., hex(0xf6dfae));
            }
        }
        Sprite::Sack => {
            c.polygon(&[21., 8., 43., 8., 32., 26.], SHADE);
            c.oval([32., 39.], [22., 19.], WHITE);
        }
        _ => {}
    }
    c.outline(0.);
}
