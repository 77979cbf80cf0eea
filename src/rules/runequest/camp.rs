//! After the fight: rest, and what an adventurer takes home.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    action::Action,
    acts, aid,
    checks::{Lower, tell, throw},
    content::{Spell, Stat},
    fighter::{Fighter, fighter, fighters},
    hazards, health, improvement, items,
    permit::{self, Verdict, need},
    scene::Scene,
    state::*,
    statuses,
    timing::LAST_RANK,
    track,
};
use crate::battle::{Dice, Flow, Id, Keepsake, Narrator, Outcome, Player, Table, Tone, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Errand {
    /// A day, for the whole party.
    Rest,
    /// A week.
    Convalesce,
    Experience,
    Train,
    Research,
    /// Trains a characteristic.
    Exercise,
    Sacrifice,
}

impl Errand {
    pub const ALL: [Self; 7] =
        [Self::Experience, Self::Rest, Self::Convalesce, Self::Train, Self::Research, Self::Exercise, Self::Sacrifice];

    pub fn check(self, figure: &Fighter) -> Verdict {
        match self {
            Self::Rest | Self::Convalesce => Ok(()),
            Self::Experience => {
                need(!figure.vitals.checks.is_empty() || figure.vitals.pow_check, "It has earned no experience check.")
            }
            _ => {
                need(!figure.is(State::Studied), "It has spent this week. Let a week pass.")?;
                improvement::check(figure, self)
            }
        }
    }

    pub fn run(self, world: &mut World, id: Id) -> Flow {
        match self {
            Self::Rest | Self::Convalesce => rest(world, id, self == Self::Convalesce),
            Self::Experience => improvement::experience(world, id),
            _ => improvement::study(world, id, self),
        }
    }
}

pub fn is_over(world: &World) -> bool {
    world.has::<Outcome>(Id::TABLE)
}

/// Poison runs its course, the dying die, the winners get their breath back, and dropped gear is gathered up.
pub fn conclude(world: &mut World) -> Flow {
    world.figures().collect::<Vec<_>>().into_iter().try_for_each(|id| finish_cure(world, id))?;
    world.put(Id::TABLE, Count::default());
    for (thing, lying) in world.all::<Lying>().map(|(id, lying)| (id, *lying)).collect::<Vec<_>>() {
        world.destroy(thing);
        recover(world, lying.owner, lying.item)?;
    }
    for id in world.figures().collect::<Vec<_>>() {
        world.strip::<Holding>(id);
        world.put(id, Doings::default());
        let lodged = world.edit::<Vitals>(id).map(|vitals| std::mem::take(&mut vitals.lodged)).unwrap_or_default();
        lodged.into_iter().try_for_each(|lodged| recover(world, lodged.by, lodged.item))?;
        aid::finish_at_leisure(world, id)?;
        hazards::let_poison_work(world, id, u32::MAX)?;
        let lasts = [
            State::Dead,
            State::Prone,
            State::Bleeding,
            State::Exhausted,
            State::Treated,
            State::Possessed,
            State::Commanded,
            State::Collapsed,
        ];
        statuses::remove(world, id, |status| !lasts.contains(&status.state));
        // A few minutes bring back any fatigue, so a berserker who is left alone on the field can still make camp.
        if world.of::<Outcome>(Id::TABLE).is_some_and(|outcome| outcome.winner == Some(world.side(id))) {
            change(world, id, |vitals: &mut Vitals| vitals.tired = 0);
        }
        health::take_stock(world, id)?;
        let figure = fighter(world, id)?;
        if figure.hit_points() <= 0 && !figure.is_spirit() {
            health::die(world, id)?;
        } else {
            get_up(world, id)?;
        }
    }
    Ok(())
}

/// The dying have until the end of the round, so a cure that was due in it is still cast.
fn finish_cure(world: &mut World, id: Id) -> Flow {
    let (figure, scene) = (fighter(world, id)?, Scene::of(world));
    let Some(act) = figure.pending().cloned() else { return Ok(()) };
    let is_cure =
        matches!(act.action, Action::Spell(name, ..) if figure.content.spells.get(name).is_some_and(Spell::heals));
    let is_due = is_cure
        && permit::aimed(&figure, &act.aim).is_ok_and(|patient| patient.hit_points() <= 0)
        && permit::check(&figure, &scene, act.action, &act.aim).is_ok()
        && track::plan(&figure, &scene).first().is_some_and(|it| it.arrives && it.rank <= LAST_RANK);
    drop(scene);
    if is_due { acts::carry_out(world, id, act.action, &act.aim) } else { Ok(()) }
}

fn recover(world: &mut World, owner: Id, item: Item) -> Flow {
    let Ok(figure) = fighter(world, owner) else { return Ok(()) };
    let is_shot = figure.content.weapons.get(item.name).is_some_and(|it| it.class == super::content::Class::Projectile);
    if is_shot && figure.item(item.name).is_some() { Ok(()) } else { items::receive(world, owner, item) }
}

fn get_up(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    if !figure.is_out && !figure.vitals.plight.cannot_stand {
        statuses::clear(world, id, State::Prone);
    }
    Ok(())
}

/// The first side that a person plays and that has anyone fit to act.
pub fn turn(world: &World) -> Option<Turn> {
    let able = || fighters(world).filter(Fighter::has_wits);
    let side = able().map(|figure| figure.side).find(|&side| world.player(side) == Player::Person)?;
    Some(Turn {
        side,
        figures: able().filter(|figure| figure.side == side).map(|figure| figure.id).collect(),
        instruction: "Give First Aid, heal, roll for experience, rest and train. Click a friend to act as that one.",
        pass: "Tend the party",
        wasteful: false,
    })
}

fn rest(world: &mut World, id: Id, is_a_week: bool) -> Flow {
    let side = world.side(id);
    world.say(Tone::Grave, |world| {
        format!("The {} rest for a {}.", world.side_name(side), if is_a_week { "week" } else { "day" })
    });
    for id in fighters(world).filter(|it| it.side == side && !it.is(State::Dead)).map(|it| it.id).collect::<Vec<_>>() {
        let figure = fighter(world, id)?;
        let (pow, treated) =
            (figure.stat(Stat::Pow), figure.vitals.statuses.iter().filter(|it| it.state == State::Treated));
        for treated in treated.copied().collect::<Vec<_>>() {
            let healed = health::mend(world, id, treated.power, |_, wound| wound.at == treated.on)?;
            tell(world, Tone::Plain, id, format_args!("regains {healed} HP from Treat Wounds"));
        }
        if is_a_week {
            heal_naturally(world, id)?;
            rewrite(world, id, |sheet| sheet.spent.retain(|_, _| !sheet.priest));
        }
        statuses::remove(world, id, |it| it.state != State::Prone && (is_a_week || it.state != State::Studied));
        change(world, id, |vitals: &mut Vitals| (vitals.tired, vitals.magic_points) = (0, pow));
        health::take_stock(world, id)?;
        get_up(world, id)?;
    }
    Ok(())
}

fn heal_naturally(world: &mut World, id: Id) -> Flow {
    let mut places: Vec<_> = fighter(world, id)?.vitals.wounds.iter().map(|wound| wound.at).collect();
    places.sort_unstable();
    places.dedup();
    for at in places {
        let most = throw(world, id, Dice::of(1, 3), "a week's healing")?;
        let healed = health::mend(world, id, most, |_, wound| wound.at == at)?;
        let place = at.map_or_else(String::new, |at| format!(" in the {}", Lower(at)));
        tell(world, Tone::Plain, id, format_args!("regains {healed} HP{place}"));
    }
    Ok(())
}

/// Its own file, with what the fight has taught it and cost it. The dead keep nothing.
pub fn keepsake(figure: &Fighter) -> Option<Keepsake> {
    let Origin { file, character } = figure.world.of(figure.id).filter(|_| !figure.is(State::Dead))?;
    let (mut kept, sheet, vitals) = ((**character).clone(), figure.sheet, figure.vitals);
    (kept.earned, kept.changes, kept.spent) = (sheet.earned.clone(), sheet.changes.clone(), sheet.spent.clone());
    (kept.spells, kept.subjects, kept.pennies) = (sheet.spells.clone(), sheet.subjects.clone(), sheet.pennies);
    (kept.wounds, kept.maimed, kept.checks) = (vitals.wounds.clone(), vitals.maimed.clone(), vitals.checks.clone());
    (kept.tired, kept.pow_check, kept.seasoned, kept.poisoned, kept.antidote) =
        (vitals.tired.clamp(0, 255) as u8, vitals.pow_check, true, 0, 0);
    kept.drained = (figure.stat(Stat::Pow) - vitals.magic_points).clamp(0, 255) as u8;
    let items = figure.kit.hands.iter().flatten().chain(&figure.kit.pack);
    kept.dents = items.filter(|item| item.dents > 0).map(|item| (item.name, (item.dents, item.scars))).collect();
    Some(Keepsake { file: *file, text: kept.to_text(), is_dead: false })
}
