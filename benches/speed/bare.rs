//! The baseline: Bevy with a plain tilemap and one panel.

use bevy::{asset::RenderAssetUsages, prelude::*, render::render_resource, winit::WinitSettings};
use bevy_ecs_tilemap::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

pub fn run() {
    fn lay(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
        commands.spawn((Camera2d, Msaa::Off));
        let extent = render_resource::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 };
        let (dimension, format) =
            (render_resource::TextureDimension::D2, render_resource::TextureFormat::Rgba8UnormSrgb);
        let texture = TilemapTexture::Single(images.add(Image::new_fill(
            extent,
            dimension,
            &[90, 140, 60, 255],
            format,
            RenderAssetUsages::default(),
        )));
        let (size, tilemap) = (TilemapSize { x: 100, y: 100 }, commands.spawn_empty().id());
        let mut storage = TileStorage::empty(size);
        fill_tilemap(TileTextureIndex(0), size, TilemapId(tilemap), &mut commands, &mut storage);
        let tile_size = TilemapTileSize { x: 64.0, y: 64.0 };
        let map_type = TilemapType::Hexagon(HexCoordSystem::ColumnEven);
        let anchor = TilemapAnchor::Center;
        commands.entity(tilemap).insert(TilemapBundle {
            grid_size: tile_size.into(),
            tile_size,
            map_type,
            size,
            storage,
            texture,
            anchor,
            ..default()
        });
    }
    fn panel(mut contexts: EguiContexts) -> Result {
        egui::Window::new("Panel").show(contexts.ctx_mut()?, |ui| ui.label("A bare window"));
        Ok(())
    }
    /// It pans under the pointer, and marks each frame as the program's probe does.
    fn pan(mut moves: MessageReader<CursorMoved>, mut camera: Single<&mut Transform, With<Camera2d>>) {
        let step: Vec2 = moves.read().filter_map(|it| it.delta).sum();
        camera.translation += Vec3::new(-step.x, step.y, 0.0);
        std::fs::write("probe", "").unwrap();
    }
    App::new()
        .add_plugins((DefaultPlugins, TilemapPlugin, EguiPlugin::default()))
        .insert_resource(WinitSettings::desktop_app())
        .add_systems(Startup, lay)
        .add_systems(Update, pan)
        .add_systems(EguiPrimaryContextPass, panel)
        .run();
}
