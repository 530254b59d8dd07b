//! Eating one unit at a node or in a store.

use core::fmt;

use crate::{
    EventKind, ItemId, Refusal, Ticks,
    errand::Errand,
    state::{Access, Sim, Site, State},
    wake::Due,
    wire::plain_data,
};

plain_data! {
    /// Why an agent cannot harvest from a node now.
    #[non_exhaustive]
    pub enum NoHarvest {
        /// The `harvest` command would be refused.
        Refused(Refusal),
        /// The node has no unit.
        Empty,
        /// The node is beyond `harvest_range`, or behind a wall.
        OutOfRange,
        /// So much of `harvest_cooldown` is left.
        Cooldown(Ticks),
    }
}

impl From<Refusal> for NoHarvest {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl fmt::Display for NoHarvest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refusal) => refusal.fmt(f),
            Self::Empty => f.write_str("the node is empty"),
            Self::OutOfRange => f.write_str("the node is out of range"),
            Self::Cooldown(left) => write!(f, "the next meal is {left} away"),
        }
    }
}

impl core::error::Error for NoHarvest {}

impl<A: Access> State<A> {
    pub(crate) fn cooldown_left(&self, agent: usize) -> Ticks {
        self.now().left_of(self.header.rules.harvest_cooldown, self.mind[agent].last_meal)
    }

    /// The node's item, if the agent may eat it from there at all.
    pub(crate) fn may_eat_at(&self, agent: usize, node: usize) -> Result<ItemId, Refusal> {
        let item = self.nodes[node].item.ok_or(Refusal::UnknownNode)?;
        self.edible(agent, item)?;
        let is_barred = self.kind(agent).autonomous && !self.nodes[node].claims.is_empty();
        if is_barred { Err(Refusal::Claimed) } else { Ok(item) }
    }

    pub(crate) fn can_harvest(&self, agent: usize, node: usize) -> Result<ItemId, NoHarvest> {
        let (item, state) = (self.may_eat_at(agent, node)?, &self.nodes[node]);
        if state.spec.amount == 0 {
            return Err(NoHarvest::Empty);
        }
        if !self.is_in_range(
            agent,
            self.entrance(Site::Node(node)),
            self.header.rules.harvest_range,
        ) {
            return Err(NoHarvest::OutOfRange);
        }
        match self.cooldown_left(agent) {
            Ticks(0) => Ok(item),
            left => Err(NoHarvest::Cooldown(left)),
        }
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(crate) fn harvest_stage(&mut self) {
        self.each_marked(Due::SITE, |sim, agent| {
            if !sim.errand[agent].is_ticket() {
                sim.clear_due(agent, Due::SITE);
                sim.try_meal(agent);
                sim.await_meal(agent);
            }
        });
    }

    fn try_meal(&mut self, agent: usize) {
        match self.errand[agent] {
            Errand::HarvestOrder { node } => self.try_harvest(agent, node as usize),
            Errand::Forage { node, .. } if self.has_arrived(agent) => {
                self.try_harvest(agent, node as usize)
            }
            Errand::Dine { store, item, .. } if self.has_arrived(agent) => {
                self.try_dine(agent, store as usize, item)
            }
            _ => {}
        }
    }

    fn try_harvest(&mut self, agent: usize, node: usize) {
        match self.can_harvest(agent, node) {
            Ok(item) => {
                self.set_errand(agent, Errand::None);
                self.take_from_node(node, 1);
                self.emit(EventKind::Harvested {
                    agent: self.agent_id(agent),
                    node: self.node_id(node),
                    item,
                });
                self.eat_at(agent, item, Site::Node(node));
            }
            Err(NoHarvest::OutOfRange | NoHarvest::Cooldown(_)) => {}
            Err(NoHarvest::Empty | NoHarvest::Refused(_)) => self.set_errand(agent, Errand::None),
        }
    }

    /// The unit is there, since the agent holds it.
    fn try_dine(&mut self, agent: usize, store: usize, item: ItemId) {
        if self.cooldown_left(agent) > Ticks(0) {
            return;
        }
        self.set_errand(agent, Errand::None);
        if self.edible(agent, item).is_ok() {
            self.take_stock(store, item, 1);
            self.eat_at(agent, item, Site::Store(store));
        }
    }

    fn eat_at(&mut self, agent: usize, item: ItemId, site: Site) {
        self.mind[agent].last_meal = self.now();
        self.eat(agent, item, Some(site));
    }
}
