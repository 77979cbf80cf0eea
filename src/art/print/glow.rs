//! The glow of a map's lights. It has no detail, so it is drawn small and stretched.

use resvg::tiny_skia::{Color, GradientStop, Paint, Pixmap, Point, RadialGradient, Rect, SpreadMode, Transform};

use super::{Window, ground::Layer};
use crate::{
    art::{ROW_HEIGHT, place},
    map::Map,
};

const PIXELS_TO_A_CELL: f32 = 16.0;
const MOST_PIXELS: f32 = 4e6;
/// Over all the lights, since thousands may each cover the whole map.
const MOST_PAINTED: f32 = 40e6;

pub fn layer(map: &Map, window @ [[left, top], [right, bottom]]: Window) -> Option<Layer> {
    let whole = Rect::from_ltrb(left, top, right, bottom)?;
    let lights = map.lights.iter().filter(|light| !light.is_painted && light.range > 0.0).filter_map(|light| {
        let ([x, y], radius) = (place(map.grid, light.at), light.range * ROW_HEIGHT);
        let reach = Rect::from_ltrb(x - radius, y - radius, x + radius, y + radius)?.intersect(&whole)?;
        Some((Point::from_xy(x, y), radius, light.colour, reach))
    });
    let lights: Vec<_> = lights.collect();
    let area = |rect: &Rect| rect.width() * rect.height();
    let painted = lights.iter().map(|(.., reach)| area(reach)).reduce(|sum, area| sum + area)?;
    let scale = (MOST_PIXELS / area(&whole)).min(MOST_PAINTED / painted).sqrt().min(PIXELS_TO_A_CELL / ROW_HEIGHT);
    let [across, down] = [whole.width(), whole.height()].map(|side| (side * scale).ceil());
    let mut pixmap = Pixmap::new(across as u32, down as u32)?;
    let onto = Transform::from_scale(across / whole.width(), down / whole.height()).pre_translate(-left, -top);
    for (at, radius, [red, green, blue], reach) in lights {
        let stops = [(0.0, 130), (0.2, 80), (0.55, 30), (1.0, 0)]
            .map(|(out, alpha)| GradientStop::new(out, Color::from_rgba8(red, green, blue, alpha)));
        let glow = RadialGradient::new(at, 0.0, at, radius, stops.into(), SpreadMode::Pad, Transform::identity());
        if let Some(shader) = glow {
            pixmap.fill_rect(reach, &Paint { shader, anti_alias: false, ..Paint::default() }, onto, None);
        }
    }
    Some(Layer(pixmap, window))
}
