//! The keys that the forms offer. Renaming follows the same lists, to find where a name is used.

use Input::*;

use super::Sort::{self, Buff, Ground, Item, Job, Kind, Plan, Recipe};
use crate::pictures::{HATS, PICTURES};

#[derive(Clone, Copy)]
pub(crate) enum Input {
    /// A number, a rate, a duration or a place. The text is what holds without it.
    Plain(&'static str),
    Text,
    /// With what holds without it.
    Flag(bool),
    /// One of some words, or none.
    Word(fn() -> Vec<&'static str>),
    Colour,
    One(Sort),
    Many(Sort),
    /// Or `true`, for all of them.
    ManyOrAll(Sort),
    /// A table with names for its keys, and the value that a new key gets.
    Amounts(Sort, &'static str),
    /// The same with stats for its keys.
    Stats,
    /// A table that may be left out, and what a new one holds.
    Part(&'static [Field], &'static str),
    /// A table that only groups keys.
    Group(&'static [Field]),
}

pub(crate) struct Field {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    pub(crate) input: Input,
    /// An entry has only one of those that are.
    pub(super) is_exclusive: bool,
}

const fn field(key: &'static str, label: &'static str, input: Input) -> Field {
    Field { key, label, input, is_exclusive: false }
}

const fn plain(key: &'static str, default: &'static str) -> Field {
    field(key, key, Plain(default))
}

const fn either(key: &'static str, label: &'static str, input: Input) -> Field {
    Field { key, label, input, is_exclusive: true }
}

const COLOUR: Field = field("colour", "colour", Colour);
const PRIORITY: Field = plain("priority", "0");
const MAX: Field = plain("max", "100");

const RULES: &[Field] = &[
    field("conduct", "conduct", Word(|| vec!["simple", "prudent"])),
    field("starving_buff", "starving buff", One(Buff)),
];

pub(crate) const WORLD: &[Field] = &[
    field("name", "name", Text),
    plain("seed", "0"),
    plain("size", "[width, height]"),
    field("ticks_per_second", "ticks a second", Plain("10")),
    field("rules", "", Group(RULES)),
    field("targets", "targets", Amounts(Item, "100")),
];

const FOOD: &[Field] = &[
    plain("satiation", "0"),
    plain("energy", "0"),
    plain("health", "0"),
    plain("stamina", "0"),
    field("buffs", "buffs", Many(Buff)),
    field("in_combat", "in combat", Flag(false)),
];

pub(super) const ITEM: &[Field] = &[
    field("picture", "picture", Word(|| PICTURES.map(|(name, _)| name).into())),
    COLOUR,
    field("equip", "equips for", One(Buff)),
    field("food", "is food", Part(FOOD, "{ satiation = 25, energy = 15 }")),
];

pub(super) const RECIPE: &[Field] = &[
    field("inputs", "uses", Amounts(Item, "1")),
    field("outputs", "makes", Amounts(Item, "1")),
    plain("time", ""),
];

pub(super) const JOB: &[Field] = &[
    either("items", "gathers", Many(Item)),
    either("recipes", "or makes", Many(Recipe)),
    either("hauls", "or hauls", ManyOrAll(Item)),
    either("builds", "or builds", ManyOrAll(Plan)),
];

pub(super) const BUFF: &[Field] = &[
    plain("duration", "for good"),
    field("group", "group", Text),
    PRIORITY,
    field("percent", "percent", Stats),
    field("flat", "flat", Stats),
];

const ENERGY: &[Field] = &[
    MAX,
    plain("low", "30"),
    plain("safe", "70"),
    plain("rest", "0.5/tick"),
    plain("forage_radius", "32"),
    plain("cost", "by motion"),
];
const HEALTH: &[Field] = &[MAX, plain("active", "0"), plain("passive", "0.25/s")];
const STAMINA: &[Field] = &[
    MAX,
    plain("active", "0"),
    plain("passive", "0.25/s"),
    plain("running", "2/s"),
    plain("gathering", "0.2/s"),
];
const SATIATION: &[Field] =
    &[MAX, plain("rate", "-1/min"), plain("hungry", "30"), plain("fed", "70")];
const MOVEMENT: &[Field] =
    &[plain("walk", "3/s"), plain("run", "6/s"), plain("wander_radius", "0")];
const WORK: &[Field] =
    &[plain("carry", "40"), plain("productivity", "1"), plain("tired_below", "50")];

pub(super) const KIND: &[Field] = &[
    field("picture", "picture", Word(|| HATS.map(|(name, _)| name).into())),
    COLOUR,
    field("autonomous", "autonomous", Flag(true)),
    field("energy", "has energy", Part(ENERGY, "{}")),
    field("health", "has health", Part(HEALTH, "{}")),
    field("satiation", "gets hungry", Part(SATIATION, "{}")),
    field("stamina", "has stamina", Part(STAMINA, "{}")),
    field("movement", "moves", Part(MOVEMENT, "{}")),
    field("work", "works", Part(WORK, "{}")),
];

pub(super) const PLAN: &[Field] = &[
    field("needs", "needs", Amounts(Item, "10")),
    plain("time", ""),
    plain("workers", "1"),
    field("ground", "paints", One(Ground)),
    field("size", "over tiles", Plain("[1, 1]")),
    either("store", "is a store", Part(PLANNED_STORE, "{ capacity = {} }")),
    either("node", "is a node", Part(NODE, r#"{ amount = 0, max = 20, regrow = "10s" }"#)),
];

pub(super) const GROUND: &[Field] = &[plain("speed", "1"), field("sign", "sign", Text)];

pub(super) const AGENT: &[Field] = &[
    field("kind", "kind", One(Kind)),
    field("job", "jobs", Many(Job)),
    PRIORITY,
    plain("faction", "0"),
    plain("energy", "full"),
    plain("health", "full"),
    plain("satiation", "full"),
    field("pockets", "pockets", Amounts(Item, "1")),
];

pub(super) const NODE: &[Field] = &[
    field("item", "item", One(Item)),
    plain("amount", ""),
    plain("max", "amount"),
    plain("regrow", "never"),
    plain("gather", "2/s"),
    plain("workers", "3"),
    PRIORITY,
];

pub(super) const STORE: &[Field] = &[
    field("recipes", "recipes", Many(Recipe)),
    plain("workers", "1"),
    plain("priority", "by sort"),
    field("capacity", "room for", Amounts(Item, "100")),
    field("stock", "starts with", Amounts(Item, "10")),
    field("want", "wants", Amounts(Item, "10")),
    field("upkeep", "uses up", Amounts(Item, "6/min")),
    plain("faction", "all"),
];
/// It has the faction of its site.
const PLANNED_STORE: &[Field] = STORE.split_at(STORE.len() - 1).0;

pub(super) const SITE: &[Field] = &[
    field("plan", "plan", One(Plan)),
    plain("workers", "by plan"),
    plain("priority", "2"),
    plain("faction", "all"),
    field("stock", "starts with", Amounts(Item, "1")),
];

pub(super) const ZONE: &[Field] = &[field("buff", "buff", One(Buff)), plain("radius", "")];

/// No form shows a command, but these of its keys hold names.
pub(super) const COMMAND: &[Field] = &[
    field("item", "", One(Item)),
    field("buff", "", One(Buff)),
    field("kind", "", One(Kind)),
    field("job", "", Many(Job)),
    field("jobs", "", Many(Job)),
    field("recipe", "", One(Recipe)),
    field("plan", "", One(Plan)),
    field("ground", "", One(Ground)),
];
