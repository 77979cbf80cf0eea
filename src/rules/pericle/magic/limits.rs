//! Whom a spell can touch, and who resists it.

use bevy_ecs::prelude::*;

use super::{
    super::{
        aim,
        checks::{Check, Contender, Opposed},
        content::{Build, Effect, Limit, Mind, Resistance, Score, Spell, SpellEffect, Whom},
        disciplines::minions,
        scene::Scene,
        scores::{Combatant, combatant, effects},
        state::*,
    },
    casting::{self, Casting},
    guise,
};
use crate::battle::{Flow, Id, Narrator, Out, Refusal, Roller, Sum, Table, Tone, refuse};

/// Whether a spell may be aimed at a figure, and if so whether that figure is unwilling.
pub fn aim_at(world: &World, caster: Id, spell: &Spell, target: Id) -> Result<bool, Refusal> {
    let is_foe = world.side(caster) != world.side(target);
    let is_hostile = match spell.whom() {
        Whom::Foe => aim::check_sides(world, caster, target, true).map(|()| true)?,
        Whom::Friend => aim::check_sides(world, caster, target, false).map(|()| false)?,
        Whom::Anyone => aim::check_sides(world, caster, target, is_foe).map(|()| is_foe)?,
        Whom::DeadFriend if is_foe => return refuse("That would help a foe."),
        Whom::Corpse | Whom::DeadFriend => false,
    };
    admit(world, caster, spell, target, true).map(|()| is_hostile)
}

/// Whether a spell would take hold of a figure. Any at all will pop an image.
pub fn admit(world: &World, caster: Id, spell: &Spell, target: Id, is_alone: bool) -> Result<(), Refusal> {
    let figure = combatant(world, target)?;
    let wants_dead = matches!(spell.whom(), Whom::Corpse | Whom::DeadFriend);
    if figure.is::<Dead>() != wants_dead {
        return refuse(if wants_dead { "That one is not dead." } else { "That one is dead." });
    } else if wants_dead && !world.map().is_walkable(world.pose(target).at) {
        return refuse("That body is beyond reach.");
    } else if figure.stats.is_image {
        return Ok(());
    } else if let Some(ward) = figure.ward(casting::cause(spell)) {
        return refuse(format!("{ward} turns that spell aside."));
    }
    spell.only.iter().try_for_each(|&limit| meets(&figure, spell, limit, is_alone))?;
    spell.effects.iter().try_for_each(|effect| has_purchase(&figure, caster, effect))
}

fn meets(figure: &Combatant, spell: &Spell, limit: Limit, is_alone: bool) -> Result<(), Refusal> {
    let under = |most: i8| {
        if figure.might() < most.into() { Ok(()) } else { refuse(format!("It works only below Might {most}.")) }
    };
    match limit {
        Limit::MightUnder(most) => under(most),
        Limit::MightUnderOrAlone(most, alone) => under(if is_alone { alone } else { most }),
        Limit::HpAtMost(most) if figure.full_hp().total() > most.into() => {
            refuse(format!("It works only up to {most} hit points."))
        }
        Limit::OneHex if figure.world.size(figure.id).is_large() => refuse("It works only on a figure of one hex."),
        Limit::Animal if !minions::is_animal(figure) => refuse("It works only on an animal."),
        Limit::Humanoid if figure.stats.build != Build::Humanoid || figure.stats.mind != Mind::Clever => {
            refuse("It works only on a living humanoid.")
        }
        Limit::OnceADay if figure.get::<HadToday>().is_some_and(|had| had.0.contains(&spell.name)) => {
            refuse("That one has had it already today.")
        }
        _ => Ok(()),
    }
}

/// Whether there is anything for an effect to do.
fn has_purchase(figure: &Combatant, caster: Id, effect: &SpellEffect) -> Result<(), Refusal> {
    let world = figure.world;
    match effect {
        SpellEffect::DropItem if figure.in_hand().is_empty() => refuse("That one holds nothing."),
        SpellEffect::ShatterItem if figure.in_hand().is_empty() && figure.armor().is_none() => {
            refuse("That one has nothing to break.")
        }
        SpellEffect::Control | SpellEffect::Terrify if world.has::<Out>(figure.id) => {
            refuse("That one is unconscious.")
        }
        SpellEffect::Raise { .. } if minions::of(world, caster, Bond::Undeath).is_some() => {
            refuse("It can keep only one zombie.")
        }
        SpellEffect::TransferWounds
            if figure.get::<Harm>().is_none_or(|harm| harm.wounds == 0) || figure.is_zombie() =>
        {
            refuse("That one has no wounds that could be healed.")
        }
        SpellEffect::Swap(range) if swap_partners(world, caster, figure.id, *range).is_empty() => {
            refuse("Nobody can change places with that one.")
        }
        SpellEffect::Guise(form) => guise::room(figure, *form).map(drop),
        _ => Ok(()),
    }
}

/// The caster first, if it is one of them.
pub fn swap_partners(world: &World, caster: Id, target: Id, range: u8) -> Vec<Id> {
    let scene = Scene::of(world);
    let (Ok(from), Ok(piece)) = (scene.piece(caster), scene.piece(target)) else { return Vec::new() };
    let near = scene.pieces.iter().filter(|other| other.id == caster || (range > 0 && from.gap(other) <= range.into()));
    let fit = near.filter(|other| {
        let is_open = combatant(world, other.id).is_ok_and(|it| !it.is::<Dead>() && !it.has_charm(Effect::SpellWard));
        (is_open || other.id == caster)
            && other.id != target
            && !other.size.is_large()
            && scene.has_room(other, piece.pose.at, target).and(scene.has_room(piece, other.pose.at, other.id)).is_ok()
    });
    let mut ids: Vec<Id> = fit.map(|other| other.id).collect();
    ids.sort_by_key(|&id| id != caster);
    ids
}

/// Whoever's spell has summoned a figure or controls it.
fn keeper(world: &World, id: Id) -> Option<Id> {
    let content: &super::super::content::Content = world.resource();
    let holds = |ongoing: &Ongoing| {
        content.spells.get(ongoing.spell).is_some_and(|it| it.does(&SpellEffect::Control) || !it.conjures().is_empty())
    };
    world.all::<Ongoing>().find(|(_, ongoing)| ongoing.on == id && holds(ongoing)).map(|(_, ongoing)| ongoing.caster)
}

impl Casting {
    pub fn is_resisted(&self, world: &mut World, target: Id) -> Flow<bool> {
        let Some(resistance) = self.spell.resisted else { return Ok(false) };
        let rival = keeper(world, target).filter(|_| resistance == Resistance::Save);
        let (caster, resister) = (combatant(world, self.caster)?, combatant(world, rival.unwrap_or(target))?);
        let mut will = Sum::of(resister.attribute(Score::Knowledge), "Knowledge", "Opposed Checks");
        let knowledge = will.total();
        caster.bonuses(&mut will, |effect| if let Effect::Tenacity(less) = effect { Some(less) } else { None });
        let force = caster.attribute(Score::Knowledge)
            + effects!(caster, Effect::SpellKnowledge(more) => i32::from(more)).sum::<i32>();
        let (id, fortune) = (resister.id, resister.has_effect(Effect::ResistFortune));
        let resists = match resistance {
            Resistance::Opposed(least) if knowledge < least.into() => false,
            Resistance::Save if rival.is_none() => {
                let ad = will.plus(-force, "The caster's Knowledge", "Opposed Checks");
                Check { fortune, ..Check::new(Roller::Figure(id), "Save", ad) }.roll(world)?.passed
            }
            _ => {
                let (aggressor, defender) =
                    (Contender::new(world, self.caster, force), Contender::new(world, id, will.total()));
                let defender = Contender { fortune, ..defender };
                !Opposed::plain("Opposed Knowledge", aggressor, defender).roll(world)?.passed
            }
        };
        if resists {
            world.call(target, "Resists");
            world.say(Tone::Plain, |world| format!("{} resists {}.", world.name(id), self.spell.name));
        }
        Ok(resists)
    }
}
