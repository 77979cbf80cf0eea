//! A blow that has hit: where it lands, its damage, and what stops it.

use bevy_ecs::prelude::*;

use super::{
    super::{
        checks::{Chart, Check, Lower, locate, tell, throw},
        content::{Bonus, Class, Force, Grade, Organ, Part, Special, Weapon},
        fighter::{Fighter, fighter},
        hazards, health, items,
        scene::Scene,
        state::State,
    },
    defense::Parry,
    impale, knockback,
};
use crate::battle::{Dice, Flow, Id, Narrator, Table, Tone};

const SPEEDART: i32 = 3;

pub struct Blow {
    pub by: Id,
    pub target: Id,
    pub weapon: Weapon,
    pub force: Force,
    pub bonus: Bonus,
    pub is_martial: bool,
    pub parry: Option<Parry>,
    /// The attack's, on which pulling an impaling weapon free depends.
    pub chance: i32,
}

pub fn own_bonus(by: &Fighter, weapon: &Weapon) -> Bonus {
    match weapon.class {
        Class::Projectile => Bonus::default(),
        Class::Thrown | Class::Improvised => by.sheet.damage_modifier(by.content).halved(),
        _ => by.sheet.damage_modifier(by.content),
    }
}

/// With the weapon's own dice `times` over, and its spells.
fn dice(by: &Fighter, weapon: &Weapon, times: usize) -> Dice {
    let times = times + usize::from(by.power_on(State::TrueWeapon, weapon.name) > 0);
    let magic = by.power_on(State::Bladesharp, weapon.name)
        + if weapon.is_missile() && by.is(State::Speedart) { SPEEDART } else { 0 };
    (0..times).fold(Dice::flat(magic), |dice, _| dice.and(weapon.damage))
}

pub fn damage_words(by: &Fighter, weapon: &Weapon, bonus: Bonus) -> String {
    match weapon.special {
        Special::Hold => "Catches hold.".into(),
        _ => format!(
            "{}{bonus} damage{}.",
            dice(by, weapon, 1),
            if by.impales_with(weapon) { ", and a special impales" } else { "" }
        ),
    }
}

impl Blow {
    /// One that a fumble has sent astray.
    pub fn stray(by: &Fighter, target: Id, weapon: &Weapon, force: Force) -> Self {
        Self {
            by: by.id,
            target,
            weapon: *weapon,
            force,
            bonus: own_bonus(by, weapon),
            is_martial: false,
            parry: None,
            chance: 50,
        }
    }

    pub fn impales(&self, by: &Fighter) -> bool {
        self.force >= Force::Special && by.impales_with(&self.weapon)
    }

    pub fn roll_damage(&self, world: &mut World) -> Flow<i32> {
        let by = fighter(world, self.by)?;
        let dice = dice(&by, &self.weapon, 1 + usize::from(self.impales(&by)) + usize::from(self.is_martial));
        let rolled = match self.force {
            Force::Maximum | Force::Critical => dice.most(),
            Force::Rolled | Force::Special => throw(world, self.by, dice, "damage")?,
        };
        let bonus = throw(world, self.by, self.bonus.dice(), "damage modifier")? * i32::from(self.bonus.0.signum());
        Ok((rolled + bonus).max(0))
    }

    fn locate(&self, world: &mut World) -> Flow<Part> {
        let (by, target) = (fighter(world, self.by)?, fighter(world, self.target)?);
        let fist = self.parry.and_then(|parry| target.natural().find(|(weapon, _)| weapon.name == parry.weapon.name));
        if let Some(&arm) = fist.and_then(|(_, arm)| target.body.part(arm)) {
            return Ok(arm);
        }
        let chart = match () {
            () if self.weapon.is_missile() => Chart::Missile,
            () if by.mount().is_some() && target.mount().is_none() => Chart::FromAbove,
            () => Chart::Melee,
        };
        locate(world, self.by, self.target, chart)
    }

    /// What gets past the parry, which may cost the parrying weapon a point.
    fn block(&self, world: &mut World, rolled: i32) -> Flow<i32> {
        let Some(parry) = self.parry else { return Ok(rolled) };
        if rolled > parry.blocks && parry.grade < Grade::Special {
            items::dent(world, self.target, &parry.weapon, 1)?;
        }
        Ok((rolled - parry.blocks).max(0))
    }

    pub fn land(self, world: &mut World) -> Flow {
        let part = self.locate(world)?;
        let (by, target, weapon) = (fighter(world, self.by)?, fighter(world, self.target)?, Lower(self.weapon.name));
        let (foe, impales, is_critical) = (target.name(), self.impales(&by), self.force == Force::Critical);
        if matches!(part.is, Organ::Leg | Organ::Abdomen) && Scene::bare(world).is_covered(by.pose.at, target.pose.at) {
            tell(world, Tone::Plain, self.by, format_args!("hits the cover in front of {foe}'s {}", Lower(part.name)));
            return Ok(());
        }
        let (armor, resistance) =
            if is_critical { (0, 0) } else { (target.armor(part.name), target.power(State::DamageResistance)) };
        let rolled = self.roll_damage(world)?;
        let mut passed = self.block(world, rolled)?;
        if passed > 0
            && resistance > 0
            && !Check::resisted(self.by, "damage against Damage Resistance", passed, resistance).passes(world)?
        {
            tell(world, Tone::Quiet, self.target, format_args!("'s Damage Resistance holds"));
            passed = 0;
        }
        let damage = health::capped(&fighter(world, self.target)?, &part, passed - armor).max(0);
        world.detail(|_| {
            let cap = if damage < passed - armor { " A limb takes at most twice its hit points." } else { "" };
            let armor = if is_critical { "and a critical ignores armor".into() } else { format!("less {armor} armor") };
            format!("{rolled} rolled, less {} parried or resisted, {armor}: {damage}.{cap}", rolled - passed)
        });
        let (verb, place) = (if impales { "impales" } else { "hits" }, Lower(part.name));
        let grade = match self.force {
            Force::Critical => ", a critical",
            Force::Special if !impales => ", a special",
            _ => "",
        };
        match self.parry {
            Some(parry) if damage == 0 && parry.weapon.is_item() => {
                tell(
                    world,
                    Tone::Plain,
                    self.target,
                    format_args!("parries {}'s {weapon} with the {}", world.name(self.by), Lower(parry.weapon.name)),
                );
                world.call(self.target, "Parried");
            }
            _ if damage == 0 => {
                tell(world, Tone::Plain, self.by, format_args!("hits {foe} in the {place}, but does no harm"));
                world.call(self.target, "No harm");
            }
            Some(_) => tell(
                world,
                Tone::Blow,
                self.by,
                format_args!("{verb} {foe} through the parry, in the {place}, for {damage}{grade}"),
            ),
            None => tell(world, Tone::Blow, self.by, format_args!("{verb} {foe} in the {place} for {damage}{grade}")),
        }
        health::wound(world, self.target, Some(part.name), damage, Some(self.by))?;
        if damage > 0 && self.weapon.venom > 0 {
            hazards::poison(world, self.target, self.weapon.venom);
            tell(world, Tone::Blow, self.target, format_args!("is poisoned"));
        }
        if impales {
            impale::stick(world, &self, (damage > 0).then_some(part.name))
        } else {
            knockback::knock(world, &self, rolled)
        }
    }

    /// Against the weapon in the target's hand, or the one that it parries with.
    pub fn sunder(self, world: &mut World) -> Flow {
        let target = fighter(world, self.target)?;
        let parrying = self.parry.map(|parry| parry.weapon).filter(Weapon::is_item);
        let Some(theirs) = parrying.or(target.held().next().copied()) else { return Ok(()) };
        let (foe, armor) = (target.name(), target.weapon_armor(&theirs));
        let damage = self.roll_damage(world)?;
        tell(world, Tone::Plain, self.by, format_args!("strikes {foe}'s {} for {damage}", Lower(theirs.name)));
        items::dent(world, self.target, &theirs, damage - armor)
    }
}
