//! The use of an entry while it is being resolved, and the moments that it passes through.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    content::{Amount, Art, Condition, Defense, Entry, Kind, Moment, Shape, Sort, Term, Traits, Via},
    fighter::{Fighter, Holder, Vessel, fighter},
    state::{Elements, Origin},
};
use crate::{
    battle::{Id, Table},
    files::Name,
    grid::Cell,
};

pub type Ids = SmallVec<[Id; 8]>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Span {
    #[default]
    Neither,
    Melee,
    Ranged,
    Area,
}

/// What tests can ask about the thing being done.
#[derive(Clone, Copy, Debug)]
pub struct Act {
    pub entry: Name,
    pub via: Via,
    /// As printed.
    pub cost: u8,
    pub kind: Kind,
    pub span: Span,
    pub defense: Option<Defense>,
    pub is_weapon: bool,
    pub is_spell: bool,
    pub is_thrown: bool,
    pub blow: Option<Blow>,
    /// How many attacks out of turn have led to this.
    pub chain: u8,
}

/// A roll that has hit.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub target: Id,
    pub total: i32,
    pub margin: i32,
    pub is_crit: bool,
    pub was_half: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Happening {
    pub moment: Moment,
    pub subject: Id,
    pub other: Option<Id>,
    pub act: Option<Act>,
    /// The damage that is due.
    pub amount: i32,
    pub condition: Option<Condition>,
    /// Where a step began.
    pub from: Option<Cell>,
    pub depth: u8,

    pub is_cancelled: bool,
    pub is_stopped: bool,
    pub hindrance: Option<&'static str>,
    pub shield: Option<(i32, &'static str)>,
    pub redirect: Option<Id>,
    pub is_absorbed: bool,
    pub sharer: Option<Id>,
}

/// The circumstances in which traits are read.
#[derive(Clone, Copy, Default)]
pub struct Occasion<'a> {
    /// The other party.
    pub it: Option<Id>,
    pub act: Option<&'a Act>,
    pub event: Option<&'a Happening>,
    pub doing: Option<&'a Doing>,
    pub depth: u8,
}

#[derive(Clone)]
pub struct Doing {
    pub origin: Origin,
    pub bearer: Id,
    pub vessel: Vessel,
    pub act: Act,
    pub with: SmallVec<[Traits; 2]>,
    pub stacks: i32,

    pub area: Vec<Cell>,
    /// The square that was aimed at.
    pub at: Cell,
    /// Cover and pushes are reckoned from that square, and not from the user.
    pub is_placed: bool,
    pub is_area: bool,
    /// Everything is pushed this way.
    pub heading: Option<Cell>,
    pub route: Vec<Cell>,
    /// What to aim again, if a Push widens it.
    pub shape: Option<Shape>,
    pub widening: u8,
    pub spares_allies: bool,

    pub extra_dice: u8,
    /// The d20s of an attack that leaps on with one roll.
    pub kept_roll: Option<[i32; 2]>,
    pub kept_damage: Option<Option<i32>>,
    pub has_hit: bool,
    /// A delayed Dose has gone unnoticed.
    pub is_doubled: bool,
    pub partners: Option<[Id; 2]>,
    pub event: Option<Happening>,
    pub depth: u8,
    pub aided: Ids,
    pub has_gained: bool,
}

impl Happening {
    pub fn new(moment: Moment, subject: Id, other: Option<Id>) -> Self {
        Self {
            moment,
            subject,
            other,
            act: None,
            amount: 0,
            condition: None,
            from: None,
            depth: 0,
            is_cancelled: false,
            is_stopped: false,
            hindrance: None,
            shield: None,
            redirect: None,
            is_absorbed: false,
            sharer: None,
        }
    }
}

impl<'a> Occasion<'a> {
    pub fn of(event: &'a Happening, it: Option<Id>) -> Self {
        Self { it, act: event.act.as_ref(), event: Some(event), ..Self::default() }
    }
}

impl Doing {
    /// What a trigger does, for whoever has it.
    pub fn triggered(world: &World, holder: &Holder, bearer: Id) -> Self {
        let origin = holder.origin;
        let middle = holder.area.get(holder.area.len() / 2).copied();
        Self {
            origin,
            bearer,
            vessel: holder.vessel,
            act: Act {
                entry: origin.entry,
                via: Via::Trigger,
                cost: 0,
                kind: origin.element,
                span: Span::Neither,
                defense: None,
                is_weapon: false,
                is_spell: false,
                is_thrown: false,
                blow: None,
                chain: 0,
            },
            with: SmallVec::new(),
            stacks: holder.stacks,
            area: holder.area.to_vec(),
            at: middle.unwrap_or_else(|| world.pose(bearer).at),
            is_placed: middle.is_some(),
            is_area: false,
            heading: None,
            route: Vec::new(),
            shape: None,
            widening: 0,
            spares_allies: false,
            extra_dice: 0,
            kept_roll: None,
            kept_damage: None,
            has_hit: false,
            is_doubled: false,
            partners: None,
            event: None,
            depth: 0,
            aided: Ids::new(),
            has_gained: false,
        }
    }

    pub fn of(user: &Fighter, entry: &Entry, form: u8) -> Self {
        let mut holder = user.own(entry.name);
        let chosen = user.get::<Elements>().map(|elements| elements.chosen);
        holder.origin =
            Origin { element: entry.element.or(chosen).unwrap_or(user.profile.deals), form, ..holder.origin };
        let mut doing = Self::triggered(user.world, &holder, user.id);
        let is_plain =
            entry.strain == 0 && (entry.sort == Sort::Core || matches!(entry.name.key(), "strike" | "dagger"));
        doing.act.via = match entry.sort {
            _ if !entry.on.is_empty() => Via::Reaction,
            _ if is_plain => Via::Plain,
            Sort::Join => Via::Join,
            _ => Via::Ability,
        };
        doing.act.cost = entry.strain;
        doing.act.is_spell = user.profile.art == Some(Art::Magic) && matches!(entry.sort, Sort::Core | Sort::Ability);
        doing.with.extend((!entry.with.is_empty()).then(|| entry.with.clone()));
        doing
    }

    pub fn user(&self) -> Id {
        self.origin.by
    }

    /// Whose dice and numbers it uses. A hazard, or something whose maker has gone, goes by its bearer.
    pub fn reckoner<'w>(&self, world: &'w World) -> Option<Fighter<'w>> {
        fighter(world, self.user()).or_else(|_| fighter(world, self.bearer)).ok()
    }

    pub fn renamed(&self, entry: Name, name: Name) -> Self {
        Self { origin: Origin { entry, name, ..self.origin }, ..self.clone() }
    }

    pub fn aid(&mut self, id: Id) {
        self.aided.extend((!self.aided.contains(&id)).then_some(id));
    }

    pub fn holder(&self) -> Holder<'_> {
        Holder {
            origin: self.origin,
            stacks: self.stacks,
            area: &self.area,
            vessel: self.vessel,
            reason: self.origin.name.as_str(),
        }
    }

    pub fn on(&self, it: Option<Id>) -> Occasion<'_> {
        Occasion { it, act: Some(&self.act), event: self.event.as_ref(), doing: Some(self), depth: 0 }
    }

    pub fn happening(&self, moment: Moment, subject: Id, other: Option<Id>) -> Happening {
        Happening { act: Some(self.act), depth: self.depth, ..Happening::new(moment, subject, other) }
    }

    /// All of an amount but its dice.
    pub fn flat(&self, world: &World, amount: Amount, it: Option<Id>) -> i32 {
        let term = |term| match term {
            Term::Stacks => self.stacks,
            Term::Members => super::mobs::members(world, self, it),
            Term::PartnerKey => {
                let partner = self.partners.and_then(|pair| pair.into_iter().find(|&id| id != self.user()));
                partner.and_then(|id| fighter(world, id).ok()).map_or(0, |partner| partner.profile.key.into())
            }
            _ => self.reckoner(world).map_or(0, |user| user.term(term, Occasion::default())),
        };
        amount.flat + amount.terms().map(|(times, it)| times * term(it)).sum::<i32>()
    }

    pub fn rank_die(&self, world: &World) -> u8 {
        let sheet = |id| world.of::<super::state::Sheet>(id);
        sheet(self.user()).or(sheet(self.bearer)).map_or(6, |sheet| sheet.0.rank.die())
    }

    /// Ten times what an amount comes to on average.
    pub fn mean(&self, world: &World, amount: Amount, it: Option<Id>) -> i32 {
        let dice = |(count, sides): (u8, u8)| 5 * i32::from(count) * (i32::from(sides) + 1);
        10 * self.flat(world, amount, it) + dice(amount.dice) + dice((amount.rank_dice, self.rank_die(world)))
    }
}
