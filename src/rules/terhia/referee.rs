//! Terhia's part in the game master's rulings, and in the editor.

use std::sync::LazyLock;

use bevy_ecs::prelude::*;

use super::{
    Terhia,
    content::{self, Condition, Content, Habit, Moment, Stat},
    doing::Happening,
    effects,
    fighter::fighter,
    health, portrait,
    profile::Profile,
    settle,
    setup::{self, Recruit},
    state::{Budget, Initiative, Options, Pools, Stage, Turns, change, options},
    statuses, summons, sustain, zones,
};
use crate::{
    battle::{self, Dial, Flow, Id, Out, Precedence, Referee, Refusal, Table, refuse},
    files::Name,
};

fn enlistee(content: &Content, is: Name, options: &Options) -> Result<Recruit, String> {
    match setup::ready_made(content, is, 1) {
        Some(hero) => Recruit::of_hero(hero, None, content, options),
        None => Ok(Recruit::of_foe(content.foes.find(is)?, content)),
    }
}

pub fn roster(content: &Content) -> Vec<battle::Recruit> {
    let heroes = content.heroes.iter().map(|hero| (hero.name, format!("{}. {}", hero.class, hero.about), true));
    let foes = content
        .foes
        .iter()
        .filter(|foe| !foe.unlisted)
        .map(|foe| (foe.name, format!("{} {}. {}", foe.rank, foe.grade, foe.about), false));
    let recruit = |(name, about, is_hero): (Name, String, bool)| {
        let recruit = enlistee(content, name, &Options::default()).ok()?;
        let profile: &Profile = recruit.profile();
        let number = |stats: &[Stat]| stats.iter().map(|&stat| profile.plain_number(stat)).sum::<i32>();
        let mut dials = vec![
            Dial::number("hp", "Vigor", number(&[Stat::Vigor]), 1..=9999),
            Dial::number("guard", "Guard", number(&[Stat::Guard, Stat::Armor, Stat::Shield]), 1..=60),
            Dial::number("ward", "Ward", number(&[Stat::Ward]), 1..=60),
            Dial::number("attack", "Attack", number(&[Stat::Attack]), -5..=40),
            Dial::number("speed", "Speed", number(&[Stat::Speed]), 0..=30),
            Dial::pick(
                "habit",
                "Habit",
                Some(Name::new(profile.habit.word())),
                Habit::ALL.iter().map(|habit| Name::new(habit.word())),
            ),
        ];
        // A hero's numbers follow from its level.
        if is_hero {
            dials.splice(..5, [Dial::number("level", "Level", 1, 1..=16), Dial::number("marks", "Marks", 0, 0..=9)]);
        }
        Some(battle::Recruit { name, about, is_hero, look: portrait::look(profile, true), size: profile.size(), dials })
    };
    heroes.chain(foes).filter_map(recruit).collect()
}

/// One who can no longer take its turn is not waited for.
fn forfeit(world: &mut World, id: Id) {
    change(world, Id::TABLE, |turns: &mut Turns| {
        turns.stage = if turns.active == Some(id) { Stage::Summons } else { turns.stage }
    });
}

impl Referee for Terhia {
    fn conditions(&self) -> &'static [battle::Condition] {
        static ALL: LazyLock<Vec<battle::Condition>> = LazyLock::new(|| {
            let content = Content::shipped().ok();
            let icon = |it| content.as_ref().map_or("curse", |content| content.icon(content.condition(it)));
            let laid = Condition::ALL.iter().filter(|it| !matches!(it, Condition::Quarry | Condition::Bound));
            laid.map(|&it| battle::Condition { name: it.word(), icon: icon(it) }).collect()
        });
        &ALL
    }

    fn set_condition(&self, world: &mut World, id: Id, name: &str, is_on: bool) -> Flow {
        let Some(&condition) = Condition::ALL.iter().find(|it| it.word() == name) else {
            return refuse("There is no such condition.");
        };
        effects::refuel(world);
        match is_on {
            true if world.has::<Out>(id) => return refuse("It is out of the fight. Give it Vigor first."),
            true => statuses::lay_plain(world, id, condition),
            false => statuses::clear(world, id, condition)?,
        }
        if is_on && condition == Condition::Stunned {
            sustain::end(world, id)?;
        }
        settle::all(world)
    }

    fn change_health(&self, world: &mut World, id: Id, amount: i32) -> Flow {
        effects::refuel(world);
        if amount < 0 {
            health::wound(world, Happening { amount: -amount, ..Happening::new(Moment::Hurt, id, None) })?;
        } else {
            health::restore(world, id, amount);
        }
        // A Grand Beast's body takes the difference, and its limbs whatever is left over.
        let mut vigor = fighter(world, id)?.vigor();
        change(world, id, |pools: &mut Pools| {
            for limb in [0, 2] {
                pools.left[limb] = pools.left[limb].clamp(0, vigor.max(0));
                vigor -= pools.left[limb];
            }
            pools.left[1] = vigor;
        });
        if world.has::<Out>(id) {
            forfeit(world, id);
        }
        settle::all(world)
    }

    fn reorder(&self, world: &mut World, id: Id, precedence: Precedence) -> Flow {
        if world.has::<super::state::Summoned>(id)
            || world.of::<Initiative>(id).is_none_or(|it| it.last_round >= world.round())
        {
            return refuse("It has no turn of its own left in this round.");
        }
        let rank = precedence.among(world.all::<Initiative>().map(|(_, it)| it.precedence));
        change(world, id, |it: &mut Initiative| it.precedence = rank);
        Ok(())
    }

    fn recruits(&self, world: &World) -> Vec<battle::Recruit> {
        roster(&content::of(world))
    }

    fn enlist(&self, world: &mut World, id: Id, is: Name) -> Flow {
        enlistee(&content::of(world), is, options(world)).map_err(|cause| Refusal(cause.into()))?.embody(world, id);
        Ok(())
    }

    fn displace(&self, world: &mut World, id: Id, is_its_move: bool) {
        let Ok((floor, aloft)) =
            fighter(world, id).map(|it| (super::board::Board::of(world).floor(it.block), it.vitals.aloft))
        else {
            return;
        };
        change(world, id, |vitals: &mut super::state::Vitals| {
            vitals.feet = (floor + i32::from(aloft)).clamp(-128, 127) as i8
        });
        if is_its_move {
            change(world, id, |budget: &mut Budget| (budget.moves, budget.steps) = (0, 0));
        }
    }

    fn dismiss(&self, world: &mut World, id: Id) {
        change(world, Id::TABLE, |turns: &mut Turns| {
            (turns.active, turns.stage) =
                if turns.active == Some(id) { (None, Stage::Between) } else { (turns.active, turns.stage) };
        });
        // Nothing is set off, since that could ask a question.
        world.strip::<super::state::Sustaining>(id);
        zones::end_auras(world, id);
        summons::of(world, id).into_iter().for_each(|summon| world.destroy(summon));
        for other in world.figures().collect::<Vec<_>>() {
            let is_tied = |it: &super::state::Status| {
                it.origin.by == id
                    && other != id
                    && !it.condition().is_some_and(|it| it.is_numbered() || it == Condition::Prone)
            };
            change(world, other, |all: &mut super::state::Statuses| all.0.retain(|status| !is_tied(status)));
        }
    }
}
