//! The RuneQuest adventurer builder: six steps, beside the sheet that they add up to.

mod experience;
mod kit;
mod magic;
mod person;

use bevy_egui::egui::{self, Ui};

use super::{
    desk::{Buildable, Desk},
    widgets,
};
use crate::{
    client::{Exit, Frame, lists::Filter, theme},
    files::{Name, Problem, Source, sentence},
    rules::runequest::{self, Character, Content, Stat},
};

pub const LABEL: &str = "RuneQuest adventurers";

/// Kit and magic come before experience, since each brings skills to spend it on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Characteristics,
    Background,
    Magic,
    Kit,
    Experience,
    Standee,
}

impl Step {
    const ALL: [Self; 6] = {
        use Step::*;
        [Characteristics, Background, Magic, Kit, Experience, Standee]
    };

    /// Where a field of an adventurer's file is set.
    fn of_field(field: &str) -> Self {
        match field {
            _ if Stat::ALL.iter().any(|stat| stat.field() == field) => Self::Characteristics,
            "school" | "cult" | "priest" | "spells" | "subjects" => Self::Magic,
            "holds" | "carries" | "armor" | "mount" => Self::Kit,
            "skills" => Self::Experience,
            _ => Self::Background,
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Characteristics => "Roll all seven, or set them to what your own dice gave. Then give it a name.",
            Self::Background => "Each year past 15 brings experience and magic. A culture teaches weapons and magic.",
            Self::Magic => "Everyone has some magic, of one kind.",
            Self::Kit => {
                "A one-handed weapon and a shield, or a two-handed weapon, with a bow or a sling and any light arms. \
                 Each point of ENC costs a point of fatigue."
            }
            Self::Experience => "Most skills can start as high as 75%. Attacks, parries and Dodge decide fights.",
            Self::Standee => "How the adventurer looks, and how the computer plays it when you ask it to.",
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
    const RULES: &str = runequest::NAME;

    fn blank(content: &Content) -> Self {
        let mut hero = Self::default();
        let culture = content.cultures.iter().find(|culture| culture.schools.contains(&hero.school));
        (hero.name, hero.culture) = (Name::new(""), culture.map(|culture| culture.name));
        hero.look.body = Name::new("hoplite");
        hero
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

/// The adventurer after a change, or the rule that the change would break.
fn changed(hero: &Character, content: &Content, change: impl FnOnce(&mut Character)) -> Result<Character, String> {
    let mut after = hero.clone();
    change(&mut after);
    if hero.house_rule {
        return Ok(after);
    }
    let before = hero.faults(content);
    let fault = after.faults(content).into_iter().find(|fault| !before.contains(fault));
    fault.map_or(Ok(after), |(_, cause)| Err(sentence(&cause)))
}

impl Builder {
    pub fn new(is_for_a_party: bool) -> Result<Self, Problem> {
        let content = Content::shipped()?;
        let ready_made = content.ready_made.iter().filter_map(|&name| content.figures.get(name)).cloned().collect();
        let mut desk = Desk::new(content);
        desk.can_fight = !is_for_a_party;
        Ok(Self { desk, ready_made, step: Step::Characteristics, filter: Filter::default() })
    }

    pub fn show(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        let before = self.desk.character.clone();
        let faults = before.faults(&self.desk.content);
        let first = faults.first().filter(|_| !before.house_rule);
        self.desk.top_bar(ui, frame, LABEL, first.map(|(_, cause)| cause.clone()));
        let faults_of = |step| faults.iter().filter(move |(field, _)| Step::of_field(field) == step);
        let tabs = Step::ALL.map(|step| (format!("{step:?}"), faults_of(step).next().is_some()));
        let tab = widgets::steps(ui, frame, &tabs, self.step as usize);
        self.desk.roster(ui, frame, &self.ready_made);
        widgets::beside(ui, |ui| self.outcome(ui, frame));
        let next = self.onward(ui, frame);
        widgets::page(ui, self.step.advice(), faults_of(self.step).map(|(_, cause)| cause.clone()), |ui| {
            if let Some(remark) = self.remark() {
                self.filter.show_beside(ui, &remark);
            }
            egui::ScrollArea::vertical().id_salt(self.step as u8).auto_shrink(false).show(ui, |ui| match self.step {
                Step::Characteristics => self.characteristics(ui, frame),
                Step::Background => self.background(ui, frame),
                Step::Magic => self.magic(ui, frame),
                Step::Kit => self.kit(ui, frame),
                Step::Experience => self.experience(ui, frame),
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

    /// What stays in sight above a long list.
    fn remark(&self) -> Option<String> {
        let (hero, content) = (&self.desk.character, &self.desk.content);
        match self.step {
            Step::Magic => Some(magic::budget(hero, content)),
            Step::Kit => Some(kit::inventory(hero)),
            Step::Experience => {
                Some(format!("{} of {} percentiles spent.", hero.percentiles_spent(), hero.allowance().percentiles))
            }
            _ => None,
        }
    }

    /// The next step, if it is asked for.
    fn onward(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Step> {
        let (hero, next) = (&mut self.desk.character, Step::ALL.get(self.step as usize + 1).copied());
        let seasoned = |ui: &mut Ui, _: &mut Frame| {
            ui.checkbox(&mut hero.seasoned, "Seasoned")
                .on_hover_text("It has been adventuring, so it may have more than a beginner's kit and spells");
        };
        let title = next.map(|step| format!("{step:?}"));
        let goes_on = widgets::onward(ui, frame, &mut hero.house_rule, title.as_deref(), seasoned);
        next.filter(|_| goes_on)
    }

    fn outcome(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let Desk { character: hero, content, name, .. } = &mut self.desk;
        widgets::masthead(ui, frame, &hero.standee(content), (name, &mut hero.name), |ui| {
            ui.label(theme::strong(format!("{}, aged {}", hero.culture.map_or("No culture", Name::as_str), hero.age)));
        });
        let left = hero.allowance().percentiles - hero.percentiles_spent();
        if left > 0 {
            ui.colored_label(theme::GOLD, format!("{left} percentiles of experience are still to spend."));
        }
        let mut bare = hero.clone();
        (bare.name, bare.about, bare.house_rule) = (Name::new("Hero"), String::new(), true);
        self.desk.sheet(ui, frame, bare);
    }
}
