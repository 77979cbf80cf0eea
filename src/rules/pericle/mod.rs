//! Pericle: Gathering Darkness. Each turn is Initiative, Movement, Repositioning and Actions.

mod action;
mod afflictions;
mod aim;
mod asking;
mod attack;
mod camp;
mod career;
mod charms;
mod checks;
mod choices;
mod content;
mod cover;
mod crits;
mod damage;
mod darkness;
mod disciplines;
mod facing;
mod force;
mod grapple;
mod health;
mod hero;
mod initiative;
mod items;
mod karma;
mod locks;
mod magic;
mod movement;
mod order;
mod overrun;
mod pavise;
mod permit;
mod portrait;
mod precedence;
mod protection;
mod referee;
mod reposition;
mod roster;
mod scene;
mod scores;
mod setup;
mod sheet;
mod state;
mod stride;
mod tactics;
#[cfg(test)]
pub(super) mod tests;
mod travel;

use bevy_ecs::prelude::*;

use crate::{
    battle::{
        Aim, Camping, Choice, Deed, Entry, Flow, Gloom, Id, Keepsake, Library, Populate, Portrait, Recruit, Route,
        RulesBuilder, Ruleset, Section, Setting, Slot, Support, Switch, Table, Thing, Threat, Turn, Zone,
    },
    files::{Name, Named, Place, Problem, Source},
    grid::{Cell, Grid, Pose},
    map::Footing,
};
use content::SpellEffect;
pub use content::{AbilityKind, Content, Goods, Item, Score};
pub use hero::{Character, Lesson, STARTING_POINTS, Step};
pub use sheet::describe_goods;
use state::{Awaited, Task};

pub const NAME: &str = "pericle";

/// The first four hold for a whole campaign.
static SWITCHES: [Switch; 7] = [
    Switch::Flag { field: "saga", label: "Saga Mode: heroes cannot die", usual: false },
    Switch::Flag { field: "deep_darkness", label: "Optional rule: darkness brings Misfortune", usual: false },
    Switch::Flag { field: "ammunition", label: "Optional rule: arrows and bolts are counted", usual: false },
    Switch::Flag { field: "lockpicks", label: "Optional rule: a lock needs a lockpick", usual: false },
    Switch::Flag { field: "dark", label: "Dark: heroes need a light", usual: false },
    Switch::Side { field: "surprise", label: "Surprise" },
    Switch::Side { field: "initiative", label: "First Initiative" },
];

pub struct Pericle;

impl Ruleset for Pericle {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "Pericle"
    }

    fn entries(&self) -> Result<Vec<Entry>, Problem> {
        let content = Content::shipped()?;
        let abilities = content.abilities.iter().flat_map(|ability| {
            let kinds: &[_] = match ability.kind {
                AbilityKind::Ancestry => &["ancestry"],
                AbilityKind::Discipline => &["discipline"],
                AbilityKind::MonsterAbility if ability.xp > 0 => &["discipline", "monster_ability"],
                AbilityKind::MonsterAbility => &["monster_ability"],
                AbilityKind::Trait => &[],
            };
            kinds.iter().map(|kind| Entry {
                kind,
                name: ability.name,
                support: Support::Automated,
                about: ability.summary.clone(),
            })
        });
        let stones = content.runestones.iter().map(|it| Entry {
            kind: "runestone",
            name: it.name,
            support: Support::Automated,
            about: it.summary.clone(),
        });
        let spells = content.spells.iter().map(|spell| {
            let support = if spell.does(&SpellEffect::Augur) { Support::Assisted } else { Support::Automated };
            Entry { kind: "spell", name: spell.name, support, about: sheet::describe_spell(spell) }
        });
        let potions =
            content.items.iter().filter(|item| matches!(item, Item::Potion(potion) if potion.price.is_some())).map(
                |item| Entry {
                    kind: "potion",
                    name: item.name(),
                    support: Support::Automated,
                    about: sheet::describe_goods(content::Goods::Item(item)),
                },
            );
        Ok(abilities.chain(spells).chain(stones).chain(potions).collect())
    }

    fn offers(&self, _: &World, _: crate::battle::Side) -> Vec<&'static str> {
        vec![karma::KARMA, order::DEFEND, magic::lasting::UPKEEP]
    }

    fn moments(&self) -> &'static [&'static str] {
        &[
            "initiative",
            "movement",
            "running",
            "embattled",
            "pivot",
            "reposition",
            "actions",
            "flank",
            "cover",
            "crit",
            "karma",
            "grapple",
            "prone",
            "unconscious",
        ]
    }

    fn check_grid(&self, grid: Grid) -> Result<(), &'static str> {
        if grid.is_hex() { Ok(()) } else { Err("Pericle is played on hexes, and this map has squares") }
    }

    fn roster(&self, content: Option<Place>, _: Grid) -> Result<Vec<Recruit>, Problem> {
        Content::read(&mut Library::shipped(), content).map(|content| roster::of(&content))
    }

    fn switches(&self) -> &'static [Switch] {
        &SWITCHES
    }

    fn figures_changed(&self, world: &mut World) {
        scene::refresh_embattlement(world);
    }

    fn prepare(&self, setting: &Setting, library: &mut Library) -> Result<Populate, Problem> {
        setup::prepare(setting, library)
    }

    fn check_character(&self, source: &Source) -> Result<(), Problem> {
        Character::read(source, &Content::shipped()?).map(drop)
    }

    fn conclude(&self, world: &mut World) -> Flow {
        career::conclude(world)
    }

    fn keepsake(&self, world: &World, figure: Id) -> Option<Keepsake> {
        let (file, hero) = (world.of::<state::Career>(figure)?.file?, career::character(world, figure).ok()?);
        Some(Keepsake { file, text: hero.to_text(), is_dead: hero.dead })
    }

    fn camping(&self) -> Option<&'static dyn Camping> {
        Some(&Pericle)
    }

    fn install(&self, rules: &mut RulesBuilder) {
        state::register(rules.state::<content::Reach>("reach"));
        initiative::plugin(rules);
        movement::plugin(rules);
        reposition::plugin(rules);
        order::plugin(rules);
    }

    fn turn(&self, world: &World) -> Option<Turn> {
        let Some(&Awaited { side, to }) = world.of(Id::TABLE) else {
            return camp::respite(world).map(|_| camp::turn(world));
        };
        Some(match to {
            Task::Move => movement::turn(world, side),
            Task::Reposition => reposition::turn(world, side),
            Task::Act => order::turn(world, side),
        })
    }

    fn perform(&self, world: &mut World, figure: Id, deed: &Deed, aim: &Aim) -> Flow {
        action::perform(world, figure, &deed.read()?, aim)
    }

    fn pass(&self, world: &mut World, turn: &Turn) -> Flow {
        match action::task(world) {
            Some(Task::Move) => movement::pass(world, turn.side),
            Some(Task::Act) => order::pass(world, turn),
            _ => world.strip::<Awaited>(Id::TABLE),
        }
        Ok(())
    }

    fn play(&self, world: &mut World, turn: &Turn) -> Flow {
        if let Some(&id) = turn.figures.first().filter(|_| camp::respite(world).is_some()) {
            return camp::advise(world, id);
        }
        if tactics::play(world, turn)? { self.pass(world, turn) } else { Ok(()) }
    }

    fn tactics(&self, world: &World, figure: Id) -> Option<Name> {
        scores::combatant(world, figure).ok()?.stats.tactics
    }

    fn choices(&self, world: &World, figure: Id) -> Vec<Choice> {
        choices::of(world, figure)
    }

    fn routes(&self, world: &World, figure: Id, deed: &Deed, via: &[Pose]) -> Vec<Route> {
        deed.read().and_then(|action| movement::routes(world, figure, &action, via)).unwrap_or_default()
    }

    fn why_no_route(&self, world: &World, figure: Id, deed: &Deed, cell: Cell) -> String {
        deed.read()
            .and_then(|action| movement::objection(world, figure, &action, cell))
            .unwrap_or_else(|refusal| refusal)
            .to_string()
    }

    fn portrait(&self, world: &World, figure: Id) -> Option<Portrait> {
        scores::combatant(world, figure).ok().map(|figure| portrait::of(world, &figure))
    }

    fn has_facing(&self) -> bool {
        true
    }

    fn zones(&self, world: &World, figure: Id, pose: Pose) -> Vec<Zone> {
        facing::zones(world.size(figure), pose, world.has::<state::Alert>(figure))
    }

    fn ground(&self, footing: Footing) -> &'static str {
        match footing {
            Footing::Open => "",
            Footing::Cluttered => "something to trip on",
            Footing::Pit => "it can be jumped, at a risk",
            Footing::Water => "too deep to wade",
            Footing::Low => "blocks movement, and gives some cover",
            Footing::Solid => "blocks movement and sight",
        }
    }

    fn threat(&self, world: &World, figure: Id) -> Threat {
        movement::threat(world, figure).unwrap_or_default()
    }

    fn things(&self, world: &World) -> Vec<Thing> {
        portrait::things(world)
    }

    fn gloom(&self, world: &World) -> Option<Gloom> {
        darkness::gloom(world)
    }

    fn order(&self, world: &World) -> Vec<Slot> {
        order::slots(world)
    }

    fn sheet(&self, world: &World, figure: Id) -> Vec<Section> {
        scores::combatant(world, figure).map(|figure| sheet::of(world, &figure)).unwrap_or_default()
    }
}
