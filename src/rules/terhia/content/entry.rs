//! One entry of the rulebook: what it costs, what it is aimed at and what it does.

use serde::{Deserialize, Serialize};

use super::{Effect, Effects, Fact, Kind, Moment, Rank, Shape, Tests, Traits};
use crate::files::Name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sort {
    #[default]
    Ability,
    Core,
    Class,
    Reading,
    Join,
    Talent,
    Adaptation,
    Property,
    Boon,
    Hex,
    /// What every creature can do, and what every hero can.
    Basic,
    Heroic,
    /// A part of some other entry, or a foe's own.
    Feature,
}

impl Sort {
    /// As the list of the rulebook's entries has it, if it is there.
    pub fn word(self) -> Option<&'static str> {
        let words = ["ability", "core", "class", "reading", "join", "talent", "adaptation", "property", "boon", "hex"];
        words.get(self as usize).copied()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    #[default]
    Action,
    Quick,
    Move,
    Free,
    Reaction,
    Passive,
    /// Made at a Rest, and on the map as a fight opens.
    Bench,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Per {
    Turn,
    Round,
    Fight,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub name: Name,
    #[serde(default)]
    pub sort: Sort,
    /// That of its file, unless it says otherwise.
    #[serde(default)]
    pub class: Option<Name>,
    #[serde(default)]
    pub rank: Rank,
    pub about: String,
    #[serde(default)]
    pub icon: Option<Name>,

    #[serde(default)]
    pub slot: Slot,
    /// The moments at which it is offered. With none, it is used on its owner's turn.
    #[serde(default)]
    pub on: Vec<(Moment, Tests)>,
    #[serde(default)]
    pub strain: u8,
    /// Its Strain between fights, where it can be used there.
    #[serde(default)]
    pub outside: Option<u8>,
    #[serde(default)]
    pub resource: u8,
    /// It takes a Mark if these pass.
    #[serde(default)]
    pub mark: Option<Tests>,
    /// It is the round's one Push.
    #[serde(default)]
    pub push: bool,
    #[serde(default)]
    pub once: Option<Per>,
    /// It works only when primed.
    #[serde(default)]
    pub primed: bool,

    #[serde(default)]
    pub aim: Shape,
    /// Ways to use it, each with its own aim.
    #[serde(default)]
    pub forms: Vec<(Name, Shape)>,
    #[serde(default)]
    pub needs: Tests,
    /// Its button is shown only while it can be used.
    #[serde(default)]
    pub occasional: bool,
    #[serde(default)]
    pub element: Option<Kind>,
    /// The sub-disciplines that may hold it, if not just that of its element.
    #[serde(default)]
    pub disciplines: Vec<Kind>,
    #[serde(default)]
    pub requires: Option<Name>,
    /// For a Join: each partner's class and what it must hold. It is aimed from the first.
    #[serde(default)]
    pub partners: Vec<(Name, Vec<Name>)>,
    #[serde(default)]
    pub shows: Vec<Fact>,

    /// The user's, while it is being used.
    #[serde(default)]
    pub with: Traits,
    #[serde(default)]
    pub effects: Effects,
    #[serde(default)]
    pub traits: Traits,
    /// A Boss may throw off its zones.
    #[serde(default)]
    pub battlefield: bool,
    /// Only a storyteller can resolve it.
    #[serde(default)]
    pub story: bool,
    /// The computer does not weigh it.
    #[serde(default)]
    pub shunned: bool,
    /// What the computer makes of its boons, hexes and zones, in points of a Novice's damage for each figure.
    #[serde(default = "usual_worth")]
    pub worth: i8,
}

fn usual_worth() -> i8 {
    3
}

impl Entry {
    pub fn shape(&self, form: u8) -> &Shape {
        self.forms.get(usize::from(form)).map_or(&self.aim, |(_, shape)| shape)
    }

    pub fn each_form(&self) -> std::ops::Range<u8> {
        0..self.forms.len().max(1) as u8
    }

    pub fn label(&self, form: u8) -> String {
        self.forms
            .get(usize::from(form))
            .map_or_else(|| self.name.to_string(), |(form, _)| format!("{}: {form}", self.name))
    }

    pub fn is_blank(&self) -> bool {
        self.effects.is_empty() && self.traits.is_empty() && !self.story
    }

    /// It is used on its owner's turn.
    pub fn is_deed(&self) -> bool {
        self.on.is_empty() && !matches!(self.slot, Slot::Passive | Slot::Bench)
    }

    pub fn works_doors(&self, form: u8) -> bool {
        let is_work = |effects: &Effects| effects.contains(&Effect::Work);
        is_work(&self.effects)
            || matches!(self.effects.first(), Some(Effect::By(_, forms)) if forms.get(usize::from(form)).is_some_and(is_work))
    }

    /// An Artificer could prime it.
    pub fn is_device(&self) -> bool {
        self.sort == Sort::Ability && self.is_deed() && self.strain > 0 && !self.story
    }

    pub fn is_draught(&self) -> bool {
        self.sort == Sort::Property && self.aim != Shape::Me
    }

    pub fn is_attack(&self) -> bool {
        Effect::any_attack(&self.effects, &|_| true)
    }

    pub fn strikes(&self) -> bool {
        Effect::any_attack(&self.effects, &|effect| !matches!(effect, Effect::Attack(..) | Effect::ThrowDose))
    }

    /// What it takes, as in "Quick · 2 Strain".
    pub fn price(&self, resource: &str) -> String {
        let slot = match self.slot {
            Slot::Bench => "Made at a Rest".into(),
            Slot::Free => "No action".into(),
            slot => format!("{slot:?}"),
        };
        let more = [
            (self.strain > 0).then(|| format!("{} Strain", self.strain)),
            (self.resource > 0).then(|| format!("{} {resource}", self.resource)),
            self.mark.as_ref().filter(|tests| tests.is_empty()).map(|_| "a Mark".into()),
            self.once.map(|per| format!("once a {per:?}").to_lowercase()),
        ];
        [slot].into_iter().chain(more.into_iter().flatten()).collect::<Vec<_>>().join(" · ")
    }
}
