//! Making, renaming and deleting items, recipes and the like.

use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use super::{
    Field, Input, List,
    document::{
        add_named, entries, keep_if_empty, listed, loosely, names_in, number, rename_key, set,
    },
    forms,
};
use crate::words;

/// A workshop has room for at least so much of all that it uses and makes.
const WORKSHOP_ROOM: i64 = 20;
pub(super) const STORE_ROOM: i64 = 100;

/// The tables whose entries go by their keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Item,
    Recipe,
    Job,
    Kind,
    Plan,
    Buff,
    Ground,
}

impl Sort {
    pub(crate) const ALL: [Self; 7] =
        [Self::Item, Self::Recipe, Self::Job, Self::Kind, Self::Plan, Self::Buff, Self::Ground];

    pub(crate) fn key(self) -> &'static str {
        self.facts().0
    }

    pub(crate) fn noun(self) -> &'static str {
        self.key().trim_end_matches('s')
    }

    pub(crate) fn fields(self) -> &'static [Field] {
        self.facts().1
    }

    /// Its key, its form, and what a new one holds.
    fn facts(self) -> (&'static str, &'static [Field], &'static str) {
        match self {
            Self::Item => ("items", forms::ITEM, "{}"),
            Self::Recipe => {
                ("recipes", forms::RECIPE, r#"{ inputs = {}, outputs = {}, time = "5s" }"#)
            }
            Self::Job => ("jobs", forms::JOB, "{ hauls = true }"),
            Self::Kind => (
                "kinds",
                forms::KIND,
                "{ energy = {}, health = {}, satiation = {}, movement = {}, work = {} }",
            ),
            Self::Plan => ("plans", forms::PLAN, r#"{ time = "30s" }"#),
            Self::Buff => ("buffs", forms::BUFF, "{ percent = { speed = 25 } }"),
            Self::Ground => ("grounds", forms::GROUND, "{ speed = 1 }"),
        }
    }

    /// Those that the scenario defines, in its order.
    pub(crate) fn names(self, document: &DocumentMut) -> Vec<&str> {
        document
            .get(self.key())
            .and_then(Item::as_table_like)
            .into_iter()
            .flat_map(TableLike::iter)
            .map(|(name, _)| name)
            .collect()
    }

    pub(crate) fn entry<'a>(
        self,
        document: &'a DocumentMut,
        name: &str,
    ) -> Option<&'a dyn TableLike> {
        document.get(self.key())?.get(name)?.as_table_like()
    }

    pub(super) fn entry_mut<'a>(
        self,
        document: &'a mut DocumentMut,
        name: &str,
    ) -> Option<&'a mut dyn TableLike> {
        self.table_mut(document)?.get_mut(name)?.as_table_like_mut()
    }

    fn table_mut(self, document: &mut DocumentMut) -> Option<&mut dyn TableLike> {
        document.as_table_mut().get_mut(self.key())?.as_table_like_mut()
    }

    fn check_free(self, document: &DocumentMut, name: &str) -> Result<(), String> {
        match self.entry(document, name) {
            Some(_) => Err(format!("the {} “{}” exists already", self.noun(), words::short(name))),
            None => Ok(()),
        }
    }
}

pub(super) fn table(text: &str) -> InlineTable {
    loosely(text).as_inline_table().cloned().unwrap_or_default()
}

/// A new recipe makes the item of its own name, and a new item goes into each store that takes all the others.
pub(super) fn define(document: &mut DocumentMut, sort: Sort, name: &str) -> Result<(), String> {
    sort.check_free(document, name)?;
    let mut entry = table(sort.facts().2);
    match sort {
        Sort::Recipe => {
            // It may be there already.
            let _ = define(document, Sort::Item, name);
            set(&mut entry, &["outputs".into(), name.into()], 1.into());
        }
        Sort::Item => {
            let others = Sort::Item.names(document).len();
            for store in document.get_mut("stores").map(entries).unwrap_or_default() {
                let takes = store.get("capacity").and_then(Item::as_table_like).map(TableLike::len);
                if takes == Some(others) && !store.contains_key("recipes") {
                    set(store, &["capacity".into(), name.into()], STORE_ROOM.into());
                }
            }
        }
        _ => {}
    }
    add_named(document, sort.key(), name, entry);
    Ok(())
}

pub(super) fn rename(
    document: &mut DocumentMut,
    sort: Sort,
    old: &str,
    new: &str,
) -> Result<(), String> {
    sort.check_free(document, new)?;
    sort.table_mut(document).into_iter().for_each(|table| rename_key(table, old, new));
    each_use(document, sort, &mut |item| match item.as_table_like_mut() {
        Some(amounts) => rename_key(amounts, old, new),
        None => item.as_value_mut().into_iter().for_each(|value| rename_in(value, old, new)),
    });
    let (old, new) = (format!("{}.{old}.", sort.key()), format!("{}.{new}.", sort.key()));
    for command in document.get_mut("commands").map(entries).unwrap_or_default() {
        if let Some(rest) = command.get("rule").and_then(|rule| rule.as_str()?.strip_prefix(&old)) {
            let rule = format!("{new}{rest}");
            set(command, &["rule".into()], rule.into());
        }
    }
    Ok(())
}

pub(super) fn rename_in(value: &mut Value, old: &str, new: &str) {
    if let Some(list) = value.as_array_mut() {
        list.iter_mut().for_each(|value| rename_in(value, old, new));
    } else if value.as_str() == Some(old) {
        let decor = value.decor().clone();
        *value = new.into();
        *value.decor_mut() = decor;
    }
}

/// It goes out of every table of amounts too. Any other use keeps it from going, and the loader names that.
pub(super) fn undefine(document: &mut DocumentMut, sort: Sort, name: &str) -> Result<(), String> {
    sort.table_mut(document)
        .and_then(|table| table.remove(name))
        .ok_or("it is not in the scenario")?;
    each_use(document, sort, &mut |item| {
        item.as_table_like_mut().and_then(|amounts| amounts.remove(name));
        keep_if_empty(item);
    });
    Ok(())
}

/// Shows `visit` each value that holds names of this sort, or has them for its keys.
fn each_use(document: &mut DocumentMut, sort: Sort, visit: &mut dyn FnMut(&mut Item)) {
    each_use_in(document.as_table_mut(), forms::WORLD, sort, visit);
    for own in Sort::ALL {
        for (_, entry) in own.table_mut(document).into_iter().flat_map(TableLike::iter_mut) {
            entry
                .as_table_like_mut()
                .into_iter()
                .for_each(|entry| each_use_in(entry, own.fields(), sort, visit));
        }
    }
    let others =
        [("stores", forms::SITE), ("commands", forms::COMMAND), ("commands", forms::STORE)];
    for (list, fields) in
        List::ALL.map(|list| (list.key(), list.fields())).into_iter().chain(others)
    {
        document
            .get_mut(list)
            .map(entries)
            .into_iter()
            .flatten()
            .for_each(|entry| each_use_in(entry, fields, sort, visit));
    }
    let areas = document
        .get_mut("terrain")
        .and_then(|terrain| terrain.as_table_like_mut()?.get_mut("areas"));
    areas
        .map(entries)
        .into_iter()
        .flatten()
        .for_each(|area| each_use_in(area, forms::COMMAND, sort, visit));
}

fn each_use_in(
    entry: &mut dyn TableLike,
    fields: &[Field],
    sort: Sort,
    visit: &mut dyn FnMut(&mut Item),
) {
    for field in fields {
        let Some(item) = entry.get_mut(field.key) else { continue };
        match field.input {
            Input::One(own) | Input::Many(own) | Input::ManyOrAll(own) | Input::Amounts(own, _)
                if own == sort =>
            {
                visit(item)
            }
            Input::Part(fields, _) | Input::Group(fields) => {
                item.as_table_like_mut()
                    .into_iter()
                    .for_each(|inner| each_use_in(inner, fields, sort, visit));
            }
            _ => {}
        }
    }
}

/// The node that a plan has just been given needs one.
pub(super) fn give_node_an_item(document: &mut DocumentMut, sort: Sort, name: &str) -> Option<()> {
    let first = Sort::Item.names(document).first()?.to_string();
    let node = sort.entry_mut(document, name)?.get_mut("node")?.as_table_like_mut()?;
    if node.contains_key("item") { None } else { set(node, &["item".into()], first.into()) }
}

/// A workshop must hold what a batch uses and makes, so it follows its recipes.
pub(super) fn make_room_for_recipes(document: &mut DocumentMut) {
    let needs_of = |store: &dyn TableLike| -> Vec<(String, i64)> {
        let recipes = store.get("recipes").map(names_in).unwrap_or_default();
        let recipes = recipes.into_iter().filter_map(|name| Sort::Recipe.entry(document, name));
        let sides = recipes.flat_map(|recipe| ["inputs", "outputs"].map(|side| recipe.get(side)));
        let lots = sides.filter_map(|side| side?.as_table_like()).flat_map(TableLike::iter);
        lots.filter_map(|(item, units)| Some((item.into(), units.as_integer()?))).collect()
    };
    let of_stores = Vec::from_iter(listed(document, "stores").into_iter().map(needs_of));
    let of_plans = Sort::Plan.names(document).into_iter().filter_map(|name| {
        Some((
            name.to_owned(),
            needs_of(Sort::Plan.entry(document, name)?.get("store")?.as_table_like()?),
        ))
    });
    for (name, needs) in Vec::from_iter(of_plans) {
        let store = Sort::Plan
            .entry_mut(document, &name)
            .and_then(|plan| plan.get_mut("store")?.as_table_like_mut());
        store.into_iter().for_each(|store| make_room(store, &needs));
    }
    for (store, needs) in
        document.get_mut("stores").map(entries).into_iter().flatten().zip(of_stores)
    {
        make_room(store, &needs);
    }
}

fn make_room(store: &mut dyn TableLike, needs: &[(String, i64)]) {
    for (item, units) in needs {
        let room = store.get("capacity").and_then(|capacity| capacity.get(item)?.as_value());
        if room.and_then(number).is_none_or(|room| room < *units as f64) {
            set(
                store,
                &["capacity".into(), item.clone()],
                WORKSHOP_ROOM.max(units.saturating_mul(2)).into(),
            );
        }
    }
}
