//! Questions whose answers are figures or hexes, which can be clicked on the board.

use bevy_ecs::prelude::*;

use crate::{
    battle::{Asking, Flow, Id, Prompt, Reply, Table},
    grid::Cell,
};

/// Asks `who`'s side for one of some figures. `usual` is the advice, if it is among them.
pub fn pick_figure(
    world: &mut World,
    who: Id,
    key: &'static str,
    (figures, usual): (&[Id], Id),
    text: impl FnOnce(&World) -> String,
) -> Flow<Option<Id>> {
    let advice = figures.iter().position(|&id| id == usual).unwrap_or(0);
    let prompt =
        |world: &World| Prompt::of(text(world), figures.iter().map(|&id| Reply::naming(world, id))).put_to(who);
    Ok(figures.get(world.choose(world.side(who), key, figures.len(), advice, prompt)?).copied())
}

/// Asks `who`'s side for one of the hexes beside `from`. The first is the advice.
pub fn pick_way(
    world: &mut World,
    who: Id,
    key: &'static str,
    from: Cell,
    cells: &[Cell],
    text: &str,
) -> Flow<Option<Cell>> {
    let prompt = |world: &World| {
        let way = |&cell| Reply::new(world.map().grid.bearing(from, cell)).at(cell);
        Prompt::of(text, cells.iter().map(way)).put_to(who)
    };
    Ok(cells.get(world.choose(world.side(who), key, cells.len(), 0, prompt)?).copied())
}

pub enum Picked {
    Button(usize),
    Hex(Cell),
}

/// Asks for a click on one of many hexes, or else on a button. The first button is the advice.
pub fn pick_hex(
    world: &mut World,
    who: Id,
    key: &'static str,
    buttons: &[&str],
    cells: &[Cell],
    text: &str,
) -> Flow<Picked> {
    let prompt = |_: &World| {
        let hexes = cells.iter().map(|&cell| Reply::new("").at(cell));
        Prompt::of(text, buttons.iter().copied().map(Reply::new).chain(hexes)).put_to(who)
    };
    let reply = world.choose(world.side(who), key, buttons.len() + cells.len(), 0, prompt)?;
    Ok(reply.checked_sub(buttons.len()).map_or(Picked::Button(reply), |nth| Picked::Hex(cells[nth])))
}

/// Asks for one of some things by their labels.
pub fn pick<T: Copy>(
    world: &mut World,
    who: Id,
    key: &'static str,
    options: &[T],
    label: impl Fn(T) -> String,
    text: impl FnOnce(&World) -> String,
) -> Flow<Option<T>> {
    let prompt = |world: &World| Prompt::new(text(world), options.iter().copied().map(label)).put_to(who);
    Ok(options.get(world.choose(world.side(who), key, options.len(), 0, prompt)?).copied())
}
