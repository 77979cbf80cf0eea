//! A map in true scale over sheets of paper, and standees for its figures. Lengths on paper are in millimetres,
//! from the top left.

mod body;
mod character;
mod document;
mod layout;
mod margins;
mod standees;

use std::path::Path;

use rayon::prelude::*;
use resvg::tiny_skia::Transform;

use document::{Document, Image, Sheet};
use layout::{Layout, MARGIN, MOST_SHEETS};
pub use layout::{Page, Paper};
use standees::Standees;

use super::Exporting;
use crate::{
    art::print::{Ground, Style, Window, extent, left_out, lettering::can_write, overlay},
    draft::Draft,
    files::{Problem, write_atomically},
    map::Map,
};

const INCH: f32 = 25.4;
const UNWRITABLE: &str = "Some letters in the names are in none of this computer's fonts, and are drawn as boxes.";
const GROUND_DPI: f32 = 150.0;
/// The ground of a very long job is coarser, so that the file stays one that a printer will take.
const MOST_GROUND_PIXELS: f32 = 250e6;

/// The map's sheets, row by row. Standees come after them.
pub fn pages(map: &Map, how: &Exporting) -> Result<Vec<Page>, String> {
    Ok(Layout::new(map, how)?.pages())
}

pub fn export(draft: &Draft, path: &Path, how: &Exporting) -> Result<Vec<String>, Problem> {
    let (bytes, remarks) = compose(draft, how).map_err(|cause| Problem::new(path.display(), cause))?;
    write_atomically(path, bytes)?;
    Ok(remarks)
}

/// Prints the sheet of the one figure of a battle.
pub fn export_character(battle: &crate::battle::Battle, path: &Path, paper: Paper) -> Result<Vec<String>, Problem> {
    let (bytes, remarks) = character::compose(battle, paper).map_err(|cause| Problem::new(path.display(), cause))?;
    write_atomically(path, bytes).map(|()| remarks)
}

fn compose(draft: &Draft, how: &Exporting) -> Result<(Vec<u8>, Vec<String>), String> {
    let (map, title) = (&draft.map, draft.setup.name.as_str());
    let layout = Layout::new(map, how)?;
    let (pages, standees) = (layout.pages(), Standees::new(draft, how)?);
    if pages.len() + standees.sheets() > MOST_SHEETS {
        return Err(layout::too_many(pages.len() + standees.sheets()));
    }
    let mut grounds = if how.is_low_ink { Vec::new() } else { grounds(map, &layout, &pages)? }.into_iter();
    let mut document = Document::new(title);
    let style = Style { is_low_ink: how.is_low_ink, scale: layout.scale * 600.0 / INCH };
    for (index, page) in pages.iter().enumerate() {
        let [left, top] = page.shows[0];
        let onto = Transform::from_translate(MARGIN, MARGIN).pre_scale(layout.scale, layout.scale);
        let onto = onto.pre_translate(-left, -top);
        let mut sheet = Sheet::new(layout.paper);
        sheet.clipped(layout.frame(), |sheet| {
            if let Some((image, covers)) = grounds.next() {
                sheet.image(document.image(&image), covers, onto);
            }
            sheet.draw(&overlay(map, page.shows, style), onto);
        });
        sheet.draw(&margins::of_map(&layout, index, title, map.grid, how), Transform::identity());
        document.add(sheet)?;
    }
    standees.add_to(&mut document)?;
    let mut remarks = left_out(map, how.is_low_ink);
    if !standees.names().chain([title]).all(can_write) {
        remarks.push(UNWRITABLE.into());
    }
    if standees.are_any_reduced() {
        remarks.push("Standees too large for a sheet at this scale are reduced to fit.".into());
    }
    Ok((document.finish(), remarks))
}

/// For each page. They are all cut from one raster, so they match where they overlap.
fn grounds(map: &Map, layout: &Layout, pages: &[Page]) -> Result<Vec<(Image, Window)>, String> {
    let whole @ [least, most] = extent(map);
    let sides = [0, 1].map(|axis| most[axis] - least[axis]);
    let scale = (layout.scale * GROUND_DPI / INCH).min((MOST_GROUND_PIXELS / (sides[0] * sides[1])).sqrt());
    let size = sides.map(|side| (side * scale).ceil() as u32);
    let ground = Ground::new(map, whole, size.into())?.lit();
    let cut = |page: &Page| {
        let pixel = |at: [f32; 2], axis: usize| (at[axis] - least[axis]) / sides[axis] * size[axis] as f32;
        let from = [0, 1].map(|axis| pixel(page.shows[0], axis) as u32);
        let span = [0, 1].map(|axis| (pixel(page.shows[1], axis).ceil() as u32).min(size[axis]) - from[axis]);
        Ok((Image::on_white(&ground.part(from.into(), span.into())?)?, ground.shown(from.into(), span.into())))
    };
    pages.par_iter().map(cut).collect()
}
