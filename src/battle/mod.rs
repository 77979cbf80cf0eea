//! The engine: commands, questions, dice, events, history and views. It names no ruleset.

mod amend;
mod camp;
mod command;
mod computer;
mod content;
mod dice;
mod encounter;
mod event;
mod fog;
mod game;
mod goal;
mod library;
mod modifier;
mod odds;
mod overrides;
mod pieces;
mod question;
mod reserves;
mod roster;
mod ruleset;
mod rulings;
mod secrets;
mod setting;
mod state;
mod templates;
#[cfg(test)]
pub mod trials;
mod view;

use std::sync::Arc;

use bevy_ecs::{prelude::*, system::SystemId};

pub(crate) use amend::{Checked, Checking, Tweak};
pub(crate) use camp::{Camping, Glimpse, Joining, MOST_MEMBERS, Page, Row, Telling, Verdict, member_file};
pub(crate) use command::{Aim, Command, Deed, Flow, Halt, Refusal, refuse};
pub(crate) use computer::Proposing;
pub(crate) use content::{ContentFile, ContentFiles};
pub(crate) use dice::{Dice, Die, Face, Faces, Roller, Rolls, SymbolDie, Throw};
pub(crate) use encounter::{
    EncounterFile, GoalEntry, MOST_FIGURES, MOST_SIDES, Placement, Scenario, SideEntry, SideSetup,
};
pub(crate) use event::{Audience, Event, Missile, Narrator, ShownDie, Tally, Tone};
pub(crate) use fog::{Chart, Decree, Weather};
pub(crate) use game::{Game, History, Step};
pub(crate) use goal::{Goal, Outcome, decide};
pub(crate) use library::{Library, find};
pub(crate) use modifier::{Modifier, Sum};
pub(crate) use odds::{Forecast, Foresight};
pub(crate) use overrides::{is_default, overridable, present};
pub(crate) use pieces::{Clock, Figure, OpenDoors, Out, Player, Position, Seats, Side, Stage};
pub(crate) use question::{Answer, Asking, Customs, Offer, Prompt, Question, Reply, StandingOrder, Subject, Worth};
pub(crate) use reserves::Entrance;
pub(crate) use roster::{Dial, Recruit, Switch, Usual};
pub(crate) use ruleset::{
    Aims, Choice, Entry, Field, Keepsake, Pace, Populate, Progress, Role, Route, RulesBuilder, Ruleset, Section,
    Support, Threat, Topic, Turn,
};
pub(crate) use rulings::{Condition, Precedence, Referee, Ruling};
pub(crate) use setting::{CHARACTER_VERSION, Claims, Setting, name_after_character, read_character};
pub(crate) use state::{Checkpoint, Id, Stored, Table, change, state};
pub(crate) use templates::{Area, Template};
pub(crate) use view::{
    Badge, Beat, Emphasis, FigureView, Gloom, Look, Plan, Portrait, Region, Slot, Stance, Thing, Track, View, Zone,
};

#[cfg(test)]
mod table_tests;
#[cfg(test)]
mod tests;

use event::Recorder;
use question::Dealer;
use state::{Registry, Roster};

const OVER: &str = "The fight is over.";

struct Phase {
    name: &'static str,
    systems: Vec<SystemId<(), Flow<Progress>>>,
}

/// One fight's world, and the one road by which it changes.
pub(crate) struct Battle {
    world: World,
    scenario: Arc<Scenario>,
    registry: Registry,
    phases: Vec<Phase>,
}

impl Battle {
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Self {
        let mut battle = Self::with_everyone(scenario);
        battle.reseed(seed);
        battle.hold_back_reserves();
        battle
    }

    /// With even the ambushes and reinforcements on the board: to be looked at, not played.
    pub fn with_everyone(scenario: Arc<Scenario>) -> Self {
        let mut world = World::new();
        world.insert_resource(Stage(scenario.clone()));
        world.insert_resource(Roster::default());
        world.insert_resource(Recorder::default());
        world.init_resource::<fog::Lamps>();
        world.init_resource::<Dealer>();
        let typed = (0..).map(Side).zip(&scenario.sides).filter(|(_, side)| side.typed_dice);
        world.resource_mut::<Dealer>().customs.real_dice = typed.map(|(side, _)| side).collect();
        let mut builder = RulesBuilder { world, registry: Registry::default(), phases: Vec::new() };
        pieces::plugin(&mut builder);
        scenario.rules.install(&mut builder);
        let RulesBuilder { mut world, registry, phases } = builder;
        pieces::set_up(&mut world, &scenario);
        (scenario.populate)(&mut world);
        Self { world, scenario, registry, phases }
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn rules(&self) -> &'static dyn Ruleset {
        self.scenario.rules
    }

    pub fn round(&self) -> u32 {
        self.world.round()
    }

    pub fn phase(&self) -> &'static str {
        self.phases.get(self.world.clock().phase).map_or("", |phase| phase.name)
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.world.of(Id::TABLE)
    }

    /// The person's decision that the fight is waiting for, if any.
    pub fn turn(&self) -> Option<Turn> {
        self.any_turn().filter(|turn| self.world.player(turn.side) == Player::Person)
    }

    /// The decision that is due, whoever is to make it.
    pub fn any_turn(&self) -> Option<Turn> {
        match self.outcome() {
            None => self.rules().turn(&self.world),
            Some(_) => self.rules().aftermath(&self.world),
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        self.registry.checkpoint(&self.world)
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.registry.restore(&mut self.world, checkpoint);
    }

    pub fn seed(&self) -> u64 {
        self.world.resource::<Dealer>().seed
    }

    pub fn reseed(&mut self, seed: u64) {
        self.world.resource_mut::<Dealer>().seed = seed;
    }

    /// Gives what has been counted since the last call, and counts on.
    pub fn take_tally(&mut self) -> Tally {
        self.world.resource_mut::<Recorder>().1.replace(Tally::default()).unwrap_or_default()
    }

    /// Resolves a command with no narration and no way back: for sides that never need asking.
    pub fn run_silently(&mut self, command: &Command) -> Flow {
        self.world.resource_mut::<Dealer>().begin(Vec::new());
        self.resolve(command)
    }

    /// Resolves a command with the answers so far, and gives back those and what happened.
    /// Unless it finishes, the world is left part-way and the caller must restore it.
    fn run(&mut self, command: &Command, answers: Vec<Answer>) -> (Flow, Vec<Answer>, Vec<Event>) {
        self.world.resource_mut::<Dealer>().begin(answers);
        self.world.resource_mut::<Recorder>().0 = Some(Vec::new());
        let (_, command, tweaks) = command.unamended(0);
        self.world.resource_mut::<Dealer>().tweaks = tweaks.to_vec();
        let seen_before = self.seen_by_party();
        let flow = self.resolve(command);
        fog::update(&mut self.world);
        let mut events = self.world.resource_mut::<Recorder>().0.take().unwrap_or_default();
        self.veil_events(&mut events, &seen_before);
        let (answers, all_used) = self.world.resource_mut::<Dealer>().finish();
        (if all_used { flow } else { Err(Halt::Misfit) }, answers, events)
    }

    fn resolve(&mut self, command: &Command) -> Flow {
        let (rules, was_over) = (self.rules(), self.outcome().is_some());
        match command {
            Command::Seat { side, player } => return pieces::seat(&mut self.world, *side, *player),
            Command::Order { side, offer, order } => return pieces::order(&mut self.world, *side, *offer, *order),
            Command::Amend { .. } => return refuse("That cannot be played again."),
            Command::Rule(ruling) if !was_over || ruling.outlasts_the_fight() => self.rule(ruling)?,
            Command::Rule(_) => return refuse(OVER),
            Command::Advance | Command::Pass if was_over => return refuse(OVER),
            _ if was_over && self.any_turn().is_none() => return refuse(OVER),
            Command::Advance => self.advance()?,
            Command::Do { figure, deed, aim } => {
                aim.check(&self.world, *figure)?;
                self.perform(*figure, deed, aim)?;
            }
            Command::Pass => {
                let turn = self.awaited()?;
                rules.pass(&mut self.world, &turn)?;
            }
            Command::Delegate { figure } => {
                let turn = self.awaited()?;
                if !turn.figures.contains(figure) {
                    return refuse("That figure has nothing to do just now.");
                }
                self.play(&Turn { figures: vec![*figure], ..turn })?;
            }
        }
        if !was_over && !matches!(command, Command::Rule(_)) {
            self.bring_in_reserves(false)?;
        }
        goal::judge(&mut self.world);
        if !was_over && self.outcome().is_some() {
            rules.conclude(&mut self.world)?;
        }
        Ok(())
    }

    fn awaited(&self) -> Flow<Turn> {
        self.any_turn().map_or_else(|| refuse("Nobody is being waited for."), Ok)
    }

    /// One step: the computer's decision if one is due, or else the phase's systems, in order,
    /// up to the first that does something.
    fn advance(&mut self) -> Flow {
        if let Some(turn) = self.rules().turn(&self.world) {
            return match self.world.player(turn.side) {
                Player::Computer => self.play(&turn),
                Player::Person => refuse("The fight is waiting for a player."),
            };
        }
        let mut clock = self.world.clock();
        for &system in self.phases.get(clock.phase).map_or(&[][..], |phase| &phase.systems) {
            let flow = self.world.run_system(system).map_err(|error| Refusal(error.to_string().into()))?;
            if flow? == Progress::Stepped {
                return Ok(());
            }
        }
        clock.phase += 1;
        if clock.phase >= self.phases.len() {
            goal::end_round(&mut self.world);
            if self.outcome().is_some() {
                return Ok(());
            }
            clock = Clock { round: clock.round.saturating_add(1), phase: 0 };
        }
        self.world.put(Id::TABLE, clock);
        let name = self.phase();
        self.world.emit(|_| Event::Phase { round: clock.round, name: name.into(), first: clock.phase == 0 });
        if clock.phase == 0 { self.bring_in_reserves(true) } else { Ok(()) }
    }

    #[cfg(test)]
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    #[cfg(test)]
    pub fn look_again(&mut self) {
        fog::update(&mut self.world);
    }

    /// What is in the world but would be missed by a checkpoint or a save.
    #[cfg(test)]
    pub fn unregistered_state(&self) -> Vec<bevy_ecs::component::ComponentId> {
        self.registry.unregistered(&self.world)
    }
}
