//! Keys and clicks become commands. Nothing here changes the world itself, so co-op needs no more code.

use std::error::Error;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_thorp::*;
use homestead::{Homestead, LOADER, RING_THE_BELL};
use thorp_core::{AgentId, Command, Point, economy};
use thorp_tools::file::Draft;

const SAVE: &str = "homestead.save";

pub fn plugin(app: &mut App) {
    let ring = |mut commands: MessageWriter<ThorpCommand>| {
        _ = commands.write(ThorpCommand::new(RING_THE_BELL))
    };
    let systems = (
        walk,
        build.run_if(input_just_pressed(MouseButton::Left)),
        ring.run_if(input_just_pressed(KeyCode::KeyB)),
        pause.run_if(input_just_pressed(KeyCode::KeyP)),
        save.pipe(report).run_if(input_just_pressed(KeyCode::F5)),
        load.pipe(report).run_if(input_just_pressed(KeyCode::F9)),
    );
    app.add_systems(Update, systems.in_set(ThorpSystems::Input));
}

/// That of this machine's player.
pub fn avatar(thorp: &Thorp) -> Option<AgentId> {
    thorp.game::<Homestead>()?.avatars.get(usize::from(thorp.player()?)).copied()
}

/// An order to steer holds until the next, so one is given only when the keys or the world change.
fn walk(
    (thorp, keys): (Res<Thorp>, Res<ButtonInput<KeyCode>>),
    mut commands: MessageWriter<ThorpCommand>,
    mut starts: MessageReader<ThorpStarted>,
    mut last: Local<(Point, bool)>,
) {
    use KeyCode::*;
    let axis = |less, more| i16::from(keys.pressed(more)) - i16::from(keys.pressed(less));
    let (direction, run) =
        (Point::whole(axis(KeyA, KeyD), axis(KeyW, KeyS)), keys.pressed(ShiftLeft));
    let is_new = starts.read().count() > 0 || *last != (direction, run);
    if let Some(agent) = avatar(&thorp).filter(|_| is_new) {
        *last = (direction, run);
        commands.write(ThorpCommand::new(Command::Steer { agent, direction, run }));
    }
}

fn build(
    (thorp, plane): (Res<Thorp>, Res<ThorpPlane>),
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    mut commands: MessageWriter<ThorpCommand>,
) {
    let clicked =
        window.cursor_position().and_then(|at| camera.0.viewport_to_world_2d(camera.1, at).ok());
    if let Some((game, clicked)) = thorp.game::<Homestead>().zip(clicked) {
        let at = plane.to_thorp(clicked.extend(0.0));
        commands.write(ThorpCommand::new(economy::Command::Build {
            plan: game.house,
            at,
            faction: None,
        }));
    }
}

fn pause(mut thorp: ResMut<Thorp>) {
    let is_paused = thorp.is_paused();
    let _ = thorp.set_paused(!is_paused).inspect_err(|why| warn!("{why}"));
}

type Outcome = Result<&'static str, Box<dyn Error>>;

/// A draft takes the place of the old file only once it is whole.
fn save(thorp: Res<Thorp>) -> Outcome {
    let mut file = Draft::create(SAVE)?;
    thorp.confirmed().save(&mut file)?;
    Ok(file.commit().map(|()| "saved")?)
}

fn load(thorp: Res<Thorp>, mut commands: Commands) -> Outcome {
    if thorp.peer().is_some() {
        return Err("a network game cannot load".into());
    }
    commands.queue(Start::from(LOADER.load(&std::fs::read(SAVE)?)?));
    Ok("loaded")
}

fn report(In(outcome): In<Outcome>) {
    match outcome {
        Ok(done) => info!("{SAVE}: {done}"),
        Err(error) => error!("{SAVE}: {error}"),
    }
}
