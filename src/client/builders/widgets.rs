//! The parts that builders' forms are made of.

use bevy_egui::egui::{self, Color32, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::super::{
    Frame, probe,
    textures::WHOLE,
    theme::{self, Button},
};
use crate::{
    battle::{Look, Side},
    files::{Name, sentence},
};

/// The bodies that armor and weapons fit.
const BODIES: [&str; 19] = [
    "paladin",
    "barbarian",
    "cleric",
    "outrider",
    "knight",
    "lancer",
    "ranger",
    "dwarf",
    "mage",
    "druid",
    "brawler",
    "raider",
    "bandit",
    "witch",
    "hoplite",
    "huntress",
    "priestess",
    "magus",
    "brigand",
];

/// A number between two buttons. Gives -1 or 1 when one is clicked.
pub fn stepper(ui: &mut Ui, frame: &mut Frame, label: &str, value: &str, tip: &str, can_go: [bool; 2]) -> i8 {
    let row = ui.horizontal(|ui| {
        let text = |ui: &mut Ui, width: f32, words: &str, font, align: egui::Align2| {
            let (rect, response) = ui.allocate_exact_size(vec2(width, 22.0), Sense::hover());
            ui.painter().text(
                align.pos_in_rect(&rect),
                align,
                words,
                font,
                if value == "0" { theme::FAINT } else { theme::TEXT },
            );
            response.on_hover_text(tip);
        };
        let mut button = |ui: &mut Ui, sign: &str, can_go: bool| {
            let response = Button::new(sign).dim(!can_go).at_least(28.0, 22.0).show(ui, frame.textures);
            if ui.is_rect_visible(response.rect) {
                probe::note("stepper", response.rect.center(), || format!("{label} {sign}"));
            }
            i8::from(response.clicked() && can_go)
        };
        text(ui, 132.0, label, egui::FontId::proportional(14.0), egui::Align2::LEFT_CENTER);
        let down = button(ui, "−", can_go[0]);
        text(ui, if value.len() > 2 { 58.0 } else { 22.0 }, value, theme::bold(14.0), egui::Align2::CENTER_CENTER);
        button(ui, "+", can_go[1]) - down
    });
    row.inner
}

/// One of `options`, each with a line about it, or `nothing`.
pub fn picker(
    ui: &mut Ui,
    label: &str,
    nothing: Option<&'static str>,
    pick: &mut Option<Name>,
    options: &[(Name, String)],
) {
    ui.label(label);
    let shown = pick.map_or(nothing.unwrap_or_default(), Name::as_str);
    let combo = egui::ComboBox::from_id_salt(label).width(180.0).height(460.0).selected_text(shown).show_ui(ui, |ui| {
        if let Some(nothing) = nothing {
            ui.selectable_value(pick, None, nothing);
        }
        for (name, about) in options {
            let option = ui.selectable_value(pick, Some(*name), name.as_str()).on_hover_text(about);
            probe::note("option", option.rect.center(), || name.to_string());
        }
    });
    probe::note("picker", combo.response.rect.center(), || label.into());
    ui.end_row();
}

/// True if it was changed.
pub fn name_field(ui: &mut Ui, name: &mut String, width: f32) -> bool {
    let field = ui.add(
        egui::TextEdit::singleline(name)
            .char_limit(40)
            .hint_text("Name")
            .font(theme::display(19.0))
            .desired_width(width),
    );
    probe::note("field", field.rect.center(), || "Name".into());
    field.changed()
}

/// A tile for each body, so many points wide.
pub fn standees(ui: &mut Ui, frame: &mut Frame, chosen: &mut Look, width: f32) {
    bodies(ui, frame, BODIES.into_iter().map(Name::new), chosen, width);
}

pub fn bodies(ui: &mut Ui, frame: &mut Frame, bodies: impl Iterator<Item = Name>, chosen: &mut Look, width: f32) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for look in bodies.chain(frame.standees.names()).map(Look::bare) {
            let (rect, response) = ui.allocate_exact_size(vec2(width, width * 1.135), Sense::click());
            let is_lit = response.hovered() || look.body == chosen.body;
            let edge = Stroke::new(1.5, if is_lit { theme::GOLD } else { theme::PANEL });
            ui.painter().rect(rect, 4, theme::RAISED, edge, StrokeKind::Inside);
            let crop = if width < 60.0 { Rect::from_center_size(pos2(0.51, 0.42), vec2(0.62, 0.63)) } else { WHOLE };
            ui.painter().image(
                frame.textures.standee(frame.ctx, &look, width / crop.width()),
                rect.shrink(2.0),
                crop,
                Color32::WHITE,
            );
            probe::note("option", rect.center(), || look.body.to_string());
            if response.clicked() {
                chosen.body = look.body;
            }
        }
    });
    chosen.body = super::OwnPictures::button(ui, frame).unwrap_or(chosen.body);
}

/// The whole standee, on the party's colour.
pub fn figure(ui: &mut Ui, frame: &mut Frame, look: &Look, width: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, width * 1.12), Sense::hover());
    ui.painter().rect_filled(rect, 10, theme::side_colour(Side::PARTY).lerp_to_gamma(theme::PANEL, 0.5));
    ui.painter().image(frame.textures.standee(frame.ctx, look, rect.width()), rect, WHOLE, Color32::WHITE);
}

/// A row of a grid.
pub fn height(ui: &mut Ui, look: &mut Look) {
    ui.label("Height");
    ui.add(egui::Slider::new(&mut look.height, 70..=115).suffix("%").clamping(egui::SliderClamping::Edits));
    ui.end_row();
}

/// The top of a sheet: the standee, its name as typed and as kept, and whatever `lines` adds.
pub fn masthead(
    ui: &mut Ui,
    frame: &mut Frame,
    look: &Look,
    (typed, name): (&mut String, &mut Name),
    lines: impl FnOnce(&mut Ui),
) {
    ui.horizontal(|ui| {
        figure(ui, frame, look, 104.0);
        ui.vertical(|ui| {
            if name_field(ui, typed, ui.available_width() - 10.0) {
                *name = Name::new(typed);
            }
            lines(ui);
            ui.label(theme::faint("Point at a number to see where it comes from."));
        });
    });
}

/// The panel for the sheet, to the right of the steps.
pub fn beside(ui: &mut Ui, fill: impl FnOnce(&mut Ui)) {
    let width = (ui.available_width() * 0.36).clamp(330.0, 420.0);
    egui::Panel::right("hero").frame(theme::bar()).resizable(false).exact_size(width).show(ui, fill);
}

/// A step, under its advice and whatever is amiss with it.
pub fn page(ui: &mut Ui, advice: &str, faults: impl Iterator<Item = String>, fill: impl FnOnce(&mut Ui)) {
    egui::CentralPanel::default().frame(theme::bar().fill(theme::TABLE)).show(ui, |ui| {
        ui.label(theme::faint(advice).size(13.5));
        faults.for_each(|fault| _ = ui.colored_label(theme::BAD, sentence(&fault)));
        fill(ui);
    });
}

/// A drop-down list of values, each with its words. True if one was picked.
pub fn one_of<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
) -> bool {
    let options: Vec<_> = options.into_iter().collect();
    let shown = options.iter().find(|(option, _)| option == value).map(|(_, words)| words.clone()).unwrap_or_default();
    let combo = egui::ComboBox::from_id_salt(name).width(120.0).height(460.0).selected_text(shown).show_ui(ui, |ui| {
        let mut is_picked = false;
        for (option, words) in options {
            let response = ui.selectable_value(value, option, &words);
            probe::note("option", response.rect.center(), || words.clone());
            is_picked |= response.changed();
        }
        is_picked
    });
    probe::note("picker", combo.response.rect.center(), || name.into());
    combo.inner == Some(true)
}

/// `one_of`, as a labelled row of a grid.
pub fn row<T: PartialEq>(ui: &mut Ui, label: &str, value: &mut T, options: impl IntoIterator<Item = (T, String)>) {
    ui.label(label);
    one_of(ui, label, value, options);
    ui.end_row();
}

pub fn backstory(ui: &mut Ui, about: &mut String) {
    ui.label(theme::strong("Backstory"));
    let about = egui::TextEdit::multiline(about).char_limit(400).hint_text("A line or two, if you like");
    ui.add(about.background_color(theme::RAISED).desired_rows(3).desired_width(f32::INFINITY));
}

/// Numbered tabs across the top, each with whether something is amiss there. Gives the one that is clicked.
pub fn steps(ui: &mut Ui, frame: &mut Frame, tabs: &[(String, bool)], current: usize) -> Option<usize> {
    let mut clicked = None;
    egui::Panel::top("steps").frame(theme::bar().fill(theme::TABLE)).resizable(false).show(ui, |ui| {
        let gap = ui.spacing().item_spacing.x;
        let width = (ui.available_width() + gap) / tabs.len() as f32 - gap;
        ui.horizontal(|ui| {
            for (index, (title, is_amiss)) in tabs.iter().enumerate() {
                let label = format!("{}  {title}", index + 1);
                let tab = Button::new(&label).tight().selected(index == current).at_least(width.floor(), 30.0);
                let tab = tab.show(ui, frame.textures);
                if *is_amiss {
                    theme::chip(
                        ui.painter(),
                        tab.rect.right_top() + vec2(-9.0, 3.0),
                        "!",
                        11.0,
                        theme::BAD,
                        theme::INK,
                    );
                }
                clicked = clicked.or(tab.clicked().then_some(index));
            }
        });
    });
    clicked
}

/// The bar under a step: the house rule switch, whatever `more` adds, and the way on. True if that is taken.
pub fn onward(
    ui: &mut Ui,
    frame: &mut Frame,
    house_rule: &mut bool,
    next: Option<&str>,
    more: impl FnOnce(&mut Ui, &mut Frame),
) -> bool {
    let mut is_taken = false;
    egui::Panel::bottom("onward").frame(theme::bar().fill(theme::TABLE)).resizable(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.checkbox(house_rule, "House rule").on_hover_text("Lets this hero break the rules of hero creation");
            more(ui, frame);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                is_taken = next.is_some_and(|step| {
                    Button::new(&format!("Next: {step}")).primary().show(ui, frame.textures).clicked()
                });
            });
        });
    });
    is_taken
}
