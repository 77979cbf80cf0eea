//! Action, Defense and Crit dice; Fortune and Misfortune; opposed checks (Pericle, "Key Concepts").

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    content::{Effect, Feat, Score},
    karma::{Stakes, with_karma},
    magic::lasting,
    scores::combatant,
    state::{HEROES, Lucky, other},
};
use crate::battle::{
    Checking, Die, Event, Face, Flow, Forecast, Foresight, Id, Narrator, Roller, Rolls, Sum, SymbolDie, Table, Tweak,
};

const fn face(word: &'static str, art: &'static str) -> Face {
    Face { word, art }
}

/// Worst first, so that faces compare by their place.
const ACTION_DIE: Die = Die::Symbols(&SymbolDie {
    name: "Action Die",
    faces: &[
        face("fail", "action-fail"),
        face("4", "action"),
        face("3", "action"),
        face("2", "action"),
        face("1", "action"),
        face("hit", "action-hit"),
        face("hit", "action-hit"),
        face("hit", "action-hit"),
        face("hit", "action-hit"),
        face("crit", "action-crit"),
    ],
});
const FIRST_HIT: usize = 5;
const CRIT: usize = 9;

const DEFENSE_DIE: Die = Die::Symbols(&SymbolDie {
    name: "Defense Die",
    faces: &[
        face("shield", "defense-shield"),
        face("shield", "defense-shield"),
        face("shield", "defense-shield"),
        face("torch", "defense-torch"),
        face("empty", "defense-empty"),
        face("blank", "defense-blank"),
    ],
});
const GUARDS: [Guard; 6] = [Guard::Shield, Guard::Shield, Guard::Shield, Guard::Torch, Guard::Empty, Guard::Blank];

pub const DICE: [Die; 3] = [ACTION_DIE, DEFENSE_DIE, CRIT_DIE];

pub const CRIT_DIE: Die = Die::Symbols(&SymbolDie {
    name: "Crit Die",
    faces: &[
        face("star", "crit-star"),
        face("two stars", "crit-stars"),
        face("two stars", "crit-stars"),
        face("torch", "crit-torch"),
        face("two stars and torch", "crit-stars-torch"),
        face("star or torch", "crit-star-or-torch"),
    ],
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    Shield,
    Torch,
    Empty,
    Blank,
}

/// Who rolls a Defense Die, and why.
pub type Defenses = SmallVec<[(Id, &'static str); 3]>;

#[derive(Clone)]
pub struct Check {
    pub roller: Roller,
    pub what: &'static str,
    pub target: Option<Id>,
    pub ad: Sum,
    /// Ranks of Misfortune that leave the AD as it is, and their cause.
    pub misfortune: (i32, &'static str),
    pub fortune: bool,
    /// Taken off last, and never to below -1.
    pub clumsiness: i32,
    pub blurred: bool,
    pub defenses: Defenses,
    /// Failing is bad enough to stop the game for Karma.
    pub is_dire: bool,
    /// Failing costs nothing yet, so Karma is not offered.
    pub is_trifling: bool,
    /// A Crit would be worse for the other side than a plain success.
    pub crits_hurt: bool,
    /// The result that the game master has ruled.
    pub ruled: Option<bool>,
}

#[derive(Clone, Default)]
pub struct Rolled {
    pub passed: bool,
    pub is_crit: bool,
    /// It passed on a success icon, not a number.
    pub is_symbol: bool,
    /// The failure face was the one kept.
    pub is_fumble: bool,
    guards: SmallVec<[usize; 3]>,
}

impl Rolled {
    pub fn guard(&self, index: usize) -> Option<Guard> {
        self.guards.get(index).map(|&face| GUARDS[face])
    }

    pub fn count(&self, guard: Guard) -> i32 {
        self.guards.iter().filter(|&&face| GUARDS[face] == guard).count() as i32
    }
}

/// The number to roll under, and how many dice beyond the first: the worst is kept, or for -1 the better.
struct Terms {
    target: i32,
    extra: i32,
}

impl Terms {
    fn needs(&self) -> String {
        match self.target {
            0 => "Needs a bullseye on the Action Die".into(),
            1 => "Needs a bullseye or a 1 on the Action Die".into(),
            most => format!("Needs a bullseye or 1 to {most} on the Action Die"),
        }
    }
}

impl std::fmt::Display for Terms {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.extra {
            0 => write!(f, "AD{}", self.target),
            ..0 => write!(f, "AD{}, better of 2 dice", self.target),
            extra => write!(f, "AD{}, worst of {} dice", self.target, extra + 1),
        }
    }
}

impl Check {
    pub fn new(roller: Roller, what: &'static str, ad: Sum) -> Self {
        let defenses = Defenses::new();
        Self {
            roller,
            what,
            target: None,
            ad,
            misfortune: (0, ""),
            fortune: false,
            clumsiness: 0,
            blurred: false,
            defenses,
            is_dire: false,
            is_trifling: false,
            crits_hurt: false,
            ruled: None,
        }
    }

    /// A check of an attribute or a skill.
    pub fn of(world: &World, id: Id, what: &'static str, score: Score, difficulty: i32) -> Flow<Self> {
        Self::of_feat(world, id, what, score, difficulty, None)
    }

    /// The same, for a task that a tool or a Discipline may help with.
    pub fn of_feat(
        world: &World,
        id: Id,
        what: &'static str,
        score: Score,
        difficulty: i32,
        feat: Option<Feat>,
    ) -> Flow<Self> {
        let figure = combatant(world, id)?;
        let mut ad = figure.score(score).plus(
            if score == Score::Perception { figure.gloom() } else { 0 },
            "No light",
            "Darkness",
        );
        ad.add(difficulty, if difficulty > 0 { "An easy task" } else { "A hard task" }, "Skills");
        let is_for = |of: Score, task: Option<Feat>| of == score && (task.is_none() || task == feat);
        figure.bonuses(&mut ad, |effect| match effect {
            Effect::Knack { score, task, bonus } if is_for(score, Some(task)) => Some(bonus),
            _ => None,
        });
        let tools = figure.stats.charms.iter().filter_map(|&(name, effect)| match effect {
            Effect::Tool { score, task, bonus } if is_for(score, task) => Some((bonus, name)),
            _ => None,
        });
        tools.max().into_iter().for_each(|(bonus, name)| ad.add(bonus, name.as_str(), "Items with Bonuses"));
        let fortune = feat.is_some_and(|task| figure.has_effect(Effect::KnackFortune { score, task }));
        Ok(Self { fortune, ..Self::new(Roller::Figure(id), what, ad) })
    }

    pub fn dire(self) -> Self {
        Self { is_dire: true, ..self }
    }

    fn figure(&self) -> Option<Id> {
        if let Roller::Figure(id) = self.roller { Some(id) } else { None }
    }

    /// Every modifier is summed before the one clamp, so their order cannot matter.
    fn terms(&self, empty_torches: i32) -> Terms {
        let ad = self.ad.total() - empty_torches;
        let ad = (ad - self.clumsiness).max(ad.min(-1));
        let ad = if self.blurred { ad.min(-1) } else { ad };
        Terms { target: ad.clamp(0, 4), extra: ((-ad).max(0) + self.misfortune.0 - i32::from(self.fortune)).min(3) }
    }

    fn remarks(&self, world: &World) -> Vec<String> {
        let mut remarks: Vec<_> =
            self.defenses.iter().map(|(id, why)| format!("Defense Die for {}: {why}", world.name(*id))).collect();
        remarks.extend((self.clumsiness > 0).then(|| format!("Clumsiness: -{}, down to AD-1", self.clumsiness)));
        remarks.extend(self.blurred.then(|| "Blur: AD0 at best, with Misfortune".into()));
        remarks.extend(
            (self.misfortune.0 > 0).then(|| format!("Misfortune ×{}: {}", self.misfortune.0, self.misfortune.1)),
        );
        remarks.extend(self.fortune.then(|| "Fortune".into()));
        remarks
    }

    fn with_luck(mut self, world: &World) -> Self {
        let Some(figure) = self.figure().and_then(|id| combatant(world, id).ok()) else { return self };
        self.fortune |= figure.is::<Lucky>();
        if figure.darkness().is_some_and(|darkness| darkness.is_deep) {
            self.misfortune =
                (self.misfortune.0 + 1, if self.misfortune.0 > 0 { self.misfortune.1 } else { "it is dark" });
        }
        self
    }

    fn with_ruling(mut self, tweak: Tweak) -> Self {
        self.ad.add(tweak.modifier, Tweak::REASON, Tweak::RULE);
        Self { ruled: tweak.result, ..self }
    }

    /// Tells a forecast what will be rolled.
    pub fn foresee(&self, world: &mut World) {
        world.foresee(|world, forecast: &mut Forecast| {
            let check = self.clone().with_luck(world);
            forecast.needs = check.terms(0).to_string();
            forecast.modifiers = check.ad.0.to_vec();
            forecast.notes.splice(0..0, check.remarks(world));
        });
    }

    /// Rolls the whole set, and offers Karma on it.
    pub fn roll(self, world: &mut World) -> Flow<Rolled> {
        let check = self.with_luck(world).with_ruling(world.begin_check());
        let side = check.roller.side(world);
        let roll = |world: &mut World| {
            let guards = roll_defenses(world, &check.defenses)?;
            let rolled = Rolled { guards, ..Rolled::default() };
            check.roll_against(world, rolled.count(Guard::Empty), rolled, |passed| passed)
        };
        let rolled = with_karma(world, check.what, roll, |rolled| match rolled.passed {
            true => Stakes { against: Some(other(side)), matters: rolled.is_crit && check.crits_hurt },
            false => Stakes { against: Some(side).filter(|_| !check.is_trifling), matters: check.is_dire },
        })?;
        check.spend_luck(world);
        Ok(rolled)
    }

    fn spend_luck(&self, world: &mut World) {
        if let Some(id) = self.figure().filter(|&id| world.has::<Lucky>(id)) {
            lasting::spend_luck(world, id);
        }
    }

    /// Rolls the Action Dice, the Defense Dice being read already. `succeeds` turns the roller's
    /// result into the aggressor's.
    fn roll_against(
        &self,
        world: &mut World,
        empty_torches: i32,
        mut rolled: Rolled,
        succeeds: impl Fn(bool) -> bool,
    ) -> Flow<Rolled> {
        let terms = self.terms(empty_torches);
        let passes = |face: usize| face as i32 + terms.target >= FIRST_HIT as i32;
        let who =
            |world: &World| self.figure().map_or_else(|| world.side_name(self.roller.side(world)), |id| world.name(id));
        let caption = |world: &World| {
            let target = self.target.map_or_else(String::new, |id| format!(" against {}", world.name(id)));
            format!("{}{target}: {} at {terms}\n{}", who(world), self.what, terms.needs())
        };
        let roll = |_| world.roll_classed(self.roller, ACTION_DIE, &|face| passes(face).into(), &caption);
        let faces: SmallVec<[usize; 4]> = (0..=terms.extra.abs()).map(roll).collect::<Flow<_>>()?;
        let kept = if terms.extra < 0 { faces.iter().max() } else { faces.iter().min() }.copied().unwrap_or(0);
        let is_blocked = rolled.count(Guard::Shield) > 0 && self.ruled.is_none();
        let is_good = self.ruled.unwrap_or(passes(kept));
        rolled.passed = succeeds(is_good) && !is_blocked;
        rolled.is_symbol = rolled.passed && kept >= FIRST_HIT;
        rolled.is_fumble = kept == 0 && !is_good;
        rolled.is_crit = rolled.passed && kept == CRIT;
        let result = match (is_blocked, is_good) {
            (true, _) => "Blocked",
            (_, true) if rolled.is_crit && self.crits_hurt => "Crit!",
            (_, true) => "Success",
            (_, false) => "Failure",
        };
        world.emit(|world| Event::Rolled {
            figure: self.figure(),
            caption: caption(world),
            dice: faces
                .iter()
                .map(|&face| ACTION_DIE.show(face))
                .chain(rolled.guards.iter().map(|&face| DEFENSE_DIE.show(face)))
                .collect(),
            result: result.into(),
            passed: Some(is_good && !is_blocked),
        });
        world.detail(|world| {
            let words =
                |die: Die, faces: &[usize]| faces.iter().map(|&face| die.word(face)).collect::<Vec<_>>().join(", ");
            let mut lines = vec![format!("{}: {} at {terms}", who(world), self.what)];
            lines.extend(self.ad.lines().into_iter().chain(self.remarks(world)).map(|line| format!("  {line}")));
            lines.extend((empty_torches > 0).then(|| format!("  -{empty_torches} Empty torch (Defense Die)")));
            let guards = if rolled.guards.is_empty() {
                String::new()
            } else {
                format!("; Defense {}", words(DEFENSE_DIE, &rolled.guards))
            };
            lines.push(format!("  {}", terms.needs()));
            lines.push(format!("  Rolled {}{guards}: {result}", words(ACTION_DIE, &faces)));
            lines.join("\n")
        });
        Ok(rolled)
    }
}

/// One bare Action Die, with no modifier and no Karma.
pub fn shows_an_icon(world: &mut World, roller: Roller, purpose: &str) -> Flow<bool> {
    Ok(world.roll(roller, ACTION_DIE, &|_| format!("{purpose}\nNeeds a bullseye on the Action Die"))? >= FIRST_HIT)
}

fn roll_defenses(world: &mut World, defenses: &Defenses) -> Flow<SmallVec<[usize; 3]>> {
    let roll = |&(id, why): &(Id, &str)| {
        let purpose = |world: &World| format!("{}: Defense Die ({why})\nA shield stops the attack", world.name(id));
        world.roll_classed(Roller::Figure(id), DEFENSE_DIE, &|face| GUARDS[face] as u8, &purpose)
    };
    defenses.iter().map(roll).collect()
}

#[derive(Clone, Copy)]
pub struct Contender {
    pub id: Id,
    pub name: &'static str,
    pub score: i32,
    pub fortune: bool,
}

impl Contender {
    pub fn new(world: &World, id: Id, score: i32) -> Self {
        Self { id, name: world.name(id), score, fortune: false }
    }
}

/// The higher score rolls, at the difference.
pub struct Opposed {
    pub what: &'static str,
    pub aggressor: Contender,
    pub defender: Contender,
    /// As in a Grapple. Otherwise the aggressor rolls a tie.
    pub heroes_roll_ties: bool,
    pub defenses: Defenses,
}

impl Opposed {
    pub fn plain(what: &'static str, aggressor: Contender, defender: Contender) -> Self {
        Self { what, aggressor, defender, heroes_roll_ties: false, defenses: Defenses::new() }
    }

    /// The check that is rolled, and whether it is the aggressor's.
    fn check(&self, world: &World, empty_torches: i32) -> (Check, bool) {
        let aggressor = Contender { score: self.aggressor.score - empty_torches, ..self.aggressor };
        let wins_ties = !self.heroes_roll_ties || world.side(aggressor.id) == HEROES;
        let aggressor_rolls = aggressor.score + i32::from(wins_ties) > self.defender.score;
        let (roller, rival) = if aggressor_rolls { (aggressor, self.defender) } else { (self.defender, aggressor) };
        let mut ad = Sum::of(roller.score, roller.name, "Opposed Checks");
        ad.0.extend(Sum::of(-rival.score, rival.name, "Opposed Checks").0);
        let check = Check {
            fortune: roller.fortune && !rival.fortune,
            misfortune: ((rival.fortune && !roller.fortune).into(), "the other side has Fortune"),
            defenses: self.defenses.clone(),
            ..Check::new(Roller::Figure(roller.id), self.what, ad)
        };
        (check, aggressor_rolls)
    }

    /// `passed` is the aggressor's result.
    pub fn roll(&self, world: &mut World) -> Flow<Rolled> {
        let (check, _) = self.check(world, 0);
        check.foresee(world);
        world.foresee(|world, forecast| {
            forecast.needs = format!(
                "The higher score rolls the difference: {} at {}",
                check.figure().map_or("", |id| world.name(id)),
                forecast.needs
            )
        });
        let tweak = world.begin_check();
        let roll = |world: &mut World| {
            let rolled = Rolled { guards: roll_defenses(world, &self.defenses)?, ..Rolled::default() };
            let (check, aggressor_rolls) = self.check(world, rolled.count(Guard::Empty));
            let check = check.with_luck(world).with_ruling(tweak);
            Ok((check.roll_against(world, 0, rolled, |passed| passed == aggressor_rolls)?, check))
        };
        let sides = [world.side(self.aggressor.id), world.side(self.defender.id)];
        let (rolled, check) = with_karma(world, self.what, roll, |(rolled, _)| Stakes {
            against: Some(sides[usize::from(rolled.passed)]),
            matters: false,
        })?;
        check.spend_luck(world);
        Ok(rolled)
    }
}
