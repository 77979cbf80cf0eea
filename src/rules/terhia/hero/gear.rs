//! Gear's intrinsics, and the relics that its sockets seat (§15).

use serde::{Deserialize, Serialize};

use super::Character;
use crate::{
    files::Name,
    rules::terhia::{
        content::{
            Amount, Condition, Content, Effect, Kind, Knack, Moment, Piece, Rank, Stat, Test, Trait, Traits, Via,
        },
        state::Relics,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Power {
    Damage,
    Attack,
    Guard,
    Ward,
    Vigor,
    Capacity,
    Speed,
    Healing,
    Cohesion,
    Summons,
    Resist(Kind),
    /// A stack of it, on each turn's first hit.
    Inflict(Condition),
    Shorten(Condition),
    Crit,
    Reading,
    Quickness,
    ExtraAction,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Governor {
    /// Rigidity: on a turn that it has not moved, or against a target that has.
    Still,
    Moving,
    #[default]
    Dependency,
    Inversion,
    Tether,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relic {
    pub name: Name,
    pub rank: Rank,
    pub power: Power,
    #[serde(default)]
    pub governor: Governor,
    #[serde(default)]
    pub seat: Option<Piece>,
    /// It has the alteration Sink.
    #[serde(default)]
    pub sinks: bool,
}

impl Piece {
    pub const ALL: [Self; 10] = {
        use Piece::*;
        [Head, Chest, Legs, Gloves, Boots, Accessory, SecondAccessory, Trinket, MainHand, OffHand]
    };

    pub fn word(self) -> &'static str {
        [
            "Head",
            "Chest",
            "Legs",
            "Gloves",
            "Boots",
            "Accessory",
            "Second accessory",
            "Trinket",
            "Main Hand",
            "Off Hand",
        ][self as usize]
    }
}

impl Governor {
    pub const ALL: [Self; 5] = [Self::Still, Self::Moving, Self::Dependency, Self::Inversion, Self::Tether];

    pub fn words(self) -> &'static str {
        ["Rigidity: if unmoved", "Rigidity: on a mover", "Dependency", "Inversion", "Tether"][self as usize]
    }

    pub fn about(self) -> &'static str {
        match self {
            Self::Still => "It works on a turn when the hero has not moved.",
            Self::Moving => "It works against a target that has moved.",
            Self::Dependency => "It works while it is fed. An encounter can leave it dormant.",
            Self::Inversion => "An encounter can turn its bonus into a penalty.",
            Self::Tether => "It works near its beast's domain. An encounter can leave it dormant.",
        }
    }
}

impl Power {
    /// One of each, with every kind and hex that it can name.
    pub fn all() -> Vec<Self> {
        use Power::*;
        let plain = [
            Damage,
            Attack,
            Guard,
            Ward,
            Vigor,
            Capacity,
            Speed,
            Healing,
            Cohesion,
            Summons,
            Crit,
            Reading,
            Quickness,
            ExtraAction,
        ];
        let hexes = Condition::ALL.iter().copied().filter(|it| it.is_numbered()).map(Inflict);
        let shortened = [
            Condition::Slowed,
            Condition::Rooted,
            Condition::Dazed,
            Condition::Frightened,
            Condition::Blinded,
            Condition::Weakened,
            Condition::Exposed,
        ];
        plain
            .into_iter()
            .chain(Kind::ALL.iter().copied().map(Resist))
            .chain(hexes)
            .chain(shortened.map(Shorten))
            .collect()
    }

    pub fn least_rank(self) -> Rank {
        match self {
            Self::Crit => Rank::Master,
            Self::ExtraAction => Rank::Guru,
            _ => Rank::Novice,
        }
    }

    /// What it does at a rank, in words and as a trait. `sign` is -1 where it is inverted.
    pub fn at(self, rank: Rank, sign: i16, content: &Content) -> (String, Trait) {
        let sizes = content.tables.relics;
        let [plain, vigor, doubled, slight] =
            [sizes.plain, sizes.vigor, sizes.doubled, sizes.slight].map(|row| sign * i16::from(row[rank as usize]));
        let add = |what: &str, stat, amount: i16| (format!("{what} {amount:+}"), Trait::Add(stat, amount));
        let when = |test: Test, (words, inner): (String, Trait)| (words, Trait::When([test].into(), [inner].into()));
        match self {
            Self::Damage => when(Test::Via(Via::Plain), add("Strike and Core damage", Stat::Damage, plain)),
            Self::Attack => add("Attack", Stat::Attack, slight),
            Self::Guard => add("Guard", Stat::Guard, slight),
            Self::Ward => add("Ward", Stat::Ward, slight),
            Self::Speed => add("Speed", Stat::Speed, slight),
            Self::Vigor => add("Vigor", Stat::Vigor, vigor),
            Self::Capacity => add("Strain Capacity", Stat::Capacity, plain),
            Self::Healing => add("Healing", Stat::Healing, doubled),
            Self::Cohesion => add("Damage to Mobs", Stat::CohesionDamage, doubled),
            Self::Summons => add("Summons' damage", Stat::SummonDamage, plain),
            Self::Resist(kind) => {
                when(Test::Deals(kind), (format!("Resists {doubled} {kind}"), Trait::Add(Stat::Soak, doubled)))
            }
            Self::Crit => ("Crits on one number more".into(), Trait::Add(Stat::Crit, sign)),
            Self::Quickness => (
                format!("Once a fight, an Action of up to {plain} Strain is a Quick"),
                Trait::Add(Stat::Quickness, plain),
            ),
            Self::Inflict(hex) => {
                let once = Effect::Limit(1, [Effect::Stack(hex, Amount::flat(sign.into()))].into());
                (format!("A turn's first hit adds {hex} 1"), Trait::On(Moment::Hits, [].into(), [once].into()))
            }
            Self::Shorten(hex) => (format!("{hex} lasts a round less on it"), Trait::Sheds(hex)),
            Self::Reading => ("Its Reading tells one fact more".into(), Trait::Knack(Knack::WideReading)),
            Self::ExtraAction => ("Once a fight, one more Action".into(), Trait::Can(Name::new("Relic Surge"))),
        }
    }
}

impl Relic {
    pub fn describe(&self, content: &Content) -> String {
        format!(
            "{}. {}. {}.{}",
            self.rank,
            self.power.at(self.rank, 1, content).0,
            self.governor.words(),
            if self.sinks { " It can Sink." } else { "" }
        )
    }

    fn traits(&self, content: &Content, scene: Relics) -> Traits {
        let sign = if (self.governor, scene) == (Governor::Inversion, Relics::Inverted) { -1 } else { 1 };
        let own: Traits = [self.power.at(self.rank, sign, content).1]
            .into_iter()
            .chain(self.sinks.then(|| Trait::Can(Name::new("Sink"))))
            .collect();
        let moved: crate::rules::terhia::content::Tests = [Test::Moved(1)].into();
        match self.governor {
            Governor::Dependency | Governor::Tether if scene == Relics::Dormant => Traits::default(),
            Governor::Still => [Trait::When([Test::My([Test::Not(moved)].into())].into(), own)].into(),
            Governor::Moving => [Trait::When(moved, own)].into(),
            _ => own,
        }
    }
}

impl Character {
    pub fn tier(&self, piece: Piece) -> Rank {
        self.gear.get(&piece).copied().unwrap_or_default()
    }

    pub fn intrinsic<'c>(&self, piece: Piece, content: &'c Content) -> Option<&'c (String, Traits)> {
        content.tables.gear.iter().find(|it| it.piece == piece)?.tiers.get((self.tier(piece) as usize).checked_sub(1)?)
    }

    /// Why a relic cannot go in a socket, if it cannot.
    pub fn check_seat(&self, index: usize, piece: Piece) -> Result<(), String> {
        let Some(relic) = self.relics.get(index) else { return Err("there is no such relic".into()) };
        let mut others =
            self.relics.iter().enumerate().filter(|(other, it)| *other != index && it.seat.is_some()).map(|(_, it)| it);
        let is_alike = |other: &Relic| std::mem::discriminant(&other.power) == std::mem::discriminant(&relic.power);
        match others.find(|other| other.seat == Some(piece) || is_alike(other)) {
            _ if self.tier(piece) == Rank::Novice => {
                Err(format!("Novice gear has no socket, so {} cannot be seated in the {}", relic.name, piece.word()))
            }
            _ if relic.rank > self.tier(piece) && piece != Piece::Trinket => {
                Err(format!("{} is of a higher rank than the {}", relic.name, piece.word()))
            }
            Some(other) if is_alike(other) => {
                Err(format!("{} and {} have the same attribute, so only one can be seated", relic.name, other.name))
            }
            Some(other) => Err(format!("the {} seats {} already", piece.word(), other.name)),
            None => Ok(()),
        }
    }

    pub(super) fn worn(&self, content: &Content, scene: Relics) -> Vec<(Name, Traits)> {
        let pieces = Piece::ALL
            .into_iter()
            .filter_map(|piece| Some((Name::new(piece.word()), self.intrinsic(piece, content)?.1.clone())));
        let resistance = self
            .resists
            .filter(|_| self.tier(Piece::Chest) == Rank::Guru)
            .map(|kind| (Name::new("Chest"), [Trait::Resist(kind)].into()));
        let seated = || self.relics.iter().filter(|relic| relic.seat.is_some());
        let is_over_rank =
            |relic: &&Relic| relic.seat == Some(Piece::Trinket) && relic.rank > self.tier(Piece::Trinket);
        let bonds = seated().filter(is_over_rank).map(|relic| (relic.name, [Trait::Add(Stat::Capacity, -1)].into()));
        pieces
            .chain(resistance)
            .chain(seated().map(|relic| (relic.name, relic.traits(content, scene))))
            .chain(bonds)
            .collect()
    }
}
