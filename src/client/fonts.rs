//! Our type, and the system's for any letter on screen that ours lacks.

use std::{collections::HashSet, sync::Arc};

use bevy_egui::egui::{
    self, Context, FontData, FontDefinitions, FontFamily, FullOutput, Shape,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};
use skrifa::{FontRef, MetadataProvider};

use super::{job, leftward, theme};
use crate::art;

const WHOLE: &str = "whole";

fn faces() -> [(&'static str, FontFamily, &'static [u8]); 3] {
    [
        ("text", FontFamily::Proportional, dejavu::sans_condensed::regular()),
        ("bold", theme::bold(1.0).family, dejavu::sans_condensed::bold()),
        ("display", theme::display(1.0).family, dejavu::serif_condensed::bold()),
    ]
}

pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    for (name, family, bytes) in faces() {
        let data = leftward::without_leftward_letters(bytes).map_or(FontData::from_static(bytes), FontData::from_owned);
        fonts.font_data.insert(name.into(), Arc::new(data));
        fonts.families.insert(family, [name, WHOLE].map(Into::into).into_iter().chain(fallbacks.clone()).collect());
    }
    fonts.font_data.insert(WHOLE.into(), Arc::new(FontData::from_static(dejavu::sans_condensed::regular())));
    let ours = fallbacks.iter().map(String::as_str).chain([WHOLE]).filter_map(|name| fonts.font_data.get(name));
    ctx.add_plugin(Borrower { ours: ours.cloned().collect(), met: HashSet::new() });
    ctx.add_plugin(leftward::WordOrder);
    ctx.set_fonts(fonts);
}

/// Reads what each frame has drawn, so that no screen need say which of its words came from a user.
struct Borrower {
    ours: Vec<Arc<FontData>>,
    met: HashSet<char>,
}

impl Borrower {
    fn read(&mut self, shape: &Shape, new: &mut Vec<char>) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.read(shape, new)),
            Shape::Text(text) => {
                new.extend(text.galley.text().chars().filter(|&it| !it.is_ascii() && self.met.insert(it)))
            }
            _ => {}
        }
    }
}

impl egui::Plugin for Borrower {
    fn debug_name(&self) -> &'static str {
        "system fonts"
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        let mut letters = Vec::new();
        output.shapes.iter().for_each(|clipped| self.read(&clipped.shape, &mut letters));
        letters.retain(|&letter| {
            let mut ours = self.ours.iter().filter_map(|data| FontRef::new(&data.font).ok());
            !letter.is_whitespace() && ours.all(|font| font.charmap().map(letter).is_none())
        });
        if letters.is_empty() {
            return;
        }
        let ctx = ctx.clone();
        // Looking through every font of a system can take seconds.
        std::thread::spawn(move || {
            let mut found: Vec<_> = letters.into_iter().filter_map(art::system_face).collect();
            found.sort_by_key(|face| face.name);
            found.dedup_by_key(|face| face.name);
            for face in found {
                let families =
                    faces().map(|(_, family, _)| InsertFontFamily { family, priority: FontPriority::Lowest });
                let data = FontData { index: face.index, ..FontData::from_static(face.bytes) };
                ctx.add_font(FontInsert::new(face.name, data, families.into()));
            }
            ctx.request_repaint();
            job::wake();
        });
    }
}
