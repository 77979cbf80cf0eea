//! The Epic character builder: the character in hand, and what it adds up to.

mod form;

use bevy_egui::egui::{self, Ui};

use super::{
    super::{
        Exit, Frame, sheet,
        theme::{self, Button},
    },
    desk::{Buildable, Desk},
    widgets,
};
use crate::{
    battle::Section,
    files::{Name, Problem, Source},
    rules::epic::{self, Character, Content},
};

pub const LABEL: &str = "Epic characters";
const STARTING_SILVER: u16 = 30;

pub struct Builder {
    desk: Desk<Character>,
    ready_made: Vec<Character>,
    /// The sheet, and the character that it was worked out for.
    preview: Option<(Character, Vec<Section>)>,
}

impl Buildable for Character {
    type Content = Content;
    const RULES: &str = epic::NAME;

    fn blank(_: &Content) -> Self {
        let mut character = Self::default();
        (character.name, character.silver, character.look.body) = (Name::new(""), STARTING_SILVER, Name::new("knight"));
        character
    }

    fn name(&self) -> Name {
        self.name
    }

    fn read(source: &Source, content: &Content) -> Result<Self, Problem> {
        Self::read(source, content)
    }

    fn text(&self) -> String {
        self.to_text()
    }
}

impl Builder {
    pub fn new() -> Result<Self, Problem> {
        let content = Content::shipped()?;
        let ready_made = content.ready_made.iter().filter_map(|&name| content.figures.get(name)).cloned().collect();
        Ok(Self { desk: Desk::new(content), ready_made, preview: None })
    }

    pub fn show(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let (character, content) = (&self.desk.character, &self.desk.content);
        let limits = character.creation_faults(content).into_iter().filter(|_| !character.house_rule);
        let fault = character.faults(content).into_iter().chain(limits).map(|(_, cause)| cause).next();
        self.desk.top_bar(ui, frame, LABEL, fault);
        self.desk.roster(ui, frame, &self.ready_made);
        let column =
            |name: &'static str, width| egui::Panel::left(name).frame(theme::bar()).resizable(false).exact_size(width);
        column("person", 312.0).show(ui, |ui| {
            egui::ScrollArea::vertical().id_salt("person").auto_shrink(false).show(ui, |ui| {
                self.stats(ui, frame);
                self.gear(ui);
                ui.label(theme::title("Standee", 15.0));
                widgets::standees(ui, frame, &mut self.desk.character.look, 37.0);
            });
        });
        column("skills", 272.0).show(ui, |ui| self.skills(ui, frame));
        egui::CentralPanel::default().frame(theme::bar()).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.outcome(ui, frame));
        });
        self.desk.dialogs(frame)
    }

    fn outcome(&mut self, ui: &mut Ui, frame: &mut Frame) {
        ui.set_width(ui.available_width().min(460.0));
        let is_narrow = ui.available_width() < 330.0;
        ui.horizontal(|ui| {
            widgets::figure(ui, frame, &self.desk.character.standee(&self.desk.content), 168.0);
            if !is_narrow {
                ui.vertical(|ui| self.remarks(ui, frame));
            }
        });
        if is_narrow {
            self.remarks(ui, frame);
        }
        // The words do not change the numbers, and typing them must stay quick.
        let mut bare = self.desk.character.clone();
        (bare.name, bare.about) = (Name::new(""), String::new());
        // A shield with no hand for it must not freeze the rest of the numbers.
        bare.shield = bare
            .shield
            .filter(|_| self.desk.character.faults(&self.desk.content).iter().all(|(field, _)| *field != "shield"));
        if self.preview.as_ref().is_none_or(|(shown, _)| *shown != bare) {
            // An impossible character keeps the last sheet that could be worked out.
            let sections =
                bare.preview().ok().or(self.preview.take().map(|(_, sections)| sections)).unwrap_or_default();
            self.preview = Some((
                bare,
                sections.into_iter().filter(|section| !["Skills", "Prayers"].contains(&section.title)).collect(),
            ));
        }
        sheet::show_sections(ui, frame.textures, self.preview.as_ref().map_or(&[], |(_, sections)| sections), false);
    }

    fn remarks(&mut self, ui: &mut Ui, frame: &mut Frame) {
        for (_, fault) in self
            .desk
            .character
            .faults(&self.desk.content)
            .into_iter()
            .chain(self.desk.character.creation_faults(&self.desk.content))
        {
            ui.colored_label(theme::BAD, format!("Against the rules: {fault}."));
        }
        let character = &mut self.desk.character;
        if let Some(weapon) = character
            .holds
            .and_then(|name| self.desk.content.weapons.get(name))
            .filter(|weapon| character.level(weapon.skill) == 0)
        {
            ui.colored_label(
                theme::GOLD,
                format!("The {} attacks and defends with {}, which is still 0.", weapon.name, weapon.skill),
            );
        }
        ui.checkbox(&mut character.house_rule, "House rule")
            .on_hover_text("Lifts the limits on a new character's skills");
        if (character.wounds > 0 || character.cursed.is_some())
            && Button::new("Rest until well").icon("rest").show(ui, frame.textures).clicked()
        {
            (character.wounds, character.cursed) = (0, None);
        }
    }
}
