//! Spells that last: taking hold, upkeep, and the many ways that they end.

use bevy_ecs::prelude::*;

use super::{
    super::{
        aim::Mode,
        charms,
        checks::Check,
        content::{Content, Effect, Limit, Score, Spell, SpellEffect},
        force, health, order,
        scene::Scene,
        scores::{Combatant, combatant, note},
        state::*,
        tactics, travel,
    },
    casting::Casting,
    conjuring, fields, guise, limits,
};
use crate::{
    battle::{
        Aim, Asking, Dice, Flow, Foresight, Id, Narrator, Offer, Player, Prompt, Refusal, Table, Tone, Worth, refuse,
    },
    files::Name,
    grid::{Cell, Grid},
};

pub const UPKEEP: &str = "Dropping a spell";
/// With this few hit points left, keeping a spell up is worth a second thought.
const LOW_HP: i32 = 3;

/// The spells in effect. What a potion left is not among them.
pub fn all(world: &World) -> impl Iterator<Item = (Id, &Ongoing, &Spell)> {
    let content: &Content = world.resource();
    world.all::<Ongoing>().filter_map(|(id, ongoing)| Some((id, ongoing, content.spells.get(ongoing.spell)?)))
}

fn matching(world: &World, test: impl Fn(&Ongoing, &Spell) -> bool) -> Vec<Id> {
    all(world).filter(|(_, ongoing, spell)| test(ongoing, spell)).map(|(id, ..)| id).collect()
}

/// Gives a figure the conditions of the spells that are on it, and no others.
fn refresh(world: &mut World, id: Id) {
    let has = |effect| all(world).any(|(_, ongoing, spell)| ongoing.on == id && spell.does(&effect));
    let (is_blurred, is_lucky) = (has(SpellEffect::Blur), has(SpellEffect::Fortune));
    charms::mark(world, id, is_blurred, Blurred);
    charms::mark(world, id, is_lucky, Lucky);
    charms::refresh(world, id);
}

/// Starts something that lasts, with the hit points that it lends.
pub fn lend(world: &mut World, ongoing: Ongoing) {
    let is_up = combatant(world, ongoing.on).is_ok_and(|figure| figure.is_conscious());
    let might = match ongoing.chosen.map(|effect| effect.times(ongoing.power)) {
        Some(Effect::Boost(Score::Might, by)) => by.max(0) as u16,
        _ => 0,
    };
    let lent = if is_up { ongoing.lent.saturating_add(might) } else { 0 };
    if let Some(harm) = world.edit::<Harm>(ongoing.on) {
        harm.lent = harm.lent.saturating_add(lent);
    }
    world.create(Ongoing { lent, ..ongoing });
    refresh(world, ongoing.on);
}

/// Recasting refreshes.
pub fn bind(world: &mut World, casting: &Casting, on: Id) -> Flow {
    let spell = &casting.spell;
    end_those(world, |earlier, _| {
        earlier.spell == spell.name && (earlier.on == on || (spell.sole && earlier.caster == casting.caster))
    });
    lend(world, casting.ongoing(world, on));
    if spell.only.contains(&Limit::OnceADay) {
        let HadToday(had) = world.of(on).cloned().unwrap_or_default();
        world.put(on, HadToday([had, vec![spell.name]].concat()));
    }
    take_hold(world, casting.caster, spell, on)
}

fn take_hold(world: &mut World, caster: Id, spell: &Spell, on: Id) -> Flow {
    let grants = |effect| spell.does(&SpellEffect::Grant(effect));
    if grants(Effect::Asleep) || grants(Effect::Paralysed) {
        world.strip::<(Defending, Delayed)>(on);
    }
    if grants(Effect::Asleep) || (grants(Effect::Paralysed) && world.has::<Flying>(on)) {
        travel::knock_prone(world, on);
    }
    regenerate(world, caster, spell, on)
}

fn regenerate(world: &mut World, caster: Id, spell: &Spell, on: Id) -> Flow {
    spell.effects.iter().try_for_each(|effect| match effect {
        SpellEffect::Grant(Effect::Regenerates(dice)) => {
            health::roll_healing(world, caster, on, spell.name.as_str(), *dice)
        }
        _ => Ok(()),
    })
}

fn end(world: &mut World, id: Id) {
    let Some(&ongoing) = world.of::<Ongoing>(id) else { return };
    let effects =
        world.resource::<Content>().spells.get(ongoing.spell).map(|spell| spell.effects.clone()).unwrap_or_default();
    world.destroy(id);
    for effect in effects {
        match effect {
            SpellEffect::Summon(_) | SpellEffect::Image(_) if world.has::<Summoned>(ongoing.on) => {
                health::vanish(world, ongoing.on)
            }
            SpellEffect::Raise { .. } if world.has::<Minion>(ongoing.on) && !world.has::<Dead>(ongoing.on) => {
                health::lose(world, ongoing.on)
            }
            SpellEffect::Guise(_) => guise::shed(world, ongoing.on),
            SpellEffect::Control => conjuring::release(world, ongoing.on),
            SpellEffect::Field(_) => fields::tidy(world),
            _ => {}
        }
    }
    refresh(world, ongoing.on);
    // What it wears comes back with its own shape, and may bring hit points.
    health::reconsider(world, ongoing.on);
}

pub fn end_those(world: &mut World, test: impl Fn(&Ongoing, &Spell) -> bool) {
    matching(world, test).into_iter().for_each(|id| end(world, id));
}

/// Ends all that a figure cast, and all that is on it.
pub fn end_all(world: &mut World, figure: Id) {
    end_those(world, |ongoing, _| ongoing.caster == figure || ongoing.on == figure);
}

/// A new day ends what potions did for a figure.
pub fn end_potions(world: &mut World, on: Id) {
    let is_potion =
        |ongoing: &Ongoing| ongoing.on == on && world.resource::<Content>().items.get(ongoing.spell).is_some();
    let drunk: Vec<_> = world.all::<Ongoing>().filter(|(_, ongoing)| is_potion(ongoing)).map(|(id, _)| id).collect();
    drunk.into_iter().for_each(|id| end(world, id));
}

/// Between fights, all the turns that a spell lasts go by at once.
pub fn run_out(world: &mut World, casting: &Casting, on: Id) -> Flow {
    let Some(turns) = casting.lasts else { return Ok(()) };
    (1..turns).try_for_each(|_| regenerate(world, casting.caster, &casting.spell, on))?;
    end_those(world, |ongoing, _| ongoing.on == on && ongoing.spell == casting.spell.name);
    Ok(())
}

/// Ends those spells on a figure that give it some effect.
pub fn end_granting(world: &mut World, on: Id, test: impl Fn(Effect) -> bool) {
    let grants = |effect: &SpellEffect| matches!(effect, SpellEffect::Grant(effect) if test(*effect));
    end_those(world, |ongoing, spell| ongoing.on == on && spell.effects.iter().any(grants));
}

pub fn spend_luck(world: &mut World, figure: Id) {
    end_those(world, |ongoing, spell| ongoing.on == figure && spell.does(&SpellEffect::Fortune));
    world.strip::<Lucky>(figure);
}

/// A hit or a spell wakes a sleeper. True if it has popped an image.
pub fn disturb(world: &mut World, id: Id) -> bool {
    let Ok(figure) = combatant(world, id) else { return true };
    let is_image = figure.stats.is_image;
    if is_image {
        health::vanish(world, id);
    } else if figure.has_charm(Effect::Asleep) {
        end_granting(world, id, |effect| effect == Effect::Asleep);
        world.say(Tone::Plain, |world| format!("{} wakes.", world.name(id)));
    }
    is_image
}

pub fn wake(world: &mut World, by: Id, sleeper: Id) -> Flow {
    let scene = Scene::of(world);
    let (piece, other) = (scene.piece(by)?, scene.piece(sleeper)?);
    if !combatant(world, sleeper)?.has_charm(Effect::Asleep) || piece.gap(other) > 1 || piece.side != other.side {
        return refuse("It can wake a sleeping friend who is beside it.");
    }
    disturb(world, sleeper);
    Ok(())
}

pub fn dispel(world: &mut World, caster: Id, cell: Cell, range: u8) {
    let is_own = world.size(caster).cells(world.pose(caster)).contains(&cell);
    let cells: Vec<Cell> = Grid::Hex.within(cell, if is_own { range.into() } else { 0 }).collect();
    let emptied = fields::clear(world, &cells);
    let caught = fields::figures_in(world, &cells);
    caught.iter().for_each(|&id| world.strip::<(Terrified, Chilled)>(id));
    end_those(world, |ongoing, _| caught.contains(&ongoing.on) || emptied.contains(&ongoing.on));
    fields::tidy(world);
}

/// Ends a caster's spell: on one figure or hex, or wherever it is.
pub fn cancel(world: &mut World, caster: Id, name: Name, aim: &Aim) -> Flow {
    let is_aimed_at = |on: Id| match aim {
        Aim::Figure(target) => on == *target,
        Aim::Cell(cell) => world.of::<Field>(on).map_or(world.pose(on).at == *cell, |field| field.cells.contains(cell)),
        _ => true,
    };
    let ids = matching(world, |ongoing, spell| {
        ongoing.caster == caster && spell.name == name && is_cancellable(spell) && is_aimed_at(ongoing.on)
    });
    if ids.is_empty() {
        return refuse("It has no such spell there that it can let go.");
    }
    world.say(Tone::Plain, |world| format!("{} lets {name} go.", world.name(caster)));
    ids.into_iter().for_each(|id| end(world, id));
    Ok(())
}

/// Leaving a guise takes time.
pub fn is_cancellable(spell: &Spell) -> bool {
    !spell.effects.iter().any(|effect| matches!(effect, SpellEffect::Guise(_)))
}

/// At the start of the caster's slot: spells run out, or are paid for and do their work, or are let go.
pub fn upkeep(world: &mut World, caster: Id) -> Flow {
    for id in matching(world, |ongoing, _| ongoing.caster == caster && ongoing.since < world.round()) {
        let (Some(&ongoing), Ok(figure)) = (world.of::<Ongoing>(id), combatant(world, caster)) else { continue };
        let Some(spell) = figure.content.spells.get(ongoing.spell) else { continue };
        let (name, turns) = (spell.name, world.round() - ongoing.since);
        let is_slow = spell.slow_upkeep || figure.has_effect(Effect::SlowUpkeep(spell.school));
        let due = if is_slow && turns % 2 == 1 { 0 } else { i32::from(spell.upkeep) * i32::from(ongoing.power.max(1)) };
        let needs_will = spell.upkeep > 0 || spell.effects.iter().any(|effect| matches!(effect, SpellEffect::Image(_)));
        let is_over =
            ongoing.lasts.is_some_and(|lasts| turns >= lasts.into()) || (needs_will && !figure.is_conscious());
        let mends = spell
            .effects
            .iter()
            .any(|it| matches!(it, SpellEffect::Grant(Effect::Regenerates(_))))
            .then(|| spell.clone());
        let (side, left) = (world.side(caster), figure.hp() - due);
        // A person is only troubled when it matters, having the spell's own button to end it with.
        let offer = Offer {
            kind: UPKEEP,
            worth: if left < LOW_HP { Worth::Matters } else { Worth::Pointless },
            replies: 2,
            best: 1,
        };
        let prompt = |world: &World| {
            let text = format!("Keeping {name} up would leave {} on {left} HP.", world.name(caster));
            Prompt::new(text, [format!("Pay {due} Exhaustion"), "Let it go".into()]).put_to(caster)
        };
        let is_idle = due > 0 && world.player(side) == Player::Computer && tactics::is_idle(world, &ongoing, spell);
        if is_over || is_idle || (due > 0 && world.offer(side, offer, prompt)? == 1) {
            world.say(Tone::Quiet, |world| format!("{}'s {name} ends.", world.name(caster)));
            end(world, id);
            continue;
        }
        fields::pulse(world, id, false)?;
        mends.map_or(Ok(()), |spell| regenerate(world, caster, &spell, ongoing.on))?;
        if due > 0 && !world.has::<Dead>(caster) {
            world.say(Tone::Quiet, |world| format!("{} takes {due} Exhaustion to keep up {name}.", world.name(caster)));
            health::exhaust(world, caster, due);
        }
    }
    Ok(())
}

/// The spells of its that a figure could prolong or move.
pub fn reworkable<'w>(figure: &Combatant<'w>) -> impl Iterator<Item = (Id, &'w Ongoing, &'w Spell)> {
    let figure = *figure;
    all(figure.world).filter(move |(_, ongoing, spell)| {
        ongoing.caster == figure.id && spell.is_charm() && figure.has_effect(Effect::Rework(spell.school))
    })
}

pub fn may_rework(figure: &Combatant, name: Name) -> Result<(), Refusal> {
    if !reworkable(figure).any(|(.., spell)| spell.name == name) {
        refuse("It has no such spell that it can rework.")
    } else if figure.ran() || figure.doings().reworked {
        refuse("That is done once a turn, with a move of one hex or none.")
    } else {
        Ok(())
    }
}

/// On its victim this adds a turn. On another foe it moves the spell there.
pub fn rework(world: &mut World, caster: Id, name: Name, target: Id) -> Flow {
    let figure = combatant(world, caster)?;
    let theirs = reworkable(&figure).filter(|(.., spell)| spell.name == name);
    let Some((id, &ongoing, spell)) = theirs.max_by_key(|(_, ongoing, _)| ongoing.on == target) else {
        return refuse("It has no such spell.");
    };
    let (spell, is_moved) = (spell.clone(), ongoing.on != target);
    if is_moved {
        limits::aim_at(world, caster, &spell, target)?;
    } else if ongoing.lasts.is_none() {
        return refuse("That spell does not run out.");
    }
    let scene = Scene::of(world);
    let mut check = Check::of(world, caster, "Reworking", Score::Knowledge, 0)?;
    check.ad.add(
        Mode::ThrownSpell.range_penalty(scene.piece(caster)?.gap(scene.piece(target)?)),
        "Range",
        "Distance Increments",
    );
    check.foresee(world);
    world.foresee(|_, forecast| {
        forecast.effect = format!("{name} {}", if is_moved { "moves to this foe" } else { "lasts a turn more" })
    });
    let passed = check.roll(world)?.passed;
    world.verdict(passed)?;
    note(world, caster, |doings| (doings.reworked, doings.moved) = (true, doings.moved.or(Some(0))));
    world.say(Tone::Plain, |world| match (passed, is_moved) {
        (false, _) => format!("{} fails to rework {name}.", world.name(caster)),
        (_, true) => format!("{} moves {name} onto {}.", world.name(caster), world.name(target)),
        _ => format!("{} draws {name} out for another turn.", world.name(caster)),
    });
    if passed && !is_moved {
        world.put(id, Ongoing { lasts: ongoing.lasts.map(|turns| turns.saturating_add(1)), ..ongoing });
    } else if passed {
        end(world, id);
        if !disturb(world, target) {
            lend(world, Ongoing { on: target, ..ongoing });
            take_hold(world, caster, &spell, target)?;
        }
    }
    Ok(())
}

/// What must follow once spells have come and gone: those left in the air fall, and a slot that is void closes.
pub fn settle(world: &mut World) -> Flow {
    let is_stranded = |&id: &Id| combatant(world, id).is_ok_and(|figure| figure.flight().is_none());
    for id in world.all::<Flying>().map(|(id, _)| id).filter(is_stranded).collect::<Vec<_>>() {
        force::fall(world, id, Dice::of(2, 6))?;
    }
    order::close_if_void(world);
    Ok(())
}
