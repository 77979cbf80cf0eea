//! Weapons that stick in a wound or a shield, and getting them out.

use bevy_ecs::prelude::*;

use super::{
    super::{
        checks::{Check, Lower, halved, tell, throw},
        content::{self, Class, Grade, Rule, Stat, Weapon},
        fighter::{Fighter, fighter},
        health,
        items::{self, TASK},
        state::*,
    },
    attack::proficiency,
    blow::Blow,
};
use crate::{
    battle::{Flow, Id, Narrator, Refusal, Sum, Table, Tone, refuse},
    files::Name,
};

/// The ENC of stuck weapons that makes a shield useless.
pub const CLOGGED: i32 = 4;
/// After so many rounds, a weapon comes out without a roll.
const WORKS_LOOSE: u32 = 5;
const MOST_LODGED: usize = 20;

/// In hundredths. An arrow weighs next to nothing.
fn weight(figure: &Fighter, item: Item) -> i32 {
    figure.content.weapons.get(item.name).filter(|it| it.class != Class::Projectile).map_or(5, |it| it.enc.0)
}

pub fn weight_in_shield(figure: &Fighter) -> i32 {
    figure.vitals.lodged.iter().filter(|it| it.part.is_none()).map(|it| weight(figure, it.item)).sum::<i32>() / 100
}

/// A shield with a weapon stuck in it attacks and parries at half.
pub fn weighed_down(figure: &Fighter, weapon: &Weapon, chance: Sum) -> Sum {
    match weapon.class == Class::Shield && weight_in_shield(figure) >= 1 {
        true => halved(chance, "A weapon is stuck in it", "The Impale"),
        false => chance,
    }
}

pub fn words(figure: &Fighter, lodged: &Lodged) -> String {
    let is_shot = figure.content.weapons.get(lodged.item.name).is_some_and(|it| it.class == Class::Projectile);
    let what = if is_shot { "missile".into() } else { Lower(lodged.item.name).to_string() };
    format!("{what} in its {}", lodged.part.map_or("shield".into(), |part| Lower(part).to_string()))
}

/// `part` is where it drew blood.
pub fn stick(world: &mut World, blow: &Blow, part: Option<Name>) -> Flow {
    let (by, weapon, content) = (blow.by, &blow.weapon, content::of(world));
    let is_in_shield = blow.parry.is_some_and(|parry| parry.weapon.class == Class::Shield);
    world.moment("impale");
    if (part.is_none() && !is_in_shield) || !weapon.is_item() || !content.allows(Rule::Extract) || by == blow.target {
        return Ok(());
    }
    if !weapon.is_missile() {
        let chance = Sum::of(2 * content.tables.results.special(blow.chance), "Twice its special chance", "The Impale");
        if Check::plain(by, "pulling the weapon free", chance).passes(world)? {
            let free = count(world).rank + TASK;
            change(world, by, |doings: &mut Doings| doings.tangled = Some((weapon.name, free)));
            tell(world, Tone::Quiet, by, format_args!("has the {} free on strike rank {free}", Lower(weapon.name)));
            return Ok(());
        }
    }
    let item = if weapon.class == Class::Projectile {
        Some(Item::new(weapon.name))
    } else {
        items::release(world, by, weapon.name)
    };
    let Some(lodged) =
        item.map(|item| Lodged { item, part, by, was_thrust: !weapon.is_missile(), since: world.round() })
    else {
        return Ok(());
    };
    change(world, blow.target, |vitals: &mut Vitals| {
        vitals.lodged.extend((vitals.lodged.len() < MOST_LODGED).then_some(lodged))
    });
    let words = words(&fighter(world, blow.target)?, &lodged);
    tell(world, Tone::Plain, blow.target, format_args!("is left with a stuck {words}"));
    // The same blow may have broken the shield.
    shed(world, blow.target);
    Ok(())
}

/// What a figure would pull out of another, and whether that is its own melee weapon.
pub fn stuck_in(figure: &Fighter, target: &Fighter) -> Result<(Lodged, bool), Refusal> {
    let is_own = |it: &Lodged| it.by == figure.id && it.was_thrust;
    let wanted = target.vitals.lodged.iter().filter(|it| is_own(it) || target.side == figure.side || target.is_out);
    match wanted.max_by_key(|it| (is_own(it), it.part.is_some())) {
        _ if !figure.has_hand(0) && !figure.has_hand(1) => refuse("It has no arm for that."),
        Some(lodged) => Ok((*lodged, is_own(lodged))),
        None => refuse("Nothing is stuck there for it to pull out."),
    }
}

pub fn extract(world: &mut World, id: Id, target: Id) -> Flow {
    let figure = fighter(world, id)?;
    let (lodged, is_own) = stuck_in(&figure, &fighter(world, target)?)?;
    let weapon = figure.content.weapons.get(lodged.item.name).map(|it| figure.gripped(it)).unwrap_or_default();
    let check = match is_own {
        true => Check::graded(id, "pulling the weapon free", proficiency(&figure, &weapon), None),
        false => {
            let muscle = figure.stat(Stat::Str) + figure.stat(Stat::Con) - weight(&figure, lodged.item) / 100;
            Check::plain(
                id,
                "drawing it out",
                figure.tire(Sum::of(2 * muscle, "Twice STR + CON less its ENC", "The Impale")),
            )
        }
    };
    let (words, is_loose) = (words(&fighter(world, target)?, &lodged), world.round() >= lodged.since + WORKS_LOOSE);
    let grade = if is_loose { Grade::Success } else { check.decide(world)?.grade };
    let breaks = is_own && grade == Grade::Fumble;
    if !grade.succeeds() && !breaks {
        tell(world, Tone::Plain, target, format_args!("still has the {words}"));
        return Ok(());
    }
    change(world, target, |vitals: &mut Vitals| {
        _ = vitals.lodged.iter().position(|it| *it == lodged).map(|nth| vitals.lodged.remove(nth))
    });
    tell(
        world,
        Tone::Plain,
        target,
        format_args!("is rid of the {words}{}", if breaks { ", which breaks" } else { "" }),
    );
    match () {
        () if breaks => change(world, id, |kit: &mut Kit| kit.pack.push(Item { dents: weapon.armor, ..lodged.item })),
        () if is_own => items::receive(world, id, lodged.item)?,
        () if weapon.class != Class::Projectile => items::lay(world, lodged.item, lodged.by, world.pose(target).at, 0),
        () => {}
    }
    Ok(())
}

/// What is stuck in a shield comes loose once the shield is off its arm.
pub fn shed(world: &mut World, id: Id) {
    let Ok(figure) = fighter(world, id) else { return };
    let has_shield = (0..2).any(|hand| figure.in_hand(hand).is_some_and(|it| it.class == Class::Shield));
    let loose: Vec<Lodged> =
        figure.vitals.lodged.iter().filter(|it| it.part.is_none() && !has_shield).copied().collect();
    let at = figure.pose.at;
    for lodged in loose {
        change(world, id, |vitals: &mut Vitals| vitals.lodged.retain(|it| *it != lodged));
        items::lay(world, lodged.item, lodged.by, at, 0);
    }
}

/// Moving with a weapon in a wound does half of that weapon's damage.
pub fn jolt(world: &mut World, id: Id) -> Flow {
    for lodged in fighter(world, id)?.vitals.lodged.clone() {
        let dice = content::of(world).weapons.get(lodged.item.name).map(|weapon| weapon.damage);
        let Some((part, dice)) = lodged.part.zip(dice) else { continue };
        let damage = (throw(world, id, dice, "the weapon in its wound")? + 1) / 2;
        tell(world, Tone::Blow, id, format_args!("takes {damage} from the weapon in its {}", Lower(part)));
        health::wound(world, id, Some(part), damage, None)?;
    }
    Ok(())
}
