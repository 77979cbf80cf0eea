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
mod leftward;
mod lists;
mod log;
mod menu;
mod navigation;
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

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use egui_file_dialog::FileDialog;
use resvg::tiny_skia::Pixmap;

pub(crate) use launch::run;
pub(crate) use navigation::Opening;
pub(crate) use settings::{Settings, data_folder};
#[cfg(test)]
pub(crate) use table::Tabletop;

use crate::battle::Ruleset;
use editor::Editor;
use help::Help;
use menu::Menu;
use navigation::Exit;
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

impl Client {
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
}

fn fresh_seed() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as u64)
}

fn file_dialog(title: &str) -> FileDialog {
    FileDialog::new().title(title).anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO).load_via_thread(false)
}

/// It lists the files with these endings, in any letter case, until asked for all.
fn file_picker(title: &str, kind: &str, endings: &[&'static str]) -> FileDialog {
    let endings = endings.to_vec();
    let filter = egui_file_dialog::Filter::new(move |path: &std::path::Path| crate::files::has_ending(path, &endings));
    file_dialog(title).add_file_filter(kind, filter).default_file_filter(kind)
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
    probe::note("trouble", egui::Pos2::ZERO, || text.replace(['\n', '\t'], " "));
    let is_done = theme::ask(frame, "Something is wrong", &text, &["OK"]).is_some();
    if is_done || frame.ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
        *frame.trouble = None;
    }
}
