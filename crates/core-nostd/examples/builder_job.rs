//! A builder who works on a site, through the policy trait.
//!
//! A site is a node whose units are the work that is left. Builders use them up on the spot, so
//! they need no store, and they finish the site that is nearest to done before they start another.
//!
//! `cargo run -p thorp-core --example builder_job`

use std::error::Error;

use thorp_core::{
    Agent, AgentSpec, Item, Job, Kind, Labour, Limits, Node, NodeChoice, NodeId, NodeSpec, Part,
    Point, Policy, PolicyId, Setup, StaticWorld, TickRate,
};

/// The word of an agent that builds. The others gather as usual.
const BUILDER: u32 = 1;

struct Construction;

impl Policy for Construction {
    const ID: PolicyId = PolicyId(1);

    fn choose_node(choice: &NodeChoice<'_>) -> Option<NodeId> {
        if choice.agent().word() != BUILDER {
            return choice.standard();
        }
        choice.workable().min_by_key(Node::amount).map(|site| site.id())
    }

    fn work(agent: &Agent<'_>, site: &Node<'_>) -> Labour {
        match agent.word() {
            // The site's own word counts the ticks of work that went into it.
            BUILDER => Labour::USE_UP.with_node_word(site.word() + 1),
            _ => Labour::GATHER,
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = StaticWorld::<2, 2, 0, Construction>::new();
    let time = TickRate::new(10);

    let mut build = world.build(Setup::new(time, Limits::new(2, 2, 0)))?;
    let work_left = build.item(Item::new())?;
    let building = build.job(Job::gathering([work_left]))?;
    let mason = build.kind(Kind::new(time).with(Part::Movement).carry(10))?;
    for x in [10, 12] {
        build.agent(Point::new(x, 10), AgentSpec::new(mason).job(building).word(BUILDER))?;
    }
    let hall = build.node(Point::new(20, 10), work_left, NodeSpec::new(time, 100))?;
    let well = build.node(Point::new(40, 30), work_left, NodeSpec::new(time, 20))?;

    for (name, id) in [("well", well), ("hall", hall)] {
        while world.node(id).is_some_and(|site| site.amount() > 0) {
            world.step(&mut ());
        }
        let effort = world.node(id).map_or(0, |site| site.word());
        println!("tick {}: the {name} stands, after {effort} ticks of work", world.tick());
    }
    Ok(())
}
