//! The title screen.

mod fights;

use std::{path::PathBuf, sync::Arc};

use bevy_egui::egui::{self, Align, Align2, Color32, Layout, Rect, Ui, UiBuilder, Vec2, pos2, vec2};
use egui_file_dialog::FileDialog;

pub use fights::{fight_after, shipped_fights};

use super::{
    Exit, Frame, settings,
    table::Setup,
    theme::{self, Button},
};
use crate::{
    battle::Scenario,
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

impl Menu {
    pub fn new() -> Self {
        let saves: Vec<_> = saves::newest_first(&settings::saves_folder())
            .into_iter()
            .take(SAVES_READ)
            .map(|path| (Summary::of(&path), path))
            // A game that was cut off before its first step leaves an empty file.
            .filter(|(_, path)| path.metadata().is_ok_and(|file| file.len() > 0))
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
}
