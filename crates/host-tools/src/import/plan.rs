//! Joins the files: finds what each name means, and keeps within a world's limits.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    ImportError,
    decimal::Decimal,
    fields::{LONGEST_NAME, loose},
    model::{Bush, Entity, HARVEST_ENERGY, Kind, Library, MOST_PLACED, Pair, Population, Role},
    report::{Notes, Place},
};
use crate::text::{did_you_mean, nearest, quoted};

/// The most items of a world, and the most kinds.
const MOST_DEFINED: usize = 255;
/// With no scenario. It is small, so that food is within reach.
const DEFAULT_SIZE: Pair = [Decimal::whole(32); 2];
const DEFAULT_COUNT: u32 = 10;
/// Room in a group's name for `_2` and a member's `-1234567`.
const LONGEST_SUFFIX: usize = 20;

pub(super) struct Plan<'l> {
    pub(super) name: Option<&'l str>,
    pub(super) size: Pair,
    /// With the energy that each gives.
    pub(super) foods: BTreeMap<&'l str, Decimal>,
    pub(super) kinds: Vec<(&'l str, &'l Kind)>,
    pub(super) groups: Vec<Group<'l>>,
}

pub(super) struct Group<'l> {
    pub(super) name: Option<String>,
    pub(super) members: Members<'l>,
    pub(super) count: u32,
    pub(super) within: [Pair; 2],
}

#[derive(Clone, Copy)]
pub(super) enum Members<'l> {
    Agents { id: &'l str, kind: &'l Kind },
    Nodes { item: &'l str, amount: u32, max: u32 },
}

pub(super) fn make<'l, 'a>(
    library: &'l Library<'a>,
    notes: &mut Notes<'a>,
) -> Result<Plan<'l>, ImportError> {
    let scenario = library.scenario.as_ref();
    let mut plan = Plan {
        name: scenario.and_then(|scenario| scenario.name.as_deref()),
        size: scenario.map_or(DEFAULT_SIZE, |scenario| scenario.size),
        foods: BTreeMap::new(),
        kinds: Vec::new(),
        groups: Vec::new(),
    };
    let placeable = plan.define(library, notes)?;
    match scenario {
        Some(scenario) => plan.populate(&scenario.populations, &placeable, library, notes)?,
        None => plan.populate(&default_populations(library, notes), &placeable, library, notes)?,
    }
    Ok(plan)
}

impl<'l> Plan<'l> {
    /// Adds the foods and kinds, and gives what each entity that can be placed becomes.
    fn define<'a>(
        &mut self,
        library: &'l Library<'a>,
        notes: &mut Notes<'a>,
    ) -> Result<BTreeMap<&'l str, Members<'l>>, ImportError> {
        let mut placeable = BTreeMap::new();
        let mut bushes = Vec::new();
        for (id, entity) in &library.entities {
            match &entity.role {
                Role::Food(energy) => {
                    self.foods.insert(id, *energy);
                }
                Role::Agent(kind) => {
                    self.kinds.push((id, kind));
                    placeable.insert(id.as_str(), Members::Agents { id, kind });
                }
                Role::Node(bush) => bushes.push((id, bush)),
            }
            self.check_definitions(entity.place)?;
        }
        // An energy that some file gives goes before the assumed one.
        bushes.sort_by_key(|(_, bush)| bush.energy.is_none());
        for (id, bush) in bushes {
            let item = self.item_of(bush, library, notes)?;
            placeable.insert(id, Members::Nodes { item, amount: bush.amount, max: bush.max });
            self.check_definitions(bush.item_place)?;
        }
        Ok(placeable)
    }

    fn check_definitions(&self, place: Place<'_>) -> Result<(), ImportError> {
        for (count, what) in [(self.foods.len(), "items"), (self.kinds.len(), "kinds of agent")] {
            if count > MOST_DEFINED {
                let message = format!("a world has at most {MOST_DEFINED} {what}; import fewer");
                return Err(place.error(message));
            }
        }
        Ok(())
    }

    fn item_of<'a>(
        &mut self,
        bush: &'l Bush<'a>,
        library: &'l Library<'a>,
        notes: &mut Notes<'a>,
    ) -> Result<&'l str, ImportError> {
        let (place, name) = (bush.item_place, quoted(&bush.item));
        let item = match find(library, &bush.item, place, notes) {
            Some((id, Entity { role: Role::Food(_), .. })) => id,
            Some((_, other)) => {
                return Err(place.error(format!(
                    "{name}, at {}, is not a food; name an entity that has only `Rejuvenation`, \
                     with an `Energy`",
                    other.place
                )));
            }
            None => &bush.item,
        };
        if bush.energy.is_none() && !self.foods.contains_key(item) {
            let defined =
                self.foods.keys().copied().filter(|id| library.entities.contains_key(*id));
            let hint = nearest(item, defined).map_or_else(String::new, |near| {
                format!(" (if you meant {}, change the name here)", quoted(near))
            });
            let assumed = format!("assumed a food that gives {HARVEST_ENERGY} energy");
            notes.add(place, format!("no file defines the item {name}; {assumed}{hint}"));
        }
        let energy = *self.foods.entry(item).or_insert(bush.energy.unwrap_or(HARVEST_ENERGY));
        if bush.energy.is_some_and(|own| own != energy) {
            notes
                .add(place, format!("skipped `EnergyValue`: {name} already gives {energy} energy"));
        }
        Ok(item)
    }

    fn populate<'a>(
        &mut self,
        populations: &[Population<'a>],
        placeable: &BTreeMap<&'l str, Members<'l>>,
        library: &'l Library<'a>,
        notes: &mut Notes<'a>,
    ) -> Result<(), ImportError> {
        let (mut agents, mut nodes) = (0, 0);
        let mut names = Names::default();
        let mut named = BTreeSet::new();
        for &Population { place, ref entity, count, within } in populations {
            let name = quoted(entity);
            let Some((id, _)) = find(library, entity, place, notes) else {
                let hint = did_you_mean(entity, placeable.keys().copied());
                return Err(place.error(format!(
                    "no file defines the entity {name}{hint}; import its file along with this one"
                )));
            };
            named.insert(id);
            let Some(&members) = placeable.get(id) else {
                notes.add(place, format!("skipped the population of {name}: a food is not placed"));
                continue;
            };
            if count == 0 {
                notes.add(place, format!("skipped the population of {name}: its quantity is 0"));
                continue;
            }
            let (total, what) = match members {
                Members::Agents { .. } => (&mut agents, "agents"),
                Members::Nodes { .. } => (&mut nodes, "nodes"),
            };
            *total += count;
            if *total > MOST_PLACED {
                return Err(place.error(format!(
                    "this makes {total} {what}, and a world has at most {MOST_PLACED}; \
                     lower a `quantity`"
                )));
            }
            self.groups.push(Group { name: names.for_group(id), members, count, within });
        }
        for (id, entity) in &library.entities {
            if placeable.contains_key(id.as_str()) && !named.contains(id.as_str()) {
                notes.add(entity.place, format!("no population names {}; placed none", quoted(id)));
            }
        }
        Ok(())
    }
}

fn default_populations<'a>(library: &Library<'a>, notes: &mut Notes<'a>) -> Vec<Population<'a>> {
    let mut populations = Vec::new();
    for (id, &Entity { place, ref role }) in &library.entities {
        if !matches!(role, Role::Food(_)) {
            let [width, height] = DEFAULT_SIZE;
            let placed = format!("placed {DEFAULT_COUNT} of {}", quoted(id));
            notes.add(
                place,
                format!("no file is a scenario; {placed} in a {width} by {height} world"),
            );
            let within = [[Decimal::ZERO; 2], DEFAULT_SIZE];
            populations.push(Population {
                place,
                entity: id.clone(),
                count: DEFAULT_COUNT,
                within,
            });
        }
    }
    populations
}

/// Ids match exactly, but a name that came from a file's name also answers to `Human` for `human`.
fn find<'l, 'a>(
    library: &'l Library<'a>,
    name: &str,
    place: Place<'a>,
    notes: &mut Notes<'a>,
) -> Option<(&'l str, &'l Entity<'a>)> {
    if let Some((id, entity)) = library.entities.get_key_value(name) {
        return Some((id, entity));
    }
    let (id, entity) = library.entities.get_key_value(library.named_by_file.get(&loose(name))?)?;
    notes.add(place, format!("took {} to mean {}, at {}", quoted(name), quoted(id), entity.place));
    Some((id, entity))
}

#[derive(Default)]
struct Names<'l> {
    taken: BTreeSet<String>,
    uses: BTreeMap<&'l str, u32>,
}

impl<'l> Names<'l> {
    /// `id`, then `id_2`. None where it could be too long, or be a member's name such as `x-1`.
    fn for_group(&mut self, id: &'l str) -> Option<String> {
        let is_like_member = id.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('-');
        if is_like_member || id.chars().count() + LONGEST_SUFFIX > LONGEST_NAME {
            return None;
        }
        let uses = self.uses.entry(id).or_default();
        loop {
            *uses += 1;
            let name = if *uses == 1 { id.into() } else { format!("{id}_{uses}") };
            if self.taken.insert(name.clone()) {
                return Some(name);
            }
        }
    }
}
