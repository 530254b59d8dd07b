//! `[[commands]]`.

use thorp_core::{
    AgentId, Command, FoodKey, Issuer, KindKey, Meter, NodeId, NodeKey, NodeSpec, Point, Rate,
    RuleKey, RulesKey, StoreId, Thing, Tick,
};

use super::{
    field::{Field, Fields, Result, split_key},
    tables::{MOTIONS, Tables},
    things::{NODE_KEYS, STORE_KEYS},
    values::Vocabulary,
};
use crate::{
    names::{Named, Sort},
    run::Cue,
    text::{excerpt, suggestion},
};

/// Each `do`, with the keys that it takes.
const VERBS: &[(&str, &[&[&str]])] = &[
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
];

/// The `do` with this name.
pub(crate) fn verb_named(name: &str) -> Option<&'static str> {
    VERBS.iter().map(|&(verb, _)| verb).find(|&verb| verb == name)
}

/// Reads one entry.
struct CueReader<'r, 'a> {
    words: Vocabulary<'r>,
    tables: &'r Tables,
    entry: &'r Fields<'a>,
    late_names: Vec<String>,
    settings: Vec<Command>,
}

impl Vocabulary<'_> {
    pub(super) fn cues(&self, root: &Fields<'_>, tables: &Tables, start: Tick) -> Result<Vec<Cue>> {
        let mut cues = Vec::new();
        for entry in root.tables_of("commands")? {
            let verb = entry.require("do")?;
            let (verb, keys) = verb.choose("command", verb.text()?, VERBS, |(verb, _)| verb)?;
            entry.allow(&[&[&["tick", "do", "player"][..]], keys].concat())?;
            let tick = Tick(start.0 + entry.require("tick")?.whole(0..=u64::MAX - start.0)?);
            let player = entry.read("player", |player| player.whole(0..=Issuer::LAST_PLAYER))?;

            let mut reader = CueReader {
                words: *self,
                tables,
                entry: &entry,
                late_names: Vec::new(),
                settings: Vec::new(),
            };
            let commands = if verb == "set-rule" {
                reader.rule_commands()?
            } else {
                vec![reader.command(verb)?]
            };
            if player.is_some() && commands.iter().any(Command::needs_admin) {
                root.source.warn(
                    &entry.place,
                    format_args!("`{verb}` needs the admin, so a player's will be refused"),
                );
            }
            let spawn_name = entry.read("name", Field::name)?.map(String::from);
            cues.extend(commands.into_iter().map(|command| Cue {
                tick,
                line: root.source.line(entry.place.offset),
                verb,
                issuer: player.map_or(Issuer::Admin, Issuer::Player),
                command,
                late_names: reader.late_names.clone(),
                spawn_name: spawn_name.clone(),
                settings: reader.settings.clone(),
            }));
        }
        Ok(cues)
    }
}

impl CueReader<'_, '_> {
    fn command(&mut self, verb: &str) -> Result<Command> {
        let (words, entry) = (self.words, self.entry);
        let item = || words.item(&entry.require("item")?);
        let buff = || words.buff(&entry.require("buff")?);
        let job = || entry.read("job", |job| words.job(job));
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
                let own = entry.read("value", |value| words.value(value, stat.domain()))?;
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

    /// One command, or four for a kind's whole `cost`.
    fn rule_commands(&self) -> Result<Vec<Command>> {
        let (rule, value) = (self.entry.require("rule")?, self.entry.require("value")?);
        let parts = split_key(rule.text()?);
        let parts: Vec<&str> = parts.iter().map(String::as_str).collect();
        let keys = match parts[..] {
            ["kinds", _, "energy", "cost"] => {
                MOTIONS.map(|motion| self.rule_key(&rule, &[&parts[..], &[motion]].concat())).into()
            }
            _ => vec![self.rule_key(&rule, &parts)],
        };
        let command = |key: RuleKey| {
            Ok(Command::SetRule { key, value: self.words.value(&value, key.domain())? })
        };
        keys.into_iter().map(|key| command(key?)).collect()
    }

    fn rule_key(&self, rule: &Field<'_>, parts: &[&str]) -> Result<RuleKey> {
        let words = self.words;
        Ok(match *parts {
            [key] | ["rules", key] => {
                RuleKey::World(rule.choose("rule", key, RulesKey::ALL, RulesKey::name)?)
            }
            ["items", name, "food", key] => {
                let item = words.item_named(rule, name)?;
                if self.tables.items[item.index()].1.food().is_none() {
                    return Err(
                        rule.error(format_args!("the item `{}` is not food", excerpt(name)))
                    );
                }
                RuleKey::Food(
                    item,
                    rule.choose("number of a food", key, FoodKey::ALL, FoodKey::name)?,
                )
            }
            ["kinds", name, ref key @ ..] => {
                let kind = words.kind_named(rule, name)?;
                let key =
                    rule.choose("key of a kind", &key.join("."), KindKey::ALL, KindKey::name)?;
                if let Some(part) =
                    key.part().filter(|&part| !self.tables.kinds[kind.index()].1.has(part))
                {
                    return Err(
                        rule.error(format_args!("the kind `{}` has no {part} part", excerpt(name)))
                    );
                }
                RuleKey::Kind(kind, key)
            }
            ["buffs", name, "priority"] => RuleKey::BuffPriority(words.buff_named(rule, name)?),
            ["buffs", name, "duration"] => RuleKey::BuffDuration(words.buff_named(rule, name)?),
            ["buffs", name, "flat", stat] => {
                RuleKey::BuffFlat(words.buff_named(rule, name)?, words.stat(rule, stat)?)
            }
            ["buffs", name, "percent", stat] => {
                RuleKey::BuffPercent(words.buff_named(rule, name)?, words.stat(rule, stat)?)
            }
            _ => {
                return Err(rule.expected(
                    "a key of [rules], or one such as \"items.berry.food.energy\", \"kinds.villager.energy.low\", \
                     \"buffs.weak.duration\" or \"buffs.weak.percent.speed\"",
                ));
            }
        })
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
        match names.named(name) {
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
