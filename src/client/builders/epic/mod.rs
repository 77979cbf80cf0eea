//! The Epic character builder: the player's characters, the one in hand, and what it adds up to.

mod form;

use std::{path::PathBuf, sync::Arc};

use bevy_egui::egui::{self, Align, Color32, Layout, Sense, Ui, vec2};

use super::{
    super::{
        Exit, Frame, characters, sheet,
        textures::WHOLE,
        theme::{self, Button},
    },
    muster::Muster,
};
use crate::{
    battle::Section,
    files::{Name, Problem},
    rules::epic::{self, Character, Content},
};

const STARTING_SILVER: u16 = 30;

/// A character as its file has it.
#[derive(Clone)]
struct Filed {
    path: PathBuf,
    text: Arc<str>,
    character: Character,
}

/// Something that would drop the character in hand.
enum Departure {
    Edit(Box<Character>, Option<Box<Filed>>),
    Menu,
}

pub struct Builder {
    content: Content,
    files: Vec<Result<Filed, Problem>>,
    character: Character,
    /// As it is being typed.
    name: String,
    /// What it was when last opened or saved, and its file if it has one.
    unchanged: Character,
    file: Option<Filed>,
    /// The sheet, and the character that it was worked out for.
    preview: Option<(Character, Vec<Section>)>,
    unconfirmed: Option<Departure>,
    muster: Option<Muster>,
}

fn blank() -> Character {
    let mut character = Character::default();
    (character.name, character.silver, character.look.body) = (Name::new(""), STARTING_SILVER, Name::new("knight"));
    character
}

impl Builder {
    pub const LABEL: &str = "Epic characters";

    pub fn new() -> Result<Self, Problem> {
        let mut builder = Self {
            content: Content::shipped()?,
            files: Vec::new(),
            character: blank(),
            name: String::new(),
            unchanged: blank(),
            file: None,
            preview: None,
            unconfirmed: None,
            muster: None,
        };
        builder.read_files();
        Ok(builder)
    }

    fn read_files(&mut self) {
        let read = |(path, source): (PathBuf, Result<crate::files::Source, Problem>)| {
            let source = source?;
            Ok(Filed { path, character: Character::read(&source, &self.content)?, text: source.text })
        };
        self.files = characters::of_ruleset(epic::NAME).into_iter().map(read).collect();
    }

    pub fn show(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let mut departure = None;
        egui::Panel::top("builder top").frame(theme::bar().fill(theme::TABLE)).resizable(false).exact_size(48.0).show(
            ui,
            |ui| {
                ui.horizontal_centered(|ui| {
                    ui.label(theme::title(Self::LABEL, 24.0));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        if Button::new("Back").at_least(80.0, 30.0).show(ui, frame.textures).clicked() {
                            departure = Some(Departure::Menu);
                        }
                        self.commands(ui, frame);
                    });
                });
            },
        );
        let column =
            |name: &'static str, width| egui::Panel::left(name).frame(theme::bar()).resizable(false).exact_size(width);
        let scrolled = |name: &'static str| egui::ScrollArea::vertical().id_salt(name).auto_shrink(false);
        let is_narrow = ui.available_width() < 1180.0;
        column("roster", if is_narrow { 156.0 } else { 200.0 }).show(ui, |ui| {
            scrolled("roster").show(ui, |ui| departure = self.roster(ui, frame).or(departure.take()));
        });
        column("person", 312.0).show(ui, |ui| {
            scrolled("person").show(ui, |ui| {
                self.stats(ui, frame);
                self.gear(ui);
                self.standees(ui, frame);
            });
        });
        column("skills", 272.0).show(ui, |ui| self.skills(ui, frame));
        egui::CentralPanel::default().frame(theme::bar()).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.outcome(ui, frame));
        });
        if let Some(exit) = self.muster.as_mut().and_then(|muster| muster.show(frame)) {
            self.muster = None;
            return exit;
        }
        self.depart(departure, frame)
    }

    /// Asks first if there are changes that would be lost.
    fn depart(&mut self, departure: Option<Departure>, frame: &mut Frame) -> Option<Exit> {
        self.unconfirmed = departure.or(self.unconfirmed.take());
        if self.unconfirmed.is_some() && self.character != self.unchanged {
            let [stays, discards] = theme::dialog(frame.ctx, "Not saved", |ui| {
                ui.label("This character has changes that are not saved.");
                let mut button = |ui: &mut Ui, label| {
                    Button::new(label).primary_if(label == "Keep editing").show(ui, frame.textures).clicked()
                };
                ui.horizontal(|ui| [button(ui, "Keep editing"), button(ui, "Discard them")]).inner
            });
            self.unconfirmed = self.unconfirmed.take().filter(|_| !stays);
            discards.then_some(())?;
        }
        let Departure::Edit(character, file) = self.unconfirmed.take()? else { return Some(Exit::Menu) };
        (self.name, self.file) = (character.name.to_string(), file.map(|file| *file));
        (self.unchanged, self.character) = ((*character).clone(), *character);
        frame.ctx.request_repaint();
        None
    }

    fn roster(&self, ui: &mut Ui, frame: &mut Frame) -> Option<Departure> {
        let (width, mut picked) = (ui.available_width(), None);
        let mut item = |ui: &mut Ui, button: Button| button.at_least(width, 28.0).show(ui, frame.textures).clicked();
        if item(ui, Button::new("New character").icon("quill")) {
            picked = Some(Departure::Edit(Box::new(blank()), None));
        }
        ui.label(theme::title("Start from", 15.0));
        for made in self.content.ready_made.iter().filter_map(|&name| self.content.figures.get(name)) {
            if item(ui, Button::new(made.name.as_str())) {
                picked = Some(Departure::Edit(Box::new(made.clone()), None));
            }
        }
        ui.label(theme::title("Yours", 15.0));
        if self.files.is_empty() {
            ui.label(theme::faint("Those that you save are listed here."));
        }
        for file in &self.files {
            let file = match file {
                Ok(file) => file,
                Err(problem) => {
                    ui.label(theme::faint(problem.to_string()).color(theme::BAD));
                    continue;
                }
            };
            let (name, room) = (file.character.name.as_str(), (width / 8.5) as usize);
            let label: String = name.chars().take(room).chain((name.chars().count() > room).then_some('…')).collect();
            if item(ui, Button::new(&label).selected(self.file.as_ref().is_some_and(|open| open.path == file.path))) {
                picked = Some(Departure::Edit(Box::new(file.character.clone()), Some(Box::new(file.clone()))));
            }
        }
        picked
    }

    /// Why it cannot be saved yet.
    fn faults(&self) -> Vec<String> {
        let limits = self.character.creation_faults(&self.content).into_iter().filter(|_| !self.character.house_rule);
        let broken = self.character.faults(&self.content).into_iter().chain(limits).map(|(_, cause)| cause);
        let unnamed = self.name.trim().is_empty().then(|| "it needs a name".to_owned());
        unnamed.into_iter().chain(broken).collect()
    }

    fn commands(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (faults, is_saved) = (self.faults(), self.file.is_some() && self.character == self.unchanged);
        let mut button = |label, tip: &str, is_primary: bool| {
            let button = Button::new(label).primary_if(is_primary && faults.is_empty()).dim(!faults.is_empty());
            button.at_least(110.0, 30.0).show(ui, frame.textures).on_hover_text(tip).clicked() && faults.is_empty()
        };
        let fights = button("Into a fight…", "Saves it, and puts it in a ready-made character's place", is_saved);
        let saves = button(
            if is_saved { "Saved" } else { "Save" },
            &format!("To {}", characters::folder().display()),
            !is_saved,
        );
        if let Some(fault) = faults.first() {
            ui.add(egui::Label::new(egui::RichText::new(format!("Not ready: {fault}.")).color(theme::GOLD)).truncate());
        }
        if (saves || fights)
            && !is_saved
            && let Err(problem) = self.save()
        {
            *frame.trouble = Some(problem.to_string());
        } else if fights {
            let roster: Vec<_> =
                self.files.iter().flatten().map(|file| (file.path.clone(), file.character.name)).collect();
            let first = roster.iter().position(|(path, _)| self.file.as_ref().is_some_and(|file| file.path == *path));
            self.muster = Some(Muster::new(epic::NAME, roster, first));
        }
    }

    fn save(&mut self) -> Result<(), Problem> {
        let (text, earlier) =
            (self.character.to_text(), self.file.as_ref().map(|file| (file.path.clone(), &*file.text)));
        let path = characters::store(earlier, &self.name, &text)?;
        self.unchanged = self.character.clone();
        self.file = Some(Filed { path, text: text.into(), character: self.character.clone() });
        self.read_files();
        Ok(())
    }

    fn outcome(&mut self, ui: &mut Ui, frame: &mut Frame) {
        ui.set_width(ui.available_width().min(460.0));
        let is_narrow = ui.available_width() < 330.0;
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(168.0, 188.0), Sense::hover());
            ui.painter().rect_filled(
                rect,
                10,
                theme::side_colour(crate::battle::Side(0)).lerp_to_gamma(theme::PANEL, 0.5),
            );
            let standee = frame.textures.standee(frame.ctx, &self.character.standee(&self.content), rect.width());
            ui.painter().image(standee, rect, WHOLE, Color32::WHITE);
            if !is_narrow {
                ui.vertical(|ui| self.remarks(ui, frame));
            }
        });
        if is_narrow {
            self.remarks(ui, frame);
        }
        // The words do not change the numbers, and typing them must stay quick.
        let mut bare = self.character.clone();
        (bare.name, bare.about) = (Name::new(""), String::new());
        // A shield with no hand for it must not freeze the rest of the numbers.
        bare.shield =
            bare.shield.filter(|_| self.character.faults(&self.content).iter().all(|(field, _)| *field != "shield"));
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
        for (_, fault) in
            self.character.faults(&self.content).into_iter().chain(self.character.creation_faults(&self.content))
        {
            ui.colored_label(theme::BAD, format!("Against the rules: {fault}."));
        }
        let character = &mut self.character;
        if let Some(weapon) = character
            .holds
            .and_then(|name| self.content.weapons.get(name))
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
