//! Checking a map: sight, cover and cost from a cell, ground that cannot be reached, and what stops it being played.

use std::collections::HashMap;

use bevy_egui::egui::{Color32, Stroke};

use super::{
    super::{board::Board, theme},
    tools::Tool,
};
use crate::{
    draft::{Draft, Placed, Standee},
    files::Name,
    grid::{Cell, Size},
    map::{Cover, Map, Walker},
};

/// How far from the pointer an overlay is worked out.
const RADIUS: i32 = 30;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Overlay {
    #[default]
    Nothing,
    Sight,
    Cover,
    Cost,
    Unreachable,
}

pub const OVERLAYS: [(Overlay, &str, &str); 4] = [
    (Overlay::Sight, "Sight", "Darkens what cannot be seen from the cell under the pointer"),
    (Overlay::Cover, "Cover", "From the cell under the pointer: gold is partial cover, and dark is complete"),
    (Overlay::Cost, "Cost", "Steps from the cell under the pointer, with unlocked doors counted as open"),
    (Overlay::Unreachable, "Sealed", "Reddens ground that cannot be walked to"),
];

/// What is worked out in the background after each change.
#[derive(Default)]
pub struct Findings {
    /// Why it cannot be played.
    pub fault: Option<String>,
    pub warnings: Vec<String>,
    pub strangers: Vec<(Name, Standee)>,
    sealed: Vec<Cell>,
}

impl Findings {
    pub fn of(draft: &Draft) -> Self {
        let (map, figures) = (&draft.map, &draft.setup.figures);
        let is_empty = |side: usize| figures.iter().all(|figure| figure.side.index() != side);
        let fault = match (0..draft.setup.sides.len()).find(|&side| is_empty(side)) {
            Some(side) => Some(format!("the {} have no figures yet", draft.setup.sides[side].name)),
            None => draft.scenario().err().map(|problem| problem.cause),
        };
        let first = figures.iter().map(|figure| figure.pose.at).find(|&at| map.is_walkable(at));
        let sealed = first.map_or_else(|| sealed_from_most(map), |from| sealed_from(map, from));
        let mut warnings: Vec<String> =
            map.picture.iter().filter_map(|picture| picture.bytes.as_ref().err()).map(ToString::to_string).collect();
        warnings.extend(match sealed.len() - outside(draft, &sealed) {
            0 => None,
            1 => Some("One cell is sealed off (see Sealed)".into()),
            count => Some(format!("{count} cells are sealed off (see Sealed)")),
        });
        let (roster, mut fields) = (draft.roster().unwrap_or_default(), HashMap::new());
        let is_stranger = |figure: &Placed| roster.iter().all(|recruit| recruit.name != figure.is);
        let shown = if figures.iter().any(is_stranger) { draft.standees() } else { Vec::new() };
        let strangers = figures.iter().zip(shown).filter(|(figure, _)| is_stranger(figure) && figure.standee.is_none());
        let strangers: Vec<_> = strangers.map(|(figure, standee)| (figure.is, standee)).collect();
        for figure in
            figures.iter().map(|figure| figure.shown(&roster, &strangers)).filter(|figure| figure.size.is_large())
        {
            let Some(foe) = figures.iter().find(|other| other.side != figure.side) else { continue };
            // One that starts in water, or over an obstacle, has some other way of getting about.
            if !figure.size.cells(figure.pose).iter().all(|&cell| map.is_walkable(cell)) {
                continue;
            }
            let walker = if draft.setup.rules().has_facing() && !figure.size.is_block() {
                Walker::Wide
            } else {
                Walker::Sliding(figure.size)
            };
            let field = fields
                .entry((foe.pose.at, figure.size as u8))
                .or_insert_with(|| map.distances_once(foe.pose.at, walker));
            warnings.extend((!field.reaches(figure.pose.at)).then(|| {
                let is_sealed = sealed.contains(&figure.pose.at) != sealed.contains(&foe.pose.at);
                let why = if is_sealed { "it is walled off" } else { "every way is too narrow" };
                format!("{} cannot get to {}: {why}", figure.name, foe.name.unwrap_or(foe.is))
            }));
        }
        Self { fault, warnings, strangers, sealed }
    }
}

/// How many of them are only the ground round a building: they run to the map's edge, and the fight has no use for them.
fn outside(draft: &Draft, sealed: &[Cell]) -> usize {
    let (map, setup) = (&draft.map, &draft.setup);
    let is_on_edge = |cell: &&Cell| map.grid.neighbours(**cell).any(|beyond| map.index(beyond).is_none());
    let Some(&edge) = sealed.iter().find(is_on_edge).filter(|_| !setup.figures.is_empty()) else { return 0 };
    let walk = map.distances_once(edge, Walker::Sliding(Size::One));
    let goals = setup.sides.iter().flat_map(|side| side.goal.cells(map.grid));
    let is_used = setup.figures.iter().map(|figure| figure.pose.at).chain(goals).any(|cell| walk.reaches(cell));
    if is_used { 0 } else { sealed.iter().filter(|&&cell| walk.reaches(cell)).count() }
}

fn sealed_from(map: &Map, from: Cell) -> Vec<Cell> {
    let walk = map.distances_once(from, Walker::Sliding(Size::One));
    map.tiles().map(|(cell, _)| cell).filter(|&cell| map.is_walkable(cell) && !walk.reaches(cell)).collect()
}

/// With nobody on the map, the largest of the first few stretches of ground counts as the open one.
fn sealed_from_most(map: &Map) -> Vec<Cell> {
    let first =
        map.tiles().map(|(cell, _)| cell).find(|&cell| map.is_walkable(cell)).map(|from| sealed_from(map, from));
    let tries = std::iter::successors(first, |sealed| sealed.get(sealed.len() / 2).map(|&from| sealed_from(map, from)));
    tries.take(3).min_by_key(Vec::len).unwrap_or_default()
}

#[derive(Default)]
pub struct Survey {
    pub overlay: Overlay,
    /// The one in hand when the overlay was chosen. Another has its own hint to give.
    pub tool_then: Tool,
    pub findings: Findings,
    /// The overlay, cell and state that `marks` are for.
    made_for: Option<(Overlay, Cell, u64)>,
    marks: Vec<(Cell, Color32, Option<i32>)>,
}

impl Survey {
    pub fn look_from(&mut self, draft: &Draft, from: Option<Cell>, state: u64) {
        let from = from.or(self.made_for.map(|(_, cell, _)| cell)).filter(|&cell| draft.map.index(cell).is_some());
        let wanted = from
            .map(|from| (self.overlay, from, state))
            .filter(|_| matches!(self.overlay, Overlay::Sight | Overlay::Cover | Overlay::Cost));
        if std::mem::replace(&mut self.made_for, wanted) == wanted {
            return;
        }
        let Some((overlay, from, _)) = wanted else { return self.marks.clear() };
        let (map, open) = (&draft.map, draft.map.doors_open_at_first());
        let walk = (overlay == Overlay::Cost).then(|| map.distances_once(from, Walker::Sliding(Size::One)));
        let shade = Color32::from_black_alpha(170);
        let mark = |cell: Cell| match (&walk, overlay) {
            (Some(walk), _) if walk.reaches(cell) => Some((
                cell,
                theme::SKY.gamma_multiply((0.45 - 0.03 * walk.from(cell) as f32).max(0.0)),
                Some(walk.from(cell)),
            )),
            (Some(_), _) => Some((cell, shade, None)),
            (None, _) => match (map.obstruction(from, cell, &open).cover(), overlay) {
                (Cover::Complete, _) => Some((cell, shade, None)),
                (Cover::Partial, Overlay::Cover) => Some((cell, theme::GOLD.gamma_multiply(0.7), None)),
                _ => None,
            },
        };
        self.marks = map.grid.within(from, RADIUS).filter(|&cell| map.index(cell).is_some()).filter_map(mark).collect();
    }

    pub fn paint(&self, board: &Board) {
        for &(cell, colour, number) in self.marks.iter().filter(|(cell, ..)| board.is_visible(*cell)) {
            board.fill(cell, 1.0, colour, Stroke::NONE);
            if let Some(number) = number.filter(|_| board.lens.zoom > 0.17) {
                theme::outlined(
                    &board.painter,
                    board.centre(cell),
                    &number.to_string(),
                    theme::bold(12.0),
                    theme::TEXT,
                );
            }
        }
        for &cell in self.findings.sealed.iter().filter(|_| self.overlay == Overlay::Unreachable) {
            board.fill(cell, 1.0, theme::BAD.gamma_multiply(0.55), Stroke::NONE);
        }
    }
}
