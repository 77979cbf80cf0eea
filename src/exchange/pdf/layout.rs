//! How a map is shared out over sheets.

use crate::{
    art::{
        ROW_HEIGHT,
        print::{Window, extent},
    },
    exchange::Exporting,
    map::Map,
};

pub const MOST_SHEETS: usize = 400;
/// Round the map, at the top and sides. Nothing at all is printed in the outer 7 mm.
pub const MARGIN: f32 = 12.0;
pub const FOOT: f32 = 31.0;
pub const OVERLAP: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paper {
    A4,
    Letter,
}

impl Paper {
    pub(super) fn upright(self) -> [f32; 2] {
        match self {
            Self::A4 => [210.0, 297.0],
            Self::Letter => [215.9, 279.4],
        }
    }
}

/// One sheet of the map.
pub struct Page {
    /// Such as "B2".
    pub label: String,
    /// Top left and bottom right of what it shows, overlap and all, on the plane of `art::place`.
    pub shows: Window,
}

/// Every sheet shows as much as the others, so none is a sliver.
pub struct Layout {
    pub paper: [f32; 2],
    /// Millimetres to a unit of the plane.
    pub scale: f32,
    /// Across and down.
    pub sheets: [usize; 2],
    /// How much of the map is on each.
    span: [f32; 2],
    origin: [f32; 2],
}

/// What is left of a sheet inside its margins.
pub fn room([width, height]: [f32; 2]) -> [f32; 2] {
    [width - 2.0 * MARGIN, height - MARGIN - FOOT]
}

pub fn too_many(sheets: usize) -> String {
    format!("this would take {sheets} sheets, and the limit is {MOST_SHEETS}; choose a smaller cell")
}

impl Layout {
    pub fn new(map: &Map, how: &Exporting) -> Result<Self, String> {
        if !(1.0..=1000.0).contains(&how.cell_mm) {
            return Err("a cell on paper is from 1 to 1000 mm".into());
        }
        let ([origin, end], scale) = (extent(map), how.cell_mm as f32 / ROW_HEIGHT);
        let fresh = [0, 1].map(|axis| (end[axis] - origin[axis]) * scale - OVERLAP);
        let on = |paper: [f32; 2]| {
            // A rounding error is not worth a sheet.
            let sheets = [0, 1].map(|axis| (fresh[axis] / (room(paper)[axis] - OVERLAP) - 1e-4).ceil().max(1.0));
            let span = [0, 1].map(|axis| fresh[axis] / sheets[axis] + OVERLAP);
            Self { paper, scale, sheets: sheets.map(|count| count as usize), span, origin }
        };
        let [short, long] = how.paper.upright();
        let best = std::cmp::min_by_key(on([short, long]), on([long, short]), Self::count);
        if best.count() > MOST_SHEETS { Err(too_many(best.count())) } else { Ok(best) }
    }

    pub fn count(&self) -> usize {
        self.sheets[0] * self.sheets[1]
    }

    /// A sheet's column and row.
    pub fn place(&self, index: usize) -> [usize; 2] {
        [index % self.sheets[0], index / self.sheets[0]]
    }

    /// Where the map lies on every sheet.
    pub fn frame(&self) -> Window {
        [[MARGIN; 2], self.span.map(|span| MARGIN + span)]
    }

    pub fn pages(&self) -> Vec<Page> {
        let page = |place: [usize; 2]| {
            let from = [0, 1].map(|axis| place[axis] as f32 * (self.span[axis] - OVERLAP));
            let shows = [[0.0; 2], self.span]
                .map(|corner| [0, 1].map(|axis| self.origin[axis] + (from[axis] + corner[axis]) / self.scale));
            Page { label: label(place), shows }
        };
        (0..self.count()).map(|index| page(self.place(index))).collect()
    }
}

/// As in a spreadsheet.
pub fn label([column, row]: [usize; 2]) -> String {
    let letters = (column / 26).checked_sub(1).into_iter().chain([column % 26]);
    format!("{}{}", letters.map(|index| char::from(b'A' + index as u8)).collect::<String>(), row + 1)
}
