//! The entries of the four lists, and which of them a selection stands for.
//!
//! Ids follow the order of the file, so a thing's entry is found by counting. A change to some members of a
//! group first splits that into single entries, which keeps all places, ids and names.

use std::{
    collections::{BTreeMap, HashSet},
    ops::Range,
};

use thorp_core::{AgentId, NodeId, Point, StoreId, Thing};
use thorp_tools::Run;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use super::{
    Field,
    definitions::rename_in,
    document::{copy_of, entries, listed, loosely, number, place, set, splice},
    forms, set_key,
};
use crate::{
    selection::{Object, Selection},
    words,
};

/// A larger group would fill the file if it were split.
const MOST_SPLIT: usize = 200;
/// A count is checked only later, and may be any number.
const MOST_RESELECTED: usize = 100_000;
/// How far a copy lies from its original.
const COPY_OFFSET: [f32; 2] = [3.0, 3.0];
const PLACE_KEYS: [&str; 6] = ["at", "count", "within", "around", "spread", "layout"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum List {
    Agents,
    Nodes,
    Stores,
    Zones,
}

impl List {
    pub(crate) const ALL: [Self; 4] = [Self::Agents, Self::Nodes, Self::Stores, Self::Zones];

    pub(crate) fn key(self) -> &'static str {
        ["agents", "nodes", "stores", "zones"][self as usize]
    }

    pub(super) fn fields(self) -> &'static [Field] {
        [forms::AGENT, forms::NODE, forms::STORE, forms::ZONE][self as usize]
    }

    /// A building site has other keys than a store.
    pub(crate) fn fields_of(self, entry: &dyn TableLike) -> &'static [Field] {
        if entry.contains_key("plan") { forms::SITE } else { self.fields() }
    }

    fn of(object: Object) -> Option<(Self, usize)> {
        match object {
            Object::Thing(Thing::Agent(id)) => Some((Self::Agents, id.slot() as usize)),
            Object::Thing(Thing::Node(id)) => Some((Self::Nodes, id.slot() as usize)),
            Object::Thing(Thing::Store(id)) => Some((Self::Stores, id.slot() as usize)),
            Object::Zone(nth) => Some((Self::Zones, nth)),
            Object::Thing(_) => None,
        }
    }

    pub(crate) fn objects(self, slots: Range<usize>) -> impl Iterator<Item = Object> {
        slots.map(move |slot| match self {
            Self::Agents => Object::of(AgentId::new(slot as u32, 0)),
            Self::Nodes => Object::of(NodeId::new(slot as u32, 0)),
            Self::Stores => Object::of(StoreId::new(slot as u32, 0)),
            Self::Zones => Object::Zone(slot),
        })
    }

    /// The slots that each entry fills.
    pub(crate) fn slots(self, document: &DocumentMut) -> Vec<Range<usize>> {
        let slots = listed(document, self.key()).into_iter().scan(0, |next, entry| {
            let first = *next;
            *next += entry
                .get("count")
                .and_then(|count| number(count.as_value()?))
                .map_or(1, |count| count as u32 as usize);
            Some(first..*next)
        });
        slots.collect()
    }

    fn len(self, document: &DocumentMut) -> usize {
        self.slots(document).last().map_or(0, |last| last.end)
    }

    fn entry_mut(self, document: &mut DocumentMut, index: usize) -> Option<&mut dyn TableLike> {
        entries(document.get_mut(self.key())?).into_iter().nth(index)
    }

    fn place_of(self, slot: usize, run: &Run) -> [f32; 2] {
        let at = self
            .objects(slot..slot + 1)
            .find_map(|object| object.position(&run.world().view()))
            .unwrap_or(Point::ZERO);
        // Rounded up, it could be on the next tile.
        [at.x, at.y].map(|it| ((it.to_f64() * 10.0).floor() / 10.0) as f32)
    }
}

/// An entry of which some or all is selected.
pub(crate) struct Covered {
    pub(crate) list: List,
    pub(crate) index: usize,
    pub(crate) slots: Range<usize>,
    selected: Vec<usize>,
}

impl Covered {
    pub(crate) fn is_whole(&self) -> bool {
        self.selected.len() == self.slots.len()
    }
}

/// In the order of the lists.
pub(crate) fn covered_by(selection: &Selection, document: &DocumentMut) -> Vec<Covered> {
    let (slots, mut covered) = (List::ALL.map(|list| list.slots(document)), BTreeMap::new());
    for (list, slot) in selection.objects().iter().filter_map(|&object| List::of(object)) {
        let index = slots[list as usize].partition_point(|range| range.end <= slot);
        if let Some(slots) = slots[list as usize].get(index).cloned() {
            covered
                .entry((list, index))
                .or_insert(Covered { list, index, slots, selected: Vec::new() })
                .selected
                .push(slot);
        }
    }
    covered.into_values().collect()
}

/// It gives back what the entry places.
pub(crate) fn append(document: &mut DocumentMut, list: List, entry: InlineTable) -> Selection {
    let (first, end) = (list.len(document), listed(document, list.key()).len());
    splice(document, list.key(), end..end, vec![entry]);
    raise_limits(document);
    list.objects(first..list.len(document)).collect()
}

/// The places of a group follow from its number in the list, which is about to change.
fn keep_layouts_after(document: &mut DocumentMut, list: List, index: usize) {
    for (number, entry) in
        (1_i64..).zip(document.get_mut(list.key()).map(entries).unwrap_or_default()).skip(index + 1)
    {
        if !entry.contains_key("at") && !entry.contains_key("layout") {
            set(entry, &["layout".into()], number.into());
        }
    }
}

fn make_single(entry: &mut dyn TableLike, at: [f32; 2], name: Option<String>) {
    PLACE_KEYS.iter().for_each(|key| _ = entry.remove(key));
    name.into_iter().for_each(|name| _ = set(entry, &["name".into()], name.into()));
    set(entry, &["at".into()], place(at));
}

fn name_in(entry: &dyn TableLike) -> Option<String> {
    entry.get("name").and_then(Item::as_str).map(Into::into)
}

/// Splits each group of which only some is selected, and gives the entries that are then selected.
fn isolate(
    document: &mut DocumentMut,
    run: &Run,
    selection: &Selection,
) -> Result<Vec<Covered>, String> {
    for Covered { list, index, slots, .. } in
        covered_by(selection, document).into_iter().rev().filter(|it| !it.is_whole())
    {
        if slots.len() > MOST_SPLIT {
            return Err(format!(
                "a group of more than {MOST_SPLIT} is changed only as a whole; a double click selects it"
            ));
        }
        keep_layouts_after(document, list, index);
        let Some(group) = list.entry_mut(document, index) else { continue };
        let (copy, stem) = (copy_of(group), name_in(group));
        let member = |entry: &mut dyn TableLike, slot: usize| {
            make_single(
                entry,
                list.place_of(slot, run),
                stem.as_ref().map(|stem| format!("{stem}-{}", slot - slots.start + 1)),
            );
        };
        member(group, slots.start);
        let others = slots.clone().skip(1).map(|slot| {
            let mut entry = copy.clone();
            member(&mut entry, slot);
            entry
        });
        splice(document, list.key(), index + 1..index + 1, others.collect());
    }
    Ok(covered_by(selection, document))
}

fn shift_entry(entry: &mut dyn TableLike, by: [f32; 2], run: &Run) {
    fn shifted(value: &Value, by: [f32; 2], size: [f32; 2]) -> Option<Value> {
        let parts = value.as_array()?;
        if parts.get(0)?.is_array() {
            return parts.iter().map(|corner| shifted(corner, by, size)).collect();
        }
        let axis =
            |nth: usize| Some((number(parts.get(nth)?)? as f32 + by[nth]).clamp(0.0, size[nth]));
        Some(place([axis(0)?, axis(1)?]))
    }
    let size = run.world().view().size();
    for key in ["at", "within", "around"] {
        let value = entry
            .get(key)
            .and_then(|old| shifted(old.as_value()?, by, [size.x.to_f32(), size.y.to_f32()]));
        value.and_then(|value| set(entry, &[key.into()], value));
    }
}

pub(super) fn shift(
    document: &mut DocumentMut,
    run: &Run,
    selection: &Selection,
    by: [f32; 2],
) -> Result<(), String> {
    for Covered { list, index, .. } in isolate(document, run, selection)? {
        list.entry_mut(document, index).into_iter().for_each(|entry| shift_entry(entry, by, run));
    }
    Ok(())
}

/// The first of `stem`, `stem2` and so on that nothing is called.
pub(super) fn free_name(stem: &str, document: &DocumentMut, run: &Run) -> String {
    let given =
        List::ALL.into_iter().flat_map(|list| listed(document, list.key())).filter_map(name_in);
    let given = HashSet::<String>::from_iter(given);
    let mut names = (1..).map(|nth| if nth == 1 { stem.into() } else { format!("{stem}{nth}") });
    names.find(|name| !given.contains(name) && !run.names().is_taken(name)).unwrap_or_default()
}

/// It gives back the copies.
pub(super) fn duplicate(document: &mut DocumentMut, run: &Run, selection: &Selection) -> Selection {
    let mut copies = Vec::new();
    for covered in covered_by(selection, document) {
        let (list, original) =
            (covered.list, copy_of(listed(document, covered.list.key())[covered.index]));
        let members = if covered.is_whole() {
            vec![None]
        } else {
            covered.selected.iter().copied().map(Some).collect()
        };
        for member in members.into_iter().take(MOST_SPLIT) {
            let mut copy = original.clone();
            match member {
                Some(slot) => make_single(&mut copy, list.place_of(slot, run), None),
                None if copy.contains_key("at") || copy.contains_key("layout") => {}
                None => _ = set(&mut copy, &["layout".into()], (covered.index as i64 + 1).into()),
            }
            if let Some(name) = name_in(&copy) {
                let stem =
                    words::group_of(&name).0.trim_end_matches(|it: char| it.is_ascii_digit());
                set(
                    &mut copy,
                    &["name".into()],
                    free_name(if stem.is_empty() { &name } else { stem }, document, run).into(),
                );
            }
            shift_entry(&mut copy, COPY_OFFSET, run);
            copies.extend_from_slice(append(document, list, copy).objects());
        }
    }
    copies.into_iter().collect()
}

pub(super) fn delete(
    document: &mut DocumentMut,
    run: &Run,
    selection: &Selection,
) -> Result<(), String> {
    for Covered { list, index, .. } in isolate(document, run, selection)?.into_iter().rev() {
        keep_layouts_after(document, list, index);
        splice(document, list.key(), index..index + 1, Vec::new());
    }
    Ok(())
}

/// Several entries that are given one name are numbered, and the scenario's commands follow a new name.
pub(super) fn set_keys(
    document: &mut DocumentMut,
    run: &Run,
    selection: &Selection,
    path: &[String],
    value: Option<&str>,
) -> Result<(), String> {
    let covered = isolate(document, run, selection)?;
    let new_name = value
        .filter(|_| *path == ["name"])
        .and_then(|name| loosely(name).as_str().map(String::from));
    for (nth, Covered { list, index, slots, .. }) in (1..).zip(&covered) {
        let Some(entry) = list.entry_mut(document, *index) else { continue };
        let Some(name) = &new_name else {
            set_key(entry, path, value, &[]);
            continue;
        };
        let is_group = entry.contains_key("count");
        let name = match covered.len() {
            1 => name.clone(),
            _ if is_group => format!("{name}{nth}"),
            _ => format!("{name}-{nth}"),
        };
        let mut renamed =
            Vec::from_iter(name_in(entry).filter(|_| is_group).map(|old| (old, name.clone())));
        set(entry, path, name.as_str().into());
        for (member, thing) in
            (1..).zip(list.objects(slots.clone()).filter_map(Object::thing).take(MOST_SPLIT))
        {
            renamed.push((
                run.names().of(thing).into(),
                if is_group { format!("{name}-{member}") } else { name.clone() },
            ));
        }
        for command in document.get_mut("commands").map(entries).unwrap_or_default() {
            if let Some(value) =
                command.get_mut(list.key().trim_end_matches('s')).and_then(Item::as_value_mut)
            {
                renamed.iter().for_each(|(old, new)| rename_in(value, old, new));
            }
        }
    }
    Ok(())
}

/// All that an entry places after its count has changed.
pub(super) fn regrouped(before: Option<&Covered>, document: &DocumentMut) -> Selection {
    let slots =
        |it: &Covered| Some(it.list.objects(it.list.slots(document).get(it.index)?.clone()));
    before.and_then(slots).into_iter().flatten().take(MOST_RESELECTED).collect()
}

/// Limits that the file gives keep up with what it places. Those that it leaves out do so anyway.
pub(super) fn raise_limits(document: &mut DocumentMut) {
    for list in [List::Agents, List::Nodes, List::Stores] {
        let placed = list.len(document) as i64;
        if document
            .get("limits")
            .and_then(|limits| limits.get(list.key())?.as_integer())
            .is_some_and(|limit| limit < placed)
        {
            set(
                document.as_table_mut(),
                &["limits".into(), list.key().into()],
                (placed + placed / 8 + 16).into(),
            );
        }
    }
}
