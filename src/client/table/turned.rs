//! Painting turned and shrunk: prompts that face a chair, a view that is on its side, and the TV's preview.

use bevy_egui::egui::{
    Painter, Pos2, Rect, Shape,
    emath::{Rot2, TSTransform},
    layers::ShapeIdx,
};

/// Clockwise quarter turns about a point.
#[derive(Clone, Copy)]
pub struct Turn {
    pub about: Pos2,
    pub quarters: u8,
}

impl Turn {
    pub fn point(self, at: Pos2) -> Pos2 {
        self.about + (0..self.quarters % 4).fold(at - self.about, |offset, _| -offset.rot90())
    }

    pub fn back(self) -> Self {
        Self { quarters: 4 - self.quarters % 4, ..self }
    }

    pub fn rect(self, rect: Rect) -> Rect {
        Rect::from_two_pos(self.point(rect.min), self.point(rect.max))
    }

    /// `paint` is given a painter for the unturned picture.
    pub fn paint<T>(self, painter: &Painter, paint: impl FnOnce(Painter) -> T) -> T {
        let unturned = Painter::new(painter.ctx().clone(), painter.layer_id(), self.back().rect(painter.clip_rect()));
        reshaped(
            painter,
            || paint(unturned),
            |clip, shape| {
                *clip = self.rect(*clip);
                self.shape(shape);
            },
        )
    }

    fn shape(self, shape: &mut Shape) {
        let angle = f32::from(self.quarters % 4) * std::f32::consts::FRAC_PI_2;
        let turn = |at: &mut Pos2| *at = self.point(*at);
        match shape {
            _ if angle == 0.0 => {}
            Shape::Vec(shapes) => shapes.iter_mut().for_each(|shape| self.shape(shape)),
            Shape::Circle(circle) => turn(&mut circle.center),
            Shape::Ellipse(ellipse) => {
                (ellipse.center, ellipse.angle) = (self.point(ellipse.center), ellipse.angle + angle)
            }
            Shape::LineSegment { points, .. } => points.iter_mut().for_each(turn),
            Shape::Path(path) => path.points.iter_mut().for_each(turn),
            Shape::Rect(rect) => rect.rect = self.rect(rect.rect),
            Shape::Text(text) => (text.pos, text.angle) = (self.point(text.pos), text.angle + angle),
            Shape::Mesh(mesh) => std::sync::Arc::make_mut(mesh).rotate(Rot2::from_angle(angle), self.about),
            Shape::Noop | Shape::QuadraticBezier(_) | Shape::CubicBezier(_) | Shape::Callback(_) => {}
        }
    }
}

/// Paints something of the size of `whole` into the painter's own rectangle.
pub fn shrunk(painter: &Painter, whole: Rect, onto: Rect, paint: impl FnOnce(Painter)) {
    let transform = TSTransform::new(onto.min.to_vec2(), onto.width() / whole.width());
    let full_size = Painter::new(painter.ctx().clone(), painter.layer_id(), whole);
    reshaped(
        painter,
        || paint(full_size),
        |clip, shape| {
            *clip = transform.mul_rect(*clip).intersect(painter.clip_rect());
            shape.transform(transform);
        },
    );
}

fn reshaped<T>(painter: &Painter, paint: impl FnOnce() -> T, change: impl Fn(&mut Rect, &mut Shape)) -> T {
    let (ctx, layer) = (painter.ctx(), painter.layer_id());
    let first = ctx.graphics_mut(|graphics| graphics.entry(layer).next_idx());
    let result = paint();
    ctx.graphics_mut(|graphics| {
        let list = graphics.entry(layer);
        for index in (first.0..list.next_idx().0).map(ShapeIdx) {
            list.mutate_shape(index, |clipped| change(&mut clipped.clip_rect, &mut clipped.shape));
        }
    });
    result
}
