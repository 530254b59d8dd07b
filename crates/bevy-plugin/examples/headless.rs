//! The valley in a Bevy app with no window, as a server would run it: events in, a command out.
//!
//! `cargo run -p bevy_thorp --example headless`

use std::time::Duration;

use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_ecs::prelude::*;
use bevy_thorp::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use thorp_core::{Command, EventKind};
use thorp_tools::{Scenario, ScenarioError};

fn main() -> Result<(), ScenarioError> {
    let valley = Scenario::open("valley", &[])?.start();
    App::new()
        .add_plugins((ScheduleRunnerPlugin::default(), TimePlugin, ThorpPlugin::run(valley)))
        // A server would follow the real clock. This takes a tick for each frame.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .add_systems(
            Update,
            (send_the_diligent_to_bed, stop_after_a_while).in_set(ThorpSystems::React),
        )
        .run();
    Ok(())
}

fn send_the_diligent_to_bed(
    mut events: MessageReader<ThorpEvent>,
    mut commands: MessageWriter<ThorpCommand>,
    entities: Res<ThorpEntities>,
    names: Query<&Name>,
) {
    for ThorpEvent(event) in events.read() {
        if let EventKind::JobCompleted { agent, .. } = event.kind
            && let Some(name) = entities.get(agent).and_then(|entity| names.get(entity).ok())
        {
            println!("tick {}: {name} has done enough", event.tick);
            commands.write(ThorpCommand::new(Command::Sleep { agent }));
        }
    }
}

fn stop_after_a_while(thorp: Res<Thorp>, mut exit: MessageWriter<AppExit>) {
    if thorp.world().tick().0 >= 150 {
        exit.write(AppExit::Success);
    }
}
