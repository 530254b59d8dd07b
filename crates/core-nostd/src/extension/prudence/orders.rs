//! Orders, which survival suspends, and running.

use super::{
    forecast::{Care, Forecast, Place},
    intent::{Concern, Urge},
    plan::{Start, Visit},
};
use crate::{
    Interrupt, Motion, NodeId, Num, Order, Ticks, TurnedDown,
    errand::Errand,
    extension::Reader,
    state::{Sim, Site},
};

impl Reader<'_> {
    /// `None` also for one that it can no longer carry out.
    pub(super) fn suspended_order(&self, agent: usize) -> Option<Order> {
        let intent = self.intent(agent);
        match intent.order {
            Errand::MoveOrder { to, run } => {
                self.has_way_to(agent, to).then_some(Order::Move { to, run })
            }
            Errand::HarvestOrder { node } => {
                let id = NodeId::new(node, intent.order_generation);
                let node = self.node_slot(id).ok()?;
                let is_open = self.nodes[node].claims.is_empty()
                    && self.has_way_to(agent, self.entrance(Site::Node(node)));
                is_open.then_some(Order::Harvest(id))
            }
            Errand::RestOrder => Some(Order::Rest),
            Errand::SteerOrder { direction, run } => Some(Order::Steer { direction, run }),
            _ => None,
        }
    }

    /// An order asks only that the agent stays alive.
    pub(super) fn plan_order(&self, agent: usize, order: Errand) -> Result<Start, TurnedDown> {
        let forecast = Forecast::new(self, agent);
        let place = match order {
            _ if !self.can_move(agent) => return Ok(Start::Now(Care::Daring)),
            Errand::MoveOrder { to, .. } => Place { at: to, range: Num::ZERO },
            Errand::HarvestOrder { node } => {
                forecast.table_at(forecast.now.at, Site::Node(node as usize))
            }
            _ => return Ok(Start::Now(Care::Daring)),
        };
        forecast.with_menus().plan_in_full(&[Visit { place, work: Ticks(0) }], Care::Daring)
    }
}

impl Sim<'_> {
    pub(super) fn suspend_order(&mut self, agent: usize) {
        let order = self.errand[agent];
        if order.is_order() {
            let generation = match order.site() {
                Some(Site::Node(node)) => self.nodes[node].generation,
                _ => 0,
            };
            self.set_errand(agent, Errand::None);
            let intent = self.intent_mut(agent);
            (intent.order, intent.order_generation) = (order, generation);
        }
    }

    pub(super) fn forget_order(&mut self, agent: usize) {
        let intent = self.intent_mut(agent);
        (intent.order, intent.order_generation, intent.is_order_new) = (Errand::None, 0, false);
    }

    pub(super) fn resume_order(&mut self, agent: usize) {
        if self.share().suspended_order(agent).is_some() {
            self.turn_to(agent, self.intent(agent).order, Interrupt::Order);
        }
        self.forget_order(agent);
    }

    /// Plans for an order that is new, or for one that is suspended once no need stands in its way.
    pub(super) fn see_to_order(&mut self, agent: usize) {
        let intent = *self.intent(agent);
        let order = if intent.is_order_new { self.errand[agent] } else { intent.order };
        if order.is_none() {
            return;
        }
        let state = self.share();
        if !intent.is_order_new && state.suspended_order(agent).is_none() {
            return self.forget_order(agent);
        }
        let is_free = match intent.concern {
            Concern::None => true,
            Concern::Need { need, urge, .. } => {
                urge == Urge::Likes && !state.is_seeing_to(agent, need)
            }
            Concern::Refuge { .. } => false,
        };
        if !is_free && !intent.is_order_new {
            return;
        }
        match state.plan_order(agent, order) {
            Ok(Start::Now(_)) if intent.is_order_new => self.intent_mut(agent).is_order_new = false,
            Ok(Start::Now(_)) => self.resume_order(agent),
            Ok(Start::After(stop)) => {
                self.suspend_order(agent);
                if !self.prepare(agent, stop) {
                    self.resume_order(agent);
                }
            }
            Err(_) => self.suspend_order(agent),
        }
    }

    /// One who walks for lack of stamina runs once it has enough, which only a meal or a pass gives it.
    pub(super) fn run_again(&mut self, agent: usize) {
        if self.errand[agent].is_order_to_run() && self.status[agent].motion == Motion::Walking {
            if self.running_pace(agent).is_some() {
                return self.steer(agent);
            }
            let to_pass =
                self.now().left_of(self.header.rules.regen_interval, self.header.last_pass);
            self.review_within(agent, Ticks(to_pass.0 + 1));
        }
    }
}
