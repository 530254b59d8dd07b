//! Names as a save keeps them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use thorp_core::{Faction, View};

use super::{GroundName, Looks, Named, Names, Series, Sort};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedNames {
    items: Vec<String>,
    buffs: Vec<String>,
    kinds: Vec<String>,
    jobs: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    grounds: Vec<GroundName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    recipes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    plans: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    factions: Vec<(String, Faction)>,
    #[serde(default, skip_serializing_if = "Looks::are_none")]
    looks: Looks,
    series: Vec<Series>,
    /// Name, sort, slot and generation.
    spawned: Vec<(String, Sort, u32, u32)>,
}

fn count_recipes(world: &View<'_>) -> usize {
    world.economy().map_or(0, |economy| economy.recipes().len())
}

fn count_plans(world: &View<'_>) -> usize {
    world.economy().map_or(0, |economy| economy.plans().len())
}

impl Names {
    pub(crate) fn saved(&self) -> SavedNames {
        let spawned = self.spawned.things.iter().filter_map(|(name, &thing)| {
            Sort::of(thing).map(|(sort, slot, generation)| (name.clone(), sort, slot, generation))
        });
        SavedNames {
            items: self.items.clone(),
            buffs: self.buffs.clone(),
            kinds: self.kinds.clone(),
            jobs: self.jobs.clone(),
            grounds: self.grounds.clone(),
            recipes: self.recipes.clone(),
            plans: self.plans.clone(),
            factions: self.factions.clone(),
            looks: self.looks.clone(),
            series: self.series.clone(),
            spawned: spawned.collect(),
        }
    }

    /// `None` if they are not names that a scenario gives to `world`.
    pub(crate) fn from_saved(saved: SavedNames, world: &View<'_>) -> Option<Self> {
        let SavedNames {
            items,
            buffs,
            kinds,
            jobs,
            grounds,
            recipes,
            plans,
            factions,
            looks,
            series,
            spawned,
        } = saved;
        let of_grounds = Vec::from_iter(grounds.iter().map(|ground| ground.name.clone()));
        let lengths = [
            world.items().len(),
            world.buffs().len(),
            world.kinds().len(),
            world.jobs().len(),
            GroundName::numbered(world).len(),
            count_recipes(world),
            count_plans(world),
        ];
        let fits = |(table, len): (&Vec<String>, usize)| {
            table.len() == len && table.iter().collect::<HashSet<_>>().len() == len
        };
        let tables = [&items, &buffs, &kinds, &jobs, &of_grounds, &recipes, &plans];
        if !tables.into_iter().zip(lengths).all(fits) {
            return None;
        }

        let mut names = Self {
            items,
            buffs,
            kinds,
            jobs,
            grounds,
            recipes,
            plans,
            factions,
            looks,
            ..Self::default()
        };
        for series in series {
            u32::try_from(series.first).ok()?;
            if let Named::Placed(_, slot) = series.named {
                slot.checked_add(series.count)?;
            }
            names.add_series(series).ok()?;
        }
        for (name, sort, slot, generation) in spawned {
            names.bind(&name, sort.thing(slot, generation));
        }
        Some(names)
    }

    /// Numbers from 1 for everything, for a world that comes without names, as from a device.
    pub(crate) fn numbered(world: &View<'_>) -> Self {
        let numbered = |stem: &str, count: usize| {
            (1..=count).map(|number| format!("{stem}-{number}")).collect()
        };
        let mut names = Self {
            items: numbered("item", world.items().len()),
            buffs: numbered("buff", world.buffs().len()),
            kinds: numbered("kind", world.kinds().len()),
            jobs: numbered("job", world.jobs().len()),
            grounds: GroundName::numbered(world),
            recipes: numbered("recipe", count_recipes(world)),
            plans: numbered("plan", count_plans(world)),
            ..Self::default()
        };
        let nodes = world.nodes().last().map_or(0, |node| node.id().slot() + 1);
        let stores = world.stores().last().map_or(0, |store| store.id().slot() + 1);
        for (sort, count) in
            [(Sort::Agent, world.agent_slots()), (Sort::Node, nodes), (Sort::Store, stores)]
        {
            names.add_generated(sort.word(), count, Named::Placed(sort, 0));
        }
        names
    }
}
