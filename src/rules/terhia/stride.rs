//! Where a figure can go, and what each step costs it (§6.1).

use smallvec::SmallVec;

use super::{
    board::{Block, Board, shapes},
    content::{Denial, Knack, Moment, Trait},
    doing::{Doing, Occasion},
    fighter::{Fighter, fighters},
    state::{Extent, Zone},
    structures,
};
use crate::{
    battle::{Id, Refusal, Table, refuse},
    grid::{Cell, Grid, Pose, Search, Size, Step},
    map::Walker,
};

/// How far a leap in the middle of a move can go.
const LONGEST_LEAP: i32 = 3;

pub struct Other {
    pub id: Id,
    pub block: Block,
    is_foe: bool,
    is_mob: bool,
    /// Its reach, if it could Punish.
    threat: Option<i32>,
}

pub struct Stride<'w> {
    pub board: Board<'w>,
    pub start: Block,
    aloft: i32,
    is_mob: bool,
    knacks: u128,
    pub others: SmallVec<[Other; 12]>,
    /// Each with whether it may not go nearer, or may not go farther, and why.
    leashes: SmallVec<[(Block, bool, &'static str); 1]>,
    hazards: Vec<Cell>,
}

#[derive(Clone, Copy)]
pub struct Footfall {
    pub to: Block,
    pub cost: i32,
    /// How far up it has to climb, or down to drop.
    pub climb: i32,
    pub drop: i32,
    pub provokes: bool,
    pub is_hazard: bool,
}

impl Footfall {
    pub fn risk(self) -> i32 {
        2 * i32::from(self.provokes) + 3 * i32::from(self.is_hazard) + 4 * i32::from(self.climb > 0 || self.drop > 0)
    }
}

impl<'w> Stride<'w> {
    pub fn new(walker: &Fighter<'w>, doing: Option<&Doing>) -> Self {
        let (world, mut knacks, mut leashes) = (walker.world, 0, SmallVec::new());
        let wants = |it: &Trait| matches!(it, Trait::Knack(_) | Trait::No(Denial::Approach | Denial::Retreat));
        walker.scan(doing.map_or_else(Occasion::default, |doing| doing.on(None)), &wants, &mut |found, holder| {
            match found {
                Trait::Knack(knack) => knacks |= 1 << *knack as u32,
                _ => {
                    let source = Block::of(world, holder.origin.by).filter(|_| {
                        holder.origin.by != walker.id && !world.has::<crate::battle::Out>(holder.origin.by)
                    });
                    leashes.extend(source.map(|source| (source, *found == Trait::No(Denial::Approach), holder.reason)));
                }
            }
        });
        let other = |other: Fighter| {
            let is_foe = other.side != walker.side;
            let threat = (is_foe && other.may_react().is_ok()).then(|| other.threat());
            Other { id: other.id, block: other.block, is_foe, is_mob: other.is_mob(), threat }
        };
        let is_hazard = |zone: &&Zone| {
            let is_ours = world.side(zone.origin.by) == walker.side && zone.origin.by != Id::TABLE;
            let is_known = is_ours || !zone.traits.contains(&Trait::Knack(Knack::Concealed));
            let bites = zone
                .traits
                .iter()
                .any(|it| matches!(it, Trait::On(Moment::Enters | Moment::TurnStarts | Moment::Ends, ..)));
            zone.extent == Extent::Cells && is_known && bites && (zone.whom.is_empty() || !is_ours)
        };
        let mut hazards: Vec<Cell> = world
            .all::<Zone>()
            .map(|(_, zone)| zone)
            .filter(is_hazard)
            .flat_map(|zone| zone.cells.iter().copied())
            .collect();
        hazards.sort_unstable();
        Self {
            board: Board::for_walker(walker),
            start: walker.block,
            aloft: walker.vitals.aloft.into(),
            is_mob: walker.is_mob(),
            knacks,
            others: fighters(world).filter(|it| it.id != walker.id && it.is_up()).map(other).collect(),
            leashes,
            hazards,
        }
    }

    fn can(&self, knack: Knack) -> bool {
        self.knacks & 1 << knack as u32 != 0
    }

    /// How high its feet would be there.
    pub fn landed(&self, at: Cell) -> Block {
        let block = self.start.moved_to(at);
        let floor = self.board.floor(block);
        Block { feet: if self.aloft > 0 { floor.max(self.board.map.height(at)) + self.aloft } else { floor }, ..block }
    }

    pub fn threateners(&self, block: Block) -> impl Iterator<Item = Id> {
        self.others
            .iter()
            .filter(move |other| other.threat.is_some_and(|reach| other.block.gap(block) <= reach))
            .map(|other| other.id)
    }

    pub fn foe_beside(&self, block: Block) -> Option<Id> {
        self.others.iter().find(|other| other.is_foe && other.block.gap(block) <= 1).map(|other| other.id)
    }

    pub fn can_stop(&self, block: Block) -> bool {
        // Whoever is inside a Mob may stay inside it.
        let is_in_the_way = |other: &Other| {
            other.block.span(block) == 0 && !((other.is_mob || self.is_mob) && other.block.span(self.start) == 0)
        };
        !self.others.iter().any(is_in_the_way)
            && (self.board.has_room(block) || (self.can(Knack::Bulldozes) && self.aloft == 0))
    }

    /// What the ground of one new square costs.
    fn toll(&self, cell: Cell) -> Result<i32, &'static str> {
        let square = self.board.square(cell);
        let is_broken = || self.can(Knack::Bulldozes) && structures::is_breakable(&self.board, cell);
        match () {
            () if (square.is_solid || (square.is_obstacle && self.aloft == 0)) && !is_broken() => {
                Err("Something is in the way.")
            }
            () if square.bars_mobs && self.is_mob => Err("A Mob cannot go there."),
            () if self.aloft > 0 => Ok(1),
            () => Ok(1 + i32::from(
                (square.is_difficult && !self.can(Knack::Surefooted)) || (square.is_water && !self.can(Knack::Swims)),
            )),
        }
    }

    fn adjacent(&self, from: Block, step: Cell) -> Result<Footfall, &'static str> {
        let (mut cost, block) = (1 + i32::from(self.can(Knack::Crawls)), from.moved_to(from.at + step));
        for cell in block.cells().filter(|&cell| !from.contains(cell)) {
            cost = cost.max(self.toll(cell)?);
        }
        if !self.board.is_passage(from, step)
            && !(self.can(Knack::Bulldozes)
                && (step.x == 0 || step.y == 0)
                && self.board.map.crossings(from.at).is_empty())
        {
            return Err("A wall or a corner is in the way.");
        }
        let to = self.landed(self.board.beyond(block.at).filter(|_| block.width == 1).unwrap_or(block.at));
        for other in self.others.iter().filter(|other| other.block.span(to) == 0 && other.block.span(self.start) > 0) {
            let slips_by = self.aloft > 0 || (!other.is_mob && (other.block.width - to.width).abs() >= 2);
            match () {
                () if self.can(Knack::Barges) && (other.block.width == 1 || self.can(Knack::Unprovoking)) => {}
                () if other.is_foe && (!slips_by || self.is_mob) => return Err("A foe is in the way."),
                () => cost = cost.max(2 - i32::from(self.aloft > 0)),
            }
        }
        let is_level = self.aloft > 0
            || to.at != block.at
            || [from.at, to.at].iter().any(|&cell| from.feet != to.feet && self.board.square(cell).is_bridged);
        let is_flattened = self.can(Knack::Bulldozes) && self.board.square(to.at).is_wall;
        let rise = if is_level || is_flattened { 0 } else { to.feet - from.feet };
        let (climb, drop) = match self.can(Knack::Climbs) {
            true => (0, 0),
            false => (if rise >= 2 { rise } else { 0 }, if rise <= -2 { -rise } else { 0 }),
        };
        cost = cost.max(if self.can(Knack::Climbs) { rise } else { 2 * rise });
        self.finish(from, Footfall { to, cost, climb, drop, provokes: false, is_hazard: false })
    }

    fn finish(&self, from: Block, footfall: Footfall) -> Result<Footfall, &'static str> {
        let to = footfall.to;
        let is_tugged = |&&(source, is_feared, _): &&(Block, bool, &str)| {
            (to.span(source) - from.span(source)) * if is_feared { -1 } else { 1 } > 0
        };
        if let Some(&(_, is_feared, _)) = self.leashes.iter().find(is_tugged) {
            return Err(if is_feared {
                "It cannot go nearer to what holds it off."
            } else {
                "It cannot go away from what draws it."
            });
        }
        Ok(Footfall {
            provokes: (!self.can(Knack::Unprovoking) || self.can(Knack::Provokes))
                && self.threateners(from).next().is_some(),
            is_hazard: self.aloft == 0
                && !self.hazards.is_empty()
                && to.cells().any(|cell| !from.contains(cell) && self.hazards.binary_search(&cell).is_ok()),
            ..footfall
        })
    }

    fn leap(&self, from: Block, at: Cell) -> Result<Footfall, &'static str> {
        let (to, length) = (self.landed(at), Grid::Square.distance(from.at, at));
        let top = from.feet.max(to.feet);
        let is_clear = self.board.is_open_between(Block { feet: top, ..from }, to)
            && Grid::Square.line(from.at, at).all(|cell| !self.board.square(cell).is_solid);
        match () {
            () if !self.board.has_room(to) => Err("There is no room to land."),
            () if !is_clear => Err("Something is in the way."),
            () if to.feet > from.feet + 1 && !self.can(Knack::Climbs) => Err("That is too high."),
            () => {
                let drop = if from.feet - to.feet >= 2 && !self.can(Knack::Climbs) { from.feet - to.feet } else { 0 };
                self.finish(from, Footfall { to, cost: length, climb: 0, drop, provokes: false, is_hazard: false })
            }
        }
    }

    /// The step, leap or gate that takes it from one square of a route to the next.
    pub fn footfall(&self, from: Block, at: Cell, may_leap: bool) -> Result<Footfall, &'static str> {
        let gate = self.board.beyond(at).filter(|&gate| Grid::Square.distance(from.at, gate) == 1);
        match Grid::Square.distance(from.at, at) {
            _ if let Some(gate) = gate => self.adjacent(from, gate - from.at),
            1 if !may_leap => self.adjacent(from, at - from.at),
            length if may_leap || (self.can(Knack::Leaps) && (2..=LONGEST_LEAP).contains(&length)) => {
                self.leap(from, at)
            }
            _ => Err("That way has a gap in it."),
        }
    }

    pub fn check(&self, route: &[Cell], budget: i32) -> Result<Vec<Footfall>, Refusal> {
        let mut footfalls: Vec<Footfall> = Vec::new();
        for &at in route.iter().take(budget.max(0) as usize + 1) {
            footfalls.push(
                self.footfall(footfalls.last().map_or(self.start, |last| last.to), at, false)
                    .or_else(refuse::<_, Refusal>)?,
            );
        }
        match (footfalls.iter().map(|it| it.cost).sum::<i32>(), footfalls.last()) {
            (_, None) => refuse("Pick a square to go to."),
            (cost, _) if cost > budget => refuse(format!("That is too far: it has {budget} squares of movement.")),
            (_, Some(last)) if !self.can_stop(last.to) => refuse("There is no room to stop there."),
            _ => Ok(footfalls),
        }
    }

    pub fn search(&self, from: Cell, budget: i32) -> Search {
        // Nearer squares are tried first, so no later way betters a single safe step from a place that was safe to reach.
        let (mut is_settled, map) = (vec![false; self.board.map.len()], self.board.map);
        let is_plain = !self.can(Knack::Leaps) && self.board.gates().next().is_none();
        Search::new(Pose { at: from, ..Pose::default() }, budget, |reached, steps| {
            let from = self.landed(reached.to.at);
            for &step in Grid::Square.steps() {
                let index = map.index(from.at + step).filter(|_| is_plain);
                if index.is_some_and(|index| is_settled[index]) {
                    continue;
                }
                let plain = self.adjacent(from, step);
                if let (Some(index), Ok(footfall)) = (index, plain) {
                    is_settled[index] = footfall.cost == 1 && reached.risk + footfall.risk() == 0;
                }
                let is_gap = self.can(Knack::Leaps) && !plain.is_ok_and(|it| it.drop == 0);
                let leaps = (2..=LONGEST_LEAP)
                    .filter(|_| is_gap)
                    .map(|length| self.leap(from, from.at + shapes::scaled(step, length)));
                let step = |it: Footfall| Step {
                    to: Pose { at: it.to.at, ..Pose::default() },
                    cost: it.cost,
                    risk: it.risk(),
                    ends: false,
                };
                steps.extend([plain].into_iter().chain(leaps).flatten().map(step));
            }
        })
    }

    /// The way to whichever place that it can stop at has the least `badness`, which is given the place and the way's risk and cost.
    pub fn best_way<K: Ord>(&self, budget: i32, badness: impl Fn(Block, Step) -> Option<K>) -> Option<Vec<Cell>> {
        let search = self.search(self.start.at, budget);
        let places = search.reached().map(|(index, step)| (index, self.landed(step.to.at), step));
        let scored = places
            .filter(|(_, block, _)| self.can_stop(*block))
            .filter_map(|(index, block, step)| Some((badness(block, step)?, index)));
        Some(search.path(scored.min()?.1).iter().map(|pose| pose.at).collect())
    }

    /// Straight down the slope to the goal, which is far quicker than a search and nearly always serves.
    /// Also says whether it went as far as it could afford to.
    fn head_for(&self, goal: Block, budget: i32, is_there: impl Fn(Block) -> bool) -> (Vec<Cell>, bool) {
        let slope = self.board.map.distances_to(goal.nearest(self.start.middle()), Walker::Sliding(Size::One));
        let height = |block: Block| {
            let offset = block.centre() - goal.centre();
            (slope.from(block.nearest(goal.middle())), offset.x.abs() + offset.y.abs())
        };
        let (mut way, mut at, mut left, mut stops) = (Vec::new(), self.start, budget, 0);
        while !(is_there(at) && self.can_stop(at)) && left > 0 {
            let mut lower: SmallVec<[_; 8]> =
                Grid::Square.steps().iter().map(|&step| (height(at.moved_to(at.at + step)), step)).collect();
            lower.retain(|(below, _)| below.0 < height(at).0);
            lower.sort_unstable();
            let mut footfalls = lower.iter().filter_map(|(_, step)| self.adjacent(at, *step).ok());
            let Some(next) = footfalls.find(|it| it.risk() == 0 && it.cost == 1) else { break };
            way.push(next.to.at);
            (at, left) = (next.to, left - next.cost);
            stops = if self.can_stop(at) { way.len() } else { stops };
        }
        let is_whole = stops == way.len() && (left == 0 || is_there(at));
        way.truncate(stops);
        (way, is_whole)
    }

    fn is_within(&self, block: Block, goal: Block, reach: i32) -> bool {
        block.gap(goal) <= reach && self.board.sees(block, goal)
    }

    /// A way to somewhere within `reach` of the goal and in sight of it, if there is one. It may be no way at all.
    pub fn way_to(&self, goal: Block, reach: i32, budget: i32) -> Option<Vec<Cell>> {
        if self.start.span(goal) > reach + budget {
            return None;
        }
        let (way, _) = self.head_for(goal, budget, |block| self.is_within(block, goal, reach));
        if self.is_within(way.last().map_or(self.start, |&at| self.landed(at)), goal, reach) {
            return Some(way);
        }
        self.best_way(budget, |block, step| self.is_within(block, goal, reach).then_some((step.risk, step.cost)))
    }

    /// As near to the goal as it can get.
    pub fn way_toward(&self, goal: Block, reach: i32, budget: i32) -> Vec<Cell> {
        if let (way, true) = self.head_for(goal, budget, |block| self.is_within(block, goal, reach)) {
            return way;
        }
        let walker = Walker::Sliding(if self.aloft > 0 {
            Size::One
        } else {
            Size::of_extent(self.start.width, self.start.depth)
        });
        let slope = self.board.map.distances_to(goal.nearest(self.start.middle()), walker);
        let far = |block: Block| if self.is_within(block, goal, reach) { 0 } else { slope.from(block.at).max(1) };
        self.best_way(budget, |block, step| Some((3 * far(block) + step.risk / 2, step.cost))).unwrap_or_default()
    }

    pub fn run_to(&self, at: Cell, speed: i32) -> Result<Vec<Cell>, Refusal> {
        let way = shapes::line(self.start.at, at, Grid::Square.distance(self.start.at, at).min(speed + 1));
        if way.is_empty() { Ok(way) } else { self.check(&way, speed).map(|_| way) }
    }

    pub fn leap_to(&self, at: Cell, length: i32) -> Result<Vec<Cell>, Refusal> {
        match Grid::Square.distance(self.start.at, at) {
            0 => refuse("Pick a square to land on."),
            distance if distance > length => refuse(format!("It can leap {length}.")),
            _ if !self.can_stop(self.leap(self.start, at).or_else(refuse::<_, Refusal>)?.to) => {
                refuse("There is no room to land.")
            }
            _ => Ok(vec![at]),
        }
    }
}
