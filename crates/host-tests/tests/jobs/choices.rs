//! The choices of node, hand-off and store, against an oracle that scans the public views.

use std::cmp::Reverse;

use proptest::prelude::*;
use thorp_core::*;
use thorp_tests::seeded;

use crate::crowd::{Crowd, crowd};

const CARRY: u32 = 10;

fn square(a: Point, b: Point) -> i64 {
    let side = |a: Num, b: Num| i64::from(a.to_bits() - b.to_bits()).pow(2);
    side(a.x, b.x) + side(a.y, b.y)
}

#[derive(Debug, PartialEq)]
enum Answer {
    Gather { agent: AgentId, node: NodeId, reserved: u32 },
    Deliver { agent: AgentId },
    Displace { worker: AgentId },
}

/// The reservations of a world, as the answers to a tick's requests change them.
struct Oracle<'a> {
    view: View<'a>,
    /// Each worker, its node, and the units that it has reserved.
    workers: Vec<(Agent<'a>, NodeId, u32)>,
    /// The room reserved since the view was taken.
    reserved: Vec<(StoreId, ItemId, u32)>,
}

impl<'a> Oracle<'a> {
    fn new(view: View<'a>) -> Self {
        let worker =
            |agent: Agent<'a>| Some((agent, agent.ticket()?.node?, agent.ticket()?.reserved));
        Self { view, workers: view.agents().filter_map(worker).collect(), reserved: Vec::new() }
    }

    fn room(&self, agent: &Agent<'_>, store: &Store<'_>, item: ItemId) -> u32 {
        if !store.claims().is_empty() || store.faction().is_some_and(|own| own != agent.faction()) {
            return 0;
        }
        let reserved =
            self.reserved.iter().filter(|&&(id, own, _)| (id, own) == (store.id(), item));
        let stock = store.stock(item);
        stock.capacity
            - stock.amount
            - stock.reserved
            - reserved.map(|&(.., units)| units).sum::<u32>()
    }

    /// Picks a store for a load, and reserves what fits.
    fn send(&mut self, agent: &Agent<'_>, item: ItemId, load: u32) -> Option<(StoreId, u32)> {
        let rooms = self.view.stores().map(|store| (store, self.room(agent, &store, item)));
        let (store, room) = rooms.filter(|&(_, room)| room > 0).min_by_key(|(store, room)| {
            (*room < load, square(agent.position(), store.position()), store.id())
        })?;
        self.reserved.push((store.id(), item, room.min(load)));
        Some((store.id(), room.min(load)))
    }

    /// The free units of a node, if it is open to the agent once `without` has left.
    fn open(&self, agent: &Agent<'_>, node: &Node<'_>, without: Option<AgentId>) -> Option<u32> {
        let stays = |&&(worker, at, _): &&(Agent<'_>, NodeId, u32)| {
            at == node.id() && Some(worker.id()) != without
        };
        let free = node.amount()
            - self.workers.iter().filter(stays).map(|&(.., units)| units).sum::<u32>();
        let Value::Count(slots) = node.spec().get(NodeKey::Workers) else { panic!("a count") };
        let is_open =
            self.view.jobs()[agent.job()?.index()].items().any(|item| item == node.item())
                && self.workers.iter().filter(stays).count() < slots as usize
                && free > 0
                && node.claims().is_empty()
                && self.view.stores().any(|store| self.room(agent, &store, node.item()) > 0);
        is_open.then_some(free)
    }

    fn best_node(&self, agent: &Agent<'_>, assignment: Assignment) -> Option<(NodeId, u32)> {
        let open =
            self.view.nodes().filter_map(|node| Some((node, self.open(agent, &node, None)?)));
        let best = open.min_by_key(|&(node, free)| {
            let counted = match assignment {
                Assignment::FullLoad => free.min(CARRY),
                Assignment::MostUnits => free,
                _ => 0,
            };
            (
                Reverse((node.priority(), counted)),
                square(agent.position(), node.position()),
                node.id(),
            )
        });
        best.map(|(node, free)| (node.id(), free))
    }

    fn hand_off(&self, agent: &Agent<'_>) -> Option<(AgentId, NodeId, u32)> {
        let lower = self.workers.iter().filter(|(worker, ..)| worker.priority() < agent.priority());
        let places = lower.filter_map(|&(worker, node, _)| {
            let free = self.open(agent, &self.view.node(node)?, Some(worker.id()))?;
            Some((worker.priority(), worker.id(), node, free))
        });
        places.min().map(|(_, worker, node, free)| (worker, node, free))
    }

    fn answer(&mut self, agent: Agent<'a>, assignment: Assignment, answers: &mut Vec<Answer>) {
        if let Some((item, load)) = agent.load() {
            if !agent.is_reserved() {
                answers.push(Answer::Deliver { agent: agent.id() });
            }
            self.send(&agent, item, load);
            return;
        }
        let mut place = self.best_node(&agent, assignment);
        if place.is_none()
            && let Some((worker, node, free)) = self.hand_off(&agent)
        {
            self.workers.retain(|(other, ..)| other.id() != worker);
            answers.push(Answer::Displace { worker });
            place = Some((node, free));
        }
        if let Some((node, free)) = place {
            self.workers.push((agent, node, free.min(CARRY)));
            answers.push(Answer::Gather { agent: agent.id(), node, reserved: free.min(CARRY) });
        }
    }
}

fn answer_in(event: &Event) -> Option<Answer> {
    match event.kind {
        EventKind::JobAssigned { agent, node: Some(node), amount, .. } => {
            Some(Answer::Gather { agent, node, reserved: amount })
        }
        EventKind::JobAssigned { agent, .. } => Some(Answer::Deliver { agent }),
        EventKind::JobInterrupted { agent, cause: Interrupt::HandOff, .. } => {
            Some(Answer::Displace { worker: agent })
        }
        _ => None,
    }
}

/// Compares the answers of each tick, in their order, with the oracle's.
fn assert_answers(crowd: &Crowd) {
    // Each agent's phase and job after the last step, and the tick since which it has waited.
    let mut waits = vec![(Phase::Idle, None, 0); crowd.agents.len()];
    crowd.play(|before, after, events| {
        let mut askers = Vec::new();
        for (agent, (last_phase, last_job, since)) in before.agents().zip(&mut waits) {
            if std::mem::replace(last_job, agent.job()) != agent.job() {
                *since = before.tick().0;
            }
            let asks = match agent.ticket() {
                None => true,
                Some(ticket) if ticket.phase == Phase::Delivering => {
                    *since = ticket.phase_changed.0;
                    ticket.store.is_none()
                }
                // An end that a command has just caused shows for a step first.
                Some(ticket) => {
                    *since = after.tick().0;
                    !ticket.phase.is_under_way() && ticket.phase == *last_phase
                }
            };
            if asks && agent.is_available() {
                askers.push(((Reverse(agent.priority()), *since, agent.id()), agent));
            }
            *last_phase = after.agent(agent.id()).unwrap().phase();
        }
        askers.sort_by_key(|&(place, _)| place);
        let (mut oracle, mut expected) = (Oracle::new(before), Vec::new());
        askers
            .into_iter()
            .for_each(|(_, agent)| oracle.answer(agent, crowd.assignment, &mut expected));
        let answers: Vec<_> = events.iter().filter_map(answer_in).collect();
        assert_eq!(answers, expected, "in tick {}", after.tick());
    });
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn requests_under_full_load_are_answered_as_the_oracle_does(crowd in crowd(24)) {
        assert_answers(&Crowd { assignment: Assignment::FullLoad, ..crowd });
    }

    #[test]
    fn requests_under_most_units_are_answered_as_the_oracle_does(crowd in crowd(24)) {
        assert_answers(&Crowd { assignment: Assignment::MostUnits, ..crowd });
    }

    #[test]
    fn requests_under_nearest_are_answered_as_the_oracle_does(crowd in crowd(24)) {
        assert_answers(&Crowd { assignment: Assignment::Nearest, ..crowd });
    }

    #[test]
    fn scarce_nodes_are_handed_off_as_the_oracle_does(crowd in crowd(3)) {
        assert_answers(&crowd);
    }

    #[test]
    fn verdicts_call_open_the_nodes_that_the_oracle_does(crowd in crowd(6)) {
        crowd.play(|view, _, _| {
            let oracle = Oracle::new(view);
            for agent in view.agents().filter(|agent| !agent.is_reserved()) {
                let verdicts = agent.node_verdicts().map(|(node, verdict)| (node, verdict.is_ok()));
                let expected = view.nodes().map(|node| (node.id(), oracle.open(&agent, &node, None).is_some()));
                assert_eq!(verdicts.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
            }
        });
    }

    #[test]
    fn loads_filled_in_one_tick_go_to_the_stores_that_the_oracle_picks(mut crowd in crowd(12)) {
        // Out of range of every agent, so that no deposit follows in the same tick.
        crowd.stores.iter_mut().for_each(|(at, ..)| at.x = at.x + Num::whole(20));
        let mut world = crowd.world();
        let key = RuleKey::World(WorldKey::WorkRange);
        world.command(Command::SetRule { key, value: Num::MAX.into() });
        let key = RuleKey::Kind(crate::village::WORKER, KindKey::Productivity);
        world.command(Command::SetRule { key, value: Num::whole(100).into() });
        let before = world.world.clone();
        world.run(1);
        let mut oracle = Oracle::new(before.view());
        for agent in before.view().agents() {
            let after = world.agent(agent.id());
            if let (Some((item, load)), Some(ticket)) = (after.load(), after.ticket()) {
                let chosen = ticket.store.map(|store| (store, ticket.reserved));
                prop_assert_eq!(chosen, oracle.send(&agent, item, load));
            }
        }
    }
}
