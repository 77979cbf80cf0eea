//! A d20 against a Difficulty (§2).

use bevy_ecs::prelude::*;

use super::{
    content::{Attribute, Moment, Roll, Via},
    doing::{Doing, Occasion},
    fighter::Fighter,
    marks,
    scores::Edge,
    triggers,
};
use crate::battle::{Checking, Die, Event, Flow, Foresight, Id, Narrator, Roller, Rolls, Sum, Table, Tone, Tweak};

const D20: Die = Die::Number(20);

pub struct Check {
    pub roller: Id,
    pub bonus: Sum,
    pub edge: Edge,
    pub difficulty: i32,
}

/// One d20, or two. With one, it stands for both.
pub fn d20s(
    world: &mut World,
    id: Id,
    count: usize,
    class: &dyn Fn(i32) -> u8,
    purpose: &dyn Fn(&World) -> String,
) -> Flow<[i32; 2]> {
    let mut roll = || {
        Ok::<_, crate::battle::Halt>(
            world.roll_classed(Roller::Figure(id), D20, &|face| class(face as i32 + 1), purpose)? as i32 + 1,
        )
    };
    let first = roll()?;
    Ok([first, if count > 1 { roll()? } else { first }])
}

pub fn show(
    world: &mut World,
    id: Id,
    faces: &[i32],
    caption: impl FnOnce(&World) -> String,
    result: impl FnOnce() -> String,
    passed: bool,
) {
    world.emit(|world| Event::Rolled {
        figure: Some(id),
        caption: caption(world),
        dice: faces.iter().map(|&face| D20.show(face as usize - 1)).collect(),
        result: result(),
        passed: Some(passed),
    });
}

impl Check {
    pub fn plain(roller: Id, bonus: Sum, difficulty: i32) -> Self {
        Self { roller, bonus, edge: Edge::default(), difficulty }
    }

    /// With whichever attribute serves it best.
    pub fn best(roller: &Fighter, attributes: &[Attribute], difficulty: i32, adds_rank: bool) -> Self {
        let attribute =
            attributes.iter().rev().copied().max_by_key(|&it| roller.profile.modifier(it)).unwrap_or_default();
        let edge = roller.edge(Occasion::default(), |roll| roll == Roll::Checks || roll == Roll::Check(attribute));
        Self { roller: roller.id, bonus: roller.check_bonus(attribute, adds_rank), edge, difficulty }
    }

    fn passes(&self, face: i32) -> bool {
        face == 20 || (face > 1 && face + self.bonus.total() >= self.difficulty)
    }

    pub fn roll(mut self, world: &mut World, doing: &Doing, what: &str) -> Flow<bool> {
        let (id, tweak) = (self.roller, world.begin_check());
        self.bonus.add(tweak.modifier, Tweak::REASON, Tweak::RULE);
        // The odds shown are those of the deed itself, and not of whatever it sets off.
        let is_the_deed = doing.depth == 0 && doing.user() == id && doing.act.via != Via::Trigger;
        let needs = || {
            format!(
                "Needs {} on the d20: {:+} against {}",
                (self.difficulty - self.bonus.total()).clamp(2, 20),
                self.bonus.total(),
                self.difficulty
            )
        };
        if world.is_foreseeing() && !is_the_deed {
            return Ok(true);
        }
        world.foresee(|_, forecast| {
            (forecast.needs, forecast.modifiers) = (needs(), self.bonus.0.to_vec());
            forecast.notes.extend(self.edge.words());
        });
        let faces = d20s(world, id, self.edge.dice(), &|face| self.passes(face).into(), &|world| {
            format!("{}: {what}\n{}", world.name(id), needs())
        })?;
        let face = self.edge.pick(faces);
        world.verdict(tweak.result.unwrap_or(self.passes(face)))?;
        if doing.user() == id && face > 1 && tweak.result.is_none() && !self.passes(face) {
            self.bonus.add(
                marks::push_check(world, doing, self.difficulty - face - self.bonus.total())?,
                "Push",
                "§9.3",
            );
        }
        let (passed, total) = (tweak.result.unwrap_or(self.passes(face)), face + self.bonus.total());
        let word = if passed { "passes" } else { "fails" };
        show(
            world,
            id,
            &faces[..self.edge.dice()],
            |_| format!("{what}, against {}", self.difficulty),
            || format!("{total}: it {word}"),
            passed,
        );
        world.detail(|_| format!("{total} against {}: d20 {face}, {}", self.difficulty, self.bonus.lines().join(", ")));
        world.say(Tone::Plain, |world| format!("{what}: {} {word}.", world.name(id)));
        triggers::tell(world, doing.happening(Moment::Checked, id, None))?;
        Ok(passed)
    }
}
