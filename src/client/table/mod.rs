//! The table: a TV lying flat under miniatures, which is told only what the players know.

mod card;
mod screens;
mod setup;
mod tabletop;
mod turned;
mod tv;
mod window;
#[cfg(target_os = "linux")]
mod x11;
#[cfg(not(target_os = "linux"))]
mod x11 {
    pub fn monitors() -> Option<Vec<super::Monitor>> {
        None
    }

    pub fn keep_awake() -> std::sync::Arc<()> {
        Default::default()
    }
}

use bevy_egui::egui::{Pos2, Vec2};

pub use card::{Card, Key, Press};
pub use screens::{Calibration, Chair, Glass, Monitor, Output};
pub use setup::Setup;
pub use tabletop::{Errand, Person, Tabletop};
pub use turned::shrunk;
pub use tv::paint_cover;
pub use window::plugin;

use super::{Settings, board, log::Log, show::Show};
use crate::{
    battle::{Audience, Command, Event, Forecast, Game, Id, View},
    grid::{Cell, Pose},
};

const PING_SECONDS: f32 = 2.4;

/// The TV itself, which outlasts any one game.
#[derive(Default)]
pub struct Television {
    /// Where it is wanted. While this is set, fights are played at the table.
    pub output: Option<Output>,
    /// The one that the main window is on comes last.
    pub monitors: Vec<Monitor>,
    /// The monitor that it is on and its size in pixels, while it is open.
    pub shown: Option<(Monitor, Vec2)>,
    /// Its window has been closed, and stays so until it is asked for.
    pub is_closed: bool,
    pub is_uncovered: bool,
    pub setup: Option<Setup>,
    /// As it last was, so that nothing moves while the cable is out.
    last: Option<(Glass, Vec<Chair>)>,
}

impl Television {
    pub fn open(&mut self, output: Output) {
        (self.is_uncovered, self.is_closed) = (false, false);
        if self.output.as_ref() != Some(&output) {
            (self.output, self.shown) = (Some(output), None);
        }
    }

    /// Works out the scale, and asks for one if this monitor has none.
    pub fn measure(&mut self, settings: &Settings) {
        let Some((monitor, pixels)) = &self.shown else { return };
        let known = settings.screens.iter().find(|screen| screen.monitor == monitor.name);
        if known.is_none() && self.setup.is_none() {
            self.setup = Some(Setup::Scale(Calibration::usual(&monitor.name)));
        }
        let calibration = if let Some(Setup::Scale(draft)) = &self.setup { Some(draft) } else { known };
        if let Some(calibration) = calibration.filter(|it| it.check().is_ok()) {
            self.last = Some((Glass::new(*pixels, monitor, calibration), calibration.chairs.clone()));
        }
    }

    pub fn glass(&self) -> Option<Glass> {
        self.last.as_ref().map(|(glass, _)| *glass)
    }

    pub fn chairs(&self) -> &[Chair] {
        self.last.as_ref().map_or(&[], |(_, chairs)| chairs)
    }
}

/// One game as the players have it.
pub struct Table {
    pub top: Tabletop,
    identity: u64,
    view: View,
    show: Show,
    log: Log,
    pub card: Card,
    /// Whom the card is about.
    pub acting: Option<Id>,
    trail: Option<(Id, Vec<Pose>)>,
    /// Where the miniatures are, as far as anyone has said, and where they should be.
    placed: Vec<tabletop::Spot>,
    wanted: Vec<tabletop::Spot>,
    rings: Vec<Id>,
    pub errands: Vec<Errand>,
    pub is_overview: bool,
    pub ruler: Option<(Cell, Cell)>,
    /// The area that one of the party is aiming, by what they know.
    aimed: Option<(Command, Forecast)>,
    /// Each with its age in seconds.
    pings: Vec<(Pos2, f32)>,
}

impl Table {
    pub fn new(top: Tabletop, game: &Game) -> Self {
        let mut table = Self {
            top,
            identity: board::fresh_identity(),
            view: game.known_to(Audience::Players).view(),
            show: Show::default(),
            log: Log::default(),
            card: Card::default(),
            acting: None,
            trail: None,
            placed: Vec::new(),
            wanted: Vec::new(),
            rings: Vec::new(),
            errands: Vec::new(),
            is_overview: false,
            ruler: None,
            aimed: None,
            pings: Vec::new(),
        };
        table.retell(game);
        table
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn show(&self) -> &Show {
        &self.show
    }

    pub fn latest_news(&self) -> String {
        self.log.latest()
    }

    pub fn hear(&mut self, events: &[Event]) {
        for event in events.iter().filter_map(|event| event.told_to(Audience::Players)) {
            match event {
                Event::Moved { figure, path } => {
                    let start = self.view.figure(*figure).map(|figure| figure.pose);
                    let is_turn = path.iter().all(|pose| Some(pose.at) == start.map(|start| start.at));
                    if !is_turn {
                        self.trail = Some((*figure, start.into_iter().chain(path.iter().copied()).collect()));
                    }
                }
                Event::Phase { .. } | Event::Struck { .. } => self.trail = None,
                _ => {}
            }
        }
        self.show.add(events, Audience::Players);
    }

    /// After a jump in the history.
    pub fn retell(&mut self, game: &Game) {
        (self.show, self.trail) = (Show::default(), None);
        self.log = Log::of(game, Audience::Players, Log::default());
        if let Some(events) = game.events_from(game.history().done).next() {
            self.show.recall(events, Audience::Players);
        }
    }

    pub fn play(&mut self, seconds: f32, game: &Game) {
        self.show.play(seconds, &mut self.view, &mut self.log, game.battle().scenario());
    }

    /// Catches up with the game, once the show has.
    pub fn refresh(&mut self, game: &Game) {
        self.play(if self.show.is_playing() { 1000.0 } else { 0.0 }, game);
        (self.view, self.aimed) = (game.known_to(Audience::Players).view(), None);
    }

    /// True if the TV has something else to show.
    pub fn aim(&mut self, game: &mut Game, command: Option<&Command>) -> bool {
        let is_new = self.aimed.as_ref().map(|(aimed, _)| aimed) != command;
        if is_new {
            self.aimed = command.map(|command| (command.clone(), game.forecast(command, Audience::Players)));
        }
        is_new
    }

    /// Works out what is to be done with the miniatures.
    pub fn survey(&mut self, game: &Game, glass: Glass) {
        let scenario = game.battle().scenario();
        if self.top.middle.is_none() {
            self.top.frame(scenario, &self.view, glass);
        }
        self.wanted = self.top.spots(&self.view, scenario.map.grid, glass);
        self.rings = self.wanted.iter().map(tabletop::Spot::id).collect();
        self.errands = self.top.errands(&self.placed, &self.wanted, scenario.map.grid, scenario.rules.has_facing());
    }

    /// An overview is not to scale, so it has no rings.
    pub fn rings(&self) -> &[Id] {
        if self.is_overview { &[] } else { &self.rings }
    }

    /// One miniature, or all of them, now stands where it should.
    pub fn confirm(&mut self, only: Option<Id>) {
        let is_meant = |id: Id| only.is_none_or(|only| only == id);
        self.placed.retain(|spot| !is_meant(spot.id()));
        self.placed.extend(self.wanted.iter().filter(|spot| is_meant(spot.id())).cloned());
        self.errands.retain(|errand| !is_meant(errand.figure.id));
    }

    /// The whole picture has changed under them, so each is placed afresh.
    pub fn lift_minis(&mut self) {
        self.placed.clear();
    }

    pub fn ping(&mut self, at: Pos2) {
        self.pings.push((at, 0.0));
    }

    /// True while any is still rippling.
    pub fn age_pings(&mut self, seconds: f32) -> bool {
        self.pings.iter_mut().for_each(|(_, age)| *age += seconds);
        self.pings.retain(|(_, age)| *age < PING_SECONDS);
        !self.pings.is_empty()
    }
}
