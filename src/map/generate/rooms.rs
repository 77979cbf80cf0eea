//! What a dungeon's rooms are for, and what stands in them. Every room is at least five cells each way.

use super::{
    plots::Plot,
    sketch::{Ground, Sketch, Thing},
};

type Furnisher = fn(&mut Sketch, Plot);

pub(super) fn furnish(sketch: &mut Sketch, rooms: &[Plot]) {
    let largest = (0..rooms.len()).max_by_key(|&index| rooms[index].width() * rooms[index].height());
    let kinds: [Furnisher; 6] = [shrine, store, mess, crypt, cistern, collapse];
    for (index, furnisher) in sketch.chance.deal(kinds, rooms.len()).into_iter().enumerate() {
        let is_hall = Some(index) == largest || (rooms[index].shorter_side() >= 8 && sketch.chance.percent(40));
        if is_hall { hall(sketch, rooms[index]) } else { furnisher(sketch, rooms[index]) }
    }
}

fn board(sketch: &mut Sketch, room: Plot) {
    room.spots().for_each(|spot| sketch.lay(spot, Ground::Planks));
}

fn hall(sketch: &mut Sketch, room: Plot) {
    if room.shorter_side() >= 8 {
        sketch.scatter(room.corners(), 100, [Thing::Brazier]);
        sketch.scatter(room.shrunk(2).colonnade(), 100, [Thing::Pillar]);
        sketch.scatter(room.ends(), 100, [Thing::Statue]);
    } else {
        sketch.put(room.middle(), Thing::Brazier);
        sketch.scatter(room.shrunk(1).colonnade(), 100, [Thing::Pillar]);
    }
}

fn shrine(sketch: &mut Sketch, room: Plot) {
    let (column, row) = room.middle();
    Plot::new((column - 1, column + 1), (row - 1, row + 1)).spots().for_each(|spot| sketch.raise(spot));
    sketch.put(room.middle(), Thing::Altar);
    for (corner, thing) in
        room.corners().into_iter().zip([Thing::Statue, Thing::Statue, Thing::Brazier, Thing::Brazier])
    {
        sketch.put(corner, thing);
    }
}

fn store(sketch: &mut Sketch, room: Plot) {
    board(sketch, room);
    sketch.scatter(room.rim(), 55, [Thing::Crates, Thing::Barrels]);
    sketch.scatter(room.shrunk(2).spots(), 35, [Thing::Crates]);
}

fn mess(sketch: &mut Sketch, room: Plot) {
    board(sketch, room);
    let tables =
        room.shrunk(2).spots().filter(|&(column, row)| (row - room.top) % 2 == 0 && (column - room.left) % 3 != 1);
    sketch.scatter(tables, 100, [Thing::Table]);
    let corner = sketch.chance.pick(room.corners());
    sketch.put(corner, Thing::Brazier);
    sketch.scatter(room.corners(), 70, [Thing::Barrels]);
}

fn crypt(sketch: &mut Sketch, room: Plot) {
    sketch.spread(room.shrunk(1).spots(), Ground::Dirt);
    let graves =
        room.shrunk(1).spots().filter(|&(column, row)| (column - room.left) % 2 == 1 && (row - room.top) % 2 == 1);
    sketch.scatter(graves, 85, [Thing::Gravestone]);
    sketch.scatter(room.corners(), 70, [Thing::Web]);
    sketch.scatter(room.spots(), 8, [Thing::Bones]);
}

fn cistern(sketch: &mut Sketch, room: Plot) {
    if room.shorter_side() >= 6 {
        sketch.spread(room.shrunk(2).spots(), Ground::Water);
    } else {
        sketch.put(room.middle(), Thing::Well);
    }
    let thing = sketch.chance.pick([Thing::Statue, Thing::Brazier]);
    sketch.scatter(room.corners(), 100, [thing]);
}

fn collapse(sketch: &mut Sketch, room: Plot) {
    let hole = sketch.blob(room.centre(), room.radii(45));
    sketch.spread(hole.into_iter().filter(|&spot| room.shrunk(1).has(spot)), Ground::Pit);
    sketch.scatter(room.spots(), 20, [Thing::Rubble]);
    sketch.scatter(room.corners(), 50, [Thing::Web, Thing::Boulder]);
}
