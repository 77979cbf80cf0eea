//! Melee, thrown and ranged attacks, with shield bashes and friendly fire (Pericle, "Attacking").

use bevy_ecs::prelude::*;

use super::{
    aim::{self, Line, Mode},
    asking::{pick, pick_figure},
    checks::{Check, Guard, Rolled},
    content::{Class, Effect, Reach, Weapon},
    cover::Cover,
    damage::{Hit, Toll, land_blow},
    disciplines::{
        flurry::{self, Kind, Swing, Swings},
        minions, riders, shove,
    },
    facing::Sector,
    items,
    magic::casting,
    precedence,
    scene::Scene,
    scores::{Combatant, UNARMED, combatant, effects, note, tick_off},
    state::{Defending, Embattled, Grappled, Grudges, Kit, Prone, Quiver},
};
use crate::{
    battle::{Event, Flow, Foresight, Id, Missile, Narrator, Refusal, Table, Tone, refuse},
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
        Manner::Shoot if figure.ran() && !figure.has_effect(Effect::ShootsRunning) => {
            refuse("It ran this turn, so it cannot shoot.")
        }
        Manner::Shoot if figure.is::<Embattled>() => refuse("It cannot shoot while Embattled."),
        Manner::Shoot if !figure.can_shoot(weapon) => refuse("Its quiver is empty."),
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
    let shield = figure.shield().filter(|_| !figure.is::<Prone>())?;
    figure.effects().find_map(|(_, effect)| match effect {
        Effect::ShieldBash { ad, damage } => Some((Weapon::plain(shield.name, damage, Class::Other), ad)),
        _ => None,
    })
}

/// The whole Action: the attack, then all that go with it.
pub fn attack(world: &mut World, by: Id, target: Id, name: Name, manner: Manner) -> Flow {
    let figure = combatant(world, by)?;
    let weapon = weapon_named(&figure, name)?;
    let mut swings = flurry::swings(&figure, &weapon, manner);
    let mut first = Swing { nth: 1, ..swings.remove(0) };
    let whirl =
        effects!(figure, Effect::Whirlwind(ad) if figure.declared().whirls && weapon.hand.is_some() => ad).next();
    let awaited = if figure.doings().is_early { precedence::newly_threatened(&figure) } else { Vec::new() };
    if !awaited.is_empty() && !awaited.contains(&target) {
        return refuse("Its Readied Strike is only for a foe that has just come within reach.");
    }
    let line = aim::line_up(world, by, target, manner.mode(&weapon), true)?;
    let is_close = manner == Manner::Strike && line.distance() == 1;
    let whirl = whirl.filter(|_| is_close && targets(world, by, Mode::Melee(Reach::Adjacent)).len() > 1);
    first.ad.add(whirl.unwrap_or(0), "Whirlwind Attack", "Abilities");
    world.foresee(|_, forecast| forecast.notes.extend(swings.iter().map(|swing| format!("Then: {}", swing.label()))));
    if deliver(world, &line, &first)? {
        swings.retain(|swing| swing.kind != Kind::Extra);
    }
    if let Some(reach) = weapon.sweeps.then_some(weapon.reach).or(whirl.map(|_| Reach::Adjacent)) {
        for other in targets(world, by, Mode::Melee(reach)).into_iter().filter(|&other| other != target) {
            follow(world, by, other, &Swing { nth: 0, ..first.clone() })?;
        }
    }
    carry_on(world, by, target, swings)?;
    if let Some(kit) = world.edit::<Kit>(by).filter(|_| weapon.class == Class::Crossbow) {
        kit.held.iter_mut().filter(|item| item.name == weapon.name).for_each(|item| item.unloaded = true);
    }
    Ok(())
}

/// The attacks after the first, in the attacker's order. From the third on, each is a point harder.
fn carry_on(world: &mut World, by: Id, mut usual: Id, mut swings: Swings) -> Flow {
    let mut nth = 1;
    while !swings.is_empty() {
        let kinds: Vec<usize> =
            (0..swings.len()).filter(|&at| swings[..at].iter().all(|it| it.kind != swings[at].kind)).collect();
        let text = |world: &World| format!("Which of {}'s attacks comes next?", world.name(by));
        let next = pick(world, by, "next attack", &kinds, |at| swings[at].label(), text)?;
        let mut swing = swings.remove(next.unwrap_or(0));
        // An extra attack is not worth the risk to a friend in a pile.
        let mut foes = targets(world, by, swing.manner.mode(&swing.weapon));
        foes.retain(|&foe| !world.has::<Grappled>(foe) || world.has::<Grappled>(by));
        let text = |world: &World| format!("Whom does {} attack with the {}?", world.name(by), swing.label());
        let Some(foe) = pick_figure(world, by, "second attack", (&foes, usual), text)? else { continue };
        if swing.kind != Kind::Head {
            nth += 1;
            swing.ad.add((2 - i32::from(nth)).min(0), "So many attacks", "Multiple Attacks");
        }
        usual = foe;
        follow(world, by, foe, &Swing { nth: nth.max(2), ..swing })?;
    }
    Ok(())
}

/// The conscious foes that it could attack in some way, or only its quarry if it has one.
fn targets(world: &World, by: Id, mode: Mode) -> Vec<Id> {
    let scene = Scene::of(world);
    let (Ok(piece), Ok(figure)) = (scene.piece(by), combatant(world, by)) else { return Vec::new() };
    let quarry = minions::quarry(&figure);
    let foes = scene.foes(piece).filter(|foe| figure.is_conscious() && quarry.is_none_or(|id| id == foe.id));
    foes.filter(|foe| scene.line_up(piece, foe, mode).is_ok()).map(|foe| foe.id).collect()
}

/// An attack that goes with something else, if it is still possible.
fn follow(world: &mut World, by: Id, target: Id, swing: &Swing) -> Flow {
    let is_able = combatant(world, by).is_ok_and(|figure| {
        let is_armed =
            weapon_named(&figure, swing.weapon.name).and_then(|_| permit(&figure, &swing.weapon, swing.manner));
        !figure.is_helpless() && !figure.stats.is_image && is_armed.is_ok()
    });
    match aim::line_up(world, by, target, swing.manner.mode(&swing.weapon), true) {
        Ok(line) if is_able => deliver(world, &line, swing).map(drop),
        _ => Ok(()),
    }
}

/// A melee attack that comes free.
pub fn follow_up(world: &mut World, by: Id, target: Id, weapon: &Weapon) -> Flow {
    let Ok(figure) = combatant(world, by) else { return Ok(()) };
    follow(world, by, target, &Swing::new(&figure, *weapon, Manner::Strike))
}

/// One free attack with the first weapon that has a target.
pub fn free_attack(world: &mut World, by: Id) -> Flow {
    let figure = combatant(world, by)?;
    let ways = figure.weapons().flat_map(|weapon| [Manner::Strike, Manner::Shoot].map(|manner| (weapon, manner)));
    let usable = ways.filter(|(weapon, manner)| weapon.hand.is_some() && permit(&figure, weapon, *manner).is_ok());
    let mut aimed =
        usable.map(|(weapon, manner)| (Swing::new(&figure, weapon, manner), targets(world, by, manner.mode(&weapon))));
    let Some((swing, foes)) = aimed.find(|(_, foes)| !foes.is_empty()) else { return Ok(()) };
    drop(aimed);
    let text = |world: &World| format!("Whom does {} attack with the {}?", world.name(by), swing.label());
    pick_figure(world, by, "second attack", (&foes, Id::TABLE), text)?
        .map_or(Ok(()), |foe| follow(world, by, foe, &swing))
}

/// True if it was a charge or a trip, after which there is no jab.
fn deliver(world: &mut World, line: &Line, swing: &Swing) -> Flow<bool> {
    let (strikes, pushes) = if swing.kind == Kind::Bash { shove::use_of_shield(world, line)? } else { (true, false) };
    let is_special = strikes && blow(world, line, swing)?;
    if pushes {
        shove::push(world, line)?;
    }
    Ok(is_special)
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
pub fn roll_to_hit(world: &mut World, line: &Line, with: Name, own: Check) -> Flow<(Rolled, Option<(Id, Hit)>)> {
    let check = aim::against_target(world, line, own.clone());
    let bystanders = aim::bystanders(world, line, true);
    check.foresee(world);
    aim::warn_of_bystanders(world, &bystanders);
    launch(world, line);
    let rolled = check.roll(world)?;
    world.verdict(rolled.passed)?;
    if rolled.passed {
        let (is_crit, is_symbol) = (rolled.is_crit, rolled.is_symbol);
        let hit = Hit { is_crit, is_symbol, torches: rolled.count(Guard::Torch), ..Hit::default() };
        if !line.mode.is_melee() && combatant(world, line.target)?.has_charm(Effect::Reflects) {
            world.call(line.target, "Reversed");
            world.say(Tone::Blow, |world| format!("The {with} is turned back on {}.", world.name(line.by)));
            return Ok((rolled, Some((line.by, Hit { is_stray: true, is_crit, ..Hit::default() }))));
        }
        return Ok((rolled, Some((line.target, hit))));
    }
    let is_blocked = rolled.count(Guard::Shield) > 0;
    world.call(line.target, if is_blocked { "Blocked" } else { "Miss" });
    world.say(Tone::Plain, |world| match is_blocked {
        true => {
            format!("{} attacks {}, and is blocked ({}).", world.name(line.by), world.name(line.target), with)
        }
        false => format!("{} misses {} ({}).", world.name(line.by), world.name(line.target), with),
    });
    let victim = aim::stray(world, &own, &bystanders)?;
    Ok((rolled, victim.map(|victim| (victim, Hit { is_stray: true, ..Hit::default() }))))
}

fn blow(world: &mut World, line: &Line, swing: &Swing) -> Flow<bool> {
    let (by, weapon, figure) = (line.by, &swing.weapon, combatant(world, line.by)?);
    let mut own = aim::own_check(world, line, Some(weapon), "Attack")?;
    own.ad.0.extend(swing.ad.0.iter().copied());
    let (is_first, is_keen) = (swing.nth == 1, riders::is_keen(&figure, weapon));
    let is_charge = is_first && riders::is_charge(&figure, line, weapon);
    let is_readied = is_first && line.mode.is_melee() && precedence::newly_threatened(&figure).contains(&line.target);
    let rearms = line.mode == Mode::Thrown && figure.has_effect(Effect::ReadiesAfterThrowing);
    let plain = Hit { is_first, is_charge, may_trip: !is_charge && swing.kind != Kind::Extra, ..Hit::default() };
    if world.is_foreseeing() {
        Toll::of_blow(world, line, line.target, weapon, &plain)?.foresee(world, weapon.damage);
    }
    let was_defending = world.has::<Defending>(line.target);
    let (rolled, landed) = roll_to_hit(world, line, weapon.name, own)?;
    note(world, by, |doings| {
        doings.attacks = doings.attacks.saturating_add((swing.nth > 0).into());
        doings.used_off_hand |= swing.kind == Kind::OffHand;
    });
    if let Some(quiver) = world.edit::<Quiver>(by).filter(|_| line.mode == Mode::Shot && weapon.uses_ammunition()) {
        *quiver = Quiver { left: quiver.left.saturating_sub(1), spent: quiver.spent.saturating_add(1) };
    }
    let mut has_tripped = false;
    if let Some((victim, hit)) = landed {
        let is_crit = hit.is_crit || is_readied || (is_keen && hit.is_symbol);
        let whole =
            if hit.is_stray { hit } else { Hit { is_crit, is_symbol: hit.is_symbol, torches: hit.torches, ..plain } };
        has_tripped = land_blow(world, line, victim, weapon, whole)?.tried_trip;
        if hit.is_crit && !hit.is_stray {
            riders::drain(world, by, weapon)?;
        }
        if is_first && line.mode.is_melee() && !hit.is_stray {
            casting::ride(world, line)?;
        }
    }
    if line.mode == Mode::Thrown {
        items::let_go(world, by, weapon.name, line.to);
    }
    if rearms {
        items::ready_another_missile(world, by, weapon.name);
    }
    // A Defender's own bash is never answered, so two of them cannot go on for ever.
    if was_defending && !world.has::<Defending>(by) {
        bash_back(world, line.target, by, &rolled)?;
    }
    Ok(is_charge || has_tripped)
}

/// A Defender who can bash does so on any face of the Defend die but the blank.
pub fn bash_back(world: &mut World, defender: Id, attacker: Id, rolled: &Rolled) -> Flow {
    match combatant(world, defender).ok().and_then(|figure| bash(&figure)) {
        Some((shield, _)) if rolled.guard(0) != Some(Guard::Blank) => follow_up(world, defender, attacker, &shield),
        _ => Ok(()),
    }
}
