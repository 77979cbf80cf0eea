//! Gaining, losing, wearing and wielding things between fights (Pericle, "Hero Item Capacities").

use super::{
    super::content::{Content, Goods, Item, MOST_STONES, Slot},
    Character,
};
use crate::files::Name;

/// Arrows or bolts.
pub const QUIVER: u16 = 20;
pub const MOST_SLUNG: usize = 2;
pub const MOST_CARRIED: usize = 100;

fn remove(list: &mut Vec<Name>, name: Name) -> bool {
    list.iter().rposition(|&it| it == name).map(|index| list.remove(index)).is_some()
}

fn is_two_handed(content: &Content, name: Name) -> bool {
    content.weapon(name).is_some_and(|weapon| weapon.two_handed)
}

impl Character {
    pub fn count(&self, name: Name) -> usize {
        self.holds.iter().chain(&self.armor).chain(&self.worn).chain(&self.carries).filter(|&&it| it == name).count()
    }

    pub fn slung(&self, content: &Content) -> usize {
        self.carries.iter().filter(|&&name| is_two_handed(content, name)).count()
    }

    pub fn wearing(&self, content: &Content, slot: Slot) -> impl Iterator<Item = Name> {
        self.worn.iter().copied().filter(move |&name| content.wearable(name) == Ok(slot))
    }

    /// Into its pack.
    pub fn gain(&mut self, content: &Content, name: Name) -> Result<(), String> {
        let name = content.find_goods(name)?.name();
        if self.carries.len() >= MOST_CARRIED {
            return Err(format!("a pack holds at most {MOST_CARRIED} things"));
        } else if is_two_handed(content, name) && self.slung(content) >= MOST_SLUNG {
            return Err(format!("a hero can sling at most {MOST_SLUNG} two-handed weapons"));
        }
        self.carries.push(name);
        Ok(())
    }

    /// A spare goes before one in use. With the last of its name go its runestones, which are given back.
    pub fn lose(&mut self, name: Name) -> Result<Vec<Name>, String> {
        let was_had = remove(&mut self.carries, name)
            || remove(&mut self.holds, name)
            || remove(&mut self.worn, name)
            || self.armor.take_if(|armor| *armor == name).is_some();
        if !was_had {
            return Err(format!("{} has no {name}", self.name));
        } else if self.count(name) > 0 {
            return Ok(Vec::new());
        }
        self.tailored.take_if(|suit| *suit == name);
        Ok(self.runestones.remove(&name).unwrap_or_default())
    }

    /// Out of the pack and into a hand or onto the body. Whatever is in the way is put in the pack.
    pub fn equip(&mut self, content: &Content, name: Name) -> Result<(), String> {
        let mut after = self.clone();
        if !remove(&mut after.carries, name) {
            return Err(format!("there is no {name} in the pack"));
        }
        match content.find_goods(name)? {
            Goods::Armor(_) => after.carries.extend(after.armor.replace(name)),
            Goods::Item(item) => {
                let is_shield = |name: Name| content.shield(name).is_some();
                // A weapon takes a weapon's place, and a shield a shield's.
                let rival = after.holds.iter().rposition(|&it| is_shield(it) == is_shield(name));
                if after.holds.len() == 2 {
                    after.carries.push(after.holds.remove(rival.unwrap_or(1)));
                }
                let is_in_the_way = |held: &mut Name| is_two_handed(content, name) || is_two_handed(content, *held);
                after.carries.extend(after.holds.extract_if(.., is_in_the_way));
                let place = if matches!(item, Item::Weapon(_)) {
                    after.holds.iter().filter(|&&it| !is_shield(it)).count()
                } else {
                    after.holds.len()
                };
                after.holds.insert(place, name);
            }
            Goods::Sundry(_) | Goods::Stone(_) => {
                let slot = content.wearable(name).map_err(|_| format!("the {name} is not something to wear"))?;
                let there: Vec<_> = self.wearing(content, slot).collect();
                if let Some(&oldest) = there.first().filter(|_| there.len() >= slot.room()) {
                    after.stow(content, oldest)?;
                }
                after.worn.push(name);
            }
        }
        self.settle_for(content, after)
    }

    pub fn stow(&mut self, content: &Content, name: Name) -> Result<(), String> {
        let mut after = self.clone();
        if !(remove(&mut after.holds, name)
            || remove(&mut after.worn, name)
            || after.armor.take_if(|it| *it == name).is_some())
        {
            return Err(format!("the {name} is not in use"));
        }
        after.carries.push(name);
        self.settle_for(content, after)
    }

    fn settle_for(&mut self, content: &Content, after: Self) -> Result<(), String> {
        if after.slung(content) > MOST_SLUNG.max(self.slung(content)) {
            return Err(format!("a hero can sling at most {MOST_SLUNG} two-handed weapons"));
        } else if after.carries.len() > MOST_CARRIED {
            return Err(format!("a pack holds at most {MOST_CARRIED} things"));
        }
        *self = after;
        Ok(())
    }

    /// Into use, if nothing must make way for it.
    pub fn equip_if_free(&mut self, content: &Content, name: Name) {
        let mut after = self.clone();
        let is_second_weapon =
            content.weapon(name).is_some() && self.holds.iter().any(|&it| content.weapon(it).is_some());
        let is_held = content.items.get(name).is_none_or(Item::is_arms) && !is_second_weapon;
        if is_held && after.equip(content, name).is_ok() && after.carries.len() < self.carries.len() {
            *self = after;
        }
    }

    pub fn stones_in(&self, item: Name) -> &[Name] {
        self.runestones.get(&item).map_or(&[], Vec::as_slice)
    }

    pub fn embed(&mut self, content: &Content, stone: Name, item: Name) -> Result<(), String> {
        if self.count(item) == 0 || (content.weapon(item).is_none() && content.armor.get(item).is_none()) {
            return Err("a runestone goes in a weapon or a suit of armor that the hero has".into());
        } else if self.stones_in(item).len() >= MOST_STONES {
            return Err(format!("an item has at most {MOST_STONES} runestones"));
        }
        self.lose(content.runestones.find(stone)?.name)?;
        self.runestones.entry(item).or_default().push(stone);
        Ok(())
    }

    pub fn extract(&mut self, content: &Content, stone: Name, item: Name) -> Result<(), String> {
        if !self.stones_in(item).contains(&stone) {
            return Err(format!("there is no {stone} in the {item}"));
        }
        self.gain(content, stone)?;
        self.runestones.get_mut(&item).map(|stones| remove(stones, stone));
        self.runestones.retain(|_, stones| !stones.is_empty());
        Ok(())
    }

    /// Takes all that another owns, and gives up its own.
    pub fn inherit(&mut self, from: &Self) {
        let from = from.clone();
        (self.holds, self.carries, self.armor, self.worn) = (from.holds, from.carries, from.armor, from.worn);
        (self.runestones, self.ammunition, self.gold) = (from.runestones, from.ammunition, from.gold);
        (self.sundered, self.tailored, self.ordered) = (from.sundered, None, None);
    }
}
