//! What an ability, a runestone or a lasting spell can do to the figure that has it.

use serde::{Deserialize, Serialize};

use super::{Class, School, Score, Weapon};
use crate::{battle::Dice, files::Name};

/// Which weapons an effect is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Arms {
    Any,
    Class(Class),
    Named(Name),
    /// Fists and cesti.
    Bare,
    /// Those, and the blades that work in a Grapple.
    Small,
    OneHanded,
}

impl Arms {
    pub fn include(self, weapon: &Weapon) -> bool {
        match self {
            Self::Any => true,
            Self::Class(class) => weapon.is(class),
            Self::Named(name) => weapon.name == name,
            Self::Bare => weapon.class == Class::Plain && weapon.in_pile.is_some(),
            Self::Small => weapon.in_pile.is_some(),
            Self::OneHanded => weapon.hand.is_some() && !weapon.two_handed,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[rustfmt::skip]
pub enum Effect {
    // Numbers on the sheet.
    Initiative(i8),
    Movement(i8),
    Slowed,
    Quickened,
    Flight(u8),
    HitPoints(i8),
    /// Might brings as many hit points, which are lost first.
    Boost(Score, i8),
    SkillChecks(i8),
    MightChecks(i8),
    Athletics(i8),
    EaseArmorAd(i8),
    EaseArmorMovement(i8),
    /// More runestones work in each item.
    Runestones(u8),
    /// Darkness is nothing to it.
    Darkvision,
    /// Nor is Blur.
    TrueSight,
    Light,

    // To hit.
    Proficient(Name),
    AttackWith { arms: Arms, ad: i8 },
    ThrownWeapons(i8),
    /// Each of the figure's `masteries` gives +1 to hit or +1 damage.
    Mastery,
    /// It takes this much off attack rolls, though never more than one rank of Misfortune's worth.
    Clumsy(i8),
    IgnoresPartialCover,
    ShootsThroughCover,
    /// Every success icon is a Crit.
    Keen { arms: Arms, least_ad: i8 },

    // When it acts.
    /// A higher slot, for such attacks only.
    SoonerWith { class: Class, by: i8 },
    First,
    FirstWith(Class),
    FirstCasting(School),
    /// Its first blow at a foe newly in its reach comes first, and is a Crit.
    Readied,
    Stalker,
    ShootsRunning,
    CastsRunning,

    // More attacks.
    ExtraAttack { arms: Arms, ad: i8 },
    /// One more attack with a runestone's weapon, for these dice.
    Echo(Dice),
    /// Two attacks with a small weapon, each at this modifier and as much later.
    Deft(i8),
    DualWeapons { ad: i8, parry: i8, least_ad: i8 },
    Whirlwind(i8),
    ReadiesAfterThrowing,
    ShieldBash { ad: i8, damage: Dice },
    ShieldPush,
    BashAndPush,
    Shove,
    /// It can attack a foe's weapon or shield with this.
    Hook { weapon: Name, ad: i8 },

    // Damage.
    DamageWith { arms: Arms, bonus: i8 },
    MeleeDice(Dice),
    Stealth { dice: Dice, in_pile: bool },
    Flanking(Dice),
    FlanksEveryAttack,
    Charge(Class),
    /// A hit may give up `cost` damage for a try at tripping.
    Trip { arms: Arms, cost: i8 },
    Sunder { class: Class, by: u8 },
    /// An aimed shot comes last, and on a success icon passes armor.
    Marksman,
    /// It comes in the usual order, with this bonus.
    QuickMarksman(i8),
    /// The Crit face heals the wielder.
    Vampiric(Dice),
    /// With the damage that it does unless the creature lists its own.
    Overrun(Dice),
    /// Its wounds carry the creature's poison.
    Envenom,

    // Defense.
    Protection(i8),
    /// The best alone counts. `with_shield` is whether a magic shield adds to it.
    MagicArmor { armor: i8, with_shield: bool },
    MagicShield(i8),
    Pierced(i8),
    Parry { class: Class, armor: i8 },
    /// Against melee, for one with fists or cesti who attacks but once.
    BareGuard(i8),
    Evasive { ad: i8, defending: i8 },
    DodgeMissiles(i8),
    /// A Defense Die against missiles and spells.
    Dodge,
    /// Every hex round it is a front hex.
    Alert,
    DullsCrits,
    SoakBlows(i8),
    SoakSpells(i8),
    Reflects,
    Ricochet,
    ArcaneWard,
    SpellWard,
    Invulnerable,
    Regenerates(Dice),
    Asleep,
    Paralysed,

    // Grappling.
    Grapple(i8),
    AvoidGrapple(i8),
    EscapeGrapple(i8),
    /// Athletics ranks help it to avoid or escape.
    AthleticGrapple,
    GrappleFortune,
    /// It wins every Grapple check against a foe of one hex.
    Slippery,

    // In the Movement phase.
    /// The Exhaustion that it costs each turn.
    Berserk(u8),
    Taunt,
    TauntMany,
    Tumble,
    TumbleOn,
    KipUp,
    SpringUp,
    QuickDraw(Draw),
    Blinks,
    /// Within this many hexes.
    Befriend(u8),
    Command,
    CommandMoving,

    // Magic.
    Casting(i8),
    ThrownSpells(i8),
    SpellStrike,
    Bending,
    BendingDamage(i8),
    Cheaper(School, u8),
    FreeSpells,
    /// This much more Exhaustion doubles an Arcane spell's dice.
    Overcharge(u8),
    AttackAfter(School),
    CastInsteadOfMoving(School),
    CastMoving(School),
    /// Casting in Movement leaves it free to cast as its Action.
    CastTwice,
    SlowUpkeep(School),
    /// It gets a copy of what it casts on a friend.
    Shared(School),
    EagerSummons,
    /// It can prolong or move such a spell in Movement.
    Rework(School),
    /// Last turn's spell can be cast again besides its Action.
    Recast(School),
    KeepsItems,
    /// In a guise it can cast spells this far below its Knowledge.
    CastsMorphed(i8),
    /// On its side of a check to resist one of its spells.
    SpellKnowledge(i8),
    /// On the other side.
    Tenacity(i8),
    ResistFortune,

    // Checks.
    /// On checks of this score, for this task.
    Knack { score: Score, task: Feat, bonus: i8 },
    KnackFortune { score: Score, task: Feat },
    /// As a knack, but for any task unless one is given, and only the best tool counts.
    Tool { score: Score, #[serde(default)] task: Option<Feat>, bonus: i8 },
    PicksLocks,

    // Learning.
    StartingXp(u8),
    CheaperAttributes(u8),
    CheaperSpells(u8),
    /// Spells need this much less Knowledge to learn.
    EasierSpells(u8),

    // Between fights.
    /// At a Rest, of each friend's wounds from the last fight.
    Heals(u8),
    /// More Exhaustion is shed at a Rest.
    Meditates(u8),
    /// More wounds close each night of Recovery.
    Mends(u8),
    /// A Knowledge check at each Recovery makes this potion.
    Brews(Name),
    Inspired,
}

/// What a check is for, where a tool or a Discipline cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Feat {
    Climbing,
    /// And tumbling.
    Jumping,
    Sneaking,
    Lifting,
    Locks,
    Traps,
    Secrets,
}

/// What can be done with weapons in the Movement phase, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Draw {
    InsteadOfMoving,
    WithACheck,
    Freely,
    AndSheathe,
}

impl Effect {
    /// For a spell that so much Exhaustion has been put into.
    pub fn times(self, power: u8) -> Self {
        let scale = |amount: i8| amount.saturating_mul(power.clamp(1, 100) as i8);
        match self {
            Self::Boost(score, amount) => Self::Boost(score, scale(amount)),
            Self::Clumsy(amount) => Self::Clumsy(scale(amount)),
            Self::MeleeDice(dice) => Self::MeleeDice((1..power).fold(dice, |sum, _| sum.and(dice))),
            other => other,
        }
    }
}
