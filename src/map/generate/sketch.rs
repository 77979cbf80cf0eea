//! A map being drawn, and the strokes that every style uses.

use std::collections::HashSet;

use super::{
    chance::{CELL, Chance, Noise},
    plots::{Plot, Spot},
};
use crate::{
    files::Name,
    grid::{Grid, Point},
    map::{Light, MOST_MARKS, Map, Prop, Scenery, Tile, Wall},
};

/// Short of a map's limit, so that its owner can add more.
const MOST_FIRES: usize = MOST_MARKS * 9 / 10;

/// An enum for some of the scenery's names.
macro_rules! names {
    ($kind:ident: $($variant:ident $name:literal),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum $kind { $($variant),* }

        impl $kind {
            const NAMES: &[&str] = &[$($name),*];
        }
    };
}

names!(Ground:
    Pit "Pit", Water "Water", Mud "Mud", Sand "Sand", Cave "Cave", Dirt "Dirt", Grass "Grass", Forest "Forest",
    Flagstones "Flagstones", Planks "Planks", Cliff "Cliff", Masonry "Masonry"
);

names!(Thing:
    Tree "Tree", Pine "Pine", DeadTree "Dead Tree", Boulder "Boulder", Pillar "Pillar", Statue "Statue",
    Stalagmite "Stalagmite", Tent "Tent", StandingStone "Standing Stone", Crates "Crates", Barrels "Barrels",
    Bush "Bush", Table "Table", Altar "Altar", Gravestone "Gravestone", Well "Well", Brazier "Brazier",
    Campfire "Campfire", Rubble "Rubble", Log "Log", Flowers "Flowers", Reeds "Reeds", Bones "Bones",
    Mushrooms "Mushrooms", Web "Web"
);

#[derive(Clone, Copy)]
struct Patch {
    ground: Ground,
    thing: Option<Thing>,
    /// One step up, which is never too steep.
    is_raised: bool,
    /// Part of a way through, where nothing is put.
    is_kept: bool,
}

pub(super) struct Sketch {
    pub grid: Grid,
    pub whole: Plot,
    pub chance: Chance,
    /// What is dug through rock to reach somewhere.
    pub floor: Ground,
    pub walls: Vec<Wall>,
    /// The neighbours that a thin wall parts, both ways round.
    pub parted: HashSet<(Spot, Spot)>,
    patches: Vec<Patch>,
    fires: usize,
    grounds: Vec<Tile>,
    things: Vec<Prop>,
}

impl Sketch {
    /// It starts as solid rock.
    pub fn new(grid: Grid, (columns, rows): (i32, i32), seed: u64, scenery: &Scenery) -> Result<Self, String> {
        let rock = Patch { ground: Ground::Cliff, thing: None, is_raised: false, is_kept: false };
        let prop = |name: &&str| scenery.props.find(Name::new(name)).copied();
        Ok(Self {
            grid,
            whole: Plot::new((0, columns - 1), (0, rows - 1)),
            chance: Chance::new(seed),
            floor: Ground::Dirt,
            walls: Vec::new(),
            parted: HashSet::new(),
            patches: vec![rock; (columns * rows) as usize],
            fires: 0,
            grounds: Ground::NAMES.iter().map(|name| scenery.tile(name)).collect::<Result<_, _>>()?,
            things: Thing::NAMES.iter().map(prop).collect::<Result<_, _>>()?,
        })
    }

    pub fn into_map(self) -> Map {
        let fires = self.whole.spots().filter(|&spot| self.thing(spot).is_some_and(Thing::burns));
        let light = |spot| Light { at: self.centre(spot), range: 4.0, colour: [0xff, 0xb3, 0x5c], is_painted: false };
        let lights = fires.map(light).collect();
        let tiles = self.patches.iter().map(|patch| self.tile(patch)).collect();
        let mut map = Map::new(self.grid, (0, 0), self.whole.width(), tiles, self.walls);
        map.lights = lights;
        map
    }

    fn tile(&self, patch: &Patch) -> Tile {
        let prop = patch.thing.map(|thing| self.things[thing as usize]);
        Tile { prop, height: patch.is_raised.into(), ..self.grounds[patch.ground as usize] }
    }

    /// For a spot that is on the map.
    pub fn index(&self, (column, row): Spot) -> usize {
        (row * self.whole.width() + column) as usize
    }

    fn patch(&self, spot: Spot) -> Option<&Patch> {
        self.whole.has(spot).then(|| &self.patches[self.index(spot)])
    }

    /// Off the map, nothing changes.
    fn change(&mut self, spot: Spot, change: impl FnOnce(&mut Patch)) {
        if self.whole.has(spot) {
            let index = self.index(spot);
            change(&mut self.patches[index]);
        }
    }

    pub fn ground(&self, spot: Spot) -> Option<Ground> {
        self.patch(spot).map(|patch| patch.ground)
    }

    pub fn is(&self, spot: Spot, ground: Ground) -> bool {
        self.ground(spot) == Some(ground)
    }

    pub fn thing(&self, spot: Spot) -> Option<Thing> {
        self.patch(spot)?.thing
    }

    pub fn is_kept(&self, spot: Spot) -> bool {
        self.patch(spot).is_some_and(|patch| patch.is_kept)
    }

    pub fn is_walkable(&self, spot: Spot) -> bool {
        self.patch(spot).is_some_and(|patch| self.tile(patch).footing().is_walkable())
    }

    pub fn centre(&self, (column, row): Spot) -> Point {
        self.grid.centre(self.grid.cell(column, row))
    }

    pub fn level(&self, noise: Noise, spot: Spot) -> i32 {
        noise.at(self.centre(spot))
    }

    /// The neighbours, clockwise, on the map or off it.
    pub fn around(&self, (column, row): Spot) -> impl Iterator<Item = Spot> + use<> {
        let grid = self.grid;
        grid.neighbours(grid.cell(column, row)).map(move |cell| grid.column_and_row(cell))
    }

    /// The neighbours on the map that share a side. A way through these never cuts a corner.
    pub fn beside(&self, spot: Spot) -> impl Iterator<Item = Spot> + use<> {
        let whole = self.whole;
        self.around(spot).step_by(if self.grid.is_hex() { 1 } else { 2 }).filter(move |&next| whole.has(next))
    }

    pub fn touches(&self, spot: Spot, ground: Ground) -> bool {
        self.beside(spot).any(|next| self.is(next, ground))
    }

    /// The spots whose centres are within `radius`, in the units of a point.
    pub fn disc(&self, centre: Point, radius: i32) -> Vec<Spot> {
        self.oval(centre, (radius, radius), |_| 100)
    }

    /// An oval with a ragged edge.
    pub fn blob(&mut self, centre: Point, radii: (i32, i32)) -> Vec<Spot> {
        let noise = self.chance.noise(2);
        self.oval(centre, radii, |point| 70 + noise.at(point) * 6 / 10)
    }

    /// `reach` is a percentage of the radii, up to 130.
    pub fn oval(&self, centre: Point, (across, down): (i32, i32), reach: impl Fn(Point) -> i32) -> Vec<Spot> {
        let span =
            |middle: i32, radius: i32| ((middle - radius * 13 / 10) / CELL - 1, (middle + radius * 13 / 10) / CELL);
        let is_in = |&spot: &Spot| {
            let point = self.centre(spot);
            let (x, y) = ((point.x - centre.x) * 100 / across, (point.y - centre.y) * 100 / down);
            self.whole.has(spot) && x * x + y * y <= reach(point).pow(2)
        };
        Plot::new(span(centre.x, across), span(centre.y, down)).spots().filter(is_in).collect()
    }

    /// Whatever stood there goes.
    pub fn lay(&mut self, spot: Spot, ground: Ground) {
        self.change(spot, |patch| (patch.ground, patch.thing) = (ground, None));
    }

    /// Only over open ground that is not kept.
    pub fn spread(&mut self, spots: impl IntoIterator<Item = Spot>, ground: Ground) {
        for spot in spots {
            if self.is_walkable(spot) && !self.is_kept(spot) {
                self.lay(spot, ground);
            }
        }
    }

    pub fn keep(&mut self, spot: Spot) {
        self.change(spot, |patch| patch.is_kept = true);
    }

    pub fn raise(&mut self, spot: Spot) {
        if self.is_walkable(spot) {
            self.change(spot, |patch| patch.is_raised = true);
        }
    }

    /// Only where the ground is free, and where it would not stop up a way.
    pub fn put(&mut self, spot: Spot, thing: Thing) {
        let is_free = self.is_walkable(spot) && !self.is_kept(spot) && self.thing(spot).is_none();
        let is_in_the_way = || !self.things[thing as usize].footing.is_walkable() && self.is_strait(spot);
        if is_free && !is_in_the_way() && !(thing.burns() && self.fires == MOST_FIRES) {
            self.fires += usize::from(thing.burns());
            self.change(spot, |patch| patch.thing = Some(thing));
        }
    }

    /// Puts one of `things` on `percent` of the spots.
    pub fn scatter<const N: usize>(&mut self, spots: impl IntoIterator<Item = Spot>, percent: i32, things: [Thing; N]) {
        for spot in spots {
            if self.chance.percent(percent) {
                let thing = self.chance.pick(things);
                self.put(spot, thing);
            }
        }
    }

    /// Whether the walkable neighbours lie in more than one arc.
    fn is_strait(&self, spot: Spot) -> bool {
        let ring: Vec<bool> = self.around(spot).map(|next| self.is_walkable(next)).collect();
        (0..ring.len()).filter(|&index| ring[index] && !ring[(index + 1) % ring.len()]).count() > 1
    }
}

impl Thing {
    fn burns(self) -> bool {
        matches!(self, Self::Brazier | Self::Campfire)
    }
}
