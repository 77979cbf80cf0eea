//! The party, down the side of the screen.

use bevy_egui::egui::{self, Sense, Ui, UiBuilder, vec2};

use super::{
    super::{
        Frame, board, probe,
        theme::{self, Button},
    },
    Camp, Dialog, Shown,
    heroes::Recruiting,
};
use crate::battle::{FigureView, Id, Joining, Refusal, Stance, View};

/// A figure with its health and a line about it. True if it was clicked.
pub fn card(ui: &mut Ui, frame: &mut Frame, figure: &FigureView, line: &str, is_selected: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 76.0), Sense::click());
    let edge = if is_selected || response.hovered() { (1.5, theme::GOLD) } else { (1.0, theme::RAISED) };
    ui.painter().rect(rect, 7, if is_selected { theme::RAISED } else { theme::TABLE }, edge, egui::StrokeKind::Inside);
    let picture = egui::Rect::from_min_size(
        rect.min + vec2(5.0, 5.0),
        vec2(if rect.width() < 200.0 { 38.0 } else { 58.0 }, 66.0),
    );
    let is_out = figure.portrait.stance == Stance::Out;
    board::likeness(ui.painter(), frame.textures, figure, picture, is_out);
    let words = egui::Rect::from_min_max(picture.right_top() + vec2(7.0, 1.0), rect.max - vec2(7.0, 3.0));
    let mut words = ui.new_child(UiBuilder::new().max_rect(words).layout(egui::Layout::top_down(egui::Align::Min)));
    words.add(egui::Label::new(theme::strong(figure.name.as_str())).truncate());
    match figure.portrait.badges.first().filter(|_| is_out) {
        Some(fate) => {
            _ = words.colored_label(
                theme::BAD,
                format!("{}, {} {}", fate.name, figure.portrait.health, figure.portrait.health_word),
            )
        }
        None => board::health_bar(&mut words, figure),
    }
    // A line that is a little too long is set smaller, so that a full purse does not hide the Karma.
    let width = ui.painter().layout_no_wrap(line.into(), egui::FontId::proportional(12.5), theme::FAINT).size().x;
    let size = (25.0 * words.available_width() / (width + 4.0)).floor().clamp(21.0, 25.0) / 2.0;
    words.add(egui::Label::new(theme::faint(line).size(size)).truncate());
    probe::note("button", picture.center(), || format!("{}: {line}", figure.name));
    response.clicked()
}

/// None while it is open; then the figure, if it was not cancelled.
pub fn pick_figure(
    frame: &mut Frame,
    title: &str,
    view: &View,
    refusals: &[(Id, Option<Refusal>)],
) -> Option<Option<Id>> {
    theme::dialog(frame.ctx, title, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        let mut picked = None;
        egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for (figure, refusal) in refusals.iter().filter_map(|(id, refusal)| Some((view.figure(*id)?, refusal))) {
                let line = refusal.as_ref().map_or("Choose", |why| &why.0);
                picked =
                    picked.or((card(ui, frame, figure, line, false) && refusal.is_none()).then_some(Some(figure.id)));
            }
        });
        picked.or(Button::new("Cancel").show(ui, frame.textures).clicked().then_some(None))
    })
}

impl Camp {
    pub(super) fn company(&mut self, ui: &mut Ui, frame: &mut Frame, shown: &Shown) {
        egui::ScrollArea::vertical().id_salt("party").auto_shrink(false).show(ui, |ui| {
            for (nth, figure) in shown.view.figures.iter().enumerate() {
                let means = shown.means.get(nth);
                if card(ui, frame, figure, means.map_or("", String::as_str), figure.id == self.selected)
                    && means.is_some()
                {
                    (self.selected, self.is_stale) = (figure.id, true);
                }
            }
            ui.add_space(4.0);
            let (width, id) = (ui.available_width(), self.selected);
            let mut button = |label, icon, tip: &str, refusal: Option<Refusal>| {
                let button =
                    Button::new(label).icon(icon).dim(refusal.is_some()).at_least(width, 30.0).show(ui, frame.textures);
                button.on_hover_text(refusal.as_ref().map_or(tip, |why| &why.0)).clicked() && refusal.is_none()
            };
            let tip = "The computer heals, trains and shops for everyone, and says what it did in the journal";
            if button("See to everyone", "computer", tip, None) {
                self.act(|journey| match journey.members().filter(|&id| journey.delegate(id)).count() {
                    0 => crate::battle::refuse("There is nothing that the computer would do for anyone here."),
                    _ => Ok(()),
                });
            }
            let refusal = self.journey.may_recruit().err();
            let tip = "Another takes the place of the selected hero, who has died or retires";
            let replaces = button("Replace this hero…", "swap", tip, refusal.clone()).then_some(Joining::InPlaceOf(id));
            let adds = self.journey.has_room() && button("Add a hero…", "party", "There is room for one more", refusal);
            if let Some(joining) = replaces.or(adds.then_some(Joining::Beside(id))) {
                let name = shown.view.figure(id).map_or("", |figure| figure.name.as_str());
                self.dialog = Some(Dialog::Recruit(Recruiting::new(&self.journey.campaign, joining, name)));
            }
        });
    }
}
