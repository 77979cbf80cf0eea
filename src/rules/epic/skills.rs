//! Skill checks outside the rules of the fight, the prayers that only a storyteller can answer, and advancement.

use bevy_ecs::prelude::*;

use super::{
    content::{Content, Effect, Entry, tier},
    curses,
    matrix::Check,
    scores::{Fighter, change, fighter},
    state::{Sheet, Today},
};
use crate::{
    battle::{Asking, Flow, Id, Narrator, Outcome, Prompt, Refusal, Table, Tone, refuse},
    files::Name,
};

const HARDEST: usize = 15;

pub fn has_used_today(figure: &Fighter, prayer: Name) -> bool {
    figure.get::<Today>().is_some_and(|today| today.used.contains(&prayer))
}

pub fn may_roll<'a>(world: &World, figure: &Fighter<'a>, name: Name) -> Result<&'a Entry, Refusal> {
    let entry = figure.content.entries.get(name).filter(|entry| entry.has(Effect::Check) || entry.has(Effect::Story));
    let Some(entry) = entry else { return refuse("That is not rolled by itself.") };
    match &entry.story {
        Some(story) if figure.sheet.level(story.skill) == 0 => refuse("It does not know that prayer."),
        Some(_) if !world.has::<Outcome>(Id::TABLE) => refuse("There is no time for that in a fight."),
        Some(story) if story.once_a_day && has_used_today(figure, name) => refuse("That can be tried once a day."),
        _ => Ok(entry),
    }
}

/// It takes no action: whoever runs the game says what it is for.
pub fn roll(world: &mut World, id: Id, name: Name) -> Flow {
    let figure = fighter(world, id)?;
    let (entry, side) = (may_roll(world, &figure, name)?.clone(), figure.side());
    if entry.story.is_some() {
        return tell_story(world, id, &entry);
    }
    let skill = figure.skill(name);
    let difficulty = world.choose(side, "difficulty", HARDEST + 2, 2, |world| {
        Prompt::new(
            format!(
                "How difficult is {}'s {} check? At {} it is an even chance.",
                world.name(id),
                entry.name,
                skill.total()
            ),
            (0..=HARDEST).map(|level| level.to_string()).chain(["Cancel".into()]),
        )
    })?;
    if difficulty > HARDEST {
        return Ok(());
    }
    let passed = Check::plain(id, entry.name.as_str(), skill, difficulty as i32, "Difficulty").attempt(world)?;
    world.say(Tone::Plain, |world| {
        format!("{} {} a {} check.", world.name(id), if passed { "passes" } else { "fails" }, entry.name)
    });
    // Rolling again for the same thing teaches nothing more.
    if passed && entry.stat.is_some() && !has_used_today(&fighter(world, id)?, entry.name) {
        change(world, id, |today: &mut Today| today.used.push(entry.name));
        earn_check(world, id, entry.name);
    }
    Ok(())
}

fn tell_story(world: &mut World, id: Id, entry: &Entry) -> Flow {
    let (figure, Some(story)) = (fighter(world, id)?, &entry.story) else { return Ok(()) };
    let (side, skill) = (figure.side(), figure.skill(story.skill));
    let within = if story.is_curse {
        tier(figure.sheet.level(story.skill)).map_or(1, |tier| tier + 1)
    } else {
        story.reaches.len()
    };
    let reaches = &story.reaches[..within.min(story.reaches.len())];
    let pick = world.choose(side, "reach", reaches.len(), 0, |_| {
        Prompt::new(
            format!("{}: how far does it reach?", entry.name),
            reaches.iter().map(|(difficulty, words)| format!("{words} ({difficulty})")),
        )
    })?;
    let Some((difficulty, words)) = reaches.get(pick) else { return Ok(()) };
    change(world, id, |today: &mut Today| today.used.extend(story.once_a_day.then_some(entry.name)));
    let passed = Check::plain(id, entry.name.as_str(), skill, (*difficulty).into(), "Difficulty").attempt(world)?;
    world.detail(|_| entry.about.clone());
    world.say(Tone::Plain, |world| {
        format!(
            "{} tries {} ({}), and {}.",
            world.name(id),
            entry.name,
            words.to_lowercase(),
            if passed { "succeeds" } else { "fails" }
        )
    });
    if passed {
        earn_check(world, id, story.skill);
    } else if story.is_curse {
        curses::backlash(world, id);
    }
    const OUTCOMES: [&str; 3] = ["All that was sought", "Something, but clouded", "Nothing of use"];
    let outcome = world.choose(side, "outcome", OUTCOMES.len(), if passed { 0 } else { 2 }, |_| {
        Prompt::new(format!("{} What does the game master grant?", entry.about), OUTCOMES)
    })?;
    world.say(Tone::Plain, |_| format!("The game master rules: {}.", OUTCOMES[outcome].to_lowercase()));
    Ok(())
}

pub fn earn_check_for(world: &mut World, id: Id, effect: Effect) {
    if let Some(skill) = world.resource::<Content>().with(effect) {
        earn_check(world, id, skill);
    }
}

pub fn earn_check(world: &mut World, id: Id, skill: Name) {
    change(world, id, |Sheet(sheet)| {
        let checks = sheet.checks.entry(skill).or_default();
        *checks = checks.saturating_add(1);
    });
    if world.has::<Outcome>(Id::TABLE) {
        advance(world, id);
    }
}

/// The checks that a skill needs to rise from this level, if it still can.
pub fn checks_needed(content: &Content, level: u8) -> Option<u8> {
    (level < content.tables.highest_level).then(|| content.tables.checks_per_level.saturating_mul(level + 1))
}

/// Spends checks on levels. It happens only between fights.
pub fn advance(world: &mut World, id: Id) {
    loop {
        let Ok(figure) = fighter(world, id) else { return };
        let due = figure.sheet.checks.iter().find_map(|(&skill, &checks)| {
            let level = figure.sheet.level(skill);
            Some((skill, checks.checked_sub(checks_needed(figure.content, level)?)?, level + 1))
        });
        let Some((skill, left, level)) = due else { return };
        change(world, id, |Sheet(sheet)| {
            sheet.checks.insert(skill, left);
            sheet.skills.insert(skill, level);
            *sheet.raised.entry(skill).or_default() += 1;
        });
        world.say(Tone::Grave, |world| format!("{}'s {skill} rises to {level}.", world.name(id)));
    }
}
