//! SVG to pixels: layered standees, terrain tiles and pictures of whole maps. No display is needed.

mod fonts;
mod own;
mod plane;
pub(crate) mod print;
mod raster;
mod standee;
mod terrain;

use resvg::{
    tiny_skia::{IntRect, Pixmap, Transform},
    usvg::{Options, Tree},
};

pub(crate) use fonts::{is_leftward, system_face};
pub(crate) use own::{forget_standee, lend_standee, own_standee};
pub(crate) use plane::{CELL_WIDTH, ROW_HEIGHT, bounds, cell_at, centre, place, point_at, spacing};
pub(crate) use raster::{MOST_PIXELS, decode, dimensions, ending_of};
pub(crate) use standee::{FIGURE_CANVAS, FIGURE_FEET, PROP_FOOT, RIM, item, standee};
pub(crate) use terrain::{TILE_SPAN, VARIANTS, grid_tile, map_picture, tile, variant};

use crate::files::shipped;

/// Within what any graphics card will take.
const LONGEST_SIDE: f32 = 2048.0;

/// `name` is a path under `assets/art/`, without its ending.
fn tree(name: &str) -> Option<Tree> {
    Tree::from_str(shipped::text(&format!("assets/art/{name}.svg"))?, &Options::default(), &Default::default()).ok()
}

fn blank(width: f32, height: f32) -> Option<Pixmap> {
    let side = |length: f32| length.round().clamp(1.0, LONGEST_SIDE) as u32;
    Pixmap::new(side(width), side(height))
}

/// Without its clear margins. None if it is all clear.
pub(crate) fn trimmed(art: &Pixmap) -> Option<Pixmap> {
    let (mut least, mut most, width) = ([i32::MAX; 2], [0; 2], art.width() as i32);
    for (index, _) in (0..).zip(art.pixels()).filter(|(_, pixel)| pixel.alpha() > 8) {
        let (x, y) = (index % width, index / width);
        (least, most) = ([least[0].min(x), least[1].min(y)], [most[0].max(x + 1), most[1].max(y + 1)]);
    }
    art.clone_rect(IntRect::from_ltrb(least[0], least[1], most[0], most[1])?)
}

/// One drawing, so many pixels wide.
pub(crate) fn picture(name: &str, width: f32) -> Option<Pixmap> {
    let tree = tree(name)?;
    let scale = width.min(LONGEST_SIDE) / tree.size().width();
    let mut pixmap = blank(tree.size().width() * scale, tree.size().height() * scale)?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Some(pixmap)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::{SCENERY_FILE, Scenery};

    #[test]
    fn every_drawing_puts_something_on_its_canvas() {
        for path in shipped::under("assets/art/") {
            let pixmap = picture(path.trim_start_matches("assets/art/").trim_end_matches(".svg"), 24.0);
            assert!(pixmap.is_some_and(|pixmap| pixmap.pixels().iter().any(|pixel| pixel.alpha() > 0)), "{path}");
        }
    }

    #[test]
    fn every_terrain_and_prop_has_its_art() {
        let scenery = Scenery::read(&shipped::source(SCENERY_FILE).unwrap()).unwrap();
        for terrain in scenery.terrains.iter().filter(|terrain| !terrain.clear) {
            (1..=VARIANTS).for_each(|variant| {
                shipped::check_art("terrain", &format!("{}-{variant}", terrain.name.key())).unwrap()
            });
        }
        scenery.props.iter().for_each(|prop| shipped::check_art("props", prop.name.key()).unwrap());
    }
}
