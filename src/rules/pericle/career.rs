//! A character's way onto the board and off it again, with what the fight has done to it.

use bevy_ecs::prelude::*;

use super::{
    afflictions, charms,
    content::{Content, Effect, SpellEffect},
    disciplines::minions,
    health,
    hero::{Character, QUIVER, Zombie},
    magic::{conjuring, lasting, repertoire},
    scene::Scene,
    scores::{Combatant, combatant, combatants},
    setup,
    state::*,
};
use crate::{
    battle::{Flow, Id, Narrator, Out, Outcome, Refusal, Table, Tone},
    files::Name,
    grid::{Cell, Grid, Pose},
};

/// Gives an embodied figure the rest of what its character has.
pub fn take_up(world: &mut World, id: Id, file: Option<Name>, hero: &Character) {
    world.put(id, (Career { file, hero: hero.clone() }, HadToday(hero.had_today.clone())));
    let lasting = |spell, chosen| Ongoing { chosen, ..lasting_on(id, spell) };
    for &(potion, score, by) in &hero.boosts {
        lasting::lend(world, lasting(potion, Some(Effect::Boost(score, by))));
    }
    hero.lit_by.into_iter().for_each(|spell| lasting::lend(world, lasting(spell, None)));
    if let Some(harm) = world.edit::<Harm>(id) {
        harm.lent = harm.lent.min(hero.lent);
    }
    finish(world, id, hero);
}

fn finish(world: &mut World, id: Id, hero: &Character) {
    if let Some(stats) = world.edit::<Stats>(id) {
        stats.sundered = hero.sundered;
    }
    if let Some(quiver) = world.edit::<Quiver>(id) {
        *quiver = Quiver { left: hero.ammunition.unwrap_or(QUIVER), spent: hero.spent_ammunition };
    }
    if hero.dead {
        world.strip::<Unconscious>(id);
        world.put(id, (Dead, Out, Prone));
    }
    health::reconsider(world, id);
}

/// Puts a creature on the nearest empty hex.
pub fn bring_beside(world: &mut World, id: Id, kind: Name) -> Option<Id> {
    let (scene, from) = (Scene::of(world), world.pose(id).at);
    let way = scene.map.distances_to(from, crate::map::Walker::Sliding(Default::default()));
    let (size, facing) =
        (world.resource::<Content>().creatures.get(kind)?.size.unwrap_or_default(), world.pose(id).facing);
    let fits = |&at: &Cell| size.cells(Pose { at, facing }).iter().all(|&cell| scene.is_empty(cell, Id::TABLE));
    let at = Grid::Hex.within(from, 6).filter(fits).min_by_key(|&cell| way.from(cell))?;
    drop(way);
    Some(conjuring::bring_on(world, kind, id, at))
}

/// Its befriended animal and its zombie. Every other figure must be on the board already.
pub fn bring_servants(world: &mut World, id: Id, hero: &Character) {
    let wound = |world: &mut World, servant, wounds| {
        world.put(servant, Harm { wounds, ..Harm::default() });
        health::reconsider(world, servant);
    };
    if let Some((kind, wounds)) = hero.companion.filter(|_| !hero.dead)
        && let Some(animal) = bring_beside(world, id, kind)
    {
        world.put(animal, Minion { master: id, bond: Bond::Friendship, quarry: None });
        wound(world, animal, wounds);
    }
    if let Some(Zombie { was, spell, wounds }) = hero.zombie.filter(|_| !hero.dead)
        && let Some(deft_up_to) = world.resource::<Content>().spells.get(spell).and_then(|it| it.raises())
        && let Some(on) = bring_beside(world, id, was)
        && conjuring::animate(world, Ongoing { on, ..lasting_on(id, spell) }, deft_up_to).is_ok()
    {
        wound(world, on, wounds);
    }
}

fn lasting_on(id: Id, spell: Name) -> Ongoing {
    Ongoing { spell, caster: id, on: id, since: 0, lasts: None, power: 0, chosen: None, lent: 0 }
}

/// Only a kind of foe that every encounter knows can follow a hero home.
fn can_follow(figure: &Combatant) -> bool {
    let (kind, content) = (figure.stats.kind, figure.content);
    !content.local.contains(&kind) && content.creatures.get(kind).is_some_and(|it| it.hero != Some(true))
}

fn zombie(world: &World, master: Id) -> Option<Zombie> {
    let body = combatant(world, minions::of(world, master, Bond::Undeath)?).ok().filter(can_follow)?;
    let (_, _, spell) = lasting::all(world).find(|(_, it, spell)| it.on == body.id && spell.raises().is_some())?;
    let wounds = body.get::<Harm>().map_or(0, |harm| harm.wounds);
    Some(Zombie { was: body.stats.kind, spell: spell.name, wounds })
        .filter(|_| !body.content.local.contains(&spell.name))
}

/// The kinds of foe that lie dead, if it could raise any.
fn corpses(world: &World, id: Id) -> Vec<Name> {
    let can_raise = combatant(world, id).is_ok_and(|it| repertoire::spells(&it).any(|spell| spell.raises().is_some()));
    let dead = combatants(world).filter(|it| can_raise && it.is::<Dead>() && !it.is_zombie() && can_follow(it));
    let mut kinds: Vec<Name> = dead.map(|it| it.stats.kind).collect();
    kinds.sort();
    kinds.dedup();
    kinds
}

/// The character as the board now has it.
pub fn character(world: &World, id: Id) -> Result<Character, Refusal> {
    let figure = combatant(world, id)?;
    let before = &figure.get::<Career>().ok_or(Refusal("It is not one of the party's heroes.".into()))?.hero;
    let (stats, content) = (figure.get::<TrueForm>().map_or(figure.stats, |form| &form.stats), figure.content);
    let (harm, karma) = (figure.get::<Harm>().copied().unwrap_or_default(), figure.get::<Karma>().map_or(0, |it| it.0));
    // Inspiration is spent first, since it does not add up.
    let inspired = before.inspired && karma > before.karma;
    let can_leave = |name: &Name| !content.local.contains(name) || before.count(*name) > 0;
    let names = |items: &[Carried]| items.iter().map(|item| item.name).filter(can_leave).collect::<Vec<_>>();
    let on_it = || world.all::<Ongoing>().map(|(_, ongoing)| ongoing).filter(|ongoing| ongoing.on == id);
    let boost = |ongoing: &Ongoing| match ongoing.chosen {
        Some(Effect::Boost(score, by)) if content.items.get(ongoing.spell).is_some() => {
            Some((ongoing.spell, score, by))
        }
        _ => None,
    };
    let animal = minions::of(world, id, Bond::Friendship).and_then(|animal| combatant(world, animal).ok());
    let quiver = figure.get::<Quiver>();
    let mut hero = Character {
        holds: names(&figure.kit.held),
        carries: [names(&figure.kit.pack), stats.sundries.clone()].concat(),
        armor: stats.armor,
        sundered: stats.sundered,
        ammunition: quiver.map_or(before.ammunition, |quiver| Some(quiver.left).filter(|&left| left != QUIVER)),
        spent_ammunition: quiver.map_or(0, |quiver| quiver.spent),
        karma: karma - u8::from(inspired),
        inspired,
        wounds: harm.wounds,
        old_wounds: before.old_wounds.min(harm.wounds),
        exhaustion: harm.exhaustion,
        dead: figure.is::<Dead>() || figure.is_zombie(),
        boosts: on_it().filter_map(boost).collect(),
        lent: harm.lent,
        had_today: figure.get::<HadToday>().map(|had| had.0.clone()).unwrap_or_default(),
        lit_by: on_it().map(|ongoing| ongoing.spell).find(|&spell| gives_light(content, spell)),
        companion: animal
            .filter(|animal| !content.local.contains(&animal.stats.kind))
            .map(|animal| (animal.stats.kind, animal.get::<Harm>().map_or(0, |harm| harm.wounds))),
        zombie: zombie(world, id),
        ..before.clone()
    };
    read_stones(&figure, stats, &mut hero);
    hero.tailored = hero.tailored.filter(|&suit| hero.count(suit) > 0);
    hero.carries.truncate(100);
    // Whatever it has picked up, it can sling only so much.
    while hero.arms_fault(content).is_some() && hero.slung(content) > before.slung(content).max(2) {
        let last = hero.carries.iter().rfind(|&&name| content.weapon(name).is_some_and(|it| it.two_handed)).copied();
        last.map(|name| hero.lose(name));
    }
    Ok(hero)
}

fn gives_light(content: &Content, spell: Name) -> bool {
    content.spells.get(spell).is_some_and(|it| it.outside && it.does(&SpellEffect::Grant(Effect::Light)))
}

/// A file has one set of runestones to a name, so those of a namesake come loose.
fn read_stones(figure: &Combatant, stats: &Stats, hero: &mut Character) {
    hero.runestones.retain(|item, _| stats.sundries.contains(item) && stats.armor != Some(*item));
    let items = figure.kit.held.iter().chain(&figure.kit.pack).map(|item| (item.name, item.stones));
    for (item, stones) in items.chain(stats.armor.map(|armor| (armor, stats.armor_stones))) {
        let stones: Vec<_> = stones.names().filter(|stone| !figure.content.local.contains(stone)).collect();
        if hero.runestones.contains_key(&item) || hero.count(item) == 0 {
            hero.carries.extend(stones);
        } else if !stones.is_empty() {
            hero.runestones.insert(item, stones);
        }
    }
}

/// Makes the figure what its character has become. Only between fights.
pub fn rewrite(world: &mut World, id: Id, hero: Character) {
    let lent = world.of::<Harm>(id).map_or(0, |harm| harm.lent);
    let creature = super::content::Creature {
        saga: Some(hero.saga.unwrap_or(world.has::<Saga>(id))),
        prone: Some(world.has::<Prone>(id)),
        ..hero.creature()
    };
    setup::embody(world, id, &creature);
    if let Some(harm) = world.edit::<Harm>(id) {
        harm.lent = lent;
    }
    world.put(id, HadToday(hero.had_today.clone()));
    if let Some(career) = world.edit::<Career>(id) {
        career.hero = hero.clone();
    }
    finish(world, id, &hero);
}

pub fn heroes(world: &World) -> Vec<Id> {
    world.all::<Career>().map(|(id, _)| id).collect()
}

/// As a fight ends: spells lapse, poison runs its course, arms are gathered and the winners gain XP.
pub fn conclude(world: &mut World) -> Flow {
    let heroes = heroes(world);
    if heroes.is_empty() {
        return Ok(());
    }
    lasting::end_those(world, |_, spell| !spell.outside || spell.lasts.is_some());
    let winner = world.of::<Outcome>(Id::TABLE).and_then(|outcome| outcome.winner);
    for id in heroes {
        while world.has::<Poisoned>(id) && !world.has::<Out>(id) {
            afflictions::save_against_poison(world, id)?;
        }
        world.strip::<(Poisoned, Bleeding, Berserk)>(id);
        gather(world, id);
        let has_won = winner == Some(world.side(id)) && !world.has::<Dead>(id);
        let corpses = corpses(world, id);
        if let Some(career) = world.edit::<Career>(id) {
            career.hero.corpses = corpses;
            (career.hero.seasoned, career.hero.earned_xp) =
                (true, career.hero.earned_xp.saturating_add(has_won.into()));
        }
        if has_won {
            world.say(Tone::Plain, |world| format!("{} gains 1 XP.", world.name(id)));
        }
    }
    Ok(())
}

/// Picks up what it dropped or threw, and takes the grip that it began with.
fn gather(world: &mut World, id: Id) {
    let (Some(Career { hero, .. }), Some(kit)) = (world.of::<Career>(id).cloned(), world.of::<Kit>(id).cloned()) else {
        return;
    };
    let mut pack: Vec<Carried> = kit.held.into_iter().chain(kit.pack).collect();
    let mut lying: Vec<_> = world.all::<Dropped>().map(|(thing, dropped)| (thing, dropped.0)).collect();
    // Its own, where two have one name and different runestones.
    lying.sort_by_key(|(_, item)| item.stones.names().collect::<Vec<_>>() != hero.stones_in(item.name));
    for (thing, item) in lying {
        if pack.iter().filter(|it| it.name == item.name).count() < hero.count(item.name) {
            world.destroy(thing);
            pack.push(item);
        }
    }
    let take = |&name: &Name| pack.iter().position(|item| item.name == name).map(|index| pack.remove(index));
    let held = hero.holds.iter().filter_map(take).collect();
    world.put(id, Kit { held, pack });
    charms::refresh(world, id);
}
