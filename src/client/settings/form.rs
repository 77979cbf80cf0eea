//! The box in which settings are changed. Each change holds at once.

use bevy_egui::egui::{self, Context, Key, Sense, Ui, vec2};

use super::{
    super::{
        Frame,
        palette::Colours,
        theme::{self, Button},
    },
    Chord, Keys, Scope, Settings, Shortcut, Size, Speed,
    keys::BINDINGS,
};
use crate::{battle::Side, files::sentence};

#[derive(Default)]
pub struct Form {
    /// It is waiting for this one's new key.
    listening: Option<Shortcut>,
    refusal: Option<String>,
}

impl Form {
    /// Before the screen beneath can hear them.
    pub fn take_keys(form: &mut Option<Self>, ctx: &Context, settings: &mut Settings) {
        let Some(open) = form else { return };
        let is_cancelled = ctx.input(|input| input.key_pressed(Key::Escape));
        let is_key = |event: &mut egui::Event| matches!(event, egui::Event::Key { .. } | egui::Event::Text(_));
        let events: Vec<_> = ctx.input_mut(|input| input.events.extract_if(.., is_key).collect());
        match (open.listening, events.iter().find_map(Chord::of)) {
            (Some(_), _) if is_cancelled => *open = Self::default(),
            (None, _) if is_cancelled => *form = None,
            (Some(shortcut), Some(chord)) => {
                open.refusal = settings.keys.bind(shortcut, chord).err();
                open.listening = open.listening.filter(|_| open.refusal.is_some());
            }
            _ => {}
        }
    }

    pub fn show(frame: &mut Frame) {
        let Some(mut form) = frame.form.take() else { return };
        let is_done = theme::wide_dialog(frame.ctx, "Settings", 720.0, |ui| {
            ui.spacing_mut().item_spacing = vec2(5.0, 5.0);
            looks(ui, frame);
            ui.separator();
            ui.horizontal_top(|ui| {
                let columns =
                    [("Keys", &BINDINGS[..11]), ("Keys in the editor", &BINDINGS[11..18]), (" ", &BINDINGS[18..])];
                for (heading, bindings) in columns {
                    ui.vertical(|ui| {
                        ui.spacing_mut().item_spacing.y = 2.0;
                        ui.label(theme::strong(heading));
                        bindings.iter().for_each(|binding| form.key(ui, frame, binding.shortcut));
                    });
                    ui.add_space(14.0);
                }
            });
            ui.separator();
            ui.horizontal(|ui| form.footer(ui, frame)).inner
        });
        *frame.form = Some(form).filter(|_| !is_done);
    }

    fn key(&mut self, ui: &mut Ui, frame: &mut Frame, shortcut: Shortcut) {
        let (binding, is_listening) = (shortcut.binding(), self.listening == Some(shortcut));
        let is_wide = binding.scope != Scope::Editor;
        ui.horizontal(|ui| {
            theme::caption(ui, binding.label, vec2(if is_wide { 100.0 } else { 76.0 }, 23.0));
            let keys = if is_listening { "Press a key".into() } else { frame.settings.keys.of(shortcut) };
            let button = Button::new(&keys).selected(is_listening).at_least(if is_wide { 164.0 } else { 104.0 }, 23.0);
            if button.show(ui, frame.textures).clicked() {
                *self = Self { listening: (!is_listening).then_some(shortcut), refusal: None };
            }
        });
    }

    /// True when it is done with.
    fn footer(&mut self, ui: &mut Ui, frame: &mut Frame) -> bool {
        let is_done = Button::new("Done").primary().at_least(90.0, 30.0).show(ui, frame.textures).clicked();
        if Button::new("Usual keys").dim(frame.settings.keys == Keys::default()).show(ui, frame.textures).clicked() {
            (frame.settings.keys, *self) = Default::default();
        }
        match (&self.refusal, self.listening) {
            (Some(refusal), _) => ui.colored_label(theme::BAD, sentence(refusal)),
            (None, Some(_)) => {
                ui.label(theme::faint("Press the new key, with Ctrl or Shift if you like. Esc keeps the old one."))
            }
            (None, None) => ui.label(theme::faint("Click a key to change it.")),
        };
        is_done
    }
}

fn pick<T: Copy + PartialEq>(ui: &mut Ui, frame: &mut Frame, label: &str, now: T, options: &[(T, &str)]) -> T {
    theme::caption(ui, label, vec2(100.0, 23.0));
    let is_clicked = |(option, name): &&(T, &str)| {
        Button::new(name).selected(*option == now).at_least(104.0, 27.0).show(ui, frame.textures).clicked()
    };
    options.iter().filter(is_clicked).last().map_or(now, |(option, _)| *option)
}

fn looks(ui: &mut Ui, frame: &mut Frame) {
    ui.horizontal(|ui| {
        let sizes =
            [(Size::Small, "Small"), (Size::Usual, "Usual"), (Size::Large, "Large"), (Size::Largest, "Largest")];
        frame.settings.interface = pick(ui, frame, "Interface size", frame.settings.interface, &sizes);
        if theme::zoom_for(frame.ctx, frame.settings.interface).is_cramped {
            ui.label(theme::faint("It needs a larger window."));
        }
    });
    ui.horizontal(|ui| {
        let speeds = [(Speed::Normal, "Normal"), (Speed::Fast, "Fast"), (Speed::Instant, "Instant")];
        frame.settings.speed = pick(ui, frame, "Animation", frame.settings.speed, &speeds);
    });
    ui.horizontal(|ui| {
        let palettes = [(Colours::Usual, "Usual colours"), (Colours::ColourBlind, "Colour-blind")];
        frame.settings.colours = pick(ui, frame, "Colours", frame.settings.colours, &palettes);
        let palette = frame.settings.colours.palette();
        let (rect, _) = ui.allocate_exact_size(vec2(380.0, 27.0), Sense::hover());
        let samples = [
            ("Heroes", palette.side(Side(0))),
            ("Foes", palette.side(Side(1))),
            ("Whole", palette.whole),
            ("Hurt", palette.hurt),
            ("Grave", palette.grave),
            ("Danger", palette.danger),
        ];
        for (nth, (word, fill)) in samples.into_iter().enumerate() {
            let at = rect.left_center() + vec2(40.0 + 60.0 * nth as f32, 0.0);
            theme::chip(ui.painter(), at, word, 12.0, fill, egui::Color32::WHITE);
        }
    });
}
