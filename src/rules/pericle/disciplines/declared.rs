//! Options that are declared before the dice are rolled. Each stands until it is changed.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::super::{
    charms,
    content::Effect,
    order, precedence,
    scores::{Combatant, combatant, effects},
    state::{Declared, Element, Kit, Stats, Stones},
};
use crate::{
    battle::{Flow, Id, Narrator, Refusal, Table, Tone, refuse},
    files::Name,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Declaration {
    MasteryDamage(u8),
    Element(Option<Element>),
    SpellStrike(Option<Name>),
    Overcharge(bool),
    Aim(bool),
    Parry(bool),
    AttackOnce(bool),
    Whirlwind(bool),
    LetPass(bool),
}

impl Declaration {
    /// Whether it is a choice that this effect gives.
    fn comes_with(self, effect: Effect) -> bool {
        use {Declaration as D, Effect as E};
        matches!(
            (self, effect),
            (D::MasteryDamage(_), E::Mastery)
                | (D::Element(_), E::Bending)
                | (D::SpellStrike(_), E::SpellStrike)
                | (D::Overcharge(_), E::Overcharge(_))
                | (D::Aim(_), E::Marksman)
                | (D::Parry(_), E::DualWeapons { .. })
                | (D::AttackOnce(_), E::Deft(_) | E::BareGuard(_))
                | (D::Whirlwind(_), E::Whirlwind(_))
                | (D::LetPass(_), E::Charge(_))
        )
    }

    pub fn permit(self, figure: &Combatant) -> Result<(), Refusal> {
        match self {
            _ if !figure.effects().any(|(_, effect)| self.comes_with(effect)) => refuse("It has not learnt that."),
            Self::SpellStrike(Some(spell)) if !strike_spells(figure).any(|known| known == spell) => {
                refuse("Only a spell that it knows and can throw at a foe rides on a blow.")
            }
            _ => Ok(()),
        }
    }

    pub fn made_on(self, mut declared: Declared) -> Declared {
        match self {
            Self::MasteryDamage(damage) => declared.mastery_damage = damage,
            Self::Element(element) => declared.element = element,
            Self::SpellStrike(spell) => declared.spell_strike = spell,
            Self::Overcharge(is_on) => declared.overcharges = is_on,
            Self::Aim(is_on) => declared.aims = is_on,
            Self::Parry(is_on) => declared.parries = is_on,
            Self::AttackOnce(is_on) => declared.attacks_once = is_on,
            Self::Whirlwind(is_on) => declared.whirls = is_on,
            Self::LetPass(is_on) => declared.lets_pass = is_on,
        }
        declared
    }

    /// How things stand once it has been made.
    pub fn words(self, figure: &Combatant) -> String {
        let switch = |name: &str, is_on: bool| format!("{name}: {}", if is_on { "on" } else { "off" });
        match self {
            Self::MasteryDamage(damage) => {
                let most = most_masteries(figure);
                format!("Mastery: +{} to hit, +{} damage", most.saturating_sub(damage), damage.min(most))
            }
            Self::Element(element) => format!("Element: {}", element.map_or("none".into(), |it| format!("{it:?}"))),
            Self::SpellStrike(spell) => format!("Spell Strike: {}", spell.map_or("off", Name::as_str)),
            Self::Overcharge(is_on) => switch("Double dice", is_on),
            Self::Aim(is_on) => switch("Aimed shot", is_on),
            Self::Parry(is_on) => format!("Off hand: {}", if is_on { "parries" } else { "attacks" }),
            Self::AttackOnce(is_on) => switch("One attack only", is_on),
            Self::Whirlwind(is_on) => switch("Whirlwind", is_on),
            Self::LetPass(is_on) => switch("Let foes close", is_on),
        }
    }
}

pub fn strike_spells<'w>(figure: &Combatant<'w>) -> impl Iterator<Item = Name> + 'w {
    let content = figure.content;
    figure.stats.spells.iter().copied().filter(|&name| content.spells.get(name).is_some_and(|it| it.is_hostile()))
}

/// The most that it has in any one class.
pub fn most_masteries(figure: &Combatant) -> u8 {
    let all = &figure.stats.masteries;
    all.iter().map(|class| all.iter().filter(|&other| other == class).count() as u8).max().unwrap_or(0)
}

/// What has no drawback is on from the start.
pub fn usual(figure: &Combatant) -> Declared {
    let is_free = figure.has_effect(Effect::FreeSpells) && figure.has_effect(Effect::SpellStrike);
    Declared {
        element: figure.has_effect(Effect::Bending).then_some(Element::Fire),
        whirls: effects!(figure, Effect::Whirlwind(_) => ()).next().is_some(),
        spell_strike: strike_spells(figure).next().filter(|_| is_free),
        ..Declared::default()
    }
}

pub fn declare(world: &mut World, id: Id, declaration: Declaration) -> Flow {
    let figure = combatant(world, id)?;
    let (declared, before, words) =
        (declaration.made_on(figure.declared()), precedence::ranks(&figure), declaration.words(&figure));
    world.put(id, declared);
    charms::refresh(world, id);
    world.say(Tone::Quiet, |world| format!("{} declares: {words}.", world.name(id)));
    let figure = combatant(world, id)?;
    if figure.doings().is_up && precedence::ranks(&figure) != before {
        order::close_slot(world);
    }
    Ok(())
}

/// Brings an item's next runestone to the front.
pub fn attune(world: &mut World, id: Id, item: Name) -> Flow {
    let turn = |stones: &mut Stones| {
        let count = stones.names().count();
        (count > 1).then(|| stones.0[..count].rotate_left(1)).and(stones.0[0])
    };
    let in_armor =
        world.edit::<Stats>(id).filter(|stats| stats.armor == Some(item)).and_then(|it| turn(&mut it.armor_stones));
    let first = in_armor.or_else(|| {
        let kit = world.edit::<Kit>(id)?;
        kit.held.iter_mut().chain(&mut kit.pack).filter(|it| it.name == item).find_map(|it| turn(&mut it.stones))
    });
    let Some(first) = first else { return refuse("That has no other runestone to draw on.") };
    charms::refresh(world, id);
    world.say(Tone::Quiet, |world| format!("{} draws on the {first} in the {item}.", world.name(id)));
    Ok(())
}

impl Combatant<'_> {
    pub fn element(&self) -> Option<Element> {
        self.declared().element.filter(|_| self.has_effect(Effect::Bending))
    }

    /// What its element adds to Arcane damage.
    pub fn bending(&self) -> i32 {
        let more = || effects!(self, Effect::BendingDamage(more) => i32::from(more)).sum::<i32>();
        self.element().map_or(0, |element| i32::from(element == Element::Fire) + more())
    }
}
