//! Help, on any screen: the controls and each ruleset's rules, searched as one types.

use bevy_egui::egui::{self, Key, Modifiers, Ui};

use super::{
    Frame,
    lists::Filter,
    probe,
    settings::{Keys, Shortcut},
    theme::{self, Button},
};
use crate::{
    battle::{Ruleset, Topic},
    rules::{self, RULESETS},
};

#[derive(Default)]
pub struct Help {
    pub is_open: bool,
    was_open: bool,
    /// The ruleset whose rules are shown, and those rules. With none, the controls are.
    book: Option<(&'static dyn Ruleset, Vec<Topic>)>,
    filter: Filter,
}

fn controls(keys: &Keys) -> Vec<Topic> {
    let key = |shortcut| keys.of(shortcut);
    let controls = [
        ("Select", format!("Click a figure. {} picks the next.", key(Shortcut::NextFigure))),
        ("Move", "Click a marked cell, or drag the figure there. Ctrl+click adds a waypoint. Arrows step, and Enter confirms.".into()),
        ("Face", "Where facing matters: click an arrow round the figure, or Shift+click toward a cell, or Shift+wheel.".into()),
        ("Attack", "Point at a foe for the odds, and click. For another weapon or a spell, click its button first.".into()),
        ("End the turn", format!("The button at the bottom right, or {}.", key(Shortcut::EndTurn))),
        ("Undo and redo", format!("{} undoes. {} redoes.", key(Shortcut::Undo), key(Shortcut::Redo))),
        ("Skip the show", "The Skip button, a click on the board, or Enter.".into()),
        ("Pan", "Right-drag, middle-drag, two-finger scroll, or Space and drag. Arrows with nothing selected.".into()),
        ("Zoom", format!("Wheel or pinch; + and -. {} shows the whole map.", key(Shortcut::WholeMap))),
        ("Inspect", format!("Point at anything. Double-click or {} for the sheet, right-click for a menu, hold Alt for names.", key(Shortcut::Sheet))),
        ("Foes' reach", format!("{}, or the Threat button.", key(Shortcut::Threat))),
        ("Measure", format!("Ctrl+drag from empty ground, or {}.", key(Shortcut::Ruler))),
        ("Cancel", "Esc, one level at a time. Right-click during a drag.".into()),
        ("Rulings", "Right-click a figure, or open the Rulings tab. The History tab goes back to any point.".into()),
        ("At a table", format!("{} covers the TV, and {} shows an overview. Enter accepts a proposal, or says that the miniatures are placed.", key(Shortcut::Cover), key(Shortcut::Overview))),
        ("Real dice", "A key for each die. R rolls for you, and = switches to calling the total.".into()),
        ("In the editor", "Drag to paint, Shift+click for a line, and right-click to pick up terrain. Each tool's key is in its tooltip.".into()),
        ("Other keys", "Settings, on the title screen and in a fight's menu, changes most of these.".into()),
    ];
    controls.into_iter().map(|(name, about)| Topic { name: name.into(), kind: String::new(), about }).collect()
}

impl Help {
    /// Before the screen beneath can take Esc for its own.
    pub fn take_keys(&mut self, ctx: &egui::Context, keys: &Keys) {
        self.is_open ^= keys.is_pressed(ctx, Shortcut::Help);
        self.is_open = self.is_open && !ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    }

    /// It opens at the rules that are in play.
    pub fn show(frame: &mut Frame, in_play: Option<&'static dyn Ruleset>) {
        let mut help = std::mem::take(frame.help);
        let is_fresh = !std::mem::replace(&mut help.was_open, help.is_open) && help.is_open;
        if is_fresh {
            help.filter = Filter::default();
            help.turn_to(in_play.filter(|rules| !rules.is_free()), frame);
        }
        let (screen, mut is_open) = (frame.ctx.viewport_rect(), help.is_open);
        egui::Window::new(theme::title("Help", 17.0))
            .open(&mut is_open)
            .collapsible(false)
            .order(egui::Order::Foreground)
            .fixed_size([640.0, (screen.height() - 220.0).min(640.0)])
            .pivot(egui::Align2::CENTER_CENTER)
            .default_pos(screen.center())
            .show(frame.ctx, |ui| help.pages(ui, frame, is_fresh));
        *frame.help = Self { is_open, ..help };
    }

    fn turn_to(&mut self, rules: Option<&'static dyn Ruleset>, frame: &mut Frame) {
        let book = rules.map(|rules| rules::help(rules).map(|topics| (rules, topics))).transpose();
        self.book = book.inspect_err(|problem| *frame.trouble = Some(problem.to_string())).ok().flatten();
    }

    fn pages(&mut self, ui: &mut Ui, frame: &mut Frame, mut wants_keyboard: bool) {
        let shown = self.book.as_ref().map(|(rules, _)| rules.name());
        ui.horizontal(|ui| {
            for rules in [None].into_iter().chain(RULESETS.iter().copied().filter(|it| !it.is_free()).map(Some)) {
                let tab = Button::new(rules.map_or("Controls", |rules| rules.title()));
                if tab.selected(rules.map(|rules| rules.name()) == shown).small().show(ui, frame.textures).clicked() {
                    self.turn_to(rules, frame);
                    wants_keyboard = true;
                }
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let field = self.filter.field(ui, "Type to search");
                if wants_keyboard || ui.is_sizing_pass() {
                    field.request_focus();
                }
            });
        });
        ui.separator();
        let controls = controls(&frame.settings.keys);
        let topics = self.book.as_ref().map_or(&controls, |(_, topics)| topics);
        let mut found: Vec<_> =
            topics.iter().filter(|it| self.filter.admits(&[&it.name, &it.kind, &it.about])).collect();
        found.sort_by_key(|topic| (!self.filter.is_just(&topic.name), !self.filter.admits(&[&topic.name])));
        egui::ScrollArea::vertical().id_salt((shown, found.len())).auto_shrink(false).show(ui, |ui| {
            if found.is_empty() {
                ui.label(theme::faint("Nothing here has all of those words. Try fewer, or another tab."));
            }
            for topic in found {
                ui.spacing_mut().item_spacing.y = 1.0;
                let heading = ui.horizontal(|ui| {
                    ui.label(theme::strong(&topic.name).color(theme::GOLD));
                    ui.label(theme::faint(&topic.kind));
                });
                if ui.is_rect_visible(heading.response.rect) {
                    probe::note("topic", heading.response.rect.center(), || topic.name.clone());
                }
                ui.add(egui::Label::new(&topic.about).wrap());
                ui.add_space(7.0);
            }
        });
    }
}
