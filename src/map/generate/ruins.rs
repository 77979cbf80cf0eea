//! Broken buildings and old roads, going back to grass.

use super::{
    chance::{CELL, Noise},
    plots::{Plot, Spot, link},
    sketch::{Ground, Sketch, Thing},
};

#[derive(Clone, Copy)]
enum Building {
    Temple,
    House,
    Court,
    Graveyard,
}

pub(super) fn draw(sketch: &mut Sketch) {
    let (woods, decay) = (sketch.chance.noise(5), sketch.chance.noise(2));
    for spot in sketch.whole.spots() {
        sketch.lay(spot, if sketch.level(woods, spot) > 60 { Ground::Forest } else { Ground::Grass });
    }
    let plots = sketch.whole.divided(9, &mut sketch.chance);
    let sites: Vec<Plot> = plots.iter().map(|plot| plot.shrunk(1).trimmed(4, 7, &mut sketch.chance)).collect();
    link(&plots, 20, &mut sketch.chance.fork(), |from, to| {
        road(sketch, sites[from], sites[to], decay);
        true
    });
    use Building::*;
    let largest = (0..sites.len()).max_by_key(|&index| sites[index].width() * sites[index].height());
    let kinds = sketch.chance.deal([House, House, House, Court, Graveyard], sites.len());
    for (index, (&site, kind)) in sites.iter().zip(kinds).enumerate() {
        let is_temple = Some(index) == largest || (site.shorter_side() >= 10 && sketch.chance.percent(30));
        build(sketch, site, if is_temple { Temple } else { kind }, decay);
    }
    for spot in sketch.whole.spots() {
        if sketch.touches(spot, Ground::Masonry) {
            sketch.scatter([spot], 12, [Thing::Rubble]);
        }
        if sketch.is(spot, Ground::Forest) {
            sketch.scatter([spot], 30, [Thing::Tree, Thing::Tree, Thing::Tree, Thing::Bush]);
        } else if sketch.is(spot, Ground::Grass) {
            sketch.scatter([spot], 6, [Thing::Flowers, Thing::Flowers, Thing::Bush, Thing::Rubble]);
        }
    }
}

/// From the middle of one site to the middle of another. Where it meets their walls, there is a way in.
fn road(sketch: &mut Sketch, from: Plot, to: Plot, decay: Noise) {
    for point in sketch.chance.wander(from.centre(), to.centre()) {
        for spot in sketch.disc(point, CELL * 2 / 3) {
            sketch.lay(spot, if sketch.level(decay, spot) < 40 { Ground::Flagstones } else { Ground::Dirt });
            if !from.shrunk(1).has(spot) && !to.shrunk(1).has(spot) {
                sketch.keep(spot);
            }
        }
    }
}

fn build(sketch: &mut Sketch, site: Plot, kind: Building, decay: Noise) {
    let inside = site.shrunk(1);
    for spot in site.spots() {
        let ground = match sketch.level(decay, spot) {
            _ if matches!(kind, Building::Graveyard) => Ground::Grass,
            ..64 => Ground::Flagstones,
            64..70 => Ground::Dirt,
            _ => Ground::Grass,
        };
        sketch.spread([spot], ground);
    }
    match kind {
        Building::Temple => {
            wall(sketch, site, site.rim(), 76);
            let [head, foot] = inside.ends();
            sketch.put(head, Thing::Statue);
            sketch.put(foot, Thing::Altar);
            let nave = site.shrunk(2);
            if nave.shorter_side() >= 3 {
                sketch.scatter(nave.colonnade(), 85, [Thing::Pillar]);
                sketch.scatter(nave.colonnade(), 100, [Thing::Rubble]);
            }
        }
        Building::House => {
            wall(sketch, site, site.rim(), 82);
            let is_tall = site.height() > site.width();
            let long = inside.flipped_if(is_tall);
            if long.width() >= 7 {
                let at = sketch.chance.between(long.left + 3, long.right - 3);
                wall(sketch, site, Plot { left: at, right: at, ..long }.flipped_if(is_tall).spots(), 55);
            } else if sketch.chance.percent(50) {
                // The floor has fallen into the cellar.
                let hole = sketch.blob(inside.centre(), inside.radii(40));
                sketch.spread(hole, Ground::Pit);
            }
            sketch.scatter(inside.corners(), 40, [Thing::Barrels, Thing::Crates, Thing::Web, Thing::Bones]);
        }
        Building::Court => {
            sketch.scatter(site.colonnade(), 80, [Thing::Pillar]);
            sketch.scatter(site.colonnade(), 100, [Thing::Rubble]);
            sketch.disc(sketch.centre(site.middle()), CELL * 3 / 2).into_iter().for_each(|spot| sketch.raise(spot));
            sketch.scatter([site.middle()], 100, [Thing::Statue, Thing::Statue, Thing::Well]);
        }
        Building::Graveyard => {
            wall(sketch, site, site.rim(), 40);
            sketch.put(site.middle(), Thing::DeadTree);
            let graves =
                inside.spots().filter(|&(column, row)| (column - site.left) % 2 == 0 && (row - site.top) % 2 == 1);
            sketch.scatter(graves, 70, [Thing::Gravestone]);
        }
    }
}

/// The soundest `percent` of it stands, in runs, and some of the rest lies where it fell. Corners last longest.
fn wall(sketch: &mut Sketch, site: Plot, line: impl Iterator<Item = Spot>, percent: usize) {
    let wear = sketch.chance.noise(3);
    let corner_distance = |spot: Spot| {
        site.corners().map(|corner| (corner.0 - spot.0).abs() + (corner.1 - spot.1).abs()).into_iter().min()
    };
    let mut line: Vec<Spot> = line.collect();
    line.sort_by_key(|&spot| sketch.level(wear, spot) + 8 * corner_distance(spot).unwrap_or(0));
    let fallen = line.split_off(line.len() * percent / 100);
    sketch.spread(line, Ground::Masonry);
    sketch.scatter(fallen, 35, [Thing::Rubble]);
}
