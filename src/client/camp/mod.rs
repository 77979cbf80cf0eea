//! A campaign on screen, between its fights.

mod company;
mod heroes;
mod outset;
mod scene;

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Align, Layout, Ui};

pub use outset::Outset;

use super::{
    Exit, Frame, Screen, characters,
    lists::{self, Filter, Line},
    log::Log,
    play::Session,
    probe, settings,
    settings::Shortcut,
    sheet,
    theme::{self, Button},
};
use crate::{
    battle::{Aim, Aims, Battle, Choice, Command, Event, Game, Id, Page, Refusal, Section, View},
    campaign::{self, Campaign, Journey, Party},
    files::{self, Problem},
    saves::SaveFile,
};

/// A page with a longer group than this has buttons to go to each.
const LONG_GROUP: usize = 12;

fn folder() -> PathBuf {
    settings::data_folder().join("parties")
}

/// Where a party has got to, and whether that is the end.
type Summary = Result<(String, bool), Problem>;

/// The latest first.
pub fn parties(most: usize) -> Vec<(PathBuf, Summary)> {
    files::newest_first(&folder(), "ron")
        .into_iter()
        .take(most)
        .map(|path| (path.clone(), Party::summary(&path)))
        .collect()
}

/// None unless it is a campaign or a party.
pub fn open(path: &Path, seed: Option<u64>) -> Option<Result<Screen, Problem>> {
    if campaign::is_campaign(path) {
        return Some(
            Campaign::open(path)
                .and_then(|campaign| Outset::new(campaign, seed))
                .map(|outset| Screen::Outset(Box::new(outset))),
        );
    }
    let resume = || {
        let ((campaign, party), text) = (Party::open(path)?, files::Source::read(path)?.text.to_string());
        let file = Some((std::path::absolute(path).unwrap_or_else(|_| path.into()), text));
        Ok(Screen::Camp(Box::new(Camp::new(Journey::resume(campaign.into(), party)?, file))))
    };
    Party::is_one(path).then(resume)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Story,
    Sheet,
    Page(&'static str),
}

/// What is worked out afresh after each change.
struct Shown {
    view: View,
    means: Vec<String>,
    sheet: Vec<Section>,
    pages: Vec<Page>,
    ways: Vec<scene::Offer>,
}

enum Dialog {
    /// A deed that is done to someone, and why each figure will not do.
    Whom(String, Choice, Vec<(Id, Option<Refusal>)>),
    Recruit(heroes::Recruiting),
}

pub struct Camp {
    journey: Journey,
    /// The party's file, and what it is known to hold.
    file: Option<(PathBuf, String)>,
    is_unsaved: bool,
    /// Something has changed since `shown` was worked out.
    is_stale: bool,
    shown: Option<Shown>,
    selected: Id,
    tab: Tab,
    filter: Filter,
    /// The one group of the page that is listed, if not all.
    group: Option<&'static str>,
    log: Log,
    /// What has come of the player's last decision.
    latest: Vec<Event>,
    dialog: Option<Dialog>,
    trouble: Option<String>,
}

impl Camp {
    pub fn rules(&self) -> &'static dyn crate::battle::Ruleset {
        self.journey.campaign.rules
    }

    fn new(mut journey: Journey, file: Option<(PathBuf, String)>) -> Self {
        let mut log = Log::default();
        if file.is_some() {
            journey.take_news().iter().for_each(|event| log.hear(event, journey.game().battle().scenario()));
        }
        let (selected, tab, filter) = (Id(1), Tab::Story, Filter::default());
        Self {
            journey,
            file,
            is_unsaved: true,
            is_stale: true,
            shown: None,
            selected,
            tab,
            filter,
            group: None,
            log,
            latest: Vec::new(),
            dialog: None,
            trouble: None,
        }
    }

    /// Does something to the journey, and has it saved and shown.
    fn act(&mut self, act: impl FnOnce(&mut Journey) -> Result<(), Refusal>) {
        if self.journey.game().question().is_none() {
            self.latest.clear();
        }
        self.trouble = act(&mut self.journey).err().map(|why| why.to_string());
        (self.is_stale, self.is_unsaved) = (true, true);
    }

    pub fn conclude(&mut self, battle: &Battle) {
        self.act(|journey| journey.conclude(battle));
        self.tab = Tab::Story;
    }

    pub fn reread_heroes(&mut self) {
        if let Some(Dialog::Recruit(recruiting)) = &mut self.dialog {
            recruiting.reread(&self.journey.campaign);
        }
    }

    fn folder(&self) -> PathBuf {
        self.file.as_ref().map_or_else(folder, |(path, _)| path.with_file_name(""))
    }

    fn save(&mut self) {
        let Some(text) = self.is_unsaved.then(|| self.journey.to_text()).flatten() else { return };
        let earlier = self.file.as_ref().map(|(path, known)| (path.clone(), known.as_str()));
        match characters::store_in(&self.folder(), earlier, self.journey.campaign.name.as_str(), &text) {
            Ok(path) => self.file = Some((path, text)),
            Err(problem) => {
                self.trouble =
                    Some(format!("{problem}\n\nYou can play on, and saving will be tried again at each step."))
            }
        }
        self.is_unsaved = false;
    }

    /// The fight that has been chosen: where it was left, or from its start.
    fn chapter(&mut self) -> Option<Result<Session, Problem>> {
        let fights = self.folder().join("fights");
        let save = self.journey.party().fight.as_ref()?.save.as_ref().map(|save| fights.join(save));
        if let Some(path) = save.filter(|path| path.exists()) {
            return Some(Session::resume(&path));
        }
        let (scenario, seed) = match self.journey.fight()? {
            Ok((scenario, seed)) => (std::sync::Arc::new(scenario), seed),
            Err(problem) => return Some(Err(problem)),
        };
        let made = SaveFile::create(&fights, &Game::new(scenario.clone(), seed)).map(|file| file.path().to_owned());
        // With nowhere to save it, the fight says so itself and can still be played.
        let Ok(path) = made else { return Some(Ok(Session::begin(scenario, seed))) };
        self.journey.note_save(path.file_name()?.to_string_lossy().into());
        self.is_unsaved = true;
        Some(Session::resume(&path))
    }

    fn refresh(&mut self) -> Shown {
        for event in self.journey.take_news() {
            self.log.hear(&event, self.journey.game().battle().scenario());
            self.latest.push(event);
        }
        let ways = scene::offers(&mut self.journey);
        let (battle, camping) = (self.journey.game().battle(), self.journey.campaign.camping);
        Shown {
            view: battle.view(),
            means: self.journey.members().map(|id| camping.means(battle.world(), id)).collect(),
            sheet: battle.rules().sheet(battle.world(), self.selected),
            pages: camping.pages(battle.world(), self.selected),
            ways,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let chapter = self.chapter().and_then(|chapter| {
            chapter
                .inspect_err(|_| self.journey.retreat())
                .map_err(|problem| self.trouble = Some(problem.to_string()))
                .ok()
        });
        self.save();
        *frame.trouble = frame.trouble.take().or(self.trouble.take());
        if let Some(session) = chapter {
            return Some(Exit::Chapter(Box::new(session.into_chapter())));
        }
        let is_stale = std::mem::take(&mut self.is_stale);
        let shown = self.shown.take().filter(|_| !is_stale).unwrap_or_else(|| self.refresh());
        let mut exit = self.top_bar(ui, frame, &shown);
        let side = if ui.available_width() < 1180.0 { 196.0 } else { 244.0 };
        egui::Panel::left("party")
            .frame(theme::bar())
            .resizable(false)
            .exact_size(side)
            .show(ui, |ui| self.company(ui, frame, &shown));
        egui::Panel::right("journal").frame(theme::bar()).resizable(false).exact_size(side).show(ui, |ui| {
            ui.label(theme::title("Journal", 15.0));
            self.log.show(ui);
        });
        egui::CentralPanel::default().frame(theme::bar().fill(theme::TABLE)).show(ui, |ui| {
            match shown.pages.iter().find(|page| self.tab == Tab::Page(page.title)) {
                Some(page) => self.page(ui, frame, page, &shown),
                None if self.tab == Tab::Sheet => {
                    let list = egui::ScrollArea::vertical().id_salt("sheet").auto_shrink(false);
                    list.show(ui, |ui| sheet::show_sections(ui, frame.textures, &shown.sheet, false));
                }
                None => {
                    self.tab = Tab::Story;
                    exit = self.scene(ui, frame, &shown).or(exit.take());
                }
            }
        });
        exit = self.dialogs(frame, &shown).or(exit);
        probe::note("camp", egui::Pos2::ZERO, || {
            self.journey.scene().map(|scene| scene.title.to_string()).unwrap_or_default()
        });
        probe::note("state", egui::Pos2::ZERO, || {
            format!("{} {}", if self.is_stale { "busy" } else { "idle" }, self.journey.party().seed)
        });
        self.save();
        if self.is_stale {
            frame.ctx.request_repaint();
        }
        self.shown = Some(shown);
        exit
    }

    fn top_bar(&mut self, ui: &mut Ui, frame: &mut Frame, shown: &Shown) -> Option<Exit> {
        let bar = egui::Panel::top("camp top").frame(theme::bar().fill(theme::TABLE)).resizable(false).exact_size(48.0);
        let row = bar.show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                let side = if ui.available_width() < 1160.0 { 190.0 } else { 238.0 };
                ui.allocate_ui_with_layout(egui::vec2(side, 30.0), Layout::left_to_right(Align::Center), |ui| {
                    ui.set_min_width(side);
                    ui.add(egui::Label::new(theme::title(self.journey.campaign.name.as_str(), 19.0)).truncate());
                });
                let pages = shown.pages.iter().map(|page| (Tab::Page(page.title), page.title, page.icon));
                for (tab, label, icon) in
                    [(Tab::Story, "Story", "book"), (Tab::Sheet, "Sheet", "person")].into_iter().chain(pages)
                {
                    if Button::new(label)
                        .icon(icon)
                        .selected(tab == self.tab)
                        .at_least(86.0, 32.0)
                        .show(ui, frame.textures)
                        .clicked()
                    {
                        (self.tab, self.filter, self.group) = (tab, Filter::default(), None);
                    }
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let leaves = Button::new("Title screen")
                        .show(ui, frame.textures)
                        .on_hover_text("The party is saved at every step");
                    let undo = Button::new("Undo").icon("undo").dim(!self.journey.can_undo()).show(ui, frame.textures);
                    let is_keyed = frame.settings.keys.is_pressed(frame.ctx, Shortcut::Undo);
                    let tip =
                        frame.settings.keys.tip("Takes back buying, training or packing in this scene", Shortcut::Undo);
                    if (undo.on_hover_text(tip).clicked() || is_keyed) && self.journey.can_undo() {
                        self.act(Journey::undo);
                    }
                    leaves.clicked().then_some(Exit::Menu)
                })
            })
        });
        row.inner.inner.inner
    }

    fn page(&mut self, ui: &mut Ui, frame: &mut Frame, page: &Page, shown: &Shown) {
        let name = shown.view.figure(self.selected).map_or("", |figure| figure.name.as_str());
        self.filter.show_beside(ui, &format!("{name}: {}", page.note));
        let groups = || page.groups.iter().filter(|(_, rows)| !rows.is_empty()).map(|(title, _)| Some(*title));
        self.group = self.group.filter(|_| groups().any(|group| group == self.group));
        if page.groups.iter().any(|(_, rows)| rows.len() > LONG_GROUP) {
            ui.horizontal_wrapped(|ui| {
                for group in [None].into_iter().chain(groups()) {
                    if Button::new(group.unwrap_or("All"))
                        .small()
                        .selected(group == self.group)
                        .show(ui, frame.textures)
                        .clicked()
                    {
                        self.group = group;
                    }
                }
            });
        }
        let only = self.group;
        egui::ScrollArea::vertical().id_salt((page.title, self.selected, only)).auto_shrink(false).show(ui, |ui| {
            for (title, rows) in page.groups.iter().filter(|(title, _)| only.is_none_or(|only| only == *title)) {
                let rows: Vec<_> = rows.iter().filter(|row| Line::of(row).passes(&self.filter)).collect();
                if !rows.is_empty() {
                    lists::heading(ui, title);
                }
                for row in rows {
                    if let Some(choice) = Line::of(row).show(ui, frame.textures).map(|index| &row.choices[index]) {
                        self.take(&row.name, choice, shown);
                    }
                }
            }
        });
    }

    fn command(&self, choice: &Choice, aim: Aim) -> Command {
        Command::Do { figure: self.selected, deed: choice.deed.clone(), aim }
    }

    fn take(&mut self, about: &str, choice: &Choice, shown: &Shown) {
        if choice.aims != Aims::Figure {
            let command = self.command(choice, Aim::Nothing);
            return self.act(|journey| journey.send(command));
        }
        let commands: Vec<_> =
            shown.view.figures.iter().map(|it| (it.id, self.command(choice, Aim::Figure(it.id)))).collect();
        let refusals = commands.iter().map(|(id, command)| (*id, self.journey.forecast(command).refusal)).collect();
        self.dialog = Some(Dialog::Whom(format!("{}: {about}", choice.label), choice.clone(), refusals));
    }

    fn dialogs(&mut self, frame: &mut Frame, shown: &Shown) -> Option<Exit> {
        if self.tab != Tab::Story && self.journey.game().question().is_some() {
            theme::dialog(frame.ctx, "A choice", |ui| {
                scene::tidings(ui, frame, &self.latest);
                self.question(ui, frame);
            });
        }
        let is_cancelled = frame.ctx.input(|input| input.key_pressed(egui::Key::Escape));
        match self.dialog.take().filter(|_| !is_cancelled)? {
            Dialog::Whom(title, choice, refusals) => {
                match company::pick_figure(frame, &title, &shown.view, &refusals) {
                    Some(Some(id)) => {
                        let command = self.command(&choice, Aim::Figure(id));
                        self.act(|journey| journey.send(command));
                    }
                    Some(None) => {}
                    None => self.dialog = Some(Dialog::Whom(title, choice, refusals)),
                }
            }
            Dialog::Recruit(mut recruiting) => match recruiting.show(frame) {
                Some(heroes::Picked::Hero(source)) => self.act(|journey| journey.recruit(&source, recruiting.joining)),
                Some(heroes::Picked::Nobody) => {}
                picked => {
                    self.dialog = Some(Dialog::Recruit(recruiting));
                    return picked.map(|_| Exit::Builder(self.journey.campaign.rules.name()));
                }
            },
        }
        None
    }
}
