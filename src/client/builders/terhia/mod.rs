//! The Terhia hero builder: a class is enough to start with, and every other step can be changed.

mod gear;
mod identity;
mod training;

use bevy_egui::egui::{self, Ui};

use super::{
    super::{
        Exit, Frame,
        lists::{Deal, Filter, Line},
        theme,
    },
    desk::{Buildable, Desk},
    widgets,
};
use crate::{
    files::{Name, Problem, Source},
    rules::terhia::{
        self,
        content::{Content, HIGHEST_LEVEL},
        hero::Character,
    },
};

pub const LABEL: &str = "Terhia heroes";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Class,
    Identity,
    Attributes,
    Abilities,
    Talents,
    Gear,
    Relics,
    Standee,
}

impl Step {
    const ALL: [Self; 8] = {
        use Step::*;
        [Class, Identity, Attributes, Abilities, Talents, Gear, Relics, Standee]
    };

    /// Where a field of a hero's file is set.
    fn of_field(field: &str) -> Self {
        match field {
            "identity" => Self::Identity,
            "attributes" | "increases" => Self::Attributes,
            "picks" => Self::Abilities,
            "gear" | "shield" | "resists" => Self::Gear,
            "relics" => Self::Relics,
            _ => Self::Talents,
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Class => {
                "Quick start: choose a level and a class, and give it a name. All else is filled in, and can be changed."
            }
            Self::Identity => "Who the hero is in the world. None of it changes a number in a fight.",
            Self::Attributes => "Six scores, from the array or from your own dice. The class's Key matters most.",
            Self::Abilities => "Picks from the class's pool. Its Core forms and its Reading come free.",
            Self::Talents => "A talent comes at levels 2, 6, 10 and 14. What else the class decides is here too.",
            Self::Gear => "Gear above Novice has a gift of its own, and a socket for a relic.",
            Self::Relics => "A relic works only while it is seated in a piece of gear.",
            Self::Standee => "How the hero looks on the board.",
        }
    }
}

pub struct Builder {
    desk: Desk<Character>,
    ready_made: Vec<Character>,
    step: Step,
    filter: Filter,
}

impl Buildable for Character {
    type Content = Content;
    const RULES: &str = terhia::NAME;

    fn blank(content: &Content) -> Self {
        let plain = Self::default();
        let quick = quick_start(content, plain.class, 1);
        Self { name: Name::new(""), ..quick.unwrap_or(plain) }
    }

    fn name(&self) -> Name {
        self.name
    }

    fn read(source: &Source, content: &Content) -> Result<Self, Problem> {
        Self::read_to_mend(source, content)
    }

    fn text(&self) -> String {
        self.to_text()
    }
}

/// The choices of a class's ready-made hero, without that hero's story.
fn quick_start(content: &Content, class: Name, level: u8) -> Option<Character> {
    let model = content.heroes.iter().find(|hero| hero.class == class)?;
    Some(Character {
        about: String::new(),
        identity: Default::default(),
        ..terhia::ready_made(content, model.name, level)?
    })
}

/// The same, under the name and story of `hero`.
fn filled_in(hero: &Character, content: &Content, class: Name, level: u8) -> Option<Character> {
    let Character { name, about, identity, .. } = hero.clone();
    Some(Character { name, about, identity, ..quick_start(content, class, level)? })
}

impl Builder {
    pub fn new(is_for_a_party: bool) -> Result<Self, Problem> {
        let content = Content::shipped()?;
        let ready_made = content.heroes.iter().filter_map(|hero| terhia::ready_made(&content, hero.name, 1)).collect();
        let mut desk = Desk::new(content);
        desk.can_fight = !is_for_a_party;
        Ok(Self { desk, ready_made, step: Step::Class, filter: Filter::default() })
    }

    pub fn show(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let before = self.desk.character.clone();
        let faults = before.faults(&self.desk.content);
        self.desk.top_bar(
            ui,
            frame,
            LABEL,
            faults.first().filter(|_| !before.house_rule).map(|fault| fault.cause.clone()),
        );
        let tabs =
            Step::ALL.map(|step| (format!("{step:?}"), faults.iter().any(|it| Step::of_field(it.field) == step)));
        let tab = widgets::steps(ui, frame, &tabs, self.step as usize);
        self.desk.roster(ui, frame, &self.ready_made);
        widgets::beside(ui, |ui| self.outcome(ui, frame));
        let next = Step::ALL.get(self.step as usize + 1).copied();
        let (house_rule, title) = (&mut self.desk.character.house_rule, next.map(|step| format!("{step:?}")));
        let next = if widgets::onward(ui, frame, house_rule, title.as_deref(), |_, _| {}) { next } else { None };
        let amiss = faults.iter().filter(|fault| Step::of_field(fault.field) == self.step);
        let amiss: Vec<_> = amiss.map(|fault| format!("{} ({})", fault.cause, fault.rule)).collect();
        widgets::page(ui, self.step.advice(), amiss.into_iter(), |ui| {
            if self.step == Step::Abilities {
                let picks = format!("{} of {} picks made.", before.picks.len(), before.slots(&self.desk.content).len());
                self.filter.show_beside(ui, &picks);
            }
            egui::ScrollArea::vertical().id_salt(self.step as u8).auto_shrink(false).show(ui, |ui| match self.step {
                Step::Class => self.class(ui, frame),
                Step::Identity => self.identity(ui),
                Step::Attributes => self.attributes(ui, frame),
                Step::Abilities => self.abilities(ui, frame),
                Step::Talents => self.talents(ui, frame),
                Step::Gear => self.gear(ui, frame),
                Step::Relics => self.relics(ui, frame),
                Step::Standee => self.standee(ui, frame),
            });
        });
        if let Some(step) = tab.map(|index| Step::ALL[index]).or(next) {
            (self.step, self.filter) = (step, Filter::default());
            frame.ctx.request_repaint();
        }
        if self.desk.character != before {
            frame.ctx.request_repaint();
        }
        self.desk.dialogs(frame)
    }

    fn class(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let can_go = [hero.level > 1, hero.level < HIGHEST_LEVEL];
        let step =
            widgets::stepper(ui, frame, &format!("Level ({})", hero.rank()), &hero.level.to_string(), "", can_go);
        if step != 0 {
            // Choices that the player has not touched follow the level.
            let is_untouched = filled_in(hero, content, hero.class, hero.level).as_ref() == Some(hero);
            hero.level = hero.level.saturating_add_signed(step);
            if let Some(quick) = filled_in(hero, content, hero.class, hero.level).filter(|_| is_untouched) {
                *hero = quick;
            }
        }
        for class in content.classes.iter() {
            let is_chosen = hero.class == class.name;
            let note = format!("{}, {}. Key: {}", class.art, class.school, class.key);
            let deals = vec![Deal { label: if is_chosen { "Fill in again" } else { "Choose" }, refusal: None }];
            let line = Line { name: class.name.as_str(), note: &note, about: &class.about, is_chosen, deals };
            if let Some(quick) =
                line.show(ui, frame.textures).and_then(|_| filled_in(hero, content, class.name, hero.level))
            {
                *hero = quick;
            }
        }
    }

    fn standee(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let Some(before) = content.classes.get(hero.class).map(|class| hero.look(class)) else { return };
        let mut look = before;
        widgets::bodies(ui, frame, content.classes.iter().map(|class| class.look.body), &mut look, 88.0);
        hero.body = Some(look.body).filter(|&body| body != before.body).or(hero.body);
        widgets::backstory(ui, &mut hero.about);
    }

    fn outcome(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let Desk { character: hero, content, name, .. } = &mut self.desk;
        if let Some(class) = content.classes.get(hero.class) {
            let look = crate::battle::Look { main_hand: class.weapon.art, ..hero.look(class) };
            let line = format!("{} {}, level {}", hero.rank(), hero.class, hero.level);
            widgets::masthead(ui, frame, &look, (name, &mut hero.name), |ui| _ = ui.label(theme::strong(line)));
        }
        let bare = Character { name: Name::new("Hero"), about: String::new(), house_rule: true, ..hero.clone() };
        self.desk.sheet(ui, frame, bare);
    }
}
