//! Melee, thrown and ranged attacks, with shield bashes and friendly fire (Pericle, "Attacking").

use bevy_ecs::prelude::*;

use super::{
    aim::{self, Line, Mode},
    checks::{Check, Guard, Rolled},
    content::{Class, Effect, Reach, Weapon},
    cover::Cover,
    damage::{Hit, Toll, land_blow},
    facing::Sector,
    items,
    scene::Scene,
    scores::{Combatant, UNARMED, combatant, tick_off},
    state::{Defending, Embattled, Grappled, Grudges, Kit, Prone},
};
use crate::{
    battle::{Asking, Event, Flow, Foresight, Id, Missile, Narrator, Prompt, Refusal, Reply, Table, Tone, refuse},
    files::Name,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Strike,
    Throw,
    Shoot,
}

impl Manner {
    pub fn mode(self, weapon: &Weapon) -> Mode {
        match self {
            Self::Strike => Mode::Melee(weapon.reach),
            Self::Throw => Mode::Thrown,
            Self::Shoot => Mode::Shot,
        }
    }
}

/// Whether the figure could attack in this way at all, whatever the target.
pub fn permit(figure: &Combatant, weapon: &Weapon, manner: Manner) -> Result<(), Refusal> {
    figure.can_wield(weapon)?;
    let is_unloaded = figure.kit.held.iter().any(|item| item.name == weapon.name && item.unloaded);
    match manner {
        Manner::Strike if !weapon.strikes() => refuse("That is no melee weapon."),
        Manner::Throw if !weapon.thrown => refuse("That cannot be thrown."),
        Manner::Shoot if !weapon.class.shoots() => refuse("That does not shoot."),
        Manner::Strike if figure.is::<Grappled>() && weapon.suits_a_pile() => Ok(()),
        _ if figure.is::<Grappled>() => refuse("In a Grapple only fists, daggers and the like can be used."),
        _ if figure.is::<Prone>() && (manner != Manner::Shoot || weapon.class != Class::Crossbow) => {
            refuse("Lying prone, it can only use a crossbow or a spell.")
        }
        Manner::Shoot if figure.ran() => refuse("It ran this turn, so it cannot shoot."),
        Manner::Shoot if figure.is::<Embattled>() => refuse("It cannot shoot while Embattled."),
        Manner::Shoot if is_unloaded => refuse("The crossbow must be loaded first."),
        _ => Ok(()),
    }
}

pub fn weapon_named(figure: &Combatant, name: Name) -> Result<Weapon, Refusal> {
    let weapon = figure
        .weapons()
        .find(|weapon| weapon.name == name)
        .or_else(|| bash(figure).map(|(shield, _)| shield).filter(|shield| shield.name == name));
    weapon.map_or_else(|| refuse(if name == *UNARMED { "It has no hand free." } else { "It is not holding that." }), Ok)
}

/// The shield as a weapon, and its modifier, for one who has learnt to bash.
pub fn bash(figure: &Combatant) -> Option<(Weapon, i8)> {
    let shield = figure.shield().filter(|_| figure.is_conscious() && !figure.is::<Prone>())?;
    figure.effects().find_map(|(_, effect)| match effect {
        Effect::ShieldBash { ad, damage } => Some((Weapon::plain(shield.name, damage, Class::Other), ad)),
        _ => None,
    })
}

/// The whole Action: the attack, then any second attack that goes with it.
pub fn attack(world: &mut World, by: Id, target: Id, name: Name, manner: Manner) -> Flow {
    let figure = combatant(world, by)?;
    let weapon = weapon_named(&figure, name)?;
    let is_bash = figure.shield().is_some_and(|shield| shield.name == name);
    let line = aim::line_up(world, by, target, manner.mode(&weapon), true)?;
    blow(world, &line, &weapon)?;
    if weapon.sweeps {
        for other in in_reach(world, by, weapon.reach).into_iter().filter(|&other| other != target) {
            follow_up(world, by, other, &weapon)?;
        }
    }
    let Ok(figure) = combatant(world, by) else { return Ok(()) };
    let second = if is_bash { figure.melee_weapon() } else { bash(&figure).map(|(shield, _)| shield) };
    let Some(second) = second else { return Ok(()) };
    // An extra attack is not worth the risk to a friend in a pile.
    let mut targets = in_reach(world, by, second.reach);
    targets.retain(|&foe| !world.has::<Grappled>(foe));
    let usual = targets.iter().position(|&foe| foe == target).unwrap_or(0);
    let prompt = |world: &World| Prompt {
        text: format!("Whom does {} attack with the {}?", world.name(by), second.name),
        replies: targets
            .iter()
            .map(|&foe| Reply { label: world.name(foe).into(), cell: Some(world.pose(foe).at) })
            .collect(),
    };
    match targets.get(world.choose(world.side(by), "second attack", targets.len(), usual, prompt)?) {
        Some(&foe) => follow_up(world, by, foe, &second),
        None => Ok(()),
    }
}

/// The conscious foes that it could strike.
pub fn in_reach(world: &World, by: Id, reach: Reach) -> Vec<Id> {
    let scene = Scene::of(world);
    let Ok(piece) = scene.piece(by) else { return Vec::new() };
    scene.foes(piece).filter(|foe| scene.line_up(piece, foe, Mode::Melee(reach)).is_ok()).map(|foe| foe.id).collect()
}

/// A melee attack that comes free with something else, if it is still possible.
pub fn follow_up(world: &mut World, by: Id, target: Id, weapon: &Weapon) -> Flow {
    let is_able = combatant(world, by)
        .is_ok_and(|figure| figure.is_conscious() && permit(&figure, weapon, Manner::Strike).is_ok());
    match aim::line_up(world, by, target, Mode::Melee(weapon.reach), true) {
        Ok(line) if is_able => blow(world, &line, weapon),
        _ => Ok(()),
    }
}

/// Notes that an attack is being made, and shows it setting off.
pub fn launch(world: &mut World, line: &Line) {
    tick_off(world, |agenda| agenda.blow_struck = true);
    if let Some(grudges) = world.edit::<Grudges>(line.by) {
        grudges.last_target = Some(line.target);
    }
    let missile = match line.mode {
        Mode::Melee(_) => None,
        Mode::Thrown => Some(Missile::Thrown),
        Mode::Shot => Some(Missile::Arrow),
        Mode::ThrownSpell | Mode::RangedSpell => Some(Missile::Bolt),
    };
    if line.mode.is_melee() && line.sector != Sector::Front && !line.is_inside_pile {
        world.moment("flank");
    }
    if line.sight.cover == Cover::Partial {
        world.moment("cover");
    }
    world.emit(|_| Event::Struck { figure: line.by, at: line.to, missile });
}

/// Rolls to hit, and on a miss to spare bystanders. Gives the roll, and whom it landed on and how.
pub fn roll_to_hit(world: &mut World, line: &Line, weapon: &Weapon, own: Check) -> Flow<(Rolled, Option<(Id, Hit)>)> {
    let check = aim::against_target(world, line, own.clone());
    let bystanders = aim::bystanders(world, line, true);
    check.foresee(world);
    Toll::of_blow(world, line, line.target, weapon, 0)?.foresee(world, weapon.damage);
    aim::warn_of_bystanders(world, &bystanders);
    launch(world, line);
    let rolled = check.roll(world)?;
    world.verdict(rolled.passed)?;
    if rolled.passed {
        let hit = Hit { is_crit: rolled.is_crit, torches: rolled.count(Guard::Torch), is_stray: false };
        return Ok((rolled, Some((line.target, hit))));
    }
    let is_blocked = rolled.count(Guard::Shield) > 0;
    world.call(line.target, if is_blocked { "Blocked" } else { "Miss" });
    world.say(Tone::Plain, |world| match is_blocked {
        true => {
            format!("{} attacks {}, and is blocked ({}).", world.name(line.by), world.name(line.target), weapon.name)
        }
        false => format!("{} misses {} ({}).", world.name(line.by), world.name(line.target), weapon.name),
    });
    let victim = aim::stray(world, &own, &bystanders)?;
    Ok((rolled, victim.map(|victim| (victim, Hit { is_stray: true, ..Hit::default() }))))
}

fn blow(world: &mut World, line: &Line, weapon: &Weapon) -> Flow {
    let mut own = aim::own_check(world, line, Some(weapon), "Attack")?;
    if let Some((_, ad)) = bash(&combatant(world, line.by)?).filter(|(shield, _)| shield.name == weapon.name) {
        own.ad.add(ad, "Shield Bash", "Abilities");
    }
    let was_defending = world.has::<Defending>(line.target);
    let (rolled, landed) = roll_to_hit(world, line, weapon, own)?;
    if line.mode == Mode::Thrown {
        items::let_go(world, line.by, weapon.name, line.to);
    } else if let Some(kit) = world.edit::<Kit>(line.by).filter(|_| weapon.class == Class::Crossbow) {
        kit.held.iter_mut().filter(|item| item.name == weapon.name).for_each(|item| item.unloaded = true);
    }
    if let Some((victim, hit)) = landed {
        land_blow(world, line, victim, weapon, hit)?;
    }
    // A Defender's own bash is never answered, so two of them cannot go on for ever.
    if was_defending && !world.has::<Defending>(line.by) {
        bash_back(world, line.target, line.by, &rolled)
    } else {
        Ok(())
    }
}

/// A Defender who can bash does so on any face of the Defend die but the blank.
pub fn bash_back(world: &mut World, defender: Id, attacker: Id, rolled: &Rolled) -> Flow {
    match combatant(world, defender).ok().and_then(|figure| bash(&figure)) {
        Some((shield, _)) if rolled.guard(0) != Some(Guard::Blank) => follow_up(world, defender, attacker, &shield),
        _ => Ok(()),
    }
}
