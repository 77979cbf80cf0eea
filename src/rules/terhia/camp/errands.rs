//! What a hero does for itself between fights: resting, growing and preparing.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{character, living, respite, rewrite};
use crate::{
    battle::{Flow, Id, Narrator, Refusal, Reply, Table, Tone, refuse},
    files::{Name, sentence},
    rules::terhia::{
        ability, asking,
        content::{Attribute, Content, HIGHEST_LEVEL, Kind, Knack, Piece, Rank, Sort},
        fighter::{Fighter, fighter},
        hero::{Career, Character, PROOFS_TO_A_LEVEL, unless},
        state::{Hero, Respite, Summoned, Vitals, change},
    },
};

pub const BREATHERS: u8 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Errand {
    // The whole party does these.
    Breather,
    Rest,
    PhaseTurn,

    Pick(Name),
    Retrain(Name),
    Talent(Name),
    Raise(Attribute),
    Discipline(Kind),
    /// A relic, by its place in the list. It takes a Breather.
    Seat(usize, Option<Piece>),
    /// For its next Rest, in place of the oldest.
    Prime(Name),
    Compound(Vec<Name>),
}

fn is_due_a_rank(hero: &Character) -> bool {
    hero.level.is_multiple_of(4) && hero.level < HIGHEST_LEVEL && hero.career.proofs >= PROOFS_TO_A_LEVEL
}

/// What it would make of the hero. The party's errands are only checked here.
fn apply(errand: &Errand, hero: &mut Character, content: &Content, respite: Respite) -> Result<(), String> {
    let has_breather = unless(hero.career.breathers >= BREATHERS, "there are three Breathers between Full Rests");
    let (room, [brews, primes]) = (hero.preparations(content), hero.prepares(content));
    match *errand {
        Errand::Breather => has_breather?,
        Errand::Rest => unless(respite == Respite::Road, "there is no shelter here for a Full Rest")?,
        Errand::PhaseTurn => {
            unless(!is_due_a_rank(hero), "a rank takes five Proofs at level 4, 8 or 12")?;
            unless(
                !hero.career.has_gate,
                "the gate is shut until a Boss of the party's rank falls through its structure",
            )?;
            unless(respite != Respite::Town, "the phase can be waited out only in a town")?;
        }
        Errand::Pick(name) => {
            hero.may_pick(
                content,
                content
                    .entries
                    .find(name)
                    .and_then(|it| if it.sort == Sort::Ability { Ok(it) } else { Err("that is no ability".into()) })?,
            )?;
            hero.picks.push(name);
        }
        Errand::Retrain(name) => {
            unless(!hero.career.may_retrain, "one ability can be exchanged at each new rank")?;
            unless(!hero.picks.contains(&name), "it does not hold that")?;
            unless(
                hero.held(content).any(|entry| entry.requires == Some(name)),
                "another of its abilities needs that one",
            )?;
            hero.picks.retain(|&other| other != name);
            hero.primed.retain(|&other| other != name);
            hero.doses.iter_mut().for_each(|dose| dose.truncate(2));
            (hero.career.may_retrain, hero.familiars) = (false, None);
            let room = hero.preparations(content);
            hero.primed.truncate(room);
            hero.doses.truncate(room);
        }
        Errand::Talent(name) => {
            hero.may_take_talent(content.of_sort(Sort::Talent).find(|it| it.name == name).ok_or("that is no talent")?)?;
            hero.talents.push(name);
        }
        Errand::Raise(attribute) => {
            // A point that was earned at a lower rank keeps to that rank's cap.
            let earned_at = hero.level.min((hero.increases.len() / 2 * 4 + 4).min(99) as u8);
            Character { level: earned_at, ..hero.clone() }.may_raise(attribute)?;
            hero.increases.push(attribute);
        }
        Errand::Discipline(element) => {
            let is_open =
                hero.discipline.is_none() || (hero.level == Rank::Guru.first_level() && hero.career.may_retrain);
            unless(
                hero.rank() < Rank::Master || !is_open || !Kind::ELEMENTS.contains(&element),
                "a sub-discipline is named at level 9, and can change only at 13",
            )?;
            unless(
                hero.pool(content).all(|entry| entry.element.is_none()),
                "only an Elementalist has a sub-discipline",
            )?;
            hero.career.may_retrain &= hero.discipline.replace(element).is_none();
            hero.picks = hero
                .held(content)
                .filter(|entry| hero.qualifies(content, entry).is_ok())
                .map(|entry| entry.name)
                .collect();
        }
        Errand::Seat(index, piece) => {
            has_breather?;
            piece.map_or(Ok(()), |piece| hero.check_seat(index, piece))?;
            hero.relics.get_mut(index).ok_or("there is no such relic")?.seat = piece;
        }
        Errand::Prime(name) => {
            unless(
                !primes || !hero.held(content).any(|entry| entry.name == name && entry.is_device()),
                "it cannot prime that",
            )?;
            hero.primed.insert(0, name);
            hero.primed.truncate(room);
        }
        Errand::Compound(ref dose) => {
            unless(
                !brews || dose.iter().any(|&name| content.entries.get(name).is_none_or(|it| it.sort != Sort::Property)),
                "it cannot compound that",
            )?;
            hero.check_dose(content, dose)?;
            hero.doses.insert(0, dose.clone());
            hero.doses.truncate(room);
        }
    }
    Ok(())
}

pub fn permit(figure: &Fighter, errand: &Errand) -> Result<Character, Refusal> {
    let mut hero = character(figure)?;
    match () {
        () if !ability::is_peace(figure.world) => refuse("That is done between fights."),
        () if hero.career.is_dead => refuse("It is past that."),
        () => {
            // What it has prepared stays as it is until its next Rest.
            hero.career.stock = figure.get().cloned().filter(|_| hero.prepares(figure.content).contains(&true));
            apply(errand, &mut hero, figure.content, respite(figure.world))
                .map(|()| hero)
                .map_err(|cause| Refusal(sentence(&cause).into()))
        }
    }
}

pub fn run(world: &mut World, id: Id, errand: &Errand) -> Flow {
    let changed = permit(&fighter(world, id)?, errand)?;
    let told = match errand {
        Errand::Breather => return breather(world),
        Errand::Rest => return rest(world),
        Errand::PhaseTurn => return phase_turn(world),
        Errand::Pick(name) | Errand::Talent(name) => format!("learns {name}"),
        Errand::Retrain(name) => format!("gives up {name}"),
        Errand::Raise(attribute) => format!("raises {attribute} to {}", changed.score(*attribute)),
        Errand::Discipline(element) => format!("takes {element} as its sub-discipline"),
        Errand::Seat(index, piece) => {
            format!("{} {}", if piece.is_some() { "seats" } else { "unseats" }, changed.relics[*index].name)
        }
        Errand::Prime(name) => format!("will prime {name} at its next Rest"),
        Errand::Compound(dose) => {
            format!("will compound {} at its next Rest", crate::rules::terhia::doses::label(dose))
        }
    };
    world.say(Tone::Plain, |world| format!("{} {told}.", world.name(id)));
    rewrite(world, id, |hero, _| *hero = changed)?;
    if matches!(errand, Errand::Seat(..)) { breather(world) } else { Ok(()) }
}

fn breather(world: &mut World) -> Flow {
    world.say(Tone::Plain, |_| "The party takes a Breather.".into());
    for id in living(world) {
        let figure = fighter(world, id)?;
        let share = if figure.can(Knack::FieldHand) { 3 } else { 4 };
        let regained = (figure.full_vigor() + share - 1) / share;
        drop(figure);
        crate::rules::terhia::health::restore(world, id, regained);
        change(world, id, |vitals: &mut Vitals| vitals.spent = 0);
        rewrite(world, id, |hero, _| hero.career.breathers = hero.career.breathers.saturating_add(1))?;
    }
    Ok(())
}

fn rest(world: &mut World) -> Flow {
    world.say(Tone::Plain, |_| "The party takes a Full Rest.".into());
    world.with::<Summoned>().collect::<Vec<_>>().into_iter().for_each(|id| world.destroy(id));
    for id in living(world) {
        let before = world.of::<Hero>(id).map_or(0, |hero| hero.character.level);
        rewrite(world, id, |hero, _| {
            let Career { marks, proofs, ref proved, has_gate, may_retrain, is_dead, .. } = hero.career;
            hero.career =
                Career { marks, proofs, proved: proved.clone(), has_gate, may_retrain, is_dead, ..Career::default() };
            while hero.career.proofs >= PROOFS_TO_A_LEVEL && !hero.level.is_multiple_of(4) {
                (hero.level, hero.career.proofs) = (hero.level + 1, hero.career.proofs - PROOFS_TO_A_LEVEL);
            }
            super::prove(hero, 0);
        })?;
        if let Some(level) = world.of::<Hero>(id).map(|hero| hero.character.level).filter(|&level| level > before) {
            world.say(Tone::Grave, |world| format!("{} reaches level {level}.", world.name(id)));
        }
    }
    Ok(())
}

/// The new rank takes effect, and each hero says how it is to be recorded.
fn phase_turn(world: &mut World) -> Flow {
    const RECORDS: [&str; 4] = ["Nowhere", "By a Ledger board", "By Chancel attunement", "By a keeper's Circle"];
    world.say(Tone::Plain, |_| "The party waits for the phase to turn.".into());
    for id in living(world)
        .into_iter()
        .filter(|&id| world.of::<Hero>(id).is_some_and(|hero| is_due_a_rank(&hero.character)))
        .collect::<Vec<_>>()
    {
        let text = |world: &World| format!("Where is {}'s new rank recorded?", world.name(id));
        let record = asking::pick(
            world,
            id,
            "recognition",
            (&[0, 1, 2, 3], 0),
            |_, index: usize| Reply::new(RECORDS[index]),
            text,
        )?
        .unwrap_or(0);
        rewrite(world, id, |hero, content| {
            (hero.level, hero.career.proofs) = (hero.level + 1, hero.career.proofs - PROOFS_TO_A_LEVEL);
            (hero.career.has_gate, hero.career.may_retrain) = (false, true);
            if let Some(track) = record.checked_sub(1) {
                let mut tracks = hero.standing(content).1;
                tracks[track] = tracks[track].max(1);
                (hero.identity.grade, hero.identity.tracks) = (Some(hero.rank()), Some(tracks));
            }
        })?;
        world.say(Tone::Grave, |world| {
            format!(
                "{} is now {}.",
                world.name(id),
                world.of::<Hero>(id).map_or(Rank::Novice, |hero| hero.character.rank())
            )
        });
    }
    rest(world)
}

/// The next thing that the computer would do for a hero: rest, and then grow as the ready-made hero of its class did.
pub fn advise(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let (hero, content) = (character(&figure)?, figure.content);
    let model = content.heroes.iter().find(|model| model.class == hero.class).cloned().unwrap_or_default();
    let career = &hero.career;
    let is_due = career.proofs >= PROOFS_TO_A_LEVEL && !hero.level.is_multiple_of(4);
    let is_worn = career.wounds > 0 || career.spent > 0;
    let mut pool: Vec<_> = hero.pool(content).filter(|entry| !entry.story).collect();
    pool.sort_by_key(|entry| std::cmp::Reverse(entry.rank));
    let key = content.classes.get(hero.class).map(|class| class.key);
    let wishes = [
        Some(Errand::PhaseTurn),
        (is_worn || is_due || career.stock.is_some() || career.is_bereft || career.poisoned > 0)
            .then_some(Errand::Rest),
        is_worn.then_some(Errand::Breather),
    ]
    .into_iter()
    .flatten()
    .chain(hero.discipline.is_none().then(|| Errand::Discipline(model.discipline.unwrap_or(Kind::Fire))))
    .chain(model.picks.iter().copied().chain(pool.iter().map(|entry| entry.name)).map(Errand::Pick))
    .chain(
        model.talents.iter().copied().chain(content.of_sort(Sort::Talent).map(|entry| entry.name)).map(Errand::Talent),
    )
    .chain(key.into_iter().chain([Attribute::Reserve, Attribute::Poise]).map(Errand::Raise))
    .chain(
        (0..hero.relics.len())
            .filter(|&index| hero.relics[index].seat.is_none())
            .flat_map(|index| Piece::ALL.map(|piece| Errand::Seat(index, Some(piece)))),
    );
    let errand = { wishes }.find(|errand| permit(&figure, errand).is_ok());
    drop(figure);
    errand.map_or_else(|| refuse("It has nothing more to see to."), |errand| run(world, id, &errand))
}
