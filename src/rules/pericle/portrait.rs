//! How figures, conditions, flux and dropped items are shown on the board.

use bevy_ecs::prelude::*;

use super::{
    content::{Content, Effect, Hazard, Item, PoisonEffect},
    disciplines::minions,
    items,
    magic::{fields, lasting},
    scene::stance,
    scores::Combatant,
    state::*,
};
use crate::{
    battle::{Badge, Look, Player, Portrait, Stance, Table, Thing},
    files::Name,
};

pub fn of(world: &World, figure: &Combatant) -> Portrait {
    let art = |is_shield: bool| {
        figure
            .held()
            .filter(move |item| !figure.stats.is_morphed && matches!(item, Item::Shield(_)) == is_shield)
            .filter_map(Item::art)
    };
    let look = Look {
        armor: figure.armor().map(|armor| armor.art),
        main_hand: art(false).next(),
        off_hand: art(true).next().or(art(false).nth(1)),
        ..figure.stats.look
    };
    let arms = items::list(figure.in_hand().iter().map(|item| item.name).chain(figure.stats.natural.iter().copied()));
    let shield = figure.shield().map_or_else(String::new, |shield| format!(" (+{} in front)", shield.armor));
    let summary = format!(
        "Base AD{} · Move {}{} · Armor {}{shield}\n{}",
        figure.base_ad().total(),
        figure.movement().total(),
        figure.flight().map_or_else(String::new, |speed| format!(", fly {speed}")),
        figure.protection().total(),
        if arms.is_empty() { "Unarmed" } else { &arms },
    );
    let stance = world.piece(figure.id).map_or(Stance::Out, stance);
    Portrait {
        look,
        stance,
        health: figure.hp(),
        full_health: figure.full_hp().total().max(figure.hp()),
        health_word: "HP",
        badges: badges(world, figure),
        body: Vec::new(),
        summary,
        plan: None,
    }
}

pub fn badges(world: &World, figure: &Combatant) -> Vec<Badge> {
    let badge =
        |icon, name, about: &str| Badge { icon, name, about: about.into(), is_minor: matches!(name, "Ran" | "Dead") };
    let is_up = figure.is_conscious();
    let marks = [
        (figure.is::<Dead>(), "dead", "Dead", "Its body is something to trip on."),
        (figure.is::<Unconscious>(), "unconscious", "Unconscious", "A friend beside it can give it a potion."),
        (
            figure.is::<Embattled>() && !figure.is::<Grappled>(),
            "embattled",
            "Embattled",
            "It can only Pivot one hex, and cannot shoot.",
        ),
        (figure.is::<Grappled>(), "grapple", "Grappled", "In a pile: small weapons only, until it escapes."),
        (
            figure.is::<Prone>() && is_up && !figure.is::<Grappled>(),
            "prone",
            "Prone",
            "+4 to strike it. Standing takes its Action.",
        ),
        (figure.is::<Flying>(), "flying", "Flying", "Out of reach of melee, and -3 to hit from the ground."),
        (figure.is::<Defending>(), "defend", "Defending", "It rolls a Defense Die against every attack this turn."),
        (figure.is::<Surprised>(), "surprised", "Surprised", "It cannot move, turn or act this turn."),
        (figure.is::<Stunned>(), "stun", "Stunned", "It loses its next Action and Movement."),
        (figure.is::<Pinned>(), "pin", "Pinned", "It cannot move or Grapple for a turn."),
        (figure.is::<Blurred>(), "blur", "Blurred", "Attacks on it are at AD0 at best, with Misfortune."),
        (figure.is::<Lucky>(), "karma", "Lucky", "Fortune on its next Action Die."),
        (figure.is::<Chilled>(), "frost", "Chilled", "-1 to attack and cast, and one hex less, for a turn."),
        (figure.is::<Hooked>(), "held", "Hooked", "One thing that it holds is useless for a turn."),
        (figure.is::<Terrified>(), "terror", "Terrified", "Its next Action is to Defend."),
        (figure.is::<Entangled>(), "tentacles", "Entangled", "Tentacles hold it down until it escapes."),
        (figure.is::<Berserk>(), "berserk", "Berserk", "Fortune and more damage, for Exhaustion every turn."),
        (minions::taunter(figure).is_some(), "taunt", "Taunted", "It must attack whoever taunted it, if it can."),
        (figure.is::<Controlled>(), "control", "Controlled", "It fights for the other side while the spell lasts."),
        (figure.stats.is_image, "image", "Image", "It cannot attack, and any hit or spell pops it."),
        (figure.stats.is_morphed, "beast", "In a guise", "It has a beast's numbers, and no use of its gear."),
        (
            figure.is_zombie() && is_up,
            "undead",
            "Zombie",
            "It cannot heal, and goes for only the foe that it is set on.",
        ),
        (is_up && minions::is_inert(figure), "wait", "Idle", "It does nothing until its master tells it to."),
        (figure.is::<Chanting>(), "undead", "Chanting", "It must cast the same spell next turn, or begin again."),
        (figure.darkness().is_some() && is_up, "moon", "In the dark", "It needs a light."),
        (figure.is::<Delayed>(), "wait", "Delayed", "It will act later this turn."),
        (
            figure.ran() && is_up && !figure.doings().acted,
            "ran",
            "Ran",
            "It cannot shoot, cast, Withdraw or use items this turn.",
        ),
    ];
    let mut badges: Vec<Badge> =
        marks.into_iter().filter(|mark| mark.0).map(|(_, icon, name, about)| badge(icon, name, about)).collect();
    let is_badged = |spell: &super::content::Spell| {
        spell
            .effects
            .iter()
            .any(|it| matches!(it, super::content::SpellEffect::Grant(_) | super::content::SpellEffect::GrantOne(_)))
    };
    for (_, ongoing, spell) in
        lasting::all(world).filter(|(_, ongoing, spell)| ongoing.on == figure.id && is_badged(spell))
    {
        let what = match ongoing.chosen.map(|effect| effect.times(ongoing.power)) {
            Some(Effect::Boost(score, by)) => format!("{by:+} {score:?}."),
            Some(Effect::Slowed) => "Its Movement is halved.".into(),
            Some(Effect::Quickened) => "Its Movement is doubled.".into(),
            _ => spell.summary.clone(),
        };
        let until = ongoing
            .lasts
            .map_or_else(String::new, |turns| format!(" It ends in round {}.", ongoing.since + u32::from(turns)));
        badges.push(badge(spell.icon(), spell.name.as_str(), &format!("{what}{until}")));
    }
    if let Some(bleed) = figure.get::<Bleeding>() {
        badges.push(badge(
            "bleed",
            "Bleeding",
            &format!("1d4 at {}'s slot; turns left: {}.", world.name(bleed.by), bleed.ticks),
        ));
    }
    if let Some(poisoned) = figure.get::<Poisoned>() {
        let effect = match poisoned.poison.effect {
            PoisonEffect::Damage(dice) => format!("{dice} damage"),
            PoisonEffect::Ad(penalty) => format!("{penalty:+} AD ({:+} so far)", poisoned.ad),
        };
        badges.push(badge(
            "poison",
            "Poisoned",
            &format!("Each turn, a Might check at {:+} ends it, or else {effect}.", poisoned.poison.save),
        ));
    }
    badges
}

pub fn things(world: &World) -> Vec<Thing> {
    // With nobody playing, there is nobody to keep a secret from.
    let people = || [HEROES, ENEMIES].into_iter().filter(|&side| world.player(side) == Player::Person);
    let is_shown = |id| people().next().is_none() || people().any(|side| fields::is_known(world, id, side));
    let zones = world.all::<Field>().filter(|&(id, _)| is_shown(id)).flat_map(|(_, field)| {
        let (art, about) = match field.hazard {
            Hazard::Flux { entering, staying, ad } => {
                ("flux", format!("Flux: {entering} damage to enter, {staying} to stay, {ad:+} to attack from."))
            }
            Hazard::Storm(dice) => ("storm", format!("Storm: {dice} past all armor, at its caster's slot.")),
            Hazard::Grease { .. } => ("grease", "Grease: a Base AD check to enter or stand up, or fall.".into()),
            Hazard::Trap => ("snare", "Trap: it stops whoever enters, and takes a Might check to leave.".into()),
            Hazard::Tentacles { grapple, damage, .. } => {
                ("tentacles", format!("Tentacles: Grapple {grapple}, then {damage} a turn."))
            }
            Hazard::Gateway => ("gateway", "Gateway: one step from its other end.".into()),
        };
        field.cells.iter().map(move |&at| Thing { at, art: Name::new(art), is_item: false, about: about.clone() })
    });
    let dropped = world.all::<Dropped>().map(|(id, Dropped(item))| {
        let art =
            world.resource::<Content>().items.get(item.name).and_then(Item::art).unwrap_or_else(|| Name::new("club"));
        let at = world.pose(id).at;
        match world.has::<Planted>(id) {
            true => Thing {
                at,
                art: Name::new("pavise"),
                is_item: false,
                about: format!("{}: Partial Cover against missiles.", item.name),
            },
            false => Thing { at, art, is_item: true, about: format!("On the ground: {}.", item.name) },
        }
    });
    zones.chain(dropped).collect()
}
