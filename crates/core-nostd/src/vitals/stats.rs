//! Stats: an agent's base, and what its buffs make of it.

use core::ops::Range;

use crate::{
    Meter, Num, Rate, Refusal, Stat, Table, Value,
    rules::StatSet,
    state::{Access, OwnStat, Sim, State},
    wire::Blank,
};

impl<A: Access> State<A> {
    #[inline(always)]
    pub(crate) fn stat(&self, agent: usize, stat: Stat) -> Rate {
        if self.modified[agent].contains(stat) {
            self.modified_stat(agent, stat)
        } else {
            self.kind(agent).base(stat).max(stat.floor())
        }
    }

    #[inline(never)]
    fn modified_stat(&self, agent: usize, stat: Stat) -> Rate {
        let (mut sum, mut percent) = (self.base_stat(agent, stat), 0);
        for buff in self.buff_set(agent).iter() {
            let buff = &self.buffs[buff];
            sum = sum + buff.flat[stat as usize];
            percent += i64::from(buff.percent_of(stat).to_bits());
        }
        sum.with_percent(Num::from_wide_bits(percent)).max(stat.floor())
    }

    pub(crate) fn base_stat(&self, agent: usize, stat: Stat) -> Rate {
        let own = self.own_stats[self.own_stat_cells(agent)].iter().find(|own| own.stat == stat);
        own.map_or_else(|| self.kind(agent).base(stat), |own| own.base)
    }

    fn own_stat_cells(&self, agent: usize) -> Range<usize> {
        let pool = &self.own_stats[..self.header.own_stats as usize];
        let start = pool.partition_point(|own| (own.agent as usize) < agent);
        start..start + pool[start..].iter().take_while(|own| own.agent as usize == agent).count()
    }

    /// The stats for which the agent has its own base or a modifier.
    pub(crate) fn modified_stats(&self, agent: usize) -> StatSet {
        let own =
            self.own_stats[self.own_stat_cells(agent)].iter().map(|own| StatSet::of(own.stat));
        let buffed = self.buff_set(agent).iter().map(|buff| self.buffs[buff].changed_stats());
        own.chain(buffed).fold(StatSet::BLANK, StatSet::and)
    }
}

impl Sim<'_> {
    /// Gives the agent its own base for a stat, or with [`Value::None`] its kind's again.
    pub(crate) fn set_own_stat(
        &mut self,
        agent: usize,
        stat: Stat,
        value: Value,
    ) -> Result<(), Refusal> {
        let cells = self.own_stat_cells(agent);
        let own = &self.own_stats[cells.clone()];
        let place = cells.start + own.iter().take_while(|own| own.stat < stat).count();
        let is_set = own.iter().any(|own| own.stat == stat);
        if value == Value::None {
            self.remove_own_stats(place..place + usize::from(is_set));
        } else {
            let base = Stat::keep(value, stat.domain())?;
            if !is_set {
                let len = self.header.own_stats as usize;
                if len == self.own_stats.len() {
                    return Err(Refusal::Full(Table::OwnStats));
                }
                self.own_stats.copy_within(place..len, place + 1);
                self.header.own_stats += 1;
            }
            self.own_stats[place] = OwnStat { agent: agent as u32, stat, base };
        }
        self.stats_changed(agent, StatSet::of(stat));
        Ok(())
    }

    pub(super) fn clear_own_stats(&mut self, agent: usize) {
        self.remove_own_stats(self.own_stat_cells(agent));
    }

    fn remove_own_stats(&mut self, cells: Range<usize>) {
        if !cells.is_empty() {
            self.own_stats.copy_within(cells.end..self.header.own_stats as usize, cells.start);
            self.header.own_stats -= cells.len() as u32;
        }
    }

    /// Cuts meters to their maxima, and steers anew, as far as the `changed` stats call for it.
    pub(crate) fn stats_changed(&mut self, agent: usize, changed: StatSet) {
        self.modified[agent] = self.modified_stats(agent);
        for &meter in Meter::ALL.iter().filter(|meter| changed.contains(meter.max_stat())) {
            // A maximum is at least 1, so a cut has none of the consequences of reaching zero.
            *self.level_mut(agent, meter) = self.level(agent, meter).min(self.max(agent, meter));
        }
        if changed.contains(Stat::Speed) {
            self.way_changed(agent);
        }
        self.wake(agent);
    }
}
