//! Stats: an agent's base, and what its buffs make of it.

use core::ops::Range;

use crate::{
    BuffId, BuffSource, Meter, Num, Rate, Refusal, Stat, Table, Value,
    id::IndexSet,
    profile::always_inline_on_desktop,
    rules::StatSet,
    state::{Access, OwnStat, Sim, State},
    wire::Blank,
};

impl<A: Access> State<A> {
    always_inline_on_desktop! {
        pub(crate) fn stat(&self, agent: usize, stat: Stat) -> Rate {
            if self.modified[agent].contains(stat) {
                self.modified_stat(agent, stat)
            } else {
                self.kind(agent).base(stat).max(stat.floor())
            }
        }
    }

    always_inline_on_desktop! {
        /// A stat that is a number, not a rate.
        pub(crate) fn number(&self, agent: usize, stat: Stat) -> Num {
            if self.modified[agent].contains(stat) {
                self.modified_stat(agent, stat).to_num()
            } else {
                self.kind(agent).base(stat).floor_num().max(stat.floor().floor_num())
            }
        }
    }

    #[inline(never)]
    fn modified_stat(&self, agent: usize, stat: Stat) -> Rate {
        self.stat_under(agent, stat, |_| true, [])
    }

    /// What a stat would be with only the buffs that the agent `keeps`, and some `more`.
    #[inline(always)]
    pub(crate) fn stat_under(
        &self,
        agent: usize,
        stat: Stat,
        keeps: impl Fn(BuffSource) -> bool,
        more: impl IntoIterator<Item = BuffId>,
    ) -> Rate {
        let (mut sum, mut percent) = (self.base_stat(agent, stat), 0);
        let mut counted = IndexSet::BLANK;
        let mut count = |buff: BuffId| {
            if self.buff_stats[buff.index()].contains(stat) && !counted.contains(buff.index()) {
                counted.insert(buff.index());
                let buff = &self.buffs[buff.index()];
                sum = sum + buff.flat[stat as usize];
                percent += i64::from(buff.percent_of(stat).to_bits());
            }
        };
        self.each_buff(agent, |buff, source| {
            if keeps(source) {
                count(buff);
            }
        });
        more.into_iter().for_each(count);
        sum.with_percent(Num::from_wide_bits(percent)).max(stat.floor())
    }

    pub(crate) fn base_stat(&self, agent: usize, stat: Stat) -> Rate {
        let own = self.own_stats[self.own_stat_cells(agent)].iter().find(|own| own.stat == stat);
        own.map_or_else(|| self.kind(agent).base(stat), |own| own.base)
    }

    pub(crate) fn own_stat_cells(&self, agent: usize) -> Range<usize> {
        let pool = &self.own_stats[..self.header.own_stats as usize];
        let start = pool.partition_point(|own| (own.agent as usize) < agent);
        start..start + pool[start..].iter().take_while(|own| own.agent as usize == agent).count()
    }

    /// The stats for which the agent has its own base or a modifier.
    pub(crate) fn modified_stats(&self, agent: usize) -> StatSet {
        let own =
            self.own_stats[self.own_stat_cells(agent)].iter().map(|own| StatSet::of(own.stat));
        let mut stats = own.fold(StatSet::BLANK, StatSet::and);
        self.each_buff(agent, |buff, _| stats = stats.and(self.buff_stats[buff.index()]));
        stats
    }
}

impl Sim<'_> {
    /// Follows each change of the buffs in the rules.
    pub(crate) fn derive_buff_stats(&mut self) {
        for (stats, buff) in self.buff_stats.iter_mut().zip(self.buffs.iter()) {
            *stats = buff.changed_stats();
        }
    }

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
        if matches!(value, Value::None) {
            self.remove_own_stats(place..place + usize::from(is_set));
        } else {
            let base = Stat::keep(value, stat.domain())?;
            if !is_set {
                let len = self.header.own_stats as usize;
                if len == self.own_stats.len() {
                    return Err(Refusal::Full(Table::OwnStats));
                }
                (place..len).rev().for_each(|cell| self.move_own_stat(cell, cell + 1));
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
            for cell in cells.end..self.header.own_stats as usize {
                self.move_own_stat(cell, cell - cells.len());
            }
            self.header.own_stats -= cells.len() as u32;
        }
    }

    /// One at a time, since `copy_within` would link 1.3 KiB of `memmove`.
    fn move_own_stat(&mut self, from: usize, to: usize) {
        if let Ok([from, to]) = self.own_stats.get_disjoint_mut([from, to]) {
            core::mem::swap(from, to);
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
        self.notice(agent);
    }
}
