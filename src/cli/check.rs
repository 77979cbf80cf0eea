use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Outcome, complain, print, print_json};
use crate::{
    art,
    battle::{Library, Scenario},
    campaign::{self, Campaign, Journey, Party},
    client::Settings,
    exchange::{self, Format, Importing},
    files::{Problem, Source},
    grid::Grid,
    map::Map,
    rules::{self, RULESETS},
    saves::{self, SaveFile},
    script::Script,
};

#[derive(clap::Args)]
pub struct Check {
    /// Files, or the ids of shipped encounters and campaigns
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Outcome {
        let mut rows = Vec::new();
        for path in &self.files {
            let mut row = check(path).unwrap_or_else(|problem| {
                complain(&problem);
                json!({ "error": problem.to_string() })
            });
            row["ok"] = row.get("error").is_none().into();
            row["file"] = path.to_string_lossy().into();
            if let Some(kind) = row["kind"].as_str().filter(|_| !self.json) {
                print(format!("{}: a good {kind}", path.display()));
            }
            rows.push(row);
        }
        let all_ok = rows.iter().all(|row| row["ok"] == true);
        if self.json {
            print_json(&rows.into());
        }
        Ok(all_ok)
    }
}

pub(super) fn check(path: &Path) -> Result<Value, Problem> {
    if saves::is_save(path) {
        return SaveFile::open(path).map(|_| json!({ "kind": "saved game" }));
    }
    if Format::of(path) == Some(Format::Archive) {
        let draft = exchange::import(path, &Importing::default())?.draft;
        (!draft.setup.figures.is_empty()).then(|| exchange::open_archive(path)).transpose()?;
        return describe("archive", &draft.map);
    }
    if campaign::is_campaign(path) {
        return Campaign::open(path)
            .map(|campaign| json!({ "kind": "campaign", "scenes": campaign.scenes.iter().count() }));
    }
    if path.exists() {
        let source = Source::read(path)?;
        let root = source.root();
        if source.text.trim().is_empty() {
            return Err(root.problem("the file is empty"));
        } else if root.is_a("Map", "rows") {
            return describe("map", &Library::beside(path).map(root)?);
        } else if root.is_a("Settings", "speed") {
            return Settings::read(&source).map(|_| json!({ "kind": "settings file" }));
        } else if root.word().eq_ignore_ascii_case("Content") {
            let folder = std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.file_name()?.to_owned()));
            let rules = Scenario::find_rules(&folder.unwrap_or_default().to_string_lossy(), RULESETS);
            let rules = rules
                .map_err(|cause| root.problem(format!("content goes in a folder named after its ruleset: {cause}")))?;
            return rules.roster(Some(root), Grid::Hex).map(|_| json!({ "kind": "content file" }));
        } else if rules::is_character(path) {
            return rules::of_character(&source)?.check_character(&source).map(|()| json!({ "kind": "character" }));
        } else if root.is_a("Script", "runs") {
            return Script::read(&source).map(|_| json!({ "kind": "script" }));
        } else if root.is_a("Party", "members") {
            let (campaign, party) = Party::open(path)?;
            return Journey::resume(campaign.into(), party).map(|_| json!({ "kind": "party" }));
        }
    }
    describe("encounter", &rules::open(path)?.map)
}

fn describe(kind: &str, map: &Map) -> Result<Value, Problem> {
    if let Some(picture) = &map.picture {
        art::dimensions(&picture.bytes.clone()?).map_err(|cause| Problem::new(&picture.file, cause))?;
    }
    let (doors, lights) = (map.walls().filter(|(_, wall)| wall.kind.is_door()).count(), map.lights.len());
    Ok(
        json!({ "kind": kind, "grid": map.grid.word(), "columns": map.columns, "rows": map.rows, "doors": doors, "lights": lights }),
    )
}
