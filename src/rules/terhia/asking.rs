//! Choices that are put to a figure's player, and dice that are rolled in its name.

use bevy_ecs::prelude::*;

use super::{board::Block, content::Amount, doing::Doing};
use crate::{
    battle::{Asking, Dice, Event, Faces, Flow, Foresight, Id, Narrator, Prompt, Reply, Roller, Rolls, Table},
    grid::Cell,
};

/// Scripts and the Enter key take the first, so that should be the harmless one.
pub fn pick<T: Copy>(
    world: &mut World,
    chooser: Id,
    key: &'static str,
    (options, advice): (&[T], usize),
    reply: impl Fn(&World, T) -> Reply,
    text: impl FnOnce(&World) -> String,
) -> Flow<Option<T>> {
    let prompt =
        |world: &World| Prompt::of(text(world), options.iter().map(|&option| reply(world, option))).put_to(chooser);
    Ok(options.get(world.choose(world.side(chooser), key, options.len(), advice, prompt)?).copied())
}

/// The place of the first that is worth the most.
pub fn best<T>(options: &[T], worth: impl Fn(&T) -> i32) -> usize {
    if options.len() < 2 {
        return 0;
    }
    options.iter().enumerate().rev().max_by_key(|(_, option)| worth(option)).map_or(0, |(index, _)| index)
}

/// One of some figures, or nobody where `None` is among them.
pub fn pick_figure(
    world: &mut World,
    chooser: Id,
    options: (&[Option<Id>], usize),
    text: impl FnOnce(&World) -> String,
) -> Flow<Option<Id>> {
    let reply = |world: &World, id: Option<Id>| match id {
        Some(id) => Reply { cell: Block::of(world, id).map(Block::middle), ..Reply::new(world.name(id)) },
        None => Reply::new("Nobody"),
    };
    Ok(pick(world, chooser, "figure", options, reply, text)?.flatten())
}

/// One of some squares, by a click. The first reply, `instead`, picks none.
pub fn pick_square(
    world: &mut World,
    chooser: Id,
    (squares, advice): (&[Cell], Option<usize>),
    instead: &'static str,
    text: impl FnOnce(&World) -> String,
) -> Flow<Option<usize>> {
    let options: Vec<Option<usize>> = [None].into_iter().chain((0..squares.len()).map(Some)).collect();
    let reply = |_: &World, index: Option<usize>| {
        index.map_or_else(|| Reply::new(instead), |index| Reply::new("").at(squares[index]))
    };
    Ok(pick(world, chooser, "square", (&options, advice.map_or(0, |index| index + 1)), reply, text)?.flatten())
}

pub fn dice_of(world: &World, doing: &Doing, amount: Amount) -> Dice {
    Dice::of(amount.dice.0, amount.dice.1).and(Dice::of(amount.rank_dice, doing.rank_die(world)))
}

/// A forecast takes them as average, since its odds do not hang on them.
pub fn throw(world: &mut World, roller: Id, dice: Dice, what: &str) -> Flow<(i32, Faces)> {
    if world.is_foreseeing() {
        return Ok(((dice.least() + dice.most()) / 2, Faces::new()));
    }
    world.roll_dice(Roller::Figure(roller), dice, &|world| format!("{}: {what}", world.name(roller)))
}

pub fn show(world: &mut World, roller: Id, faces: &Faces, caption: impl FnOnce(&World) -> String, total: i32) {
    if !faces.is_empty() {
        world.emit(|world| Event::Rolled {
            figure: Some(roller),
            caption: caption(world),
            dice: faces.iter().map(|(die, face)| die.show(*face)).collect(),
            result: total.to_string(),
            passed: None,
        });
    }
}

/// Rolls an amount, and shows its dice.
pub fn roll(world: &mut World, doing: &Doing, amount: Amount, it: Option<Id>) -> Flow<i32> {
    let flat = doing.flat(world, amount, it);
    if amount.rank_dice == 0 && amount.dice.0 == 0 {
        return Ok(flat);
    }
    let (roller, dice) = (doing.reckoner(world).map_or(doing.bearer, |it| it.id), dice_of(world, doing, amount));
    let (rolled, faces) = throw(world, roller, dice, doing.origin.name.as_str())?;
    show(world, roller, &faces, |_| format!("{}: {}", doing.origin.name, dice.and(Dice::flat(flat))), rolled + flat);
    Ok(rolled + flat)
}
