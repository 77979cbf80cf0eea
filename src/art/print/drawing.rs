//! Filled and stroked paths, kept apart from whatever they end up on.

use resvg::tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};

/// Red, green, blue and alpha.
pub(crate) type Colour = [u8; 4];

pub(crate) const BLACK: Colour = [0, 0, 0, 255];
pub(crate) const WHITE: Colour = [255; 4];

/// Lines have round ends and corners.
#[derive(Clone, Copy)]
pub(crate) enum Pen {
    Fill,
    /// Of this width.
    Line(f32),
    Dashes {
        width: f32,
        dash: f32,
    },
}

#[derive(Clone, Default)]
pub(crate) struct Shape(pub(super) PathBuilder);

impl Shape {
    pub fn line(&mut self, [from, to]: [[f32; 2]; 2]) -> &mut Self {
        self.0.move_to(from[0], from[1]);
        self.0.line_to(to[0], to[1]);
        self
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = [f32; 2]>) -> &mut Self {
        for (index, [x, y]) in corners.into_iter().enumerate() {
            if index == 0 { self.0.move_to(x, y) } else { self.0.line_to(x, y) }
        }
        self.0.close();
        self
    }

    pub fn rectangle(&mut self, [[left, top], [right, bottom]]: [[f32; 2]; 2]) -> &mut Self {
        self.polygon([[left, top], [right, top], [right, bottom], [left, bottom]])
    }

    pub fn circle(&mut self, [x, y]: [f32; 2], radius: f32) -> &mut Self {
        self.0.push_circle(x, y, radius);
        self
    }

    pub fn add(&mut self, other: &Self, onto: Transform) -> &mut Self {
        if let Some(path) = other.0.clone().finish().and_then(|path| path.transform(onto)) {
            self.0.push_path(&path);
        }
        self
    }
}

/// From the bottom up.
#[derive(Default)]
pub(crate) struct Drawing(Vec<(Path, Pen, Colour)>);

impl Drawing {
    pub fn draw(&mut self, shape: &Shape, pen: Pen, colour: Colour) {
        self.0.extend(shape.0.clone().finish().map(|path| (path, pen, colour)));
    }

    pub fn outlined(&mut self, shape: &Shape, fill: Colour, width: f32, edge: Colour) {
        self.draw(shape, Pen::Fill, fill);
        self.draw(shape, Pen::Line(width), edge);
    }

    pub fn marks(&self) -> &[(Path, Pen, Colour)] {
        &self.0
    }

    pub fn paint(&self, pixmap: &mut Pixmap, onto: Transform) {
        for &(ref path, pen, [red, green, blue, alpha]) in &self.0 {
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, alpha);
            let (width, dash) = match pen {
                Pen::Fill => {
                    pixmap.fill_path(path, &paint, FillRule::Winding, onto, None);
                    continue;
                }
                Pen::Line(width) => (width, None),
                Pen::Dashes { width, dash } => (width, StrokeDash::new(vec![dash; 2], 0.0)),
            };
            let stroke = Stroke { width, dash, line_cap: LineCap::Round, line_join: LineJoin::Round, miter_limit: 4.0 };
            pixmap.stroke_path(path, &paint, &stroke, onto, None);
        }
    }
}
