//! Choosing a fight, and which of the player's characters stand in for its ready-made ones.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy_egui::egui::{self, Ui};
use egui_file_dialog::{DialogState, FileDialog};

use super::super::{
    Exit, Frame, file_picker, menu,
    theme::{self, Button},
};
use crate::{
    battle::{Library, Player, Scenario},
    files::{Name, Problem, Source},
    rules::{self, RULESETS},
};

pub struct Muster {
    /// Each with where its other files are.
    fights: Vec<(Arc<Scenario>, Library)>,
    rules: &'static str,
    files: Option<Box<FileDialog>>,
    fight: usize,
    /// The player's characters.
    roster: Vec<(PathBuf, Name)>,
    /// For each of the player's places in the fight, who takes it, if not the ready-made character.
    cast: Vec<Option<usize>>,
}

impl Muster {
    pub fn new(rules: &'static str, roster: Vec<(PathBuf, Name)>, first: Option<usize>) -> Result<Self, Problem> {
        let fights = menu::shipped_fights(rules)?.into_iter().map(|fight| (fight, Library::shipped())).collect();
        Ok(Self { fights, rules, files: None, fight: 0, roster, cast: vec![first] })
    }

    /// None while it is open; then the fight to start, if it was not cancelled.
    pub fn show(&mut self, frame: &mut Frame) -> Option<Option<Exit>> {
        if let Some(mut files) = self.files.take() {
            match files.update(frame.ctx).state() {
                DialogState::Open => self.files = Some(files),
                DialogState::Picked(path) => *frame.trouble = self.add(path).err().map(|problem| problem.to_string()),
                _ => {}
            }
            return None;
        }
        theme::dialog(frame.ctx, "Into a fight", |ui| {
            ui.horizontal_wrapped(|ui| {
                for (index, (fight, _)) in self.fights.iter().enumerate() {
                    if Button::new(fight.name.as_str()).selected(index == self.fight).show(ui, frame.textures).clicked()
                    {
                        self.fight = index;
                    }
                }
                if Button::new("Another…")
                    .icon("open")
                    .show(ui, frame.textures)
                    .on_hover_text("Any encounter file")
                    .clicked()
                {
                    self.files.insert(Box::new(file_picker("Open an encounter", "Encounters", &["ron"]))).pick_file();
                }
            });
            let Some((fight, library)) = self.fights.get(self.fight).cloned() else { return Some(None) };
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
                [true, _] => self
                    .begin(&fight, library, &places)
                    .map_err(|problem| *frame.trouble = Some(problem.cause))
                    .ok()
                    .map(Some),
                [_, is_cancelled] => {
                    (is_cancelled || ui.input(|input| input.key_pressed(egui::Key::Escape))).then_some(None)
                }
            }
        })
    }

    fn add(&mut self, path: &Path) -> Result<(), Problem> {
        let fight = rules::open(path)?;
        if fight.rules.name() != self.rules {
            return Err(Problem::new(path.display(), format!("this encounter is for {}", fight.rules.title())));
        }
        self.fight = self.fights.len();
        self.fights.push((Arc::new(fight), Library::beside(path)));
        Ok(())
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

    fn begin(&self, fight: &Scenario, mut library: Library, places: &[usize]) -> Result<Exit, Problem> {
        let mut cast = Vec::new();
        for (&place, pick) in places.iter().zip(&self.cast) {
            let Some((path, name)) = pick.and_then(|pick| self.roster.get(pick)) else { continue };
            let Some(file) = path.file_name().and_then(|file| file.to_str()) else { continue };
            library = library.with_file(file, Source::read(path)?);
            cast.push((place, file, *name));
        }
        Scenario::read(fight.recast(&cast), library, RULESETS).map(|scenario| Exit::Fight(Arc::new(scenario)))
    }
}
