//! Attributes, picks, talents, and what else a class decides.

use bevy_egui::egui::{self, Ui};

use super::{Builder, Deal, Frame, Line, theme::Button, widgets};
use crate::{
    client::lists,
    files::{Name, sentence},
    rules::terhia::{
        content::{Art, Attribute, Content, Defense, Entry, Kind, Sort, Tag},
        hero::{Character, LONGEST_LIST, modifier},
    },
};

/// A line that takes an entry into a list, or drops it.
fn toggle(ui: &mut Ui, frame: &mut Frame, entry: &Entry, held: &mut Vec<Name>, refusal: Option<String>) {
    let (is_chosen, refusal) = (held.contains(&entry.name), refusal.map(|cause| sentence(&cause)));
    let deal =
        Deal { label: if is_chosen { "Drop" } else { "Take" }, refusal: refusal.as_deref().filter(|_| !is_chosen) };
    let cost = if entry.strain > 0 { format!(", {} Strain", entry.strain) } else { String::new() };
    let note = format!("{}, {:?}{cost}", entry.rank, entry.slot);
    let line = Line { name: entry.name.as_str(), note: &note, about: &entry.about, is_chosen, deals: vec![deal] };
    match line.show(ui, frame.textures) {
        Some(_) if is_chosen => held.retain(|name| *name != entry.name),
        Some(_) => held.push(entry.name),
        None => {}
    }
}

impl Builder {
    pub(super) fn attributes(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let key = content.classes.get(hero.class).map(|class| class.key);
        ui.checkbox(&mut hero.rolled, "I rolled my own")
            .on_hover_text("Otherwise, raising a score trades it with the next higher");
        for &attribute in Attribute::ALL {
            let first = |hero: &Character, it: &Attribute| hero.attributes.get(it).copied().unwrap_or(10);
            let own = first(hero, &attribute);
            let others = || Attribute::ALL.iter().map(|it| (first(hero, it), *it));
            let partners = [others().filter(|it| it.0 < own).max(), others().filter(|it| it.0 > own).min()];
            let can_go = if hero.rolled { [own > 1, own < 30] } else { partners.map(|it| it.is_some()) };
            let label = format!("{attribute}{}", if key == Some(attribute) { " (Key)" } else { "" });
            let value = format!("{own} ({:+})", modifier(own));
            match widgets::stepper(ui, frame, &label, &value, "", can_go) {
                0 => {}
                step if hero.rolled => _ = hero.attributes.insert(attribute, own.saturating_add_signed(step)),
                step => hero.attributes.extend(
                    partners[usize::from(step > 0)]
                        .into_iter()
                        .flat_map(|(score, other)| [(attribute, score), (other, own)]),
                ),
            }
        }
        lists::heading(ui, &format!("Increases: {} of {} points spent", hero.increases.len(), hero.increase_points()));
        for &attribute in Attribute::ALL {
            let (latest, verdict) = (hero.increases.iter().rposition(|it| *it == attribute), hero.may_raise(attribute));
            let can_go =
                [latest.is_some(), (verdict.is_ok() || hero.house_rule) && hero.increases.len() < LONGEST_LIST];
            let tip = verdict.err().map(|cause| sentence(&cause)).unwrap_or_default();
            match widgets::stepper(
                ui,
                frame,
                &format!("{attribute} now"),
                &hero.score(attribute).to_string(),
                &tip,
                can_go,
            ) {
                1 => hero.increases.push(attribute),
                -1 => _ = latest.map(|index| hero.increases.remove(index)),
                _ => {}
            }
        }
    }

    pub(super) fn abilities(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let strays = hero.held(content).filter(|entry| entry.class != Some(hero.class));
        for entry in strays.chain(hero.pool(content)).collect::<Vec<_>>() {
            if self.filter.admits(&[entry.name.as_str(), &entry.about, entry.rank.word()]) {
                let refusal = hero.may_pick(content, entry).err().filter(|_| !hero.house_rule);
                toggle(ui, frame, entry, &mut hero.picks, refusal);
            }
        }
    }

    pub(super) fn talents(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        egui::Grid::new("class choices")
            .num_columns(2)
            .spacing([12.0, 6.0])
            .show(ui, |ui| class_choices(ui, hero, content));
        preparations(ui, frame, hero, content);
        lists::heading(ui, &format!("Talents: {} of {} taken", hero.talents.len(), hero.talent_slots()));
        for entry in content.of_sort(Sort::Talent) {
            let refusal = hero.may_take_talent(entry).err().filter(|_| !hero.house_rule);
            toggle(ui, frame, entry, &mut hero.talents, refusal);
        }
    }
}

fn class_choices(ui: &mut Ui, hero: &mut Character, content: &Content) {
    let defenses = || Defense::ALL.iter().map(|it| (*it, it.to_string()));
    if content.classes.get(hero.class).is_some_and(|class| class.art == Art::Alchemy) {
        widgets::row(ui, "Its class's +1 goes to", &mut hero.favors, defenses());
    }
    if hero.talents.iter().any(|name| name.key() == "sure") {
        widgets::row(ui, "Sure's +1 goes to", &mut hero.sure, defenses());
    }
    if hero.discipline.is_some() || hero.pool(content).any(|entry| entry.element.is_some()) {
        let elements = Kind::ELEMENTS.iter().map(|it| (Some(*it), it.to_string()));
        widgets::row(ui, "Sub-discipline", &mut hero.discipline, [(None, "None".into())].into_iter().chain(elements));
    }
    if hero.has_companion(content) {
        let companions = content.summons.iter().filter(|it| it.tags.contains(&Tag::Companion));
        let companions: Vec<_> = companions.map(|it| (it.name, it.about.clone())).collect();
        widgets::picker(ui, "Companion", Some("The usual"), &mut hero.companion, &companions);
    }
    if hero.most_familiars() > 0 || hero.familiars.is_some() {
        let counts = (0..=hero.most_familiars()).map(|count| (Some(count), count.to_string()));
        widgets::row(ui, "Familiars", &mut hero.familiars, [(None, "The usual".into())].into_iter().chain(counts));
    }
}

/// What it makes ready at a Rest. Any place left empty is filled in then.
fn preparations(ui: &mut Ui, frame: &mut Frame, hero: &mut Character, content: &Content) {
    let ([brews, primes], room, rank) = (hero.prepares(content), hero.preparations(content), hero.rank());
    let mut button = |ui: &mut Ui, label: &str| Button::new(label).show(ui, frame.textures).clicked();
    if brews || !hero.doses.is_empty() {
        lists::heading(ui, &format!("Doses: {} of {room} chosen", hero.doses.len()));
        let known: Vec<_> = content.of_sort(Sort::Property).filter(|it| it.rank <= rank).map(|it| it.name).collect();
        let (mix, mut nth) = (hero.mix(content), 0);
        hero.doses.retain_mut(|dose| {
            nth += 1;
            let row = ui.horizontal(|ui| {
                let mut places: Vec<_> = (0..mix.max(dose.len())).map(|place| dose.get(place).copied()).collect();
                for (place, property) in places.iter_mut().enumerate() {
                    let options = [(None, "Nothing".into())]
                        .into_iter()
                        .chain(known.iter().map(|it| (Some(*it), it.to_string())));
                    widgets::one_of(ui, &format!("Dose {nth}, {place}"), property, options);
                }
                *dose = places.into_iter().flatten().collect();
                !button(ui, "Remove")
            });
            row.inner
        });
        if hero.doses.len() < room && button(ui, "Add a Dose") {
            hero.doses.push(known.into_iter().take(2).collect());
        }
    }
    if primes || !hero.primed.is_empty() {
        lists::heading(ui, &format!("Devices: {} of {room} primed", hero.primed.len()));
        ui.horizontal_wrapped(|ui| {
            hero.primed.retain(|name| !button(ui, &format!("Remove {name}")));
            for entry in hero.held(content).filter(|entry| entry.is_device()).collect::<Vec<_>>() {
                if hero.primed.len() < room && button(ui, &format!("Prime {}", entry.name)) {
                    hero.primed.push(entry.name);
                }
            }
        });
    }
}
