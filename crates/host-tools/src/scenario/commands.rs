//! `[[commands]]`.

use thorp_core::{
    AgentId, Command, Issuer, Meter, NodeId, NodeKey, NodeSpec, Point, Rate, StoreId, Thing, Tick,
};

use super::{
    document::Document,
    field::{Field, Fields, Result},
    tables::Tables,
    things::{NODE_KEYS, STORE_KEYS},
    values::Vocabulary,
};
use crate::{
    names::{Named, Sort},
    run::Cue,
    text::{excerpt, suggestion},
};

/// A `do`, with the keys that it takes.
type Verb = (&'static str, &'static [&'static [&'static str]]);

const VERBS: &[Verb] = &[
    ("move", &[&["agent", "to", "run"]]),
    ("harvest", &[&["agent", "node"]]),
    ("rest", &[&["agent"]]),
    ("stop", &[&["agent"]]),
    ("drop", &[&["agent"]]),
    ("sleep", &[&["agent"]]),
    ("wake", &[&["agent"]]),
    ("eat", &[&["agent", "item"]]),
    ("equip", &[&["agent", "item"]]),
    ("unequip", &[&["agent", "item"]]),
    ("set-job", &[&["agent", "job"]]),
    ("set-priority", &[&["agent", "value"]]),
    ("set-available", &[&["agent", "value"]]),
    ("claim", &[&["node", "store"]]),
    ("release", &[&["node", "store"]]),
    ("withdraw", &[&["store", "item", "amount"]]),
    ("custom", &[&["tag", "value"]]),
    ("place", &[&["agent", "at"]]),
    ("set-node", &[&["node", "key", "value"]]),
    ("set-capacity", &[&["store", "item", "amount"]]),
    ("set-upkeep", &[&["store", "item", "value"]]),
    ("damage", &[&["agent", "amount"]]),
    ("spend", &[&["agent", "meter", "amount", "quiet"]]),
    ("give", &[&["agent", "store", "item", "amount"]]),
    ("threat", &[&["agent", "duration"]]),
    ("buff", &[&["agent", "buff"]]),
    ("unbuff", &[&["agent", "buff"]]),
    ("set-stat", &[&["agent", "stat", "value"]]),
    ("set-active", &[&["agent", "value"]]),
    ("revive", &[&["agent"]]),
    ("set-rule", &[&["rule", "value"]]),
    ("spawn-agent", &[&["kind", "at", "name", "job", "faction"]]),
    ("spawn-node", &[&["at", "name"], NODE_KEYS]),
    ("spawn-store", &[&["at", "name"], STORE_KEYS]),
    ("remove", &[&["agent", "node", "store"]]),
    ("set-word", &[&["agent", "node", "value"]]),
];

/// The `do` with this name.
pub(crate) fn verb_named(name: &str) -> Option<&'static str> {
    VERBS.iter().map(|&(verb, _)| verb).find(|&verb| verb == name)
}

pub(super) fn verb_of(entry: &Fields<'_>) -> Result<Verb> {
    let verb = entry.require("do")?;
    verb.choose("command", verb.text()?, VERBS, |(verb, _)| verb)
}

/// Reads one entry.
pub(super) struct CueReader<'r, 'a> {
    pub(super) words: Vocabulary<'r>,
    /// A running world checks commands against its tables by itself.
    pub(super) tables: Option<&'r Tables>,
    pub(super) entry: &'r Fields<'a>,
    late_names: Vec<String>,
    settings: Vec<Command>,
}

impl Vocabulary<'_> {
    pub(super) fn cues(
        &self,
        document: &Document<'_>,
        tables: &Tables,
        start: Tick,
    ) -> Result<Vec<Cue>> {
        let mut cues = Vec::new();
        document.each_entry("commands", |_, entry| {
            cues.extend(self.cues_of(entry, Some(tables), start)?);
            Ok(())
        })?;
        Ok(cues)
    }

    /// With `tables` the entry is a scenario's, and its tick counts from `start`. Without, it is
    /// for a running world that stands at `start`.
    pub(super) fn cues_of(
        &self,
        entry: &Fields<'_>,
        tables: Option<&Tables>,
        start: Tick,
    ) -> Result<Vec<Cue>> {
        let (verb, keys) = verb_of(entry)?;
        let common =
            if tables.is_some() { &["tick", "do", "player"][..] } else { &["do", "player"] };
        entry.allow(&[&[common], keys].concat())?;
        let tick = match tables {
            Some(_) => Tick(start.0 + entry.require("tick")?.whole(0..=u64::MAX - start.0)?),
            None => start,
        };
        let player = entry.read("player", |player| player.whole(0..=Issuer::LAST_PLAYER))?;

        let mut reader =
            CueReader { words: *self, tables, entry, late_names: Vec::new(), settings: Vec::new() };
        let commands =
            if verb == "set-rule" { reader.rule_commands()? } else { vec![reader.command(verb)?] };
        if player.is_some() && commands.iter().any(Command::needs_admin) {
            entry.source.warn(
                &entry.place,
                format_args!("`{verb}` needs the admin, so a player's will be refused"),
            );
        }
        let spawn_name = entry.read("name", Field::name)?.map(String::from);
        let cue = |command| Cue {
            tick,
            line: entry.source.line(entry.place.offset),
            verb,
            issuer: player.map_or(Issuer::Admin, Issuer::Player),
            command,
            late_names: reader.late_names.clone(),
            spawn_name: spawn_name.clone(),
            settings: reader.settings.clone(),
        };
        Ok(commands.into_iter().map(cue).collect())
    }
}

impl CueReader<'_, '_> {
    fn command(&mut self, verb: &str) -> Result<Command> {
        let (words, entry) = (self.words, self.entry);
        let item = || words.item(&entry.require("item")?);
        let buff = || words.buff(&entry.require("buff")?);
        let job = || entry.optional("job", |job| words.job(job));
        let (amount, value) = (|| entry.require("amount"), || entry.require("value"));
        let flag = |key| Ok(entry.read(key, Field::flag)?.unwrap_or(false));

        Ok(match verb {
            "move" => {
                Command::Move { agent: self.agent()?, to: self.point("to")?, run: flag("run")? }
            }
            "harvest" => Command::Harvest { agent: self.agent()?, node: self.node()? },
            "rest" => Command::Rest { agent: self.agent()? },
            "stop" => Command::Stop { agent: self.agent()? },
            "drop" => Command::Drop { agent: self.agent()? },
            "sleep" => Command::Sleep { agent: self.agent()? },
            "wake" => Command::Wake { agent: self.agent()? },
            "eat" => Command::Eat { agent: self.agent()?, item: item()? },
            "equip" => Command::Equip { agent: self.agent()?, item: item()? },
            "unequip" => Command::Unequip { agent: self.agent()?, item: item()? },
            "set-job" => Command::SetJob { agent: self.agent()?, job: job()? },
            "set-priority" => {
                Command::SetPriority { agent: self.agent()?, priority: value()?.priority()? }
            }
            "set-available" => {
                Command::SetAvailable { agent: self.agent()?, available: value()?.flag()? }
            }
            "claim" => Command::Claim { site: self.one_of(&[Sort::Node, Sort::Store])? },
            "release" => Command::Release { site: self.one_of(&[Sort::Node, Sort::Store])? },
            "withdraw" => Command::Withdraw {
                store: self.store()?,
                item: item()?,
                amount: amount()?.units()?,
            },
            "custom" => Command::Custom {
                tag: entry.require("tag")?.units()?,
                value: entry.read("value", |value| value.whole(i64::MIN..=i64::MAX))?.unwrap_or(0),
            },
            "place" => Command::Place { agent: self.agent()?, at: self.point("at")? },
            "set-node" => {
                let key = entry.require("key")?;
                let key = key.choose("key of a node", key.text()?, NodeKey::ALL, NodeKey::name)?;
                Command::SetNode {
                    node: self.node()?,
                    key,
                    value: words.value(&value()?, key.domain())?,
                }
            }
            "set-capacity" => Command::SetCapacity {
                store: self.store()?,
                item: item()?,
                amount: amount()?.units()?,
            },
            "set-upkeep" => Command::SetUpkeep {
                store: self.store()?,
                item: item()?,
                rate: words.upkeep(&value()?)?,
            },
            "damage" => Command::Damage { agent: self.agent()?, amount: amount()?.amount()? },
            "spend" => {
                let meter = entry.require("meter")?;
                let meter = meter.choose("meter", meter.text()?, Meter::ALL, Meter::name)?;
                Command::Spend {
                    agent: self.agent()?,
                    meter,
                    amount: amount()?.amount()?,
                    quiet: flag("quiet")?,
                }
            }
            "give" => Command::Give {
                to: self.one_of(&[Sort::Agent, Sort::Store])?,
                item: item()?,
                amount: amount()?.units()?,
            },
            "threat" => Command::Threat {
                agent: self.agent()?,
                duration: words.duration(&entry.require("duration")?)?,
            },
            "buff" => Command::Buff { agent: self.agent()?, buff: buff()? },
            "unbuff" => Command::Unbuff { agent: self.agent()?, buff: buff()? },
            "set-stat" => {
                let stat = entry.require("stat")?;
                let stat = words.stat(&stat, stat.text()?)?;
                let own = entry.optional("value", |value| words.value(value, stat.domain()))?;
                Command::SetStat { agent: self.agent()?, stat, value: own.into() }
            }
            "set-active" => Command::SetActive { agent: self.agent()?, active: value()?.flag()? },
            "revive" => Command::Revive { agent: self.agent()? },
            "spawn-agent" => Command::SpawnAgent {
                kind: words.kind(&entry.require("kind")?)?,
                at: self.point("at")?,
                job: job()?,
                faction: entry.read("faction", Field::faction)?.unwrap_or_default(),
            },
            "spawn-node" => self.spawn_node()?,
            "spawn-store" => self.spawn_store()?,
            "set-word" => Command::SetWord {
                thing: self.one_of(&[Sort::Agent, Sort::Node])?,
                word: value()?.units()?,
            },
            _ => Command::Remove { thing: self.one_of(&[Sort::Agent, Sort::Node, Sort::Store])? },
        })
    }

    fn spawn_node(&mut self) -> Result<Command> {
        let (plan, amount) = (self.words.node(self.entry)?, self.entry.require("amount")?.units()?);
        let plain = NodeSpec::new(self.words.time, amount);
        for &key in NodeKey::ALL.iter().filter(|&&key| plan.spec.get(key) != plain.get(key)) {
            self.settings.push(Command::SetNode {
                node: NodeId::DANGLING,
                key,
                value: plan.spec.get(key),
            });
        }
        Ok(Command::SpawnNode { item: plan.item, at: self.point("at")?, amount })
    }

    fn spawn_store(&mut self) -> Result<Command> {
        let (plan, store) = (self.words.store(self.entry)?, StoreId::DANGLING);
        for shelf in plan.shelves {
            let item = shelf.item;
            self.settings.push(Command::SetCapacity { store, item, amount: shelf.capacity });
            self.settings.extend((shelf.stock > 0).then_some(Command::Give {
                to: store.into(),
                item,
                amount: shelf.stock,
            }));
            self.settings.extend((shelf.upkeep != Rate::ZERO).then_some(Command::SetUpkeep {
                store,
                item,
                rate: shelf.upkeep,
            }));
        }
        Ok(Command::SpawnStore { at: self.point("at")?, faction: plan.faction })
    }

    /// A place outside the world is for the world to refuse, as it would a player's.
    fn point(&self, key: &str) -> Result<Point> {
        let field = self.entry.require(key)?;
        let point = field.pair()?;
        if let Some(problem) = self.words.outside(point) {
            field
                .source
                .warn(&field.place, format_args!("{problem}, so the command will be refused"));
        }
        Ok(point)
    }

    fn agent(&mut self) -> Result<AgentId> {
        self.slot(Sort::Agent).map(|slot| AgentId::new(slot, 0))
    }

    fn node(&mut self) -> Result<NodeId> {
        self.slot(Sort::Node).map(|slot| NodeId::new(slot, 0))
    }

    fn store(&mut self) -> Result<StoreId> {
        self.slot(Sort::Store).map(|slot| StoreId::new(slot, 0))
    }

    fn one_of(&mut self, sorts: &[Sort]) -> Result<Thing> {
        let mut given = sorts.iter().filter(|sort| self.entry.get(sort.word()).is_some());
        if let (Some(&sort), None) = (given.next(), given.next()) {
            return self.slot(sort).map(|slot| sort.thing(slot, 0));
        }
        let keys: Vec<String> = sorts.iter().map(|sort| format!("`{}`", sort.word())).collect();
        Err(self.entry.error(format_args!("give exactly one of {}", keys.join(" and "))))
    }

    /// The slot of the thing that the entry names. One that is yet to be spawned has none.
    fn slot(&mut self, sort: Sort) -> Result<u32> {
        let field = self.entry.require(sort.word())?;
        let (name, names) = (field.text()?, self.words.names);
        let running = names.thing(name).and_then(Sort::of).filter(|_| self.tables.is_none());
        match names.named(name).or(running.map(|(sort, ..)| Named::Spawned(sort))) {
            Some(Named::Placed(own, slot)) if own == sort => Ok(slot),
            Some(Named::Spawned(own)) if own == sort => {
                self.late_names.push(name.into());
                Ok(AgentId::DANGLING.slot())
            }
            _ => {
                let advice = suggestion(name, names.samples(sort));
                Err(field.error(format_args!(
                    "there is no {} `{}`; {advice}",
                    sort.word(),
                    excerpt(name)
                )))
            }
        }
    }
}
