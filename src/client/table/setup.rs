//! Choosing the TV, and telling the program how large it is and who sits where.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, DragValue, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use super::{
    super::{
        Frame, probe,
        theme::{self, Button},
    },
    Calibration, Chair, Output,
    screens::{CELLS, WIDTHS},
    tv,
};

const INCH: f32 = 25.4;

pub enum Setup {
    Screen,
    Scale(Calibration),
}

impl Setup {
    pub(in super::super) fn show(frame: &mut Frame) {
        frame.tv.setup = match frame.tv.setup.take() {
            None => None,
            Some(Self::Screen) => {
                theme::dialog(frame.ctx, "Where is the table?", |ui| choose(ui, frame)).then_some(Self::Screen)
            }
            Some(Self::Scale(mut draft)) => {
                // With one screen, the rule lies under it.
                let place = (440.0, egui::Align2::CENTER_TOP);
                let is_open =
                    theme::placed_dialog(frame.ctx, "True scale", place, |ui| calibrate(ui, frame, &mut draft));
                if let Some(glass) = frame.tv.glass().filter(|_| frame.tv.output == Some(Output::OneScreen)) {
                    let painter = frame.ctx.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "rule".into()));
                    tv::paint_rule(&painter, glass, glass.rect().center_bottom() - vec2(0.0, 48.0));
                }
                is_open.then_some(Self::Scale(draft))
            }
        };
    }
}

/// True while it is still open.
fn choose(ui: &mut Ui, frame: &mut Frame) -> bool {
    let mut picked = None;
    let mut offer = |ui: &mut Ui, label: &str, icon, output: Output| {
        let button = Button::new(label).icon(icon).selected(frame.settings.table.as_ref() == Some(&output));
        picked = button.at_least(440.0, 38.0).show(ui, frame.textures).clicked().then_some(output).or(picked.take());
    };
    ui.label("The players' board goes on the TV, and this window keeps the game master's view.");
    if frame.tv.monitors.len() > 1 {
        for (nth, monitor) in (1..).zip(&frame.tv.monitors) {
            let note = if nth == frame.tv.monitors.len() { ", over this window" } else { "" };
            let label =
                format!("Full screen on {} ({} × {}){note}", monitor.name, monitor.pixels[0], monitor.pixels[1]);
            offer(ui, &label, "tv", Output::Monitor(monitor.name.clone()));
        }
    } else {
        ui.label(theme::faint(
            "No second screen is connected. Plug the TV in as an extended display, and it will be listed here.",
        ));
    }
    offer(ui, "In a second window", "frame", Output::Window);
    ui.label("Or with no game master, this screen is the table. Every prompt is on it, and secrets stay hidden.");
    offer(ui, "One screen", "mini", Output::OneScreen);
    let is_cancelled = Button::new("Cancel").show(ui, frame.textures).clicked();
    if let Some(output) = &picked {
        frame.settings.table = Some(output.clone());
        frame.tv.open(output.clone());
    }
    picked.is_none() && !is_cancelled
}

fn calibrate(ui: &mut Ui, frame: &mut Frame, draft: &mut Calibration) -> bool {
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (7.0, 25.0);
    ui.label("Give the size of the table's screen, then check the ten cells that it shows with a ruler.");
    let [long, short] = frame.tv.shown.as_ref().map_or([16, 9], |(monitor, _)| monitor.pixels).map(|side| side as f32);
    let slant = long.hypot(short) / long.max(short) / INCH;
    egui::Grid::new("scale").num_columns(2).spacing([12.0, 7.0]).min_row_height(25.0).show(ui, |ui| {
        let number =
            |ui: &mut Ui, label: &str, value: &mut f32, unit: &str, range: RangeInclusive<f32>, (speed, is_live)| {
                // The first digits of a number are too small to act on.
                let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
                let is_whole = |typed: &f32| typed.is_finite() && (is_entered || range.contains(typed));
                let field = DragValue::new(value)
                    .range(range.clone())
                    .speed(speed)
                    .max_decimals(1)
                    .suffix(unit)
                    .custom_parser(|text| text.trim().replace(',', ".").parse().ok().filter(is_whole).map(f64::from))
                    .update_while_editing(is_live);
                let response = ui.add_sized([84.0, 25.0], field);
                probe::note("field", response.rect.center(), || label.into());
                response.changed()
            };
        ui.label("Picture's width");
        ui.horizontal(|ui| {
            number(ui, "Width", &mut draft.width_mm, " mm", WIDTHS, (1.0, true));
            ui.label("or its diagonal");
            let mut inches = draft.width_mm * slant;
            if number(ui, "Diagonal", &mut inches, " in", WIDTHS.start() * slant..=WIDTHS.end() * slant, (0.1, true)) {
                draft.width_mm = inches / slant;
            }
        });
        ui.end_row();
        ui.label("Or, by the ruler");
        ui.horizontal(|ui| {
            ui.label("ten cells measure");
            let mut measured = 10.0 * draft.cell_mm;
            // It corrects the width, which must happen only once.
            if number(ui, "Measured", &mut measured, " mm", 20.0..=2000.0, (0.2, false)) {
                draft.width_mm *= measured / (10.0 * draft.cell_mm);
            }
        });
        ui.end_row();
        ui.label("Cell size");
        ui.horizontal(|ui| {
            number(ui, "Cell", &mut draft.cell_mm, " mm", CELLS, (0.1, true));
            for (label, size) in [("1 inch", INCH), ("1¼", 1.25 * INCH), ("1½", 1.5 * INCH)] {
                if Button::new(label)
                    .selected(draft.cell_mm == size)
                    .at_least(0.0, 25.0)
                    .show(ui, frame.textures)
                    .clicked()
                {
                    draft.cell_mm = size;
                }
            }
        });
        ui.end_row();
    });
    draft.width_mm = draft.width_mm.clamp(*WIDTHS.start(), *WIDTHS.end());
    ui.label("Click where the players sit. Prompts turn toward them.");
    chairs(ui, frame, &mut draft.chairs);
    let is_done = Button::new("Done").primary().at_least(120.0, 32.0).show(ui, frame.textures).clicked();
    if is_done {
        frame.settings.screens.retain(|screen| screen.monitor != draft.monitor);
        frame.settings.screens.push(draft.clone());
    }
    !is_done
}

fn chairs(ui: &mut Ui, frame: &mut Frame, taken: &mut Vec<Chair>) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 150.0), Sense::hover());
    let screen = Rect::from_center_size(area.center(), vec2(210.0, 82.0));
    ui.painter().rect(screen, 4, theme::TABLE, Stroke::new(2.0, theme::EDGE), StrokeKind::Inside);
    frame.textures.icon(ui.painter(), "tv", Rect::from_center_size(screen.center(), vec2(44.0, 44.0)));
    let offsets = [(-56.0, 58.0), (56.0, 58.0), (162.0, 0.0), (56.0, -58.0), (-56.0, -58.0), (-162.0, 0.0)];
    for (chair, offset) in Chair::ALL.into_iter().zip(offsets) {
        let rect = Rect::from_center_size(screen.center() + offset.into(), vec2(106.0, 28.0));
        let button = Button::new(chair.name()).icon("chair").selected(taken.contains(&chair)).at_least(106.0, 28.0);
        if button.show(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)), frame.textures).clicked() {
            super::super::toggle(taken, chair);
            taken.sort();
        }
    }
}
