//! RuneQuest's part in the game master's rulings.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::{
    RuneQuest, badges, character::Wound, combat::grapple, content, fighter::fighter, hazards, health, intent, roster,
    setup, state::*, statuses,
};
use crate::{
    battle::{Condition, Flow, Id, Narrator, Precedence, Recruit, Referee, Refusal, Table, refuse},
    files::Name,
};

const BY_HAND: [State; 9] = {
    use State::*;
    [Prone, Surprised, Unseen, Poisoned, Burning, Choking, Demoralized, Befuddled, Lamed]
};
const CONDITIONS: [Condition; BY_HAND.len()] = {
    let (mut all, mut nth) = ([const { Condition { name: "", icon: "" } }; BY_HAND.len()], 0);
    while nth < all.len() {
        let (icon, name, _) = badges::words(BY_HAND[nth]);
        all[nth] = Condition { name, icon };
        nth += 1;
    }
    all
};
/// Of a poison that is given by hand.
const POTENCY: u8 = 10;

impl Referee for RuneQuest {
    fn conditions(&self) -> &'static [Condition] {
        &CONDITIONS
    }

    fn set_condition(&self, world: &mut World, id: Id, name: &str, is_on: bool) -> Flow {
        let figure = fighter(world, id)?;
        let Some(state) = BY_HAND.into_iter().find(|&state| badges::words(state).1 == name) else { return Ok(()) };
        match (state, is_on) {
            _ if figure.is_out => return refuse("It is out of the fight. Give it hit points first."),
            (State::Prone, false) if figure.vitals.plight.cannot_stand => {
                return refuse("Its wounds keep it down. Give it hit points first.");
            }
            (_, false) => statuses::clear(world, id, state),
            (State::Surprised, _) => setup::surprise(world, id),
            (State::Poisoned, _) => hazards::poison(world, id, POTENCY),
            (State::Choking, _) => statuses::give(world, id, Status::of(state, 0)),
            _ => statuses::give(world, id, Status::new(state)),
        }
        match (state, is_on) {
            (State::Prone, true) => change(world, id, |kit: &mut Kit| kit.mount = None),
            (State::Befuddled, true) => health::leave_off(world, id)?,
            _ => {}
        }
        Ok(())
    }

    /// Harm comes off the total alone. Healing goes to the worst wounds first, and brings back the dead.
    fn change_health(&self, world: &mut World, id: Id, amount: i32) -> Flow {
        let figure = fighter(world, id)?;
        if figure.is_spirit() {
            return if amount < 0 { health::drain(world, id, -amount) } else { health::replenish(world, id, amount) };
        } else if amount < 0 {
            let size = (-amount).min(9999) as u16;
            change(world, id, |vitals: &mut Vitals| match vitals.wounds.iter_mut().find(|wound| wound.at.is_none()) {
                Some(wound) => wound.size = wound.size.saturating_add(size),
                None => vitals.wounds.push(Wound { at: None, size, tended: false }),
            });
            world.hurt(id, None, -amount);
        } else {
            let (places, mut left) = (health::worst_first(&figure), amount);
            for at in places.into_iter().map(|part| Some(part.name)).chain([None]) {
                left -= health::mend(world, id, left, |_, wound| wound.at == at)?;
            }
            change(world, id, |Vitals { maimed, wounds, .. }| {
                maimed.retain(|&limb| wounds.iter().any(|wound| wound.at == Some(limb)))
            });
            if fighter(world, id)?.hit_points() > 0 {
                statuses::remove(world, id, |status| matches!(status.state, State::Dead | State::Collapsed));
            }
        }
        // A ruling throws no dice, so a rider who is brought down by one is not hurt by the fall.
        let mount = world.edit::<Kit>(id).and_then(|kit| kit.mount.take());
        health::take_stock(world, id)?;
        let is_standing = fighter(world, id)?.is_standing();
        change(world, id, |kit: &mut Kit| kit.mount = mount.filter(|_| is_standing));
        Ok(())
    }

    fn reorder(&self, world: &mut World, id: Id, precedence: Precedence) -> Flow {
        if fighter(world, id)?.is_out {
            return refuse("It has no action left this round.");
        }
        let rank = precedence.among(world.all::<Doings>().map(|(_, doings)| doings.precedence));
        change(world, id, |doings: &mut Doings| doings.precedence = rank);
        Ok(())
    }

    fn recruits(&self, world: &World) -> Vec<Recruit> {
        roster::of(&content::of(world))
    }

    fn enlist(&self, world: &mut World, id: Id, is: Name) -> Flow {
        let character = content::of(world).figures.find(is).cloned().map_err(|cause| Refusal(cause.into()))?;
        setup::embody(world, id, &Arc::new(character));
        Ok(())
    }

    fn displace(&self, world: &mut World, id: Id, is_its_move: bool) {
        grapple::part_company(world);
        change(world, id, |doings: &mut Doings| doings.acts.retain(|act| !act.action.is_move()));
        if is_its_move {
            change(world, id, |doings: &mut Doings| doings.was_active = true);
            intent::close(world, id);
        }
    }

    fn dismiss(&self, world: &mut World, id: Id) {
        change(world, Id::TABLE, |count: &mut Count| count.rethinking = count.rethinking.filter(|&other| other != id));
        for other in world.figures().collect::<Vec<_>>() {
            if other == id || world.of::<Holding>(other).is_some_and(|hold| hold.victim == id) {
                world.strip::<Holding>(other);
            }
        }
    }
}
