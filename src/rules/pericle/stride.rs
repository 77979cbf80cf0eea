//! Which steps a figure may take. Planning a move and checking one both ask here.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::{
    content::{Hazard, Mind},
    facing::gap,
    magic::fields,
    scene::{Piece, Scene},
    scores::combatant,
    state::{Field, Ongoing},
};
use crate::{
    battle::{Id, Refusal, Stance, Table},
    grid::{Cell, Grid, HEX_STEPS, Pose, Search, Step},
    map::Footing,
};

const CRAWL: i32 = 2;
const BODY_RISK: i32 = 1;
const FLUX_RISK: i32 = 3;
pub const LEAP_RISK: i32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Walk,
    /// Ends in the air.
    Fly,
    /// Flies, and ends on the ground.
    Land,
    /// One step in any direction, whoever is threatening.
    Withdraw,
    /// A Pivot that two foes cannot prevent.
    Tumble,
    /// Up, here or in an empty hex beside.
    Stand,
    /// Out of a pile, to an empty hex beside it.
    Escape,
    /// A large figure's one free turn in Repositioning.
    Wheel,
}

/// What is in a hex, as it concerns the mover.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub standing: bool,
    flyer: bool,
    /// A body, a prone figure or clutter.
    pub body: bool,
    prone: bool,
    pub pile: bool,
    flux: bool,
    pavise: bool,

    /// Anything harmful that the mover knows to be there.
    pub hazard: bool,
}

type Objection = &'static str;

pub struct Stride<'s> {
    scene: &'s Scene<'s>,
    pub mover: &'s Piece,
    gait: Gait,
    pub budget: i32,
    /// Why the budget is what it is.
    limit: Objection,
    pub is_pivot: bool,
    /// The foes that it must stay beside.
    tethers: SmallVec<[&'s Piece; 2]>,
    mind: Mind,
    /// Those that it would go through.
    gates: &'s [[Cell; 2]],
    marks: Vec<Mark>,
    /// Whether a foe threatens each hex. That takes a line of sight, so it waits until it is asked.
    threats: Vec<OnceCell<bool>>,
}

impl<'s> Stride<'s> {
    pub fn new(scene: &'s Scene<'s>, id: Id, gait: Gait) -> Result<Self, Refusal> {
        let (mover, figure) = (scene.piece(id)?, combatant(scene.world, id)?);
        let is_pivot = gait == Gait::Walk && scene.is_embattled(mover);
        let is_tether = |foe: &&Piece| {
            (is_pivot || matches!(gait, Gait::Wheel | Gait::Tumble))
                && mover.gap(foe) == 1
                && scene.threatens(foe, mover)
        };
        let mut tethers: SmallVec<_> = scene.foes(mover).filter(is_tether).collect();
        if gait == Gait::Tumble && !scene.is_embattled(mover) {
            tethers.extend(scene.foes(mover).filter(|foe| foe.is_standing() && mover.gap(foe) == 1));
        }
        let (budget, limit) = match gait {
            Gait::Walk if tethers.len() > 1 => (0, "Two foes have it Embattled, so it cannot even Pivot."),
            Gait::Walk if is_pivot => (1, "It is Embattled, so it may only Pivot one hex."),
            Gait::Walk if mover.is_down() => (CRAWL, "A prone figure crawls at most two hexes."),
            Gait::Walk => (figure.movement().total().max(0), "That is too far."),
            Gait::Fly | Gait::Land => (figure.flight().unwrap_or(0), "That is too far."),
            _ => (1, "That is only one step."),
        };
        let (doings, mind, (marks, has_trap)) = (figure.doings(), figure.stats.mind, mark_board(scene, mover));
        let budget = (budget - i32::from(doings.sprang && doings.moved.is_none() && gait == Gait::Walk)).max(0);
        let trapped = has_trap.then(|| fields::trap_limit(scene.world, id)).flatten().filter(|&most| most < budget);
        let (budget, limit) = trapped.map_or((budget, limit), |most| (most, "The trap lets it go no further."));
        let uses_gates = gait == Gait::Walk && mind == Mind::Clever && !mover.size.is_large();
        let gates = if uses_gates { scene.gates() } else { &[] };
        let threats = vec![OnceCell::new(); marks.len()];
        Ok(Self { scene, mover, gait, budget, limit, is_pivot, tethers, mind, gates, marks, threats })
    }

    pub fn mark(&self, cell: Cell) -> Mark {
        self.scene.map.index(cell).map(|index| self.marks[index]).unwrap_or_default()
    }

    pub fn is_threatened(&self, cell: Cell) -> bool {
        self.scene.map.index(cell).is_some_and(|index| self.is_threatened_at(cell, index))
    }

    fn is_threatened_at(&self, cell: Cell, index: usize) -> bool {
        let look = || self.scene.foes(self.mover).any(|foe| self.scene.threatens_hex(foe, cell, self.mover.id));
        *self.threats[index].get_or_init(look)
    }

    fn is_airborne(&self) -> bool {
        matches!(self.gait, Gait::Fly | Gait::Land)
    }

    /// Crawling needs no check, and nor does flying.
    pub fn can_trip(&self) -> bool {
        !self.is_airborne() && self.mover.is_standing()
    }

    /// Whether the mover may come into a hex from its neighbour.
    #[inline]
    fn enter(&self, from: Cell, to: Cell) -> Result<Mark, Objection> {
        self.enter_at(from, to, self.scene.map.index(to).ok_or("That is off the map.")?)
    }

    #[inline]
    fn enter_at(&self, from: Cell, to: Cell, index: usize) -> Result<Mark, Objection> {
        let map = self.scene.map;
        let (footing, mark) = (map.footing_at(index), self.marks[index]);
        if footing == Footing::Solid {
            return Err("That is solid.");
        }
        if self.scene.is_walled(from, to) {
            return Err("A wall or a shut door is in the way.");
        }
        if self.is_airborne() {
            return if mark.flyer { Err("Another flyer is there.") } else { Ok(Mark::default()) };
        }
        match footing {
            Footing::Pit => Err("That is a pit: jump it, or go round."),
            Footing::Water => Err("The water is too deep."),
            Footing::Low => Err("That is too high to step over."),
            _ if mark.pavise => Err("A pavise stands there."),
            _ if mark.standing => Err("Someone is standing there."),
            _ if mark.flux && self.mind == Mind::Animal => Err("An animal will not enter flux."),
            _ if mark.prone && matches!(self.gait, Gait::Stand | Gait::Escape) => Err("That hex is not empty."),
            _ if map.is_ledge(from, to) => Err("That is too steep."),
            _ => Ok(Mark { body: mark.body || footing == Footing::Cluttered, ..mark }),
        }
    }

    pub fn is_cluttered(&self, cell: Cell) -> bool {
        self.mark(cell).body || self.scene.map.footing(cell) == Some(Footing::Cluttered)
    }

    fn priced(&self, to: Pose, cost: i32, entered: Mark, ends: bool) -> Step {
        let risk = i32::from(entered.body && self.can_trip()) * BODY_RISK
            + i32::from(entered.hazard && self.mind != Mind::Mindless) * FLUX_RISK;
        Step { to, cost, risk, ends: ends && !self.is_airborne() }
    }

    pub fn is_gated(&self, from: Cell, to: Cell) -> bool {
        self.gates.iter().any(|&gate| gate == [from, to] || gate == [to, from])
    }

    fn step(&self, from: Pose, to: Pose) -> Result<Step, Objection> {
        if self.mover.size.is_large() {
            return self.large_step(from, to);
        }
        let is_gated = self.is_gated(from.at, to.at);
        if from.at.hexes_to(to.at) != 1 && !is_gated {
            return self.leap(from, to);
        }
        let entered = self.enter(if is_gated { to.at } else { from.at }, to.at)?;
        Ok(self.priced(to, 1, entered, self.is_threatened(to.at)))
    }

    /// A slide or a turn. Every new hex must be enterable: no squeezing.
    fn large_step(&self, from: Pose, to: Pose) -> Result<Step, Objection> {
        let size = self.mover.size;
        let (old, new) = (size.cells(from), size.cells(to));
        let is_slide = from.facing == to.facing && from.at.hexes_to(to.at) == 1 && self.gait != Gait::Wheel;
        let is_turn = from.facing != to.facing && new.iter().filter(|cell| !old.contains(cell)).count() <= 1;
        if !is_slide && !is_turn {
            return Err("A large figure slides one hex or turns, a step at a time.");
        }
        let mut all = Mark::default();
        for &cell in new.iter().filter(|cell| !old.contains(cell)) {
            for &from in old.iter().chain(&new).filter(|from| from.hexes_to(cell) == 1) {
                let entered = self.enter(from, cell)?;
                (all.body, all.hazard) = (all.body || entered.body, all.hazard || entered.hazard);
            }
        }
        Ok(self.priced(to, 1, all, new.iter().any(|&cell| self.is_threatened(cell))))
    }

    /// The hexes that a jump passes over, if it is one: one or two, in a straight line.
    pub fn hurdles(from: Cell, to: Cell) -> Option<SmallVec<[Cell; 2]>> {
        let length = from.hexes_to(to);
        let times = |step: Cell, count: i32| from + Cell::new(step.x * count, step.y * count);
        let step = HEX_STEPS.into_iter().find(|&step| (2..=3).contains(&length) && times(step, length) == to)?;
        Some((1..length).map(|count| times(step, count)).collect())
    }

    fn leap(&self, from: Pose, to: Pose) -> Result<Step, Objection> {
        let hurdles = Self::hurdles(from.at, to.at).filter(|_| self.gait == Gait::Walk && self.can_trip());
        let hurdles = hurdles.ok_or("A move goes from hex to hex, or jumps one or two in a straight line.")?;
        let mut last = from.at;
        for &cell in &hurdles {
            if self.scene.map.footing(cell) != Some(Footing::Pit) {
                self.enter(last, cell)?;
            } else if self.scene.is_walled(last, cell) {
                return Err("A wall or a shut door is in the way.");
            }
            if self.is_threatened(cell) {
                return Err("A jump cannot cross a hex that a foe threatens.");
            }
            last = cell;
        }
        let entered = self.enter(last, to.at)?;
        let step = self.priced(to, hurdles.len() as i32 + 1, entered, self.is_threatened(to.at));
        Ok(Step { risk: step.risk + LEAP_RISK * hurdles.len() as i32, ..step })
    }

    pub fn may_end(&self, pose: Pose) -> Result<(), Objection> {
        if self.gait == Gait::Walk && self.tethers.is_empty() {
            return Ok(());
        }
        let cells = self.mover.size.cells(pose);
        let is_taken =
            |&cell: &Cell| self.mark(cell).standing || self.mark(cell).pavise || !self.scene.map.is_walkable(cell);
        match self.gait {
            Gait::Land if cells.iter().any(is_taken) => Err("There is no room to land there."),
            Gait::Stand if cells.iter().any(is_taken) => Err("There is no room to stand there."),
            Gait::Fly if cells.iter().any(|&cell| self.mark(cell).flyer) => Err("Another flyer is there."),
            Gait::Withdraw | Gait::Escape | Gait::Tumble
                if pose.at == self.mover.pose.at && cells == self.mover.cells =>
            {
                Err("That takes a step to another hex.")
            }
            _ if self.tethers.iter().any(|foe| gap(&cells, &foe.cells) != 1) => {
                Err("A Pivot must stay beside the foe that has it Embattled.")
            }
            _ => Ok(()),
        }
    }

    /// The steps of a route, or of its beginning. A small figure's facing changes only at the end.
    fn follow(&self, poses: &[Pose]) -> Result<Vec<Step>, Objection> {
        let (mut steps, mut from, mut spent) = (Vec::<Step>::new(), self.mover.pose, 0);
        for &to in poses {
            if to == from || (to.at == from.at && !self.mover.size.is_large()) {
                continue;
            }
            if steps.last().is_some_and(|step| step.ends) {
                return Err("It would be Embattled on the way, and have to stop.");
            }
            let step = self.step(from, to)?;
            spent += step.cost;
            if spent > self.budget {
                return Err(self.limit);
            }
            from = to;
            steps.push(step);
        }
        Ok(steps)
    }

    pub fn check(&self, poses: &[Pose]) -> Result<Vec<Step>, Refusal> {
        let steps = self
            .follow(poses)
            .and_then(|steps| self.may_end(*poses.last().unwrap_or(&self.mover.pose)).map(|()| steps));
        steps.map_err(|why| Refusal(why.into()))
    }

    /// Everywhere it can go on to after `via`, and what `via` cost. Not every place is one to end in.
    pub fn search(&self, via: &[Pose]) -> (Search, i32) {
        let before = self.follow(via).unwrap_or_default();
        let spent: i32 = before.iter().map(|step| step.cost).sum();
        let left = if before.last().is_some_and(|step| step.ends) { 0 } else { self.budget - spent };
        // Nearer hexes are tried first, so no later way betters one that had no risk in it.
        let mut is_settled = vec![false; self.marks.len()];
        let search = Search::new(before.last().map_or(self.mover.pose, |step| step.to), left, |reached, steps| {
            let from = reached.to;
            for offset in HEX_STEPS {
                let mut at = from.at + offset;
                let Some(index) = self.scene.map.index(at).filter(|&index| !is_settled[index]) else { continue };
                let to = Pose { at, ..from };
                let small_step = |entered| self.priced(to, 1, entered, self.is_threatened_at(at, index));
                let is_plain = !self.mover.size.is_large() && self.gates.is_empty();
                match if is_plain { self.enter_at(from.at, at, index).map(small_step) } else { self.step(from, to) } {
                    Ok(step) => {
                        is_settled[index] = reached.risk + step.risk == 0 && !self.mover.size.is_large();
                        steps.push(step);
                    }
                    // Only a pit is worth the risk of a jump.
                    Err(_) if self.scene.map.footing(at) == Some(Footing::Pit) => {
                        for _ in 0..2 {
                            at = at + offset;
                            steps.extend(self.step(from, Pose { at, ..from }));
                        }
                    }
                    Err(_) => {}
                }
            }
            for &at in self.gates.iter().flatten().filter(|&&end| self.is_gated(from.at, end)) {
                steps.extend(self.step(from, Pose { at, ..from }));
            }
            if self.mover.size.is_large() {
                steps.extend(self.mover.size.turns(from).filter_map(|to| self.step(from, to).ok()));
            }
        });
        (search, spent)
    }

    /// Why no route ends on a hex.
    pub fn objection(&self, cell: Cell) -> Objection {
        let at = self.mover.pose.at;
        let from = if at.hexes_to(cell) == 1 { at } else { cell };
        let is_in_range = self.scene.map.distances_to(cell, crate::map::Walker::Leaping).from(at) <= self.budget;
        match self.enter(from, cell) {
            Err(why) => why,
            Ok(_) if gap(&self.mover.cells, &[cell]) > self.budget => self.limit,
            Ok(_) if self.mover.size.is_large() => "It cannot get its whole body there.",
            Ok(_) => self.may_end(Pose::new(cell, self.mover.pose.facing)).err().unwrap_or(match is_in_range {
                true if Grid::Hex.within(at, self.budget).any(|cell| self.is_threatened(cell)) => {
                    "A foe would stop it on the way, or someone is in the way."
                }
                _ => "The way round is too long.",
            }),
        }
    }
}

/// Also whether there is a trap anywhere.
fn mark_board(scene: &Scene, mover: &Piece) -> (Vec<Mark>, bool) {
    let mut marks = vec![Mark::default(); scene.map.len()];
    let mut mark = |cell: Cell, set: &dyn Fn(&mut Mark)| scene.map.index(cell).map(|index| set(&mut marks[index]));
    for piece in scene.pieces.iter().filter(|piece| piece.id != mover.id) {
        for &cell in &piece.cells {
            mark(cell, &|mark| {
                mark.standing |= piece.is_standing();
                mark.flyer |= piece.is_flying();
                mark.body |= piece.is_down();
                mark.prone |= piece.stance == Stance::Prone;
                mark.pile |= piece.pile.is_some();
            });
        }
    }
    scene.pavises().iter().for_each(|&cell| _ = mark(cell, &|mark| mark.pavise = true));
    let (world, mut has_trap) = (scene.world, false);
    for (id, field) in world.all::<Field>() {
        let caster = world.of::<Ongoing>(id).map_or(Id::TABLE, |ongoing| ongoing.caster);
        has_trap |= field.hazard == Hazard::Trap;
        let is_flux = matches!(field.hazard, Hazard::Flux { .. });
        if fields::is_known(world, id, mover.side) && fields::touches(world, field, caster, mover.id) {
            for &cell in &field.cells {
                mark(cell, &|mark| (mark.flux, mark.hazard) = (mark.flux || is_flux, true));
            }
        }
    }
    (marks, has_trap)
}
