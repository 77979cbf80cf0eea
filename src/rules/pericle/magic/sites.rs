//! The hexes that a spell can be put on, and those that it then covers.

use bevy_ecs::prelude::*;

use super::{
    super::{
        asking::{Picked, pick_hex},
        content::{Area, Content, Delivery, Hazard, Spell, SpellEffect},
        cover::Cover,
        facing::{Sector, length_squared},
        scene::Scene,
    },
    casting::Casting,
};
use crate::{
    battle::{Flow, Forecast, Id, Refusal, Table, refuse},
    grid::{Cell, Grid, Pose},
    map::Footing,
};

const CREATION_RANGE: i32 = 3;
/// A spell that goes further can be cast on hexes beyond those that are marked.
const MARKED_RANGE: i32 = 15;

fn is_in_sight(scene: &Scene, caster: Id, cell: Cell) -> Result<(), Refusal> {
    let piece = scene.piece(caster)?;
    let there = scene.pieces.iter().find(|other| other.is_standing() && other.cells.contains(&cell));
    let sight = scene.sight(
        piece.nearest_cell(cell),
        cell,
        [caster, there.map_or(caster, |other| other.id)],
        piece.is_flying(),
    );
    if sight.cover == Cover::Complete { refuse("That hex is behind Complete Cover.") } else { Ok(()) }
}

/// Where the caster's end of a Gateway could go, nearest first.
fn near_gates(scene: &Scene, caster: Id, far: Cell) -> Vec<Cell> {
    let Ok(piece) = scene.piece(caster) else { return Vec::new() };
    let is_fit = |&cell: &Cell| {
        cell != far
            && piece.nearest_cell(cell).hexes_to(cell) <= CREATION_RANGE
            && scene.is_empty(cell, Id::TABLE)
            && is_in_sight(scene, caster, cell).is_ok()
    };
    let mut cells: Vec<Cell> = Grid::Hex.within(piece.pose.at, CREATION_RANGE + 2).filter(is_fit).collect();
    cells.sort_by_key(|&cell| (cell.hexes_to(piece.pose.at), length_squared(cell - far)));
    cells
}

/// Whether a spell may be aimed at a hex. A Gateway is aimed at its far end.
pub fn check(scene: &Scene, caster: Id, spell: &Spell, cell: Cell) -> Result<(), Refusal> {
    let piece = scene.piece(caster)?;
    if spell.does(&SpellEffect::Teleport) {
        return teleport(scene, caster, cell);
    }
    let (distance, is_gateway) = (piece.nearest_cell(cell).hexes_to(cell), spell.hazard() == Some(Hazard::Gateway));
    let creature = spell.conjures().first().and_then(|&name| scene.world.resource::<Content>().creatures.get(name));
    let size = creature.map(|creature| creature.size.unwrap_or_default());
    let is_taken = |&cell: &Cell| !scene.is_empty(cell, Id::TABLE);
    if spell.delivery == Delivery::Creation && distance > CREATION_RANGE && !is_gateway {
        refuse("That is too far: this spell works within three hexes.")
    } else if !scene.map.footing(cell).is_some_and(Footing::is_walkable) {
        refuse("There is no open ground there.")
    } else if size.is_some_and(|size| size.cells(Pose::new(cell, piece.pose.facing)).iter().any(is_taken)) {
        refuse("A summoned creature must fit wholly on empty hexes.")
    } else if is_gateway && is_taken(&cell) {
        refuse("A gateway needs an empty hex.")
    } else if spell.delivery != Delivery::Creation
        && distance > 0
        && !piece.is_down()
        && piece.sector(cell) != Sector::Front
    {
        refuse("That hex is not in front of the caster.")
    } else {
        is_in_sight(scene, caster, cell)
    }
}

pub fn teleport(scene: &Scene, id: Id, cell: Cell) -> Result<(), Refusal> {
    let piece = scene.piece(id)?;
    if cell == piece.pose.at { refuse("It is there already.") } else { scene.has_room(piece, cell, id) }
}

/// The hexes to mark as places for something.
pub fn marked(scene: &Scene, id: Id, is_far: bool, check: impl Fn(Cell) -> Result<(), Refusal>) -> Vec<Cell> {
    let range = if is_far { MARKED_RANGE } else { CREATION_RANGE + 2 };
    Grid::Hex
        .within(scene.world.pose(id).at, range)
        .filter(|&cell| scene.map.index(cell).is_some() && check(cell).is_ok())
        .collect()
}

pub fn all(scene: &Scene, caster: Id, spell: &Spell) -> Vec<Cell> {
    let is_far = spell.delivery != Delivery::Creation || spell.hazard() == Some(Hazard::Gateway);
    marked(scene, caster, is_far, |cell| check(scene, caster, spell, cell))
}

/// The open hexes beside some, nearest to the first of those.
fn beside(scene: &Scene, cells: &[Cell]) -> Vec<Cell> {
    let steps = cells.iter().flat_map(|&from| Grid::Hex.neighbours(from).map(move |to| (from, to)));
    let open =
        steps.filter(|&(from, to)| !cells.contains(&to) && scene.map.is_walkable(to) && !scene.is_walled(from, to));
    let mut next: Vec<Cell> = open.map(|(_, to)| to).collect();
    next.sort_by_key(|&cell| (cells.first().map(|&first| length_squared(cell - first)), cell));
    next.dedup();
    next
}

fn fill(scene: &Scene, mut cells: Vec<Cell>, count: usize) -> Vec<Cell> {
    while let Some(&next) = beside(scene, &cells).first().filter(|_| cells.len() < count) {
        cells.push(next);
    }
    cells
}

/// What a spell on a hex covers if the caster leaves its shape to itself.
pub fn usual_area(scene: &Scene, spell: &Spell, cell: Cell) -> Vec<Cell> {
    match spell.area {
        None => vec![cell],
        Some(Area::Hexes(count)) => fill(scene, vec![cell], count.into()),
        Some(Area::Burst(radius)) => {
            let is_reached = |&to: &Cell| {
                scene.map.footing(to).is_some_and(|footing| footing != Footing::Solid)
                    && scene.sight(cell, to, [Id::TABLE; 2], true).cover != Cover::Complete
            };
            let mut cells: Vec<Cell> = Grid::Hex.within(cell, radius.into()).filter(is_reached).collect();
            cells.sort_by_key(|to| to.hexes_to(cell));
            cells
        }
    }
}

pub fn foresee(world: &World, casting: &Casting, cell: Cell, forecast: &mut Forecast) {
    let (scene, spell) = (Scene::of(world), &casting.spell);
    let creature = spell.conjures().first().and_then(|&name| world.resource::<Content>().creatures.get(name));
    forecast.area = match creature {
        Some(creature) => {
            creature.size.unwrap_or_default().cells(Pose { at: cell, ..world.pose(casting.caster) }).to_vec()
        }
        None => usual_area(&scene, spell, cell),
    };
    let Ok(caster) = scene.piece(casting.caster) else { return };
    let caught = scene
        .allies(caster)
        .filter(|ally| spell.area.is_some() && ally.cells.iter().any(|it| forecast.area.contains(it)));
    let warnings: Vec<_> = caught.map(|ally| format!("{} is in the area.", world.name(ally.id))).collect();
    forecast.warnings.extend(warnings);
    if matches!(spell.area, Some(Area::Hexes(2..))) {
        forecast.notes.push("Once it is cast, its other hexes can be picked one by one".into());
    }
}

impl Casting {
    /// Asks the caster for the rest of the hexes.
    pub fn area(&self, world: &mut World, first: Cell) -> Flow<Vec<Cell>> {
        if self.spell.hazard() == Some(Hazard::Gateway) {
            let near = near_gates(&Scene::of(world), self.caster, first);
            let text = "Click a marked hex for the gateway's near end.";
            return Ok(match pick_hex(world, self.caster, "gate", &["Beside the caster"], &near, text)? {
                Picked::Hex(cell) => vec![cell, first],
                Picked::Button(_) => near.first().map_or_else(Vec::new, |&cell| vec![cell, first]),
            });
        }
        let Some(Area::Hexes(count)) = self.spell.area else {
            return Ok(usual_area(&Scene::of(world), &self.spell, first));
        };
        let mut cells = vec![first];
        while cells.len() < count.into() {
            let next = beside(&Scene::of(world), &cells);
            let text = format!("{}: click a marked hex to add it. {} of {count} so far.", self.spell.name, cells.len());
            match pick_hex(world, self.caster, "area", &["Fill in round it", "No more"], &next, &text)? {
                Picked::Hex(cell) => cells.push(cell),
                Picked::Button(0) => return Ok(fill(&Scene::of(world), cells, count.into())),
                Picked::Button(_) => break,
            }
        }
        Ok(cells)
    }
}
