//! Armor, the ten pieces of gear, and relics.

use bevy_egui::egui::{self, Ui};

use super::{
    Builder, Frame,
    theme::{self, Button},
    widgets,
};
use crate::{
    client::lists,
    files::Name,
    rules::terhia::{
        content::{Armor, Content, Kind, Piece, Rank},
        hero::{Governor, MOST_RELICS, Power, Relic},
    },
};

fn ranks() -> impl Iterator<Item = (Rank, String)> {
    Rank::ALL.iter().map(|rank| (*rank, rank.to_string()))
}

/// A name drops spaces at its ends, so what is being typed is kept apart from it.
fn name_row(ui: &mut Ui, name: &mut Name) {
    let id = ui.id().with("name");
    let typed = ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = typed.unwrap_or_else(|| name.to_string());
    ui.label("Name");
    let field = egui::TextEdit::singleline(&mut text).id(id).char_limit(40).background_color(theme::RAISED);
    if ui.add(field).changed() && !text.trim().is_empty() {
        *name = Name::new(&text);
    }
    ui.data_mut(|data| data.insert_temp(id, text));
    ui.end_row();
}

fn relic_rows(ui: &mut Ui, relic: &mut Relic, content: &Content) {
    name_row(ui, &mut relic.name);
    let powers = Power::all().into_iter().map(|power| (power, power.at(relic.rank, 1, content).0));
    widgets::row(ui, "Attribute", &mut relic.power, powers.collect::<Vec<_>>());
    widgets::row(ui, "Rank", &mut relic.rank, ranks());
    ui.label("Governor");
    ui.vertical(|ui| {
        widgets::one_of(ui, "Governor", &mut relic.governor, Governor::ALL.map(|it| (it, it.words().into())));
        ui.label(theme::faint(relic.governor.about()));
    });
    ui.end_row();
    let seats = Piece::ALL.map(|piece| (Some(piece), piece.word().into()));
    widgets::row(ui, "Seated in", &mut relic.seat, [(None, "Nothing".into())].into_iter().chain(seats));
    ui.label("Alteration");
    ui.checkbox(&mut relic.sinks, "Sink").on_hover_text("From Master rank: once a fight, go underground to a foe");
}

impl Builder {
    pub(super) fn gear(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let Some(class) = content.classes.get(hero.class) else { return };
        ui.horizontal(|ui| {
            let (mut armor, mut has_shield) = (hero.armor(class), hero.has_shield(class));
            ui.label("Armor");
            if widgets::one_of(ui, "Armor", &mut armor, Armor::ALL.iter().map(|it| (*it, it.to_string()))) {
                hero.armor = Some(armor);
            }
            if (class.shield > 0 || has_shield) && ui.checkbox(&mut has_shield, "Shield").changed() {
                hero.shield = Some(has_shield);
            }
        });
        ui.horizontal(|ui| {
            for (rank, word) in ranks() {
                if Button::new(&format!("All {word}")).show(ui, frame.textures).clicked() {
                    hero.outfit(rank);
                }
            }
        });
        egui::Grid::new("pieces").num_columns(3).spacing([12.0, 6.0]).show(ui, |ui| {
            for piece in Piece::ALL {
                let mut tier = hero.tier(piece);
                ui.label(piece.word());
                if widgets::one_of(ui, piece.word(), &mut tier, ranks()) {
                    let hands = [Piece::MainHand, Piece::OffHand];
                    let pieces = if class.weapon.two_handed && hands.contains(&piece) { &hands[..] } else { &[piece] };
                    hero.gear.extend(pieces.iter().map(|piece| (*piece, tier)));
                    hero.resists = hero.resists.or((hero.tier(Piece::Chest) == Rank::Guru).then_some(Kind::Fire));
                }
                ui.add(egui::Label::new(theme::faint(hero.intrinsic(piece, content).map_or("", |it| &it.0))).wrap());
                ui.end_row();
            }
            if hero.tier(Piece::Chest) == Rank::Guru {
                let kinds = Kind::ALL.iter().filter(|it| **it != Kind::Physical).map(|it| (Some(*it), it.to_string()));
                widgets::row(ui, "The chest resists", &mut hero.resists, kinds);
            }
        });
    }

    pub(super) fn relics(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let mut nth = 0;
        hero.relics.retain_mut(|relic| {
            nth += 1;
            lists::heading(ui, relic.name.as_str());
            // Every relic has pickers of the same names.
            ui.push_id(nth, |ui| {
                egui::Grid::new("relic")
                    .num_columns(2)
                    .spacing([12.0, 6.0])
                    .show(ui, |ui| relic_rows(ui, relic, content))
            });
            !Button::new(&format!("Remove {}", relic.name)).show(ui, frame.textures).clicked()
        });
        ui.add_space(8.0);
        if hero.relics.len() < MOST_RELICS && Button::new("Add a relic").show(ui, frame.textures).clicked() {
            let name = Name::new("Relic").first_free(|name| hero.relics.iter().any(|it| it.name == name));
            let (rank, governor) = (hero.rank(), Governor::default());
            hero.relics.push(Relic { name, rank, power: Power::Damage, governor, seat: None, sinks: false });
        }
    }
}
