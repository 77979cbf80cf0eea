//! Picking a hero for the party: a ready-made one, or one of the player's own.

use bevy_egui::egui;

use super::{
    super::{
        Frame, characters, lists,
        theme::{self, Button},
    },
    company,
};
use crate::{
    battle::{FigureView, Id, Joining},
    campaign::Campaign,
    files::{Problem, Source},
};

/// A character file, as it looks and what it has to spend.
#[derive(Clone)]
pub struct Candidate {
    pub source: Source,
    pub figure: FigureView,
    pub line: String,
}

impl Candidate {
    pub fn of(campaign: &Campaign, source: Source) -> Result<Self, Problem> {
        let view = campaign.muster(std::slice::from_ref(&source))?.view();
        let figure = view.figure(Id(1)).cloned().ok_or_else(|| Problem::new(&source.name, "this is nobody"))?;
        Ok(Self { source, line: figure.portrait.summary.replace('\n', " · "), figure })
    }
}

pub enum Picked {
    Hero(Source),
    Builder,
    Nobody,
}

pub struct Recruiting {
    pub joining: Joining,
    /// Whose place it is.
    whose: String,
    own: Vec<Result<Candidate, Problem>>,
    ready_made: Vec<Result<Candidate, Problem>>,
}

impl Recruiting {
    pub fn new(campaign: &Campaign, joining: Joining, whose: &str) -> Self {
        let ready_made = campaign.heroes.iter().map(|source| Candidate::of(campaign, source.clone())).collect();
        let mut recruiting = Self { joining, whose: whose.into(), own: Vec::new(), ready_made };
        recruiting.reread(campaign);
        recruiting
    }

    pub fn reread(&mut self, campaign: &Campaign) {
        let files = characters::of_ruleset(campaign.rules.name()).into_iter();
        self.own = files.map(|(_, source)| Candidate::of(campaign, source?)).collect();
    }

    pub fn show(&mut self, frame: &mut Frame) -> Option<Picked> {
        theme::dialog(frame.ctx, "Choose a hero", |ui| {
            ui.spacing_mut().item_spacing.y = 5.0;
            if self.joining != Joining::AtTheStart {
                ui.label(theme::faint(format!(
                    "A newcomer is given as much XP as {} has earned, to spend.",
                    self.whose
                )));
            }
            if let Joining::InPlaceOf(id) | Joining::Inheriting(id) = self.joining {
                ui.colored_label(theme::GOLD, format!("{} leaves the party for good.", self.whose));
                ui.radio_value(
                    &mut self.joining,
                    Joining::InPlaceOf(id),
                    "The newcomer brings its own gear, and some gold",
                );
                ui.radio_value(
                    &mut self.joining,
                    Joining::Inheriting(id),
                    format!("The newcomer takes over {}'s gear and gold", self.whose),
                );
            }
            let mut picked = None;
            let height = (frame.ctx.viewport_rect().height() - 290.0).min(440.0);
            egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
                for (title, list) in [("Yours", &self.own), ("Ready-made", &self.ready_made)] {
                    list.first().into_iter().for_each(|_| lists::heading(ui, title));
                    for candidate in list {
                        match candidate {
                            Ok(it) if company::card(ui, frame, &it.figure, &it.line, false) => {
                                picked = Some(Picked::Hero(it.source.clone()))
                            }
                            Ok(_) => {}
                            Err(problem) => _ = ui.label(theme::faint(problem.to_string()).color(theme::BAD)),
                        }
                    }
                }
            });
            ui.horizontal(|ui| {
                if Button::new("Build a hero…").icon("quill").show(ui, frame.textures).clicked() {
                    picked = Some(Picked::Builder);
                }
                if Button::new("Cancel").show(ui, frame.textures).clicked()
                    || ui.input(|it| it.key_pressed(egui::Key::Escape))
                {
                    picked = Some(Picked::Nobody);
                }
            });
            picked
        })
    }
}
