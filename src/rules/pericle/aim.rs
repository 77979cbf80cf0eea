//! Lining up an attack or a thrown spell: arc, reach, range, cover and every modifier to hit.

use bevy_ecs::prelude::*;

use super::{
    checks::Check,
    content::{Class, Effect, Reach, Socket, Weapon},
    cover::{Cover, Sight},
    disciplines::riders,
    facing::Sector,
    magic::flux,
    scene::{Piece, Scene},
    scores::{Combatant, combatant},
    state::{Blurred, Chilled, Dead, Defending, Flying, Poisoned, Prone},
};
use crate::{
    battle::{Flow, Foresight, Id, Narrator, Refusal, Roller, Sum, Table, Tone, refuse},
    grid::Cell,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Melee(Reach),
    Thrown,
    Shot,
    ThrownSpell,
    /// A thrown spell with a bow's range.
    RangedSpell,
}

impl Mode {
    pub fn is_melee(self) -> bool {
        matches!(self, Self::Melee(_))
    }

    pub fn is_spell(self) -> bool {
        matches!(self, Self::ThrownSpell | Self::RangedSpell)
    }

    pub fn range_penalty(self, distance: i32) -> i32 {
        match self {
            Self::Melee(_) => 0,
            Self::Thrown | Self::ThrownSpell => -((distance - 1) / 3).min(6),
            Self::Shot | Self::RangedSpell => -(distance / 5 - 1).max(0),
        }
    }
}

/// An attack that the board allows, between the best pair of the two figures' hexes.
#[derive(Clone, Debug)]
pub struct Line {
    pub by: Id,
    pub target: Id,
    pub mode: Mode,
    pub from: Cell,
    pub to: Cell,
    /// Where the attacker is, as the target faces.
    pub sector: Sector,
    pub sight: Sight,
    /// Both are in the same pile.
    pub is_inside_pile: bool,
    /// The target's pile, if the attacker is outside it.
    pub into_pile: Option<Id>,
    pub is_through_gate: bool,
}

impl Line {
    /// For a spell that is aimed at nobody.
    pub fn at_hex(by: Id, mode: Mode, from: Cell, to: Cell) -> Self {
        let (sector, sight) = (Sector::Front, Sight::default());
        Self {
            by,
            target: by,
            mode,
            from,
            to,
            sector,
            sight,
            is_inside_pile: false,
            into_pile: None,
            is_through_gate: false,
        }
    }

    pub fn distance(&self) -> i32 {
        self.from.hexes_to(self.to)
    }
}

impl Scene<'_> {
    pub fn line_up(&self, by: &Piece, target: &Piece, mode: Mode) -> Result<Line, Refusal> {
        let is_inside_pile = by.pile.is_some() && by.pile == target.pile;
        let into_pile = target.pile.filter(|_| !is_inside_pile);
        let line = |from, to, sight| Line {
            by: by.id,
            target: target.id,
            mode,
            from,
            to,
            sector: target.sector(from),
            sight,
            is_inside_pile,
            into_pile,
            is_through_gate: false,
        };
        if is_inside_pile || by.id == target.id {
            return Ok(line(by.pose.at, by.pose.at, Sight::default()));
        }
        if mode.is_melee() && by.pile.is_some() {
            return refuse("From inside a Grapple it can only attack those in the pile.");
        }
        if mode.is_melee() && by.is_flying() != target.is_flying() {
            return refuse("There is no melee between the air and the ground.");
        }
        // The objection that came nearest to being a legal attack.
        let mut objection = (0, "That is out of reach.");
        let mut best: Option<Line> = None;
        for (&from, &to) in by.cells.iter().flat_map(|from| target.cells.iter().map(move |to| (from, to))) {
            let distance = from.hexes_to(to);
            if let Mode::Melee(reach) = mode
                && !reach.distances().contains(&distance)
            {
                objection = objection
                    .max((0, if distance == 1 { "That is too close for a pike." } else { "That is out of reach." }));
                continue;
            }
            if distance > 0 && !by.is_down() && by.sector(to) != Sector::Front {
                objection = objection.max((1, "The target is not in front of the attacker."));
                continue;
            }
            let look = if mode.is_melee() { Self::melee_sight } else { Self::sight };
            let sight = look(self, from, to, [by.id, target.id], by.is_flying() || target.is_flying());
            if sight.cover == Cover::Complete && (mode.is_melee() || !self.shoots_through(by, target)) {
                objection = objection.max((2, "The target has Complete Cover: both lines are blocked."));
                continue;
            }
            let merit = |line: &Line| (line.sight.cover, std::cmp::Reverse(line.sector as u8), line.distance());
            let line = line(from, to, sight);
            best = Some(best.filter(|best| merit(best) <= merit(&line)).unwrap_or(line));
        }
        let ends = [by.pose.at, target.pose.at];
        let is_gated =
            || self.gates().iter().any(|gate| ends.iter().all(|end| gate.contains(end)) && ends[0] != ends[1]);
        if best.is_none() && mode.is_melee() && !by.size.is_large() && !by.is_flying() && is_gated() {
            return Ok(Line {
                sector: Sector::Front,
                is_through_gate: true,
                ..line(ends[0], ends[1], Sight::default())
            });
        }
        best.map_or_else(|| refuse(objection.1), Ok)
    }

    fn shoots_through(&self, by: &Piece, target: &Piece) -> bool {
        let sees = |ally: &Piece| {
            self.sight(ally.pose.at, target.pose.at, [ally.id, target.id], true).cover != Cover::Complete
        };
        combatant(self.world, by.id).is_ok_and(|it| it.has_effect(Effect::ShootsThroughCover))
            && self.allies(by).chain([by]).any(sees)
    }

    /// Whether a line would have Complete Cover even with the attacker's friends out of the way.
    fn stays_covered(mut self, line: &Line, figure: &Combatant) -> bool {
        self.pieces.retain(|piece| piece.side != figure.side());
        self.sight(line.from, line.to, [line.by, line.target], false).cover == Cover::Complete
    }
}

pub fn check_sides(world: &World, by: Id, target: Id, is_hostile: bool) -> Result<(), Refusal> {
    if world.has::<Dead>(target) {
        return refuse("That one is dead.");
    }
    if is_hostile == (world.side(by) == world.side(target)) {
        return refuse(if is_hostile { "That is a friend." } else { "That would help a foe." });
    }
    Ok(())
}

pub fn line_up(world: &mut World, by: Id, target: Id, mode: Mode, is_hostile: bool) -> Flow<Line> {
    check_sides(world, by, target, is_hostile)?;
    trace(world, by, target, mode)
}

/// Lines up on anyone, and tells a forecast where the two lines run even if they are blocked.
pub fn trace(world: &mut World, by: Id, target: Id, mode: Mode) -> Flow<Line> {
    let scene = Scene::of(world);
    let line = scene.line_up(scene.piece(by)?, scene.piece(target)?, mode);
    world.foresee(|world, forecast| {
        let (from, to) = line.as_ref().map_or((world.pose(by).at, world.pose(target).at), |line| (line.from, line.to));
        if from.hexes_to(to) > 1 && (line.is_ok() || !mode.is_melee()) {
            let [left, _, right] = world.map().grid.lines_between(from, to);
            let is_aerial = world.has::<Flying>(by) || world.has::<Flying>(target);
            forecast.lines = [left, right]
                .into_iter()
                .zip(Scene::of(world).sight(from, to, [by, target], is_aerial).blocked)
                .collect();
        }
    });
    Ok(line?)
}

/// What any attack or casting roll starts from.
fn hindered_ad(figure: &Combatant) -> Sum {
    let mut ad = figure.base_roll();
    ad.add(figure.get::<Poisoned>().map_or(0, |poisoned| poisoned.ad), "Poisoned", "Venom & Poison");
    ad.add(-i32::from(figure.is::<Chilled>()), "Chilled", "Elemental Bending");
    ad.plus(figure.gloom(), "No light", "Darkness")
}

pub fn casting_ad(figure: &Combatant) -> Sum {
    let mut ad = hindered_ad(figure).plus(-i32::from(figure.is::<Flying>()), "Casting in flight", "Flying");
    figure.bonuses(&mut ad, |effect| if let Effect::Casting(more) = effect { Some(more) } else { None });
    for (name, effect) in figure.in_hand().iter().flat_map(|item| figure.runes(item.stones, Socket::InWeapon)) {
        if let Effect::Casting(more) = effect {
            ad.add(more, name.as_str(), "Runestones");
        }
    }
    ad
}

/// The attacker's own part of a roll: nothing in it is owed to the target.
pub fn own_check(world: &World, line: &Line, weapon: Option<&Weapon>, what: &'static str) -> Flow<Check> {
    let figure = combatant(world, line.by)?;
    let mut ad = if line.mode.is_spell() { casting_ad(&figure) } else { hindered_ad(&figure) };
    if line.mode.is_spell() {
        figure.bonuses(&mut ad, |effect| if let Effect::ThrownSpells(more) = effect { Some(more) } else { None });
    } else if figure.is::<Flying>() {
        ad.add(if figure.is_levitating() && !line.mode.is_melee() { -3 } else { -2 }, "Attacking in flight", "Flying");
    }
    ad.add(line.mode.range_penalty(line.distance()), "Range", "Distance Increments");
    ad.add(if line.is_through_gate { -4 } else { 0 }, "Through a gateway", "Gateway");
    let mut check = Check::new(Roller::Figure(line.by), what, ad);
    if let Some(weapon) = weapon {
        check.ad.add(weapon.is(Class::Sword), "Sword", "Weapon Class Abilities");
        riders::add_to_hit(&figure, line, weapon, &mut check);
        check.ad.add(flux::under(world, line.by).map_or(0, |flux| flux.ad), "Standing in flux", "Arcane Flux");
        check.misfortune = ((i32::from(weapon.mt) - figure.might()).max(0), "the weapon is too heavy");
    }
    Ok(check)
}

fn ignores_cover(figure: &Combatant, line: &Line) -> bool {
    !line.mode.is_melee() && line.sight.cover != Cover::Complete && figure.has_effect(Effect::IgnoresPartialCover)
}

/// Adds what the target does to a hostile roll. A Defend die, if there is one, comes first.
pub fn against_target(world: &World, line: &Line, mut check: Check) -> Check {
    let (Ok(attacker), Ok(target)) = (combatant(world, line.by), combatant(world, line.target)) else { return check };
    let (is_prone, is_melee, is_defending) = (target.is::<Prone>(), line.mode.is_melee(), target.is::<Defending>());
    if is_melee && !line.is_inside_pile {
        match line.sector {
            _ if is_prone => check.ad.add(4, "Target is prone", "Melee Attacks"),
            _ if target.has_charm(Effect::Paralysed) => check.ad.add(4, "Target is paralysed", "Paralysis"),
            Sector::Rear => check.ad.add(4, "From the rear", "Attacking"),
            Sector::Side => check.ad.add(2, "From the side", "Attacking"),
            Sector::Front => {}
        }
        let is_higher = world.map().height(line.from) > world.map().height(line.to) && !attacker.is::<Flying>();
        check.ad.add(is_higher, "Higher ground", "Attacking");
    }
    if target.is::<Flying>() && (!attacker.is::<Flying>() || target.is_levitating()) {
        check.ad.add(-3, "Target is flying", "Flying");
    }
    let is_nimble = !target.is_helpless();
    target.bonuses(&mut check.ad, |effect| match effect {
        Effect::Evasive { ad, defending } if is_melee && is_nimble => Some(if is_defending { defending } else { ad }),
        Effect::DodgeMissiles(ad) if !is_melee && is_nimble => Some(ad),
        _ => None,
    });
    let is_point_blank = line.mode.is_spell() && line.distance() <= 1;
    let has_cover = match line.sight.cover {
        Cover::Complete => Scene::of(world).stays_covered(line, &attacker),
        cover => (cover == Cover::Partial || line.into_pile.is_some()) && !ignores_cover(&attacker, line),
    };
    let defenses = [
        (is_defending, "Defending"),
        (has_cover, "Partial Cover"),
        (is_prone && !is_melee && !is_point_blank && !line.is_inside_pile, "lying prone"),
        (!is_melee && is_nimble && target.has_effect(Effect::Dodge), "Dodge"),
    ];
    check.defenses.insert_many(0, defenses.into_iter().filter(|defense| defense.0).map(|(_, why)| (target.id, why)));
    let blurred = target.is::<Blurred>() && !attacker.has_charm(Effect::TrueSight);
    Check { target: Some(target.id), blurred, crits_hurt: true, ..check }
}

/// Whom a miss might land on, nearest first: allies on a line, or those in the pile it was not meant for.
pub fn bystanders(world: &World, line: &Line, is_hostile: bool) -> Vec<Id> {
    if line.into_pile.is_none() && (line.mode.is_melee() || line.sight.figures.is_empty())
        || combatant(world, line.by).is_ok_and(|figure| ignores_cover(&figure, line))
    {
        return Vec::new();
    }
    let scene = Scene::of(world);
    let side = world.side(line.by);
    let is_exposed = |piece: &&Piece| {
        let is_on_a_line = !line.mode.is_melee() && piece.side == side && line.sight.figures.contains(&piece.id);
        is_on_a_line || (line.into_pile.is_some() && piece.pile == line.into_pile && (piece.side == side) == is_hostile)
    };
    let mut exposed: Vec<_> = scene.pieces.iter().filter(is_exposed).collect();
    exposed.sort_by_key(|piece| piece.nearest_cell(line.from).hexes_to(line.from));
    exposed.iter().map(|piece| piece.id).collect()
}

/// After a miss: rolls to miss each bystander too, and gives the first that it fails to.
pub fn stray(world: &mut World, own: &Check, bystanders: &[Id]) -> Flow<Option<Id>> {
    for &id in bystanders {
        let check =
            Check { what: "Roll to miss a bystander", target: Some(id), defenses: Default::default(), ..own.clone() };
        if !check.dire().roll(world)?.passed {
            return Ok(Some(id));
        }
        world.say(Tone::Quiet, |world| format!("It misses {} too.", world.name(id)));
    }
    Ok(None)
}

pub fn warn_of_bystanders(world: &mut World, bystanders: &[Id]) {
    world.foresee(|world, forecast| {
        forecast.warnings.extend(bystanders.iter().map(|&id| format!("A miss may hit {}.", world.name(id))))
    });
}
