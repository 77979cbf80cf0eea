//! Wounds, Exhaustion, unconsciousness and death.

use bevy_ecs::prelude::*;

use super::{
    charms, grapple,
    karma::{Stakes, with_karma},
    magic::lasting,
    scores::{Combatant, combatant, note},
    state::*,
    travel,
};
use crate::battle::{Dice, Event, Flow, Id, Narrator, Out, Roller, Rolls, Table, Tone};

/// In Adventure Mode a hero dies at this many hit points.
const DEATH: i32 = -5;

fn plus(count: u16, more: i32) -> u16 {
    (i32::from(count) + more).clamp(0, u16::MAX.into()) as u16
}

/// What is left of some harm once lent hit points have taken their share.
fn past_lent(harm: &mut Harm, amount: i32) -> i32 {
    let taken = amount.clamp(0, harm.lent.into());
    harm.lent = plus(harm.lent, -taken);
    amount - taken
}

pub fn wound(world: &mut World, id: Id, amount: i32, by: Option<Id>) {
    world.hurt(id, by, amount);
    if let Some((grudges, by)) = world.edit::<Grudges>(id).zip(by) {
        let so_far = grudges.damage.entry(by).or_default();
        *so_far = plus(*so_far, amount);
    }
    if let Some(harm) = world.edit::<Harm>(id) {
        harm.wounds = plus(harm.wounds, past_lent(harm, amount));
    }
    succumb(world, id);
}

pub fn exhaust(world: &mut World, id: Id, amount: i32) {
    if let Some(harm) = world.edit::<Harm>(id).filter(|_| amount > 0) {
        harm.exhaustion = plus(harm.exhaustion, past_lent(harm, amount));
        world.hurt(id, None, amount);
        succumb(world, id);
    }
}

/// Healing removes wounds only. A hero who wakes stays prone, and cannot act until next turn.
pub fn heal(world: &mut World, id: Id, amount: i32) {
    let can_heal = combatant(world, id).is_ok_and(|figure| !figure.is_zombie() && !figure.is::<Dead>());
    let Some(harm) = world.edit::<Harm>(id).filter(|_| can_heal) else { return };
    let amount = amount.clamp(0, harm.wounds.into());
    harm.wounds = plus(harm.wounds, -amount);
    world.emit(|_| Event::Healed { figure: id, amount });
    come_round(world, id);
}

fn come_round(world: &mut World, id: Id) {
    if combatant(world, id).is_ok_and(|figure| figure.is::<Unconscious>() && figure.hp() > 0) {
        world.strip::<(Unconscious, Out)>(id);
        if world.has::<Camp>(Id::TABLE) {
            world.strip::<Prone>(id);
        }
        note(world, id, |doings| doings.acted = true);
        world.say(Tone::Plain, |world| format!("{} comes round.", world.name(id)));
    }
}

/// After its hit points have changed by neither harm nor healing.
pub fn reconsider(world: &mut World, id: Id) {
    come_round(world, id);
    succumb(world, id);
}

/// The best of so many rolls, with Karma on offer.
pub fn roll_cure(world: &mut World, roller: Id, what: &'static str, dice: Dice, rolls: u8) -> Flow<i32> {
    let roll = |world: &mut World| {
        let caption = |_: &World| format!("{what}: {dice}");
        let rolls =
            (0..rolls).map(|_| world.roll_dice(Roller::Figure(roller), dice, &caption)).collect::<Flow<Vec<_>>>()?;
        let best = rolls.iter().map(|(total, _)| *total).max().unwrap_or(0);
        let dice: Vec<_> = rolls.iter().flat_map(|(_, faces)| faces).map(|(die, face)| die.show(*face)).collect();
        if !dice.is_empty() {
            let result = format!("Heals {best}");
            world.emit(|world| Event::Rolled {
                figure: Some(roller),
                caption: caption(world),
                dice,
                result,
                passed: None,
            });
        }
        Ok(best)
    };
    let side = world.side(roller);
    let is_poor = |healed: i32| 2 * healed < dice.least() + dice.most();
    with_karma(world, "Healing", roll, |&healed| Stakes {
        against: Some(side).filter(|_| is_poor(healed)),
        matters: false,
    })
}

pub fn roll_healing(world: &mut World, roller: Id, patient: Id, what: &'static str, dice: Dice) -> Flow {
    let healed = roll_cure(world, roller, what, dice, 1)?;
    world.say(Tone::Plain, |world| format!("{what} heals {} by up to {healed}.", world.name(patient)));
    heal(world, patient, healed);
    Ok(())
}

/// The hit points that would bring a dead figure back: from barely living to awake.
pub fn revival(dead: &Combatant) -> std::ops::RangeInclusive<i32> {
    let awake = (1 - dead.hp()).max(1);
    (if dead.is::<Hero>() { (awake + DEATH).max(1) } else { awake })..=awake
}

/// Gives back wounds and then Exhaustion, and life itself if that is enough.
pub fn revive(world: &mut World, id: Id, amount: i32) {
    let Ok(figure) = combatant(world, id) else { return };
    let harm = figure.get::<Harm>().copied().unwrap_or_default();
    let (healed, hp) = (amount.min(harm.wounds.into()), figure.hp());
    let rested = (amount - healed).min(harm.exhaustion.into());
    if figure.is::<Dead>() && hp + healed + rested > if figure.is::<Hero>() { DEATH } else { 0 } {
        world.strip::<(Dead, Minion)>(id);
        world.put(id, Unconscious);
    }
    world.put(id, Harm { wounds: plus(harm.wounds, -healed), exhaustion: plus(harm.exhaustion, -rested), ..harm });
    world.emit(|_| Event::Healed { figure: id, amount: healed + rested });
    come_round(world, id);
}

/// Takes away all that it has left, as a fall into a pit does.
pub fn lose(world: &mut World, id: Id) {
    let hp = combatant(world, id).map_or(0, |figure| figure.hp());
    wound(world, id, hp - DEATH, None);
}

fn succumb(world: &mut World, id: Id) {
    let Ok(figure) = combatant(world, id) else { return };
    let hp = figure.hp();
    let is_companion = || figure.get::<Minion>().is_some_and(|minion| minion.bond == Bond::Friendship);
    let survives = hp <= 0 && (figure.is::<Hero>() || is_companion()) && (hp > DEATH || figure.is::<Saga>());
    if hp > 0 || figure.is::<Dead>() || (survives && figure.is::<Unconscious>()) {
        return;
    }
    if figure.is::<Summoned>() {
        return vanish(world, id);
    }
    world.put(id, Out);
    travel::knock_prone(world, id);
    world.strip::<(Defending, Embattled, Delayed, Stunned, Pinned, Unconscious, Berserk, Terrified, Chilled)>(id);
    charms::refresh(world, id);
    grapple::leave_pile(world, id);
    world.call(id, if survives { "Unconscious" } else { "Slain" });
    world.say(Tone::Grave, |world| {
        format!("{} {}.", world.name(id), if survives { "falls unconscious" } else { "dies" })
    });
    if survives {
        world.put(id, Unconscious);
        world.moment("unconscious");
    } else {
        world.put(id, Dead);
        world.strip::<(Bleeding, Poisoned)>(id);
        lasting::end_all(world, id);
        // Its animal has no reason to stay.
        super::disciplines::minions::of(world, id, Bond::Friendship)
            .into_iter()
            .for_each(|animal| vanish(world, animal));
    }
}

/// A summoned creature leaves no body.
pub fn vanish(world: &mut World, id: Id) {
    world.call(id, "Gone");
    world.say(Tone::Plain, |world| format!("{} fades away.", world.name(id)));
    grapple::leave_pile(world, id);
    world.destroy(id);
    lasting::end_all(world, id);
}
