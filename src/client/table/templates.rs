//! Area templates, which the game master lays on the board to show who is caught.

use bevy_egui::egui::{Color32, Stroke, Vec2};
use serde::{Deserialize, Serialize};

use super::super::{board::Board, theme};
use crate::{
    art,
    grid::{Cell, Grid},
};

const LONGEST: i32 = 30;
const COLOUR: Color32 = Color32::from_rgb(255, 150, 50);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Area {
    Burst,
    /// A sixth of a circle on hexes, and a quarter on squares.
    Cone,
    Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Template {
    pub area: Area,
    pub from: Cell,
    pub to: Cell,
}

impl Template {
    fn length(self, grid: Grid) -> i32 {
        grid.distance(self.from, self.to).min(LONGEST)
    }

    pub fn cells(self, grid: Grid) -> Vec<Cell> {
        let toward =
            |cell| (Vec2::from(art::centre(grid, cell)) - Vec2::from(art::centre(grid, self.from))).normalized();
        let spread = if grid.is_hex() { 30.5_f32 } else { 45.5 }.to_radians().cos();
        let within = grid.within(self.from, self.length(grid));
        match self.area {
            Area::Burst => within.collect(),
            Area::Cone => within.filter(|&cell| toward(cell).dot(toward(self.to)) >= spread).collect(),
            Area::Line => grid.line(self.from, self.to).take(LONGEST as usize).collect(),
        }
    }

    pub fn paint(self, board: &Board) {
        let cells = self.cells(board.map.grid);
        cells.iter().for_each(|&cell| board.fill(cell, 1.0, COLOUR.gamma_multiply(0.3), Stroke::NONE));
        board.outline(&cells, Stroke::new(3.0, COLOUR));
        let text = format!("{:?} {}", self.area, self.length(board.map.grid));
        theme::chip(&board.painter, board.centre(self.to), &text, 16.0, COLOUR, theme::INK);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn templates_cover_what_their_shapes_should_on_every_grid() {
        // Rings of 6 and 12, or of 8 and 16. Rows of 1, 3 and 3 hexes, or of 3, 5 and 7 squares.
        for (grid, counts) in [(Grid::Hex, [19, 7, 3]), (Grid::PointedHex, [19, 7, 3]), (Grid::Square, [25, 15, 3])] {
            let count = |area, length: i32| {
                Template { area, from: Cell::new(0, 0), to: Cell::new(0, -length) }.cells(grid).len()
            };
            assert_eq!([count(Area::Burst, 2), count(Area::Cone, 3), count(Area::Line, 3)], counts, "{grid:?}");
        }
    }
}
