//! A Tiled map's art as one picture.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use resvg::tiny_skia::{FilterQuality, IntRect, Pixmap, PixmapPaint};

use super::{
    Pixels,
    document::{Contents, Document, Style},
    layout::Frame,
    notes::Notes,
    stamps::{Cut, Stamp, Stamps},
    tileset::Image,
};
use crate::{
    art::{self, MOST_PIXELS},
    files::{LARGEST_FILE, Problem, read_at_most},
    grid::Point,
    map::Picture,
};

/// A larger map is painted at a smaller scale.
const LARGEST_PICTURE: f64 = 64e6;
const LONGEST_PICTURE: f64 = 16_000.0;
/// Small tiles are enlarged toward this, by a whole number, so that they stay crisp on the board.
const CRISP_CELL: f64 = 64.0;
const LONGEST_ENLARGED: f64 = 2560.0;
/// How many cells beyond the map its art is kept.
const SPILL: f64 = 2.0;
const MOST_PAINTED: f64 = 2e9;

pub fn picture(document: &Document, path: &Path, notes: &mut Notes) -> Result<Option<Picture>, Problem> {
    let (mut stamps, frame) = (Stamps::of(document, notes)?, document.frame);
    if let Some(picture) = lone_image(document, &stamps)? {
        return Ok(Some(picture));
    }
    let [from, to] = window(frame, &mut stamps.list, notes);
    let Some(corners) = corners(frame, from, to).filter(|_| !stamps.list.is_empty()) else { return Ok(None) };
    let size = [to[0] - from[0], to[1] - from[1]];
    let (longest, [across, down]) = (size[0].max(size[1]), frame.layout.step());
    let enlarged = (CRISP_CELL / across.max(down)).min(LONGEST_ENLARGED / longest).floor().max(1.0);
    let scale = enlarged.min(LONGEST_PICTURE / longest).min((LARGEST_PICTURE / (size[0] * size[1])).sqrt());
    if scale < 1.0 {
        notes.leave_out(&format!("the picture's full detail, since it is painted at {:.1}% size", scale * 100.0));
    }
    let pixels = size.map(|side| (side * scale).round().max(1.0));
    let scale = [0, 1].map(|axis| pixels[axis] / size[axis]);
    let blame = |cause: &str| Problem::new(path.display(), cause);
    let area = |stamp: &Stamp| {
        let reach = stamp.reach();
        (2.0 * reach[0] * scale[0]).min(pixels[0]) * (2.0 * reach[1] * scale[1]).min(pixels[1])
    };
    if stamps.list.iter().map(area).sum::<f64>() > MOST_PAINTED {
        return Err(blame("its art overlaps too many times to be painted"));
    }
    let cuts = cut_out(&stamps, path)?;
    let mut canvas = Pixmap::new(pixels[0] as u32, pixels[1] as u32).ok_or_else(|| blame("it is too large"))?;
    for stamp in &stamps.list {
        let [width, height] = stamp.cut.size.map(|side| side as f32);
        let [x, y] = [0, 1].map(|axis| ((stamp.centre[axis] - from[axis]) * scale[axis]) as f32);
        let turn = stamp.turn.post_scale(scale[0] as f32, scale[1] as f32);
        let is_exact = [turn.sx, turn.kx, turn.ky, turn.sy].iter().all(|part| (part - part.round()).abs() < 1e-4);
        let quality = if is_exact || enlarged > 1.0 { FilterQuality::Nearest } else { FilterQuality::Bilinear };
        let paint = PixmapPaint { opacity: stamp.opacity, quality, ..PixmapPaint::default() };
        let onto = turn.post_translate(x, y).pre_translate(-width / 2.0, -height / 2.0);
        if let Some(art) = cuts.get(&stamp.cut) {
            canvas.draw_pixmap(0, 0, art.as_ref(), &paint, onto, None);
        }
    }
    let bytes = canvas.encode_png().map_err(|error| blame(&error.to_string()))?;
    let file = format!("{}.png", path.file_stem().unwrap_or_default().to_string_lossy());
    Ok(Some(Picture { file, corners, bytes: Ok(bytes.into()) }))
}

fn corners(frame: Frame, from: Pixels, to: Pixels) -> Option<[Point; 2]> {
    Some([frame.point(from)?, frame.point(to)?]).filter(|[from, to]| from.x < to.x && from.y < to.y)
}

/// Where one plain image layer is all the art there is, its file serves as it stands.
fn lone_image(document: &Document, stamps: &Stamps) -> Result<Option<Picture>, Problem> {
    let backdrop = document.layers.iter().find_map(|layer| match &layer.contents {
        Contents::Image(backdrop) => Some((layer.style, backdrop)),
        _ => None,
    });
    let ([stamp], Some((style, backdrop))) = (&stamps.list[..], backdrop) else { return Ok(None) };
    if style.opacity < 1.0 || style.tint != Style::UNTINTED || backdrop.image.key.is_some() {
        return Ok(None);
    }
    let shown = stamp.cut.size.map(f64::from);
    let from = [0, 1].map(|axis| stamp.centre[axis] - shown[axis] / 2.0);
    // At any other size, the layer has been given another image since we wrote it.
    let original = backdrop.original.as_ref().filter(|(_, size)| (0..2).all(|it| (size[it] - shown[it]).abs() < 1.0));
    let (path, size) = original.map_or((&*backdrop.image.path, shown), |(path, size)| (path, *size));
    let Some(corners) = corners(document.frame, from, [from[0] + size[0], from[1] + size[1]]) else { return Ok(None) };
    let bytes = read_at_most(path, LARGEST_FILE)?;
    // Only reading it through shows that it is whole.
    art::decode(&bytes, 1).map_err(|cause| Problem::new(path.display(), cause))?;
    let file = path.file_name().unwrap_or_default().to_string_lossy().into();
    Ok(Some(Picture { file, corners, bytes: Ok(bytes.into()) }))
}

/// The map's cells, and the art that spills over their edge. Art that is wholly outside is dropped.
fn window(frame: Frame, stamps: &mut Vec<Stamp>, notes: &mut Notes) -> [Pixels; 2] {
    let ([mut from, mut to], step) = (frame.bounds(), frame.layout.step());
    let limits = [0, 1].map(|axis| (from[axis] - SPILL * step[axis], to[axis] + SPILL * step[axis]));
    stamps.retain(|stamp| {
        let reach = stamp.reach();
        let low = [0, 1].map(|axis| (stamp.centre[axis] - reach[axis]).max(limits[axis].0));
        let high = [0, 1].map(|axis| (stamp.centre[axis] + reach[axis]).min(limits[axis].1));
        let is_seen = low[0] < high[0] && low[1] < high[1];
        match is_seen {
            true => (0..2).for_each(|it| (from[it], to[it]) = (from[it].min(low[it]), to[it].max(high[it]))),
            false => notes.leave_out("pieces of art off the map"),
        }
        is_seen
    });
    [from.map(f64::round), to.map(f64::round)]
}

/// One image is held at a time, beside the parts that are used.
fn cut_out<'a>(stamps: &'a Stamps, path: &Path) -> Result<BTreeMap<&'a Cut, Pixmap>, Problem> {
    let mut used = BTreeSet::new();
    used.extend(stamps.list.iter().map(|stamp| &stamp.cut));
    let used: Vec<_> = used.into_iter().collect();
    let area = |size: [i32; 2]| size[0] as u64 * size[1] as u64;
    let totals: [u64; 2] =
        [used.iter().map(|cut| area(cut.size)).sum(), stamps.images.iter().map(|(_, size)| area(*size)).sum()];
    if totals[0].max(totals[1]) > MOST_PIXELS {
        let cause = format!("its images are over the limit of {} megapixels in all", MOST_PIXELS / 1_000_000);
        return Err(Problem::new(path.display(), cause));
    }
    let mut cuts = BTreeMap::new();
    for parts in used.chunk_by(|a, b| a.image == b.image) {
        let (image, size) = &stamps.images[parts[0].image];
        let whole = decode(image)?;
        if let [only] = parts
            && only.size == *size
        {
            cuts.insert(*only, tinted(whole, only.tint));
            continue;
        }
        for &cut in parts {
            let rect = IntRect::from_xywh(cut.corner[0], cut.corner[1], cut.size[0] as u32, cut.size[1] as u32);
            cuts.extend(rect.and_then(|rect| whole.clone_rect(rect)).map(|part| (cut, tinted(part, cut.tint))));
        }
    }
    Ok(cuts)
}

fn decode(image: &Image) -> Result<Pixmap, Problem> {
    let bytes = read_at_most(&image.path, LARGEST_FILE)?;
    let mut pixmap = art::decode(&bytes, u32::MAX).map_err(|cause| Problem::new(image.path.display(), cause))?;
    if let Some(key) = image.key {
        let pixels = pixmap.data_mut().as_chunks_mut().0;
        pixels.iter_mut().filter(|pixel| **pixel == key).for_each(|pixel| *pixel = [0; 4]);
    }
    Ok(pixmap)
}

fn tinted(mut pixmap: Pixmap, tint: [u8; 4]) -> Pixmap {
    if tint != Style::UNTINTED {
        let [red, green, blue, alpha] = tint.map(u32::from);
        let factors = [red, green, blue, 255].map(|part| part * alpha);
        for (byte, factor) in pixmap.data_mut().iter_mut().zip(factors.iter().cycle()) {
            *byte = (u32::from(*byte) * factor / (255 * 255)) as u8;
        }
    }
    pixmap
}
