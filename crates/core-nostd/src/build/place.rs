//! Placing the first agents, nodes and stores. Their goods are booked as initial.

use super::{AgentSpec, BuildError, StockSpec};
use crate::{
    AgentId, Faction, Invalid, ItemId, Meter, NodeId, NodeSpec, Num, Point, Rate, Refusal, Stat,
    StoreId, Table,
    state::{Access, Shelf, Sim, State},
    vitals::Change,
};

pub(crate) fn check_distinct<T, K: PartialEq>(
    list: &[T],
    key: impl Fn(&T) -> K,
) -> Result<(), BuildError> {
    let is_repeated = |at: usize| list[..at].iter().any(|earlier| key(earlier) == key(&list[at]));
    if (0..list.len()).any(is_repeated) { Err(BuildError::Repeated) } else { Ok(()) }
}

impl<A: Access> State<A> {
    pub(crate) fn check_stocks(&self, stocks: &[StockSpec]) -> Result<(), BuildError> {
        check_distinct(stocks, |stock| stock.item)?;
        for stock in stocks {
            self.known_item(stock.item)?;
            Shelf::UPKEEP.check(stock.upkeep.into()).map_err(BuildError::Stock)?;
            if stock.amount > stock.capacity {
                return Err(BuildError::Stock(Invalid::TooLarge));
            }
        }
        Ok(())
    }
}

impl Sim<'_> {
    fn check_agent_spec(&self, spec: &AgentSpec<'_>) -> Result<(), BuildError> {
        let kind = self.kinds.get(spec.kind.index()).ok_or(Refusal::UnknownKind)?;
        check_distinct(spec.pockets, |&(item, _)| item)?;
        check_distinct(spec.stats, |&(stat, _)| stat)?;
        spec.pockets.iter().try_for_each(|&(item, _)| self.known_item(item).map(drop))?;
        if spec.pockets.iter().filter(|&&(_, units)| units > 0).count()
            > self.header.limits.pockets as usize
        {
            return Err(Refusal::Full(Table::Pockets).into());
        }
        if self.header.own_stats as usize + spec.stats.len() > self.own_stats.len() {
            return Err(Refusal::Full(Table::OwnStats).into());
        }

        let mut bases = [Rate::ZERO; Stat::COUNT];
        Stat::ALL.iter().for_each(|&stat| bases[stat as usize] = kind.base(stat));
        for &(stat, value) in spec.stats {
            bases[stat as usize] = Stat::keep(value, stat.domain())
                .map_err(|invalid| BuildError::Stat(stat, invalid))?;
        }
        for (&meter, level) in Meter::ALL.iter().zip(spec.meters) {
            let max = bases[meter.max_stat() as usize].to_num().max(Num::ONE);
            match level {
                Some(_) if !kind.has(meter.part()) => {
                    return Err(Refusal::MissingPart(meter.part()).into());
                }
                Some(level) if level < Num::ZERO => {
                    return Err(BuildError::Meter(meter, Invalid::Negative));
                }
                Some(level) if level > max => {
                    return Err(BuildError::Meter(meter, Invalid::TooLarge));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn place_agent(
        &mut self,
        at: Point,
        spec: &AgentSpec<'_>,
    ) -> Result<AgentId, BuildError> {
        self.check_agent_spec(spec)?;
        let agent = self.spawn_agent(spec.kind, at, spec.job, spec.faction)?;
        (self.mind[agent].priority, self.mind[agent].word) = (spec.priority, spec.word);
        self.derived.note_priority(spec.priority);
        for &(item, units) in spec.pockets {
            self.put_in_pocket(agent, item, units)?;
            self.book_goods(item, units, |ledger| &mut ledger.initial);
        }
        if !spec.stats.is_empty() {
            spec.stats
                .iter()
                .try_for_each(|&(stat, value)| self.set_own_stat(agent, stat, value))?;
            self.begin_life(agent);
        }
        // Backwards, so that the meters that can kill come last.
        for (&meter, level) in Meter::ALL.iter().zip(spec.meters).rev() {
            if let Some(level) = level {
                self.change_meter(agent, meter, level - self.level(agent, meter), Change::QUIET);
            }
        }
        Ok(self.agent_id(agent))
    }

    pub(super) fn place_node(
        &mut self,
        at: Point,
        item: ItemId,
        spec: NodeSpec,
    ) -> Result<NodeId, BuildError> {
        spec.check().map_err(|(key, invalid)| BuildError::Node(key, invalid))?;
        let node = self.spawn_node(item, at, spec)?;
        self.book_goods(item, spec.amount, |ledger| &mut ledger.initial);
        Ok(self.node_id(node))
    }

    pub(crate) fn place_store(
        &mut self,
        at: Point,
        faction: Option<Faction>,
        stocks: &[StockSpec],
    ) -> Result<StoreId, BuildError> {
        self.check_stocks(stocks)?;
        let store = self.spawn_store(at, faction)?;
        for stock in stocks {
            self.set_capacity(store, stock.item, stock.capacity)?;
            self.set_upkeep(store, stock.item, stock.upkeep)?;
            self.add_stock(store, stock.item, stock.amount)?;
            self.book_goods(stock.item, stock.amount, |ledger| &mut ledger.initial);
        }
        Ok(self.store_id(store))
    }
}
