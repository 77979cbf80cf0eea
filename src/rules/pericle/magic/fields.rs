//! What spells leave on the ground: laying it, meeting it, and storms, grease, traps and gateways.

use bevy_ecs::prelude::*;

use super::{
    super::{
        afflictions,
        checks::Check,
        content::{Class, Hazard, Score, Weapon},
        crits::{self, Crit},
        damage::{Toll, roll_crit, roll_damage},
        health,
        protection::Cause,
        scores::{combatant, note},
        state::*,
        travel,
    },
    casting::Casting,
    flux, lasting, tentacles,
};
use crate::{
    battle::{Dice, Flow, Id, Narrator, Position, Roller, Side, Table, Tone},
    files::Name,
    grid::Cell,
};

/// A trapped creature of this Might moves two hexes, not one.
const TRAP_BREAKER: i32 = 20;

/// The fields on any of some hexes, each with its caster.
pub fn over<'w>(world: &'w World, cells: &[Cell]) -> impl Iterator<Item = (&'w Field, Id)> {
    let there = world.all::<Field>().filter(move |(_, field)| field.cells.iter().any(|cell| cells.contains(cell)));
    there.filter_map(|(id, field)| Some((field, world.of::<Ongoing>(id)?.caster)))
}

/// Whether a field would do anything to a figure that is on the ground.
pub fn touches(world: &World, field: &Field, caster: Id, figure: Id) -> bool {
    let is_warded = |cause| combatant(world, figure).is_ok_and(|figure| figure.ward(cause).is_some());
    match field.hazard {
        Hazard::Flux { .. } | Hazard::Storm(_) => caster != figure && !is_warded(Cause::Arcane),
        Hazard::Grease { .. } | Hazard::Trap | Hazard::Tentacles { .. } => !is_warded(Cause::Spell),
        Hazard::Gateway => false,
    }
}

/// Grease and traps are invisible to the other side until they have caught one of it.
pub fn is_known(world: &World, id: Id, side: Side) -> bool {
    let is_hidden = world.of::<Field>(id).is_some_and(|it| matches!(it.hazard, Hazard::Grease { .. } | Hazard::Trap));
    !is_hidden || world.has::<Sprung>(id) || world.of::<Ongoing>(id).is_some_and(|it| world.side(it.caster) == side)
}

/// Gives away whatever is hidden under a figure.
fn spring(world: &mut World, figure: Id) {
    let cells = world.size(figure).cells(world.pose(figure));
    let under = world.all::<Field>().filter(|(_, field)| field.cells.iter().any(|cell| cells.contains(cell)));
    let found: Vec<Id> = under.map(|(id, _)| id).filter(|&id| !is_known(world, id, world.side(figure))).collect();
    found.into_iter().for_each(|id| world.put(id, Sprung));
}

/// What a figure knows would touch it on these hexes.
pub fn known_hazards(world: &World, figure: Id, cells: &[Cell]) -> impl Iterator<Item = Hazard> {
    let known = world.all::<Field>().filter(move |&(id, field)| {
        let bites = |spell: &Ongoing| touches(world, field, spell.caster, figure);
        field.cells.iter().any(|cell| cells.contains(cell))
            && is_known(world, id, world.side(figure))
            && world.of(id).is_some_and(bites)
    });
    known.map(|(_, field)| field.hazard)
}

/// What would touch a figure on these hexes.
pub fn hazards(world: &World, figure: Id, cells: &[Cell]) -> impl Iterator<Item = Hazard> {
    over(world, cells)
        .filter(move |(field, caster)| touches(world, field, *caster, figure))
        .map(|(field, _)| field.hazard)
}

pub fn underfoot(world: &World, id: Id) -> Vec<Hazard> {
    let mut found: Vec<_> = hazards(world, id, &world.size(id).cells(world.pose(id))).collect();
    found.retain(|_| !world.has::<Flying>(id));
    found
}

/// Everyone in or over some hexes, but the dead.
pub fn figures_in(world: &World, cells: &[Cell]) -> Vec<Id> {
    let is_there =
        |&id: &Id| !world.has::<Dead>(id) && world.size(id).cells(world.pose(id)).iter().any(|it| cells.contains(it));
    world.figures().filter(is_there).collect()
}

/// Those whom a field has hold of. Only a storm reaches the air.
pub fn victims(world: &World, field: &Field, caster: Id) -> Vec<Id> {
    let mut caught = figures_in(world, &field.cells);
    caught.retain(|&id| {
        touches(world, field, caster, id) && (matches!(field.hazard, Hazard::Storm(_)) || !world.has::<Flying>(id))
    });
    caught
}

pub fn lay(world: &mut World, casting: &Casting, hazard: Hazard, cells: &[Cell], is_crit: bool) -> Flow {
    let (Some(&first), caster) = (cells.first(), combatant(world, casting.caster)?) else { return Ok(()) };
    let element = caster.element().filter(|_| matches!(hazard, Hazard::Flux { .. }));
    let hotter = |heat: u8| heat.saturating_add_signed(caster.bending().clamp(-100, 100) as i8);
    let hazard = match hazard {
        Hazard::Flux { entering, staying, ad } => Hazard::Flux {
            entering: hotter(entering),
            staying: hotter(staying),
            ad: ad.saturating_sub((element == Some(Element::Ice)).into()),
        },
        Hazard::Storm(dice) => Hazard::Storm(casting.dice(dice)),
        other => other,
    };
    let field = Field { hazard, cells: cells.to_vec(), element };
    let id = world.create((field.clone(), Position(first)));
    world.put(id, casting.ongoing(world, id));
    tidy(world);
    let caught = victims(world, &field, casting.caster);
    caught.iter().for_each(|&victim| spring(world, victim));
    match hazard {
        Hazard::Flux { entering, .. } => with_crit(world, casting.caster, &caught, is_crit, |world, doubles| {
            let heat = i32::from(entering) * if doubles { 2 } else { 1 };
            caught.iter().for_each(|&victim| flux::burn(world, victim, heat, casting.caster, element));
            Ok(())
        }),
        Hazard::Grease { .. } => {
            caught.into_iter().try_for_each(|victim| keep_feet(world, victim, &[hazard]).map(drop))
        }
        _ => pulse(world, id, is_crit),
    }
}

/// One Crit Die serves for all of an Arcane spell's victims. `harm` is told whether to double.
fn with_crit(
    world: &mut World,
    caster: Id,
    victims: &[Id],
    is_crit: bool,
    harm: impl FnOnce(&mut World, bool) -> Flow,
) -> Flow {
    let Some(&first) = victims.first() else { return Ok(()) };
    if !is_crit {
        return harm(world, false);
    }
    let bolt = Weapon::plain(Name::new("Arcane"), Dice::default(), Class::Other);
    let Crit { doubles, has_effect, spares } = roll_crit(world, caster, first, &bolt)?;
    if !spares {
        harm(world, doubles)?;
    }
    victims.iter().filter(|_| has_effect).try_for_each(|&victim| crits::inflict(world, caster, victim, &bolt))
}

/// What a field does when it is cast and at each upkeep.
pub fn pulse(world: &mut World, id: Id, is_crit: bool) -> Flow {
    let (Some(field), Some(&Ongoing { caster, spell, .. })) = (world.of::<Field>(id), world.of(id)) else {
        return Ok(());
    };
    let dice = match field.hazard {
        Hazard::Storm(dice) => dice,
        Hazard::Tentacles { .. } => return tentacles::writhe(world, id),
        _ => return Ok(()),
    };
    let (caught, figure) = (victims(world, field, caster), combatant(world, caster)?);
    let (element, bending) = (figure.element(), figure.bending());
    with_crit(world, caster, &caught, is_crit, |world, doubles| {
        let mut toll = Toll::default();
        toll.bonus.add(bending, "Element", "Elemental Bending");
        toll.doublings.extend(doubles.then_some(Toll::TWO_STARS));
        let rolled = roll_damage(world, caster, caught[0], spell.as_str(), dice, &toll)?;
        for &victim in &caught {
            let Ok(toll) = Toll::on(world, victim, Cause::Arcane) else { continue };
            let amount = toll.after(rolled);
            world.say(Tone::Blow, |world| format!("{spell} lashes {} for {amount}.", world.name(victim)));
            if !lasting::disturb(world, victim) {
                health::wound(world, victim, amount, Some(caster));
                afflictions::chill(world, caster, victim, element.filter(|_| amount > 0));
            }
        }
        Ok(())
    })
}

/// A check on any grease among `hazards`. False if the figure has slipped.
pub fn slips_not(world: &mut World, id: Id, hazards: &[Hazard]) -> Flow<bool> {
    let worst = hazards
        .iter()
        .filter_map(|it| if let Hazard::Grease { misfortune } = it { Some(*misfortune) } else { None })
        .max();
    let Some(misfortune) = worst else { return Ok(true) };
    let figure = combatant(world, id)?;
    let ad = [figure.base_roll()].into_iter().chain(figure.is::<Hero>().then(|| figure.score(Score::Athletics)));
    let ad = ad.max_by_key(|ad| ad.total()).unwrap_or_default();
    let check = Check {
        misfortune: (misfortune.into(), "the grease is thick"),
        ..Check::new(Roller::Figure(id), "Footing", ad)
    };
    let passed = check.roll(world)?.passed;
    world.say(Tone::Plain, |world| {
        format!("{} {} the grease.", world.name(id), if passed { "keeps its feet on" } else { "slips on" })
    });
    Ok(passed)
}

fn keep_feet(world: &mut World, id: Id, hazards: &[Hazard]) -> Flow<bool> {
    let stays_up = world.has::<Prone>(id) || slips_not(world, id, hazards)?;
    if !stays_up {
        travel::knock_prone(world, id);
    }
    Ok(stays_up)
}

/// Meets what is in the hexes that a figure has just come into from `old`. False if it must stop.
pub fn enter(world: &mut World, id: Id, old: &[Cell]) -> Flow<bool> {
    let mut new = world.size(id).cells(world.pose(id));
    new.retain(|cell| !old.contains(cell));
    let met: Vec<Hazard> = hazards(world, id, &new).collect();
    if met.is_empty() || world.has::<Flying>(id) {
        return Ok(true);
    }
    spring(world, id);
    flux::enter(world, id, &new);
    if world.piece(id).is_none() || !keep_feet(world, id, &met)? {
        return Ok(false);
    }
    if met.contains(&Hazard::Trap) && !underfoot_was_trap(world, id, old) {
        note(world, id, |doings| doings.trapped = true);
        world.call(id, "Trapped");
        world.say(Tone::Plain, |world| format!("{} is caught in a trap.", world.name(id)));
        return Ok(false);
    }
    Ok(true)
}

fn underfoot_was_trap(world: &World, id: Id, old: &[Cell]) -> bool {
    hazards(world, id, old).any(|hazard| hazard == Hazard::Trap)
}

/// How far a figure can go if it is in a trap.
pub fn trap_limit(world: &World, id: Id) -> Option<i32> {
    let is_mighty = || combatant(world, id).is_ok_and(|figure| figure.might() >= TRAP_BREAKER);
    underfoot(world, id).contains(&Hazard::Trap).then(|| 1 + i32::from(is_mighty()))
}

/// A trapped figure's one try this turn at moving.
pub fn tear_loose(world: &mut World, id: Id) -> Flow<bool> {
    let passed =
        !combatant(world, id)?.doings().trapped && Check::of(world, id, "Trap", Score::Might, 0)?.roll(world)?.passed;
    note(world, id, |doings| doings.trapped = true);
    world.say(Tone::Plain, |world| {
        format!("{} {} the trap.", world.name(id), if passed { "drags itself through" } else { "is held by" })
    });
    Ok(passed)
}

/// Takes some hexes out of every field, and gives those that cannot stand without them.
pub fn clear(world: &mut World, cells: &[Cell]) -> Vec<Id> {
    let mut ids: Vec<Id> = world.all::<Field>().map(|(id, _)| id).collect();
    ids.retain(|&id| {
        world.edit::<Field>(id).is_some_and(|field| {
            field.cells.retain(|cell| !cells.contains(cell));
            field.cells.len() < if field.hazard == Hazard::Gateway { 2 } else { 1 }
        })
    });
    ids
}

/// After a field has come, gone or shrunk.
pub fn tidy(world: &mut World) {
    let gateways = world.all::<Field>().filter(|(_, field)| field.hazard == Hazard::Gateway);
    let gates: Vec<[Cell; 2]> = gateways.filter_map(|(_, field)| field.cells[..].try_into().ok()).collect();
    super::super::charms::mark(world, Id::TABLE, !gates.is_empty(), Gates(gates));
    let is_held =
        |id: Id, by: Id| world.of::<Field>(by).is_some_and(|field| figures_in(world, &field.cells).contains(&id));
    let freed = world.all::<Entangled>().filter(|(id, by)| !is_held(*id, by.0)).map(|(id, _)| id);
    freed.collect::<Vec<_>>().into_iter().for_each(|id| world.strip::<Entangled>(id));
}
