//! Tools and things to wear, and all that can be owned under one name (Pericle, "Equipping Items" and "Trade & Commerce").

use serde::Deserialize;

use super::{Armor, Class, Content, Effect, Item, Runestone};
use crate::files::{Name, Named, suggestion};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Slot {
    Head,
    Neck,
    Person,
    Back,
    Waist,
    Hands,
    Arms,
    Fingers,
    Feet,
}

impl Slot {
    pub fn room(self) -> usize {
        match self {
            Self::Person => 3,
            Self::Fingers => 2,
            _ => 1,
        }
    }

    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sundry {
    pub name: Name,
    pub summary: String,
    /// Where it must be worn to work. Without one, it is enough to carry it.
    #[serde(default)]
    pub slot: Option<Slot>,
    /// It counts toward Magic Item Capacity.
    #[serde(default)]
    pub magic: bool,
    /// It takes hands, which a fight does not leave free.
    #[serde(default)]
    pub only_outside: bool,
    #[serde(default)]
    pub price: Option<u16>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy)]
pub enum Goods<'c> {
    Item(&'c Item),
    Armor(&'c Armor),
    Stone(&'c Runestone),
    Sundry(&'c Sundry),
}

impl Goods<'_> {
    pub fn name(self) -> Name {
        match self {
            Self::Item(item) => item.name(),
            Self::Armor(armor) => armor.name,
            Self::Stone(stone) => stone.name,
            Self::Sundry(sundry) => sundry.name,
        }
    }

    pub fn price(self) -> Option<u16> {
        match self {
            Self::Item(Item::Weapon(weapon)) => weapon.price,
            Self::Item(Item::Shield(shield)) => shield.price,
            Self::Item(Item::Potion(potion)) => potion.price,
            Self::Item(Item::Scroll(_)) => None,
            Self::Armor(armor) => armor.price,
            Self::Stone(stone) => stone.price,
            Self::Sundry(sundry) => sundry.price,
        }
    }
}

impl Content {
    pub fn all_goods(&self) -> impl Iterator<Item = Goods<'_>> {
        let is_natural = |item: &&Item| matches!(item, Item::Weapon(weapon) if weapon.class == Class::Natural);
        let items = self.items.iter().filter(move |item| !is_natural(item)).map(Goods::Item);
        items
            .chain(self.armor.iter().map(Goods::Armor))
            .chain(self.runestones.iter().map(Goods::Stone))
            .chain(self.sundries.iter().map(Goods::Sundry))
    }

    pub fn find_goods(&self, name: Name) -> Result<Goods<'_>, String> {
        if self.weapon(name).is_some_and(|weapon| weapon.class == Class::Natural) {
            return Err(format!("{name} is a natural weapon: list it under \"natural\""));
        }
        let found = (self.items.get(name).map(Goods::Item))
            .or_else(|| self.armor.get(name).map(Goods::Armor))
            .or_else(|| self.runestones.get(name).map(Goods::Stone))
            .or_else(|| self.sundries.get(name).map(Goods::Sundry));
        found.ok_or_else(|| {
            let hint = suggestion(name.as_str(), self.all_goods().map(|goods| goods.name().as_str()));
            format!("unknown weapon or item \"{name}\"{hint}")
        })
    }

    pub fn wearable(&self, name: Name) -> Result<Slot, String> {
        self.sundries.find(name)?.slot.ok_or_else(|| format!("{name} is not worn: list it under \"carries\""))
    }
}
