//! A policy that tries every answer.

use thorp_core::{
    Agent, Goal, ItemId, JobId, Labour, Node, NodeChoice, NodeId, Point, Policy, PolicyId,
    StoreChoice, StoreId,
    economy::{Haul, RecipeId},
};

use super::Dice;

/// A policy that answers at random, often with what the rules do not allow. It keeps to one
/// answer for a spell, so that agents get somewhere.
#[derive(Clone, Copy, Debug)]
pub struct RandomPolicy;

fn dice(agent: &Agent<'_>, question: u64, spell_ticks: u64) -> Dice {
    let world = agent.world();
    let spell = world.tick().0.wrapping_sub(world.start_tick().0) / spell_ticks;
    Dice::new(world.seed() ^ (spell << 32), question << 32 | u64::from(agent.id().slot()))
}

impl Policy for RandomPolicy {
    const ID: PolicyId = PolicyId(0x5768_696d);

    fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
        let mut dice = dice(agent, 0, 17);
        let to = Point::new(dice.within(-4..=30) as i16, dice.within(-4..=30) as i16);
        let goals = [
            Goal::Work,
            Goal::Recover,
            Goal::Eat,
            Goal::Rest,
            Goal::Idle,
            Goal::GoTo(to),
            Goal::Sleep,
        ];
        if dice.percent(65) { standard } else { dice.pick(&goals) }
    }

    fn choose_node(choice: &NodeChoice<'_>) -> Option<NodeId> {
        let mut dice = dice(choice.agent(), 1, 3);
        match dice.below(8) {
            0 => None,
            1 => Some(NodeId::new(dice.below(12), 0)),
            2 => dice.pick_from(choice.open()).map(|node| node.id()),
            3 => dice.pick_from(choice.workable()).map(|node| node.id()),
            _ => choice.standard(),
        }
    }

    fn allows_hand_off(agent: &Agent<'_>, worker: &Agent<'_>) -> bool {
        dice(agent, 4 + u64::from(worker.id().slot()), 3).percent(70)
    }

    fn choose_store(choice: &StoreChoice<'_>) -> Option<StoreId> {
        let mut dice = dice(choice.agent(), 2, 3);
        match dice.below(6) {
            0 => Some(StoreId::new(dice.below(6), 0)),
            1 => dice.pick_from(choice.with_room()).map(|store| store.id()),
            _ => choice.standard(),
        }
    }

    fn choose_workplace(agent: &Agent<'_>, _: JobId, standard: Option<StoreId>) -> Option<StoreId> {
        let mut dice = dice(agent, 1 << 24, 3);
        match dice.below(6) {
            0 => None,
            1 | 2 => Some(StoreId::new(dice.below(8), 0)),
            _ => standard,
        }
    }

    fn choose_recipe(agent: &Agent<'_>, _: StoreId, standard: RecipeId) -> RecipeId {
        RecipeId::from_index(dice(agent, 2 << 24, 3).below(7) as usize).unwrap_or(standard)
    }

    fn choose_haul(agent: &Agent<'_>, _: JobId, standard: Option<Haul>) -> Option<Haul> {
        let mut dice = dice(agent, 3 << 24, 3);
        let [from, to] = [(); 2].map(|()| StoreId::new(dice.below(8), 0));
        let (item, units) =
            (ItemId::from_index(dice.below(6) as usize)?, dice.pick(&[0, 1, 3, u32::MAX]));
        match dice.below(6) {
            0 => None,
            1 | 2 => Some(Haul::new(item, units, from, to)),
            _ => standard,
        }
    }

    fn work(agent: &Agent<'_>, node: &Node<'_>) -> Labour {
        match dice(agent, 3, 5).below(8) {
            0 => Labour::USE_UP.with_node_word(node.word().wrapping_add(1)),
            1 => Labour::CONTINUE.with_agent_word(agent.word().wrapping_add(1)),
            2 => Labour::FINISH,
            _ => Labour::GATHER,
        }
    }
}
