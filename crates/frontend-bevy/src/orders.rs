//! The order that a right click means.

use egui::Vec2;
use thorp_core::{Agent, JobId, Num, Part, Point, Thing, View};
use thorp_tools::{Instruction, Run};

use crate::{selection::Selection, tool::Spot, words};

/// How far apart those of a crowd come to stand.
const SPACING: f32 = 1.1;
/// Turning by it each time packs a crowd evenly, as the seeds of a sunflower are.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Those of a selection who can take an order.
pub(crate) fn living<'a>(selection: &Selection, world: &View<'a>) -> Vec<Agent<'a>> {
    selection.agents().filter_map(|id| world.agent(id)).filter(Agent::is_active).collect()
}

/// They work at a workshop, a site or a node that some job is for, eat at any other node of food, and else go
/// there.
pub(crate) fn plain_orders(agents: &[Agent<'_>], spot: Spot, run: &Run) -> Vec<Instruction> {
    let (world, names) = (&run.world().view(), run.names());
    let job = spot.thing.and_then(|thing| job_at(thing, world));
    let meal = match spot.thing {
        Some(Thing::Node(id)) => {
            world.node(id).filter(|node| world.items()[node.item().index()].food().is_some())
        }
        _ => None,
    };
    let order = |(nth, agent): (usize, &Agent<'_>)| {
        let order = |verb| Instruction::new(verb).text("agent", &names.of(agent.id()));
        // One who could never get there keeps its job. Its walk is refused, which says why.
        let can_work =
            agent.has(Part::Work) && spot.thing.is_some_and(|thing| can_reach(agent, thing));
        match (job.filter(|_| can_work), &meal) {
            (Some(job), _) => Some(order("set-job").text("job", names.of_job(job))),
            (None, Some(node)) => Some(order("harvest").text("node", &names.of(node.id()))),
            _ => agent.has(Part::Movement).then(|| {
                order("move").value("to", words::place(place_in_crowd(spot.place, nth, world)))
            }),
        }
    };
    agents.iter().enumerate().filter_map(order).collect()
}

fn can_reach(agent: &Agent<'_>, site: Thing) -> bool {
    let world = agent.world();
    let place = match site {
        Thing::Node(id) => world.node(id).map(|node| node.position()),
        Thing::Store(id) => world.store(id).map(|store| store.position()),
        _ => None,
    };
    world.terrain().is_none_or(|terrain| {
        let entrance = place.and_then(|place| terrain.entrance(place));
        entrance.is_some_and(|entrance| terrain.can_reach(agent.position(), entrance))
    })
}

fn job_at(thing: Thing, world: &View<'_>) -> Option<JobId> {
    JobId::first(world.jobs().len()).find(|&job| match (thing, world.economy()) {
        (Thing::Node(id), _) => world
            .node(id)
            .is_some_and(|node| world.jobs()[job.index()].items().any(|item| item == node.item())),
        (Thing::Store(id), Some(economy)) => economy.workplace(id).is_some_and(|place| match place
            .plan()
        {
            Some(plan) => economy.job_plans(job).any(|own| own == plan),
            None => economy.job_recipes(job).any(|own| place.recipes().any(|recipe| recipe == own)),
        }),
        _ => false,
    })
}

/// One whose place would be outside the world, or cut off from the middle, stands in the middle.
fn place_in_crowd(middle: [f32; 2], nth: usize, world: &View<'_>) -> [f32; 2] {
    let offset = Vec2::angled(nth as f32 * GOLDEN_ANGLE) * SPACING * (nth as f32).sqrt();
    let own = ((Vec2::from(middle) + offset) * 10.0).round() / 10.0;
    let is_inside = own.min_elem() >= 0.0
        && own.x <= world.size().x.to_f32()
        && own.y <= world.size().y.to_f32();
    let (to, from) = (point(own.into()), point(middle));
    if is_inside
        && world.terrain().is_none_or(|terrain| terrain.is_open(to) && terrain.can_reach(from, to))
    {
        own.into()
    } else {
        middle
    }
}

/// A place on the map as the core has it.
pub(crate) fn point(place: [f32; 2]) -> Point {
    let [x, y] = place.map(|it| Num::from_bits((it * Num::ONE.to_bits() as f32) as i32));
    Point { x, y }
}
