//! Protection and Battle Courage: praying for them, and how long they last.

use bevy_ecs::prelude::*;

use super::{
    content::{Content, Effect},
    matrix::{Check, d6},
    scene::Scene,
    scores::{Fighter, change, fighter, fighters},
    skills,
    state::{Blessing, Blessings, Dead, Grace, Praying},
};
use crate::battle::{Aim, Flow, Foresight, Id, Narrator, Refusal, Table, Tone, refuse};

impl Grace {
    pub const ALL: [Self; 2] = [Self::Protection, Self::Courage];

    pub fn effect(self) -> Effect {
        match self {
            Self::Protection => Effect::Protection,
            Self::Courage => Effect::Courage,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Protection => "Protection",
            Self::Courage => "Battle Courage",
        }
    }

    pub fn icon(self) -> &'static str {
        match self {
            Self::Protection => "protection",
            Self::Courage => "courage",
        }
    }
}

/// How many beside the caster its prayer covers, if it has the prayer.
pub fn scope(caster: &Fighter, grace: Grace) -> Option<usize> {
    caster.content.tables.tier(caster.level(grace.effect())).map(|tier| tier.others.into())
}

/// The caster, whoever it names, and in a wide scope its nearest friends.
pub fn recipients(scene: &Scene, caster: &Fighter, grace: Grace, aim: &Aim) -> Result<Vec<Id>, Refusal> {
    let Some(others) = scope(caster, grace) else { return refuse("It does not know that prayer.") };
    let piece = scene.piece(caster.id)?;
    let named = if let &Aim::Figure(id) = aim { Some(id).filter(|&id| id != caster.id) } else { None };
    let mut friends: Vec<_> =
        scene.pieces.iter().filter(|other| other.is_up && other.side == piece.side && other.id != piece.id).collect();
    if named.is_some_and(|id| friends.iter().all(|friend| friend.id != id)) {
        return refuse("It prays for itself and for friends who are still standing.");
    }
    if named.is_some() && others == 0 {
        return refuse("Below level 4, this prayer covers only the caster.");
    }
    friends.sort_by_key(|friend| (Some(friend.id) != named, scene.gap(piece, friend)));
    let count = if others > 1 { others } else { named.iter().count() };
    Ok([caster.id].into_iter().chain(friends.iter().take(count).map(|friend| friend.id)).collect())
}

/// The worse things look, the readier the gods are.
fn check(world: &World, caster: &Fighter, grace: Grace) -> Check {
    let hp = |is_ours: bool| -> i32 {
        fighters(world).filter(|other| (other.side() == caster.side()) == is_ours).map(|other| other.hp().max(0)).sum()
    };
    let (difficulty, why) = match (hp(false), hp(true)) {
        (0, _) => (5, "No threat"),
        (theirs, ours) if theirs >= 2 * ours => (0, "Suicidal struggle"),
        (theirs, ours) if 4 * theirs >= 5 * ours => (1, "Epic battle"),
        (theirs, ours) if 5 * theirs > 4 * ours => (2, "Fair fight"),
        _ => (3, "Victory expected"),
    };
    Check::plain(caster.id, grace.word(), caster.striving(caster.skill_for(grace.effect())), difficulty, why)
}

pub fn begin(world: &mut World, id: Id, grace: Grace, aim: &Aim) -> Flow {
    let caster = fighter(world, id)?;
    let over = recipients(&Scene::of(world), &caster, grace, aim)?;
    if world.is_foreseeing() {
        let check = check(world, &caster, grace);
        world.foresee(|world, forecast| {
            let names: Vec<_> = over.iter().map(|&id| world.name(id)).collect();
            forecast.effect = format!("{} for {}.", grace.word(), names.join(" and "));
            forecast.warnings.push("Rolled as the round ends, and lost if the caster is hurt.".into());
        });
        return check.attempt(world).map(drop);
    }
    world.put(id, Praying { grace, over });
    world.call(id, "Prays");
    world.say(Tone::Quiet, |world| format!("{} prays for {}.", world.name(id), grace.word()));
    Ok(())
}

/// As the round ends.
pub fn answer(world: &mut World, id: Id) -> Flow {
    let Some(Praying { grace, over }) = world.of::<Praying>(id).cloned() else { return Ok(()) };
    world.strip::<Praying>(id);
    let caster = fighter(world, id)?;
    let (level, check) = (caster.level(grace.effect()), check(world, &caster, grace));
    if caster.doings.was_hurt {
        world.say(Tone::Plain, |world| format!("{} was hurt, and the prayer is lost.", world.name(id)));
    } else if check.attempt(world)? {
        for &holder in &over {
            if !world.has::<Dead>(holder) {
                grant(world, holder, grace, level);
                world.call(holder, grace.word());
            }
        }
        world.say(Tone::Grave, |world| format!("{}'s prayer for {} is heard.", world.name(id), grace.word()));
        world.moment("blessed");
        skills::earn_check_for(world, id, grace.effect());
    } else {
        world.say(Tone::Plain, |world| format!("{}'s prayer goes unanswered.", world.name(id)));
    }
    Ok(())
}

/// A new blessing starts afresh, and never adds to an old one.
pub fn grant(world: &mut World, id: Id, grace: Grace, level: u8) {
    let blessing =
        world.resource::<Content>().tables.tier(level).map(|tier| Blessing { bonus: tier.blessing, is_proven: false });
    change(world, id, |blessings: &mut Blessings| blessings.0[grace as usize] = blessing);
}

/// Rolled each time that a blessing changes a result.
pub fn continuation(world: &mut World, id: Id, grace: Grace) -> Flow {
    let ends_on = i32::from(world.resource::<Content>().tables.blessing_ends_on);
    let lasts =
        d6(world, id, "Continuation", |roll| if roll > ends_on { ("It lasts", true) } else { ("It ends", false) })?
            > ends_on;
    change(world, id, |blessings: &mut Blessings| {
        let slot = &mut blessings.0[grace as usize];
        *slot = slot.filter(|_| lasts).map(|blessing| Blessing { is_proven: true, ..blessing });
    });
    let (tone, word) = if lasts { (Tone::Quiet, "lasts") } else { (Tone::Grave, "ends") };
    world.say(tone, |world| format!("{}'s {} {word}.", world.name(id), grace.word()));
    Ok(())
}
