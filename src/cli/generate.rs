use std::path::PathBuf;

use super::{Outcome, print, values};
use crate::{
    files::write_atomically,
    map::{
        Scenery,
        generate::{Style, generate},
    },
};

#[derive(clap::Args)]
pub struct Generate {
    #[arg(ignore_case = true, value_parser = Style::ALL.map(Style::word))]
    style: String,
    #[arg(long, ignore_case = true, default_value = "hex")]
    grid: values::GridWord,
    /// Columns and rows
    #[arg(long, default_value = "30x20", value_parser = values::size, value_name = "WxH")]
    size: (i32, i32),
    /// The same seed makes the same map
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Generate {
    pub fn run(self) -> Outcome {
        let style =
            Style::ALL.into_iter().find(|style| style.word().eq_ignore_ascii_case(&self.style)).unwrap_or(Style::Cave);
        let map = generate(style, self.grid.into(), self.size, self.seed, &Scenery::shipped()?)?;
        write_atomically(&self.output, map.to_text() + "\n")?;
        print(format!("{}: a {} of {} by {} cells", self.output.display(), style.word(), map.columns, map.rows));
        Ok(true)
    }
}
