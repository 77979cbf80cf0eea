//! What each spell does once it has got through.

use bevy_ecs::prelude::*;

use super::{
    super::{
        checks::{Chart, Check, Lower, locate, tell, throw},
        content::{self, Edge, Fright, Grade, Part, SpellEffect, Stat},
        fighter::{Fighter, fighter},
        health,
        permit::{Verdict, need},
        state::*,
        statuses,
    },
    Casting, wards,
};
use crate::{
    battle::{Asking, Dice, Figure, Flow, Id, Prompt, Table, Tone},
    files::Name,
};

const ROUNDS_TO_A_TURN: u32 = 25;

fn subject(casting: &Casting, caster: &Fighter) -> Option<Name> {
    caster.sheet.subjects.get(&casting.spell.name).copied()
}

/// The weapon of the target's that a spell would go on.
fn blade(casting: &Casting, caster: &Fighter, target: &Fighter) -> Option<Name> {
    let mut weapons = target.held().filter(|it| !it.is_missile() && it.class != content::Class::Shield);
    let found = match casting.spell.gives() {
        Some(State::Bladesharp) => weapons.find(|it| it.edge != Edge::Blunt),
        _ => weapons.find(|it| subject(casting, caster).is_none_or(|category| category == it.category)),
    };
    found.map(|weapon| weapon.name)
}

fn most_dented(figure: &Fighter) -> Option<Item> {
    let items = figure.kit.hands.iter().flatten().chain(&figure.kit.pack);
    items.filter(|item| item.dents > item.scars + 1).max_by_key(|item| item.dents - item.scars).copied()
}

/// Whether it could do anything to this target.
pub fn suits(casting: &Casting, caster: &Fighter, target: &Fighter) -> Verdict {
    use SpellEffect::*;
    let has_body = need(!target.is_spirit(), "It has no body.");
    casting.spell.effects.iter().try_for_each(|effect| match effect {
        Heal | HealWound | Treat => {
            health::may_heal(target).and(need(!health::worst_first(target).is_empty(), "It has no wound."))
        }
        HealBody => health::may_heal(target).and(need(!target.vitals.wounds.is_empty(), "It has no wound.")),
        Disrupt(_) | Blast(_) | Tap | Give(State::Palsy) => has_body.clone(),
        Fear => has_body.clone().and(need(!target.vitals.plight.is_senseless, "It is senseless.")),
        Repair => need(most_dented(target).is_some(), "It has nothing that Repair would improve."),
        Neutralize => need(target.vitals.statuses.iter().any(|it| it.magic.is_some()), "No spell is on it."),
        Give(State::Bladesharp | State::TrueWeapon) => {
            need(blade(casting, caster, target).is_some(), "It holds no weapon that the spell suits.")
        }
        Give(State::Commanded) => {
            let is_its_kind = subject(casting, caster).is_none_or(|species| species == target.sheet.species);
            need(target.sheet.beast && is_its_kind, "The spell commands one species of beast, and this is not it.")
        }
        Give(_) | Story => Ok(()),
    })
}

impl Casting<'_> {
    fn status(&self, world: &World, state: State) -> Status {
        let cast = (world.round(), count(world).rank);
        let magic = Some(Magic { spell: self.spell.name, strength: self.strength(), caster: self.caster, cast });
        let rounds = if state == State::Speedart { 1 } else { self.spell.school.rounds() };
        Status { magic, ..Status::of(state, self.points).until(world.round() + rounds - 1) }
    }

    /// One of the target's wounded locations, as its caster picks.
    fn place(&self, world: &mut World, target: Id) -> Flow<Option<Part>> {
        let figure = fighter(world, target)?;
        let parts = health::worst_first(&figure);
        let labels = |world: &World| {
            let figure = fighter(world, target).into_iter();
            figure
                .flat_map(|it| {
                    parts.iter().map(move |part| format!("{} ({} of {})", part.name, it.left(part), it.full(part)))
                })
                .collect::<Vec<_>>()
        };
        let prompt = |world: &World| Prompt::new(format!("Which of {}'s wounds?", world.name(target)), labels(world));
        Ok(parts.get(world.choose(world.side(self.caster), "wound", parts.len(), 0, prompt)?).copied())
    }
}

/// `grade` is that of the roll to overcome the target.
pub fn apply(world: &mut World, casting: &Casting, target: Id, grade: Grade) -> Flow {
    let (by, points) = (casting.caster, i32::from(casting.points));
    for &effect in &casting.spell.effects {
        match effect {
            SpellEffect::Fear => frighten(world, target, grade)?,
            _ if !grade.succeeds() => {}
            SpellEffect::Give(state) => give(world, casting, target, state, grade)?,
            SpellEffect::Disrupt(dice) => harm(world, by, target, dice, false)?,
            SpellEffect::Blast(dice) => {
                harm(world, by, target, (0..points).fold(Dice::default(), |all, _| all.and(dice)), true)?;
            }
            SpellEffect::Heal => {
                let is_kin = fighter(world, by)?.sheet.species == fighter(world, target)?.sheet.species;
                heal(world, casting, target, if is_kin { points } else { points / 2 })?;
            }
            SpellEffect::HealWound => heal(world, casting, target, casting.boost.into())?,
            SpellEffect::HealBody => {
                let healed = health::mend(world, target, i32::MAX, |_, _| true)?;
                tell(world, Tone::Plain, target, format_args!("regains {healed} HP"));
            }
            SpellEffect::Repair => repair(world, casting, target)?,
            SpellEffect::Treat => {
                let on = casting.place(world, target)?.map(|part| part.name);
                statuses::give(world, target, Status { on, until: None, ..casting.status(world, State::Treated) });
                statuses::remove(world, target, |status| status.state == State::Bleeding && points >= 2);
            }
            SpellEffect::Neutralize => neutralize(world, casting, target)?,
            SpellEffect::Tap => tap(world, casting, target)?,
            SpellEffect::Story => {
                tell(world, Tone::Ruling, by, format_args!("'s spell works, and the game master says what comes of it"))
            }
        }
    }
    health::take_stock(world, target)
}

fn harm(world: &mut World, by: Id, target: Id, dice: Dice, is_physical: bool) -> Flow {
    let part = locate(world, by, target, Chart::Missile)?;
    let rolled = throw(world, by, dice, "damage")?;
    let passed = match is_physical {
        true => wards::resist_damage(world, target, rolled)? - fighter(world, target)?.magical_armor(),
        false => rolled,
    };
    let damage = health::capped(&fighter(world, target)?, &part, passed).max(0);
    tell(world, Tone::Blow, target, format_args!("takes {damage} in the {}", Lower(part.name)));
    health::wound(world, target, Some(part.name), damage, Some(by))
}

fn heal(world: &mut World, casting: &Casting, target: Id, most: i32) -> Flow {
    let Some(part) = casting.place(world, target)? else { return Ok(()) };
    let healed = health::mend(world, target, most, |_, wound| wound.at == Some(part.name))?;
    tell(world, Tone::Plain, target, format_args!("regains {healed} HP in the {}", Lower(part.name)));
    Ok(())
}

fn give(world: &mut World, casting: &Casting, id: Id, state: State, grade: Grade) -> Flow {
    let (caster, target, name) = (fighter(world, casting.caster)?, fighter(world, id)?, casting.spell.name);
    let (mut status, side) = (casting.status(world, state), caster.side);
    let is_rival = |other: &Status| {
        state != State::Palsy
            && other.magic.is_some_and(|it| it.spell == name || Some(it.spell) == casting.spell.clashes)
    };
    let rival = target.vitals.statuses.iter().filter(|it| is_rival(it)).find_map(|it| it.magic);
    if let Some((rival, own)) = rival.zip(status.magic).filter(|(rival, own)| rival.strength >= own.strength) {
        if rival.spell != name && (rival.strength, rival.cast) == (own.strength, own.cast) {
            tell(world, Tone::Plain, id, format_args!("'s {} and {name} cancel each other", rival.spell));
            statuses::remove(world, id, is_rival);
        } else {
            tell(world, Tone::Plain, id, format_args!("is under a spell that {name} cannot displace"));
        }
        return Ok(());
    }
    let mut is_too_weak = false;
    match state {
        State::Bladesharp | State::TrueWeapon => status.on = blade(casting, &caster, &target),
        State::Stupefied => is_too_weak = status.power < target.sheet.free_int(target.content),
        State::Befuddled if grade == Grade::Critical => status.state = State::Maddened,
        State::Commanded => status.count = target.status(state).map_or(target.side.0.into(), |earlier| earlier.count),
        State::Palsy => {
            let part = locate(world, casting.caster, id, Chart::Missile)?;
            (status.on, is_too_weak) = (Some(part.name), status.power <= fighter(world, id)?.left(&part));
        }
        _ => {}
    }
    if is_too_weak {
        tell(world, Tone::Plain, id, format_args!("is too much for so weak a spell"));
        return Ok(());
    }
    statuses::remove(world, id, is_rival);
    statuses::give(world, id, status);
    match status.state {
        State::Palsy => status
            .on
            .into_iter()
            .for_each(|part| tell(world, Tone::Blow, id, format_args!("'s {} is palsied", Lower(part)))),
        State::Befuddled | State::Stupefied | State::Maddened | State::Commanded => {
            let fate = match status.state {
                State::Maddened => "takes its friends for foes",
                State::Commanded => "changes sides",
                _ => "stands lost in thought",
            };
            tell(world, Tone::Blow, id, format_args!("{fate}"));
            health::leave_off(world, id)?;
        }
        State::Demoralized => tell(world, Tone::Blow, id, format_args!("loses heart")),
        _ => {}
    }
    if state == State::Commanded {
        change(world, id, |figure: &mut Figure| figure.side = side);
        statuses::give(world, casting.caster, Status::new(State::Commanding).until(world.round() + 1));
    }
    Ok(())
}

fn frighten(world: &mut World, id: Id, grade: Grade) -> Flow {
    let (figure, round) = (fighter(world, id)?, world.round());
    let span = (20 - figure.stat(Stat::Con)).max(1) as u32;
    match figure.content.tables.fear.get(&grade) {
        Some(Fright::Dies) => return health::die(world, id),
        Some(Fright::Collapses) => {
            if !Check::characteristic(&figure, Stat::Con, 5, "surviving the fright").passes(world)? {
                return health::die(world, id);
            }
            statuses::give(world, id, Status::new(State::Collapsed).until(round + span * ROUNDS_TO_A_TURN - 1));
            tell(world, Tone::Grave, id, format_args!("collapses in terror, for {span} full turns"));
        }
        Some(fright) if *fright == Fright::Demoralized || figure.sheet.beast => {
            let until = round + span - 1;
            // A fright must not cut short a longer loss of heart.
            if figure.status(State::Demoralized).is_none_or(|earlier| earlier.until.is_some_and(|end| end < until)) {
                statuses::give(world, id, Status::new(State::Demoralized).until(until));
            }
            tell(world, Tone::Blow, id, format_args!("is Demoralized for {span} rounds"));
        }
        _ => {}
    }
    Ok(())
}

/// The mend always leaves one point that cannot be made good.
fn repair(world: &mut World, casting: &Casting, id: Id) -> Flow {
    let Some(item) = most_dented(&fighter(world, id)?) else { return Ok(()) };
    let mended = throw(world, casting.caster, Dice::of(casting.points.min(40), 10), "Repair")?;
    let scars = item.scars + 1;
    let dents = (i32::from(item.dents) - mended).max(scars.into()) as u8;
    change(world, id, |Kit { hands, pack, .. }| {
        hands
            .iter_mut()
            .flatten()
            .chain(pack)
            .find(|it| **it == item)
            .into_iter()
            .for_each(|it| *it = Item { dents, scars, ..item });
    });
    tell(world, Tone::Plain, id, format_args!("'s {} regains {} AP", Lower(item.name), item.dents - dents));
    Ok(())
}

/// Its caster picks the spell. First comes the strongest that it has a hope against, of those that harm a friend or
/// help a foe.
fn neutralize(world: &mut World, casting: &Casting, id: Id) -> Flow {
    let (target, points, side) = (fighter(world, id)?, i32::from(casting.points), world.side(casting.caster));
    let mut spells: Vec<(Status, Magic)> =
        target.vitals.statuses.iter().filter_map(|&it| Some((it, it.magic?))).collect();
    spells.sort_by_key(|(_, magic)| {
        let is_hostile = target.content.spells.get(magic.spell).is_some_and(|spell| spell.is_hostile);
        (is_hostile != (target.side == side), magic.strength >= points + 10, -magic.strength)
    });
    let prompt = |world: &World| {
        let labels = spells.iter().map(|(_, magic)| format!("{} (strength {})", magic.spell, magic.strength));
        Prompt::new(format!("Which of the spells on {}?", world.name(id)), labels)
    };
    let Some(&(status, magic)) = spells.get(world.choose(side, "neutralize", spells.len(), 0, prompt)?) else {
        return Ok(());
    };
    match Check::resisted(casting.caster, "intensity against the spell", points, magic.strength).passes(world)? {
        true => statuses::remove(world, id, |other| *other == status),
        false => tell(world, Tone::Plain, id, format_args!("'s {} holds", magic.spell)),
    }
    Ok(())
}

fn tap(world: &mut World, casting: &Casting, id: Id) -> Flow {
    let (caster, target, points) = (fighter(world, casting.caster)?, fighter(world, id)?, i32::from(casting.points));
    let stat = Stat::ALL
        .into_iter()
        .find(|stat| subject(casting, &caster) == Some(Name::new(stat.word())))
        .unwrap_or(Stat::Str);
    let rate = caster.content.tables.tapping.get(&stat).map_or(1, |&rate| i32::from(rate).max(1));
    let taken = (points / rate).min(target.stat(stat) - 1);
    if points < target.vitals.magic_points || taken <= 0 {
        tell(world, Tone::Plain, id, format_args!("is too much for so weak a spell"));
        return Ok(());
    }
    let prompt =
        |_: &World| Prompt::new(format!("What do the {taken} points become?"), ["Magic points", "Fatigue points"]);
    let is_magic = world.choose(caster.side, "tap", 2, 0, prompt)? == 0;
    rewrite(world, id, |sheet| sheet.alter(stat, -taken));
    let pow = fighter(world, id)?.stat(Stat::Pow);
    change(world, id, |vitals: &mut Vitals| vitals.magic_points = vitals.magic_points.min(pow));
    tell(world, Tone::Blow, id, format_args!("loses {taken} {} for good", stat.word()));
    // It holds one Tapping at a time. The count is what it falls back to, and the power says of which.
    statuses::clear(world, casting.caster, State::Tapping);
    let vitals = fighter(world, casting.caster)?.vitals;
    let (power, count) = if is_magic { (taken, vitals.magic_points) } else { (-taken, vitals.tired) };
    statuses::give(world, casting.caster, Status { power, count, ..casting.status(world, State::Tapping) });
    change(
        world,
        casting.caster,
        |vitals: &mut Vitals| if is_magic { vitals.magic_points += taken } else { vitals.tired -= taken },
    );
    health::take_stock(world, casting.caster)
}
