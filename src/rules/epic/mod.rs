//! Epic Fantasy Role Playing. Each round, actions are declared, and then resolved in the order of initiative.

mod action;
mod aftermath;
mod attack;
mod blessings;
mod boxing;
mod character;
mod choices;
mod content;
mod curses;
mod damage;
mod gifts;
mod grapple;
mod healing;
mod health;
mod matrix;
mod movement;
mod portrait;
mod preview;
mod rebuke;
mod referee;
mod riding;
mod roster;
mod round;
mod scene;
mod scores;
mod setup;
mod sheet;
mod skills;
mod state;
mod stun;
mod tactics;
#[cfg(test)]
pub(super) mod tests;

use bevy_ecs::prelude::*;

pub(crate) use character::{Character, STATS};
pub(crate) use content::{Content, Kind, Stat};

use crate::{
    battle::{
        Aim, Choice, Deed, Entry, Flow, Id, Keepsake, Library, Populate, Portrait, Recruit, Route, RulesBuilder,
        Ruleset, Section, Setting, Slot, Support, Switch, Threat, Turn, Zone,
    },
    files::{Name, Place, Problem, Source},
    grid::{Cell, Grid, Pose},
    map::Footing,
};
use scores::fighter;

pub(crate) const NAME: &str = "epic";

pub struct Epic;

impl Ruleset for Epic {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "Epic"
    }

    fn entries(&self) -> Result<Vec<Entry>, Problem> {
        let entry = |entry: &content::Entry| Entry {
            kind: match entry.kind {
                Kind::Skill => "skill",
                Kind::Prayer => "prayer",
                Kind::Maneuver => "maneuver",
            },
            name: entry.name,
            about: entry.about.clone(),
            support: if entry.story.is_some() { Support::Assisted } else { Support::Automated },
        };
        Ok(Content::shipped()?.entries.iter().filter(|entry| !entry.house).map(entry).collect())
    }

    fn offers(&self, _: &World, _: crate::battle::Side) -> Vec<&'static str> {
        vec![damage::RESIST_PAIN, gifts::GIFTED_ATTACK]
    }

    fn moments(&self) -> &'static [&'static str] {
        &["declare", "initiative", "bands", "gift", "stunned", "deferred", "blessed", "cursed", "grapple", "charge"]
    }

    fn roster(&self, content: Option<Place>, grid: Grid) -> Result<Vec<Recruit>, Problem> {
        Content::read(&mut Library::shipped(), content).map(|content| roster::of(&content, grid))
    }

    fn switches(&self) -> &'static [Switch] {
        &[
            Switch::Flag { field: "cover", label: "Cover helps against missiles", usual: false },
            Switch::Flag { field: "armor_wear", label: "Armor wears out", usual: true },
            Switch::Flag { field: "push_back", label: "Stuns drive figures back", usual: true },
        ]
    }

    fn check_character(&self, source: &Source) -> Result<(), Problem> {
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
        action::perform(world, figure, deed.read()?, aim)
    }

    fn pass(&self, world: &mut World, turn: &Turn) -> Flow {
        round::pass(world, turn);
        Ok(())
    }

    fn play(&self, world: &mut World, turn: &Turn) -> Flow {
        turn.figures.first().map_or(Ok(()), |&id| tactics::play(world, id))
    }

    fn tactics(&self, world: &World, figure: Id) -> Option<Name> {
        fighter(world, figure).ok().map(|figure| figure.sheet.tactics)
    }

    fn conclude(&self, world: &mut World) -> Flow {
        aftermath::conclude(world)
    }

    fn aftermath(&self, world: &World) -> Option<Turn> {
        aftermath::turn(world)
    }

    fn keepsake(&self, world: &World, figure: Id) -> Option<Keepsake> {
        aftermath::keepsake(&fighter(world, figure).ok()?)
    }

    fn choices(&self, world: &World, figure: Id) -> Vec<Choice> {
        fighter(world, figure).map(|figure| choices::of(world, &figure)).unwrap_or_default()
    }

    fn routes(&self, world: &World, figure: Id, deed: &Deed, via: &[Pose]) -> Vec<Route> {
        let is_move = deed.read() == Ok(action::Action::Move);
        is_move.then(|| movement::routes(world, figure, via).ok()).flatten().unwrap_or_default()
    }

    fn why_no_route(&self, world: &World, figure: Id, _: &Deed, cell: Cell) -> String {
        let scene = scene::Scene::of(world);
        let stride = fighter(world, figure).and_then(|figure| movement::Stride::new(world, &scene, &figure));
        stride.map_or_else(|refusal| refusal.to_string(), |stride| stride.objection(cell))
    }

    fn portrait(&self, world: &World, figure: Id) -> Option<Portrait> {
        fighter(world, figure).ok().map(|figure| portrait::of(world, &figure))
    }

    fn has_facing(&self) -> bool {
        false
    }

    fn zones(&self, world: &World, figure: Id, pose: Pose) -> Vec<Zone> {
        fighter(world, figure).map(|figure| portrait::bands(world, &figure, pose)).unwrap_or_default()
    }

    fn ground(&self, footing: Footing) -> &'static str {
        match footing {
            Footing::Open => "",
            Footing::Cluttered => "too rough to charge over",
            Footing::Pit => "nothing to stand on",
            Footing::Water => "too deep to wade",
            Footing::Low => "blocks movement, but weapons reach over it",
            Footing::Solid => "blocks movement, weapons and sight",
        }
    }

    fn threat(&self, world: &World, figure: Id) -> Threat {
        movement::threat(world, figure).unwrap_or_default()
    }

    fn order(&self, world: &World) -> Vec<Slot> {
        round::slots(world)
    }

    fn sheet(&self, world: &World, figure: Id) -> Vec<Section> {
        fighter(world, figure).map(|figure| sheet::of(world, &figure)).unwrap_or_default()
    }
}
