//! Changing TOML so that its comments, its order and its style stay.

use std::ops::Range;

use toml_edit::{
    ArrayOfTables, DocumentMut, InlineTable, Item, Key, RawString, Table, TableLike, Value,
};

const MOTIONS: [&str; 4] = ["idle", "walking", "running", "resting"];

/// TOML, or else plain text, so that `3/s` needs no quotes.
pub(crate) fn loosely(text: &str) -> Value {
    text.trim().parse().unwrap_or_else(|_| text.trim().into())
}

/// The other way.
pub(crate) fn spelling(item: &Item) -> String {
    let mut value = item.clone().into_value().unwrap_or("".into());
    value.decor_mut().clear();
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// One name, or a list of them.
pub(crate) fn names_in(item: &Item) -> Vec<&str> {
    item.as_array().into_iter().flatten().filter_map(Value::as_str).chain(item.as_str()).collect()
}

pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

/// To a tenth of a unit.
pub(super) fn place(at: [f32; 2]) -> Value {
    at.into_iter().map(|it| loosely(&((f64::from(it) * 10.0).round() / 10.0).to_string())).collect()
}

/// The entries of a list, for reading.
pub(crate) fn listed<'a>(document: &'a DocumentMut, list: &str) -> Vec<&'a dyn TableLike> {
    match document.get(list) {
        Some(Item::ArrayOfTables(tables)) => tables.iter().map(|it| it as _).collect(),
        Some(Item::Value(Value::Array(values))) => {
            values.iter().filter_map(|it| Some(it.as_inline_table()? as _)).collect()
        }
        _ => Vec::new(),
    }
}

/// The entries of a list, in either of TOML's ways to write one.
pub(crate) fn entries(list: &mut Item) -> Vec<&mut dyn TableLike> {
    match list {
        Item::ArrayOfTables(tables) => {
            tables.iter_mut().map(|it| it as &mut dyn TableLike).collect()
        }
        Item::Value(Value::Array(values)) => {
            values.iter_mut().filter_map(|it| Some(it.as_inline_table_mut()? as _)).collect()
        }
        _ => Vec::new(),
    }
}

/// Sets a dotted key. A comment beside its old value stays.
pub(crate) fn set(table: &mut dyn TableLike, path: &[String], mut value: Value) -> Option<()> {
    let (key, rest) = path.split_first()?;
    if rest.is_empty() {
        if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        } else {
            // The space before a closing brace belongs to the last value.
            let last = table.iter_mut().last().and_then(|(_, item)| item.as_value_mut());
            if let Some(last) = last.filter(|it| it.decor().suffix() == Some(&" ".into())) {
                last.decor_mut().set_suffix("");
            }
            table.insert(key, Item::Value(value));
        }
        return Some(());
    }
    if !table.contains_key(key) {
        set(table, &path[..1], InlineTable::new().into())?;
    }
    let inner = table.get_mut(key)?;
    if let Some(mut for_all) =
        inner.as_value().filter(|it| key == "cost" && !it.is_inline_table()).cloned()
    {
        for_all.decor_mut().clear();
        let costs = MOTIONS.into_iter().map(|motion| (motion, for_all.clone()));
        *inner = Item::Value(costs.collect::<InlineTable>().into());
    }
    set(inner.as_table_like_mut()?, rest, value)
}

/// Takes a dotted key away. A table that it leaves empty stays, since that may mean something.
pub(super) fn remove(table: &mut dyn TableLike, path: &[String]) {
    match path {
        [] => {}
        [key] => _ = table.remove(key),
        [key, rest @ ..] => {
            let Some(inner) = table.get_mut(key) else { return };
            inner.as_table_like_mut().into_iter().for_each(|inner| remove(inner, rest));
            keep_if_empty(inner);
        }
    }
}

/// A table that is written only as a part of other keys would vanish with the last of those.
pub(super) fn keep_if_empty(item: &mut Item) {
    if let Some(table) = item.as_table_like_mut().filter(|table| table.is_empty()) {
        table.set_dotted(false);
        item.as_table_mut().into_iter().for_each(|table| table.set_implicit(false));
    }
}

pub(super) fn rename_key(table: &mut dyn TableLike, old: &str, new: &str) {
    if !table.contains_key(old) {
        return;
    }
    let pairs = Vec::from_iter(
        table.iter().filter_map(|(name, item)| Some((table.key(name)?.clone(), item.clone()))),
    );
    table.clear();
    for (key, item) in pairs {
        let renamed = || {
            Key::new(new)
                .with_leaf_decor(key.leaf_decor().clone())
                .with_dotted_decor(key.dotted_decor().clone())
        };
        table.entry_format(&if key.get() == old { renamed() } else { key.clone() }).or_insert(item);
    }
}

/// Adds an entry to one of the tables whose entries go by their keys, in the style of the others.
pub(super) fn add_named(document: &mut DocumentMut, table: &str, name: &str, entry: InlineTable) {
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let Some(table) = document.entry(table).or_insert(implicit.into()).as_table_like_mut() else {
        return;
    };
    let is_inline = table.is_dotted() || table.iter().any(|(_, item)| item.is_value());
    table.insert(
        name,
        if is_inline { Value::from(entry).into() } else { entry.into_table().into() },
    );
}

/// All of an entry's keys on one line, without its comments.
pub(super) fn copy_of(entry: &dyn TableLike) -> InlineTable {
    let plain = |(key, item): (&str, &Item)| {
        let mut value = item.clone().into_value().ok()?;
        value.decor_mut().clear();
        Some((key.to_owned(), value))
    };
    entry.iter().filter_map(plain).collect()
}

/// Puts `new` in the place of a stretch of a list. Comments that stand apart above what goes are kept, since they
/// are headings.
pub(super) fn splice(
    document: &mut DocumentMut,
    list: &str,
    range: Range<usize>,
    new: Vec<InlineTable>,
) {
    let mut heading = String::new();
    match document.entry(list).or_insert(ArrayOfTables::new().into()) {
        Item::ArrayOfTables(tables) => {
            let (mut all, next) = (Vec::from_iter(std::mem::take(tables)), range.start);
            for old in all.splice(range, new.into_iter().map(InlineTable::into_table)) {
                let apart = text_of(old.decor().prefix())
                    .rsplit_once("\n\n")
                    .filter(|it| it.0.contains('#'));
                heading.extend(apart.map(|it| format!("{}\n", it.0)));
            }
            if let Some(table) = all.get_mut(next).filter(|_| !heading.is_empty()) {
                let own = table.decor().prefix().map_or("\n", |own| text_of(Some(own)));
                let prefix = std::mem::take(&mut heading) + own;
                table.decor_mut().set_prefix(prefix);
            }
            *tables = all.into_iter().collect();
        }
        Item::Value(Value::Array(values)) => {
            let is_in_lines =
                values.iter().any(|value| text_of(value.decor().prefix()).contains('\n'));
            range.clone().for_each(|_| _ = values.remove(range.start));
            for (place, entry) in (range.start..).zip(new) {
                let prefix = if is_in_lines {
                    "\n  "
                } else if place == 0 {
                    ""
                } else {
                    " "
                };
                values.insert_formatted(place, Value::from(entry).decorated(prefix, ""));
            }
        }
        _ => {}
    }
    if !heading.is_empty() {
        let trailing = heading + text_of(Some(document.trailing()));
        document.set_trailing(trailing);
    }
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}
