//! A goal chooser with sensors and utility scores, through the policy trait.
//!
//! `cargo run -p thorp-core --example utility_ai`

use std::error::Error;

use thorp_core::{
    Agent, AgentSpec, Command, Goal, Issuer, Item, Job, Kind, Limits, Meter, NodeSpec, Num, Part,
    Point, Policy, PolicyId, Setup, StaticWorld, StockSpec, TickRate,
};

struct Utility;

impl Policy for Utility {
    const ID: PolicyId = PolicyId(2);

    fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
        // Sensors read the world, and give whole or fixed-point numbers.
        let energy = agent.meter(Meter::Energy).unwrap_or(Num::MAX);
        let is_night = agent.world().tick().0 % 600 >= 400;
        let is_threatened = agent.combat_left().is_some();

        let scores = [
            (standard, Num::from(if standard == Goal::Work { 40 } else { 80 })),
            (Goal::Rest, Num::from(if is_night { 150 } else { 50 }) - energy),
            (Goal::GoTo(agent.home()), Num::from(if is_threatened { 200 } else { 0 })),
        ];
        scores.into_iter().max_by_key(|&(_, score)| score).map_or(standard, |(goal, _)| goal)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = StaticWorld::<1, 1, 1, Utility>::new();
    let time = TickRate::new(10);

    let mut build = world.build(Setup::new(time, Limits::new(1, 1, 1)))?;
    let wood = build.item(Item::new())?;
    let cutter = build.job(Job::gathering([wood]))?;
    let villager = build.kind(Kind::new(time).with(Part::Energy).with(Part::Movement).carry(20))?;
    let ada = build.agent(Point::new(10, 10), AgentSpec::new(villager).job(cutter))?;
    build.node(Point::new(30, 10), wood, NodeSpec::new(time, 500))?;
    build.store(Point::new(10, 20), None, &[StockSpec::new(wood, 500)])?;

    let mut last = None;
    for tick in 0..700 {
        if tick == 100 {
            println!("tick {tick}: a wolf");
            let wolf = Command::Threat { agent: ada, duration: time.seconds(8) };
            world.apply(Issuer::Admin, wolf, &mut ())?;
        }
        world.step(&mut ());
        let agent = world.agent(ada).ok_or("ada is gone")?;
        let doing = Some((agent.motion(), agent.reason()));
        if doing != last {
            println!("tick {}: {}, {}", world.tick(), agent.motion(), agent.reason());
            last = doing;
        }
    }
    Ok(())
}
