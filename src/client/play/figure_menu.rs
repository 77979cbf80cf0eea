//! The right-click menu of a figure: who plays it, and every ruling that can be made on it.

use bevy_egui::egui::{self, Align2, Ui};

use super::{
    super::{
        Frame,
        theme::{self, Button},
    },
    Session, Tool,
    overlays::floating,
};
use crate::{
    battle::{Badge, Command, FigureView, Player, Precedence, Ruling, Side, Weather},
    files::Name,
    grid::Pose,
};

const WIDTH: f32 = 300.0;

impl Session {
    pub(super) fn figure_menu(&mut self, frame: &mut Frame) {
        let find =
            |id| self.view.figure(id).or(self.reserves.iter().map(|(figure, _)| figure).find(|figure| figure.id == id));
        let Some((figure, at)) = self.menu.and_then(|(id, at)| Some((find(id)?.clone(), at))) else {
            return self.menu = None;
        };
        let before = self.menu.filter(|_| !std::mem::take(&mut self.is_menu_fresh));
        let menu = floating("figure menu", Align2::LEFT_TOP, at, true).show(frame.ctx, |ui| {
            theme::card().inner_margin(8).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
                let health = figure.portrait.health_words();
                ui.horizontal(|ui| (ui.label(theme::title(figure.name.as_str(), 16.0)), ui.label(health)));
                if self.view.figure(figure.id).is_some() {
                    ui.horizontal_wrapped(|ui| self.who_plays(ui, frame, &figure));
                    ui.separator();
                    self.state_rulings(ui, frame, &figure);
                }
                ui.horizontal_wrapped(|ui| self.board_rulings(ui, frame, &figure));
            });
        });
        if frame.ctx.input(|input| input.pointer.primary_clicked())
            && !menu.response.contains_pointer()
            && self.menu == before
        {
            self.menu = None;
        }
    }

    /// A button that closes the menu.
    fn item(&mut self, ui: &mut Ui, frame: &mut Frame, button: Button) -> bool {
        let is_clicked = button.small().show(ui, frame.textures).clicked();
        self.menu = self.menu.filter(|_| !is_clicked);
        is_clicked
    }

    fn who_plays(&mut self, ui: &mut Ui, frame: &mut Frame, figure: &FigureView) {
        if let Some(has_mini) = self.table.as_ref().map(|table| table.top.has_mini(figure))
            && self.item(ui, frame, Button::new("Miniature").icon("mini").selected(has_mini))
            && let Some(table) = &mut self.table
        {
            table.top.own_minis.retain(|(id, _)| *id != figure.id);
            table.top.own_minis.push((figure.id, !has_mini));
        }
        if self.scenario.rules.is_free() {
            return;
        }
        if self.item(ui, frame, Button::new("Open its sheet")) {
            self.sheet = Some(figure.id);
        }
        let is_up = self.view.turn.as_ref().is_some_and(|turn| turn.figures.contains(&figure.id));
        if is_up && self.item(ui, frame, Button::new("Let the computer decide")) {
            self.send(Command::Delegate { figure: figure.id });
        }
        let side = self.scenario.sides.get(figure.side.index()).map_or("side", |side| side.name.as_str());
        let (player, label) = match self.player(figure.side) {
            Player::Person => (Player::Computer, format!("Computer plays the {side}")),
            Player::Computer => (Player::Person, format!("Take over the {side}")),
        };
        if self.item(ui, frame, Button::new(&label)) {
            self.send(Command::Seat { side: figure.side, player });
        }
    }

    /// These leave the menu open, as one is often followed by another.
    fn state_rulings(&mut self, ui: &mut Ui, frame: &mut Frame, view: &FigureView) {
        let (figure, mut ruling) = (view.id, None);
        let has = |name: &str| view.portrait.badges.iter().any(|badge| badge.name == name);
        let mut offer = |ui: &mut Ui, button: Button, what: Ruling| {
            ruling = ruling.take().or(button.small().show(ui, frame.textures).clicked().then_some(what));
        };
        ui.horizontal(|ui| {
            ui.label(theme::strong(view.portrait.health_word));
            for change in [-10, -5, -2, -1, 1, 2, 5, 10] {
                offer(ui, Button::new(&format!("{change:+}")).tight(), Ruling::Health { figure, change });
            }
        });
        ui.horizontal_wrapped(|ui| {
            for condition in self.scenario.rules.conditions() {
                let (name, is_on) = (Name::new(condition.name), !has(condition.name));
                offer(
                    ui,
                    Button::new(condition.name).icon(condition.icon).selected(!is_on),
                    Ruling::Condition { figure, name, is_on },
                );
            }
            if self.view.weather == Weather::Dark || has(Badge::TORCH) {
                offer(
                    ui,
                    Button::new(Badge::TORCH).icon("light").selected(has(Badge::TORCH)),
                    Ruling::Torch { figure, is_lit: !has(Badge::TORCH) },
                );
            }
        });
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            for (label, precedence) in [("Acts next", Precedence::Next), ("Acts last", Precedence::Last)] {
                offer(ui, Button::new(label), Ruling::Order { figure, precedence });
            }
            for (label, icon, turns) in [("Turn left", "turn-left", -1), ("Turn right", "turn-right", 1)]
                .into_iter()
                .filter(|_| self.scenario.rules.has_facing())
            {
                let to = Pose { facing: self.scenario.map.grid.turn(view.pose.facing, turns), ..view.pose };
                offer(ui, Button::new(label).icon_only(icon), Ruling::Place { figure, to, is_its_move: false });
            }
            for (side, setup) in (0..).map(Side).zip(&self.scenario.sides).filter(|(side, _)| *side != view.side) {
                offer(ui, Button::new(&format!("Joins the {}", setup.name)), Ruling::Side { figure, side });
            }
        });
        ruling.into_iter().for_each(|ruling| self.rule(ruling));
    }

    fn board_rulings(&mut self, ui: &mut Ui, frame: &mut Frame, figure: &FigureView) {
        if self.item(ui, frame, Button::new("Put anywhere").icon("move")) {
            self.take_up(Tool::Place(figure.id));
        }
        if self.view.figure(figure.id).is_none() && self.item(ui, frame, Button::new("Reveal").icon("eye")) {
            self.rule(Ruling::Reveal(figure.id));
        }
        if self.view.figure(figure.id).is_some()
            && self.has_master()
            && self.item(ui, frame, Button::new("Hide").icon("hidden"))
        {
            self.rule(Ruling::Hide(figure.id));
        }
        if self.item(ui, frame, Button::new("Remove").icon("remove")) {
            self.rule(Ruling::Remove(figure.id));
        }
    }
}
