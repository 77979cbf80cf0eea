//! The game master's tools for the board, and the bar that holds them.

use bevy_egui::egui::{self, Color32, PointerButton, Pos2, Response, Stroke, Ui};

use super::{
    super::{
        Frame,
        board::{Board, Lens},
        theme::{self, Button},
    },
    Framing, Session,
};
use crate::{
    art,
    battle::{Area, Decree, Id, Ruling, Side, Template},
    files::Name,
    grid::{Cell, Facing, Pose, Segment},
    map::WallId,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    /// Drags the TV's outline.
    View,
    Ping,
    Template(Area),
    Ground(Decree),
    Door,
    Place(Id),
    Add(Name),
}

const BAR: [(Tool, &str, &str); 9] = [
    (Tool::View, "Move the view", "frame"),
    (Tool::Ping, "Ping", "ping"),
    (Tool::Template(Area::Burst), "Burst template", "burst"),
    (Tool::Template(Area::Cone), "Cone template", "cone"),
    (Tool::Template(Area::Line), "Line template", "line"),
    (Tool::Ground(Decree::Reveal), "Reveal ground", "eye"),
    (Tool::Ground(Decree::Cover), "Cover ground", "hidden"),
    (Tool::Ground(Decree::Release), "Leave ground to sight", "fog"),
    (Tool::Door, "Open or shut a door", "door"),
];

impl Tool {
    pub fn instruction(self) -> &'static str {
        match self {
            Self::View => "Drag the TV's outline over the map.",
            Self::Ping => "Click the spot that everyone should look at.",
            Self::Template(_) => "Drag from where it starts to where it ends. Click its start to take it away.",
            Self::Ground(Decree::Reveal) => "Drag a box over ground that the players are to see.",
            Self::Ground(Decree::Cover) => "Drag a box over ground that the players are not to see.",
            Self::Ground(Decree::Release) => "Drag a box over ground that is to show only when the party can see it.",
            Self::Door => "Click a door to open or shut it. With no tool in hand, a game master can right-click one.",
            Self::Place(_) => "Click where it is to stand.",
            Self::Add(_) => "Click where it is to appear.",
        }
    }
}

impl Session {
    pub(super) fn take_up(&mut self, tool: Tool) {
        (self.tool, self.refusal, self.toggles.ruler) =
            (Some(tool).filter(|&tool| self.tool != Some(tool)), None, false);
        if self.tool == Some(Tool::View) && self.table.as_ref().is_some_and(|table| table.top.is_locked) {
            self.refusal = Some("The view is locked. Unlock or shift it on the TV tab.".into());
        }
        (self.stroke, self.measuring_from, self.just_moved) = (Vec::new(), None, None);
        match self.table.as_ref().zip(self.seating.glass).filter(|_| self.tool == Some(Tool::View)) {
            // A large TV's outline can lie wholly outside the map.
            Some((table, glass)) => {
                let both = Lens::bounds(&self.scenario.map).union(table.top.outline(glass));
                self.framing = Framing::Around(both.expand(3.0 * art::CELL_WIDTH));
            }
            None if matches!(self.framing, Framing::Around(_)) => self.framing = Framing::Start,
            None => {}
        }
    }

    pub(super) fn toolbar(&mut self, ui: &mut Ui, frame: &mut Frame) {
        if self.table.is_none() {
            return;
        }
        egui::Panel::left("tools").frame(theme::bar().inner_margin(4)).resizable(false).exact_size(46.0).show(
            ui,
            |ui| {
                for (tool, label, icon) in BAR {
                    let is_barred = matches!(tool, Tool::Ground(_)) && self.view.chart.is_none();
                    let button = Button::new(label).icon_only(icon).selected(self.tool == Some(tool)).dim(is_barred);
                    let tip = if is_barred {
                        format!("{label}. Switch the fog on first, under Rulings")
                    } else {
                        label.into()
                    };
                    if button.at_least(36.0, 34.0).show(ui, frame.textures).on_hover_text(tip).clicked() && !is_barred {
                        self.take_up(tool);
                    }
                }
            },
        );
    }

    /// Nothing reaches the TV until the drag ends.
    pub(super) fn use_tool(&mut self, tool: Tool, response: &Response, board: &Board) {
        let (grid, pressed_at) = (board.map.grid, response.ctx.input(|input| input.pointer.press_origin()));
        if response.secondary_clicked() {
            return self.take_up(tool);
        }
        let Some(at) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
        if response.drag_started_by(PointerButton::Primary) {
            self.stroke = pressed_at.map(|at| board.cell_at(at)).into_iter().collect();
        }
        let to = board.cell_at(at);
        let from = self.stroke.first().copied().unwrap_or(to);
        let is_done = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
        if is_done {
            self.stroke.clear();
        }
        let outline = |cells: &[Cell]| board.outline(cells, Stroke::new(2.5, Color32::WHITE));
        match tool {
            Tool::View => self.drag_view(board, to - from, is_done),
            Tool::Ping if is_done => self.table.iter_mut().for_each(|table| table.ping(board.lens.to_plane(at))),
            Tool::Template(area) if is_done => self.rule(Ruling::Template(Template { area, from, to })),
            Tool::Template(area) if from != to => board.template(Template { area, from, to }),
            Tool::Ground(decree) if is_done => {
                self.rule(Ruling::Ground { cells: board.map.rectangle(from, to), decree })
            }
            Tool::Ground(_) => outline(&board.map.rectangle(from, to)),
            Tool::Door => {
                if let Some((door, spot)) = self.door_near(board, at, art::CELL_WIDTH) {
                    board.painter.circle_stroke(spot, board.scaled(50.0), Stroke::new(2.5, Color32::WHITE));
                    if is_done {
                        self.rule(Ruling::Door(door));
                        self.tool = None;
                    }
                }
            }
            Tool::Place(figure) if is_done => {
                let facing = self.view.figure(figure).map(|figure| figure.pose.facing).unwrap_or_default();
                self.rule(Ruling::Place { figure, to: Pose::new(to, facing), is_its_move: false });
                self.tool = self.tool.filter(|_| self.refusal.is_some());
            }
            Tool::Add(is) if is_done => {
                let (side, is_hidden) = (Side(self.desk.side), self.desk.is_hidden && self.has_master());
                let foes = self.view.figures.iter().filter(|figure| figure.side != side).map(|figure| figure.pose.at);
                let nearest = foes.min_by_key(|&foe| grid.distance(to, foe));
                let toward = nearest.and_then(|foe| grid.direction(to, grid.line(to, foe).next()?));
                self.rule(Ruling::Add { is, side, pose: Pose::new(to, toward.unwrap_or(Facing(0))), is_hidden });
            }
            _ => outline(&[to]),
        }
    }

    /// With its middle on the screen. `reach` is on the map's plane.
    pub(super) fn door_near(&self, board: &Board, at: Pos2, reach: f32) -> Option<(WallId, Pos2)> {
        let middle = |line: Segment| board.point(line.0).lerp(board.point(line.1), 0.5);
        let doors = board.map.walls().filter(|(_, wall)| wall.kind.is_door()).map(|(id, wall)| (id, middle(wall.line)));
        let near = doors
            .filter(|(_, spot)| spot.distance(at) < board.scaled(reach) && self.tableau().knows(board.cell_at(at)));
        near.min_by_key(|(_, spot)| spot.distance(at) as i32)
    }

    /// By whole cells, so that miniatures that are on the glass can follow.
    fn drag_view(&mut self, board: &Board, by: Cell, is_done: bool) {
        let Some((table, glass)) = self.table.as_mut().zip(self.seating.glass) else { return };
        // With one screen it is the map that is dragged.
        let offset =
            egui::Vec2::from(art::centre(board.map.grid, by)) * if table.top.is_one_screen { -1.0 } else { 1.0 };
        let moved = table.top.outline(glass).translate(offset);
        let rect = egui::Rect::from_min_max(board.lens.to_screen(moved.min), board.lens.to_screen(moved.max));
        board.painter.rect(
            rect,
            0,
            theme::SKY.gamma_multiply(0.12),
            Stroke::new(2.5, Color32::WHITE),
            egui::StrokeKind::Middle,
        );
        if is_done {
            table.top.middle = Some(moved.center().into());
        }
    }
}
