//! Experience rolls, training, research, POW gain and sacrifice.

use bevy_ecs::prelude::*;

use super::{
    camp::Errand,
    checks::{Check, tell, throw},
    content::{self, School, Skill, Stat},
    fighter::{Fighter, fighter},
    permit::{Verdict, need},
    state::*,
    statuses,
};
use crate::{
    battle::{Asking, Dice, Flow, Id, Prompt, Sum, Table, Tone},
    files::Name,
};

/// Past this, a skill with a check box grows only by experience.
const TRAINED: i32 = 75;
/// The highest and lowest POW that a human can roll, together.
const POW_SPAN: i32 = 21;
const SACRIFICE_FEE: i32 = 20;

#[derive(Clone, Copy)]
enum Course {
    Skill(Name),
    Stat(Stat),
    Spell(Name, u8),
}

fn level(figure: &Fighter, skill: &Skill) -> i32 {
    let weapon =
        figure.sheet.holds.iter().chain(&figure.sheet.carries).filter_map(|&name| figure.content.weapons.get(name));
    let mut bases =
        weapon.filter_map(|it| Some(it.base_of(it.skills.iter().position(|&own| own == Some(skill.name))?)));
    figure.sheet.skill(figure.content, skill, bases.next()).total()
}

/// What it could spend a week on, each with its label and its fee.
fn courses(figure: &Fighter, errand: Errand) -> Vec<(Course, String, i32)> {
    let (sheet, content) = (figure.sheet, figure.content);
    let fee =
        |level: i32| if errand == Errand::Research { 0 } else { i32::from(content.tables.training_fee) * level.max(5) };
    let priced = |name: String, fee: i32| if fee > 0 { format!("{name}, {fee} p") } else { name };
    let skill = |skill: &Skill| {
        let level = level(figure, skill);
        let is_open = !skill.is_untaught && level < if skill.is_studied { 100 } else { TRAINED };
        is_open.then(|| (Course::Skill(skill.name), priced(format!("{} {level}%", skill.name), fee(level)), fee(level)))
    };
    let stat = |stat: Stat| {
        let frame = [Stat::Str, Stat::Con, Stat::Siz].map(|stat| sheet.original(stat)).into_iter().max().unwrap_or(0);
        let most = if matches!(stat, Stat::Str | Stat::Con) {
            frame.into()
        } else {
            (3 * i32::from(sheet.original(stat)) + 1) / 2
        };
        let (now, fee) = (sheet.stat(stat), fee(5 * sheet.stat(stat)));
        (now < most).then(|| (Course::Stat(stat), priced(format!("{} {now}", stat.word()), fee), fee))
    };
    let spell = |&name: &Name| {
        let spell = content
            .spells
            .get(name)
            .filter(|it| it.school == School::Divine && i32::from(it.points) < figure.stat(Stat::Pow))?;
        let label = priced(format!("{name}, {} POW", spell.points), SACRIFICE_FEE);
        let is_named = spell.subject.is_none() || sheet.subjects.contains_key(&name);
        is_named.then_some((Course::Spell(name, spell.points), label, SACRIFICE_FEE))
    };
    let mut all: Vec<_> = match errand {
        Errand::Exercise => [Stat::Str, Stat::Con, Stat::Dex, Stat::App].into_iter().filter_map(stat).collect(),
        Errand::Sacrifice => sheet
            .cult
            .and_then(|name| content.cults.get(name))
            .iter()
            .flat_map(|it| &it.spells)
            .filter_map(spell)
            .collect(),
        _ => sheet.skills_in_use(content).into_iter().filter_map(skill).collect(),
    };
    all.retain(|(.., fee)| *fee <= sheet.pennies.into());
    all
}

pub fn check(figure: &Fighter, errand: Errand) -> Verdict {
    need(errand != Errand::Sacrifice || figure.sheet.cult.is_some(), "Only an initiate can sacrifice for a spell.")?;
    need(!courses(figure, errand).is_empty(), "There is nothing of the kind that it can both learn and pay for.")
}

/// A die, or a sure number that is chosen before it is rolled.
fn gain(world: &mut World, id: Id, skill: Name, dice: Dice, sure: i32) -> Flow {
    let prompt = |world: &World| {
        Prompt::new(format!("{}'s {skill} improves.", world.name(id)), [format!("Roll {dice}"), format!("Take {sure}")])
    };
    let amount = if world.choose(world.side(id), "gain", 2, 0, prompt)? == 0 {
        throw(world, id, dice, "improvement")?.max(0)
    } else {
        sure
    };
    rewrite(world, id, |sheet| {
        let earned = sheet.earned.entry(skill).or_default();
        *earned = earned.saturating_add(amount as u16);
    });
    tell(world, Tone::Plain, id, format_args!("gains {amount} in {skill}"));
    Ok(())
}

/// Whether D100 and its category modifier come to more than the skill, or than 100.
fn learns(world: &mut World, id: Id, name: Name) -> Flow<bool> {
    let figure = fighter(world, id)?;
    let Some(skill) = figure.content.skills.get(name) else { return Ok(false) };
    let modifier = skill.category.map_or(0, |category| figure.sheet.category(figure.content, category).total());
    let level = level(&figure, skill).min(100);
    let is_learnt = throw(world, id, Dice::of(1, 100), name.as_str())? + modifier > level;
    if !is_learnt {
        tell(world, Tone::Quiet, id, format_args!("learns nothing new about {name}"));
    }
    Ok(is_learnt)
}

pub fn experience(world: &mut World, id: Id) -> Flow {
    let take = |vitals: &mut Vitals| (std::mem::take(&mut vitals.checks), std::mem::take(&mut vitals.pow_check));
    let (skills, has_pow_check) = world.edit::<Vitals>(id).map(take).unwrap_or_default();
    for skill in skills {
        if learns(world, id, skill)? {
            gain(world, id, skill, Dice::of(1, 6), 3)?;
        }
    }
    let room = POW_SPAN - fighter(world, id)?.stat(Stat::Pow);
    if has_pow_check && room > 0 {
        let gains =
            Check::plain(id, "POW gain", Sum::of(5 * room, "(21 - POW) × 5", "POW Gain Rolls")).passes(world)?;
        let amount = if gains { throw(world, id, Dice::one(3, -1), "POW gain")?.min(room) } else { 0 };
        rewrite(world, id, |sheet| sheet.alter(Stat::Pow, amount));
        tell(world, Tone::Plain, id, format_args!("gains {amount} POW"));
    }
    Ok(())
}

/// A week of training, research or worship.
pub fn study(world: &mut World, id: Id, errand: Errand) -> Flow {
    let figure = fighter(world, id)?;
    let (courses, pennies) = (courses(&figure, errand), figure.sheet.pennies);
    let prompt = |world: &World| {
        let labels = courses.iter().map(|(_, label, _)| label.as_str());
        Prompt::new(
            format!("{} has {pennies} pennies. What does the week go on?", world.name(id)),
            labels.chain(["Nothing"]),
        )
    };
    let Some(&(course, _, fee)) = courses.get(world.choose(world.side(id), "course", courses.len() + 1, 0, prompt)?)
    else {
        return Ok(());
    };
    rewrite(world, id, |sheet| sheet.pennies -= fee as u16);
    statuses::give(world, id, Status::new(State::Studied));
    match course {
        Course::Skill(name) if errand == Errand::Train || learns(world, id, name)? => {
            gain(world, id, name, Dice::one(6, -2), if errand == Errand::Train { 2 } else { 1 })?;
            hold_to_its_cap(world, id, name)?;
        }
        Course::Skill(_) => {}
        Course::Stat(stat) => {
            let amount = throw(world, id, Dice::one(3, -1), "training")?.min(1);
            rewrite(world, id, |sheet| sheet.alter(stat, amount));
            tell(world, Tone::Plain, id, format_args!("gains {amount} {}", stat.word()));
        }
        Course::Spell(name, points) => {
            rewrite(world, id, |sheet| {
                sheet.alter(Stat::Pow, -i32::from(points));
                let known = sheet.spells.entry(name).or_default();
                *known = known.checked_add(points).unwrap_or(*known);
            });
            let pow = fighter(world, id)?.stat(Stat::Pow);
            change(world, id, |vitals: &mut Vitals| vitals.magic_points = vitals.magic_points.min(pow));
            tell(world, Tone::Plain, id, format_args!("gives up {points} POW for {name}"));
        }
    }
    Ok(())
}

fn hold_to_its_cap(world: &mut World, id: Id, name: Name) -> Flow {
    let (content, figure) = (content::of(world), fighter(world, id)?);
    let excess = content
        .skills
        .get(name)
        .map_or(0, |skill| level(&figure, skill) - if skill.is_studied { 100 } else { TRAINED });
    rewrite(world, id, |sheet| {
        sheet.earned.get_mut(&name).into_iter().for_each(|earned| *earned = earned.saturating_sub(excess.max(0) as u16))
    });
    Ok(())
}
