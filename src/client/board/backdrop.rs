//! A map's picture, as sprites under the terrain. It is decoded on another thread.

use std::sync::Arc;

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    window::{PrimaryWindow, RequestRedraw},
};
use resvg::tiny_skia::{FilterQuality, IntRect, Pixmap, PixmapPaint};

use super::{
    super::{Client, job::Job, textures::PIECE},
    MASTER_LAYER,
};
use crate::art;

const SHARPEST: u32 = 4096;

#[derive(Resource, Default)]
pub struct Backdrop {
    bytes: Option<Arc<[u8]>>,
    decoding: Option<Job<Result<Vec<Pixmap>, String>>>,
    shown: Option<(usize, [[f32; 2]; 2])>,
    settling: u8,
}

#[derive(Component)]
pub struct Piece;

/// Each half the size of the one before, since a sprite has no smaller copies of its own.
fn levels(bytes: &[u8]) -> Result<Vec<Pixmap>, String> {
    let halved = |larger: &Pixmap| {
        let mut smaller = Pixmap::new(larger.width().div_ceil(2), larger.height().div_ceil(2))
            .filter(|_| larger.width().max(larger.height()) > 512)?;
        let onto = resvg::tiny_skia::Transform::from_scale(
            smaller.width() as f32 / larger.width() as f32,
            smaller.height() as f32 / larger.height() as f32,
        );
        smaller.draw_pixmap(
            0,
            0,
            larger.as_ref(),
            &PixmapPaint { quality: FilterQuality::Bilinear, ..default() },
            onto,
            None,
        );
        Some(smaller)
    };
    Ok(std::iter::successors(Some(art::decode(bytes, SHARPEST)?), halved).collect())
}

pub fn hang_picture(
    mut commands: Commands,
    mut client: NonSendMut<Client>,
    backdrop: ResMut<Backdrop>,
    mut images: ResMut<Assets<Image>>,
    old: Query<Entity, With<Piece>>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let backdrop = backdrop.into_inner();
    let picture = client.outlook().and_then(|outlook| {
        let picture = outlook.map.picture.as_ref()?;
        let magnification = outlook.magnification(&window);
        let corners = picture.corners.map(|corner| art::place(outlook.map.grid, corner).map(|at| at * magnification));
        Some((
            picture.bytes.clone().ok()?,
            corners,
            outlook.lens.zoom * outlook.interface_zoom * window.scale_factor() / magnification,
            picture.file.clone(),
        ))
    });
    let bytes = picture.as_ref().map(|(bytes, ..)| Arc::clone(bytes));
    let is_new = bytes.as_ref().map(Arc::as_ptr) != backdrop.bytes.as_ref().map(Arc::as_ptr);
    if is_new {
        (backdrop.decoding, client.picture) =
            (bytes.clone().map(|bytes| Job::start(move || levels(&bytes))), Vec::new());
        backdrop.bytes = bytes;
    }
    match Job::finish(&mut backdrop.decoding) {
        Some(Ok(levels)) => client.picture = levels,
        Some(Err(cause)) => client.trouble = picture.as_ref().map(|(.., file)| format!("{file}: {cause}")),
        None => {}
    }
    let wanted = picture.filter(|_| !client.picture.is_empty()).map(|(_, corners, zoom, _)| {
        let needed = (corners[1][0] - corners[0][0]) * zoom;
        (client.picture.iter().rposition(|level| level.width() as f32 >= needed).unwrap_or(0), corners)
    });
    if is_new || wanted != backdrop.shown {
        old.iter().for_each(|entity| commands.entity(entity).despawn());
        if let Some((level, corners)) = wanted {
            hang(&mut commands, &mut images, &client.picture[level], corners.map(Vec2::from));
        }
        (backdrop.shown, backdrop.settling) = (wanted, 4);
    }
    if let Some(left) = backdrop.settling.checked_sub(1) {
        backdrop.settling = left;
        redraw.write(RequestRedraw);
    }
}

fn hang(commands: &mut Commands, images: &mut Assets<Image>, whole: &Pixmap, [least, most]: [Vec2; 2]) {
    let pixel = (most - least) / Vec2::new(whole.width() as f32, whole.height() as f32);
    let starts = |length: u32| (0..length).step_by(PIECE as usize);
    for (x, y) in starts(whole.width()).flat_map(|x| starts(whole.height()).map(move |y| (x, y))) {
        let Some(piece) = IntRect::from_xywh(x as i32, y as i32, PIECE, PIECE).and_then(|rect| whole.clone_rect(rect))
        else {
            continue;
        };
        let extent = Extent3d { width: piece.width(), height: piece.height(), depth_or_array_layers: 1 };
        let size = Vec2::new(extent.width as f32, extent.height as f32) * pixel;
        let middle = least + Vec2::new(x as f32, y as f32) * pixel + size / 2.0;
        let image = Image::new(
            extent,
            TextureDimension::D2,
            piece.take_demultiplied(),
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::RENDER_WORLD,
        );
        commands.spawn((
            Piece,
            MASTER_LAYER,
            Sprite { image: images.add(image), custom_size: Some(size), ..default() },
            Transform::from_xyz(middle.x, -middle.y, -1.0),
        ));
    }
}
