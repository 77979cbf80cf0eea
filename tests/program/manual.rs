//! The manual's examples work, its links lead somewhere, and the commands give the keys that it promises.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::screen::{headless, scratch};

fn pages() -> Vec<(PathBuf, String)> {
    let paths = Path::new("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).chain(["README.md".into()]);
    let pages = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn run(folder: &Path, line: &str) -> String {
    let output = headless().current_dir(folder).args(line.split_whitespace().skip(1)).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_file_in_the_manual_checks() {
    // A content file is known by its folder.
    let (folder, mut count) = (scratch("manual-files/pericle"), 0);
    for (path, page) in pages() {
        for example in blocks(&page, "ron") {
            let name = format!("{}.ron", path.file_stem().unwrap().display());
            std::fs::write(folder.join(&name), example).unwrap();
            let command = if example.starts_with("Script") { "run" } else { "check" };
            (count, _) = (count + 1, run(&folder, &format!("embattle {command} {name}")));
        }
    }
    assert!(count >= 9, "{count}");
}

fn keys(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(keys).collect(),
        Value::Object(fields) => fields.keys().cloned().chain(fields.values().flat_map(keys)).collect(),
        _ => Vec::new(),
    }
}

/// A page's commands run in order in one folder. After each `--json`, a comment lists keys that it must give.
#[test]
fn every_command_in_the_manual_runs_and_gives_its_keys() {
    let mut promised = 0;
    for (_, page) in pages() {
        let folder = scratch("manual-commands");
        std::fs::copy("tests/formats/v1/script.ron", folder.join("shot.ron")).unwrap();
        let mut given = Vec::new();
        for line in blocks(&page, "sh").flat_map(str::lines) {
            if let Some(listed) = line.strip_prefix("# gives") {
                for key in listed
                    .split(|it: char| !it.is_alphanumeric() && it != '_')
                    .filter(|key| key.starts_with(char::is_lowercase))
                {
                    assert!(given.iter().any(|it| it == key), "{key} is not among {given:?}");
                    promised += 1;
                }
            } else if line.starts_with("embattle ") {
                let output = run(&folder, line.split(" #").next().unwrap());
                given =
                    if line.contains("--json") { keys(&serde_json::from_str(&output).unwrap()) } else { Vec::new() };
            }
        }
    }
    assert!(promised > 40, "{promised}");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (path, page) in pages() {
        for link in
            page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()).filter(|it| !it.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            let is_it = |line: &str| {
                line.starts_with('#')
                    && line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace('\'', "") == anchor
            };
            assert!(
                anchor.is_empty() || std::fs::read_to_string(target).unwrap().lines().any(is_it),
                "{}: {link}",
                path.display()
            );
        }
    }
}
