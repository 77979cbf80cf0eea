//! Epic's part in the game master's rulings.

use bevy_ecs::prelude::*;

use super::{
    Content, Epic,
    action::Action,
    blessings,
    character::Affliction,
    curses, grapple, health, roster,
    round::Phase,
    scores::{change, fighter},
    setup,
    state::*,
    stun,
};
use crate::{
    battle::{Aim, Condition, Flow, Id, Narrator, Out, Precedence, Recruit, Referee, Refusal, Table, refuse},
    files::Name,
};

const CONDITIONS: [Condition; 5] = [
    Condition { name: "Stunned", icon: "stun" },
    Condition { name: "Held", icon: "held" },
    Condition { name: "Cursed", icon: "curse" },
    Condition { name: "Protection", icon: "protection" },
    Condition { name: "Battle Courage", icon: "courage" },
];

/// A blessing or curse that is laid by hand is the weakest that there is.
const BLESSING_LEVEL: u8 = 1;
const CURSE_LEVEL: u8 = 4;

/// An extra action goes with whoever can no longer take it.
fn forfeit(world: &mut World, id: Id) {
    if world.of::<ExtraAction>(Id::TABLE).is_some_and(|extra| extra.0 == id) {
        world.strip::<ExtraAction>(Id::TABLE);
    }
}

impl Referee for Epic {
    fn conditions(&self) -> &'static [Condition] {
        &CONDITIONS
    }

    fn set_condition(&self, world: &mut World, id: Id, name: &str, is_on: bool) -> Flow {
        if world.has::<Out>(id) {
            return refuse("It is out of the fight. Give it hit points first.");
        }
        match (name, is_on) {
            ("Stunned", true) => {
                forfeit(world, id);
                stun::stun(world, id, 0, false)?;
            }
            ("Stunned", false) => {
                world.strip::<Stunned>(id);
                if Phase::of(world) == Phase::Declare
                    && !world.has::<Pinned>(id)
                    && fighter(world, id)?.doings.intent == Intent::Lost
                {
                    change(world, id, |doings: &mut Doings| doings.intent = Intent::Undeclared);
                }
            }
            ("Held", true) => world.put(id, Held { by: id, penalty: 1, until: stun::next_action(world, id) }),
            ("Held", false) => world.strip::<Held>(id),
            ("Cursed", true) => world.put(id, Cursed { curse: Affliction { level: CURSE_LEVEL, days: 1 }, by: None }),
            ("Cursed", false) => world.strip::<Cursed>(id),
            _ => {
                let grace = if name == Grace::Protection.word() { Grace::Protection } else { Grace::Courage };
                blessings::grant(world, id, grace, if is_on { BLESSING_LEVEL } else { 0 });
            }
        }
        Ok(())
    }

    fn change_health(&self, world: &mut World, id: Id, amount: i32) -> Flow {
        let was_down = world.has::<Out>(id);
        if amount < 0 {
            change(world, id, |wounds: &mut Wounds| {
                (wounds.lost, wounds.fresh) = (wounds.lost - amount, wounds.fresh - amount)
            });
            world.hurt(id, None, -amount);
        } else {
            health::restore(world, id, amount)?;
        }
        if was_down && fighter(world, id)?.hp() > 0 {
            return health::wake(world, id);
        }
        health::take_stock(world, id)?;
        if world.has::<Out>(id) {
            forfeit(world, id);
        }
        Ok(())
    }

    fn reorder(&self, world: &mut World, id: Id, precedence: Precedence) -> Flow {
        if fighter(world, id)?.doings.has_had_slot || world.has::<Out>(id) {
            return refuse("It has no action left this round.");
        }
        let rank = precedence.among(world.all::<Doings>().map(|(_, doings)| doings.precedence));
        change(world, id, |doings: &mut Doings| doings.precedence = rank);
        Ok(())
    }

    fn recruits(&self, world: &World) -> Vec<Recruit> {
        roster::of(world.resource(), world.map().grid)
    }

    fn enlist(&self, world: &mut World, id: Id, is: Name) -> Flow {
        let character = world.resource::<Content>().figures.find(is).cloned().map_err(|cause| Refusal(cause.into()))?;
        setup::enlist(world, id, character);
        Ok(())
    }

    fn displace(&self, world: &mut World, id: Id, is_its_move: bool) {
        grapple::part(world);
        if is_its_move && Phase::of(world) == Phase::Declare {
            let moved = Intent::Declared(Action::Move, Aim::Nothing);
            change(world, id, |doings: &mut Doings| (doings.intent, doings.is_spent) = (moved, true));
        } else if is_its_move {
            forfeit(world, id);
        }
    }

    fn dismiss(&self, world: &mut World, id: Id) {
        forfeit(world, id);
        curses::lift_all(world, id);
        world.strip::<(Pinned, Held, Shoved)>(id);
        for other in world.figures().collect::<Vec<_>>() {
            let holder = world.of::<Pinned>(other).map(|it| it.0).or(world.of::<Held>(other).map(|it| it.by));
            if holder == Some(id) {
                world.strip::<(Pinned, Held)>(other);
            }
            if world.of::<Shoved>(other).is_some_and(|shoved| shoved.0 == id) {
                world.strip::<Shoved>(other);
            }
            change(world, other, |praying: &mut Praying| praying.over.retain(|&holder| holder != id));
            change(world, other, |curse: &mut PreparedCurse| curse.0.retain(|&victim| victim != id));
        }
    }
}
