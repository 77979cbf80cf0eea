//! One frame of the board: ground, marks, figures and effects, from the bottom up.

use bevy_egui::egui::{Color32, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};

use super::{
    super::{
        Frame,
        board::{Board, Lens, Posture},
        probe, theme,
    },
    Session,
    pointer::Intent,
};
use crate::{
    art,
    battle::{Aim, FigureView, Missile, Stance},
    grid::Cell,
    map::{Footing, Prop},
};

enum Upright<'a> {
    Prop(Cell, Prop),
    Figure(&'a FigureView),
}

impl Session {
    /// Those who lie in one hex are fanned out, so that each can be seen and pointed at.
    pub(super) fn posture(&self, figure: &FigureView) -> Posture {
        let mut posture = self.show.posture(figure, self.scenario.map.grid);
        if !self.scenario.rules.has_facing() && !self.show.is_moving(figure.id) {
            posture.looks_left = self.has_foe_to_the_left(figure);
        }
        if figure.portrait.stance != Stance::Prone {
            return posture;
        }
        let pile = || {
            self.view
                .figures
                .iter()
                .filter(|other| other.portrait.stance == Stance::Prone && other.pose.at == figure.pose.at)
        };
        let place = pile().position(|other| other.id == figure.id).unwrap_or(0) as f32
            - (pile().count().max(1) - 1) as f32 / 2.0;
        Posture { at: posture.at + vec2(34.0, 40.0) * place, ..posture }
    }

    /// Where no rule turns a figure, it looks at whoever it is after, or else at the nearest foe.
    fn has_foe_to_the_left(&self, figure: &FigureView) -> Option<bool> {
        let at = |figure: &FigureView| Posture::of(self.scenario.map.grid, figure.size, figure.pose).at;
        let is_aimed_at =
            |foe: &FigureView| figure.portrait.plan.as_ref().is_some_and(|plan| plan.aim == Aim::Figure(foe.id));
        let foes =
            self.view.figures.iter().filter(|foe| foe.side != figure.side && figure.portrait.stance != Stance::Out);
        let foe = foes.min_by_key(|foe| {
            (!is_aimed_at(foe), foe.portrait.stance == Stance::Out, at(foe).distance(at(figure)) as i32)
        })?;
        Some(at(foe).x < at(figure).x - 1.0)
    }

    pub(super) fn stage(&mut self, ui: &mut Ui, frame: &mut Frame, area: Rect) {
        let scenario = self.scenario.clone();
        let response = ui.interact(area, "board".into(), Sense::CLICK | Sense::DRAG);
        let Some(lens) = self.lens else {
            return self.steer(&response, area, Lens::fitting(&scenario.map, area), None);
        };
        let mut board = Board {
            painter: ui.painter_at(area),
            lens,
            map: &scenario.map,
            has_facing: scenario.rules.has_facing(),
            textures: frame.textures,
        };
        let (modifiers, has_moved, pressed_at) =
            ui.input(|input| (input.modifiers, input.pointer.delta() != Vec2::ZERO, input.pointer.press_origin()));
        self.options.cursor = self.options.cursor.filter(|_| !has_moved);
        let pointer = response
            .hover_pos()
            .or(response.interact_pointer_pos())
            .filter(|at| area.contains(*at) && self.menu.is_none());
        let on_map = |at: Pos2| Some(board.cell_at(at)).filter(|&cell| scenario.map.index(cell).is_some());
        let (cell, pressed_on) = (self.options.cursor.or(pointer.and_then(on_map)), pressed_at.and_then(on_map));
        self.hovered = cell.and_then(|cell| self.figure_on(cell, pointer.map(|at| lens.to_plane(at))));
        // A standee's head is over the hex behind it, and counts unless that hex is itself wanted.
        if let Some(at) = pointer.filter(|_| {
            self.hovered.is_none() && self.options.cursor.is_none() && !cell.is_some_and(|cell| self.is_wanted(cell))
        }) {
            let is_hit = |figure: &&FigureView| {
                let rect = board.frame_of(figure, self.posture(figure));
                figure.portrait.stance >= Stance::Standing && rect.shrink2(rect.size() * vec2(0.27, 0.12)).contains(at)
            };
            self.hovered = self.view.figures.iter().rfind(is_hit).map(|figure| figure.id);
        }
        let aimed = self
            .hovered
            .and_then(|id| self.view.figure(id))
            .map(|figure| figure.cells())
            .and_then(|cells| cell.filter(|cell| cells.contains(cell)).or(cells.first().copied()))
            .or(cell);
        let is_free = !self.is_busy() && self.measuring_from.is_none() && !self.toggles.ruler;
        let intent = aimed
            .filter(|_| is_free)
            .map(|cell| self.intent(cell, self.hovered, modifiers.shift && self.options.facing.is_none()))
            .unwrap_or_else(|| Intent { forecast: self.pointed_at.take().unwrap_or_default(), ..Intent::default() });

        self.paint_ground(&mut board);
        self.mark_ground(&mut board, &intent, aimed);
        self.mark_plan_lines(&board);
        self.paint_uprights(&mut board, &intent);
        self.mark_plans(&mut board);
        self.mark_air(&mut board, &intent, aimed, modifiers.alt);
        self.paint_effects(&mut board);
        if let Some(cell) = aimed.filter(|_| is_free && !response.dragged() || self.dragging.is_some()) {
            self.explain(frame.ctx, &intent, cell, board.centre(cell), board.scaled(art::CELL_WIDTH * 0.62), area);
        }
        self.turn_arrows(ui, &board);
        self.steer(&response, area, lens, aimed);
        self.read_mouse(&response, aimed, pressed_on, intent);
    }

    fn paint_ground(&self, board: &mut Board) {
        board.distant_ground((self.identity, 0));
        board.ledges();
        for (cell, tile) in board.visible_tiles() {
            if let Some(prop) = tile.prop.filter(|prop| prop.footing.is_walkable()) {
                board.prop(cell, prop, 1.0);
            }
        }
        for (index, side) in self.scenario.sides.iter().enumerate() {
            board.goal(side.goal.cells(), if index == 0 { theme::GOLD } else { theme::BAD });
        }
        self.view.things.iter().filter(|thing| !thing.is_item).for_each(|thing| board.thing(thing));
        board.glows();
        board.walls(&self.view.open_doors);
        board.labels(false);
    }

    fn paint_uprights(&self, board: &mut Board, intent: &Intent) {
        let figures: Vec<_> = self.view.figures.iter().filter(|figure| board.is_visible(figure.pose.at)).collect();
        for figure in figures.iter().filter(|figure| figure.portrait.stance == Stance::Out) {
            board.standee(figure, self.posture(figure), 1.0);
        }
        let spotlight = self.spotlight();
        for figure in &figures {
            let is_waiting = self.view.turn.as_ref().is_some_and(|turn| turn.figures.contains(&figure.id));
            let ring = if spotlight == Some(figure.id) {
                Some(theme::GOLD)
            } else {
                is_waiting.then_some(Color32::from_white_alpha(150))
            };
            board.base(figure, self.posture(figure), ring);
        }
        self.view.things.iter().filter(|thing| thing.is_item).for_each(|thing| board.thing(thing));
        let tall = board
            .visible_tiles()
            .filter_map(|(cell, tile)| Some((cell, tile.prop.filter(|prop| !prop.footing.is_walkable())?)));
        let mut uprights: Vec<(f32, Upright)> =
            tall.map(|(cell, prop)| (art::centre(board.map.grid, cell)[1], Upright::Prop(cell, prop))).collect();
        let depth =
            |figure: &FigureView| self.posture(figure).at.y + (figure.portrait.stance as u8 as f32 - 2.0) * 30.0;
        uprights.extend(
            figures
                .iter()
                .filter(|figure| figure.portrait.stance != Stance::Out)
                .map(|figure| (depth(figure), Upright::Figure(figure))),
        );
        uprights.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, upright) in uprights {
            match upright {
                Upright::Figure(figure) => board.standee(figure, self.posture(figure), 1.0),
                Upright::Prop(cell, prop) => {
                    let behind = art::cell_at(
                        board.map.grid,
                        (Vec2::from(art::centre(board.map.grid, cell)) - vec2(1.0, art::ROW_HEIGHT)).into(),
                    );
                    let hides =
                        prop.footing == Footing::Solid && figures.iter().any(|figure| figure.cells().contains(&behind));
                    board.prop(cell, prop, if hides { 0.6 } else { 1.0 });
                }
            }
        }
        if let Some((figure, &end)) = intent.path.as_ref().and_then(|(id, path)| self.view.figure(*id).zip(path.last()))
        {
            let looks_left = self.posture(figure).looks_left;
            let ghost = Posture { looks_left, ..Posture::of(board.map.grid, figure.size, end) };
            if end.at != figure.pose.at {
                board.standee(figure, ghost, 0.55);
            }
            board.nose(figure.size, ghost);
        }
        for figure in &figures {
            let posture = self.posture(figure);
            if figure.portrait.stance >= Stance::Standing {
                board.nose(figure.size, posture);
            }
            board.badges(figure, posture);
        }
        for figure in figures {
            let posture = self.posture(figure);
            board.health_plate(figure, posture);
            if figure.portrait.stance != Stance::Out {
                probe::note(if figure.side.0 == 0 { "hero" } else { "foe" }, board.lens.to_screen(posture.at), || {
                    figure.name.to_string()
                });
            }
        }
    }

    fn paint_effects(&self, board: &mut Board) {
        if let Some((missile, from, to, done)) = self.show.missile(&self.view, board.map.grid) {
            let at = |done: f32| {
                let lift = 45.0
                    + (done.max(0.0) * std::f32::consts::PI).sin()
                        * from.distance(to)
                        * if missile == Missile::Bolt { 0.0 } else { 0.09 };
                board.lens.to_screen(from.lerp(to, done.max(0.0)) - vec2(0.0, lift))
            };
            let (tip, heading) = (at(done), (at(done + 0.02) - at(done)).normalized());
            if missile == Missile::Bolt {
                for trail in (0..7).rev().map(|step| step as f32) {
                    let colour = Color32::from_rgb(150, 110, 255)
                        .lerp_to_gamma(Color32::from_rgb(200, 250, 255), 1.0 - trail / 4.0);
                    board.painter.circle_filled(
                        at(done - trail * 0.03),
                        board.scaled(17.0 - trail * 1.8),
                        colour.gamma_multiply(1.0 - trail / 8.0),
                    );
                }
            } else {
                let tail = tip - heading * board.scaled(if missile == Missile::Arrow { 62.0 } else { 84.0 });
                board.painter.line_segment([tail, tip], Stroke::new(board.scaled(9.0), theme::INK));
                board.painter.line_segment([tail, tip], Stroke::new(board.scaled(4.5), theme::PARCHMENT));
                board.arrowhead(
                    tip + heading * board.scaled(10.0),
                    heading,
                    board.scaled(20.0),
                    Color32::from_gray(215),
                );
            }
        }
        for floater in &self.show.floaters {
            let at = board.lens.to_screen(floater.at - vec2(0.0, 70.0)) - vec2(0.0, 62.0 * floater.age);
            let size = if floater.text.len() < 5 { 26.0 } else { 17.0 };
            theme::outlined(
                &board.painter,
                at,
                &floater.text,
                theme::bold(size),
                floater.colour.gamma_multiply((3.0 - 3.0 * floater.age).min(1.0)),
            );
        }
    }
}
