//! The window. It animates events and sends commands, and decides nothing itself.

mod board;
mod body;
mod builders;
mod camp;
mod characters;
mod dice;
mod editor;
mod fonts;
mod help;
mod job;
mod launch;
mod lists;
mod log;
mod menu;
mod palette;
mod play;
mod probe;
mod settings;
mod sheet;
mod show;
mod table;
mod tableau;
mod textures;
mod theme;
mod touch;
mod track;

use std::{path::Path, sync::Arc};

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use egui_file_dialog::FileDialog;
use resvg::tiny_skia::Pixmap;

pub(crate) use launch::run;
pub(crate) use settings::{Settings, data_folder};

use crate::{
    battle::{Ruleset, Scenario},
    exchange::{self, Format},
    files::Problem,
    rules, saves,
};
use editor::Editor;
use help::Help;
use menu::Menu;
use play::Session;
use table::{Output, Setup, Television};
use textures::Textures;

enum Screen {
    Menu(Menu),
    Play(Box<Session>),
    Builder(builders::Builder),
    Outset(Box<camp::Outset>),
    Camp(Box<camp::Camp>),
    Editor(Box<Editor>),
}

/// Where a screen asks to go next.
enum Exit {
    Menu,
    /// To the campaign that this screen was opened from, or else the menu.
    Back,
    /// Of this ruleset.
    Builder(&'static str),
    Campaigns,
    Camp(Box<camp::Camp>),
    /// One of a campaign's fights, which leads back to it.
    Chapter(Box<Session>),
    Editor,
    /// Unsaved work that was left in this folder.
    Recover(std::path::PathBuf),
    /// A fight from the editor, to play, or with a seed to watch.
    Trial(Arc<Scenario>, Option<u64>),
    Fight(Arc<Scenario>),
    Open(std::path::PathBuf),
    /// The same map and figures, with no rules.
    Free(std::path::PathBuf),
    /// The shipped fight after this one.
    Next(Arc<Scenario>),
    Quit,
}

/// Kept on the main thread, as its saved game must be.
pub(crate) struct Client {
    screen: Screen,
    /// The editor, while its fight is being tried.
    parked: Option<Box<Editor>>,
    /// The campaign, while its party fights or a hero is built for it.
    story: Option<Screen>,
    settings: Settings,
    /// The settings, while they are being changed.
    form: Option<settings::Form>,
    help: Help,
    standees: builders::OwnPictures,
    textures: Textures,
    tv: Television,
    /// The map's picture, in ever smaller copies.
    picture: Vec<Pixmap>,
    /// Something that went wrong, shown until it is dismissed.
    trouble: Option<String>,
    is_dressed: bool,
}

/// What every screen draws with.
struct Frame<'a> {
    ctx: &'a egui::Context,
    textures: &'a mut Textures,
    settings: &'a mut Settings,
    form: &'a mut Option<settings::Form>,
    help: &'a mut Help,
    standees: &'a mut builders::OwnPictures,
    trouble: &'a mut Option<String>,
    tv: &'a mut Television,
    picture: &'a [Pixmap],
}

/// How a fight is to be opened.
#[derive(Clone, Copy, Default)]
pub(crate) struct Opening {
    pub seed: Option<u64>,
    pub is_watched: bool,
    pub is_free: bool,
    pub is_at_table: bool,
    pub is_one_screen: bool,
}

impl Client {
    /// Starts at the menu, or in an encounter or saved game. A bad file is reported before any window opens.
    pub fn new(target: Option<&Path>, how: Opening) -> Result<Self, Problem> {
        let story = target.and_then(|target| camp::open(target, how.seed)).transpose()?;
        let session =
            target.filter(|_| story.is_none()).map(|target| open(target, how.seed, how.is_free)).transpose()?;
        let mut client = Self::showing(Screen::Menu(if target.is_some() { Menu::default() } else { Menu::new() }));
        story.into_iter().for_each(|story| client.screen = story);
        if how.is_one_screen {
            client.tv.open(Output::OneScreen);
        } else if how.is_at_table {
            client.open_tv();
        }
        if let Some(session) = session {
            client.screen = client.playing(if how.is_watched { session.watched(true) } else { session });
        }
        Ok(client)
    }

    /// Where it last was. The first time, it opens as a window while the game master is asked.
    fn open_tv(&mut self) {
        let known = self.settings.table.clone().filter(|output| *output != Output::OneScreen);
        self.tv.setup = known.is_none().then_some(Setup::Screen);
        self.tv.open(known.unwrap_or(Output::Window));
    }

    /// At the table, if the TV is on or the game was saved at one.
    fn playing(&mut self, mut session: Session) -> Screen {
        match session.saved_table().filter(|_| self.tv.output.is_none()) {
            Some(true) => self.tv.open(Output::OneScreen),
            Some(false) => self.open_tv(),
            None => {}
        }
        if self.tv.output.is_some() && self.parked.is_none() {
            session.sit_at(&mut self.tv);
        }
        Screen::Play(Box::new(session))
    }

    pub fn editing(target: Option<&Path>) -> Result<Self, Problem> {
        Ok(Self::showing(Screen::Editor(Box::new(Editor::new(target)?))))
    }

    fn showing(screen: Screen) -> Self {
        let (settings, trouble) = Settings::load();
        Self {
            screen,
            parked: None,
            story: None,
            settings,
            form: None,
            help: Help::default(),
            standees: Default::default(),
            textures: Textures::default(),
            tv: Television::default(),
            picture: Vec::new(),
            trouble,
            is_dressed: false,
        }
    }

    fn outlook(&self) -> Option<board::Outlook<'_>> {
        match &self.screen {
            Screen::Play(session) => session.outlook(),
            Screen::Editor(editor) => editor.outlook(),
            Screen::Menu(_) | Screen::Builder(_) | Screen::Outset(_) | Screen::Camp(_) => None,
        }
    }

    fn rules_in_play(&self) -> Option<&'static dyn Ruleset> {
        match &self.screen {
            Screen::Play(session) => Some(session.whole_battle().scenario().rules),
            Screen::Camp(camp) => Some(camp.rules()),
            Screen::Menu(_) | Screen::Builder(_) | Screen::Outset(_) | Screen::Editor(_) => None,
        }
    }

    /// False to quit.
    fn follow(&mut self, exit: Exit) -> bool {
        let begin = if self.parked.is_some() { Session::trial } else { Session::begin };
        let edit = |editor| Screen::Editor(Box::new(editor));
        let is_in_story = matches!(self.screen, Screen::Outset(_) | Screen::Camp(_));
        let is_aside = is_in_story && matches!(exit, Exit::Builder(_) | Exit::Chapter(_));
        let next = match exit {
            Exit::Quit => return false,
            Exit::Back if let Some(mut story) = self.story.take() => {
                match (&mut story, &self.screen) {
                    (Screen::Camp(camp), Screen::Play(session)) => camp.conclude(session.whole_battle()),
                    (Screen::Camp(camp), _) => camp.reread_heroes(),
                    (Screen::Outset(outset), _) => outset.reread_heroes(),
                    _ => {}
                }
                self.tv.is_uncovered = false;
                Ok(story)
            }
            Exit::Campaigns => camp::Outset::shipped().map(|outset| Screen::Outset(Box::new(outset))),
            Exit::Camp(camp) => Ok(Screen::Camp(camp)),
            Exit::Chapter(session) => Ok(self.playing(*session)),
            Exit::Open(path)
                if !matches!(self.screen, Screen::Editor(_))
                    && self.parked.is_none()
                    && let Some(story) = camp::open(&path, None) =>
            {
                story
            }
            Exit::Fight(scenario) => Ok(self.playing(begin(scenario, fresh_seed()))),
            Exit::Trial(scenario, watched) => {
                let session = Session::trial(scenario, watched.unwrap_or_else(fresh_seed));
                let session = if watched.is_some() { session.watched(false) } else { session };
                if let Screen::Editor(editor) = std::mem::replace(&mut self.screen, Screen::Play(Box::new(session))) {
                    self.parked = Some(editor);
                }
                return true;
            }
            Exit::Open(path) if let Screen::Editor(editor) = &mut self.screen => {
                editor.ask_to_open(path);
                return true;
            }
            Exit::Menu | Exit::Next(_) | Exit::Open(_) if let Some(editor) = self.parked.take() => {
                Ok(Screen::Editor(editor))
            }
            Exit::Builder(rules) => builders::Builder::new(rules, is_in_story).map(Screen::Builder),
            Exit::Editor => Editor::new(None).map(edit),
            Exit::Recover(folder) => Editor::recovered(&folder).map(edit),
            Exit::Open(path) if editor::is_only_a_map(&path) && self.tv.output.is_none() => {
                Editor::opening(path).map(edit)
            }
            Exit::Open(path) => open(&path, None, editor::is_only_a_map(&path)).map(|session| self.playing(session)),
            Exit::Free(path) => open(&path, None, true).map(|session| self.playing(session)),
            Exit::Next(after) if let Some(scenario) = menu::fight_after(&after) => {
                Ok(self.playing(begin(scenario, fresh_seed())))
            }
            Exit::Menu | Exit::Back | Exit::Next(_) => {
                // The fight must let go of its save before the menu can look into it.
                self.screen = Screen::Menu(Menu::default());
                self.tv.is_uncovered = false;
                Ok(Screen::Menu(Menu::new()))
            }
        };
        match next {
            Ok(screen) => self.story = Some(std::mem::replace(&mut self.screen, screen)).filter(|_| is_aside),
            Err(problem) => self.trouble = Some(problem.to_string()),
        }
        true
    }
}

fn fresh_seed() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as u64)
}

fn open(target: &Path, seed: Option<u64>, is_free: bool) -> Result<Session, Problem> {
    let scenario = match Format::of(target) {
        _ if saves::is_save(target) => return Session::resume(target),
        _ if is_free => editor::load(target).and_then(|imported| imported.draft.without_rules().scenario()),
        Some(Format::Archive) => exchange::open_archive(target),
        _ => rules::open(target),
    };
    Ok(Session::begin(Arc::new(scenario?), seed.unwrap_or_else(fresh_seed)))
}

fn file_dialog(title: &str) -> FileDialog {
    FileDialog::new().title(title).anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO).load_via_thread(false)
}

/// Puts it in the list, or takes it out.
fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.extract_if(.., |other| *other == item).count() == 0 {
        list.push(item);
    }
}

fn draw(
    mut contexts: EguiContexts,
    mut client: NonSendMut<Client>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut quit: MessageWriter<AppExit>,
) {
    let Ok(ctx) = contexts.ctx_mut() else { return };
    let client = &mut *client;
    if !std::mem::replace(&mut client.is_dressed, true) {
        // Fonts take effect on the next pass.
        theme::dress(ctx);
        return ctx.request_repaint();
    }
    client.tv.measure(&client.settings);
    match client.tv.glass().filter(|_| client.tv.output == Some(Output::OneScreen)) {
        Some(glass) => _ = theme::zoom_to(ctx, glass.pixels_per_point),
        None => theme::fit(ctx, client.settings.interface),
    }
    client.textures.begin_frame();
    client.settings.colours.adopt();
    let (before, in_play) = (client.settings.clone(), client.rules_in_play());
    settings::Form::take_keys(&mut client.form, ctx, &mut client.settings);
    client.help.take_keys(ctx, &client.settings.keys);
    let mut root = egui::Ui::new(
        ctx.clone(),
        "root".into(),
        egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(ctx.viewport_rect()),
    );
    let mut frame = Frame {
        ctx,
        textures: &mut client.textures,
        settings: &mut client.settings,
        form: &mut client.form,
        help: &mut client.help,
        standees: &mut client.standees,
        trouble: &mut client.trouble,
        tv: &mut client.tv,
        picture: &client.picture,
    };
    let exit = match &mut client.screen {
        Screen::Menu(menu) => menu.show(&mut root, &mut frame),
        Screen::Play(session) => session.show(&mut root, &mut frame),
        Screen::Editor(editor) => editor.show(&mut root, &mut frame),
        Screen::Outset(outset) => outset.show(&mut root, &mut frame),
        Screen::Camp(camp) => camp.show(&mut root, &mut frame),
        Screen::Builder(builder) => builder.show(&mut root, &mut frame),
    };
    Setup::show(&mut frame);
    settings::Form::show(&mut frame);
    Help::show(&mut frame, in_play);
    *frame.trouble = frame.trouble.take().or_else(|| frame.textures.take_trouble());
    show_trouble(&mut frame);
    if exit.is_some() {
        // This frame stays up while the next screen loads.
        probe::note("state", egui::Pos2::ZERO, || "busy".into());
    }
    probe::publish(ctx, "");
    if client.settings != before {
        ctx.request_repaint();
        client.trouble = client.settings.store().err().map(|problem| problem.to_string()).or(client.trouble.take());
    }
    let dropped = drops.read().filter_map(|drop| {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop { Some(Exit::Open(path_buf.clone())) } else { None }
    });
    if let Some(exit) = exit.or(dropped.last()) {
        ctx.request_repaint();
        if !client.follow(exit) {
            quit.write(AppExit::Success);
        }
    }
}

fn show_trouble(frame: &mut Frame) {
    let Some(text) = frame.trouble.clone() else { return };
    let is_done = theme::ask(frame, "Something is wrong", &text, &["OK"]).is_some();
    if is_done || frame.ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
        *frame.trouble = None;
    }
}
