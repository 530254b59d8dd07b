//! A game's own state and logic with no allocator, as firmware would have them, and rewound with the world.
//!
//! `cargo run -p thorp-core --features game --example own_game`

use std::error::Error;

use thorp_core::{extension::Extended, game::LogicStorage, *};

/// Each meal scores a point, and each fifth plants another bush.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Garden {
    meals: u32,
}

impl Game for Garden {
    const NAME: &str = "garden";
    const STATE_BYTES: u32 = 16;
    const MOST_EVENTS: usize = 8;
    type Policy = Standard;

    fn on_event(&mut self, event: Event, turn: &mut Turn<'_>) {
        let EventKind::Ate { agent, item, .. } = event.kind else { return };
        self.meals += 1;
        if let Some(at) = turn
            .world()
            .agent(agent)
            .map(|it| it.position())
            .filter(|_| self.meals.is_multiple_of(5))
        {
            // Once the garden is full, the world refuses it.
            let _ = turn.apply(Command::SpawnNode { item, at, amount: 5 });
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world =
        World::<Extended<Heapless<1, 8, 0>, LogicStorage<Garden, 0, 16, 8>>>::extended();
    let time = TickRate::new(10);
    let mut build = world.build(Setup::new(time, Limits::new(1, 8, 0)))?;
    let berry = build.item(Food::new().satiation(20))?;
    let gardener = build.kind(
        Kind::new(time)
            .with(Part::Movement)
            .with(Part::Satiation)
            .satiation_rate(time.per_second(-2)),
    )?;
    build.agent(Point::new(10, 10), AgentSpec::new(gardener))?;
    build.node(Point::new(14, 10), berry, NodeSpec::new(time, 5))?;
    build.game(&Garden { meals: 0 })?;

    let (mut keyframes, mut log) = ([0; 16384], [Logged::EMPTY; 4]);
    let mut rewind = Rewind::new(&world, &mut keyframes, &mut log, time.seconds(60))?;
    (0..2400).for_each(|_| rewind.step(&mut world, &mut ()));
    for tick in [2400, 1200] {
        rewind.go_to(&mut world, Tick(tick))?;
        let (view, garden) = (world.view(), world.view().game::<Garden>().ok_or("no game")?);
        println!("tick {tick}: {} meals, {} bushes", garden.meals, view.nodes().count());
    }
    Ok(())
}
