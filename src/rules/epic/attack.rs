//! Attacks: what is needed to hit, and how Battle Courage and Protection bend the roll.

use bevy_ecs::prelude::*;

use super::{
    blessings,
    content::{Fit, Reach, Stat, Weapon},
    damage::{Harm, Impact},
    grapple,
    matrix::Check,
    scene::{Line, Scene},
    scores::{Fighter, change, fighter, options},
    state::{Grace, Kit},
};
use crate::{
    battle::{Event, Flow, Foresight, Id, Missile, Narrator, Refusal, Sum, Table, Tone},
    map::Cover,
};

#[derive(Clone, Copy)]
pub struct Attack {
    pub by: Id,
    pub target: Id,
    pub weapon: Weapon,
    pub line: Line,
    pub is_charge: bool,
}

impl Attack {
    /// From where both now stand.
    pub fn line_up(world: &World, by: Id, target: Id, weapon: &Weapon) -> Result<Self, Refusal> {
        let scene = Scene::of(world);
        let line = scene.line_up(scene.piece(by)?, scene.piece(target)?, weapon)?;
        Ok(Self { by, target, weapon: *weapon, line, is_charge: false })
    }

    pub fn check(&self, world: &World) -> Result<Check, Refusal> {
        let (by, target) = (fighter(world, self.by)?, fighter(world, self.target)?);
        let mut skill = by.striving(by.wielding(self.weapon.skill, self.is_charge));
        skill = match self.weapon.fit(self.line.gap) {
            Some(Fit::Usable) => skill.plus(-1, "Usable band", "Bands"),
            Some(Fit::Penalty) => skill.plus(-1, "Penalty band", "Bands"),
            Some(Fit::Optimal) | None => skill,
        };
        let mut difficulty = target.defense(Some(self.line.gap));
        if !self.weapon.is_melee() && self.line.cover == Cover::Partial && options(world).cover {
            difficulty = difficulty.plus(by.content.tables.cover, "Cover", "house rule");
        }
        Ok(Check { by: self.by, what: self.weapon.name.as_str(), skill, difficulty, against: Some(self.target) })
    }

    fn harm(&self, by: &Fighter) -> Harm {
        let weapon = &self.weapon;
        Harm {
            by: self.by,
            target: self.target,
            what: weapon.name.as_str(),
            skill: Some(weapon.skill),
            dice: if self.is_charge { by.content.tables.charge_dice } else { weapon.dice },
            extra: if weapon.adds_strength() { muscle(by) } else { Sum::default() },
            least: weapon.least.into(),
            impact: if weapon.shoves { Impact::Shove } else { Impact::Blow },
        }
    }

    pub fn resolve(&self, world: &mut World) -> Flow {
        let (check, harm) = (self.check(world)?, self.harm(&fighter(world, self.by)?));
        world.foresee(|world, forecast| {
            forecast.effect = harm.describe(world);
            if !self.weapon.is_melee() {
                let found = Scene::of(world).obstruction(self.line.from, self.line.to, [self.by, self.target]);
                let [left, _, right] = world.map().grid.lines_between(self.line.from, self.line.to);
                forecast.lines = [left, right].into_iter().zip(found.blocked()).collect();
            }
        });
        let missile = match self.weapon.reach {
            Reach::Thrown(_) => Some(Missile::Thrown),
            Reach::Shot(_) => Some(Missile::Arrow),
            _ => None,
        };
        world.emit(|_| Event::Struck { figure: self.by, at: self.line.to, missile });
        if self.weapon.reloads {
            change(world, self.by, |kit: &mut Kit| kit.unloaded.push(self.weapon.name));
        }
        if let Some(critical) = roll_to_hit(world, &check, self.target)? {
            harm.deal(world, critical)?;
            grapple::free_from(world, self.target, "is freed by the blow");
        }
        Ok(())
    }
}

/// What the body adds to melee and thrown damage.
pub fn muscle(by: &Fighter) -> Sum {
    Sum::default().plus(by.bonus(Stat::Strength), "Strength", "Damage").plus(by.curse_penalty(), "Curse", "Curse")
}

/// The Critical Damage of a hit. A miss is told here.
pub fn roll_to_hit(world: &mut World, check: &Check, target: Id) -> Flow<Option<i32>> {
    let bonus =
        |id, grace| fighter(world, id).map(|holder| holder.blessing(grace).map_or(0, |blessing| blessing.bonus.into()));
    let (courage, protection): (i32, i32) = (bonus(check.by, Grace::Courage)?, bonus(target, Grace::Protection)?);
    world.foresee(|_, forecast| {
        forecast
            .notes
            .extend((courage > 0).then(|| format!("Battle Courage: a roll up to {courage} short still hits")));
        forecast.notes.extend(
            (protection > 0).then(|| format!("Foe's Protection: the roll must be {protection} higher than that")),
        );
    });
    let (check, ruled) = check.begin(world);
    let (roll, needs) = (check.throw(world)?, check.target(world));
    let is_lifted = ruled.is_none() && roll.0 < needs && roll.0 + courage >= needs;
    let raised = roll.0 + if is_lifted { courage } else { 0 };
    let is_turned = ruled.is_none() && raised >= needs && raised - protection < needs;
    let hits = ruled.unwrap_or(raised >= needs && !is_turned);
    world.verdict(hits)?;
    check.show(
        world,
        &roll,
        if hits {
            "hit"
        } else if is_turned {
            "turned aside"
        } else {
            "miss"
        },
        hits,
    );
    if is_lifted {
        world.say(Tone::Plain, |world| {
            format!("Battle Courage lifts {}'s {} to {raised}.", world.name(check.by), roll.0)
        });
        blessings::continuation(world, check.by, Grace::Courage)?;
    }
    if is_turned {
        world.say(Tone::Plain, |world| {
            format!("Protection turns {}'s attack from {}.", world.name(check.by), world.name(target))
        });
        blessings::continuation(world, target, Grace::Protection)?;
    } else if !hits {
        world.say(Tone::Plain, |world| {
            format!("{} misses {} ({}).", world.name(check.by), world.name(target), check.what)
        });
    }
    Ok(hits.then_some((roll.0 - needs).max(0) / 2))
}
