use std::path::PathBuf;

use serde_json::json;

use super::{Outcome, complain, print, print_json};
use crate::{battle::Event, files::Source, script::Script};

#[derive(clap::Args)]
pub struct Run {
    #[arg(required = true)]
    scripts: Vec<PathBuf>,
    /// Print each fight's log, with its arithmetic
    #[arg(long, conflicts_with = "json")]
    log: bool,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Run {
    pub fn run(self) -> Outcome {
        let mut rows = Vec::new();
        for path in &self.scripts {
            let file = path.to_string_lossy();
            match Source::read(path)
                .and_then(|source| Script::read(&source))
                .and_then(|script| Ok((script.run()?, script.name)))
            {
                Ok((events, name)) => {
                    let lines: Vec<&str> = events.iter().filter_map(Event::text).collect();
                    if self.log {
                        print(lines.join("\n"));
                    }
                    if !self.json {
                        print(format!("{file}: passed: {name}"));
                    }
                    rows.push(json!({ "file": file, "ok": true, "events": lines }));
                }
                Err(problem) => {
                    complain(&problem);
                    rows.push(json!({ "file": file, "ok": false, "events": [], "error": problem.to_string() }));
                }
            }
        }
        let all_ok = rows.iter().all(|row| row["ok"] == true);
        if self.json {
            print_json(&rows.into());
        }
        Ok(all_ok)
    }
}
