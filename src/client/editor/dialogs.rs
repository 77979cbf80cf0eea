//! Boxes that stop the editor: a new map, unsaved work, files and what an import left out.

use std::path::PathBuf;

use bevy_egui::egui::{self, Key, Ui};
use egui_file_dialog::FileDialog;

use super::{
    super::{
        Exit, Frame, fresh_seed,
        job::Job,
        theme::{self, Button},
    },
    Editor,
    filing::Purpose,
    tools::Tool,
    widgets::{GRIDS, choose},
};
use crate::{
    art,
    draft::Draft,
    exchange::{self, Exporting, Imported, Paper},
    files::Problem,
    grid::Grid,
    map::{
        LONGEST_SIDE, Map, Tile,
        generate::{Style, generate},
    },
    rules::RULESETS,
};

#[derive(Clone)]
pub enum Leaving {
    Menu,
    New,
    Browse,
    Open(PathBuf),
}

pub enum Dialog {
    New(NewMap),
    Unsaved(Leaving),
    /// Nothing to ask: it goes ahead on the next frame.
    Left(Leaving),
    Files(Box<FileDialog>, Purpose),
    Opening(String, Option<Job<(Result<Imported, Problem>, PathBuf)>>),
    Remarks(&'static str, Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Cells,
    Television,
    Sheets(usize),
}

pub struct NewMap {
    ruleset: usize,
    grid: Grid,
    size: (i32, i32),
    extent: Extent,
    style: Option<Style>,
    diagonal: f32,
}

impl Default for NewMap {
    fn default() -> Self {
        Self { ruleset: 0, grid: Grid::Hex, size: (20, 14), extent: Extent::Cells, style: None, diagonal: 43.0 }
    }
}

impl NewMap {
    /// The most cells of an inch that fit.
    fn fitting(&self, ground: Tile) -> (i32, i32) {
        let [across, down] = art::spacing(self.grid).map(|step| step / art::ROW_HEIGHT);
        match self.extent {
            Extent::Cells => self.size,
            Extent::Television => {
                let cells = |share: f32, step: f32| {
                    (self.diagonal * share / 16.0_f32.hypot(9.0) / step - if self.grid.is_hex() { 0.5 } else { 0.0 })
                        as i32
                };
                (cells(16.0, across), cells(9.0, down))
            }
            Extent::Sheets(most) => {
                let fits = |&(columns, rows): &(i32, i32)| {
                    let map = Map::filled(self.grid, columns, rows, ground);
                    let pages = |paper| exchange::pages(&map, &Exporting { paper, ..Exporting::default() });
                    [Paper::A4, Paper::Letter]
                        .into_iter()
                        .all(|paper| pages(paper).is_ok_and(|pages| pages.len() <= most))
                };
                let sizes = (6..=26)
                    .filter_map(|columns| (columns * 6 / 10..=columns).rev().map(|rows| (columns, rows)).find(fits));
                sizes.max_by_key(|(columns, rows)| columns * rows).unwrap_or(self.size)
            }
        }
    }

    fn form(&mut self, ui: &mut Ui, frame: &mut Frame, ground: Tile) {
        let before = (self.grid, self.extent, self.diagonal);
        let rulesets: Vec<_> = RULESETS.iter().map(|rules| rules.title()).enumerate().collect();
        choose(ui, frame, "Rules", &mut self.ruleset, &rulesets);
        let grids: Vec<_> =
            GRIDS.into_iter().filter(|(grid, _)| RULESETS[self.ruleset].check_grid(*grid).is_ok()).collect();
        self.grid =
            grids.iter().find(|(grid, _)| *grid == self.grid).or(grids.first()).map_or(self.grid, |(grid, _)| *grid);
        choose(ui, frame, "Grid", &mut self.grid, &grids);
        let extents = [
            (Extent::Cells, "In cells"),
            (Extent::Television, "My TV"),
            (Extent::Sheets(1), "One sheet"),
            (Extent::Sheets(4), "Four sheets"),
        ];
        choose(ui, frame, "Size", &mut self.extent, &extents);
        ui.horizontal(|ui| {
            ui.add_space(66.0);
            for (side, unit) in [(&mut self.size.0, " columns"), (&mut self.size.1, " rows")] {
                if ui.add(egui::DragValue::new(side).range(2..=LONGEST_SIDE).suffix(unit)).changed() {
                    self.extent = Extent::Cells;
                }
            }
            if self.extent == Extent::Television {
                ui.add(egui::DragValue::new(&mut self.diagonal).range(15..=100).max_decimals(0).suffix("-inch screen"));
            }
        });
        let styles = [
            (None, "Blank"),
            (Some(Style::Cave), "Cave"),
            (Some(Style::Dungeon), "Dungeon"),
            (Some(Style::Forest), "Forest"),
            (Some(Style::Ruins), "Ruins"),
        ];
        choose(ui, frame, "Start", &mut self.style, &styles);
        if before != (self.grid, self.extent, self.diagonal) {
            self.size = self.fitting(ground);
        }
    }
}

/// The one that was clicked. Esc is the last.
fn buttons<const N: usize>(ui: &mut Ui, frame: &mut Frame, labels: [&'static str; N]) -> Option<&'static str> {
    let clicked = ui.horizontal(|ui| {
        labels.map(|label| {
            Button::new(label).primary_if(label == labels[0]).show(ui, frame.textures).clicked().then_some(label)
        })
    });
    clicked
        .inner
        .into_iter()
        .flatten()
        .next()
        .or(labels.last().copied().filter(|_| ui.input(|input| input.key_pressed(Key::Escape))))
}

impl Editor {
    pub(super) fn dialogs(&mut self, frame: &mut Frame) -> Option<Exit> {
        let kind = self.dialog.as_ref().map(std::mem::discriminant);
        match self.dialog.take()? {
            Dialog::Left(leaving) => {
                frame.ctx.request_repaint();
                return self.leave(leaving);
            }
            Dialog::New(new) => self.new_map(new, frame),
            Dialog::Files(files, purpose) => self.pick_file(files, purpose, frame),
            Dialog::Unsaved(leaving) => {
                let answer = theme::dialog(frame.ctx, "Not saved", |ui| {
                    ui.label(format!("{} has changes that are not saved.", self.draft.setup.name));
                    buttons(ui, frame, ["Save them", "Discard them", "Keep editing"])
                });
                match answer {
                    Some("Save them") => self.save(Some(leaving), frame),
                    Some("Discard them") => self.dialog = Some(Dialog::Left(leaving)),
                    Some(_) => {}
                    None => self.dialog = Some(Dialog::Unsaved(leaving)),
                }
            }
            Dialog::Opening(name, mut job) => match Job::finish(&mut job) {
                Some((Ok(imported), path)) => self.adopt_file(imported, &path),
                Some((Err(problem), _)) => *frame.trouble = Some(problem.to_string()),
                None if job.is_some()
                    && theme::dialog(frame.ctx, "Opening…", |ui| {
                        ui.label(&name);
                        buttons(ui, frame, ["Cancel"])
                    })
                    .is_none() =>
                {
                    self.dialog = Some(Dialog::Opening(name, job))
                }
                None => {}
            },
            Dialog::Remarks(heading, lines) => {
                let answer = theme::dialog(frame.ctx, heading, |ui| {
                    egui::ScrollArea::vertical()
                        .max_height(360.0)
                        .show(ui, |ui| lines.iter().for_each(|line| drop(ui.label(format!("• {line}")))));
                    buttons(ui, frame, ["OK"])
                });
                self.dialog = answer.is_none().then_some(Dialog::Remarks(heading, lines));
            }
        }
        if self.dialog.as_ref().map(std::mem::discriminant) != kind {
            frame.ctx.request_repaint();
        }
        None
    }

    fn new_map(&mut self, mut new: NewMap, frame: &mut Frame) {
        let answer = theme::dialog(frame.ctx, "A new map", |ui| {
            new.form(ui, frame, self.grass);
            ui.label(theme::faint("Or drop a picture, a Universal VTT file or a Tiled map on this window."));
            buttons(ui, frame, ["Create", "Open or import…", "Cancel"])
        });
        let blank = || Ok(Map::filled(new.grid, new.size.0, new.size.1, self.grass));
        match answer {
            Some("Create") => match new.style.map_or_else(blank, |style| {
                generate(style, new.grid, new.size, fresh_seed() % 1_000_000, &self.scenery)
            }) {
                Ok(map) => {
                    let mut draft = Draft::of_map(map, "");
                    draft.setup.ruleset = new.ruleset;
                    self.adopt(draft, new.style.is_none());
                    self.tool = if new.style.is_some() { Tool::Figure } else { Tool::Room };
                }
                Err(cause) => (*frame.trouble, self.dialog) = (Some(cause), Some(Dialog::New(new))),
            },
            Some("Open or import…") => self.browse(Purpose::Open),
            Some(_) => {}
            None => self.dialog = Some(Dialog::New(new)),
        }
    }
}
