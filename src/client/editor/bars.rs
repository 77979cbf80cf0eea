//! What frames the editor's board: the top bar, the status line and the tabs.

use bevy_egui::egui::{self, Align, Layout, RichText, Ui};

use super::{
    super::{
        Exit, Frame, probe,
        settings::Shortcut,
        theme::{self, Button},
    },
    Editor, Tab,
    dialogs::Leaving,
    filing::Purpose,
    history::History,
    survey::{OVERLAYS, Overlay},
    widgets,
};

impl Editor {
    pub(super) fn top_bar(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let keys = frame.settings.keys.clone();
        let bar = ui.horizontal_centered(|ui| {
            let press = |ui: &mut Ui, frame: &mut Frame, button: Button, tip: &str| {
                button.show(ui, frame.textures).on_hover_text(tip).clicked()
            };
            let ways = [
                ("Title screen", "menu", "", Leaving::Menu),
                ("New", "generate", " (Ctrl+N)", Leaving::New),
                ("Open", "open", " or import (Ctrl+O)", Leaving::Browse),
            ];
            for (label, icon, tip, leaving) in ways {
                let button =
                    if tip.is_empty() { Button::new(label).icon_only(icon) } else { Button::new(label).icon(icon) };
                if press(ui, frame, button, &format!("{label}{tip}")) {
                    self.ask_to_leave(leaving);
                }
            }
            if press(ui, frame, Button::new("Save").icon("save"), "Ctrl+S") {
                self.save(None, frame);
            }
            if press(ui, frame, Button::new("Save as"), "Ctrl+Shift+S") {
                self.browse(Purpose::Save(None));
            }
            if press(
                ui,
                frame,
                Button::new("Share"),
                "Save one file with the map, its picture and the fight, to hand on",
            ) {
                (self.export.ending, self.export.how.is_for_players) = ("zip", false);
                self.browse(Purpose::Export);
            }
            if press(
                ui,
                frame,
                Button::new("Undo").icon("undo").dim(!self.history.can_undo()),
                &keys.of(Shortcut::Undo),
            ) {
                self.travel(History::undo);
            }
            if press(
                ui,
                frame,
                Button::new("Redo").icon_only("redo").dim(!self.history.can_redo()),
                &keys.tip("Redo", Shortcut::Redo),
            ) {
                self.travel(History::redo);
            }
            let right = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let plays =
                    press(ui, frame, Button::new("Play").icon("play").primary(), "Try the fight now, and come back");
                if press(ui, frame, Button::new("Test balance").icon("balance"), "The computer plays it many times") {
                    self.run_balance();
                }
                self.wants_whole_map |=
                    press(ui, frame, Button::new("Fit"), &keys.tip("Show the whole map", Shortcut::WholeMap));
                self.shows_grid ^= press(
                    ui,
                    frame,
                    Button::new("Grid").icon_only("grid").selected(self.shows_grid),
                    &keys.tip("Grid lines", Shortcut::GridLines),
                );
                frame.help.is_open ^=
                    press(ui, frame, Button::new("Help"), &keys.tip("Rules and controls", Shortcut::Help));
                if press(ui, frame, Button::new("Settings").icon_only("cog"), "Settings") {
                    *frame.form = Some(Default::default());
                }
                let title = format!("{}{}", self.draft.setup.name, if self.is_saved() { "" } else { " •" });
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(theme::title(title, 17.0)).truncate())
                });
                plays.then(|| self.playable()).flatten().map(|scenario| Exit::Trial(scenario, None))
            });
            right.inner
        });
        bar.inner
    }

    pub(super) fn status(&mut self, ui: &mut Ui, frame: &mut Frame) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (overlay, label, tip) in OVERLAYS.into_iter().rev() {
                if Button::new(label)
                    .selected(self.survey.overlay == overlay)
                    .show(ui, frame.textures)
                    .on_hover_text(tip)
                    .clicked()
                {
                    self.survey.overlay = if self.survey.overlay == overlay { Overlay::Nothing } else { overlay };
                    self.survey.tool_then = self.tool;
                }
            }
            theme::icon(ui, frame.textures, "eye", 22.0);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                let (map, findings) = (&self.draft.map, &self.survey.findings);
                let place = self.hovered.and_then(|cell| {
                    Some(format!("   {:?} {}", map.grid.column_and_row(cell), map.tile(cell)?.name()))
                });
                let key = OVERLAYS.iter().find(|(overlay, ..)| *overlay == self.survey.overlay).map(|(.., key)| *key);
                let key = key.filter(|_| self.tool == self.survey.tool_then);
                ui.add(
                    egui::Label::new(format!(
                        "{}{}",
                        key.unwrap_or(self.tool.instruction()),
                        place.unwrap_or_default()
                    ))
                    .truncate(),
                );
                let fault = findings.fault.iter().map(|fault| format!("Not playable yet: {fault}"));
                let remarks = self.notice.clone().unwrap_or_else(|| {
                    fault.chain(findings.warnings.iter().cloned()).map(|line| line + ".  ").collect()
                });
                probe::note("remarks", ui.cursor().min, || remarks.replace('\n', " "));
                ui.add(egui::Label::new(RichText::new(remarks).color(theme::GOLD)).truncate());
            });
        });
    }

    pub(super) fn panels(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let tabs = [
            (Tab::Selected, "Item"),
            (Tab::Fight, "Fight"),
            (Tab::Map, "Map"),
            (Tab::Balance, "Balance"),
            (Tab::Export, "Export"),
        ];
        widgets::choose(ui, frame, "", &mut self.tab, &tabs);
        ui.separator();
        let (mut exit, mut wants_run) = (None, false);
        egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| match self.tab {
            Tab::Selected => self.inspector(ui, frame),
            Tab::Fight => self.fight_panel(ui, frame),
            Tab::Map => self.map_panel(ui, frame),
            Tab::Balance => exit = self.balance.show(ui, frame, self.history.state, &mut wants_run),
            Tab::Export => self.export_panel(ui, frame),
        });
        if wants_run {
            self.run_balance();
        }
        exit
    }
}
