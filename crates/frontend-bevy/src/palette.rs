//! Colours. Those that carry meaning are Okabe and Ito's, which colour-blind people can tell
//! apart, and each comes with a shape or a word as well.

use egui::Color32;
use thorp_core::{Activity, Issuer, Meter};

pub(crate) const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub(crate) const ORANGE: Color32 = hex(0xe69f00);
pub(crate) const SKY: Color32 = hex(0x56b4e9);
pub(crate) const GREEN: Color32 = hex(0x009e73);
pub(crate) const YELLOW: Color32 = hex(0xf0e442);
pub(crate) const BLUE: Color32 = hex(0x0072b2);
pub(crate) const VERMILION: Color32 = hex(0xd55e00);
pub(crate) const PINK: Color32 = hex(0xcc79a7);
pub(crate) const BROWN: Color32 = hex(0x8a5a2b);

pub(crate) const INK: Color32 = hex(0x26211d);
pub(crate) const PAPER: Color32 = hex(0xf6f0e0);
pub(crate) const GREY: Color32 = hex(0xa9adb3);
/// Vermilion, made light enough to read on a panel.
pub(crate) const ALARM: Color32 = hex(0xff9459);

pub(crate) const PANEL: Color32 = hex(0x22262b);
pub(crate) const WELL: Color32 = hex(0x16191d);
pub(crate) const GRASS: Color32 = hex(0xa3bd7a);
pub(crate) const BEYOND: Color32 = hex(0x4d6350);

/// For the `nth` of several things of a sort, such as jobs or items.
pub(crate) fn nth(nth: usize) -> Color32 {
    const ALL: [Color32; 8] = [ORANGE, SKY, PINK, YELLOW, BLUE, VERMILION, GREEN, PAPER];
    ALL[nth % ALL.len()]
}

/// The same for a line on a panel, where [`BLUE`] is too dark.
pub(crate) fn of_line(nth: usize) -> Color32 {
    const ALL: [Color32; 8] = [ORANGE, SKY, PINK, YELLOW, GREEN, PAPER, VERMILION, hex(0x8f8fff)];
    ALL[nth % ALL.len()]
}

pub(crate) fn of_meter(meter: Meter) -> Color32 {
    match meter {
        Meter::Energy => YELLOW,
        Meter::Health => VERMILION,
        Meter::Stamina => SKY,
        Meter::Satiation => GREEN,
        _ => PINK,
    }
}

pub(crate) fn of_activity(activity: Activity) -> Color32 {
    match activity {
        Activity::Working => ORANGE,
        Activity::Walking => SKY,
        Activity::Eating => GREEN,
        Activity::Resting => PINK,
        _ => PAPER,
    }
}

pub(crate) fn of_faction(faction: u8) -> Color32 {
    const ALL: [Color32; 7] = [BLUE, VERMILION, YELLOW, PINK, SKY, ORANGE, GREEN];
    ALL[usize::from(faction) % ALL.len()]
}

pub(crate) fn of_issuer(issuer: Issuer) -> Color32 {
    match issuer {
        Issuer::Player(player) => of_faction(player),
        _ => PAPER,
    }
}
