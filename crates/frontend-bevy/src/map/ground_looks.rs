//! How each ground looks. A scenario's own gets a colour by its name, and a pattern by its speed.

use egui::Color32;
use thorp_core::{Num, terrain::GroundId};
use thorp_tools::Run;

use super::looks::named;
use crate::palette::{GRASS, hex};

/// The pattern and the edges of a ground. `grounds.wgsl` knows them by these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Patchy, and without edges of its own.
    Grass = 0,
    /// Gravel between darker edges.
    Road = 1,
    /// Blotches and puddles.
    Mud = 2,
    /// Any other open ground: dots.
    Dotted = 3,
    /// Water that can be waded: pale, with stones in it.
    Shallows = 4,
    /// Waves, and a shore.
    Water = 5,
    /// Raised masonry.
    Wall = 6,
    /// Any other blocked ground: raised and hatched.
    Hatched = 7,
}

/// The look of a ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroundLook {
    /// What it looks like from afar.
    pub colour: Color32,
    /// What it looks like from close by.
    pub surface: Surface,
}

/// By [`GroundId::index`].
pub(crate) type GroundLooks = [GroundLook; GroundId::COUNT];

/// A colour, the surface of a ground that is open, and that of one that blocks.
type Style = (Color32, Surface, Surface);

const fn plain(rgb: u32) -> Style {
    (hex(rgb), Surface::Dotted, Surface::Hatched)
}

const BUILT_IN: [Style; GroundId::BUILT_IN.len()] = [
    (GRASS, Surface::Grass, Surface::Hatched),
    (hex(0xdcc79a), Surface::Road, Surface::Hatched),
    (hex(0x927553), Surface::Mud, Surface::Hatched),
    (hex(0x8d9199), Surface::Dotted, Surface::Wall),
    (hex(0x4f9bcb), Surface::Shallows, Surface::Water),
];

/// One for each ground that a scenario can add, with the words that ask for it.
const OWN: [(Style, &[&str]); GroundId::COUNT - BUILT_IN.len()] = [
    (plain(0xa98bc0), &["heath", "heather"]),
    (plain(0xcf8f62), &["clay", "brick", "dirt"]),
    (plain(0xd99aae), &["flower", "carpet"]),
    (plain(0x5f9a8a), &["swamp", "marsh", "bog", "reed"]),
    (plain(0xefd983), &["sand", "beach", "desert", "dune"]),
    (plain(0x64656f), &["rock", "cliff", "mountain", "stone"]),
    (plain(0x4f7f48), &["forest", "wood", "tree", "hedge", "bush"]),
    (plain(0xb08046), &["bridge", "floor", "plank", "fence"]),
    (plain(0xd2532b), &["lava", "fire"]),
    (plain(0xdcedf2), &["ice", "snow"]),
    ((hex(0x86c3d6), Surface::Shallows, Surface::Water), &["ford", "shallow", "stream"]),
];

/// No two have the same colour.
pub(crate) fn ground_looks(run: &Run) -> Option<GroundLooks> {
    let terrain = run.world().view().terrain()?;
    let mut looks = [GroundLook { colour: GRASS, surface: Surface::Grass }; GroundId::COUNT];
    let (mut free, mut unnamed) = (OWN.to_vec(), Vec::new());
    let mut dress = |(ground, speed): (GroundId, Num), (colour, open, blocked): Style| {
        let surface = if speed == Num::ZERO { blocked } else { open };
        looks[ground.index()] = GroundLook { colour, surface };
    };
    for ground @ (id, _) in terrain.grounds() {
        let style = BUILT_IN.get(id.index()).copied();
        match style.or_else(|| named(run.names().of_ground(id), &free)) {
            Some(style) => {
                free.retain(|&(own, _)| own != style);
                dress(ground, style);
            }
            None => unnamed.push(ground),
        }
    }
    unnamed.into_iter().zip(free).for_each(|(ground, (style, _))| dress(ground, style));
    Some(looks)
}
