//! Left of the map: the tools, and what the one in hand puts down.

use bevy_egui::egui::{self, Color32, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use super::{
    super::{
        Frame, board, probe,
        textures::WHOLE,
        theme::{self, Button},
    },
    Editor,
    canvas::{tint, view_of},
    tools::{Paint, TOOLS, Tool},
    widgets::choose,
};
use crate::{
    battle::Side,
    draft::Standee,
    grid::Pose,
    map::{Footing, WallKind},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Ground,
    Props,
    Hazards,
    Height,
}

const FILTER: &str = "figure filter";
const FLOORS: [&str; 4] = ["flagstones", "planks", "cave", "sand"];

fn is_hazard(footing: Footing) -> bool {
    matches!(footing, Footing::Cluttered | Footing::Pit | Footing::Water)
}

impl Editor {
    pub(super) fn palette(&mut self, ui: &mut Ui, frame: &mut Frame) {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for pair in TOOLS.chunks(2) {
            ui.horizontal(|ui| {
                for &(tool, icon, shortcut) in pair {
                    let name = shortcut.binding().label;
                    let button = Button::new(name).icon(icon).selected(self.tool == tool).at_least(104.0, 27.0);
                    if button.show(ui, frame.textures).on_hover_text(frame.settings.keys.tip(name, shortcut)).clicked()
                    {
                        self.tool = tool;
                        self.wants_filter = tool == Tool::Figure;
                    }
                }
            });
        }
        ui.separator();
        match self.tool {
            Tool::Figure => self.recruits(ui, frame),
            Tool::Door => {
                let doors = [
                    ((WallKind::Door, false), "Shut"),
                    ((WallKind::Door, true), "Open"),
                    ((WallKind::LockedDoor, false), "Locked"),
                    ((WallKind::Doorway, false), "Doorway"),
                ];
                choose(ui, frame, "", &mut self.door, &doors);
            }
            Tool::Room => {
                ui.label("Floor");
                let floors = self
                    .scenery
                    .terrains
                    .iter()
                    .filter(|terrain| FLOORS.contains(&terrain.name.key()))
                    .copied()
                    .map(Paint::Terrain)
                    .collect();
                if let Some(Paint::Terrain(floor)) = self.swatches(ui, frame, floors, Some(Paint::Terrain(self.floor)))
                {
                    self.floor = floor;
                }
            }
            _ => self.paints(ui, frame),
        }
    }

    /// Picking one with no painting tool in hand takes up the brush.
    fn paints(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let shelves = [
            (Shelf::Ground, "Ground"),
            (Shelf::Props, "Props"),
            (Shelf::Hazards, "Hazards"),
            (Shelf::Height, "Height"),
        ];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (shelf, label) in shelves {
                if Button::new(label).tight().small().selected(shelf == self.shelf).show(ui, frame.textures).clicked() {
                    self.shelf = shelf;
                }
            }
        });
        if matches!(self.tool, Tool::Brush | Tool::Line) {
            choose(ui, frame, "Width", &mut self.brush_radius, &[(0, "1"), (1, "3"), (2, "5"), (4, "9")]);
        }
        let has_picture = self.draft.map.picture.is_some();
        let terrains = self
            .scenery
            .terrains
            .iter()
            .filter(|terrain| has_picture || !terrain.clear)
            .map(|terrain| (Paint::Terrain(*terrain), terrain.footing));
        let props = self.scenery.props.iter().map(|prop| (Paint::Prop(*prop), prop.footing));
        let paints: Vec<Paint> = match self.shelf {
            Shelf::Ground => terrains.map(|(paint, _)| paint).collect(),
            Shelf::Props => props.map(|(paint, _)| paint).collect(),
            Shelf::Hazards => {
                terrains.chain(props).filter(|(_, footing)| is_hazard(*footing)).map(|(paint, _)| paint).collect()
            }
            Shelf::Height => (-2..=5).map(Paint::Height).collect(),
        };
        let picked = egui::ScrollArea::vertical()
            .id_salt("paints")
            .auto_shrink(false)
            .show(ui, |ui| self.swatches(ui, frame, paints, Some(self.paint).filter(|_| self.tool.paints())));
        if let Some(paint) = picked.inner {
            (self.paint, self.tool) = (paint, if self.tool.paints() { self.tool } else { Tool::Brush });
        }
    }

    fn swatches(&self, ui: &mut Ui, frame: &mut Frame, paints: Vec<Paint>, now: Option<Paint>) -> Option<Paint> {
        let mut picked = None;
        ui.horizontal_wrapped(|ui| {
            for paint in paints {
                let (rect, response) = ui.allocate_exact_size(vec2(47.0, 47.0), Sense::click());
                let edge =
                    if Some(paint) == now || response.hovered() { Stroke::new(2.0, theme::GOLD) } else { Stroke::NONE };
                let painter = ui.painter();
                painter.rect(rect, 4, theme::RAISED, edge, StrokeKind::Inside);
                let (name, footing) = match paint {
                    Paint::Terrain(terrain) if terrain.clear => {
                        painter.rect(
                            rect.shrink(3.0),
                            2,
                            tint(terrain.footing).gamma_multiply(0.6),
                            Stroke::new(1.0, theme::TEXT),
                            StrokeKind::Inside,
                        );
                        let word = format!("{:?}", terrain.footing).replace("Cluttered", "Rough");
                        theme::outlined(painter, rect.center(), &word, theme::bold(10.5), theme::TEXT);
                        (terrain.name.to_string(), terrain.footing)
                    }
                    Paint::Terrain(terrain) => {
                        painter.image(
                            frame.textures.tile(frame.ctx, self.draft.map.grid, &terrain, 0, 52.0),
                            rect.expand(2.0),
                            WHOLE,
                            Color32::WHITE,
                        );
                        (terrain.name.to_string(), terrain.footing)
                    }
                    Paint::Prop(prop) => {
                        frame.textures.paint(
                            painter,
                            "props",
                            prop.name.key(),
                            Rect::from_center_size(rect.center() - vec2(0.0, 2.0), vec2(44.0, 49.5)),
                            Color32::WHITE,
                        );
                        (prop.name.to_string(), prop.footing)
                    }
                    Paint::Height(height) => {
                        painter.text(
                            rect.center(),
                            egui::Align2::CENTER_CENTER,
                            format!("{height:+}"),
                            theme::bold(18.0),
                            theme::TEXT,
                        );
                        (format!("Height {height}. A step climbs 1"), Footing::Open)
                    }
                };
                probe::note("swatch", rect.center(), || name.clone());
                let does = self.draft.setup.rules().ground(footing);
                picked = picked.or(response
                    .on_hover_text(if does.is_empty() { name } else { format!("{name}: {does}") })
                    .clicked()
                    .then_some(paint));
            }
        });
        picked
    }

    fn recruits(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let sides: Vec<_> = (0..).map(Side).zip(self.draft.setup.sides.iter().map(|side| side.name.as_str())).collect();
        choose(ui, frame, "", &mut self.side, &sides);
        // The click that asked for it would take the keyboard away again.
        if !ui.input(|input| input.pointer.any_click()) && std::mem::take(&mut self.wants_filter) {
            ui.memory_mut(|memory| memory.request_focus(FILTER.into()));
        }
        let filter = egui::TextEdit::singleline(&mut self.search).id(FILTER.into()).hint_text("Type to filter");
        let is_retyped = ui.add(filter.desired_width(f32::INFINITY)).changed();
        let (wanted, mut picked) = (self.search.trim().to_lowercase(), None);
        egui::ScrollArea::vertical().id_salt("recruits").auto_shrink(false).show(ui, |ui| {
            let mut shown: Vec<_> = self.roster.iter().filter(|recruit| recruit.is_known_by(&wanted)).collect();
            shown.sort_by_key(|recruit| (!recruit.name.as_str().to_lowercase().contains(&wanted), !recruit.is_hero));
            picked = shown.first().filter(|_| is_retyped).map(|recruit| (recruit.name, recruit.is_hero));
            if shown.is_empty() {
                ui.label(theme::faint("Nobody matches that."));
            }
            for recruit in shown {
                let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 30.0), Sense::click());
                let is_lit = self.recruit == Some(recruit.name) || response.hovered();
                ui.painter().rect(
                    rect,
                    4,
                    theme::RAISED,
                    if is_lit { Stroke::new(1.5, theme::GOLD) } else { Stroke::NONE },
                    StrokeKind::Inside,
                );
                if ui.is_rect_visible(rect) {
                    let standee = Standee {
                        name: recruit.name,
                        side: Side((!recruit.is_hero).into()),
                        pose: Pose::default(),
                        size: recruit.size,
                        look: recruit.look,
                    };
                    board::likeness(
                        ui.painter(),
                        frame.textures,
                        &view_of(&standee),
                        Rect::from_min_size(rect.min, vec2(28.0, 30.0)).shrink(1.5),
                        false,
                    );
                    probe::note("recruit", rect.center(), || recruit.name.to_string());
                }
                ui.painter().text(
                    rect.left_center() + vec2(34.0, 0.0),
                    egui::Align2::LEFT_CENTER,
                    recruit.name,
                    egui::FontId::proportional(14.0),
                    theme::TEXT,
                );
                let response = if recruit.about.is_empty() { response } else { response.on_hover_text(&recruit.about) };
                picked = picked.or(response.clicked().then_some((recruit.name, recruit.is_hero)));
            }
        });
        if let Some((name, is_hero)) = picked {
            self.take_up(name, is_hero);
        }
    }
}
