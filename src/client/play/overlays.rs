//! What floats over the board: the preview, dice, questions, hints and the right-click menu.

use bevy_egui::egui::{
    self, Align, Align2, Color32, Context, Layout, Order, Pos2, Rect, RichText, Sense, Ui, Vec2, pos2, vec2,
};

use super::{
    super::{
        Frame,
        textures::Textures,
        theme::{self, Button},
    },
    Session,
    pointer::Intent,
};
use crate::{
    battle::{Command, Event, Forecast, Player, ShownDie},
    grid::Cell,
    map::Footing,
};

/// The part of a roll's time for which its dice tumble.
const TUMBLING: f32 = 0.3;

fn floating<T>(
    ctx: &Context,
    name: &'static str,
    pivot: Align2,
    at: Pos2,
    is_solid: bool,
    contents: impl FnOnce(&mut Ui) -> T,
) -> egui::InnerResponse<T> {
    let order = if is_solid { Order::Middle } else { Order::Foreground };
    egui::Area::new(name.into())
        .order(order)
        .pivot(pivot)
        .fixed_pos(at)
        .interactable(is_solid)
        .fade_in(false)
        .show(ctx, contents)
}

impl Session {
    /// The card beside the pointer: what a click would do and why, or what the ground is.
    pub(super) fn explain(&self, ctx: &Context, intent: &Intent, cell: Cell, at: Pos2, clearance: f32, area: Rect) {
        let ground = self.scenario.map.tile(cell).and_then(|tile| {
            let what = match tile.footing() {
                Footing::Open if tile.height > 0 => "high ground",
                Footing::Open => return None,
                Footing::Cluttered => "something to trip on",
                Footing::Pit => "it can be jumped, at a risk",
                Footing::Water => "too deep to wade",
                Footing::Low => "blocks movement, and gives some cover",
                Footing::Solid => "blocks movement and sight",
            };
            Some(format!("{}: {what}.", tile.name()))
        });
        let lying: Vec<_> = ground
            .into_iter()
            .chain(self.view.things.iter().filter(|thing| thing.at == cell).map(|thing| thing.about.clone()))
            .collect();
        if intent.title.is_empty() && intent.forecast.refusal.is_none() && lying.is_empty() {
            return;
        }
        // On the side away from the acting figure, so that it hides neither that nor the path.
        let actor = self.options.figure.and_then(|id| self.view.figure(id)).map_or(cell, |figure| figure.pose.at);
        let goes_left =
            if actor.x > cell.x { at.x - 370.0 > area.left() } else { at.x + 370.0 > ctx.viewport_rect().right() };
        let offset = clearance * if intent.forecast.lines.is_empty() { 2.0 } else { 1.0 };
        let (pivot, at) = if goes_left {
            (Align2::RIGHT_CENTER, at - vec2(offset, 0.0))
        } else {
            (Align2::LEFT_CENTER, at + vec2(offset, 0.0))
        };
        floating(ctx, "preview", pivot, at, false, |ui| {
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
        self.tray(frame, area);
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

    /// The two latest, so that one is not snatched away by the next before it can be read.
    fn hint(&mut self, frame: &mut Frame, area: Rect) {
        let (scenario, hints) = (&self.scenario, &mut self.log.hints);
        let first = hints.len().saturating_sub(2);
        if self.view.outcome.is_some() || hints[first..].iter().all(|(_, is_shown)| !is_shown) {
            return;
        }
        floating(frame.ctx, "hints", Align2::LEFT_TOP, area.left_top() + vec2(8.0, 8.0), true, |ui| {
            for (index, is_shown) in hints[first..].iter_mut().rev().filter(|(_, is_shown)| *is_shown) {
                theme::card().fill(theme::PARCHMENT).inner_margin(8).show(ui, |ui| {
                    ui.set_width(196.0);
                    ui.label(
                        RichText::new(scenario.hints.get(*index).map_or("", |hint| &hint.text))
                            .size(13.5)
                            .color(theme::INK),
                    );
                    *is_shown &=
                        !Button::new("Got it").icon("hint").at_least(0.0, 24.0).show(ui, frame.textures).clicked();
                });
            }
        });
    }

    /// The dice, and beside them any question that they have raised.
    fn tray(&mut self, frame: &mut Frame, area: Rect) {
        let is_last_event = !self.show.is_playing() || self.show.is_on_last_roll();
        let question = self.game.question().filter(|question| is_last_event && !self.is_delegated(question)).cloned();
        let dice = self
            .show
            .dice
            .as_ref()
            .filter(|_| self.show.are_dice_fresh() || question.is_some())
            .map(|(event, _)| event);
        if dice.is_none() && question.is_none() {
            return;
        }
        let done = self
            .show
            .current()
            .filter(|(event, _)| matches!(event, Event::Rolled { .. }))
            .map_or(1.0, |(_, done)| done);
        // At whichever edge is further from the action.
        let actor = self
            .show
            .actor
            .and_then(|id| self.view.figure(id))
            .zip(self.lens)
            .map(|(figure, lens)| lens.to_screen(self.posture(figure).at));
        let (pivot, at) = match actor.is_some_and(|at| at.y > area.center().y + 40.0) {
            true => (Align2::CENTER_TOP, area.center_top() + vec2(0.0, 8.0)),
            false => (Align2::CENTER_BOTTOM, area.center_bottom() - vec2(0.0, 8.0)),
        };
        let mut reply = None;
        let tray = floating(frame.ctx, "tray", pivot, at, question.is_some(), |ui| {
            let stops = question.as_ref().is_some_and(|question| question.stops);
            theme::card()
                .stroke(egui::Stroke::new(if stops { 2.0 } else { 1.0 }, if stops { theme::GOLD } else { theme::EDGE }))
                .show(ui, |ui| {
                    ui.set_width(430.0);
                    if let Some(Event::Rolled { caption, dice, result, passed, .. }) = dice {
                        ui.horizontal_wrapped(|ui| {
                            dice.iter().take(8).enumerate().for_each(|(index, shown)| {
                                die(ui, frame.textures, shown, index, (1.0 - done / TUMBLING).max(0.0))
                            });
                            ui.vertical(|ui| {
                                ui.label(theme::faint(caption));
                                let colour =
                                    passed.map_or(theme::TEXT, |passed| if passed { theme::GOOD } else { theme::BAD });
                                ui.label(theme::title(if done < TUMBLING { " " } else { result }, 19.0).color(colour));
                            });
                        });
                    }
                    let Some(question) = &question else { return };
                    ui.label(if question.stops {
                        theme::strong(&question.prompt.text)
                    } else {
                        theme::faint(&question.prompt.text)
                    });
                    ui.horizontal_wrapped(|ui| {
                        for (index, offered) in
                            question.prompt.replies.iter().enumerate().skip((!question.stops).into())
                        {
                            if Button::new(&offered.label)
                                .primary_if(question.stops && index == 0)
                                .show(ui, frame.textures)
                                .clicked()
                            {
                                reply = Some(index);
                            }
                        }
                    });
                });
        });
        // Reaching for the button holds the offer open.
        if tray.response.contains_pointer()
            && frame.ctx.input(|input| input.pointer.time_since_last_movement() < 2.0)
            && !self.toggles.skipping
        {
            self.offer_age = 0.0;
        }
        if let Some(reply) = reply {
            self.answer(reply);
        }
    }

    fn figure_menu(&mut self, frame: &mut Frame) {
        let Some((figure, at)) = self.menu.and_then(|(id, at)| Some((self.view.figure(id)?.clone(), at))) else {
            return self.menu = None;
        };
        let menu = floating(frame.ctx, "figure menu", Align2::LEFT_TOP, at, true, |ui| {
            theme::card().inner_margin(6).show(ui, |ui| {
                ui.label(theme::strong(figure.name.as_str()));
                let mut item =
                    |label: &str| Button::new(label).at_least(230.0, 28.0).show(ui, frame.textures).clicked();
                let is_up = self.view.turn.as_ref().is_some_and(|turn| turn.figures.contains(&figure.id));
                let side = self.scenario.sides.get(figure.side.index()).map_or("side", |side| side.name.as_str());
                let (player, label) = match self.player(figure.side) {
                    Player::Person => (Player::Computer, format!("Computer plays the {side}")),
                    Player::Computer => (Player::Person, format!("Take over the {side}")),
                };
                if item("Open its sheet") {
                    self.sheet = Some(figure.id);
                } else if is_up && item("Let the computer decide") {
                    self.send(Command::Delegate { figure: figure.id });
                } else if item(&label) {
                    self.send(Command::Seat { side: figure.side, player });
                } else {
                    return;
                }
                self.menu = None;
            });
        });
        if frame.ctx.input(|input| input.pointer.primary_clicked()) && !menu.response.contains_pointer() {
            self.menu = None;
        }
    }
}

fn forecast(ui: &mut Ui, title: &str, forecast: &Forecast) {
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
            ui.allocate_ui_with_layout(vec2(26.0, 14.0), Layout::right_to_left(Align::Center), |ui| {
                ui.set_width(26.0);
                ui.label(small(
                    &format!("{:+}", modifier.amount),
                    if modifier.amount < 0 { theme::BAD } else { theme::GOOD },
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

/// `tumble` runs from 1 as it is thrown to 0 at rest.
fn die(ui: &mut Ui, textures: &mut Textures, shown: &ShownDie, index: usize, tumble: f32) {
    const SIZE: f32 = 46.0;
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(SIZE), Sense::hover());
    let rect = rect.translate(vec2(-20.0 * tumble, -16.0 * (tumble * 7.0 + index as f32).sin().abs() * tumble));
    let image = egui::Image::new((textures.picture(ui.ctx(), "dice", &shown.art, SIZE), rect.size()));
    image
        .rotate(-tumble * tumble * (9.0 + index as f32 * 2.0), Vec2::splat(0.5))
        .tint(Color32::WHITE)
        .paint_at(ui, rect);
    if let Some(number) = shown.number.filter(|_| tumble < 0.25) {
        let drop = if shown.art == "d6" { 0.0 } else { 4.0 };
        ui.painter().text(
            pos2(rect.center().x, rect.center().y + drop),
            Align2::CENTER_CENTER,
            number,
            theme::bold(19.0),
            theme::INK,
        );
    }
}
