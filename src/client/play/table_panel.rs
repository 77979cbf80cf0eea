//! The TV's panel: a preview, the cover and the view, and who sits where with what.

use bevy_egui::egui::{self, Sense, Stroke, StrokeKind, Ui, vec2};

use super::{
    super::{
        Frame, probe,
        settings::Shortcut,
        table::{self, Calibration, Person, Setup},
        theme::{self, Button},
        toggle,
    },
    Dialog, Session, Tool,
    rulings::heading,
};
use crate::battle::Side;

/// Even, so that staggered columns and rows keep their places on the glass.
const SHIFT: i32 = 6;

fn pressed(ui: &mut Ui, frame: &mut Frame, button: Button, tip: &str) -> bool {
    button.small().show(ui, frame.textures).on_hover_text(tip).clicked()
}

impl Session {
    pub(super) fn table_panel(&mut self, ui: &mut Ui, frame: &mut Frame) {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        self.preview(ui, frame);
        self.view_controls(ui, frame);
        self.people(ui, frame);
        heading(ui, "Set-up");
        ui.horizontal_wrapped(|ui| {
            if pressed(ui, frame, Button::new("Screen…").icon("tv"), "Put the table on another screen") {
                frame.tv.setup = Some(Setup::Screen);
            }
            if let Some((monitor, _)) = frame.tv.shown.clone()
                && pressed(ui, frame, Button::new("Scale and seats…").icon("ruler"), "Measure this screen again")
            {
                let known = frame.settings.screens.iter().find(|screen| screen.monitor == monitor.name);
                frame.tv.setup =
                    Some(Setup::Scale(known.cloned().unwrap_or_else(|| Calibration::usual(&monitor.name))));
            }
            let tip = frame
                .settings
                .copies
                .as_ref()
                .map_or("Keep a copy of the game in a second folder, such as a USB stick".into(), |folder| {
                    format!("A copy is kept in {}. Click to stop", folder.display())
                });
            let has_copy = frame.settings.copies.is_some();
            if pressed(ui, frame, Button::new("Second copy…").icon("save").selected(has_copy), &tip)
                && frame.settings.copies.take().is_none()
            {
                let mut files = super::super::file_dialog("Folder for the second copy");
                files.labels_mut().open_button = "Choose".into();
                files.pick_directory();
                self.dialog = Some(Dialog::Copies(Box::new(files)));
            }
        });
    }

    /// It shows the board even while the cover is on, so that it can be checked first.
    fn preview(&self, ui: &mut Ui, frame: &mut Frame) {
        let Some(table) = self.table.as_ref().filter(|table| !table.top.is_one_screen) else { return };
        if let Some(glass) = self.seating.glass {
            let size = glass.size * (vec2(ui.available_width(), 200.0) / glass.size).min_elem();
            let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
            let paint = |painter| _ = table.paint_tv(&painter, frame.textures, glass, &self.scenario, frame.picture);
            probe::unnoticed(|| table::shrunk(ui.painter(), glass.rect(), rect, paint));
            ui.painter().rect_stroke(rect, 0, Stroke::new(1.5, theme::SKY), StrokeKind::Inside);
            if !frame.tv.is_uncovered {
                theme::chip(
                    ui.painter(),
                    rect.center_top() + vec2(0.0, 12.0),
                    "Behind the cover",
                    12.0,
                    theme::BAD,
                    theme::INK,
                );
            }
        }
        if frame.tv.is_closed {
            frame.tv.is_closed =
                !pressed(ui, frame, Button::new("Open the TV again").icon("tv").primary(), "Its window was closed");
        } else if frame.tv.shown.is_none() {
            ui.colored_label(
                theme::BAD,
                "The TV is not connected. It will come back when it is, or choose another screen below.",
            );
        }
    }

    fn view_controls(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let Some(table) = &mut self.table else { return };
        let (keys, mut is_unlocked) = (frame.settings.keys.clone(), false);
        ui.horizontal_wrapped(|ui| {
            frame.tv.is_uncovered ^= pressed(
                ui,
                frame,
                Button::new("Cover").icon("curtain").selected(!frame.tv.is_uncovered),
                &keys.of(Shortcut::Cover),
            );
            table.is_overview ^= pressed(
                ui,
                frame,
                Button::new("Overview").icon("overview").selected(table.is_overview),
                &keys.tip("All that the party knows, not to scale", Shortcut::Overview),
            );
            if pressed(
                ui,
                frame,
                Button::new("Lock").icon("lock").selected(table.top.is_locked),
                "While locked, the view moves only by shifting",
            ) {
                (table.top.is_locked, is_unlocked) = (!table.top.is_locked, table.top.is_locked);
            }
        });
        ui.horizontal(|ui| {
            ui.set_min_height(25.0);
            ui.label("Shift");
            for (label, by) in [("←", (-SHIFT, 0)), ("↑", (0, -SHIFT)), ("↓", (0, SHIFT)), ("→", (SHIFT, 0))] {
                let tip = format!("Shows {SHIFT} more cells that way, and where each miniature goes");
                if Button::new(label).at_least(34.0, 25.0).show(ui, frame.textures).on_hover_text(tip).clicked() {
                    table.top.shift(self.scenario.map.grid, by);
                }
            }
            let button = Button::new("Rotate").dim(table.top.is_locked);
            if !table.top.is_one_screen
                && pressed(ui, frame, button, "A quarter turn, while unlocked")
                && !table.top.is_locked
            {
                table.top.quarter_turns = (table.top.quarter_turns + 1) % 4;
                table.lift_minis();
            }
        });
        if is_unlocked && self.tool != Some(Tool::View) {
            self.take_up(Tool::View);
        }
    }

    fn people(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (Some(table), chairs) = (&mut self.table, &self.seating.chairs) else { return };
        let (has_rules, top) = (!self.scenario.rules.is_free(), &mut table.top);
        heading(ui, "Seats and dice");
        let dice = |ui: &mut Ui, frame: &mut Frame, real_dice: &mut Vec<Person>, person, whose: &str| {
            let is_real = real_dice.contains(&person);
            let label = format!("{whose}: real dice");
            let button = Button::new(&label).icon_only(if is_real { "dice" } else { "computer" }).selected(is_real);
            let tip = if is_real {
                "Throws real dice. Click for the computer to roll"
            } else {
                "The computer rolls. Click to throw real dice"
            };
            if has_rules && pressed(ui, frame, button, tip) {
                toggle(real_dice, person);
            }
        };
        for figure in self.view.figures.iter().filter(|figure| figure.side == Side::PARTY) {
            let Some(chair) = top.chair(figure.id, &self.view, chairs) else { continue };
            ui.horizontal(|ui| {
                dice(ui, frame, &mut top.real_dice, Person::At(chair), figure.name.as_str());
                let button = Button::new(chair.name()).icon("chair").at_least(108.0, 25.0);
                if button.show(ui, frame.textures).on_hover_text("Click for the next seat").clicked() {
                    top.own_chairs.retain(|(id, _)| *id != figure.id);
                    top.own_chairs.extend(
                        chairs.iter().find(|&&next| next > chair).or(chairs.first()).map(|&next| (figure.id, next)),
                    );
                }
                ui.add(egui::Label::new(figure.name.as_str()).truncate());
            });
        }
        if has_rules {
            ui.horizontal(|ui| {
                dice(ui, frame, &mut top.real_dice, Person::Master, "The foes");
                let button =
                    Button::new("Propose turns").icon("gavel").selected(!top.is_trusting).at_least(108.0, 25.0);
                let tip = "Each of the computer's turns waits for you to accept or change it";
                top.is_trusting ^= !top.is_one_screen && button.show(ui, frame.textures).on_hover_text(tip).clicked();
                ui.label("The foes");
            });
        }
        heading(ui, "Who has miniatures");
        ui.horizontal_wrapped(|ui| {
            for (side, setup) in (0..).map(Side).zip(&self.scenario.sides) {
                let button = Button::new(setup.name.as_str()).icon("mini").selected(!top.without_minis.contains(&side));
                if pressed(ui, frame, button, "Those without get standees. Right-click a figure to set just that one") {
                    toggle(&mut top.without_minis, side);
                }
            }
        });
    }
}
