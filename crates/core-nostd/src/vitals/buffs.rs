//! Which buffs an agent has, and the life of timed ones.

use crate::{
    BuffId, EventKind, ItemId, Ticks,
    id::IndexSet,
    rules::StatSet,
    state::{Access, Sim, State, TimedBuff},
    wake::Due,
    wire::{Blank, plain_data},
};

plain_data! {
    /// Where an agent has a buff from.
    #[non_exhaustive]
    pub enum BuffSource {
        /// A food or a command.
        Timed {
            /// The time until it ends, unless it lasts until it is removed.
            left: Option<Ticks>,
        },
        /// An item that it has equipped.
        Equipment(ItemId),
        /// A zone that it is in.
        Zone,
        /// Starving.
        Starving,
    }
}

impl<A: Access> State<A> {
    fn time_left(&self, timed: TimedBuff) -> Option<Ticks> {
        Some(self.now().left_of(self.buffs[timed.buff?.index()].duration?, timed.began))
    }

    /// Shows `take` each buff of the agent, once for each source.
    #[inline]
    pub(crate) fn each_buff(&self, agent: usize, mut take: impl FnMut(BuffId, BuffSource)) {
        for &timed in &self.timed_buffs[self.timed_buff_cells(agent)] {
            if let Some(buff) = timed.buff {
                take(buff, BuffSource::Timed { left: self.time_left(timed) });
            }
        }
        for pocket in
            self.pockets[self.pocket_cells(agent)].iter().filter(|pocket| pocket.is_equipped)
        {
            if let Some(item) = pocket.item
                && let Some(buff) = self.items[item.index()].equip
            {
                take(buff, BuffSource::Equipment(item));
            }
        }
        let mut zones = self.in_zones[agent];
        while zones != 0 {
            if let Some(buff) = self.derived.zone_buffs[zones.trailing_zeros() as usize] {
                take(buff, BuffSource::Zone);
            }
            zones &= zones - 1;
        }
        if let Some(buff) = self.header.rules.starving_buff.filter(|_| self.is_starving(agent)) {
            take(buff, BuffSource::Starving);
        }
    }

    /// A buff counts once, however many sources give it.
    pub(crate) fn buff_set(&self, agent: usize) -> IndexSet {
        let mut set = IndexSet::BLANK;
        self.each_buff(agent, |buff, _| set.insert(buff.index()));
        set
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(crate) fn buffs_stage(&mut self) {
        self.each_due(Due::BUFFS, |sim, agent| {
            let Some(zones) = sim.watch_buffs(agent) else { return };
            let before = sim.buff_set(agent);
            sim.in_zones[agent] = zones;
            for cell in sim.timed_buff_cells(agent) {
                if sim.time_left(sim.timed_buffs[cell]) == Some(Ticks(0)) {
                    sim.timed_buffs[cell] = TimedBuff::BLANK;
                }
            }
            sim.buffs_changed(agent, before);
        });
    }

    /// Sets the agent's timer for the next change of its buffs. If there is one to make now, it
    /// gives the agent's new bits of `in_zones`.
    pub(crate) fn watch_buffs(&mut self, agent: usize) -> Option<u16> {
        let (zones, stays_for) = self.zones_of(agent);
        if let Some(stay) = stays_for {
            self.wake_within(agent, Due::BUFFS, stay);
        }
        let mut is_any_over = false;
        if self.timed_buffs[self.timed_buff_cells(agent)].iter().any(|timed| timed.buff.is_some()) {
            for cell in self.timed_buff_cells(agent) {
                is_any_over |= self.watch_timed_buff(agent, cell) == Some(Ticks(0));
            }
        }
        (is_any_over || zones != self.in_zones[agent]).then_some(zones)
    }

    /// Sets the agent's timer for its end, and gives the time until then.
    #[inline]
    fn watch_timed_buff(&mut self, agent: usize, cell: usize) -> Option<Ticks> {
        self.time_left(self.timed_buffs[cell])
            .inspect(|&left| self.wake_within(agent, Due::BUFFS, left))
    }

    /// Reports and applies the difference between the agent's buffs and those that it had `before`.
    pub(crate) fn buffs_changed(&mut self, agent: usize, before: IndexSet) {
        let (after, id) = (self.buff_set(agent), self.agent_id(agent));
        let mut changed = None;
        for (began, [from, to]) in [(false, [&before, &after]), (true, [&after, &before])] {
            from.each_not_in(to, |index| {
                let Some(buff) = BuffId::from_index(index) else { return };
                changed = Some(self.buff_stats[index].and(changed.unwrap_or(StatSet::BLANK)));
                self.emit(match began {
                    true => EventKind::BuffBegan { agent: id, buff },
                    false => EventKind::BuffEnded { agent: id, buff },
                });
            });
        }
        if let Some(changed) = changed {
            self.stats_changed(agent, changed);
        }
    }

    /// Starts a timed buff, unless one of its group has a higher priority.
    pub(crate) fn start_buff(&mut self, agent: usize, buff: BuffId) {
        let (cells, new) = (self.timed_buff_cells(agent), &self.buffs[buff.index()]);
        let rival = cells.clone().find_map(|cell| {
            let old = self.timed_buffs[cell].buff?;
            let rules = &self.buffs[old.index()];
            (old == buff || (new.group.is_some() && rules.group == new.group))
                .then_some((cell, rules.priority))
        });
        let free = || cells.clone().find(|&cell| self.timed_buffs[cell].buff.is_none());
        let first_to_end = || {
            cells.clone().min_by_key(|&cell| {
                let timed = self.timed_buffs[cell];
                (self.time_left(timed).map_or(u32::MAX, |left| left.0), timed.buff)
            })
        };
        let cell = match rival {
            Some((_, priority)) if new.priority < priority => None,
            Some((cell, _)) => Some(cell),
            None => free().or_else(first_to_end),
        };
        if let Some(cell) = cell {
            let before = self.buff_set(agent);
            self.timed_buffs[cell] = TimedBuff { buff: Some(buff), began: self.now() };
            self.watch_timed_buff(agent, cell);
            self.buffs_changed(agent, before);
        }
    }

    /// Ends a timed buff. Other sources go on giving it.
    pub(crate) fn end_buff(&mut self, agent: usize, buff: BuffId) {
        let (before, cells) = (self.buff_set(agent), self.timed_buff_cells(agent));
        for timed in self.timed_buffs[cells].iter_mut().filter(|timed| timed.buff == Some(buff)) {
            *timed = TimedBuff::BLANK;
        }
        self.buffs_changed(agent, before);
    }

    pub(crate) fn set_starving_buff(&mut self, buff: Option<BuffId>) {
        let old = self.header.rules.starving_buff;
        for agent in 0..self.agent_slots() {
            if self.status[agent].is_present() && self.is_starving(agent) {
                self.header.rules.starving_buff = old;
                let before = self.buff_set(agent);
                self.header.rules.starving_buff = buff;
                self.buffs_changed(agent, before);
            }
        }
        self.header.rules.starving_buff = buff;
    }
}
