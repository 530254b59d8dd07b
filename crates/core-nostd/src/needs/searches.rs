//! The needs stage, and how a tick's searches are shared out under `searches_per_tick`.

use crate::{
    Ticks,
    fast::Supplies,
    profile::{FAVOURS_SPEED, always_inline_on_desktop},
    queue::AgentQueue,
    state::{Access, Search, Sim, State},
    time::Stamp,
    wake::Due,
};

/// What the cap leaves for the jobs stage.
#[derive(Clone, Copy)]
pub(crate) enum WorkSearches {
    Unlimited,
    /// So many first searches, and the repeats that are marked [`Due::RETRY`].
    Firsts(u32),
}

impl<A: Access> State<A> {
    /// Whether it is time to repeat a search that was made at `last`.
    pub(crate) fn is_retry_due(&self, last: Stamp) -> bool {
        self.now().has_passed(self.header.rules.retry_interval, last)
    }

    /// Lower for an earlier moment.
    pub(crate) fn seniority(&self, since: Stamp) -> u64 {
        u64::from(!self.now().since(since).0)
    }

    always_inline_on_desktop! {
        fn repeats_food_search(&self, agent: usize) -> bool {
            let mind = &self.mind[agent];
            mind.food_search == Search::Done
                && self.is_retry_due(mind.food_searched)
                && self.wants_food_search(agent)
        }
    }

    /// Lower for a longer wait, and then for a lower `rank`.
    fn place_in_line_since(&self, since: Stamp, rank: u32) -> u64 {
        self.seniority(since) << 32 | u64::from(rank)
    }
}

impl Sim<'_> {
    /// Of prudent agents who have waited equally long, the neediest goes first.
    ///
    /// A queue's keys must not change, so the caller says which `search` it is: one who loses its meal while
    /// it waits to repeat one starts afresh.
    fn place_in_line_to_eat(&self, agent: usize, search: Search) -> u64 {
        let time_left =
            self.prudence().map_or(0, |it| it.time_left(self, agent, search == Search::Done).0);
        self.place_in_line_since(self.mind[agent].food_searched, time_left)
    }

    #[inline(never)]
    pub(crate) fn needs_stage(&mut self) -> WorkSearches {
        let cap = self.header.rules.searches_per_tick;
        let repeat = if cap.is_some() { Due::NEEDS } else { Due::RETRY };
        let left = self.first_food_searches(cap.unwrap_or(u32::MAX), repeat);
        if cap.is_none() {
            self.repeat_food_searches();
            return WorkSearches::Unlimited;
        }

        let mut firsts = 0;
        self.each_marked(Due::REQUEST, |sim, agent| {
            let is_first = sim.mind[agent].work_search != Search::Done;
            firsts += u32::from(firsts < left && is_first && sim.wants_work_search(agent));
        });
        WorkSearches::Firsts(firsts + self.share_out_repeats(left - firsts))
    }

    /// Attends to each agent that is due, and then makes first searches for food, the longest
    /// waiting first. Those who must repeat one get the flag `repeat` when it is time. Gives the
    /// searches that are left.
    fn first_food_searches(&mut self, mut left: u32, repeat: Due) -> u32 {
        let mut queue = AgentQueue::new(core::mem::take(&mut self.queue));
        // A timer from before there was a cap may still give the other flag.
        self.each_due(Due::NEEDS | (Due::RETRY - repeat), |sim, agent| {
            if sim.stays_content(agent) {
                return;
            }
            if let Some(left) = sim.combat_left(agent) {
                // More foods may be eaten then.
                sim.wake_within(agent, Due::NEEDS, left);
            }
            if !sim.kind(agent).autonomous {
                return sim.watch(agent, false);
            }
            if sim.attend_to_needs(agent) || !sim.wants_food_search(agent) {
                return;
            }
            let (now, retry) = (sim.now(), sim.header.rules.retry_interval);
            let mind = &mut sim.mind[agent];
            if mind.food_search == Search::Fresh {
                (mind.food_search, mind.food_searched) = (Search::Queued, now);
            }
            if mind.food_search == Search::Queued {
                queue.add(agent);
                return sim.wake(agent, Due::NEEDS);
            }
            match now.left_of(retry, mind.food_searched) {
                Ticks(0) => sim.wake(agent, repeat),
                wait => sim.wake_within(agent, repeat, wait),
            }
            sim.rest_if_recovering(agent);
        });

        while left > 0
            && let Some(agent) =
                queue.pop(&|agent| self.place_in_line_to_eat(agent, Search::Queued))
        {
            self.search_for_food(agent);
            self.wake_to_decide(agent);
            left -= 1;
        }
        queue.waiting().for_each(|agent| self.rest_if_recovering(agent));
        self.queue = queue.into_cells();
        left
    }

    /// With no cap, all are made whose time has come, the oldest first.
    fn repeat_food_searches(&mut self) {
        let mut queue = AgentQueue::new(core::mem::take(&mut self.queue));
        let interval = self.header.rules.retry_interval;
        // Mostly all have waited just the interval, and simple agents then go by id.
        let mut is_tie = FAVOURS_SPEED && !self.is_prudent();
        self.each_marked(Due::NEEDS | Due::RETRY, |sim, agent| {
            let (mind, is_timed) = (&sim.mind[agent], sim.is_due(agent, Due::RETRY));
            if mind.food_search == Search::Done {
                match sim.now().left_of(interval, mind.food_searched) {
                    Ticks(0) => {
                        is_tie &= sim.now().since(mind.food_searched) == interval;
                        queue.add(agent);
                    }
                    wait if is_timed => sim.wake_within(agent, Due::RETRY, wait),
                    _ => {}
                }
            }
            sim.clear_due(agent, Due::RETRY);
        });
        let mut supplies = None;
        while let Some(agent) = match is_tie {
            true => queue.pop_as_added(),
            false => queue.pop(&|agent| self.place_in_line_to_eat(agent, Search::Done)),
        } {
            self.repeat_food_search(agent, &mut supplies);
        }
        self.queue = queue.into_cells();
    }

    #[inline(never)]
    fn repeat_food_search(&mut self, agent: usize, supplies: &mut Option<Supplies>) {
        if self.repeats_food_search(agent) {
            self.wake_within(agent, Due::RETRY, self.header.rules.retry_interval);
            if self.is_food_search_hopeless(agent, supplies) {
                self.end_food_search(agent);
            } else {
                self.search_for_food(agent);
            }
        }
    }

    /// Under a cap: repeats searches for food, and allows repeats for work, the oldest first. Gives the
    /// searches that are left.
    fn share_out_repeats(&mut self, mut left: u32) -> u32 {
        if left == 0 {
            return 0;
        }
        // The age of the agent's oldest repeat, and whether that is for work.
        let oldest = |sim: &Self, agent: usize| {
            let work = (!sim.is_due(agent, Due::RETRY)).then(|| sim.work_repeat(agent)).flatten();
            let food = sim
                .repeats_food_search(agent)
                .then(|| (sim.place_in_line_to_eat(agent, Search::Done), false));
            food.into_iter().chain(work.map(|last| (sim.place_in_line_since(last, 0), true))).min()
        };

        let mut queue = AgentQueue::new(core::mem::take(&mut self.queue));
        self.each_marked(Due::NEEDS | Due::REQUEST, |sim, agent| {
            if oldest(sim, agent).is_some() {
                queue.add(agent);
            }
        });
        while left > 0
            && let Some(agent) = queue.first(&|agent| oldest(self, agent).map_or(0, |(age, _)| age))
        {
            // It stays in the queue after one, since it may have a second to make.
            let repeat = oldest(self, agent);
            match repeat {
                Some((_, true)) => self.wake(agent, Due::RETRY),
                Some((_, false)) => {
                    self.search_for_food(agent);
                    self.sleep_unless_changed(agent, self.header.rules.retry_interval);
                }
                None => queue.remove_first(),
            }
            left -= u32::from(repeat.is_some());
        }
        self.queue = queue.into_cells();
        left
    }
}
