use bevy::prelude::*;
use bevy_thorp::*;
use thorp_core::{Command, Point};

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_plugins(ThorpPlugin::asset("shrine.toml").with_loader(shrine::LOADER))
        .add_plugins(thorp_viewer::PanelsPlugin::default())
        .add_systems(Startup, look)
        .add_systems(Update, declare_a_holiday.in_set(ThorpSystems::Input))
        .add_systems(Update, dress.in_set(ThorpSystems::React))
        .run()
}

fn look(mut commands: Commands, plane: Res<ThorpPlane>) {
    let place = Transform::from_translation(plane.to_bevy(Point::whole(30, 20)));
    commands.spawn((Camera2d, place.with_scale(Vec3::new(0.05, 0.05, 1.0))));
}

fn dress(mut commands: Commands, monks: Query<Entity, Added<ThorpAgent>>) {
    for monk in &monks {
        commands.entity(monk).insert(Sprite::from_color(Color::WHITE, Vec2::ONE));
    }
}

fn declare_a_holiday(keys: Res<ButtonInput<KeyCode>>, mut commands: MessageWriter<ThorpCommand>) {
    if keys.just_pressed(KeyCode::Space) {
        commands.write(ThorpCommand::new(Command::Custom { tag: shrine::HOLIDAY, value: 0 }));
    }
}
