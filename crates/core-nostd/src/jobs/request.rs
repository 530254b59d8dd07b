//! Who asks for work, and in which order they are answered.

use crate::{
    Part, Phase, Ticks,
    errand::Errand,
    needs::WorkSearches,
    profile::always_inline_on_desktop,
    queue::AgentQueue,
    state::{Access, Aim, Flags, Search, Sim, State},
    time::Stamp,
    wake::Due,
};

impl<A: Access> State<A> {
    /// Whether it has no ticket under way, and nothing stands in the way of one.
    #[inline]
    fn is_free_for_work(&self, agent: usize) -> bool {
        let work = &self.work[agent];
        (work.job.is_some() || work.load > 0)
            && self.errand[agent].is_leisure()
            && self.may_work(agent)
    }

    #[inline]
    fn may_work(&self, agent: usize) -> bool {
        let (status, kind) = (self.status[agent], self.kind(agent));
        status.is_live()
            && !status.is(Flags::UNAVAILABLE)
            && kind.autonomous
            && kind.has(Part::Work)
            && status.aim != Aim::Idle
            && self.has_time_to_spare(agent)
    }

    /// Whether it would search for a node or for store room in this tick, were it its turn.
    #[inline]
    pub(crate) fn wants_work_search(&self, agent: usize) -> bool {
        matches!(self.errand[agent], Errand::AwaitRoom)
            || (self.is_free_for_work(agent) && !self.is_end_showing(agent))
    }

    always_inline_on_desktop! {
        pub(crate) fn awaits_first_work_search(&self, agent: usize) -> bool {
            self.mind[agent].work_search != Search::Done && self.is_free_for_work(agent)
        }
    }

    /// When it last searched, if it is time to repeat that.
    pub(crate) fn work_repeat(&self, agent: usize) -> Option<Stamp> {
        let mind = &self.mind[agent];
        let is_due = mind.work_search == Search::Done && self.is_retry_due(mind.work_searched);
        (is_due && self.wants_work_search(agent)).then_some(mind.work_searched)
    }

    /// Lower for a higher priority, and then for a longer wait.
    fn place_in_line(&self, agent: usize) -> u64 {
        let rank = u64::from(self.mind[agent].priority.abs_diff(i16::MAX));
        rank << 32 | self.seniority(self.work[agent].phase_changed)
    }
}

impl Sim<'_> {
    // Inlined, its sets of items would lie on the stack under every other stage too.
    #[inline(never)]
    pub(super) fn answer_requests(&mut self, searches: WorkSearches) {
        let (mut firsts_left, is_capped) = match searches {
            WorkSearches::Unlimited => (u32::MAX, false),
            WorkSearches::Firsts(firsts) => (firsts, true),
        };
        let mut queue = AgentQueue::new(core::mem::take(&mut self.queue));
        let (mut repeats_left, mut openings) = (0u32, None);
        self.each_marked(Due::REQUEST, |sim, agent| {
            let may_retry = !is_capped || sim.is_due(agent, Due::RETRY);
            sim.clear_due(agent, Due::REQUEST | Due::RETRY);
            sim.clear_ended_ticket(agent);
            if sim.status[agent].phase.is_ended() {
                sim.wake(agent, Due::REQUEST);
            }
            if !sim.status[agent].is_live() || !sim.wants_work_search(agent) {
                return;
            }
            let mind = &sim.mind[agent];
            if mind.work_search == Search::Done {
                let interval = sim.header.rules.retry_interval;
                let mut wait = sim.now().left_of(interval, mind.work_searched);
                if wait == Ticks(0)
                    && may_retry
                    && sim.is_work_search_hopeless(agent, &mut openings)
                {
                    sim.note_search_in_vain(agent);
                    wait = interval;
                }
                if wait > Ticks(0) {
                    return sim.wake_within(agent, Due::REQUEST, wait);
                }
                repeats_left += u32::from(may_retry);
            }
            if may_retry || sim.mind[agent].work_search != Search::Done {
                queue.add(agent);
            }
            sim.wake(agent, Due::REQUEST);
        });

        while (firsts_left > 0 || repeats_left > 0)
            && let Some(agent) = queue.pop(&|agent| self.place_in_line(agent))
        {
            let is_repeat = self.mind[agent].work_search == Search::Done;
            let left = if is_repeat { &mut repeats_left } else { &mut firsts_left };
            if *left > 0 {
                *left -= 1;
                self.search_for_work(agent);
                self.wake(agent, Due::WANDER);
            }
        }
        self.queue = queue.into_cells();
    }

    #[inline(never)]
    fn search_for_work(&mut self, agent: usize) {
        if self.prudence().is_some_and(|it| it.before_work_search(self, agent))
            || self.offer_to_extensions(|seams, sim| (seams.assign)(sim, agent))
        {
            return;
        }
        match self.load(agent) {
            Some((item, load)) => {
                if !matches!(self.errand[agent], Errand::AwaitRoom) {
                    self.issue_ticket(agent, item, None, load, Phase::Delivering);
                }
                self.take_load_to_a_store(agent);
            }
            None => self.assign(agent),
        }
    }

    pub(crate) fn note_search_in_vain(&mut self, agent: usize) {
        (self.mind[agent].work_search, self.mind[agent].work_searched) = (Search::Done, self.now());
    }
}
