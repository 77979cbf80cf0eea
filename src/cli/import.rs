use std::path::PathBuf;

use super::{Outcome, print, values};
use crate::{
    art,
    exchange::{self, Format, Importing, Marks},
    files::{LARGEST_FILE, Problem, read_at_most},
};

#[derive(clap::Args)]
pub struct Import {
    /// Universal VTT, Tiled, a picture or one of our archives
    file: PathBuf,
    /// The map to write. Its picture goes beside it
    #[arg(short, long, value_name = "MAP")]
    output: PathBuf,
    /// The grid to lay over it [default: its own, or squares for a picture]
    #[arg(long, ignore_case = true)]
    grid: Option<values::GridWord>,
    /// For a picture: how many cells it is across
    #[arg(long, conflicts_with = "marks")]
    columns: Option<f64>,
    /// For a picture: the centres of two distant cells in pixels, and the columns and rows between them
    #[arg(long, value_parser = values::numbers::<6>, value_name = "X1,Y1,X2,Y2,COLUMNS,ROWS")]
    marks: Option<[f64; 6]>,
}

impl Import {
    pub fn run(self) -> Outcome {
        if Format::of(&self.output).is_some() {
            return Err(Problem::new(
                self.output.display(),
                "a map is written as RON: give it a name that ends in .ron",
            )
            .into());
        }
        let marks = self.marks.map(|numbers| self.in_fractions(numbers)).transpose()?;
        let mut imported =
            exchange::import(&self.file, &Importing { grid: self.grid.map(Into::into), columns: self.columns, marks })?;
        imported.attachments.write(&self.output)?;
        imported.draft.save(&self.output)?;
        let map = &imported.draft.map;
        print(format!(
            "{}: {} by {} cells, {} walls and doors, {} lights",
            self.output.display(),
            map.columns,
            map.rows,
            map.wall_list().len(),
            map.lights.len()
        ));
        imported.left_out.iter().for_each(|line| print(format!("  {line}")));
        Ok(true)
    }

    fn in_fractions(&self, [x1, y1, x2, y2, columns, rows]: [f64; 6]) -> Result<Marks, Problem> {
        let size = art::dimensions(&read_at_most(&self.file, LARGEST_FILE)?)
            .map_err(|cause| Problem::new(self.file.display(), cause))?;
        Ok(Marks {
            at: [(x1, y1), (x2, y2)].map(|(x, y)| (x / f64::from(size.0), y / f64::from(size.1))),
            apart: (columns, rows),
        })
    }
}
