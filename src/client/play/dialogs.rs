//! Boxes that stop the game: the menu, and the warning of an unused attack.

use std::sync::Arc;

use bevy_egui::egui::{self, Ui, vec2};

use egui_file_dialog::{DialogState, FileDialog};

use super::{
    super::{
        Exit, Frame,
        theme::{self, Button},
    },
    Saving, Session,
};
use crate::{
    battle::{Command, Id, Player, Seats, Side, StandingOrder, Table},
    files::Name,
};

pub enum Dialog {
    /// Choosing the folder for a second copy.
    Copies(Box<FileDialog>),
    Menu,
    Waste,
}

/// The height of all but the standing orders.
const REST_OF_MENU: f32 = 425.0;

const ORDERS: [(StandingOrder, &str, &str); 4] = [
    (
        StandingOrder::WhenItMatters,
        "When it matters",
        "Stops the game only when much hangs on it. Otherwise it is at most a button that you can ignore.",
    ),
    (StandingOrder::Ask, "Ask", "Stops the game every time."),
    (StandingOrder::Always, "Always", "Takes it whenever it could help."),
    (StandingOrder::Never, "Never", "Never offers it."),
];

impl Session {
    pub(super) fn dialogs(&mut self, frame: &mut Frame) -> Option<Exit> {
        if let Some(Dialog::Copies(files)) = &mut self.dialog {
            // Its own button takes only a folder that is listed, which the top of a drive never is.
            let mut here = None;
            files.update_with_right_panel_ui(frame.ctx, &mut |ui, files| {
                ui.add_space(6.0);
                if Button::new("Use this folder").primary().show(ui, frame.textures).clicked() {
                    here = files.storage_mut().last_visited_dir.clone();
                }
            });
            match files.state() {
                DialogState::Open if here.is_none() => return None,
                DialogState::Picked(folder) => frame.settings.copies = Some(folder.clone()),
                _ => frame.settings.copies = here,
            }
            self.dialog = None;
        }
        match self.dialog {
            None => {
                let outcome = self.view.outcome.clone().filter(|_| !self.is_busy() && !self.toggles.ending_hidden)?;
                self.ending(frame, &outcome)
            }
            Some(Dialog::Waste) => {
                self.warn_of_waste(frame);
                None
            }
            Some(_) if frame.form.is_some() => None,
            Some(_) => theme::dialog(frame.ctx, self.scenario.name.as_str(), |ui| self.game_menu(ui, frame)),
        }
    }

    fn warn_of_waste(&mut self, frame: &mut Frame) {
        let up = self.view.turn.iter().flat_map(|turn| &turn.figures).filter_map(|&id| self.view.figure(id));
        let names = up.map(|figure| figure.name.as_str()).collect::<Vec<_>>().join(", ");
        theme::dialog(frame.ctx, "An attack is unused", |ui| {
            ui.label(format!("This ends the turn for {names}, and there is still a foe to attack."));
            ui.horizontal(|ui| {
                let is_confirmed = Button::new("End turn anyway").show(ui, frame.textures).clicked()
                    || ui.input(|input| input.key_pressed(egui::Key::Enter));
                if Button::new("Go back").show(ui, frame.textures).clicked() || is_confirmed {
                    self.dialog = None;
                }
                if is_confirmed {
                    self.pass(true);
                }
            });
        });
    }

    fn game_menu(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        ui.spacing_mut().item_spacing.y = 6.0;
        let scenario = Arc::clone(&self.scenario);
        for (side, setup) in (0..).map(Side).zip(&scenario.sides).filter(|_| !scenario.rules.is_free()) {
            ui.separator();
            theme::row(ui, 30.0, |ui| {
                ui.label(theme::strong(format!("The {} are played by", setup.name)));
                for (player, label, icon) in
                    [(Player::Person, "A person", "person"), (Player::Computer, "The computer", "computer")]
                {
                    if Button::new(label)
                        .icon(icon)
                        .selected(self.player(side) == player)
                        .show(ui, frame.textures)
                        .clicked()
                        && self.player(side) != player
                    {
                        self.send(Command::Seat { side, player });
                    }
                }
            });
            ui.label(theme::faint(&setup.orders));
            if self.player(side) == Player::Person {
                if !scenario.rules.offers(self.battle().world(), side).is_empty() {
                    ui.label(theme::title("Standing orders", 14.0));
                }
                // A veteran party holds more Reactions than a screen has rows for.
                let people = (0..).map(Side).take(scenario.sides.len()).filter(|&it| self.player(it) == Player::Person);
                let room = (frame.ctx.viewport_rect().height() - REST_OF_MENU) / people.count() as f32;
                egui::ScrollArea::vertical()
                    .id_salt(side.index())
                    .max_height(room)
                    .min_scrolled_height(room.max(60.0))
                    .show(ui, |ui| self.standing_orders(ui, frame, side));
            }
        }
        if self.table.is_none() && !scenario.rules.is_free() {
            ui.separator();
            ui.label(theme::faint(
                "Fog, wounds and other rulings are on the Rulings tab, and on a figure's right-click menu.",
            ));
        }
        ui.separator();
        let way_out = if self.is_trial() {
            "Editor"
        } else if self.table.is_some() {
            "Other fights"
        } else {
            "Title screen"
        };
        if self.is_trial() {
            ui.label(theme::faint("A trial from the editor is not saved."));
        } else if !matches!(self.saving, Saving::Failed) {
            ui.label(theme::faint(
                "Every step is saved as it happens. Continue, on the title screen, comes back here.",
            ));
        } else if Button::new("Try saving again").show(ui, frame.textures).clicked() {
            self.saving = Saving::NotBegun;
            self.save();
        }
        let buttons = ui.horizontal(|ui| {
            if Button::new("Back to the fight").primary().show(ui, frame.textures).clicked() {
                self.dialog = None;
            }
            if Button::new("Settings").icon_only("cog").show(ui, frame.textures).on_hover_text("Settings").clicked() {
                *frame.form = Some(Default::default());
            }
            let again = match self.view.outcome {
                _ if !self.is_chapter => ("Start again", Exit::Fight(scenario)),
                Some(_) => ("Back to the story", Exit::Back),
                None => ("Give up", Exit::Back),
            };
            let exits = [again, (way_out, Exit::Menu), ("Quit", Exit::Quit)];
            exits.into_iter().filter(|(label, _)| Button::new(label).show(ui, frame.textures).clicked()).last()
        });
        buttons.inner.map(|(_, exit)| exit)
    }

    fn standing_orders(&mut self, ui: &mut Ui, frame: &mut Frame, side: Side) {
        let (offers, font) =
            (self.scenario.rules.offers(self.battle().world(), side), egui::FontId::proportional(14.0));
        let width = |offer: &&str| ui.painter().layout_no_wrap((*offer).into(), font.clone(), theme::TEXT).size().x;
        let width = offers.iter().map(width).fold(132.0, f32::max);
        for offer in offers {
            let queued = self.queued.iter().rev().find_map(|command| match *command {
                Command::Order { side: whose, offer: kind, order } if whose == side && kind.as_str() == offer => {
                    Some(order)
                }
                _ => None,
            });
            let standing = queued.or(self
                .game
                .battle()
                .world()
                .of::<Seats>(Id::TABLE)
                .and_then(|seats| seats.get(side))
                .map(|seat| seat.order(offer)));
            ui.horizontal(|ui| {
                theme::caption(ui, offer, vec2(width, 24.0));
                for (order, label, tip) in ORDERS {
                    if Button::new(label)
                        .selected(standing == Some(order))
                        .at_least(0.0, 24.0)
                        .show(ui, frame.textures)
                        .on_hover_text(tip)
                        .clicked()
                    {
                        self.send(Command::Order { side, offer: Name::new(offer), order });
                    }
                }
            });
        }
    }
}
