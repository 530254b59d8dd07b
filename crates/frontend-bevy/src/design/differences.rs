//! How two texts of a scenario differ in what they say.

use std::collections::BTreeSet;

use thorp_tools::text::printable;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{
    List,
    document::{listed, spelling},
};
use crate::words;

/// What `new` has that `old` does not, and the other way, such as `recipes.flour.time: 6s to 3s`.
pub(crate) fn differences(old: &str, new: &str) -> Vec<String> {
    let (Ok(old), Ok(new)) = (old.parse::<DocumentMut>(), new.parse::<DocumentMut>()) else {
        return Vec::new();
    };
    let lists = || List::ALL.into_iter().map(List::key).chain(["commands"]);
    let mut found = Vec::new();
    for key in keys_of([old.as_table(), new.as_table()])
        .into_iter()
        .filter(|key| lists().all(|list| list != *key))
    {
        compare(key, [&old, &new].map(|it| it.get(key)), &mut found);
    }
    for list in lists() {
        let [old, new] = [&old, &new].map(|document| by_name(listed(document, list)));
        for name in BTreeSet::from_iter(old.iter().chain(&new).map(|(name, _)| name)) {
            let both = [&old, &new]
                .map(|all| all.iter().find(|(own, _)| own == name).map(|&(_, entry)| entry));
            compare_tables(&format!("{list}.{name}"), both, &mut found);
        }
    }
    found
}

/// One without a name goes by its number among those.
fn by_name(entries: Vec<&dyn TableLike>) -> Vec<(String, &dyn TableLike)> {
    let mut numbers = 1..;
    let mut name = |entry: &dyn TableLike| {
        entry.get("name").map(spelling).or_else(|| Some(numbers.next()?.to_string()))
    };
    entries.into_iter().filter_map(|entry| Some((name(entry)?, entry))).collect()
}

fn keys_of(tables: [&dyn TableLike; 2]) -> BTreeSet<&str> {
    tables
        .into_iter()
        .flat_map(TableLike::iter)
        .map(|(key, _)| key)
        .filter(|&key| key != "layout")
        .collect()
}

fn compare_tables(path: &str, both: [Option<&dyn TableLike>; 2], found: &mut Vec<String>) {
    match both {
        [Some(old), Some(new)] => {
            keys_of([old, new]).into_iter().for_each(|key| {
                compare(&format!("{path}.{key}"), [old.get(key), new.get(key)], found)
            });
        }
        [None, _] => found.push(format!("{} is new", printable(path))),
        [_, None] => found.push(format!("{} is gone", printable(path))),
    }
}

fn compare(path: &str, both: [Option<&Item>; 2], found: &mut Vec<String>) {
    if both.iter().flatten().all(|item| item.is_table_like()) {
        // An entry of a table at the top comes and goes as a whole, and all else key by key.
        let (empty, is_entry) = (Table::new(), path.matches('.').count() == 1);
        let tables = both
            .map(|item| item.and_then(Item::as_table_like).or((!is_entry).then_some(&empty as _)));
        return compare_tables(path, tables, found);
    }
    match both.map(|item| item.map_or("nothing".into(), spelling)) {
        [old, new] if old == new => {}
        _ if ["terrain.map", "terrain.areas"].contains(&path) => {
            found.push("the terrain is painted".into())
        }
        [old, new] => found.push(format!(
            "{}: {} to {}",
            printable(path),
            words::short(&old),
            words::short(&new)
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_entries_are_told_by_name_and_style_does_not_count() {
        let old = "recipes.flour = { time = '6s' }\nstores = [{ name = 'barn' }, { name = 'mill', workers = 1 }]";
        let new = "[items.hay]\n[recipes.flour]\ntime = \"3s\"\n[[stores]]\nname = 'mill'\nworkers = 1 # few";
        assert_eq!(
            differences(old, new),
            ["items.hay is new", "recipes.flour.time: 6s to 3s", "stores.barn is gone"]
        );
    }
}
