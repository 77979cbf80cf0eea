//! The map editor. Tools and panels change the draft directly, and its history notices.

mod balance;
mod bars;
mod canvas;
mod clip;
mod dialogs;
mod disk;
mod filing;
mod history;
mod inspector;
mod palette;
mod panels;
mod proof;
mod shapes;
mod survey;
#[cfg(test)]
mod tests;
mod tools;
mod widgets;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy_egui::egui::{self, Key, Pos2, Ui};

pub use disk::unsaved_work;
pub use filing::{is_only_a_map, load};

use super::{
    Exit, Frame,
    board::{Lens, Outlook},
    job::Job,
    probe,
    settings::{Scope, Shortcut},
    theme,
};
use crate::{
    battle::{Recruit, Scenario, Side},
    draft::Draft,
    exchange::{Attachments, Format},
    files::{Name, Problem},
    grid::{Cell, Grid},
    map::{Map, Scenery, Terrain, Tile, WallKind},
};
use dialogs::{Dialog, Leaving};
use disk::{Recovery, Watch};
use filing::Purpose;
use history::History;
use survey::Findings;
use tools::{Paint, TOOLS, Tool};

#[derive(Clone, PartialEq)]
enum Selection {
    Nothing,
    Ground(Vec<Cell>),
    Figure(usize),
    Light(usize),
    Label(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Selected,
    Fight,
    Map,
    Balance,
    Export,
}

type Written = Result<(PathBuf, Vec<String>), Problem>;

pub struct Editor {
    draft: Draft,
    history: History,
    scenery: Scenery,
    grass: Tile,
    roster: Vec<Recruit>,
    /// The ruleset, grid and own content that the roster was read for.
    roster_for: Option<(usize, Grid, Option<String>)>,

    tool: Tool,
    shelf: palette::Shelf,
    paint: Paint,
    brush_radius: i32,
    floor: Terrain,
    /// Its kind, and whether it starts open.
    door: (WallKind, bool),
    recruit: Option<Name>,
    side: Side,
    search: String,
    wants_filter: bool,
    stroke: Option<tools::Stroke>,
    last_release: Option<Pos2>,
    selection: Selection,
    clipboard: Option<clip::Clip>,

    tab: Tab,
    /// A size that has been typed but not yet applied.
    size: Option<(i32, i32)>,
    seed: u64,
    /// For fitting a grid: spots on the picture, as fractions of it, and the columns and rows between them, as typed.
    marks: Vec<(f64, f64)>,
    apart: [String; 2],
    export: panels::Export,
    proof: proof::Proof,
    survey: survey::Survey,
    balance: balance::Balance,
    dialog: Option<Dialog>,
    notice: Option<String>,

    lens: Option<Lens>,
    area: egui::Rect,
    wants_whole_map: bool,
    interface_zoom: f32,
    shows_grid: bool,
    hovered: Option<Cell>,

    /// The state that is on disk, and the one that was last checked.
    saved_state: Option<u64>,
    checked_state: Option<u64>,
    checking: Option<Job<Findings>>,
    exporting: Option<Job<Written>>,
    recovery: Recovery,
    watch: Watch,
    /// Files from an archive, to be written beside the first save.
    attachments: Attachments,
}

impl Editor {
    fn blank() -> Result<Self, Problem> {
        let scenery = Scenery::shipped()?;
        let [grass, floor, dirt] = ["Grass", "Flagstones", "Dirt"]
            .map(|name| scenery.tile(name).map_err(|cause| Problem::new("scenery", cause)));
        let (grass, draft) = (grass.clone()?, Draft::of_map(Map::filled(Grid::Hex, 20, 14, grass?), ""));
        Ok(Self {
            history: History::new(&draft),
            draft,
            scenery,
            grass,
            roster: Vec::new(),
            roster_for: None,
            tool: Tool::Room,
            shelf: palette::Shelf::Ground,
            paint: Paint::Terrain(dirt?.terrain),
            brush_radius: 0,
            floor: floor?.terrain,
            door: (WallKind::Door, false),
            recruit: None,
            side: Side(0),
            search: String::new(),
            wants_filter: false,
            stroke: None,
            last_release: None,
            selection: Selection::Nothing,
            clipboard: None,
            tab: Tab::Fight,
            size: None,
            seed: 1,
            marks: Vec::new(),
            apart: Default::default(),
            export: Default::default(),
            proof: Default::default(),
            survey: Default::default(),
            balance: Default::default(),
            dialog: None,
            notice: None,
            lens: None,
            area: egui::Rect::EVERYTHING,
            wants_whole_map: false,
            interface_zoom: 1.0,
            shows_grid: true,
            hovered: None,
            saved_state: Some(0),
            checked_state: None,
            checking: None,
            exporting: None,
            recovery: Recovery::fresh(),
            watch: Watch::new(Vec::new()),
            attachments: Default::default(),
        })
    }

    /// With no file, it asks what to make. A missing file, or a bad one of ours, is reported before any window opens.
    pub fn new(file: Option<&Path>) -> Result<Self, Problem> {
        let mut editor = Self::blank()?;
        match file {
            // Decoding a large picture takes seconds, which the window must not wait for.
            Some(path) if path.is_file() && Format::of(path).is_some() => return Self::opening(path.into()),
            Some(path) => editor.adopt_file(filing::load(path)?, path),
            None => editor.dialog = Some(Dialog::New(Default::default())),
        }
        let left = unsaved_work().filter(|_| file.is_some());
        editor.notice = left.map(|(_, name)| format!("Unsaved work on {name} can be recovered from the title screen."));
        Ok(editor)
    }

    /// Opens the file in the background.
    pub fn opening(path: PathBuf) -> Result<Self, Problem> {
        Ok(Self { dialog: Some(Dialog::Left(Leaving::Open(path))), ..Self::blank()? })
    }

    pub fn recovered(folder: &Path) -> Result<Self, Problem> {
        let (mut editor, (recovery, draft)) = (Self::blank()?, Recovery::resume(folder)?);
        editor.adopt(draft, false);
        Ok(Self {
            recovery,
            tool: Tool::Select,
            notice: Some("This work was recovered, and is not saved yet.".into()),
            ..editor
        })
    }

    pub fn outlook(&self) -> Option<Outlook<'_>> {
        let History { identity, revision, .. } = self.history;
        Some(Outlook {
            map: &self.draft.map,
            identity,
            revision,
            lens: self.lens?,
            area: self.area,
            interface_zoom: self.interface_zoom,
            shows_grid: self.shows_grid,
        })
    }

    /// What is left where something is erased.
    fn ground(&self) -> Tile {
        self.draft.map.picture.as_ref().and_then(|_| self.scenery.tile("Open Ground").ok()).unwrap_or(self.grass)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        self.interface_zoom = frame.ctx.zoom_factor();
        let shown = self.gist();
        let is_typing = frame.ctx.text_edit_focused();
        if self.dialog.is_none() && frame.trouble.is_none() && !is_typing {
            self.read_keys(frame);
        }
        self.read_roster();
        let bar = |panel: egui::Panel, size| panel.frame(theme::bar()).resizable(false).exact_size(size);
        let mut exit = bar(egui::Panel::top("editor top"), 42.0).show(ui, |ui| self.top_bar(ui, frame)).inner;
        bar(egui::Panel::bottom("editor status"), 52.0).show(ui, |ui| self.status(ui, frame));
        bar(egui::Panel::left("palette"), 238.0).show(ui, |ui| self.palette(ui, frame));
        exit = bar(egui::Panel::right("editor panels"), 316.0).show(ui, |ui| self.panels(ui, frame)).inner.or(exit);
        let has_board = self.lens.is_some();
        self.area = ui.available_rect_before_wrap();
        self.canvas(ui, frame);
        exit = self.dialogs(frame).or(exit);
        if self.stroke.is_none() && !is_typing && !ui.input(|input| input.pointer.any_down()) {
            self.history.settle(&self.draft);
        }
        if exit.is_none() {
            self.tend_files(frame);
        }
        // The terrain is laid, and the panels drawn, before this frame's changes were made.
        if shown != self.gist() {
            frame.ctx.request_repaint();
        }
        probe::note("state", Pos2::ZERO, || {
            format!(
                "{} {} editing",
                if self.checking.is_some() || !has_board { "busy" } else { "idle" },
                self.history.state
            )
        });
        exit
    }

    /// Differs whenever there is something new to draw, such as the result of work in the background.
    fn gist(&self) -> impl PartialEq + use<> {
        let History { identity, revision, state, .. } = self.history;
        let work = (self.exporting.is_some(), self.checking.is_some(), self.checked_state);
        (identity, revision, state, self.shows_grid, self.wants_filter, work, self.notice.clone())
    }

    fn read_roster(&mut self) {
        let setup = &self.draft.setup;
        let wanted = Some((setup.ruleset, self.draft.map.grid, setup.kept.get("content").map(Into::into)));
        if self.roster_for != wanted {
            self.search.clear();
            // Bad content is reported as the reason that it cannot be played.
            self.roster =
                self.draft.roster().or_else(|_| setup.rules().roster(None, self.draft.map.grid)).unwrap_or_default();
            (self.roster_for, self.recruit, self.side) =
                (wanted, self.roster.iter().find(|recruit| recruit.is_hero).map(|recruit| recruit.name), Side(0));
        }
    }

    fn travel(&mut self, way: fn(&mut History, &mut Draft)) {
        way(&mut self.history, &mut self.draft);
        (self.selection, self.stroke, self.notice) = (Selection::Nothing, None, None);
    }

    fn read_keys(&mut self, frame: &mut Frame) {
        for event in frame.ctx.input(|input| input.events.clone()) {
            let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            match (key, modifiers.command) {
                _ if let Some(shortcut) = frame.settings.keys.meaning(Scope::Editor, &event) => self.obey(shortcut),
                (Key::S, true) if modifiers.shift => self.browse(Purpose::Save(None)),
                (Key::S, true) => self.save(None, frame),
                (Key::N, true) => self.ask_to_leave(Leaving::New),
                (Key::O, true) => self.ask_to_leave(Leaving::Browse),
                (Key::C, true) => self.copy_selection(),
                (Key::X, true) => self.cut_selection(),
                (Key::V, true) => self.begin_paste(),
                (Key::Delete | Key::Backspace, _) => self.delete_selection(),
                (Key::Escape, _) if self.stroke.take().is_some() => {}
                (Key::Escape, _) if self.tool != Tool::Select => self.tool = Tool::Select,
                (Key::Escape, _) => self.selection = Selection::Nothing,
                _ => {}
            }
        }
    }

    fn obey(&mut self, shortcut: Shortcut) {
        match shortcut {
            Shortcut::Undo => self.travel(History::undo),
            Shortcut::Redo => self.travel(History::redo),
            Shortcut::GridLines => self.shows_grid ^= true,
            Shortcut::WholeMap => self.wants_whole_map = true,
            _ if self.stroke.is_some() => {}
            _ => self.tool = TOOLS.iter().find(|(.., its)| *its == shortcut).map_or(self.tool, |(tool, ..)| *tool),
        }
    }

    /// The fight as it stands, or a notice of why it cannot be played.
    fn playable(&mut self) -> Option<Arc<Scenario>> {
        self.history.settle(&self.draft);
        let scenario = self.draft.scenario().map_err(|problem| format!("It cannot be played yet: {}.", problem.cause));
        self.notice = scenario.as_ref().err().cloned();
        scenario.ok().map(Arc::new)
    }

    fn run_balance(&mut self) {
        self.tab = Tab::Balance;
        if let Some(scenario) = self.playable() {
            self.balance.start(scenario, self.history.state);
        }
    }
}
