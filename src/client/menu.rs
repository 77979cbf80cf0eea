//! The title screen and the list of fights.

use std::{path::PathBuf, sync::Arc};

use bevy_egui::egui::{
    self, Align, Align2, Color32, Layout, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, pos2, vec2,
};

use egui_file_dialog::{DialogState, FileDialog};

use super::{
    Exit, Frame, file_dialog, probe, settings,
    table::{Output, Setup},
    textures::WHOLE,
    theme::{self, Button},
};
use crate::{
    art,
    battle::{Entrance, Player, Scenario},
    files::Problem,
    rules,
    saves::{self, Summary},
};

/// How many of the latest saved games are looked into.
const SAVES_READ: usize = 40;
const BUILDER_WIDTH: f32 = 168.0;
const SMALL_WIDTH: f32 = 110.0;

#[derive(Default)]
pub struct Menu {
    /// Which ruleset's fights are listed. They are read when first shown.
    ruleset: usize,
    fights: Option<Vec<Arc<Scenario>>>,
    is_choosing: bool,
    files: Option<Box<FileDialog>>,
    saves: Vec<(PathBuf, Summary)>,
    /// The game or party that was last played, if it is unfinished, and where it has got to.
    latest: Option<(PathBuf, String)>,
    /// The latest save, if it could not be read.
    unreadable: Option<String>,
    /// Where the editor left unsaved work, and what it is called.
    unsaved: Option<(PathBuf, String)>,
}

/// A shipped encounter's id begins with its ruleset's name. The user's own content can keep it from opening.
pub fn shipped_fights(ruleset: &str) -> Result<Vec<Arc<Scenario>>, Problem> {
    let ids = rules::shipped_ids().filter(|id| id.starts_with(ruleset));
    let mut fights = ids.map(|id| rules::open_shipped(id).map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
    fights.sort_by_key(|fight| fight.difficulty);
    Ok(fights)
}

pub fn fight_after(scenario: &Scenario) -> Option<Arc<Scenario>> {
    shipped_fights(scenario.rules.name()).ok()?.into_iter().skip_while(|fight| fight.name != scenario.name).nth(1)
}

impl Menu {
    pub fn new() -> Self {
        let saves: Vec<_> = saves::newest_first(&settings::saves_folder())
            .into_iter()
            .take(SAVES_READ)
            .map(|path| (Summary::of(&path), path))
            .collect();
        let unreadable = saves.first().and_then(|(summary, _)| summary.as_ref().err()).map(ToString::to_string);
        let saves: Vec<_> = saves.into_iter().filter_map(|(summary, path)| Some((path, summary.ok()?))).collect();
        let fight = saves
            .first()
            .map(|(path, it)| (path.clone(), Ok((format!("{}, round {}", it.title, it.round), it.is_finished))));
        let latest =
            fight.into_iter().chain(super::camp::parties(1)).max_by_key(|(path, _)| crate::files::modified(path));
        let unreadable =
            latest.as_ref().and_then(|(_, summary)| summary.as_ref().err()).map(ToString::to_string).or(unreadable);
        Self {
            saves,
            latest: latest
                .and_then(|(path, summary)| Some((path, summary.ok().filter(|(_, is_finished)| !is_finished)?.0))),
            unreadable,
            unsaved: super::editor::unsaved_work(),
            ..Self::default()
        }
    }

    pub fn show(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let screen = ui.max_rect();
        let backdrop = Rect::from_center_size(
            screen.center(),
            vec2(16.0, 9.0) * (screen.width() / 16.0).max(screen.height() / 9.0),
        );
        frame.textures.paint(
            ui.painter(),
            "ui",
            "title",
            backdrop,
            Color32::from_gray(if self.is_choosing { 110 } else { 255 }),
        );
        if self.files.is_none() && frame.tv.setup.is_none() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.go_back(frame);
        }
        self.is_choosing |= frame.tv.output.is_some();
        if self.is_choosing { self.choose(ui, frame) } else { self.title(ui, frame) }
    }

    fn go_back(&mut self, frame: &mut Frame) {
        (self.is_choosing, frame.tv.output) = (false, None);
    }

    /// On the free play tab, it is opened with no rules.
    fn pick_file(&mut self, frame: &mut Frame) -> Option<Exit> {
        let mut files = self.files.take()?;
        match files.update(frame.ctx).state() {
            DialogState::Open if !frame.ctx.input(|input| input.key_pressed(egui::Key::Escape)) => {
                self.files = Some(files)
            }
            DialogState::Picked(path) if rules::RULESETS[self.ruleset].is_free() => {
                return Some(Exit::Free(path.clone()));
            }
            DialogState::Picked(path) => return Some(Exit::Open(path.clone())),
            _ => {}
        }
        None
    }

    fn title(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let screen = ui.max_rect();
        // A low window has no room for the emblem.
        let is_low = screen.height() < 700.0;
        let top = pos2(screen.center().x, screen.center().y - if is_low { 360.0 } else { 290.0 });
        if !is_low {
            let emblem = Rect::from_center_size(top + vec2(0.0, 10.0), Vec2::splat(116.0));
            frame.textures.paint(ui.painter(), "ui", "emblem", emblem, Color32::WHITE);
        }
        theme::outlined(ui.painter(), top + vec2(0.0, 108.0), "EMBATTLE", theme::display(66.0), theme::GOLD);
        theme::outlined(
            ui.painter(),
            top + vec2(0.0, 158.0),
            "Tabletop tactics, with the rules and the enemies played for you",
            theme::bold(15.0),
            theme::TEXT,
        );
        let column = Rect::from_min_size(top + vec2(-360.0, 184.0), vec2(720.0, 400.0));
        let mut ui = ui.new_child(UiBuilder::new().max_rect(column).layout(Layout::top_down(Align::Center)));
        ui.spacing_mut().item_spacing.y = 7.0;
        let mut exit = None;
        let unfinished = self.latest.as_ref();
        if let Some((path, title)) = unfinished {
            if Button::new("Continue").primary().at_least(260.0, 46.0).show(&mut ui, frame.textures).clicked() {
                exit = Some(Exit::Open(path.clone()));
            }
            ui.label(theme::strong(title));
        }
        self.is_choosing |= Button::new("Play")
            .primary_if(unfinished.is_none())
            .at_least(260.0, 46.0)
            .show(&mut ui, frame.textures)
            .clicked();
        if Button::new("Campaign")
            .at_least(260.0, 46.0)
            .show(&mut ui, frame.textures)
            .on_hover_text("A story of linked fights, for a party that grows")
            .clicked()
        {
            exit = Some(Exit::Campaigns);
        }
        if Button::new("Make a map").at_least(260.0, 46.0).show(&mut ui, frame.textures).clicked() {
            exit = Some(Exit::Editor);
        }
        if Button::new("Table")
            .at_least(260.0, 46.0)
            .show(&mut ui, frame.textures)
            .on_hover_text("A board on a TV, under real miniatures and dice")
            .clicked()
        {
            frame.tv.setup = Some(Setup::Screen);
        }
        if let Some((folder, name)) = &self.unsaved
            && Button::new(&format!("Recover unsaved map: {name}"))
                .icon("open")
                .selected(true)
                .at_least(260.0, 36.0)
                .show(&mut ui, frame.textures)
                .clicked()
        {
            exit = Some(Exit::Recover(folder.clone()));
        }
        let row = vec2(
            super::builders::LABELS.len() as f32 * (BUILDER_WIDTH + ui.spacing().item_spacing.x)
                - ui.spacing().item_spacing.x,
            36.0,
        );
        ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
            for (rules, label) in super::builders::LABELS {
                if Button::new(label).at_least(BUILDER_WIDTH, 36.0).show(ui, frame.textures).clicked() {
                    exit = Some(Exit::Builder(rules));
                }
            }
        });
        let row = vec2(3.0 * SMALL_WIDTH + 2.0 * ui.spacing().item_spacing.x, 36.0);
        ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
            let mut is_pressed =
                |label| Button::new(label).at_least(SMALL_WIDTH, 36.0).show(ui, frame.textures).clicked();
            if is_pressed("Settings") {
                *frame.form = Some(Default::default());
            }
            frame.help.is_open ^= is_pressed("Help");
            if is_pressed("Quit") {
                exit = Some(Exit::Quit);
            }
        });
        if let Some(problem) = &self.unreadable {
            theme::card().show(&mut ui, |ui| ui.colored_label(theme::BAD, problem));
        }
        let notice = "Unofficial. The games that it plays belong to their publishers.";
        ui.painter().with_clip_rect(screen).text(
            screen.center_bottom() - vec2(0.0, 10.0),
            Align2::CENTER_BOTTOM,
            notice,
            egui::FontId::proportional(12.0),
            theme::FAINT,
        );
        exit
    }

    fn choose(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let area = Rect::from_center_size(
            ui.max_rect().center(),
            (ui.max_rect().size() - vec2(56.0, 28.0)).min(vec2(1400.0, 820.0)),
        );
        let mut ui = ui.new_child(UiBuilder::new().max_rect(area));
        ui.horizontal(|ui| {
            ui.label(theme::title(
                if frame.tv.output.is_some() { "Choose a fight for the table" } else { "Choose a fight" },
                26.0,
            ));
            ui.add_space(12.0);
            for (index, ruleset) in rules::RULESETS.iter().enumerate() {
                if Button::new(ruleset.title())
                    .selected(index == self.ruleset)
                    .at_least(96.0, 30.0)
                    .show(ui, frame.textures)
                    .clicked()
                {
                    (self.ruleset, self.fights) = (index, None);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if Button::new("Back").at_least(80.0, 30.0).show(ui, frame.textures).clicked() {
                    self.go_back(frame);
                }
                let tip = "An encounter, archive, campaign, party or saved game, or for free play any map. You can also drop it here";
                if Button::new("Open a file…").icon("open").show(ui, frame.textures).on_hover_text(tip).clicked() {
                    let mut files = file_dialog("Open");
                    files.pick_file();
                    self.files = Some(Box::new(files));
                }
            });
        });
        let (ruleset, mut exit) = (rules::RULESETS[self.ruleset], self.pick_file(frame));
        if ruleset.is_free() {
            ui.label(theme::strong(
                "For any other game: a map and figures, with hit points, markers and a turn list, and no rules.",
            ));
        }
        let fights = self.fights.get_or_insert_with(|| {
            let fights = shipped_fights(if ruleset.is_free() { "" } else { ruleset.name() });
            fights.inspect_err(|problem| *frame.trouble = Some(problem.to_string())).unwrap_or_default()
        });
        let is_played = |fight: &Scenario| {
            self.saves.iter().any(|(_, summary)| summary.is_finished && summary.title == fight.name.as_str())
        };
        let suggested = fights.iter().position(|fight| !is_played(fight)).unwrap_or(0);
        const GAP: f32 = 14.0;
        let size = vec2(
            (area.width() - 2.0 * GAP - if fights.len() > 6 { 14.0 } else { 0.0 }) / 3.0,
            (ui.available_height() - GAP - 8.0) / 2.0,
        )
        .floor();
        egui::ScrollArea::vertical().show(&mut ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            for (row, fights) in fights.chunks(3).enumerate() {
                ui.horizontal(|ui| {
                    for (column, fight) in fights.iter().enumerate() {
                        if card(ui, frame, fight, size, row * 3 + column == suggested && !ruleset.is_free())
                            && self.files.is_none()
                        {
                            let id = std::path::Path::new(&fight.source.name).file_stem().filter(|_| ruleset.is_free());
                            exit = Some(id.map_or_else(|| Exit::Fight(Arc::clone(fight)), |id| Exit::Free(id.into())));
                        }
                    }
                });
            }
        });
        exit
    }
}

/// True if it was clicked.
fn card(ui: &mut Ui, frame: &mut Frame, fight: &Scenario, size: Vec2, is_suggested: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let is_lit = response.hovered() || response.has_focus();
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 8, if is_lit { theme::RAISED } else { theme::PANEL });
    let window = Rect::from_min_size(rect.min, vec2(size.x, size.y - 118.0)).shrink(6.0);
    painter.rect_filled(window, 5, theme::TABLE);
    let [least, most] = art::bounds(&fight.map).map(Vec2::from);
    let scale = (window.size() / (most - least)).min_elem();
    let picture = Rect::from_center_size(window.center(), (most - least) * scale);
    // With one screen, it is the players who are looking.
    let is_public = frame.tv.output == Some(Output::OneScreen);
    if is_public && fight.map.walls().next().is_some() {
        frame.textures.icon(&painter, "door", Rect::from_center_size(window.center(), Vec2::splat(64.0)));
    } else {
        let texture = frame.textures.map(frame.ctx, fight.name, &fight.map, picture.width());
        painter.image(texture, picture, WHOLE, Color32::WHITE);
    }
    for figure in fight.figures.iter().filter(|figure| !is_public && figure.entrance == Entrance::AtOnce) {
        let at = picture.min + (Vec2::from(art::centre(fight.map.grid, figure.pose.at)) - least) * scale;
        painter.circle(at, 42.0 * scale, theme::side_colour(figure.side), Stroke::new(1.5, theme::TEXT));
    }
    if is_suggested {
        theme::chip(&painter, window.left_top() + vec2(50.0, 15.0), "Start here", 14.0, theme::GOLD, theme::INK);
    }
    let counts: Vec<_> = (0..fight.sides.len())
        .filter(|_| !is_public)
        .map(|side| fight.figures.iter().filter(|figure| figure.side.index() == side).count().to_string())
        .collect();
    let words = Rect::from_min_max(window.left_bottom() + vec2(6.0, 6.0), rect.max - vec2(12.0, 6.0));
    painter.text(
        words.right_top() + vec2(0.0, 4.0),
        Align2::RIGHT_TOP,
        counts.join(" against "),
        egui::FontId::proportional(13.0),
        theme::FAINT,
    );
    let mut text = ui.new_child(UiBuilder::new().max_rect(words).layout(Layout::top_down(Align::Min)));
    text.set_clip_rect(rect.intersect(ui.clip_rect()));
    text.spacing_mut().item_spacing.y = 3.0;
    text.label(theme::title(fight.name.as_str(), 18.0));
    if let Some(side) = fight.sides.iter().find(|side| side.player == Player::Person) {
        text.label(egui::RichText::new(&side.orders).size(13.5));
    }
    text.label(theme::faint(&fight.story));
    painter.rect_stroke(
        rect,
        8,
        if is_lit || is_suggested { Stroke::new(2.0, theme::GOLD) } else { Stroke::new(1.0, theme::EDGE) },
        StrokeKind::Inside,
    );
    probe::note("button", window.center(), || fight.name.to_string());
    response.clicked()
}
