//! The story's page: a picture, a few lines, what the dice said, and the choices.

use bevy_egui::egui::{self, Color32, Rect, RichText, Sense, Ui, UiBuilder, pos2, vec2};

use super::{
    super::{
        Exit, Frame, dice,
        theme::{self, Button},
    },
    Camp, Shown,
};
use crate::{
    battle::{Event, Forecast, Id, Table, Tone},
    campaign::Journey,
    files::Name,
};

const WIDEST: f32 = 820.0;
const ROLLS_SHOWN: usize = 8;

/// One of the scene's choices.
pub struct Offer {
    index: usize,
    say: String,
    icon: &'static str,
    note: String,
    /// Each member's chances where it matters who tries, and otherwise the party's.
    tries: Vec<(Id, Forecast)>,
    is_personal: bool,
    glimpses: Vec<String>,
}

pub fn offers(journey: &mut Journey) -> Vec<Offer> {
    let campaign = std::sync::Arc::clone(&journey.campaign);
    let glimpse = |(lead, name): (&str, Option<Name>)| {
        let scene = campaign.scenes.get(name.filter(|_| journey.party().has_glimpse)?)?;
        Some(format!("{lead}: {}", scene.paragraphs.join(" ")))
    };
    let offers = journey.ways().filter(|_| journey.game().question().is_none()).map(|(index, way)| {
        let (icon, note) = match (&way.fight, &way.test) {
            (Some(fight), _) => ("attack", format!("A fight. {}", fight.orders)),
            (_, Some(test)) => (test.icon, test.words.clone()),
            _ => ("move", String::new()),
        };
        let ends = [("You foresee", Some(way.entry.to)), ("Or, if it goes ill", way.entry.otherwise)];
        let (say, is_personal) = (way.entry.say.clone(), way.test.as_ref().is_some_and(|test| test.is_personal));
        Offer {
            index,
            say,
            icon,
            note,
            tries: Vec::new(),
            is_personal,
            glimpses: ends.into_iter().filter_map(glimpse).collect(),
        }
    });
    let mut offers: Vec<_> = offers.collect();
    for offer in &mut offers {
        let members = journey.members().take(if offer.is_personal { usize::MAX } else { 1 });
        offer.tries = members.map(|id| (id, journey.chances(offer.index, id))).collect();
    }
    offers
}

/// A scrolling column in the middle, no wider than is easy to read.
pub fn column(ui: &mut Ui, salt: impl std::hash::Hash + std::fmt::Debug, contents: impl FnOnce(&mut Ui)) {
    let room = ui.available_rect_before_wrap();
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(room.shrink2(vec2((room.width() - WIDEST).max(0.0) / 2.0, 0.0))));
    egui::ScrollArea::vertical().id_salt(salt).auto_shrink(false).show(&mut ui, contents);
}

pub fn banner(ui: &mut Ui, frame: &mut Frame, picture: Option<Name>) {
    let Some(picture) = picture else { return };
    let width = ui.available_width();
    let height = (frame.ctx.viewport_rect().height() * 0.31).clamp(width * 0.19, width * 300.0 / 960.0);
    let (rect, _) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
    let crop = Rect::from_center_size(pos2(0.5, 0.5), vec2(1.0, height / width * 960.0 / 300.0));
    let texture = frame.textures.picture(frame.ctx, "scenes", picture.key(), width);
    ui.painter().add(egui::epaint::RectShape::filled(rect, 8, Color32::WHITE).with_texture(texture, crop));
}

/// The latest dice, and what has been gained or lost.
pub fn tidings(ui: &mut Ui, frame: &mut Frame, events: &[Event]) {
    let rolls: Vec<_> = events.iter().filter(|event| event.is_roll()).collect();
    ui.horizontal_wrapped(|ui| {
        for event in &rolls[rolls.len().saturating_sub(ROLLS_SHOWN)..] {
            let Event::Rolled { caption, dice, result, passed, .. } = event else { continue };
            let (rect, response) =
                ui.allocate_exact_size(vec2(dice.len().min(6) as f32 * 34.0 + 104.0, 42.0), Sense::hover());
            ui.painter().rect_filled(rect, 6, theme::PANEL);
            let place = |nth: usize| rect.left_center() + vec2(21.0 + 34.0 * nth as f32, 0.0);
            for (nth, die) in dice.iter().take(6).enumerate() {
                dice::paint(ui.painter(), frame.textures, die, Rect::from_center_size(place(nth), vec2(33.0, 33.0)));
            }
            let (at, colour) = (
                place(dice.len().min(6)) - vec2(12.0, 0.0),
                passed.map_or(theme::TEXT, |it| if it { theme::palette().good } else { theme::BAD }),
            );
            let who = theme::shortened(caption.split(':').next().unwrap_or_default(), 15);
            ui.painter().text(at, egui::Align2::LEFT_BOTTOM, who, egui::FontId::proportional(12.5), theme::FAINT);
            ui.painter().text(at, egui::Align2::LEFT_TOP, theme::shortened(result, 13), theme::bold(13.0), colour);
            response.on_hover_text(caption);
        }
    });
    let told = events.iter().filter_map(|event| match event {
        Event::Said { tone: Tone::Plain | Tone::Blow, text } => Some(text.as_str()),
        _ => None,
    });
    let told: Vec<_> = told.filter(|text| rolls.is_empty() || !text.ends_with(" check.")).collect();
    if !told.is_empty() {
        ui.label(
            RichText::new(told[told.len().saturating_sub(12)..].join(" "))
                .size(13.5)
                .color(theme::GOLD.lerp_to_gamma(theme::TEXT, 0.4)),
        );
    }
}

fn odds(forecast: &Forecast) -> String {
    forecast.chance.map_or_else(String::new, |chance| {
        format!("{}{}%", if chance.is_exact { "" } else { "about " }, chance.percent())
    })
}

impl Camp {
    pub(super) fn scene(&mut self, ui: &mut Ui, frame: &mut Frame, shown: &Shown) -> Option<Exit> {
        let campaign = std::sync::Arc::clone(&self.journey.campaign);
        let (scene, mut exit) = (campaign.scenes.get(self.journey.party().scene)?, None);
        column(ui, scene.name, |ui| {
            banner(ui, frame, scene.picture);
            ui.label(theme::title(scene.title.as_str(), 23.0));
            scene
                .paragraphs
                .iter()
                .for_each(|text| _ = ui.label(RichText::new(text).size(15.5).line_height(Some(21.0))));
            tidings(ui, frame, &self.latest);
            if self.journey.game().question().is_some() {
                theme::card().show(ui, |ui| self.question(ui, frame));
                return;
            }
            if let Some(warning) = campaign.camping.warning(self.journey.game().battle().world()) {
                ui.label(theme::strong(warning).color(theme::BAD));
            }
            shown.ways.iter().for_each(|offer| self.offer(ui, frame, offer));
            if scene.ways.is_empty() {
                ui.label(theme::title("The end", 20.0));
                exit =
                    Button::new("Leave the story").primary().show(ui, frame.textures).clicked().then_some(Exit::Menu);
            }
        });
        exit
    }

    pub(super) fn question(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let Some(question) = self.journey.game().question().cloned() else { return };
        ui.set_width(ui.available_width());
        for (nth, line) in question.prompt.text.lines().enumerate() {
            ui.label(if nth == 0 { theme::strong(line) } else { theme::faint(line) });
        }
        ui.horizontal_wrapped(|ui| {
            for (reply, button) in question.prompt.buttons() {
                if Button::new(&button.label).primary_if(reply == question.advice).show(ui, frame.textures).clicked() {
                    self.act(|journey| journey.answer(reply));
                }
            }
        });
    }

    fn offer(&mut self, ui: &mut Ui, frame: &mut Frame, offer: &Offer) {
        let Some((first, whole)) = offer.tries.first() else { return };
        let mut taken = None;
        let mut contents = |ui: &mut Ui, frame: &mut Frame| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.horizontal_wrapped(|ui| {
                theme::icon(ui, frame.textures, offer.icon, 20.0);
                ui.label(RichText::new(&offer.say).font(theme::bold(15.0)).color(theme::TEXT));
                // An empty label would send the next back to the start of the line.
                let said = [theme::faint(&offer.note), theme::strong(odds(whole)).color(theme::GOLD)];
                let why = whole.refusal.iter().map(|why| theme::faint(why.to_string()).color(theme::BAD));
                let shown = said.into_iter().chain(why).take(if offer.is_personal { 1 } else { 3 });
                shown.filter(|text| !text.is_empty()).for_each(|text| _ = ui.label(text));
            });
            offer.glimpses.iter().for_each(|text| _ = ui.label(theme::faint(text).color(theme::SKY)));
            if offer.is_personal {
                ui.horizontal_wrapped(|ui| taken = self.volunteers(ui, frame, offer));
            }
        };
        let is_button = !offer.is_personal && whole.refusal.is_none();
        let plate =
            ui.scope_builder(UiBuilder::new().sense(if is_button { Sense::click() } else { Sense::hover() }), |ui| {
                let is_lit = is_button && ui.response().hovered();
                let (fill, edge) = (
                    if is_button { theme::RAISED } else { theme::PANEL },
                    if is_lit { theme::GOLD } else { theme::EDGE },
                );
                egui::Frame::new()
                    .fill(fill)
                    .stroke((1.0, edge))
                    .corner_radius(6)
                    .inner_margin(8)
                    .show(ui, |ui| contents(ui, frame));
            });
        if is_button {
            super::super::probe::note("button", plate.response.rect.center(), || {
                format!("{}: {}", offer.icon, offer.say)
            });
        }
        if let Some(id) = taken.or(plate.response.clicked().then_some(*first)) {
            self.act(|journey| journey.choose(offer.index, id));
        }
    }

    fn volunteers(&self, ui: &mut Ui, frame: &mut Frame, offer: &Offer) -> Option<Id> {
        ui.label(theme::faint("Who tries?"));
        let volunteer = |(id, forecast): &&(Id, Forecast)| {
            let label = format!("{} {}", self.journey.game().battle().world().name(*id), odds(forecast));
            let reasons = forecast
                .modifiers
                .iter()
                .map(ToString::to_string)
                .chain(forecast.notes.iter().chain(&forecast.warnings).cloned());
            let tip =
                forecast.refusal.as_ref().map_or_else(|| reasons.collect::<Vec<_>>().join("\n"), ToString::to_string);
            let button = Button::new(&label).dim(forecast.refusal.is_some()).show(ui, frame.textures);
            button.on_hover_text(tip).clicked() && forecast.refusal.is_none()
        };
        offer.tries.iter().filter(volunteer).last().map(|(id, _)| *id)
    }
}
