//! A figure's numbers, each with its reasons.

use super::{
    content::{
        Amount, Art, Attribute, Condition, Defense, Denial, Entry, Grade, Kind, Knack, Rank, Roll, Stat, Term, Trait,
        Weapon,
    },
    doing::Occasion,
    fighter::{Fighter, Holder, fighter, fighters},
    state::{Hero, Stock},
};
use crate::battle::Sum;

/// The Vigor that a hero loses at its second Stage.
pub const STAGE_TWO: i32 = 5;
const MOST_CROWD: i32 = 4;
const WIDEST_CRIT: i32 = 17;

/// What a roll gains from Advantage and Disadvantage.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    pub advantage: Option<&'static str>,
    pub disadvantage: Option<&'static str>,
}

impl Edge {
    pub fn and(self, other: Self) -> Self {
        Self { advantage: self.advantage.or(other.advantage), disadvantage: self.disadvantage.or(other.disadvantage) }
    }

    pub fn dice(self) -> usize {
        1 + usize::from(self.advantage.is_some() != self.disadvantage.is_some())
    }

    /// The one of two d20s that counts.
    pub fn pick(self, [first, second]: [i32; 2]) -> i32 {
        match (self.advantage, self.disadvantage) {
            (Some(_), None) => first.max(second),
            (None, Some(_)) => first.min(second),
            _ => first,
        }
    }

    /// In hundredths, where so many faces succeed.
    pub fn chance(self, faces: i32) -> i32 {
        match (self.advantage, self.disadvantage) {
            (Some(_), None) => (402 - (20 - faces).pow(2)) / 4,
            (None, Some(_)) => (faces.pow(2) + 2) / 4,
            _ => faces * 5,
        }
    }

    pub fn words(self) -> Option<String> {
        match (self.advantage, self.disadvantage) {
            (Some(good), Some(bad)) => Some(format!("Advantage ({good}) and Disadvantage ({bad}) cancel.")),
            (Some(why), None) => Some(format!("Advantage: {why}.")),
            (None, Some(why)) => Some(format!("Disadvantage: {why}.")),
            (None, None) => None,
        }
    }
}

fn section(stat: Stat) -> &'static str {
    match stat {
        Stat::Attack | Stat::Attacked | Stat::Check(_) => "§2",
        Stat::Damage | Stat::Taken | Stat::Soak => "§7",
        _ => "§4",
    }
}

impl Fighter<'_> {
    /// Gives `add` each part of a number.
    fn parts(&self, stat: Stat, on: Occasion, mut add: impl FnMut(i32, &'static str)) {
        let plain = self.profile.parts.iter().filter(|part| part.0 == stat);
        let mut total = plain.fold(0, |total, &(_, amount, reason)| {
            add(amount.into(), reason.as_str());
            total + i32::from(amount)
        });
        let (mut least, mut most) = (None, None);
        let wants = |it: &Trait| matches!(it, Trait::Add(own, _) | Trait::Plus(own, _) | Trait::AtLeast(own, _) | Trait::AtMost(own, _) if *own == stat);
        self.scan(on, &wants, &mut |found, holder| {
            let amount = match *found {
                Trait::Add(_, amount) => amount.into(),
                Trait::Plus(_, amount) => self.flat_of(amount, holder, on),
                Trait::AtLeast(_, floor) => return least = least.max(Some((i32::from(floor), holder.reason))),
                Trait::AtMost(_, cap) => return most = most.into_iter().chain([(i32::from(cap), holder.reason)]).min(),
                _ => 0,
            };
            total += amount;
            add(amount, holder.reason);
        });
        if let Some((floor, reason)) = least.filter(|least| least.0 > total) {
            add(floor - std::mem::replace(&mut total, floor), reason);
        }
        most.into_iter().filter(|most| most.0 < total).for_each(|(cap, reason)| add(cap - total, reason));
    }

    pub fn sum(&self, stat: Stat, on: Occasion) -> Sum {
        let mut sum = Sum::default();
        self.parts(stat, on, |amount, reason| sum.add(amount, reason, section(stat)));
        sum
    }

    pub fn total_on(&self, stat: Stat, on: Occasion) -> i32 {
        let mut total = 0;
        self.parts(stat, on, |amount, _| total += amount);
        total
    }

    pub fn total(&self, stat: Stat) -> i32 {
        self.total_on(stat, Occasion::default())
    }

    /// A number that is not its own, as its traits limit it.
    pub fn limited(&self, stat: Stat, number: i32) -> i32 {
        let mut number = number;
        let wants = |it: &Trait| matches!(it, Trait::AtLeast(own, _) | Trait::AtMost(own, _) if *own == stat);
        self.scan(Occasion::default(), &wants, &mut |found, _| match *found {
            Trait::AtLeast(_, floor) => number = number.max(floor.into()),
            Trait::AtMost(_, cap) => number = number.min(cap.into()),
            _ => {}
        });
        number
    }

    /// A trait's amount is reckoned from whoever granted it.
    fn flat_of(&self, amount: Amount, holder: &Holder, on: Occasion) -> i32 {
        let granter = (holder.origin.by != self.id).then(|| fighter(self.world, holder.origin.by).ok()).flatten();
        let granter = granter.as_ref().unwrap_or(self);
        let deeper = Occasion { depth: on.depth + 1, ..Occasion::default() };
        let term = |term| if term == Term::Stacks { holder.stacks } else { granter.term(term, deeper) };
        amount.flat + amount.terms().map(|(times, it)| times * term(it)).sum::<i32>()
    }

    pub fn term(&self, term: Term, on: Occasion) -> i32 {
        match term {
            Term::Key => self.profile.key.into(),
            Term::RankBonus => self.profile.rank.bonus(),
            Term::Rank => self.profile.rank.number(),
            Term::Level => self.profile.level.into(),
            Term::Resource => self.resource(),
            Term::Speed => {
                self.total_on(Stat::Speed, on).max(0) / if self.has_knack(Knack::HalfSpeed, on) { 2 } else { 1 }
            }
            Term::Guard => self.defense(Defense::Guard, on, [true; 2]).total(),
            Term::Crowd => {
                let is_beside =
                    |other: &Fighter| other.side != self.side && other.is_up() && other.block.gap(self.block) <= 1;
                (fighters(self.world).filter(is_beside).count() as i32 - 1).clamp(0, MOST_CROWD)
            }
            Term::PartnerKey | Term::Stacks | Term::Members => 0,
        }
    }

    /// `counts` says whether its armor and its shield do.
    pub fn defense(&self, defense: Defense, on: Occasion, counts: [bool; 2]) -> Sum {
        let mut sum = self.sum(if defense == Defense::Guard { Stat::Guard } else { Stat::Ward }, on);
        for ((stat, reason), counts) in [(Stat::Armor, "Armor"), (Stat::Shield, "Shield")].into_iter().zip(counts) {
            if defense == Defense::Guard && counts && self.profile.parts.iter().any(|part| part.0 == stat) {
                sum.add(self.total_on(stat, on).max(0), reason, "§4");
            }
        }
        sum
    }

    pub fn plain_defense(&self, defense: Defense) -> Sum {
        self.defense(defense, Occasion::default(), [true; 2])
    }

    pub fn speed(&self) -> i32 {
        self.term(Term::Speed, Occasion::default())
    }

    fn vigor_lost_to_marks(&self) -> i32 {
        if self.vitals.marks >= 6 { -STAGE_TWO } else { 0 }
    }

    pub fn vigor_sum(&self) -> Sum {
        self.sum(Stat::Vigor, Occasion::default()).plus(self.vigor_lost_to_marks(), "Stage 2", "§9.5")
    }

    pub fn vigor_word(&self) -> &'static str {
        if self.is_mob() { "Cohesion" } else { "Vigor" }
    }

    pub fn full_vigor(&self) -> i32 {
        (self.total(Stat::Vigor) + self.vigor_lost_to_marks()).max(1)
    }

    /// Below 0 only while wounds do not register.
    pub fn vigor(&self) -> i32 {
        if self.is_up() { self.full_vigor() - self.vitals.wounds } else { 0 }
    }

    /// Whether it has no more than this fraction of its Vigor.
    pub fn is_down_to(&self, part: i32) -> bool {
        self.vigor() * part <= self.full_vigor()
    }

    pub fn capacity(&self) -> Sum {
        self.sum(Stat::Capacity, Occasion::default()).plus(
            if self.vitals.marks >= 8 { -2 } else { 0 },
            "Stage 3",
            "§9.5",
        )
    }

    pub fn strain(&self) -> i32 {
        (self.capacity().total() - self.vitals.spent).max(0)
    }

    pub fn resource(&self) -> i32 {
        let stock = || self.get::<Stock>().map_or(0, |stock| stock.doses.len() + stock.primed.len());
        match self.profile.art {
            Some(Art::Alchemy) => stock() as i32,
            _ => i32::from(self.vitals.resource) + self.somas().count() as i32,
        }
    }

    /// What an entry does, with what its shorthand comes to for this figure.
    pub fn explain(&self, entry: &Entry) -> String {
        let says = |word| entry.about.split(|letter: char| !letter.is_alphabetic()).any(|it| it == word);
        let mut text = entry.about.clone();
        if self.profile.grade == Grade::Hero {
            text.extend(says("RD").then(|| format!(" Your Rank Die (RD) is a d{}.", self.profile.rank.die())));
            text.extend(says("Key").then(|| format!(" Your Key is {:+}.", self.profile.key)));
        }
        text
    }

    pub fn resource_name(&self) -> &'static str {
        self.profile
            .class
            .and_then(|class| self.content.classes.get(class))
            .map_or("resource", |class| class.resource.as_str())
    }

    pub fn reach(&self, weapon: &Weapon, on: Occasion) -> i32 {
        i32::from(weapon.reach.unwrap_or(1)) + self.total_on(Stat::Reach, on)
    }

    /// The squares that it threatens. With a bow or a focus, those beside it.
    pub fn threat(&self) -> i32 {
        self.reach(&self.profile.weapon, Occasion::default())
    }

    pub fn weapon(&self, on: Occasion) -> Weapon {
        let is_close = self.profile.weapon.range.is_some() && self.has_knack(Knack::Sidearm, on);
        match self.profile.sidearm {
            _ if !is_close => self.profile.weapon,
            Some(sidearm) => sidearm,
            None => Weapon { range: None, ..self.profile.weapon },
        }
    }

    /// How far its weapon works.
    pub fn weapon_range(&self, on: Occasion) -> i32 {
        let weapon = self.weapon(on);
        weapon.range.map_or_else(|| self.reach(&weapon, on), i32::from)
    }

    /// One weapon attack's damage, with so many Rank Dice more.
    pub fn strike_damage(&self, weapon: &Weapon, more: u8, is_on_mob: bool) -> Amount {
        let (mut damage, rank) = (weapon.damage, self.profile.rank);
        damage.rank_dice = damage.rank_dice.saturating_add(more);
        if self.profile.is_martial() {
            damage.rank_dice = damage
                .rank_dice
                .saturating_add(u8::from(rank > Rank::Novice) + u8::from(rank == Rank::Guru && is_on_mob));
            damage = damage.plus(Term::Key);
        }
        Amount { kind: damage.kind.or(Some(Kind::Physical)), ..damage }
    }

    pub fn cleave_count(&self) -> i32 {
        let rank = self.profile.rank as i32;
        self.total(Stat::CleaveCount) + if self.profile.is_martial() { 2 + rank } else { 2 + rank / 2 }
    }

    pub fn tempo(&self) -> u8 {
        if self.profile.grade == Grade::Hero { self.profile.rank.tempo() } else { 1 }
    }

    pub fn strikes_twice(&self) -> bool {
        self.is_mighty() || (self.profile.is_martial() && self.profile.rank >= Rank::Master)
    }

    pub fn edge(&self, on: Occasion, is_for: impl Fn(Roll) -> bool) -> Edge {
        let mut edge = Edge::default();
        let wants = |it: &Trait| matches!(*it, Trait::Advantage(roll) | Trait::Disadvantage(roll) if is_for(roll));
        self.scan(on, &wants, &mut |found, holder| {
            let side = if matches!(found, Trait::Advantage(_)) { &mut edge.advantage } else { &mut edge.disadvantage };
            side.get_or_insert(holder.reason);
        });
        edge
    }

    /// The lowest face that crits, and how many times the dice are rolled.
    pub fn crits(&self, on: Occasion) -> (i32, u8) {
        let (mut from, mut rate, mut wider) = (20, 2, 0);
        let wants = |it: &Trait| matches!(it, Trait::CritOn(_) | Trait::CritRate(_) | Trait::Add(Stat::Crit, _));
        self.scan(on, &wants, &mut |found, _| match *found {
            Trait::CritOn(face) => from = from.min(face.into()),
            Trait::CritRate(times) => rate = rate.max(times.min(4)),
            Trait::Add(_, faces) => wider += i32::from(faces),
            _ => {}
        });
        ((from - wider).clamp(WIDEST_CRIT, 20), rate)
    }

    /// Foes have their tier's bonus in every modifier already.
    pub fn check_bonus(&self, attribute: Attribute, adds_rank: bool) -> Sum {
        let mut sum = self.sum(Stat::Check(attribute), Occasion::default());
        sum.add(self.profile.modifier(attribute), attribute.word(), "§3");
        sum.plus(if adds_rank && self.is::<Hero>() { self.profile.rank.bonus() } else { 0 }, "Rank Bonus", "§2")
    }

    pub fn ignores(&self, condition: Condition, on: Occasion) -> bool {
        let bites_mobs = condition.is_numbered()
            || matches!(condition, Condition::Slowed | Condition::Exposed | Condition::Quarry | Condition::Sanctioned);
        (self.is_mob() && !bites_mobs && !condition.is_boon())
            || self.find(on, |it| *it == Trait::ImmuneTo(condition)).is_some()
    }

    pub fn is_flying(&self) -> bool {
        self.can(Knack::Flies)
            && self.is_up()
            && !(self.is_denied(Denial::Flight) || self.has(Condition::Rooted) || self.has(Condition::Prone))
    }
}
