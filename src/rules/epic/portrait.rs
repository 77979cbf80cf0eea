//! How a figure, its conditions, its declared action and its bands are shown on the board.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    character::Character,
    choices::caption,
    content::{Band, Content, Fit},
    movement::is_regrouping,
    scores::Fighter,
    state::*,
};
use crate::{
    battle::{Aim, Badge, Emphasis, Look, Plan, Portrait, Stance, Table, Zone},
    grid::Pose,
};

/// How much taller a rider stands than a figure on foot, in percent.
const MOUNTED: u16 = 140;

fn dressed(look: Look, kit: &Kit, has_shield: bool, content: &Content) -> Look {
    let mount = kit.mount.and_then(|name| content.mounts.get(name)).map(|mount| mount.art);
    Look {
        armor: kit.armor.and_then(|name| content.armor.get(name)).map(|armor| armor.art),
        main_hand: kit.holds.and_then(|name| content.weapons.get(name)?.art),
        off_hand: kit.shield.filter(|_| has_shield).and_then(|name| content.shields.get(name)).map(|shield| shield.art),
        height: if mount.is_some() { (u16::from(look.height) * MOUNTED / 100).min(200) as u8 } else { look.height },
        mount,
        ..look
    }
}

impl Character {
    pub fn standee(&self, content: &Content) -> Look {
        let kit =
            Kit { holds: self.holds, shield: self.shield, armor: self.armor, mount: self.mount, ..Kit::default() };
        dressed(self.look, &kit, true, content)
    }
}

pub fn of(world: &World, figure: &Fighter) -> Portrait {
    let kit = Kit { mount: figure.kit.mount.filter(|_| figure.is_up()), ..figure.kit.clone() };
    let arms =
        figure.main_weapon().map(|weapon| weapon.name).into_iter().chain(figure.shield().map(|shield| shield.name));
    let summary = format!(
        "Defense {} · DR {} · Stun Check {} · Move {}\n{}",
        figure.defense(None).total(),
        figure.dr(),
        figure.sheet.stun_check(),
        figure.movement().total(),
        arms.map(|name| name.as_str()).collect::<Vec<_>>().join(" and "),
    );
    Portrait {
        look: dressed(figure.sheet.look, &kit, figure.shield().is_some(), figure.content),
        stance: match () {
            () if !figure.is_up() => Stance::Out,
            () if figure.is::<Pinned>() => Stance::Prone,
            () => Stance::Standing,
        },
        health: figure.hp(),
        full_health: figure.sheet.full_hp(),
        health_word: "HP",
        badges: badges(world, figure),
        body: Vec::new(),
        summary,
        plan: plan(world, figure),
    }
}

fn plan(world: &World, figure: &Fighter) -> Option<Plan> {
    let Intent::Declared(action, aim) = &figure.doings.intent else { return None };
    if figure.doings.is_spent && *action != Action::Defend {
        return None;
    }
    let (icon, label) = caption(figure, *action);
    let words = match *aim {
        Aim::Figure(other) if action.is_attack() => format!("{label} against {}", world.name(other)),
        Aim::Figure(other) => format!("{label} for {}", world.name(other)),
        _ => label,
    };
    Some(Plan { icon, words, aim: aim.clone() })
}

pub fn badges(world: &World, figure: &Fighter) -> Vec<Badge> {
    let mut badges = Vec::new();
    let mut add = |icon, name, about: String| {
        badges.push(Badge { icon, name, about, is_minor: matches!(name, "Dead" | "Bandaged" | "Curse ready") })
    };
    let plain = [
        (figure.is::<Dead>(), "dead", "Dead", "Past all help."),
        (figure.is::<Unconscious>(), "unconscious", "Unconscious", "Healing can bring it round."),
        (figure.is::<Beaten>(), "unconscious", "Beaten", "Counted out of the bout."),
        (figure.is::<Pinned>(), "pin", "Pinned", "No action and defense 0, until its holder is hit or lets go."),
        (figure.is::<Shoved>(), "bash", "Shoved", "It is driven back a band as the round ends."),
        (
            is_regrouping(world, figure),
            "regroup",
            "Regrouping",
            "It can only move, but no band stops it and it gifts no attack.",
        ),
        (figure.is::<Praying>(), "pray", "Praying", "Rolled as the round ends, unless it is hurt first."),
        (
            figure.armor().is_some() && figure.armor_hp() <= 0,
            "broken-armor",
            "Armor ruined",
            "DR 0 until it is repaired.",
        ),
        (figure.is::<Bandaged>(), "first-aid", "Bandaged", "First Aid has done what it can."),
    ];
    plain.into_iter().filter(|mark| mark.0).for_each(|(_, icon, name, about)| add(icon, name, about.into()));
    if let Some(stun) = figure.get::<Stunned>() {
        let when = if stun.until > world.round() { "next round" } else { "this round" };
        let defense = if stun.penalty > 0 { format!(", and -{} defense", stun.penalty) } else { String::new() };
        add("stun", "Stunned", format!("No action {when}{defense}."));
    }
    if let Some(held) = figure.get::<Held>() {
        add(
            "held",
            "Held",
            format!("By {}: no moving, and -{} to its next action.", world.name(held.by), held.penalty),
        );
    }
    for (grace, blessing) in Grace::ALL.into_iter().filter_map(|grace| Some((grace, figure.blessing(grace)?))) {
        let (does, proven) = match grace {
            Grace::Protection => {
                (format!("A foe's roll drops by {} if that makes it miss", blessing.bonus), "; -1 damage")
            }
            Grace::Courage => (format!("Its roll rises by {} if that makes it hit", blessing.bonus), "; +1 damage"),
        };
        add(grace.icon(), grace.word(), format!("{does}{}.", if blessing.is_proven { proven } else { "" }));
    }
    if let Some(cursed) = figure.get::<Cursed>() {
        add(
            "curse",
            "Cursed",
            format!(
                "{} to its damage and to all but its Strength skills, for {} days.",
                figure.curse_penalty(),
                cursed.curse.days
            ),
        );
    }
    if let Some(PreparedCurse(victims)) = figure.get().filter(|_| figure.is_up()) {
        add(
            "curse",
            "Curse ready",
            format!("Against {}.", victims.iter().map(|&id| world.name(id)).collect::<Vec<_>>().join(" and ")),
        );
    }
    if figure.wounds.deferred > 0 {
        add("deferred", "Deferred Damage", format!("{} HP, due when the fight ends.", figure.wounds.deferred));
    }
    badges
}

/// A ring for each band that its weapon works in.
pub fn bands(world: &World, figure: &Fighter, pose: Pose) -> Vec<Zone> {
    let (grid, footprint) = (world.map().grid, world.size(figure.id).cells(pose));
    let ring = |band: Band| {
        let emphasis = match figure.main_weapon()?.fit(band.cells())? {
            Fit::Optimal => Emphasis::Strong,
            Fit::Usable => Emphasis::Middling,
            Fit::Penalty => Emphasis::Weak,
        };
        let cells = footprint.iter().flat_map(|&cell| grid.within(cell, band.cells())).collect();
        Some(Zone { word: band.word(), cells, emphasis, is_outline: true })
    };
    Band::ALL.into_iter().filter_map(ring).collect()
}
