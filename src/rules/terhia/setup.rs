//! From an encounter's figures and options to components.

use std::{collections::BTreeMap, sync::Arc};

use bevy_ecs::prelude::*;
use serde::Deserialize;

use super::{
    content::{
        self, Amount, Armor, Attribute, Build, Condition, Content, Defense, Effects, Grade, HIGHEST_LEVEL, Habit, Kind,
        Knack, Lasting, Rank, Rulebook, Stat, Tag, Trait, Traits,
    },
    doing::Doing,
    effects::{self, Fuel},
    fighter::fighter,
    hero::{Character, Relic},
    profile::Profile,
    settle, signature,
    state::{
        Boss, Budget, Downed, Elements, Hero, Initiative, Losses, Memory, Options, Pools, Sheet, Starts, Statuses,
        Turns, Vitals, Zone, change,
    },
    statuses,
};
use crate::{
    battle::{Claims, Flow, Id, Library, Out, Placement, Populate, Setting, Table, name_after_character},
    files::{Name, Place, Problem, suggestion},
    grid::{Facing, Grid},
};

/// A figure's `with`. It is the encounter's own business, so a hero's rules of creation do not bind it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Changes {
    hp: Option<u16>,
    wounds: u16,
    guard: Option<i8>,
    ward: Option<i8>,
    attack: Option<i8>,
    speed: Option<u8>,
    habit: Option<Name>,
    abilities: Vec<Name>,
    traits: Traits,
    starts: Effects,
    spent: u8,

    // For a foe.
    rank: Option<Rank>,
    grade: Option<Grade>,
    build: Option<Build>,
    tags: Vec<Tag>,
    damage: Option<Amount>,
    range: Option<u8>,
    strain: Option<u8>,
    weakness: Option<Vec<Vec<Name>>>,

    // For a hero.
    level: Option<u8>,
    attributes: BTreeMap<Attribute, u8>,
    picks: Option<Vec<Name>>,
    talents: Option<Vec<Name>>,
    favors: Option<Defense>,
    discipline: Option<Kind>,
    companion: Option<Name>,
    familiars: Option<u8>,
    doses: Option<Vec<Vec<Name>>>,
    primed: Option<Vec<Name>>,
    armor: Option<Armor>,
    kit: Option<Rank>,
    relics: Vec<Relic>,
    marks: Option<u8>,
    resource: u8,
}

#[derive(Clone)]
pub struct Recruit {
    profile: Arc<Profile>,
    hero: Option<Hero>,
    vitals: Vitals,
    starts: Effects,
}

pub fn check_grid(grid: Grid) -> Result<(), &'static str> {
    if grid == Grid::Square { Ok(()) } else { Err("Terhia is played on squares") }
}

pub fn prepare(setting: &Setting, library: &mut Library) -> Result<Populate, Problem> {
    let (content, root) = (Arc::new(Content::read(library, setting.place.get("content"))?), setting.place);
    let options: Options = root.parse_field("options")?;
    root.field("map").blame(
        check_grid(setting.map.grid).or_else(|cause| if options.camp.is_some() { Ok(()) } else { Err(cause) }),
    )?;
    setting.side("surprised", options.surprised)?;
    let (mut recruits, mut claims) = (Vec::new(), Claims::default());
    for (place, figure) in setting.placed() {
        let recruit = recruit(place, figure, &content, &options, library)?;
        let cells = recruit.profile.size().cells(figure.pose);
        let is_airborne = recruit
            .profile
            .innate
            .iter()
            .any(|(_, traits)| traits.iter().any(|it| matches!(it, Trait::Knack(Knack::Flies | Knack::Swims))));
        place.field("at").blame(claims.claim(setting.map, figure.name, &cells, is_airborne))?;
        recruits.push(recruit);
    }
    Ok(Box::new(move |world| {
        world.insert_resource(Rulebook(Arc::clone(&content)));
        world.init_resource::<Fuel>();
        world.put(Id::TABLE, (options.clone(), Turns::default()));
        (1..).map(Id).zip(&recruits).for_each(|(id, recruit)| recruit.embody(world, id));
    }))
}

/// A ready-made hero comes in the kit that its rank's foes are built for.
pub fn ready_made(content: &Content, name: Name, level: u8) -> Option<Character> {
    let mut hero = content.heroes.get(name)?.at_level(level, content);
    hero.outfit(Rank::ALL[(hero.rank() as usize).saturating_sub(1)]);
    Some(hero)
}

fn recruit(
    place: Place,
    figure: &Placement,
    content: &Content,
    options: &Options,
    library: &mut Library,
) -> Result<Recruit, Problem> {
    let (changes, with): (Changes, _) = (place.parse_field("with")?, place.field("with"));
    let level = changes.level.unwrap_or(1);
    with.refuse_any([
        ("level", !(1..=HIGHEST_LEVEL).contains(&level), "a level is from 1 to 16"),
        ("hp", changes.hp == Some(0), "it has at least 1 Vigor"),
    ])?;
    with.blame(content.check_names(&(&changes.traits, &changes.starts)))?;
    with.each("abilities", &changes.abilities, |&name| content.entries.find(name).map(drop))?;
    let source = figure.file(place, library)?;
    let file = source.is_some().then_some(figure.is);
    let hero = match source {
        Some(source) => Some(Character::read(&source, content)?),
        None => ready_made(content, figure.is, level)
            .or_else(|| Some(Character::plain(content.classes.get(figure.is)?, level))),
    };
    let mut recruit = match hero {
        Some(hero) if hero.career.is_dead && options.camp.is_none() => {
            return Err(place.field("is").problem(format!("{} is dead, or has come to its End", hero.name)));
        }
        Some(hero) => {
            let hero = changes.over_hero(hero);
            hero.check_sense(with, content)?;
            with.blame(Recruit::of_hero(hero, file, content, options))?
        }
        None => {
            let names = content
                .heroes
                .iter()
                .map(|it| it.name)
                .chain(content.foes.iter().map(|it| it.name))
                .chain(content.classes.iter().map(|it| it.name));
            let unknown = || {
                format!(
                    "unknown hero or foe \"{}\"{}",
                    figure.is,
                    suggestion(figure.is.as_str(), names.map(Name::as_str))
                )
            };
            let foe =
                changes.over_foe(place.field("is").blame(content.foes.get(figure.is).ok_or_else(unknown))?.clone());
            with.blame(content.check_foe(&foe))?;
            Recruit::of_foe(&foe, content)
        }
    };
    with.field("habit").blame(changes.over_profile(Arc::make_mut(&mut recruit.profile), content))?;
    let Vitals { wounds, spent, .. } = recruit.vitals;
    recruit.vitals = Vitals {
        wounds: wounds + i32::from(changes.wounds),
        spent: spent + i32::from(changes.spent),
        resource: changes.resource.min(9),
        ..recruit.vitals
    };
    Ok(Recruit { starts: changes.starts, ..recruit })
}

impl Changes {
    fn over_hero(&self, mut hero: Character) -> Character {
        hero.attributes.extend(&self.attributes);
        hero.relics.extend(&self.relics);
        hero.career.marks = self.marks.unwrap_or(hero.career.marks);
        self.kit.into_iter().for_each(|tier| hero.outfit(tier));
        (hero.level, hero.favors) = (self.level.unwrap_or(hero.level), self.favors.unwrap_or(hero.favors));
        (hero.discipline, hero.companion) = (self.discipline.or(hero.discipline), self.companion.or(hero.companion));
        (hero.familiars, hero.armor) = (self.familiars.or(hero.familiars), self.armor.or(hero.armor));
        for (own, given) in
            [(&mut hero.picks, &self.picks), (&mut hero.talents, &self.talents), (&mut hero.primed, &self.primed)]
        {
            given.iter().for_each(|given| own.clone_from(given));
        }
        self.doses.iter().for_each(|given| hero.doses.clone_from(given));
        hero
    }

    fn over_foe(&self, mut foe: content::Foe) -> content::Foe {
        (foe.rank, foe.grade, foe.build) =
            (self.rank.unwrap_or(foe.rank), self.grade.unwrap_or(foe.grade), self.build.unwrap_or(foe.build));
        (foe.weapon.damage, foe.weapon.range) =
            (self.damage.unwrap_or(foe.weapon.damage), self.range.or(foe.weapon.range));
        (foe.strain, foe.weakness) = (self.strain.unwrap_or(foe.strain), self.weakness.clone().unwrap_or(foe.weakness));
        foe.tags.extend(&self.tags);
        foe
    }

    fn over_profile(&self, profile: &mut Profile, content: &Content) -> Result<(), String> {
        let numbers = [
            (Stat::Vigor, self.hp.map(i32::from)),
            (Stat::Guard, self.guard.map(i32::from)),
            (Stat::Ward, self.ward.map(i32::from)),
            (Stat::Attack, self.attack.map(i32::from)),
            (Stat::Speed, self.speed.map(|speed| speed.min(30).into())),
        ];
        for (stat, number) in numbers.into_iter().filter_map(|(stat, number)| Some((stat, number?))) {
            profile.parts.retain(|part| part.0 != stat);
            let worn = profile
                .parts
                .iter()
                .filter(|part| stat == Stat::Guard && matches!(part.0, Stat::Armor | Stat::Shield))
                .map(|part| i32::from(part.1));
            profile.add(stat, number - worn.sum::<i32>(), "Set for this figure");
        }
        if let Some(name) = self.habit {
            let unknown = || {
                format!("unknown habit \"{name}\"{}", suggestion(name.as_str(), Habit::ALL.iter().map(|it| it.word())))
            };
            profile.habit = *Habit::ALL.iter().find(|habit| Name::new(habit.word()) == name).ok_or_else(unknown)?;
        }
        if !self.traits.is_empty() || !self.abilities.is_empty() {
            profile.innate.extend((!self.traits.is_empty()).then(|| (profile.is, self.traits.clone())));
            profile.learn(content, &self.abilities);
        }
        Ok(())
    }
}

impl Recruit {
    pub fn of_foe(foe: &content::Foe, content: &Content) -> Self {
        Self {
            profile: Profile::of_foe(foe, content).into(),
            hero: None,
            vitals: Vitals::default(),
            starts: Effects::default(),
        }
    }

    pub fn of_hero(hero: Character, file: Option<Name>, content: &Content, options: &Options) -> Result<Self, String> {
        let profile = hero.profile(content.classes.find(hero.class)?, content, options);
        let vitals = Vitals {
            wounds: hero.career.wounds.into(),
            spent: hero.career.spent.into(),
            marks: hero.marks(),
            ..Vitals::default()
        };
        Ok(Self {
            profile: profile.into(),
            hero: Some(Hero { character: hero.into(), file }),
            vitals,
            starts: Effects::default(),
        })
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn embody(&self, world: &mut World, id: Id) {
        embody(world, id, Arc::clone(&self.profile));
        change(world, id, |vitals: &mut Vitals| *vitals = Vitals { feet: vitals.feet, ..self.vitals });
        world.put(id, Starts(self.starts.clone()));
        if let Some(hero) = &self.hero {
            dress(world, id, hero);
        }
        if fighter(world, id).is_ok_and(|it| it.vigor() <= 0) {
            let full = fighter(world, id).map_or(1, |it| it.full_vigor());
            change(world, id, |vitals: &mut Vitals| vitals.wounds = full - i32::from(self.hero.is_none()));
            if self.hero.is_some() {
                world.put(id, (Out, Downed { clock: super::health::FULL_CLOCK, is_stable: false }));
            }
        }
    }
}

pub fn embody(world: &mut World, id: Id, profile: Arc<Profile>) {
    let (grade, is_beast, size) = (profile.grade, profile.tags.contains(&Tag::GrandBeast), profile.size());
    let feet = size.cells(world.pose(id)).iter().map(|&cell| world.map().height(cell)).max().unwrap_or(0) as i8;
    world.put(id, (Sheet(profile), Vitals { feet, ..Vitals::default() }, Statuses::default(), size, Facing(0)));
    world.put(id, (Budget { reactions: 1, ..Budget::default() }, Initiative::default(), Memory::default()));
    match grade {
        Grade::Boss => world.put(id, Boss { has_interrupt: true, ..Boss::default() }),
        Grade::Mob => world.put(id, Losses::default()),
        _ => {}
    }
    if is_beast && let Ok(vigor) = fighter(world, id).map(|beast| beast.full_vigor()) {
        world.put(id, Pools::of(vigor));
    }
}

/// What a hero brings from its last fight.
fn dress(world: &mut World, id: Id, hero: &Hero) {
    let (content, character) = (content::of(world), &hero.character);
    world.put(id, hero.clone());
    name_after_character(world, id, hero.file, character.name);
    if character.prepares(&content).contains(&true) {
        world.put(id, character.career.stock.clone().unwrap_or_else(|| character.prepared(&content)));
    }
    let Ok((doing, deals)) = fighter(world, id).map(|it| (it.plain_doing("Poison"), it.profile.deals)) else { return };
    if Kind::ELEMENTS.contains(&deals) {
        world.put(id, Elements { chosen: deals, last: None });
    }
    // Neither of these can ask anything.
    drop(statuses::stack(world, &mut doing.clone(), id, Condition::Poisoned, character.career.poisoned.into()));
    for soma in character.career.somas.iter().filter_map(|&name| content.entries.get(name)) {
        drop(signature::wear_soma(world, &doing, id, soma, Lasting::Fight));
    }
    if character.career.is_dead {
        world.put(id, (Out, super::state::Dead { turn: 0, killer: None, has_fled: false }));
    }
}

/// As it joins the fight: what it made at its last Rest, and whatever the encounter says befalls it.
pub fn unpack(world: &mut World, id: Id) -> Flow {
    let (content, starts) = (content::of(world), world.of::<Starts>(id).map(|starts| starts.0.clone()));
    world.strip::<Starts>(id);
    settle::body(world, id)?;
    let figure = fighter(world, id)?;
    let character = figure.get::<Hero>().map(|hero| &hero.character);
    let is_bereft = character.is_some_and(|it| it.career.is_bereft);
    let made = figure
        .profile
        .bench
        .iter()
        .filter(|name| starts.is_some() && !(is_bereft && name.key() == "companion"))
        .filter_map(|&name| content.entries.get(name));
    let stacks = character.map_or(1, |it| it.familiars().into());
    let made: Vec<_> =
        made.map(|entry| (Doing { stacks, ..Doing::of(&figure, entry, 0) }, entry.effects.clone())).collect();
    let given = starts.map(|starts| (figure.plain_doing("The encounter"), starts));
    drop(figure);
    made.into_iter().chain(given).try_for_each(|(mut doing, effects)| effects::run(world, &mut doing, &[id], &effects))
}

/// The map's own hazards become zones. They are drawn already.
pub fn lay_hazards(world: &mut World) -> Flow {
    let content = content::of(world);
    for &(ground, name) in &content.tables.terrain.hazards {
        let area: Vec<_> =
            world.map().tiles().filter(|(_, tile)| tile.name() == ground).map(|(cell, _)| cell).collect();
        let (Some(entry), Some(anyone)) =
            (content.entries.get(name).filter(|_| !area.is_empty()), super::fighter::fighters(world).next())
        else {
            continue;
        };
        let mut doing = Doing { area, ..anyone.plain_doing(name.as_str()) };
        drop(anyone);
        doing.origin.by = Id::TABLE;
        effects::run(world, &mut doing, &[], &entry.effects)?;
    }
    world
        .with::<Zone>()
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|id| change(world, id, |zone: &mut Zone| zone.art = None));
    Ok(())
}
