//! Choosing a shipped fight, and which of the player's characters stand in for its ready-made ones.

use std::{path::PathBuf, sync::Arc};

use bevy_egui::egui::{self, Ui};

use super::super::{
    Exit, Frame, characters, menu,
    theme::{self, Button},
};
use crate::{
    battle::{Library, Player, Scenario},
    files::{Name, Problem},
    rules::RULESETS,
};

pub struct Muster {
    fights: Vec<Arc<Scenario>>,
    fight: usize,
    /// The player's characters.
    roster: Vec<(PathBuf, Name)>,
    /// For each of the player's places in the fight, who takes it, if not the ready-made character.
    cast: Vec<Option<usize>>,
}

impl Muster {
    pub fn new(rules: &str, roster: Vec<(PathBuf, Name)>, first: Option<usize>) -> Self {
        Self { fights: menu::shipped_fights(rules), fight: 0, roster, cast: vec![first] }
    }

    /// None while it is open; then the fight to start, if it was not cancelled.
    pub fn show(&mut self, frame: &mut Frame) -> Option<Option<Exit>> {
        theme::dialog(frame.ctx, "Into a fight", |ui| {
            ui.horizontal_wrapped(|ui| {
                for (index, fight) in self.fights.iter().enumerate() {
                    if Button::new(fight.name.as_str()).selected(index == self.fight).show(ui, frame.textures).clicked()
                    {
                        self.fight = index;
                    }
                }
            });
            let Some(fight) = self.fights.get(self.fight).cloned() else { return Some(None) };
            ui.label(theme::faint(&fight.story));
            let is_ours = |&index: &usize| fight.sides[fight.figures[index].side.index()].player == Player::Person;
            let places: Vec<usize> = (0..fight.figures.len()).filter(is_ours).collect();
            self.cast.resize(self.cast.len().max(places.len()), None);
            egui::Grid::new("cast").num_columns(2).spacing([14.0, 6.0]).show(ui, |ui| {
                (0..).zip(&places).for_each(|(nth, &place)| self.place(ui, nth, fight.figures[place].name));
            });
            let buttons = ui.horizontal(|ui| {
                ["Begin", "Cancel"]
                    .map(|label| Button::new(label).primary_if(label == "Begin").show(ui, frame.textures).clicked())
            });
            match buttons.inner {
                [true, _] => {
                    self.begin(&fight, &places).map_err(|problem| *frame.trouble = Some(problem.cause)).ok().map(Some)
                }
                [_, is_cancelled] => {
                    (is_cancelled || ui.input(|input| input.key_pressed(egui::Key::Escape))).then_some(None)
                }
            }
        })
    }

    fn place(&mut self, ui: &mut Ui, nth: usize, usual: Name) {
        ui.label(format!("In {usual}'s place"));
        let label = |pick: Option<usize>| {
            pick.map_or_else(|| format!("{usual} (ready-made)"), |pick| self.roster[pick].1.to_string())
        };
        let mut pick = self.cast[nth];
        egui::ComboBox::from_id_salt(nth).width(230.0).selected_text(label(pick)).show_ui(ui, |ui| {
            for choice in [None].into_iter().chain((0..self.roster.len()).map(Some)) {
                ui.selectable_value(&mut pick, choice, label(choice));
            }
        });
        // Nobody is in two places.
        self.cast.iter_mut().filter(|other| **other == pick).for_each(|other| *other = None);
        self.cast[nth] = pick;
        ui.end_row();
    }

    fn begin(&self, fight: &Scenario, places: &[usize]) -> Result<Exit, Problem> {
        let picks =
            places.iter().zip(&self.cast).filter_map(|(&place, pick)| Some((place, self.roster.get((*pick)?)?)));
        let cast: Vec<_> =
            picks.filter_map(|(place, (path, name))| Some((place, path.file_name()?.to_str()?, *name))).collect();
        let library = Library::beside(&characters::folder().join("fight"));
        Scenario::read(fight.recast(&cast), library, RULESETS).map(|scenario| Exit::Fight(Arc::new(scenario)))
    }
}
