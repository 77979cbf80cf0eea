//! A body's diagram on paper, with room in each part to pencil in its wounds.

use super::margins::{HAIR, write};
use crate::{
    art::print::{BLACK, Colour, Drawing, Pen, Shape, WHITE, lettering::Align},
    battle::Region,
};

/// Its side, in millimetres.
pub const SIDE: f32 = 78.0;
/// Light enough to read the numbers over.
const PALE: Colour = [185, 185, 185, 255];

pub fn draw(drawing: &mut Drawing, body: &[Region], [x, y]: [f32; 2]) {
    for region in body {
        let [left, top, width, height] = region.drawn.map(|part| f32::from(part) * SIDE / 100.0);
        let [[left, top], [right, bottom]] = [[x + left, y + top], [x + left + width, y + top + height]];
        let cut = width.min(height) * 0.14;
        let corners = [
            [left + cut, top],
            [right - cut, top],
            [right, top + cut],
            [right, bottom - cut],
            [right - cut, bottom],
            [left + cut, bottom],
            [left, bottom - cut],
            [left, top + cut],
        ];
        drawing.outlined(Shape::default().polygon(corners), WHITE, 2.0 * HAIR, BLACK);
        if region.is_useless {
            let mut cross = Shape::default();
            drawing.draw(cross.line([corners[0], corners[4]]).line([corners[1], corners[5]]), Pen::Line(0.8), PALE);
        }
        let health = match region.left {
            left if left == region.full => format!("HP {left}"),
            left => format!("HP {left}/{}", region.full),
        };
        let pitch = (height / 3.6).min(3.5);
        for (nth, line) in [region.name, &health, &format!("AP {}", region.armor)].into_iter().enumerate() {
            let at = [left + width / 2.0, top + pitch * (nth as f32 + 0.85)];
            write(drawing, line, at, pitch * if nth == 0 { 0.7 } else { 0.85 }, width - 2.0, Align::Middle);
        }
    }
}
