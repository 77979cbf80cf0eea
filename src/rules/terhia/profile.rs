//! What a figure is, whether hero, foe or summon. It does not change in a fight.

use serde::{Deserialize, Serialize};

use super::content::{
    Amount, Art, Attribute, Build, Content, Foe, Grade, Habit, Kind, Knack, Moment, Rank, Slot, Sort, Stat, Tag, Trait,
    Traits, Weapon,
};
use crate::{battle::Look, files::Name, grid::Size};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub is: Name,
    pub class: Option<Name>,
    pub art: Option<Art>,
    pub grade: Grade,
    pub rank: Rank,
    pub level: u8,
    pub build: Build,
    pub tags: Vec<Tag>,
    pub modifiers: [i8; 6],
    pub key: i8,
    /// The kind of its abilities' damage: for an Elementalist, its sub-discipline.
    pub deals: Kind,
    pub weapon: Weapon,
    pub sidearm: Option<Weapon>,
    pub look: Look,
    /// Its armor and its shield, as they are drawn.
    pub wears: [Option<Name>; 2],
    pub habit: Habit,
    pub weakness: Vec<Vec<Name>>,
    /// Its plain numbers, each with its reason.
    pub parts: Vec<(Stat, i16, Name)>,
    pub innate: Vec<(Name, Traits)>,
    /// What it uses on its turn, what it always has, and what it has made ahead.
    pub deeds: Vec<Name>,
    pub passives: Vec<Name>,
    pub bench: Vec<Name>,
    /// Those that its class has a part in.
    pub joins: Vec<Name>,
    /// The moments that it watches for: with a Reaction, or else with a trait.
    pub watches: Vec<(Moment, Option<Name>)>,
}

impl Profile {
    pub fn plain(is: Name, grade: Grade, rank: Rank, look: Look, weapon: Weapon) -> Self {
        Self {
            is,
            class: None,
            art: None,
            grade,
            rank,
            level: rank.first_level(),
            build: Build::Medium,
            tags: Vec::new(),
            modifiers: [0; 6],
            key: 0,
            deals: Kind::Physical,
            weapon,
            sidearm: None,
            look,
            wears: [None; 2],
            habit: Habit::default(),
            weakness: Vec::new(),
            parts: Vec::new(),
            innate: Vec::new(),
            deeds: Vec::new(),
            passives: Vec::new(),
            bench: Vec::new(),
            joins: Vec::new(),
            watches: Vec::new(),
        }
    }

    pub fn of_foe(foe: &Foe, content: &Content) -> Self {
        let (tables, is_mob) = (&content.tables, foe.grade == Grade::Mob);
        let line = tables.line(foe.rank, foe.grade);
        let weapon = Weapon {
            damage: if foe.weapon.damage.is_nothing() {
                Amount { kind: foe.weapon.damage.kind, ..line.damage }
            } else {
                foe.weapon.damage
            },
            reach: foe.weapon.reach.or((foe.build > Build::Medium && !is_mob).then_some(2)),
            ..foe.weapon
        };
        let check =
            foe.rank.bonus() as i8 + if foe.grade == Grade::Boss { 2 } else { i8::from(foe.grade == Grade::Elite) };
        let mut profile = Self {
            build: foe.build,
            tags: foe.tags.clone(),
            modifiers: [check; 6],
            key: foe.rank as i8 + 1,
            deals: weapon.damage.kind.unwrap_or_default(),
            habit: foe.habit,
            weakness: foe.weakness.clone(),
            ..Self::plain(foe.name, foe.grade, foe.rank, foe.look, weapon)
        };
        let owed = |tag, guard: u8| if foe.tags.contains(&tag) { i32::from(guard) } else { 0 };
        let (armor, shield) = (owed(Tag::Armored, tables.armor), owed(Tag::Shield, tables.shield));
        let reason = format!("{} {}", foe.rank, foe.grade);
        profile.add(Stat::Guard, i32::from(foe.guard.unwrap_or(line.guard)) - armor - shield, &reason);
        profile.add(Stat::Armor, armor, "Armor");
        profile.add(Stat::Shield, shield, "Shield");
        profile.add(Stat::Ward, foe.ward.unwrap_or(line.ward), &reason);
        profile.add(Stat::Attack, foe.attack.unwrap_or(line.attack), &reason);
        profile.add(Stat::Vigor, foe.vigor.unwrap_or(line.vigor), &reason);
        profile.add(Stat::Speed, foe.speed.unwrap_or(if is_mob { tables.mobs.speed } else { tables.speed }), &reason);
        profile.add(Stat::Initiative, check, &reason);
        profile.add(Stat::Capacity, foe.strain, &reason);
        profile.wears[1] = (shield > 0).then(|| Name::new("round-shield"));
        profile.innate.extend((!foe.traits.is_empty()).then(|| (foe.name, foe.traits.clone())));
        profile.learn(content, &foe.abilities);
        profile
    }

    pub fn add(&mut self, stat: Stat, amount: impl Into<i32>, reason: &str) {
        let amount = amount.into().clamp(-9999, 9999) as i16;
        self.parts.extend((amount != 0).then(|| (stat, amount, Name::new(reason))));
    }

    /// Before any trait.
    pub fn plain_number(&self, stat: Stat) -> i32 {
        self.parts.iter().filter(|part| part.0 == stat).map(|part| i32::from(part.1)).sum()
    }

    pub fn size(&self) -> Size {
        if self.grade == Grade::Mob { Size::FourByThree } else { self.build.size() }
    }

    pub fn modifier(&self, attribute: Attribute) -> i32 {
        self.modifiers[attribute as usize].into()
    }

    pub fn is_martial(&self) -> bool {
        self.art == Some(Art::Martial)
    }

    pub fn holds(&self, name: Name) -> bool {
        [&self.deeds, &self.passives, &self.bench].iter().any(|list| list.contains(&name))
            || self.watches.iter().any(|it| it.1 == Some(name))
    }

    /// Files these, all that they bring with them, and what any such figure can do. Its innate traits must be in place.
    pub fn learn(&mut self, content: &Content, names: &[Name]) {
        let is_common = |sort| sort == Sort::Basic || (sort == Sort::Heroic && self.grade == Grade::Hero);
        let common = content.entries.iter().filter(|entry| is_common(entry.sort)).map(|entry| entry.name);
        let mut waiting: Vec<Name> = names.iter().copied().chain(common).collect();
        waiting.extend((self.grade == Grade::Mob).then(|| Name::new("Swarm")));
        for (_, traits) in self.innate.clone() {
            self.notice(content, &traits, &mut waiting, 0);
        }
        let mut next = 0;
        while let Some(&name) = waiting.get(next) {
            next += 1;
            let is_too_high = |sort, rank| sort == Sort::Feature && rank > self.rank;
            let Some(entry) =
                content.entries.get(name).filter(|it| !self.holds(name) && !is_too_high(it.sort, it.rank))
            else {
                continue;
            };
            self.watches.extend(entry.on.iter().map(|(moment, _)| (*moment, Some(name))));
            match entry.slot {
                Slot::Passive => self.passives.push(name),
                Slot::Bench => self.bench.push(name),
                _ if entry.on.is_empty() => self.deeds.push(name),
                _ => {}
            }
            self.notice(content, &entry.traits, &mut waiting, next);
        }
    }

    fn notice(&mut self, content: &Content, traits: &[Trait], waiting: &mut Vec<Name>, at: usize) {
        let mut brought = Vec::new();
        for found in traits {
            match found {
                Trait::Can(name) => brought.push(*name),
                Trait::Knack(Knack::Adapts) if self.rank > Rank::Novice => {
                    brought.extend(content.of_sort(Sort::Adaptation).map(|it| it.name))
                }
                Trait::Sees(moment, ..) => self.watches.push((*moment, None)),
                Trait::When(_, inner) => self.notice(content, inner, &mut Vec::new(), 0),
                _ => {}
            }
        }
        waiting.splice(at..at, brought);
    }
}
