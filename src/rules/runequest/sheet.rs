//! A figure's sheet. Each number explains itself, and skills can be rolled from it.

use super::{
    action::Action,
    badges,
    combat::{damage_words, defense, own_bonus, proficiency},
    content::{Category, Class, Rule, School, Skill, Source, Spell, Stat, Weapon},
    fighter::{Fighter, fighters},
    magic::{self, Casting},
    state::{State, Timing},
};
use crate::battle::{Deed, Field, Player, Section, Side, Table};
use crate::files::counted;

/// Those of the computer's figures are known only to a party with the sight for it.
pub fn magic_points(figure: &Fighter) -> String {
    let (world, points) = (figure.world, figure.vitals.magic_points);
    let sees = |state| fighters(world).any(|it| it.side == Side::PARTY && it.is(state) && it.has_wits());
    match () {
        () if world.player(figure.side) == Player::Person || world.player(Side::PARTY) == Player::Computer => {
            points.to_string()
        }
        () if figure.is_spirit() || sees(State::SoulSight) => points.to_string(),
        () if sees(State::MysticVision) && points == 0 => "0".into(),
        () if sees(State::MysticVision) => format!("{} to {}", (points - 1) / 10 * 10 + 1, (points - 1) / 10 * 10 + 10),
        () => "unknown".into(),
    }
}

pub fn of(figure: &Fighter) -> Vec<Section> {
    let (sheet, content) = (figure.sheet, figure.content);
    let about = (!sheet.about.is_empty()).then(|| Field::new(sheet.name, "", [sheet.about.clone()]));
    let culture = sheet
        .culture
        .and_then(|name| content.cultures.get(name))
        .map(|it| Field::new(it.name, format!("aged {}", sheet.age), [it.about.clone()]));
    let cult = sheet.cult.and_then(|name| content.cults.get(name));
    let cult = cult.map(|it| Field::new(it.name, if sheet.priest { "priest" } else { "initiate" }, [it.about.clone()]));
    let conditions = badges::of(figure).into_iter().map(|badge| Field::new(badge.name, "", [badge.about]));
    let category = |category: Category| {
        let sum = sheet.category(content, category);
        Field::new(category.word(), format!("{:+}", sum.total()), sum.lines())
    };
    let is_person = !sheet.beast && !figure.is_spirit();
    let is_shown = |skill: &&Skill| {
        skill.source == Source::Listed
            && skill.effects.iter().all(|rule| ![Rule::Fist, Rule::Kick, Rule::Grapple].contains(rule))
            && (sheet.chances.contains_key(&skill.name)
                || (is_person && (skill.base > 0 || figure.skill(skill).total() > 0)))
    };
    let checks = figure
        .vitals
        .checks
        .iter()
        .map(|name| name.as_str())
        .chain(figure.vitals.pow_check.then_some("POW"))
        .collect::<Vec<_>>();
    Section::filled([
        ("Who", about.into_iter().chain(culture).chain(cult).collect()),
        ("Numbers", numbers(figure)),
        ("Conditions", conditions.collect()),
        ("Weapons", weapons(figure)),
        (
            "Spells",
            sheet.spells.keys().filter_map(|&name| content.spells.get(name)).map(|it| spell(figure, it)).collect(),
        ),
        ("Skills", sheet.skills_in_use(content).into_iter().filter(is_shown).map(|it| skill(figure, it)).collect()),
        ("Skill modifiers", Category::ALL.into_iter().filter(|_| is_person).map(category).collect()),
        (
            "Earned",
            (!checks.is_empty())
                .then(|| Field::new("Experience checks", "", [checks.join(", ")]))
                .into_iter()
                .collect(),
        ),
    ])
}

fn numbers(figure: &Fighter) -> Vec<Field> {
    let sheet = figure.sheet;
    let stat = |stat: Stat| {
        let changed = sheet.changes.contains_key(&stat).then(|| format!("It was {} at first.", sheet.original(stat)));
        Field::new(stat.word(), figure.stat(stat), changed)
    };
    let bonus =
        Some(sheet.damage_modifier(figure.content).to_string()).filter(|it| !it.is_empty()).unwrap_or("0".into());
    let fatigue = format!(
        "STR + CON {}, less {} ENC and {} spent. Each point below 0 costs 1%.",
        sheet.fatigue(),
        figure.enc(),
        figure.vitals.tired
    );
    let fields = [
        Field::new("HP", figure.hit_points(), ["Unconscious at 2, and dead as the round ends at 0.".into()]),
        Field::new("Full HP", sheet.hit_points(), ["The average of CON and SIZ, rounded up.".into()]),
        Field::new(
            "MP",
            magic_points(figure),
            ["As many as POW when rested. Spells spend them, and they resist spells.".into()],
        ),
        Field::new("Fatigue", figure.fatigue(), [fatigue]),
        Field::new(
            "ENC",
            figure.enc(),
            [format!("{} in arms and armor, and {} in baggage.", figure.war_gear(), sheet.baggage)],
        ),
        Field::new("Damage", bonus, ["The damage modifier, from STR + SIZ.".into()]),
        Field::new("DEX rank", figure.dex_rank(), ["It first moves or shoots on this strike rank.".into()]),
        Field::new(
            "SIZ rank",
            figure.siz_rank(),
            ["Added to a blow's strike rank, unless one of the two has moved.".into()],
        ),
        Field::new(
            "Move",
            format!("{}{}", figure.pace() / 2, if figure.pace() % 2 == 1 { ".5" } else { "" }),
            ["Cells in a strike rank.".into()],
        ),
        Field::new("Pennies", sheet.pennies, ["They pay for training.".into()]),
    ];
    Stat::ALL.into_iter().map(stat).chain(fields).collect()
}

fn weapon(figure: &Fighter, weapon: &Weapon, is_ready: bool) -> Field {
    let attack = proficiency(figure, weapon);
    let rank =
        if weapon.is_missile() { figure.dex_rank() } else { Timing::default().blow(figure, weapon.rank.into(), false) };
    let parts = [
        Some(format!("SR {rank}, attack {}", attack.total())),
        weapon.can_parry().then(|| format!("parry {}", defense::parry_chance(figure, weapon).total())),
        (weapon.is_item() && weapon.armor > 0).then(|| format!("{} AP", figure.weapon_armor(weapon))),
        (weapon.class == Class::Projectile).then(|| format!("{} shots", figure.kit.missiles)),
        (!is_ready).then(|| if figure.is_broken(weapon) { "broken" } else { "carried" }.into()),
    ];
    let value = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    Field::new(weapon.name, value, [damage_words(figure, weapon, own_bonus(figure, weapon))])
}

fn weapons(figure: &Fighter) -> Vec<Field> {
    let items = figure
        .kit
        .hands
        .iter()
        .flatten()
        .map(|item| (item, true))
        .chain(figure.kit.pack.iter().map(|item| (item, false)));
    let items = items.filter_map(|(item, is_ready)| Some((figure.content.weapons.get(item.name)?, is_ready)));
    let natural = figure
        .body
        .weapons
        .iter()
        .chain(&figure.sheet.natural)
        .filter_map(|(name, _)| figure.content.weapons.get(*name));
    let mut all: Vec<_> = items.chain(natural.map(|weapon| (weapon, true))).collect();
    all.dedup_by_key(|(weapon, is_ready)| (weapon.name, *is_ready));
    let mount =
        figure.mount().map(|it| Field::new(it.name, "ridden", [format!("{} cells in a strike rank.", it.pace)]));
    all.into_iter().map(|(it, is_ready)| weapon(figure, it, is_ready)).chain(mount).collect()
}

fn spell(figure: &Fighter, spell: &Spell) -> Field {
    let chance = Casting { caster: figure.id, spell, points: 1, boost: 0 }.chance(figure).total();
    let known = figure.sheet.spells.get(&spell.name).copied().unwrap_or(0);
    let points = match spell.school {
        School::Spirit => counted(known, "point"),
        School::Divine => format!(
            "{} of {}",
            known.saturating_sub(figure.sheet.spent.get(&spell.name).copied().unwrap_or(0)),
            counted(known, "point")
        ),
        School::Sorcery => format!("intensity to {}", magic::most_points(figure, spell)),
    };
    let subject = figure.sheet.subjects.get(&spell.name).map_or_else(String::new, |subject| format!("For: {subject}."));
    let points = if known == 1 { points.replace("points", "point") } else { points };
    Field::new(spell.name, format!("{points}, {chance}%"), [spell.about.clone(), subject])
}

fn skill(figure: &Fighter, skill: &Skill) -> Field {
    let chance = figure.tire(figure.skill(skill));
    let field = Field::new(skill.name, chance.total(), [skill.about.clone()].into_iter().chain(chance.lines()));
    Field { roll: skill.effects.contains(&Rule::Check).then(|| Deed::of(&Action::Check(skill.name))), ..field }
}
