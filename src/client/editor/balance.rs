//! Many fights in the background, and their report beside the last one's.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicBool, Ordering},
};

use bevy_egui::egui::{self, Align2, Color32, Rect, Sense, Stroke, Ui, pos2, vec2};

use super::super::{
    Exit, Frame,
    board::Board,
    job, probe,
    theme::{self, Button},
};
use crate::{
    battle::{Scenario, Side},
    files::Name,
    sim::{self, Report},
};

const FIRST_SEED: u64 = 1;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Heat {
    #[default]
    Fallen,
    Walked,
    Off,
}

struct Run {
    scenario: Arc<Scenario>,
    cast: Vec<(Name, Side, Option<Name>)>,
    /// The state of the draft that it is of.
    state: u64,
    fights: u64,
    report: Arc<Mutex<Report>>,
    is_wanted: Arc<AtomicBool>,
}

impl Run {
    fn report(&self) -> std::sync::MutexGuard<'_, Report> {
        self.report.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stop(&self) {
        self.is_wanted.store(false, Ordering::Relaxed);
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stop();
    }
}

pub struct Balance {
    new: Option<Run>,
    old: Option<Run>,
    fights: u64,
    heat: Heat,
    seed: u64,
}

impl Default for Balance {
    fn default() -> Self {
        Self { new: None, old: None, fights: 1000, heat: Heat::default(), seed: FIRST_SEED }
    }
}

impl Balance {
    pub fn start(&mut self, scenario: Arc<Scenario>, state: u64) {
        let (report, is_wanted) = (Arc::new(Mutex::new(Report::default())), Arc::new(AtomicBool::new(true)));
        let run = Run {
            cast: sim::cast(&scenario),
            scenario: Arc::clone(&scenario),
            state,
            fights: self.fights,
            report: Arc::clone(&report),
            is_wanted: Arc::clone(&is_wanted),
        };
        // A rerun of the same thing keeps what it was being compared with.
        if let Some(last) = self.new.replace(run).filter(|last| last.state != state && last.report().fights > 0) {
            last.stop();
            self.old = Some(last);
        }
        let fights = self.fights;
        std::thread::spawn(move || {
            let (mut done, mut batch) = (0, 8);
            while done < fights && is_wanted.load(Ordering::Relaxed) {
                let count = batch.min(fights - done);
                let Ok(more) =
                    sim::simulate(&scenario, count, FIRST_SEED + done, None, || is_wanted.load(Ordering::Relaxed))
                else {
                    break;
                };
                let mut report = report.lock().unwrap_or_else(PoisonError::into_inner);
                *report = std::mem::take(&mut *report).plus(more);
                (done, batch) = (done + count, 160.min(2 * batch));
                job::wake();
            }
            is_wanted.store(false, Ordering::Relaxed);
            job::wake();
        });
    }

    pub fn paint(&self, board: &Board, is_shown: bool) {
        let Some(run) = self.new.as_ref().filter(|run| is_shown && run.scenario.map.grid == board.map.grid) else {
            return;
        };
        let report = run.report();
        let (heat, colour) = match self.heat {
            Heat::Fallen => (&report.fallen, Color32::from_rgb(255, 40, 30)),
            Heat::Walked => (&report.walked, Color32::from_rgb(255, 214, 40)),
            Heat::Off => return,
        };
        let most = heat.values().copied().max().unwrap_or(1) as f32;
        for (&cell, &count) in heat {
            board.fill(cell, 0.96, colour.gamma_multiply(0.85 * (count as f32 / most).sqrt()), Stroke::NONE);
        }
    }

    /// `wants_run` is set if a new run was asked for.
    pub fn show(&mut self, ui: &mut Ui, frame: &mut Frame, state: u64, wants_run: &mut bool) -> Option<Exit> {
        let running = self.new.as_ref().filter(|run| run.is_wanted.load(Ordering::Relaxed));
        ui.horizontal(|ui| match running {
            Some(run) => {
                if Button::new("Cancel").show(ui, frame.textures).clicked() {
                    run.stop();
                }
                let done = run.report().fights;
                ui.add(egui::ProgressBar::new(done as f32 / run.fights as f32).fill(theme::GOLD).desired_width(100.0));
                ui.label(format!("{done} of {}", run.fights));
            }
            None => {
                *wants_run = Button::new("Run").icon("balance").primary().show(ui, frame.textures).clicked();
                ui.add(egui::DragValue::new(&mut self.fights).range(10..=100_000).speed(10).suffix(" fights"));
            }
        });
        let Some(run) = &self.new else {
            ui.label(theme::faint(
                "The computer plays both sides many times. Change something and run it again to compare.",
            ));
            return None;
        };
        if run.state != state {
            ui.colored_label(theme::GOLD, "The fight has changed since this run.");
        }
        let (report, old) = (run.report(), self.old.as_ref().map(Run::report));
        if report.fights == 0 {
            return None;
        }
        probe::note("report", ui.cursor().min, || {
            format!("{} fights{}", report.fights, if old.is_some() { ", compared" } else { "" })
        });
        ui.label(theme::faint(format!("From {} fights", report.fights)));
        wins(ui, run, &report, old.as_deref());
        lengths(ui, &report, old.as_deref());
        theme::row(ui, 24.0, |ui| {
            ui.label("Map:");
            for (heat, label) in [(Heat::Fallen, "Fallen"), (Heat::Walked, "Walked"), (Heat::Off, "Off")] {
                if Button::new(label).selected(self.heat == heat).at_least(0.0, 24.0).show(ui, frame.textures).clicked()
                {
                    self.heat = heat;
                }
            }
        });
        if self.heat != Heat::Off {
            ui.label(theme::faint("The stronger the colour, the more often."));
        }
        let mut watched = None;
        theme::row(ui, 24.0, |ui| {
            ui.label("Watch:");
            for (label, seed) in
                [("Typical", report.typical_seed()), ("Worst", report.worst_seed()), ("No.", Some(self.seed))]
            {
                watched = watched
                    .or(seed.filter(|_| Button::new(label).at_least(0.0, 24.0).show(ui, frame.textures).clicked()));
            }
            ui.add(egui::DragValue::new(&mut self.seed).range(FIRST_SEED..=run.fights));
        });
        figures(ui, run, &report);
        watched.map(|seed| Exit::Trial(Arc::clone(&run.scenario), Some(seed)))
    }
}

fn wins(ui: &mut Ui, run: &Run, report: &Report, old: Option<&Report>) {
    egui::Grid::new("wins").spacing([12.0, 2.0]).show(ui, |ui| {
        if old.is_some() {
            ["", "Now", "Before"].into_iter().for_each(|heading| drop(ui.label(theme::faint(heading))));
            ui.end_row();
        }
        let mut row = |label: egui::RichText, value: &dyn Fn(&Report) -> String| {
            ui.label(label);
            ui.label(theme::strong(value(report)));
            old.into_iter().for_each(|old| drop(ui.label(value(old))));
            ui.end_row();
        };
        for (index, side) in run.scenario.sides.iter().enumerate() {
            let label = format!("{} win", theme::shortened(side.name.as_str(), if old.is_some() { 8 } else { 20 }));
            row(label.into(), &|report| {
                format!("{:.1}% ± {:.1}", report.win_rate(index).percent, report.win_rate(index).margin)
            });
        }
        row("Rounds".into(), &|report| format!("{:.1}", report.mean_rounds()));
        row("Unfinished".into(), &|report| report.unfinished.to_string());
        if report.draws > 0 {
            row("Draws".into(), &|report| report.draws.to_string());
        }
    });
    // A verdict that was read again after every batch would cry wolf.
    if let Some(old) = old.filter(|_| !run.is_wanted.load(Ordering::Relaxed)) {
        ui.colored_label(
            theme::SKY,
            format!("{} {}.", run.scenario.sides[0].name, report.win_rate(0).change_from(old.win_rate(0))),
        );
    }
}

/// Bars for this run, and a line for the one before.
fn lengths(ui: &mut Ui, report: &Report, old: Option<&Report>) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 70.0), Sense::hover());
    let (plot, reports) = (rect.with_max_y(rect.bottom() - 14.0), || [report].into_iter().chain(old));
    let shares =
        || reports().flat_map(|report| report.lengths.iter().map(|(&rounds, &count)| (rounds, report.each(count))));
    let tallest = shares().map(|(_, share)| share).fold(0.0, f64::max);
    // A freak fight, whose bar could not be seen, would squeeze all the rest.
    let is_seen = |&(_, share): &(u32, f64)| share / tallest * f64::from(plot.height()) >= 1.0;
    let longest = shares().filter(is_seen).map(|(rounds, _)| rounds).max().unwrap_or(1);
    let width = plot.width() / longest as f32;
    let top = |report: &Report, rounds: u32| {
        let share = report.each(report.lengths.get(&rounds).copied().unwrap_or(0)) / tallest;
        pos2(plot.left() + width * (rounds as f32 - 0.5), plot.bottom() - plot.height() * share as f32)
    };
    let painter = ui.painter();
    painter.rect_filled(plot, 3, theme::TABLE);
    for top in (1..=longest).map(|rounds| top(report, rounds)) {
        painter.rect_filled(
            Rect::from_x_y_ranges(top.x - width * 0.42..=top.x + width * 0.42, top.y..=plot.bottom()),
            0,
            theme::GOLD,
        );
    }
    if let Some(old) = old {
        painter.line((1..=longest).map(|rounds| top(old, rounds)).collect(), Stroke::new(1.5, theme::SKY));
    }
    for (at, align, text) in [
        (rect.left_bottom(), Align2::LEFT_BOTTOM, "1".into()),
        (
            rect.center_bottom(),
            Align2::CENTER_BOTTOM,
            if old.is_some() { "rounds; the line is the run before" } else { "rounds" }.into(),
        ),
        (rect.right_bottom(), Align2::RIGHT_BOTTOM, longest.to_string()),
    ] {
        painter.text(at, align, text, egui::FontId::proportional(11.5), theme::FAINT);
    }
}

fn figures(ui: &mut Ui, run: &Run, report: &Report) {
    egui::Grid::new("fortunes").spacing([7.0, 1.0]).min_col_width(20.0).min_row_height(15.0).show(ui, |ui| {
        ["Each fight", "Falls", "Deals", "Takes", "Tactics"]
            .into_iter()
            .for_each(|heading| drop(ui.label(theme::faint(heading).size(11.5))));
        ui.end_row();
        for ((name, side, tactics), figure) in run.cast.iter().zip(&report.figures) {
            let short = |name: &Name, most: usize| theme::shortened(name.as_str(), most);
            ui.label(
                theme::faint(short(name, 14)).color(theme::side_colour(*side).lerp_to_gamma(Color32::WHITE, 0.55)),
            )
            .on_hover_text(name.as_str());
            let numbers = [
                format!("{:.0}%", 100.0 * report.each(figure.fell)),
                format!("{:.1}", report.each(figure.dealt)),
                format!("{:.1}", report.each(figure.taken)),
            ];
            numbers.into_iter().for_each(|number| drop(ui.label(theme::faint(number).color(theme::TEXT))));
            ui.label(theme::faint(tactics.as_ref().map_or_else(String::new, |name| short(name, 11))).size(11.0));
            ui.end_row();
        }
    });
}
