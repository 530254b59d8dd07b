//! Which picture stands for what. Where a scenario does not choose, an item's name does.

use egui::Color32;
use thorp_core::{Activity, Agent, ItemId, JobId, Part, Phase};
use thorp_tools::Run;

use super::atlas::Sprite;
use crate::{
    palette::{self, PAPER, hex},
    pictures::{
        HATS, Hat, PICTURES,
        Picture::{self, *},
        chosen,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Look {
    pub(super) picture: Picture,
    /// Without one, the picture has its own.
    pub(super) colour: Option<Color32>,
}

const fn plain(picture: Picture) -> Look {
    Look { picture, colour: None }
}

const WORDS: [(Look, &[&str]); 9] = [
    (plain(Wood), &["wood", "firewood", "log", "timber", "lumber", "oak", "pine", "tree"]),
    (plain(Stone), &["stone", "rock", "ore", "iron", "coal", "gold", "copper", "clay", "salt"]),
    (plain(Grain), &["wheat", "grain", "corn", "barley", "rye", "oat", "rice", "hay", "flax"]),
    (plain(Fish), &["fish", "trout", "salmon", "carp", "eel", "water"]),
    (plain(Planks), &["plank", "board", "beam"]),
    (plain(Bread), &["bread", "loaf", "bun", "cake"]),
    (Look { picture: Crate, colour: Some(PAPER) }, &["flour", "sugar", "wool"]),
    (plain(Bush), &["berry", "berries", "fruit", "herb"]),
    (plain(FruitTree), &["apple", "nut"]),
];

fn colour_in(look: &thorp_tools::Look) -> Option<Color32> {
    look.colour.map(|[red, green, blue]| Color32::from_rgb(red, green, blue))
}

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
            let own = run.names().look_of_item(item);
            let unknown = || Look {
                picture: if items[item.index()].food().is_some() { Bush } else { Crate },
                colour: Some(palette::nth(item.index())),
            };
            let picture = chosen(own.picture.as_deref(), &PICTURES).map(plain);
            let look = picture
                .or_else(|| named(run.names().of_item(item), &WORDS))
                .unwrap_or_else(unknown);
            Self { colour: colour_in(own).or(look.colour), ..look }
        };
        ItemId::first(items.len()).map(look).collect()
    }

    /// One unit, as it is carried.
    pub(crate) fn goods(self) -> (Sprite, Color32) {
        let sprite = match self.picture {
            Wood => Sprite::Log,
            Stone => Sprite::Stone,
            Bush if self.colour.is_none() => Sprite::Berries,
            Bush | FruitTree => return self.fruit(),
            Grain => Sprite::Sheaf,
            Fish => Sprite::Fish,
            Planks => Sprite::Planks,
            Bread => Sprite::Loaf,
            Crate => Sprite::Sack,
        };
        (sprite, self.tint())
    }

    /// One, as it hangs on a bush or a tree.
    pub(super) fn fruit(self) -> (Sprite, Color32) {
        match (self.picture, self.colour) {
            (Bush, None) => (Sprite::Berry, Color32::WHITE),
            (_, colour) => (Sprite::Dot, colour.unwrap_or(palette::VERMILION)),
        }
    }

    pub(super) fn tint(self) -> Color32 {
        self.colour.unwrap_or(Color32::WHITE)
    }

    /// A node, from far away.
    pub(super) fn speck(self) -> Color32 {
        self.colour.unwrap_or(match self.picture {
            Wood | Planks | FruitTree => hex(0x1f5742),
            Stone => hex(0x767c85),
            Bush => hex(0x8f2d8a),
            Grain | Bread | Crate => hex(0xf2cf5b),
            Fish => hex(0x3f8fc4),
        })
    }
}

/// Six hats and eight colours tell 24 jobs apart.
pub(crate) fn dress_of(job: JobId) -> (Sprite, Color32) {
    use Sprite::*;
    const OF_JOBS: [Sprite; 6] = [Cap, Helmet, Scarf, StrawHat, PointedHat, Beret];
    (OF_JOBS[job.index() % OF_JOBS.len()], palette::nth(job.index()))
}

/// Its hat, and the colour of that and of its tunic. Those that its kind has chosen go before its job's.
pub(crate) fn dress(agent: &Agent<'_>, run: &Run) -> (Option<Sprite>, Color32) {
    let kind = &agent.world().kinds()[agent.kind().index()];
    let (hat, colour) = match agent.job().map(dress_of) {
        _ if kind.get(thorp_core::KindKey::Autonomous) == false.into() => {
            (Some(Sprite::Crown), PAPER)
        }
        Some((hat, colour)) => (Some(hat), colour),
        None => (None, PAPER),
    };
    let own = run.names().look_of_kind(agent.kind());
    (chosen(own.picture.as_deref(), &HATS).map_or(hat, sprite_of), colour_in(own).unwrap_or(colour))
}

fn sprite_of(hat: Hat) -> Option<Sprite> {
    Some(match hat {
        Hat::Cap => Sprite::Cap,
        Hat::Helmet => Sprite::Helmet,
        Hat::Scarf => Sprite::Scarf,
        Hat::Straw => Sprite::StrawHat,
        Hat::Pointed => Sprite::PointedHat,
        Hat::Beret => Sprite::Beret,
        Hat::Crown => Sprite::Crown,
        Hat::None => return None,
    })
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
        assert_eq!(
            looks,
            [Some(Wood), Some(Stone), Some(Bush), None, None].map(|it| it.map(plain))
        );
    }
}
