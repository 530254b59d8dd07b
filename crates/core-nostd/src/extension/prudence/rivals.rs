//! A free equal who is far nearer takes the place of one who is still on its way.

use core::cell::LazyCell;

use super::forecast::Forecast;
use crate::{
    Interrupt, Num, Phase, Point, Stat,
    conduct::Trip,
    errand::Errand,
    extension::Reader,
    number::Square,
    state::{Flags, Search, Sim, Site},
    time::Stamp,
    wire::record,
};

/// A search looks close by. One repeat in so many looks so many times as far.
const WIDE_LOOK: i16 = 6;

/// For so long one who gave way leaves the place to the other, whenever that one is about to come back.
const DEFERENCE_SECONDS: u32 = 600;

record! {
    /// The last place that an agent lost to a nearer one.
    pub(super) struct GaveWay {
        site: Site,
        to: u32,
        at: Stamp,
    }
}

impl Reader<'_> {
    /// Whether it would only lose its place there again.
    pub(super) fn leaves_to_nearer(&self, agent: usize, site: Site) -> bool {
        let Some(GaveWay { to, .. }) = self.intent(agent).gave_way.filter(|it| it.site == site)
        else {
            return false;
        };
        let (other, entrance) = (to as usize, self.entrance(site));
        let is_busy = |errand| {
            matches!(errand, Errand::Gather { .. } | Errand::Extension(_)) || errand.is_order()
        };
        self.status.get(other).is_some_and(|it| {
            it.is_live() && !it.flags.intersects(Flags::ASLEEP | Flags::UNAVAILABLE)
        }) && !is_busy(self.errand[other])
            && self.work[other].job.is_some()
            && self.number(other, Stat::Productivity) > Num::ZERO
            && self.position[agent].square_to(entrance)
                > self.far_beyond(other, self.position[other].distance(entrance))
    }

    /// A way is far longer than one of `length` if it is longer than this.
    fn far_beyond(&self, agent: usize, length: Num) -> Square {
        Square::of(length + length + self.close_by(agent))
    }

    /// One on its way to work at `site` that the agent could do, from far beyond its own way there. The
    /// square of that is given by the site's entrance.
    fn distant_equal(
        &self,
        agent: usize,
        site: Site,
        way: impl Fn(Point) -> Square,
    ) -> Option<usize> {
        let shares_job = |other| {
            self.ask_workplaces(false, |it| {
                let job = it.ticket_job(other);
                job.is_some()
                    && (self.work[agent].job == job || it.other_jobs(agent).contains(&job))
            })
        };
        let entrance_and_far = LazyCell::new(|| {
            let entrance = self.entrance(site);
            (entrance, self.far_beyond(agent, way(entrance).root()))
        });
        self.last_bound_for(site, |other| {
            let errand = self.errand[other];
            self.status[other].phase == Phase::Assigned
                && self.position[other].square_to(entrance_and_far.0) > entrance_and_far.1
                && self.status[other].faction == self.status[agent].faction
                && self.mind[other].priority <= self.mind[agent].priority
                && (matches!(errand, Errand::Gather { .. }) || shares_job(other))
                && self.allows_hand_off(agent, other)
        })
    }

    /// The nearest site that such a one keeps the agent from, and the way there.
    fn contested_site(&self, agent: usize) -> Option<(Site, Square)> {
        let (at, is_repeat) = (self.position[agent], self.mind[agent].work_search == Search::Done);
        let round = self.age() / u64::from(self.header.rules.retry_interval.0);
        let looks_far = is_repeat && round.is_multiple_of(WIDE_LOOK as u64);
        let radius = self.close_by(agent) * Num::whole(if looks_far { WIDE_LOOK } else { 1 });
        let reach =
            self.work_reach(agent).within(Square::of(self.header.rules.work_range + radius));
        let has_rival =
            |site| self.distant_equal(agent, site, |entrance| at.square_to(entrance)).is_some();

        let mut node = self.start_search(agent, reach);
        for item in self.job_items(agent).items() {
            let has_room = LazyCell::new(|| self.has_room_for(agent, item));
            let is_contested = |node: usize| {
                has_rival(Site::Node(node))
                    && (self.nodes[node].takes_a_worker().is_err() || !*has_room)
            };
            let class =
                |node: usize| (self.offer(node).has_a_worker() && is_contested(node)).into();
            self.search_nodes(item, &mut node, |offer| offer.has_a_worker().into(), class);
        }
        let mut store = self.start_search(agent, reach).no_further_than(&node);
        if self.ask_workplaces(false, |_| true) {
            self.search_stores(&mut store, |_| 1, |store| has_rival(Site::Store(store)).into());
        }
        let at_store = store.found().map(|(store, way)| (Site::Store(store), way));
        at_store.or(node.found().map(|(node, way)| (Site::Node(node), way)))
    }

    /// It displaces nobody while it has work that is not far beyond that.
    fn worker_to_displace(&self, agent: usize) -> Option<usize> {
        let (site, way) = self.contested_site(agent)?;
        let worker = self.distant_equal(agent, site, |_| way)?;
        let trip = match (site, self.errand[worker]) {
            (Site::Node(node), _) => Trip::Gather(node),
            (Site::Store(store), Errand::Extension(it)) if it.is_work => {
                Trip::Work(store, crate::Ticks(1))
            }
            (Site::Store(store), _) => Trip::Call(store),
        };
        Forecast::new(self, agent).plan_trip(trip).ok()?;
        let node = self.place_for(agent).map(|(node, _)| Site::Node(node));
        let other =
            self.ask_extensions(node, |seams, state, site| (seams.next_site)(state, agent, site));
        let near = self.work_reach(agent).no_longer_than(self.far_beyond(agent, way.root()));
        other.is_none_or(|site| !self.is_within_reach(agent, site, near)).then_some(worker)
    }
}

impl Sim<'_> {
    pub(super) fn displace_distant_equal(&mut self, agent: usize) {
        if let Some(worker) = self.share().worker_to_displace(agent) {
            let (site, at) = (self.errand[worker].site(), self.now());
            self.intent_mut(worker).gave_way =
                site.map(|site| GaveWay { site, to: agent as u32, at });
            self.abandon(worker, Interrupt::HandOff);
        }
    }

    pub(super) fn forget_giving_way_in_time(&mut self, agent: usize) {
        let (now, time) = (self.now(), self.header.tick_rate.seconds(DEFERENCE_SECONDS));
        self.intent_mut(agent).gave_way.take_if(|it| now.has_passed(time, it.at));
    }
}
