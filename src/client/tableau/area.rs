//! An area that is being aimed, and the odds of each figure that it catches.

use bevy_egui::egui::{Color32, Stroke, vec2};

use super::{
    super::{board::Board, probe, theme},
    Tableau,
};
use crate::battle::{FigureView, Forecast};

impl Tableau<'_> {
    pub fn paint_area(&self, board: &Board, forecast: &Forecast) {
        let cells: Vec<_> = forecast.area.iter().copied().filter(|&cell| self.knows(cell)).collect();
        for &cell in &cells {
            board.fill(cell, 1.0, theme::GOLD.gamma_multiply(0.5), Stroke::new(1.0, theme::INK.gamma_multiply(0.3)));
        }
        board.outline(&cells, Stroke::new(6.0, theme::INK));
        board.outline(&cells, Stroke::new(3.0, theme::GOLD));
    }

    /// A friend's odds are in red.
    pub fn paint_caught(&self, board: &Board, forecast: &Forecast, is_foe: impl Fn(&FigureView) -> bool) {
        for (figure, chance) in forecast.caught.iter().filter_map(|(id, chance)| Some((self.view.figure(*id)?, chance)))
        {
            let (fill, ink) =
                if is_foe(figure) { (theme::GOLD, theme::INK) } else { (theme::palette().danger, Color32::WHITE) };
            // A miniature would hide the middle of its cell.
            let lift = if self.minis.contains(&figure.id) { board.scaled(58.0) } else { 1.0 };
            let at = board.lens.to_screen(self.posture(figure).at) - vec2(0.0, lift);
            theme::chip(&board.painter, at, &format!("{chance}%"), 13.0, fill, ink);
            probe::note("caught", at, || format!("{} {chance}%", figure.name));
        }
    }
}
