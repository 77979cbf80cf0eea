//! Small forms that the editor's panels share.

use bevy_egui::egui::{self, Ui};

use super::super::{
    Frame, probe,
    theme::{self, Button},
};
use crate::{files::Name, grid::Grid};

pub const GRIDS: [(Grid, &str); 3] =
    [(Grid::Hex, "Flat hexes"), (Grid::PointedHex, "Pointed"), (Grid::Square, "Squares")];

pub fn small(ui: &mut Ui, frame: &mut Frame, button: Button) -> egui::Response {
    button.at_least(0.0, 25.0).show(ui, frame.textures)
}

/// A row of buttons, of which one is on. True if another was picked.
pub fn choose<T: Copy + PartialEq>(
    ui: &mut Ui,
    frame: &mut Frame,
    label: &str,
    pick: &mut T,
    options: &[(T, &str)],
) -> bool {
    let before = *pick;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        if !label.is_empty() {
            theme::caption(ui, label, egui::vec2(60.0, 25.0));
        }
        for &(option, name) in options {
            if small(ui, frame, Button::new(name).selected(option == *pick)).clicked() {
                *pick = option;
            }
        }
    });
    *pick != before
}

/// A name, or `nothing`. True if another was picked.
pub fn pick_name(
    ui: &mut Ui,
    salt: impl std::hash::Hash + std::fmt::Debug,
    nothing: Option<&'static str>,
    pick: &mut Option<Name>,
    names: &[Name],
) -> bool {
    let (before, shown) = (*pick, pick.map_or(nothing.unwrap_or("None"), Name::as_str).to_owned());
    // A list box hangs below its row unless the row is known to be as high as it is.
    let usual = std::mem::replace(&mut ui.spacing_mut().interact_size.y, 24.0);
    egui::ComboBox::from_id_salt(salt).width(140.0).height(400.0).selected_text(shown).show_ui(ui, |ui| {
        nothing.into_iter().for_each(|nothing| drop(ui.selectable_value(pick, None, nothing)));
        names.iter().for_each(|&name| drop(ui.selectable_value(pick, Some(name), name.as_str())));
    });
    ui.spacing_mut().interact_size.y = usual;
    *pick != before
}

/// Gives what is typed, as a name, or None while that is blank. The text is kept as typed for as long as it has the keyboard.
pub fn name_field(ui: &mut Ui, label: &str, now: Option<Name>) -> Option<Option<Name>> {
    let id = ui.make_persistent_id(label);
    let typed = ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = typed.unwrap_or_else(|| now.map_or("", Name::as_str).into());
    let response = ui
        .add(egui::TextEdit::singleline(&mut text).id(id).char_limit(50).hint_text(label).desired_width(f32::INFINITY));
    probe::note("field", response.rect.center(), || label.into());
    let name = Some(Name::new(&text)).filter(|name| !name.as_str().is_empty());
    ui.data_mut(|data| data.insert_temp(id, text));
    response.changed().then_some(name)
}
