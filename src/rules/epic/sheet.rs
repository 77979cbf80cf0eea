//! A figure's sheet. Each number explains itself, and skills can be rolled from it.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    content::{Effect, Entry, Kind, Stat},
    portrait,
    scores::Fighter,
    skills,
};
use crate::battle::{Deed, Field, Section, Sum};

fn summed(label: &str, sum: &Sum) -> Field {
    Field::new(label, sum.total(), sum.lines())
}

pub fn of(world: &World, figure: &Fighter) -> Vec<Section> {
    let sheet = figure.sheet;
    let about = (!sheet.about.is_empty()).then(|| Field::new(sheet.name, "", [sheet.about.clone()]));
    let conditions = portrait::badges(world, figure).into_iter().map(|badge| Field::new(badge.name, "", [badge.about]));
    let checks = sheet.checks.iter().filter(|(_, count)| **count > 0).map(|(&skill, count)| {
        let needed = skills::checks_needed(figure.content, sheet.level(skill))
            .map_or_else(String::new, |needed| format!(" of {needed}"));
        Field::new(format!("{skill} checks"), format!("{count}{needed}"), ["Toward its next level.".into()])
    });
    let sections = [
        ("Who", about.into_iter().collect()),
        ("Numbers", numbers(figure)),
        ("Conditions", conditions.collect()),
        ("Gear", gear(figure)),
        ("Skills", levels(world, figure, Kind::Skill)),
        ("Prayers", levels(world, figure, Kind::Prayer)),
        ("Earned", checks.collect::<Vec<_>>()),
    ];
    Section::filled(sections)
}

fn numbers(figure: &Fighter) -> Vec<Field> {
    let sheet = figure.sheet;
    let uses = [
        "Adds to melee and thrown damage, and to HP.",
        "Adds to Move.",
        "Adds to HP, and to a day's healing.",
        "Adds to initiative and to Rebuke.",
    ];
    let stat = |(stat, used): (Stat, &str)| {
        Field::new(stat.word(), format!("{} ({:+})", sheet.stat(stat), figure.bonus(stat)), [used.into()])
    };
    let full = if sheet.hp.is_some() {
        "Set for this figure.".into()
    } else {
        format!("Strength {} + Constitution {}.", sheet.strength, sheet.constitution)
    };
    let armor = figure.armor().map_or_else(
        || "No armor.".into(),
        |armor| format!("{}: DR {} while it has any of its {} HP.", armor.name, armor.dr, armor.hp),
    );
    let fields = [
        summed("Move", &figure.movement()),
        summed("Defense", &figure.defense(None)),
        Field::new("Silver", sheet.silver, ["Pays for repairs.".into()]),
        Field::new("HP", figure.hp(), [format!("Unconscious at 0, and dead at -{}.", sheet.stun_check())]),
        Field::new("Full HP", sheet.full_hp(), [full]),
        Field::new("Stun Check", sheet.stun_check(), ["A third of full HP. A blow of this much may stun.".into()]),
        Field::new(
            "Deferred",
            figure.wounds.deferred,
            [format!("Resist Pain can defer {} more.", figure.pain_to_spare())],
        ),
        Field::new("DR", figure.dr(), [armor]),
        Field::new("Armor HP", figure.armor_hp(), ["Every blow takes its whole damage off this, before DR.".into()]),
    ];
    Stat::ALL.into_iter().zip(uses).map(stat).chain(fields).collect()
}

fn gear(figure: &Fighter) -> Vec<Field> {
    let (kit, content) = (figure.kit, figure.content);
    let own = figure
        .weapons()
        .filter(|weapon| kit.holds == Some(weapon.name) || figure.sheet.maneuvers.contains(&weapon.name));
    let weapons = own
        .map(|weapon| (weapon, "ready"))
        .chain(kit.carries.iter().filter_map(|&name| Some((content.weapons.get(name)?, "carried"))));
    let shield = kit.shield.and_then(|name| content.shields.get(name)).map(|shield| {
        Field::new(
            shield.name,
            if figure.shield().is_some() { "on its arm" } else { "slung" },
            [format!("+{} defense", shield.defense)],
        )
    });
    let armor = figure.armor().map(|armor| {
        Field::new(armor.name, "worn", [format!("DR {}, {} of {} HP", armor.dr, figure.armor_hp(), armor.hp)])
    });
    let mount =
        figure.mount().map(|mount| Field::new(mount.name, "ridden", [format!("Moves {} cells", mount.movement)]));
    weapons
        .map(|(weapon, place)| Field::new(weapon.name, place, [weapon.describe()]))
        .chain(shield)
        .chain(armor)
        .chain(mount)
        .collect()
}

/// Those that it has learnt, and those that anyone may try.
fn levels(world: &World, figure: &Fighter, kind: Kind) -> Vec<Field> {
    let is_shown =
        |entry: &&Entry| entry.kind == kind && (figure.sheet.level(entry.name) > 0 || entry.has(Effect::Check));
    let field = |entry: &Entry| {
        let mut field = summed(entry.name.as_str(), &figure.skill(entry.name));
        field.why.insert(0, entry.about.clone());
        Field {
            roll: skills::may_roll(world, figure, entry.name).ok().map(|_| Deed::of(&Action::Check(entry.name))),
            ..field
        }
    };
    figure.content.entries.iter().filter(is_shown).map(field).collect()
}
