//! Dice drawn as dice, and the faces that a person can call.

use bevy_egui::egui::{Align2, Color32, Painter, Rect, vec2};

use super::{textures::Textures, theme};
use crate::battle::{Die, ShownDie};

pub fn paint(painter: &Painter, textures: &mut Textures, die: &ShownDie, rect: Rect) {
    textures.paint(painter, "dice", &die.art, rect, Color32::WHITE);
    number(painter, die, rect);
}

pub fn number(painter: &Painter, die: &ShownDie, rect: Rect) {
    if let Some(number) = die.number {
        let drop = if matches!(die.art.as_str(), "d4" | "action") { 0.086 } else { 0.0 };
        let font = theme::bold((rect.height() * if number < 10 { 0.4 } else { 0.32 }).round());
        painter.text(rect.center() + vec2(0.0, rect.height() * drop), Align2::CENTER_CENTER, number, font, theme::INK);
    }
}

pub struct Callable {
    pub word: String,
    pub shown: ShownDie,
    /// None where the face is a number of two digits.
    pub key: Option<char>,
}

/// Each different face. Its key is its first letter or digit, or if two share one, its place.
pub fn faces(die: Die) -> Vec<Callable> {
    let mut faces: Vec<_> = (0..die.sides()).map(|face| (die.word(face), die.show(face))).collect();
    faces.dedup();
    let initials: Vec<char> = faces.iter().filter_map(|(word, _)| word.chars().next()).collect();
    let are_distinct = initials.iter().enumerate().all(|(nth, initial)| !initials[..nth].contains(initial));
    let key = |nth: usize| match die {
        Die::Number(10..) => None,
        _ if are_distinct => initials.get(nth).copied(),
        _ => char::from_digit(nth as u32 + 1, 10),
    };
    faces.into_iter().enumerate().map(|(nth, (word, shown))| Callable { word, shown, key: key(nth) }).collect()
}
