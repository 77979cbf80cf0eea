//! The tools, and what a press, a drag and a release do with each.

use bevy_egui::egui::{Modifiers, Pos2};

use super::{super::settings::Shortcut, Editor, Selection, Tab, shapes};
use crate::{
    art,
    battle::{Entrance, GoalEntry, MOST_FIGURES, Side},
    draft::{Fields, Placed},
    files::Name,
    grid::{Cell, Facing, Point, Pose, Segment},
    map::{Label, Light, MOST_MARKS, MOST_WALLS, Prop, Terrain, Tile, Wall, WallKind},
};

/// How near the pointer must be to something small, on the map's plane.
const NEAR: f32 = 30.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Select,
    Brush,
    Line,
    Rectangle,
    Fill,
    Room,
    Wall,
    Door,
    Figure,
    Light,
    Label,
    Erase,
    // These three are taken up from a panel.
    Paste,
    Goal(Side),
    FitGrid,
}

/// Each with its icon and key.
pub const TOOLS: [(Tool, &str, Shortcut); 12] = [
    (Tool::Select, "select", Shortcut::Select),
    (Tool::Erase, "erase", Shortcut::Erase),
    (Tool::Brush, "brush", Shortcut::Brush),
    (Tool::Line, "line", Shortcut::Line),
    (Tool::Rectangle, "rectangle", Shortcut::Rectangle),
    (Tool::Fill, "fill", Shortcut::Fill),
    (Tool::Room, "room", Shortcut::Room),
    (Tool::Wall, "wall", Shortcut::Wall),
    (Tool::Door, "door", Shortcut::Door),
    (Tool::Figure, "person", Shortcut::Figure),
    (Tool::Light, "light", Shortcut::Light),
    (Tool::Label, "label", Shortcut::Label),
];

impl Tool {
    pub fn paints(self) -> bool {
        matches!(self, Self::Brush | Self::Line | Self::Rectangle | Self::Fill)
    }

    pub fn instruction(self) -> &'static str {
        match self {
            Self::Select => {
                "Click or drag a figure, light or label. Drag a box round ground, then drag inside it to move it."
            }
            Self::Brush => {
                "Drag to paint. Shift+click draws a line from the last spot, and right-click picks up what is there."
            }
            Self::Line => "Drag from one end to the other.",
            Self::Rectangle => "Drag from corner to corner.",
            Self::Fill => "Click to fill like ground, as far as any wall.",
            Self::Room => "Drag from corner to corner. Rooms with the same floor merge where they touch.",
            Self::Wall => "Drag along the grid's lines, or click one side of a cell. Hold Alt to leave the grid.",
            Self::Door => "Click a wall or the side of a cell.",
            Self::Figure => "Pick a figure, and click to place it. Drag from it, or Shift+wheel, to turn it.",
            Self::Light | Self::Label => "Click to place one. Hold Alt to leave the grid.",
            Self::Erase => "Click or drag over figures, labels, lights, walls, props or ground.",
            Self::Paste => "Click where it should go. Esc puts it away.",
            Self::Goal(_) => "Click or drag to mark the goal's ground, or to unmark it.",
            Self::FitGrid => "Click the middles of two cells of the picture's own grid, as far apart as you can.",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    Terrain(Terrain),
    Prop(Prop),
    Height(i8),
}

impl Paint {
    fn over(self, tile: Tile) -> Tile {
        match self {
            // Nothing grows in a wall or floats on a pit.
            Self::Terrain(terrain) => {
                Tile { terrain, prop: tile.prop.filter(|_| terrain.footing.is_walkable()), ..tile }
            }
            Self::Prop(prop) => Tile { prop: Some(prop), ..tile },
            Self::Height(height) => Tile { height, ..tile },
        }
    }
}

/// What the pointer is on, the most particular first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hit {
    Label(usize),
    Light(usize),
    Figure(usize),
    Wall(usize),
    Prop,
    Ground,
}

/// A drag that is under way.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub from: Pos2,
    last: Pos2,
    began_on: Hit,
    /// For a selection, that it is being moved; for a goal, that ground is being marked.
    pub is_grabbed: bool,
}

impl Editor {
    pub(super) fn cell_at(&self, at: Pos2) -> Cell {
        art::cell_at(self.draft.map.grid, at.into())
    }

    fn point_at(&self, at: Pos2, modifiers: Modifiers) -> Point {
        let grid = self.draft.map.grid;
        if modifiers.alt { art::point_at(grid, at.into()) } else { grid.centre(self.cell_at(at)) }
    }

    fn figure_at(&self, cell: Cell) -> Option<usize> {
        self.draft.setup.figures.iter().rposition(|figure| {
            figure.shown(&self.roster, &self.survey.findings.strangers).size.cells(figure.pose).contains(&cell)
        })
    }

    fn wall_at(&self, at: Pos2, reach: f32) -> Option<usize> {
        let distances =
            self.draft.map.wall_list().iter().map(|wall| shapes::distance_to(self.draft.map.grid, at, wall.line));
        distances
            .enumerate()
            .filter(|(_, distance)| *distance < reach)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    }

    fn hit(&self, at: Pos2) -> Hit {
        let (map, cell) = (&self.draft.map, self.cell_at(at));
        let is_near = |point| at.distance(shapes::spot(map.grid, point)) < NEAR;
        let mark = map.labels.iter().rposition(|label| is_near(label.at)).map(Hit::Label);
        let thing = mark.or_else(|| map.lights.iter().rposition(|light| is_near(light.at)).map(Hit::Light));
        let thing =
            thing.or_else(|| self.figure_at(cell).map(Hit::Figure)).or_else(|| self.wall_at(at, NEAR).map(Hit::Wall));
        thing.unwrap_or(if map.tile(cell).is_some_and(|tile| tile.prop.is_some()) { Hit::Prop } else { Hit::Ground })
    }

    pub(super) fn set_walls(&mut self, walls: Vec<Wall>) {
        match walls.len() {
            0..=MOST_WALLS => self.draft.map.set_walls(walls),
            _ => self.notice = Some(format!("A map has at most {MOST_WALLS} walls.")),
        }
    }

    fn paint(&mut self, cells: Vec<Cell>) {
        let paint = self.paint;
        self.history.paint(&mut self.draft.map, cells, |_, tile| paint.over(tile));
    }

    /// The cells that the tool would cover, from one spot to another.
    pub(super) fn covered(&self, from: Pos2, to: Pos2) -> Vec<Cell> {
        let (map, from, to) = (&self.draft.map, self.cell_at(from), self.cell_at(to));
        match self.tool {
            Tool::Rectangle | Tool::Room | Tool::Select => map.rectangle(from, to),
            Tool::Brush | Tool::Line => shapes::line(map.grid, from, to)
                .into_iter()
                .flat_map(|cell| map.grid.within(cell, self.brush_radius))
                .collect(),
            _ => shapes::line(map.grid, from, to),
        }
    }

    /// The lines that the Wall or Door tool would put down.
    pub(super) fn drawn_walls(&self, from: Pos2, to: Pos2, modifiers: Modifiers) -> Vec<Segment> {
        let (grid, walls) = (self.draft.map.grid, self.draft.map.wall_list());
        let is_short =
            |line: &Segment| shapes::spot(grid, line.0).distance(shapes::spot(grid, line.1)) < 2.5 * art::CELL_WIDTH;
        // A door is nearly always meant for a wall.
        let reach = if self.tool == Tool::Door { art::CELL_WIDTH / 2.0 } else { NEAR };
        match (shapes::nearest_corner(grid, from), shapes::nearest_corner(grid, to)) {
            _ if modifiers.alt && from.distance(to) > NEAR => {
                vec![Segment(art::point_at(grid, from.into()), art::point_at(grid, to.into()))]
            }
            (first, last) if first != last && from.distance(to) > NEAR => shapes::edges_between(grid, first, last),
            _ => self
                .wall_at(to, reach)
                .map(|index| walls[index].line)
                .filter(is_short)
                .or_else(|| shapes::nearest_edge(grid, to))
                .into_iter()
                .collect(),
        }
    }

    pub(super) fn press(&mut self, at: Pos2, modifiers: Modifiers) {
        let (cell, began_on) = (self.cell_at(at), self.hit(at));
        let mut stroke = Stroke { from: at, last: at, began_on, is_grabbed: false };
        self.notice = None;
        match self.tool {
            Tool::Select => {
                stroke.is_grabbed = matches!(&self.selection, Selection::Ground(cells) if cells.contains(&cell));
                match began_on {
                    _ if stroke.is_grabbed => {}
                    Hit::Figure(index) => self.select(Selection::Figure(index)),
                    Hit::Light(index) => self.select(Selection::Light(index)),
                    Hit::Label(index) => self.select(Selection::Label(index)),
                    _ => self.selection = Selection::Nothing,
                }
            }
            Tool::Brush if modifiers.shift => stroke.last = self.last_release.unwrap_or(at),
            Tool::Fill if let Some(&like) = self.draft.map.tile(cell) => {
                let is_height = matches!(self.paint, Paint::Height(_));
                self.paint(shapes::flood(&self.draft.map, cell, |tile| {
                    tile.terrain == like.terrain && (!is_height || tile.height == like.height)
                }));
            }
            Tool::Figure => self.place_figure(cell),
            Tool::Light | Tool::Label => self.place_mark(self.point_at(at, modifiers)),
            Tool::Paste if let Some(clip) = self.clipboard.clone() => {
                self.selection = Selection::Ground(self.paste(&clip, cell));
                return self.tool = Tool::Select;
            }
            Tool::Goal(side) => {
                let pair = self.pair(cell);
                stroke.is_grabbed = self.goal_cells(side).is_some_and(|cells| !cells.contains(&pair));
            }
            Tool::FitGrid => self.mark_picture(at),
            _ => {}
        }
        self.stroke = Some(stroke);
        if self.tool == Tool::Erase {
            self.erase(at, began_on);
        } else {
            self.drag(at, modifiers);
        }
    }

    pub(super) fn drag(&mut self, at: Pos2, modifiers: Modifiers) {
        let Some(stroke) = self.stroke else { return };
        let (cell, has_moved) = (self.cell_at(at), at.distance(stroke.from) > NEAR);
        let (point, is_on_map) = (self.point_at(at, modifiers), self.draft.map.index(cell).is_some());
        match (self.tool, &self.selection) {
            (Tool::Brush, _) => self.paint(self.covered(stroke.last, at)),
            (Tool::Erase, _) if at != stroke.last => {
                let stops = (at.distance(stroke.last) / NEAR).ceil().min(500.0);
                (1..=stops as u32)
                    .for_each(|stop| self.erase(stroke.last.lerp(at, stop as f32 / stops), stroke.began_on));
            }
            (Tool::Goal(side), _) => {
                let cells = self
                    .covered(stroke.last, at)
                    .into_iter()
                    .filter(|&cell| self.draft.map.is_walkable(cell) || !stroke.is_grabbed);
                let pairs: Vec<_> = cells.map(|cell| self.pair(cell)).collect();
                if let Some(marked) = self.goal_cells(side) {
                    marked.retain(|pair| !pairs.contains(pair));
                    marked.extend(pairs.into_iter().filter(|_| stroke.is_grabbed));
                }
            }
            (Tool::Figure, &Selection::Figure(index)) if has_moved => self.face(index, at),
            (Tool::Select, &Selection::Figure(index))
                if has_moved && is_on_map && self.figure_at(cell).is_none_or(|other| other == index) =>
            {
                self.draft.setup.figures[index].pose.at = cell;
            }
            (Tool::Select, &Selection::Light(index)) if has_moved && is_on_map => {
                self.draft.map.lights[index].at = point
            }
            (Tool::Select, &Selection::Label(index)) if has_moved && is_on_map => {
                self.draft.map.labels[index].at = point
            }
            _ => {}
        }
        self.stroke = Some(Stroke { last: at, ..stroke });
    }

    pub(super) fn release(&mut self, at: Pos2, modifiers: Modifiers) {
        self.drag(at, modifiers);
        let Some(stroke) = self.stroke.take() else { return };
        let (from, to) = (self.cell_at(stroke.from), self.cell_at(at));
        self.last_release = Some(at);
        match (self.tool, self.selection.clone()) {
            (Tool::Line | Tool::Rectangle, _) => self.paint(self.covered(stroke.from, at)),
            (Tool::Room, _) => {
                let (cells, floor) = (self.covered(stroke.from, at), self.floor);
                self.set_walls(shapes::walls_round_room(&self.draft.map, &cells, &floor));
                self.history.paint(&mut self.draft.map, cells, |_, tile| {
                    if tile.terrain == floor { tile } else { Tile::of(floor) }
                });
            }
            (Tool::Wall | Tool::Door, _) => {
                let (kind, is_open) = if self.tool == Tool::Wall { (WallKind::Wall, false) } else { self.door };
                let walls =
                    self.drawn_walls(stroke.from, at, modifiers).into_iter().map(|line| Wall { kind, line, is_open });
                self.set_walls(shapes::with_walls(&self.draft.map, walls));
            }
            (Tool::Select, Selection::Ground(cells)) if stroke.is_grabbed && from != to => {
                let clip = self.copy(&cells, from);
                self.clear(&cells);
                self.selection = Selection::Ground(self.paste(&clip, to));
            }
            (Tool::Select, Selection::Nothing) if at.distance(stroke.from) > NEAR => {
                self.select(Selection::Ground(self.covered(stroke.from, at)))
            }
            _ => {}
        }
    }

    pub(super) fn select(&mut self, selection: Selection) {
        (self.selection, self.tab) = (selection, Tab::Selected);
    }

    /// A right-click.
    pub(super) fn pick_up(&mut self, at: Pos2) {
        if let Some(tile) = self.draft.map.tile(self.cell_at(at)) {
            self.paint = tile.prop.map_or(Paint::Terrain(tile.terrain), Paint::Prop);
            self.tool = if self.tool.paints() { self.tool } else { Tool::Brush };
        }
    }

    /// One drag erases one kind of thing, so that it does not dig down through them all.
    fn erase(&mut self, at: Pos2, kind: Hit) {
        let (cell, ground, hit) = (self.cell_at(at), self.ground(), self.hit(at));
        self.selection = Selection::Nothing;
        let map = &mut self.draft.map;
        match (kind, hit) {
            (Hit::Label(_), Hit::Label(index)) => drop(map.labels.remove(index)),
            (Hit::Light(_), Hit::Light(index)) => _ = map.lights.remove(index),
            (Hit::Figure(_), Hit::Figure(index)) => drop(self.draft.setup.figures.remove(index)),
            (Hit::Wall(_), Hit::Wall(index)) => {
                map.set_walls([&map.wall_list()[..index], &map.wall_list()[index + 1..]].concat())
            }
            (Hit::Prop, _) => self.history.paint(map, [cell], |_, tile| Tile { prop: None, ..tile }),
            (Hit::Ground, _) => self.history.paint(map, [cell], |_, _| ground),
            _ => {}
        }
    }

    fn place_figure(&mut self, cell: Cell) {
        let (setup, grid) = (&self.draft.setup, self.draft.map.grid);
        if let Some(index) = self.figure_at(cell) {
            return self.select(Selection::Figure(index));
        }
        let Some(is) = self.recruit.filter(|_| self.draft.map.index(cell).is_some()) else {
            return self.selection = Selection::Nothing;
        };
        if setup.figures.len() >= MOST_FIGURES {
            self.selection = Selection::Nothing;
            return self.notice = Some(format!("An encounter has at most {MOST_FIGURES} figures."));
        }
        let side = Side(self.side.0.min(setup.sides.len() as u8 - 1));
        let foe = setup
            .figures
            .iter()
            .filter(|other| other.side != side)
            .min_by_key(|other| grid.distance(cell, other.pose.at));
        let toward = foe.map_or(grid.cell(self.draft.map.columns / 2, self.draft.map.rows / 2), |foe| foe.pose.at);
        let (index, pose) = (setup.figures.len(), Pose::new(cell, Facing(0)));
        self.draft.setup.figures.push(Placed {
            standee: None,
            is,
            name: None,
            side,
            pose,
            entrance: Entrance::AtOnce,
            with: Fields::default(),
        });
        self.face(index, art::centre(grid, toward).into());
        self.select(Selection::Figure(index));
    }

    fn face(&mut self, index: usize, toward: Pos2) {
        let (grid, has_facing) = (self.draft.map.grid, self.draft.setup.rules().has_facing());
        let Some(pose) = self.draft.setup.figures.get_mut(index).filter(|_| has_facing).map(|figure| &mut figure.pose)
        else {
            return;
        };
        let centre = |cell| Pos2::from(art::centre(grid, cell));
        let alignment = |facing: &Facing| {
            (centre(grid.step(pose.at, *facing)) - centre(pose.at)).normalized().dot(toward - centre(pose.at))
        };
        pose.facing = grid.facings().max_by(|a, b| alignment(a).total_cmp(&alignment(b))).unwrap_or_default();
    }

    fn place_mark(&mut self, at: Point) {
        let map = &mut self.draft.map;
        let selection = match self.tool {
            _ if !map.is_near(at) => return,
            Tool::Light if map.lights.len() < MOST_MARKS => {
                map.lights.push(Light { at, range: 3.0, colour: [255, 204, 128], is_painted: false });
                Selection::Light(map.lights.len() - 1)
            }
            Tool::Label if map.labels.len() < MOST_MARKS => {
                map.labels.push(Label { at, text: "Label".into(), is_secret: false });
                Selection::Label(map.labels.len() - 1)
            }
            _ => return self.notice = Some(format!("A map has at most {MOST_MARKS} lights, and as many labels.")),
        };
        self.select(selection);
    }

    fn pair(&self, cell: Cell) -> (i16, i16) {
        let (column, row) = self.draft.map.grid.column_and_row(cell);
        (column as i16, row as i16)
    }

    fn goal_cells(&mut self, side: Side) -> Option<&mut Vec<(i16, i16)>> {
        match &mut self.draft.setup.sides.get_mut(side.index())?.goal {
            GoalEntry::Reach { cells, .. } | GoalEntry::Hold { cells, .. } => Some(cells),
            _ => None,
        }
    }

    fn mark_picture(&mut self, at: Pos2) {
        let Some(picture) = &self.draft.map.picture else { return };
        let [least, most] = picture.corners.map(|corner| shapes::spot(self.draft.map.grid, corner));
        let fraction = (at - least) / (most - least);
        if self.marks.len() == 2 {
            self.marks.clear();
        }
        self.marks.push((fraction.x.into(), fraction.y.into()));
    }

    pub(super) fn take_up(&mut self, name: Name, is_hero: bool) {
        (self.recruit, self.side) = (Some(name), Side(if is_hero { 0 } else { self.side.0.max(1) }));
    }
}
