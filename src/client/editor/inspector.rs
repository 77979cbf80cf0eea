//! The panel for whatever is selected: a figure and its numbers, a light, a label or a patch of ground.

use std::collections::BTreeMap;

use bevy_egui::egui::{self, Sense, Ui, vec2};

use super::{
    super::{
        Frame, board,
        builders::OwnPictures,
        theme::{self, Button},
    },
    Editor, Selection,
    canvas::view_of,
    tools::Tool,
    widgets::{choose, name_field, pick_name, small},
};
use crate::{
    battle::{Dial, Entrance, Side, Usual},
    draft::Fields,
    files::{Name, own, quoted},
    grid::Cell,
    map::LONGEST_SIDE,
};

impl Editor {
    pub(super) fn inspector(&mut self, ui: &mut Ui, frame: &mut Frame) {
        match self.selection {
            Selection::Nothing => drop(ui.label(theme::faint(
                "Nothing is selected. Click a figure, light or label with Select, or drag a box round some ground.",
            ))),
            Selection::Ground(ref cells) => drop(ui.label(theme::title(format!("{} cells", cells.len()), 17.0))),
            Selection::Figure(index) => self.figure(ui, frame, index),
            Selection::Light(index) => {
                let light = &mut self.draft.map.lights[index];
                ui.label(theme::title("Light", 17.0));
                ui.horizontal(|ui| {
                    ui.add(
                        egui::DragValue::new(&mut light.range)
                            .range(0..=LONGEST_SIDE)
                            .speed(0.1)
                            .clamp_existing_to_range(false)
                            .suffix(" cells"),
                    );
                    ui.color_edit_button_srgb(&mut light.colour);
                });
                ui.checkbox(&mut light.is_painted, "Its glow is in the picture already");
            }
            Selection::Label(index) => {
                let label = &mut self.draft.map.labels[index];
                ui.label(theme::title("Label", 17.0));
                ui.add(egui::TextEdit::singleline(&mut label.text).char_limit(200).desired_width(f32::INFINITY));
                ui.checkbox(&mut label.is_secret, "Secret: left out of play and of player copies");
            }
        }
        ui.separator();
        ui.horizontal(|ui| {
            let (has_selection, can_copy) = (self.selection != Selection::Nothing, self.selected_cells().is_some());
            let commands: [(_, _, _, fn(&mut Self)); 4] = [
                ("Copy", "Ctrl+C", can_copy, Self::copy_selection),
                ("Cut", "Ctrl+X", can_copy, Self::cut_selection),
                ("Paste", "Ctrl+V", self.clipboard.is_some(), Self::begin_paste),
                ("Delete", "Delete", has_selection, Self::delete_selection),
            ];
            for (label, key, is_open, command) in commands {
                if small(ui, frame, Button::new(label).dim(!is_open)).on_hover_text(key).clicked() {
                    command(self);
                }
            }
        });
    }

    fn selected_cells(&self) -> Option<Vec<Cell>> {
        match &self.selection {
            Selection::Ground(cells) => Some(cells.clone()).filter(|cells| !cells.is_empty()),
            &Selection::Figure(index) => Some(vec![self.draft.setup.figures[index].pose.at]),
            _ => None,
        }
    }

    pub(super) fn copy_selection(&mut self) {
        if let Some(mut cells) = self.selected_cells() {
            cells.sort_unstable();
            let clip = self.copy(&cells, cells[cells.len() / 2]);
            self.clipboard =
                Some(if matches!(self.selection, Selection::Figure(_)) { clip.figures_alone() } else { clip });
        }
    }

    pub(super) fn cut_selection(&mut self) {
        self.copy_selection();
        self.delete_selection();
    }

    pub(super) fn begin_paste(&mut self) {
        // A shape on one grid is not that shape on another.
        self.clipboard = self.clipboard.take().filter(|clip| clip.grid == self.draft.map.grid);
        self.tool = if self.clipboard.is_some() { Tool::Paste } else { self.tool };
    }

    pub(super) fn delete_selection(&mut self) {
        match std::mem::replace(&mut self.selection, Selection::Nothing) {
            Selection::Ground(cells) => self.clear(&cells),
            Selection::Figure(index) => drop(self.draft.setup.figures.remove(index)),
            Selection::Light(index) => _ = self.draft.map.lights.remove(index),
            Selection::Label(index) => drop(self.draft.map.labels.remove(index)),
            Selection::Nothing => {}
        }
    }

    fn figure(&mut self, ui: &mut Ui, frame: &mut Frame, index: usize) {
        let (grid, has_facing) = (self.draft.map.grid, self.draft.setup.rules().has_facing());
        let sides: Vec<_> = (0..).map(Side).zip(self.draft.setup.sides.iter().map(|side| side.name.as_str())).collect();
        let figure = &mut self.draft.setup.figures[index];
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(48.0, 54.0), Sense::hover());
            board::likeness(
                ui.painter(),
                frame.textures,
                &view_of(&figure.shown(&self.roster, &self.survey.findings.strangers)),
                rect,
                false,
            );
            ui.vertical(|ui| {
                ui.label(theme::title(figure.is.as_str(), 17.0));
                figure.name = name_field(ui, "A name of its own", figure.name).unwrap_or(figure.name);
            });
        });
        choose(ui, frame, "Side", &mut figure.side, &sides);
        if has_facing {
            let words: Vec<String> = grid.compass().iter().map(|way| format!("{way:?}")).collect();
            choose(
                ui,
                frame,
                "Facing",
                &mut figure.pose.facing,
                &grid.facings().zip(words.iter().map(String::as_str)).collect::<Vec<_>>(),
            );
        }
        let later = if let Entrance::Round(_) = figure.entrance { figure.entrance } else { Entrance::Round(3) };
        choose(
            ui,
            frame,
            "Enters",
            &mut figure.entrance,
            &[(Entrance::AtOnce, "At once"), (Entrance::Ambush, "Hidden"), (later, "Later")],
        );
        match &mut figure.entrance {
            Entrance::Round(round) => {
                drop(ui.add(egui::DragValue::new(round).range(2..=99).prefix("It joins in round ")))
            }
            Entrance::Ambush => {
                drop(ui.label(theme::faint("It appears as a round begins with a foe in its sight, within 4 cells.")))
            }
            Entrance::AtOnce => {}
        }
        theme::row(ui, 25.0, |ui| {
            theme::caption(ui, "Standee", vec2(60.0, 25.0));
            let bodies: Vec<_> = frame.standees.names().into_iter().chain(own::shipped_bodies()).collect();
            pick_name(ui, "standee", Some("Its usual one"), &mut figure.standee, &bodies);
        });
        figure.standee = OwnPictures::button(ui, frame).or(figure.standee);
        let dials =
            self.roster.iter().find(|recruit| recruit.name == figure.is).map_or(&[][..], |recruit| &recruit.dials);
        egui::Grid::new("dials")
            .num_columns(2)
            .spacing([8.0, 3.0])
            .min_row_height(24.0)
            .show(ui, |ui| dials.iter().for_each(|dial| turn_dial(ui, dial, &mut figure.with)));
        if !figure.with.is_empty() && small(ui, frame, Button::new("Back to the usual numbers")).clicked() {
            figure.with = Fields::default();
        }
    }
}

/// A value that is back to the usual one is left out of the file.
fn turn_dial(ui: &mut Ui, dial: &Dial, with: &mut Fields) {
    let label = |ui: &mut Ui, text: &str, is_changed: bool| {
        ui.colored_label(if is_changed { theme::GOLD } else { theme::TEXT }, text)
    };
    let number = |ui: &mut Ui, value: &mut i32, range: &std::ops::RangeInclusive<i32>| {
        let is_changed = ui
            .add(egui::DragValue::new(value).range(range.clone()).speed(0.1).clamp_existing_to_range(false))
            .changed();
        ui.end_row();
        is_changed
    };
    match &dial.usual {
        Usual::Number(usual, range) => {
            let mut value = with.parse(dial.field).unwrap_or(*usual);
            label(ui, dial.label, value != *usual);
            if number(ui, &mut value, range) {
                with.set(dial.field, (value != *usual).then(|| value.to_string()));
            }
        }
        Usual::Pick(usual, names) => {
            let mut pick = with.parse::<Option<Name>>(dial.field).unwrap_or(*usual);
            label(ui, dial.label, pick != *usual);
            if pick_name(ui, dial.field, usual.is_none().then_some("None"), &mut pick, names) {
                with.set(dial.field, pick.filter(|_| pick != *usual).map(|name| quoted(name.as_str())));
            }
            ui.end_row();
        }
        Usual::Levels(usual, range) => {
            let usual_levels: BTreeMap<Name, i32> = usual.iter().copied().filter(|(_, level)| *level > 0).collect();
            let mut levels: BTreeMap<Name, i32> = with.parse(dial.field).unwrap_or_else(|| usual_levels.clone());
            for &(name, usual) in usual {
                let mut level = levels.get(&name).copied().unwrap_or(0);
                label(ui, name.as_str(), level != usual);
                if number(ui, &mut level, range) {
                    levels.insert(name, level);
                    levels.retain(|_, level| *level > 0);
                    with.set(dial.field, ron::to_string(&levels).ok().filter(|_| levels != usual_levels));
                }
            }
        }
    }
}
