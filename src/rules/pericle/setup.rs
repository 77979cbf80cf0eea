//! From an encounter's figures and options to components.

use bevy_ecs::prelude::*;
use serde::Deserialize;

use super::{
    career,
    charms::{self, mark},
    content::{Build, Content, Creature, Effect, Mind},
    disciplines::declared,
    hero::{Character, QUIVER},
    scene::refresh_embattlement,
    scores::combatant,
    state::*,
};
use crate::{
    battle::{Claims, Id, Library, Look, Populate, Ruleset, Setting, Table, name_after_character},
    files::{Name, Place, Problem},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    /// The side that has a free first turn.
    surprise: Option<Name>,
    /// The side that wins the first Initiative without a roll.
    initiative: Option<Name>,
    /// The side that moves first in the first round, whoever wins.
    moves_first: Option<Name>,
    saga: bool,
    dark: bool,
    /// The optional rule, for when it is dark.
    deep_darkness: bool,
    ammunition: bool,
    lockpicks: bool,
    /// It is no fight, but a halt between two.
    camp: Option<Respite>,
}

pub fn prepare(setting: &Setting, library: &mut Library) -> Result<Populate, Problem> {
    let place = setting.place;
    place.field("map").blame(super::Pericle.check_grid(setting.map.grid))?;
    if setting.sides.len() != 2 {
        return Err(place.field("sides").problem("Pericle has two sides: the heroes, then the enemies"));
    }
    let content = Content::read(library, place.get("content"))?;
    let options: Options = place.parse_field("options")?;
    let opening = Opening {
        surprise: setting.side("surprise", options.surprise)?,
        initiative: setting.side("initiative", options.initiative)?,
        moves_first: setting.side("moves_first", options.moves_first)?,
        was_stalked: false,
    };
    let darkness = options.dark.then_some(Darkness { is_deep: options.deep_darkness });
    let (mut creatures, mut careers) = (Vec::new(), Vec::new());
    let [mut on_foot, mut aloft] = [Claims::default(), Claims::default()];
    for (id, (place, figure)) in (1..).map(Id).zip(setting.placed()) {
        let changes: Creature = place.parse_field("with")?;
        content.check_creature(place.field("with"), &changes)?;
        let mut hero = figure.file(place, library)?.map(|source| Character::read(&source, &content)).transpose()?;
        let file = hero.is_some().then_some(figure.is);
        let mut creature = match &hero {
            // Any other change would follow it home.
            Some(hero) => Creature { prone: changes.prone, ..hero.creature() },
            None => changes.over(place.field("is").blame(content.creatures.find(figure.is))?),
        };
        creature.saga = creature.saga.or(Some(options.saga));
        if options.camp.is_none() {
            place.field("is").blame(hero.as_ref().map_or(Ok(()), |hero| check_fit(hero, &content)))?;
        } else if hero.is_none() && creature.hero == Some(true) {
            hero = Some(Character { name: figure.name, seasoned: true, ..Character::of(&creature, &content) });
        }
        if hero.is_none() {
            check_whole(place, &content, &creature)?;
        }
        careers.extend(hero.map(|hero| (id, file, hero)));
        let (cells, is_flying) = (creature.size.unwrap_or_default().cells(figure.pose), creature.flying == Some(true));
        let layer = match (creature.prone, is_flying) {
            // Anyone can stand over it.
            (Some(true), _) => &mut Claims::default(),
            (_, true) => &mut aloft,
            (_, false) => &mut on_foot,
        };
        place.field("at").blame(layer.claim(setting.map, figure.name, &cells, is_flying))?;
        creatures.push(creature);
    }
    Ok(Box::new(move |world| {
        world.insert_resource(content.clone());
        world.init_resource::<super::scene::Survey>();
        world.put(Id::TABLE, (opening, Agenda::default()));
        darkness.into_iter().for_each(|darkness| world.put(Id::TABLE, darkness));
        options.camp.into_iter().for_each(|respite| world.put(Id::TABLE, Camp(respite)));
        mark(world, Id::TABLE, options.lockpicks, Lockpicks);
        for (id, creature) in (1..).map(Id).zip(&creatures) {
            embody(world, id, creature);
            let quiver = Quiver { left: creature.ammunition.unwrap_or(QUIVER), spent: 0 };
            mark(world, id, options.ammunition && creature.hero == Some(true), quiver);
        }
        for (id, file, hero) in &careers {
            name_after_character(world, *id, *file, hero.name);
            career::take_up(world, *id, *file, hero);
        }
        careers.iter().for_each(|(id, _, hero)| career::bring_servants(world, *id, hero));
        refresh_embattlement(world);
    }))
}

fn check_fit(hero: &Character, content: &Content) -> Result<(), String> {
    match hero.hit_points(content) {
        _ if hero.dead => Err(format!("{} is dead", hero.name)),
        ..=0 => Err(format!("{} is too hurt to fight, and needs rest", hero.name)),
        _ => Ok(()),
    }
}

pub fn hit_points(creature: &Creature) -> u16 {
    creature.hp.unwrap_or(10 + u16::from(creature.mt.unwrap_or(0).unsigned_abs()))
}

/// What can only be judged once changes are laid over the stat block.
fn check_whole(place: Place, content: &Content, creature: &Creature) -> Result<(), Problem> {
    let abilities = || creature.abilities.iter().flatten().filter_map(|&name| content.abilities.get(name));
    let is_venomous = abilities().any(|ability| ability.effects.contains(&Effect::Envenom));
    let has_mastery = abilities().any(|ability| ability.effects.contains(&Effect::Mastery));
    let has = |item: &Name| {
        creature.holds.iter().chain(&creature.carries).flatten().chain(&creature.armor).any(|it| it == item)
    };
    let faults = [
        (
            creature.wounds.unwrap_or(0).saturating_add(creature.exhaustion.unwrap_or(0)) >= hit_points(creature),
            "it starts with wounds for all of its hit points",
        ),
        (
            creature.flying == Some(true) && (creature.flight.is_none() || creature.prone == Some(true)),
            "to start flying it needs a flight speed, and must not be prone",
        ),
        (is_venomous && creature.poison.is_none(), "it has Venom & Poison, but no poison"),
        (
            has_mastery && creature.masteries.as_ref().is_none_or(Vec::is_empty),
            "it has Weapon Mastery, but no masteries",
        ),
        (
            !creature.runestones.iter().flatten().all(|(item, _)| has(item)),
            "it has runestones in something that it lacks",
        ),
    ];
    faults.iter().find(|fault| fault.0).map_or(Ok(()), |(_, cause)| Err(place.field("with").problem(cause)))
}

/// Whether the last of `creatures` can be where it is put, given those before it.
fn names(names: &Option<Vec<Name>>) -> Vec<Name> {
    names.clone().unwrap_or_default()
}

fn stones(creature: &Creature, item: Name) -> Stones {
    let set = creature.runestones.as_ref().and_then(|all| all.get(&item));
    Stones(std::array::from_fn(|nth| set?.get(nth).copied()))
}

pub fn stats(creature: &Creature, content: &Content) -> Stats {
    let is_animal = creature.mind == Some(Mind::Animal);
    Stats {
        build: creature.build.unwrap_or(if is_animal { Build::FourLegged } else { Build::Humanoid }),
        armor_stones: creature.armor.map(|armor| stones(creature, armor)).unwrap_or_default(),
        sundered: 0,
        masteries: creature.masteries.clone().unwrap_or_default(),
        is_morphed: false,
        is_image: false,
        charms: Vec::new(),
        learnt: Vec::new(),
        kind: crate::files::Named::name(creature),
        look: creature.look.unwrap_or_else(|| Look::bare(Name::new("bandit"))),
        mind: creature.mind.unwrap_or_default(),
        mt: creature.mt.unwrap_or(0),
        dx: creature.dx.unwrap_or(0),
        kn: creature.kn.unwrap_or(0),
        hp: hit_points(creature),
        movement: creature.movement.unwrap_or(5),
        flight: creature.flight,
        grapple: creature.grapple,
        hide: creature.hide.unwrap_or(0),
        armor: creature.armor,
        tailored: creature.tailored.unwrap_or(false),
        worn: names(&creature.worn),
        sundries: creature
            .carries
            .iter()
            .flatten()
            .copied()
            .filter(|&name| content.items.get(name).is_none())
            .collect(),
        natural: names(&creature.natural),
        abilities: names(&creature.abilities),
        spells: names(&creature.spells),
        skills: creature.skills.clone().unwrap_or_default(),
        poison: creature.poison,
        overrun: creature.overrun,
        tactics: creature.tactics,
    }
}

pub fn embody(world: &mut World, id: Id, creature: &Creature) {
    // Of two things of one name, the first has the runestones.
    let (content, mut seen) = (world.resource::<Content>(), Vec::new());
    let mut carry = |name, is_held: bool| {
        let stones = if seen.contains(&name) { Stones::default() } else { stones(creature, name) };
        seen.push(name);
        Carried { name, unloaded: false, lit: is_held && content.weapon(name).is_some_and(|it| it.burns), stones }
    };
    let held = names(&creature.holds).into_iter().map(|name| carry(name, true)).collect();
    let packed = names(&creature.carries).into_iter().filter(|&name| content.items.get(name).is_some());
    let kit = Kit { held, pack: packed.map(|name| carry(name, false)).collect() };
    let harm = Harm { wounds: creature.wounds.unwrap_or(0), exhaustion: creature.exhaustion.unwrap_or(0), lent: 0 };
    world.put(
        id,
        (stats(creature, content), kit, harm, creature.size.unwrap_or_default(), Grudges::default(), Doings::default()),
    );
    mark(world, id, creature.hero == Some(true), Hero);
    mark(world, id, creature.hero == Some(true) && creature.saga == Some(true), Saga);
    mark(world, id, creature.prone == Some(true), Prone);
    mark(world, id, creature.flying == Some(true), Flying);
    mark(world, id, creature.karma > Some(0), Karma(creature.karma.unwrap_or(0)));
    // What it declares hangs on its effects, and its reach on what it declares.
    charms::refresh(world, id);
    let declared = combatant(world, id).map(|figure| declared::usual(&figure)).unwrap_or_default();
    mark(world, id, declared != Declared::default(), declared);
    charms::refresh(world, id);
}
