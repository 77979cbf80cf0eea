//! The steps of §1.4: who a hero is, and where it stands with the world.

use bevy_egui::egui::{self, Ui};

use super::{Builder, theme, widgets};
use crate::{
    client::lists,
    files::Name,
    rules::terhia::{
        content::{Moon, Rank},
        hero::{PRESENT_YEAR, TRACKS},
    },
};

const LONGEST_ANSWER: usize = 200;
const USUAL_AGE: u16 = 24;

fn answer(ui: &mut Ui, label: &str, text: &mut String, hint: &str) {
    ui.label(label);
    let field = egui::TextEdit::singleline(text).char_limit(LONGEST_ANSWER).hint_text(hint);
    ui.add(field.background_color(theme::RAISED).desired_width(320.0));
    ui.end_row();
}

/// Shows `usual` until something is picked.
fn pick(ui: &mut Ui, label: &str, pick: &mut Option<Name>, usual: Option<Name>, options: impl Iterator<Item = Name>) {
    let mut shown = pick.or(usual);
    let options: Vec<_> = options.map(|name| (name, String::new())).collect();
    widgets::picker(ui, label, usual.is_none().then_some("None"), &mut shown, &options);
    if shown != pick.or(usual) {
        *pick = shown;
    }
}

fn part(ui: &mut Ui, title: &str, fill: impl FnOnce(&mut Ui)) {
    lists::heading(ui, title);
    egui::Grid::new(title).num_columns(2).min_col_width(120.0).spacing([12.0, 6.0]).show(ui, fill);
}

impl Builder {
    pub(super) fn identity(&mut self, ui: &mut Ui) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let (rank, (word, tracks)) = (hero.rank(), hero.standing(content));
        let who = &mut hero.identity;
        let Some(culture) = who.culture(content) else { return };
        let cultures = || content.cultures.iter().map(|it| it.name);
        part(ui, "Origin", |ui| {
            let before = who.culture;
            pick(ui, "Culture", &mut who.culture, Some(culture.name), cultures());
            who.homeland = who.homeland.filter(|_| who.culture == before);
            let (homeland, household) =
                (who.homeland(content).map(|it| it.0), who.household(content).map(|it| it.name));
            pick(ui, "Homeland", &mut who.homeland, homeland, culture.homelands.iter().map(|it| it.0));
            answer(ui, "Born at", &mut who.born_at, "A town, a farm, a ship");
            pick(ui, "Household", &mut who.household, household, content.households.iter().map(|it| it.name));
            let before = who.born.unwrap_or((1, Moon::default(), PRESENT_YEAR - USUAL_AGE));
            let (mut day, mut phase, mut year) = before;
            ui.label("Born on");
            ui.horizontal(|ui| {
                ui.add(egui::DragValue::new(&mut day).range(1..=99).prefix("Day "));
                widgets::one_of(ui, "Phase", &mut phase, Moon::ALL.iter().map(|it| (*it, it.to_string())));
                ui.add(egui::DragValue::new(&mut year).range(1..=PRESENT_YEAR).prefix("Year "));
            });
            ui.end_row();
            who.born = Some((day, phase, year)).filter(|born| *born != before).or(who.born);
            pick(ui, "Second tongue", &mut who.neighbor, None, cultures().filter(|name| *name != culture.name));
        });
        part(ui, "Names", |ui| {
            answer(ui, "Full name", &mut who.full_name, &culture.naming);
            answer(ui, "On the registry", &mut who.registry_name, "As a clerk wrote it");
            answer(ui, "Introduced as", &mut who.introduction, "What it says to strangers");
        });
        part(ui, "Standing", |ui| {
            let charter = who.charter(content).map(|it| it.name);
            pick(ui, "Charter", &mut who.charter, charter, content.charters.iter().map(|it| it.name));
            ui.label("On file as");
            ui.horizontal(|ui| {
                ui.label(theme::strong(word.map_or("Unknown", Name::as_str)));
                let grades = Rank::ALL.iter().filter(|it| **it <= rank).map(|it| (Some(*it), format!("Graded {it}")));
                widgets::one_of(
                    ui,
                    "Grade",
                    &mut who.grade,
                    [(None, "Its usual grade".into())].into_iter().chain(grades),
                );
            });
            ui.end_row();
            pick(ui, "Faction", &mut who.faction, None, content.factions.iter().map(|it| it.name));
            let mut changed = tracks;
            for (label, track) in TRACKS.into_iter().zip(&mut changed) {
                ui.label(label);
                ui.add(egui::Slider::new(track, 0..=5));
                ui.end_row();
            }
            who.tracks = Some(changed).filter(|it| *it != tracks).or(who.tracks);
            answer(ui, "Debts", &mut who.debts, "What it owes, and to whom");
        });
        part(ui, "Life", |ui| {
            answer(ui, "Kind", &mut who.kind, "What sort of practitioner it is taken for");
            if who.has_gods(content) || !who.god.is_empty() {
                answer(ui, "God", &mut who.god, "Whom its homeland keeps");
            }
            answer(ui, "Trained at", &mut who.trained_at, "A school, a master, the road");
            answer(ui, "Trade", &mut who.trade, "Its work between contracts");
            answer(ui, "Its end", &mut who.end, "How its story closes, at ten Marks");
        });
    }
}
