//! The rulebook's tables, and the house values that fill its gaps.

use serde::Deserialize;

use crate::battle::Dice;

/// Learner, Journeyman, Master, Grandmaster and Supernatural, from 0. None if unskilled.
pub fn tier(level: u8) -> Option<usize> {
    Some(usize::from(level.checked_sub(1)? / 3).min(4))
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    /// The target when skill equals difficulty.
    pub even_target: u8,
    /// The least stat for each bonus, lowest first.
    pub bonuses: Vec<(u8, i8)>,
    /// A blessing ends on a continuation roll of this or less.
    pub blessing_ends_on: u8,
    pub movement: u8,
    pub charge_run_up: u8,
    pub charge_dice: Dice,
    pub cover: u8,
    pub rebuke_range: u8,
    pub starting_levels: u8,
    pub highest_starting_level: u8,
    pub highest_level: u8,
    pub checks_per_level: u8,
    pub tiers: [Tier; 5],
}

/// What prayers do at one tier of skill.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tier {
    pub blessing: u8,
    /// How many it covers beside the caster.
    pub others: u16,
    pub rebuke: Dice,
    /// How many, and the difficulty.
    pub heal: (u16, u8),
    #[serde(default)]
    pub curse: Option<CurseRow>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CurseRow {
    pub persons: u8,
    pub penalty: u8,
    pub difficulty: u8,
    pub days: u16,
}

impl Tables {
    pub fn bonus(&self, stat: u8) -> i32 {
        let row = self.bonuses.iter().rfind(|(least, _)| stat >= *least).or(self.bonuses.first());
        row.map_or(0, |(_, bonus)| (*bonus).into())
    }

    /// The Universal Action Matrix. `lead` is skill less difficulty.
    pub fn target(&self, lead: i32) -> i32 {
        (i32::from(self.even_target) - lead).clamp(3, 18)
    }

    pub fn tier(&self, level: u8) -> Option<&Tier> {
        self.tiers.get(tier(level)?)
    }

    pub fn curse(&self, level: u8) -> Option<CurseRow> {
        self.tier(level)?.curse
    }
}
