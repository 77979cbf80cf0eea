//! A fight's side of the table: keeping the TV told, and waiting while miniatures are moved.

use std::path::PathBuf;

use bevy_egui::egui::{self, Painter, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use resvg::tiny_skia::Pixmap;

use super::{
    super::{
        Frame,
        board::{Board, Posture},
        probe,
        settings::Shortcut,
        table::{self, Chair, Glass, Output, Table, Tabletop, Television},
        textures::Textures,
        theme,
    },
    Framing, Saving, Session, Tab, Tool,
    pointer::{Click, Intent},
};
use crate::{
    battle::{Aim, Audience, Command, Entrance, Event, Id, Player, Ruling, Side, Subject, Table as _, Weather},
    grid::Cell,
};

/// What a fight keeps of the TV and the settings from one frame to the next.
#[derive(Default)]
pub struct Seating {
    pub glass: Option<Glass>,
    pub chairs: Vec<Chair>,
    pub is_uncovered: bool,
    pub copies: Option<PathBuf>,
    /// The layout that is on disk.
    pub saved: Option<Tabletop>,
    /// A jump in the history has taken the fog away, so the cover is to come down.
    pub is_laid_bare: bool,
    /// A figure whose player has already moved its miniature.
    moved_by_hand: Option<Id>,
}

impl Session {
    pub fn is_at_table(&self) -> bool {
        self.table.is_some()
    }

    /// Whether it was saved at a table with one screen, or at one with two.
    pub fn saved_table(&self) -> Option<bool> {
        self.table.as_ref().map(|table| table.top.is_one_screen)
    }

    pub(super) fn one_screen(&self) -> Option<&Table> {
        self.table.as_ref().filter(|table| table.top.is_one_screen)
    }

    pub(super) fn has_master(&self) -> bool {
        self.table.as_ref().is_some_and(|table| !table.top.is_one_screen)
    }

    /// A new fight among walls begins in fog.
    pub fn sit_at(&mut self, tv: &mut Television) {
        let is_one_screen = tv.output == Some(Output::OneScreen);
        let is_new = self.table.is_none() && self.game.history().steps.is_empty();
        tv.is_uncovered = is_one_screen;
        self.table.get_or_insert_with(|| Table::new(Tabletop::new(is_one_screen), &self.game));
        if is_new && self.scenario.map.walls().next().is_some() {
            self.rule(Ruling::Weather(Weather::Fog));
            self.game.forget_decisions();
        }
        self.tab = if is_one_screen { Tab::Log } else { Tab::Table };
        self.retell();
    }

    /// As a frame begins: who is looking, and how the TV stands.
    pub(super) fn attend(&mut self, frame: &mut Frame) {
        if let Some(table) = &mut self.table {
            table.top.is_one_screen = frame.tv.output == Some(Output::OneScreen);
            frame.tv.is_uncovered ^= frame.settings.keys.is_pressed(frame.ctx, Shortcut::Cover);
            table.is_overview ^= frame.settings.keys.is_pressed(frame.ctx, Shortcut::Overview);
            let (seating, glass) = (&mut self.seating, frame.tv.glass());
            table.top.is_locked |= frame.tv.is_uncovered && !seating.is_uncovered;
            if self.tool.take_if(|&mut tool| tool == Tool::View && table.top.is_locked).is_some() {
                self.framing = Framing::Start;
            }
            if glass.zip(seating.glass).is_some_and(|(new, old)| (new.zoom, new.size) != (old.zoom, old.size)) {
                table.lift_minis();
            }
            if seating.copies != frame.settings.copies {
                (seating.copies, self.copying, seating.saved) = (frame.settings.copies.clone(), Saving::NotBegun, None);
            }
            self.is_view_stale |= seating.glass != glass || seating.chairs != frame.tv.chairs();
            (seating.glass, seating.chairs, seating.is_uncovered) =
                (glass, frame.tv.chairs().to_vec(), frame.tv.is_uncovered);
        }
        // With people on both sides of one window, there is nobody to keep secrets from.
        let is_shared = (1..self.scenario.sides.len() as u8).any(|side| self.player(Side(side)) == Player::Person);
        let sees_all = self.has_master() || (is_shared && self.table.is_none() && !self.scenario.rules.is_free());
        let audience = if sees_all { Audience::Master } else { Audience::Players };
        if std::mem::replace(&mut self.audience, audience) != audience {
            self.view = self.battle().view();
            self.retell();
        }
    }

    pub(super) fn refresh_table(&mut self) {
        let is_designer = self.is_trial() && self.player(Side::PARTY) == Player::Computer;
        self.reserves = if self.has_master() || is_designer { self.game.battle().reserves() } else { Vec::new() };
        let Some(table) = &mut self.table else { return };
        table.refresh(&self.game);
        self.seating.glass.iter().for_each(|&glass| table.survey(&self.game, glass));
        self.seating.moved_by_hand.take().iter().for_each(|&id| table.confirm(Some(id)));
        let customs = table.top.customs(table.view(), &self.seating.chairs, self.scenario.sides.len());
        if customs != *self.game.customs() && self.seating.glass.is_some() {
            let result = self.game.set_customs(customs);
            self.absorb(result);
        }
    }

    /// The computer does nothing behind the cover, or while a miniature is still to be moved.
    pub(super) fn is_waiting_on_table(&self) -> bool {
        let is_ready = self.seating.is_uncovered && self.seating.glass.is_some();
        self.table.as_ref().is_some_and(|table| !is_ready || (!table.errands.is_empty() && !self.is_marching()))
    }

    /// On a track figures move a little on every rank, so their errands are saved up until dice are thrown.
    fn is_marching(&self) -> bool {
        let mut latest = self.game.events_from(self.game.history().done.saturating_sub(1)).flatten();
        self.view.track.as_ref().is_some_and(|track| track.now.is_some()) && !latest.any(Event::is_roll)
    }

    pub(super) fn minis_are_placed(&mut self) {
        if let Some(table) = self.table.as_mut().filter(|_| self.seating.is_uncovered) {
            table.confirm(None);
        }
    }

    /// To play on is to say that the miniatures are in place. A move that a player calls has been made already.
    pub(super) fn note_for_table(&mut self, command: &Command) {
        let (figure, end) = match *command {
            Command::Do { figure, aim: Aim::Route(ref poses), .. } => (figure, poses.last().map(|pose| pose.at)),
            Command::Do { figure, aim: Aim::Cell(cell), .. } => (figure, Some(cell)),
            Command::Rule(Ruling::Place { figure, to, is_its_move: true }) => (figure, Some(to.at)),
            Command::Do { .. } | Command::Pass | Command::Delegate { .. } => return self.minis_are_placed(),
            _ => return,
        };
        self.minis_are_placed();
        let world = self.game.battle().world();
        let is_called = world.side(figure) == Side::PARTY && end == Some(world.pose(figure).at);
        self.seating.moved_by_hand = is_called.then_some(figure);
    }

    /// As a frame ends. True while a ping is rippling.
    pub(super) fn tend_table(&mut self, ui: &mut Ui, frame: &mut Frame, area: Rect, elapsed: f32) -> bool {
        frame.tv.is_uncovered &= !std::mem::take(&mut self.seating.is_laid_bare);
        let (card, acting) = self.prompt();
        let ruler = self.measuring_from.zip(self.stroke.last().copied()).filter(|_| self.toggles.ruler);
        let Some(table) = &mut self.table else { return false };
        (table.card, table.acting, table.ruler) = (card, acting, ruler);
        let is_rippling = table.age_pings(elapsed);
        if table.top.is_one_screen {
            let painter = ui.painter_at(area);
            if !self.seating.is_uncovered {
                table::paint_cover(
                    &frame.ctx.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "cover".into())),
                    frame.textures,
                    frame.ctx.viewport_rect(),
                );
                let lid = egui::Area::new("lid".into()).order(egui::Order::Foreground).fixed_pos(egui::Pos2::ZERO);
                let lid =
                    lid.show(frame.ctx, |ui| ui.allocate_response(frame.ctx.viewport_rect().size(), Sense::click()));
                frame.tv.is_uncovered |= lid.inner.clicked();
                return is_rippling;
            }
            let Some(glass) = frame.tv.glass() else { return is_rippling };
            let (rect, keys) = table.paint_card(&painter, frame.textures, glass, &self.scenario);
            let response = ui.interact(rect, "prompt".into(), Sense::CLICK | Sense::DRAG);
            let at = response.interact_pointer_pos().filter(|_| response.clicked());
            if let Some((_, press)) = keys.into_iter().find(|(key, _)| at.is_some_and(|at| key.contains(at))) {
                self.press(press);
            }
        }
        let has_changed = self.table.as_ref().map(|table| &table.top) != self.seating.saved.as_ref();
        if has_changed {
            self.is_view_stale = true;
            if !ui.input(|input| input.pointer.any_down()) {
                self.save();
            }
        }
        is_rippling
    }

    /// A tap on the prompt answers it. Anywhere else it is a ping, and never moves the view.
    pub fn show_on_tv(&mut self, painter: &Painter, textures: &mut Textures, glass: Glass, picture: &[Pixmap]) {
        let Some(table) = &mut self.table else { return };
        let keys = table.paint_tv(painter, textures, glass, &self.scenario, picture);
        let Some(at) =
            painter.ctx().input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked()))
        else {
            return;
        };
        match keys.into_iter().find(|(key, _)| key.contains(at)) {
            Some((_, press)) => self.press(press),
            None => {
                let turn = table.top.turn(glass).back();
                table.ping(table.lens(&self.scenario, glass, turn.rect(glass.rect())).to_plane(turn.point(at)));
            }
        }
        painter.ctx().request_repaint();
    }

    /// What only the game master sees: those in hiding, and what the computer proposes.
    pub(super) fn mark_secrets(&self, board: &mut Board) {
        let grid = board.map.grid;
        for (figure, entrance) in &self.reserves {
            let posture = Posture::of(grid, figure.size, figure.pose);
            let when = if let Entrance::Round(round) = entrance { format!("round {round}") } else { "hidden".into() };
            let at = board.lens.to_screen(posture.at);
            board.standee(figure, posture, 0.5);
            theme::chip(&board.painter, at + vec2(0.0, board.scaled(34.0)), &when, 11.0, theme::INK, theme::SKY);
            probe::note("hidden", at, || figure.name.to_string());
        }
        let Some(Subject::Proposal(id, aim)) = self.game.question().map(|question| &question.subject) else { return };
        let Some(figure) = self.view.figure(*id) else { return };
        let place = |size, pose| board.lens.to_screen(Posture::of(grid, size, pose).at);
        let mut points = vec![place(figure.size, figure.pose)];
        match aim {
            Aim::Route(poses) => points.extend(poses.iter().map(|&pose| place(figure.size, pose))),
            Aim::Figure(other) => points.extend(self.view.figure(*other).map(|other| place(other.size, other.pose))),
            Aim::Cell(cell) => points.push(board.centre(*cell)),
            Aim::Nothing => {}
        }
        points.dedup();
        board.arrow(&points, 4.0, if matches!(aim, Aim::Route(_)) { theme::GOLD } else { theme::BAD });
    }

    /// The party's areas are on the TV while they are aimed. A foe's would give its plan away.
    pub(super) fn share_aim(&mut self, ctx: &egui::Context, intent: &Intent) {
        let is_partys =
            self.options.figure.and_then(|id| self.view.figure(id)).is_some_and(|it| it.side == Side::PARTY);
        let command = match &intent.click {
            Some(Click::Send(command)) if is_partys && !intent.forecast.area.is_empty() => Some(command),
            _ => None,
        };
        if self.has_master() && self.table.as_mut().is_some_and(|table| table.aim(&mut self.game, command)) {
            ctx.request_repaint();
        }
    }

    pub(super) fn mark_table(&mut self, board: &mut Board, pointed_at: Option<Cell>) {
        if self.toggles.ruler {
            self.stroke = pointed_at.or(self.stroke.last().copied()).into_iter().collect();
        }
        let Some(table) = &self.table else { return };
        table.paint_marks(board);
        if table.top.is_one_screen {
            return table.paint_errands(board);
        }
        let Some(outline) = self.seating.glass.map(|glass| table.top.outline(glass)) else { return };
        let rect = Rect::from_min_max(board.lens.to_screen(outline.min), board.lens.to_screen(outline.max));
        board.painter.rect_stroke(rect, 0, Stroke::new(5.0, theme::INK), StrokeKind::Middle);
        board.painter.rect_stroke(rect, 0, Stroke::new(2.5, theme::SKY), StrokeKind::Middle);
        let corner = rect.intersect(board.painter.clip_rect());
        if !rect.contains_rect(board.painter.clip_rect()) && corner.is_positive() {
            theme::chip(&board.painter, corner.min + vec2(20.0, 12.0), "TV", 13.0, theme::SKY, theme::INK);
        }
    }
}
