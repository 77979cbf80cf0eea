//! Things in hand, in the pack and on the ground; potions; doors (Pericle, "Other Actions With Items").

use bevy_ecs::prelude::*;

use super::{
    action,
    asking::pick,
    charms,
    checks::Check,
    content::{Draw, Effect, Item, Potion, Score},
    disciplines::timing,
    health,
    magic::lasting,
    scene::Scene,
    scores::{Combatant, combatant},
    state::{Carried, Dropped, Embattled, Grappled, Kit, Ongoing, Task, Unconscious},
};
use crate::{
    battle::{Flow, Foresight, Id, Narrator, OpenDoors, Position, Refusal, Table, Tone, refuse},
    files::Name,
    grid::Cell,
    map::{WallId, WallKind},
};

/// Changes a figure's kit, and with it how far the figure threatens.
fn rekit<T>(world: &mut World, id: Id, change: impl FnOnce(&mut Kit) -> T) -> Option<T> {
    let result = world.edit(id).map(|kit: &mut Kit| {
        let result = change(kit);
        kit.pack.iter_mut().for_each(|item| item.lit = false);
        result
    });
    charms::refresh(world, id);
    result
}

pub fn use_up(world: &mut World, id: Id, name: Name) -> Option<Carried> {
    rekit(world, id, |kit| kit.held.iter().position(|item| item.name == name).map(|index| kit.held.remove(index)))
        .flatten()
}

/// The item leaves the figure's hand and lies in a hex.
pub fn let_go(world: &mut World, id: Id, name: Name, at: Cell) {
    if let Some(item) = use_up(world, id, name) {
        world.create((Dropped(item), Position(at)));
    }
}

pub fn holds(figure: &Combatant, name: Name) -> Result<(), Refusal> {
    if figure.kit.held.iter().any(|item| item.name == name) { Ok(()) } else { refuse("It is not holding that.") }
}

/// How a figure would come to hold a given set of things.
pub struct Change {
    kit: Kit,
    drawn: Vec<Name>,
    pub dropped: Vec<Carried>,
}

impl Change {
    /// With time, arms are put away and others drawn. Otherwise one thing is drawn, and whatever
    /// is in the way is dropped.
    pub fn plan(figure: &Combatant, wanted: &[Name]) -> Result<Self, Refusal> {
        let (mut spare, mut pack) = (figure.kit.held.to_vec(), figure.kit.pack.clone());
        let (mut held, mut drawn) = (smallvec::SmallVec::new(), Vec::new());
        let take = |from: &mut Vec<Carried>, name| {
            from.iter().position(|item| item.name == name).map(|index| from.remove(index))
        };
        for &name in wanted {
            let item = take(&mut spare, name).or_else(|| take(&mut pack, name).inspect(|_| drawn.push(name)));
            held.push(item.map_or_else(|| refuse("It is not carrying that."), Ok::<_, Refusal>)?);
        }
        let is_fetch = drawn.iter().any(|&name| !figure.content.items.get(name).is_some_and(Item::is_arms));
        let (draw, is_moving) = (timing::quick_draw(figure), action::task(figure.world) == Some(Task::Move));
        let is_hurried = figure.ran() || figure.is::<Grappled>() || is_moving;
        let is_sheathing = is_moving && draw >= Some(Draw::WithACheck) && drawn.is_empty() && spare.len() == 1;
        let can_swap = draw == Some(Draw::AndSheathe) && !figure.is::<Grappled>();
        let stows = !is_fetch && (!is_hurried || can_swap || is_sheathing);
        if wanted.len() > 2 {
            return refuse("It has only two hands.");
        } else if drawn.is_empty() && (spare.is_empty() || !stows) {
            return refuse("There is nothing to draw.");
        } else if is_fetch && is_hurried {
            return refuse("It cannot dig in its pack after running or while Grappled.");
        } else if drawn.len() > 1 && (is_hurried || is_fetch) {
            return refuse("There is only time to take out one thing.");
        }
        if stows {
            pack.append(&mut spare);
        }
        Ok(Self { kit: Kit { held, pack }, drawn, dropped: spare })
    }
}

pub fn list(names: impl IntoIterator<Item = Name>) -> String {
    names.into_iter().map(Name::as_str).collect::<Vec<_>>().join(" and ")
}

/// What it would hold after taking one thing out of its pack, keeping what it sensibly can.
pub fn hands_with(figure: &Combatant, name: Name) -> Vec<Name> {
    let content = figure.content;
    let held = || figure.kit.held.iter().map(|item| item.name);
    let is_shield = |name: &Name| content.shield(*name).is_some();
    let has_time = !figure.ran() && action::task(figure.world) != Some(Task::Move);
    let is_dual = figure.effects().any(|(_, effect)| matches!(effect, Effect::DualWeapons { .. }));
    let is_partner = |name: &Name| content.weapon(*name).is_some_and(|it| !it.two_handed && (is_dual || it.focus));
    let kept = match content.items.get(name) {
        Some(Item::Weapon(weapon)) if weapon.two_handed || figure.is::<Grappled>() && figure.kit.held.len() < 2 => {
            held().next().filter(|_| !weapon.two_handed)
        }
        Some(Item::Weapon(_)) => held()
            .find(is_shield)
            .or_else(|| held().find(is_partner))
            .or_else(|| figure.kit.pack.iter().map(|item| item.name).find(is_shield).filter(|_| has_time)),
        Some(Item::Shield(_)) => held().find(|&name| content.weapon(name).is_some_and(|weapon| !weapon.two_handed)),
        _ => held().next(),
    };
    [Some(name), kept].into_iter().flatten().collect()
}

pub fn ready(world: &mut World, id: Id, wanted: &[Name]) -> Flow {
    let change = Change::plan(&combatant(world, id)?, wanted)?;
    world.say(Tone::Plain, |world| {
        let dropped = if change.dropped.is_empty() {
            String::new()
        } else {
            format!("drops the {} and ", list(change.dropped.iter().map(|item| item.name)))
        };
        match change.drawn[..] {
            [] => format!("{} puts things away.", world.name(id)),
            _ => format!("{} {dropped}takes out the {}.", world.name(id), list(change.drawn.iter().copied())),
        }
    });
    for &item in &change.dropped {
        world.create((Dropped(item), Position(world.pose(id).at)));
    }
    rekit(world, id, |kit| *kit = change.kit);
    Ok(())
}

/// Takes out another weapon to throw: one like the last, if it has one.
pub fn ready_another_missile(world: &mut World, id: Id, last: Name) {
    let Ok(figure) = combatant(world, id) else { return };
    let spare =
        figure.kit.pack.iter().enumerate().filter(|(_, it)| figure.content.weapon(it.name).is_some_and(|it| it.thrown));
    if let Some((index, &item)) =
        spare.min_by_key(|(_, it)| it.name != last).filter(|_| figure.is_conscious() && figure.kit.held.len() < 2)
    {
        rekit(world, id, |kit| kit.held.push(kit.pack.remove(index)));
        world.say(Tone::Quiet, |world| format!("{} has the {} ready.", world.name(id), item.name));
    }
}

/// The dropped items in a figure's hexes and beside them.
pub fn within_reach(world: &World, id: Id) -> Vec<(Id, Carried)> {
    let cells = world.size(id).cells(world.pose(id));
    let is_near = |at: Cell| {
        cells.iter().any(|&cell| cell.hexes_to(at) <= 1 && world.map().barrier(cell, at, world.open_doors()).is_none())
    };
    world
        .all::<Dropped>()
        .filter(|&(item, _)| is_near(world.pose(item).at))
        .map(|(item, dropped)| (item, dropped.0))
        .collect()
}

pub fn pick_up(world: &mut World, id: Id, name: Name) -> Flow {
    let Some((lying, item)) = within_reach(world, id).into_iter().find(|(_, item)| item.name == name) else {
        return refuse("That is not lying within reach.");
    };
    world.destroy(lying);
    rekit(world, id, |kit| kit.held.push(Carried { lit: false, ..item }));
    world.say(Tone::Plain, |world| format!("{} picks up the {name}.", world.name(id)));
    Ok(())
}

pub fn reload(world: &mut World, id: Id) {
    rekit(world, id, |kit| kit.held.iter_mut().for_each(|item| item.unloaded = false));
    world.say(Tone::Plain, |world| format!("{} loads the crossbow.", world.name(id)));
}

/// Which hand holds a torch that is not burning.
pub fn unlit(figure: &Combatant) -> Option<usize> {
    figure.in_hand().iter().position(|item| !item.lit && figure.content.weapon(item.name).is_some_and(|it| it.burns))
}

pub fn light(world: &mut World, id: Id) {
    if let Some(hand) = combatant(world, id).ok().and_then(|figure| unlit(&figure)) {
        rekit(world, id, |kit| kit.held[hand].lit = true);
        world.say(Tone::Plain, |world| format!("{} lights a torch.", world.name(id)));
    }
}

/// Drinks a potion, or gives it to an unconscious friend with a Knowledge check.
pub fn use_potion(world: &mut World, id: Id, name: Name, patient: Id) -> Flow {
    let Some(&Item::Potion(potion)) = combatant(world, id)?.content.items.get(name) else {
        return refuse("That is not a potion.");
    };
    world.foresee(|_, forecast| forecast.effect = super::sheet::describe_potion(&potion));
    if patient != id {
        let scene = Scene::of(world);
        let (giver, taker) = (scene.piece(id)?, scene.piece(patient)?);
        if !world.has::<Unconscious>(patient) || giver.side != taker.side {
            return refuse("It can drink this, or give it to an unconscious friend.");
        } else if giver.gap(taker) > 1 || giver.is_flying() || scene.is_walled(giver.pose.at, taker.pose.at) {
            return refuse("It must be beside them.");
        } else if world.has::<Embattled>(id) {
            return refuse("It cannot tend a friend while Embattled.");
        }
        let check = Check::of(world, id, "First aid", Score::Knowledge, 0)?;
        check.foresee(world);
        let passed = check.roll(world)?.passed;
        world.verdict(passed)?;
        if !passed {
            world.say(Tone::Plain, |world| {
                format!("{} cannot get {} to take the {name}.", world.name(id), world.name(patient))
            });
            return Ok(());
        }
    }
    use_up(world, id, name);
    take_potion(world, id, &potion, patient)
}

pub fn take_potion(world: &mut World, giver: Id, potion: &Potion, patient: Id) -> Flow {
    let name = potion.name;
    let healed = health::roll_cure(world, giver, name.as_str(), potion.heals, 1 + u8::from(potion.fortune))?;
    if potion.boosts != 0 {
        let skills = Score::SKILLS.into_iter().filter(|_| potion.boosts_skill != 0);
        let scores: Vec<_> = Score::ATTRIBUTES.into_iter().chain(skills).collect();
        let boost =
            |score: Score| Effect::Boost(score, if score.is_skill() { potion.boosts_skill } else { potion.boosts });
        let score = pick(
            world,
            patient,
            "elixir",
            &scores,
            |it| format!("{it:?}"),
            |_| format!("What does the {name} raise?"),
        )?;
        let (chosen, since) = (score.map(boost), world.round());
        lasting::lend(
            world,
            Ongoing { spell: name, caster: patient, on: patient, since, lasts: None, power: 0, chosen, lent: 0 },
        );
        world.say(Tone::Plain, |world| format!("{} drinks the {name}.", world.name(patient)));
        return Ok(());
    }
    world.say(Tone::Plain, |world| format!("{} takes the {name}, which heals up to {healed}.", world.name(patient)));
    health::heal(world, patient, healed);
    Ok(())
}

/// The doors beside a figure, each with the hex beyond it.
pub fn doors_beside(world: &World, id: Id) -> Vec<(Cell, WallId)> {
    let (map, cells) = (world.map(), world.size(id).cells(world.pose(id)));
    let is_door = |(beyond, wall): &(Cell, WallId)| {
        !cells.contains(beyond) && map.wall(*wall).is_some_and(|wall| wall.kind.is_door())
    };
    cells.iter().flat_map(|&cell| map.crossings(cell)).copied().filter(is_door).collect()
}

pub fn is_locked(world: &World, door: WallId) -> bool {
    !world.open_doors().contains(&door) && world.map().wall(door).is_some_and(|wall| wall.kind == WallKind::LockedDoor)
}

/// Opens or shuts the door between a figure and a hex, or the first beside it.
pub fn work_door(world: &mut World, id: Id, beyond: Option<Cell>) -> Flow {
    let Some((_, door)) =
        doors_beside(world, id).into_iter().find(|(cell, _)| beyond.is_none_or(|beyond| *cell == beyond))
    else {
        return refuse("There is no door that way.");
    };
    if is_locked(world, door) && !super::locks::pick(world, id)? {
        return Ok(());
    }
    let mut open = world.open_doors().to_vec();
    let was_open = open.contains(&door);
    open.retain(|&other| other != door);
    open.extend((!was_open).then_some(door));
    world.put(Id::TABLE, OpenDoors(open));
    world
        .say(Tone::Plain, |world| format!("{} {} the door.", world.name(id), if was_open { "shuts" } else { "opens" }));
    Ok(())
}
