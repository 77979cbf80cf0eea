//! Legal heroes made at random, for tests.

use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use rand_pcg::Pcg32;

use super::{Character, Governor, Power, Relic, legality::ARRAY};
use crate::{
    files::Name,
    rules::terhia::{
        content::{Attribute, Content, Kind, Piece, Rank, Sort},
        doses,
    },
};

pub fn hero(rng: &mut Pcg32, content: &Content, level: u8) -> Character {
    let class = *content.classes.iter().collect::<Vec<_>>().choose(rng).unwrap();
    let mut others: Vec<_> = Attribute::ALL.iter().copied().filter(|&it| it != class.key).collect();
    others.shuffle(rng);
    let mut hero = Character {
        attributes: [class.key].into_iter().chain(others).zip(ARRAY).collect(),
        level: 1,
        ..Character::plain(class, level)
    };
    let has_elements = hero.pool(content).any(|entry| entry.element.is_some());
    for reached in 1..=level {
        hero.level = reached;
        hero.discipline = hero
            .discipline
            .or((has_elements && hero.rank() >= Rank::Master).then(|| *Kind::ELEMENTS.choose(rng).unwrap()));
        // The newest pool is likelier, so that the highest abilities are met.
        while let Some(entry) = hero
            .pool(content)
            .filter(|it| hero.may_pick(content, it).is_ok())
            .collect::<Vec<_>>()
            .sample(rng, 4)
            .max_by_key(|it| it.rank)
        {
            hero.picks.push(entry.name);
        }
        while let Some(entry) =
            content.of_sort(Sort::Talent).filter(|it| hero.may_take_talent(it).is_ok()).collect::<Vec<_>>().choose(rng)
        {
            hero.talents.push(entry.name);
        }
        while let Some(&&attribute) =
            Attribute::ALL.iter().filter(|&&it| hero.may_raise(it).is_ok()).collect::<Vec<_>>().choose(rng)
        {
            hero.increases.push(attribute);
        }
    }
    let properties: Vec<Name> = doses::known(content, hero.rank()).map(|entry| entry.name).collect();
    let mixes = (0..8).map(|_| properties.sample(rng, 2).copied().collect::<Vec<_>>());
    hero.doses =
        mixes.filter(|dose| hero.prepares(content)[0] && hero.check_dose(content, dose).is_ok()).take(3).collect();
    hero.outfit(*Rank::ALL[..=hero.rank() as usize].choose(rng).unwrap());
    let (power, governor) = (*Power::all().choose(rng).unwrap(), *Governor::ALL.choose(rng).unwrap());
    let seat = (hero.tier(Piece::Trinket) > Rank::Novice).then_some(Piece::Trinket);
    hero.relics.push(Relic { name: Name::new("Tooth"), rank: Rank::Guru, power, governor, seat, sinks: rng.random() });
    hero.career.marks = rng.random_range(0..10);
    hero
}
