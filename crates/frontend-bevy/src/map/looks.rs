//! Which picture stands for what. A scenario has no art, so an item's name chooses its look.

use egui::Color32;
use thorp_core::{Activity, Agent, ItemId, JobId, Part, Phase};
use thorp_tools::Run;

use super::atlas::Sprite;
use crate::palette::{self, PAPER, hex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    Wood,
    Stone,
    Fruit,
    Grain,
    Fish,
    Planks,
    Bread,
    Other(Color32),
}

const WORDS: [(Look, &[&str]); 8] = [
    (Look::Wood, &["wood", "firewood", "log", "timber", "lumber", "oak", "pine", "tree"]),
    (Look::Stone, &["stone", "rock", "ore", "iron", "coal", "gold", "copper", "clay", "salt"]),
    (Look::Grain, &["wheat", "grain", "corn", "barley", "rye", "oat", "rice", "hay", "flax"]),
    (Look::Fish, &["fish", "trout", "salmon", "carp", "eel", "water"]),
    (Look::Planks, &["plank", "board", "beam"]),
    (Look::Bread, &["bread", "loaf", "bun", "cake"]),
    (Look::Other(PAPER), &["flour", "sugar", "wool"]),
    (Look::Fruit, &["berry", "berries", "fruit", "apple", "herb", "nut"]),
];

/// The first of `choices` that has a word of this name.
pub(super) fn named<T: Copy>(name: &str, choices: &[(T, &[&str])]) -> Option<T> {
    let name = name.to_lowercase();
    // The last word is the noun: a stone-fruit is a fruit.
    name.rsplit(|c: char| !c.is_alphabetic()).find_map(|word| {
        let is_it = |own: &&str| word == *own || word.strip_suffix('s') == Some(own);
        choices.iter().find(|(_, words)| words.iter().any(is_it)).map(|&(choice, _)| choice)
    })
}

impl Look {
    /// By item.
    pub(crate) fn of_items(run: &Run) -> Vec<Self> {
        let items = run.world().view().items();
        let look = |item: ItemId| {
            named(run.names().of_item(item), &WORDS).unwrap_or(match items[item.index()].food() {
                Some(_) => Self::Fruit,
                None => Self::Other(palette::nth(item.index())),
            })
        };
        ItemId::first(items.len()).map(look).collect()
    }

    /// One unit, as it is carried.
    pub(crate) fn goods(self) -> (Sprite, Color32) {
        let sprite = match self {
            Self::Wood => Sprite::Log,
            Self::Stone => Sprite::Stone,
            Self::Fruit => Sprite::Berries,
            Self::Grain => Sprite::Sheaf,
            Self::Fish => Sprite::Fish,
            Self::Planks => Sprite::Planks,
            Self::Bread => Sprite::Loaf,
            Self::Other(colour) => return (Sprite::Sack, colour),
        };
        (sprite, Color32::WHITE)
    }

    /// A node, from far away.
    pub(super) fn speck(self) -> Color32 {
        match self {
            Self::Wood | Self::Planks => hex(0x1f5742),
            Self::Stone => hex(0x767c85),
            Self::Fruit => hex(0x8f2d8a),
            Self::Grain | Self::Bread => hex(0xf2cf5b),
            Self::Fish => hex(0x3f8fc4),
            Self::Other(colour) => colour,
        }
    }
}

/// Six hats and eight colours tell 24 jobs apart.
pub(crate) fn dress_of(job: JobId) -> (Sprite, Color32) {
    use Sprite::*;
    const HATS: [Sprite; 6] = [Cap, Helmet, Scarf, StrawHat, PointedHat, Beret];
    (HATS[job.index() % HATS.len()], palette::nth(job.index()))
}

/// Its hat, and the colour of that and of its tunic.
pub(crate) fn dress(agent: &Agent<'_>) -> (Option<Sprite>, Color32) {
    let kind = &agent.world().kinds()[agent.kind().index()];
    match agent.job().map(dress_of) {
        _ if kind.get(thorp_core::KindKey::Autonomous) == false.into() => {
            (Some(Sprite::Crown), PAPER)
        }
        Some((hat, colour)) => (Some(hat), colour),
        None => (None, PAPER),
    }
}

pub(crate) const BADGES: [(Sprite, &str); 8] = [
    (Sprite::Idle, "idle"),
    (Sprite::Resting, "resting"),
    (Sprite::Asleep, "asleep"),
    (Sprite::LowEnergy, "low on energy"),
    (Sprite::Hungry, "hungry"),
    (Sprite::Starving, "starving"),
    (Sprite::Fighting, "in combat"),
    (Sprite::SignedOut, "signed out"),
];

/// The signs over a living agent's head.
pub(crate) fn badges(agent: &Agent<'_>) -> impl Iterator<Item = Sprite> + use<> {
    let state = match agent.activity() {
        None => Some(Sprite::SignedOut),
        Some(Activity::Resting) if agent.is_asleep() => Some(Sprite::Asleep),
        Some(Activity::Resting) => Some(Sprite::Resting),
        // Between two tickets it would flash for one tick.
        Some(Activity::Idling) if agent.has(Part::Work) && agent.phase() != Phase::Interrupted => {
            Some(Sprite::Idle)
        }
        Some(_) => None,
    };
    let hunger = if agent.is_starving() { Sprite::Starving } else { Sprite::Hungry };
    let signs = [
        agent.combat_left().map(|_| Sprite::Fighting),
        (agent.is_starving() || agent.is_hungry()).then_some(hunger),
        agent.is_recovering().then_some(Sprite::LowEnergy),
        state,
    ];
    signs.into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_looks_like_the_last_known_word_of_its_name() {
        let looks =
            ["Oak logs", "iron_ore", "stone-fruit", "store", "木"].map(|name| named(name, &WORDS));
        assert_eq!(looks, [Some(Look::Wood), Some(Look::Stone), Some(Look::Fruit), None, None]);
    }
}
