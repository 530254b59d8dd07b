//! An old save in a patched scenario: what is added comes along, and what does not is named.
//!
//! `cargo run -p thorp-tools --example patched_save`

use std::error::Error;

use thorp_tools::{Loader, Scenario};

const FIRST: &str = r#"
    items.berry.food.energy = 10
    kinds.villager.movement = {}
    agents = [{ name = "ada", kind = "villager", at = [10, 10] }]
"#;

const PATCHED: &str = r#"
    limits.agents = 500
    items.honey.food.energy = 40
    items.berry.food.energy = 12
    kinds.villager.movement = {}
    kinds.bear.movement = {}
    agents = [{ name = "ada", kind = "villager", at = [10, 10] }]
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut run, mut save) = (Scenario::parse("first.toml", FIRST)?.start(), Vec::new());
    (0..100).for_each(|_| run.step(&mut ()));
    run.save(&mut save)?;

    // A game with logic of its own takes `Loader::of::<MyGame>()`.
    let mut carried = Loader::new().carry_over(&save, "patched.toml", PATCHED)?;
    carried.notes.iter().for_each(|note| println!("note: {note}"));
    carried.run.give(&r#"do = "spawn-agent", kind = "bear", at = [20, 20]"#.parse()?, &mut ())?;
    let world = carried.run.world().view();
    println!(
        "tick {}: {} agents, {} items",
        world.tick(),
        world.agents().count(),
        world.items().len()
    );
    Ok(())
}
