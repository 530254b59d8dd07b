//! `[[agents]]`, `[[nodes]]`, `[[stores]]` and `[[zones]]`.

use thorp_core::{
    AgentSpec, BuffId, Faction, ItemId, KindId, KindKey, Meter, NodeKey, NodeSpec, Num, Stat,
    Table, Value, economy::Jobs,
};

use super::{
    document::Document,
    error::Place,
    field::{Field, Fields, Result},
    placement::{self, Placement},
    stores::{STORE_KEYS, StorePlan},
    tables::Tables,
    terrain::TerrainPlan,
    values::Vocabulary,
};
use crate::text::excerpt;

pub(super) const NODE_KEYS: &[&str] =
    &["item", "amount", "max", "regrow", "gather", "workers", "priority"];

/// One entry of a list: one thing, or a group of them that are alike.
#[derive(Clone, Debug)]
pub(super) struct Entry<T> {
    pub(super) place: Place,
    pub(super) name: Option<(Place, String)>,
    pub(super) placement: Placement,
    /// The host's word of each.
    pub(super) word: Option<u32>,
    pub(super) plan: T,
}

#[derive(Clone, Debug)]
pub(super) struct AgentPlan {
    pub(super) kind: KindId,
    pub(super) jobs: Jobs,
    pub(super) faction: Faction,
    priority: i16,
    meters: Vec<(Meter, Num)>,
    pub(super) pockets: Vec<(ItemId, u32)>,
    pub(super) stats: Vec<(Stat, Value)>,
}

impl AgentPlan {
    pub(super) fn has_several_jobs(&self) -> bool {
        self.jobs.iter().count() > 1
    }

    pub(super) fn starts_dead(&self) -> bool {
        [Meter::Energy, Meter::Health]
            .iter()
            .any(|&meter| self.meters.contains(&(meter, Num::ZERO)))
    }

    /// With its first job.
    pub(super) fn spec(&self) -> AgentSpec<'_> {
        let spec = AgentSpec::new(self.kind).faction(self.faction).priority(self.priority);
        let spec = self.jobs.iter().next().map_or(spec, |job| spec.job(job));
        let spec = spec.pockets(&self.pockets).stats(&self.stats);
        self.meters.iter().fold(spec, |spec, &(meter, level)| spec.meter(meter, level))
    }
}

#[derive(Clone, Debug)]
pub(super) struct NodePlan {
    pub(super) item: ItemId,
    pub(super) spec: NodeSpec,
}

#[derive(Clone, Debug)]
pub(super) struct ZonePlan {
    pub(super) radius: Num,
    pub(super) buff: BuffId,
}

#[derive(Clone, Debug)]
pub(super) struct Things {
    pub(super) agents: Vec<Entry<AgentPlan>>,
    pub(super) nodes: Vec<Entry<NodePlan>>,
    pub(super) stores: Vec<Entry<StorePlan>>,
    pub(super) zones: Vec<Entry<ZonePlan>>,
}

/// How many things the entries place. Reading has kept that within the table's limit.
pub(super) fn total<T>(entries: &[Entry<T>]) -> u32 {
    entries.iter().map(|entry| entry.placement.count()).sum()
}

impl Vocabulary<'_> {
    pub(super) fn things(
        &self,
        document: &Document<'_>,
        tables: &Tables,
        terrain: Option<&TerrainPlan>,
    ) -> Result<Things> {
        let meters = Meter::ALL.iter().map(|meter| meter.name());
        let agent_keys: Vec<&str> = ["kind", "job", "priority", "faction", "pockets", "stats"]
            .into_iter()
            .chain(meters)
            .collect();
        Ok(Things {
            agents: self.entries(document, terrain, Table::Agents, &agent_keys, |entry| {
                self.agent(entry, tables)
            })?,
            nodes: self
                .entries(document, terrain, Table::Nodes, NODE_KEYS, |entry| self.node(entry))?,
            stores: self.entries(document, terrain, Table::Stores, STORE_KEYS, |entry| {
                self.store(entry, &tables.economy)
            })?,
            zones: self.entries(document, terrain, Table::Zones, &["radius", "buff"], |entry| {
                Ok(ZonePlan {
                    radius: entry.require("radius")?.amount()?,
                    buff: self.buff(&entry.require("buff")?)?,
                })
            })?,
        })
    }

    fn entries<T>(
        &self,
        document: &Document<'_>,
        terrain: Option<&TerrainPlan>,
        table: Table,
        keys: &[&str],
        plan: impl Fn(&Fields<'_>) -> Result<T>,
    ) -> Result<Vec<Entry<T>>> {
        let (mut entries, mut placed) = (Vec::new(), 0);
        document.each_entry(table.name(), |index, entry| {
            let common = if table == Table::Zones { &["name"][..] } else { &["name", "word"] };
            entry.allow(&[common, keys, placement::KEYS])?;
            let placement = self.placement(entry, table, index)?;
            terrain
                .map_or(Ok(()), |terrain| self.check_footing(entry, table, &placement, terrain))?;
            placed += placement.count();
            if placed > table.most() {
                return Err(entry.error(format_args!(
                    "this makes {placed} {table}, and the limit is {}",
                    table.most()
                )));
            }
            let name =
                entry.read("name", |name| Ok((name.place.clone(), name.name()?.to_owned())))?;
            let word = entry.read("word", Field::units)?;
            entries.push(Entry {
                place: entry.place.clone(),
                name,
                placement,
                word,
                plan: plan(entry)?,
            });
            Ok(())
        })?;
        Ok(entries)
    }

    fn agent(&self, entry: &Fields<'_>, tables: &Tables) -> Result<AgentPlan> {
        let kind = self.kind(&entry.require("kind")?)?;
        let mut plan = AgentPlan {
            kind,
            jobs: entry.read("job", |jobs| self.jobs(jobs))?.unwrap_or_default(),
            faction: entry.read("faction", |it| self.faction(it))?.unwrap_or_default(),
            priority: entry.read("priority", Field::priority)?.unwrap_or(0),
            meters: Vec::new(),
            pockets: Vec::new(),
            stats: Vec::new(),
        };
        for (item, field) in entry.entries_of("pockets")? {
            plan.pockets.push((self.item_named(&field, item)?, field.units()?));
        }
        for (stat, field) in entry.entries_of("stats")? {
            let stat = self.stat(&field, stat)?;
            plan.stats.push((stat, self.value(&field, stat.domain())?));
        }

        let (_, rules) = &tables.kinds[kind.index()];
        for (meter, field) in
            Meter::ALL.iter().filter_map(|&meter| Some((meter, entry.get(meter.name())?)))
        {
            if !rules.has(meter.part()) {
                let kind = excerpt(self.names.of_kind(kind));
                return Err(field.error(format_args!(
                    "the kind `{kind}` has no {meter}; add [kinds.{kind}.{meter}]"
                )));
            }
            let own =
                plan.stats.iter().find(|&&(stat, _)| stat == meter.max_stat()).map(|&(_, max)| max);
            let max_key = KindKey::ALL.iter().find(|key| key.name() == format!("{meter}.max"));
            let level = field.amount()?;
            if let Some(Value::Number(max)) = own.or(max_key.map(|&key| rules.get(key)))
                && level > max.max(Num::ONE)
            {
                return Err(field.error(format_args!(
                    "{level} is above the maximum; it must be from 0 to {max}"
                )));
            }
            plan.meters.push((meter, level));
        }
        Ok(plan)
    }

    pub(super) fn node(&self, entry: &Fields<'_>) -> Result<NodePlan> {
        let item = self.item(&entry.require("item")?)?;
        let amount = entry.require("amount")?;
        let mut spec = NodeSpec::new(self.time, amount.units()?);
        for &key in NodeKey::ALL {
            entry.read(key.name(), |field| {
                self.set(field, key.domain(), |value| spec.set(key, value))
            })?;
        }
        if let Some(max) = entry.read("max", Field::units)?
            && amount.units()? > max
        {
            return Err(amount.error(format_args!(
                "{} is above `max`; it must be from 0 to {max}",
                amount.shown()
            )));
        }
        Ok(NodePlan { item, spec })
    }
}
