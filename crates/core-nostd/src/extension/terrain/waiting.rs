//! Sharing out the planning of routes under `work_per_tick`.
//!
//! A search always runs to its end, and what it takes beyond the tick's share is owed. While anything
//! is owed, those who need a search wait in line.

use super::{
    Columns,
    routing::{Plan, Route, Stage, TripKind},
};
use crate::{
    Interrupt, Point,
    queue::AgentQueue,
    state::{Sim, Unique},
    wire::record,
};

record! {
    pub(super) struct Backlog {
        /// The work of this tick so far, and what earlier ones left owing.
        pub(super) work: u32,
        /// The turn that the next to wait is given.
        next_turn: u32,
    }
}

impl Columns<Unique<'_>> {
    pub(super) fn set_route(&mut self, agent: usize, route: Route) {
        let [before, after] =
            [self.route[agent].stage, route.stage].map(|it| u32::from(it == Stage::Waiting));
        (self.route[agent], self.waiting[0]) = (route, self.waiting[0] + after - before);
    }

    /// Gives the agent a route or a turn, unless there is no way.
    pub(super) fn ask_for_route(&mut self, agent: usize, from: Point, to: Point) -> bool {
        let router = self.share().router();
        let trip = match router.classify(router.map.grid().place(from), router.map.grid().place(to))
        {
            TripKind::NoWay => return false,
            TripKind::Straight => {
                self.set_route(agent, Route::STRAIGHT);
                return true;
            }
            TripKind::Search(trip) => trip,
        };
        if self.route[agent].stage == Stage::Waiting
            || (self.waiting[0] == 0 && self.has_work_left())
        {
            let is_capped = self.rules[0].work_per_tick.is_some();
            let Plan { route, work } = router.plan(trip, is_capped);
            if is_capped {
                self.backlog[0].work = self.backlog[0].work.saturating_add(work);
            }
            let Some(route) = route else { return false };
            self.set_route(agent, route);
        } else {
            let turn = self.backlog[0].next_turn;
            self.backlog[0].next_turn = turn.wrapping_add(1);
            self.set_route(agent, Route::waiting(turn));
        }
        true
    }

    fn has_work_left(&self) -> bool {
        self.rules[0].work_per_tick.is_none_or(|most| self.backlog[0].work < most)
    }
}

impl Sim<'_> {
    /// Starts a tick's work with those who have waited longest.
    pub(super) fn plan_waiting_routes(&mut self) {
        let Some(columns) = self.terrain_mut() else { return };
        let backlog = &mut columns.backlog[0];
        backlog.work =
            backlog.work.saturating_sub(columns.rules[0].work_per_tick.unwrap_or(u32::MAX));
        if columns.waiting[0] == 0 || !columns.has_work_left() {
            return;
        }
        let mut queue = AgentQueue::new(core::mem::take(&mut self.queue));
        (0..self.agent_slots())
            .filter(|&agent| self.awaits_route(agent))
            .for_each(|agent| queue.add(agent));
        while let Some(agent) = self.first_in_line(&mut queue) {
            let (from, destination) = (self.position[agent], self.destination(agent));
            let asked = self.terrain_mut().zip(destination);
            if asked.is_some_and(|(mut columns, (to, _))| columns.ask_for_route(agent, from, to)) {
                self.steer(agent);
            } else {
                self.abandon(agent, Interrupt::Unreachable);
            }
            if !self.terrain_mut().is_some_and(|columns| columns.has_work_left()) {
                break;
            }
        }
        self.queue = queue.into_cells();
    }

    fn first_in_line(&self, queue: &mut AgentQueue<'_>) -> Option<usize> {
        let columns = self.terrain()?;
        queue.pop(&|agent| {
            columns.route[agent].turn.wrapping_sub(columns.backlog[0].next_turn).into()
        })
    }
}
