//! Woods and clearings, with paths along the map and streams across it.

use super::{
    chance::CELL,
    plots::{Plot, Spot},
    sketch::{Ground, Sketch, Thing},
};
use crate::grid::Point;

/// Cells from one path or stream to the next, at the least.
const SPACING: i32 = 26;

#[derive(Clone, Copy)]
enum Clearing {
    Camp,
    Stones,
    Meadow,
    Knoll,
    Glade,
}

pub(super) fn draw(sketch: &mut Sketch) {
    sketch.whole.spots().for_each(|spot| sketch.lay(spot, Ground::Forest));
    let is_tall = sketch.whole.height() > sketch.whole.width();
    let streams = courses(sketch, !is_tall);
    for &point in streams.iter().flatten() {
        sketch.spread(sketch.disc(point, CELL * 17 / 10), Ground::Grass);
    }
    let girth = sketch.chance.noise(4);
    let widest = if sketch.whole.shorter_side() < 12 { 10 } else { 60 };
    for &point in streams.iter().flatten() {
        sketch.spread(sketch.disc(point, CELL * (72 + girth.at(point) * widest / 100) / 100), Ground::Water);
    }
    for path in courses(sketch, is_tall) {
        let crossing = sketch.chance.pick([Ground::Planks, Ground::Planks, Ground::Sand]);
        path.into_iter().for_each(|point| tread(sketch, point, crossing));
    }
    streams.iter().for_each(|stream| ford(sketch, stream, !is_tall));

    let plots = sketch.whole.divided(10, &mut sketch.chance);
    use Clearing::*;
    let kinds = sketch.chance.deal([Camp, Stones, Meadow, Meadow, Knoll, Glade], plots.len());
    plots.into_iter().zip(kinds).for_each(|(plot, kind)| clear(sketch, plot, kind));
    plant(sketch);
}

/// Winding lines from edge to edge, side by side.
fn courses(sketch: &mut Sketch, run_down: bool) -> Vec<Vec<Point>> {
    let whole = sketch.whole.flipped_if(run_down);
    let count = (whole.height() / SPACING).max(1);
    let band = whole.height() * CELL / count;
    let course = |nth: i32| {
        let (sweep, wiggle) = (sketch.chance.noise(11), sketch.chance.noise(4));
        let middle = band * nth + band * sketch.chance.between(38, 62) / 100 - CELL / 2;
        let point = |along: i32| {
            let at = Point { x: along, y: 0 };
            let across = middle + (sweep.at(at) - 50) * band.min(20 * CELL) / 200 + (wiggle.at(at) - 50) * CELL / 45;
            if run_down { Point { x: across, y: along } } else { Point { x: along, y: across } }
        };
        (-3..=3 * whole.width()).map(|third| point(third * CELL / 3)).collect()
    };
    (0..count).map(course).collect()
}

fn tread(sketch: &mut Sketch, point: Point, crossing: Ground) {
    for spot in sketch.disc(point, CELL * 9 / 10) {
        if !sketch.is_kept(spot) {
            sketch.lay(spot, if sketch.is(spot, Ground::Water) { crossing } else { Ground::Dirt });
            sketch.keep(spot);
        }
    }
}

/// Another way over, well away from the paths, so that one figure cannot hold the stream.
fn ford(sketch: &mut Sketch, stream: &[Point], runs_down: bool) {
    for stretch in stream.chunks(3 * SPACING as usize) {
        let is_remote = |&point: &Point| !sketch.disc(point, 4 * CELL).into_iter().any(|spot| sketch.is_kept(spot));
        let mut places: Vec<Point> =
            stretch.iter().copied().skip(8).take(stretch.len().saturating_sub(16)).filter(is_remote).collect();
        sketch.chance.shuffle(&mut places);
        let Some(&place) = places.first() else { continue };
        let radii = if runs_down { (CELL * 5 / 2, CELL) } else { (CELL, CELL * 5 / 2) };
        for spot in sketch.oval(place, radii, |_| 100) {
            if sketch.is(spot, Ground::Water) {
                sketch.lay(spot, Ground::Sand);
            }
            sketch.keep(spot);
        }
    }
}

fn clear(sketch: &mut Sketch, plot: Plot, kind: Clearing) {
    let is_untouched = |sketch: &Sketch, spot| sketch.is_walkable(spot) && !sketch.is_kept(spot);
    let room = |&spot: &Spot| {
        sketch.disc(sketch.centre(spot), CELL * 5 / 2).into_iter().filter(|&near| is_untouched(sketch, near)).count()
    };
    let mut places: Vec<Spot> = plot.shrunk(3).spots().collect();
    places.retain(|&(column, row)| (column + row) % 2 == 0);
    let best = places.iter().map(room).max();
    places.retain(|spot| Some(room(spot)) == best);
    sketch.chance.shuffle(&mut places);
    let Some(&middle) = places.first() else { return };
    let (centre, radius) = (sketch.centre(middle), plot.shorter_side().min(11) * CELL * 3 / 10);
    let glade = sketch.blob(centre, (radius, radius));
    sketch.spread(glade.iter().copied(), Ground::Grass);
    let near = |(columns, rows): Spot| (middle.0 + columns, middle.1 + rows);
    match kind {
        Clearing::Camp => {
            sketch.spread(sketch.disc(centre, CELL * 6 / 5), Ground::Dirt);
            sketch.put(middle, Thing::Campfire);
            sketch.scatter([(-2, -1), (1, -2)].map(near), 100, [Thing::Tent]);
            sketch.put(near((0, 1)), Thing::Log);
            sketch.scatter([near((2, 0))], 100, [Thing::Crates, Thing::Barrels]);
        }
        Clearing::Stones => {
            let cell = sketch.grid.cell(middle.0, middle.1);
            let ring: Vec<Spot> = match sketch.grid.is_hex() {
                true => {
                    sketch.grid.steps().iter().map(|&step| sketch.grid.column_and_row(cell + step + step)).collect()
                }
                false => [(0, -2), (2, -1), (2, 1), (0, 2), (-2, 1), (-2, -1)].map(near).into(),
            };
            sketch.scatter(ring, 100, [Thing::StandingStone]);
        }
        Clearing::Glade => sketch.scatter(glade, 10, [Thing::Log, Thing::Bush, Thing::Mushrooms]),
        Clearing::Meadow => sketch.scatter(glade, 25, [Thing::Flowers]),
        Clearing::Knoll => {
            for spot in sketch.disc(centre, CELL * 8 / 5) {
                if is_untouched(sketch, spot) {
                    sketch.raise(spot);
                }
            }
            sketch.scatter(glade, 12, [Thing::Boulder]);
        }
    }
}

fn plant(sketch: &mut Sketch) {
    let (clumps, pines) = (sketch.chance.noise(3), sketch.chance.noise(12));
    // The thickest first, so that each clump grows outward and shuts nothing in.
    let mut spots: Vec<Spot> = sketch.whole.spots().collect();
    spots.sort_by_cached_key(|&spot| -sketch.level(clumps, spot));
    for spot in spots {
        if sketch.touches(spot, Ground::Water) {
            sketch.scatter([spot], 22, [Thing::Reeds]);
        } else if sketch.is(spot, Ground::Forest) {
            let tree = if sketch.level(pines, spot) > 55 { Thing::Pine } else { Thing::Tree };
            let thickness = ((sketch.level(clumps, spot) - 46) * 6).clamp(9, 100);
            sketch.scatter([spot], thickness, [tree]);
            sketch.scatter(
                [spot],
                9,
                [Thing::Bush, Thing::Bush, Thing::Bush, Thing::Log, Thing::Mushrooms, Thing::Boulder],
            );
        } else if sketch.is(spot, Ground::Grass) {
            sketch.scatter([spot], 4, [Thing::Flowers]);
        }
    }
}
