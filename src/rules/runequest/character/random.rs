//! Legal adventurers of every kind, for the tests to fight.

use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::{
    super::content::{Category, Class, Content, School, Stat, Weapon},
    Character, Habit,
};

pub fn adventurer(rng: &mut Pcg32, content: &Content) -> Character {
    let mut it = Character { seasoned: true, age: rng.random_range(Character::AGES), ..Character::default() };
    for stat in Stat::ALL {
        *it.original_mut(stat) = rng.random_range(stat.dice().least().max(6)..=18) as u8;
    }
    let culture = *content.cultures.iter().collect::<Vec<_>>().choose(rng).unwrap();
    let may_study = it.category(content, Category::Magic).total() > 0;
    let schools: Vec<_> = culture.schools.iter().filter(|&&school| may_study || school != School::Sorcery).collect();
    (it.culture, it.school) = (Some(culture.name), **schools.choose(rng).unwrap());
    if it.school == School::Divine {
        it.cult = content.cults.iter().collect::<Vec<_>>().choose(rng).map(|cult| cult.name);
    }
    (it.habit, it.thrusts, it.missiles) = (*Habit::ALL.choose(rng).unwrap(), rng.random(), rng.random_range(0..20));
    let items: Vec<&Weapon> = content.weapons.iter().filter(|weapon| weapon.is_item()).collect();
    let first = **items.choose(rng).unwrap();
    let second = items.choose(rng).filter(|second| !first.needs_both_hands() && !second.needs_both_hands());
    let shield = items.iter().find(|it| it.class == Class::Shield).filter(|_| !first.needs_both_hands());
    it.holds = [first.name].into_iter().chain(second.or(shield).map(|it| it.name)).collect();
    it.carries = items.sample(rng, 2).map(|weapon| weapon.name).collect();
    it.armor = content.armor.iter().take(8).collect::<Vec<_>>().choose(rng).map(|armor| armor.name);
    it.mount = content.mounts.iter().next().map(|mount| mount.name).filter(|_| rng.random_ratio(1, 6));
    let keep_if_legal = |it: &mut Character, change: &mut dyn FnMut(&mut Character)| {
        let mut changed = it.clone();
        change(&mut changed);
        if changed.faults(content).is_empty() {
            *it = changed;
        }
    };
    let spells: Vec<_> = content.spells.iter().collect();
    for spell in spells.sample(rng, 14).collect::<Vec<_>>() {
        keep_if_legal(&mut it, &mut |it| {
            let times = if spell.varies && spell.school != School::Sorcery { rng.random_range(1..=3) } else { 1 };
            it.spells.insert(spell.name, spell.points * times);
            it.subjects.extend(content.subjects(spell.subject).choose(rng).map(|&subject| (spell.name, subject)));
        });
    }
    let mut skills = it.skills_in_use(content);
    skills.retain(|skill| skill.about.is_empty() || skill.effects.len() != 1);
    for _ in 0..10 {
        let skill = skills.choose(rng).unwrap().name;
        keep_if_legal(&mut it, &mut |it| *it.skills.entry(skill).or_default() += 25);
        *it.earned.entry(skills.choose(rng).unwrap().name).or_default() += rng.random_range(0..70);
    }
    it
}
