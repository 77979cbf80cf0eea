//! What the computer would do for a hero between fights.

use bevy_ecs::prelude::*;

use super::{
    super::{
        career,
        content::{Arms, Class, Effect, Goods, Item, Score, Weapon},
        hero::{Character, Lesson},
        scores::{Combatant, combatant},
        state::{Harm, Quiver},
    },
    errands::{self, Errand},
    living,
};
use crate::{
    battle::{Aim, Flow, Id, refuse},
    files::{Name, Named},
};

const POTIONS_WANTED: usize = 1;

/// Does the one thing that is most worth doing.
pub fn advise(world: &mut World, id: Id) -> Flow {
    let (figure, hero) = (combatant(world, id)?, career::character(world, id)?);
    let alone = outfitting(&figure, &hero).into_iter().chain(shopping(&figure, &hero)).map(|errand| (errand, id));
    let mut wishes = healing(&figure).into_iter().chain(alone);
    match wishes.find(|&(errand, _)| errands::permit(world, id, errand).is_ok()) {
        Some((errand, other)) => errands::run(world, id, errand, &Aim::Figure(other)),
        None => refuse("There is nothing more that the computer would do for it."),
    }
}

/// How much a hero would like to be the one who takes something.
pub fn want(world: &World, id: Id, name: Name) -> i32 {
    let Ok(figure) = combatant(world, id) else { return 0 };
    let helps = |effect: &Effect| match *effect {
        Effect::AttackWith { arms: Arms::Class(class), .. } => figure.weapons().any(|weapon| weapon.is(class)),
        Effect::Casting(_) => !figure.stats.spells.is_empty(),
        _ => true,
    };
    let (load, most) = figure.magic_load();
    match figure.content.find_goods(name) {
        Ok(Goods::Item(Item::Weapon(weapon))) => is_better(&figure, weapon).into(),
        Ok(Goods::Item(Item::Scroll(_))) => figure.attribute(Score::Knowledge),
        Ok(Goods::Sundry(sundry)) => 10 * i32::from(sundry.effects.iter().all(helps)) + most - load,
        Ok(Goods::Stone(_)) => most - load,
        _ => -(figure.kit.pack.len() as i32),
    }
}

/// A remedy for whoever is worst off, if anyone is down to half.
fn healing(figure: &Combatant) -> Option<(Errand, Id)> {
    let world = figure.world;
    let is_hurt =
        |it: &Combatant| it.get::<Harm>().is_some_and(|harm| harm.wounds > 0) && it.hp() * 2 <= it.full_hp().total();
    let party = living(world).into_iter().filter_map(|id| combatant(world, id).ok());
    let patient = party.filter(is_hurt).min_by_key(Combatant::hp)?;
    let remedy =
        figure.held().chain(figure.packed()).find(|it| matches!(it, Item::Potion(potion) if potion.boosts == 0))?;
    Some((Errand::Use(remedy.name()), patient.id))
}

fn main_weapon(figure: &Combatant) -> Option<Weapon> {
    figure.weapons().find(|weapon| weapon.hand.is_some())
}

/// It is used just as the one in hand is, and hits harder.
fn is_better(figure: &Combatant, weapon: &Weapon) -> bool {
    let mean = |weapon: &Weapon| weapon.damage.least() + weapon.damage.most();
    let kind = |it: &Weapon| (it.class, it.two_handed, it.reach, it.focus, it.special);
    let fits = i32::from(weapon.mt) <= figure.stats.mt.into() && weapon.in_both_hands.is_none();
    fits && main_weapon(figure).is_some_and(|main| kind(&main) == kind(weapon) && mean(weapon) > mean(&main))
}

fn outfitting(figure: &Combatant, hero: &Character) -> Vec<Errand> {
    let (content, (load, most)) = (figure.content, figure.magic_load());
    let main = main_weapon(figure).map(|weapon| weapon.name);
    let mut wishes = vec![Errand::TradeArdence];
    for &name in &hero.carries {
        match (content.find_goods(name), main) {
            (Ok(Goods::Item(Item::Weapon(weapon))), Some(main)) if is_better(figure, weapon) => {
                let stones = hero.stones_in(main).iter().filter(|_| figure.hp() > 4);
                wishes.extend(stones.map(|&stone| Errand::Extract(stone, main)));
                wishes.push(Errand::Stow(main));
            }
            (Ok(Goods::Stone(_)), Some(main)) if load < most && hero.stones_in(main).is_empty() && figure.hp() > 4 => {
                wishes.push(Errand::Embed(name, main));
            }
            _ => {}
        }
    }
    let usable =
        hero.carries.iter().filter_map(|&name| content.weapon(name)).filter(|it| i32::from(it.mt) <= hero.mt.into());
    // With empty hands it goes back to the kind of weapon that it last put away.
    let last = hero.carries.iter().rev().find_map(|&name| content.weapon(name)).map_or(Class::Plain, |it| it.class);
    let best =
        usable.max_by_key(|it| (it.class == last, it.damage.least() + it.damage.most())).filter(|_| main.is_none());
    wishes.extend(best.map(|weapon| Errand::Equip(weapon.name)));
    let is_deft_enough = figure.base_ad().total() >= 4 || hero.dx > hero.mt;
    wishes.push(Errand::Learn(Lesson::Raise(if is_deft_enough { Score::Might } else { Score::Dexterity })));
    wishes.extend(study(figure, hero).map(Errand::Learn));
    wishes
}

/// A use for the XP that it started with, which no attribute can have.
fn study(figure: &Combatant, hero: &Character) -> Option<Lesson> {
    let (content, main) = (figure.content, main_weapon(figure));
    let helps = |effect: &Effect| match *effect {
        Effect::Protection(_) | Effect::Heals(_) => true,
        Effect::AttackWith { arms, .. } => main.is_some_and(|main| arms.include(&main)),
        Effect::Parry { class, .. } => main.is_some_and(|main| main.is(class)),
        Effect::EaseArmorAd(_) | Effect::EaseArmorMovement(_) => hero.armor.is_some(),
        Effect::Meditates(_) | Effect::ThrownSpells(_) => !hero.spells.is_empty(),
        _ => false,
    };
    let is_useful = |lesson: &Lesson| match *lesson {
        Lesson::Mastery(class) => main.is_some_and(|main| main.is(class)),
        Lesson::Discipline(name) => content.abilities.get(name).is_some_and(|it| it.effects.iter().any(helps)),
        _ => false,
    };
    let spare = hero.xp(content).total() - hero.xp_for_attributes(content);
    let open =
        Lesson::disciplines(content).into_iter().filter(is_useful).filter(|&it| hero.may_learn(content, it).is_ok());
    open.filter(|&lesson| hero.price(content, lesson) <= spare).max_by_key(|&lesson| hero.price(content, lesson))
}

fn shopping(figure: &Combatant, hero: &Character) -> Vec<Errand> {
    let content = figure.content;
    let weapons = || {
        content
            .all_goods()
            .filter_map(|it| if let Goods::Item(Item::Weapon(weapon)) = it { Some(weapon) } else { None })
    };
    let mut wishes = Vec::new();
    if figure.load() > figure.capacity() {
        let spares = figure.packed().filter(|item| item.load() > 0).map(Named::name);
        wishes.extend(spares.flat_map(|name| [Errand::Sell(name), Errand::Discard(name)]));
    }
    let best = weapons().filter(|weapon| is_better(figure, weapon)).max_by_key(|weapon| weapon.damage.most());
    wishes.extend(best.filter(|weapon| hero.count(weapon.name) == 0).map(|weapon| Errand::Buy(weapon.name)));
    let is_short = figure.get::<Quiver>().is_some_and(|quiver| quiver.left < 10);
    wishes.extend((is_short && figure.weapons().any(|it| it.uses_ammunition())).then_some(Errand::BuyQuiver));
    let heals = |item: &&Item| matches!(item, Item::Potion(potion) if potion.boosts == 0);
    if figure.packed().filter(heals).count() < POTIONS_WANTED {
        wishes.extend(content.items.iter().find(heals).map(|potion| Errand::Buy(potion.name())));
    }
    wishes
}
