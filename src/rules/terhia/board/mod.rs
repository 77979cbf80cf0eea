//! The ground as it is now: the map, with what has been conjured on it and broken in it.

mod block;
mod cover;
pub mod shapes;

use bevy_ecs::prelude::*;
pub use block::Block;
pub use cover::Cover;
use smallvec::SmallVec;

use super::{
    content::{Content, Ground, Kind, Rulebook, Trait},
    fighter::Fighter,
    judge::Eyes,
    state::{Extent, Ruins, Zone},
};
use crate::{
    battle::{Id, Table},
    files::Name,
    grid::Cell,
    map::{Footing, Map, WallId},
};

/// Water or scree this near to a wall's square can feed it.
const NEAR_WATER: i32 = 2;

pub struct Board<'w> {
    pub world: &'w World,
    pub map: &'w Map,
    pub open: &'w [WallId],
    content: &'w Content,
    razed: &'w [Cell],
    /// Sorted by square.
    patches: Vec<(Cell, Ground)>,
    everywhere: SmallVec<[Ground; 2]>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Square {
    pub floor: i32,
    pub is_solid: bool,
    /// Waist high, and in the way.
    pub is_obstacle: bool,
    pub gives_cover: bool,
    /// Its floor is the top of a conjured wall.
    pub is_wall: bool,
    pub is_difficult: bool,
    pub is_water: bool,
    pub is_smoke: bool,
    pub is_trench: bool,
    pub is_bridged: bool,
    pub is_gate: bool,
    pub is_sealed: bool,
    pub is_burning: bool,
    pub bars_mobs: bool,
}

impl Zone {
    pub fn grounds(&self) -> impl Iterator<Item = Ground> {
        self.traits.iter().filter_map(|it| if let Trait::Ground(ground) = it { Some(*ground) } else { None })
    }
}

impl<'w> Board<'w> {
    /// With the ground that is the same for everyone.
    pub fn of(world: &'w World) -> Self {
        Self::with(world, |_, zone| zone.whom.is_empty())
    }

    /// With the ground that is so only for some, too.
    pub fn for_walker(walker: &Fighter<'w>) -> Self {
        let works =
            |id, zone: &Zone| Eyes::of(walker, &zone.holder(id), Default::default()).pass(&zone.whom, Some(walker.id));
        Self::with(walker.world, works)
    }

    fn with(world: &'w World, works: impl Fn(Id, &Zone) -> bool) -> Self {
        let (mut patches, mut everywhere) = (Vec::new(), SmallVec::new());
        for (id, zone) in world.all::<Zone>() {
            for ground in zone.grounds().filter(|_| works(id, zone)) {
                match zone.extent {
                    Extent::Cells => patches.extend(zone.cells.iter().map(|&cell| (cell, ground))),
                    Extent::Around(radius) => {
                        let round = Block::of(world, zone.origin.by).map(|maker| maker.grown(radius.into()));
                        patches.extend(round.into_iter().flat_map(Block::cells).map(|cell| (cell, ground)));
                    }
                    Extent::Everywhere => everywhere.push(ground),
                }
            }
        }
        patches.sort_unstable();
        let razed = world.of::<Ruins>(Id::TABLE).map_or(&[][..], |ruins| &ruins.razed);
        Self {
            world,
            map: world.map(),
            open: world.open_doors(),
            content: &world.resource::<Rulebook>().0,
            razed,
            patches,
            everywhere,
        }
    }

    fn is_among(&self, cell: Cell, names: &[Name]) -> bool {
        self.map.tile(cell).is_some_and(|tile| {
            names.contains(&tile.terrain.name) || tile.prop.is_some_and(|prop| names.contains(&prop.name))
        })
    }

    pub fn is_razed(&self, cell: Cell) -> bool {
        self.razed.contains(&cell)
    }

    /// The map's edge is solid.
    #[inline]
    pub fn square(&self, cell: Cell) -> Square {
        let Some(tile) = self.map.tile(cell) else { return Square { is_solid: true, ..Square::default() } };
        let (terrain, mut square) =
            (&self.content.tables.terrain, Square { floor: tile.height.into(), ..Square::default() });
        match tile.footing() {
            Footing::Open if self.is_razed(cell) => square.floor -= i32::from(terrain.pit_depth),
            Footing::Open => square.is_difficult = self.is_among(cell, &terrain.difficult),
            Footing::Pit => square.floor -= i32::from(terrain.pit_depth),
            Footing::Water => square.is_water = !self.everywhere.contains(&Ground::Frozen),
            Footing::Low if !self.is_razed(cell) => (square.is_obstacle, square.gives_cover) = (true, true),
            Footing::Solid if !self.is_razed(cell) => square.is_solid = true,
            _ => square.is_difficult = true,
        }
        if !self.patches.is_empty() {
            self.patch(cell, &mut square);
        }
        square
    }

    fn patch(&self, cell: Cell, square: &mut Square) {
        let first = self.patches.partition_point(|(other, _)| *other < cell);
        for &(_, ground) in self.patches[first..].iter().take_while(|(other, _)| *other == cell) {
            match ground {
                Ground::Difficult => square.is_difficult = true,
                Ground::Low => square.gives_cover = true,
                Ground::Smoke => square.is_smoke = true,
                Ground::Trench => square.is_trench = true,
                Ground::Wall(_) | Ground::Tower(_) => {
                    square.floor = self.map.height(cell) + if matches!(ground, Ground::Wall(_)) { 2 } else { 3 };
                    (square.is_wall, square.is_water) = (true, false);
                }
                Ground::Bridge => {
                    (square.is_bridged, square.is_water, square.floor) =
                        (true, false, square.floor.max(self.map.height(cell)))
                }
                Ground::Frozen => square.is_water = false,
                Ground::Cleared => square.is_difficult = false,
                Ground::Gate => square.is_gate = true,
                Ground::Sealed => square.is_sealed = true,
                Ground::BarsMobs => square.bars_mobs = true,
                Ground::Burning => square.is_burning = true,
                Ground::Lifts => {}
            }
        }
    }

    /// The highest ground under a footprint.
    pub fn floor(&self, block: Block) -> i32 {
        block.cells().map(|cell| self.square(cell).floor).max().unwrap_or(0)
    }

    /// One square, as something standing on it.
    pub fn spot(&self, cell: Cell) -> Block {
        Block::spot(cell, self.square(cell).floor)
    }

    /// The other end of a gate.
    pub fn beyond(&self, cell: Cell) -> Option<Cell> {
        self.gates().find(|(near, _)| *near == cell).map(|(_, far)| far)
    }

    pub fn gates(&self) -> impl Iterator<Item = (Cell, Cell)> {
        let has_any = self.patches.iter().any(|(_, ground)| *ground == Ground::Gate);
        let zones = has_any.then(|| self.world.all::<Zone>()).into_iter().flatten().map(|(_, zone)| zone);
        let pairs = zones
            .filter(|zone| zone.grounds().any(|it| it == Ground::Gate))
            .filter_map(|zone| Some((*zone.cells.first()?, *zone.cells.get(1)?)));
        pairs.flat_map(|(a, b)| [(a, b), (b, a)])
    }

    pub fn is_soil(&self, cell: Cell) -> bool {
        self.is_among(cell, &self.content.tables.terrain.soil) || self.is_brush(cell)
    }

    pub fn is_brush(&self, cell: Cell) -> bool {
        self.is_among(cell, &self.content.tables.terrain.brush) && !self.is_razed(cell)
    }

    pub fn is_outdoors(&self, cell: Cell) -> bool {
        !self.is_among(cell, &self.content.tables.terrain.indoors)
    }

    /// The element that the ground answers.
    pub fn answer(&self, cell: Cell) -> Kind {
        let mut answers = self.content.tables.terrain.answers.iter();
        answers.find(|(_, names)| self.is_among(cell, names)).map_or(Kind::Storm, |(kind, _)| *kind)
    }

    pub fn has_water_near(&self, cells: &[Cell]) -> bool {
        let is_source = |cell| matches!(self.map.footing(cell), Some(Footing::Water | Footing::Cluttered));
        cells.iter().flat_map(|&cell| Block::spot(cell, 0).grown(NEAR_WATER).cells()).any(is_source)
    }

    /// Whether a footprint could stand there, leaving figures out of account.
    pub fn has_room(&self, block: Block) -> bool {
        let is_whole = || {
            block.cells().all(|cell| {
                self.map
                    .crossings(cell)
                    .iter()
                    .all(|&(next, id)| !block.contains(next) || !self.map.is_shut(id, self.open))
            })
        };
        block.cells().map(|cell| self.square(cell)).all(|square| !square.is_solid && !square.is_obstacle)
            && (block.width == 1 || is_whole())
    }

    /// Whether a step is clear of corners and thin walls.
    pub fn is_passage(&self, from: Block, step: Cell) -> bool {
        let is_closed = |cell: Cell| {
            let square = self.square(cell);
            square.is_solid || (square.is_wall && square.floor > from.feet + 1)
        };
        let is_corner = |cell: Cell| {
            step.x != 0
                && step.y != 0
                && (is_closed(cell + Cell::new(step.x, 0)) || is_closed(cell + Cell::new(0, step.y)))
        };
        from.cells().all(|cell| !is_corner(cell) && self.map.barrier(cell, cell + step, self.open).is_none())
    }
}
