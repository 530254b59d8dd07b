//! Naming all that does not come along when a save is carried over.

use std::{collections::HashSet, fmt::Display};

use thorp_core::{ItemId, NodeKey, StoreId, Subject, Thing, View, extension::Extension};
use toml::de::DeTable;

use super::State;
use crate::{
    Run,
    cue::Cue,
    replay::describe,
    text::{counted, excerpt},
    value_text,
};

/// The fields of a whole world that are rules, by how their names begin. The others are how things stand.
const RULES: [&str; 9] = [
    "tick_rate",
    "size",
    "rules.",
    "terrain.map[0].tile_side",
    "terrain.map[0].speeds",
    "terrain.rules",
    "economy.work_radius",
    "economy.recipes",
    "economy.plan",
];

fn stays(field: &str, own: impl Display, other: impl Display) -> String {
    format!("{field} stays {own}, as in the save; the scenario has {other}")
}

/// Only the fields that the `[game]` table gives count, since play changes the others.
pub(super) fn kept_state(saved: &View<'_>, fresh: &View<'_>, text: &str) -> Vec<String> {
    let (root, mut notes) = (DeTable::parse(text).ok(), Vec::new());
    let table = root.as_ref().and_then(|root| root.get_ref().get("game")?.get_ref().as_table());
    if let Some(((saved, fresh), table)) = State::of(saved).zip(State::of(fresh)).zip(table) {
        saved.compare(fresh, "game", &mut |field, values| {
            let is_given =
                field.split(['.', '[']).nth(1).is_some_and(|key| table.contains_key(key));
            if let ([Some(own), Some(other)], true) = (values, is_given) {
                notes.push(stays(field, own, other));
            }
        });
    }
    notes
}

/// Those of the nodes and stores that both have. What differs alike in a whole group is told once.
pub(super) fn kept_settings(run: &Run, patch: &Run) -> Vec<String> {
    let (world, mut told, mut notes) = (patch.world().view(), HashSet::new(), Vec::new());
    let things =
        world.nodes().map(|it| Thing::from(it.id())).chain(world.stores().map(|it| it.id().into()));
    for thing in things {
        let name = patch.names().of(thing);
        let own = run.names().thing(&name).map(|own| settings_of(own, run)).unwrap_or_default();
        for (key, other) in settings_of(thing, patch) {
            if let Some((_, own)) =
                own.iter().find(|(own_key, own)| *own_key == key && *own != other)
                && told.insert((
                    patch.names().group_of(thing),
                    key.clone(),
                    own.clone(),
                    other.clone(),
                ))
            {
                notes.push(stays(&format!("the {key} of `{}`", excerpt(&name)), own, other));
            }
        }
    }
    notes
}

fn settings_of(thing: Thing, run: &Run) -> Vec<(String, String)> {
    match thing {
        Thing::Node(id) => {
            let keys = NodeKey::ALL.iter().filter(|&&key| key != NodeKey::Amount);
            let node = run.world().view().node(id);
            keys.filter_map(|&key| {
                Some((key.name().into(), value_text(node.as_ref()?.spec().get(key), run)))
            })
            .collect()
        }
        Thing::Store(id) => settings_of_store(id, run).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// A building site has its settings from its plan.
fn settings_of_store(id: StoreId, run: &Run) -> Option<Vec<(String, String)>> {
    let world = run.world().view();
    let (store, place) = (world.store(id)?, world.workplace(id));
    if place.is_some_and(|place| place.plan().is_some()) {
        return None;
    }
    let mut settings = Vec::new();
    for item in ItemId::first(world.items().len()) {
        let (stock, name) = (store.stock(item), excerpt(run.names().of_item(item)));
        settings.push((format!("capacity for {name}"), stock.capacity.to_string()));
        settings.push((format!("upkeep in {name}"), value_text(stock.upkeep.into(), run)));
        settings
            .extend(place.map(|place| (format!("want of {name}"), place.want(item).to_string())));
    }
    if let Some(place) = place {
        settings.extend([
            ("workers".into(), place.most_workers().to_string()),
            ("priority".into(), place.priority().to_string()),
        ]);
    }
    Some(settings)
}

pub(super) fn dropped_state(before: &View<'_>, after: &View<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some((before, after)) = State::of(before).zip(State::of(after)) {
        before.compare(after, "game", &mut |field, values| match values {
            [Some(old), Some(new)] => {
                notes.push(format!("{field} was {old}, and the game has made it {new}"))
            }
            [Some(old), None] => notes.push(format!(
                "{field} was {old}, and is dropped, since the game has no such field"
            )),
            _ => {}
        });
    }
    notes
}

/// A command may have set any of these, so a difference need not be the patch's.
pub(super) fn kept_rules(run: &Run, patch: &Run) -> Vec<String> {
    let (mut notes, mut tiles) = (Vec::new(), 0);
    run.world().view().diff(&patch.world().view(), |difference| {
        let field = difference.field().to_string();
        let is_rule = match difference.subject() {
            Subject::Item(_) => {
                !field.starts_with("ledger") && !["economy.made", "economy.used"].contains(&&*field)
            }
            Subject::Buff(_) | Subject::Kind(_) | Subject::Zone(_) => true,
            Subject::World => RULES.iter().any(|rule| field.starts_with(rule)) || field == "zones",
            _ => false,
        };
        tiles += u64::from(matches!(difference.subject(), Subject::Tile(_)));
        if is_rule {
            let described = describe(difference, [run, patch]);
            let (field, [own, other]) = (described.field, described.values);
            // A target has a cell for each faction, and a scenario sets them all.
            let field = field
                .split_once(".economy.targets[")
                .map_or(field.clone(), |(item, _)| format!("the target of {item}"));
            notes.push(stays(&field, own, other));
        }
    });
    notes.dedup();
    if tiles > 0 {
        notes.push(format!(
            "the map stays as in the save; the scenario's differs in {}",
            counted(tiles, "tile")
        ));
    }
    for extension in [Extension::Terrain, Extension::Prudence] {
        match [run, patch].map(|it| it.world().view().capacity_needed().has(extension)) {
            [true, false] => {
                notes.push(format!("the world keeps its {extension}, which the scenario lacks"))
            }
            [false, true] => {
                notes.push(format!("the world stays without the scenario's {extension}"))
            }
            _ => {}
        }
    }
    notes
}

/// The things and the commands are the save's.
pub(super) fn untaken(run: &Run, patch: &Run) -> Vec<String> {
    let things = patch.names().placed_beyond(run.names());
    let mut notes =
        Vec::from_iter(things.map(|name| {
            format!("the save's things stay as they are, without the scenario's {name}")
        }));
    let key = |cue: &Cue| (cue.tick, cue.every, cue.issuer, cue.command.to_bytes());
    let known: HashSet<_> = run.cues_to_come().iter().map(key).collect();
    let is_new =
        |cue: &&Cue| cue.next_from(run.world().tick()).is_some() && !known.contains(&key(cue));
    let commands = patch.cues_to_come().iter().filter(is_new);
    notes.extend(commands.map(|cue| {
        format!(
            "the save's commands stay as they are, without the scenario's `{}` at tick {}",
            cue.verb, cue.tick
        )
    }));
    notes
}
