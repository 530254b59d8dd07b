//! A free equal who is far nearer takes the place of one who is still on its way.

use super::forecast::Forecast;
use crate::{
    Interrupt, Num, Phase,
    conduct::Trip,
    errand::Errand,
    extension::Reader,
    number::Square,
    state::{Search, Sim, Site},
};

/// A first search looks so many times as far as close by, and a repeat only close by.
const FIRST_LOOK: i16 = 3;

impl Reader<'_> {
    /// A way is far longer than one of `length` if it is longer than this.
    fn far_beyond(&self, agent: usize, length: Num) -> Square {
        Square::of(length + length + self.close_by(agent))
    }

    /// One on its way to work at `site` that the agent could do, from far beyond a way of `length`.
    fn distant_equal(&self, agent: usize, site: Site, length: Num) -> Option<usize> {
        let shares_job = |other| {
            self.ask_workplaces(false, |it| {
                let job = it.ticket_job(other);
                job.is_some()
                    && (self.work[agent].job == job || it.other_jobs(agent).contains(&job))
            })
        };
        self.last_visitor(site, 0, &|other| {
            let errand = self.errand[other];
            self.status[other].phase == Phase::Assigned
                && errand.site() == Some(site)
                && self.position[other].square_to(self.entrance(site))
                    > self.far_beyond(agent, length)
                && self.status[other].faction == self.status[agent].faction
                && self.mind[other].priority <= self.mind[agent].priority
                && (matches!(errand, Errand::Gather { .. }) || shares_job(other))
                && self.allows_hand_off(agent, other)
        })
    }

    /// The nearest site that such a one keeps the agent from, and the way there.
    fn contested_site(&self, agent: usize) -> Option<(Site, Square)> {
        let (at, is_repeat) = (self.position[agent], self.mind[agent].work_search == Search::Done);
        let radius = self.close_by(agent) * Num::whole(if is_repeat { 1 } else { FIRST_LOOK });
        let reach =
            self.work_reach(agent).within(Square::of(self.header.rules.work_range + radius));
        let has_rival = |site| {
            self.distant_equal(agent, site, Num::ZERO).is_some()
                && self.distant_equal(agent, site, at.distance(self.entrance(site))).is_some()
        };

        let mut node = self.start_search(agent, reach);
        for item in self.job_items(agent).items() {
            let is_contested = |node: usize| {
                self.nodes[node].workers > 0
                    && has_rival(Site::Node(node))
                    && (self.nodes[node].takes_a_worker().is_err()
                        || !self.has_room_for(agent, item))
            };
            let class = |node: usize| (self.offer(node).hand_off != 0 && is_contested(node)).into();
            self.search_nodes(item, &mut node, |offer| (offer.hand_off != 0).into(), class);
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
        let worker = self.distant_equal(agent, site, way.root())?;
        let trip = match (site, self.errand[worker]) {
            (Site::Node(node), _) => Trip::Gather(node),
            (Site::Store(store), Errand::Extension(it)) if it.is_work => {
                Trip::Work(store, crate::Ticks(1))
            }
            (Site::Store(store), _) => Trip::Call(store),
        };
        Forecast::for_plan(self, agent).plan_trip(trip).ok()?;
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
            self.abandon(worker, Interrupt::HandOff);
        }
    }
}
