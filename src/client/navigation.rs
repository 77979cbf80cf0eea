//! Which screen is first, and going from one to the next.

use std::{path::Path, sync::Arc};

use super::{Client, Editor, Menu, Output, Screen, Session, Setup, Textures, builders, camp, editor, fresh_seed, menu};
use crate::{
    battle::Scenario,
    exchange::{self, Format},
    files::Problem,
    rules, saves,
};

/// Where a screen asks to go next.
pub(super) enum Exit {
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

    /// False to quit.
    pub(super) fn follow(&mut self, exit: Exit) -> bool {
        let begin = if self.parked.is_some() { Session::trial } else { Session::begin };
        let edit = |editor| Screen::Editor(Box::new(editor));
        let is_in_story = matches!(self.screen, Screen::Outset(_) | Screen::Camp(_));
        let is_aside = is_in_story && matches!(exit, Exit::Builder(_) | Exit::Chapter(_));
        if matches!(exit, Exit::Open(_)) {
            // The file may bring a picture that was missing.
            self.textures = Textures::default();
        }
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

fn open(target: &Path, seed: Option<u64>, is_free: bool) -> Result<Session, Problem> {
    let scenario = match Format::of(target) {
        _ if saves::is_save(target) => return Session::resume(target),
        _ if is_free => editor::load(target).and_then(|imported| imported.draft.without_rules().scenario()),
        Some(Format::Archive) => exchange::open_archive(target),
        _ => rules::open(target),
    };
    Ok(Session::begin(Arc::new(scenario?), seed.unwrap_or_else(fresh_seed)))
}
