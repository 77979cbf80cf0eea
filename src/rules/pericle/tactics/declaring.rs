//! Choosing the options that stand until they are changed.
//!
//! No choice here hangs on what is declared already, so a figure cannot change its mind for ever.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    super::{
        action::Action,
        aim,
        content::{Class, Effect, Hazard, School, Spell},
        damage::{Hit, Toll},
        disciplines::{
            declared::{self, Declaration},
            riders,
        },
        scene::{Piece, Scene},
        scores::{Combatant, combatant, effects},
        state::Element,
    },
    Decision, Outlook,
};
use crate::battle::{Aim, Flow, Id};

/// The hit points that it keeps back from spending on a stronger blow.
const RESERVE: i32 = 6;

pub fn has_options(figure: &Combatant) -> bool {
    figure.effects().any(|(_, effect)| gives_a_stance(effect) || refines(effect))
}

/// Before it moves or chooses an Action: those that change its guard, its reach or its slot.
pub fn take_stance(world: &mut World, id: Id) -> Flow {
    declare(world, id, gives_a_stance, |outlook, effect| outlook.stance(effect))
}

fn gives_a_stance(effect: Effect) -> bool {
    use Effect::*;
    matches!(effect, Bending | Marksman | DualWeapons { .. } | BareGuard(_) | Charge(Class::Polearm))
}

/// Once it has chosen an Action: those that change only what that does.
pub fn prepare(world: &mut World, id: Id, decision: &Decision) -> Flow {
    declare(world, id, refines, |outlook, effect| outlook.refinement(effect, decision))
}

fn refines(effect: Effect) -> bool {
    matches!(effect, Effect::Mastery | Effect::Overcharge(_) | Effect::SpellStrike)
}

fn declare(
    world: &mut World,
    id: Id,
    is_option: impl Fn(Effect) -> bool,
    choose: impl Fn(&Outlook, Effect) -> Option<Declaration>,
) -> Flow {
    let options: SmallVec<[Effect; 2]> = effects!(combatant(world, id)?, it if is_option(it) => it).collect();
    for effect in options {
        let scene = Scene::of(world);
        let outlook = Outlook::of(&scene, id)?;
        let now = outlook.figure.declared();
        let change = choose(&outlook, effect).filter(|it| it.made_on(now) != now).map(Action::Declare);
        if let Some(action) = change.filter(|action| outlook.may(action)) {
            Decision::new(action, Aim::Nothing, "changes how it fights").carry_out(world, id)?;
        }
    }
    Ok(())
}

/// In hundredths: a success icon or a number up to the AD, and below AD0 another die for each point.
fn chance(ad: i32) -> i32 {
    (50 + 10 * ad.clamp(0, 4)) >> (-ad).clamp(0, 3)
}

impl Outlook<'_> {
    fn stance(&self, effect: Effect) -> Option<Declaration> {
        let is_hurt = self.figure.hp() * 2 <= self.figure.full_hp().total();
        let is_pressed = || self.threats(self.me) > usize::from(!is_hurt);
        Some(match effect {
            Effect::Bending => Declaration::Element(Some(self.tactics.element.unwrap_or_else(|| self.element()))),
            Effect::Marksman => Declaration::Aim(self.is_aim_worth_it()?),
            Effect::DualWeapons { .. } => Declaration::Parry(is_pressed()),
            Effect::BareGuard(_) => Declaration::AttackOnce(is_pressed()),
            // A foe that is let in can be charged, but can also hit back.
            Effect::Charge(_) => Declaration::LetPass(!is_hurt),
            _ => return None,
        })
    }

    /// Air if it might not live to see its slot, ice for a foe that will last, and otherwise fire.
    fn element(&self) -> Element {
        let mut near = self.scene.foes(self.me).filter(|foe| self.me.gap(foe) <= 2);
        let lasts = |foe: &&Piece| self.hp_of(foe) > 2 * self.best_bolt();
        if near.any(|foe| self.heaviest_blow(foe) >= self.figure.hp()) {
            Element::Air
        } else if self.scene.foes(self.me).min_by_key(|foe| self.me.gap(foe)).filter(lasts).is_some() {
            Element::Ice
        } else {
            Element::Fire
        }
    }

    /// An aimed shot passes armor, but may come last and is the only one.
    fn is_aim_worth_it(&self) -> Option<bool> {
        let bow = self.figure.weapons().find(|weapon| weapon.class.shoots())?;
        let armor = combatant(self.world, self.ranked_foes().first()?.id).ok()?.protection().total();
        let more_shots = effects!(self.figure, Effect::ExtraAttack { arms, .. } if arms.include(&bow) => 3).next();
        let is_quick = effects!(self.figure, Effect::QuickMarksman(_) => ()).next().is_some();
        Some(armor >= more_shots.unwrap_or(0) + if is_quick { 0 } else { 2 })
    }

    fn refinement(&self, effect: Effect, decision: &Decision) -> Option<Declaration> {
        let foe = self.scene.piece(decision.whom?).ok()?;
        match (effect, &decision.action) {
            (Effect::Mastery, action) => self.mastery(action, foe).map(Declaration::MasteryDamage),
            (Effect::Overcharge(more), &Action::Cast(name)) => {
                let spell = self.figure.content.spells.get(name).filter(|spell| spell.school == School::Arcane)?;
                let is_needed = match spell.damage(self.figure.might()) {
                    Some(dice) => self.hp_of(foe) * 2 > dice.least() + dice.most(),
                    None => matches!(spell.hazard()?, Hazard::Storm(_)),
                };
                Some(Declaration::Overcharge(is_needed && self.can_spare(spell, more.into())))
            }
            (Effect::SpellStrike, Action::Strike(_)) if !self.figure.has_effect(Effect::FreeSpells) => {
                let spells = declared::strike_spells(&self.figure).filter_map(|it| self.figure.content.spells.get(it));
                let useful = spells.filter(|spell| self.can_spare(spell, 0) && self.would_tell(spell, foe));
                let best = useful.max_by_key(|spell| (spell.damage(0).is_some(), spell.kn));
                Some(Declaration::SpellStrike(best.map(|spell| spell.name)))
            }
            _ => None,
        }
    }

    fn can_spare(&self, spell: &Spell, more: i32) -> bool {
        self.figure.hp() - i32::from(spell.cost) - more >= RESERVE
    }

    /// How many Masteries to put into damage, for the deepest wound on average.
    fn mastery(&self, action: &Action, foe: &Piece) -> Option<u8> {
        let (name, manner) = action.attack()?;
        let weapon = self.figure.weapons().find(|weapon| weapon.name == name)?;
        let line = self.scene.line_up(self.me, foe, manner.mode(&weapon)).ok()?;
        let check = aim::own_check(self.world, &line, Some(&weapon), "Attack").ok()?;
        let ad = aim::against_target(self.world, &line, check).ad.total();
        let toll = Toll::of_blow(self.world, &line, foe.id, &weapon, &Hit::default()).ok()?;
        let (to_hit, to_damage) = riders::masteries(&self.figure, &weapon);
        let wound = |&split: &i32| {
            let rolls = weapon.damage.least()..=weapon.damage.most();
            let more = split - to_damage;
            chance(ad - more) * rolls.map(|rolled| toll.after(rolled + more)).sum::<i32>()
        };
        let best = (0..=to_hit + to_damage).max_by_key(wound).filter(|_| to_hit + to_damage > 0)?;
        u8::try_from(best).ok()
    }
}
