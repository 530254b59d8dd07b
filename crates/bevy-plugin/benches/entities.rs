//! What it costs in a frame to keep the entities in step, in steps of the same world.

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_thorp::{ThorpAgent, ThorpPlugin, ThorpSystems};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use thorp_tools::Scenario;

/// By then the crowd is at work.
const FIRST_TICK: u32 = 600;
const FRAMES: usize = 1_200;
const MOST_STEPS: f64 = 2.0;

#[derive(Resource, Default)]
struct Times {
    began: Option<Instant>,
    frames: Vec<Duration>,
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn main() {
    let mut run = Scenario::open("crowd", &[]).unwrap().start();
    (0..FIRST_TICK).for_each(|_| run.step(&mut ()));
    let tick = Duration::from_secs(1) / run.world().view().tick_rate().get().into();

    println!("| Frames a tick | Agents | Entities | Steps' time a frame |\n|---|---|---|---|");
    for frames_a_tick in [1, 6] {
        let begin = |mut times: ResMut<Times>| times.began = Some(Instant::now());
        let end = |mut times: ResMut<Times>| {
            let began = times.began.take();
            times.frames.extend(began.map(|it| it.elapsed()));
        };
        let mut app = App::new();
        app.add_plugins((TimePlugin, ThorpPlugin::run(run.clone())))
            .insert_resource(TimeUpdateStrategy::ManualDuration(tick / frames_a_tick))
            .init_resource::<Times>()
            .add_systems(Update, begin.after(ThorpSystems::Step).before(ThorpSystems::Sync))
            .add_systems(Update, end.in_set(ThorpSystems::React));
        (0..FRAMES).for_each(|_| app.update());

        // With nothing between them and no events, steps are as quick as they get.
        let mut bare = run.world().clone();
        let steps = (0..FRAMES).map(|_| {
            let began = Instant::now();
            bare.step(&mut ());
            began.elapsed()
        });
        let step = median(steps.collect());
        let world = app.world_mut();
        let ratio = median(std::mem::take(&mut world.resource_mut::<Times>().frames))
            .div_duration_f64(step);
        let (agents, all) = (
            world.query::<&ThorpAgent>().iter(world).count(),
            world.query::<&Name>().iter(world).count(),
        );
        let verdict = if ratio <= MOST_STEPS { "" } else { ", over the budget" };
        println!("| {frames_a_tick} | {agents} | {all} | {ratio:.2}{verdict} |");
    }
}
