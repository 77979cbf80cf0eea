//! Chambers in the rock, with winding tunnels between them.

use super::{
    chance::CELL,
    plots::{Plot, Spot, link},
    sketch::{Ground, Sketch, Thing},
};

#[derive(Clone, Copy)]
enum Chamber {
    Pool,
    Chasm,
    Stalagmites,
    Mushrooms,
    Lair,
    Shelf,
}

pub(super) fn draw(sketch: &mut Sketch) {
    sketch.floor = Ground::Cave;
    let plots = sketch.whole.divided(8, &mut sketch.chance);
    let chambers: Vec<Plot> = plots.iter().map(|plot| plot.shrunk(1).trimmed(2, 7, &mut sketch.chance)).collect();
    // A lone chamber has no tunnels to add to its floor.
    let span = if plots.len() == 1 { 130 } else { 108 };
    for &chamber in &chambers {
        let hollow = sketch.blob(chamber.centre(), chamber.radii(span));
        dig(sketch, hollow);
    }
    link(&plots, 35, &mut sketch.chance.fork(), |from, to| {
        let girth = sketch.chance.noise(3);
        for point in sketch.chance.wander(chambers[from].centre(), chambers[to].centre()) {
            dig(sketch, sketch.disc(point, CELL * (80 + girth.at(point) / 2) / 100));
        }
        true
    });
    sketch.connect();

    use Chamber::*;
    let kinds = sketch.chance.deal([Pool, Chasm, Stalagmites, Mushrooms, Lair, Shelf], chambers.len());
    chambers.into_iter().zip(kinds).for_each(|(chamber, kind)| fill(sketch, chamber, kind));
    let (edges, middles): (Vec<Spot>, Vec<Spot>) =
        sketch.whole.spots().partition(|&spot| sketch.touches(spot, Ground::Cliff));
    sketch.scatter(edges, 18, [Thing::Stalagmite, Thing::Stalagmite, Thing::Rubble, Thing::Mushrooms]);
    sketch.scatter(middles, 6, [Thing::Stalagmite, Thing::Stalagmite, Thing::Boulder, Thing::Rubble]);
}

fn dig(sketch: &mut Sketch, spots: Vec<Spot>) {
    let inside = sketch.whole.shrunk(1);
    spots.into_iter().filter(|&spot| inside.has(spot)).for_each(|spot| sketch.lay(spot, Ground::Cave));
}

fn fill(sketch: &mut Sketch, chamber: Plot, kind: Chamber) {
    let centre = chamber.centre().plus((sketch.chance.between(-CELL, CELL), sketch.chance.between(-CELL, CELL)));
    let [heart, most] = [50, 76].map(|percent| sketch.blob(centre, chamber.radii(percent)));
    match kind {
        Chamber::Pool => {
            let beach = sketch.blob(centre.plus((CELL, CELL / 2)), chamber.radii(50));
            sketch.spread(beach, Ground::Sand);
            sketch.spread(heart, Ground::Water);
        }
        Chamber::Chasm => {
            sketch.spread(heart, Ground::Pit);
            sketch.scatter(most, 15, [Thing::Rubble]);
        }
        Chamber::Stalagmites => sketch.scatter(most, 38, [Thing::Stalagmite]),
        Chamber::Mushrooms => {
            sketch.spread(heart, Ground::Mud);
            sketch.scatter(most, 35, [Thing::Mushrooms]);
        }
        Chamber::Lair => {
            sketch.spread(heart.iter().copied(), Ground::Dirt);
            sketch.scatter(heart, 30, [Thing::Bones]);
            let edges: Vec<Spot> = chamber.spots().filter(|&spot| sketch.touches(spot, Ground::Cliff)).collect();
            sketch.scatter(edges, 30, [Thing::Web]);
        }
        Chamber::Shelf => {
            heart.into_iter().for_each(|spot| sketch.raise(spot));
            sketch.scatter(most, 12, [Thing::Boulder, Thing::Rubble]);
        }
    }
}
