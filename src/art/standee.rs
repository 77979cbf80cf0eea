//! A figure as layers: body, armor, and what each hand holds.

use resvg::tiny_skia::{Pixmap, PixmapPaint, PremultipliedColorU8, Transform};

use super::{blank, tree};
use crate::{battle::Look, files::Name};

/// Every figure and prop is drawn on a canvas this size.
pub(crate) const FIGURE_CANVAS: [f32; 2] = [160.0, 180.0];
pub(crate) const FIGURE_FEET: [f32; 2] = [80.0, 170.0];
pub(crate) const PROP_FOOT: [f32; 2] = [80.0, 130.0];
/// The margin added round a standee for its cut edge.
pub(crate) const RIM: f32 = 4.0;

/// `scale` is pixels to a unit of the canvas.
pub(crate) fn standee(look: &Look, scale: f32) -> Option<Pixmap> {
    let mut figure = blank((FIGURE_CANVAS[0] + 2.0 * RIM) * scale, (FIGURE_CANVAS[1] + 2.0 * RIM) * scale)?;
    let onto = Transform::from_scale(scale, scale).pre_translate(RIM, RIM);
    for (folder, name) in
        [("bodies", Some(look.body)), ("armor", look.armor), ("held", look.main_hand), ("held", look.off_hand)]
    {
        let Some(layer) = name.and_then(|name| tree(&format!("{folder}/{}", name.key()))) else { continue };
        // Weapons are drawn for the main hand; in the other they are mirrored across to it.
        let is_misplaced = name == look.off_hand
            && name != look.main_hand
            && layer.root().abs_bounding_box().is_some_and(|bounds| bounds.left() > 70.0);
        let onto = if is_misplaced { onto.pre_translate(166.0, 4.0).pre_scale(-1.0, 1.0) } else { onto };
        resvg::render(&layer, onto, &mut figure.as_mut());
    }
    Some(with_rim(&figure, (2.6 * scale).max(1.0)))
}

/// The pale edge that makes it read as a cut-out against any ground.
fn with_rim(figure: &Pixmap, width: f32) -> Pixmap {
    let mut silhouette = figure.clone();
    for pixel in silhouette.pixels_mut() {
        // Soft glows get no edge.
        let alpha = pixel.alpha().saturating_sub(128).saturating_mul(2);
        let shade = |value: u16| (value * u16::from(alpha) / 255) as u8;
        *pixel = PremultipliedColorU8::from_rgba(shade(250), shade(242), shade(222), alpha).unwrap_or(*pixel);
    }
    let mut rimmed = silhouette.clone();
    for step in 0..8 {
        let (y, x) = (step as f32 * std::f32::consts::FRAC_PI_4).sin_cos();
        let (x, y) = ((x * width).round() as i32, (y * width).round() as i32);
        rimmed.draw_pixmap(x, y, silhouette.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
    }
    rimmed.draw_pixmap(0, 0, figure.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
    rimmed
}

/// Something that is usually held, alone in the middle of a square.
pub(crate) fn item(art: Name, side: f32) -> Option<Pixmap> {
    let layer = tree(&format!("held/{}", art.key()))?;
    let bounds = layer.root().abs_stroke_bounding_box()?;
    let scale = side * 0.9 / bounds.width().max(bounds.height()).max(70.0);
    let middle = ((bounds.left() + bounds.right()) / 2.0, (bounds.top() + bounds.bottom()) / 2.0);
    let mut pixmap = blank(side, side)?;
    resvg::render(
        &layer,
        Transform::from_translate(side / 2.0, side / 2.0).pre_scale(scale, scale).pre_translate(-middle.0, -middle.1),
        &mut pixmap.as_mut(),
    );
    Some(with_rim(&pixmap, 1.0))
}
