//! The core inside someone else's game loop: fixed ticks under uneven frames, input as commands,
//! and drawing between two ticks.
//!
//! `cargo run -p thorp-core --example game_loop`

use std::{error::Error, time::Duration};

use thorp_core::{
    AgentSpec, Command, Event, EventKind, Issuer, Kind, Limits, Part, Point, Setup, StaticWorld,
    TickRate,
};

const TIME: TickRate = TickRate::new(10);
const RING_THE_BELL: u32 = 1;

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = StaticWorld::<1, 0, 0>::new();
    let mut build = world.build(Setup::new(TIME, Limits::new(1, 0, 0)))?;
    let player = build.kind(Kind::new(TIME).autonomous(false).with(Part::Movement))?;
    let hero = build.agent(Point::new(10, 10), AgentSpec::new(player))?;

    // The world as it was one tick ago, to draw from.
    let mut previous = world.clone();
    let (tick_length, mut unplayed) = (Duration::from_secs(1) / TIME.get().into(), Duration::ZERO);
    let mut input = Vec::new();
    let mut play_sounds = |event: Event| {
        if let EventKind::Custom { tag: RING_THE_BELL, .. } = event.kind {
            println!("tick {}: the bell rings", event.tick);
        }
    };

    // A real game reads its clock and its mouse here.
    for (frame, millis) in [16, 17, 33, 16, 50].into_iter().cycle().take(60).enumerate() {
        unplayed += Duration::from_millis(millis);
        match frame {
            5 => input.push(Command::Move { agent: hero, to: Point::new(13, 14), run: true }),
            30 => input.push(Command::Custom { tag: RING_THE_BELL, value: 0 }),
            _ => {}
        }

        while unplayed >= tick_length {
            unplayed -= tick_length;
            previous.copy_from(&world)?;
            for command in input.drain(..) {
                if let Err(refusal) = world.apply(Issuer::Player(0), command, &mut play_sounds) {
                    println!("refused: {refusal}");
                }
            }
            world.step(&mut play_sounds);
        }

        if let (Some(from), Some(to), 0) = (previous.agent(hero), world.agent(hero), frame % 6) {
            let fraction = unplayed.div_duration_f32(tick_length);
            let [x, y] = from.position().interpolate(to.position(), fraction);
            let facing = from.position().facing(to.position()).to_degrees();
            println!("frame {frame:2}: {} at {x:.2}, {y:.2}, facing {facing:.0}°", to.motion());
        }
    }
    Ok(())
}
