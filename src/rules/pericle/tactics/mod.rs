//! The computer's decisions. They follow a figure's tactics and send the same deeds as a player.

mod acting;
mod casting;
mod moving;
mod targets;

use std::sync::LazyLock;

use bevy_ecs::prelude::*;

pub use acting::declare_defenders;
pub use targets::has_a_target;

use super::{
    action::{self, Action},
    content::{Approach, Effect, School, Spell, SpellEffect, Tactics},
    disciplines::minions,
    magic::fields,
    reposition,
    scene::{Piece, Scene},
    scores::{Combatant, combatant, combatants},
    state::{Embattled, Field, Ongoing, Task},
};
use crate::{
    battle::{Aim, Deed, Event, Flow, Id, Narrator, Player, Proposing, Refusal, Side, Table, Turn},
    files::Name,
    grid::Pose,
};

/// What a figure with no tactics of its own follows.
static USUAL: LazyLock<Name> = LazyLock::new(|| Name::new("Brawler"));

struct Decision {
    action: Action,
    aim: Aim,
    /// What it is doing, in words that come before the name of `whom`.
    what: &'static str,
    whom: Option<Id>,
    because: &'static str,
}

impl Decision {
    fn new(action: Action, aim: Aim, what: &'static str) -> Self {
        let whom = if let Aim::Figure(whom) = aim { Some(whom) } else { None };
        Self { action, aim, what, whom, because: "" }
    }

    fn carry_out(&self, world: &mut World, id: Id) -> Flow {
        world.emit(|world| {
            let tactics = combatant(world, id)
                .ok()
                .and_then(|figure| tactics_of(&figure))
                .map_or("", |tactics| tactics.name.as_str());
            let state = if world.has::<Embattled>(id) { "Embattled" } else { "not Embattled" };
            let whom = self.whom.map_or_else(String::new, |whom| format!(" {}", world.name(whom)));
            let because = if self.because.is_empty() { String::new() } else { format!(", {}", self.because) };
            Event::Why { figure: id, text: format!("{tactics} tactics, {state}: {}{whom}{because}.", self.what) }
        });
        let stays = |route: &[Pose]| route.iter().all(|pose| pose.at == world.pose(id).at);
        let is_idle = self.action == Action::Wait
            || matches!((&self.action, &self.aim), (Action::Move, Aim::Route(route)) if stays(route));
        world.propose(id, || Deed::of(&self.action), &self.aim, is_idle)?;
        action::perform(world, id, &self.action, &self.aim)
    }
}

fn tactics_of<'w>(figure: &Combatant<'w>) -> Option<&'w Tactics> {
    figure.content.tactics.get(figure.stats.tactics.unwrap_or(*USUAL))
}

/// One figure's view of the board while it decides.
struct Outlook<'s> {
    scene: &'s Scene<'s>,
    world: &'s World,
    me: &'s Piece,
    figure: Combatant<'s>,
    tactics: &'s Tactics,
    /// The one foe that it may go for, if it is bound to one.
    quarry: Option<Id>,
}

impl<'s> Outlook<'s> {
    fn of(scene: &'s Scene<'s>, id: Id) -> Result<Self, Refusal> {
        let figure = combatant(scene.world, id)?;
        let tactics = tactics_of(&figure).ok_or(Refusal("It has no tactics.".into()))?;
        Ok(Self { scene, world: scene.world, me: scene.piece(id)?, figure, tactics, quarry: minions::quarry(&figure) })
    }

    fn may(&self, action: &Action) -> bool {
        action::permit(self.world, self.me.id, action).is_ok()
    }

    fn nearest_foe(&self) -> i32 {
        self.scene.foes(self.me).map(|foe| self.me.gap(foe)).min().unwrap_or(i32::MAX)
    }
}

/// Decides for one of the turn's figures. True if the side has nothing more to do.
pub fn play(world: &mut World, turn: &Turn) -> Flow<bool> {
    match (action::task(world), turn.figures.first()) {
        (Some(Task::Reposition), _) => {
            reposition::face_foes(world, turn.side, &turn.figures)?;
            turn.figures.iter().for_each(|&id| super::scores::note(world, id, |doings| doings.faced = true));
            Ok(world.player(turn.side) == Player::Computer)
        }
        (Some(Task::Move), Some(_)) => moving::play(world, &turn.figures).map(|()| false),
        (Some(Task::Act), Some(&id)) => acting::play(world, id).map(|()| false),
        _ => Ok(true),
    }
}

/// Moving second shows a side what the other has done. Moving first is for catching shooters,
/// which a side with fewer of its own wants to do once they are in range.
pub fn wants_to_move_first(world: &World, side: Side) -> bool {
    let shoots = |figure: &Combatant| {
        tactics_of(figure).is_some_and(|tactics| matches!(tactics.free.movement, Approach::KeepRange(_)))
    };
    let free = || combatants(world).filter(|figure| figure.is_conscious() && !figure.is::<Embattled>());
    let can_catch = |chaser: Combatant| {
        let (at, movement) = (world.pose(chaser.id).at, chaser.movement().total());
        free().any(|prey| prey.side() != side && shoots(&prey) && at.hexes_to(world.pose(prey.id).at) <= movement + 1)
    };
    free().filter(|figure| figure.side() == side && !shoots(figure)).any(can_catch)
}

/// Protection for someone who has fallen or whom no foe is near, or a field with no foe in it, is not worth its upkeep.
pub fn is_idle(world: &World, ongoing: &Ongoing, spell: &Spell) -> bool {
    if let Some(field) = world.of::<Field>(ongoing.on) {
        return fields::victims(world, field, ongoing.caster)
            .iter()
            .all(|&id| world.side(id) == world.side(ongoing.caster));
    }
    let is_needed = |scene: Scene| {
        let is_pressed =
            |ward: &Piece| ward.stance != crate::battle::Stance::Out && scene.foes(ward).any(|foe| ward.gap(foe) <= 2);
        scene.piece(ongoing.on).is_ok_and(is_pressed)
    };
    let lifts = spell.effects.iter().any(|effect| matches!(effect, SpellEffect::Grant(Effect::Flight(_))));
    spell.school == School::Furtherance && !lifts && !is_needed(Scene::of(world))
}
