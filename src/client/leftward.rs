//! Hebrew and Arabic. egui lays out each word from right to left, and knows nothing of the order of words.

use std::sync::Arc;

use bevy_egui::egui::{
    self, Context, FullOutput, Shape,
    epaint::text::{Glyph, Row},
};
use skrifa::{
    FontRef,
    raw::{TableProvider, tables::cmap::CmapSubtable},
};

use crate::art::is_leftward;

/// egui gives one direction to each run of one face. So that a Hebrew or Arabic name does not turn the rest of its
/// line round, those letters are struck from the faces that come first, and are found in the one after.
pub fn without_leftward_letters(font: &[u8]) -> Option<Vec<u8>> {
    let (cmap, mut bytes) = (FontRef::new(font).ok()?.cmap().ok()?, font.to_vec());
    for record in cmap.encoding_records() {
        let Ok(CmapSubtable::Format12(table)) = record.subtable(cmap.offset_data()) else { continue };
        for group in
            table.groups().iter().filter(|group| char::from_u32(group.start_char_code()).is_some_and(is_leftward))
        {
            // First letter, last letter and first glyph: it becomes one letter, with no glyph.
            let (at, first) = (std::ptr::from_ref(group).addr() - font.as_ptr().addr(), group.start_char_code());
            bytes.get_mut(at..at + 12)?.copy_from_slice([first, first, 0].map(u32::to_be_bytes).as_flattened());
        }
    }
    Some(bytes)
}

/// Turns round each run of such words in whatever a frame has drawn.
pub struct WordOrder;

impl egui::Plugin for WordOrder {
    fn debug_name(&self) -> &'static str {
        "word order"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        output.shapes.iter_mut().for_each(|clipped| reorder(&mut clipped.shape));
    }
}

fn reorder(shape: &mut Shape) {
    match shape {
        Shape::Vec(shapes) => shapes.iter_mut().for_each(reorder),
        Shape::Text(text) if text.galley.text().chars().any(is_leftward) => {
            Arc::make_mut(&mut text.galley).rows.iter_mut().for_each(|it| reorder_row(Arc::make_mut(&mut it.row)))
        }
        _ => {}
    }
}

fn reorder_row(Row { glyphs, visuals, .. }: &mut Row) {
    let span = |glyphs: &[Glyph]| {
        glyphs.iter().fold((f32::MAX, f32::MIN), |(left, right), it| (left.min(it.pos.x), right.max(it.max_x())))
    };
    for run in glyphs.split_mut(|glyph| !is_leftward(glyph.chr) && ![' ', '-'].contains(&glyph.chr)) {
        let is_letter = |glyph: &Glyph| is_leftward(glyph.chr);
        let Some((first, last)) = run.iter().position(is_letter).zip(run.iter().rposition(is_letter)) else { continue };
        let (left, right) = span(&run[first..=last]);
        for word in run[first..=last].chunk_by_mut(|a, b| is_letter(a) && is_letter(b)) {
            let (from, to) = span(word);
            let shift = (left + right - from - to).round();
            for glyph in word.iter_mut().filter(|glyph| !glyph.uv_rect.is_nothing()) {
                glyph.pos.x += shift;
                let corners = visuals.mesh.vertices.iter_mut().skip(glyph.first_vertex as usize).take(4);
                corners.for_each(|corner| corner.pos.x += shift);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use skrifa::MetadataProvider;

    use super::*;

    #[test]
    fn only_the_leftward_letters_are_struck_out() {
        let bytes = without_leftward_letters(dejavu::sans_condensed::regular()).unwrap();
        let letters = FontRef::new(&bytes).unwrap().charmap();
        assert_eq!(
            ['a', 'ж', 'ա', 'א', 'ש', 'م'].map(|it| letters.map(it).is_some()),
            [true, true, true, false, false, false]
        );
    }

    #[test]
    fn a_name_s_first_word_is_on_its_right_and_the_rest_of_the_line_keeps_its_order() {
        let ctx = Context::default();
        super::super::fonts::install(&ctx);
        let mut output = ctx.run_ui(Default::default(), |ui| drop(ui.label("x אב גד hits הו.")));
        output.textures_delta.clear();
        let galley = output
            .shapes
            .iter()
            .find_map(|it| if let Shape::Text(text) = &it.shape { Some(&text.galley) } else { None });
        let row = &galley.unwrap().rows[0];
        let mut glyphs: Vec<_> = row.glyphs.iter().filter(|glyph| !glyph.uv_rect.is_nothing()).collect();
        glyphs.sort_by_key(|glyph| row.visuals.mesh.vertices[glyph.first_vertex as usize].pos.x as i32);
        let word =
            |glyph: &&Glyph| ["x", "אב", "גד", "hits", "הו", "."].iter().position(|it| it.contains(glyph.chr)).unwrap();
        let mut order: Vec<_> = glyphs.iter().map(word).collect();
        order.dedup();
        assert_eq!(order, [0, 2, 1, 3, 4, 5]);
    }
}
