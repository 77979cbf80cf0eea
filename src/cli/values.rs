//! Values that several subcommands take.

use crate::{grid::Grid, map::LONGEST_SIDE};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum GridWord {
    /// Flat-topped
    Hex,
    PointedHex,
    Square,
}

impl From<GridWord> for Grid {
    fn from(word: GridWord) -> Self {
        [Self::Hex, Self::PointedHex, Self::Square][word as usize]
    }
}

pub fn size(text: &str) -> Result<(i32, i32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE as i32).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(columns, rows)| side(columns).zip(side(rows)));
    size.ok_or_else(|| format!("write columns and rows like 30x20, each at most {LONGEST_SIDE}"))
}

/// In millimetres.
pub fn length(text: &str) -> Result<f64, String> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.strip_suffix("in").map_or((text.trim_end_matches("mm"), 1.0), |inches| (inches, 25.4));
    let length =
        number.trim().parse::<f64>().ok().map(|number| number * unit).filter(|length| (5.0..=100.0).contains(length));
    length.ok_or_else(|| "write a length from 5 to 100 mm, like 25mm or 1in".into())
}

/// So many numbers with commas between.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers: Option<Vec<f64>> =
        text.split(',').map(|part| part.trim().parse().ok().filter(|number: &f64| number.is_finite())).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| format!("write {N} numbers with commas between"))
}
