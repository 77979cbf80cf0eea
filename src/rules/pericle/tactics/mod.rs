//! The computer's decisions. They follow a figure's tactics and send the same deeds as a player.

mod acting;
mod casting;
mod declaring;
#[cfg(test)]
mod mirror_tests;
mod moving;
mod passage;
mod targets;
#[cfg(test)]
mod tests;
mod tricks;

use std::{cell::OnceCell, sync::LazyLock};

use bevy_ecs::prelude::*;

pub use acting::declare_defenders;
pub use targets::has_a_target;

use super::{
    action::{self, Action},
    content::{Approach, Effect, Plan, School, Spell, SpellEffect, Tactics},
    disciplines::minions,
    magic::{fields, repertoire},
    reposition,
    scene::{Piece, Scene},
    scores::{Combatant, combatant, combatants},
    state::{Embattled, Field, Flying, Ongoing, Task},
};
use crate::{
    battle::{Aim, Deed, Event, Flow, Id, Narrator, Out, Player, Proposing, Refusal, Side, Table, Turn},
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
        let is_idle = matches!(self.action, Action::Wait | Action::Declare(_))
            || matches!((&self.action, &self.aim), (Action::Move, Aim::Route(route)) if stays(route));
        world.propose(id, || Deed::of(&self.action), &self.aim, is_idle)?;
        action::perform(world, id, &self.action, &self.aim)
    }
}

fn tactics_of<'w>(figure: &Combatant<'w>) -> Option<&'w Tactics> {
    figure.content.tactics.get(figure.stats.tactics.unwrap_or(*USUAL))
}

/// How a figure means to move, with `Suited` settled by what it has.
fn approach_of(figure: &Combatant, plan: &Plan) -> Approach {
    let is_caster = || {
        let has_arms = figure.melee_weapon().is_some_and(|weapon| !weapon.focus && weapon.mt > 1);
        !has_arms && repertoire::spells(figure).any(casting::fights_from_afar)
    };
    match plan.movement {
        Approach::Suited if figure.weapons().any(|weapon| figure.can_shoot(&weapon)) => Approach::KeepRange(6),
        Approach::Suited if is_caster() => Approach::KeepRange(4),
        Approach::Suited => Approach::Screen(5),
        approach => approach,
    }
}

fn keeps_range(figure: &Combatant) -> bool {
    tactics_of(figure).is_some_and(|tactics| matches!(approach_of(figure, &tactics.free), Approach::KeepRange(_)))
}

/// Whether it has a missile weapon in hand, or a spell to throw at a foe.
fn strikes_from_afar(figure: &Combatant) -> bool {
    figure.weapons().any(|weapon| figure.can_shoot(&weapon)) || repertoire::spells(figure).any(Spell::is_hostile)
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
    /// The most that one attack of its own could do.
    blow: OnceCell<i32>,
}

impl<'s> Outlook<'s> {
    fn of(scene: &'s Scene<'s>, id: Id) -> Result<Self, Refusal> {
        let figure = combatant(scene.world, id)?;
        let tactics = tactics_of(&figure).ok_or(Refusal("It has no tactics.".into()))?;
        Ok(Self {
            scene,
            world: scene.world,
            me: scene.piece(id)?,
            figure,
            tactics,
            quarry: minions::quarry(&figure),
            blow: OnceCell::new(),
        })
    }

    fn may(&self, action: &Action) -> bool {
        action::permit(self.world, self.me.id, action).is_ok()
    }

    fn hp_of(&self, piece: &Piece) -> i32 {
        combatant(self.world, piece.id).map_or(0, |figure| figure.hp())
    }

    fn heaviest_blow(&self, piece: &Piece) -> i32 {
        let most = |figure: Combatant| figure.weapons().map(|weapon| weapon.damage.most()).max();
        combatant(self.world, piece.id).ok().and_then(most).unwrap_or(0)
    }

    /// The most that any spell of its own could do.
    fn best_bolt(&self) -> i32 {
        let bolts = repertoire::spells(&self.figure).filter_map(|spell| spell.damage(self.figure.might()));
        bolts.map(|dice| dice.most()).max().unwrap_or(0)
    }

    fn strikes_from_afar(&self, piece: &Piece) -> bool {
        combatant(self.world, piece.id).is_ok_and(|figure| strikes_from_afar(&figure))
    }

    /// How many foes threaten a piece.
    fn threats(&self, piece: &Piece) -> usize {
        self.scene.foes(piece).filter(|foe| self.scene.threatens(foe, piece)).count()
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
        (Some(Task::Act), Some(&id)) => acting::play(world, id),
        _ => Ok(true),
    }
}

pub fn make_move(world: &mut World, id: Id) -> Flow {
    moving::play(world, &[id])
}

/// Moving second shows a side what the other has done. Moving first is for catching shooters,
/// which a side with fewer of its own wants to do once they are in range.
pub fn wants_to_move_first(world: &World, side: Side) -> bool {
    let free = || combatants(world).filter(|figure| figure.is_conscious() && !figure.is::<Embattled>());
    let prey: Vec<_> =
        free().filter(|it| it.side() != side && keeps_range(it)).map(|it| world.pose(it.id).at).collect();
    let can_catch = |chaser: Combatant| {
        let (at, movement) = (world.pose(chaser.id).at, chaser.movement().total());
        prey.iter().any(|&prey| at.hexes_to(prey) <= movement + 1)
    };
    !prey.is_empty() && free().filter(|figure| figure.side() == side && !keeps_range(figure)).any(can_catch)
}

/// Protection for someone who has fallen or whom no foe is near, or a field with no foe in it, is not worth its upkeep.
pub fn is_idle(world: &World, ongoing: &Ongoing, spell: &Spell) -> bool {
    if let Some(field) = world.of::<Field>(ongoing.on) {
        return fields::victims(world, field, ongoing.caster)
            .iter()
            .all(|&id| world.side(id) == world.side(ongoing.caster));
    }
    if spell.does(&SpellEffect::Grant(Effect::Reflects)) {
        let is_foe = |figure: &Combatant| figure.is_conscious() && figure.side() != world.side(ongoing.on);
        return world.has::<Out>(ongoing.on) || !combatants(world).filter(is_foe).any(|foe| strikes_from_afar(&foe));
    }
    let is_needed = |scene: Scene| {
        let is_pressed =
            |ward: &Piece| ward.stance != crate::battle::Stance::Out && scene.foes(ward).any(|foe| ward.gap(foe) <= 2);
        scene.piece(ongoing.on).is_ok_and(is_pressed)
    };
    if spell.effects.iter().any(|effect| matches!(effect, SpellEffect::Grant(Effect::Flight(_)))) {
        let is_spent = combatant(world, ongoing.caster).is_ok_and(|caster| caster.hp() < passage::FIT_TO_FLY);
        return is_spent && !world.has::<Flying>(ongoing.on);
    }
    spell.school == School::Furtherance && !is_needed(Scene::of(world))
}
