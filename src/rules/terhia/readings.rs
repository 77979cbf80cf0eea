//! Reading a weakness, which is free, and exploiting it, which takes a Quick (§11).

use bevy_ecs::prelude::*;

use super::{
    ability::{self, Takes},
    aim,
    board::Board,
    bosses,
    content::{self, Condition, Defense, Denial, Entry, Fact, Kind, Knack, Per, Sort, Stat},
    doing::Doing,
    effects,
    fighter::{Fighter, fighter},
    harm,
    state::{Memory, change, note},
    structures, tactics,
};
use crate::battle::{Aim, Flow, Foresight, Id, Narrator, Refusal, Table, Tone, refuse};

impl<'w> Fighter<'w> {
    pub fn reading(&self) -> Option<&'w Entry> {
        self.profile
            .deeds
            .iter()
            .filter_map(|&name| self.content.entries.get(name))
            .find(|entry| entry.sort == Sort::Reading)
    }

    pub fn may_read(&self, entry: &Entry) -> Result<(), Refusal> {
        match self.bar(Denial::Action, Default::default()) {
            _ if self.memory().count(entry.name, Some(Id::TABLE)) > 0 => {
                refuse("It has made its Reading for this round.")
            }
            Some(why) => refuse(format!("{why}: it has no turn.")),
            None => Ok(()),
        }
    }
}

pub fn read(world: &mut World, id: Id, entry: &Entry, form: u8, aim: &Aim) -> Flow {
    let reader = fighter(world, id)?;
    reader.may_read(entry)?;
    let mut doing = Doing::of(&reader, entry, form);
    let mut targets = aim::resolve(&reader, &mut doing, entry.shape(form), aim)?.targets;
    targets.retain(|&mut other| world.side(other) != reader.side);
    let structure =
        structures::at(&Board::of(world), reader.block, doing.at).filter(|_| targets.is_empty() && doing.is_placed);
    let (side, more) = (
        reader.side,
        reader
            .can(Knack::WideReading)
            .then(|| if entry.shows.contains(&Fact::Vigor) { Fact::Intent } else { Fact::Vigor }),
    );
    drop(reader);
    if targets.is_empty() && structure.is_none() {
        return refuse("There is no foe near enough to Read.");
    }
    world.foresee(|_, forecast| forecast.effect = format!("No action. {}", entry.about));
    world.say(Tone::Plain, |world| format!("{} uses {}.", world.name(id), entry.name));
    world.moment("reading");
    change(world, id, |memory: &mut Memory| {
        memory.tally(entry.name, Some(Id::TABLE), Per::Round);
        targets.iter().for_each(|&target| note(&mut memory.read, target));
        memory.read_squares.extend(structure.map(|_| doing.at));
        memory.reading = Some(targets.to_vec());
    });
    if let Some(found) = structure {
        world.say(Tone::Plain, |world| {
            format!(
                "{}: {} Vigor, and a threshold of {}.",
                found.name,
                structures::vigor_left(world, found),
                found.material.threshold
            )
        });
    }
    for target in targets {
        reveal(world, &doing, target, &entry.shows.iter().copied().chain(more).collect::<Vec<_>>());
        bosses::be_read(world, target, side);
    }
    Ok(())
}

pub fn reveal(world: &mut World, doing: &Doing, id: Id, facts: &[Fact]) {
    if facts.contains(&Fact::Intent) {
        let intent = fighter(world, id).ok().and_then(|figure| tactics::intended_victim(&figure));
        change(world, id, |memory: &mut Memory| memory.intent = intent);
    }
    world.say(Tone::Plain, |world| {
        let told = fighter(world, id)
            .map(|figure| facts.iter().map(|&fact| tell(&figure, doing, fact)).collect::<Vec<_>>().join("; "));
        format!("{}: {}.", world.name(id), told.unwrap_or_default())
    });
}

fn tell(figure: &Fighter, doing: &Doing, fact: Fact) -> String {
    let list = |words: Vec<String>, none: &str| if words.is_empty() { none.into() } else { words.join(", ") };
    match fact {
        Fact::Vigor => format!("{} of {} Vigor", figure.vigor(), figure.full_vigor()),
        Fact::Defenses => format!(
            "Guard {}, Ward {}",
            figure.plain_defense(Defense::Guard).total(),
            figure.plain_defense(Defense::Ward).total()
        ),
        Fact::Hexes => {
            list(figure.statuses.iter().filter(|it| it.is_hex()).map(|it| it.name().into()).collect(), "no hexes")
        }
        Fact::Resistances => {
            let word = |&kind: &Kind| {
                Some(format!(
                    "{} {kind}",
                    ["immune to", "resists", "", "vulnerable to"]
                        .get(harm::susceptibility(figure, doing, kind) as usize)
                        .filter(|it| !it.is_empty())?
                ))
            };
            list(Kind::ALL.iter().filter_map(word).collect(), "it resists nothing")
        }
        Fact::Element => format!("its ground answers {}", Board::of(figure.world).answer(figure.block.at)),
        Fact::Intent => figure.memory().intent.map_or_else(
            || "it has nobody in mind".into(),
            |id| format!("it means to go for {}", figure.world.name(id)),
        ),
        Fact::Resolve if figure.has(Condition::Frightened) => "it is Frightened".into(),
        Fact::Resolve => if figure.is_down_to(2) { "it is wavering" } else { "it is steady" }.into(),
        Fact::Armor => format!(
            "{} of its Guard is armor, and {} shield",
            figure.total(Stat::Armor).max(0),
            figure.total(Stat::Shield).max(0)
        ),
        Fact::Kills => {
            if figure.memory().has_killed { "it has felled someone in this fight" } else { "it has felled nobody" }
                .into()
        }
    }
}

/// What the exploit takes, and whom it is on.
pub fn permit<'w>(reader: &Fighter<'w>) -> Result<(&'w Entry, Takes, &'w [Id]), Refusal> {
    let (Some(entry), Some(read)) = (reader.reading(), &reader.memory().reading) else {
        return refuse("It needs a Reading made this turn.");
    };
    ability::check_needs(reader, entry, &Doing::of(reader, entry, 0), read.first().copied())?;
    Ok((entry, reader.may_be_quick(true)?, read))
}

pub fn exploit(world: &mut World, id: Id) -> Flow {
    let (content, reader) = (content::of(world), fighter(world, id)?);
    let (entry, takes, read) = permit(&reader)?;
    let (mut doing, read, class, name) =
        (Doing::of(&reader, entry, 0), read.to_vec(), reader.profile.class, entry.name);
    drop(reader);
    let Some(entry) = content.entries.get(name) else { return Ok(()) };
    world.foresee(|_, forecast| forecast.effect.clone_from(&entry.about));
    world.say(Tone::Plain, |world| format!("{} exploits the Reading.", world.name(id)));
    ability::spend(world, id, takes);
    change(world, id, |memory: &mut Memory| memory.reading = None);
    effects::resolve(world, &mut doing, &read[..read.len().min(1)], &entry.effects)?;
    read.into_iter().try_for_each(|target| bosses::exploit(world, &mut doing, target, class))
}
