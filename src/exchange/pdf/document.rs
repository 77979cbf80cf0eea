//! The PDF itself: sheets of drawings and images. It holds no date, so the same input gives the same bytes.

use std::{collections::BTreeSet, io::Write};

use flate2::{Compression, write::ZlibEncoder};
use pdf_writer::{
    Content, Filter, Finish, Name, Pdf, Rect, Ref, TextStr,
    types::{LineCapStyle, LineJoinStyle},
};
use resvg::tiny_skia::{Color, Path, PathSegment, Pixmap, PixmapPaint, Point, Transform};

use super::INCH;
use crate::art::print::{Drawing, Pen, Window};

const POINTS_TO_A_MM: f32 = 72.0 / INCH;

/// Red, green and blue, filtered and deflated as in a PNG.
pub struct Image {
    size: (u32, u32),
    data: Vec<u8>,
}

impl Image {
    pub fn on_white(art: &Pixmap) -> Result<Self, String> {
        let mut paper = art.clone();
        paper.fill(Color::WHITE);
        paper.draw_pixmap(0, 0, art.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
        let colours: Vec<[u8; 3]> = paper.data().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, art.width(), art.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(colours.as_flattened()));
        written.map_err(|error| error.to_string())?;
        // After the signature, each chunk is a length, a kind, its data and a checksum.
        let (mut data, mut rest) = (Vec::new(), &file[8..]);
        while let Some((length, chunk)) = rest.split_first_chunk() {
            let (chunk, after) = chunk.split_at(4 + u32::from_be_bytes(*length) as usize);
            data.extend_from_slice(chunk.strip_prefix(b"IDAT").unwrap_or_default());
            rest = &after[4..];
        }
        Ok(Self { size: (art.width(), art.height()), data })
    }
}

pub struct Sheet {
    paper: [f32; 2],
    content: Content,
    images: BTreeSet<Ref>,
    alphas: BTreeSet<u8>,
}

fn image_name(image: Ref) -> String {
    format!("I{}", image.get())
}

fn alpha_name(alpha: u8) -> String {
    format!("A{alpha}")
}

impl Sheet {
    pub fn new(paper: [f32; 2]) -> Self {
        let mut content = Content::new();
        content.transform([POINTS_TO_A_MM, 0.0, 0.0, -POINTS_TO_A_MM, 0.0, paper[1] * POINTS_TO_A_MM]);
        content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
        Self { paper, content, images: BTreeSet::new(), alphas: BTreeSet::new() }
    }

    pub fn clipped(&mut self, [[left, top], [right, bottom]]: Window, draw: impl FnOnce(&mut Self)) {
        self.content.save_state().rect(left, top, right - left, bottom - top).clip_nonzero().end_path();
        draw(self);
        self.content.restore_state();
    }

    /// `covers` is where the image's top left and bottom right go, before `onto`.
    pub fn image(&mut self, image: Ref, [[left, top], [right, bottom]]: Window, onto: Transform) {
        let fit = onto.pre_concat(Transform::from_row(right - left, 0.0, 0.0, top - bottom, left, bottom));
        self.content.save_state().transform([fit.sx, fit.ky, fit.kx, fit.sy, fit.tx, fit.ty]);
        self.content.x_object(Name(image_name(image).as_bytes())).restore_state();
        self.images.insert(image);
    }

    /// `onto` scales both axes alike.
    pub fn draw(&mut self, drawing: &Drawing, onto: Transform) {
        let scale = onto.sx.hypot(onto.ky);
        for &(ref path, pen, [colour @ .., alpha]) in drawing.marks() {
            let [red, green, blue] = colour.map(|part| f32::from(part) / 255.0);
            self.content.save_state();
            if alpha < u8::MAX {
                self.content.set_parameters(Name(alpha_name(alpha).as_bytes()));
                self.alphas.insert(alpha);
            }
            if let Pen::Dashes { dash, .. } = pen {
                self.content.set_dash_pattern([dash * scale; 2], 0.0);
            }
            match pen {
                Pen::Fill => trace(self.content.set_fill_rgb(red, green, blue), path, onto).fill_nonzero(),
                Pen::Line(width) | Pen::Dashes { width, .. } => {
                    trace(self.content.set_stroke_rgb(red, green, blue).set_line_width(width * scale), path, onto)
                        .stroke()
                }
            }
            .restore_state();
        }
    }
}

fn trace<'a>(content: &'a mut Content, path: &Path, onto: Transform) -> &'a mut Content {
    let on_paper = |mut point: Point| {
        onto.map_point(&mut point);
        [point.x, point.y].map(|length| (length * 1000.0).round() / 1000.0)
    };
    let curve = |content: &mut Content, points: [Point; 3]| {
        let [[x1, y1], [x2, y2], [x, y]] = points.map(on_paper);
        content.cubic_to(x1, y1, x2, y2, x, y);
    };
    let mut last = Point::zero();
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(to) | PathSegment::LineTo(to) => {
                let [x, y] = on_paper(to);
                if matches!(segment, PathSegment::MoveTo(_)) {
                    content.move_to(x, y)
                } else {
                    content.line_to(x, y)
                };
                last = to;
            }
            PathSegment::QuadTo(pull, to) => {
                let toward = |end: Point| Point::from_xy((end.x + 2.0 * pull.x) / 3.0, (end.y + 2.0 * pull.y) / 3.0);
                curve(content, [toward(last), toward(to), to]);
                last = to;
            }
            PathSegment::CubicTo(first, second, to) => {
                curve(content, [first, second, to]);
                last = to;
            }
            PathSegment::Close => _ = content.close_path(),
        }
    }
    content
}

pub struct Document {
    pdf: Pdf,
    next: Ref,
    tree: Ref,
    pages: Vec<Ref>,
}

impl Document {
    pub fn new(title: &str) -> Self {
        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        let tree = next.bump();
        // Asks the reader not to fit it to the paper.
        pdf.catalog(next.bump()).pages(tree).viewer_preferences().pair(Name(b"PrintScaling"), Name(b"None"));
        pdf.document_info(next.bump()).title(TextStr(title)).creator(TextStr("Embattle"));
        Self { pdf, next, tree, pages: Vec::new() }
    }

    pub fn image(&mut self, image: &Image) -> Ref {
        let (id, width, height) = (self.next.bump(), image.size.0 as i32, image.size.1 as i32);
        let mut object = self.pdf.image_xobject(id, &image.data);
        object.width(width).height(height).bits_per_component(8).filter(Filter::FlateDecode);
        object.color_space().device_rgb();
        let mut filter = object.insert(Name(b"DecodeParms")).dict();
        filter.pair(Name(b"Predictor"), 15).pair(Name(b"Colors"), 3).pair(Name(b"Columns"), width);
        id
    }

    pub fn add(&mut self, sheet: Sheet) -> Result<(), String> {
        let (id, contents) = (self.next.bump(), self.next.bump());
        let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
        let packed = packer.write_all(&sheet.content.finish()).and_then(|()| packer.finish());
        self.pdf.stream(contents, &packed.map_err(|error| error.to_string())?).filter(Filter::FlateDecode);
        let [width, height] = sheet.paper.map(|side| side * POINTS_TO_A_MM);
        let mut page = self.pdf.page(id);
        page.parent(self.tree).media_box(Rect::new(0.0, 0.0, width, height)).contents(contents);
        let mut resources = page.resources();
        let mut images = resources.x_objects();
        for image in sheet.images {
            images.pair(Name(image_name(image).as_bytes()), image);
        }
        images.finish();
        let mut states = resources.ext_g_states();
        for alpha in sheet.alphas {
            let (name, alpha) = (alpha_name(alpha), f32::from(alpha) / 255.0);
            states.insert(Name(name.as_bytes())).dict().pair(Name(b"CA"), alpha).pair(Name(b"ca"), alpha);
        }
        self.pages.push(id);
        Ok(())
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.pdf.pages(self.tree).count(self.pages.len() as i32).kids(self.pages);
        self.pdf.finish()
    }
}
