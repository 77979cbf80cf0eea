//! A fight on screen.

mod action_bar;
mod at_table;
mod calling;
mod dialogs;
mod ending;
mod figure_menu;
mod flow;
mod history;
mod input;
mod marks;
mod options;
mod overlays;
mod pointer;
mod prompt;
mod rulings;
mod saving;
mod side_panel;
mod stage;
mod table_panel;
mod tools;
mod top_bar;
mod tray;

use std::{path::Path, sync::Arc};

use bevy_egui::egui::{Pos2, Rect, Ui};

use super::{
    Exit, Frame,
    board::{self, Lens, Outlook},
    log::Log,
    probe, sheet,
    show::Show,
    table::{Table, Tabletop},
};
use crate::{
    battle::{
        Aim, Audience, Battle, Command, Entrance, FigureView, Forecast, Game, Id, Player, Ruling, Scenario, Side, View,
    },
    files::Problem,
    grid::Cell,
    saves::SaveFile,
};
use dialogs::Dialog;
use options::Options;
use saving::Saving;
use side_panel::Tab;
use tools::Tool;

/// What the board is framed on, until the player moves it.
#[derive(Clone, Copy, PartialEq)]
enum Framing {
    Start,
    WholeMap,
    /// A part of the map's plane.
    Around(Rect),
    Free,
}

#[derive(Default)]
struct Toggles {
    threat: bool,
    ruler: bool,
    paused: bool,
    /// Run on without a show until a person is needed.
    skipping: bool,
    /// The end screen has been put aside to look at the board.
    ending_hidden: bool,
    /// With one screen: the side panel is out, and the prompt shows the seldom-used choices.
    panel: bool,
    extras: bool,
}

pub struct Session {
    game: Game,
    scenario: Arc<Scenario>,
    identity: u64,
    saving: Saving,
    /// The same, in the second folder.
    copying: Saving,
    /// Who is at this window.
    audience: Audience,
    table: Option<Table>,
    seating: at_table::Seating,
    /// Those who wait off the board, where there is a game master to see them.
    reserves: Vec<(FigureView, Entrance)>,
    /// The computer's figure that the game master is deciding for.
    steering: Option<Id>,
    /// What would allow the move that was just refused.
    allowance: Option<Ruling>,
    calling: calling::Calling,
    desk: rulings::Desk,
    tab: Tab,
    tool: Option<Tool>,
    /// The cells that the tool in hand has been dragged over.
    stroke: Vec<Cell>,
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
    /// Whose card stays up while nobody is acting, so that its buttons can be reached.
    last_hovered: Option<Id>,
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
    /// It was opened by this frame's click, which must not close it too.
    is_menu_fresh: bool,
    measuring_from: Option<Cell>,
    dragging: Option<Id>,
    /// Where the button last went down, and where the last click was.
    pressed: Option<Cell>,
    last_click: Option<Cell>,
    /// Commands that must wait for an open question.
    queued: Vec<Command>,
    offer_age: f32,
    waivers: Vec<flow::Waiver>,
    /// Why the last click did nothing.
    refusal: Option<String>,
    was_busy: bool,
    /// It is one of a campaign's fights, and leads back there.
    is_chapter: bool,
}

impl Session {
    pub fn begin(scenario: Arc<Scenario>, seed: u64) -> Self {
        Self::new(Game::new(scenario, seed), Saving::NotBegun)
    }

    pub fn trial(scenario: Arc<Scenario>, seed: u64) -> Self {
        Self::new(Game::new(scenario, seed), Saving::Never)
    }

    pub fn into_chapter(self) -> Self {
        Self { is_chapter: true, ..self }
    }

    pub fn whole_battle(&self) -> &Battle {
        self.game.battle()
    }

    fn is_trial(&self) -> bool {
        matches!(self.saving, Saving::Never) && !self.is_chapter
    }

    /// Hands every side to the computer, so that it plays as the simulator played that seed.
    pub fn watched(mut self, is_paused: bool) -> Self {
        for side in (0..self.scenario.sides.len() as u8)
            .map(Side)
            .filter(|&side| self.scenario.sides[side.index()].player == Player::Person)
            .collect::<Vec<_>>()
        {
            self.send(Command::Seat { side, player: Player::Computer });
        }
        self.toggles.paused = is_paused;
        self
    }

    pub fn resume(path: &Path) -> Result<Self, Problem> {
        let (file, game, fitted) = SaveFile::open(path)?;
        let trouble = (!fitted).then(|| {
            "The rules have changed since this game was saved, so it resumes from just before the unfinished step."
                .into()
        });
        let top = file.tabletop::<Tabletop>()?;
        let session = Self::new(game, Saving::To(file));
        let table = top.map(|top| Table::new(top, &session.game));
        Ok(Self { trouble: trouble.or(session.trouble.clone()), table, ..session })
    }

    fn new(game: Game, saving: Saving) -> Self {
        let picture = game.battle().scenario().map.picture.as_ref();
        let missing = picture.and_then(|picture| picture.bytes.as_ref().err()).map(Problem::to_string);
        let mut session = Self {
            scenario: Arc::clone(game.battle().scenario()),
            view: game.known_to(Audience::Players).view(),
            game,
            identity: board::fresh_identity(),
            saving,
            copying: Saving::NotBegun,
            audience: Audience::Players,
            table: None,
            seating: Default::default(),
            reserves: Vec::new(),
            steering: None,
            allowance: None,
            calling: Default::default(),
            desk: Default::default(),
            tab: Tab::Log,
            tool: None,
            stroke: Vec::new(),
            trouble: missing,
            show: Show::default(),
            log: Log::default(),
            is_view_stale: true,
            options: Options::default(),
            just_moved: None,
            hovered: None,
            last_hovered: None,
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
            is_menu_fresh: false,
            measuring_from: None,
            dragging: None,
            pressed: None,
            last_click: None,
            queued: Vec::new(),
            offer_age: 0.0,
            waivers: Vec::new(),
            refusal: None,
            was_busy: false,
            is_chapter: false,
        };
        session.retell();
        session
    }

    /// The fight as far as whoever is at this window may know it.
    fn battle(&self) -> &Battle {
        self.game.known_to(self.audience)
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
        let is_blocked = self.dialog.is_some() || frame.trouble.is_some() || frame.tv.setup.is_some();
        self.attend(frame);
        if !is_blocked {
            self.read_keys(frame.ctx, &frame.settings.keys);
        } else if ui.input(|input| input.key_pressed(bevy_egui::egui::Key::Escape)) {
            self.dialog = None;
        }
        // The first frame after a sleep has the whole sleep as its time step.
        let elapsed = if self.was_busy { ui.input(|input| input.unstable_dt).min(0.2) } else { 0.0 };
        self.run(elapsed, frame.settings.speed.factor(), is_blocked);
        let is_leaving = self.top_bar(ui, frame);
        let is_one_screen = self.one_screen().is_some();
        if !is_one_screen {
            self.action_bar(ui, frame);
        }
        if !is_one_screen || self.toggles.panel {
            self.side_panel(ui, frame);
            self.toolbar(ui, frame);
        }
        if !is_one_screen {
            self.order_strip(ui, frame);
        }
        let (area, has_board) = (ui.available_rect_before_wrap(), self.lens.is_some());
        self.stage(ui, frame, area);
        let is_rippling = self.tend_table(ui, frame, area, elapsed);
        self.overlays(frame, area);
        let exit = self.dialogs(frame).or(is_leaving.then_some(Exit::Menu));
        self.show_sheet(frame, area.left_top() + [8.0, 8.0].into());
        *frame.trouble = frame.trouble.take().or(self.trouble.take());
        // One frame more, for the TV, which may have been drawn before this one.
        let is_moving = (self.is_busy() && !is_blocked) || self.show.is_fading() || is_rippling;
        if std::mem::replace(&mut self.was_busy, is_moving) || is_moving {
            frame.ctx.request_repaint();
        }
        probe::note("state", Pos2::ZERO, || {
            format!(
                "{} {} {}",
                if (self.is_busy() && !is_blocked) || !has_board { "busy" } else { "idle" },
                self.game.history().done,
                self.view.phase
            )
        });
        exit
    }

    fn show_sheet(&mut self, frame: &mut Frame, corner: Pos2) {
        let Some(figure) = self.sheet.and_then(|id| self.view.figure(id)).filter(|_| !self.scenario.rules.is_free())
        else {
            return self.sheet = None;
        };
        let battle = self.battle();
        let may_roll = self.view.turn.is_some() && !self.is_busy() && self.player(figure.side) == Player::Person;
        let (is_open, roll) =
            sheet::show(frame, figure, &battle.rules().sheet(battle.world(), figure.id), corner, may_roll);
        let figure = figure.id;
        self.sheet = self.sheet.filter(|_| is_open);
        if let Some(deed) = roll {
            self.send(Command::Do { figure, deed, aim: Aim::Nothing });
        }
    }
}
