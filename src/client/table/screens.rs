//! The screens that a table can be on, and how large a cell is on each.

use bevy_egui::egui::{Align2, Pos2, Rect, Vec2, pos2};
use serde::{Deserialize, Serialize};

use crate::art;

/// How large a point of the TV's interface is, in millimetres. Its prompts are then read from two metres.
const POINT: f32 = 0.7;
/// On a screen too small for that, points shrink until this many fit across.
const FEWEST_POINTS: f32 = 1150.0;
pub const WIDTHS: std::ops::RangeInclusive<f32> = 150.0..=5000.0;
pub const CELLS: std::ops::RangeInclusive<f32> = 10.0..=100.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Output {
    /// Full screen, on the monitor of this name.
    Monitor(String),
    /// A plain window, to be dragged to wherever it is wanted.
    Window,
    /// The main window is the table, and there is no game master.
    OneScreen,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Monitor {
    pub name: String,
    pub corner: [i32; 2],
    pub pixels: [u32; 2],
}

impl Monitor {
    pub fn holds(&self, pixel: [i32; 2]) -> bool {
        (0..2).all(|axis| (0..self.pixels[axis] as i32).contains(&(pixel[axis] - self.corner[axis])))
    }
}

/// A place at the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Chair {
    #[default]
    NearLeft,
    NearRight,
    Right,
    FarRight,
    FarLeft,
    Left,
}

impl Chair {
    pub const ALL: [Self; 6] =
        [Self::NearLeft, Self::NearRight, Self::Right, Self::FarRight, Self::FarLeft, Self::Left];

    pub fn name(self) -> &'static str {
        ["Near left", "Near right", "Right end", "Far right", "Far left", "Left end"][self as usize]
    }

    /// Clockwise quarter turns that bring text the right way up for whoever sits here.
    pub fn turns(self) -> u8 {
        [0, 0, 3, 2, 2, 1][self as usize]
    }

    /// Its spot on the screen's edge, and which part of the bottom of a card lies there, as its sitter sees it.
    pub fn anchor(self, screen: Rect) -> (Pos2, Align2) {
        match self {
            Self::NearLeft => (screen.left_bottom(), Align2::LEFT_BOTTOM),
            Self::NearRight => (screen.right_bottom(), Align2::RIGHT_BOTTOM),
            Self::Right => (pos2(screen.right(), screen.center().y), Align2::CENTER_BOTTOM),
            Self::FarRight => (screen.right_top(), Align2::LEFT_BOTTOM),
            Self::FarLeft => (screen.left_top(), Align2::RIGHT_BOTTOM),
            Self::Left => (pos2(screen.left(), screen.center().y), Align2::CENTER_BOTTOM),
        }
    }
}

/// What is kept for each monitor. It holds no pixels, so it outlasts a change of resolution, scaling or rotation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    pub monitor: String,
    /// The picture's longer side.
    pub width_mm: f32,
    /// A square's side, or a hex across its flats.
    pub cell_mm: f32,
    pub chairs: Vec<Chair>,
}

impl Calibration {
    /// A 43-inch screen, with inch cells and a chair at each corner.
    pub fn usual(monitor: &str) -> Self {
        let chairs = vec![Chair::NearLeft, Chair::NearRight, Chair::FarRight, Chair::FarLeft];
        Self { monitor: monitor.into(), width_mm: 952.0, cell_mm: 25.4, chairs }
    }

    pub fn check(&self) -> Result<(), String> {
        let within = |what: &str, value: f32, range: std::ops::RangeInclusive<f32>| {
            range.contains(&value).then_some(()).ok_or(format!(
                "{what} is from {} to {} mm",
                range.start(),
                range.end()
            ))
        };
        within("a screen's width", self.width_mm, WIDTHS).and(within("a cell", self.cell_mm, CELLS))
    }
}

/// The TV's picture, in its own points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glass {
    pub size: Vec2,
    pub pixels_per_point: f32,
    pub points_per_mm: f32,
    /// The lens's zoom at true scale.
    pub zoom: f32,
}

impl Glass {
    /// For a window of so many pixels on a monitor.
    pub fn new(window: Vec2, monitor: &Monitor, calibration: &Calibration) -> Self {
        let pixels_per_mm = monitor.pixels[0].max(monitor.pixels[1]).max(1) as f32 / calibration.width_mm;
        let point = POINT.min(window.max_elem().max(400.0) / pixels_per_mm / FEWEST_POINTS);
        Self {
            size: window / (pixels_per_mm * point),
            pixels_per_point: pixels_per_mm * point,
            points_per_mm: 1.0 / point,
            zoom: calibration.cell_mm / point / art::ROW_HEIGHT,
        }
    }

    pub fn rect(self) -> Rect {
        Rect::from_min_size(Pos2::ZERO, self.size)
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::vec2;

    use super::*;

    #[test]
    fn a_cell_is_its_true_size_at_any_resolution_either_way_up_and_in_a_window() {
        let calibration = Calibration { width_mm: 960.0, cell_mm: 30.0, ..Calibration::usual("") };
        for (pixels, window, cell) in [
            ([1920, 1080], vec2(1920.0, 1080.0), 60.0),
            ([3840, 2160], vec2(3840.0, 2160.0), 120.0),
            ([1080, 1920], vec2(1080.0, 1920.0), 60.0),
            ([1920, 1080], vec2(800.0, 600.0), 60.0),
        ] {
            let glass = Glass::new(window, &Monitor { name: String::new(), corner: [0; 2], pixels }, &calibration);
            assert!((glass.zoom * art::ROW_HEIGHT * glass.pixels_per_point - cell).abs() < 0.001, "{glass:?}");
        }
    }
}
