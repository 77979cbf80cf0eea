//! One frame of the map being edited: what is on it, what the tool would do, and the pointer.

use bevy_egui::egui::{Color32, Key, Modifiers, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, vec2};

use super::{
    super::{
        Frame,
        board::{Board, Lens, Posture},
        probe, theme,
    },
    Editor, Selection, Tab,
    tools::Tool,
};
use crate::{
    art,
    battle::{Entrance, FigureView, Id, Portrait, Stance},
    draft::Standee,
    exchange,
    grid::Cell,
    map::Footing,
};

/// The least zoom at which cells can be painted with any care.
const WORKABLE: f32 = 0.2;

pub fn view_of(standee: &Standee) -> FigureView {
    let portrait = Portrait {
        look: standee.look,
        stance: Stance::Standing,
        health: 0,
        full_health: 0,
        health_word: "HP",
        badges: Vec::new(),
        body: Vec::new(),
        summary: String::new(),
        plan: None,
    };
    FigureView {
        id: Id::TABLE,
        name: standee.name,
        side: standee.side,
        pose: standee.pose,
        size: standee.size,
        portrait,
    }
}

pub fn tint(footing: Footing) -> Color32 {
    match footing {
        Footing::Open => Color32::TRANSPARENT,
        Footing::Cluttered => Color32::from_rgb(200, 170, 90),
        Footing::Pit => Color32::from_rgb(110, 60, 170),
        Footing::Water => Color32::from_rgb(60, 140, 230),
        Footing::Low => Color32::from_rgb(240, 140, 40),
        Footing::Solid => Color32::from_rgb(220, 50, 50),
    }
}

impl Editor {
    pub(super) fn canvas(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let area = ui.available_rect_before_wrap();
        let response = ui.interact(area, "canvas".into(), Sense::CLICK | Sense::DRAG);
        let Some(lens) = self.lens else {
            let whole = Lens::fitting(&self.draft.map, area);
            // One that nearly fits is better seen whole.
            let closer = if whole.zoom < WORKABLE / 2.0 { WORKABLE / whole.zoom } else { 1.0 };
            self.lens = Some(whole.moved(area.center(), closer, Vec2::ZERO, &self.draft.map, area));
            return ui.ctx().request_repaint();
        };
        let modifiers = ui.input(|input| input.modifiers);
        let pointer = response.interact_pointer_pos().or(response.hover_pos()).map(|at| lens.to_plane(at));
        self.read_pointer(&response, lens, modifiers);
        self.hovered = pointer.map(|at| self.cell_at(at)).filter(|&cell| self.draft.map.index(cell).is_some());
        self.survey.look_from(&self.draft, self.hovered, self.history.state);
        let has_facing = self.draft.setup.rules().has_facing();
        let mut board =
            Board { painter: ui.painter_at(area), lens, map: &self.draft.map, has_facing, textures: frame.textures };
        if self.tab == Tab::Export && self.export.is_low_ink() {
            self.proof.paint(&board, &self.draft, self.history.state, self.export.how.is_for_players);
        } else {
            self.paint_map(&mut board);
            self.survey.paint(&board);
            self.balance.paint(&board, self.tab == Tab::Balance);
            self.paint_uprights(&mut board);
            board.labels(self.shows_secrets());
        }
        self.paint_tool(&mut board, pointer, modifiers);
        if frame.picture.is_empty() && board.map.picture.as_ref().is_some_and(|picture| picture.bytes.is_ok()) {
            theme::chip(&board.painter, area.center(), "Loading the picture…", 16.0, theme::GOLD, theme::INK);
        }
        if self.tab == Tab::Export {
            self.paint_pages(&board);
        }
        for (column, row) in [(0, 0), (2, 2)] {
            probe::note("cell", board.centre(board.map.grid.cell(column, row)), || format!("{column} {row}"));
        }
        let next = match Lens::gesture(&response) {
            _ if std::mem::take(&mut self.wants_whole_map) => Lens::fitting(&self.draft.map, area),
            gesture if gesture == (1.0, Vec2::ZERO) => lens,
            (factor, pan) => {
                lens.moved(response.hover_pos().unwrap_or(area.center()), factor, pan, &self.draft.map, area)
            }
        };
        if self.lens.replace(next) != Some(next) {
            ui.ctx().request_repaint();
        }
    }

    /// Not while a player copy is being previewed.
    fn shows_secrets(&self) -> bool {
        self.tab != Tab::Export || !self.export.how.is_for_players
    }

    /// Event by event, so that a slow frame loses no part of a stroke.
    fn read_pointer(&mut self, response: &Response, lens: Lens, modifiers: Modifiers) {
        use bevy_egui::egui::Event;
        let (events, is_panning) = response.ctx.input(|input| (input.events.clone(), input.key_down(Key::Space)));
        let is_ours = |at: Pos2| {
            response.rect.contains(at) && response.ctx.layer_id_at(at).is_none_or(|layer| layer == response.layer_id)
        };
        for event in events {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. }
                    if is_ours(pos) && !is_panning && self.dialog.is_none() =>
                {
                    self.press(lens.to_plane(pos), modifiers)
                }
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } => {
                    self.release(lens.to_plane(pos), modifiers)
                }
                Event::PointerButton { button: PointerButton::Secondary, pressed: true, .. } => self.stroke = None,
                Event::PointerMoved(pos) => self.drag(lens.to_plane(pos), modifiers),
                _ => {}
            }
        }
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.secondary_clicked()) {
            self.pick_up(lens.to_plane(at));
        }
        if let (turns @ (..=-1 | 1..), Selection::Figure(index)) = (Lens::turns(response), &self.selection)
            && self.draft.setup.rules().has_facing()
        {
            let pose = &mut self.draft.setup.figures[*index].pose;
            pose.facing = self.draft.map.grid.turn(pose.facing, turns);
        }
    }

    fn paint_map(&self, board: &mut Board) {
        board.distant_ground((self.history.identity, self.history.revision));
        board.ledges();
        for (cell, tile) in board.visible_tiles() {
            if tile.terrain.clear && tile.terrain.footing != Footing::Open {
                board.fill(cell, 0.94, tint(tile.terrain.footing).gamma_multiply(0.4), Stroke::NONE);
            }
            if let Some(prop) = tile.prop.filter(|prop| prop.footing.is_walkable()) {
                board.prop(cell, prop, 1.0);
            }
            if tile.height != 0 && board.lens.zoom >= WORKABLE {
                theme::outlined(
                    &board.painter,
                    board.centre(cell) - vec2(0.0, board.scaled(30.0)),
                    &format!("{:+}", tile.height),
                    theme::bold(11.0),
                    theme::TEXT,
                );
            }
        }
        for (index, side) in self.draft.setup.sides.iter().enumerate() {
            board.goal(&side.goal.cells(board.map.grid), if index == 0 { theme::GOLD } else { theme::BAD });
        }
        board.glows();
        board.walls(&board.map.doors_open_at_first());
    }

    fn paint_uprights(&self, board: &mut Board) {
        let grid = board.map.grid;
        let figures = self.draft.setup.figures.iter().enumerate().filter(|(_, figure)| {
            board.is_visible(figure.pose.at) && (figure.entrance == Entrance::AtOnce || self.shows_secrets())
        });
        let figures = figures.map(|(index, figure)| {
            let view = view_of(&figure.shown(&self.roster, &self.survey.findings.strangers));
            (index, figure.entrance, Posture::of(grid, view.size, view.pose), view)
        });
        let mut figures: Vec<_> = figures.collect();
        figures.sort_by(|a, b| a.2.at.y.total_cmp(&b.2.at.y));
        for (index, _, posture, figure) in &figures {
            board.base(figure, *posture, (self.selection == Selection::Figure(*index)).then_some(theme::GOLD));
        }
        for (cell, prop) in board
            .visible_tiles()
            .filter_map(|(cell, tile)| Some((cell, tile.prop.filter(|prop| !prop.footing.is_walkable())?)))
        {
            board.prop(cell, prop, 1.0);
        }
        for (_, entrance, posture, figure) in &figures {
            board.standee(figure, *posture, if *entrance == Entrance::AtOnce { 1.0 } else { 0.5 });
            board.nose(figure.size, *posture);
            let (at, when) = (
                board.lens.to_screen(posture.at),
                if let Entrance::Round(round) = entrance { format!("round {round}") } else { "hidden".into() },
            );
            if *entrance != Entrance::AtOnce {
                theme::chip(&board.painter, at + vec2(0.0, board.scaled(34.0)), &when, 11.0, theme::INK, theme::SKY);
            }
            probe::note("figure", at, || figure.name.to_string());
        }
        for (index, light) in board.map.lights.iter().enumerate().filter(|_| !board.lens.is_far()) {
            let at = board.point(light.at);
            board.textures.icon(&board.painter, "light", Rect::from_center_size(at, Vec2::splat(20.0)));
            if self.selection == Selection::Light(index) {
                board.painter.circle_stroke(
                    at,
                    board.scaled(light.range * art::ROW_HEIGHT),
                    Stroke::new(1.5, theme::GOLD),
                );
            }
        }
    }

    fn paint_tool(&self, board: &mut Board, pointer: Option<Pos2>, modifiers: Modifiers) {
        let mark = |board: &Board, cells: &[Cell], colour: Color32| {
            cells.iter().for_each(|&cell| board.fill(cell, 1.0, colour.gamma_multiply(0.2), Stroke::NONE));
            board.outline(cells, Stroke::new(2.0, colour));
        };
        match &self.selection {
            Selection::Ground(cells) => mark(board, cells, theme::SKY),
            &Selection::Label(index) => {
                _ = board.painter.circle_filled(
                    board.point(board.map.labels[index].at) + vec2(0.0, 16.0),
                    4.0,
                    theme::GOLD,
                )
            }
            _ => {}
        }
        if let Some(picture) = board.map.picture.as_ref().filter(|_| self.tool == Tool::FitGrid) {
            // The usual grid is too faint to compare with the picture's own.
            for (cell, _) in board.visible_tiles().take(10_000) {
                board.fill(cell, 1.0, Color32::TRANSPARENT, Stroke::new(1.0, theme::SKY));
            }
            let [least, most] = picture.corners.map(|corner| board.point(corner));
            for &(x, y) in &self.marks {
                board.painter.circle(
                    least + (most - least) * vec2(x as f32, y as f32),
                    6.0,
                    theme::GOLD,
                    Stroke::new(2.0, theme::INK),
                );
            }
        }
        let Some(at) = pointer.filter(|_| self.dialog.is_none()) else { return };
        let (from, cell) = (self.stroke.map_or(at, |stroke| stroke.from), self.cell_at(at));
        let moved = |cells: &mut dyn Iterator<Item = Cell>, from: Cell| {
            cells.map(|other| other + (cell - from)).collect::<Vec<_>>()
        };
        match (self.tool, &self.selection, self.stroke) {
            (Tool::Wall | Tool::Door, ..) => {
                for line in self.drawn_walls(from, at, modifiers) {
                    board
                        .painter
                        .line_segment([board.point(line.0), board.point(line.1)], Stroke::new(5.0, theme::GOLD));
                }
            }
            (Tool::Paste, ..) if let Some(clip) = &self.clipboard => {
                mark(board, &moved(&mut clip.cells(), clip.anchor), theme::GOLD)
            }
            (Tool::Select, Selection::Ground(cells), Some(stroke)) if stroke.is_grabbed => {
                mark(board, &moved(&mut cells.iter().copied(), self.cell_at(from)), theme::GOLD)
            }
            (Tool::Line | Tool::Rectangle | Tool::Room, ..) | (Tool::Select, Selection::Nothing, Some(_)) => {
                mark(board, &self.covered(from, at), theme::GOLD);
                let [first, last] = [self.cell_at(from), cell].map(|cell| board.map.grid.column_and_row(cell));
                if first != last {
                    let size = format!("{} × {}", first.0.abs_diff(last.0) + 1, first.1.abs_diff(last.1) + 1);
                    theme::chip(
                        &board.painter,
                        board.lens.to_screen(at) + vec2(34.0, 20.0),
                        &size,
                        13.0,
                        theme::GOLD,
                        theme::INK,
                    );
                }
            }
            (Tool::FitGrid, ..) => {}
            _ if self.hovered.is_some() => board.outline(&self.covered(at, at), Stroke::new(2.0, Color32::WHITE)),
            _ => {}
        }
    }

    fn paint_pages(&self, board: &Board) {
        let pages = exchange::pages(board.map, &self.export.how).ok().filter(|_| self.export.ending == "pdf");
        for page in pages.unwrap_or_default() {
            let [least, most] = page.shows.map(|corner| board.lens.to_screen(corner.into()));
            let rect = Rect::from_min_max(least, most);
            board.painter.rect(
                rect,
                0,
                Color32::from_white_alpha(22),
                Stroke::new(2.0, if self.export.is_low_ink() { theme::SKY } else { Color32::WHITE }),
                bevy_egui::egui::StrokeKind::Inside,
            );
            theme::chip(&board.painter, least + vec2(26.0, 22.0), &page.label, 16.0, theme::PARCHMENT, theme::INK);
        }
    }
}
