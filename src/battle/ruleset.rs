//! What a ruleset supplies. The board, the log and the simulator work from this alone.

use bevy_ecs::prelude::*;

use super::{
    Aim, Deed, Flow, Gloom, Id, Library, Phase, Portrait, Recruit, Referee, Setting, Side, Slot, Switch, Thing, Track,
    Zone,
    state::{Registry, State},
};
use crate::{
    files::{Name, Place, Problem, Source},
    grid::{Cell, Grid, Pose},
    map::Footing,
};

/// Gives an encounter's figures their components.
pub(crate) type Populate = Box<dyn Fn(&mut World) + Send + Sync>;

pub(crate) trait Ruleset: Referee + Sync {
    /// As files and the command line name it.
    fn name(&self) -> &'static str;
    fn title(&self) -> &'static str;
    /// The rulebook's entries that are implemented.
    fn entries(&self) -> Result<Vec<Entry>, Problem> {
        Ok(Vec::new())
    }
    /// The kinds of offer for which a side can give a standing order.
    fn offers(&self, _world: &World, _side: Side) -> Vec<&'static str> {
        Vec::new()
    }
    /// The moments that an encounter's hints can wait for.
    fn moments(&self) -> &'static [&'static str] {
        &[]
    }

    /// It has no rules: nothing is refused, nobody wins and people move everyone.
    fn is_free(&self) -> bool {
        false
    }

    /// Why it cannot be played on a grid, if it cannot.
    fn check_grid(&self, _grid: Grid) -> Result<(), &'static str> {
        Ok(())
    }
    /// Who can be placed, given an encounter's own `content`.
    fn roster(&self, content: Option<Place>, grid: Grid) -> Result<Vec<Recruit>, Problem>;
    fn switches(&self) -> &'static [Switch] {
        &[]
    }
    fn check_character(&self, source: &Source) -> Result<(), Problem> {
        Err(source.root().field("rules").problem(format!("{} has no character files", self.title())))
    }
    /// Reads its content and its part of an encounter, and refuses what cannot be played.
    fn prepare(&self, setting: &Setting, library: &mut Library) -> Result<Populate, Problem>;
    fn install(&self, rules: &mut RulesBuilder);

    /// The decision that the fight is waiting for. With none, the phase's systems run.
    fn turn(&self, world: &World) -> Option<Turn>;
    /// Checks a deed, then resolves it.
    fn perform(&self, world: &mut World, figure: Id, deed: &Deed, aim: &Aim) -> Flow;
    fn pass(&self, world: &mut World, turn: &Turn) -> Flow;
    /// The computer's decision for one of the turn's figures. It must always make progress, and
    /// [`propose`](super::Proposing::propose) whatever deed it means to do.
    fn play(&self, world: &mut World, turn: &Turn) -> Flow;

    /// The name of what `play` goes by for a figure.
    fn tactics(&self, _world: &World, _figure: Id) -> Option<Name> {
        None
    }

    /// Runs when reserves have left the board or come onto it.
    fn figures_changed(&self, _world: &mut World) {}
    /// Runs once, as the fight ends.
    fn conclude(&self, _world: &mut World) -> Flow {
        Ok(())
    }
    /// Who may still do things once the fight is over. It never has to be passed.
    fn aftermath(&self, _world: &World) -> Option<Turn> {
        None
    }
    /// The figure as it is now, if it came from a character file.
    fn keepsake(&self, _world: &World, _figure: Id) -> Option<Keepsake> {
        None
    }

    fn camping(&self) -> Option<&'static dyn super::Camping> {
        None
    }

    /// What the figure might do now, each legal or refused with a reason.
    fn choices(&self, world: &World, figure: Id) -> Vec<Choice>;
    /// Where a deed can take the figure, going first through the poses of `via`. The likeliest come first.
    fn routes(&self, _world: &World, _figure: Id, _deed: &Deed, _via: &[Pose]) -> Vec<Route> {
        Vec::new()
    }
    /// Why no route of a deed ends on a cell.
    fn why_no_route(&self, _world: &World, _figure: Id, _deed: &Deed, _cell: Cell) -> String {
        String::new()
    }
    fn portrait(&self, world: &World, figure: Id) -> Option<Portrait>;
    /// Without it, figures are drawn looking at the nearest foe.
    fn has_facing(&self) -> bool;
    fn zones(&self, _world: &World, _figure: Id, _pose: Pose) -> Vec<Zone> {
        Vec::new()
    }
    /// What a kind of ground does, in a few words.
    fn ground(&self, footing: Footing) -> &'static str;
    fn threat(&self, _world: &World, _figure: Id) -> Threat {
        Threat::default()
    }
    fn things(&self, _world: &World) -> Vec<Thing> {
        Vec::new()
    }
    fn gloom(&self, _world: &World) -> Option<Gloom> {
        None
    }
    /// Where a wall, a prop or a bridge of the map's has been broken down.
    fn razed(&self, _world: &World) -> Vec<Cell> {
        Vec::new()
    }

    /// Who acts when.
    fn order(&self, world: &World) -> Vec<Slot>;
    /// The same rank by rank, where a round is counted out so.
    fn track(&self, _world: &World) -> Option<Track> {
        None
    }
    fn sheet(&self, _world: &World, _figure: Id) -> Vec<Section> {
        Vec::new()
    }
}

pub(crate) struct RulesBuilder {
    pub(super) world: World,
    pub(super) registry: Registry,
    pub(super) phases: Vec<Phase>,
}

impl RulesBuilder {
    /// Registers a component for checkpoints and saves. The name goes into saved games for good.
    pub fn state<C: State>(&mut self, name: &'static str) -> &mut Self {
        self.registry.add::<C>(&mut self.world, name);
        self
    }

    pub fn phase(&mut self, name: &'static str) -> &mut Self {
        self.phases.push(Phase { name, systems: Vec::new() });
        self
    }

    /// Adds a system to the end of the latest phase.
    pub fn system<M>(&mut self, system: impl IntoSystem<(), Flow<Progress>, M> + 'static) -> &mut Self {
        let id = self.world.register_system(system);
        if let Some(phase) = self.phases.last_mut() {
            phase.systems.push(id);
        }
        self
    }
}

/// A phase ends when every one of its systems is idle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Stepped,
    Idle,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Turn {
    pub side: Side,
    /// Those with something to decide, the likeliest first. It may be empty until the side passes.
    pub figures: Vec<Id>,
    pub instruction: &'static str,
    /// The label of the button that passes.
    pub pass: &'static str,
    /// Passing now would throw an action away.
    pub wasteful: bool,
}

pub(crate) struct Entry {
    pub kind: &'static str,
    pub name: Name,
    pub support: Support,
    pub about: String,
}

/// A few sentences of help on one thing.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Topic {
    pub name: String,
    /// What sort of entry it is. A rule has none.
    #[serde(skip)]
    pub kind: String,
    pub about: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Support {
    Automated,
    /// The program pays its cost and says what it does, and a person gives the outcome.
    Assisted,
}

impl Support {
    pub fn word(self) -> &'static str {
        match self {
            Self::Automated => "automated",
            Self::Assisted => "assisted",
        }
    }
}

pub(crate) struct Keepsake {
    /// As the encounter named it.
    pub file: Name,
    pub text: String,
    /// It will fight no more.
    pub is_dead: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Choice {
    pub deed: Deed,
    pub label: String,
    pub icon: &'static str,
    pub about: String,
    pub role: Role,
    pub aims: Aims,
    pub refusal: Option<String>,
}

impl Choice {
    /// With no icon, no description and no aim.
    pub fn plain(
        action: &impl serde::Serialize,
        label: impl Into<String>,
        verdict: Result<(), super::Refusal>,
    ) -> Self {
        Self {
            deed: Deed::of(action),
            label: label.into(),
            icon: "",
            about: String::new(),
            role: Role::Other,
            aims: Aims::Nothing,
            refusal: verdict.err().map(|why| why.to_string()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// What a click on the ground does.
    Move,
    /// Tried in order for a click on a foe.
    Attack,
    /// Aimed with a route of one pose: the figure's own cell and a new facing.
    Turn,
    Other,
    /// Seldom wanted, so kept in a menu.
    Extra,
    /// In the menu of this name.
    Under(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Aims {
    Nothing,
    Figure,
    Cell(Vec<Cell>),
    Route,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    /// Ends with the suggested facing.
    pub poses: Vec<Pose>,
    pub cost: i32,
    pub pace: Pace,
    pub is_risky: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    /// A careful step.
    Short,
    /// A longer move, which may give something up.
    Full,
    /// A foe stops the move there, or threatens its end.
    Stopped,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Threat {
    pub now: Vec<Cell>,
    pub after_moving: Vec<Cell>,
}

pub(crate) struct Section {
    pub title: &'static str,
    pub fields: Vec<Field>,
}

impl Section {
    /// Those that have anything in them.
    pub fn filled(sections: impl IntoIterator<Item = (&'static str, Vec<Field>)>) -> Vec<Self> {
        let filled = sections.into_iter().filter(|(_, fields)| !fields.is_empty());
        filled.map(|(title, fields)| Self { title, fields }).collect()
    }

    /// Its values are bare numbers, which need no words beside them.
    pub fn is_numbers(&self) -> bool {
        self.fields.iter().any(|field| field.value.parse::<i32>().is_ok())
    }
}

pub(crate) struct Field {
    pub label: String,
    pub value: String,
    /// Where the value comes from, a line a reason.
    pub why: Vec<String>,
    /// What a click on it rolls.
    pub roll: Option<Deed>,
}

impl Field {
    pub fn new(label: impl ToString, value: impl ToString, why: impl IntoIterator<Item = String>) -> Self {
        let why = why.into_iter().filter(|line| !line.is_empty()).collect();
        Self { label: label.to_string(), value: value.to_string(), why, roll: None }
    }
}

impl Role {
    /// The menu that it is listed in, if it has no button of its own.
    pub fn menu(self) -> Option<&'static str> {
        match self {
            Self::Extra => Some("More"),
            Self::Under(menu) => Some(menu),
            _ => None,
        }
    }
}
