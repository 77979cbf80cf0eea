//! The dice, and beside them any question. They take the action bar's place, so they hide nothing on the board.

use bevy_egui::egui::{self, Color32, Sense, Ui, Vec2, vec2};

use super::{
    super::{
        Frame, dice,
        textures::Textures,
        theme::{self, Button},
    },
    Dialog, Session,
    flow::WAIVE,
};
use crate::battle::{Audience, Event, Player, Question, ShownDie, Subject};

/// The part of a roll's time for which its dice tumble.
const TUMBLING: f32 = 0.3;
/// The room for the buttons that follow the replies.
const ASIDE: f32 = 280.0;

impl Session {
    /// The open question, once the show has caught up with it.
    pub(super) fn shown_question(&self) -> Option<&Question> {
        self.game
            .question()
            .filter(|_| !self.show.is_playing() || self.show.is_on_last_roll())
            .filter(|question| self.ready_reply(question).is_none())
    }

    pub(super) fn has_tray(&self) -> bool {
        self.shown_question().is_some() || (self.is_busy() && self.show.are_dice_fresh())
    }

    /// Dice whose result has been told already would seem to belong to the question.
    pub(super) fn is_about_dice(&self) -> bool {
        let events = self.game.events_from(self.game.history().done).flatten();
        let is_telling = |event: &&Event| matches!(event.told_to(Audience::Master), Some(Event::Said { .. }));
        events.filter(|event| event.is_roll() || is_telling(event)).last().is_some_and(Event::is_roll)
    }

    pub(super) fn tray(&mut self, ui: &mut Ui, frame: &mut Frame) {
        // Reaching for the button holds the offer open.
        if ui.rect_contains_pointer(ui.max_rect()) && ui.input(|input| input.pointer.time_since_last_movement() < 1.5) {
            self.offer_age = self.offer_age.min(0.0);
        }
        let question = self.shown_question().and_then(|_| self.game.question_for(self.audience));
        if question.as_ref().is_none_or(|question| self.is_about_dice() && question.throw().is_none()) {
            self.dice(ui, frame);
        }
        let Some(question) = question else { return };
        let rect = ui.available_rect_before_wrap().shrink2(vec2(14.0, 4.0));
        let mut ui = ui.new_child(
            egui::UiBuilder::new()
                .id(egui::Id::new("question"))
                .max_rect(rect)
                .layout(egui::Layout::top_down(egui::Align::Min)),
        );
        if let Some(throw) = question.throw() {
            return self.ask_for_dice(&mut ui, frame, &question, throw);
        }
        let heading = |text: &str| if question.stops { theme::title(text, 16.0) } else { egui::RichText::new(text) };
        match question.prompt.text.split_once('\n') {
            // A third line would push the replies out of sight.
            Some((first, detail)) => {
                ui.add(egui::Label::new(heading(first)).truncate());
                ui.add(egui::Label::new(egui::RichText::new(detail).size(13.0)).truncate());
            }
            None => drop(ui.label(heading(&question.prompt.text))),
        }
        let least_width = if question.prompt.is_crowded() { 36.0 } else { 110.0 };
        let width = |label: &str| ui.painter().layout_no_wrap(label.into(), theme::bold(14.0), theme::TEXT).size().x;
        let captions = question.prompt.buttons().map(|(_, reply)| question.prompt.caption(reply));
        let row: f32 = captions.map(|caption| (width(caption) + 16.0).max(least_width)).sum();
        // Two rows fit only if they are low.
        let height = if row + ASIDE > ui.available_width() { 24.0 } else { 30.0 };
        let replies = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for (index, reply) in question.prompt.buttons().skip((!question.stops).into()) {
                let caption = question.prompt.caption(reply);
                let button = Button::new(caption)
                    .primary_if(question.stops && index == question.advice)
                    .at_least(least_width, height)
                    .show(ui, frame.textures);
                if !question.stops {
                    let left = (1.0 - self.offer_age / self.offer_lingers()).clamp(0.0, 1.0);
                    let fuse = button.rect.shrink(3.0);
                    ui.painter().rect_filled(
                        fuse.with_min_y(fuse.bottom() - 2.0).with_max_x(fuse.left() + fuse.width() * left),
                        1,
                        theme::GOLD,
                    );
                }
                let button = if caption == reply.label { button } else { button.on_hover_text(&reply.label) };
                if button.clicked() {
                    self.answer(index);
                }
            }
            if self.can_waive(&question) {
                let button = Button::new(WAIVE).at_least(0.0, height).show(ui, frame.textures);
                if button.on_hover_text("Decline it now, and until the next round").clicked() {
                    self.waive();
                }
                let button =
                    Button::new("Standing orders…").icon("repeat").at_least(0.0, height).show(ui, frame.textures);
                if button.on_hover_text("Have questions like this one answered for you").clicked() {
                    self.dialog = Some(Dialog::Menu);
                }
            }
            if let Subject::Proposal(figure, _) = question.subject
                && Button::new("Change it")
                    .icon("gavel")
                    .at_least(110.0, 30.0)
                    .show(ui, frame.textures)
                    .on_hover_text("Decide for this figure yourself")
                    .clicked()
            {
                self.steer_figure(figure);
            }
        };
        egui::ScrollArea::vertical().min_scrolled_height(20.0).show(&mut ui, |ui| ui.horizontal_wrapped(replies));
    }

    fn dice(&self, ui: &mut Ui, frame: &mut Frame) {
        let Some((Event::Rolled { figure, caption, dice, result, passed }, _)) = &self.show.dice else { return };
        let done = self
            .show
            .current()
            .filter(|(event, _)| matches!(event, Event::Rolled { .. }))
            .map_or(1.0, |(_, done)| done);
        ui.add_space(14.0);
        for (index, shown) in dice.iter().take(7).enumerate() {
            die(ui, frame.textures, shown, index, (1.0 - done / TUMBLING).max(0.0));
        }
        // A foe's success is bad news.
        let is_foe = figure
            .and_then(|id| self.view.figure(id))
            .is_some_and(|figure| self.player(figure.side) == Player::Computer);
        let colour =
            passed.map_or(theme::TEXT, |passed| if passed == is_foe { theme::BAD } else { theme::palette().good });
        ui.vertical(|ui| {
            ui.add_space(6.0);
            ui.label(theme::title(if done < TUMBLING { " " } else { result }, 22.0).color(colour));
            ui.add(egui::Label::new(egui::RichText::new(caption).size(13.0)).extend());
        });
    }
}

/// `tumble` runs from 1 as it is thrown to 0 at rest.
fn die(ui: &mut Ui, textures: &mut Textures, shown: &ShownDie, index: usize, tumble: f32) {
    const SIZE: f32 = 58.0;
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(SIZE), Sense::hover());
    let rect = rect.translate(vec2(-20.0 * tumble, -16.0 * (tumble * 7.0 + index as f32).sin().abs() * tumble));
    let image = egui::Image::new((textures.picture(ui.ctx(), "dice", &shown.art, SIZE), rect.size()));
    image
        .rotate(-tumble * tumble * (9.0 + index as f32 * 2.0), Vec2::splat(0.5))
        .tint(Color32::WHITE)
        .paint_at(ui, rect);
    if tumble < 0.25 {
        dice::number(ui.painter(), shown, rect);
    }
}
