//! The parts of an Epic character that are chosen: stats, gear and skills.

use bevy_egui::egui::{self, Ui};
use rand::{RngExt, SeedableRng};

use super::{
    super::super::{
        Frame, fresh_seed,
        theme::{self, Button},
    },
    super::widgets::{name_field, picker, stepper},
    Builder,
};
use crate::{
    files::Name,
    rules::epic::{Kind, STATS, Stat},
};

impl Builder {
    pub(super) fn stats(&mut self, ui: &mut Ui, frame: &mut Frame) {
        if name_field(ui, &mut self.desk.name, 272.0) {
            self.desk.character.name = Name::new(&self.desk.name);
        }
        ui.add(
            egui::TextEdit::singleline(&mut self.desk.character.about)
                .char_limit(200)
                .hint_text("A line about them")
                .desired_width(272.0),
        );
        ui.horizontal(|ui| {
            ui.label(theme::title("Stats", 15.0));
            if Button::new("Roll 3d6 for each").icon("dice").at_least(0.0, 26.0).show(ui, frame.textures).clicked() {
                let mut dice = rand_pcg::Pcg32::seed_from_u64(fresh_seed());
                Stat::ALL.into_iter().for_each(|stat| {
                    *self.desk.character.stat_mut(stat) = (0..3).map(|_| dice.random_range(1..=6)).sum()
                });
            }
        });
        for stat in Stat::ALL {
            let value = self.desk.character.stat_mut(stat);
            let shown = format!("{value} ({:+})", self.desk.content.tables.bonus(*value));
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
        let (content, character) = (&self.desk.content, &mut self.desk.character);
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

    pub(super) fn skills(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (tables, character) = (&self.desk.content.tables, &mut self.desk.character);
        let left = i64::from(tables.starting_levels) - i64::from(character.levels_bought());
        ui.label(theme::title(format!("Skills: {left} of {} levels left", tables.starting_levels), 15.0));
        egui::ScrollArea::vertical().id_salt("skills").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let mut entries: Vec<_> = self.desk.content.learnable().collect();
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
