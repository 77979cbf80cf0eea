//! Numbers as entries write them, such as `2RD+Key Fire`.

use serde::{Deserialize, Serialize};

use super::Kind;
use crate::files::{Name, suggestion};

/// A number that depends on who is acting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Key,
    PartnerKey,
    RankBonus,
    Rank,
    Level,
    Resource,
    /// Of the boon or hex, or whatever was last counted.
    Stacks,
    Speed,
    Guard,
    /// The squares of a Mob that are caught.
    Members,
    /// The foes adjacent beyond the first, up to 4.
    Crowd,
}

const TERMS: [(&str, Term); 11] = [
    ("Key", Term::Key),
    ("PartnerKey", Term::PartnerKey),
    ("RB", Term::RankBonus),
    ("Rank", Term::Rank),
    ("Level", Term::Level),
    ("Resource", Term::Resource),
    ("Stacks", Term::Stacks),
    ("Speed", Term::Speed),
    ("Guard", Term::Guard),
    ("Members", Term::Members),
    ("Crowd", Term::Crowd),
];
const MOST_DICE: u8 = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Amount {
    pub rank_dice: u8,
    /// Count and sides.
    pub dice: (u8, u8),
    pub flat: i32,
    pub(in crate::rules::terhia) terms: [Option<(i8, Term)>; 3],
    pub kind: Option<Kind>,
}

impl Amount {
    pub fn flat(flat: i32) -> Self {
        Self { flat: flat.clamp(-999, 999), ..Self::default() }
    }

    pub fn rank_dice(rank_dice: u8) -> Self {
        Self { rank_dice, ..Self::default() }
    }

    pub fn plus(mut self, term: Term) -> Self {
        self.terms.iter_mut().filter(|slot| slot.is_none()).take(1).for_each(|slot| *slot = Some((1, term)));
        self
    }

    pub fn terms(self) -> impl Iterator<Item = (i32, Term)> {
        self.terms.into_iter().flatten().map(|(times, term)| (times.into(), term))
    }

    pub fn is_nothing(self) -> bool {
        self == Self { kind: self.kind, ..Self::default() }
    }

    fn add(&mut self, part: &str) -> Result<(), String> {
        let (sign, part) = part.strip_prefix('-').map_or((1, part), |rest| (-1, rest));
        let (digits, word) = part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len()));
        let times = if digits.is_empty() { Ok(1) } else { digits.parse::<u16>() };
        let (times, word) =
            (times.ok().filter(|&it| it < 1000).ok_or("a number is too large")?, word.trim_start_matches('*'));
        let count = u8::try_from(times).ok().filter(|&count| sign > 0 && count <= MOST_DICE);
        let count = count.ok_or(format!("dice are added, at most {MOST_DICE} at a time"));
        match word.strip_prefix(['d', 'D']).and_then(|sides| sides.parse::<u8>().ok()) {
            _ if part.is_empty() => return Err("a part of it is empty".into()),
            _ if word.is_empty() => self.flat = (self.flat + sign * i32::from(times)).clamp(-999, 999),
            _ if word.eq_ignore_ascii_case("RD") => self.rank_dice = count?,
            Some(sides @ 2..=100) if self.dice.0 == 0 => self.dice = (count?, sides),
            Some(_) => return Err("it has one kind of die beside RD, of 2 to 100 sides".into()),
            None => {
                let known = TERMS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
                let unknown = || format!("unknown word \"{word}\"{}", suggestion(word, TERMS.iter().map(|it| it.0)));
                let slot = self.terms.iter_mut().find(|slot| slot.is_none()).ok_or("it has at most three words")?;
                *slot = Some(((sign * i32::from(times.min(99))) as i8, known.ok_or_else(unknown)?.1));
            }
        }
        Ok(())
    }
}

impl TryFrom<String> for Amount {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut words: Vec<&str> = text.split_whitespace().collect();
        let kind = Kind::ALL
            .iter()
            .copied()
            .find(|kind| words.last().is_some_and(|last| last.eq_ignore_ascii_case(kind.word())));
        words.truncate(words.len() - usize::from(kind.is_some()));
        let (sum, mut amount) = (words.concat().replace(['-', '−'], "+-"), Self { kind, ..Self::default() });
        for part in sum.strip_prefix('+').unwrap_or(&sum).split('+').filter(|_| !sum.is_empty()) {
            let shown = || Name::new(&text.chars().take(40).collect::<String>());
            amount
                .add(part)
                .map_err(|cause| format!("\"{}\" is not an amount such as 2RD+Key Fire: {cause}", shown()))?;
        }
        Ok(amount)
    }
}

impl From<Amount> for String {
    fn from(amount: Amount) -> Self {
        let word = |term| TERMS.iter().find(|(_, known)| *known == term).map_or("", |it| it.0);
        let dice = [
            (amount.dice.0 > 0).then(|| format!("{}d{}", amount.dice.0, amount.dice.1)),
            (amount.rank_dice > 0).then(|| format!("{}RD", amount.rank_dice)),
        ];
        let terms = amount
            .terms()
            .map(|(times, term)| if times == 1 { word(term).into() } else { format!("{times}*{}", word(term)) });
        let flat = (amount.flat != 0).then(|| amount.flat.to_string());
        let sum = dice.into_iter().flatten().chain(terms).chain(flat).collect::<Vec<_>>().join("+").replace("+-", "-");
        amount.kind.map_or_else(|| sum.clone(), |kind| format!("{sum} {kind}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_however_they_are_spaced_and_write_back_the_same() {
        for (text, tidy) in
            [(" 2rd + KEY  fire", "2RD+Key Fire"), ("-Stacks", "-1*Stacks"), ("d6+Key-2", "1d6+Key-2"), ("", "")]
        {
            let amount = Amount::try_from(text.to_owned()).unwrap();
            assert_eq!((String::from(amount), Amount::try_from(tidy.to_owned())), (tidy.into(), Ok(amount)));
        }
    }

    #[test]
    fn what_is_no_amount_is_refused() {
        for text in ["RD+", "21RD", "-RD", "d1", "d6+d8", "Kay", "99999", "Key+Key+Key+Key", "2RD Fyre"] {
            assert!(Amount::try_from(text.to_owned()).is_err(), "{text}");
        }
    }
}
