//! A figure as layers: body, armor, mount, and what each hand holds.

use resvg::tiny_skia::{Pixmap, PixmapPaint, Point, PremultipliedColorU8, Rect, Transform};

use super::{blank, own, picture, tree};
use crate::{
    battle::Look,
    files::{self, Name},
};

/// Every figure and prop is drawn on a canvas this size.
pub(crate) const FIGURE_CANVAS: [f32; 2] = [160.0, 180.0];
pub(crate) const FIGURE_FEET: [f32; 2] = [80.0, 170.0];
pub(crate) const PROP_FOOT: [f32; 2] = [80.0, 130.0];
/// The margin added round a standee for its cut edge.
pub(crate) const RIM: f32 = 4.0;

/// How far down the canvas a rider shows.
const SADDLE: f32 = 100.0;
/// The body for a picture of the user's that cannot be read.
const STAND_IN: &str = "brawler";

/// `scale` is pixels to a unit of the canvas.
pub(crate) fn standee(look: &Look, scale: f32) -> Option<Pixmap> {
    let mut figure = blank((FIGURE_CANVAS[0] + 2.0 * RIM) * scale, (FIGURE_CANVAS[1] + 2.0 * RIM) * scale)?;
    let canvas = Transform::from_scale(scale, scale).pre_translate(RIM, RIM);
    let rim = (2.6 * scale).max(1.0);
    // Our armor and weapons would not fit it.
    if let Some(Ok(picture)) = own::own_standee(look.body) {
        own::stand(&picture, &mut figure, canvas);
        return Some(with_rim(&figure, rim));
    }
    let body = if files::own::is_picture(look.body) { Name::new(STAND_IN) } else { look.body };
    let person = if look.mount.is_some() { canvas.pre_translate(18.0, 2.0).pre_scale(0.68, 0.68) } else { canvas };
    let draw = |figure: &mut Pixmap, folder: &str, name: Option<Name>, onto| {
        if let Some(layer) = name.and_then(|name| tree(&format!("{folder}/{}", name.key()))) {
            resvg::render(&layer, onto, &mut figure.as_mut());
        }
    };
    draw(&mut figure, "bodies", Some(body), person);
    draw(&mut figure, "armor", look.armor, person);
    if look.mount.is_some() {
        // The mount's drawing has a leg in its stirrup, in place of the rider's own.
        let saddle = ((SADDLE + RIM) * scale) as usize * figure.width() as usize;
        figure.pixels_mut().iter_mut().skip(saddle).for_each(|pixel| *pixel = PremultipliedColorU8::TRANSPARENT);
        draw(&mut figure, "mounts", look.mount, canvas);
    }
    draw(&mut figure, "held", look.main_hand, person);
    // Weapons are drawn for the main hand; in the other they are mirrored across to it.
    let is_misplaced = look.off_hand != look.main_hand
        && look.off_hand.and_then(held_bounds).is_some_and(|bounds| bounds.left() + bounds.right() > FIGURE_CANVAS[0]);
    draw(
        &mut figure,
        "held",
        look.off_hand,
        if is_misplaced { person.pre_translate(166.0, 4.0).pre_scale(-1.0, 1.0) } else { person },
    );
    Some(with_rim(&figure, rim))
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

/// Measured from its pixels, because a drawing's own bounds include shading that is clipped away.
fn held_bounds(art: Name) -> Option<Rect> {
    let pixmap = picture(&format!("held/{}", art.key()), FIGURE_CANVAS[0])?;
    let inked = (0..).zip(pixmap.pixels()).filter(|(_, pixel)| pixel.alpha() > 0);
    let points =
        inked.map(|(index, _)| Point::from_xy((index % pixmap.width()) as f32, (index / pixmap.width()) as f32));
    Rect::from_points(&points.collect::<Vec<_>>())
}

/// Something that is usually held, alone in the middle of a square.
pub(crate) fn item(art: Name, side: f32) -> Option<Pixmap> {
    let layer = tree(&format!("held/{}", art.key()))?;
    let bounds = held_bounds(art)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weapons_are_drawn_on_the_right_and_shields_on_the_left() {
        for (art, is_weapon) in
            [("dagger", true), ("club", true), ("sword", true), ("pavise", false), ("buckler", false)]
        {
            let bounds = held_bounds(Name::new(art)).unwrap();
            assert_eq!(bounds.left() + bounds.right() > FIGURE_CANVAS[0], is_weapon, "{art}: {bounds:?}");
        }
    }
}
