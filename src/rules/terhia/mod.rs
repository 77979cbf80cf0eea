//! Terhia: Heroes. Figures take turns on squares, and nearly every ability is data: see `content`.

mod ability;
mod action;
mod aim;
mod asking;
mod attack;
mod board;
mod bosses;
mod camp;
mod checks;
mod choices;
pub(crate) mod content;
mod damage;
mod doing;
mod doses;
mod effects;
mod fighter;
mod forced;
mod harm;
mod health;
pub(crate) mod hero;
mod hiding;
mod joins;
mod judge;
mod marks;
mod mobs;
mod movement;
mod odds;
mod off_turn;
mod portrait;
mod profile;
mod readings;
mod referee;
mod scores;
mod settle;
mod setup;
mod sheet;
mod signature;
mod state;
mod statuses;
mod stride;
mod structures;
mod summons;
mod sustain;
mod tactics;
#[cfg(test)]
pub(super) mod tests;
mod triggers;
mod turn;
mod zones;

use action::Action;
use bevy_ecs::prelude::*;
use content::Content;
use fighter::{fighter, fighters};
pub(crate) use setup::ready_made;

use crate::{
    battle::{
        Aim, Camping, Choice, Deed, Entry, Flow, Id, Keepsake, Library, Populate, Portrait, Recruit, Route,
        RulesBuilder, Ruleset, Section, Setting, Side, Slot, Support, Switch, Table, Thing, Threat, Turn, Zone,
    },
    files::{Name, Place, Problem, Source},
    grid::{Cell, Grid, Pose},
    map::Footing,
};

pub(crate) const NAME: &str = "terhia";

pub struct Terhia;

impl Ruleset for Terhia {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "Terhia"
    }

    fn entries(&self) -> Result<Vec<Entry>, Problem> {
        let entry = |entry: &content::Entry| {
            Some(Entry {
                kind: entry.sort.word()?,
                name: entry.name,
                about: entry.about.clone(),
                support: if entry.story { Support::Assisted } else { Support::Automated },
            })
        };
        Ok(Content::shipped()?.every_entry().filter_map(entry).collect())
    }

    fn offers(&self, world: &World, side: Side) -> Vec<&'static str> {
        let ours: Vec<_> = fighters(world).filter(|it| it.side == side && !it.is_dead()).collect();
        let mut offers: Vec<_> =
            ours.iter().flat_map(|it| &it.profile.watches).filter_map(|(_, name)| Some((*name)?.as_str())).collect();
        offers.extend(ours.iter().any(|it| it.profile.class.is_some()).then_some(marks::PUSH));
        offers.sort_unstable();
        offers.dedup();
        offers
    }

    fn moments(&self) -> &'static [&'static str] {
        &["start", "reaction", "reading", "mark", "downed", "phase"]
    }

    fn check_grid(&self, grid: Grid) -> Result<(), &'static str> {
        setup::check_grid(grid)
    }

    fn roster(&self, content: Option<Place>, _: Grid) -> Result<Vec<Recruit>, Problem> {
        Content::read(&mut Library::shipped(), content).map(|content| referee::roster(&content))
    }

    fn switches(&self) -> &'static [Switch] {
        &[
            Switch::Side { field: "surprised", label: "Surprised" },
            Switch::Word {
                field: "phase",
                label: "Moon",
                left_out: "None favored",
                words: &[
                    ("Velquor", "Velquor"),
                    ("Saelura", "Saelura"),
                    ("Orrivane", "Orrivane"),
                    ("Namaris", "Namaris"),
                    ("Threnis", "Threnis"),
                ],
            },
            Switch::Flag { field: "scouted", label: "The ground has been scouted", usual: false },
            Switch::Flag { field: "dim", label: "The light is dim", usual: false },
            Switch::Flag { field: "unfinished", label: "Its contract goes on after it", usual: false },
        ]
    }

    fn check_character(&self, source: &Source) -> Result<(), Problem> {
        hero::Character::read(source, &Content::shipped()?).map(drop)
    }

    fn prepare(&self, setting: &Setting, library: &mut Library) -> Result<Populate, Problem> {
        setup::prepare(setting, library)
    }

    fn install(&self, rules: &mut RulesBuilder) {
        state::register(rules);
        turn::plugin(rules);
    }

    fn turn(&self, world: &World) -> Option<Turn> {
        if state::options(world).camp.is_some() { camp::turn(world) } else { turn::awaited(world) }
    }

    fn perform(&self, world: &mut World, figure: Id, deed: &Deed, aim: &Aim) -> Flow {
        action::perform(world, figure, &deed.read()?, aim)
    }

    fn pass(&self, world: &mut World, _: &Turn) -> Flow {
        effects::refuel(world);
        turn::pass(world)
    }

    fn play(&self, world: &mut World, turn: &Turn) -> Flow {
        match turn.figures.first() {
            Some(&id) if ability::is_peace(world) => camp::advise(world, id),
            _ => tactics::play(world, turn),
        }
    }

    fn tactics(&self, world: &World, figure: Id) -> Option<Name> {
        fighter(world, figure).ok().map(|figure| Name::new(figure.profile.habit.word()))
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

    fn camping(&self) -> Option<&'static dyn Camping> {
        Some(&Self)
    }

    fn choices(&self, world: &World, figure: Id) -> Vec<Choice> {
        fighter(world, figure).map(|figure| choices::of(&figure)).unwrap_or_default()
    }

    fn routes(&self, world: &World, figure: Id, deed: &Deed, via: &[Pose]) -> Vec<Route> {
        let (Ok(walker), Ok(action)) = (fighter(world, figure), deed.read::<Action>()) else { return Vec::new() };
        match action.entry(&walker) {
            Some((entry, form)) if aim::pointer(&walker, entry.shape(form)) == aim::Pointer::Route => {
                let doing = doing::Doing::of(&walker, entry, form);
                movement::routes(&walker, Some(&doing), aim::range(&walker, &doing, entry.shape(form)), via)
            }
            _ if action == Action::Move => movement::routes(&walker, None, walker.check_move().unwrap_or(0), via),
            _ => Vec::new(),
        }
    }

    fn why_no_route(&self, world: &World, figure: Id, deed: &Deed, cell: Cell) -> String {
        match fighter(world, figure) {
            Ok(walker) if deed.read() == Ok(Action::Move) => movement::objection(&walker, cell),
            _ => "This cannot take it there.".into(),
        }
    }

    fn portrait(&self, world: &World, figure: Id) -> Option<Portrait> {
        fighter(world, figure).ok().map(|figure| portrait::of(&figure))
    }

    fn has_facing(&self) -> bool {
        false
    }

    fn zones(&self, world: &World, figure: Id, pose: Pose) -> Vec<Zone> {
        fighter(world, figure).map(|figure| portrait::reach(&figure, pose)).unwrap_or_default()
    }

    fn ground(&self, footing: Footing) -> &'static str {
        match footing {
            Footing::Open => "",
            Footing::Cluttered => "difficult ground",
            Footing::Pit => "a drop, which can be jumped",
            Footing::Water => "deep water, swum at half Speed",
            Footing::Low => "half cover, which can be jumped",
            Footing::Solid => "blocks movement and sight",
        }
    }

    fn threat(&self, world: &World, figure: Id) -> Threat {
        fighter(world, figure).map(|figure| portrait::threat(&figure)).unwrap_or_default()
    }

    fn things(&self, world: &World) -> Vec<Thing> {
        portrait::things(world)
    }

    fn razed(&self, world: &World) -> Vec<Cell> {
        world.of::<state::Ruins>(Id::TABLE).map_or_else(Vec::new, |ruins| ruins.razed.clone())
    }

    fn order(&self, world: &World) -> Vec<Slot> {
        turn::slots(world)
    }

    fn sheet(&self, world: &World, figure: Id) -> Vec<Section> {
        fighter(world, figure).map(|figure| sheet::of(&figure)).unwrap_or_default()
    }
}
