//! A world built in code, in a `static`: no files and no allocator.
//!
//! `cargo run -p thorp-core --example static_world`

use std::{error::Error, sync::Mutex};

use thorp_core::{
    AgentSpec, EventKind, EventQueue, Food, Item, Job, Kind, Limits, Meter, NodeSpec, Part, Point,
    Setup, StaticWorld, StockSpec, TickRate,
};

type Hamlet = StaticWorld<4, 4, 1>;

// On a chip, a critical section or a `StaticCell` takes the place of this lock.
static WORLD: Mutex<Hamlet> = Mutex::new(Hamlet::new());

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = WORLD.lock()?;
    let time = TickRate::new(10);

    let mut build = world.build(Setup::new(time, Limits::new(4, 4, 1)).seed(7))?;
    let wood = build.item(Item::new())?;
    let berry = build.item(Food::new().energy(15))?;
    let cutter = build.job(Job::gathering([wood]))?;
    let villager =
        build.kind(Kind::new(time).with(Part::Energy).walk(time.rate("3/s")?).carry(20))?;

    let worker = AgentSpec::new(villager).job(cutter);
    build.agent(Point::new(10, 10), worker)?;
    build.agent(Point::new(12, 10), worker.meter(Meter::Energy, 35))?;
    build.node(Point::new(30, 10), wood, NodeSpec::new(time, 200))?;
    build.node(Point::new(20, 18), berry, NodeSpec::new(time, 8).regrow(time.seconds(10)))?;
    let barn = build.store(Point::new(10, 12), None, &[StockSpec::new(wood, 500)])?;

    let mut events = EventQueue::<16>::new();
    for _ in 0..time.seconds(60).0 {
        world.step(&mut events);
        while let Some(event) = events.pop() {
            match event.kind {
                EventKind::JobCompleted { agent, amount, .. } => {
                    println!("tick {}: agent {} delivered {amount}", event.tick, agent.slot());
                }
                EventKind::Ate { agent, .. } => {
                    println!("tick {}: agent {} ate", event.tick, agent.slot())
                }
                _ => {}
            }
        }
    }

    let stock = world.store(barn).ok_or("the barn is gone")?.stock(wood).amount;
    println!(
        "{stock} wood after a minute; hash {}; {} bytes of RAM",
        world.hash(),
        size_of::<Hamlet>()
    );
    Ok(())
}
