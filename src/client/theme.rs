//! Colours, type and the few widgets that every screen shares.

use bevy_egui::egui::{
    self, Align2, Color32, Context, FontFamily, FontId, Rect, Response, RichText, Sense, Shadow, Stroke, StrokeKind,
    TextStyle, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

pub use super::palette::palette;
use super::{probe, settings::Size, textures::Textures};
use crate::battle::Side;

pub const TABLE: Color32 = Color32::from_rgb(22, 20, 24);
pub const PANEL: Color32 = Color32::from_rgb(38, 33, 34);
pub const RAISED: Color32 = Color32::from_rgb(62, 53, 50);
pub const EDGE: Color32 = Color32::from_rgb(104, 86, 62);
pub const INK: Color32 = Color32::from_rgb(30, 22, 17);
pub const TEXT: Color32 = Color32::from_rgb(238, 228, 208);
pub const FAINT: Color32 = Color32::from_rgb(172, 160, 142);
pub const GOLD: Color32 = Color32::from_rgb(240, 192, 84);
pub const BAD: Color32 = Color32::from_rgb(246, 116, 96);
pub const SKY: Color32 = Color32::from_rgb(104, 184, 255);
pub const PARCHMENT: Color32 = Color32::from_rgb(240, 226, 190);

/// Every screen fits in this many points.
pub const LEAST_ROOM: Vec2 = vec2(960.0, 600.0);

pub fn side_colour(side: Side) -> Color32 {
    palette().side(side)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn display(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("display".into()))
}

pub fn title(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(display(size)).color(GOLD)
}

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold(14.0)).color(TEXT)
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).size(12.5).color(FAINT)
}

pub fn dress(ctx: &Context) {
    super::fonts::install(ctx);
    ctx.set_theme(egui::Theme::Dark);
    // Ctrl+0 and Ctrl+plus belong to the board.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Body, FontId::proportional(14.0));
        style.text_styles.insert(TextStyle::Button, FontId::proportional(14.0));
        style.text_styles.insert(TextStyle::Heading, display(17.0));
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 4.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.spacing.tooltip_width = 330.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.15;
        style.interaction.show_tooltips_only_when_still = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, TABLE);
        visuals.window_stroke = Stroke::new(1.0, EDGE);
        visuals.selection.bg_fill = GOLD;
        visuals.selection.stroke = Stroke::new(1.0, INK);
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, EDGE),
            (&mut widgets.active, EDGE),
            (&mut widgets.open, RAISED),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
    });
}

pub struct Zoom {
    factor: f32,
    /// The window has no room for the size that was asked for.
    pub is_cramped: bool,
}

/// The interface grows with a large window, so that it stays readable, but never past what its panels need.
pub fn zoom_for(ctx: &Context, size: Size) -> Zoom {
    let window = (ctx.viewport_rect().size() * ctx.zoom_factor()).round();
    let wanted = ((window / vec2(1500.0, 840.0)).min_elem().max(1.0) * 4.0).floor() / 4.0 * size.factor();
    let most = ((window / LEAST_ROOM).min_elem().max(1.0) * 20.0).floor() / 20.0;
    Zoom { factor: wanted.min(most), is_cramped: wanted > most + 0.01 }
}

pub fn fit(ctx: &Context, size: Size) {
    let zoom = zoom_for(ctx, size).factor;
    if zoom != ctx.zoom_factor() {
        ctx.set_zoom_factor(zoom);
    }
}

/// Asks for so many pixels to a point, and says whether that is how it already is.
pub fn zoom_to(ctx: &Context, pixels_per_point: f32) -> bool {
    let is_there = (ctx.pixels_per_point() / pixels_per_point - 1.0).abs() < 1e-4;
    if !is_there {
        ctx.set_pixels_per_point(pixels_per_point);
    }
    is_there
}

pub fn card() -> egui::Frame {
    let shadow = Shadow { offset: [0, 3], blur: 10, spread: 0, color: Color32::from_black_alpha(130) };
    egui::Frame::new().fill(PANEL).stroke(Stroke::new(1.0, EDGE)).corner_radius(7).inner_margin(10).shadow(shadow)
}

pub fn bar() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(egui::Margin::symmetric(10, 6))
}

/// A box in the middle that must be answered.
pub fn dialog<T>(ctx: &Context, heading: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    wide_dialog(ctx, heading, 440.0, contents)
}

pub fn wide_dialog<T>(ctx: &Context, heading: &str, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    placed_dialog(ctx, heading, (width, Align2::CENTER_CENTER), contents)
}

pub fn placed_dialog<T>(
    ctx: &Context,
    heading: &str,
    (width, place): (f32, Align2),
    contents: impl FnOnce(&mut Ui) -> T,
) -> T {
    let id = egui::Id::new(heading);
    let area = egui::Modal::default_area(id).anchor(place, place.to_sign() * -12.0);
    let modal = egui::Modal::new(id).area(area).frame(card().inner_margin(18)).show(ctx, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(title(heading, 22.0));
        contents(ui)
    });
    modal.inner
}

/// A dialog of a text and some buttons. Gives the place of the one that was clicked.
pub fn ask(frame: &mut super::Frame, heading: &str, text: &str, replies: &[&str]) -> Option<usize> {
    dialog(frame.ctx, heading, |ui| {
        ui.label(text);
        let row = ui.horizontal_wrapped(|ui| {
            let button =
                |&nth: &usize| Button::new(replies[nth]).primary_if(nth == 0).show(ui, frame.textures).clicked();
            (0..replies.len()).filter(button).last()
        });
        row.inner
    })
}

pub fn shortened(text: &str, room: usize) -> String {
    text.chars().take(room).chain((text.chars().count() > room).then_some('…')).collect()
}

/// Text that reads against any ground.
pub fn outlined(painter: &egui::Painter, at: egui::Pos2, text: &str, font: FontId, colour: Color32) {
    let shade = INK.gamma_multiply(f32::from(colour.a()) / 255.0);
    for offset in [vec2(-1.2, -1.2), vec2(1.2, -1.2), vec2(-1.2, 1.5), vec2(1.2, 1.5)] {
        painter.text(at + offset, Align2::CENTER_CENTER, text, font.clone(), shade);
    }
    painter.text(at, Align2::CENTER_CENTER, text, font, colour);
}

/// A word or number on a small plate.
pub fn chip(painter: &egui::Painter, at: egui::Pos2, text: &str, size: f32, fill: Color32, colour: Color32) {
    let galley = painter.layout_no_wrap(text.into(), bold(size), colour);
    let rect = Rect::from_center_size(at, galley.size() + vec2(8.0, 1.0));
    painter.rect(rect, 4, fill, Stroke::new(1.0, INK), StrokeKind::Outside);
    painter.galley(rect.center() - galley.size() / 2.0, galley, colour);
}

/// A label of a fixed size, so that the buttons after it line up from row to row.
pub fn caption(ui: &mut Ui, words: &str, size: Vec2) {
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, words, FontId::proportional(14.0), TEXT);
}

/// A line of words and controls, level with each other.
pub fn row<R>(ui: &mut Ui, height: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), height),
        egui::Layout::left_to_right(egui::Align::Center),
        add,
    )
    .inner
}

pub fn icon(ui: &mut Ui, textures: &mut Textures, name: &str, size: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    textures.icon(ui.painter(), name, rect);
    response
}

pub struct Button<'a> {
    label: &'a str,
    icon: Option<&'a str>,
    shows_label: bool,
    is_primary: bool,
    is_selected: bool,
    is_dim: bool,
    size: Vec2,
    padding: f32,
}

impl<'a> Button<'a> {
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            icon: None,
            shows_label: true,
            is_primary: false,
            is_selected: false,
            is_dim: false,
            size: vec2(0.0, 30.0),
            padding: 16.0,
        }
    }

    pub fn icon(self, icon: &'a str) -> Self {
        Self { icon: Some(icon), ..self }
    }

    pub fn icon_only(self, icon: &'a str) -> Self {
        Self { shows_label: false, ..self.icon(icon) }
    }

    pub fn primary(self) -> Self {
        Self { is_primary: true, ..self }
    }

    pub fn primary_if(self, is_primary: bool) -> Self {
        Self { is_primary, ..self }
    }

    pub fn selected(self, is_selected: bool) -> Self {
        Self { is_selected, ..self }
    }

    /// It still takes clicks, so that it can say why it will not work.
    pub fn dim(self, is_dim: bool) -> Self {
        Self { is_dim, ..self }
    }

    pub fn small(self) -> Self {
        self.at_least(0.0, 25.0)
    }

    /// For a row of many short labels.
    pub fn tight(self) -> Self {
        Self { padding: 10.0, ..self }
    }

    pub fn at_least(self, width: f32, height: f32) -> Self {
        Self { size: vec2(width, height), ..self }
    }

    pub fn show(self, ui: &mut Ui, textures: &mut Textures) -> Response {
        let font = if self.size.y > 44.0 {
            display(20.0)
        } else if self.is_primary {
            bold(14.5)
        } else {
            FontId::proportional(14.0)
        };
        let colour = if self.is_primary {
            INK
        } else if self.is_dim {
            FAINT.gamma_multiply(0.6)
        } else {
            TEXT
        };
        let galley =
            ui.painter().layout_no_wrap(if self.shows_label { self.label.into() } else { String::new() }, font, colour);
        let icon_width = self.icon.map_or(0.0, |_| if self.shows_label { 25.0 } else { 20.0 });
        let width = icon_width + galley.size().x;
        let (rect, response) = ui.allocate_exact_size(self.size.max(vec2(width + self.padding, 0.0)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, !self.is_dim, self.label));
        let fill = match (self.is_primary, self.is_dim) {
            (true, _) => GOLD,
            (_, true) => PANEL,
            _ if self.is_selected => Color32::from_rgb(96, 76, 40),
            _ => RAISED,
        };
        let is_lit = (response.hovered() || response.has_focus()) && !self.is_dim;
        let stroke = if self.is_selected || is_lit {
            Stroke::new(1.5, GOLD)
        } else {
            Stroke::new(1.0, if self.is_dim { RAISED } else { EDGE })
        };
        ui.painter().rect(
            rect,
            5,
            if is_lit { fill.lerp_to_gamma(Color32::WHITE, 0.12) } else { fill },
            stroke,
            StrokeKind::Inside,
        );
        let left = rect.center() - vec2(width / 2.0, 0.0);
        if let Some(icon) = self.icon {
            let tint = Color32::WHITE.gamma_multiply(if self.is_dim { 0.3 } else { 1.0 });
            textures.paint(
                ui.painter(),
                "icons",
                icon,
                Rect::from_center_size(left + vec2(10.0, 0.0), Vec2::splat(20.0)),
                tint,
            );
        }
        ui.painter().galley(left + vec2(icon_width, -galley.size().y / 2.0), galley, colour);
        if !self.is_dim && ui.is_visible() {
            probe::note("button", rect.center(), || {
                format!("{}{}", self.label, if self.is_selected { " (on)" } else { "" })
            });
        }
        response
    }
}
