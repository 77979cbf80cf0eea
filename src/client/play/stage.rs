//! One frame of the board: ground, marks, figures and effects, from the bottom up.

use bevy_egui::egui::{Pos2, Rect, Sense, Ui, Vec2, vec2};

use super::{
    super::{
        Frame,
        board::{Board, Lens, Posture},
        tableau::Tableau,
    },
    Session,
    pointer::Intent,
};
use crate::{
    art,
    battle::{FigureView, Ruling, Stance},
};

impl Session {
    pub(super) fn tableau(&self) -> Tableau<'_> {
        Tableau {
            scenario: &self.scenario,
            identity: self.identity,
            audience: self.audience,
            view: &self.view,
            show: &self.show,
            spotlight: self.spotlight(),
            minis: self.one_screen().map_or(&[], |table| table.rings()),
        }
    }

    pub(super) fn posture(&self, figure: &FigureView) -> Posture {
        self.tableau().posture(figure)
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
        let is_free = !self.is_busy() && self.measuring_from.is_none() && !self.toggles.ruler && self.tool.is_none();
        let intent = aimed
            .filter(|_| is_free)
            .map(|cell| self.intent(cell, self.hovered, modifiers.shift && self.options.facing.is_none()))
            .unwrap_or_else(|| Intent { forecast: self.pointed_at.take().unwrap_or_default(), ..Intent::default() });

        self.tableau().paint_ground(&mut board);
        self.mark_ground(&mut board, &intent, aimed);
        self.tableau().paint_plan_lines(&board);
        let planned = intent.path.as_ref().and_then(|(id, path)| Some((*id, *path.last()?)));
        self.tableau().paint_uprights(&mut board, planned);
        self.mark_secrets(&mut board);
        self.tableau().paint_plans(&mut board);
        self.mark_air(&mut board, &intent, aimed, modifiers.alt);
        self.tableau().paint_effects(&mut board);
        self.mark_table(&mut board, aimed);
        self.share_aim(frame.ctx, &intent);
        let is_explained = is_free && !response.dragged() || self.dragging.is_some();
        if let Some(cell) = aimed.filter(|&cell| is_explained && self.tableau().knows(cell)) {
            self.explain(frame.ctx, &intent, cell, board.centre(cell), board.scaled(art::CELL_WIDTH * 0.62), area);
        }
        self.turn_arrows(ui, &board);
        self.steer(&response, area, lens, aimed);
        let is_doorman = self.has_master() && response.secondary_clicked() && self.hovered.is_none();
        let door = pointer.filter(|_| is_doorman).and_then(|at| self.door_near(&board, at, art::CELL_WIDTH / 2.0));
        match self.tool {
            None if let Some((door, _)) = door => self.rule(Ruling::Door(door)),
            Some(tool) => self.use_tool(tool, &response, &board),
            None => self.read_mouse(&response, aimed, pressed_on, intent),
        }
    }
}
