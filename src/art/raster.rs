//! People's own pictures: PNG, JPEG and WebP, told apart by their first bytes and reduced as they are read.

use std::io::Cursor;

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
    let options = DecoderOptions::default().set_max_width(1 << 16).set_max_height(1 << 16).set_strict_mode(true);
    JpegDecoder::new_with_options(ZCursor::new(bytes), options.jpeg_set_out_colorspace(ColorSpace::RGB))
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
                Vec::new()
            }
        }
        Some("jpg") => jpeg_reader(bytes).decode().map_err(damaged)?,
        _ => {
            let mut reader = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
            let mut whole = vec![0; reader.output_buffer_size().unwrap_or(0)];
            reader.read_image(&mut whole).map_err(damaged)?;
            whole
        }
    };
    whole.chunks_exact((whole.len() / height as usize).max(1)).for_each(|row| reducer.add(row));
    let size = IntSize::from_wh(reducer.to.0 as u32, reducer.to.1 as u32);
    size.and_then(|size| Pixmap::from_vec(reducer.pixels, size)).ok_or_else(|| damaged("rows are missing"))
}

/// Averages rows as they come. Each pixel goes to its true place, so a grid drawn on the picture does not drift.
struct Reducer {
    from: (usize, usize),
    to: (usize, usize),
    row: usize,
    /// Premultiplied red, green, blue and alpha, and a count, for the row being gathered.
    sums: Vec<[u64; 5]>,
    pixels: Vec<u8>,
}

impl Reducer {
    fn new(width: u32, height: u32, longest: u32) -> Self {
        let scale = (f64::from(longest) / f64::from(width.max(height))).min(1.0);
        let [across, down] = [width, height].map(|side| ((f64::from(side) * scale).round() as usize).max(1));
        Self {
            from: (width as usize, height as usize),
            to: (across, down),
            row: 0,
            sums: vec![[0; 5]; across],
            pixels: Vec::new(),
        }
    }

    fn add(&mut self, row: &[u8]) {
        let (mut column, mut along) = (0, 0);
        for pixel in row.chunks_exact((row.len() / self.from.0).max(1)).take(self.from.0) {
            let (red, green, blue, alpha) = match *pixel {
                [red, green, blue] => (red, green, blue, 255),
                [red, green, blue, alpha, ..] => (red, green, blue, alpha),
                [grey, alpha] => (grey, grey, grey, alpha),
                _ => (pixel[0], pixel[0], pixel[0], 255),
            };
            let (sum, alpha) = (&mut self.sums[column], alpha as u64);
            *sum = [
                sum[0] + red as u64 * alpha,
                sum[1] + green as u64 * alpha,
                sum[2] + blue as u64 * alpha,
                sum[3] + 255 * alpha,
                sum[4] + 255,
            ];
            along += self.to.0;
            if along >= self.from.0 {
                (column, along) = (column + 1, along - self.from.0);
            }
        }
        self.row += 1;
        if self.row * self.to.1 / self.from.1 > (self.row - 1) * self.to.1 / self.from.1 {
            for sum in &mut self.sums {
                let count = sum[4].max(1);
                self.pixels.extend_from_slice(&[
                    (sum[0] / count) as u8,
                    (sum[1] / count) as u8,
                    (sum[2] / count) as u8,
                    (sum[3] / count) as u8,
                ]);
                *sum = [0; 5];
            }
        }
    }
}
