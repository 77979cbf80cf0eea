//! What Disciplines, spells and runestones add to an attack and to its hit.

use bevy_ecs::prelude::*;

use super::{
    super::{
        aim::{Line, Mode},
        checks::{Check, Contender, Opposed},
        content::{Arms, Build, Effect, Reach, Weapon},
        damage::{Hit, Toll},
        facing::Sector,
        health,
        scene::Scene,
        scores::{Combatant, combatant, effects},
        state::{Berserk, Doings, Grappled, Prone, Stats},
        travel,
    },
    flurry,
};
use crate::{
    battle::{Asking, Flow, Id, Narrator, Prompt, Table, Tone},
    grid::Grid,
};

/// What its Weapon Masteries give: to hit, and to damage.
pub fn masteries(figure: &Combatant, weapon: &Weapon) -> (i32, i32) {
    let in_class = |class| figure.stats.masteries.iter().filter(|&&learnt| Some(learnt) == class).count() as i32;
    let count = if weapon.unmastered { 0 } else { in_class(Some(weapon.class)).max(in_class(weapon.also)) };
    let damage = count.min(figure.declared().mastery_damage.into());
    (count - damage, damage)
}

fn is_raging(figure: &Combatant, line: &Line) -> bool {
    (line.mode.is_melee() || line.mode == Mode::Thrown) && figure.is::<Berserk>()
}

pub fn add_to_hit(figure: &Combatant, line: &Line, weapon: &Weapon, check: &mut Check) {
    for (name, effect) in figure.effects_with(weapon) {
        match effect {
            Effect::AttackWith { arms, ad } if arms.include(weapon) => check.ad.add(ad, name, "Abilities"),
            Effect::ThrownWeapons(ad) if line.mode == Mode::Thrown => check.ad.add(ad, name, "Abilities"),
            Effect::Mastery => check.ad.add(masteries(figure, weapon).0, name, "Abilities"),
            Effect::Clumsy(by) => check.clumsiness += i32::from(by),
            Effect::Berserk(_) => check.fortune |= is_raging(figure, line),
            _ => {}
        }
    }
}

/// Whether a success icon is as good as the Crit face.
pub fn is_keen(figure: &Combatant, weapon: &Weapon) -> bool {
    let least = effects!(figure, Effect::Keen { arms, least_ad } if arms.include(weapon) => i32::from(least_ad)).min();
    least.is_some_and(|least| figure.base_ad().total() >= least && !figure.is::<Grappled>())
}

/// It has closed with the target this turn, or let the target close with it.
pub fn is_charge(figure: &Combatant, line: &Line, weapon: &Weapon) -> bool {
    let has_closed = |doings: Doings| doings.moved > Some(0) && !doings.began_embattled;
    let was_let_pass = || {
        figure.declared().lets_pass
            && weapon.reach == Reach::Two
            && figure.world.of(line.target).copied().is_some_and(has_closed)
    };
    effects!(figure, Effect::Charge(class) => class).any(|class| weapon.is(class))
        && line.mode.is_melee()
        && line.distance() == 1
        && (has_closed(figure.doings()) || was_let_pass())
}

/// The attacker and a standing ally are beside the target, on one straight row through it.
fn is_flanked(world: &World, line: &Line) -> bool {
    let scene = Scene::of(world);
    let (Ok(by), Ok(target)) = (scene.piece(line.by), scene.piece(line.target)) else { return false };
    let opposite = |(from, to)| {
        let way = Grid::Hex.direction(from, to)?;
        std::iter::successors(Some(to), |&cell| Some(Grid::Hex.step(cell, way)))
            .find(|cell| !target.cells.contains(cell))
    };
    let pairs = by.cells.iter().flat_map(|&from| target.cells.iter().map(move |&to| (from, to)));
    pairs.filter_map(opposite).any(|cell| scene.allies(by).any(|ally| ally.is_standing() && ally.cells.contains(&cell)))
}

pub fn add_damage(figure: &Combatant, line: &Line, weapon: &Weapon, hit: &Hit, toll: &mut Toll) {
    let is_exposed = || line.sector != Sector::Front || figure.world.has::<Prone>(line.target);
    for (name, effect) in figure.effects_with(weapon) {
        match effect {
            Effect::DamageWith { arms, bonus } if arms.include(weapon) => toll.bonus.add(bonus, name, "Abilities"),
            Effect::Mastery => toll.bonus.add(masteries(figure, weapon).1, name, "Abilities"),
            Effect::Berserk(_) if is_raging(figure, line) => toll.bonus.add(figure.might() / 2, name, "Abilities"),
            Effect::MeleeDice(dice) if line.mode.is_melee() => toll.dice.push((name, dice)),
            _ if hit.is_stray => {}
            Effect::QuickMarksman(bonus) if flurry::is_aimed(figure, weapon) => {
                toll.bonus.add(bonus, name, "Abilities")
            }
            Effect::Stealth { dice, in_pile }
                if Arms::OneHanded.include(weapon) && is_exposed() && (in_pile || !figure.is::<Grappled>()) =>
            {
                toll.dice.push((name, dice));
            }
            Effect::Flanking(dice)
                if (hit.is_first || figure.has_effect(Effect::FlanksEveryAttack)) && is_flanked(figure.world, line) =>
            {
                toll.dice.push((name, dice));
            }
            _ => {}
        }
    }
}

pub fn sunder(world: &mut World, by: Id, victim: Id, weapon: &Weapon) -> Flow {
    let most = effects!(combatant(world, by)?, Effect::Sunder { class, by } if weapon.is(class) => i32::from(by)).max();
    let lost = most.map_or(Ok(0), |most| combatant(world, victim).map(|victim| victim.worn().total().min(most)))?;
    if let Some(stats) = world.edit::<Stats>(victim).filter(|_| lost > 0) {
        stats.sundered = stats.sundered.saturating_add(lost as u8);
        world.call(victim, "Sundered");
        world.say(Tone::Blow, |world| format!("{} loses {lost} armor for good.", world.name(victim)));
    }
    Ok(())
}

/// The damage that the attacker gives up for a try at tripping, if it is to have one.
pub fn offer_trip(world: &mut World, line: &Line, weapon: &Weapon) -> Flow<Option<i8>> {
    let cost = effects!(combatant(world, line.by)?, Effect::Trip { arms, cost } if arms.include(weapon) => cost).min();
    let Some(cost) = cost.filter(|_| line.mode.is_melee() && !world.has::<Prone>(line.target)) else { return Ok(None) };
    let prompt = |world: &World| {
        let text =
            format!("Does {} give up {cost} damage to try to trip {}?", world.name(line.by), world.name(line.target));
        Prompt::new(text, ["Full damage", "Try to trip"])
    };
    let advice = usize::from(combatant(world, line.target)?.hp() > weapon.damage.most());
    Ok((cost <= 0 || world.choose(world.side(line.by), "trip", 2, advice, prompt)? == 1).then_some(cost))
}

pub fn trip(world: &mut World, by: Id, victim: Id) -> Flow {
    let (Ok(tripper), Ok(figure)) = (combatant(world, by), combatant(world, victim)) else { return Ok(()) };
    if figure.is::<Prone>() {
        return Ok(());
    }
    let aggressor = Contender::new(world, by, tripper.base_ad().total());
    let defender = Contender::new(world, victim, figure.base_ad().total() + 2);
    let defenses = (figure.stats.build == Build::FourLegged).then_some((victim, "four legs")).into_iter().collect();
    let falls = Opposed { what: "Trip", aggressor, defender, heroes_roll_ties: false, defenses }.roll(world)?.passed;
    world.say(Tone::Blow, |world| {
        format!("{} {}.", world.name(victim), if falls { "is tripped" } else { "keeps its feet" })
    });
    if falls {
        travel::knock_prone(world, victim);
    }
    Ok(())
}

/// After the Crit face.
pub fn drain(world: &mut World, by: Id, weapon: &Weapon) -> Flow {
    let Ok(figure) = combatant(world, by) else { return Ok(()) };
    let drained = |(name, effect)| if let Effect::Vampiric(dice) = effect { Some((name, dice)) } else { None };
    let found = figure.effects_with(weapon).find_map(drained);
    found.map_or(Ok(()), |(name, dice)| health::roll_healing(world, by, by, name, dice))
}
