//! Text as outlines, so that no reader needs the font and no text is ever read as anything but text.

use std::sync::LazyLock;

use resvg::tiny_skia::Transform;
use skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
    outline::{DrawSettings, OutlinePen},
};

use super::{super::system_face, Shape};

static FONT: LazyLock<Option<FontRef<'static>>> = LazyLock::new(|| FontRef::new(dejavu::sans_condensed::bold()).ok());

/// Glyphs are read at this size, since the font's scaler rounds.
const EM: f32 = 2048.0;
/// From the middle of a capital down to the baseline, in ems.
const DROP: f32 = 0.365;

#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left,
    Middle,
    Right,
}

/// One line, an em high, starting from the origin at the height of its capitals' middle.
pub(crate) struct Text {
    shape: Shape,
    pub width: f32,
}

impl Text {
    pub fn new(words: &str) -> Self {
        let mut text = Self { shape: Shape::default(), width: 0.0 };
        let (size, location) = (Size::new(EM), LocationRef::default());
        for letter in left_to_right(words) {
            let Some(font) = font_with(letter).or_else(|| FONT.clone()) else { continue };
            let (letters, outlines, metrics) =
                (font.charmap(), font.outline_glyphs(), font.glyph_metrics(size, location));
            // The first glyph is a box.
            let glyph = letters.map(letter).unwrap_or_default();
            let mut pen = Tracer(Shape::default());
            if outlines.get(glyph).is_some_and(|it| it.draw(DrawSettings::unhinted(size, location), &mut pen).is_ok()) {
                text.shape.add(&pen.0, Transform::from_row(1.0 / EM, 0.0, 0.0, -1.0 / EM, text.width, DROP));
            }
            text.width += metrics.advance_width(glyph).unwrap_or(0.0) / EM;
        }
        text
    }

    /// `size`, or as much less as keeps it within `room`.
    pub fn fit(&self, size: f32, room: f32) -> f32 {
        size.min(room / self.width)
    }

    pub fn at(&self, [x, y]: [f32; 2], size: f32, align: Align) -> Shape {
        let left = x - self.width * size * align as u8 as f32 / 2.0;
        let mut shape = Shape::default();
        shape.add(&self.shape, Transform::from_row(size, 0.0, 0.0, size, left, y));
        shape
    }
}

fn font_with(letter: char) -> Option<FontRef<'static>> {
    FONT.clone().filter(|ours| ours.charmap().map(letter).is_some()).or_else(|| system_face(letter)?.font())
}

pub(crate) fn can_write(words: &str) -> bool {
    words.chars().all(|letter| letter.is_control() || font_with(letter).is_some())
}

/// Lines of at most `longest` letters, broken at spaces where there are any.
pub(crate) fn wrap(words: &str, longest: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in words.lines() {
        let first = lines.len();
        for word in paragraph.split_whitespace() {
            for piece in word.chars().collect::<Vec<_>>().chunks(longest) {
                match lines[first..].last_mut().filter(|line| line.chars().count() + piece.len() < longest) {
                    Some(line) => line.extend([&' '].into_iter().chain(piece)),
                    None => lines.push(piece.iter().collect()),
                }
            }
        }
    }
    lines
}

/// With each run of Hebrew or Arabic turned round. Arabic letters are not joined.
fn left_to_right(words: &str) -> Vec<char> {
    let is_leftward = |letter: &char| crate::art::is_leftward(*letter) && !letter.is_numeric();
    let mut letters: Vec<char> = words.chars().filter(|letter| !letter.is_control()).collect();
    for run in letters.split_mut(|letter| letter.is_alphanumeric() && !is_leftward(letter)) {
        if let (Some(first), Some(last)) = (run.iter().position(is_leftward), run.iter().rposition(is_leftward)) {
            run[first..=last].reverse();
        }
    }
    letters
}

struct Tracer(Shape);

impl OutlinePen for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.0.close();
    }
}
