//! What is marked on the board for the player: reach, paths, threat, lines of sight and odds.

use bevy_egui::egui::{Color32, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};

use super::{
    super::{
        board::{Board, Posture},
        probe, theme,
    },
    Session,
    pointer::Intent,
};
use crate::{
    battle::{Aims, Emphasis, FigureView, Id, Pace, Player, Reply, Role, Stance},
    grid::{Cell, Pose},
};

const WIDE_REACH: usize = 50;
const MOST_COLOURED: usize = 80;
const MOST_SIGNS: usize = 12;
const MOST_GOLD_SITES: usize = 24;
const RISK: Color32 = Color32::from_rgb(255, 170, 40);

/// The cells that can be aimed at. Many get one line round them, or an area could not be told from them.
fn mark_sites(board: &Board, cells: &[Cell]) {
    let is_wide = cells.len() > MOST_GOLD_SITES;
    for &cell in cells {
        match is_wide {
            true => board.fill(cell, 0.94, Color32::WHITE.gamma_multiply(0.14), Stroke::NONE),
            false => board.fill(cell, 0.9, theme::GOLD.gamma_multiply(0.3), Stroke::new(1.5, theme::GOLD)),
        }
        probe::note("site", board.centre(cell), String::new);
    }
    if is_wide {
        board.outline(cells, Stroke::new(2.5, Color32::from_white_alpha(210)));
    }
}

impl Session {
    /// Whether a click on this cell means something to the choice in hand.
    pub(super) fn is_wanted(&self, cell: Cell) -> bool {
        self.route_to(cell).is_some()
            || self
                .options
                .armed()
                .is_some_and(|choice| matches!(&choice.aims, Aims::Cell(cells) if cells.contains(&cell)))
    }

    fn is_foe(&self, figure: &FigureView) -> bool {
        figure.portrait.stance != Stance::Out
            && self
                .view
                .turn
                .as_ref()
                .map_or(self.player(figure.side) == Player::Computer, |turn| turn.side != figure.side)
    }

    pub(super) fn mark_ground(&mut self, board: &mut Board, intent: &Intent, cell: Option<Cell>) {
        if self.is_busy() || self.tool.is_some() {
            return;
        }
        // Whatever is about to be aimed matters more than where the figure could go.
        let is_aiming = intent.forecast.chance.is_some();
        self.mark_threat(board, is_aiming);
        self.mark_reach(board, is_aiming);
        let aimed_cells = self
            .options
            .armed()
            .and_then(|choice| if let Aims::Cell(cells) = &choice.aims { Some(cells.clone()) } else { None });
        let asked_cells = self.game.question_for(self.audience).map(|question| {
            // A reply that names a large figure's cell means all of it.
            let whole = |cell| {
                self.figure_on(cell, None)
                    .and_then(|id| self.view.figure(id))
                    .map_or([cell][..].into(), FigureView::cells)
            };
            question.prompt.replies.iter().filter_map(|reply| reply.cell).flat_map(whole).collect()
        });
        mark_sites(board, &aimed_cells.or(asked_cells).unwrap_or_default());
        self.tableau().paint_area(board, &intent.forecast);
        let planned = intent.path.as_ref().and_then(|(id, path)| Some((self.view.figure(*id)?, *path.last()?)));
        let is_turning = self.options.ground_choice().is_some_and(|choice| choice.role == Role::Turn);
        let shown = self
            .hovered
            .or(self.just_moved)
            .or(self.options.figure.filter(|_| is_turning))
            .and_then(|id| self.view.figure(id));
        if let Some((figure, pose)) = planned
            .or(shown.filter(|figure| figure.portrait.stance >= Stance::Standing).map(|figure| (figure, figure.pose)))
        {
            self.mark_zones(board, figure, pose);
        }
        if let Some((figure, path)) = intent.path.as_ref().and_then(|(id, path)| Some((self.view.figure(*id)?, path))) {
            let points = [figure.pose]
                .into_iter()
                .chain(path.iter().copied())
                .map(|pose| board.lens.to_screen(Posture::of(board.map.grid, figure.size, pose).at));
            let mut points: Vec<_> = points.collect();
            points.dedup();
            board.painter.add(Shape::line(points.clone(), Stroke::new(6.5, theme::INK)));
            board.painter.add(Shape::line(points.clone(), Stroke::new(3.5, theme::GOLD)));
            for &point in points.iter().skip(1) {
                board.painter.circle(point, 4.5, theme::GOLD, Stroke::new(1.5, theme::INK));
            }
        }
        if let Some(cell) = cell {
            board.fill(cell, 0.97, Color32::TRANSPARENT, Stroke::new(2.0, Color32::WHITE));
        }
    }

    /// Hatched where a foe could strike after moving; solid where it threatens now.
    fn mark_threat(&mut self, board: &Board, is_aiming: bool) {
        let is_planning = !is_aiming && (!self.options.routes.is_empty() || self.options.choices.is_empty());
        let is_asked = |figure: &&FigureView| {
            self.is_foe(figure) && (self.toggles.threat || (is_planning && self.hovered == Some(figure.id)))
        };
        let foes: Vec<Id> = self.view.figures.iter().filter(is_asked).map(|figure| figure.id).collect();
        let (mut now, mut later) = (Vec::new(), Vec::new());
        for threat in foes.into_iter().map(|id| self.options.threat(&self.game, id)) {
            now.extend(threat.now);
            later.extend(threat.after_moving);
        }
        for cells in [&mut now, &mut later] {
            cells.retain(|&cell| self.tableau().knows(cell));
            cells.sort_unstable();
            cells.dedup();
        }
        for &cell in later.iter().filter(|&&cell| board.is_visible(cell)) {
            for shift in [-30.0, 0.0, 30.0] {
                let (middle, half) = (
                    board.centre(cell) + Vec2::splat(board.scaled(shift) * 0.7),
                    vec2(1.0, -1.0) * board.scaled(36.0 - f32::abs(shift) * 0.25),
                );
                board.painter.line_segment(
                    [middle - half, middle + half],
                    Stroke::new(board.scaled(6.0), theme::palette().danger.gamma_multiply(0.42)),
                );
            }
        }
        board.outline(&later, Stroke::new(2.5, theme::palette().danger));
        now.iter().for_each(|&cell| board.fill(cell, 1.0, theme::palette().danger.gamma_multiply(0.4), Stroke::NONE));
    }

    fn mark_reach(&mut self, board: &mut Board, is_faint: bool) {
        let Some(size) = self.options.figure.and_then(|id| self.view.figure(id)).map(|figure| figure.size) else {
            return;
        };
        let ends = self.options.routes.iter().filter_map(|route| Some((size.cells(*route.poses.last()?), route)));
        let mut ends: Vec<_> =
            ends.flat_map(|(cells, route)| cells.into_iter().map(move |cell| (cell, route))).collect();
        // The shape of the reach would give away ground that nobody has seen.
        ends.retain(|(cell, _)| self.tableau().knows(*cell));
        ends.sort_by_key(|(cell, _)| *cell);
        ends.dedup_by_key(|(cell, _)| *cell);
        // A wide reach gets one line round it, since a line round each cell would hide the map.
        let is_wide = ends.len() > WIDE_REACH;
        if is_wide && !is_faint {
            let own = self.view.figures.iter().flat_map(|figure| figure.cells()).filter(|&cell| {
                board.map.grid.neighbours(cell).any(|next| ends.binary_search_by_key(&next, |(cell, _)| *cell).is_ok())
            });
            let region: Vec<Cell> = ends.iter().map(|(cell, _)| *cell).chain(own).collect();
            board.outline(&region, Stroke::new(2.5, Color32::from_white_alpha(210)));
        }
        // So many warning signs would hide the board, and a tint says as much.
        let is_beset = ends.iter().filter(|(_, route)| route.is_risky).count() > MOST_SIGNS;
        // Where most of the map is in reach, even the tints must be faint.
        let is_flooded = ends.iter().filter(|(_, it)| it.pace == Pace::Short || it.is_risky).count() > MOST_COLOURED;
        for &(cell, route) in &ends {
            let (kind, colour, strength) = match route.pace {
                Pace::Short => ("step", Color32::from_rgb(60, 160, 255), 0.62),
                Pace::Full => ("run", Color32::WHITE, 0.36),
                Pace::Stopped => ("stop", theme::palette().danger, 0.6),
            };
            let is_tinted = is_beset && route.is_risky;
            let colour = if is_tinted && route.pace != Pace::Stopped { RISK } else { colour };
            let colour = colour.gamma_multiply(if is_faint { 0.25 } else { 1.0 });
            match route.pace {
                Pace::Full if is_flooded && !is_tinted => {}
                Pace::Short | Pace::Full if is_flooded => {
                    board.fill(cell, 0.94, colour.gamma_multiply(0.14), Stroke::NONE)
                }
                Pace::Full if is_wide && !is_tinted => board.fill(cell, 0.94, colour.gamma_multiply(0.2), Stroke::NONE),
                _ => {
                    board.fill(cell, 0.9, colour.gamma_multiply(strength), Stroke::new(1.5, colour.gamma_multiply(0.9)))
                }
            }
            let icon = if route.is_risky && !is_tinted {
                Some("surprised")
            } else {
                (route.pace == Pace::Stopped).then_some("embattled")
            };
            if let Some(icon) = icon.filter(|_| route.cost > 0 && !is_faint) {
                let rect = Rect::from_center_size(board.centre(cell), Vec2::splat(board.scaled(44.0).round()));
                board.textures.paint(&board.painter, "icons", icon, rect, Color32::from_white_alpha(170));
            }
            if route.cost > 0 {
                probe::note(kind, board.centre(cell), || route.cost.to_string());
            }
        }
    }

    fn mark_zones(&self, board: &Board, figure: &FigureView, pose: Pose) {
        let battle = self.battle();
        for mut zone in battle.rules().zones(battle.world(), figure.id, pose) {
            let (colour, width) = match zone.emphasis {
                Emphasis::Strong => (theme::PARCHMENT, 2.5),
                Emphasis::Middling => (theme::GOLD, 1.2),
                Emphasis::Weak => (theme::BAD, 1.2),
            };
            zone.cells.retain(|&cell| self.tableau().knows(cell));
            zone.cells.retain(|&cell| {
                if zone.is_outline { board.map.index(cell).is_some() } else { board.map.is_walkable(cell) }
            });
            if zone.is_outline {
                board.outline(&zone.cells, Stroke::new(width + 2.0, theme::INK.gamma_multiply(0.6)));
                board.outline(&zone.cells, Stroke::new(width, colour));
                // Named once, on the row furthest from the figure, since one edge may be cut off by the map's.
                let away = |cell: &Cell| board.centre(*cell) - board.centre(pose.at);
                let named = zone
                    .cells
                    .iter()
                    .copied()
                    .max_by_key(|cell| ((away(cell).y + 2.0).abs() as i32, -away(cell).x.abs() as i32));
                zone.cells = named.into_iter().collect();
            }
            for cell in zone.cells {
                if !zone.is_outline {
                    board.fill(cell, 0.78, Color32::TRANSPARENT, Stroke::new(width, colour));
                }
                let font = theme::bold(board.scaled(21.0).clamp(10.0, 14.0).round());
                theme::outlined(
                    &board.painter,
                    board.centre(cell) + vec2(0.0, board.scaled(28.0)),
                    zone.word,
                    font,
                    colour,
                );
            }
        }
    }

    pub(super) fn mark_air(&mut self, board: &mut Board, intent: &Intent, cell: Option<Cell>, shows_names: bool) {
        for &(line, is_blocked) in &intent.forecast.lines {
            let ends = [board.point(line.0), board.point(line.1)];
            board.painter.line_segment(ends, Stroke::new(4.5, theme::INK.gamma_multiply(0.7)));
            match is_blocked {
                true => board.painter.extend(Shape::dashed_line(&ends, Stroke::new(2.5, theme::BAD), 9.0, 6.0)),
                false => board.painter.extend([Shape::line_segment(ends, Stroke::new(2.5, theme::palette().good))]),
            }
        }
        let question = self.shown_question().and_then(|_| self.game.question_for(self.audience));
        let replies = question.map(|question| question.prompt.replies).unwrap_or_default();
        for figure in self.view.figures.clone().iter().filter(|figure| board.is_visible(figure.pose.at)) {
            // Tags stay inside the figure's own cell, so that they cannot be taken for a neighbour's.
            let centre = board.lens.to_screen(self.posture(figure).at);
            let is_aimable =
                !self.is_busy() && self.view.turn.is_some() && (self.options.armed.is_some() || self.is_foe(figure));
            let forecast = is_aimable
                .then(|| self.options.against(&mut self.game, figure.id))
                .flatten()
                .map(|(.., forecast)| forecast);
            if let Some(forecast) = forecast.filter(|forecast| forecast.refusal.is_none()) {
                let sign = if forecast.warnings.is_empty() { "✔" } else { "!" };
                let odds = forecast.chance.map_or_else(|| sign.into(), |chance| format!("{}%", chance.percent()));
                theme::chip(&board.painter, centre - vec2(0.0, 1.0), &odds, 12.0, theme::GOLD, theme::INK);
                probe::note("target", centre, || figure.name.to_string());
            }
            // A question's buttons name figures, and namesakes look alike.
            let is_offered = |reply: &Reply| reply.cell.is_some_and(|cell| figure.cells().contains(&cell));
            if let Some(number) = figure.number().filter(|_| !shows_names && replies.iter().any(is_offered)) {
                theme::chip(&board.painter, centre - vec2(0.0, 1.0), number, 13.0, theme::GOLD, theme::INK);
            }
            if shows_names {
                theme::chip(
                    &board.painter,
                    centre - vec2(0.0, 17.0),
                    figure.name.as_str(),
                    10.5,
                    theme::side_colour(figure.side),
                    Color32::WHITE,
                );
            }
        }
        self.tableau().paint_caught(board, &intent.forecast, |figure| self.is_foe(figure));
        for &peril in intent.forecast.perils.iter().filter(|&&cell| self.tableau().knows(cell)) {
            theme::chip(
                &board.painter,
                board.centre(peril) + vec2(0.0, board.scaled(34.0)),
                " ! ",
                14.0,
                theme::palette().danger,
                Color32::WHITE,
            );
            probe::note("peril", board.centre(peril), String::new);
        }
        if let Some((from, to)) = self.measuring_from.zip(cell) {
            board.ruler(from, to);
        }
    }

    /// One click to any facing, round the figure that has just moved.
    pub(super) fn turn_arrows(&mut self, ui: &Ui, board: &Board) {
        let Some(figure) = self
            .just_moved
            .and_then(|id| self.view.figure(id))
            .filter(|figure| !figure.size.is_large() && !self.is_busy())
            .cloned()
        else {
            return;
        };
        for facing in board.map.grid.facings().filter(|&facing| facing != figure.pose.facing) {
            let Some(command) = self.turning(figure.id, facing) else { return };
            let posture = Posture::of(board.map.grid, figure.size, Pose { facing, ..figure.pose });
            // The lower corners hold its hit points, and the words on the ground are further out.
            let out = if posture.faces_a_lower_corner() { 78.0 } else { 60.0 };
            let (at, radius) =
                (board.lens.to_screen(posture.at + posture.ahead * out), board.scaled(15.0).clamp(7.0, 11.0));
            let response = ui.interact(
                Rect::from_center_size(at, Vec2::splat(radius * 2.0)).intersect(board.painter.clip_rect()),
                ui.id().with(facing),
                Sense::CLICK,
            );
            board.painter.circle(
                at,
                radius,
                if response.hovered() { theme::GOLD } else { theme::PANEL },
                Stroke::new(1.0, theme::GOLD),
            );
            board.arrowhead(at + posture.ahead * radius * 0.9, posture.ahead, radius * 1.45, theme::TEXT);
            probe::note("turn", at, || facing.0.to_string());
            if response.on_hover_text(format!("Turn {} this way (Shift+click a cell)", figure.name)).clicked() {
                return self.send(command);
            }
        }
    }
}
