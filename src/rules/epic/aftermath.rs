//! After the fight: deferred pain comes due, and the survivors rest and mend their armor.

use bevy_ecs::prelude::*;

use super::{
    boxing,
    character::Character,
    content::Stat,
    curses, health,
    scores::{Fighter, change, fighter, fighters},
    skills,
    state::*,
};
use crate::battle::{Flow, Foresight, Id, Keepsake, Narrator, Outcome, Player, Refusal, Table, Tone, Turn, refuse};

/// What a day's rest restores, before the Constitution bonus.
const DAILY_HP: i32 = 4;
/// Armor is mended this many HP at a time.
const PATCH: i32 = 10;

pub fn conclude(world: &mut World) -> Flow {
    world.strip::<(ExtraAction, Opening)>(Id::TABLE);
    boxing::forget_soft_damage(world)?;
    for id in world.figures().collect::<Vec<_>>() {
        world.strip::<(Stunned, Shoved, Held, Pinned, Grappled, Regrouping, Praying)>(id);
        world.put(id, (Doings::default(), Blessings::default()));
        let amount = fighter(world, id)?.wounds.deferred;
        if amount > 0 && !world.has::<Dead>(id) {
            change(world, id, |wounds: &mut Wounds| (wounds.lost, wounds.deferred) = (wounds.lost + amount, 0));
            world.hurt(id, None, amount);
            world.say(Tone::Blow, |world| format!("{} feels the {amount} damage that was deferred.", world.name(id)));
            health::take_stock(world, id)?;
        }
        let figure = fighter(world, id)?;
        if !figure.is::<Dead>() && !figure.sheet.checks.is_empty() && world.player(figure.side()) == Player::Person {
            world.say(Tone::Quiet, |world| {
                let checks = world.of::<Sheet>(id).into_iter().flat_map(|sheet| &sheet.0.checks);
                let checks: Vec<_> = checks.map(|(skill, count)| format!("{count} in {skill}")).collect();
                format!("{}'s skill checks: {}.", world.name(id), checks.join(", "))
            });
        }
        skills::advance(world, id);
    }
    Ok(())
}

/// The first side that a person plays and that has anyone standing.
pub fn turn(world: &World) -> Option<Turn> {
    let standing = || fighters(world).filter(Fighter::is_up);
    let side = standing().map(|figure| figure.side()).find(|&side| world.player(side) == Player::Person)?;
    Some(Turn {
        side,
        figures: standing().filter(|figure| figure.side() == side).map(|figure| figure.id).collect(),
        instruction: "Bind wounds, pray, mend armor and rest. Click a friend to act as that one. Skills are rolled from the sheet.",
        pass: "Tend the party",
        wasteful: false,
    })
}

pub fn is_over(world: &World) -> bool {
    world.has::<Outcome>(Id::TABLE)
}

/// A day passes for everyone on its side.
pub fn rest(world: &mut World, id: Id) -> Flow {
    let side = world.side(id);
    let living = fighters(world).filter(|figure| figure.side() == side && !figure.is::<Dead>());
    let party: Vec<_> = living.map(|figure| (figure.id, DAILY_HP + figure.bonus(Stat::Constitution))).collect();
    world.say(Tone::Grave, |world| format!("The {} rest for a day.", world.side_name(side)));
    for (id, amount) in party {
        if fighter(world, id)?.wounds.lost > 0 {
            let healed = health::restore(world, id, amount)?;
            world.say(Tone::Plain, |world| format!("{} regains {healed} HP.", world.name(id)));
            health::take_stock(world, id)?;
        }
        // By now the wounds are too old for First Aid.
        change(world, id, |wounds: &mut Wounds| wounds.fresh = 0);
        world.put(id, Today::default());
        change(world, id, |cursed: &mut Cursed| cursed.curse.days = cursed.curse.days.saturating_sub(1));
        if world.of::<Cursed>(id).is_some_and(|cursed| cursed.curse.days == 0) {
            curses::lift(world, id);
        }
    }
    Ok(())
}

/// As much as it can pay for: the armor HP restored, and the cost.
pub fn estimate(figure: &Fighter) -> Result<(i32, i32), Refusal> {
    let Some(armor) = figure.armor().filter(|_| figure.kit.armor_damage > 0) else {
        return refuse("It has no damaged armor.");
    };
    let (rate, needed) = (i32::from(armor.repair), (figure.kit.armor_damage + PATCH - 1) / PATCH);
    match i32::from(figure.sheet.silver).checked_div(rate).map_or(needed, |affordable| affordable.min(needed)) {
        0 => refuse(format!("Repairs cost {rate} sp for each {PATCH} HP, and it has {}.", figure.sheet.silver)),
        patches => Ok(((patches * PATCH).min(figure.kit.armor_damage), patches * rate)),
    }
}

pub fn repair(world: &mut World, id: Id) -> Flow {
    let (mended, cost) = estimate(&fighter(world, id)?)?;
    world.foresee(|_, forecast| forecast.effect = format!("{mended} armor HP for {cost} sp."));
    change(world, id, |kit: &mut Kit| kit.armor_damage -= mended);
    change(world, id, |Sheet(sheet)| sheet.silver -= cost as u16);
    world.say(Tone::Plain, |world| format!("{} has {mended} HP of armor repaired for {cost} sp.", world.name(id)));
    Ok(())
}

/// Its own file, with what the fight has taught it and cost it. The dead keep nothing.
pub fn keepsake(figure: &Fighter) -> Option<Keepsake> {
    let Origin { file, character } = figure.get().filter(|_| !figure.is::<Dead>())?;
    let mut kept: Character = character.clone();
    for (&skill, &raised) in &figure.sheet.raised {
        let earned = raised.saturating_sub(kept.raised.insert(skill, raised).unwrap_or(0));
        kept.skills.insert(skill, character.level(skill) + earned);
    }
    kept.checks =
        figure.sheet.checks.iter().filter(|(_, count)| **count > 0).map(|(skill, count)| (*skill, *count)).collect();
    (kept.silver, kept.cursed) = (figure.sheet.silver, figure.get::<Cursed>().map(|cursed| cursed.curse));
    kept.wounds = figure.wounds.lost.clamp(0, kept.full_hp() + kept.stun_check() - 1) as u16;
    if figure.kit.armor == kept.armor {
        kept.armor_damage = figure.kit.armor_damage as u16;
    }
    Some(Keepsake { file: *file, text: kept.to_text(), is_dead: false })
}
