//! Where prudent conduct joins the core.

use super::{
    Invariant,
    forecast::Forecast,
    intent::{Concern, Intent},
    room::KeptRoom,
};
use crate::{
    Command, Goal, ItemId, NoMeal, NodeKey, Order, Phase, Point, Reason, Refusal, Ticks,
    TurnedDown, Violation,
    conduct::{NoTrip, Prudence, Trip, TripSearch},
    errand::Errand,
    extension::{Behaviour, ExtensionCommand, ExtensionKey, Reader},
    id::IndexSet,
    needs::Need,
    state::{Flags, Search, Sim},
    wire::Blank,
};

pub(super) struct PrudentRules;

impl Behaviour for PrudentRules {
    type Command = ExtensionCommand;
    type Key = ExtensionKey;

    const PRUDENCE: Option<&'static dyn Prudence> = Some(&Self);

    fn derive(sim: &mut Sim<'_>) -> Result<(), Violation> {
        sim.share().check_rooms()?;
        sim.sum_rooms();
        Ok(())
    }

    fn begin_tick(sim: &mut Sim<'_>) {
        if sim.time_into_round() == Ticks(0) {
            let unfed = &mut sim.minds_mut().unfed[0];
            *unfed = [0, unfed[0]];
        }
    }

    fn before_command(sim: &mut Sim<'_>, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Stop { agent } => {
                sim.agent_slot(agent).into_iter().for_each(|it| sim.forget_order(it))
            }
            Command::SetNode { node, key: NodeKey::Gather, value } => {
                if let (Ok(node), Ok(())) =
                    (sim.node_slot(node), NodeKey::Gather.domain().check(value))
                {
                    sim.change_visitors(node, |sim, agent| sim.review_within(agent, Ticks(1)));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn check(state: &Reader<'_>) -> Result<(), Violation> {
        let unsound = (0..state.agent_slots()).find(|&agent| !state.is_intent_sound(agent));
        if let Some(agent) = unsound {
            return Err(Violation::in_extension(
                Invariant::Intent,
                Some(state.agent_id(agent).into()),
            ));
        }
        state.check_rooms()?;
        state
            .are_room_sums_true()
            .then_some(())
            .ok_or(Violation::in_extension(Invariant::Room, None))
    }

    fn explain(state: &Reader<'_>, agent: usize, reason: Reason) -> Reason {
        state.prudent_reason(agent, reason).unwrap_or(reason)
    }
}

impl Reader<'_> {
    fn is_intent_sound(&self, agent: usize) -> bool {
        let (intent, status) = (self.intent(agent), self.status[agent]);
        let is_inside = |at| self.inside(at).is_ok();
        let is_order_sound = match intent.order {
            Errand::None => true,
            Errand::MoveOrder { to, .. } if !is_inside(to) => false,
            order => order.is_order() && status.is_live() && !status.is(Flags::ASLEEP),
        };
        let is_concern_sound = match intent.concern {
            Concern::None => true,
            Concern::Need { need, .. } => self.has(agent, need.meter().part()),
            Concern::Refuge { at } => is_inside(at),
        };
        match status.is_present() {
            true => {
                is_order_sound
                    && is_concern_sound
                    && (!intent.is_order_new || self.errand[agent].is_order())
            }
            false => *intent == Intent::BLANK,
        }
    }
}

impl Prudence for PrudentRules {
    fn notice(&self, sim: &mut Sim<'_>, agent: usize) {
        if sim.status[agent].is_present() {
            sim.trim_room(agent, sim.errand[agent]);
            sim.review_within(agent, Ticks(1));
        }
    }

    fn upset(&self, sim: &mut Sim<'_>, agent: usize) {
        sim.intent_mut(agent).leeway = None;
        self.notice(sim, agent);
    }

    fn watch(&self, sim: &mut Sim<'_>, agent: usize, has_changed: bool) {
        sim.keep_watch(agent, has_changed);
    }

    fn change_errand(&self, sim: &mut Sim<'_>, agent: usize, old: Errand, new: Errand) {
        let status = sim.status[agent];
        sim.status[agent].flags -= Flags::PAUSING;
        sim.carry_over_progress(agent, old, new);
        if let Errand::Deliver { store, item, reserved: units @ 1.. } = old
            && status.phase == Phase::Interrupted
        {
            sim.set_room(agent, Some(KeptRoom { store, item, units, is_chosen: true }));
        }
        sim.trim_room(agent, new);

        if new.is_order() || !status.is_live() || status.is(Flags::ASLEEP) {
            sim.forget_order(agent);
            let intent = sim.intent_mut(agent);
            (intent.concern, intent.is_under_way) = (Concern::None, false);
        }
        let intent = sim.intent_mut(agent);
        intent.is_order_new = new.is_order();
        let is_done = old.is_ticket() && status.phase == Phase::Completed;
        // One who has got its work done with time to spare has nothing to think over.
        let is_carefree = is_done
            && intent.leeway.is_some()
            && intent.concern == Concern::None
            && !status.flags.intersects(Flags::RECOVERING | Flags::HUNGRY);
        if is_done {
            (intent.is_under_way, intent.rounds) = (false, intent.rounds.wrapping_add(1));
            // It may have put a meal off for that.
            sim.mind[agent].food_search = Search::Fresh;
        }
        if new.is_order()
            || new == Errand::Recover
            || new.is_none() && !old.is_leisure() && !is_carefree
            || status.is_pausing()
        {
            sim.review_within(agent, Ticks(1));
        }
    }

    fn goal(&self, sim: &Sim<'_>, agent: usize) -> Goal {
        sim.intent(agent).concern.goal()
    }

    fn may_stroll(&self, sim: &Sim<'_>, agent: usize, to: Point) -> bool {
        let intent = sim.intent(agent);
        let is_safe =
            || !Forecast::new(&sim.share(), agent).crosses_hazard(sim.position[agent], to);
        intent.order.is_none()
            && intent.concern.urgent_need().is_none()
            && (sim.zones.is_empty() || intent.leeway.is_some() || is_safe())
    }

    fn suspended_order(&self, state: &Reader<'_>, agent: usize) -> Option<Order> {
        state.suspended_order(agent)
    }

    fn time_left(&self, sim: &Sim<'_>, agent: usize, is_repeat: bool) -> Ticks {
        // Repeats need no order while nobody goes without.
        let is_contested = !is_repeat || sim.minds().unfed[0][1] > 0;
        if is_contested { sim.time_without_food(agent) } else { Ticks(0) }
    }

    fn search_for_food(&self, sim: &mut Sim<'_>, agent: usize, need: Need) {
        sim.search_prudently(agent, need);
    }

    fn why_no_meal(&self, state: &Reader<'_>, agent: usize) -> Option<NoMeal> {
        state.why_no_meal(agent)
    }

    fn before_work_search(&self, sim: &mut Sim<'_>, agent: usize) -> bool {
        sim.see_to_request(agent)
    }

    fn node(&self, state: &Reader<'_>, agent: usize, deliverable: IndexSet) -> Option<usize> {
        state.prudent_node(agent, deliverable)
    }

    fn store(&self, state: &Reader<'_>, agent: usize) -> Result<usize, NoTrip> {
        state.prudent_store(agent)
    }

    fn choose(
        &self,
        state: &Reader<'_>,
        agent: usize,
        search: TripSearch<'_>,
    ) -> Result<Trip, NoTrip> {
        // Most searches are in vain, and need no forecast.
        let mut best = Some(search(&|_| true).ok_or(None)?);
        Forecast::new(state, agent)
            .choose_trip(&mut |allows| best.take().or_else(|| search(allows)))
    }

    fn refusal(&self, state: &Reader<'_>, agent: usize, trip: Trip) -> Option<TurnedDown> {
        Forecast::new(state, agent).plan_trip(trip).err()
    }

    fn misgiving(&self, state: &Reader<'_>, agent: usize, trip: Trip) -> Option<TurnedDown> {
        Forecast::new(state, agent).misgiving(trip)
    }

    fn sets_out(&self, sim: &mut Sim<'_>, agent: usize, trip: Trip) -> bool {
        sim.set_out(agent, trip)
    }

    fn fill_load(&self, sim: &mut Sim<'_>, agent: usize) -> bool {
        sim.go_on_gathering(agent)
    }

    fn keep_room(&self, sim: &mut Sim<'_>, agent: usize, units: u16) -> u16 {
        sim.keep_room_for(agent, units)
    }

    fn kept_room(
        &self,
        state: &Reader<'_>,
        agent: Option<usize>,
        store: usize,
        item: ItemId,
    ) -> u32 {
        let Some(agent) = agent else { return state.minds().kept[state.shelf_cell(store, item)] };
        let room = state.intent(agent).room.filter(|it| (it.store(), it.item) == (store, item));
        room.map_or(0, |room| room.units.into())
    }

    fn cut_room(&self, sim: &mut Sim<'_>, store: usize, item: ItemId, units: u32) {
        sim.cut_kept_room(store, item, units);
    }
}
