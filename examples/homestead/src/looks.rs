//! The plugin spawns and moves the entities, and this gives them sprites.

use bevy::{color::palettes::tailwind::*, prelude::*};
use bevy_thorp::*;
use homestead::Homestead;
use thorp_core::terrain::Tile;

use crate::controls::avatar;

#[derive(Component)]
struct Ground;

#[derive(Component)]
struct Darkness;

pub fn plugin(app: &mut App) {
    let systems =
        (lay_ground, dress_agents, dress_nodes, dress_stores, follow_avatar, show_the_hour);
    app.add_systems(Startup, set_up).add_systems(Update, systems.in_set(ThorpSystems::React));
}

fn set_up(mut commands: Commands) {
    let projection = OrthographicProjection { scale: 0.1, ..OrthographicProjection::default_2d() };
    let darkness = (
        Darkness,
        Sprite::from_color(Color::NONE, Vec2::splat(1e4)),
        Transform::from_xyz(0.0, 0.0, 9.0),
    );
    commands.spawn((Camera2d, Projection::from(projection), Msaa::Off, children![darkness]));
}

/// A sprite for each tile, laid again whenever the map changes, as it does when the bridge is built.
fn lay_ground(
    mut commands: Commands,
    (thorp, plane): (Res<Thorp>, Res<ThorpPlane>),
    old: Query<Entity, With<Ground>>,
    mut laid: Local<Option<u64>>,
) {
    let Some(terrain) =
        thorp.world().terrain().filter(|it| laid.replace(it.digest()) != Some(it.digest()))
    else {
        return;
    };
    old.iter().for_each(|tile| commands.entity(tile).despawn());
    let grid = terrain.grid();
    for tile in (0..grid.rows())
        .flat_map(|row| (0..grid.columns()).map(move |column| Tile::new(column, row)))
    {
        let colour = match terrain.ground_of(tile).map(|ground| thorp.names().of_ground(ground)) {
            Some("water") => SKY_600,
            Some("road" | "bridge") => AMBER_600,
            Some("mud") => YELLOW_900,
            Some("wall" | "rock") => STONE_500,
            _ => LIME_700,
        };
        let place = Transform::from_translation(plane.to_bevy(grid.centre(tile)).with_z(-1.0));
        commands.spawn((
            Ground,
            Sprite::from_color(colour, Vec2::splat(grid.tile_side().into())),
            place,
        ));
    }
}

fn square(colour: Srgba, side: f32) -> Sprite {
    Sprite::from_color(colour, Vec2::splat(side))
}

fn dress_agents(
    mut commands: Commands,
    thorp: Res<Thorp>,
    mut agents: Query<(Entity, &ThorpAgent, &mut Transform)>,
) {
    let avatars = thorp.game::<Homestead>().map_or(&[][..], |game| &game.avatars);
    for (entity, &ThorpAgent(id), mut place) in &mut agents {
        let Some(agent) = thorp.world().agent(id) else { continue };
        place.translation.z = if avatar(&thorp) == Some(id) { 2.0 } else { 1.0 };
        commands.entity(entity).insert(match () {
            () if !agent.is_alive() => square(STONE_900, 0.8),
            () if avatar(&thorp) == Some(id) => square(RED_600, 1.6),
            () if avatars.contains(&id) => square(FUCHSIA_500, 1.6),
            () if agent.is_asleep() => square(INDIGO_400, 0.9),
            () => square(SLATE_50, 0.9),
        });
    }
}

fn dress_nodes(
    mut commands: Commands,
    thorp: Res<Thorp>,
    nodes: Query<(Entity, &ThorpNode), Added<ThorpNode>>,
) {
    for (entity, &ThorpNode(id)) in &nodes {
        let colour = match thorp.world().node(id).map(|node| thorp.names().of_item(node.item())) {
            Some("wheat") => YELLOW_400,
            Some("berry") => PURPLE_700,
            Some("stone") => STONE_300,
            _ => GREEN_900,
        };
        commands.entity(entity).insert(square(colour, 2.0));
    }
}

/// A building site is a ghost of what it will be.
fn dress_stores(mut commands: Commands, thorp: Res<Thorp>, stores: Query<(Entity, &ThorpStore)>) {
    for (entity, &ThorpStore(id)) in &stores {
        let is_site = thorp.world().workplace(id).is_some_and(|it| it.plan().is_some());
        commands
            .entity(entity)
            .insert(square(ORANGE_800.with_alpha(if is_site { 0.45 } else { 1.0 }), 4.0));
    }
}

fn follow_avatar(
    (thorp, entities): (Res<Thorp>, Res<ThorpEntities>),
    agents: Query<&Transform, Without<Camera>>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    if let Some(place) = avatar(&thorp).and_then(|it| agents.get(entities.get(it)?).ok()) {
        camera.translation = place.translation.with_z(0.0);
    }
}

fn show_the_hour(
    thorp: Res<Thorp>,
    mut window: Single<&mut Window>,
    mut darkness: Single<&mut Sprite, With<Darkness>>,
) {
    let Some(game) = thorp.game::<Homestead>() else { return };
    let (hour, shade) =
        if game.is_night(thorp.world().tick()) { ("night", 0.8) } else { ("day", 0.0) };
    darkness.color = SLATE_950.with_alpha(shade).into();
    let network = thorp.peer().map(|peer| format!(", {}, {}", peer.seat(), peer.status().state));
    let hour = if thorp.is_paused() { "paused" } else { hour };
    let villagers = thorp
        .world()
        .agents()
        .filter(|it| it.is_alive() && !game.avatars.contains(&it.id()))
        .count();
    let title = format!(
        "Homestead: {} points, {villagers} villagers, {hour}{}",
        game.score,
        network.unwrap_or_default()
    );
    window.reborrow().map_unchanged(|it| &mut it.title).set_if_neq(title);
}
