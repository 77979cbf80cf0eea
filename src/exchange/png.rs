//! A map as one picture, painted a strip at a time.

use std::{error::Error, io::Write, path::Path};

use resvg::tiny_skia::{Color, Pixmap, Transform};

use super::Exporting;
use crate::{
    art::{
        MOST_PIXELS, ROW_HEIGHT,
        print::{Ground, Style, extent, left_out, overlay},
    },
    draft::Draft,
    files::{Problem, write_atomically},
    map::Map,
};

/// A strip holds at most so many pixels, and so many rows of cells.
const STRIP_PIXELS: u32 = 8_000_000;
const STRIP_CELLS: u32 = 16;

pub fn export(draft: &Draft, path: &Path, how: &Exporting) -> Result<Vec<String>, Problem> {
    let bytes = encode(&draft.map, how).map_err(|cause| Problem::new(path.display(), cause))?;
    write_atomically(path, bytes)?;
    Ok(left_out(&draft.map, how.is_low_ink))
}

fn size(map: &Map, cell_pixels: u32) -> Result<(u32, u32), String> {
    let [least, most] = extent(map);
    let cells = [0, 1].map(|axis| f64::from(most[axis] - least[axis]) / f64::from(ROW_HEIGHT));
    let sides = |cell_pixels: u32| cells.map(|cells| (cells * f64::from(cell_pixels)).round());
    let fits = |cell_pixels: &u32| sides(*cell_pixels).iter().product::<f64>() <= MOST_PIXELS as f64;
    let [width, height] = sides(cell_pixels);
    if fits(&cell_pixels) {
        return Ok((width as u32, height as u32));
    }
    Err(format!(
        "this would be {width} by {height} pixels, and the limit is {} megapixels; {} pixels to a cell would fit",
        MOST_PIXELS / 1_000_000,
        (1..).take_while(fits).count()
    ))
}

fn encode(map: &Map, how: &Exporting) -> Result<Vec<u8>, Box<dyn Error>> {
    let (window @ [[left, top], [right, bottom]], (width, height)) = (extent(map), size(map, how.cell_pixels)?);
    let ground = (!how.is_low_ink).then(|| Ground::new(map, window, (width, height))).transpose()?.map(Ground::lit);
    let (across, down) = (width as f32 / (right - left), height as f32 / (bottom - top));
    let style = Style { is_low_ink: how.is_low_ink, scale: across };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    let most_rows = (STRIP_PIXELS / width).clamp(1, STRIP_CELLS * how.cell_pixels);
    for first in (0..height).step_by(most_rows as usize) {
        let rows = most_rows.min(height - first);
        let mut strip = match &ground {
            Some(ground) => ground.part((0, first), (width, rows))?,
            None => {
                let mut paper = Pixmap::new(width, rows).ok_or("there is nothing to draw at this size")?;
                paper.fill(Color::WHITE);
                paper
            }
        };
        let [from, to] = [first, first + rows].map(|row| top + row as f32 / down);
        let onto = Transform::from_scale(across, down).pre_translate(-left, -from);
        overlay(map, [[left, from], [right, to]], style).paint(&mut strip, onto);
        stream.write_all(&strip.take_demultiplied())?;
    }
    stream.finish()?;
    writer.finish()?;
    Ok(bytes)
}
