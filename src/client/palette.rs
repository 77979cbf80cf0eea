//! The colours that carry meaning, in the usual palette and in one that does not set red against green.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy_egui::egui::Color32;
use serde::{Deserialize, Serialize};

use crate::battle::Side;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Colours {
    #[default]
    Usual,
    ColourBlind,
}

pub struct Palette {
    sides: [Color32; 4],
    /// Of text and lines.
    pub good: Color32,
    /// Of ground that a foe threatens.
    pub danger: Color32,
    /// Of hit points, under white numbers.
    pub whole: Color32,
    pub hurt: Color32,
    pub grave: Color32,
}

const fn rgb(code: u32) -> Color32 {
    Color32::from_rgb((code >> 16) as u8, (code >> 8) as u8, code as u8)
}

const USUAL: Palette = Palette {
    sides: [rgb(0x347ad6), rgb(0xc83a2c), rgb(0x46a054), rgb(0x9c58c4)],
    good: rgb(0x84d076),
    danger: rgb(0xec4030),
    whole: rgb(0x3e9642),
    hurt: rgb(0xc48818),
    grave: rgb(0xcc3428),
};

const COLOUR_BLIND: Palette = Palette {
    sides: [rgb(0x1f6fe0), rgb(0xe07000), rgb(0x8c8c94), rgb(0x3c1c54)],
    good: rgb(0x78c8ff),
    danger: rgb(0x50001c),
    whole: rgb(0x1f6fe0),
    hurt: rgb(0xc48818),
    grave: rgb(0x600c14),
};

/// Both windows draw in one palette, from many places that have no other need of the settings.
static IS_COLOUR_BLIND: AtomicBool = AtomicBool::new(false);

impl Colours {
    pub(super) fn palette(self) -> &'static Palette {
        match self {
            Self::Usual => &USUAL,
            Self::ColourBlind => &COLOUR_BLIND,
        }
    }

    pub(super) fn adopt(self) {
        IS_COLOUR_BLIND.store(self == Self::ColourBlind, Ordering::Relaxed);
    }
}

impl Palette {
    pub fn side(&self, side: Side) -> Color32 {
        self.sides[side.index() % self.sides.len()]
    }
}

pub fn palette() -> &'static Palette {
    if IS_COLOUR_BLIND.load(Ordering::Relaxed) { &COLOUR_BLIND } else { &USUAL }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::Rgba;

    use super::{super::theme, *};

    /// Viénot, Brettel and Mollon (1999): the share of red in what is seen, and how red less green shifts the blue.
    const PROTANOPIA: (f32, f32) = (0.1124, 0.0040);
    const DEUTERANOPIA: (f32, f32) = (0.2928, -0.0223);
    const GRASS: Color32 = rgb(0x5a8c3c);

    /// The least that any two colours which must be told apart differ by, out of 255.
    fn closest(palette: &Palette, (red, shift): (f32, f32)) -> u8 {
        let seen = |colour: Color32| {
            let it = Rgba::from(colour);
            let yellow = red * it.r() + (1.0 - red) * it.g();
            Color32::from(Rgba::from_rgb(yellow, yellow, it.b() + shift * (it.r() - it.g())))
        };
        let Palette { sides, good, danger, whole, hurt, grave } = *palette;
        let groups = [&sides[..], &[good, theme::BAD], &[danger, GRASS], &[whole, hurt, grave]];
        let pairs = groups.iter().flat_map(|group| {
            (0..group.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| (group[a], group[b]))
        });
        let apart = |(a, b)| seen(a).g().abs_diff(seen(b).g()).max(seen(a).b().abs_diff(seen(b).b()));
        pairs.map(apart).min().unwrap()
    }

    #[test]
    fn the_colour_blind_palette_keeps_apart_what_the_usual_one_runs_together() {
        for sight in [PROTANOPIA, DEUTERANOPIA] {
            assert!(closest(&COLOUR_BLIND, sight) >= 60, "{}", closest(&COLOUR_BLIND, sight));
        }
        assert!(closest(&USUAL, DEUTERANOPIA) < 30);
    }
}
