//! From a hero's choices to its numbers (§4).

use super::Character;
use crate::{
    files::Name,
    rules::terhia::{
        content::{
            Armor, Art, Attribute, Class, Content, Defense, Entry, Grade, HIGHEST_LEVEL, Knack, Roll, Sort, Stat, Tag,
            Trait,
        },
        doses,
        profile::Profile,
        state::{Options, Stock},
    },
};

const SPEED: i32 = 6;

impl Character {
    /// Its class, its picks and its talents.
    fn entries<'c>(&self, content: &'c Content) -> impl Iterator<Item = &'c Entry> {
        [&self.class].into_iter().chain(&self.picks).chain(&self.talents).filter_map(|&name| content.entries.get(name))
    }

    fn has_knack(&self, content: &Content, knack: Knack) -> bool {
        self.entries(content).any(|entry| entry.traits.contains(&Trait::Knack(knack)))
    }

    fn bonus(&self, content: &Content, stat: Stat) -> usize {
        let amount = |found: &Trait| {
            if let Trait::Add(own, amount) = *found
                && own == stat
            {
                amount.clamp(0, 9) as usize
            } else {
                0
            }
        };
        self.entries(content).flat_map(|entry| entry.traits.iter()).map(amount).sum()
    }

    /// Whether it compounds Doses, and whether it primes Devices.
    pub fn prepares(&self, content: &Content) -> [bool; 2] {
        [Knack::Compounds, Knack::Primes].map(|knack| self.has_knack(content, knack))
    }

    /// How many of them.
    pub fn preparations(&self, content: &Content) -> usize {
        let plain = content.classes.get(self.class).map_or(0, |class| class.caps[self.rank() as usize]);
        usize::from(plain) + usize::from(self.level == HIGHEST_LEVEL) + self.bonus(content, Stat::Stock)
    }

    pub fn mix(&self, content: &Content) -> usize {
        doses::PLAIN_MIX + self.bonus(content, Stat::Mix)
    }

    pub fn has_companion(&self, content: &Content) -> bool {
        self.entries(content).any(|entry| entry.traits.contains(&Trait::Can(Name::new("Companion"))))
    }

    pub fn most_familiars(&self) -> u8 {
        if self.picks.contains(&Name::new("Familiar")) { [0, 1, 2, 4][self.rank() as usize] } else { 0 }
    }

    pub fn familiars(&self) -> u8 {
        self.familiars.unwrap_or(self.most_familiars())
    }

    /// What it has after a Rest: what it asked for, and then its best.
    pub fn prepared(&self, content: &Content) -> Stock {
        let (room, [brews, primes]) = (self.preparations(content), self.prepares(content));
        let mut poisons: Vec<&Entry> = doses::known(content, self.rank()).filter(|it| !it.is_draught()).collect();
        poisons.sort_by_key(|it| (it.effects.len(), it.rank));
        let best = poisons
            .rchunks_exact(doses::PLAIN_MIX)
            .take(2)
            .map(|pair| pair.iter().map(|it| it.name).collect::<Vec<_>>());
        let mut devices: Vec<&Entry> = self.held(content).filter(|entry| entry.is_device()).collect();
        devices.sort_by_key(|entry| (!entry.primed, std::cmp::Reverse(entry.strain)));
        Stock {
            doses: self.doses.iter().cloned().chain(best.cycle()).take(room * usize::from(brews)).collect(),
            primed: self
                .primed
                .iter()
                .copied()
                .chain(devices.iter().map(|entry| entry.name).cycle())
                .take(room * usize::from(primes))
                .collect(),
        }
    }

    pub fn armor(&self, class: &Class) -> Armor {
        self.armor.unwrap_or(class.armor)
    }

    pub fn has_shield(&self, class: &Class) -> bool {
        self.shield.unwrap_or(class.shield > 1)
    }

    pub fn profile(&self, class: &Class, content: &Content, options: &Options) -> Profile {
        let (rank, armor, has_shield) = (self.rank(), self.armor(class), self.has_shield(class));
        let tags = [
            Some(Tag::Practitioner),
            (armor > Armor::None).then_some(Tag::Armored),
            (armor == Armor::Heavy).then_some(Tag::Heavy),
            has_shield.then_some(Tag::Shield),
        ];
        let mut profile = Profile {
            class: Some(class.name),
            art: Some(class.art),
            level: self.level,
            tags: tags.into_iter().flatten().collect(),
            modifiers: std::array::from_fn(|nth| self.modifier(Attribute::ALL[nth]) as i8),
            key: self.modifier(class.key) as i8,
            deals: self.discipline.unwrap_or(class.deals),
            sidearm: class.sidearm,
            wears: [None, has_shield.then(|| Name::new("kite"))],
            innate: self.worn(content, options.relics),
            joins: content
                .of_sort(Sort::Join)
                .filter(|join| join.partners.iter().any(|(own, _)| *own == class.name))
                .map(|join| join.name)
                .collect(),
            ..Profile::plain(class.name, Grade::Hero, rank, self.look(class), class.weapon)
        };
        self.add_numbers(&mut profile, class, content, options);
        if armor > class.armor {
            profile.innate.push((Name::new("Armor too heavy"), [Trait::Disadvantage(Roll::Attacks)].into()));
        }
        let mut cores: Vec<_> =
            content.of_class(class.name, Sort::Core).filter(|core| core.rank <= rank).map(|core| core.name).collect();
        cores.extend(self.picks.iter().chain(&self.talents).chain([&class.name]));
        cores.extend(content.of_class(class.name, Sort::Reading).map(|reading| reading.name));
        profile.learn(content, &cores);
        profile
    }

    fn add_numbers(&self, profile: &mut Profile, class: &Class, content: &Content, options: &Options) {
        let (rank, level, armor) = (self.rank(), i32::from(self.level), self.armor(class));
        let (poise, reserve) = (self.modifier(Attribute::Poise), self.modifier(Attribute::Reserve));
        let stat = |defense| if defense == Defense::Guard { Stat::Guard } else { Stat::Ward };
        let (first, each, favored) = match class.art {
            Art::Martial => (12, 7, Defense::Guard),
            Art::Alchemy => (10, 6, self.favors),
            Art::Magic => (8, 5, Defense::Ward),
        };
        let moon = class.moon.zip(options.phase).map_or(0, |(own, phase)| own.sway(phase));
        let parts = [
            (Stat::Vigor, first + each * (level - 1), class.art.word()),
            (Stat::Vigor, reserve * level, "Reserve"),
            (Stat::Guard, 10, "Base"),
            (Stat::Guard, poise, "Poise"),
            (Stat::Guard, rank.bonus(), "Rank Bonus"),
            (Stat::Armor, armor as i32, "Armor"),
            (Stat::Shield, i32::from(class.shield.max(1)) * i32::from(self.has_shield(class)), "Shield"),
            (Stat::Ward, 10, "Base"),
            (Stat::Ward, reserve, "Reserve"),
            (Stat::Ward, rank.bonus(), "Rank Bonus"),
            (stat(favored), 1, class.art.word()),
            (stat(self.sure), self.has_knack(content, Knack::Sure).into(), "Sure"),
            (Stat::Speed, SPEED, "Base"),
            (Stat::Speed, -i32::from(armor == Armor::Heavy), "Heavy armor"),
            (Stat::Initiative, poise, "Poise"),
            (Stat::Initiative, if class.art == Art::Martial { rank.bonus() } else { 0 }, "Rank Bonus"),
            (Stat::Capacity, rank.capacity(), rank.word()),
            (Stat::Capacity, reserve, "Reserve"),
            (Stat::Capacity, moon, "The moon"),
            (Stat::Capacity, -i32::from(self.familiars()), "Familiars"),
            (Stat::Attack, self.modifier(class.key), class.key.word()),
            (Stat::Attack, rank.bonus(), "Rank Bonus"),
        ];
        parts.into_iter().for_each(|(stat, amount, reason)| profile.add(stat, amount, reason));
    }
}
