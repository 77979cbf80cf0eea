//! An attack: its chance, its roll against the defense, and which of them wins.

use bevy_ecs::prelude::*;

use super::{
    super::{
        checks::{Check, Lower, Roll, earn_check, halved, pick, tell, throw},
        content::{self, Bonus, Class, Edge, Force, Grade, Rule, Special, Stat, Weapon},
        fighter::{Fighter, fighter},
        items, magic, movement,
        scene::{Arc, Ids, Scene, arc},
        state::*,
    },
    allowance,
    blow::{self, Blow},
    defense::{self, Defended},
    fumbles, grapple, impale, missiles,
};
use crate::battle::{Event, Flow, Foresight, Id, Missile, Narrator, Refusal, Sum, Table, Tone};

const MODIFIERS: &str = "Attack Modifiers";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Plain,
    Half,
    Sunder,
    Set,
    /// At one who leaves without having disengaged.
    Parting,
    Opportunity,
    Volley,
}

#[derive(Clone, Copy)]
pub struct Attack {
    pub by: Id,
    pub target: Id,
    pub weapon: Weapon,
    pub manner: Manner,
}

/// An attack whose dice are in, but which has not landed.
pub struct Exchange {
    attack: Attack,
    roll: Roll,
    defended: Defended,
    bonus: Bonus,
    /// Those among whom a missile may stray.
    crowd: Ids,
}

/// A rider fights no better than it rides.
pub fn mounted(figure: &Fighter, chance: Sum) -> Sum {
    let Some(ride) = figure.mount().map(|_| figure.skill_for(Rule::Ride).total()) else { return chance };
    let excess = (chance.total() - ride).max(0);
    chance.plus(-excess, "No better than its Ride", "Ride")
}

/// Its skill with a weapon, as its state of mind leaves it.
fn skill(figure: &Fighter, weapon: &Weapon) -> Sum {
    let mut chance = impale::weighed_down(figure, weapon, mounted(figure, figure.weapon_skill(weapon, false).1));
    if figure.is(State::Berserk) {
        chance.add(chance.total(), "Berserk", "Berserk");
    }
    if figure.is(State::Demoralized) { halved(chance, "Demoralized", "Demoralize") } else { chance }
}

pub fn can_split(figure: &Fighter, weapon: &Weapon) -> bool {
    skill(figure, weapon).total() >= 100
}

/// All that bears on its chance, whoever the target.
fn own_modifiers(by: &Fighter, weapon: &Weapon, chance: Sum) -> Sum {
    let (situations, (str, dex)) = (by.content.tables.situations, weapon.needs);
    let short = (i32::from(str) - by.stat(Stat::Str)).max(0) + (i32::from(dex) - by.stat(Stat::Dex)).max(0);
    by.tire(chance)
        .plus(5 * by.power_on(State::Bladesharp, weapon.name), "Bladesharp", "Spirit Magic")
        .plus(if weapon.is_missile() && by.is(State::Speedart) { 15 } else { 0 }, "Speedart", "Spirit Magic")
        .plus(short * i32::from(situations.each_point_short), "Too weak or clumsy for it", "Weapons")
        .plus(if by.is(State::Prone) { situations.prone } else { 0 }, "Prone", MODIFIERS)
        .plus(-by.power(State::Dazzled) - by.power(State::Shaken), "After a fumble", "The Fumble")
}

pub fn proficiency(figure: &Fighter, weapon: &Weapon) -> Sum {
    own_modifiers(figure, weapon, skill(figure, weapon))
}

impl Attack {
    /// One who is on its way out of a melee has its back turned, unless it is still biding its time.
    pub fn arc(&self, by: &Fighter, target: &Fighter) -> Arc {
        let is_leaving = target.doings.is_clear
            && count(by.world).rank >= target.doings.timing.floor
            && target.doings.leaving.contains(&by.id)
            && target.pending().is_some_and(|act| act.action.is_move());
        match self.manner {
            Manner::Parting => Arc::Rear,
            Manner::Opportunity => Arc::Front,
            _ if is_leaving && !self.weapon.is_missile() => Arc::Rear,
            _ => arc(by.world.map().grid, target.pose, by.pose.at),
        }
    }

    fn crowd(&self, by: &Fighter) -> Ids {
        match self.manner {
            Manner::Volley => Scene::of(by.world).mass(self.target, self.by),
            _ if self.weapon.is_missile() && by.allows(Rule::IntoMelee) => {
                Scene::of(by.world).melee(self.target, self.by)
            }
            _ => [self.target].into_iter().collect(),
        }
    }

    fn check(&self, world: &World) -> Result<(Check, Ids), Refusal> {
        let (by, target, weapon, map) =
            (fighter(world, self.by)?, fighter(world, self.target)?, &self.weapon, world.map());
        let (situations, arc, crowd) = (by.content.tables.situations, self.arc(&by, &target), self.crowd(&by));
        let mut chance = skill(&by, weapon);
        if self.manner == Manner::Half {
            chance = halved(chance, "Split", "Attacks Over 100%");
        }
        if weapon.is_missile() && map.grid.distance(by.pose.at, target.pose.at) > missiles::range(&by, weapon).0 {
            chance = halved(chance, "Long range", "Missile Weapons");
        }
        chance = own_modifiers(&by, weapon, chance);
        let is_higher =
            (by.mount().is_some() && target.mount().is_none()) || map.height(by.pose.at) > map.height(target.pose.at);
        let modifiers = [
            (!target.has_wits(), situations.helpless, "Helpless target"),
            (target.is(State::Prone), situations.target_prone, "Prone target"),
            (arc == Arc::Rear, situations.rear, "From the rear"),
            (arc == Arc::Flank, situations.flank, "From a flank"),
            (target.is(State::Surprised), situations.surprised, "Surprised target"),
            (is_higher, situations.higher, "From above"),
            (target.is(State::Unseen), situations.unseen, "Unseen target"),
            (weapon.is_missile() && target.doings.first_step > 0, situations.moving_target, "Moving target"),
            (self.manner == Manner::Opportunity, situations.opportunity, "It is running past"),
        ];
        modifiers.into_iter().filter(|it| it.0).for_each(|(_, amount, reason)| chance.add(amount, reason, MODIFIERS));
        let exposed = target.status(State::Exposed).filter(|it| it.until == Some(world.round()));
        chance.add(exposed.map_or(0, |it| it.power), "Left open by its fumble", "The Fumble");
        let others = crowd.len() as i32 - 1;
        let is_volley = self.manner == Manner::Volley;
        chance.add(
            if is_volley { others * i32::from(situations.each_extra_body) } else { 0 },
            "Packed together",
            "Firing Into a Melee",
        );
        let check =
            Check::graded(self.by, weapon.name.as_str(), chance, by.weapon_skill(weapon, false).0).against(self.target);
        Ok((Check { divisor: if is_volley { 1 } else { others + 1 }, ..check }, crowd))
    }

    pub fn percent(&self, world: &World) -> i32 {
        self.check(world).map_or(0, |(check, _)| (check.chance.total() / check.divisor).clamp(1, 95))
    }

    /// The damage modifier: its own, its mount's behind a lance, or that of whoever runs onto a set spear.
    fn bonus(&self, by: &Fighter, target: &Fighter) -> Bonus {
        let momentum =
            |it: &Fighter| it.mount().map_or_else(|| it.sheet.damage_modifier(it.content), |mount| mount.damage);
        let (own, has_moved) = (blow::own_bonus(by, &self.weapon), |it: &Fighter| it.doings.timing.stepped > 0);
        match self.manner {
            Manner::Set if has_moved(target) && !has_moved(by) && momentum(target).most() > own.most() => {
                momentum(target)
            }
            _ if self.weapon.is_lance && has_moved(by) => momentum(by),
            _ => own,
        }
    }

    pub fn roll(&self, world: &mut World) -> Flow<Exchange> {
        let at = world.pose(self.target).at;
        movement::face(world, self.by, at);
        magic::drop_active_spells(world, self.by)?;
        let ((check, crowd), bonus) =
            (self.check(world)?, self.bonus(&fighter(world, self.by)?, &fighter(world, self.target)?));
        world.foresee(|world, forecast| {
            let (Ok(by), Ok(target)) = (fighter(world, self.by), fighter(world, self.target)) else { return };
            forecast.effect = blow::damage_words(&by, &self.weapon, bonus);
            forecast.notes.push(defense::outlook(self, &by, &target));
            let stray = || {
                format!("In a melee of {}, its chance is divided among them. A stray may hit a friend.", check.divisor)
            };
            forecast.warnings.extend((check.divisor > 1).then(stray));
        });
        let defense = defense::choose(world, self)?;
        let missile = self.weapon.is_missile().then_some(if self.weapon.class == Class::Projectile {
            Missile::Arrow
        } else {
            Missile::Thrown
        });
        world.emit(|_| Event::Struck { figure: self.by, at, missile });
        let roll = check.decide(world)?;
        if self.manner != Manner::Half {
            allowance::spend_hand(world, self.by, self.weapon.name);
        }
        Ok(Exchange { attack: *self, roll, defended: defense.roll(world, self, roll.grade)?, bonus, crowd })
    }

    pub fn resolve(&self, world: &mut World) -> Flow {
        self.roll(world)?.land(world)
    }
}

impl Exchange {
    pub fn land(self, world: &mut World) -> Flow {
        let Self { attack: Attack { by, mut target, weapon, manner }, roll, mut defended, bonus, crowd } = self;
        if roll.is_stray || (manner == Manner::Volley && roll.grade.succeeds()) {
            let hit = pick(world, by, &crowd, "who is hit")?.unwrap_or(target);
            if let Some(skill) = fighter(world, by)?.weapon_skill(&weapon, false).0.filter(|_| hit == target) {
                earn_check(world, by, skill);
            }
            (defended, target) = (if hit == target { defended } else { Defended::default() }, hit);
        }
        let (foe, name) = (world.name(target), Lower(weapon.name));
        let mut force = match roll.grade {
            Grade::Critical => Some(Force::Critical),
            Grade::Special => Some(Force::Special),
            Grade::Success => Some(Force::Rolled),
            Grade::Failure | Grade::Fumble => None,
        };
        if roll.grade == Grade::Fumble {
            fumbles::roll(world, by, &weapon, Some(target), false)?;
        } else if defended.dodge == Some(Grade::Fumble) {
            tell(world, Tone::Plain, target, format_args!("dodges into the blow"));
            force = force.or(Some(Force::Rolled));
        }
        if let Some(parry) = defended.parry.filter(|parry| parry.grade == Grade::Fumble) {
            force = force.max(fumbles::roll(world, target, &parry.weapon, Some(by), true)?);
        }
        let parry = defended.parry.filter(|parry| parry.grade.succeeds());
        let Some(force) = force else {
            if roll.grade == Grade::Failure {
                tell(world, Tone::Plain, by, format_args!("misses {foe} with the {name}"));
                world.call(target, "Miss");
            }
            return parry.map_or(Ok(()), |parry| cut_at_weapon(world, target, &parry.weapon, parry.grade, by, &weapon));
        };
        if defended.dodge.is_some_and(|dodge| dodge.succeeds() && dodge >= roll.grade) {
            tell(world, Tone::Plain, target, format_args!("dodges {}'s {name}", world.name(by)));
            world.call(target, "Dodged");
            return Ok(());
        } else if weapon.special == Special::Hold {
            return grapple::catch(world, by, target, parry.map(|parry| parry.weapon));
        } else if parry.is_some_and(|parry| parry.grade == Grade::Critical) {
            tell(
                world,
                Tone::Plain,
                target,
                format_args!("turns {}'s {name} aside with a critical parry", world.name(by)),
            );
            world.call(target, "Parried");
            return Ok(());
        }
        let is_martial = weapon.class == Class::Natural && defense::is_martial(&fighter(world, by)?, roll.number);
        let blow = Blow { by, target, weapon, force, bonus, is_martial, parry, chance: roll.chance };
        if manner == Manner::Sunder { blow.sunder(world) } else { blow.land(world) }
    }
}

/// A sword that parries a miss damages the weapon that missed. An axe must parry specially.
fn cut_at_weapon(world: &mut World, id: Id, own: &Weapon, grade: Grade, foe: Id, theirs: &Weapon) -> Flow {
    let bites = own.edge == Edge::Sword || (own.edge == Edge::Axe && grade >= Grade::Special);
    let is_held = items::hand_of(&fighter(world, foe)?, theirs.name).is_some();
    if !bites || !is_held || theirs.is_missile() || !content::of(world).allows(Rule::ParryDamages) {
        return Ok(());
    }
    let excess = throw(world, id, own.damage, "damage to the weapon")? - fighter(world, foe)?.weapon_armor(theirs);
    items::dent(world, foe, theirs, excess)
}
