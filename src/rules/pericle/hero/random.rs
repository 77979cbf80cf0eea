//! Legal heroes made at random, through the same checks as the builder's.

use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::{
    super::content::{AbilityKind, Content, Goods, Item, Score},
    Character, Lesson, STARTING_POINTS,
};
use crate::files::Name;

/// With so much XP of adventuring behind it, and loot to match.
pub fn hero(rng: &mut Pcg32, content: &Content, name: &str, earned_xp: u16) -> Character {
    let ancestries: Vec<_> = content.abilities.iter().filter(|it| it.kind == AbilityKind::Ancestry).collect();
    let ancestry = ancestries.choose(rng).unwrap().name;
    let mut hero = Character { ancestry, earned_xp, seasoned: earned_xp > 0, ..Character::blank(Name::new(name)) };
    (0..STARTING_POINTS).for_each(|_| *hero.attribute_mut(*Score::ATTRIBUTES.choose(rng).unwrap()) += 1);
    let learn =
        |hero: &mut Character, lesson| hero.may_learn(content, lesson).map(|()| hero.learn(content, lesson)).is_ok();
    (0..(earned_xp / 12).min(8)).for_each(|_| _ = learn(&mut hero, Lesson::Raise(Score::Knowledge)));
    (0..earned_xp / 32).for_each(|_| _ = learn(&mut hero, Lesson::Raise(Score::ATTRIBUTES[rng.random_range(0..2)])));
    let others: Vec<_> = Score::SKILLS.map(Lesson::Raise).into_iter().chain([Lesson::Karma]).collect();
    let (lists, magic) = ([Lesson::disciplines(content), Lesson::spells(content), others], rng.random_range(0..4));
    for nth in 0..120 {
        let list = if nth % 20 == 19 { 2 } else { usize::from(rng.random_range(0..4) < magic) };
        learn(&mut hero, *lists[list].choose(rng).unwrap());
    }
    let is_fit = |goods: &Goods| match goods {
        Goods::Item(Item::Weapon(weapon)) => weapon.mt as i8 <= hero.mt,
        Goods::Item(Item::Scroll(_)) => rng.random_ratio(1, 10),
        _ => true,
    };
    let goods: Vec<Name> = content.all_goods().filter(is_fit).map(Goods::name).collect();
    let weapons: Vec<Name> = goods.iter().copied().filter(|&name| content.weapon(name).is_some()).collect();
    for nth in 0..4 + earned_xp / 40 {
        let (name, mut after) = (*if nth == 0 { &weapons } else { &goods }.choose(rng).unwrap(), hero.clone());
        if after.gain(content, name).is_ok() {
            after.equip_if_free(content, name);
            after.holds.first().copied().map(|weapon| after.embed(content, name, weapon));
            hero = if after.faults(content).is_empty() { after } else { hero };
        }
    }
    hero
}
