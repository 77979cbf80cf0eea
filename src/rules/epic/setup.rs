//! From an encounter's figures and options to components.

use bevy_ecs::prelude::*;

use super::{
    blessings,
    character::{Changes, Character},
    content::{Content, Effect},
    state::*,
};
use crate::{
    battle::{Claims, Id, Library, Out, Placement, Populate, Setting, Table, name_after_character},
    files::{Name, Place, Problem, suggestion},
    grid::{Facing, Pose},
};

struct Recruit {
    character: Character,
    origin: Option<Origin>,
    victims: Vec<Id>,
}

pub fn prepare(setting: &Setting, library: &mut Library) -> Result<Populate, Problem> {
    let content = Content::read(library, setting.place.get("content"))?;
    let options: Options = setting.place.parse_field("options")?;
    let (mut recruits, mut claims) = (Vec::new(), Claims::default());
    for (place, figure) in setting.placed() {
        let recruit = recruit(place, figure, setting, &content, library)?;
        let cells = recruit.character.build.on(setting.map.grid).cells(Pose::new(figure.pose.at, Facing(0)));
        place.field("at").blame(claims.claim(setting.map, figure.name, &cells, false))?;
        recruits.push(recruit);
    }
    Ok(Box::new(move |world| {
        world.insert_resource(content.clone());
        world.put(Id::TABLE, (options, Opening));
        (1..).map(Id).zip(&recruits).for_each(|(id, recruit)| embody(world, id, recruit, options));
    }))
}

fn recruit(
    place: Place,
    figure: &Placement,
    setting: &Setting,
    content: &Content,
    library: &mut Library,
) -> Result<Recruit, Problem> {
    let character = figure.file(place, library)?.map(|source| Character::read(&source, content)).transpose()?;
    let origin = character.map(|character| Origin { file: figure.is, character });
    let base = match &origin {
        Some(origin) => &origin.character,
        None => place.field("is").blame(content.figures.find(figure.is))?,
    };
    let character = place.parse_field::<Changes>("with")?.over(base.clone());
    let place = place.field("with");
    character.check(place, content)?;
    let find = |&name: &Name| {
        let found = (1..).map(Id).zip(setting.figures).find(|(_, other)| other.name == name).map(|(id, _)| id);
        found.ok_or_else(|| {
            format!(
                "no figure is named \"{name}\"{}",
                suggestion(name.as_str(), setting.figures.iter().map(|other| other.name.as_str()))
            )
        })
    };
    let victims: Vec<Id> =
        place.field("curse_on").blame(character.curse_on.iter().map(find).collect::<Result<_, _>>())?;
    let level = content.with(Effect::Curse).map(|curse| character.level(curse));
    if let Some(most) = level
        .map(|level| content.tables.curse(level).map_or(0, |row| row.persons))
        .filter(|&most| victims.len() > most.into())
    {
        return Err(place.field("curse_on").problem(format!("at its level of Curse it can name {most}")));
    }
    Ok(Recruit { character, origin, victims })
}

/// One who joins a fight that has begun.
pub fn enlist(world: &mut World, id: Id, character: Character) {
    embody(world, id, &Recruit { character, origin: None, victims: Vec::new() }, super::scores::options(world));
}

fn embody(world: &mut World, id: Id, Recruit { character, origin, victims }: &Recruit, options: Options) {
    let kit = Kit {
        holds: character.holds,
        carries: character.carries.clone(),
        unloaded: Vec::new(),
        shield: character.shield,
        armor: character.armor,
        armor_damage: character.armor_damage.into(),
        mount: character.mount,
    };
    let lost = character.wounds.into();
    world.put(id, (Sheet(character.clone()), Wounds { lost, fresh: 0, deferred: 0 }));
    world.put(
        id,
        (if options.boxing.is_some() { Kit::default() } else { kit }, character.build.on(world.map().grid), Facing(0)),
    );
    world.put(id, (Doings::default(), Blessings::default(), Today::default(), Tended::default()));
    if lost >= character.full_hp() {
        world.put(id, (Unconscious, Out, Doings { intent: Intent::Lost, ..Doings::default() }));
    }
    for grace in Grace::ALL {
        let level = world.resource::<Content>().with(grace.effect()).and_then(|name| character.blessed.get(&name));
        blessings::grant(world, id, grace, level.copied().unwrap_or(0));
    }
    if let Some(curse) = character.cursed {
        world.put(id, Cursed { curse, by: None });
    }
    if !victims.is_empty() {
        world.put(id, PreparedCurse(victims.clone()));
    }
    if let Some(origin) = origin {
        world.put(id, origin.clone());
        name_after_character(world, id, Some(origin.file), character.name);
    }
}
