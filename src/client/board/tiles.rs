//! Terrain through `bevy_ecs_tilemap`: a layer for each terrain, so that fringes overlap, and one for the grid.

use std::sync::Arc;

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    window::RequestRedraw,
};
use bevy_ecs_tilemap::{FrustumCulling, prelude::*};
use resvg::tiny_skia::Pixmap;

use super::super::{Client, Screen};
use crate::{
    art::{self, CELL_WIDTH, ROW_HEIGHT, TILE_SPAN, VARIANTS},
    battle::Scenario,
    files::Name,
    grid::{Cell, Grid},
    map::{Map, Terrain},
};

/// A new tilemap takes a few frames to reach the screen, and the window must not sleep through them.
const SETTLING_FRAMES: u32 = 4;
/// Tiles are drawn at one of these widths, since their textures have no smaller copies.
const TILE_PIXELS: [u32; 5] = [40, 64, 96, 160, 280];

pub fn plugin(app: &mut App) {
    app.add_plugins(TilemapPlugin).init_resource::<Laid>().add_systems(Update, lay_terrain);
}

#[derive(Resource, Default)]
struct Laid {
    /// The map on show, and how sharply.
    shown: Option<(Arc<Scenario>, u32)>,
    /// The tilemap crate never frees a texture, so each is made once and kept.
    textures: std::collections::HashMap<(Option<Name>, Grid, u32), Handle<Image>>,
    settling: u32,
}

#[derive(Component)]
struct Ground;

/// Variants side by side.
fn atlas(variants: impl Iterator<Item = Option<Pixmap>>, pixels: u32) -> Image {
    let variants: Vec<Pixmap> = variants.flatten().collect();
    let rows = (0..pixels as usize).flat_map(|row| {
        variants.iter().flat_map(move |tile| tile.pixels().iter().skip(row * pixels as usize).take(pixels as usize))
    });
    // Clear pixels take a dim colour, so that smoothing leaves no black edge.
    let mut data: Vec<u8> = rows
        .map(|pixel| pixel.demultiply())
        .flat_map(|c| if c.alpha() == 0 { [70, 70, 50, 0] } else { [c.red(), c.green(), c.blue(), c.alpha()] })
        .collect();
    let size = Extent3d { width: pixels * variants.len().max(1) as u32, height: pixels, depth_or_array_layers: 1 };
    data.resize((size.width * size.height * 4) as usize, 0);
    Image::new(size, TextureDimension::D2, data, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default())
}

fn lay_terrain(
    mut commands: Commands,
    client: NonSend<Client>,
    laid: ResMut<Laid>,
    mut images: ResMut<Assets<Image>>,
    (window, mut camera): (Single<&Window>, Single<&mut Transform, With<Camera2d>>),
    old: Query<Entity, With<Ground>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let laid = laid.into_inner();
    let wanted = if let Screen::Play(session) = &client.screen { session.outlook() } else { None };
    let wanted = wanted.map(|(scenario, lens, interface_zoom)| {
        // The lens is in egui's points, and the camera in the window's.
        let (origin, zoom) = (lens.origin.to_vec2() * interface_zoom, lens.zoom * interface_zoom);
        let middle = Vec2::new(window.width() / 2.0 - origin.x, origin.y - window.height() / 2.0) / zoom;
        **camera = Transform::from_translation(middle.extend(0.0)).with_scale(Vec3::new(1.0 / zoom, 1.0 / zoom, 1.0));
        let needed = TILE_SPAN * zoom * window.scale_factor();
        (
            Arc::clone(scenario),
            TILE_PIXELS.into_iter().find(|&pixels| pixels as f32 >= needed).unwrap_or(TILE_PIXELS[4]),
        )
    });
    let identity = |shown: &Option<(Arc<Scenario>, u32)>| {
        shown.as_ref().map(|(scenario, pixels)| (Arc::as_ptr(scenario), *pixels))
    };
    if identity(&wanted) != identity(&laid.shown) {
        old.iter().for_each(|entity| commands.entity(entity).despawn());
        if let Some((scenario, pixels)) = &wanted {
            lay(&mut commands, laid, &mut images, &scenario.map, *pixels);
        }
        (laid.shown, laid.settling) = (wanted, SETTLING_FRAMES);
    }
    if laid.settling > 0 {
        laid.settling -= 1;
        redraw.write(RequestRedraw);
    }
}

fn lay(commands: &mut Commands, laid: &mut Laid, images: &mut Assets<Image>, map: &Map, pixels: u32) {
    let mut terrains: Vec<Terrain> = map.tiles().map(|(_, tile)| tile.terrain).collect();
    terrains.sort_by_key(|terrain| (terrain.layer, terrain.name.key()));
    terrains.dedup_by_key(|terrain| terrain.name);
    for (depth, terrain) in terrains.iter().map(Some).chain([None]).enumerate() {
        let texture =
            laid.textures.entry((terrain.map(|terrain| terrain.name), map.grid, pixels)).or_insert_with(|| {
                images.add(match terrain {
                    Some(terrain) => {
                        atlas((0..VARIANTS).map(|variant| art::tile(map.grid, terrain, variant, pixels)), pixels)
                    }
                    None => atlas((0..VARIANTS).map(|_| art::grid_tile(map.grid, pixels)), pixels),
                })
            });
        let cells = map.tiles().filter(|(_, tile)| {
            terrain.map_or(tile.terrain.footing.is_walkable(), |terrain| terrain.name == tile.terrain.name)
        });
        layer(commands, map, cells.map(|(cell, _)| cell), texture.clone(), pixels, depth as f32);
    }
}

fn layer(
    commands: &mut Commands,
    map: &Map,
    cells: impl Iterator<Item = Cell>,
    texture: Handle<Image>,
    pixels: u32,
    depth: f32,
) {
    let size = TilemapSize { x: map.columns as u32, y: map.rows as u32 };
    let tilemap = commands.spawn(Ground).id();
    let mut storage = TileStorage::empty(size);
    for cell in cells {
        // The tilemap's rows count upward.
        let (column, row) = map.grid.column_and_row(cell);
        let position = TilePos { x: column as u32, y: (map.rows - 1 - row) as u32 };
        let tile = TileBundle {
            position,
            tilemap_id: TilemapId(tilemap),
            texture_index: TileTextureIndex(art::variant(cell)),
            ..default()
        };
        storage.checked_set(&position, commands.spawn((tile, Ground)).id());
    }
    let (map_type, width, height) = match map.grid {
        Grid::Hex => (TilemapType::Hexagon(HexCoordSystem::ColumnEven), CELL_WIDTH, ROW_HEIGHT),
        // Which of the tilemap's rows are the map's odd ones depends on how many there are.
        Grid::PointedHex if map.rows % 2 == 0 => {
            (TilemapType::Hexagon(HexCoordSystem::RowEven), ROW_HEIGHT, CELL_WIDTH)
        }
        Grid::PointedHex => (TilemapType::Hexagon(HexCoordSystem::RowOdd), ROW_HEIGHT, CELL_WIDTH),
        Grid::Square => (TilemapType::Square, ROW_HEIGHT, ROW_HEIGHT),
    };
    let [left, bottom] = art::centre(map.grid, map.grid.cell(0, map.rows - 1));
    let scale = TILE_SPAN / pixels as f32;
    commands.entity(tilemap).insert(TilemapBundle {
        grid_size: TilemapGridSize { x: width / scale, y: height / scale },
        tile_size: TilemapTileSize { x: pixels as f32, y: pixels as f32 },
        texture: TilemapTexture::Single(texture),
        transform: Transform::from_xyz(left, -bottom, depth).with_scale(Vec3::new(scale, scale, 1.0)),
        frustum_culling: FrustumCulling(false),
        map_type,
        size,
        storage,
        ..default()
    });
}
