//! The system's fonts, for letters that ours lack. None is read until such a letter turns up.

use std::{
    collections::HashSet,
    sync::{LazyLock, Mutex, PoisonError},
};

use fontdb::{Database, FaceInfo, Style};
use skrifa::{FontRef, MetadataProvider};

#[derive(Clone, Copy)]
pub(crate) struct Face {
    pub name: &'static str,
    pub bytes: &'static [u8],
    /// Its place in a file of several.
    pub index: u32,
}

impl Face {
    pub fn font(self) -> Option<FontRef<'static>> {
        FontRef::from_index(self.bytes, self.index).ok()
    }
}

/// Hebrew and Arabic, and the scripts between and just after them.
pub(crate) fn is_leftward(letter: char) -> bool {
    ('\u{590}'..='\u{7ff}').contains(&letter)
}

/// A colour font may list a letter and have only a bitmap for it, which nothing here can draw.
fn can_draw(font: &FontRef, letter: char) -> bool {
    font.charmap().map(letter).is_some_and(|glyph| font.outline_glyphs().get(glyph).is_some())
}

#[derive(Default)]
struct Fonts {
    installed: Database,
    in_use: Vec<Face>,
    hopeless: HashSet<char>,
}

impl Fonts {
    fn with(&mut self, letter: char) -> Option<Face> {
        let known = self.in_use.iter().copied().find(|face| face.font().is_some_and(|font| can_draw(&font, letter)));
        if known.is_some() || self.hopeless.contains(&letter) {
            return known;
        }
        let mut faces: Vec<&FaceInfo> = self.installed.faces().collect();
        faces.sort_by_key(|face| {
            let name = &face.post_script_name;
            (face.style != Style::Normal, face.weight.0.abs_diff(400), face.monospaced, !name.contains("Sans"), name)
        });
        let load = |face: &FaceInfo| {
            let copy = |bytes: &[u8], index| {
                let is_able = FontRef::from_index(bytes, index).is_ok_and(|font| can_draw(&font, letter));
                // Each is loaded once, and is wanted until the program ends.
                is_able.then(|| Face {
                    name: face.post_script_name.clone().leak(),
                    bytes: bytes.to_vec().leak(),
                    index,
                })
            };
            self.installed.with_face_data(face.id, copy)?
        };
        let found = faces.into_iter().find_map(load);
        match found {
            Some(face) => self.in_use.push(face),
            None => _ = self.hopeless.insert(letter),
        }
        found
    }
}

/// The plainest installed face that can draw a letter.
pub(crate) fn system_face(letter: char) -> Option<Face> {
    static FONTS: LazyLock<Mutex<Fonts>> = LazyLock::new(|| {
        let mut fonts = Fonts::default();
        fonts.installed.load_system_fonts();
        Mutex::new(fonts)
    });
    FONTS.lock().unwrap_or_else(PoisonError::into_inner).with(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plainest_face_with_the_letter_is_loaded_once() {
        let mut fonts = Fonts::default();
        for bytes in
            [dejavu::serif_condensed::bold(), dejavu::sans_condensed::bold(), dejavu::sans_condensed::regular()]
        {
            fonts.installed.load_font_data(bytes.into());
        }
        assert_eq!(fonts.with('א').unwrap().name, "DejaVuSansCondensed");
        assert!(fonts.with('ж').is_some() && fonts.with('龍').is_none());
        assert_eq!(fonts.in_use.len(), 1);
    }
}
