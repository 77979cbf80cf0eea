//! All the attacks that make up one Action (Pericle, "Multiple Attacks").

use smallvec::SmallVec;

use super::super::{
    attack::{self, Manner},
    content::{Arms, Class, Effect, Weapon},
    scores::{Combatant, effects},
};
use crate::battle::Sum;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Main,
    /// A quick second thrust or shot.
    Extra,
    /// A runestone's.
    Echo,
    /// Another head of the same beast, which the count of attacks leaves alone.
    Head,
    OffHand,
    Bash,
}

#[derive(Clone)]
pub struct Swing {
    pub weapon: Weapon,
    pub manner: Manner,
    pub kind: Kind,
    pub ad: Sum,
    /// Its place among the Action's attacks, from 1. One that comes free with something else has 0.
    pub nth: u8,
}

impl Swing {
    pub fn new(figure: &Combatant, weapon: Weapon, manner: Manner) -> Self {
        let swing = Self { weapon, manner, kind: Kind::Main, ad: Sum::default(), nth: 0 };
        match attack::bash(figure).filter(|(shield, _)| shield.name == weapon.name) {
            Some((_, ad)) => swing.with(Kind::Bash, ad, "Shield Bash"),
            None => swing,
        }
    }

    pub fn with(mut self, kind: Kind, ad: i8, why: &'static str) -> Self {
        self.ad.add(ad, why, "Abilities");
        Self { kind, ..self }
    }

    pub fn label(&self) -> String {
        match self.kind {
            Kind::OffHand => format!("{}, off hand", self.weapon.name),
            Kind::Echo => format!("{}, by its runestone", self.weapon.name),
            Kind::Main | Kind::Extra | Kind::Head | Kind::Bash => self.weapon.name.to_string(),
        }
    }
}

pub fn is_aimed(figure: &Combatant, weapon: &Weapon) -> bool {
    (weapon.is(Class::Bow) || weapon.is(Class::Crossbow))
        && figure.has_effect(Effect::Marksman)
        && figure.declared().aims
}

/// The weapon in its other hand and that weapon's modifier, if it can fight with both.
pub fn off_hand(figure: &Combatant, main: &Weapon) -> Option<(Weapon, i8)> {
    let ad =
        effects!(figure, Effect::DualWeapons { ad, least_ad, .. } if figure.base_ad().total() >= least_ad.into() => ad)
            .next()?;
    let is_fit =
        |weapon: &Weapon| Arms::OneHanded.include(weapon) && weapon.strikes() && figure.can_wield(weapon).is_ok();
    figure
        .weapons()
        .find(|weapon| weapon.hand != main.hand && is_fit(weapon) && is_fit(main))
        .map(|weapon| (weapon, ad))
}

pub type Swings = SmallVec<[Swing; 2]>;

/// The first is the one that was asked for.
pub fn swings(figure: &Combatant, weapon: &Weapon, manner: Manner) -> Swings {
    let (first, declared) = (Swing::new(figure, *weapon, manner), figure.declared());
    let mut all = Swings::new();
    if declared.attacks_once || is_aimed(figure, weapon) {
        all.push(first);
        return all;
    }
    let add_hand = |all: &mut Swings, swing: Swing| {
        let is_small = swing.manner == Manner::Strike && Arms::Small.include(&swing.weapon);
        match effects!(figure, Effect::Deft(ad) if is_small => ad).next() {
            Some(ad) => all.extend(std::iter::repeat_n(swing.clone().with(swing.kind, ad, "Deft Strikes"), 2)),
            None => all.push(swing),
        }
    };
    let is_bash = first.kind == Kind::Bash;
    let main =
        if is_bash { figure.melee_weapon().map(|main| Swing::new(figure, main, manner)) } else { Some(first.clone()) };
    all.extend(is_bash.then_some(first));
    let Some(main) = main else { return all };
    add_hand(&mut all, main.clone());
    all.extend((0..main.weapon.more_attacks.min(20)).map(|_| Swing { kind: Kind::Head, ..main.clone() }));
    let off = off_hand(figure, &main.weapon).filter(|_| manner == Manner::Strike && !declared.parries);
    if let Some((weapon, ad)) = off {
        add_hand(&mut all, Swing::new(figure, weapon, manner).with(Kind::OffHand, ad, "Off hand"));
    }
    let mut has_echo = false;
    for weapon in [main.weapon].into_iter().chain(off.map(|(weapon, _)| weapon)).filter(|_| manner != Manner::Throw) {
        for (name, effect) in figure.effects_with(&weapon) {
            match effect {
                Effect::ExtraAttack { arms, ad } if arms.include(&weapon) && weapon.hand == main.weapon.hand => {
                    all.push(main.clone().with(Kind::Extra, ad, name));
                }
                Effect::Echo(damage) if !std::mem::replace(&mut has_echo, true) => {
                    all.push(Swing { weapon: Weapon { damage, ..weapon }, kind: Kind::Echo, ..main.clone() });
                }
                _ => {}
            }
        }
    }
    let bash = attack::bash(figure).filter(|_| !is_bash);
    all.extend(bash.map(|(shield, _)| Swing::new(figure, shield, Manner::Strike)));
    all
}
