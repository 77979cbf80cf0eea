//! Before a campaign begins: who goes, and under which rules. Parties that are under way are listed too.

use std::{path::PathBuf, sync::Arc};

use bevy_egui::egui::{self, Align, Layout, Ui};

use super::{
    super::{
        Exit, Frame, fresh_seed, lists, probe,
        theme::{self, Button},
    },
    Camp, Summary, company,
    heroes::{Candidate, Picked, Recruiting},
    scene,
};
use crate::{
    battle::{Joining, Switch},
    campaign::{self, Campaign, Journey, Switches},
    files::Problem,
    rules,
};

const PARTIES_LISTED: usize = 30;

pub struct Outset {
    campaign: Arc<Campaign>,
    /// The campaigns that ship, to switch to.
    shipped: Vec<campaign::Blurb>,
    members: Vec<Candidate>,
    switches: Switches,
    seed: u64,
    /// The place that a hero is being picked for.
    picking: Option<(usize, Recruiting)>,
    parties: Vec<(PathBuf, Summary)>,
}

impl Outset {
    pub fn shipped() -> Result<Self, Problem> {
        let blurbs = campaign::blurbs();
        Self::among(Campaign::open(blurbs.first().map_or("", |blurb| blurb.id).as_ref())?, None, blurbs)
    }

    pub fn new(campaign: Campaign, seed: Option<u64>) -> Result<Self, Problem> {
        Self::among(campaign, seed, campaign::blurbs())
    }

    fn among(campaign: Campaign, seed: Option<u64>, shipped: Vec<campaign::Blurb>) -> Result<Self, Problem> {
        let members = campaign
            .ready_made
            .iter()
            .map(|source| Candidate::of(&campaign, source.clone()))
            .collect::<Result<_, _>>()?;
        let (switches, parties) = (campaign.switches.clone(), super::parties(PARTIES_LISTED));
        Ok(Self {
            campaign: Arc::new(campaign),
            shipped,
            members,
            switches,
            picking: None,
            seed: seed.unwrap_or_else(fresh_seed),
            parties,
        })
    }

    pub fn reread_heroes(&mut self) {
        self.picking.iter_mut().for_each(|(_, recruiting)| recruiting.reread(&self.campaign));
    }

    pub(in super::super) fn show(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let mut exit = None;
        egui::Panel::top("outset top").frame(theme::bar().fill(theme::TABLE)).resizable(false).exact_size(48.0).show(
            ui,
            |ui| {
                ui.horizontal_centered(|ui| {
                    ui.label(theme::title(self.campaign.name.as_str(), 24.0));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        exit = Button::new("Back")
                            .at_least(80.0, 30.0)
                            .show(ui, frame.textures)
                            .clicked()
                            .then_some(Exit::Menu);
                        ui.add_space(16.0);
                        exit = self.others(ui, frame).or(exit.take());
                    });
                });
            },
        );
        if !self.parties.is_empty() {
            egui::Panel::right("parties").frame(theme::bar()).resizable(false).exact_size(270.0).show(ui, |ui| {
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| exit = self.under_way(ui, frame).or(exit.take()));
            });
        }
        egui::CentralPanel::default().frame(theme::bar().fill(theme::TABLE)).show(ui, |ui| {
            scene::column(ui, "outset", |ui| exit = self.form(ui, frame).or(exit.take()));
        });
        exit.or_else(|| self.pick(frame))
    }

    fn others(&self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let title = |blurb: &campaign::Blurb| {
            rules::RULESETS.iter().find(|it| it.name() == blurb.rules.key()).map_or("", |it| it.title())
        };
        let tabs = self.shipped.iter().rev().filter(|blurb| {
            let label = format!("{} ({})", blurb.name, title(blurb));
            Button::new(&label)
                .selected(blurb.name == self.campaign.name)
                .at_least(0.0, 30.0)
                .show(ui, frame.textures)
                .clicked()
        });
        tabs.fold(None, |_, blurb| Some(Exit::Open(blurb.id.into())))
    }

    fn under_way(&self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        lists::heading(ui, "Parties under way");
        let mut exit = None;
        for (path, summary) in &self.parties {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let (about, note) = match summary {
                Ok((title, is_finished)) => (title.clone(), if *is_finished { "finished" } else { "" }),
                Err(problem) => (problem.to_string(), "unreadable"),
            };
            let deals = summary.is_ok().then_some(lists::Deal { label: "Open", refusal: None }).into_iter().collect();
            let (name, about) = about.split_once(": ").filter(|_| summary.is_ok()).unwrap_or((&name, &about));
            if (lists::Line { name, note, about, is_chosen: false, deals }).show(ui, frame.textures).is_some() {
                exit = Some(Exit::Open(path.clone()));
            }
        }
        exit
    }

    fn form(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let campaign = Arc::clone(&self.campaign);
        scene::banner(ui, frame, campaign.scenes.get(campaign.first).and_then(|scene| scene.picture));
        ui.label(egui::RichText::new(&campaign.story).size(15.5));
        lists::heading(ui, "Who goes? Click a hero to put another, or one of your own, in its place");
        let mut picked = None;
        ui.columns(2, |columns| {
            for (place, member) in self.members.iter().enumerate() {
                let is_clicked = company::card(&mut columns[place % 2], frame, &member.figure, &member.line, false);
                picked = picked.or(is_clicked.then_some(place));
            }
        });
        let begins = ui.horizontal(|ui| {
            ui.vertical(|ui| {
                for switch in campaign.camping.party_switches() {
                    if let Switch::Flag { field, label, .. } = switch
                        && let Some(is_on) = self.switches.get_mut(*field)
                    {
                        let tick = ui.checkbox(is_on, *label);
                        probe::note("option", tick.rect.center(), || (*label).into());
                    }
                }
            });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let begins = Button::new("Begin").primary().at_least(190.0, 48.0).show(ui, frame.textures).clicked();
                if self.members.len() < campaign.ready_made.len()
                    && Button::new("One more hero").show(ui, frame.textures).clicked()
                {
                    picked = Some(self.members.len());
                }
                if self.members.len() > 1
                    && Button::new("One hero fewer")
                        .show(ui, frame.textures)
                        .on_hover_text("The fights stay as hard")
                        .clicked()
                {
                    self.members.pop();
                }
                begins
            })
        });
        self.picking =
            picked.map(|place| (place, Recruiting::new(&campaign, Joining::AtTheStart, ""))).or(self.picking.take());
        begins.inner.inner.then_some(())?;
        let members: Vec<_> = self.members.iter().map(|member| member.source.clone()).collect();
        let journey = Journey::begin(campaign, &members, self.switches.clone(), self.seed);
        journey
            .map(|journey| Exit::Camp(Box::new(Camp::new(journey, None))))
            .map_err(|it| *frame.trouble = Some(it.to_string()))
            .ok()
    }

    fn pick(&mut self, frame: &mut Frame) -> Option<Exit> {
        let (place, recruiting) = self.picking.as_mut()?;
        match recruiting.show(frame)? {
            Picked::Builder => return Some(Exit::Builder(self.campaign.rules.name())),
            Picked::Hero(source) => match Candidate::of(&self.campaign, source) {
                Ok(hero) if *place < self.members.len() => self.members[*place] = hero,
                Ok(hero) => self.members.push(hero),
                Err(problem) => *frame.trouble = Some(problem.to_string()),
            },
            Picked::Nobody => {}
        }
        self.picking = None;
        frame.ctx.request_repaint();
        None
    }
}
