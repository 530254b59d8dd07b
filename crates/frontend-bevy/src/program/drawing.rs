//! Draws the map's scene behind the panels, as one mesh with one texture.

use crate::Atlas;
use crate::overlay::viewer_of;
use bevy::{
    asset::{AssetEventSystems, RenderAssetUsages},
    camera::{ScalingMode, visibility::NoFrustumCulling},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    image::ImageSampler,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    sprite_render::AlphaMode2d,
};
use bevy_egui::{EguiContexts, EguiPostUpdateSet};
use bevy_thorp::Thorp;

/// egui's y grows downwards.
pub(crate) const FROM_EGUI: Transform = Transform::from_scale(Vec3::new(1.0, -1.0, 1.0));

pub(crate) fn plugin(app: &mut App) {
    // Or the map and new glyphs would come a frame after the panels, which may be long after.
    let panels_first = EguiPostUpdateSet::PostProcessOutput
        .before(AssetEventSystems)
        .before(bevy::camera::CameraUpdateSystems);
    app.configure_sets(PostUpdate, panels_first).add_systems(Startup, set_up);
}

fn set_up(
    mut commands: Commands,
    meshes: Res<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    let material = ColorMaterial {
        texture: Some(images.add(atlas())),
        alpha_mode: AlphaMode2d::Blend,
        ..default()
    };
    commands.spawn((
        Mesh2d(meshes.reserve_handle()),
        MeshMaterial2d(materials.add(material)),
        FROM_EGUI,
        NoFrustumCulling,
    ));
}

fn atlas() -> Image {
    let size = Extent3d { width: Atlas::SIDE, height: Atlas::SIDE, depth_or_array_layers: 1 };
    let (format, levels) = (TextureFormat::Rgba8UnormSrgb, Atlas::draw().levels);
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    (image.data, image.sampler) = (Some(levels.concat()), ImageSampler::linear());
    image
}

pub(crate) fn update(
    thorp: Res<Thorp>,
    mut contexts: EguiContexts,
    mut meshes: ResMut<Assets<Mesh>>,
    map: Single<&Mesh2d, With<MeshMaterial2d<ColorMaterial>>>,
    mut projection: Single<&mut Projection>,
) -> Result {
    let (scene, window) = (viewer_of(&thorp)?.scene(), contexts.ctx_mut()?.viewport_rect());
    **projection = Projection::Orthographic(OrthographicProjection {
        viewport_origin: Vec2::Y,
        scaling_mode: ScalingMode::Fixed { width: window.width(), height: window.height() },
        ..OrthographicProjection::default_2d()
    });
    // A world that has just been opened has no scene yet, and Bevy takes no empty mesh.
    if scene.indices.is_empty() {
        return Ok(());
    }
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, scene.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, scene.uvs.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, scene.colours.clone())
        .with_inserted_indices(Indices::U32(scene.indices.clone()));
    Ok(meshes.insert(&map.0, mesh)?)
}
