//! What a hero does for itself: learning, trading, changing gear and setting runestones.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    super::{
        career,
        content::{Content, Goods, Item},
        disciplines::minions,
        health,
        hero::{Character, Lesson, QUIVER},
        items,
        magic::lasting,
        state::*,
    },
    change, living, refusal, respite, spells,
};
use crate::{
    battle::{Aim, Flow, Id, Narrator, Out, Refusal, Table, Tone, refuse},
    files::Name,
};

pub const ARDENCE_TO_A_KARMA: u8 = 3;
pub const QUIVER_PRICE: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Errand {
    Learn(Lesson),
    TradeArdence,
    Buy(Name),
    BuyQuiver,
    Sell(Name),
    /// A tailored suit, to be fetched at the next Recovery.
    Order(Name),
    /// The same, made from one that it hands in.
    Tailor(Name),
    Equip(Name),
    Stow(Name),
    Discard(Name),
    Give(Name),
    /// A runestone, and the item.
    Embed(Name, Name),
    Extract(Name, Name),
    Use(Name),
    Cast(Name),
    /// A spell, and the kind of foe that it is to make a zombie of.
    Raise(Name, Name),
    Saga(bool),
    Release,
    /// Ends the spell on its zombie.
    LayToRest,
}

pub fn resale(goods: Goods, hero: &Character) -> Option<u32> {
    let price = match goods {
        Goods::Armor(suit) if hero.tailored == Some(suit.name) && hero.count(suit.name) == 1 => suit.tailored,
        _ => goods.price(),
    };
    price.map(|price| u32::from(price) / 5)
}

impl Errand {
    /// In gold.
    pub fn price(self, content: &Content) -> Result<u32, String> {
        let unsold = |name| format!("no merchant has a {name}");
        Ok(match self {
            Self::Buy(name) => content.find_goods(name)?.price().ok_or_else(|| unsold(name))?.into(),
            Self::BuyQuiver => QUIVER_PRICE,
            Self::Order(name) => content.armor.find(name)?.tailored.ok_or_else(|| unsold(name))?.into(),
            Self::Tailor(name) => Self::Order(name).price(content)?.saturating_sub(Self::Buy(name).price(content)?),
            _ => 0,
        })
    }

    fn is_trade(self) -> bool {
        matches!(self, Self::Buy(_) | Self::BuyQuiver | Self::Sell(_) | Self::Order(_) | Self::Tailor(_))
    }

    /// What it makes of the hero's own file, and what the log then says that the hero does.
    fn apply(self, hero: &mut Character, content: &Content) -> Result<String, String> {
        let price = self.price(content)?;
        let part_with = |hero: &mut Character, name| {
            let stones = hero.stones_in(name).first().filter(|_| hero.count(name) == 1).copied();
            stones.map_or_else(|| hero.lose(name).map(drop), |stone| Err(format!("take the {stone} out of it first")))
        };
        Ok(match self {
            Self::Learn(lesson) => {
                hero.may_learn(content, lesson)?;
                let xp = hero.price(content, lesson);
                hero.learn(content, lesson);
                let verb = match lesson {
                    Lesson::Raise(_) => "raises",
                    Lesson::Karma => "buys 1",
                    _ => "learns",
                };
                format!("{verb} {} for {xp} XP", lesson.name())
            }
            Self::TradeArdence => {
                hero.has_room_for(content, Lesson::Karma)?;
                let left = hero.ardence.checked_sub(ARDENCE_TO_A_KARMA);
                (hero.ardence, hero.karma) =
                    (left.ok_or(format!("a Karma takes {ARDENCE_TO_A_KARMA} Ardence"))?, hero.karma + 1);
                format!("turns {ARDENCE_TO_A_KARMA} Ardence into 1 Karma")
            }
            Self::Buy(name) => {
                hero.gain(content, name)?;
                hero.equip_if_free(content, name);
                format!("buys the {name} for {price} gold")
            }
            Self::BuyQuiver => {
                hero.ammunition = Some(hero.ammunition.unwrap_or(QUIVER).saturating_add(QUIVER));
                format!("buys a quiver for {price} gold")
            }
            Self::Sell(name) => {
                let gold = resale(content.find_goods(name)?, hero).ok_or("no merchant will name a price for that")?;
                part_with(hero, name)?;
                hero.gold = hero.gold.saturating_add(gold);
                format!("sells the {name} for {gold} gold")
            }
            Self::Order(_) | Self::Tailor(_) if hero.ordered.is_some() => {
                return Err("one suit is on order already".into());
            }
            Self::Order(name) | Self::Tailor(name) => {
                if self == Self::Tailor(name) {
                    part_with(hero, name)?;
                }
                hero.ordered = Some(name);
                format!("pays {price} gold for tailored {name}, to be ready at the next Recovery")
            }
            Self::Equip(name) => hero.equip(content, name).map(|()| format!("takes the {name} out of the pack"))?,
            Self::Stow(name) => hero.stow(content, name).map(|()| format!("packs the {name} away"))?,
            Self::Discard(name) => part_with(hero, name).map(|()| format!("leaves the {name} behind"))?,
            Self::Give(name) => hero.lose(name).map(|_| format!("hands over the {name}"))?,
            Self::Embed(stone, item) => hero
                .embed(content, stone, item)
                .map(|()| format!("sets the {stone} in the {item}, for 1 Exhaustion"))?,
            Self::Extract(stone, item) => hero
                .extract(content, stone, item)
                .map(|()| format!("draws the {stone} out of the {item}, for 1 Exhaustion"))?,
            Self::Use(name) => hero.lose(name).map(|_| format!("brings out the {name}"))?,
            Self::LayToRest => format!("lays the {} to rest", hero.zombie.take().ok_or("it has no zombie")?.was),
            Self::Cast(name) | Self::Raise(name, _) => format!("casts {name}"),
            Self::Saga(is_on) => {
                hero.saga = Some(is_on);
                format!("plays in {} Mode", if is_on { "Saga" } else { "Adventure" })
            }
            Self::Release => format!("lets the {} go", hero.companion.take().ok_or("it has no animal")?.0),
        })
    }
}

pub fn purse(world: &World) -> u32 {
    living(world)
        .into_iter()
        .filter_map(|id| world.of::<Career>(id))
        .fold(0, |sum, it| it.hero.gold.saturating_add(sum))
}

pub(super) fn afford(world: &World, price: u32) -> Result<(), Refusal> {
    match purse(world) {
        gold if gold < price => refuse(format!("That takes {price} gold, and the party has {gold}.")),
        _ => Ok(()),
    }
}

/// Friends make up what the payer lacks.
pub(super) fn pay(world: &mut World, payer: Id, mut owed: u32) {
    let mut payers = living(world);
    payers.sort_by_key(|&id| id != payer);
    for id in payers {
        if owed > 0 {
            change(world, id, |hero, _| {
                (hero.gold, owed) = (hero.gold.saturating_sub(owed), owed.saturating_sub(hero.gold))
            });
        }
    }
}

/// The hero as it would be afterwards, and the words for it.
pub fn permit(world: &World, id: Id, errand: Errand) -> Result<(Character, String), Refusal> {
    let (mut hero, respite) = (career::character(world, id)?, respite(world));
    let is_about_karma = matches!(errand, Errand::Learn(Lesson::Karma) | Errand::TradeArdence);
    // Friends can reach into the pack of one who lies senseless.
    let needs_no_wits = is_about_karma || matches!(errand, Errand::Give(_) | Errand::Use(_) | Errand::Saga(_));
    match errand {
        _ if hero.dead => {
            return refuse(format!("{} is dead. A replacement can take over this gear and gold.", hero.name));
        }
        _ if respite.is_none() && !is_about_karma => return refuse("That is done between fights."),
        _ if world.has::<Out>(id) && !needs_no_wits => return refuse(format!("{} is unconscious.", hero.name)),
        _ if errand.is_trade() && !respite.is_some_and(Respite::is_recovery) => {
            return refuse("There are merchants only at a Recovery.");
        }
        Errand::Embed(..) if respite == Some(Respite::Road) => {
            return refuse("A runestone is set at a Rest or a Recovery.");
        }
        Errand::BuyQuiver if !world.has::<Quiver>(id) => return refuse("Ammunition is not being counted."),
        Errand::Use(name) if !matches!(world.resource::<Content>().items.get(name), Some(Item::Potion(_))) => {
            return refuse("That is not a potion.");
        }
        Errand::Cast(name) => spells::permit(world, id, name)?,
        Errand::Raise(name, corpse) => spells::may_raise(world, id, name, corpse)?,
        _ => {}
    }
    let words = errand.apply(&mut hero, world.resource()).map_err(refusal)?;
    afford(world, errand.price(world.resource()).map_err(refusal)?)?;
    Ok((hero, words))
}

pub fn run(world: &mut World, id: Id, errand: Errand, aim: &Aim) -> Flow {
    let (hero, words) = permit(world, id, errand)?;
    let other = if let Aim::Figure(other) = *aim { other } else { id };
    let say = |world: &mut World, words: &str| world.say(Tone::Plain, |world| format!("{} {words}.", world.name(id)));
    match errand {
        Errand::Cast(name) => return spells::cast(world, id, name, other),
        Errand::Raise(name, corpse) => return spells::raise(world, id, name, corpse),
        Errand::Give(name) => {
            let taker = receive(world, id, name, other)?;
            career::rewrite(world, id, hero);
            career::rewrite(world, other, taker);
            say(world, &format!("{words} to {}", world.name(other)));
        }
        Errand::Use(name) => {
            let Some(&Item::Potion(potion)) = world.resource::<Content>().items.get(name) else { return Ok(()) };
            if world.has::<Dead>(other) || world.side(other) != world.side(id) {
                return refuse("It would do that one no good.");
            } else if potion.boosts == 0 && world.of::<Harm>(other).is_none_or(|harm| harm.wounds == 0) {
                return refuse("That one has no wounds to heal.");
            }
            career::rewrite(world, id, hero);
            items::take_potion(world, id, &potion, other)?;
        }
        // In a fight the figure must keep all else that has happened to it.
        _ if respite(world).is_none() => {
            world.put(id, Karma(hero.karma + u8::from(hero.inspired)));
            if let Some(Career { hero: kept, .. }) = world.edit(id) {
                (kept.karma, kept.inspired, kept.ardence, kept.other_xp) =
                    (hero.karma, hero.inspired, hero.ardence, hero.other_xp);
            }
            say(world, &words);
        }
        _ => {
            say(world, &words);
            career::rewrite(world, id, hero);
            pay(world, id, errand.price(world.resource()).map_err(refusal)?);
            health::exhaust(world, id, matches!(errand, Errand::Embed(..) | Errand::Extract(..)).into());
            let bond = [(Errand::Release, Bond::Friendship), (Errand::LayToRest, Bond::Undeath)]
                .into_iter()
                .find(|it| it.0 == errand);
            if let Some(servant) = bond.and_then(|(_, bond)| minions::of(world, id, bond)) {
                world.destroy(servant);
                lasting::end_those(world, |spell, _| spell.on == servant);
            }
        }
    }
    Ok(())
}

/// The taker, as it would be with the thing and its runestones.
fn receive(world: &World, giver: Id, name: Name, taker: Id) -> Result<Character, Refusal> {
    let stones = career::character(world, giver)?.lose(name).map_err(refusal)?;
    let mut hero = career::character(world, taker)?;
    if taker == giver || hero.dead {
        return refuse("Pick another of the living heroes.");
    } else if !stones.is_empty() && !hero.stones_in(name).is_empty() {
        return refuse(format!("{} has a {name} with runestones already.", hero.name));
    }
    hero.gain(world.resource(), name).map_err(refusal)?;
    hero.runestones.extend((!stones.is_empty()).then_some((name, stones)));
    Ok(hero)
}
