//! Keys, and the mouse on the board.

use bevy_egui::egui::{self, Context, Key, PointerButton, Pos2, Rect, Response, Vec2, vec2};

use super::{
    super::{
        board::{Lens, Posture},
        settings::{Keys, Scope, Shortcut},
        touch,
    },
    Dialog, Framing, Session,
};
use crate::{
    battle::{Entrance, Id, Placement, Stance},
    grid::Cell,
};

const PAN_STEP: f32 = 60.0;
const ARROWS: [(Key, (i32, i32)); 4] =
    [(Key::ArrowLeft, (-1, 0)), (Key::ArrowRight, (1, 0)), (Key::ArrowUp, (0, -1)), (Key::ArrowDown, (0, 1))];

impl Session {
    pub(super) fn read_keys(&mut self, ctx: &Context, keys: &Keys) {
        if ctx.text_edit_focused() {
            return;
        }
        let is_calling = self.read_dice_keys(ctx);
        // Tab and the arrows belong to the board here, not to egui's walk among the buttons.
        ctx.memory_mut(|memory| {
            memory.move_focus(egui::FocusDirection::None);
            memory.stop_text_input();
        });
        for event in ctx.input(|input| input.events.clone()) {
            let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            if is_calling && !modifiers.command && key != Key::Escape {
                continue;
            }
            match key {
                _ if let Some(shortcut) = keys.meaning(Scope::Fight, &event) => self.obey(shortcut),
                Key::Escape if !egui::Popup::is_any_open(ctx) => self.cancel(),
                Key::Enter => self.confirm(),
                Key::ArrowLeft | Key::ArrowUp if modifiers.shift => self.turn_by(-1, self.options.cursor),
                Key::ArrowRight | Key::ArrowDown if modifiers.shift => self.turn_by(1, self.options.cursor),
                _ => ARROWS.iter().filter(|(arrow, _)| *arrow == key).for_each(|(_, step)| self.step_cursor(*step)),
            }
        }
    }

    fn obey(&mut self, shortcut: Shortcut) {
        match shortcut {
            Shortcut::Undo => self.undo(),
            Shortcut::Redo => self.redo(),
            Shortcut::EndTurn => self.pass(false),
            Shortcut::WholeMap => self.framing = Framing::WholeMap,
            Shortcut::NextFigure => self.select_next(),
            Shortcut::Threat => self.toggles.threat ^= true,
            Shortcut::Ruler => self.toggle_ruler(),
            Shortcut::Sheet => self.sheet = self.hovered.or(self.options.figure).filter(|&id| self.sheet != Some(id)),
            // Help and the TV's keys work under a dialog too, so they are read elsewhere.
            _ => {}
        }
    }

    pub(super) fn toggle_ruler(&mut self) {
        (self.toggles.ruler, self.tool, self.stroke) = (!self.toggles.ruler, None, Vec::new());
        self.measuring_from = self
            .options
            .figure
            .and_then(|id| self.view.figure(id))
            .map(|figure| figure.pose.at)
            .filter(|_| self.toggles.ruler);
    }

    fn select_next(&mut self) {
        let Some(turn) = &self.view.turn else { return };
        let after = turn.figures.iter().position(|&id| Some(id) == self.options.figure).map_or(0, |index| index + 1);
        self.select(turn.figures.get(after).or(turn.figures.first()).copied().or(self.options.figure));
    }

    /// Whether something is in hand that a Cancel button should put down.
    pub(super) fn can_cancel(&self) -> bool {
        self.tool.is_some() || self.toggles.ruler || self.options.armed.is_some() || !self.options.via.is_empty()
    }

    /// One level at a time.
    pub(super) fn cancel(&mut self) {
        if self.menu.take().is_some() || self.dragging.take().is_some() {
        } else if let Some(tool) = self.tool {
            self.take_up(tool);
        } else if self.toggles.ruler {
            self.toggle_ruler();
        } else if self.options.armed.is_some() || !self.options.via.is_empty() || self.options.cursor.take().is_some() {
            self.options.arm(&self.game, None);
        } else if self.sheet.take().is_some() {
        } else if self.options.figure.is_some() {
            self.select(None);
        } else {
            self.dialog = Some(Dialog::Menu);
        }
    }

    fn confirm(&mut self) {
        if self.is_busy() {
            self.toggles.skipping = true;
        } else if self.table.as_ref().is_some_and(|table| !table.errands.is_empty()) {
            self.minis_are_placed();
        } else if self.game.question().is_some() {
            self.answer(0);
        } else if let Some(cell) = self.options.cursor {
            let intent = self.intent(cell, self.figure_on(cell, None), false);
            self.act_on(intent);
        }
    }

    fn step_cursor(&mut self, (across, down): (i32, i32)) {
        let map = &self.scenario.map;
        let Some(from) = self.options.cursor.or(self
            .options
            .figure
            .and_then(|id| self.view.figure(id))
            .map(|figure| figure.pose.at))
        else {
            return;
        };
        let (column, row) = map.grid.column_and_row(from);
        self.options.cursor =
            Some(map.grid.cell(column + across, row + down)).filter(|&cell| map.index(cell).is_some()).or(Some(from));
    }

    /// Turns the end of the route to `cell` if there is one, or else the figure itself.
    fn turn_by(&mut self, turns: i32, cell: Option<Cell>) {
        let grid = self.scenario.map.grid;
        let planned = cell.and_then(|cell| self.route_to(cell)).and_then(|route| route.poses.last().copied());
        if let Some(end) = planned {
            self.options.facing = Some(grid.turn(self.options.facing.unwrap_or(end.facing), turns));
        } else if let Some(figure) = self.turner().and_then(|id| self.view.figure(id))
            && let Some(command) = self.turning(figure.id, grid.turn(figure.pose.facing, turns))
        {
            self.just_moved = Some(figure.id);
            self.send(command);
        }
    }

    /// Of several in a hex, the liveliest; of those, the one drawn nearest to the pointer.
    pub(super) fn figure_on(&self, cell: Cell, near: Option<Pos2>) -> Option<Id> {
        let there = self.view.figures.iter().filter(|figure| figure.cells().contains(&cell));
        let distance = |posture: Posture| near.map_or(0, |near| posture.at.distance(near) as i32);
        let is_flying_past = |stance| {
            stance == Stance::Flying
                && near.is_some_and(|near| near.y > crate::art::centre(self.scenario.map.grid, cell)[1])
        };
        there
            .min_by_key(|figure| {
                (
                    figure.portrait.stance == Stance::Out,
                    is_flying_past(figure.portrait.stance),
                    std::cmp::Reverse(figure.portrait.stance),
                    distance(self.posture(figure)),
                )
            })
            .map(|figure| figure.id)
    }

    /// The pan that brings whoever is next into view. It is made once, so the player can look away again.
    fn follow(&mut self, area: Rect, lens: Lens) -> Vec2 {
        let Some(figure) = self.spotlight().and_then(|id| self.view.figure(id)).filter(|_| self.lens.is_some()) else {
            return Vec2::ZERO;
        };
        let at = lens.to_screen(self.posture(figure).at);
        let is_new = self.followed.replace((figure.id, figure.pose.at)) != Some((figure.id, figure.pose.at));
        if is_new && !area.shrink(12.0).contains(at) {
            area.shrink(110.0_f32.min(area.size().min_elem() / 2.0)).clamp(at) - at
        } else {
            Vec2::ZERO
        }
    }

    /// Pans and zooms. The new lens is for the next frame, when the terrain's camera has it too.
    pub(super) fn steer(&mut self, response: &Response, area: Rect, lens: Lens, cell: Option<Cell>) {
        let input = response.ctx.input(Clone::clone);
        let (factor, mut pan) = Lens::gesture(response);
        match Lens::turns(response) {
            0 => {}
            turns => self.turn_by(turns, cell),
        }
        for (_, (across, down)) in
            ARROWS.iter().filter(|(key, _)| self.options.figure.is_none() && input.key_pressed(*key))
        {
            pan -= vec2(*across as f32, *down as f32) * PAN_STEP;
        }
        pan += self.follow(area, lens);
        let (map, is_moved) = (&self.scenario.map, factor != 1.0 || pan != Vec2::ZERO);
        self.framing = if is_moved { Framing::Free } else { self.framing };
        let goals = self.scenario.sides.iter().flat_map(|side| side.goal.cells()).copied();
        let on_glass =
            self.one_screen().zip(self.seating.glass).map(|(table, glass)| table.lens(&self.scenario, glass, area));
        let next = match self.framing {
            _ if let Some(fixed) = on_glass => fixed,
            Framing::Free if is_moved => {
                lens.moved(response.hover_pos().unwrap_or(area.center()), factor, pan, map, area)
            }
            Framing::Free => lens,
            Framing::WholeMap => Lens::fitting(map, area),
            Framing::Around(bounds) => Lens::showing(bounds, area),
            Framing::Start if self.has_master() => Lens::fitting(map, area),
            Framing::Start => {
                // Framed on those in hiding, it would give them away.
                let is_plain = |figure: &&Placement| figure.entrance == Entrance::AtOnce;
                Lens::framing(
                    map,
                    self.scenario.figures.iter().filter(is_plain).map(|figure| figure.pose.at).chain(goals),
                    area,
                )
            }
        };
        if self.lens.replace(next) != Some(next) {
            response.ctx.request_repaint();
        }
    }

    pub(super) fn read_mouse(
        &mut self,
        response: &Response,
        cell: Option<Cell>,
        pressed_on: Option<Cell>,
        intent: super::pointer::Intent,
    ) {
        let (modifiers, is_panning, is_cancelled) =
            response.ctx.input(|input| (input.modifiers, input.key_down(Key::Space), input.pointer.secondary_down()));
        if response.drag_started_by(PointerButton::Primary) && !is_panning {
            let side = self.view.turn.as_ref().map(|turn| turn.side);
            match pressed_on
                .and_then(|cell| self.view.figure(self.figure_on(cell, None)?))
                .map(|figure| (figure.id, figure.side))
            {
                Some((id, theirs))
                    if (Some(theirs) == side || self.scenario.rules.is_free()) && !self.toggles.ruler =>
                {
                    if self.options.figure != Some(id) {
                        self.select(Some(id));
                    }
                    self.dragging = Some(id);
                }
                _ if modifiers.command || self.toggles.ruler => self.measuring_from = pressed_on,
                _ => {}
            }
        }
        let was_dragging = self.dragging.is_some();
        self.dragging = self.dragging.filter(|_| !is_cancelled);
        let is_dropped = response.drag_stopped() && self.dragging.take().is_some();
        // A click that wanders a little is still a click.
        let is_slip = response.drag_stopped_by(PointerButton::Primary)
            && !was_dragging
            && !is_panning
            && pressed_on.is_none()
            && self.measuring_from.is_none()
            && self.pressed == cell;
        self.pressed = pressed_on.or(self.pressed);
        if response.drag_stopped() && !self.toggles.ruler {
            self.measuring_from = None;
        }
        if response.secondary_clicked() && !was_dragging {
            let lurker =
                self.reserves.iter().find(|(figure, _)| cell.is_some_and(|cell| figure.cells().contains(&cell)));
            self.menu = self.hovered.or(lurker.map(|(figure, _)| figure.id)).zip(response.interact_pointer_pos());
            self.options.arm(&self.game, None);
        }
        if !(response.clicked() || is_dropped || is_slip) || self.menu.take().is_some() {
            return;
        }
        let is_sent = matches!(intent.click, Some(super::pointer::Click::Send(_)));
        let is_repeat =
            response.double_clicked() && self.last_click == cell && !(touch::is_in_use(&response.ctx) && is_sent);
        let is_preview =
            std::mem::replace(&mut self.last_click, cell) != cell && touch::is_in_use(&response.ctx) && !is_dropped;
        if self.toggles.ruler {
            self.measuring_from = cell;
        } else if is_repeat && self.hovered.is_some() && intent.path.is_none() && !self.is_busy() {
            self.sheet = self.hovered;
        } else if self.is_busy() {
            self.toggles.skipping = !is_repeat;
        } else if let Some((_, path)) = intent.path.as_ref().filter(|_| modifiers.command) {
            self.options.via.clone_from(path);
            self.options.plot(&self.game);
        } else if !(is_preview && is_sent) {
            self.act_on(intent);
        }
    }
}
