//! From an encounter's figures and options to components.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::{
    character::{Changes, Character},
    content::{Content, Shared, Stat},
    hazards, health,
    items::TASK,
    state::*,
    statuses,
};
use crate::{
    battle::{Claims, Id, Library, Placement, Populate, Setting, Table, name_after_character},
    files::{Name, Place, Problem},
};

pub fn prepare(setting: &Setting, library: &mut Library) -> Result<Populate, Problem> {
    let content = Arc::new(Content::read(library, setting.place.get("content"))?);
    let options: Options = setting.place.parse_field("options")?;
    let surprised = setting.side("surprised", options.surprised)?;
    let (mut recruits, mut claims) = (Vec::new(), Claims::default());
    for (place, figure) in setting.placed() {
        recruits.push(recruit(place, figure, &content, library)?);
        place.field("at").blame(claims.claim(setting.map, figure.name, &[figure.pose.at], false))?;
    }
    Ok(Box::new(move |world| {
        world.insert_resource(Shared(Arc::clone(&content)));
        world.put(Id::TABLE, (options, Count::default(), Ruins::default()));
        for (id, (character, origin)) in (1..).map(Id).zip(&recruits) {
            embody(world, id, character);
            if surprised == Some(world.side(id)) {
                surprise(world, id);
            }
            let Some(origin) = origin else { continue };
            world.put(id, origin.clone());
            name_after_character(world, id, Some(origin.file), character.name);
        }
    }))
}

fn recruit(
    place: Place,
    figure: &Placement,
    content: &Content,
    library: &mut Library,
) -> Result<(Arc<Character>, Option<Origin>), Problem> {
    let is_on_show = figure.is.key() == crate::battle::member_file(0);
    let read = if is_on_show { Character::read_to_mend } else { Character::read };
    let character = figure.file(place, library)?.map(|source| read(&source, content)).transpose()?;
    let origin = character.map(|character| Origin { file: figure.is, character: Arc::new(character) });
    let base = match &origin {
        Some(origin) => &*origin.character,
        None => place.field("is").blame(content.figures.find(figure.is))?,
    };
    let character = place.parse_field::<Changes>("with")?.over(base.clone());
    character.check(place.field("with"), content, false)?;
    Ok((Arc::new(character), origin))
}

pub fn surprise(world: &mut World, id: Id) {
    statuses::give(world, id, Status::new(State::Surprised).until(world.round()));
    change(world, id, |doings: &mut Doings| doings.timing.delay = doings.timing.delay.max(TASK));
}

pub fn embody(world: &mut World, id: Id, character: &Arc<Character>) {
    let content = super::content::of(world);
    let item = |&name: &Name| {
        let most = content.weapons.get(name).map_or(0, |weapon| weapon.armor.max(1));
        let (dents, scars) = character.dents.get(&name).copied().unwrap_or_default();
        Item { dents: dents.min(most), scars: scars.min(dents).min(most).min(u8::MAX - 2), ..Item::new(name) }
    };
    let mut kit = Kit {
        hands: [0, 1].map(|hand| character.holds.get(hand).map(item)),
        pack: character.carries.iter().map(item).collect(),
        missiles: character.missiles,
        mount: character.mount,
        bare: Vec::new(),
        thrusts: character.thrusts,
    };
    let vitals = Vitals {
        wounds: character.wounds.clone(),
        maimed: character.maimed.clone(),
        tired: character.tired.into(),
        magic_points: (character.stat(Stat::Pow) - i32::from(character.drained)).max(0),
        checks: character.checks.clone(),
        pow_check: character.pow_check,
        ..Vitals::default()
    };
    // What its wounds do to it is worked out with nothing in its hands to drop, and no saddle to fall from.
    world.put(id, (Sheet(Arc::clone(character)), Kit::default(), vitals, Doings::default(), Memory::default()));
    let mount = kit.mount.take();
    let is_settled = health::take_stock(world, id).is_ok();
    world.put(id, kit);
    // The weight of its arms may be what exhausts it.
    if is_settled
        && health::take_stock(world, id).is_ok()
        && super::fighter::fighter(world, id).is_ok_and(|figure| figure.is_standing())
    {
        change(world, id, |kit: &mut Kit| kit.mount = mount);
    }
    if character.poisoned > 0 {
        hazards::poison(world, id, character.poisoned);
    }
}
