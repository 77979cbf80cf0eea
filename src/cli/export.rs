use std::path::PathBuf;

use super::{Outcome, print, values};
use crate::{
    battle::Battle,
    draft::Draft,
    exchange::{self, Exporting, Format, Paper},
    files::Source,
    rules,
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum PaperWord {
    A4,
    Letter,
}

#[derive(clap::Args)]
pub struct Export {
    /// A map, encounter or character file, or the id of a shipped encounter
    map: PathBuf,
    /// Its ending picks the format: .png, .pdf, .uvtt, .tmx or .zip
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Pixels to a cell, for .png, .uvtt and .tmx. Hexes are measured across the flats
    #[arg(long, default_value_t = Exporting::default().cell_pixels, value_parser = clap::value_parser!(u32).range(4..=1000))]
    cell_pixels: u32,
    /// A cell on paper, for .pdf
    #[arg(long, default_value = "1in", value_parser = values::length)]
    cell: f64,
    #[arg(long, ignore_case = true, default_value = "a4")]
    paper: PaperWord,
    /// Outlines on white, for .pdf and .png
    #[arg(long)]
    low_ink: bool,
    /// Leave out ambushes, reinforcements, secret labels and which doors are locked
    #[arg(long)]
    player: bool,
}

impl Export {
    pub fn run(self) -> Outcome {
        let paper = [Paper::A4, Paper::Letter][self.paper as usize];
        let how = Exporting {
            cell_pixels: self.cell_pixels,
            cell_mm: self.cell,
            paper,
            is_low_ink: self.low_ink,
            is_for_players: self.player,
        };
        let remarks = match rules::is_character(&self.map) {
            false => exchange::export(&Draft::open(&self.map)?, &self.output, &how)?,
            true if Format::of(&self.output) != Some(Format::Pdf) => {
                return Err(format!("{}: a character is exported only as a .pdf", self.output.display()));
            }
            true => {
                let source = Source::read(&self.map)?;
                exchange::export_character(&Battle::alone(rules::of_character(&source)?, source)?, &self.output, paper)?
            }
        };
        print(format!("{}: written", self.output.display()));
        remarks.iter().for_each(|line| print(format!("  {line}")));
        Ok(true)
    }
}
