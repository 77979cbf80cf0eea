//! The parts of an Epic character that are chosen: stats, gear, standee and skills.

use bevy_egui::egui::{self, Color32, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use rand::{RngExt, SeedableRng};

use super::{
    super::super::{
        Frame, fresh_seed, probe,
        theme::{self, Button},
    },
    Builder,
};
use crate::{
    battle::Look,
    files::Name,
    rules::epic::{Kind, STATS, Stat},
};

/// The bodies that armor and weapons fit.
const BODIES: [&str; 14] = [
    "paladin",
    "barbarian",
    "cleric",
    "outrider",
    "knight",
    "lancer",
    "ranger",
    "dwarf",
    "mage",
    "druid",
    "brawler",
    "raider",
    "bandit",
    "witch",
];

/// A number between two buttons. Gives -1 or 1 when one is clicked.
fn stepper(ui: &mut Ui, frame: &mut Frame, label: &str, value: &str, tip: &str, can_go: [bool; 2]) -> i8 {
    let row = ui.horizontal(|ui| {
        let text = |ui: &mut Ui, width: f32, words: &str, font, align: egui::Align2| {
            let (rect, response) = ui.allocate_exact_size(vec2(width, 22.0), Sense::hover());
            ui.painter().text(
                align.pos_in_rect(&rect),
                align,
                words,
                font,
                if value == "0" { theme::FAINT } else { theme::TEXT },
            );
            response.on_hover_text(tip);
        };
        let mut button = |ui: &mut Ui, sign: &str, can_go: bool| {
            let response = Button::new(sign).dim(!can_go).at_least(28.0, 22.0).show(ui, frame.textures);
            if ui.is_rect_visible(response.rect) {
                probe::note("stepper", response.rect.center(), || format!("{label} {sign}"));
            }
            i8::from(response.clicked() && can_go)
        };
        text(ui, 132.0, label, egui::FontId::proportional(14.0), egui::Align2::LEFT_CENTER);
        let down = button(ui, "−", can_go[0]);
        text(ui, if value.len() > 2 { 58.0 } else { 22.0 }, value, theme::bold(14.0), egui::Align2::CENTER_CENTER);
        button(ui, "+", can_go[1]) - down
    });
    row.inner
}

/// One of `options`, each with a line about it, or `nothing`.
fn picker(
    ui: &mut Ui,
    label: &str,
    nothing: Option<&'static str>,
    pick: &mut Option<Name>,
    options: &[(Name, String)],
) {
    ui.label(label);
    let shown = pick.map_or(nothing.unwrap_or_default(), Name::as_str);
    let combo = egui::ComboBox::from_id_salt(label).width(180.0).height(460.0).selected_text(shown).show_ui(ui, |ui| {
        if let Some(nothing) = nothing {
            ui.selectable_value(pick, None, nothing);
        }
        for (name, about) in options {
            let option = ui.selectable_value(pick, Some(*name), name.as_str()).on_hover_text(about);
            probe::note("option", option.rect.center(), || name.to_string());
        }
    });
    probe::note("picker", combo.response.rect.center(), || label.into());
    ui.end_row();
}

impl Builder {
    pub(super) fn stats(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let name = ui.add(
            egui::TextEdit::singleline(&mut self.name)
                .char_limit(40)
                .hint_text("Name")
                .font(theme::display(19.0))
                .desired_width(272.0),
        );
        probe::note("field", name.rect.center(), || "Name".into());
        if name.changed() {
            self.character.name = Name::new(&self.name);
        }
        ui.add(
            egui::TextEdit::singleline(&mut self.character.about)
                .char_limit(200)
                .hint_text("A line about them")
                .desired_width(272.0),
        );
        ui.horizontal(|ui| {
            ui.label(theme::title("Stats", 15.0));
            if Button::new("Roll 3d6 for each").icon("dice").at_least(0.0, 26.0).show(ui, frame.textures).clicked() {
                let mut dice = rand_pcg::Pcg32::seed_from_u64(fresh_seed());
                Stat::ALL
                    .into_iter()
                    .for_each(|stat| *self.character.stat_mut(stat) = (0..3).map(|_| dice.random_range(1..=6)).sum());
            }
        });
        for stat in Stat::ALL {
            let value = self.character.stat_mut(stat);
            let shown = format!("{value} ({:+})", self.content.tables.bonus(*value));
            let can_go = [*value > *STATS.start(), *value < *STATS.end()];
            *value = value.saturating_add_signed(stepper(
                ui,
                frame,
                stat.word(),
                &shown,
                "Rolled on 3d6. Set it here if you rolled real dice.",
                can_go,
            ));
        }
    }

    pub(super) fn gear(&mut self, ui: &mut Ui) {
        let (content, character) = (&self.content, &mut self.character);
        ui.label(theme::title("Gear", 15.0));
        let weapons: Vec<_> = content.weapons.iter().map(|weapon| (weapon.name, weapon.describe())).collect();
        let shields: Vec<_> = content
            .shields
            .iter()
            .map(|shield| (shield.name, format!("+{} defense, {:+} to Agility skills", shield.defense, shield.agility)))
            .collect();
        let armor: Vec<_> = content
            .armor
            .iter()
            .map(|armor| {
                (armor.name, format!("DR {}, {} HP, {:+} to Agility skills", armor.dr, armor.hp, armor.agility))
            })
            .collect();
        let tactics: Vec<_> = content
            .tactics
            .iter()
            .map(|tactics| (tactics.name, "How the computer plays it, when asked to".into()))
            .collect();
        egui::Grid::new("gear").num_columns(2).min_col_width(84.0).spacing([6.0, 4.0]).show(ui, |ui| {
            picker(ui, "In hand", Some("Nothing"), &mut character.holds, &weapons);
            let mut spares = [0, 1].map(|index| character.carries.get(index).copied());
            for (label, spare) in ["Carried", "Also carried"].into_iter().zip(&mut spares) {
                picker(ui, label, Some("Nothing"), spare, &weapons);
            }
            character.carries = spares.into_iter().flatten().chain(character.carries.iter().skip(2).copied()).collect();
            picker(ui, "Shield", Some("None"), &mut character.shield, &shields);
            let worn = character.armor;
            picker(ui, "Armor", Some("None"), &mut character.armor, &armor);
            character.armor_damage *= u16::from(character.armor == worn);
            let mut pick = Some(character.tactics);
            picker(ui, "Tactics", None, &mut pick, &tactics);
            character.tactics = pick.unwrap_or(character.tactics);
        });
    }

    pub(super) fn standees(&mut self, ui: &mut Ui, frame: &mut Frame) {
        ui.label(theme::title("Standee", 15.0));
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.horizontal_wrapped(|ui| {
            for look in BODIES.map(|body| Look::bare(Name::new(body))) {
                let (rect, response) = ui.allocate_exact_size(vec2(37.0, 42.0), Sense::click());
                let is_lit = response.hovered() || look.body == self.character.look.body;
                ui.painter().rect(
                    rect,
                    4,
                    theme::RAISED,
                    Stroke::new(1.5, if is_lit { theme::GOLD } else { theme::PANEL }),
                    StrokeKind::Inside,
                );
                let bust = Rect::from_center_size(pos2(0.51, 0.42), vec2(0.62, 0.63));
                ui.painter().image(
                    frame.textures.standee(frame.ctx, &look, 64.0),
                    rect.shrink(2.0),
                    bust,
                    Color32::WHITE,
                );
                if response.clicked() {
                    self.character.look = look;
                }
            }
        });
    }

    pub(super) fn skills(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (tables, character) = (&self.content.tables, &mut self.character);
        let left = i64::from(tables.starting_levels) - i64::from(character.levels_bought());
        ui.label(theme::title(format!("Skills: {left} of {} levels left", tables.starting_levels), 15.0));
        egui::ScrollArea::vertical().id_salt("skills").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let mut entries: Vec<_> = self.content.learnable().collect();
            entries.sort_by_key(|entry| (entry.is_for_the_road(), entry.kind == Kind::Prayer));
            for group in entries.chunk_by(|a, b| (a.is_for_the_road(), a.kind) == (b.is_for_the_road(), b.kind)) {
                ui.label(theme::faint(match group[0].kind {
                    Kind::Prayer => "Prayers",
                    _ if group[0].is_for_the_road() => "On the road",
                    _ => "In a fight",
                }));
                for entry in group {
                    let (level, bought) = (character.level(entry.name), character.bought(entry.name));
                    let is_allowed = character.house_rule || (left > 0 && bought < tables.highest_starting_level);
                    let step = stepper(
                        ui,
                        frame,
                        entry.name.as_str(),
                        &level.to_string(),
                        &entry.about,
                        [bought > 0, is_allowed && level < tables.highest_level],
                    );
                    match level.saturating_add_signed(step) {
                        _ if step == 0 => None,
                        0 => character.skills.remove(&entry.name),
                        level => character.skills.insert(entry.name, level),
                    };
                }
            }
        });
    }
}
