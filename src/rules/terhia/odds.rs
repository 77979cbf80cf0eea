//! What an attack roll has for it and against it, on one target (§2, §6.3).

use bevy_ecs::prelude::*;

use super::{
    asking,
    attack::{Assault, Mark},
    board::{Block, Board, Cover},
    content::{Condition, Defense, Denial, Knack, Roll, Stat, Trait},
    doing::{Doing, Happening, Span},
    fighter::{Fighter, fighter},
    scores::Edge,
};
use crate::battle::{Dice, Forecast, Id, Modifier, Narrator, Out, Sum, Table};

const JOIN_BONUS: i32 = 2;

pub struct Prospect {
    pub bonus: Sum,
    pub defense: Sum,
    pub against: Defense,
    pub edge: Edge,
    pub crit_from: i32,
    pub crit_rate: u8,
    pub is_certain: bool,
    /// Why it cannot hit.
    pub futile: Option<&'static str>,
    /// An area meets it through full cover.
    pub is_sheltered: bool,
}

/// The knacks that bear on a roll, found in one pass.
#[derive(Default)]
struct Knacks(u128);

impl Knacks {
    fn has(&self, knack: Knack) -> bool {
        self.0 & 1 << knack as u32 != 0
    }
}

fn is_flanking(user: &Fighter, target: &Fighter) -> bool {
    let world = user.world;
    let opposite = |cell| {
        target.block.signs(user.block.nearest(target.block.middle())) + target.block.signs(cell) == Default::default()
    };
    let is_across =
        |id: Id| Block::of(world, id).is_some_and(|block| block.gap(target.block) == 1 && block.cells().any(opposite));
    let helps = |id: Id| {
        world.side(id) == user.side
            && !world.has::<Out>(id)
            && fighter(world, id).is_ok_and(|ally| !ally.has(Condition::Stunned))
    };
    user.block.span(target.block) > 0
        && world.figures().any(|id| id != user.id && is_across(id) && helps(id))
        && !target.is_denied(Denial::Flanking)
}

fn cover(user: &Fighter, doing: &Doing, target: &Fighter, others: &[Id]) -> Cover {
    let (board, span) = (Board::of(user.world), doing.act.span);
    let from = if span == Span::Area && doing.is_placed { board.spot(doing.at) } else { user.block };
    let is_dug_in = span == Span::Ranged && board.square(target.block.at).is_trench;
    match board.cover(from, target.block, others) {
        // It was aimed through a gate or by another's eyes.
        Cover::Full if span != Span::Area => Cover::None,
        cover => cover.max(if is_dug_in { Cover::Half } else { Cover::None }),
    }
}

/// `others` are the roll's targets, which do not shelter each other.
pub fn of(user: &Fighter, doing: &Doing, target: &Fighter, others: &[Id], declared: Option<&Happening>) -> Prospect {
    let (ours, theirs, act) = (doing.on(Some(target.id)), doing.on(Some(user.id)), doing.act);
    let (against, mut knacks) = (act.defense.unwrap_or_default(), Knacks::default());
    user.scan(ours, &|it| matches!(it, Trait::Knack(_)), &mut |found, _| {
        if let Trait::Knack(knack) = found {
            knacks.0 |= 1 << *knack as u32;
        }
    });
    let mut bonus = user.sum(Stat::Attack, ours);
    bonus.0.extend(target.sum(Stat::Attacked, theirs).0);
    bonus.add(if doing.partners.is_some() { JOIN_BONUS } else { 0 }, "Join", "§12");
    match act.span {
        Span::Melee if is_flanking(user, target) => bonus.add(2, "Flanking", "§6.3"),
        Span::Ranged | Span::Area if user.block.feet >= target.block.feet + 2 => bonus.add(2, "High ground", "§6.3"),
        _ => {}
    }
    let mut defense =
        target.defense(against, theirs, [!knacks.has(Knack::IgnoresArmor), !knacks.has(Knack::IgnoresShield)]);
    let is_covered = (against == Defense::Guard || act.span == Span::Area) && !knacks.has(Knack::IgnoresCover);
    let cover = if is_covered { cover(user, doing, target, others) } else { Cover::None };
    if !(cover == Cover::Half && knacks.has(Knack::IgnoresHalfCover)) {
        defense.add(cover.bonus().0, cover.bonus().1, "§6.3");
    }
    declared.and_then(|event| event.shield).into_iter().for_each(|(amount, reason)| defense.add(amount, reason, "§14"));

    let is_focus = act.is_weapon && user.profile.weapon.is_focus;
    let is_cramped = act.span == Span::Ranged
        && user.block.gap(target.block) <= 1
        && others.len() <= 1
        && !is_focus
        && !knacks.has(Knack::PointBlank);
    let circumstances = Edge {
        advantage: None,
        disadvantage: declared.and_then(|event| event.hindrance).or(is_cramped.then_some("an adjacent target")),
    };
    let edge = user
        .edge(ours, |roll| roll == Roll::Attacks)
        .and(target.edge(theirs, |roll| roll == Roll::Attackers))
        .and(circumstances);

    let (mut crit_from, crit_rate) = user.crits(ours);
    target.scan(theirs, &|it| matches!(it, Trait::Frail(_)), &mut |found, _| {
        if let Trait::Frail(face) = found {
            crit_from = crit_from.min((*face).max(17).into());
        }
    });
    let has_slipped = target.status(Condition::Hidden).is_some_and(|hidden| hidden.at != target.block.at)
        && target.can(Knack::Unseen);
    let futile = match () {
        () if act.span == Span::Area || target.side == user.side => None,
        () if has_slipped => Some("it is no longer where it was last seen"),
        () => knacks.has(Knack::Futile).then_some("it has moved, and cannot be seen"),
    };
    let crit_from = if knacks.has(Knack::Crits) { 1 } else { crit_from };
    Prospect {
        bonus,
        defense,
        against,
        edge,
        crit_from,
        crit_rate,
        is_certain: knacks.has(Knack::Certain),
        futile,
        is_sheltered: cover == Cover::Full,
    }
}

impl Prospect {
    pub fn hits(&self, face: i32) -> bool {
        self.futile.is_none()
            && (self.is_certain || face == 20 || (face > 1 && face + self.bonus.total() >= self.defense.total()))
    }

    fn faces(&self) -> i32 {
        match () {
            () if self.futile.is_some() => 0,
            () if self.is_certain => 20,
            () => (21 - self.defense.total() + self.bonus.total()).clamp(1, 19),
        }
    }

    pub fn percent(&self) -> i32 {
        self.edge.chance(self.faces())
    }

    pub fn least_face(&self) -> i32 {
        21 - self.faces()
    }

    pub fn needs(&self) -> String {
        format!(
            "Needs {} on the d20: {:+} against {} {}",
            self.least_face(),
            self.bonus.total(),
            self.against,
            self.defense.total()
        )
    }

    pub fn explain(&self, world: &mut World, total: i32) {
        world.detail(|_| {
            format!("{total} to hit: d20 {}, {}", total - self.bonus.total(), self.bonus.lines().join(", "))
        });
        world.detail(|_| format!("{} {}: {}", self.against, self.defense.total(), self.defense.lines().join(", ")));
        if self.edge.advantage.or(self.edge.disadvantage).is_some() {
            world.detail(|_| self.edge.words().unwrap_or_default());
        }
    }
}

pub fn foretell(world: &World, doing: &Doing, marks: &[Mark], assault: Assault, forecast: &mut Forecast) {
    let is_ally = |mark: &Mark| world.side(mark.id) == world.side(doing.user());
    let Some(first) = marks.iter().find(|mark| !is_ally(mark)).or(marks.first()).filter(|_| forecast.needs.is_empty())
    else {
        return;
    };
    let prospect = &first.prospect;
    if marks.len() > 1 || doing.is_area {
        forecast.caught = marks.iter().map(|mark| (mark.id, mark.prospect.percent() as u8)).collect();
        forecast.needs = format!("To hit any foe, with one roll at {:+}", prospect.bonus.total());
        let line = |mark: &Mark| {
            format!(
                "{}: {}% ({} {})",
                world.name(mark.id),
                mark.prospect.percent(),
                assault.defense,
                mark.prospect.defense.total()
            )
        };
        forecast.notes.extend(marks.iter().filter(|mark| !is_ally(mark)).take(6).map(line));
        forecast.warnings.extend(
            marks.iter().filter(|mark| is_ally(mark)).map(|mark| format!("It catches an ally. {}", line(mark))),
        );
    } else {
        forecast.needs = prospect.needs();
        let is_passing = |part: &&Modifier| part.rule != "§4";
        forecast.notes.extend(
            prospect
                .defense
                .0
                .iter()
                .filter(is_passing)
                .map(|part| format!("{}: {:+} to its {}.", part.reason, part.amount, assault.defense)),
        );
    }
    forecast.modifiers = prospect.bonus.0.to_vec();
    forecast.notes.extend(prospect.edge.words());
    forecast.warnings.extend(prospect.futile.map(|why| format!("It will miss: {why}.")));
    if !assault.damage.is_nothing() {
        let dice = asking::dice_of(world, doing, assault.damage).and(Dice::of(doing.extra_dice, doing.rank_die(world)));
        let graze = if doing.act.span == Span::Area { ", or half on a miss" } else { "" };
        forecast.notes.push(format!(
            "Damage: {} {}{graze}.",
            dice.and(Dice::flat(doing.flat(world, assault.damage, None))),
            doing.act.kind
        ));
    }
}
