//! People's own pictures: PNG, JPEG and WebP, told apart by their first bytes and reduced as they are read.

use std::{io::Cursor, ops::Range};

use resvg::tiny_skia::{IntSize, Pixmap};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

pub(crate) const MOST_PIXELS: u64 = 256_000_000;

pub(crate) fn ending_of(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("png"),
        [0xff, 0xd8, 0xff, ..] => Some("jpg"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("webp"),
        _ => None,
    }
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("this picture is damaged or cut short: {error}")
}

fn png_reader(bytes: &[u8]) -> Result<png::Reader<Cursor<&[u8]>>, String> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.read_info().map_err(damaged)
}

fn jpeg_reader(bytes: &[u8]) -> JpegDecoder<ZCursor<&[u8]>> {
    let options = DecoderOptions::default().set_max_width(1 << 16).set_max_height(1 << 16).set_strict_mode(false);
    JpegDecoder::new_with_options(ZCursor::new(bytes), options.jpeg_set_out_colorspace(ColorSpace::RGB))
}

/// Whether a JPEG reaches its closing marker. The decoder would fill in whatever is missing.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let mut rest = bytes;
    loop {
        rest = match rest {
            [0xff, 0xd9, ..] => return true,
            // These markers give their length, and may hold a whole thumbnail.
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, later @ ..] => later,
            [] => return false,
        }
    }
}

fn webp_is_whole(bytes: &[u8]) -> bool {
    matches!(*bytes, [_, _, _, _, a, b, c, d, ref rest @ ..] if rest.len() >= u32::from_le_bytes([a, b, c, d]) as usize)
}

/// From its header alone. A picture past the limit is refused here.
pub(crate) fn dimensions(bytes: &[u8]) -> Result<(u32, u32), String> {
    let (width, height) = match ending_of(bytes) {
        Some("png") => png_reader(bytes)?.info().size(),
        Some("jpg") => {
            let mut reader = jpeg_reader(bytes);
            reader.decode_headers().map_err(damaged)?;
            reader.dimensions().map(|(width, height)| (width as u32, height as u32)).unwrap_or_default()
        }
        Some(_) => image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?.dimensions(),
        None => return Err("this is not a PNG, JPEG or WebP picture".into()),
    };
    match u64::from(width) * u64::from(height) {
        1..=MOST_PIXELS => Ok((width, height)),
        _ => Err(format!(
            "this picture is {width} by {height} pixels, and the limit is {} megapixels",
            MOST_PIXELS / 1_000_000
        )),
    }
}

/// The whole picture, no more than `longest` pixels on a side.
pub(crate) fn decode(bytes: &[u8], longest: u32) -> Result<Pixmap, String> {
    let (width, height) = dimensions(bytes)?;
    let mut reducer = Reducer::new(width, height, longest);
    let whole = match ending_of(bytes) {
        Some("png") => {
            let mut reader = png_reader(bytes)?;
            if reader.info().interlaced {
                let mut whole = vec![0; reader.output_buffer_size().unwrap_or(0)];
                reader.next_frame(&mut whole).map_err(damaged)?;
                whole
            } else {
                while let Some(row) = reader.next_row().map_err(damaged)? {
                    reducer.add(row.data());
                }
                reader.finish().map_err(damaged)?;
                Vec::new()
            }
        }
        Some("jpg") if jpeg_is_whole(bytes) => jpeg_reader(bytes).decode().map_err(damaged)?,
        Some("webp") if webp_is_whole(bytes) => {
            let mut reader = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
            let mut whole = vec![0; reader.output_buffer_size().unwrap_or(0)];
            reader.read_image(&mut whole).map_err(damaged)?;
            whole
        }
        _ => return Err(damaged("its end is missing")),
    };
    whole.chunks_exact((whole.len() / height as usize).max(1)).for_each(|row| reducer.add(row));
    let size = IntSize::from_wh(reducer.to.0 as u32, reducer.to.1 as u32);
    size.and_then(|size| Pixmap::from_vec(reducer.pixels, size)).ok_or_else(|| damaged("rows are missing"))
}

/// Averages rows as they come. Each pixel goes to its true place, so a grid drawn on the picture does not drift.
struct Reducer {
    from: (usize, usize),
    to: (usize, usize),
    /// The columns that are read, each with the column that it goes to.
    columns: Vec<(usize, usize)>,
    /// The next row to come, and the row being gathered.
    row: (usize, usize),
    /// Premultiplied red, green, blue and alpha, and a count, for the row being gathered.
    sums: Vec<[u32; 5]>,
    pixels: Vec<u8>,
}

/// The pixels along one axis whose centres fall in the `nth` reduced one.
fn span(nth: usize, from: usize, to: usize) -> Range<usize> {
    let edge = |nth: usize| ((2 * nth as u64 * from as u64 + to as u64) / (2 * to as u64)) as usize;
    edge(nth)..edge(nth + 1)
}

/// Those of a span that are read. Eight to sixteen give as good an average as all would.
fn samples(span: Range<usize>) -> impl Iterator<Item = usize> {
    let step = (span.len() / 8).max(1);
    span.skip(step / 2).step_by(step)
}

impl Reducer {
    fn new(width: u32, height: u32, longest: u32) -> Self {
        let scale = (f64::from(longest) / f64::from(width.max(height))).min(1.0);
        let [across, down] = [width, height].map(|side| ((f64::from(side) * scale).round() as usize).max(1));
        let sources = |nth| samples(span(nth, width as usize, across)).map(move |column| (column, nth));
        Self {
            from: (width as usize, height as usize),
            to: (across, down),
            columns: (0..across).flat_map(sources).collect(),
            row: (0, 0),
            sums: vec![[0; 5]; across],
            pixels: Vec::new(),
        }
    }

    fn add(&mut self, row: &[u8]) {
        let rows = span(self.row.1, self.from.1, self.to.1);
        if samples(rows.clone()).any(|sample| sample == self.row.0) {
            self.gather(row);
        }
        self.row.0 += 1;
        if self.row.0 == rows.end {
            self.row.1 += 1;
            for sum in &mut self.sums {
                let (count, half) = (sum[4].max(1), sum[4] / 2);
                self.pixels.extend_from_slice(&[
                    ((sum[0] + half) / count) as u8,
                    ((sum[1] + half) / count) as u8,
                    ((sum[2] + half) / count) as u8,
                    ((sum[3] + half) / count) as u8,
                ]);
                *sum = [0; 5];
            }
        }
    }

    fn gather(&mut self, row: &[u8]) {
        let (channels, sums) = (row.len() / self.from.0, &mut self.sums[..]);
        for &(column, nth) in &self.columns {
            let at = column * channels;
            let (red, green, blue, alpha) = match channels {
                0 => return,
                1 => (row[at], row[at], row[at], 255),
                2 => (row[at], row[at], row[at], row[at + 1]),
                3 => (row[at], row[at + 1], row[at + 2], 255),
                _ => (row[at], row[at + 1], row[at + 2], row[at + 3]),
            };
            let (sum, alpha) = (&mut sums[nth], alpha as u32);
            sum[0] += red as u32 * alpha;
            sum[1] += green as u32 * alpha;
            sum[2] += blue as u32 * alpha;
            sum[3] += 255 * alpha;
            sum[4] += 255;
        }
    }
}

#[cfg(test)]
mod tests;
