//! A fight on screen.

mod action_bar;
mod dialogs;
mod ending;
mod input;
mod log;
mod marks;
mod options;
mod overlays;
mod plans;
mod pointer;
mod show;
mod side_panel;
mod stage;
mod top_bar;
mod tray;

use std::{path::Path, sync::Arc};

use bevy_egui::egui::{Pos2, Rect, Ui};

use super::{
    Exit, Frame,
    board::{self, Lens, Outlook},
    help, probe, settings, sheet,
};
use crate::{
    battle::{Aim, Command, Event, Forecast, Game, Id, Player, Question, Refusal, Scenario, Side, Table, View},
    files::Problem,
    grid::Cell,
    saves::SaveFile,
};
use dialogs::Dialog;
use log::Log;
use options::Options;
use show::Show;

/// How long an offer that does not stop the game stays beside the dice, in seconds.
const OFFER_LINGERS: f32 = 1.5;
/// How much longer it stays when a hint about it has just come up.
const READING_TIME: f32 = 7.0;
/// The most steps taken in one frame, so that the window stays alive while skipping.
const STEPS_A_FRAME: usize = 12;

enum Saving {
    /// Nothing has happened yet that is worth a file.
    NotBegun,
    To(SaveFile),
    Failed,
    /// A trial from the editor, which must not take the place of a real game under Continue.
    Never,
}

/// What the board is framed on, until the player moves it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Framing {
    Start,
    WholeMap,
    Free,
}

#[derive(Default)]
struct Toggles {
    threat: bool,
    ruler: bool,
    help: bool,
    paused: bool,
    /// Run on without a show until a person is needed.
    skipping: bool,
    /// The end screen has been put aside to look at the board.
    ending_hidden: bool,
}

pub struct Session {
    game: Game,
    scenario: Arc<Scenario>,
    identity: u64,
    saving: Saving,
    /// A failure to tell the player about.
    trouble: Option<String>,
    show: Show,
    log: Log,
    /// The board as it has been shown so far, which lags behind the game while events play.
    view: View,
    is_view_stale: bool,
    options: Options,
    /// Whoever has just moved, and can be turned with one more click.
    just_moved: Option<Id>,
    hovered: Option<Id>,
    /// The forecast of the button under the pointer, for the board to mark.
    pointed_at: Option<Forecast>,
    /// Each character that has been kept: its file, and what was written there.
    kept: Vec<(Id, std::path::PathBuf, String)>,
    sheet: Option<Id>,
    /// The lens for the next frame.
    lens: Option<Lens>,
    framing: Framing,
    /// The figure last brought into view, and where it was.
    followed: Option<(Id, Cell)>,
    interface_zoom: f32,
    toggles: Toggles,
    dialog: Option<Dialog>,
    /// A right-click menu, and where it is.
    menu: Option<(Id, Pos2)>,
    measuring_from: Option<Cell>,
    dragging: Option<Id>,
    /// Where the button last went down, and where the last click was.
    pressed: Option<Cell>,
    last_click: Option<Cell>,
    /// Commands that must wait for an open question.
    queued: Vec<Command>,
    offer_age: f32,
    /// Why the last click did nothing.
    refusal: Option<String>,
    was_busy: bool,
}

impl Session {
    pub fn begin(scenario: Arc<Scenario>, seed: u64) -> Self {
        Self::new(Game::new(scenario, seed), Saving::NotBegun)
    }

    pub fn trial(scenario: Arc<Scenario>, seed: u64) -> Self {
        Self::new(Game::new(scenario, seed), Saving::Never)
    }

    fn is_trial(&self) -> bool {
        matches!(self.saving, Saving::Never)
    }

    /// Hands every side to the computer and pauses, so that it plays as the simulator played that seed.
    pub fn watched(mut self) -> Self {
        for side in (0..self.scenario.sides.len() as u8)
            .map(Side)
            .filter(|&side| self.scenario.sides[side.index()].player == Player::Person)
            .collect::<Vec<_>>()
        {
            self.send(Command::Seat { side, player: Player::Computer });
        }
        self.toggles.paused = true;
        self
    }

    /// While paused: on to the next thing that there is to see.
    fn step(&mut self) {
        for _ in 0..200 {
            if !self.game.can_advance() {
                return;
            }
            self.send(Command::Advance);
            let mut events = self.game.events_from(self.game.history().done.saturating_sub(1)).flatten();
            if self.refusal.is_some() || events.any(|event| matches!(event, Event::Said { .. })) {
                return;
            }
        }
    }

    pub fn resume(path: &Path) -> Result<Self, Problem> {
        let (file, game, fitted) = SaveFile::open(path)?;
        let trouble = (!fitted).then(|| {
            "The rules have changed since this game was saved, so it resumes from just before the unfinished step."
                .into()
        });
        let session = Self::new(game, Saving::To(file));
        Ok(Self { trouble: trouble.or(session.trouble.clone()), ..session })
    }

    fn new(game: Game, saving: Saving) -> Self {
        let picture = game.battle().scenario().map.picture.as_ref();
        let missing = picture.and_then(|picture| picture.bytes.as_ref().err()).map(Problem::to_string);
        let mut session = Self {
            scenario: Arc::clone(game.battle().scenario()),
            view: game.battle().view(),
            game,
            identity: board::fresh_identity(),
            saving,
            trouble: missing,
            show: Show::default(),
            log: Log::default(),
            is_view_stale: true,
            options: Options::default(),
            just_moved: None,
            hovered: None,
            pointed_at: None,
            kept: Vec::new(),
            sheet: None,
            lens: None,
            framing: Framing::Start,
            followed: None,
            interface_zoom: 1.0,
            toggles: Toggles::default(),
            dialog: None,
            menu: None,
            measuring_from: None,
            dragging: None,
            pressed: None,
            last_click: None,
            queued: Vec::new(),
            offer_age: 0.0,
            refusal: None,
            was_busy: false,
        };
        session.retell();
        session
    }

    /// What the terrain's camera needs.
    pub fn outlook(&self) -> Option<Outlook<'_>> {
        Some(Outlook {
            map: &self.scenario.map,
            identity: self.identity,
            revision: 0,
            lens: self.lens?,
            // Its panels change size from one question to the next.
            area: Rect::EVERYTHING,
            interface_zoom: self.interface_zoom,
            shows_grid: true,
        })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        self.interface_zoom = frame.ctx.zoom_factor();
        let is_blocked = self.dialog.is_some() || frame.trouble.is_some();
        if !is_blocked {
            self.read_keys(frame.ctx);
        } else if ui.input(|input| input.key_pressed(bevy_egui::egui::Key::Escape)) {
            self.dialog = None;
        }
        // The first frame after a sleep has the whole sleep as its time step.
        let elapsed = if self.was_busy { ui.input(|input| input.unstable_dt).min(0.2) } else { 0.0 };
        self.run(elapsed * if self.toggles.skipping { 1000.0 } else { frame.settings.speed.factor() }, is_blocked);
        let is_leaving = self.top_bar(ui, frame);
        self.action_bar(ui, frame);
        self.side_panel(ui, frame);
        self.order_strip(ui, frame);
        let (area, has_board) = (ui.available_rect_before_wrap(), self.lens.is_some());
        self.stage(ui, frame, area);
        self.overlays(frame, area);
        let exit = self.dialogs(frame).or(is_leaving.then_some(Exit::Menu));
        self.show_sheet(frame, area.left_top() + [8.0, 8.0].into());
        help::show(frame.ctx, &mut self.toggles.help);
        *frame.trouble = frame.trouble.take().or(self.trouble.take());
        self.was_busy = self.is_busy() && !is_blocked;
        if self.was_busy || self.show.is_fading() {
            self.was_busy = true;
            frame.ctx.request_repaint();
        }
        probe::note("state", Pos2::ZERO, || {
            format!(
                "{} {} {}",
                if self.is_busy() || !has_board { "busy" } else { "idle" },
                self.game.history().done,
                self.view.phase
            )
        });
        exit
    }

    fn show_sheet(&mut self, frame: &mut Frame, corner: Pos2) {
        let Some(figure) = self.sheet.and_then(|id| self.view.figure(id)) else { return self.sheet = None };
        let battle = self.game.battle();
        let may_roll = self.view.turn.is_some() && !self.is_busy() && self.player(figure.side) == Player::Person;
        let (is_open, roll) =
            sheet::show(frame, figure, &battle.rules().sheet(battle.world(), figure.id), corner, may_roll);
        let figure = figure.id;
        self.sheet = self.sheet.filter(|_| is_open);
        if let Some(deed) = roll {
            self.send(Command::Do { figure, deed, aim: Aim::Nothing });
        }
    }

    /// Whoever the show is about, or else the selected figure.
    fn spotlight(&self) -> Option<Id> {
        if self.is_busy() || self.game.question().is_some() { self.show.actor } else { self.options.figure }
    }

    /// Whether something will happen without a person doing anything.
    fn is_busy(&self) -> bool {
        let runs_on = self.game.can_advance()
            || self.game.question().is_some_and(|question| !question.stops || self.is_delegated(question));
        self.show.is_playing() || self.is_view_stale || (runs_on && !self.toggles.paused)
    }

    /// The side has been handed to the computer, which will take over when this command ends.
    fn is_delegated(&self, question: &Question) -> bool {
        self.player(question.side) == Player::Computer
    }

    fn player(&self, side: Side) -> Player {
        let queued = self.queued.iter().rev().find_map(|command| match *command {
            Command::Seat { side: seated, player } if seated == side => Some(player),
            _ => None,
        });
        queued.unwrap_or_else(|| self.game.battle().world().player(side))
    }

    /// Plays events, and takes every step that needs nobody.
    fn run(&mut self, mut seconds: f32, is_blocked: bool) {
        for _ in 0..STEPS_A_FRAME {
            let hints = self.log.hints.len();
            seconds = self.show.play(seconds, &mut self.view, &mut self.log, &self.scenario);
            if (0..self.scenario.sides.len()).all(|side| self.player(Side(side as u8)) == Player::Computer) {
                self.log.put_hints_away();
            } else if self.log.hints.len() > hints {
                self.offer_age = -READING_TIME;
            }
            if self.show.is_playing() {
                return;
            }
            if std::mem::take(&mut self.is_view_stale) {
                self.refresh();
            }
            let is_held = is_blocked || self.toggles.paused;
            match self.game.question() {
                Some(question) if self.is_delegated(question) => self.answer(question.advice),
                Some(question) if !question.stops && !is_held => {
                    self.offer_age += seconds;
                    if self.offer_age < OFFER_LINGERS {
                        return;
                    }
                    self.answer(0);
                }
                None if !self.queued.is_empty() => {
                    let command = self.queued.remove(0);
                    self.send(command);
                }
                None if self.game.can_advance() && !is_held => {
                    self.send(Command::Advance);
                    self.toggles.paused |= self.refusal.is_some();
                }
                _ => return self.toggles.skipping = false,
            }
        }
    }

    /// Catches up with the game, and selects whoever is to decide.
    fn refresh(&mut self) {
        self.view = self.game.battle().view();
        if self.game.question().is_some() {
            self.view.turn = None;
        }
        self.just_moved = self.just_moved.filter(|_| self.view.turn.is_some());
        let figures = self.view.turn.as_ref().map_or(&[][..], |turn| &turn.figures);
        let is_asking = self.game.question().is_some() && self.view.outcome.is_some();
        let selected = self
            .options
            .figure
            .filter(|id| is_asking || figures.contains(id))
            .or(figures.first().copied())
            .or(self.just_moved);
        self.options = Options::of(&self.game, selected);
    }

    fn select(&mut self, id: Option<Id>) {
        (self.just_moved, self.refusal) = (None, None);
        self.options = Options::of(&self.game, id);
    }

    fn send(&mut self, command: Command) {
        if self.game.question().is_some() && matches!(command, Command::Seat { .. } | Command::Order { .. }) {
            return self.queued.push(command);
        }
        let result = self.game.send(command);
        self.absorb(result);
    }

    fn answer(&mut self, reply: usize) {
        if self.game.question().is_some_and(|question| question.stops) {
            self.log.put_hints_away();
        }
        let result = self.game.answer(reply);
        self.absorb(result);
    }

    fn absorb(&mut self, result: Result<Vec<Event>, Refusal>) {
        self.refusal = result.as_ref().err().map(Refusal::to_string);
        if let Ok(events) = result {
            self.show.add(events);
            (self.is_view_stale, self.offer_age, self.view.turn) = (true, 0.0, None);
            self.save();
        }
    }

    fn save(&mut self) {
        let result = match &mut self.saving {
            Saving::To(file) => file.write(&self.game),
            Saving::NotBegun => SaveFile::create(&settings::saves_folder(), &self.game).and_then(|mut file| {
                file.write(&self.game)?;
                self.saving = Saving::To(file);
                Ok(())
            }),
            Saving::Failed | Saving::Never => Ok(()),
        };
        if let Err(problem) = result {
            self.saving = Saving::Failed;
            self.trouble = Some(format!(
                "{problem}\n\nYou can play on, but nothing more will be saved until you choose Try saving again in the menu."
            ));
        }
    }

    /// Rebuilds the log from the history, after a jump in it.
    fn retell(&mut self) {
        self.show = Show::default();
        self.log = Log::of(&self.game, std::mem::take(&mut self.log));
        if let Some(events) = self.game.events_from(self.game.history().done).next() {
            self.show.recall(events);
        }
        (self.is_view_stale, self.just_moved, self.refusal) = (true, None, None);
        self.toggles.ending_hidden &= self.game.battle().outcome().is_some();
    }

    /// Free until dice have been rolled; after that it is a rewind, and asks first.
    fn undo(&mut self, is_confirmed: bool) {
        if self.game.undo_is_rewind() && !is_confirmed {
            return self.dialog = Some(Dialog::Rewind);
        }
        let result = self.game.undo();
        let history = self.game.history();
        if let Some(&Command::Do { figure, .. }) = history.steps.get(history.done).map(|step| &step.command) {
            self.options.figure = Some(figure);
        }
        self.after_jump(result);
    }

    fn redo(&mut self) {
        let result = self.game.redo();
        self.after_jump(result);
    }

    fn after_jump(&mut self, result: Result<(), Refusal>) {
        match result {
            Ok(()) => {
                self.retell();
                self.save();
            }
            Err(refusal) => self.refusal = Some(refusal.to_string()),
        }
    }

    /// Warns only if an action would be thrown away.
    fn pass(&mut self, is_confirmed: bool) {
        match &self.view.turn {
            _ if self.view.outcome.is_some() => self.toggles.ending_hidden = false,
            Some(turn) if turn.wasteful && !is_confirmed => self.dialog = Some(Dialog::Waste),
            Some(_) => {
                self.just_moved = None;
                self.log.put_hints_away();
                self.send(Command::Pass);
            }
            None => {}
        }
    }
}
