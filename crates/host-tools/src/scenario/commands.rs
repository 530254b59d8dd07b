//! `[[commands]]`, read by the core's schema.

use std::num::NonZero;

use thorp_core::{
    AgentId, Command, Issuer, Meter, NodeId, NodeKey, NodeSpec, Point, Thing, Tick,
    economy::{self, StoreKey},
    schema::{self, Argument, FieldSort, ThingSort, Verb},
};

use super::{
    document::Document,
    economy::EconomyTables,
    field::{Field, Fields, Result},
    stores::STORE_KEYS,
    tables::Tables,
    things::NODE_KEYS,
    values::Vocabulary,
};
use crate::{
    cue::{self, Cue},
    names::{Named, Sort},
    text::{excerpt, suggestion},
};

pub(super) fn verb_of(entry: &Fields<'_>) -> Result<&'static Verb> {
    let verb = entry.require("do")?;
    verb.choose("command", verb.text()?, &Vec::from_iter(Verb::all()), |verb| verb.name)
}

/// The keys of its fields. What a command spawns may also have a name, and all that an entry of
/// `[[nodes]]` or `[[stores]]` has.
fn keys_of(verb: &Verb) -> Vec<&'static str> {
    let own = verb.fields.iter().flat_map(|field| match field.sort {
        FieldSort::Thing(sorts) => sorts.iter().map(|sort| sort.word()).collect(),
        FieldSort::Area => vec!["at", "within"],
        _ => vec![field.key],
    });
    match verb.name {
        "spawn-node" => [&["at", "name", "word"], NODE_KEYS].concat(),
        "spawn-store" => [&["at", "name", "word"], STORE_KEYS].concat(),
        "spawn-agent" => own.chain(["name", "word"]).collect(),
        _ => own.chain(spawned_sort(verb).map(|_| "name")).collect(),
    }
}

pub(super) fn spawned_sort(verb: &Verb) -> Option<Sort> {
    match verb.name {
        "build" => Some(Sort::Store),
        name => Sort::named(name.strip_prefix("spawn-")?),
    }
}

/// Reads one entry.
pub(super) struct CueReader<'r, 'a> {
    pub(super) words: Vocabulary<'r>,
    /// A running world checks commands against its tables by itself.
    pub(super) tables: Option<&'r Tables>,
    pub(super) entry: &'r Fields<'a>,
    group: Option<[u32; 2]>,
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
            cues.extend(self.cues_of(entry, Some(tables), &tables.economy, start)?);
            Ok(())
        })?;
        cue::rank(&mut cues);
        Ok(cues)
    }

    /// A count of ticks, or a duration.
    fn ticks(&self, field: &Field<'_>, most: u64) -> Result<u64> {
        if field.value.as_str().is_none_or(|it| it.trim().parse::<f64>().is_ok()) {
            return field.whole(0..=most);
        }
        let ticks = Some(self.duration(field)?.0.into()).filter(|&it| it <= most);
        ticks.ok_or_else(|| field.expected(format_args!("at most {most} ticks")))
    }

    fn every(&self, entry: &Fields<'_>) -> Result<Option<NonZero<u64>>> {
        entry.optional("every", |every| {
            let ticks = NonZero::new(self.ticks(every, u64::MAX)?)
                .ok_or_else(|| every.error("it must be at least one tick"))?;
            match entry.get("name") {
                Some(name) => {
                    Err(name
                        .error("a name stands for one thing, so a command with `every` has none"))
                }
                None => Ok(ticks),
            }
        })
    }

    /// With `tables` the entry is a scenario's, and its tick counts from `start`. Without, it is
    /// for a running world that stands at `start`.
    pub(super) fn cues_of(
        &self,
        entry: &Fields<'_>,
        tables: Option<&Tables>,
        economy: &EconomyTables,
        start: Tick,
    ) -> Result<Vec<Cue>> {
        let verb = verb_of(entry)?;
        let common = if tables.is_some() {
            &["tick", "every", "do", "player"][..]
        } else {
            &["do", "player"]
        };
        entry.allow(&[common, &keys_of(verb)])?;
        let tick = match tables {
            Some(_) => Tick(start.0 + self.ticks(&entry.require("tick")?, u64::MAX - start.0)?),
            None => start,
        };
        let every = self.every(entry)?;
        let player = entry.read("player", |player| player.whole(0..=Issuer::LAST_PLAYER))?;

        let mut reader = CueReader {
            words: *self,
            tables,
            entry,
            group: None,
            late_names: Vec::new(),
            settings: Vec::new(),
        };
        let commands = match verb.name {
            "spawn-node" => vec![reader.spawn_node()?],
            "spawn-store" => vec![reader.spawn_store(economy)?],
            _ => reader.commands(verb)?,
        };
        let commands = reader.with_all_jobs(commands)?;
        let word = spawned_sort(verb).zip(entry.read("word", Field::units)?);
        reader.settings.extend(
            word.map(|(sort, word)| Command::SetWord { thing: sort.thing(u32::MAX, 0), word }),
        );
        let (needs_admin, verb) = (verb.needs_admin, verb.name);
        if player.is_some() && needs_admin {
            entry.source.warn(
                &entry.place,
                format_args!("`{verb}` needs the admin, so a player's will be refused"),
            );
        }
        let spawn_name = entry.read("name", Field::name)?.map(String::from);
        let cue = |command| Cue {
            tick,
            every,
            rank: 0,
            group: reader.group,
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
    /// One command, unless a field stands for several values.
    fn commands(&mut self, verb: &Verb) -> Result<Vec<Command>> {
        let mut lists = vec![Vec::<Argument>::new()];
        for field in verb.fields {
            for list in std::mem::take(&mut lists) {
                let arguments = self.arguments(field, list.last().copied())?;
                lists.extend(arguments.into_iter().map(|it| [&list[..], &[it]].concat()));
            }
        }
        let command = |list| verb.command(list).expect("each is read as its field's sort");
        Ok(lists.into_iter().map(command).collect())
    }

    fn arguments(
        &mut self,
        field: &schema::Field,
        before: Option<Argument>,
    ) -> Result<Vec<Argument>> {
        let (entry, key) = (self.entry, field.key);
        let read = |given: &Field<'_>| self.values(given, field.sort, before);
        let given = match field.sort {
            FieldSort::Thing(sorts) => return Ok(vec![self.thing(sorts)?.into()]),
            FieldSort::Area => {
                return Ok(vec![self.words.area(entry, |it| self.point(it))?.into()]);
            }
            _ if !field.is_optional => Some(read(&entry.require(key)?)?),
            sort if field.may_be_none || sort == FieldSort::Setting => entry.optional(key, read)?,
            _ => entry.read(key, read)?,
        };
        Ok(given.unwrap_or(vec![Argument::None]))
    }

    fn values(
        &self,
        field: &Field<'_>,
        sort: FieldSort,
        before: Option<Argument>,
    ) -> Result<Vec<Argument>> {
        let words = self.words;
        Ok(vec![match sort {
            FieldSort::Thing(_) => unreachable!("a thing goes by the word for its sort"),
            FieldSort::Area => unreachable!("an area goes by `at` or `within`"),
            FieldSort::Ground => words.ground(field)?.into(),
            FieldSort::Place => self.point(field)?.into(),
            FieldSort::Item => words.item(field)?.into(),
            FieldSort::Buff => words.buff(field)?.into(),
            FieldSort::Kind => words.kind(field)?.into(),
            FieldSort::Job if field.value.is_array() => words.jobs(field)?.iter().next().into(),
            FieldSort::Job => words.job(field)?.into(),
            FieldSort::Jobs => words.jobs(field)?.into(),
            FieldSort::Recipe => words.recipe(field)?.into(),
            FieldSort::Plan => words.plan(field)?.into(),
            FieldSort::StoreKey => {
                field.choose("key of a store", field.text()?, StoreKey::ALL, StoreKey::name)?.into()
            }
            FieldSort::Faction => words.faction(field)?.into(),
            FieldSort::Direction => field.pair()?.into(),
            FieldSort::Flag => field.flag()?.into(),
            FieldSort::Units => field.units()?.into(),
            FieldSort::Priority => field.priority()?.into(),
            FieldSort::Whole => field.whole(i64::MIN..=i64::MAX)?.into(),
            FieldSort::Points => field.amount()?.into(),
            FieldSort::Rate => words.upkeep(field)?.into(),
            FieldSort::Duration => words.duration(field)?.into(),
            FieldSort::Meter => {
                field.choose("meter", field.text()?, Meter::ALL, Meter::name)?.into()
            }
            FieldSort::Stat => words.stat(field, field.text()?)?.into(),
            FieldSort::NodeKey => {
                field.choose("key of a node", field.text()?, NodeKey::ALL, NodeKey::name)?.into()
            }
            FieldSort::Rule => {
                return Ok(self.rule_keys(field)?.into_iter().map(Into::into).collect());
            }
            FieldSort::Setting => {
                let domain = before.and_then(Argument::domain).expect("a setting follows its key");
                words.value(field, domain)?.into()
            }
        }])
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
        Ok(Command::SpawnNode {
            item: plan.item,
            at: self.point(&self.entry.require("at")?)?,
            amount,
        })
    }

    fn spawn_store(&mut self, economy: &EconomyTables) -> Result<Command> {
        let store = self.words.store(self.entry, economy)?;
        let (spawn, settings) = store.commands(self.point(&self.entry.require("at")?)?);
        self.settings = settings;
        Ok(spawn)
    }

    /// The core's commands hold one job. Where `job` lists more, the economy's command gives them.
    fn with_all_jobs(&mut self, commands: Vec<Command>) -> Result<Vec<Command>> {
        let jobs = self.entry.read("job", |jobs| self.words.jobs(jobs))?;
        let Some(jobs) = jobs.filter(|jobs| jobs.iter().count() > 1) else { return Ok(commands) };
        let set_jobs = |agent| Command::from(economy::Command::SetJobs { agent, jobs });
        if let [Command::SetJob { agent, .. }] = commands[..] {
            return Ok(vec![set_jobs(agent)]);
        }
        self.settings.push(set_jobs(AgentId::DANGLING));
        Ok(commands)
    }

    /// A place outside the world is for the world to refuse, as it would a player's.
    fn point(&self, field: &Field<'_>) -> Result<Point> {
        let point = field.pair()?;
        if let Some(problem) = self.words.outside(point) {
            field
                .source
                .warn(&field.place, format_args!("{problem}, so the command will be refused"));
        }
        Ok(point)
    }

    fn thing(&mut self, sorts: &[ThingSort]) -> Result<Thing> {
        let is_given =
            |sort: &&ThingSort| sorts.len() == 1 || self.entry.get(sort.word()).is_some();
        let mut given = sorts.iter().filter(is_given).map(|&sort| Sort::from(sort));
        if let (Some(sort), None) = (given.next(), given.next()) {
            return self.slot(sort).map(|slot| sort.thing(slot, 0));
        }
        let keys: Vec<String> = sorts.iter().map(|sort| format!("`{}`", sort.word())).collect();
        Err(self.entry.error(format_args!("give exactly one of {}", keys.join(" and "))))
    }

    /// The slot of the thing that the entry names. One that is yet to be spawned has none, and a group has
    /// that of its first agent.
    fn slot(&mut self, sort: Sort) -> Result<u32> {
        let field = self.entry.require(sort.word())?;
        let (name, names) = (field.text()?, self.words.names);
        let may_be_group = sort == Sort::Agent && self.tables.is_some();
        if let Some(group @ [first, _]) = names.agents_of(name).filter(|_| may_be_group) {
            self.group = Some(group);
            return Ok(first);
        }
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
