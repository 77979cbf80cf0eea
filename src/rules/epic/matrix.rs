//! A roll of 3d6 on the Universal Action Matrix, and the single dice that follow some.

use bevy_ecs::prelude::*;

use super::content::Content;
use crate::{
    battle::{
        Checking, Dice, Die, Event, Faces, Flow, Foresight, Id, Modifier, Narrator, Roller, Rolls, Sum, Table, Tweak,
    },
    files::Name,
};

pub const D6: Die = Die::Number(6);

#[derive(Clone)]
pub struct Check {
    pub by: Id,
    pub what: &'static str,
    pub skill: Sum,
    pub difficulty: Sum,
    /// Whose defense the difficulty is.
    pub against: Option<Id>,
}

impl Check {
    pub fn plain(by: Id, what: &'static str, skill: Sum, difficulty: i32, why: &'static str) -> Self {
        Self { by, what, skill, difficulty: Sum::of(difficulty, why, "Universal Action Matrix"), against: None }
    }

    pub fn target(&self, world: &World) -> i32 {
        world.resource::<Content>().tables.target(self.skill.total() - self.difficulty.total())
    }

    /// All as they help the roller.
    fn modifiers(&self) -> Vec<Modifier> {
        let opposed = self.difficulty.0.iter().map(|modifier| Modifier {
            amount: -modifier.amount,
            reason: match self.against {
                Some(_) => Name::new(&format!("Foe: {}", modifier.reason)).as_str(),
                None => modifier.reason,
            },
            ..*modifier
        });
        self.skill.0.iter().copied().chain(opposed).collect()
    }

    /// As the game master has changed it, and any result that has been ruled.
    pub fn begin(&self, world: &mut World) -> (Self, Option<bool>) {
        let tweak = world.begin_check();
        let skill = self.skill.clone().plus(tweak.modifier, Tweak::REASON, Tweak::RULE);
        (Self { skill, difficulty: self.difficulty.clone(), ..*self }, tweak.result)
    }

    fn caption(&self, world: &World) -> String {
        let against = self.against.map_or_else(String::new, |id| format!(" against {}", world.name(id)));
        format!("{}{against}: {}\nNeeds {} on 3d6", world.name(self.by), self.what, self.target(world))
    }

    /// The natural total and its dice, for the caller to judge and then `show`.
    pub fn throw(&self, world: &mut World) -> Flow<(i32, Faces)> {
        world.foresee(|world, forecast| {
            forecast.needs = format!("Needs {} on 3d6", self.target(world));
            forecast.modifiers = self.modifiers();
        });
        world.roll_dice(Roller::Figure(self.by), Dice::of(3, 6), &|world| self.caption(world))
    }

    pub fn show(&self, world: &mut World, (total, faces): &(i32, Faces), word: &str, passed: bool) {
        world.emit(|world| rolled(self.by, self.caption(world), faces, format!("{total}: {word}"), Some(passed)));
        world.detail(|world| {
            let reasons: Vec<_> = self.modifiers().iter().map(Modifier::to_string).collect();
            let (skill, difficulty) = (self.skill.total(), self.difficulty.total());
            format!(
                "Skill {skill} against {difficulty} needs {}; rolled {total}.\n{}",
                self.target(world),
                reasons.join("\n")
            )
        });
    }

    pub fn attempt(&self, world: &mut World) -> Flow<bool> {
        let (check, ruled) = self.begin(world);
        let roll = check.throw(world)?;
        let passed = ruled.unwrap_or(roll.0 >= check.target(world));
        world.verdict(passed)?;
        check.show(world, &roll, if passed { "success" } else { "failure" }, passed);
        Ok(passed)
    }
}

pub fn rolled(by: Id, caption: String, faces: &Faces, result: String, passed: Option<bool>) -> Event {
    Event::Rolled {
        figure: Some(by),
        caption,
        dice: faces.iter().map(|(die, face)| die.show(*face)).collect(),
        result,
        passed,
    }
}

/// One die on a table. `read` gives the result's name, and whether it is good for the roller.
pub fn d6(world: &mut World, by: Id, what: &'static str, read: impl Fn(i32) -> (&'static str, bool)) -> Flow<i32> {
    let face = world.roll(Roller::Figure(by), D6, &|world| format!("{}: {what}", world.name(by)))?;
    let number = face as i32 + 1;
    world.emit(|world| {
        let (word, is_good) = read(number);
        rolled(
            by,
            format!("{}: {what}", world.name(by)),
            &[(D6, face)].into_iter().collect(),
            word.into(),
            Some(is_good),
        )
    });
    world.detail(|_| format!("{what}: rolled {number}."));
    Ok(number)
}
