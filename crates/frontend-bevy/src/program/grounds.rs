//! Draws the grounds behind the scene: one rectangle, which `grounds.wgsl` fills from a sheet.

use std::sync::Arc;

use crate::overlay::viewer_of;
use crate::{Grounds, Sheet};
use bevy::{
    asset::{RenderAssetUsages, uuid_handle},
    camera::visibility::NoFrustumCulling,
    mesh::PrimitiveTopology,
    prelude::*,
    render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat},
    shader::ShaderRef,
    sprite_render::{Material2d, Material2dPlugin},
};
use bevy_thorp::Thorp;
use thorp_core::terrain::GroundId;

const SHADER: Handle<Shader> = uuid_handle!("5d0c7a52-3b1e-4f6d-9a84-c27e1f60b93d");

/// A [`Sheet`], as the shader's `Sheet` has it.
#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub(crate) struct SheetMaterial {
    #[uniform(0)]
    looks: [Vec4; GroundId::COUNT],
    #[uniform(0)]
    origin: IVec2,
    #[uniform(0)]
    stride: f32,
    #[uniform(0)]
    tile_side: f32,
    #[texture(1)]
    texels: Handle<Image>,
}

impl Material2d for SheetMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

/// The rectangle, with the sheet that its material was made from.
#[derive(Component)]
pub(crate) struct Backdrop(Option<Arc<Sheet>>);

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(Material2dPlugin::<SheetMaterial>::default()).add_systems(Startup, set_up);
}

fn set_up(
    mut commands: Commands,
    meshes: Res<Assets<Mesh>>,
    materials: Res<Assets<SheetMaterial>>,
    mut shaders: ResMut<Assets<Shader>>,
) -> Result {
    shaders.insert(&SHADER, Shader::from_wgsl(include_str!("grounds.wgsl"), "grounds.wgsl"))?;
    commands.spawn((
        Backdrop(None),
        Mesh2d(meshes.reserve_handle()),
        MeshMaterial2d(materials.reserve_handle()),
        super::drawing::FROM_EGUI.with_translation(Vec3::NEG_Z),
        NoFrustumCulling,
    ));
    Ok(())
}

pub(crate) fn update(
    thorp: Res<Thorp>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<SheetMaterial>>,
    backdrop: Single<(&mut Backdrop, &mut Visibility, &Mesh2d, &MeshMaterial2d<SheetMaterial>)>,
) -> Result {
    let (mut backdrop, mut visibility, mesh, material) = backdrop.into_inner();
    let Some(grounds @ Grounds { sheet, .. }) = &viewer_of(&thorp)?.scene().grounds else {
        visibility.set_if_neq(Visibility::Hidden);
        return Ok(());
    };
    visibility.set_if_neq(Visibility::Visible);
    if backdrop.0.replace(sheet.clone()).is_none_or(|last| !Arc::ptr_eq(&last, sheet)) {
        materials.insert(&material.0, SheetMaterial::of(sheet, &mut images))?;
    }
    Ok(meshes.insert(&mesh.0, rectangle(grounds))?)
}

impl SheetMaterial {
    fn of(sheet: &Sheet, images: &mut Assets<Image>) -> Self {
        let [width, height] = sheet.spans.each_ref().map(|span| span.end - span.start);
        let texels = Image::new(
            Extent3d { width, height, depth_or_array_layers: 1 },
            TextureDimension::D2,
            sheet.texels.as_flattened().to_vec(),
            TextureFormat::Rgba8Unorm,
            RenderAssetUsages::RENDER_WORLD,
        );
        Self {
            looks: sheet.looks.map(|look| {
                Vec4::from(look.colour.to_normalized_gamma_f32())
                    .with_w((look.surface as u8).into())
            }),
            origin: IVec2::from(sheet.spans.each_ref().map(|span| span.start as i32)),
            stride: sheet.stride as f32,
            tile_side: sheet.grid.tile_side().into(),
            texels: images.add(texels),
        }
    }
}

/// Its UVs are places on the map, in tiles.
fn rectangle(grounds: &Grounds) -> Mesh {
    let corners = |it: egui::Rect| [it.left_top(), it.right_top(), it.left_bottom(), it.max];
    let positions = corners(grounds.frame).map(|at| [at.x, at.y, 0.0]);
    let uvs = corners(grounds.shown).map(<[f32; 2]>::from);
    Mesh::new(PrimitiveTopology::TriangleStrip, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs.to_vec())
}
