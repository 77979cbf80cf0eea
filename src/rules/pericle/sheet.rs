//! A hero's or a foe's sheet, with the reasons for each number.

use bevy_ecs::prelude::*;

use super::{
    aim::{self, Line, Mode},
    content::{Ability, Class, Delivery, Effect, Goods, Item, Potion, Reach, Score, Spell, Weapon},
    crits, portrait,
    scores::Combatant,
    state::{Career, Harm, Hero, Karma, Quiver, Saga, Stones},
};
use crate::{
    battle::{Field, Section, Sum, Table},
    files::Name,
};

pub fn describe_weapon(weapon: &Weapon) -> String {
    if weapon.burns {
        return "In hand and lit, it lifts the penalty for darkness. It goes out if it is dropped or packed.".into();
    } else if !weapon.strikes() && !weapon.class.shoots() {
        return "No weapon, but Staff & Wand Affinities work while it is in hand.".into();
    }
    let crit = crits::effect_names(weapon);
    let traits = [
        (weapon.is(Class::Sword), "+1 to hit"),
        (weapon.is(Class::Axe), "+1 damage"),
        (weapon.is(Class::Hammer), "ignores 2 armor"),
        (weapon.reach == Reach::Two, "Reach 2"),
        (weapon.reach == Reach::Pike, "Reach 2 to 3"),
        (weapon.two_handed, "two hands"),
        (weapon.class == Class::Crossbow, "an Action to load"),
        (weapon.special, "needs its own Discipline"),
        (weapon.focus, "serves for Staff & Wand Affinities"),
        (weapon.thrown, "can be thrown"),
        (weapon.suits_a_pile(), "works in a Grapple"),
        (weapon.sweeps, "strikes every foe in front"),
        (!crit.is_empty(), &format!("a Crit may {crit}")),
    ];
    let traits: String = traits.iter().filter(|(has, _)| *has).map(|(_, text)| format!(", {text}")).collect();
    format!("{} damage{traits}.", weapon.damage)
}

pub fn describe_spell(spell: &Spell) -> String {
    format!("{} Costs {}.", spell.summary, cost(spell))
}

/// Disciplines speak of both its school and how it is sent.
pub fn kind_of_spell(spell: &Spell) -> String {
    let delivery = match spell.delivery {
        Delivery::Thrown => "thrown",
        Delivery::Ranged => "ranged",
        Delivery::Creation => "creation",
        Delivery::Own => "on the caster",
    };
    format!("{:?}, {delivery}.", spell.school)
}

pub fn describe_potion(potion: &Potion) -> String {
    match potion.boosts {
        0 => format!("Heals {}{}.", potion.heals, if potion.fortune { ", with Fortune" } else { "" }),
        more if potion.boosts_skill != 0 => {
            format!("{more:+} to an attribute or {:+} to a skill, for the day.", potion.boosts_skill)
        }
        more => format!("{more:+} Might, Dexterity or Knowledge for the day."),
    }
}

fn cost(spell: &Spell) -> String {
    let (cost, upkeep) = match spell.spends {
        Some((least, most)) => {
            (format!("{} to {}E", spell.cost.saturating_add(least), spell.cost.saturating_add(most)), "as much".into())
        }
        None => (format!("{}E", spell.cost), format!("{}E", spell.upkeep)),
    };
    let when = if spell.slow_upkeep { "every second turn" } else { "a turn" };
    let upkeep = if spell.upkeep > 0 { format!(" + {upkeep} {when}") } else { String::new() };
    let life = if spell.life > 0 { format!(" + {} HP", spell.life) } else { String::new() };
    let lasts = match spell.lasts {
        None => String::new(),
        Some(1) => ", lasts a turn".into(),
        Some(turns) => format!(", lasts {turns} turns"),
    };
    format!("{cost}{upkeep}{life}{lasts}")
}

fn price(kn: u8, xp: u8) -> Option<String> {
    (xp > 0).then(|| format!("Learnt at Knowledge {kn}, for {xp} XP."))
}

fn ability(ability: &Ability) -> Field {
    let needs = ability.needs.iter().map(|need| format!("Needs {need}."));
    let focus = ability.with_focus.then(|| "It works with a wand or a mage's staff in hand.".into());
    Field::new(
        ability.name,
        "",
        [ability.summary.clone()].into_iter().chain(focus).chain(price(ability.kn, ability.xp)).chain(needs),
    )
}

fn runestones(figure: &Combatant) -> Vec<Field> {
    let items = figure.kit.held.iter().chain(&figure.kit.pack).map(|item| (item.name, item.stones));
    let set = |(item, stones): (Name, Stones)| {
        stones
            .names()
            .filter_map(|name| figure.content.runestones.get(name))
            .map(move |it| field(it.name, item, &it.summary))
    };
    let (load, most) = figure.magic_load();
    let capacity = (load > 0)
        .then(|| field("Magic items", format!("{load} of {most}"), "With more than Knowledge + 1, none works."));
    capacity
        .into_iter()
        .chain(items.chain(figure.stats.armor.map(|name| (name, figure.stats.armor_stones))).flat_map(set))
        .collect()
}

fn field(label: impl ToString, value: impl ToString, why: impl Into<String>) -> Field {
    Field::new(label, value, [why.into()])
}

fn summed(label: impl ToString, sum: &Sum) -> Field {
    Field::new(label, sum.total(), sum.lines())
}

fn burden(amount: i8, on: &str) -> String {
    if amount == 0 { String::new() } else { format!(", {amount:+} {on}") }
}

pub fn describe_goods(goods: Goods) -> String {
    match goods {
        Goods::Item(Item::Weapon(weapon)) => describe_weapon(weapon),
        Goods::Item(Item::Shield(shield)) => {
            let stands = if shield.stands { " A whole turn sets it up in a hex, as Partial Cover." } else { "" };
            format!("{} armor against the front{}.{stands}", shield.armor, burden(shield.ad, "AD"))
        }
        Goods::Item(Item::Potion(potion)) => describe_potion(potion),
        Goods::Item(Item::Scroll(scroll)) => format!("Casts {} once.", scroll.spell),
        Goods::Armor(armor) => {
            format!("{} armor{}{}.", armor.armor, burden(armor.ad, "AD"), burden(armor.movement, "Movement"))
        }
        Goods::Stone(stone) => stone.summary.clone(),
        Goods::Sundry(sundry) => {
            let place = sundry.slot.map_or_else(String::new, |slot| format!(" Worn on the {}.", slot.word()));
            format!("{}{place}{}", sundry.summary, if sundry.magic { " A magic item." } else { "" })
        }
    }
}

fn item(place: &str, goods: Goods) -> Field {
    field(goods.name(), place, describe_goods(goods))
}

/// The AD and damage of each weapon that it has, against a foe close in front.
fn attacks(figure: &Combatant) -> Vec<Field> {
    let at = figure.world.pose(figure.id).at;
    let packed = figure.packed().filter_map(|item| if let Item::Weapon(weapon) = item { Some(*weapon) } else { None });
    let attack = |weapon: Weapon| {
        let mode =
            if weapon.class.shoots() { Mode::Shot } else { weapon.strikes().then_some(Mode::Melee(weapon.reach))? };
        let mut check = aim::own_check(figure.world, &Line::at_hex(figure.id, mode, at, at), Some(&weapon), "").ok()?;
        figure
            .shield()
            .filter(|_| weapon.two_handed)
            .into_iter()
            .for_each(|it| check.ad.add(-it.ad, "Shield put away", "Shields"));
        let parts: Vec<_> = check.ad.0.iter().map(|part| format!("{:+} {}", part.amount, part.reason)).collect();
        let heavy = (check.misfortune.0 > 0).then(|| format!("Too heavy: Misfortune ×{}.", check.misfortune.0));
        let is_untrained = weapon.special && !figure.has_effect(Effect::Proficient(weapon.name));
        let untrained = is_untrained.then(|| "Useless without its Special Weapon Proficiency.".into());
        let why = untrained.into_iter().chain([format!("{}.", parts.join(", "))]).chain(heavy);
        Some(Field::new(format!("{} attack", weapon.name), format!("AD{}, {}", check.ad.total(), weapon.damage), why))
    };
    let mut fields: Vec<_> = figure.weapons().chain(packed).filter_map(attack).collect();
    fields.dedup_by(|one, other| one.label == other.label);
    fields
}

/// What only a hero who lasts from fight to fight has.
fn fortunes(figure: &Combatant) -> Vec<Field> {
    let Some(Career { hero, .. }) = figure.get() else { return Vec::new() };
    vec![
        summed("XP", &hero.xp(figure.content)),
        field("Gold", hero.gold, "It is spent at a Recovery."),
        field("Ardence", hero.ardence, "Three of it make a Karma."),
    ]
}

fn numbers(figure: &Combatant) -> Vec<Field> {
    let harm = figure.get::<Harm>().copied().unwrap_or_default();
    let mut hp = figure.full_hp();
    hp.add(-i32::from(harm.wounds), "Wounds", "Hit Points");
    hp.add(-i32::from(harm.exhaustion), "Exhaustion", "Cast a Spell");
    hp.add(harm.lent, "Lent by a spell", "Spells");
    let stats = figure.stats;
    let mut fields = vec![
        summed("HP", &hp),
        field("Wounds", harm.wounds, "Healing removes these."),
        field("Exhaustion", harm.exhaustion, "The cost of spells. It counts against HP."),
        summed("Base AD", &figure.base_ad()),
        summed("Movement", &figure.movement()),
        summed("Armor", &figure.protection()),
        summed("Grapple", &figure.grapple()),
        field("Might", figure.might(), Score::Might.about()),
        field("Dexterity", figure.attribute(Score::Dexterity), Score::Dexterity.about()),
        field("Knowledge", figure.attribute(Score::Knowledge), Score::Knowledge.about()),
        summed("Athletics", &figure.score(Score::Athletics)),
    ];
    fields.extend(
        Score::SKILLS[1..]
            .iter()
            .filter(|skill| stats.skills.contains_key(skill) || figure.is::<Career>())
            .map(|&skill| summed(format!("{skill:?}"), &figure.score(skill))),
    );
    fields.extend(figure.flight().map(|speed| field("Flight", speed, "Hexes in the air.")));
    fields.extend(figure.get::<Quiver>().map(|quiver| field("Shots", quiver.left, "Arrows and bolts.")));
    fields.extend(fortunes(figure));
    if figure.is::<Hero>() {
        fields.push(field(
            "Load",
            format!("{} of {}", figure.load(), figure.capacity()),
            "Each point over Might + 2 costs a hex of Movement.",
        ));
        fields.push(field(
            "Karma",
            figure.get::<Karma>().map_or(0, |karma| karma.0),
            "Each re-rolls one set of dice, anyone's.",
        ));
        fields.push(if figure.is::<Saga>() {
            field("Mode", "Saga", "Cannot die.")
        } else {
            field("Mode", "Adventure", "Dies at -5 HP.")
        });
    }
    fields
}

pub fn of(world: &World, figure: &Combatant) -> Vec<Section> {
    let (stats, content) = (figure.stats, figure.content);
    let owned = |place, names: &[Name]| {
        names
            .iter()
            .filter_map(|&name| content.find_goods(name).ok())
            .map(|goods| item(place, goods))
            .collect::<Vec<_>>()
    };
    let natural =
        stats.natural.iter().filter_map(|&name| content.items.get(name)).map(|it| item("natural", Goods::Item(it)));
    let gear = (figure.held().map(|held| item("in hand", Goods::Item(held))))
        .chain(natural)
        .chain(owned(if stats.tailored { "tailored, worn" } else { "worn" }, stats.armor.as_slice()))
        .chain(owned("worn", &stats.worn))
        .chain(figure.packed().map(|packed| item("carried", Goods::Item(packed))))
        .chain(owned("carried", &stats.sundries));
    let abilities = stats.abilities.iter().filter_map(|&name| content.abilities.get(name)).map(ability);
    let spells = stats.spells.iter().filter_map(|&name| content.spells.get(name)).map(|spell| {
        let about = format!("{} {}", kind_of_spell(spell), spell.summary);
        Field::new(spell.name, cost(spell), [about].into_iter().chain(price(spell.kn, spell.xp)))
    });
    let kind = content.creatures.get(stats.kind).and_then(|creature| creature.about.as_ref());
    let about = figure.get::<Career>().map(|career| &career.hero.about).or(kind).filter(|about| !about.is_empty());
    let about = about.map(|about| field(stats.kind, "", about));
    let tactics = stats
        .tactics
        .and_then(|name| content.tactics.get(name))
        .map(|tactics| field(tactics.name, "", &tactics.summary));
    let sections = [
        ("Who", about.into_iter().collect()),
        ("Numbers", numbers(figure)),
        (
            "Conditions",
            portrait::badges(world, figure).into_iter().map(|badge| field(badge.name, "", badge.about)).collect(),
        ),
        ("Attacks", if figure.is::<Hero>() { attacks(figure) } else { Vec::new() }),
        ("Gear", gear.collect()),
        ("Runestones", runestones(figure)),
        ("Abilities", abilities.collect()),
        ("Spells", spells.collect()),
        ("Tactics", tactics.into_iter().collect::<Vec<_>>()),
    ];
    sections
        .into_iter()
        .filter(|(_, fields)| !fields.is_empty())
        .map(|(title, fields)| Section { title, fields })
        .collect()
}
