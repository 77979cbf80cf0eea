//! Under the board: what to do now, and the buttons to do it with.

use bevy_egui::egui::{self, Align, Color32, Layout, RichText, Ui};

use super::{
    super::{
        Frame,
        settings::Shortcut,
        table::Press,
        theme::{self, Button},
    },
    Session, overlays,
};
use crate::battle::{Aim, Aims, Command, Id, Player, Role, Side, Stance};

impl Session {
    pub(super) fn action_bar(&mut self, ui: &mut Ui, frame: &mut Frame) {
        egui::Panel::bottom("actions").frame(theme::bar()).resizable(false).exact_size(98.0).show(ui, |ui| {
            if self.has_tray() {
                return drop(ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.main_button(ui, frame);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.tray(ui, frame));
                }));
            }
            let (who, what, colour) = self.instruction();
            ui.horizontal(|ui| {
                ui.set_min_height(20.0);
                who.into_iter().for_each(|who| _ = ui.label(theme::title(who, 15.0)));
                ui.add(egui::Label::new(RichText::new(what).color(colour)).truncate());
            });
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                self.main_button(ui, frame);
                ui.add_space(6.0);
                if self.allowance.is_some()
                    && Button::new("Allow it anyway")
                        .icon("gavel")
                        .at_least(0.0, 40.0)
                        .show(ui, frame.textures)
                        .clicked()
                {
                    self.press(Press::Allow);
                }
                if self.can_cancel()
                    && Button::new("Cancel").at_least(0.0, 40.0).show(ui, frame.textures).on_hover_text("Esc").clicked()
                {
                    self.cancel();
                }
                if self.view.turn.is_some() && !self.is_busy() {
                    ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                        egui::ScrollArea::vertical()
                            .min_scrolled_height(20.0)
                            .show(ui, |ui| ui.vertical(|ui| ui.horizontal_wrapped(|ui| self.choices(ui, frame))));
                    });
                }
            });
        });
    }

    /// Whom it is for, what to do, and in what colour.
    pub(super) fn instruction(&self) -> (Option<&str>, String, Color32) {
        let name = |id| self.view.figure(id).map(|figure| figure.name.as_str());
        let errands = self.table.as_ref().map_or(&[][..], |table| &table.errands);
        match (&self.view.turn, &self.refusal) {
            (_, Some(refusal)) => (None, refusal.clone(), theme::BAD),
            _ if let Some(tool) = self.tool => (None, tool.instruction().into(), theme::TEXT),
            _ if self.table.is_some() && !self.seating.is_uncovered => (
                None,
                "The TV is covered. Check the preview, move the view if you wish, and lift the cover.".into(),
                theme::TEXT,
            ),
            _ if errands.len() > 4 && !self.is_busy() => {
                (None, format!("The TV shows what to do with {} miniatures.", errands.len()), theme::TEXT)
            }
            _ if !errands.is_empty() && !self.is_busy() => (
                None,
                format!("On the TV: {}", errands.iter().map(|errand| errand.words() + ". ").collect::<String>()),
                theme::TEXT,
            ),
            _ if self.toggles.ruler => {
                (None, "Click a cell to measure from. Esc puts the ruler away.".into(), theme::TEXT)
            }
            (Some(_), _) if let Some(choice) = self.options.armed() => {
                let aim = if choice.aims == Aims::Figure {
                    "Click a figure that has a gold tag"
                } else {
                    "Click a marked cell"
                };
                (self.options.figure.and_then(name), format!("{}. {aim}, or press Esc.", choice.label), theme::TEXT)
            }
            (Some(turn), _)
                if let Some(next) = turn
                    .figures
                    .first()
                    .filter(|_| self.options.figure.is_none_or(|id| !turn.figures.contains(&id))) =>
            {
                (
                    None,
                    format!(
                        "{}{} is still to decide. Click that figure, or press Tab.",
                        if self.options.figure.and_then(|id| self.view.figure(id)?.portrait.plan.as_ref()).is_some() {
                            "Declared. Pick another action to change that. "
                        } else {
                            ""
                        },
                        name(*next).unwrap_or_default()
                    ),
                    theme::TEXT,
                )
            }
            (Some(_), _) if let Some(why) = self.why_stuck() => {
                (self.options.figure.and_then(name), format!("has nowhere to go. {why}"), theme::TEXT)
            }
            (Some(_), _) if let Some(figure) = self.steering => (
                name(figure),
                "is yours for this decision. Click where it goes or whom it attacks, or choose below.".into(),
                theme::TEXT,
            ),
            (Some(turn), _) => (
                self.options.figure.and_then(name).filter(|_| !turn.figures.is_empty()),
                turn.instruction.into(),
                theme::TEXT,
            ),
            _ if self.view.outcome.is_some() => (None, "The fight is over.".into(), theme::TEXT),
            _ if self.toggles.paused => (None, "Paused.".into(), theme::TEXT),
            _ => (
                self.show.actor.and_then(name),
                self.show.actor.and_then(|id| self.log.reasons.get(&id)).cloned().unwrap_or_default(),
                theme::FAINT,
            ),
        }
    }

    /// Why the selected figure's move reaches no other cell, if it does not.
    fn why_stuck(&self) -> Option<String> {
        let (figure, choice) = (self.view.figure(self.options.figure?)?, self.options.ground_choice()?);
        if (choice.role, &choice.aims) != (Role::Move, &Aims::Route)
            || self.options.routes.iter().any(|route| route.cost > 0)
            || figure.portrait.stance < Stance::Standing
        {
            return None;
        }
        let (battle, map) = (self.battle(), &self.scenario.map);
        let open = map
            .grid
            .neighbours(figure.pose.at)
            .find(|&cell| map.is_walkable(cell) && self.figure_on(cell, None).is_none());
        Some(
            open.map(|cell| battle.rules().why_no_route(battle.world(), figure.id, &choice.deed, cell))
                .unwrap_or_default(),
        )
    }

    fn main_button(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let mut big = |ui: &mut Ui, button: Button, tip: &str| {
            button.at_least(140.0, 40.0).show(ui, frame.textures).on_hover_text(tip).clicked()
        };
        let has_errands = self.table.as_ref().is_some_and(|table| !table.errands.is_empty());
        if self.table.is_some() && !self.seating.is_uncovered {
            frame.tv.is_uncovered |= big(
                ui,
                Button::new("Lift the cover").icon("curtain").primary(),
                &frame.settings.keys.of(Shortcut::Cover),
            );
        } else if has_errands && !self.is_busy() {
            if big(ui, Button::new("Minis are ready").icon("mini").primary(), "Enter") {
                self.minis_are_placed();
            }
        } else if self.steering.is_some() {
            if big(ui, Button::new("Let it decide").icon("computer"), "Back to the computer's proposal") {
                (self.steering, self.is_view_stale) = (None, true);
            }
        } else if let Some(turn) = self.view.turn.as_ref().filter(|_| !self.is_busy() && self.view.outcome.is_none()) {
            if big(
                ui,
                Button::new(turn.pass).primary_if(
                    !turn.wasteful
                        && (turn.figures.is_empty()
                            || self.scenario.rules.is_free()
                            || self.options.choices.iter().all(|choice| choice.role != Role::Move)),
                ),
                &frame.settings.keys.of(Shortcut::EndTurn),
            ) {
                self.pass(false);
            }
        } else if self.view.outcome.is_some() && self.game.question().is_none() {
            self.toggles.ending_hidden &= !big(ui, Button::new("Result").primary(), "Show the end screen");
        } else if self.toggles.paused {
            self.toggles.paused = !big(ui, Button::new("Resume").primary(), "Let the fight go on");
            if big(ui, Button::new("Step"), "The next move or action, and no more") {
                self.step();
            }
            let side = Side(0);
            if self.player(side) == Player::Computer
                && big(ui, Button::new("Take over"), "Play the first side from here")
            {
                self.send(Command::Seat { side, player: Player::Person });
                self.toggles.paused = false;
            }
        } else if self.is_busy()
            && self.game.question().is_none_or(|question| !question.stops || self.show.is_playing())
        {
            self.toggles.skipping |= big(ui, Button::new("Skip"), "On to your next decision (Enter)");
            self.toggles.paused |= big(ui, Button::new("Pause"), "Stop after this step");
        }
    }

    fn choices(&mut self, ui: &mut Ui, frame: &mut Frame) {
        ui.spacing_mut().item_spacing.y = 3.0;
        let default = self.options.ground_choice().filter(|_| self.options.armed.is_none()).cloned();
        let (mut clicked, choices) = (None, self.options.choices.clone());
        let mut offer = |ui: &mut Ui, frame: &mut Frame, menu: Option<&str>| {
            for (index, choice) in choices.iter().enumerate().filter(|(_, choice)| choice.role.menu() == menu) {
                let is_selected = self.options.armed == Some(index) || default.as_ref() == Some(choice);
                let button =
                    Button::new(&choice.label).icon(choice.icon).selected(is_selected).dim(choice.refusal.is_some());
                let response = button.at_least(if menu.is_some() { 210.0 } else { 0.0 }, 28.0).show(ui, frame.textures);
                // What needs no target has no other place to show its odds.
                let is_whole = response.hovered() && choice.aims == Aims::Nothing && choice.refusal.is_none();
                let command = self.options.command(&choice.deed, Aim::Nothing).filter(|_| is_whole);
                let forecast = command.map(|command| self.options.forecast(&mut self.game, &command));
                let response = response.on_hover_ui(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    if let Some(forecast) = &forecast {
                        overlays::forecast(ui, if forecast.chance.is_some() { &choice.label } else { "" }, forecast);
                    }
                    ui.label(&choice.about);
                    choice.refusal.iter().for_each(|refusal| drop(ui.colored_label(theme::BAD, refusal)));
                });
                self.pointed_at = forecast.or(self.pointed_at.take());
                clicked = clicked.or(response.clicked().then_some(index));
            }
        };
        offer(ui, frame, None);
        let mut menus: Vec<_> = choices.iter().filter_map(|choice| choice.role.menu()).collect();
        menus.sort_by_key(|&menu| (Some(menu) == Role::Extra.menu(), menu));
        menus.dedup();
        for menu in menus {
            egui::Popup::menu(&Button::new(&format!("{menu}…")).at_least(0.0, 28.0).show(ui, frame.textures))
                .show(|ui| egui::ScrollArea::vertical().max_height(460.0).show(ui, |ui| offer(ui, frame, Some(menu))));
        }
        if let Some(index) = clicked {
            self.choose(index);
        }
        if let Some(figure) = self.delegable()
            && Button::new("Auto")
                .icon("computer")
                .at_least(0.0, 28.0)
                .show(ui, frame.textures)
                .on_hover_text("Let the computer make this one decision")
                .clicked()
        {
            self.send(Command::Delegate { figure });
        }
    }

    /// The selected figure, if the computer could decide for it.
    pub(super) fn delegable(&self) -> Option<Id> {
        let turn = self.view.turn.as_ref().filter(|_| self.steering.is_none() && !self.scenario.rules.is_free())?;
        self.options.figure.filter(|id| turn.figures.contains(id))
    }

    pub(super) fn choose(&mut self, index: usize) {
        let Some(choice) = self.options.choices.get(index) else { return };
        self.refusal.clone_from(&choice.refusal);
        if choice.refusal.is_some() {
            return;
        }
        match self.options.command(&choice.deed, Aim::Nothing).filter(|_| choice.aims == Aims::Nothing) {
            Some(command) => self.send(command),
            None => {
                self.just_moved = None;
                self.options.arm(&self.game, Some(index).filter(|&index| self.options.armed != Some(index)));
            }
        }
    }
}
