//! The Crit Die's faces, and each weapon class's effect (Pericle, "Critical Success").

use bevy_ecs::prelude::*;

use super::{
    afflictions::BLEED_TURNS,
    content::{Class, Weapon},
    items,
    scores::combatant,
    state::{Bleeding, Dead, HEROES, Pinned, Stunned},
    travel,
};
use crate::battle::{Asking, Flow, Id, Narrator, Prompt, Table, Tone};

#[derive(Clone, Copy, Default)]
pub struct Crit {
    pub doubles: bool,
    pub has_effect: bool,
    /// The effect comes instead of the damage.
    pub spares: bool,
}

const fn crit(doubles: bool, has_effect: bool, spares: bool) -> Crit {
    Crit { doubles, has_effect, spares }
}

/// In the order of the Crit Die's faces. The last is the attacker's choice.
pub const FACES: [Crit; 6] = [
    crit(false, false, false),
    crit(true, false, false),
    crit(true, false, false),
    crit(false, true, false),
    crit(true, true, false),
    crit(false, true, true),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CritEffect {
    Disarm,
    Bleed,
    Stun,
    Trip,
    Pin,
}

pub fn effects(weapon: &Weapon) -> Vec<CritEffect> {
    let effect = |class| match class {
        Class::Sword => Some(CritEffect::Disarm),
        Class::Axe => Some(CritEffect::Bleed),
        Class::Hammer | Class::Natural | Class::Other => Some(CritEffect::Stun),
        Class::Polearm => Some(CritEffect::Trip),
        Class::Bow | Class::Crossbow | Class::Simple => Some(CritEffect::Pin),
        Class::Plain => None,
    };
    [Some(weapon.class), weapon.also].into_iter().flatten().filter_map(effect).collect()
}

pub fn effect_names(weapon: &Weapon) -> String {
    effects(weapon).iter().map(|effect| format!("{effect:?}")).collect::<Vec<_>>().join(" or ")
}

impl Crit {
    pub fn describe(self, weapon: &Weapon) -> String {
        let damage = if self.doubles { "Double damage" } else { "Normal damage" };
        match effect_names(weapon) {
            effect if effect.is_empty() || !self.has_effect => damage.into(),
            effect => format!("{damage} {} {effect}", if self.spares { "or" } else { "and" }),
        }
    }

    /// Settles "star or torch". Enemies always take the damage.
    pub fn settle(self, world: &mut World, by: Id, weapon: &Weapon) -> Flow<Self> {
        if !self.spares {
            return Ok(self);
        }
        let replies = if world.side(by) == HEROES && !effects(weapon).is_empty() { 2 } else { 1 };
        let prompt = |world: &World| {
            Prompt::new(
                format!("{}'s Crit: damage, or the effect?", world.name(by)),
                ["Normal damage".into(), format!("{}, no damage", effect_names(weapon))],
            )
        };
        Ok(if world.choose(world.side(by), "star or torch", replies, 0, prompt)? == 1 { self } else { Self::default() })
    }
}

pub fn inflict(world: &mut World, by: Id, victim: Id, weapon: &Weapon) -> Flow {
    let effects = effects(weapon);
    let Some(figure) = combatant(world, victim).ok().filter(|figure| !figure.is::<Dead>() && !effects.is_empty())
    else {
        return Ok(());
    };
    let held: Vec<_> = figure.in_hand().iter().map(|item| item.name).collect();
    let weapon_held = held.iter().position(|&name| figure.content.weapon(name).is_some()).unwrap_or(0);
    let is_conscious = figure.is_conscious();
    let side = world.side(by);
    let prompt = |_: &World| Prompt::new("Which crit effect?", effects.iter().map(|effect| format!("{effect:?}")));
    let (word, what) = match effects[world.choose(side, "crit effect", effects.len(), 0, prompt)?] {
        CritEffect::Bleed => {
            world.put(victim, Bleeding { by, ticks: BLEED_TURNS });
            ("Bleeding", "is bleeding".into())
        }
        _ if !is_conscious => return Ok(()),
        CritEffect::Disarm if !held.is_empty() => {
            let prompt = |world: &World| {
                Prompt::new(format!("What does {} drop?", world.name(victim)), held.iter().map(|name| name.as_str()))
            };
            let name = held[world.choose(side, "disarm", held.len(), weapon_held, prompt)?];
            items::let_go(world, victim, name, world.pose(victim).at);
            ("Disarmed", format!("is disarmed, and drops the {name}"))
        }
        CritEffect::Stun => {
            world.put(victim, Stunned { action: true, movement: true });
            ("Stunned", "is stunned".into())
        }
        CritEffect::Trip if !world.size(victim).is_large() => {
            travel::knock_prone(world, victim);
            world.say(Tone::Blow, |world| format!("{} is tripped.", world.name(victim)));
            return Ok(());
        }
        CritEffect::Pin => {
            world.put(victim, Pinned { by, since: world.round() });
            ("Pinned", "is pinned".into())
        }
        CritEffect::Disarm | CritEffect::Trip => return Ok(()),
    };
    world.call(victim, word);
    world.say(Tone::Blow, |world| format!("{} {what}.", world.name(victim)));
    Ok(())
}
