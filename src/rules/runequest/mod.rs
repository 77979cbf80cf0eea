//! RuneQuest. Each round, intents are stated, and then carried out over ten strike ranks.

mod action;
mod acts;
mod aid;
mod badges;
mod bookkeeping;
mod camp;
mod captions;
mod character;
mod checks;
mod choices;
mod combat;
mod content;
mod fighter;
mod hazards;
mod health;
mod improvement;
mod intent;
mod items;
mod magic;
mod movement;
mod permit;
mod portrait;
mod referee;
mod roster;
mod round;
mod routes;
mod scene;
mod setup;
mod sheet;
mod state;
mod statuses;
mod tactics;
#[cfg(test)]
pub(super) mod tests;
mod timing;
mod track;

use bevy_ecs::prelude::*;
pub(crate) use character::{Character, Habit};
pub(crate) use content::{Category, Class, Content, Rule, School, Skill, Special, Spell, Stat, Weapon};

use crate::{
    battle::{
        Aim, Choice, Deed, Entry, Flow, Id, Keepsake, Library, Populate, Portrait, Recruit, Route, RulesBuilder,
        Ruleset, Section, Setting, Side, Slot, Support, Switch, Table, Thing, Threat, Track, Turn, Zone,
    },
    files::{self, Name, Place, Problem},
    grid::{Cell, Grid, Pose},
    map::Footing,
};
use action::Action;
use fighter::fighter;
use scene::Scene;

pub(crate) const NAME: &str = "runequest";

pub struct RuneQuest;

impl Ruleset for RuneQuest {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "RuneQuest"
    }

    fn entries(&self) -> Result<Vec<Entry>, Problem> {
        let content = Content::shipped()?;
        let entry = |kind, name, about: &str, is_story| Entry {
            kind,
            about: about.into(),
            name,
            support: if is_story { Support::Assisted } else { Support::Automated },
        };
        let skills = content
            .skills
            .iter()
            .filter(|it| it.source == content::Source::Listed)
            .map(|it| entry("skill", it.name, &it.about, false));
        let spells =
            content.spells.iter().map(|it| entry("spell", it.name, &it.about, it.has(content::SpellEffect::Story)));
        Ok(skills
            .chain(spells)
            .chain(content.maneuvers.iter().map(|it| entry("maneuver", it.name, &it.about, it.is_story)))
            .collect())
    }

    fn offers(&self, _: &World, _: Side) -> Vec<&'static str> {
        vec![combat::defense::DEFEND, movement::PASSING_BLOW, round::ALTER_INTENT, magic::HEAL_SELF]
    }

    fn moments(&self) -> &'static [&'static str] {
        &["start", "ranks", "parry", "limb", "down", "impale", "knockback", "spell", "spirit", "fatigue"]
    }

    fn roster(&self, content: Option<Place>, _: Grid) -> Result<Vec<Recruit>, Problem> {
        Content::read(&mut Library::shipped(), content).map(|content| roster::of(&content))
    }

    fn switches(&self) -> &'static [Switch] {
        &[
            Switch::Side { field: "surprised", label: "Surprised" },
            Switch::Word {
                field: "air",
                label: "Air",
                left_out: "Fresh",
                words: &[
                    ("Smoke", "Smoke"),
                    ("DenseSmoke", "Dense smoke"),
                    ("PoisonGas", "Poison gas"),
                    ("Water", "Under water"),
                ],
            },
        ]
    }

    fn check_character(&self, source: &files::Source) -> Result<(), Problem> {
        Character::read(source, &Content::shipped()?).map(drop)
    }

    fn prepare(&self, setting: &Setting, library: &mut Library) -> Result<Populate, Problem> {
        setup::prepare(setting, library)
    }

    fn install(&self, rules: &mut RulesBuilder) {
        state::register(rules);
        round::plugin(rules);
    }

    fn turn(&self, world: &World) -> Option<Turn> {
        round::turn(world)
    }

    fn perform(&self, world: &mut World, figure: Id, deed: &Deed, aim: &Aim) -> Flow {
        intent::perform(world, figure, deed.read()?, aim)
    }

    fn pass(&self, world: &mut World, turn: &Turn) -> Flow {
        round::pass(world, turn);
        Ok(())
    }

    fn play(&self, world: &mut World, turn: &Turn) -> Flow {
        turn.figures.first().map_or(Ok(()), |&id| tactics::play(world, id))
    }

    fn tactics(&self, world: &World, figure: Id) -> Option<Name> {
        fighter(world, figure).ok().map(|figure| Name::new(figure.sheet.habit.word()))
    }

    fn conclude(&self, world: &mut World) -> Flow {
        camp::conclude(world)
    }

    fn aftermath(&self, world: &World) -> Option<Turn> {
        camp::turn(world)
    }

    fn keepsake(&self, world: &World, figure: Id) -> Option<Keepsake> {
        camp::keepsake(&fighter(world, figure).ok()?)
    }

    fn choices(&self, world: &World, figure: Id) -> Vec<Choice> {
        fighter(world, figure).map(|figure| choices::of(&figure)).unwrap_or_default()
    }

    fn routes(&self, world: &World, figure: Id, deed: &Deed, via: &[Pose]) -> Vec<Route> {
        match (fighter(world, figure), deed.read::<Action>()) {
            (Ok(figure), Ok(action)) if action.is_move() && permit::may_move(&figure).is_ok() => {
                routes::all(&figure, &Scene::of(world), action, via)
            }
            _ => Vec::new(),
        }
    }

    fn why_no_route(&self, world: &World, figure: Id, _: &Deed, cell: Cell) -> String {
        fighter(world, figure)
            .map_or_else(|why| why.to_string(), |figure| routes::objection(&figure, &Scene::of(world), cell))
    }

    fn portrait(&self, world: &World, figure: Id) -> Option<Portrait> {
        fighter(world, figure).ok().map(|figure| portrait::of(&figure))
    }

    fn has_facing(&self) -> bool {
        true
    }

    fn zones(&self, world: &World, figure: Id, pose: Pose) -> Vec<Zone> {
        fighter(world, figure).map(|figure| portrait::arcs(&figure, pose)).unwrap_or_default()
    }

    fn ground(&self, footing: Footing) -> &'static str {
        match footing {
            Footing::Open => "",
            Footing::Cluttered => "costs double to cross",
            Footing::Pit => "a fall, for anyone knocked in",
            Footing::Water => "anyone knocked in must swim",
            Footing::Low => "blocks movement, and covers the legs and abdomen",
            Footing::Solid => "blocks movement, weapons and sight",
        }
    }

    fn threat(&self, world: &World, figure: Id) -> Threat {
        fighter(world, figure).map(|figure| routes::threat(&figure, &Scene::bare(world))).unwrap_or_default()
    }

    fn things(&self, world: &World) -> Vec<Thing> {
        portrait::things(world)
    }

    fn razed(&self, world: &World) -> Vec<Cell> {
        world.of::<state::Ruins>(Id::TABLE).map(|ruins| ruins.razed.clone()).unwrap_or_default()
    }

    fn order(&self, world: &World) -> Vec<Slot> {
        track::slots(world)
    }

    fn track(&self, world: &World) -> Option<Track> {
        Some(track::of(world))
    }

    fn sheet(&self, world: &World, figure: Id) -> Vec<Section> {
        fighter(world, figure).map(|figure| sheet::of(&figure)).unwrap_or_default()
    }
}
