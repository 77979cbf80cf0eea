//! What floats over the board: the preview and hints.

use bevy_egui::egui::{self, Align, Align2, Context, Layout, Order, Pos2, Rect, RichText, Ui, Vec2, vec2};

use super::{
    super::{
        Frame,
        log::Reading,
        probe,
        theme::{self, Button},
    },
    Session,
    pointer::Intent,
    side_panel::BODY_SIDE,
};
use crate::{
    battle::{Event, FigureView, Forecast},
    grid::Cell,
    map::{Footing, WallKind},
};

/// About the room that one hint takes, and a standee's head under it.
const HINT: Vec2 = vec2(240.0, 170.0);

pub fn floating(name: &'static str, pivot: Align2, at: Pos2, is_solid: bool) -> egui::Area {
    let order = if is_solid { Order::Middle } else { Order::Foreground };
    egui::Area::new(name.into()).order(order).pivot(pivot).fixed_pos(at).interactable(is_solid).fade_in(false)
}

impl Session {
    /// The card beside the pointer: what a click would do and why, or what the ground is.
    pub(super) fn explain(&self, ctx: &Context, intent: &Intent, cell: Cell, at: Pos2, clearance: f32, area: Rect) {
        let ground = self.scenario.map.tile(cell).and_then(|tile| {
            let what = match tile.footing() {
                Footing::Open if tile.height > 0 => "high ground",
                Footing::Open => return None,
                footing => self.scenario.rules.ground(footing),
            };
            Some(format!("{}: {what}.", tile.name()))
        });
        let map = &self.scenario.map;
        let is_side = |beyond| map.grid.direction(cell, beyond).and_then(|way| map.grid.edge(cell, way)).is_some();
        let doors = map.crossings(cell).iter().filter(|(beyond, _)| is_side(*beyond)).filter_map(|&(beyond, id)| {
            let state = match map.wall(id)?.kind {
                WallKind::Door | WallKind::LockedDoor if self.view.open_doors.contains(&id) => "an open door",
                WallKind::LockedDoor => "a locked door",
                WallKind::Door => "a shut door. Opening it takes an action",
                WallKind::Wall | WallKind::Doorway => return None,
            };
            Some(format!("{}: {state}.", map.grid.bearing(cell, beyond)))
        });
        let lying: Vec<_> = ground
            .into_iter()
            .chain(doors)
            .chain(self.view.things.iter().filter(|thing| thing.at == cell).map(|thing| thing.about.clone()))
            .collect();
        if intent.title.is_empty() && intent.forecast.refusal.is_none() && lying.is_empty() {
            return;
        }
        // On the side away from the acting figure, so that it hides neither that nor the path.
        let actor = self.options.figure.and_then(|id| self.view.figure(id)).map_or(cell, |figure| figure.pose.at);
        // Nor must it hide the target's body, at the right of the side panel.
        let has_body = self.hovered.and_then(|id| self.view.figure(id)).is_some_and(|it| !it.portrait.body.is_empty());
        let right = ctx.viewport_rect().right() - if has_body { BODY_SIDE } else { 0.0 };
        let goes_left = if map.grid.centre(actor).x > map.grid.centre(cell).x {
            at.x - 370.0 > area.left()
        } else {
            at.x + 370.0 > right
        };
        let offset = clearance * if intent.forecast.lines.is_empty() { 2.0 } else { 1.0 };
        let centre = at;
        let (pivot, at) = if goes_left {
            (Align2::RIGHT_CENTER, at - vec2(offset, 0.0))
        } else {
            (Align2::LEFT_CENTER, at + vec2(offset, 0.0))
        };
        // The card of a move or an area keeps to a corner, since all the ground round it matters.
        let target = self.hovered.and_then(|id| self.view.figure(id)).map(|it| it.cells()).unwrap_or_default();
        let has_area = intent.forecast.area.iter().any(|cell| !target.contains(cell));
        let corner = match (centre.x > area.right() - 400.0, centre.y > area.center().y) {
            (true, _) if has_area => Align2::LEFT_BOTTOM,
            (true, true) => Align2::RIGHT_TOP,
            _ => Align2::RIGHT_BOTTOM,
        };
        let is_aside = has_area || (self.hovered.is_none() && !intent.title.is_empty());
        let (pivot, at) = if is_aside { (corner, corner.pos_in_rect(&area.shrink(8.0))) } else { (pivot, at) };
        // Any question is under the board, and must stay readable.
        let room = ctx.viewport_rect().with_max_y(area.bottom());
        floating("preview", pivot, at, false).constrain_to(room).show(ctx, |ui| {
            theme::card().inner_margin(8).show(ui, |ui| {
                ui.set_max_width(235.0);
                ui.spacing_mut().item_spacing.y = 2.0;
                forecast(ui, &intent.title, &intent.forecast);
                lying.iter().for_each(|line| drop(ui.label(theme::faint(line))));
            });
        });
    }

    pub(super) fn overlays(&mut self, frame: &mut Frame, area: Rect) {
        self.hint(frame, area);
        self.figure_menu(frame);
        if let Some((Event::Phase { round, .. }, done)) = self.show.current() {
            let opacity = (done.min(1.0 - done) * 5.0).min(1.0);
            let painter = frame.ctx.layer_painter(egui::LayerId::new(Order::Middle, "banner".into()));
            painter.rect_filled(
                Rect::from_center_size(area.center(), vec2(area.width(), 64.0)),
                0,
                theme::TABLE.gamma_multiply(0.75 * opacity),
            );
            theme::outlined(
                &painter,
                area.center(),
                &format!("Round {round}"),
                theme::display(36.0),
                theme::GOLD.gamma_multiply(opacity),
            );
        }
    }

    fn hint(&mut self, frame: &mut Frame, area: Rect) {
        let (unread, acting) = (self.log.hints_on_show().count(), self.spotlight());
        let hidden = |&(count, corner): &(usize, Align2)| -> usize {
            let rect = corner.align_size_within_rect(HINT * vec2(1.0, count as f32), area);
            let is_under = |figure: &&FigureView| {
                self.lens.is_some_and(|lens| rect.contains(lens.to_screen(self.posture(figure).at)))
            };
            self.view.figures.iter().filter(is_under).map(|figure| if acting == Some(figure.id) { 10 } else { 1 }).sum()
        };
        let corners = [Align2::LEFT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_TOP, Align2::RIGHT_BOTTOM];
        let layouts = [unread, 1].into_iter().flat_map(|count| corners.map(|corner| (count, corner)));
        let (count, corner) = layouts.min_by_key(hidden).unwrap_or((1, Align2::LEFT_TOP));
        let (scenario, log) = (&self.scenario, &mut self.log);
        if self.view.outcome.is_some() || self.table.is_some() || log.hints_on_show().next().is_none() {
            return;
        }
        floating("hints", corner, corner.pos_in_rect(&area.shrink(8.0)), true).show(frame.ctx, |ui| {
            for (index, reading) in log.hints_on_show().take(count) {
                theme::card().fill(theme::PARCHMENT).inner_margin(8).show(ui, |ui| {
                    ui.set_width(196.0);
                    probe::note("hint", ui.cursor().min, || index.to_string());
                    ui.label(
                        RichText::new(scenario.hints.get(*index).map_or("", |hint| &hint.text))
                            .size(13.5)
                            .color(theme::INK),
                    );
                    let button = Button::new("Got it").icon("hint").at_least(0.0, 24.0).show(ui, frame.textures);
                    *reading = if button.clicked() { Reading::Done } else { Reading::Shown };
                });
            }
        });
    }
}

pub(super) fn forecast(ui: &mut Ui, title: &str, forecast: &Forecast) {
    let small = |text: &str, colour| RichText::new(text).size(13.0).color(colour);
    if !title.is_empty() {
        ui.horizontal(|ui| {
            if let Some(chance) = forecast.chance {
                ui.label(theme::title(
                    format!("{}{}%", if chance.is_exact { "" } else { "about " }, chance.percent()),
                    22.0,
                ));
            }
            ui.label(theme::strong(title));
        });
    }
    if let Some(refusal) = &forecast.refusal {
        return drop(ui.label(small(&refusal.0, theme::BAD)));
    }
    if !forecast.needs.is_empty() {
        let exactly = forecast
            .chance
            .filter(|chance| chance.is_exact)
            .map_or_else(String::new, |chance| format!("  (exactly {})", chance.of_success));
        ui.label(small(&format!("{}{exactly}", forecast.needs), theme::TEXT));
    }
    for modifier in &forecast.modifiers {
        ui.horizontal(|ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            ui.allocate_ui_with_layout(vec2(32.0, 14.0), Layout::right_to_left(Align::Center), |ui| {
                ui.set_width(32.0);
                ui.label(small(
                    &format!("{:+}", modifier.amount),
                    if modifier.amount < 0 { theme::BAD } else { theme::palette().good },
                ));
            });
            ui.label(small(modifier.reason, theme::FAINT));
        });
    }
    forecast.notes.iter().for_each(|note| drop(ui.label(small(note, theme::FAINT))));
    if !forecast.effect.is_empty() {
        ui.label(small(&forecast.effect, theme::TEXT));
    }
    forecast.warnings.iter().for_each(|warning| drop(ui.label(small(warning, theme::GOLD))));
}
