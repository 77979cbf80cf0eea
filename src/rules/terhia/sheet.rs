//! A figure's sheet, in the order of §16. Each number explains itself.

use super::{
    content::{Attribute, Class, Content, Defense, Entry, Grade, Piece, Rank, Sort, Stat, Via},
    doing::Occasion,
    doses,
    fighter::Fighter,
    hero::{Character, PROOFS_TO_A_LEVEL, TRACKS},
    joins, portrait,
    state::{Hero, Stock},
};
use crate::battle::{Field, Section, Sum};
use crate::files::counted;

fn summed(label: &str, sum: &Sum) -> Field {
    Field::new(label, sum.total(), sum.lines())
}

fn signed(label: &str, sum: &Sum) -> Field {
    Field::new(label, format!("{:+}", sum.total()), sum.lines())
}

fn worded(label: &str, words: impl ToString) -> Option<Field> {
    Some(words.to_string()).filter(|words| !words.trim().is_empty()).map(|words| Field::new(label, "", [words]))
}

/// What its levels have given that it has not spent.
pub fn unspent(hero: &Character, content: &Content) -> Option<String> {
    let left = hero.left_to_choose(content).into_iter().zip(["pick", "talent", "attribute point"]);
    let words: Vec<_> = left.filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)).collect();
    (!words.is_empty()).then(|| words.join(", "))
}

pub fn of(figure: &Fighter) -> Vec<Section> {
    let (content, profile) = (figure.content, figure.profile);
    let hero =
        figure.get::<Hero>().and_then(|hero| Some((&*hero.character, content.classes.get(hero.character.class)?)));
    let about = content
        .foes
        .get(profile.is)
        .map(|foe| &foe.about)
        .or(content.summons.get(profile.is).map(|it| &it.about))
        .or(hero.map(|(hero, _)| &hero.about));
    let conditions = portrait::badges(figure).into_iter().map(|badge| Field::new(badge.name, "", [badge.about]));
    let of_hero = |fields: fn(&Fighter, &Character, &Class) -> Vec<Field>| {
        hero.map_or_else(Vec::new, |(hero, class)| fields(figure, hero, class))
    };
    let sections = [
        ("Who", vec![Field::new(portrait::title(figure), "", about.cloned())]),
        ("Numbers", numbers(figure)),
        ("Attributes", of_hero(attributes)),
        ("Conditions now", conditions.collect()),
        ("Class", of_hero(class)),
        ("Abilities", abilities(figure)),
        ("Kit", [weapons(figure), of_hero(kit)].into_iter().flatten().collect()),
        ("The Ledger", of_hero(ledger)),
        ("Identity", of_hero(|figure, hero, _| identity(figure.content, hero))),
        ("Standing, tongues and coin", of_hero(|figure, hero, _| standing(figure.content, hero))),
    ];
    Section::filled(sections)
}

fn numbers(figure: &Fighter) -> Vec<Field> {
    let (plain, rank) = (Occasion::default(), figure.profile.rank);
    let speed = figure.sum(Stat::Speed, plain);
    let mut fields = vec![
        Field::new(figure.vigor_word(), figure.vigor(), []),
        summed("Full Vigor", &figure.vigor_sum()),
        summed("Guard", &figure.plain_defense(Defense::Guard)),
        summed("Ward", &figure.plain_defense(Defense::Ward)),
        summed("Speed", &speed.clone().plus(figure.speed() - speed.total(), "Slowed", "§8.2")),
        signed("Attack", &figure.sum(Stat::Attack, plain)),
        signed("Initiative", &figure.sum(Stat::Initiative, plain)),
        Field::new("Fortified", figure.stacks(super::content::Condition::Fortified), []),
    ];
    if figure.capacity().total() > 0 || figure.is::<Hero>() {
        fields.extend([
            Field::new("Strain", figure.strain(), ["It is full again after a Breather.".into()]),
            summed("Capacity", &figure.capacity()),
        ]);
    }
    if figure.profile.grade == Grade::Hero {
        let mut strike = figure.plain_doing("Strike");
        (strike.act.via, strike.act.is_weapon) = (Via::Plain, true);
        let (from, rate) = figure.crits(strike.on(None));
        fields.extend([
            Field::new(figure.resource_name(), figure.resource(), [format!("It can have {}.", figure.cap(None))]),
            Field::new("Marks", figure.vitals.marks, ["They never go away.".into()]),
            Field::new("Tempo", figure.tempo(), ["Actions in a turn.".into()]),
            Field::new("Cleave count", figure.cleave_count(), []),
            Field::new("Rank Bonus", format!("{:+}", rank.bonus()), []),
            Field::new("Rank Die", format!("d{}", rank.die()), []),
            Field::new("Crit from", from, ["With its Strike and Core.".into()]),
            Field::new("Crit Rate", format!("×{rate}"), []),
        ]);
    }
    fields
}

fn attributes(_: &Fighter, hero: &Character, class: &Class) -> Vec<Field> {
    let score = |&it: &Attribute| Field::new(it, hero.score(it), (it == class.key).then(|| "This is its Key.".into()));
    let modifier = |&it: &Attribute| Field::new(format!("{it} mod."), format!("{:+}", hero.modifier(it)), []);
    Attribute::ALL.iter().map(score).chain(Attribute::ALL.iter().map(modifier)).collect()
}

fn class(figure: &Fighter, hero: &Character, class: &Class) -> Vec<Field> {
    let moon = class.moon.map_or_else(String::new, |moon| format!(" Its moon is {moon}."));
    let fields = [
        Some(Field::new(
            class.name,
            hero.rank(),
            [format!("{} ({}), {}.{moon}", class.school, class.art, class.ethos)],
        )),
        Some(Field::new(
            "Proofs",
            format!("{} of {PROOFS_TO_A_LEVEL}", hero.career.proofs),
            [if hero.career.has_gate { "The gate to the next rank is open.".into() } else { String::new() }],
        )),
        figure.content.entries.get(class.name).and_then(|entry| worded(class.resource.as_str(), &entry.about)),
        hero.discipline.and_then(|element| worded("Sub-discipline", element)),
        unspent(hero, figure.content).and_then(|left| worded("Still to choose", left)),
    ];
    fields.into_iter().flatten().collect()
}

fn abilities(figure: &Fighter) -> Vec<Field> {
    let profile = figure.profile;
    let names = profile
        .deeds
        .iter()
        .chain(&profile.bench)
        .chain(&profile.passives)
        .copied()
        .chain(profile.watches.iter().filter_map(|it| it.1));
    let mut entries: Vec<&Entry> =
        names.filter_map(|name| figure.content.entries.get(name)).chain(joins::known_to(figure)).collect();
    entries.retain(|entry| !matches!(entry.sort, Sort::Basic | Sort::Heroic | Sort::Class | Sort::Adaptation));
    entries.sort_by_key(|entry| {
        (![Sort::Core, Sort::Reading].contains(&entry.sort), entry.sort as u8, entry.rank, entry.name)
    });
    entries.dedup_by_key(|entry| entry.name);
    let price = |entry: &Entry| match entry.sort {
        Sort::Talent | Sort::Reading | Sort::Join => format!("{:?}", entry.sort),
        Sort::Core => format!("Core · {}", entry.price(figure.resource_name())),
        _ => entry.price(figure.resource_name()),
    };
    entries.into_iter().map(|entry| Field::new(entry.name, price(entry), [entry.about.clone()])).collect()
}

fn weapons(figure: &Fighter) -> Vec<Field> {
    let doing = figure.plain_doing("Strike");
    let weapon = |weapon: &super::content::Weapon| {
        let damage = figure.strike_damage(weapon, 0, false);
        let dice = super::asking::dice_of(figure.world, &doing, damage).and(crate::battle::Dice::flat(doing.flat(
            figure.world,
            damage,
            None,
        )));
        let span = weapon.range.map_or_else(
            || format!("reach {}", figure.reach(weapon, Occasion::default())),
            |range| format!("range {range}"),
        );
        let twice = if figure.strikes_twice() { " Twice in a Strike Action." } else { "" };
        Field::new(
            weapon.name,
            span,
            [format!("{dice} {} against {}.{twice}", damage.kind.unwrap_or_default(), weapon.against)],
        )
    };
    [figure.profile.weapon].iter().chain(&figure.profile.sidearm).map(weapon).collect()
}

fn kit(figure: &Fighter, hero: &Character, class: &Class) -> Vec<Field> {
    let (content, stock) = (figure.content, figure.get::<Stock>().cloned().unwrap_or_default());
    let armor = format!("{}{}", hero.armor(class), if hero.has_shield(class) { ", and a shield" } else { "" });
    let pieces = Piece::ALL.into_iter().filter_map(|piece| {
        Some(Field::new(piece.word(), hero.tier(piece), [hero.intrinsic(piece, content)?.0.clone()]))
    });
    let relics = hero
        .relics
        .iter()
        .map(|relic| Field::new(relic.name, relic.seat.map_or("not seated", Piece::word), [relic.describe(content)]));
    let prepared = [
        hero.resists.filter(|_| hero.tier(Piece::Chest) == Rank::Guru).and_then(|it| worded("The chest resists", it)),
        worded("Doses at hand", stock.doses.iter().map(|dose| doses::label(dose)).collect::<Vec<_>>().join("; ")),
        worded("Primed Devices", stock.primed.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(", ")),
        hero.companion.and_then(|name| worded("Companion", name)),
        worded("Trades and crafts", &hero.identity.trade),
    ];
    worded("Armor", armor).into_iter().chain(pieces).chain(relics).chain(prepared.into_iter().flatten()).collect()
}

fn ledger(figure: &Fighter, hero: &Character, class: &Class) -> Vec<Field> {
    let stages = class
        .stages
        .iter()
        .zip(["3 Marks: it shows", "6: Vigor -5", "8: Capacity -2", "10: the End"])
        .map(|(name, what)| format!("{name} ({what})."));
    let stage = figure.stage().map_or_else(|| "none yet".into(), |(number, name)| format!("Stage {number}, {name}"));
    [Field::new("Cost stage", stage, stages)].into_iter().chain(worded("The End", &hero.identity.end)).collect()
}

fn identity(content: &Content, hero: &Character) -> Vec<Field> {
    let who = &hero.identity;
    let fields = [
        worded("Full name", &who.full_name),
        worded("Registry name", &who.registry_name),
        worded("Introduction", &who.introduction),
        who.culture(content).and_then(|culture| worded("Culture", culture.name)),
        who.homeland(content).and_then(|(name, _)| worded("Homeland", name)),
        worded("Born at", &who.born_at),
        who.household(content).and_then(|household| worded("Household", household.name)),
        who.born.and_then(|(day, phase, year)| worded("Born", format!("{day} {phase} {year}"))),
        worded("Trained at", &who.trained_at),
        worded("God", &who.god),
    ];
    fields.into_iter().flatten().collect()
}

fn standing(content: &Content, hero: &Character) -> Vec<Field> {
    let (who, (status, tracks), (seals, gilts)) = (&hero.identity, hero.standing(content), hero.identity.coin(content));
    let culture = who.culture(content);
    let common = format!("Common Tongue at {}", if hero.has_common_tongue(content) { "Full" } else { "Market" });
    let tongues = [
        culture.map(|it| format!("{} at Full", it.name)),
        Some(common),
        who.neighbor.map(|name| format!("{name} at Market")),
    ];
    let fields = [
        who.charter(content).and_then(|charter| worded("Charter of record", charter.name)),
        status.and_then(|status| {
            worded(
                "Registry status",
                who.grade.map_or_else(|| status.to_string(), |grade| format!("{status}, at {grade}")),
            )
        }),
        who.faction
            .and_then(|name| content.factions.get(name))
            .and_then(|it| worded("Faction", format!("Member of the {} ({})", it.name, it.ethos))),
        worded(
            "Tracks",
            TRACKS.iter().zip(tracks).map(|(track, count)| format!("{track} {count}")).collect::<Vec<_>>().join(", "),
        ),
        worded("Tongues", tongues.into_iter().flatten().collect::<Vec<_>>().join(", ")),
        culture.and_then(|it| worded("The word it holds", &it.word)),
        culture.and_then(|it| worded("The laws it carries", it.laws.map(|law| law.as_str()).join(", "))),
        worded("Coin", format!("{}, {}", counted(seals, "seal"), counted(gilts, "gilt"))),
        worded("Kind", &who.kind),
        worded("Debts", &who.debts),
    ];
    fields.into_iter().flatten().collect()
}
