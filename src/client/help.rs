//! The list of controls.

use bevy_egui::egui::{self, Context};

use super::theme;

const CONTROLS: [(&str, &str); 17] = [
    ("Select", "Click a figure. Tab or N for the next."),
    (
        "Move",
        "Click a marked cell, or drag the figure there. Ctrl+click adds a waypoint. Arrows step, and Enter confirms.",
    ),
    ("Face", "Where facing matters: click an arrow round the figure, or Shift+click toward a cell, or Shift+wheel."),
    ("Attack", "Point at a foe for the odds, and click. For another weapon or a spell, click its button first."),
    ("End the turn", "The button at the bottom right, or Ctrl+Space."),
    ("Undo, redo", "Ctrl+Z; Ctrl+Shift+Z or Ctrl+Y."),
    ("Skip the show", "The Skip button, a click on the board, or Enter."),
    ("Pan", "Right-drag, middle-drag, two-finger scroll, or Space and drag. Arrows with nothing selected."),
    ("Zoom", "Wheel or pinch; + and -. Ctrl+0 shows the whole map."),
    ("Inspect", "Point at anything. Double-click or C for the sheet, right-click for a menu, hold Alt for names."),
    ("Foes' reach", "T, or the eye button."),
    ("Measure", "Ctrl+drag from empty ground, or M."),
    ("Cancel", "Esc, one level at a time. Right-click during a drag."),
    ("Rulings", "Right-click a figure, or open the Rulings tab. The History tab goes back to any point."),
    (
        "At a table",
        "F2 covers the TV, and F3 shows an overview. Enter accepts a proposal, or says that the miniatures are placed.",
    ),
    ("Real dice", "A key for each die. R rolls for you, and = switches to calling the total."),
    ("Help", "F1."),
];

pub fn show(ctx: &Context, is_open: &mut bool) {
    let window = egui::Window::new(theme::title("Controls", 17.0)).open(is_open).collapsible(false).resizable(false);
    window.pivot(egui::Align2::CENTER_CENTER).default_pos(ctx.viewport_rect().center()).show(ctx, |ui| {
        egui::Grid::new("controls").num_columns(2).spacing([14.0, 7.0]).min_col_width(100.0).show(ui, |ui| {
            for (what, how) in CONTROLS {
                ui.label(theme::strong(what));
                ui.add(egui::Label::new(how).extend());
                ui.end_row();
            }
        });
    });
}
