//! What every builder has: the character in hand, the player's files, and saving, printing and fighting.

use std::{path::PathBuf, sync::Arc};

use bevy_egui::egui::{self, Align, Layout, Ui};
use egui_file_dialog::{DialogState, FileDialog};

use super::{
    super::{
        Exit, Frame, body, characters, file_dialog, sheet,
        theme::{self, Button},
    },
    muster::Muster,
};
use crate::{
    battle::{Battle, Id, Region, Section},
    exchange::{self, Paper},
    files::{Name, Problem, Source},
    rules,
};

pub trait Buildable: Clone + PartialEq {
    type Content;
    const RULES: &'static str;

    fn blank(content: &Self::Content) -> Self;
    fn name(&self) -> Name;
    fn read(source: &Source, content: &Self::Content) -> Result<Self, Problem>;
    fn text(&self) -> String;
}

/// A character as its file has it.
#[derive(Clone)]
struct Filed<C> {
    path: PathBuf,
    text: Arc<str>,
    character: C,
}

/// Something that would drop the character in hand.
enum Departure<C> {
    Edit(C, Option<Filed<C>>),
    Leave,
}

enum Printing {
    Paper,
    File(Paper, Box<FileDialog>),
    Done(String),
}

pub struct Desk<C: Buildable> {
    pub content: C::Content,
    pub character: C,
    /// As it is being typed.
    pub name: String,
    pub can_fight: bool,
    files: Vec<Result<Filed<C>, Problem>>,
    /// What it was when last opened or saved, and its file if it has one.
    unchanged: C,
    file: Option<Filed<C>>,
    unconfirmed: Option<Departure<C>>,
    /// The sheet, and the character that it was worked out for.
    preview: Option<(C, Vec<Region>, Vec<Section>)>,
    muster: Option<Muster>,
    printing: Option<Printing>,
}

impl<C: Buildable> Desk<C> {
    pub fn new(content: C::Content) -> Self {
        let blank = C::blank(&content);
        Self {
            files: Self::read_files(&content),
            content,
            character: blank.clone(),
            preview: None,
            name: String::new(),
            can_fight: true,
            unchanged: blank,
            file: None,
            unconfirmed: None,
            muster: None,
            printing: None,
        }
    }

    fn read_files(content: &C::Content) -> Vec<Result<Filed<C>, Problem>> {
        let read = |(path, source): (PathBuf, Result<Source, Problem>)| {
            let source = source?;
            Ok(Filed { path, character: C::read(&source, content)?, text: source.text })
        };
        characters::of_ruleset(C::RULES).into_iter().map(read).collect()
    }

    /// `fault` is why it cannot be saved yet.
    pub fn top_bar(&mut self, ui: &mut Ui, frame: &mut Frame, title: &str, fault: Option<String>) {
        let fault = fault.or(self.name.trim().is_empty().then(|| "it needs a name".to_owned()));
        let bar =
            egui::Panel::top("builder top").frame(theme::bar().fill(theme::TABLE)).resizable(false).exact_size(48.0);
        bar.show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                ui.label(theme::title(title, 24.0));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if Button::new("Back").at_least(80.0, 30.0).show(ui, frame.textures).clicked() {
                        self.unconfirmed = Some(Departure::Leave);
                    }
                    self.commands(ui, frame, fault);
                });
            });
        });
    }

    fn commands(&mut self, ui: &mut Ui, frame: &mut Frame, fault: Option<String>) {
        let (is_ready, is_saved) = (fault.is_none(), self.file.is_some() && self.character == self.unchanged);
        let mut button = |label, tip: &str, is_primary: bool| {
            let button = Button::new(label).primary_if(is_primary && is_ready).dim(!is_ready);
            button.at_least(84.0, 30.0).show(ui, frame.textures).on_hover_text(tip).clicked() && is_ready
        };
        let fights = self.can_fight
            && button("Into a fight…", "Saves it, and puts it in a ready-made character's place", is_saved);
        let prints = button("Print…", "Its sheet, as a PDF", false);
        let saves = button(
            if is_saved { "Saved" } else { "Save" },
            &format!("To {}", characters::folder().display()),
            !is_saved,
        );
        if let Some(fault) = fault {
            ui.add(egui::Label::new(egui::RichText::new(format!("Not ready: {fault}.")).color(theme::GOLD)).truncate());
        }
        self.printing = prints.then_some(Printing::Paper).or(self.printing.take());
        if (saves || fights)
            && !is_saved
            && let Err(problem) = self.save()
        {
            *frame.trouble = Some(problem.to_string());
        } else if fights {
            let roster: Vec<_> =
                self.files.iter().flatten().map(|file| (file.path.clone(), file.character.name())).collect();
            let first = roster.iter().position(|(path, _)| self.file.as_ref().is_some_and(|file| file.path == *path));
            let muster = Muster::new(C::RULES, roster, first);
            self.muster = muster.inspect_err(|problem| *frame.trouble = Some(problem.to_string())).ok();
        }
    }

    fn save(&mut self) -> Result<(), Problem> {
        let (text, earlier) = (self.character.text(), self.file.as_ref().map(|file| (file.path.clone(), &*file.text)));
        let path = characters::store(earlier, &self.name, &text)?;
        self.unchanged = self.character.clone();
        self.file = Some(Filed { path, text: text.into(), character: self.character.clone() });
        self.files = Self::read_files(&self.content);
        Ok(())
    }

    /// The list of characters to open, down the left.
    pub fn roster(&mut self, ui: &mut Ui, frame: &mut Frame, ready_made: &[C]) {
        let width = if ui.available_width() < 1180.0 { 156.0 } else { 190.0 };
        egui::Panel::left("roster").frame(theme::bar()).resizable(false).exact_size(width).show(ui, |ui| {
            let list = egui::ScrollArea::vertical().id_salt("roster").auto_shrink(false);
            self.unconfirmed = list.show(ui, |ui| self.list(ui, frame, ready_made)).inner.or(self.unconfirmed.take());
        });
    }

    fn list(&self, ui: &mut Ui, frame: &mut Frame, ready_made: &[C]) -> Option<Departure<C>> {
        let (width, mut picked) = (ui.available_width(), None);
        let mut item = |ui: &mut Ui, button: Button| button.at_least(width, 28.0).show(ui, frame.textures).clicked();
        if item(ui, Button::new("New character").icon("quill")) {
            picked = Some(Departure::Edit(C::blank(&self.content), None));
        }
        ui.label(theme::title("Start from", 15.0));
        for made in ready_made {
            if item(ui, Button::new(made.name().as_str())) {
                picked = Some(Departure::Edit(made.clone(), None));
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
            let label = theme::shortened(file.character.name().as_str(), (width / 8.5) as usize);
            if item(ui, Button::new(&label).selected(self.file.as_ref().is_some_and(|open| open.path == file.path))) {
                picked = Some(Departure::Edit(file.character.clone(), Some(file.clone())));
            }
        }
        picked
    }

    /// The sheet of `bare`: the character without its name and story, so that typing those stays quick.
    pub fn sheet(&mut self, ui: &mut Ui, frame: &mut Frame, bare: C) {
        if self.preview.as_ref().is_none_or(|(shown, ..)| *shown != bare) {
            let battle = alone(Source::new("", &bare.text())).ok();
            let portrait = battle.as_ref().and_then(|it| it.rules().portrait(it.world(), Id(1)));
            let mut sections = battle.map(|it| it.rules().sheet(it.world(), Id(1))).unwrap_or_default();
            sections.retain(|section| section.title != "Tactics");
            self.preview = Some((bare, portrait.map(|it| it.body).unwrap_or_default(), sections));
        }
        let Some((_, regions, sections)) = &self.preview else { return };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            body::chart(ui, regions);
            sheet::show_sections(ui, frame.textures, sections, false)
        });
    }

    /// Any dialog that is open, and where the screen is to go.
    pub fn dialogs(&mut self, frame: &mut Frame) -> Option<Exit> {
        self.printing = self.printing.take().and_then(|printing| self.print(printing, frame));
        if let Some(exit) = self.muster.as_mut().and_then(|muster| muster.show(frame)) {
            self.muster = None;
            return exit;
        }
        if self.unconfirmed.is_some() && self.character != self.unchanged {
            let text = "This character has changes that are not saved.";
            let discards = theme::ask(frame, "Not saved", text, &["Keep editing", "Discard them"])? == 1;
            self.unconfirmed = self.unconfirmed.take().filter(|_| discards);
        }
        let Departure::Edit(character, file) = self.unconfirmed.take()? else { return Some(Exit::Back) };
        (self.name, self.file) = (character.name().to_string(), file);
        (self.unchanged, self.character) = (character.clone(), character);
        frame.ctx.request_repaint();
        None
    }

    /// Gives what is still to be asked or told.
    fn print(&self, printing: Printing, frame: &mut Frame) -> Option<Printing> {
        match printing {
            Printing::Paper => {
                match theme::ask(frame, "Print the sheet", "Which paper is it for?", &["A4", "Letter", "Cancel"]) {
                    None => Some(Printing::Paper),
                    Some(reply) => {
                        let mut files = file_dialog("Save the PDF")
                            .default_file_name(&format!("{}.pdf", characters::stem(&self.name)));
                        files.save_file();
                        Some(Printing::File(*[Paper::A4, Paper::Letter].get(reply)?, Box::new(files)))
                    }
                }
            }
            Printing::File(paper, mut files) => match files.update(frame.ctx).state().clone() {
                DialogState::Open => Some(Printing::File(paper, files)),
                DialogState::Picked(path) => {
                    let battle = alone(Source::new(&self.name, &self.character.text()));
                    let remarks = battle.and_then(|battle| exchange::export_character(&battle, &path, paper));
                    let remarks = remarks.map_err(|problem| *frame.trouble = Some(problem.to_string())).ok()?;
                    Some(Printing::Done(format!("The sheet is in {}. {}", path.display(), remarks.join(" "))))
                }
                _ => None,
            },
            Printing::Done(text) => {
                theme::ask(frame, "Ready to print", &text, &["OK"]).is_none().then_some(Printing::Done(text))
            }
        }
    }
}

fn alone(character: Source) -> Result<Battle, Problem> {
    rules::of_character(&character).and_then(|rules| Battle::alone(rules, character))
}
