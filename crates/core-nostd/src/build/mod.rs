//! Building a world in place, in code. Scenario files go through the same calls.

mod error;
mod place;
mod spec;

pub use error::BuildError;
pub(crate) use place::check_distinct;
pub use spec::{AgentSpec, Setup, StockSpec};

use crate::{
    AgentId, Buff, BuffId, Faction, Item, ItemId, Job, JobId, Kind, KindId, NodeId, NodeSpec, Num,
    Point, PolicyId, Refusal, Rules, Storage, StoreId, Table, View, Zone,
    state::{Header, Sim},
    time::Stamp,
    wire::Blank,
};

/// Adds the rules and the first things to a world. See [`World::build`](crate::World::build).
///
/// What is named must be added first: buffs, then items, then the rest. Ids follow the order of
/// the calls. The world is sound after each call, so there is nothing to finish.
pub struct Builder<'w, S: Storage> {
    storage: &'w mut S,
}

impl<'w, S: Storage> Builder<'w, S> {
    pub(crate) fn start(
        storage: &'w mut S,
        setup: Setup,
        policy: PolicyId,
    ) -> Result<Self, BuildError> {
        Setup::check_frame(setup.tick_rate, setup.size)?;
        let header = Header {
            tick: setup.start,
            start: setup.start,
            seed: setup.seed,
            tick_rate: setup.tick_rate,
            size: setup.size,
            policy,
            limits: setup.limits,
            rules: Rules::new(setup.tick_rate),
            last_pass: Stamp::of(setup.start),
            #[cfg(feature = "extensions")]
            extensions: setup.extensions_with_terrain()?,
            ..Header::BLANK
        };
        let mut builder = Self { storage };
        builder.check_room(&header)?;
        builder.storage.clear();
        builder.storage.set_header(header);
        builder.edit(|sim| sim.each_extension(|seams, sim| (seams.start)(sim, &setup)));
        Ok(builder)
    }

    /// Replaces the default rules.
    pub fn rules(&mut self, rules: Rules) -> Result<(), BuildError> {
        rules.check().map_err(|(key, invalid)| BuildError::Rule(key, invalid))?;
        self.edit(|sim| {
            rules.starving_buff.map_or(Ok(()), |buff| sim.known_buff(buff))?;
            sim.set_starving_buff(rules.starving_buff);
            sim.header.rules = rules;
            Ok(())
        })
    }

    /// Adds a buff.
    pub fn buff(&mut self, buff: Buff) -> Result<BuffId, BuildError> {
        buff.check().map_err(BuildError::Duration)?;
        let index = self.add_row(Table::Buffs)?;
        self.edit(|sim| (sim.buffs[index], sim.buff_stats[index]) = (buff, buff.changed_stats()));
        BuffId::from_index(index).ok_or(BuildError::PastLimit(Table::Buffs))
    }

    /// Adds an item, or a [`Food`](crate::Food) as one. All items come before the first store.
    pub fn item(&mut self, item: impl Into<Item>) -> Result<ItemId, BuildError> {
        let item = item.into();
        let state = self.storage.state(None);
        if let Some(food) = item.food() {
            food.check().map_err(|(key, invalid)| BuildError::Food(key, invalid))?;
            food.buffs().try_for_each(|buff| state.known_buff(buff))?;
        }
        item.equip.map_or(Ok(()), |buff| state.known_buff(buff))?;
        if state.store_slots() > 0 {
            return Err(BuildError::ItemAfterStore);
        }
        #[cfg(feature = "extensions")]
        state.header.extensions.require_no_plans()?;
        let index = self.add_row(Table::Items)?;
        self.edit(|sim| sim.items[index] = item);
        ItemId::from_index(index).ok_or(BuildError::PastLimit(Table::Items))
    }

    /// Adds a kind of agent.
    pub fn kind(&mut self, kind: Kind) -> Result<KindId, BuildError> {
        kind.check().map_err(|(key, invalid)| BuildError::Kind(key, invalid))?;
        let index = self.add_row(Table::Kinds)?;
        self.edit(|sim| {
            sim.kinds[index] = kind;
            sim.derived.energy_watch = sim.energy_watch();
        });
        KindId::from_index(index).ok_or(BuildError::PastLimit(Table::Kinds))
    }

    /// Adds a job.
    pub fn job(&mut self, job: Job) -> Result<JobId, BuildError> {
        let state = self.storage.state(None);
        if job.items().any(|item| state.known_item(item).is_err()) {
            return Err(Refusal::UnknownItem.into());
        }
        let index = self.add_row(Table::Jobs)?;
        self.edit(|sim| sim.jobs[index] = job);
        JobId::from_index(index).ok_or(BuildError::PastLimit(Table::Jobs))
    }

    /// Adds a zone. Agents have its buff from the first step on.
    pub fn zone(&mut self, zone: Zone) -> Result<(), BuildError> {
        let state = self.storage.state(None);
        state.known_buff(zone.buff)?;
        state.inside(zone.at)?;
        if zone.radius < Num::ZERO {
            return Err(BuildError::Radius);
        }
        let mut derived = *state.derived;
        derived.add_zone(&zone).ok_or(BuildError::ZoneBuffs)?;
        let index = self.add_row(Table::Zones)?;
        self.edit(|sim| (sim.zones[index], *sim.derived) = (zone, derived));
        Ok(())
    }

    /// Places an agent.
    pub fn agent(&mut self, at: Point, spec: AgentSpec<'_>) -> Result<AgentId, BuildError> {
        self.edit(|sim| sim.place_agent(at, &spec))
    }

    /// Places a node of `item`.
    pub fn node(&mut self, at: Point, item: ItemId, spec: NodeSpec) -> Result<NodeId, BuildError> {
        self.edit(|sim| sim.place_node(at, item, spec))
    }

    /// Places a store that takes only the items listed. With no faction it is open to all.
    pub fn store(
        &mut self,
        at: Point,
        faction: Option<Faction>,
        stocks: &[StockSpec],
    ) -> Result<StoreId, BuildError> {
        self.edit(|sim| sim.place_store(at, faction, stocks))
    }

    /// What is built so far.
    pub(crate) fn view(&self) -> View<'_> {
        View { state: self.storage.state(None) }
    }

    pub(crate) fn edit<T>(&mut self, edit: impl FnOnce(&mut Sim<'_>) -> T) -> T {
        let outcome = edit(&mut self.storage.sim(None, &mut ()));
        self.storage.make_room();
        outcome
    }

    fn check_room(&mut self, header: &Header) -> Result<(), BuildError> {
        let shape = header.shape();
        if let Some(lack) = self.storage.capacity().extensions.lack_of_room(&shape.extensions) {
            return Err(BuildError::Extension(lack));
        }
        if let Some(table) = shape.excess() {
            return Err(BuildError::PastLimit(table));
        }
        self.storage
            .capacity()
            .shortfall(&shape)
            .map_or(Ok(()), |table| Err(BuildError::StorageTooSmall(table)))
    }

    /// Lengthens a rule table or the zones by one blank row, and gives its index.
    fn add_row(&mut self, table: Table) -> Result<usize, BuildError> {
        let mut header = *self.storage.state(None).header;
        let index = header.shape().of(table);
        if index == table.most() {
            return Err(BuildError::PastLimit(table));
        }
        match table {
            Table::Items => header.items += 1,
            Table::Buffs => header.buffs += 1,
            Table::Kinds => header.kinds += 1,
            Table::Jobs => header.jobs += 1,
            _ => header.zones += 1,
        }
        self.grow_to(header).map(|()| index as usize)
    }

    /// Takes a header with longer tables.
    pub(crate) fn grow_to(&mut self, header: Header) -> Result<(), BuildError> {
        self.check_room(&header)?;
        self.storage.set_header(header);
        Ok(())
    }
}
