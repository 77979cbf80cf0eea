//! Using an entry: whether it is allowed, what it costs, and paying for it (§5, §9).

use bevy_ecs::prelude::*;

use super::{
    aim::{self, Aimed},
    content::{Allowance, Denial, Effect, Entry, Grade, Knack, Moment, Per, Slot, Sort, Stat, Trait, Via},
    doing::{Doing, Occasion},
    effects,
    fighter::{Fighter, Vessel, fighter},
    joins,
    judge::Eyes,
    marks, readings, signature,
    state::{Budget, Initiative, Memory, Stock, Vitals, change, is_turn_of, options},
    summons, triggers,
};
use crate::{
    battle::{Aim, Flow, Foresight, Id, Narrator, Outcome, Refusal, Table, Tone, refuse},
    files::Name,
};

const RELIC_QUICKNESS: &str = "Quickness";

/// The part of a turn that something takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Takes {
    #[default]
    Nothing,
    Action,
    PlainAction,
    Quick,
    /// An Action that a relic makes Quick.
    Quickened,
    Move,
    Reaction,
    SpareReaction,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Price {
    pub takes: Takes,
    pub strain: i32,
    pub is_primed: bool,
    pub overdraws: bool,
    pub takes_mark: bool,
}

impl Price {
    pub fn words(self, user: &Fighter, entry: &Entry) -> String {
        let parts = [
            match self.takes {
                Takes::Nothing => None,
                Takes::Action | Takes::PlainAction => Some("Action".to_owned()),
                Takes::Quick | Takes::Quickened => Some("Quick".into()),
                Takes::Move => Some("Move".into()),
                Takes::Reaction | Takes::SpareReaction => Some("Reaction".into()),
            },
            self.is_primed.then(|| "primed".into()),
            (self.strain > 0 && !self.overdraws).then(|| format!("{} Strain", self.strain)),
            self.overdraws.then(|| "Overdraw: all its Strain and a Mark".into()),
            (entry.resource > 0).then(|| format!("{} {}", entry.resource, user.resource_name())),
            self.takes_mark.then(|| "a Mark".into()),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() { "free".into() } else { parts.join(", ") }
    }
}

/// Whether the fight is over, or there is none.
pub fn is_peace(world: &World) -> bool {
    world.has::<Outcome>(Id::TABLE) || options(world).camp.is_some()
}

impl<'w> Fighter<'w> {
    /// All that it might use on its turn.
    pub fn repertoire(&self) -> Vec<&'w Entry> {
        let mut names: Vec<Name> = self.profile.deeds.clone();
        self.scan(Occasion::default(), &|it| matches!(it, Trait::Can(_)), &mut |found, holder| match found {
            Trait::Can(name) if holder.vessel != Vessel::Nothing && !names.contains(name) => names.push(*name),
            _ => {}
        });
        for &lent in self.get::<Stock>().iter().flat_map(|stock| &stock.primed) {
            names.extend((!names.contains(&lent)).then_some(lent));
        }
        let own = names.into_iter().filter_map(|name| self.content.entries.get(name)).filter(|entry| entry.is_deed());
        own.chain(joins::known_to(self)).collect()
    }

    fn forbid(&self, denial: Denial, what: &str) -> Result<(), Refusal> {
        self.bar(denial, Occasion::default()).map_or(Ok(()), |why| refuse(format!("{why}: it has no {what}.")))
    }

    /// Whether only one part of its turn is left to it, and another is used already.
    fn check_option(&self, is_other_used: impl FnOnce(Budget) -> bool) -> Result<(), Refusal> {
        match is_other_used(self.budget())
            .then(|| self.find(Occasion::default(), |it| *it == Trait::Knack(Knack::OneOption)))
            .flatten()
        {
            Some(why) => refuse(format!("{why}: it has only one of its Move, Action and Reaction.")),
            None => Ok(()),
        }
    }

    pub fn may_move(&self) -> Result<(), Refusal> {
        self.forbid(Denial::Move, "Move")?;
        self.check_option(|budget| budget.has_acted)
    }

    pub fn may_react(&self) -> Result<Takes, Refusal> {
        let budget = self.budget();
        if !self.is_up() || self.get::<Initiative>().is_some_and(|it| it.is_surprised) {
            return refuse("It is in no state to react.");
        }
        let takes = match budget.reactions {
            0 if i32::from(budget.spares_used) < self.total(Stat::SpareReactions) => Takes::SpareReaction,
            0 => return refuse("Its Reaction is spent."),
            _ => Takes::Reaction,
        };
        self.forbid(Denial::Reaction, "Reaction")?;
        self.check_option(|budget| budget.has_acted || budget.moved > 0).map(|()| takes)
    }

    pub fn may_act(&self, is_plain: bool) -> Result<Takes, Refusal> {
        let budget = self.budget();
        let takes = match budget.actions {
            _ if is_plain && budget.plain_actions > 0 => Takes::PlainAction,
            0 => return refuse("It has no Action left."),
            _ => Takes::Action,
        };
        self.forbid(Denial::Action, "Action")?;
        self.check_one_deed()?;
        self.check_option(|budget| budget.moved > 0).map(|()| takes)
    }

    /// An exploit, a command or a draught `may_be_action`.
    pub fn may_be_quick(&self, may_be_action: bool) -> Result<Takes, Refusal> {
        match self.budget().quicks {
            0 if may_be_action => {
                self.may_act(false).or_else(|_| refuse("Its Quick is spent, and it has no Action for this."))
            }
            0 => refuse("Its Quick is spent."),
            _ => self.forbid(Denial::Quick, "Quick").and_then(|()| self.check_one_deed()).map(|()| Takes::Quick),
        }
    }

    fn check_one_deed(&self) -> Result<(), Refusal> {
        let budget = self.budget();
        match (budget.has_acted || budget.has_quickened) && self.can(Knack::OneDeed) {
            true => refuse("Time is slow here: it has one Action or Quick."),
            false => Ok(()),
        }
    }
}

fn slot_for(user: &Fighter, entry: &Entry, doing: &Doing) -> Result<Takes, Refusal> {
    let is_dash = entry.effects.first() == Some(&Effect::Grant(Allowance::Move));
    if is_dash {
        user.forbid(Denial::Dash, "Dash").and_then(|()| user.may_move())?;
    }
    if entry.name.key() == "disengage" {
        user.forbid(Denial::Disengage, "Disengage")?;
    }
    match entry.slot {
        Slot::Free if entry.on.is_empty() => user.forbid(Denial::Action, "turn").map(|()| Takes::Nothing),
        Slot::Reaction if user.has_knack(Knack::Free, doing.on(None)) => {
            user.forbid(Denial::Reaction, "Reaction").map(|()| Takes::Nothing)
        }
        Slot::Reaction => user.may_react(),
        Slot::Quick if user.has_knack(Knack::Free, doing.on(None)) => Ok(Takes::Nothing),
        Slot::Quick => user.may_be_quick(entry.effects.contains(&Effect::Drink)),
        Slot::Move if user.budget().moves == 0 && (user.budget().steps == 0 || !aim::is_leap(entry)) => {
            refuse("Its Move is spent.")
        }
        Slot::Move => user.may_move().map(|()| Takes::Move),
        Slot::Action => {
            if let Some(why) = user.bar(Denial::Strike, Occasion::default()).filter(|_| entry.strikes()) {
                return refuse(format!("{why}: it makes no other Strikes."));
            }
            user.may_act(is_dash || doing.act.via == Via::Plain).or_else(|refusal| {
                let is_quickened = (1..=user.total(Stat::Quickness)).contains(&entry.strain.into())
                    && user.memory().count(Name::new(RELIC_QUICKNESS), None) == 0
                    && user.may_be_quick(false).is_ok();
                if is_quickened { Ok(Takes::Quickened) } else { Err(refusal) }
            })
        }
        _ => Ok(Takes::Nothing),
    }
}

/// What it would take now, or why it cannot be used. Its target is not looked at.
pub fn price(user: &Fighter, entry: &Entry, doing: &Doing) -> Result<Price, Refusal> {
    cost(user, entry, doing, if is_peace(user.world) { Takes::Nothing } else { slot_for(user, entry, doing)? })
}

/// The same, when the part of the turn that it takes is settled.
pub fn cost(user: &Fighter, entry: &Entry, doing: &Doing, takes: Takes) -> Result<Price, Refusal> {
    let (budget, is_peace) = (user.budget(), is_peace(user.world));
    let once = entry.once.or((entry.strain > 0 && entry.on.is_empty()).then_some(Per::Turn));
    if let Some(per) = once.filter(|_| !is_peace && user.memory().count(entry.name, Some(Id::TABLE)) > 0) {
        return refuse(format!("{} is once a {}.", entry.name, format!("{per:?}").to_lowercase()));
    }
    if user.resource() < entry.resource.into() {
        return refuse(format!("It needs {} {}, and has {}.", entry.resource, user.resource_name(), user.resource()));
    }
    if entry.push && budget.has_pushed {
        return refuse("It has Pushed already this round.");
    }
    if budget.has_sustained && entry.effects.iter().any(|effect| matches!(effect, Effect::Sustain { .. })) {
        return refuse("It has begun one sustained effect already this turn.");
    }
    let is_primed = user.get::<Stock>().is_some_and(|stock| stock.primed.contains(&entry.name));
    if !is_primed && entry.primed {
        return refuse("It works only when it has been primed at a Rest.");
    }
    let printed = match entry.sort {
        Sort::Join => joins::STRAIN,
        _ if is_peace => entry.outside.unwrap_or(entry.strain),
        _ => entry.strain,
    };
    let strain = if is_primed || printed == 0 {
        0
    } else {
        (i32::from(printed) + user.total_on(Stat::Cost, doing.on(None))).max(0)
    };
    let takes_mark = entry.mark.as_ref().is_some_and(|tests| tests.is_empty());
    afford(user, Price { takes, strain, is_primed, overdraws: false, takes_mark })
}

/// Makes it an Overdraw if it has to be one.
pub fn afford(user: &Fighter, price: Price) -> Result<Price, Refusal> {
    let overdraws = price.strain > 0 && price.strain > user.strain();
    let lacks = || format!("It needs {} Strain, and has {}.", price.strain, user.strain());
    match () {
        () if overdraws && user.profile.grade != Grade::Hero => refuse(lacks()),
        () if overdraws && user.budget().has_overdrawn => {
            refuse(format!("{} It has Overdrawn already this turn.", lacks()))
        }
        () if (overdraws || price.takes_mark) && user.vitals.marks >= marks::THE_END => {
            refuse("It has ten Marks, and can take no more.")
        }
        () => Ok(Price { overdraws, ..price }),
    }
}

pub fn spend(world: &mut World, id: Id, takes: Takes) {
    let keeps_its_move = || fighter(world, id).is_ok_and(|user| user.can(Knack::SplitsMove));
    let ends_move = matches!(takes, Takes::Action | Takes::PlainAction) && !keeps_its_move();
    if takes == Takes::Quickened {
        change(world, id, |memory: &mut Memory| memory.tally(Name::new(RELIC_QUICKNESS), None, Per::Fight));
    }
    change(world, id, |budget: &mut Budget| {
        let (left, used) = match takes {
            Takes::Action => (&mut budget.actions, &mut budget.has_acted),
            Takes::PlainAction => (&mut budget.plain_actions, &mut budget.has_acted),
            Takes::Quick | Takes::Quickened => (&mut budget.quicks, &mut budget.has_quickened),
            Takes::Reaction => (&mut budget.reactions, &mut budget.has_reacted),
            Takes::SpareReaction => return budget.spares_used += 1,
            Takes::Nothing | Takes::Move => return,
        };
        (*left, *used) = (left.saturating_sub(1), true);
        budget.steps = if ends_move { 0 } else { budget.steps };
    });
}

/// Its player must already have agreed to any Mark.
pub fn pay(world: &mut World, id: Id, price: Price) {
    spend(world, id, price.takes);
    let left = fighter(world, id).map_or(0, |user| if price.strain > 0 { user.strain() } else { 0 });
    change(world, id, |vitals: &mut Vitals| vitals.spent += price.strain.min(left));
    change(world, id, |budget: &mut Budget| budget.has_overdrawn |= price.overdraws);
    (0..u8::from(price.overdraws) + u8::from(price.takes_mark)).for_each(|_| marks::take(world, id));
}

pub fn check_needs(user: &Fighter, entry: &Entry, doing: &Doing, it: Option<Id>) -> Result<(), Refusal> {
    Eyes::doing(user.world, doing)
        .failure(&entry.needs, it)
        .map_or(Ok(()), |test| refuse(format!("It needs {}.", test.need())))
}

/// Checks a use on its owner's turn, as far as can be done without changing anything.
pub fn permit(user: &Fighter, entry: &Entry, form: u8, aim: &Aim) -> Result<(Doing, Price, Aimed), Refusal> {
    let mut doing = Doing::of(user, entry, form);
    let mut price = price(user, entry, &doing)?;
    let aimed = signature::prepare(user, entry, &mut doing)
        .and_then(|()| aim::resolve(user, &mut doing, entry.shape(form), aim))?;
    let (eyes, it) = (Eyes::doing(user.world, &doing), aimed.targets.first().copied().filter(|_| !doing.is_area));
    check_needs(user, entry, &doing, it)?;
    price.takes_mark |= entry.mark.as_ref().is_some_and(|tests| eyes.pass(tests, it));
    signature::check(user, entry, &aimed)?;
    Ok((doing, afford(user, price)?, aimed))
}

pub fn perform(world: &mut World, id: Id, name: Name, form: u8, aim: &Aim) -> Flow {
    let content = super::content::of(world);
    let user = fighter(world, id)?;
    let entry =
        content.entries.get(name).filter(|entry| user.repertoire().iter().any(|known| known.name == entry.name));
    let Some(entry) = entry.filter(|entry| entry.each_form().contains(&form)) else {
        return refuse(format!("It cannot use {name}."));
    };
    if is_peace(world) && entry.outside.is_none() && !entry.story {
        return refuse("That is for a fight.");
    }
    if entry.sort == Sort::Reading {
        drop(user);
        return readings::read(world, id, entry, form, aim);
    }
    let (mut doing, price, aimed) = permit(&user, entry, form, aim)?;
    let cost = world.is_foreseeing().then(|| price.words(&user, entry));
    drop(user);
    world.foresee(|_, forecast| {
        (forecast.area, forecast.effect) = (doing.area.clone(), entry.about.clone());
        let notes = if price.overdraws || price.takes_mark { &mut forecast.warnings } else { &mut forecast.notes };
        notes.extend(cost.map(|cost| format!("Takes: {cost}.")));
    });
    summons::command(world, id)?;
    carry_out(world, &mut doing, entry, price, &aimed.targets)
}

/// Pays for it and resolves it.
pub fn carry_out(world: &mut World, doing: &mut Doing, entry: &Entry, price: Price, targets: &[Id]) -> Flow {
    let id = doing.user();
    if !marks::agree(world, id, entry.name, price)? || !joins::agree(world, doing, entry)? {
        return Ok(());
    }
    world.say(
        if entry.sort == Sort::Basic && entry.is_attack() && entry.on.is_empty() { Tone::Quiet } else { Tone::Plain },
        |world| {
            let verb = if !entry.on.is_empty() {
                "reacts with"
            } else if doing.act.is_spell {
                "casts"
            } else {
                "uses"
            };
            let story = if entry.story {
                format!(" {} The game master says what comes of it.", entry.about)
            } else {
                String::new()
            };
            format!("{} {verb} {}.{story}", world.name(id), entry.label(doing.origin.form))
        },
    );
    if !matches!(entry.sort, Sort::Basic) || !entry.on.is_empty() {
        world.call(id, entry.name.as_str());
    }
    if !entry.on.is_empty() {
        world.moment("reaction");
    }
    pay(world, id, price);
    change(world, id, |vitals: &mut Vitals| vitals.resource = vitals.resource.saturating_sub(entry.resource));
    change(world, id, |budget: &mut Budget| budget.has_pushed |= entry.push);
    if let Some(per) = entry.once.or((entry.strain > 0 && is_turn_of(world, id)).then_some(Per::Turn)) {
        change(world, id, |memory: &mut Memory| memory.tally(entry.name, Some(Id::TABLE), per));
    }
    if price.takes == Takes::Move {
        super::movement::begin_move(world, id, doing.route.last().copied().filter(|_| aim::is_leap(entry)));
    }
    signature::begin(world, doing, entry, price)?;
    let was_up = !world.has::<crate::battle::Out>(id);
    let begun = triggers::tell(world, doing.happening(Moment::Begins, id, None))?;
    if begun.is_cancelled || (was_up && world.has::<crate::battle::Out>(id)) {
        world.say(Tone::Plain, |world| format!("{}'s {} comes to nothing.", world.name(id), entry.name));
        return Ok(());
    }
    effects::resolve(world, doing, targets, &entry.effects)?;
    if entry.sort == Sort::Join {
        joins::credit(world, doing, entry);
    }
    Ok(())
}
