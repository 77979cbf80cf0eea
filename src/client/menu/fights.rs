//! The list of fights to choose from.

use std::sync::Arc;

use bevy_egui::egui::{
    self, Align, Align2, Color32, Layout, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2,
};
use egui_file_dialog::DialogState;

use super::{
    super::{
        Exit, Frame, file_picker, probe,
        table::Output,
        textures::WHOLE,
        theme::{self, Button},
    },
    Menu,
};
use crate::{
    art,
    battle::{Entrance, Player, Scenario},
    exchange,
    files::Problem,
    rules,
};

/// A shipped encounter's id begins with its ruleset's name. The user's own content can keep it from opening.
pub fn shipped_fights(ruleset: &str) -> Result<Vec<Arc<Scenario>>, Problem> {
    let ids = rules::shipped_ids().filter(|id| id.starts_with(ruleset));
    let mut fights = ids.map(|id| rules::open_shipped(id).map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
    fights.sort_by_key(|fight| fight.difficulty);
    Ok(fights)
}

pub fn fight_after(scenario: &Scenario) -> Option<Arc<Scenario>> {
    shipped_fights(scenario.rules.name()).ok()?.into_iter().skip_while(|fight| fight.name != scenario.name).nth(1)
}

impl Menu {
    /// On the free play tab, it is opened with no rules.
    fn pick_file(&mut self, frame: &mut Frame) -> Option<Exit> {
        let mut files = self.files.take()?;
        match files.update(frame.ctx).state() {
            DialogState::Open if !frame.ctx.input(|input| input.key_pressed(egui::Key::Escape)) => {
                self.files = Some(files)
            }
            DialogState::Picked(path) if rules::RULESETS[self.ruleset].is_free() => {
                return Some(Exit::Free(path.clone()));
            }
            DialogState::Picked(path) => return Some(Exit::Open(path.clone())),
            _ => {}
        }
        None
    }

    pub(super) fn choose(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let area = Rect::from_center_size(
            ui.max_rect().center(),
            (ui.max_rect().size() - vec2(56.0, 28.0)).min(vec2(1400.0, 820.0)),
        );
        let mut ui = ui.new_child(UiBuilder::new().max_rect(area));
        ui.horizontal(|ui| {
            ui.label(theme::title(
                if frame.tv.output.is_some() { "Choose a fight for the table" } else { "Choose a fight" },
                26.0,
            ));
            ui.add_space(12.0);
            for (index, ruleset) in rules::RULESETS.iter().enumerate() {
                if Button::new(ruleset.title())
                    .selected(index == self.ruleset)
                    .at_least(96.0, 30.0)
                    .show(ui, frame.textures)
                    .clicked()
                {
                    (self.ruleset, self.fights) = (index, None);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if Button::new("Back").at_least(80.0, 30.0).show(ui, frame.textures).clicked() {
                    self.go_back(frame);
                }
                let tip = "An encounter, archive, campaign, party or saved game, or for free play any map. You can also drop it here";
                if Button::new("Open a file…").icon("open").show(ui, frame.textures).on_hover_text(tip).clicked() {
                    let endings = [&["ron", "embattle"][..], &exchange::IMPORTED].concat();
                    let mut files = file_picker("Open", "Fights and maps", &endings);
                    files.pick_file();
                    self.files = Some(Box::new(files));
                }
            });
        });
        let (ruleset, mut exit) = (rules::RULESETS[self.ruleset], self.pick_file(frame));
        if ruleset.is_free() {
            ui.label(theme::strong(
                "For any other game: a map and figures, with hit points, markers and a turn list, and no rules.",
            ));
        }
        let fights = self.fights.get_or_insert_with(|| {
            let fights = shipped_fights(if ruleset.is_free() { "" } else { ruleset.name() });
            fights.inspect_err(|problem| *frame.trouble = Some(problem.to_string())).unwrap_or_default()
        });
        let is_played = |fight: &Scenario| {
            self.saves.iter().any(|(_, summary)| summary.is_finished && summary.title == fight.name.as_str())
        };
        let suggested = fights.iter().position(|fight| !is_played(fight)).unwrap_or(0);
        const GAP: f32 = 14.0;
        let size = vec2(
            (area.width() - 2.0 * GAP - if fights.len() > 6 { 14.0 } else { 0.0 }) / 3.0,
            (ui.available_height() - GAP - 8.0) / 2.0,
        )
        .floor();
        egui::ScrollArea::vertical().show(&mut ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            for (row, fights) in fights.chunks(3).enumerate() {
                ui.horizontal(|ui| {
                    for (column, fight) in fights.iter().enumerate() {
                        let is_suggested = row * 3 + column == suggested && !ruleset.is_free();
                        let start = if suggested == 0 { "Start here" } else { "Next" };
                        let tag = is_suggested.then_some(start).or(is_played(fight).then_some("Played"));
                        if card(ui, frame, fight, size, (tag, is_suggested)) && self.files.is_none() {
                            let id = std::path::Path::new(&fight.source.name).file_stem().filter(|_| ruleset.is_free());
                            exit = Some(id.map_or_else(|| Exit::Fight(Arc::clone(fight)), |id| Exit::Free(id.into())));
                        }
                    }
                });
            }
        });
        exit
    }
}

/// True if it was clicked.
fn card(
    ui: &mut Ui,
    frame: &mut Frame,
    fight: &Scenario,
    size: Vec2,
    (tag, is_suggested): (Option<&str>, bool),
) -> bool {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let is_lit = response.hovered() || response.has_focus();
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 8, if is_lit { theme::RAISED } else { theme::PANEL });
    let window = Rect::from_min_size(rect.min, vec2(size.x, size.y - 118.0)).shrink(6.0);
    painter.rect_filled(window, 5, theme::TABLE);
    let [least, most] = art::bounds(&fight.map).map(Vec2::from);
    let scale = (window.size() / (most - least)).min_elem();
    let picture = Rect::from_center_size(window.center(), (most - least) * scale);
    // With one screen, it is the players who are looking.
    let is_public = frame.tv.output == Some(Output::OneScreen);
    if is_public && fight.map.walls().next().is_some() {
        frame.textures.icon(&painter, "door", Rect::from_center_size(window.center(), Vec2::splat(64.0)));
    } else {
        let texture = frame.textures.map(frame.ctx, fight.name, &fight.map, picture.width());
        painter.image(texture, picture, WHOLE, Color32::WHITE);
    }
    for figure in fight.figures.iter().filter(|figure| !is_public && figure.entrance == Entrance::AtOnce) {
        let at = picture.min + (Vec2::from(art::centre(fight.map.grid, figure.pose.at)) - least) * scale;
        painter.circle(at, 42.0 * scale, theme::side_colour(figure.side), Stroke::new(1.5, theme::TEXT));
    }
    if let Some(tag) = tag {
        let (fill, ink) = if is_suggested { (theme::GOLD, theme::INK) } else { (theme::RAISED, theme::TEXT) };
        theme::chip(&painter, window.left_top() + vec2(50.0, 15.0), tag, 14.0, fill, ink);
    }
    let counts: Vec<_> = (0..fight.sides.len())
        .filter(|_| !is_public)
        .map(|side| fight.figures.iter().filter(|figure| figure.side.index() == side).count().to_string())
        .collect();
    let words = Rect::from_min_max(window.left_bottom() + vec2(6.0, 6.0), rect.max - vec2(12.0, 6.0));
    painter.text(
        words.right_top() + vec2(0.0, 4.0),
        Align2::RIGHT_TOP,
        counts.join(" against "),
        egui::FontId::proportional(13.0),
        theme::FAINT,
    );
    let mut text = ui.new_child(UiBuilder::new().max_rect(words).layout(Layout::top_down(Align::Min)));
    text.set_clip_rect(rect.intersect(ui.clip_rect()));
    text.spacing_mut().item_spacing.y = 3.0;
    text.label(theme::title(fight.name.as_str(), 18.0));
    if let Some(side) = fight.sides.iter().find(|side| side.player == Player::Person) {
        text.label(egui::RichText::new(&side.orders).size(13.5));
    }
    text.label(theme::faint(&fight.story));
    painter.rect_stroke(
        rect,
        8,
        if is_lit || is_suggested { Stroke::new(2.0, theme::GOLD) } else { Stroke::new(1.0, theme::EDGE) },
        StrokeKind::Inside,
    );
    probe::note("button", window.center(), || fight.name.to_string());
    response.clicked()
}
