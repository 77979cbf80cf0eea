//! Area templates, which the game master lays on the board to show who is caught.

use bevy_ecs::component::Component;
use serde::{Deserialize, Serialize};

use crate::grid::{Cell, Grid};

const LONGEST: i32 = 30;

/// On the table.
#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Templates(pub Vec<Template>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Area {
    Burst,
    /// A sixth of a circle on hexes, and a quarter on squares.
    Cone,
    Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Template {
    pub area: Area,
    pub from: Cell,
    pub to: Cell,
}

impl Template {
    pub fn length(self, grid: Grid) -> i32 {
        grid.distance(self.from, self.to).min(LONGEST)
    }

    pub fn cells(self, grid: Grid) -> Vec<Cell> {
        // Axial axes are 60 degrees apart.
        let skew = if grid.is_hex() { 0.5 } else { 0.0 };
        let dot = |a: Cell, b: Cell| f64::from(a.x * b.x + a.y * b.y) + skew * f64::from(a.x * b.y + a.y * b.x);
        let cosine = |a: Cell, b: Cell| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
        let spread = if grid.is_hex() { 30.5_f64 } else { 45.5 }.to_radians().cos();
        let within = grid.within(self.from, self.length(grid));
        match self.area {
            Area::Burst => within.collect(),
            Area::Cone => within.filter(|&cell| cosine(cell - self.from, self.to - self.from) >= spread).collect(),
            Area::Line => grid.line(self.from, self.to).take(LONGEST as usize).collect(),
        }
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
