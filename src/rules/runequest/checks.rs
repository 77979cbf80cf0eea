//! Rolling the dice: percentile checks, the resistance table and plain rolls.

use std::fmt;

use bevy_ecs::prelude::*;

use super::{
    content::{Grade, Part, Rule, Shared, Skill, Stat},
    fighter::{Fighter, fighter},
    state::{State, Vitals, change},
};
use crate::{
    battle::{
        Checking, Dice, Die, Event, Flow, Foresight, Id, Narrator, Roller, Rolls, Sum, Table, Tone, Tweak, refuse,
    },
    files::Name,
};

const D100: Die = Die::Number(100);

/// A line of the log that begins with a figure's name.
pub fn tell(world: &mut World, tone: Tone, id: Id, text: fmt::Arguments) {
    world.say(tone, |world| {
        let text = text.to_string();
        format!("{}{}{text}.", world.name(id), if text.starts_with('\'') { "" } else { " " })
    });
}

/// Half, rounded up, as a modifier of its own.
pub fn halved(chance: Sum, reason: &'static str, rule: &'static str) -> Sum {
    let loss = chance.total().max(0) / 2;
    chance.plus(-loss, reason, rule)
}

pub fn resistance(active: i32, passive: i32) -> i32 {
    (50 + 5 * (active - passive)).clamp(1, 95)
}

pub struct Check {
    pub by: Id,
    pub what: &'static str,
    pub against: Option<Id>,
    pub chance: Sum,
    /// The skill that a success earns an experience check in.
    pub teaches: Option<Name>,
    /// A success is graded on one part in so many of the chance.
    pub divisor: i32,
    /// Whether criticals, specials and fumbles mean anything.
    pub is_graded: bool,
}

#[derive(Clone, Copy)]
pub struct Roll {
    pub number: i32,
    pub chance: i32,
    pub grade: Grade,
    /// It succeeded, but not within its share of the chance.
    pub is_stray: bool,
}

impl Check {
    pub fn plain(by: Id, what: &'static str, chance: Sum) -> Self {
        Self { by, what, against: None, chance, teaches: None, divisor: 1, is_graded: false }
    }

    pub fn graded(by: Id, what: &'static str, chance: Sum, teaches: Option<Name>) -> Self {
        Self { teaches, is_graded: true, ..Self::plain(by, what, chance) }
    }

    pub fn skill(figure: &Fighter, skill: &Skill) -> Self {
        Self::graded(figure.id, skill.name.as_str(), figure.tire(figure.skill(skill)), Some(skill.name))
    }

    pub fn skill_for(figure: &Fighter, rule: Rule) -> Option<Self> {
        figure.content.skill_for(rule).map(|skill| Self::skill(figure, skill))
    }

    pub fn characteristic(figure: &Fighter, stat: Stat, times: i32, what: &'static str) -> Self {
        let chance = match stat == Stat::Con && figure.is(State::Berserk) {
            true => Sum::of(95, "Berserk", "Berserk"),
            false => figure.tire(Sum::of(figure.stat(stat) * times, stat.word(), "Characteristic Rolls")),
        };
        Self::plain(figure.id, what, chance)
    }

    pub fn resisted(by: Id, what: &'static str, active: i32, passive: i32) -> Self {
        Self::plain(by, what, Sum::of(resistance(active, passive), what, "Resistance Table"))
    }

    /// A contest in which the roller's own fatigue counts.
    pub fn contest(figure: &Fighter, what: &'static str, (active, passive): (i32, i32), against: Id) -> Self {
        let check = Self::resisted(figure.id, what, active, passive).against(against);
        Self { chance: figure.tire(check.chance), ..check }
    }

    pub fn against(self, other: Id) -> Self {
        Self { against: Some(other), ..self }
    }

    fn caption(&self, world: &World) -> String {
        let against = self.against.map_or_else(String::new, |id| format!(" against {}", world.name(id)));
        format!("{}{against}: {}\nNeeds {} or less", world.name(self.by), self.what, self.chance.total().clamp(1, 95))
    }

    fn bands(&self, world: &World) -> String {
        let (results, chance) = (world.resource::<Shared>().0.tables.results, self.chance.total());
        let share = chance / self.divisor;
        let (critical, special, fumble) = (results.critical(share), results.special(share), results.fumble(chance));
        format!("Critical to {critical}, special to {special}, fumble from {fumble}")
    }

    pub fn roll(mut self, world: &mut World) -> Flow<Roll> {
        let tweak = world.begin_check();
        self.chance.add(tweak.modifier, Tweak::REASON, Tweak::RULE);
        let (results, chance, divisor) =
            (world.resource::<Shared>().0.tables.results, self.chance.total(), self.divisor);
        let read = |number: i32| {
            let (whole, share) = (results.grade(number, chance), results.grade(number, chance / divisor));
            let is_stray = whole.succeeds() && !share.succeeds();
            let grade = if whole.succeeds() { share.max(Grade::Success) } else { whole };
            Roll { number, chance, grade, is_stray }
        };
        let class = |face: usize| read(face as i32 + 1).grade as u8 + 8 * u8::from(read(face as i32 + 1).is_stray);
        let face = world.roll_classed(Roller::Figure(self.by), D100, &class, &|world| self.caption(world))?;
        let mut roll = read(face as i32 + 1);
        if let Some(passes) = tweak.result.filter(|&passes| passes != roll.grade.succeeds()) {
            roll.grade = if passes { Grade::Success } else { Grade::Failure };
        }
        let passed = roll.grade.succeeds();
        world.emit(|world| {
            let grade = if self.is_graded { roll.grade } else { roll.grade.clamp(Grade::Failure, Grade::Success) };
            Event::Rolled {
                figure: Some(self.by),
                caption: self.caption(world),
                dice: vec![D100.show(face)],
                result: format!("{}: {}", roll.number, grade.word()),
                passed: Some(passed),
            }
        });
        world.detail(|world| {
            let mut lines =
                vec![format!("{}'s {} at {chance}%: rolled {}.", world.name(self.by), self.what, roll.number)];
            lines.extend(self.is_graded.then(|| self.bands(world) + "."));
            lines.extend(self.chance.lines().into_iter().filter(|_| self.chance.0.len() > 1));
            lines.join("\n")
        });
        if let Some(skill) = self.teaches.filter(|_| passed && !roll.is_stray) {
            earn_check(world, self.by, skill);
        }
        Ok(roll)
    }

    pub fn passes(self, world: &mut World) -> Flow<bool> {
        Ok(self.roll(world)?.grade.succeeds())
    }

    /// Puts it in the forecast, if one is being made.
    pub fn foretell(self, world: &mut World) -> Self {
        world.foresee(|world, forecast| {
            forecast.needs = format!("Needs {} or less", self.chance.total().clamp(1, 95));
            forecast.modifiers = self.chance.0.to_vec();
            forecast.notes.extend(self.is_graded.then(|| self.bands(world)));
        });
        self
    }

    /// The roll whose odds are shown.
    pub fn decide(self, world: &mut World) -> Flow<Roll> {
        let roll = self.foretell(world).roll(world)?;
        world.verdict(roll.grade.succeeds() && !roll.is_stray)?;
        Ok(roll)
    }
}

pub fn earn_check(world: &mut World, id: Id, skill: Name) {
    if world.resource::<Shared>().0.skills.get(skill).is_some_and(|skill| !skill.is_studied) {
        change(world, id, |vitals: &mut Vitals| {
            vitals.checks.extend((!vitals.checks.contains(&skill)).then_some(skill))
        });
    }
}

/// For a contest of magic points that it has won. One that it could hardly lose teaches nothing.
pub fn earn_pow_check(world: &mut World, id: Id, own: i32, theirs: i32) {
    change(world, id, |vitals: &mut Vitals| vitals.pow_check |= resistance(own, theirs) < 95);
}

/// Dice that neither pass nor fail.
pub fn throw(world: &mut World, by: Id, dice: Dice, what: &'static str) -> Flow<i32> {
    let caption = |world: &World| format!("{}: {what}, {dice}", world.name(by));
    let (total, faces) = world.roll_dice(Roller::Figure(by), dice, &caption)?;
    if !faces.is_empty() {
        world.emit(|world| Event::Rolled {
            figure: Some(by),
            caption: caption(world),
            dice: faces.iter().map(|(die, face)| die.show(*face)).collect(),
            result: total.to_string(),
            passed: None,
        });
    }
    Ok(total)
}

/// One of several, by a die.
pub fn pick<T: Copy>(world: &mut World, by: Id, among: &[T], what: &'static str) -> Flow<Option<T>> {
    let sides = among.len().min(100) as u8;
    let roll = if sides > 1 { throw(world, by, Dice::of(1, sides), what)? } else { 1 };
    Ok(among.get(roll as usize - 1).copied())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chart {
    Melee,
    Missile,
    /// A rider's blow at someone on foot.
    FromAbove,
}

pub fn locate(world: &mut World, by: Id, target: Id, chart: Chart) -> Flow<Part> {
    let (sides, bonus) = if chart == Chart::FromAbove { (10, 10) } else { (20, 0) };
    let (die, caption) = (Die::Number(sides), |world: &World| format!("{}: hit location", world.name(by)));
    let face = world.roll(Roller::Figure(by), die, &caption)?;
    let number = face as i32 + 1 + bonus;
    let Some(&part) = fighter(world, target)?.body.located(number, chart == Chart::Missile) else {
        return refuse("It has no body to hit.");
    };
    world.emit(|world| Event::Rolled {
        figure: Some(by),
        caption: caption(world),
        dice: vec![die.show(face)],
        result: format!("{number}: {}", part.name),
        passed: None,
    });
    Ok(part)
}

/// A location or a weapon, in the middle of a sentence.
pub struct Lower(pub Name);

impl fmt::Display for Lower {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.as_str().to_lowercase().replace("(2h)", "(2H)"))
    }
}
