//! Writing edits into a scenario's text, with its comments and its order as they were.

use std::collections::HashSet;

use thorp_tools::Instruction;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

use crate::{
    session::{Edit, Moment, Source},
    words,
};

/// How a saved scenario keeps the edits of a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keeping {
    /// An edited number is the scenario's own. Other commands come at their ticks.
    FromTheStart,
    /// All are commands at their ticks, so that it plays exactly as the branch did.
    AsPlayed,
}

const MOTIONS: [&str; 4] = ["idle", "walking", "running", "resting"];

/// A scenario's text with the edits of a branch in it.
pub(crate) struct Written {
    pub(crate) text: String,
    /// When the last edit that became a command was made.
    pub(crate) last_command: Option<Moment>,
    /// Those that the scenario cannot have, such as one for an agent who is no longer in it.
    pub(crate) left_out: Vec<String>,
}

pub(crate) fn with_edits(
    source: &Source,
    edits: &[Edit],
    keeping: Keeping,
) -> Result<Written, String> {
    let text = &*source.text;
    if edits.is_empty() {
        return Ok(Written { text: text.into(), last_command: None, left_out: Vec::new() });
    }
    let mut document: DocumentMut =
        text.parse().map_err(|error| format!("The scenario is not saved: {error}"))?;
    // With a map that cannot be read, every edit would seem not to apply.
    source.parse().map_err(|error| format!("The scenario is not saved: {error}"))?;
    let is_valid = |document: &DocumentMut| {
        source.loader.parse(&source.file, &document.to_string(), &[]).is_ok()
    };
    // A command would undo a value that holds from the start, so a later edit of its key is one too.
    let own_commands = document.get_mut("commands").map(entries).unwrap_or_default();
    let mut commanded: HashSet<_> =
        own_commands.iter().map(|it| setting(|key| Some(it.get(key)?.as_str()?.into()))).collect();
    let mut commands = Vec::new();
    for edit in edits {
        let (setting, mut trial) =
            (setting(|key| edit.instructions.first()?.get(key)), document.clone());
        if keeping == Keeping::FromTheStart
            && !commanded.contains(&setting)
            && set_at_start(&mut trial, &edit.instructions).is_some()
            && is_valid(&trial)
        {
            document = trial;
        } else {
            commanded.insert(setting);
            commands.push(edit);
        }
    }

    let with = |commands: &[&Edit]| {
        let mut document = document.clone();
        add_commands(&mut document, commands);
        document
    };
    let mut left_out = Vec::new();
    if !is_valid(&with(&commands)) {
        for edit in std::mem::take(&mut commands) {
            commands.push(edit);
            if !is_valid(&with(&commands)) {
                left_out.extend(commands.pop().map(Edit::in_words));
            }
        }
    }
    let last_command = commands.last().map(|edit| edit.moment);
    Ok(Written { text: with(&commands).to_string(), last_command, left_out })
}

/// What a command sets, however it is spelt and whatever thing it is for.
fn setting(get: impl Fn(&str) -> Option<String>) -> [Option<String>; 4] {
    let rule = get("rule").map(|it| it.replace(['"', '\'', ' '], "").replacen("rules.", "", 1));
    [get("do"), rule, get("key"), get("item")]
}

fn value_of(instruction: &Instruction, key: &str) -> Option<Value> {
    instruction.entries().find(|&(own, _)| own == key)?.1.parse().ok()
}

/// `None` if the scenario has no key that says the same.
fn set_at_start(document: &mut DocumentMut, instructions: &[Instruction]) -> Option<()> {
    let first = instructions.first()?;
    let (list, sort, path, value) = match first.get("do")?.as_str() {
        "set-rule" => return instructions.iter().try_for_each(|it| set_rule(document, it)),
        // A node's `amount` is how it stands at that tick, and no setting.
        "set-node" => {
            ("nodes", "node", vec![first.get("key").filter(|it| it != "amount")?], "value")
        }
        "set-upkeep" => ("stores", "store", vec!["upkeep".into(), first.get("item")?], "value"),
        "set-want" => ("stores", "store", vec!["want".into(), first.get("item")?], "amount"),
        "set-store" => ("stores", "store", vec![first.get("key")?], "value"),
        "set-capacity" => {
            ("stores", "store", vec!["capacity".into(), first.get("item")?], "amount")
        }
        _ => return None,
    };
    let names: Vec<String> = instructions.iter().map(|it| it.get(sort)).collect::<Option<_>>()?;
    let is_of_them_all = |entry: &&mut dyn TableLike| {
        let name = entry.get("name").and_then(Item::as_str);
        match entry.get("count").and_then(Item::as_integer) {
            Some(count) => {
                count == names.len() as i64 && name == Some(words::group_of(&names[0]).0)
            }
            None => names.len() == 1 && name == Some(&names[0]),
        }
    };
    let entry = entries(document.get_mut(list)?).into_iter().find(is_of_them_all);
    // The keys of a building site are not those of the store that it has become.
    let entry = entry.filter(|entry| !entry.contains_key("plan"))?;
    set(entry, &path, value_of(first, value)?)
}

fn set_rule(document: &mut DocumentMut, instruction: &Instruction) -> Option<()> {
    let keys = Key::parse(&instruction.get("rule")?).ok()?;
    let mut path: Vec<String> = keys.iter().map(|key| key.get().into()).collect();
    if path.len() == 1 {
        path.insert(0, "rules".into());
    }
    if path[0] == "rules" {
        document.entry("rules").or_insert(Item::Table(Table::new()));
    }
    set(document.as_table_mut(), &path, value_of(instruction, "value")?)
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

/// A host's commands come before the scenario's own of that tick, and so must these.
fn add_commands(document: &mut DocumentMut, edits: &[&Edit]) {
    if edits.is_empty() {
        return;
    }
    let list = document.entry("commands").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let tick_of = |entry: &mut dyn TableLike| {
        let tick = entry.get("tick")?;
        tick.as_integer().or(tick.as_float().map(|tick| tick as i64))
    };
    let mut own_ticks: Vec<Option<i64>> = entries(list).into_iter().map(tick_of).collect();
    let commands =
        edits.iter().flat_map(|edit| edit.instructions.iter().map(|it| (edit.moment.0 as i64, it)));
    for (tick, instruction) in commands {
        let keys =
            instruction.entries().filter_map(|(key, _)| Some((key, value_of(instruction, key)?)));
        let entry: InlineTable = [("tick", tick.into())].into_iter().chain(keys).collect();
        let place = own_ticks.iter().position(|&own| own == Some(tick)).unwrap_or(own_ticks.len());
        own_ticks.insert(place, None);
        match list {
            Item::ArrayOfTables(tables) => {
                let mut all: Vec<Table> = std::mem::take(tables).into_iter().collect();
                all.insert(place, entry.into_table());
                // Tables are written in order of position, and equals in the order of the list.
                let beside = all.get(place + 1).and_then(Table::position);
                all[place].set_position(beside.or(Some(isize::MAX)));
                *tables = all.into_iter().collect();
            }
            Item::Value(Value::Array(values)) => values.insert(place, entry),
            _ => {}
        }
    }
}
