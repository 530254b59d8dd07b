//! The form of each command. It follows from the core's schema; this adds headings and first values.

use Input::*;
use thorp_core::schema::{self, FieldSort, ThingSort, Verb};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Input {
    /// A thing of one of these sorts, which is then the key.
    Thing(&'static [ThingSort]),
    Place,
    /// One of the eight points of the compass.
    Direction,
    /// Tiles on the map. Choosing them gives the command.
    Area,
    Ground,
    Item,
    Job,
    Jobs,
    Recipe,
    Plan,
    Kind,
    Buff,
    Meter,
    Stat,
    NodeKey,
    StoreKey,
    Rule,
    /// The value of the stat, the key or the rule that was chosen before it.
    Setting,
    Flag,
    Whole(i64),
    /// A number, a rate or a duration.
    Amount(&'static str),
    /// The same, as a table with the chosen item for its key.
    OfItem(&'static str),
    Name,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) key: &'static str,
    pub(super) input: Input,
    pub(super) is_optional: bool,
}

const fn must(key: &'static str, input: Input) -> Field {
    Field { key, input, is_optional: false }
}

const fn may(key: &'static str, input: Input) -> Field {
    Field { key, input, is_optional: true }
}

/// A command that is not listed comes last under the last.
#[rustfmt::skip]
const HEADINGS: [(&str, &[&str]); 6] = [
    ("Orders", &["move", "steer", "harvest", "rest", "stop", "sleep", "wake", "eat", "equip", "unequip"]),
    ("Work", &["set-job", "set-priority", "set-available", "drop", "claim", "release", "withdraw", "set-home"]),
    ("Fate", &["damage", "spend", "threat", "buff", "unbuff", "give", "place", "revive", "set-active"]),
    ("Building", &["spawn-agent", "spawn-node", "spawn-store", "remove", "paint"]),
    ("Economy", &["build", "cancel", "set-want", "set-store", "set-target", "set-jobs", "add-recipe"]),
    ("Numbers and more", &["set-rule", "set-stat", "set-node", "set-capacity", "set-upkeep"]),
];

pub(super) fn by_heading(
    verbs: impl Iterator<Item = &'static Verb>,
) -> [(&'static str, Vec<&'static Verb>); HEADINGS.len()] {
    let mut groups = HEADINGS.map(|(heading, _)| (heading, Vec::new()));
    let place = |verb: &Verb| {
        let within = |group: usize| HEADINGS[group].1.iter().position(|&it| it == verb.name);
        let listed = (0..HEADINGS.len()).find_map(|group| Some((group, within(group)?)));
        listed.unwrap_or((HEADINGS.len() - 1, usize::MAX))
    };
    let mut verbs = Vec::from_iter(verbs);
    verbs.sort_by_key(|verb| place(verb));
    verbs.into_iter().for_each(|verb| groups[place(verb).0].1.push(verb));
    groups
}

/// Its name in plain words.
pub(super) fn title(verb: &Verb) -> String {
    let words = match verb.name {
        "set-job" => "give a job",
        "set-jobs" => "give several jobs",
        "set-priority" => "worker's priority",
        "set-available" => "availability",
        "set-home" => "move its home",
        "set-active" => "sign in or out",
        "unbuff" => "end a buff",
        "threat" => "threaten",
        "spawn-agent" => "new agent",
        "spawn-node" => "new node",
        "spawn-store" => "new store",
        "set-want" => "store's want",
        "set-store" => "store's crew or priority",
        "set-target" => "target",
        "add-recipe" => "add a recipe",
        "set-rule" => "change a rule",
        "set-stat" => "agent's stat",
        "set-node" => "node's setting",
        "set-capacity" => "store's capacity",
        "set-upkeep" => "store's upkeep",
        "set-word" => "game's own number",
        "custom" => "game's own command",
        other => other,
    };
    crate::words::spaced(words)
}

pub(super) fn effect(verb: &Verb) -> String {
    verb.summary.replace('`', "")
}

/// Those of the command, and then what a scenario may also say of a thing that it spawns.
pub(super) fn form(verb: &Verb) -> Vec<Field> {
    const NAME: Field = may("name", Name);
    let more: &[Field] = match verb.name {
        "spawn-agent" | "build" => &[NAME],
        "spawn-node" => &[
            NAME,
            may("max", Whole(20)),
            may("regrow", Amount("10s")),
            may("gather", Amount("1/s")),
            may("workers", Whole(1)),
            may("priority", Whole(0)),
        ],
        "spawn-store" => &[
            NAME,
            must("item", Item),
            must("capacity", OfItem("200")),
            may("stock", OfItem("100")),
            may("upkeep", OfItem("6/min")),
        ],
        _ => &[],
    };
    let own = verb.fields.iter().map(|field| Field {
        key: field.key,
        input: input(verb, field),
        is_optional: field.is_optional && field.sort != FieldSort::Flag,
    });
    own.chain(more.iter().copied()).collect()
}

fn input(verb: &Verb, field: &schema::Field) -> Input {
    match field.sort {
        FieldSort::Thing(sorts) => Thing(sorts),
        FieldSort::Place => Place,
        FieldSort::Direction => Direction,
        FieldSort::Area => Area,
        FieldSort::Ground => Ground,
        FieldSort::Item => Item,
        FieldSort::Buff => Buff,
        FieldSort::Kind => Kind,
        FieldSort::Job => Job,
        FieldSort::Jobs => Jobs,
        FieldSort::Recipe => Recipe,
        FieldSort::Plan => Plan,
        FieldSort::StoreKey => StoreKey,
        FieldSort::Flag => Flag,
        FieldSort::Units if verb.name == "spawn-node" => Whole(20),
        FieldSort::Units if verb.name == "set-capacity" => Whole(200),
        FieldSort::Units if matches!(verb.name, "set-want" | "set-target") => Whole(10),
        FieldSort::Units | FieldSort::Priority => Whole(1),
        FieldSort::Faction | FieldSort::Whole => Whole(0),
        FieldSort::Points if verb.name == "damage" => Amount("20"),
        FieldSort::Points => Amount("10"),
        FieldSort::Rate => Amount("6/min"),
        FieldSort::Duration => Amount("10s"),
        FieldSort::Meter => Meter,
        FieldSort::Stat => Stat,
        FieldSort::NodeKey => NodeKey,
        FieldSort::Rule => Rule,
        FieldSort::Setting => Setting,
    }
}
