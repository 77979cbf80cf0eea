//! Terrain through `bevy_ecs_tilemap`: a layer for each terrain, so that fringes overlap, and one for the grid.
//! Only the cells near the window are laid, and only those that change are laid again.

use std::{
    collections::HashMap,
    ops::Range,
    sync::atomic::{AtomicU64, Ordering},
};

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::RenderLayers,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    window::{PrimaryWindow, RequestRedraw},
};
use bevy_ecs_tilemap::{FrustumCulling, prelude::*};
use bevy_egui::{PrimaryEguiContext, egui};
use resvg::tiny_skia::Pixmap;

use super::{super::Client, Lens, backdrop};
use crate::{
    art::{self, CELL_WIDTH, ROW_HEIGHT, TILE_SPAN, VARIANTS},
    files::Name,
    grid::{Cell, Grid},
    map::{Map, Terrain},
};

/// A new tilemap takes a few frames to reach the screen, and the window must not sleep through them.
const SETTLING_FRAMES: u32 = 4;
/// Tiles are drawn at one of these widths, since their textures have no smaller copies.
const TILE_PIXELS: [u32; 6] = [24, 40, 64, 96, 160, 280];
/// Cells are laid in blocks this wide, so that a slow pan seldom lays any.
const BLOCK: i32 = 2;

/// Only the main window's camera sees this layer, so nothing on it can reach the TV.
pub const MASTER_LAYER: RenderLayers = RenderLayers::layer(1);

/// What a screen wants under its board.
pub struct Outlook<'a> {
    pub map: &'a Map,
    /// The first changes when the map is another one, and the second when any of its tiles does.
    pub identity: u64,
    pub revision: u64,
    pub lens: Lens,
    /// The part of the window that no panel covers. Ground outside it would be drawn for nothing.
    pub area: egui::Rect,
    pub interface_zoom: f32,
    pub shows_grid: bool,
}

impl Outlook<'_> {
    fn tile_pixels(&self, window: &Window) -> u32 {
        let needed = TILE_SPAN * self.lens.zoom * self.interface_zoom * window.scale_factor();
        TILE_PIXELS.into_iter().find(|&pixels| pixels as f32 >= needed).unwrap_or(TILE_PIXELS[5])
    }

    /// Bevy's units to one of the map's plane. They are the tiles' own pixels, because the tilemap crate
    /// misplaces all but the first chunk of a layer that is scaled.
    pub(super) fn magnification(&self, window: &Window) -> f32 {
        self.tile_pixels(window) as f32 / TILE_SPAN
    }
}

pub fn fresh_identity() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

pub fn plugin(app: &mut App) {
    app.add_plugins(TilemapPlugin).init_resource::<Laid>().init_resource::<backdrop::Backdrop>();
    app.add_systems(Update, (lay_terrain, backdrop::hang_picture));
}

/// A terrain's name, or None for the grid.
type Layer = Option<Name>;

#[derive(Resource, Default)]
struct Laid {
    /// The map on show, and how sharply.
    shown: Option<(u64, u32)>,
    /// The revision, whether with the grid, and which columns and rows.
    part: Option<(u64, bool, [Range<i32>; 2])>,
    layers: HashMap<Layer, Entity>,
    tiles: HashMap<(Cell, Layer), Entity>,
    /// The tilemap crate never frees a texture, so each is made once and kept.
    textures: HashMap<(Layer, Grid, u32), Handle<Image>>,
    settling: u32,
}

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
    window: Single<&Window, With<PrimaryWindow>>,
    mut camera: Single<&mut Transform, With<PrimaryEguiContext>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let (laid, outlook) = (laid.into_inner(), client.outlook());
    let wanted = outlook.as_ref().and_then(|outlook| {
        // The lens is in egui's points, and the camera in the window's.
        let origin = outlook.lens.origin.to_vec2() * outlook.interface_zoom;
        let zoom = outlook.lens.zoom * outlook.interface_zoom / outlook.magnification(&window);
        let middle = Vec2::new(window.width() / 2.0 - origin.x, origin.y - window.height() / 2.0) / zoom;
        **camera = Transform::from_translation(middle.extend(0.0)).with_scale(Vec3::new(1.0 / zoom, 1.0 / zoom, 1.0));
        (!outlook.lens.is_far()).then(|| (outlook.identity, outlook.tile_pixels(&window)))
    });
    if wanted != laid.shown {
        let old = laid.tiles.drain().map(|(_, tile)| tile).chain(laid.layers.drain().map(|(_, layer)| layer));
        old.for_each(|entity| commands.entity(entity).despawn());
        (laid.shown, laid.part, laid.settling) = (wanted, None, SETTLING_FRAMES);
    }
    if let Some((outlook, (_, pixels))) = outlook.zip(wanted) {
        let screen = egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            egui::vec2(window.width(), window.height()) / outlook.interface_zoom,
        );
        let blocks = outlook
            .lens
            .window(outlook.map, screen.intersect(outlook.area))
            .map(|range| range.start / BLOCK * BLOCK..(range.end / BLOCK + 1) * BLOCK);
        let part = (outlook.revision, outlook.shows_grid, blocks);
        if laid.part.as_ref() != Some(&part) {
            laid.lay(&mut commands, &mut images, &outlook, &part.2, pixels);
            (laid.part, laid.settling) = (Some(part), SETTLING_FRAMES);
        }
    }
    if laid.settling > 0 {
        laid.settling -= 1;
        redraw.write(RequestRedraw);
    }
}

impl Laid {
    fn lay(
        &mut self,
        commands: &mut Commands,
        images: &mut Assets<Image>,
        outlook: &Outlook,
        [columns, rows]: &[Range<i32>; 2],
        pixels: u32,
    ) {
        let (map, mut old) = (outlook.map, std::mem::take(&mut self.tiles));
        for (column, row) in rows.clone().flat_map(|row| columns.clone().map(move |column| (column, row))) {
            let cell = map.grid.cell(column, row);
            let Some(tile) = map.tile(cell) else { continue };
            let ground = (!tile.terrain.clear).then_some(Some(&tile.terrain));
            let grid =
                (outlook.shows_grid && (tile.terrain.footing.is_walkable() || tile.terrain.clear)).then_some(None);
            for terrain in ground.into_iter().chain(grid) {
                let key = (cell, terrain.map(|terrain| terrain.name));
                let entity = old.remove(&key).unwrap_or_else(|| {
                    // The tilemap's rows count upward.
                    let position = TilePos { x: column as u32, y: (map.rows - 1 - row) as u32 };
                    let tilemap_id = TilemapId(self.layer(commands, images, map, terrain, pixels));
                    commands
                        .spawn(TileBundle {
                            position,
                            tilemap_id,
                            texture_index: TileTextureIndex(art::variant(cell)),
                            ..default()
                        })
                        .id()
                });
                self.tiles.insert(key, entity);
            }
        }
        old.into_values().for_each(|entity| commands.entity(entity).despawn());
    }

    fn layer(
        &mut self,
        commands: &mut Commands,
        images: &mut Assets<Image>,
        map: &Map,
        terrain: Option<&Terrain>,
        pixels: u32,
    ) -> Entity {
        let name = terrain.map(|terrain| terrain.name);
        if let Some(&layer) = self.layers.get(&name) {
            return layer;
        }
        let texture = self.textures.entry((name, map.grid, pixels)).or_insert_with(|| {
            let draw = |variant| {
                terrain.map_or_else(
                    || art::grid_tile(map.grid, pixels),
                    |terrain| art::tile(map.grid, terrain, variant, pixels),
                )
            };
            images.add(atlas((0..VARIANTS).map(draw), pixels))
        });
        let (map_type, width, height) = match map.grid {
            Grid::Hex => (TilemapType::Hexagon(HexCoordSystem::ColumnEven), CELL_WIDTH, ROW_HEIGHT),
            // Which of the tilemap's rows are the map's odd ones depends on how many there are.
            Grid::PointedHex if map.rows % 2 == 0 => {
                (TilemapType::Hexagon(HexCoordSystem::RowEven), ROW_HEIGHT, CELL_WIDTH)
            }
            Grid::PointedHex => (TilemapType::Hexagon(HexCoordSystem::RowOdd), ROW_HEIGHT, CELL_WIDTH),
            Grid::Square => (TilemapType::Square, ROW_HEIGHT, ROW_HEIGHT),
        };
        let ([left, bottom], scale) =
            (art::centre(map.grid, map.grid.cell(0, map.rows - 1)), TILE_SPAN / pixels as f32);
        let depth = terrain.map_or(256.0, |terrain| f32::from(terrain.layer));
        let mut layer = commands.spawn(TilemapBundle {
            grid_size: TilemapGridSize { x: width / scale, y: height / scale },
            tile_size: TilemapTileSize { x: pixels as f32, y: pixels as f32 },
            texture: TilemapTexture::Single(texture.clone()),
            transform: Transform::from_xyz(left / scale, -bottom / scale, depth),
            frustum_culling: FrustumCulling(false),
            // A changed tile rebuilds its whole chunk, and every chunk is drawn whole.
            render_settings: TilemapRenderSettings { render_chunk_size: UVec2::splat(32), ..default() },
            map_type,
            size: TilemapSize { x: map.columns as u32, y: map.rows as u32 },
            ..default()
        });
        *self.layers.entry(name).or_insert(layer.insert(MASTER_LAYER).id())
    }
}
