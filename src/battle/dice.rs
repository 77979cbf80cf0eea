//! Dice, dice expressions, and each roller's own seeded stream.

use std::{fmt, str::FromStr};

use bevy_ecs::prelude::*;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Flow, Id, Prompt, Question, Reply, ShownDie, Side, Subject, Table, question::Dealer};

#[derive(Debug, PartialEq)]
pub(crate) struct Face {
    /// What a script or a player calls it.
    pub word: &'static str,
    pub art: &'static str,
}

#[derive(Debug, PartialEq)]
pub(crate) struct SymbolDie {
    pub name: &'static str,
    pub faces: &'static [Face],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Die {
    Number(u8),
    Symbols(&'static SymbolDie),
}

impl Die {
    pub fn sides(self) -> usize {
        match self {
            Self::Number(sides) => sides.into(),
            Self::Symbols(die) => die.faces.len(),
        }
    }

    fn key(self) -> &'static str {
        match self {
            Self::Number(_) => "die",
            Self::Symbols(die) => die.name,
        }
    }

    /// Faces count from 0.
    pub fn word(self, face: usize) -> String {
        match self {
            Self::Number(_) => (face + 1).to_string(),
            Self::Symbols(die) => die.faces[face].word.into(),
        }
    }

    pub fn show(self, face: usize) -> ShownDie {
        let art = match self {
            Self::Number(4) => "d4",
            Self::Number(8) => "d8",
            Self::Number(10 | 100) => "d10",
            Self::Number(12) => "d12",
            Self::Number(20) => "d20",
            Self::Number(_) => "d6",
            Self::Symbols(die) => die.faces[face].art,
        };
        ShownDie { art: art.into(), number: self.word(face).parse().ok() }
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(sides) => write!(f, "d{sides}"),
            Self::Symbols(die) => f.write_str(die.name),
        }
    }
}

/// Whose stream a die comes from. One roller's dice never change another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Roller {
    Figure(Id),
    Side(Side),
    /// The dice that a figure's tactics call for, apart from those it fights with.
    Tactics(Id),
    /// The dice tray, for checks outside the rules, and for those that nobody is to know of.
    Tray,
}

impl Roller {
    pub fn side(self, world: &World) -> Side {
        match self {
            Self::Side(side) => side,
            Self::Figure(id) | Self::Tactics(id) => world.side(id),
            Self::Tray => Side(0),
        }
    }

    fn number(self) -> u32 {
        match self {
            Self::Figure(id) => id.0 * 3,
            Self::Side(side) => u32::from(side.0) * 3 + 1,
            Self::Tactics(id) => id.0 * 3 + 2,
            Self::Tray => 0,
        }
    }
}

/// How many dice each roller has used.
#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Streams(Vec<(Roller, u64)>);

impl Streams {
    fn next(&mut self, roller: Roller) -> u64 {
        let index = self.0.iter().position(|(known, _)| *known == roller).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push((roller, 0));
        }
        let used = self.0[index].1;
        self.0[index].1 = used.wrapping_add(1);
        used
    }
}

fn seeded_face(seed: u64, roller: Roller, nth: u64, sides: usize) -> usize {
    let mut stream = Pcg32::seed_from_u64(seed ^ u64::from(roller.number()).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    stream.advance(nth);
    ((u64::from(stream.next_u32()) * sides as u64) >> 32) as usize
}

pub(crate) type Faces = SmallVec<[(Die, usize); 4]>;

/// What a roll is for and what it needs. It is worded only if a person is to throw the die.
pub(crate) type Purpose<'a> = &'a dyn Fn(&World) -> String;

/// A real die that a person is to throw.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Throw {
    pub roller: Roller,
    pub die: Die,
    /// Where only their sum matters: the sides of every die of its set, and which of them this is.
    pub set: Option<(Vec<u8>, usize)>,
}

impl Throw {
    /// The face that a person means by a number or a word.
    pub fn face(&self, called: &str) -> Result<usize, String> {
        let face = (0..self.die.sides()).find(|&face| self.die.word(face).eq_ignore_ascii_case(called.trim()));
        face.ok_or_else(|| format!("The {} has no face \"{}\".", self.die, called.trim()))
    }

    /// Whether it is the first of several dice that can be called as one total.
    pub fn takes_total(&self) -> bool {
        matches!(&self.set, Some((sides, 0)) if sides.len() > 1)
    }

    /// Faces for the whole set that come to `total`, before any bonus.
    pub fn faces_for(&self, total: i32) -> Result<Vec<usize>, String> {
        let (sides, _) = self.set.as_ref().filter(|_| self.takes_total()).ok_or("This roll is called die by die.")?;
        let (least, most) = (sides.len() as i32, sides.iter().copied().map(i32::from).sum());
        if !(least..=most).contains(&total) {
            return Err(format!("Those dice come to between {least} and {most}."));
        }
        let mut faces = vec![0; sides.len()];
        for _ in least..total {
            let lowest =
                (0..faces.len()).filter(|&nth| faces[nth] + 1 < sides[nth].into()).min_by_key(|&nth| faces[nth]);
            faces[lowest.unwrap_or(0)] += 1;
        }
        Ok(faces)
    }
}

pub(crate) trait Rolls {
    /// Rolls a die whose faces matter only by `class`, so that odds need branch only on that.
    fn roll_classed(&mut self, roller: Roller, die: Die, class: &dyn Fn(usize) -> u8, purpose: Purpose) -> Flow<usize>;

    fn roll(&mut self, roller: Roller, die: Die, purpose: Purpose) -> Flow<usize> {
        self.roll_classed(roller, die, &|face| face as u8, purpose)
    }

    /// The total, and each die with its face. No rule may read more than the total.
    fn roll_dice(&mut self, roller: Roller, dice: Dice, purpose: Purpose) -> Flow<(i32, Faces)>;
}

impl Rolls for World {
    fn roll_classed(&mut self, roller: Roller, die: Die, class: &dyn Fn(usize) -> u8, purpose: Purpose) -> Flow<usize> {
        throw(self, roller, die, class, purpose, None)
    }

    fn roll_dice(&mut self, roller: Roller, dice: Dice, purpose: Purpose) -> Flow<(i32, Faces)> {
        let roll = |(nth, sides)| {
            let die = Die::Number(sides);
            Ok((die, throw(self, roller, die, &|face| face as u8, purpose, Some((dice, nth)))?))
        };
        let faces: Faces = dice.each().enumerate().map(roll).collect::<Flow<_>>()?;
        Ok((faces.iter().map(|(_, face)| *face as i32 + 1).sum::<i32>() + dice.bonus, faces))
    }
}

fn throw(
    world: &mut World,
    roller: Roller,
    die: Die,
    class: &dyn Fn(usize) -> u8,
    purpose: Purpose,
    set: Option<(Dice, usize)>,
) -> Flow<usize> {
    if let Some(oracle) = &mut world.resource_mut::<Dealer>().oracle {
        return Ok(oracle.face(die.sides(), class));
    }
    // A typed die uses up its place in the stream too.
    let nth = world.edit::<Streams>(Id::TABLE).map_or(0, |streams| streams.next(roller));
    let (side, dealer) = (roller.side(world), world.resource::<Dealer>());
    let seeded = seeded_face(dealer.seed, roller, nth, die.sides());
    let ready = (!dealer.customs.are_real(roller, side)).then_some(seeded);
    Dealer::answer(world, die.key(), roller.number(), die.sides(), ready, |world| {
        let replies = (0..die.sides()).map(|face| Reply::new(die.word(face))).collect();
        let subject = Subject::Roll(Throw { roller, die, set: set.map(|(dice, nth)| (dice.each().collect(), nth)) });
        Question {
            side,
            prompt: Prompt { text: purpose(world), replies, figure: None },
            advice: seeded,
            subject,
            stops: true,
        }
    })
}

const MOST_TERMS: usize = 4;
const MOST_DICE: u8 = 40;

/// An expression such as `1d6+1d4-1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Dice {
    /// Count and sides.
    terms: [(u8, u8); MOST_TERMS],
    bonus: i32,
}

impl Dice {
    /// One die, plus a number.
    pub fn one(sides: u8, bonus: i32) -> Self {
        let mut dice = Self { bonus, ..Self::default() };
        dice.terms[0] = (1, sides);
        dice
    }

    /// No dice, only a number.
    pub fn flat(bonus: i32) -> Self {
        Self { bonus, ..Self::default() }
    }

    /// So many dice of one kind.
    pub fn of(count: u8, sides: u8) -> Self {
        let mut dice = Self::default();
        dice.terms[0] = (count, sides);
        dice
    }

    /// Both together. Dice for which there is no room count as their average.
    pub fn and(mut self, other: Self) -> Self {
        self.bonus = (self.bonus + other.bonus).clamp(-999, 999);
        for sides in other.each() {
            match self.terms.iter_mut().find(|term| term.0 == 0 || (term.1 == sides && term.0 < MOST_DICE)) {
                Some(term) => *term = (term.0 + 1, sides),
                None => self.bonus = (self.bonus + i32::from(sides) / 2).min(999),
            }
        }
        self
    }

    /// The sides of each die.
    pub fn each(self) -> impl Iterator<Item = u8> {
        self.terms.into_iter().flat_map(|(count, sides)| std::iter::repeat_n(sides, count.into()))
    }

    pub fn least(self) -> i32 {
        self.each().count() as i32 + self.bonus
    }

    pub fn most(self) -> i32 {
        self.each().map(i32::from).sum::<i32>() + self.bonus
    }
}

impl FromStr for Dice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || {
            let text: String = text.chars().take(40).collect();
            format!(
                "\"{text}\" is not dice: write something like 2d6+1, with at most {MOST_TERMS} kinds and {MOST_DICE} of each, of 2 to 100 sides"
            )
        };
        let tidy = text.to_lowercase().replace(char::is_whitespace, "").replace(['-', '−', '–'], "+-");
        let mut dice = Self::default();
        let mut terms = dice.terms.iter_mut();
        for term in tidy.strip_prefix('+').unwrap_or(&tidy).split('+') {
            let Some((count, sides)) = term.split_once('d') else {
                dice.bonus = (dice.bonus + i32::from(term.parse::<i16>().map_err(|_| wrong())?)).clamp(-999, 999);
                continue;
            };
            match (if count.is_empty() { Ok(1) } else { count.parse() }, sides.parse(), terms.next()) {
                (Ok(count @ 1..=MOST_DICE), Ok(sides @ 2..=100), Some(slot)) => *slot = (count, sides),
                _ => return Err(wrong()),
            }
        }
        Ok(dice)
    }
}

impl TryFrom<String> for Dice {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Dice> for String {
    fn from(dice: Dice) -> Self {
        dice.to_string()
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let terms: Vec<_> =
            self.terms.iter().filter(|term| term.0 > 0).map(|(count, sides)| format!("{count}d{sides}")).collect();
        match self.bonus {
            bonus if terms.is_empty() => write!(f, "{bonus}"),
            0 => f.write_str(&terms.join("+")),
            bonus => write!(f, "{}{bonus:+}", terms.join("+")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expressions_read_however_they_are_spaced() {
        let dice: Dice = " 1D6 + d4 - 1 ".parse().unwrap();
        assert_eq!((dice.to_string().as_str(), dice.least(), dice.most()), ("1d6+1d4-1", 1, 9));
        assert_eq!("21+127".parse::<Dice>().unwrap().to_string().parse(), Ok(Dice::flat(148)));
    }

    #[test]
    fn what_is_not_dice_is_refused() {
        for text in ["", "d", "0d6", "2d1", "41d6", "1d6+", "1d6-1d4", "d4+d4+d4+d4+d4", "9999999999", "six"] {
            assert!(text.parse::<Dice>().is_err(), "{text}");
        }
    }

    #[test]
    fn first_rolls_are_fair_and_unrelated_across_seeds_and_rollers() {
        let mut pairs = [0_i32; 36];
        for seed in 0..36_000 {
            let face = |id| seeded_face(seed, Roller::Figure(Id(id)), 0, 6);
            pairs[face(1) * 6 + face(2)] += 1;
        }
        // Each pair is expected 1,000 times, give or take 31.
        assert!(pairs.iter().all(|count| (count - 1000).abs() < 130), "{pairs:?}");
    }
}
