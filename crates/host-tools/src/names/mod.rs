//! The names of things and of the entries of the rule tables. The core knows only ids.

mod economy;
mod grounds;
mod looks;
mod patched;
mod saved;

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
};

pub(crate) use grounds::GroundName;
pub use looks::Look;
pub(crate) use looks::Looks;
pub(crate) use saved::SavedNames;
use serde::{Deserialize, Serialize};
use thorp_core::{
    AgentId, BuffId, Faction, ItemId, JobId, KindId, NodeId, StoreId, Thing, schema::ThingSort,
};

/// Agent, node or store, as a save has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sort {
    Agent,
    Node,
    Store,
}

impl From<ThingSort> for Sort {
    fn from(sort: ThingSort) -> Self {
        match sort {
            ThingSort::Agent => Self::Agent,
            ThingSort::Node => Self::Node,
            ThingSort::Store => Self::Store,
        }
    }
}

impl Sort {
    pub(crate) fn word(self) -> &'static str {
        ThingSort::of(self.thing(0, 0)).word()
    }

    pub(crate) fn named(word: &str) -> Option<Self> {
        [Self::Agent, Self::Node, Self::Store].into_iter().find(|sort| sort.word() == word)
    }

    pub(crate) fn thing(self, slot: u32, generation: u32) -> Thing {
        match self {
            Self::Agent => AgentId::new(slot, generation).into(),
            Self::Node => NodeId::new(slot, generation).into(),
            Self::Store => StoreId::new(slot, generation).into(),
        }
    }

    /// The sort, slot and generation of a thing.
    pub(crate) fn of(thing: Thing) -> Option<(Self, u32, u32)> {
        match thing {
            Thing::Agent(id) => Some((Self::Agent, id.slot(), id.generation())),
            Thing::Node(id) => Some((Self::Node, id.slot(), id.generation())),
            Thing::Store(id) => Some((Self::Store, id.slot(), id.generation())),
            _ => None,
        }
    }
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Named {
    /// A thing that the scenario places, in this slot.
    Placed(Sort, u32),
    /// A thing that one of its commands spawns.
    Spawned(Sort),
    /// A group, whose members have names of their own.
    Group,
}

/// Names that differ only in a final `-N`, for consecutive N. Number 0 is the bare stem.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Series {
    stem: String,
    first: u64,
    count: u32,
    /// What the first stands for.
    named: Named,
}

impl Series {
    fn name(&self, offset: u32) -> Cow<'_, str> {
        match self.first + u64::from(offset) {
            0 => self.stem.as_str().into(),
            number => format!("{}-{number}", self.stem).into(),
        }
    }
}

/// `oak-12` is number 12 of the stem `oak`. A name that no series would write is its own stem.
fn split_number(name: &str) -> (&str, u64) {
    let numbered = name.rsplit_once('-').and_then(|(stem, digits)| {
        let number = digits.parse::<u32>().ok().filter(|_| !digits.starts_with(['0', '+']))?;
        Some((stem, number.into()))
    });
    numbered.unwrap_or((name, 0))
}

/// The names in a scenario. A group of a million takes no more room than one thing.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub(crate) items: Vec<String>,
    pub(crate) buffs: Vec<String>,
    pub(crate) kinds: Vec<String>,
    pub(crate) jobs: Vec<String>,
    pub(crate) recipes: Vec<String>,
    pub(crate) plans: Vec<String>,
    /// Only those that have a name.
    pub(crate) factions: Vec<(String, Faction)>,
    /// None without terrain.
    pub(crate) grounds: Vec<GroundName>,
    pub(crate) looks: Looks,
    series: Vec<Series>,
    /// For each stem, its series by first number.
    by_stem: HashMap<String, BTreeMap<u64, usize>>,
    /// The series of placed things, by first slot.
    by_slot: BTreeMap<(Sort, u32), usize>,
    pub(crate) spawned: Spawned,
}

/// The names that commands have given so far: all of [`Names`] that changes in a run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spawned {
    things: BTreeMap<String, Thing>,
    names: HashMap<Thing, String>,
}

impl Spawned {
    pub(crate) fn name_of(&self, thing: Thing) -> Option<&str> {
        self.names.get(&thing).map(String::as_str)
    }

    /// About what a copy takes.
    pub(crate) fn bytes(&self) -> usize {
        self.things.keys().map(|name| 2 * (name.len() + size_of::<(String, Thing)>())).sum()
    }
}

/// Reads what [`Names::of`] gives for a thing without a name.
fn named_by_id(name: &str) -> Option<Thing> {
    let (word, id) = name.split_once(" #")?;
    let (slot, generation) = id.split_once('.')?;
    Some(Sort::named(word)?.thing(slot.parse().ok()?, generation.parse().ok()?))
}

fn entry(table: &[String], index: usize) -> &str {
    table.get(index).map_or("?", String::as_str)
}

fn position(table: &[String], name: &str) -> Option<usize> {
    table.iter().position(|known| known == name)
}

impl Names {
    /// The name of an agent, a node or a store, also after its removal. One that the scenario
    /// knows nothing of is named by its id.
    pub fn of(&self, thing: impl Into<Thing>) -> Cow<'_, str> {
        let thing = thing.into();
        if let Some(name) = self.spawned.name_of(thing) {
            return name.into();
        }
        let Some((sort, slot, generation)) = Sort::of(thing) else { return "?".into() };
        let before = self.by_slot.range((sort, 0)..=(sort, slot)).next_back();
        match before.map(|(&(_, first), &series)| (&self.series[series], slot - first)) {
            Some((series, offset)) if offset < series.count && generation == 0 => {
                series.name(offset)
            }
            _ => format!("{} #{slot}.{generation}", sort.word()).into(),
        }
    }

    /// The name of the group that a thing is in, such as `ponds` for `ponds-3`, or else its own.
    #[doc(hidden)]
    pub fn group_of(&self, thing: impl Into<Thing>) -> Cow<'_, str> {
        let name = self.of(thing);
        match split_number(&name) {
            (stem, 1..) => stem.to_owned().into(),
            _ => name,
        }
    }

    /// The thing with this name. One that a command spawns is known from then on.
    pub fn thing(&self, name: &str) -> Option<Thing> {
        match self.named(name) {
            Some(Named::Placed(sort, slot)) => Some(sort.thing(slot, 0)),
            Some(Named::Spawned(_)) => self.spawned.things.get(name).copied(),
            Some(Named::Group) => None,
            None => self.spawned.things.get(name).copied().or_else(|| named_by_id(name)),
        }
    }

    /// Whether a thing or a group has this name, or will get it from a command of the scenario's.
    pub fn is_taken(&self, name: &str) -> bool {
        self.named(name).is_some() || self.thing(name).is_some()
    }

    /// The agent with this name.
    pub fn agent(&self, name: &str) -> Option<AgentId> {
        if let Thing::Agent(id) = self.thing(name)? { Some(id) } else { None }
    }

    /// What to tell a user who has asked for an agent by a name that none has.
    #[doc(hidden)]
    pub fn suggest_agent(&self, wrong: &str) -> String {
        if self.named(wrong) == Some(Named::Spawned(Sort::Agent)) {
            return "the command that spawns it has not been carried out".into();
        }
        crate::text::suggestion(wrong, self.samples(Sort::Agent))
    }

    /// The same for an agent, a node or a store.
    #[doc(hidden)]
    pub fn suggest_thing(&self, wrong: &str) -> String {
        let sorts = [Sort::Agent, Sort::Node, Sort::Store];
        crate::text::suggestion(wrong, sorts.into_iter().flat_map(|sort| self.samples(sort)))
    }

    /// The node with this name.
    pub fn node(&self, name: &str) -> Option<NodeId> {
        if let Thing::Node(id) = self.thing(name)? { Some(id) } else { None }
    }

    /// The store with this name.
    pub fn store(&self, name: &str) -> Option<StoreId> {
        if let Thing::Store(id) = self.thing(name)? { Some(id) } else { None }
    }

    /// The item with this name.
    pub fn item(&self, name: &str) -> Option<ItemId> {
        ItemId::from_index(position(&self.items, name)?)
    }

    /// The buff with this name.
    pub fn buff(&self, name: &str) -> Option<BuffId> {
        BuffId::from_index(position(&self.buffs, name)?)
    }

    /// The kind with this name.
    pub fn kind(&self, name: &str) -> Option<KindId> {
        KindId::from_index(position(&self.kinds, name)?)
    }

    /// The job with this name.
    pub fn job(&self, name: &str) -> Option<JobId> {
        JobId::from_index(position(&self.jobs, name)?)
    }

    /// The faction with this name.
    pub fn faction(&self, name: &str) -> Option<Faction> {
        self.factions.iter().find(|(own, _)| own == name).map(|&(_, faction)| faction)
    }

    /// The name of a faction, or else its number.
    pub fn of_faction(&self, faction: Faction) -> Cow<'_, str> {
        let named = self.factions.iter().find(|&&(_, own)| own == faction);
        named.map_or_else(|| faction.0.to_string().into(), |(name, _)| name.into())
    }

    /// The things that commands have spawned with a name, by that. No other name changes in a run.
    #[doc(hidden)]
    pub fn of_spawned(&self) -> impl Iterator<Item = (&str, Thing)> {
        self.spawned.things.iter().map(|(name, &thing)| (name.as_str(), thing))
    }

    /// The name of an item.
    pub fn of_item(&self, item: ItemId) -> &str {
        entry(&self.items, item.index())
    }

    /// The name of a buff.
    pub fn of_buff(&self, buff: BuffId) -> &str {
        entry(&self.buffs, buff.index())
    }

    /// The name of a kind.
    pub fn of_kind(&self, kind: KindId) -> &str {
        entry(&self.kinds, kind.index())
    }

    /// The name of a job.
    pub fn of_job(&self, job: JobId) -> &str {
        entry(&self.jobs, job.index())
    }

    pub(crate) fn named(&self, name: &str) -> Option<Named> {
        let (stem, number) = split_number(name);
        let series = self.last_series_up_to(stem, number)?;
        let offset =
            u32::try_from(number - series.first).ok().filter(|&offset| offset < series.count)?;
        Some(match series.named {
            Named::Placed(sort, first) => Named::Placed(sort, first + offset),
            other => other,
        })
    }

    /// The first slot and the count of the agents that a scenario places as this group.
    pub(crate) fn agents_of(&self, group: &str) -> Option<[u32; 2]> {
        let series = self.last_series_up_to(group, 1).filter(|it| it.first == 1)?;
        match (self.named(group)?, series.named) {
            (Named::Group, Named::Placed(Sort::Agent, first)) => Some([first, series.count]),
            _ => None,
        }
    }

    /// The first and last name of each series of a sort, for suggestions.
    pub(crate) fn samples(&self, sort: Sort) -> impl Iterator<Item = Cow<'_, str>> {
        let of_sort = self.series.iter().filter(move |series| {
            matches!(series.named, Named::Placed(own, _) | Named::Spawned(own) if own == sort)
        });
        of_sort.flat_map(|series| {
            [0, series.count - 1]
                .into_iter()
                .take(series.count as usize)
                .map(|offset| series.name(offset))
        })
    }

    /// Takes one name. The error is the name, which is taken already.
    pub(crate) fn add(&mut self, name: &str, named: Named) -> Result<(), String> {
        let (stem, first) = split_number(name);
        self.add_series(Series { stem: stem.into(), first, count: 1, named })
    }

    /// Takes `group`, and `group-1` to `group-count`. The error is a name that is taken already.
    pub(crate) fn add_group(
        &mut self,
        group: &str,
        count: u32,
        first: Named,
    ) -> Result<(), String> {
        self.add(group, Named::Group)?;
        self.add_series(Series { stem: group.into(), first: 1, count, named: first })
    }

    /// Takes the `count` numbers after the last one that `stem` has, and gives the first name.
    pub(crate) fn add_generated(&mut self, stem: &str, count: u32, named: Named) -> String {
        let mut stem = stem.to_owned();
        loop {
            let last = self.last_series_up_to(&stem, u64::MAX);
            let first = last.map_or(1, |last| (last.first + u64::from(last.count)).max(1));
            let series = Series { stem: stem.clone(), first, count, named };
            let name = series.name(0).into_owned();
            if first + u64::from(count) <= u64::from(u32::MAX) && self.add_series(series).is_ok() {
                return name;
            }
            stem.push('_');
        }
    }

    pub(crate) fn bind(&mut self, name: &str, thing: Thing) {
        self.spawned.things.insert(name.into(), thing);
        self.spawned.names.insert(thing, name.into());
    }

    fn last_series_up_to(&self, stem: &str, number: u64) -> Option<&Series> {
        self.by_stem
            .get(stem)?
            .range(..=number)
            .next_back()
            .map(|(_, &series)| &self.series[series])
    }

    fn add_series(&mut self, series: Series) -> Result<(), String> {
        if series.count == 0 {
            return Ok(());
        }
        let last = series.first + u64::from(series.count - 1);
        if let Some(other) = self.last_series_up_to(&series.stem, last)
            && other.first + u64::from(other.count) > series.first
        {
            return Err(series.name(other.first.saturating_sub(series.first) as u32).into_owned());
        }
        let index = self.series.len();
        self.by_stem.entry(series.stem.clone()).or_default().insert(series.first, index);
        if let Named::Placed(sort, slot) = series.named {
            self.by_slot.insert((sort, slot), index);
        }
        self.series.push(series);
        Ok(())
    }
}
