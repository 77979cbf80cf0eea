//! A Warlock's Doses: mixed, thrown, coated, drunk and delayed (§14.12).

use bevy_ecs::prelude::*;

use super::{
    asking,
    attack::{self, Assault},
    content::{
        self, Amount, Condition, Content, Defense, Effect, Effects, Entry, Knack, Lasting, Moment, Rank, Sort, Stat,
        Term, Test, Trait, Via,
    },
    doing::Doing,
    effects,
    fighter::{Fighter, fighter},
    signature,
    state::{Nature, Stock, change},
    statuses::{self, Stacking},
};
use crate::{
    battle::{Flow, Id, Narrator, Refusal, Reply, Table, Tone, refuse},
    files::Name,
};

pub const PLAIN_MIX: usize = 2;
const COAT_HITS: i32 = 3;

pub fn label(dose: &[Name]) -> String {
    dose.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(" + ")
}

pub fn is_draught(content: &Content, dose: &[Name]) -> bool {
    dose.first().and_then(|&name| content.entries.get(name)).is_some_and(Entry::is_draught)
}

pub fn known(content: &Content, rank: Rank) -> impl Iterator<Item = &Entry> {
    content.of_sort(Sort::Property).filter(move |entry| entry.rank <= rank)
}

pub fn at_hand<'w>(user: &Fighter<'w>, wants_draught: bool) -> impl Iterator<Item = &'w Vec<Name>> {
    let content = user.content;
    user.get::<Stock>()
        .into_iter()
        .flat_map(|stock| &stock.doses)
        .filter(move |dose| is_draught(content, dose) == wants_draught)
}

pub fn check(user: &Fighter, entry: &Entry) -> Result<(), Refusal> {
    match entry.effects.first() {
        Some(Effect::Drink) if at_hand(user, true).next().is_none() => refuse("It has no draught."),
        Some(Effect::ThrowDose | Effect::Coat) if at_hand(user, false).next().is_none() => {
            refuse("It has no such Dose.")
        }
        _ => Ok(()),
    }
}

fn take(world: &mut World, id: Id, wants_draught: bool) -> Flow<Vec<Name>> {
    let mut doses: Vec<Vec<Name>> = at_hand(&fighter(world, id)?, wants_draught).cloned().collect();
    doses.dedup();
    let places: Vec<usize> = (0..doses.len()).collect();
    let picked = asking::pick(
        world,
        id,
        "dose",
        (&places, 0),
        |_, index| Reply::new(label(&doses[index])),
        |_| "Which Dose?".into(),
    )?;
    let dose = picked.map(|index| doses.swap_remove(index)).unwrap_or_default();
    change(world, id, |stock: &mut Stock| signature::take_one(&mut stock.doses, &dose));
    world.say(Tone::Plain, |_| format!("The Dose is {}.", label(&dose)));
    Ok(dose)
}

fn delivery(dose: &[Name]) -> Vec<Effect> {
    dose.iter().map(|&name| Effect::Do(name)).collect()
}

/// A Property that begins with damage is the attack's own damage, with the Key added.
pub fn split(content: &Content, dose: &[Name]) -> (Amount, Vec<Effect>) {
    let (mut damage, mut effects) = (Amount::default(), Vec::new());
    for entry in dose.iter().filter_map(|&name| content.entries.get(name)) {
        match &entry.effects[..] {
            [Effect::Harm(amount), rest @ ..] if damage.is_nothing() => {
                damage = amount.plus(Term::Key);
                effects.push(Effect::As(entry.name, rest.into()));
            }
            _ => effects.push(Effect::Do(entry.name)),
        }
    }
    (damage, effects)
}

pub fn throw(world: &mut World, doing: &mut Doing, targets: &[Id]) -> Flow {
    let dose = take(world, doing.user(), false)?;
    let (damage, mut effects) = split(&content::of(world), &dose);
    doing.act.via = Via::Dose;
    if doing.origin.form == 0 {
        return attack::make(world, doing, targets, Assault::plain(Defense::Ward, damage, &effects));
    }
    effects.splice(0..0, (!damage.is_nothing()).then_some(Effect::Harm(damage)));
    attack::make(
        world,
        doing,
        targets,
        Assault::plain(Defense::Ward, Amount::default(), &[Effect::Onset(effects.into())]),
    )
}

pub fn coat(world: &mut World, doing: &mut Doing, id: Id) -> Flow {
    let effects = [Effect::Deliver(delivery(&take(world, doing.user(), false)?).into()), Effect::Decay];
    let traits = [Trait::On(Moment::Hits, [Test::Weapon].into(), effects.into())];
    statuses::lay(world, doing, id, Nature::Mark(traits.into()), Lasting::Fight, (COAT_HITS, Stacking::Higher))
}

pub fn drink(world: &mut World, doing: &mut Doing, id: Id) -> Flow {
    let dose = take(world, doing.user(), true)?;
    effects::run(world, doing, &[id], &delivery(&dose))
}

/// It lands as the user's next turn starts.
pub fn onset(world: &mut World, doing: &Doing, id: Id, effects: &Effects) -> Flow {
    let is_primed = |status: &super::state::Status| matches!(&status.nature, Nature::Mark(traits) if traits.contains(&Trait::Knack(Knack::Doubled)));
    let is_unnoticed =
        fighter(world, doing.user())?.has(Condition::Hidden) || fighter(world, id)?.statuses.iter().any(is_primed);
    statuses::remove(world, id, is_primed)?;
    let effects = if is_unnoticed { [Effect::Double(effects.clone())].into() } else { effects.clone() };
    let mut later = doing.clone();
    later.origin.name = Name::new("Onset").first_free(|name| fighter(world, id).is_ok_and(|it| it.is_under(name)));
    let traits = [Trait::On(Moment::Ends, [Test::Of(content::Who::Me, [Test::MyTurn].into())].into(), effects)];
    statuses::lay(world, &mut later, id, Nature::Mark(traits.into()), Lasting::Round, (0, Stacking::Higher))
}

/// Properties that differ, and are all draughts or all not.
pub fn improvise(world: &mut World, id: Id) -> Flow {
    let (content, user) = (content::of(world), fighter(world, id)?);
    let (rank, most, mut dose) =
        (user.profile.rank, PLAIN_MIX + user.total(Stat::Mix).clamp(0, 2) as usize, Vec::new());
    drop(user);
    while dose.len() < most {
        let fits = |entry: &&Entry| {
            !dose.contains(&entry.name) && (dose.is_empty() || entry.is_draught() == is_draught(&content, &dose))
        };
        let names: Vec<Name> = known(&content, rank).filter(fits).map(|entry| entry.name).collect();
        let text = |_: &World| format!("Property {} of {most}:", dose.len() + 1);
        let Some(next) = signature::pick_name(world, id, &names, text)? else { break };
        dose.push(next);
    }
    world.say(Tone::Plain, |world| format!("{} compounds {}.", world.name(id), label(&dose)));
    change(world, id, |stock: &mut Stock| stock.doses.push(dose));
    Ok(())
}
