//! Each action's icon and name.

use super::{
    action::Action,
    camp::Errand,
    checks::Lower,
    content::{Class, Special, Weapon},
    fighter::Fighter,
    items::Grip,
    magic,
};
use crate::battle::{Aim, Table};

fn weapon_icon(weapon: &Weapon) -> &'static str {
    match weapon.class {
        Class::Projectile => "shoot",
        Class::Thrown | Class::Improvised => "throw",
        Class::Shield => "bash",
        Class::Natural if weapon.special == Special::Hold => "grapple",
        Class::Natural if weapon.rule.is_some() => "fist",
        Class::Natural => "paw",
        Class::OneHanded | Class::TwoHanded => "attack",
    }
}

pub fn of(figure: &Fighter, action: Action) -> (&'static str, String) {
    let spell = |name| figure.content.spells.get(name);
    let (icon, label) = match action {
        Action::Strike(name) | Action::Shoot(name) => {
            (figure.content.weapons.get(name).map_or("attack", weapon_icon), name.as_str())
        }
        Action::Spell(name, points, _) if let Some(spell) = spell(name).filter(|it| it.varies) => {
            return (spell.icon.as_str(), format!("{name} {points}"));
        }
        Action::Cast(name) | Action::Spell(name, ..)
            if let (Some(spell), Some(subject)) = (spell(name), figure.sheet.subjects.get(&name))
                && let Some((verb, _)) = name.as_str().split_once('(') =>
        {
            return (spell.icon.as_str(), format!("{verb}{subject}"));
        }
        Action::Cast(name) | Action::Spell(name, ..) => {
            (spell(name).map_or("spell", |it| it.icon.as_str()), name.as_str())
        }
        Action::PickUp(name) => return ("hand", format!("Pick up the {}", Lower(name))),
        Action::Ready(name, grip) => {
            let how = match grip {
                Grip::Dropping => "",
                Grip::Sheathing => ", stowing what it holds",
                Grip::OffHand => " in the off hand",
            };
            return ("swap", format!("Ready the {}{how}", Lower(name)));
        }
        Action::Check(name) => ("dice", name.as_str()),
        Action::Split(_) => ("cleave", "Split attack"),
        Action::Sunder(_) => ("broken-armor", "Strike its weapon"),
        Action::Smash(_) => ("hammer", "Smash"),
        Action::Guard(_) => ("wait", "Stand ready"),
        Action::Set(_) => ("impale", "Set against a charge"),
        Action::Volley(_) => ("burst", "Shoot into a crowd"),
        Action::Reload => ("reload", "Reload"),
        Action::Immobilize => ("held", "Immobilize"),
        Action::Throw => ("tumble", "Throw"),
        Action::Extract => ("impale", "Pull out a weapon"),
        Action::Move => ("move", "Move"),
        Action::RunPast => ("dash", "Run past"),
        Action::Stand => ("stand", "Stand up"),
        Action::Climb => ("jump", "Climb out"),
        Action::OpenDoor => ("door", "Open door"),
        Action::FirstAid => ("first-aid", "First Aid"),
        Action::Manifest => ("spirit", "Become visible"),
        Action::Haunt => ("spirit", "Spirit combat"),
        Action::Abort => ("dispel", "Abort the spell"),
        Action::Delay => ("slow", "Delay"),
        Action::Combine => ("gavel", "Ready on the move"),
        Action::Defend if magic::carried(figure).is_some() => ("spell", "Keep casting"),
        Action::Defend if figure.pending().is_some() => ("defend", "That is all"),
        Action::Defend => ("defend", "Defend"),
        Action::Disengage => ("withdraw", "Disengage"),
        Action::AndThen if figure.doings.wants_more => ("add", "Only one thing"),
        Action::AndThen => ("add", "Two things"),
        Action::Again => ("repeat", "Again"),
        Action::AllAgain => ("party", "All again"),
        Action::Face => ("turn-right", "Turn"),
        Action::SwapEdge if figure.kit.thrusts => ("attack", "Use the edge"),
        Action::SwapEdge => ("impale", "Use the point"),
        Action::Camp(Errand::Rest) => ("rest", "Rest a day"),
        Action::Camp(Errand::Convalesce) => ("bed", "Let a week pass"),
        Action::Camp(Errand::Experience) => ("xp", "Experience rolls"),
        Action::Camp(Errand::Train) => ("coin", "Train a skill"),
        Action::Camp(Errand::Research) => ("book", "Research a skill"),
        Action::Camp(Errand::Exercise) => ("fist", "Train a characteristic"),
        Action::Camp(Errand::Sacrifice) => ("pray", "Sacrifice for a spell"),
    };
    (icon, label.into())
}

/// With its target.
pub fn of_act(figure: &Fighter, action: Action, aim: &Aim) -> (&'static str, String) {
    let (icon, label) = of(figure, action);
    match *aim {
        Aim::Figure(other) if other != figure.id => {
            let word = if figure.world.side(other) == figure.side { "for" } else { "against" };
            (icon, format!("{label} {word} {}", figure.world.name(other)))
        }
        _ => (icon, label),
    }
}
