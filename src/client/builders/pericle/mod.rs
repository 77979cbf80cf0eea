//! The Pericle hero builder: nine steps, beside the sheet that they add up to.

mod gear;
mod person;
mod studies;

use bevy_egui::egui::{self, Ui};

use super::{
    super::{
        Exit, Frame,
        lists::Filter,
        theme::{self, Button},
    },
    desk::{Buildable, Desk},
    widgets,
};
use crate::{
    files::{Name, Problem, Source},
    rules::pericle::{self, Character, Content, Step},
};

pub const LABEL: &str = "Pericle heroes";

pub struct Builder {
    desk: Desk<Character>,
    ready_made: Vec<Character>,
    step: Step,
    filter: Filter,
}

impl Buildable for Character {
    type Content = Content;
    const RULES: &str = pericle::NAME;

    fn blank(_: &Content) -> Self {
        let mut hero = Self::blank(Name::new(""));
        hero.carries.push(Name::new("Dagger"));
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

impl Builder {
    pub fn new(is_for_a_party: bool) -> Result<Self, Problem> {
        let content = Content::shipped()?;
        let (ready_made, mut desk) = (Character::ready_made(&content).collect(), Desk::new(content));
        desk.can_fight = !is_for_a_party;
        Ok(Self { desk, ready_made, step: Step::Attributes, filter: Filter::default() })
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
        let tabs = Step::ALL.map(|step| (step.title().to_string(), faults.iter().any(|fault| fault.step == step)));
        self.turn_to(widgets::steps(ui, frame, &tabs, self.step as usize).map(|index| Step::ALL[index]));
        self.desk.roster(ui, frame, &self.ready_made);
        widgets::beside(ui, |ui| self.outcome(ui, frame));
        self.onward(ui, frame);
        let step = self.step;
        let amiss = faults.iter().filter(|fault| fault.step == step && step != Step::Attributes);
        widgets::page(ui, advice(step), amiss.map(|fault| fault.cause.clone()), |ui| {
            if matches!(self.step, Step::Weapons | Step::Disciplines | Step::Spells) {
                let xp = format!("{} XP to spend.", before.xp(&self.desk.content).total());
                let arms: Vec<_> = before.holds.iter().chain(&before.carries).map(|name| name.as_str()).collect();
                let arms = format!("Has: {}.", if arms.is_empty() { "nothing".into() } else { arms.join(", ") });
                self.filter.show_beside(ui, if self.step == Step::Weapons { &arms } else { &xp });
            }
            egui::ScrollArea::vertical().id_salt(self.step as u8).auto_shrink(false).show(ui, |ui| match self.step {
                Step::Attributes => self.attributes(ui, frame),
                Step::Ancestry => self.ancestries(ui, frame),
                Step::Xp => self.experience(ui, frame),
                Step::Weapons => self.weapons(ui, frame),
                Step::Armor => self.armor(ui, frame),
                Step::Disciplines | Step::Spells => self.studies(ui, frame),
                Step::Skills => self.skills(ui, frame),
                Step::Standee => self.standee(ui, frame),
            });
        });
        if self.desk.character != before {
            frame.ctx.request_repaint();
        }
        self.desk.dialogs(frame)
    }

    fn turn_to(&mut self, step: Option<Step>) {
        if let Some(step) = step {
            (self.step, self.filter) = (step, Filter::default());
        }
    }

    fn onward(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, next) = (&mut self.desk.character, Step::ALL.get(self.step as usize + 1).copied());
        let (is_unwell, mut rests) = (hero.wounds > 0 || hero.exhaustion > 0 || hero.dead, false);
        let rest = |ui: &mut Ui, frame: &mut Frame| {
            rests = is_unwell && Button::new("Rest until well").icon("rest").show(ui, frame.textures).clicked()
        };
        let goes_on = widgets::onward(ui, frame, &mut hero.house_rule, next.map(Step::title).as_deref(), rest);
        if rests {
            hero.recover();
        }
        self.turn_to(next.filter(|_| goes_on));
    }

    fn outcome(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let Desk { character: hero, content, name, .. } = &mut self.desk;
        let left = hero.xp(content).total();
        widgets::masthead(ui, frame, &hero.standee(content), (name, &mut hero.name), |ui| {
            ui.label(theme::strong(hero.ancestry.as_str()));
            ui.label(theme::strong(format!("{left} XP to spend")).color(if left < 0 {
                theme::BAD
            } else {
                theme::GOLD
            }));
        });
        let bare = Character { name: Name::new("Hero"), about: String::new(), house_rule: true, ..hero.clone() };
        self.desk.sheet(ui, frame, bare);
    }
}

fn advice(step: Step) -> &'static str {
    match step {
        Step::Attributes => "Share five points among the three attributes. Any of them may stay at 0.",
        Step::Ancestry => "Each people has gifts of its own.",
        Step::Xp => "XP buys Disciplines, spells and skills in the steps to come. What is not spent is kept.",
        Step::Weapons => {
            "A dagger or a knife, and three more weapons, or two and a shield. A weapon above the hero's Might brings a rank of Misfortune for each point."
        }
        Step::Armor => {
            "Armor is taken off the damage of every blow, but it lowers Base AD, so many heroes start with none. A shield guards only the front, and counts as one of the three weapons."
        }
        Step::Disciplines => "What a hero is trained in. Those that this one can learn now come first.",
        Step::Spells => "Any hero can learn spells. Casting costs Exhaustion (E), which counts against hit points.",
        Step::Skills => "Each rank makes a check one step likelier. A campaign calls for all six.",
        Step::Standee => "How the hero looks, and how the computer plays it when you ask it to.",
    }
}
