//! Writing edits into a scenario's text, with its comments and its order as they were.

use std::collections::HashSet;

use thorp_tools::Instruction;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

use super::{Edit, Source};
use crate::{
    design::{self, List, entries, set},
    words,
};

/// How a saved scenario keeps the edits of a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keeping {
    /// An edited number is the scenario's own, and so is what was placed. Other commands come at their ticks.
    FromTheStart,
    /// All are commands at their ticks, so that it plays exactly as the branch did.
    AsPlayed,
}

/// A scenario's text with the edits of a branch in it.
pub(crate) struct Written {
    pub(crate) text: String,
    /// Those that the scenario cannot have, such as one for an agent who is no longer in it.
    pub(crate) left_out: Vec<String>,
}

pub(crate) fn with_edits(
    source: &Source,
    edits: &[Edit],
    keeping: Keeping,
) -> Result<Written, String> {
    if edits.is_empty() {
        return Ok(Written { text: source.text.to_string(), left_out: Vec::new() });
    }
    let (document, mut commands) = with_settings(source, edits, keeping)?;
    let with = |commands: &[&Edit]| {
        let mut document = document.clone();
        add_commands(&mut document, commands);
        document
    };
    let mut left_out = Vec::new();
    if !is_valid(&with(&commands), source) {
        for edit in std::mem::take(&mut commands) {
            commands.push(edit);
            if !is_valid(&with(&commands), source) {
                left_out.extend(commands.pop().map(Edit::in_words));
            }
        }
    }
    Ok(Written { text: with(&commands).to_string(), left_out })
}

fn is_valid(document: &DocumentMut, source: &Source) -> bool {
    source.loader.parse(&source.file, &document.to_string(), &[]).is_ok()
}

/// The scenario with those edits that can be keys of its own, and the other edits.
pub(super) fn with_settings<'a>(
    source: &Source,
    edits: &'a [Edit],
    keeping: Keeping,
) -> Result<(DocumentMut, Vec<&'a Edit>), String> {
    let unchanged = |error: &dyn std::fmt::Display| {
        format!("The scenario is not saved or changed, since it cannot be read again: {error}")
    };
    let mut document: DocumentMut = source.text.parse().map_err(|error| unchanged(&error))?;
    // With a map that cannot be read, every edit would seem not to apply.
    source.parse().map_err(|error| unchanged(&error))?;
    // A command would undo a value that holds from the start, so a later edit of its key is one too.
    let own_commands = document.get_mut("commands").map(entries).unwrap_or_default();
    let mut commanded: HashSet<_> =
        own_commands.iter().map(|it| setting(|key| Some(it.get(key)?.as_str()?.into()))).collect();
    let mut commands = Vec::new();
    // What is taken away again must not stand from the start, or a site would be built before its `cancel`.
    let is_taken_away = |edit: &Edit| {
        let name = edit.instructions.first().and_then(|spawn| spawn.get("name"));
        let mut all = edits.iter().flat_map(|edit| &edit.instructions[..]);
        name.is_some()
            && all.any(|it| {
                matches!(it.get("do").as_deref(), Some("cancel" | "remove"))
                    && ["agent", "node", "store"].iter().any(|key| it.get(key) == name)
            })
    };
    for edit in edits {
        let (setting, mut trial) =
            (setting(|key| edit.instructions.first()?.get(key)), document.clone());
        if keeping == Keeping::FromTheStart
            && (!is_taken_away(edit) && place_at_start(&mut trial, &edit.instructions).is_some()
                || !commanded.contains(&setting)
                    && set_at_start(&mut trial, &edit.instructions).is_some())
            && is_valid(&trial, source)
        {
            document = trial;
        } else {
            commanded.insert(setting);
            commands.push(edit);
        }
    }
    Ok((document, commands))
}

/// `None` unless it is the admin's spawn.
fn place_at_start(document: &mut DocumentMut, instructions: &[Instruction]) -> Option<()> {
    let [spawn] = instructions else { return None };
    let list = match spawn.get("do").filter(|_| spawn.get("player").is_none())?.as_str() {
        "spawn-agent" => List::Agents,
        "spawn-node" => List::Nodes,
        "spawn-store" | "build" => List::Stores,
        _ => return None,
    };
    let keys = spawn.entries().filter(|&(key, _)| key != "do");
    design::append(
        document,
        list,
        keys.filter_map(|(key, value)| Some((key, value.parse::<Value>().ok()?))).collect(),
    );
    Some(())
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
        "set-target" if first.get("player").is_none() => {
            let (path, amount) =
                (["targets".into(), first.get("item")?], value_of(first, "amount")?);
            document.entry("targets").or_insert(Item::Table(Table::new()));
            return set(document.as_table_mut(), &path, amount);
        }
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
